/* Tables for people, and CSV. */
#include "io/file.h"

#include <string.h>

struct ckn_table {
    ckn_text lines;
};

ckn_table *ckn_table_new(ckn_ctx *ctx, const char *headings)
{
    ckn_given(ctx, headings, "row of headings");
    ckn_table *table = CKN_NEW(ctx, ckn_table, 1);
    if (!table)
        return NULL;
    table->lines = ckn_text_new(ctx);
    ckn_text_add(&table->lines, "%s", headings);
    return ckn_ok(ctx) ? table : NULL;
}

void ckn_table_add(ckn_table *table, const char *row)
{
    if (table && row)
        ckn_text_add(&table->lines, "\n%s", row);
}

static ckn_words lines_of(ckn_ctx *ctx, const ckn_table *table)
{
    if (!ckn_given(ctx, table, "table"))
        return (ckn_words){0};
    return ckn_split(ctx, table->lines.data, '\n');
}

ckn_words ckn_table_row(ckn_ctx *ctx, const ckn_table *table, int row)
{
    const ckn_words lines = lines_of(ctx, table);
    return row < lines.count ? ckn_split(ctx, lines.items[row], '\t') : (ckn_words){0};
}

const char *ckn_table_text(ckn_ctx *ctx, const ckn_table *table)
{
    const ckn_words lines = lines_of(ctx, table);
    const int columns = ckn_table_row(ctx, table, 0).count;
    int *widths = CKN_NEW(ctx, int, columns);
    ckn_text text = ckn_text_new(ctx);
    for (int pass = 0; pass < 2; pass++)
        for (int i = 0; i < lines.count; i++) {
            const ckn_words cells = ckn_split(ctx, lines.items[i], '\t');
            const int count = ckn_min(cells.count, columns);
            for (int c = 0; c < count; c++) {
                const int width = ckn_text_width(cells.items[c]);
                widths[c] = ckn_max(widths[c], width);
                if (pass == 1 && c + 1 < count)
                    ckn_text_add(&text, "%s%*s", cells.items[c], widths[c] - width + 2, "");
                else if (pass == 1)
                    ckn_text_add(&text, "%s\n", cells.items[c]);
            }
        }
    return ckn_text_bytes(&text).data;
}

void ckn_csv_add_text(ckn_text *csv, const char *cell)
{
    double number = 0;
    const bool formula =
        *cell && cell[1] && strchr("=+-@", *cell) && !ckn_parse_real(cell, &number);
    const bool quoted = formula || strpbrk(cell, ",\"\r\n");
    ckn_text_add(csv, "%s%s", quoted ? "\"" : "", formula ? "'" : "");
    for (; *cell; cell++)
        ckn_text_append(csv, *cell == '"' ? "\"\"" : cell, *cell == '"' ? 2 : 1);
    ckn_text_add(csv, "%s", quoted ? "\"" : "");
}

ckn_bytes ckn_table_csv(ckn_ctx *ctx, const ckn_table *table)
{
    const ckn_words lines = lines_of(ctx, table);
    ckn_text csv = ckn_text_new(ctx);
    for (int i = 0; i < lines.count; i++) {
        const ckn_words cells = ckn_split(ctx, lines.items[i], '\t');
        for (int c = 0; c < cells.count; c++) {
            ckn_csv_add_text(&csv, cells.items[c]);
            ckn_text_append(&csv, c + 1 < cells.count ? "," : "\n", 1);
        }
    }
    return ckn_text_bytes(&csv);
}
