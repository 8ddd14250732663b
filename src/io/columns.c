/* Columns by their headings and numbers: the index, and the user's choice. */
#include "io/grid.h"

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
    bool found = false;
    for (int h = 0; h < sheet->grid.headers; h++) {
        const ckn_row header = sheet->grid.header_rows[h];
        found |= heads_columns(sheet, header) && names(ckn_field_at(header, column).text);
    }
    return found;
}

int ckn_column_headed(const ckn_sheet *sheet, bool (*names)(const char *))
{
    for (int c = 0; c < sheet->widest; c++)
        if (!sheet->left_out[c] && ckn_is_headed(sheet, c, names))
            return c;
    return CKN_NO_LABELS;
}

void ckn_leave_out_times(ckn_sheet *sheet)
{
    const bool rows = sheet->reader->options.arrangement != CKN_ARRANGEMENT_UNSAID;
    const bool labelled = sheet->label != CKN_NO_LABELS;
    for (int c = 0; !sheet->order && c < sheet->widest; c++)
        if (c != sheet->label && (rows || labelled) && ckn_is_headed(sheet, c, ckn_names_time))
            sheet->left_out[c] = true;
}

static int compare_headings(const void *a, const void *b)
{
    return strcasecmp(*(const char *const *)a, *(const char *const *)b);
}

static const char *const *distinct_headings(const ckn_sheet *sheet)
{
    ckn_ctx *ctx = sheet->reader->ctx;
    const char **headings = CKN_NEW(ctx, const char *, sheet->widest);
    for (int h = sheet->grid.headers - 1; headings && h >= 0; h--) {
        const ckn_row header = sheet->grid.header_rows[h];
        for (int c = 0; c < sheet->widest; c++)
            headings[c] = ckn_field_at(header, c).text;
        const ckn_words all = {sheet->widest, headings};
        if (heads_columns(sheet, header) &&
            ckn_distinct_words(ctx, all, compare_headings).count == all.count)
            return headings;
    }
    return NULL;
}

const char *ckn_column_text(const ckn_sheet *sheet, int column)
{
    ckn_ctx *ctx = sheet->reader->ctx;
    if (column == CKN_LAST_CELL)
        return "the last cell";
    if (sheet->headings && *sheet->headings[column])
        return ckn_format(ctx, "column %d ('%.30s')", column + 1, sheet->headings[column]);
    return ckn_format(ctx, "%s %d", sheet->reader->transposed ? "row" : "column", column + 1);
}

/* A number from 1 comes before a heading that is a number. */
static int find_column(const ckn_sheet *sheet, const char *word)
{
    int number = 0;
    if (ckn_parse_int(word, &number) && number >= 1 && number <= sheet->widest)
        return number - 1;

    for (int h = sheet->grid.headers - 1; h >= 0; h--) {
        const ckn_row header = sheet->grid.header_rows[h];
        for (int c = 0; c < sheet->widest && heads_columns(sheet, header); c++)
            if (strcasecmp(header.fields[c].text, word) == 0)
                return c;
    }
    return -1;
}

int ckn_column_given(const ckn_sheet *sheet, const char *word, ckn_setting setting)
{
    const int column = find_column(sheet, word);
    if (column >= 0)
        return column;

    ckn_advise(sheet->reader->ctx, setting, "");
    ckn_reject(sheet->reader, 0,
               "there is no column '%.40s' with values in it; give %sa number from 1 to %d, or a "
               "heading if every column has one",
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

    for (int i = 0; i < sheet->listed; i++) /* whatever its heading */
        sheet->left_out[sheet->order[i]] = false;
    sheet->index &= sheet->left_out[0];
    sheet->vouched = true;
}

static void choose_columns(ckn_sheet *sheet, const char *columns, const char *drop)
{
    ckn_ctx *ctx = sheet->reader->ctx;
    const ckn_words words = drop ? ckn_split(ctx, drop, ',') : (ckn_words){0};
    bool *dropped = CKN_NEW(ctx, bool, sheet->widest);
    for (int w = 0; dropped && w < words.count; w++) {
        const range part = range_given(sheet, words.items[w], CKN_SETTING_DROP);
        for (int c = part.first; c <= part.last; c++)
            dropped[c] = sheet->left_out[c] = true;
    }

    if (dropped && columns)
        list_samples(sheet, columns, dropped);
    if (ckn_free_columns(sheet) == 0 || (columns && sheet->listed == 0))
        ckn_reject(sheet->reader, 0, "every column is left out; keep some for the samples");
}

ckn_sheet ckn_sheet_new(ckn_reader *reader, ckn_grid grid, const char *columns, const char *drop)
{
    ckn_ctx *ctx = reader->ctx;
    ckn_sheet sheet = {.reader = reader, .grid = grid, .label = CKN_NO_LABELS};
    for (int i = 0; i < grid.count; i++) {
        sheet.narrowest =
            i == 0 ? grid.rows[0].count : ckn_min(sheet.narrowest, grid.rows[i].count);
        sheet.widest = ckn_max(sheet.widest, grid.rows[i].count);
    }
    sheet.left_out = CKN_NEW(ctx, bool, sheet.widest);
    if (!sheet.left_out || sheet.narrowest == 0)
        return (ckn_sheet){.reader = reader};

    /* pandas and R give their index no heading, and a spreadsheet may have an empty margin. */
    sheet.headings = distinct_headings(&sheet);
    for (int c = 0; c < sheet.widest; c++)
        sheet.left_out[c] =
            ckn_is_headed(&sheet, c, names_rows) && !(grid.declared && grid.label == c);
    sheet.left_out[0] |=
        ckn_is_headed(&sheet, 0, is_something)
            ? !reader->options.needs_labels && ckn_is_empty(ckn_column_of(ctx, grid, 0))
            : ckn_is_headed(&sheet, 1, is_something) || ckn_is_empty(ckn_column_of(ctx, grid, 0));
    sheet.index = sheet.left_out[0];

    choose_columns(&sheet, columns, drop);
    return ckn_ok(ctx) ? sheet : (ckn_sheet){.reader = reader};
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
