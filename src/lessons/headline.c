/* A frame's result in a few words. */
#include "lessons/display.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>

enum { SHOWN_DIGITS = 4 };

/* Returns true where the value is missing and the reason for that is the whole headline. */
static bool add_cell(ckn_text *headline, const char *label, ckn_cell value)
{
    ckn_ctx *ctx = headline->ctx;
    if (value.kind == CKN_CELL_NONE && value.caveats && headline->size == 0) {
        ckn_text_add(headline, "%s",
                     value.caveats & CKN_CAVEAT_OUTSIDE ? "not in the RKHS" : "undetermined");
        return true;
    }

    const ckn_caveats bounds = CKN_CAVEAT_UPPER_BOUND | CKN_CAVEAT_LOWER_BOUND;
    const ckn_caveats others =
        value.kind == CKN_CELL_NONE ? 0 : value.caveats & ~(bounds | CKN_CAVEAT_ON_ALPHABET);
    const char *relation = value.caveats & CKN_CAVEAT_UPPER_BOUND   ? "≤ "
                           : value.caveats & CKN_CAVEAT_LOWER_BOUND ? "≥ "
                                                                    : "";
    if (value.kind == CKN_CELL_REAL || value.kind == CKN_CELL_LOG10)
        value.digits = ckn_min(value.digits, SHOWN_DIGITS);
    ckn_text_add(headline, "%s%s %s%s", headline->size > 0 ? ", " : "", label, relation,
                 ckn_cell_text(ctx, value));
    if (others)
        ckn_text_add(headline, " (%s)", ckn_caveats_text(ctx, others));
    return false;
}

static int column_of(ckn_ctx *ctx, const ckn_table *table, const ckn_choice *choice)
{
    ckn_text headings = ckn_text_new(ctx);
    for (int c = 0; ckn_table_rows(table) == 1 && c < ckn_table_columns(table); c++) {
        if (strcasecmp(ckn_table_heading(table, c), choice->wanted) == 0)
            return c;
        ckn_text_add(&headings, "%s'%s'", c > 0 ? ", " : "choose from ",
                     ckn_table_heading(table, c));
    }

    ckn_fail_at(ctx, choice->place, "there is no result '%.60s'; %s", choice->wanted,
                headings.size > 0
                    ? ckn_text_bytes(&headings).data
                    : "the command's result is not a single row, so remove this line");
    return CKN_NO_COLUMN;
}

static void add_chosen(ckn_text *headline, const ckn_choices *choices, const ckn_table *table)
{
    bool complete = false;
    for (const ckn_choice *choice = choices->items; choice < choices->items + choices->count;
         choice++) {
        const int column = column_of(headline->ctx, table, choice);
        if (column != CKN_NO_COLUMN && !complete)
            complete =
                add_cell(headline, choice->shown ? choice->shown : ckn_table_heading(table, column),
                         ckn_table_at(table, 0, column));
    }
}

const char *ckn_headline(ckn_ctx *ctx, const ckn_code_block *block, const ckn_outcome *outcome)
{
    const ckn_report *report = &outcome->report;
    const ckn_chart *chart = &report->charts[0];
    const bool row = report->chart_count > 0 && chart->x == CKN_NO_COLUMN;
    if (block->results.count == 0 && !row)
        return report->summary ? report->summary : "";

    ckn_text headline = ckn_text_new(ctx);
    add_chosen(&headline, &block->results, report->table);
    for (int c = 0; block->results.count == 0 && c < chart->count; c++)
        add_cell(&headline, ckn_table_heading(report->table, chart->curves[c].y),
                 ckn_table_at(report->table, 0, chart->curves[c].y));

    /* A first word, but not a symbol, gets a capital. */
    if (headline.size > 1 && isalpha((unsigned char)headline.data[1]))
        headline.data[0] = (char)toupper((unsigned char)headline.data[0]);
    return ckn_text_bytes(&headline).data;
}
