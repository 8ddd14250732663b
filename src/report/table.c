#include "report/table.h"
#include "io/file.h"

#include <math.h>
#include <string.h>

typedef struct {
    ckn_cell value;
    size_t text; /* its place in the pool, which moves as it grows */
} cell;

struct ckn_table {
    ckn_text pool;
    int columns;
    int count, capacity; /* of the cells, whose first row holds the headings */
    cell *cells;
};

void ckn_table_put(ckn_table *table, int count, const ckn_cell *values)
{
    if (table && table->count + count > table->capacity) {
        const int capacity = ckn_count(table->pool.ctx, 2.0 * table->count + count);
        cell *cells = ckn_grow(table->pool.ctx, table->cells, (size_t)capacity * sizeof *cells);
        table->cells = cells ? cells : table->cells;
        table->capacity = cells ? capacity : table->capacity;
    }

    for (int i = 0; table && i < count && ckn_ok(table->pool.ctx); i++) {
        const size_t text = table->pool.size;
        if (values[i].kind == CKN_CELL_TEXT)
            ckn_text_append(&table->pool, values[i].text, strlen(values[i].text) + 1);
        if (ckn_ok(table->pool.ctx))
            table->cells[table->count++] = (cell){values[i], text};
    }
}

void ckn_table_add_column(ckn_table *table, const char *heading)
{
    const int rows = ckn_table_rows(table);
    for (int row = 0; row < rows; row++)
        CKN_PUT(table, ckn_no_value(0));
    CKN_PUT(table, ckn_word(heading));
    if (!table || !ckn_ok(table->pool.ctx))
        return;

    const int before = table->columns++;
    const cell title = table->cells[table->count - 1];
    for (int row = rows; row >= 0; row--) {
        cell *to = table->cells + row * table->columns;
        memmove(to, table->cells + row * before, (size_t)before * sizeof *to);
        to[before] = row == 0 ? title : (cell){ckn_no_value(0), 0};
    }
}

void ckn_table_set_heading(ckn_table *table, int column, const char *heading)
{
    CKN_PUT(table, ckn_word(heading));
    if (table && ckn_ok(table->pool.ctx))
        table->cells[column] = table->cells[--table->count];
}

ckn_table *ckn_table_of(ckn_ctx *ctx, int columns, const char *const *headings)
{
    ckn_table *table = CKN_NEW(ctx, ckn_table, 1);
    if (table)
        *table =
            (ckn_table){.pool = ckn_text_new(ctx), .capacity = 1, .cells = CKN_NEW(ctx, cell, 1)};
    for (int c = 0; c < columns; c++)
        ckn_table_add_column(table, headings ? headings[c] : "");
    return ckn_ok(ctx) ? table : NULL;
}

int ckn_table_columns(const ckn_table *table)
{
    return table ? table->columns : 0;
}

int ckn_table_rows(const ckn_table *table)
{
    return ckn_table_columns(table) > 0 ? table->count / table->columns - 1 : 0;
}

/* Row -1 holds the headings. */
ckn_cell ckn_table_at(const ckn_table *table, int row, int column)
{
    if (row >= ckn_table_rows(table)) /* a failure leaves it short, or NULL */
        return ckn_no_value(0);

    const cell *at = &table->cells[(row + 1) * table->columns + column];
    ckn_cell value = at->value;
    value.text = value.kind == CKN_CELL_TEXT ? table->pool.data + at->text : NULL;
    return value;
}

const char *ckn_table_heading(const ckn_table *table, int column)
{
    return ckn_table_at(table, -1, column).text;
}

static ckn_caveats caveats_on_number(ckn_cell value)
{
    return value.kind == CKN_CELL_NONE ? 0 : value.caveats;
}

static ckn_caveats *caveats_by_column(ckn_ctx *ctx, const ckn_table *table)
{
    ckn_caveats *caveats = CKN_NEW(ctx, ckn_caveats, ckn_table_columns(table));
    for (int row = 0; caveats && row < ckn_table_rows(table); row++)
        for (int c = 0; c < table->columns; c++)
            caveats[c] |= caveats_on_number(ckn_table_at(table, row, c));
    return caveats;
}

static const char *signed_text(ckn_ctx *ctx, ckn_cell value)
{
    const ckn_caveats caveats = caveats_on_number(value);
    const char *text = ckn_cell_text(ctx, value);
    if (caveats == 0)
        return text;
    return ckn_format(ctx, "%s%s%s%s%s%s%s", caveats & CKN_CAVEAT_UPPER_BOUND ? "≤ " : "",
                      caveats & CKN_CAVEAT_LOWER_BOUND ? "≥ " : "",
                      caveats & CKN_CAVEAT_ESTIMATE ? "≈ " : "", text,
                      caveats & CKN_CAVEAT_WITHIN_ROUNDING ? " *" : "",
                      caveats & CKN_CAVEAT_UNDETERMINED ? " ?" : "",
                      caveats & CKN_CAVEAT_ROUNDING ? "  (rounding)" : "");
}

static void add_footnotes(ckn_text *text, const ckn_table *table)
{
    const ckn_caveats *caveats = caveats_by_column(text->ctx, table);
    ckn_caveats all = 0;
    for (int c = 0; caveats && c < table->columns; c++)
        all |= caveats[c];

    if (all & CKN_CAVEAT_UPPER_BOUND)
        ckn_text_add(text, "≤ These are upper bounds.\n");
    if (all & CKN_CAVEAT_LOWER_BOUND)
        ckn_text_add(text, "≥ These are lower bounds.\n");
    if (all & CKN_CAVEAT_ESTIMATE)
        ckn_text_add(text, "≈ These are estimates.\n");
    if (all & CKN_CAVEAT_WITHIN_ROUNDING)
        ckn_text_add(text, "* These hold to within rounding.\n");
    if (all & CKN_CAVEAT_UNDETERMINED)
        ckn_text_add(text, "? These hold if f is a member, which is undetermined.\n");
}

const char *ckn_table_text(ckn_ctx *ctx, const ckn_table *table)
{
    enum { GAP = 2 };
    if (!ckn_given(ctx, table, "table"))
        return "";

    const ckn_scope work = ckn_scope_begin(ctx);
    ckn_text text = ckn_text_new(ctx);
    int *widths = CKN_NEW(ctx, int, table->columns);
    for (int pass = 0; widths && pass < 2; pass++)
        for (int row = -1; row < ckn_table_rows(table); row++) {
            const ckn_scope scope = ckn_scope_begin(ctx);
            int owed = 0; /* blanks, which are written only before more text */
            for (int c = 0; c < table->columns; c++) {
                const char *shown = signed_text(ctx, ckn_table_at(table, row, c));
                widths[c] = ckn_max(widths[c], ckn_text_width(shown));
                if (pass == 1 && *shown)
                    ckn_text_add(&text, "%*s%s", owed, "", shown);
                owed = (*shown ? 0 : owed) + widths[c] - ckn_text_width(shown) + GAP;
            }
            ckn_text_add(&text, "%s", pass == 1 ? "\n" : "");
            ckn_scope_end(ctx, scope);
        }
    add_footnotes(&text, table);
    return ckn_scope_keep_text(ctx, work, ckn_text_bytes(&text).data);
}

static const char *caveat_heading(ckn_ctx *ctx, const ckn_table *table, int column)
{
    return ckn_format(ctx, "%s caveat", ckn_table_heading(table, column));
}

ckn_bytes ckn_table_csv(ckn_ctx *ctx, const ckn_table *table)
{
    ckn_text csv = ckn_text_new(ctx);
    const ckn_caveats *caveats =
        ckn_given(ctx, table, "table") ? caveats_by_column(ctx, table) : NULL;
    for (int row = -1; caveats && row < ckn_table_rows(table); row++)
        for (int c = 0; c < table->columns; c++) {
            const ckn_cell value = ckn_table_at(table, row, c);
            ckn_csv_add_text(&csv, ckn_cell_exact(ctx, value));
            if (caveats[c]) {
                ckn_text_add(&csv, ",");
                ckn_csv_add_text(&csv, row < 0 ? caveat_heading(ctx, table, c)
                                               : ckn_caveats_text(ctx, value.caveats));
            }
            ckn_text_add(&csv, "%c", c + 1 < table->columns ? ',' : '\n');
        }
    return ckn_text_bytes(&csv);
}

json_t *ckn_table_json(ckn_ctx *ctx, const ckn_table *table)
{
    const ckn_caveats *caveats = caveats_by_column(ctx, table);
    json_t *list = json_array();
    for (int row = 0; caveats && row < ckn_table_rows(table); row++) {
        json_t *record = json_object();
        for (int c = 0; c < table->columns; c++) {
            const ckn_cell value = ckn_table_at(table, row, c);
            json_object_set_new(record, ckn_table_heading(table, c), ckn_cell_json(ctx, value));
            if (caveats[c])
                json_object_set_new(record, caveat_heading(ctx, table, c),
                                    json_string(ckn_caveats_text(ctx, value.caveats)));
        }
        json_array_append_new(list, record);
    }
    return list;
}

ckn_mat ckn_table_matrix(ckn_ctx *ctx, const ckn_table *table)
{
    const ckn_mat matrix = ckn_mat_new(ctx, ckn_table_rows(table), ckn_table_columns(table));
    for (int row = 0; row < matrix.rows; row++)
        for (int c = 0; c < matrix.cols; c++)
            CKN_AT(matrix, row, c) = ckn_cell_number(ckn_table_at(table, row, c));
    return matrix;
}

ckn_caveats ckn_row_caveats(const ckn_table *table, int row)
{
    ckn_caveats caveats = 0;
    for (int c = 0; c < table->columns; c++)
        caveats |= ckn_table_at(table, row, c).caveats;
    return caveats;
}

ckn_bytes ckn_table_bare_csv(ckn_ctx *ctx, const ckn_table *table)
{
    ckn_caveats any = 0;
    for (int row = 0; row < ckn_table_rows(table); row++)
        any |= ckn_row_caveats(table, row);

    ckn_text csv = ckn_text_new(ctx);
    for (int row = 0; row < ckn_table_rows(table); row++) {
        for (int c = 0; c < table->columns; c++) {
            const ckn_cell value = ckn_table_at(table, row, c);
            ckn_text_add(&csv, "%s", c > 0 ? "," : "");
            if (value.kind == CKN_CELL_TEXT)
                ckn_csv_add_text(&csv, value.text);
            else
                ckn_text_add_exact(&csv, ckn_cell_number(value));
        }
        ckn_text_add(&csv, "%s%s\n", any ? "," : "",
                     ckn_caveats_text(ctx, ckn_row_caveats(table, row)));
    }
    return ckn_text_bytes(&csv);
}
