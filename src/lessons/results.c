/* The results that a block asks for by name. */
#include "lessons/code_block.h"

#include <strings.h>

enum { SHOWN_DIGITS = 4 };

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

const char *ckn_chosen_results(ckn_ctx *ctx, const ckn_code_block *block, const ckn_report *report)
{
    ckn_text words = ckn_text_new(ctx);
    bool has_value = false;
    for (int i = 0; i < block->results.count; i++) {
        const ckn_choice *choice = &block->results.items[i];
        const int column = column_of(ctx, report->table, choice);
        if (column == CKN_NO_COLUMN)
            return "";

        ckn_cell value = ckn_table_at(report->table, 0, column);
        if (value.kind == CKN_CELL_REAL || value.kind == CKN_CELL_LOG10)
            value.digits = ckn_min(value.digits, SHOWN_DIGITS);
        has_value |= value.kind != CKN_CELL_NONE;
        ckn_text_add(&words, "%s%s %s", i > 0 ? ", " : "",
                     choice->shown ? choice->shown : ckn_table_heading(report->table, column),
                     ckn_cell_words(ctx, value));
    }

    /* The summary says why there is none, and whether f is a member at all. */
    const bool undecided = ckn_row_caveats(report->table, 0) & CKN_CAVEAT_UNDETERMINED;
    return has_value ? ckn_format(ctx, "%s%s", undecided ? "undetermined; " : "", words.data)
                     : report->summary;
}
