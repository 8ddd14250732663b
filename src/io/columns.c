/* Columns by their headings and numbers: the index, and the user's choice. */
#include "io/grid.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

bool ckn_names_labels(const char *heading)
{
    static const char *const names[] = {"label",       "labels",     "class",  "classes",
                                        "class_label", "classlabel", "target", "category",
                                        "y",           NULL};
    return ckn_is_one_of(heading, names);
}

bool ckn_has_label_heading(ckn_row header)
{
    bool found = false;
    for (int c = 0; c < header.count; c++)
        found |= ckn_names_labels(header.cells[c].text);
    return found;
}

ckn_cell ckn_cell_at(ckn_row row, int column)
{
    column = column == CKN_LAST_CELL ? row.count - 1 : column;
    if (column >= 0 && column < row.count)
        return row.cells[column];
    return (ckn_cell){.text = "", .value = NAN, .kind = CKN_CELL_MISSING};
}

static bool is_one_short(ckn_grid grid, ckn_row header)
{
    return header.count == grid.rows[0].count - 1;
}

int ckn_column_named(const ckn_sheet *sheet, const char *name)
{
    const ckn_grid grid = sheet->grid;
    for (int h = grid.headers - 1; h >= 0; h--) {
        const ckn_row header = grid.header_rows[h];
        const int offset = is_one_short(grid, header);
        const int count = ckn_min(header.count, sheet->widest - offset);
        for (int c = 0; header.count >= grid.rows[0].count - 1 && c < count; c++) {
            if (name ? strcasecmp(header.cells[c].text, name) != 0
                     : !ckn_names_labels(header.cells[c].text) || sheet->left_out[c + offset])
                continue;
            if (name && offset && !sheet->first_unheaded)
                ckn_reject(sheet->reader, header.line,
                           "the header has one name too few, so '%.40s' could be column %d or %d; "
                           "add the missing name, or give the column's number",
                           name, c + 1, c + 2);
            return c + offset;
        }
    }
    return CKN_NO_LABELS;
}

static int compare_headings(const void *a, const void *b)
{
    return strcasecmp(*(const char *const *)a, *(const char *const *)b);
}

const char *const *ckn_sheet_headings(const ckn_sheet *sheet)
{
    ckn_ctx *ctx = sheet->reader->ctx;
    const ckn_grid grid = sheet->grid;
    const char **headings = grid.headers > 0 ? CKN_NEW(ctx, const char *, sheet->widest) : NULL;
    for (int h = grid.headers - 1; headings && h >= 0; h--) {
        /* A row of another width is a title, unless the signals are padded to it. */
        const ckn_row header = grid.header_rows[h];
        const int offset = sheet->index && sheet->first_unheaded && is_one_short(grid, header);
        const int width = header.count + offset;
        if (width < sheet->widest || (width > sheet->widest && sheet->narrowest == sheet->widest))
            continue;

        for (int c = 0; c < sheet->widest; c++)
            headings[c] = c < offset ? "" : header.cells[c - offset].text;
        const ckn_words all = {sheet->widest, headings};
        if (ckn_distinct_words(ctx, all, compare_headings).count == all.count)
            return headings;
    }
    return NULL;
}

const char *ckn_column_text(const ckn_sheet *sheet, int column)
{
    ckn_ctx *ctx = sheet->reader->ctx;
    if (column == CKN_LAST_CELL)
        return "the last cell";

    const char *const *headings = ckn_sheet_headings(sheet);
    const char *unit = strcmp(sheet->reader->unit, "column") == 0 ? "row" : "column";
    if (headings && *headings[column])
        return ckn_format(ctx, "%s %d ('%.30s')", unit, column + 1, headings[column]);
    return ckn_format(ctx, "%s %d", unit, column + 1);
}

/* R gives the names of its rows no heading. It quotes them, and a subset of them does not count up.
 */
static bool has_row_names(ckn_ctx *ctx, ckn_grid grid, ckn_row header)
{
    if (!is_one_short(grid, header) || header.count <= 2)
        return false;

    const bool quoted = grid.rows[0].cells[0].quoted && header.cells[0].quoted;
    return ckn_numbers_rows(grid) ||
           ((quoted || ckn_has_label_heading(header)) && ckn_all_differ(ctx, grid, 0));
}

/* Names of rows, or labels, often have no heading. */
static bool lacks_first_heading(const ckn_sheet *sheet, ckn_row header)
{
    ckn_ctx *ctx = sheet->reader->ctx;
    return has_row_names(ctx, sheet->grid, header) ||
           (ckn_stands_out(sheet, 0) && !ckn_has_label_heading(header) &&
            (ckn_all_differ(ctx, sheet->grid, 0) || !ckn_stands_out(sheet, header.count)));
}

static bool has_index(ckn_ctx *ctx, ckn_grid grid)
{
    static const char *const names[] = {"", "Unnamed: 0", "index", "id", NULL};
    for (int h = 0; h < grid.headers; h++) {
        const ckn_row header = grid.header_rows[h];
        const bool whole_names =
            header.count == grid.rows[0].count && header.count > 1 && *header.cells[1].text;
        const bool blank = !*header.cells[0].text;
        /* A row of units or of group names may start with a blank too; it is not the only header.
         */
        if (whole_names && ckn_is_one_of(header.cells[0].text, names) &&
            (!blank || ckn_numbers_rows(grid) || h == 0 ||
             grid.header_rows[h - 1].count != header.count) &&
            (!blank || h + 1 == grid.headers))
            return true;
        if (has_row_names(ctx, grid, header))
            return true;
    }
    return ckn_is_empty_column(grid, 0);
}

ckn_sheet ckn_sheet_new(ckn_reader *reader, ckn_grid grid)
{
    ckn_sheet sheet = {.reader = reader, .grid = grid, .label = CKN_NO_LABELS};
    for (int i = 0; i < grid.count; i++) {
        sheet.narrowest =
            i == 0 ? grid.rows[0].count : ckn_min(sheet.narrowest, grid.rows[i].count);
        sheet.widest = ckn_max(sheet.widest, grid.rows[i].count);
    }

    sheet.left_out = CKN_NEW(reader->ctx, bool, sheet.widest);
    if (!sheet.left_out || sheet.narrowest == 0)
        return (ckn_sheet){.reader = reader};

    for (int h = 0; h < grid.headers; h++)
        if (is_one_short(grid, grid.header_rows[h]))
            sheet.first_unheaded = lacks_first_heading(&sheet, grid.header_rows[h]);
    sheet.index =
        !(grid.declared && grid.label == 0) && sheet.widest > 1 && has_index(reader->ctx, grid);
    sheet.left_out[0] = sheet.index;
    return sheet;
}

/* A number from 1 comes before a heading that is a number. */
static int find_column(const ckn_sheet *sheet, const char *word)
{
    int number = 0;
    if (ckn_parse_int(word, &number) && number >= 1 && number <= sheet->widest)
        return number - 1;
    return ckn_column_named(sheet, word);
}

int ckn_column_given(const ckn_sheet *sheet, const char *word, ckn_setting setting)
{
    const int column = find_column(sheet, word);
    if (column >= 0)
        return column;

    ckn_advise(sheet->reader->ctx, setting, "");
    ckn_reject(
        sheet->reader, 0,
        "there is no column '%.40s' with values in it; give %sa heading, or a number from 1 to %d",
        word, setting == CKN_SETTING_LABELS ? "first, last, none, " : "", sheet->widest);
    return 0;
}

typedef struct {
    int first, last;
} range;

/* A column, FROM-TO, or FROM- for all the rest. A heading may hold a dash itself. */
static range range_given(const ckn_sheet *sheet, const char *word, ckn_setting setting)
{
    ckn_ctx *ctx = sheet->reader->ctx;
    const char *dash = find_column(sheet, word) < 0 ? strchr(word, '-') : NULL;
    if (!dash) {
        const int column = ckn_column_given(sheet, word, setting);
        return (range){column, column};
    }

    const range out = {
        ckn_column_given(sheet, ckn_format(ctx, "%.*s", (int)(dash - word), word), setting),
        dash[1] ? ckn_column_given(sheet, dash + 1, setting) : sheet->widest - 1};
    if (out.first > out.last)
        ckn_reject(sheet->reader, 0, "the columns '%.40s' run backwards; name the first one first",
                   word);
    return out;
}

static void list_samples(ckn_sheet *sheet, const char *columns, const bool *dropped)
{
    ckn_ctx *ctx = sheet->reader->ctx;
    const ckn_words words = ckn_split(ctx, columns, ',');
    sheet->order = CKN_NEW(ctx, int, sheet->widest);
    bool *taken = CKN_NEW(ctx, bool, sheet->widest);
    for (int w = 0; w < words.count && taken && ckn_ok(ctx); w++) {
        const range part = range_given(sheet, words.items[w], CKN_SETTING_COLUMNS);
        for (int c = part.first; c <= part.last && ckn_ok(ctx); c++) {
            if (taken[c])
                ckn_reject(sheet->reader, 0, "%s is chosen twice; name it once",
                           ckn_column_text(sheet, c));
            else if (!dropped[c])
                sheet->order[sheet->listed++] = c;
            taken[c] = true;
        }
    }

    if (taken && taken[0]) /* then it is no index */
        sheet->index = sheet->left_out[0] = false;
}

void ckn_sheet_choose(ckn_sheet *sheet, const char *columns, const char *drop)
{
    ckn_ctx *ctx = sheet->reader->ctx;
    const ckn_words words = drop ? ckn_split(ctx, drop, ',') : (ckn_words){0};
    bool *dropped = CKN_NEW(ctx, bool, sheet->widest);
    for (int w = 0; dropped && w < words.count; w++) {
        const range part = range_given(sheet, words.items[w], CKN_SETTING_DROP);
        for (int c = part.first; c <= part.last; c++)
            dropped[c] = true;
    }
    if (!dropped)
        return;

    if (columns)
        list_samples(sheet, columns, dropped);
    for (int c = 0; c < sheet->widest; c++)
        sheet->left_out[c] |= dropped[c];
    if (ckn_free_columns(sheet) == 0 || (columns && sheet->listed == 0))
        ckn_reject(sheet->reader, 0, "every column is left out; keep some for the samples");
}

int ckn_free_columns(const ckn_sheet *sheet)
{
    int count = 0;
    for (int c = 0; c < sheet->widest; c++)
        count += !sheet->left_out[c];
    return count;
}

int *ckn_list_free_columns(const ckn_sheet *sheet, int *count)
{
    int *list = CKN_NEW(sheet->reader->ctx, int, sheet->widest);
    const int label = sheet->label == CKN_LAST_CELL ? sheet->widest - 1 : sheet->label;
    *count = 0;
    for (int i = 0; list && i < (sheet->order ? sheet->listed : sheet->widest); i++) {
        const int column = sheet->order ? sheet->order[i] : i;
        if (column != label && !sheet->left_out[column])
            list[(*count)++] = column;
    }
    return list;
}

int ckn_free_column(const ckn_sheet *sheet, int rank)
{
    for (int c = 0; c < sheet->widest; c++)
        if (!sheet->left_out[c] && rank-- == 0)
            return c;
    return sheet->widest - 1;
}

int ckn_last_free_column(const ckn_sheet *sheet)
{
    const int last = ckn_free_column(sheet, ckn_free_columns(sheet) - 1);
    return sheet->narrowest < sheet->widest && last + 1 == sheet->widest ? CKN_LAST_CELL : last;
}
