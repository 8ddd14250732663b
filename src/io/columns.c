/* Columns by their headings and numbers: the index, and the user's choice. */
#include "io/table.h"

#include <string.h>
#include <strings.h>

ckn_row ckn_column_of(ckn_ctx *ctx, ckn_grid grid, int column)
{
    ckn_field *fields = CKN_NEW(ctx, ckn_field, grid.count);
    for (int i = 0; fields && i < grid.count; i++)
        fields[i] = ckn_field_at(grid.rows[i], column);
    return (ckn_row){.line = column + 1, .count = fields ? grid.count : 0, .fields = fields};
}

int ckn_count_text(ckn_grid grid, int column, const char *text)
{
    int count = 0;
    for (int i = 0; i < grid.count && count < 2; i++)
        count += strcmp(ckn_field_at(grid.rows[i], column).text, text) == 0;
    return count;
}

bool ckn_names_labels(const char *heading)
{
    static const char *const names[] = {"label",   "labels",      "class",
                                        "classes", "class_label", "classlabel",
                                        "target",  "category",    NULL};
    return ckn_is_one_of(heading, names);
}

static bool names_rows(const char *heading)
{
    return ckn_is_one_of(heading, (const char *const[]){"id", "index", "Unnamed: 0", NULL});
}

/* Or another axis. A unit may follow, as in "Time [s]" or "time_ms". */
bool ckn_names_time(const char *heading)
{
    static const char *const names[] = {"time",   "times",   "timestamp",  "date",     "datetime",
                                        "second", "seconds", "wavelength", "frequency"};
    static const char *const units[] = {"",    "s",     "ms", "us", "ns",
                                        "sec", "stamp", "nm", "hz", NULL};
    const size_t size = strcspn(heading, " _([/");
    const char *unit = heading + size + strspn(heading + size, " _");
    bool found = size == 1 && (*heading == 't' || *heading == 'T') &&
                 *unit; /* T alone may be a temperature */
    for (int i = 0; i < CKN_LENGTH(names); i++)
        found |= strlen(names[i]) == size && strncasecmp(heading, names[i], size) == 0;
    return found &&
           (ckn_is_one_of(unit, units) || (strchr("([/", *unit) && !strpbrk(unit, "0123456789")));
}

static bool is_something(const char *heading)
{
    return *heading != '\0';
}

/* A row of another width is a title, unless the signals are padded to it or end in empty fields. */
static bool heads_columns(const ckn_sheet *sheet, ckn_row header)
{
    const ckn_row row = sheet->grid.rows[0];
    return header.count >= sheet->widest &&
           (sheet->narrowest < sheet->widest || header.count <= row.count + row.trailing);
}

bool ckn_is_headed(const ckn_sheet *sheet, int column, bool (*names)(const char *))
{
    const ckn_grid grid = sheet->grid;
    for (const ckn_row *header = grid.rows - grid.headers; header < grid.rows; header++)
        if (heads_columns(sheet, *header) && names(ckn_field_at(*header, column).text))
            return true;
    return false;
}

int ckn_column_headed(const ckn_sheet *sheet, bool (*names)(const char *))
{
    for (int c = 0; c < sheet->widest; c++)
        if (!sheet->left_out[c] && ckn_is_headed(sheet, c, names))
            return c;
    return CKN_NO_LABELS;
}

static int compare_headings(const void *a, const void *b)
{
    return strcasecmp(*(const char *const *)a, *(const char *const *)b);
}

static ckn_row distinct_headings(const ckn_sheet *sheet)
{
    for (int h = 1; h <= sheet->grid.headers; h++) {
        const ckn_row row = {.count = sheet->widest, .fields = sheet->grid.rows[-h].fields};
        if (heads_columns(sheet, sheet->grid.rows[-h]) &&
            ckn_distinct_words(sheet->ctx, ckn_texts_of(sheet->ctx, row), compare_headings).count ==
                row.count)
            return row;
    }
    return (ckn_row){0};
}

const char *ckn_column_text(const ckn_sheet *sheet, int column)
{
    const char *heading = ckn_field_at(sheet->headings, column).text;
    if (column == CKN_LAST_CELL)
        return "the last cell";
    if (*heading)
        return ckn_format(sheet->ctx, "column %d ('%.30s')", column + 1, heading);
    return ckn_format(sheet->ctx, "%s %d", sheet->reader->transposed ? "row" : "column",
                      column + 1);
}

/* A number from 1 comes before a heading that is a number. -1 for neither. */
static int find_column(const ckn_sheet *sheet, const char *word)
{
    int number = 0;
    if (ckn_parse_int(word, &number) && number >= 1 && number <= sheet->widest)
        return number - 1;

    int found = -1;
    for (int h = 1; h <= sheet->grid.headers && (found < 0 || found >= sheet->widest); h++)
        if (heads_columns(sheet, sheet->grid.rows[-h]))
            found = ckn_find_text(sheet->grid.rows[-h], word, 0);
    return found < sheet->widest ? found : -1;
}

int ckn_column_given(const ckn_sheet *sheet, const char *word, ckn_setting setting)
{
    const int column = find_column(sheet, word);
    if (column >= 0)
        return column;

    ckn_advise(sheet->ctx, setting, "");
    ckn_reject(sheet->reader, 0,
               "there is no column '%.40s' with values in it; give %sa number from 1 to %d, or a "
               "heading if every column has one",
               word, setting == CKN_SETTING_LABELS ? "first, last, none, " : "", sheet->widest);
    return 0;
}

/* Each word is a column, FROM-TO, or FROM- for all the rest. A heading may hold a dash itself. */
static ckn_columns columns_given(const ckn_sheet *sheet, const char *list, ckn_setting setting)
{
    if (!list)
        return (ckn_columns){0};

    const ckn_words words = ckn_split(sheet->ctx, list, ',');
    ckn_columns given = {0, CKN_NEW(sheet->ctx, int, sheet->widest)};
    bool *taken = CKN_NEW(sheet->ctx, bool, sheet->widest);
    for (int w = 0; taken && w < words.count; w++) {
        const char *word = words.items[w];
        const char *dash = find_column(sheet, word) < 0 ? strchr(word, '-') : NULL;
        const char *from = dash ? ckn_format(sheet->ctx, "%.*s", (int)(dash - word), word) : word;
        const int first = ckn_column_given(sheet, from, setting);
        const int last = dash && !dash[1]
                             ? sheet->widest - 1
                             : ckn_column_given(sheet, dash ? dash + 1 : word, setting);
        if (first > last)
            ckn_reject(sheet->reader, 0,
                       "the columns '%.40s' run backwards; name the first one first", word);

        for (int c = first; c <= last; c++) {
            if (!taken[c])
                given.items[given.count++] = c;
            else if (setting == CKN_SETTING_COLUMNS)
                ckn_reject(sheet->reader, 0, "%s is chosen twice; name it once",
                           ckn_column_text(sheet, c));
            taken[c] = true;
        }
    }
    return given;
}

ckn_columns ckn_sample_columns(const ckn_sheet *sheet)
{
    const ckn_columns listed = sheet->samples;
    const int label = sheet->label == CKN_LAST_CELL ? sheet->widest - 1 : sheet->label;
    ckn_columns out = {0, CKN_NEW(sheet->ctx, int, sheet->widest)};
    for (int i = 0; out.items && i < (listed.items ? listed.count : sheet->widest); i++) {
        const int column = listed.items ? listed.items[i] : i;
        if (column != label && !sheet->left_out[column])
            out.items[out.count++] = column;
    }
    return out;
}

/* pandas and R give their index no heading, and a spreadsheet may have an empty margin. */
static bool starts_with_index(const ckn_sheet *sheet)
{
    const bool empty = ckn_is_empty(ckn_column_of(sheet->ctx, sheet->grid, 0));
    if (ckn_is_headed(sheet, 0, is_something))
        return empty && !sheet->options->needs_labels;
    return empty || ckn_is_headed(sheet, 1, is_something);
}

static void choose_columns(ckn_sheet *sheet, const char *columns, const char *drop)
{
    const ckn_columns dropped = columns_given(sheet, drop, CKN_SETTING_DROP);
    const ckn_columns listed = columns_given(sheet, columns, CKN_SETTING_COLUMNS);
    for (int i = 0; i < listed.count; i++) {
        sheet->listed[listed.items[i]] = true;
        sheet->left_out[listed.items[i]] = false; /* whatever its heading */
    }
    for (int i = 0; i < dropped.count; i++)
        sheet->left_out[dropped.items[i]] = true;
    sheet->index &= sheet->left_out[0];
    sheet->kept = ckn_sample_columns(sheet);

    sheet->samples = listed;
    sheet->vouched = columns != NULL;
    if (columns)
        sheet->samples = ckn_sample_columns(sheet);
    if ((columns ? sheet->samples : sheet->kept).count == 0)
        ckn_reject(sheet->reader, 0, "every column is left out; keep some for the samples");
}

ckn_sheet *ckn_sheet_new(ckn_reader *reader, ckn_grid grid, const char *columns, const char *drop)
{
    ckn_ctx *ctx = reader->ctx;
    ckn_sheet *sheet = CKN_NEW(ctx, ckn_sheet, 1);
    if (!sheet || grid.count == 0)
        return NULL;

    *sheet = (ckn_sheet){ctx,
                         reader,
                         &reader->options,
                         grid,
                         .narrowest = grid.rows[0].count,
                         .label = CKN_NO_LABELS};
    for (int i = 0; i < grid.count; i++) {
        sheet->narrowest = ckn_min(sheet->narrowest, grid.rows[i].count);
        sheet->widest = ckn_max(sheet->widest, grid.rows[i].count);
    }
    sheet->headings = distinct_headings(sheet);
    sheet->left_out = CKN_NEW(ctx, bool, sheet->widest);
    sheet->listed = CKN_NEW(ctx, bool, sheet->widest);
    if (!sheet->listed)
        return NULL;

    for (int c = 0; c < sheet->widest; c++)
        sheet->left_out[c] =
            ckn_is_headed(sheet, c, names_rows) && !(grid.declared && grid.label == c);
    sheet->index = sheet->left_out[0] |= starts_with_index(sheet);
    choose_columns(sheet, columns, drop);
    return ckn_ok(ctx) ? sheet : NULL;
}
