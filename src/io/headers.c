/* Tells the titles and headers of a plain table from its data. */
#include "io/table.h"

#include <math.h>
#include <string.h>
#include <utf8proc.h>

static bool is_all_words(ckn_row row)
{
    return ckn_count_kind(row, CKN_FIELD_NUMBER) == 0 && ckn_count_kind(row, CKN_FIELD_WORD) > 0 &&
           !ckn_is_failed_formula(row.fields[row.count - 1].text);
}

/* Whether the first row is a title, or a header of words. */
static bool starts_with_words(ckn_grid grid, ckn_row typical)
{
    enum { LONGEST_SETTING = 3 };
    const ckn_row row = grid.rows[0];
    const int numbers = ckn_count_kind(row, CKN_FIELD_NUMBER);
    const bool above_header = grid.count > 1 && is_all_words(grid.rows[1]);

    /* A full row of them is units beside a header, and elsewhere missing values. */
    bool dashes =
        row.count < typical.count || (row.count > 1 && (grid.rows[-1].count > 0 || above_header));
    for (int c = 0; c < row.count; c++)
        dashes &= !*row.fields[c].text || strcmp(row.fields[c].text, "-") == 0;
    if (dashes || is_all_words(row))
        return true;

    /* A full row with numbers in it is data, however damaged, unless a header is under it. */
    const bool named = row.fields[0].kind == CKN_FIELD_WORD;
    if (row.count == typical.count)
        return named && typical.fields[0].kind == CKN_FIELD_NUMBER && above_header;

    /* A line such as "Rows,50", whose word is no class. */
    return ckn_count_kind(row, CKN_FIELD_WORD) > numbers ||
           (named && row.count <= LONGEST_SETTING && row.count < typical.count &&
            ckn_count_text(grid, 0, row.fields[0].text) == 1);
}

/* pandas heads its columns 0, 1, 2, ... */
static bool counts_from_zero(ckn_row row, int start)
{
    bool counts = row.count > start;
    for (int c = start; counts && c < row.count; c++)
        counts = row.fields[c].value == c - start && !strpbrk(row.fields[c].text, ".,eE");
    return counts;
}

static bool has_training_headings(const ckn_source *like, ckn_row row)
{
    bool all = like && like->table.headings;
    for (int i = 0; all && i < like->table.samples; i++)
        all = ckn_find_text(row, like->table.headings[ckn_sample_column(&like->table, i)], i) >= 0;
    return all;
}

/* Whether a word such as "label" is in the first row, and is no class of the others. */
static bool heads_labels(ckn_grid grid)
{
    bool found = false;
    for (int c = 0; c < grid.rows[0].count; c++) {
        const char *text = grid.rows[0].fields[c].text;
        found |= ckn_names_labels(text) && ckn_count_text(grid, c, text) == 1;
    }
    return found;
}

/* A row of numbers is a header where pandas' empty corner, a heading such as "label", the training
 * file or the size that the table must have says so. */
static bool starts_with_numbered_header(const ckn_reader *reader, ckn_grid grid)
{
    const ckn_row row = grid.rows[0];
    const ckn_source *like = reader->options.like;
    const bool corner =
        !*row.fields[0].text || (reader->numbers_only && row.fields[0].kind == CKN_FIELD_WORD);
    if (corner && counts_from_zero(row, 1) && *grid.rows[1].fields[0].text)
        return true;
    if (reader->numbers_only)
        return row.count > 1 && counts_from_zero(row, 0) &&
               (grid.count - 1.0) * row.count == reader->expected_values;
    if (like && like->header == CKN_SAID_YES && has_training_headings(like, row))
        return true;
    return (has_training_headings(like, row) || heads_labels(grid)) &&
           ckn_trend_of(row) != CKN_TURNS;
}

static bool may_start_with_header(const ckn_reader *reader, ckn_grid grid)
{
    enum { SHORT_ROW = 3 };
    const ckn_row row = grid.rows[0];
    const ckn_source *like = reader->options.like;
    if (reader->numbers_only)
        return reader->expected_values == 0 && row.count > 2 && counts_from_zero(row, 0);
    if (heads_labels(grid) || has_training_headings(like, row))
        return true;

    if (reader->source.arrangement == CKN_IN_COLUMNS)
        return false; /* that row is doubted once it is a column */

    /* One signal may be louder than the rest, or all zeros and ones. A header also runs one way,
     * but for its number over the labels, or has a word that is no class. */
    const ckn_row head = {.count = row.count - 1, .fields = row.fields};
    const ckn_row tail = {.count = row.count - 1, .fields = row.fields + 1};
    const bool steady = ckn_trend_of(row) != CKN_TURNS ||
                        (row.count > SHORT_ROW &&
                         (ckn_trend_of(head) != CKN_TURNS || ckn_trend_of(tail) != CKN_TURNS));
    const bool lone =
        row.fields[0].kind == CKN_FIELD_WORD && ckn_count_text(grid, 0, row.fields[0].text) == 1;
    const bool from_pandas =
        row.count > SHORT_ROW && row.fields[0].value == 0 && counts_from_zero(row, 1);
    const ckn_oddity *oddities =
        ckn_oddities(reader->ctx, grid.rows, ckn_min(grid.count, CKN_NEIGHBOURS + 1));
    return from_pandas || (lone && steady && grid.rows[1].fields[0].kind == CKN_FIELD_NUMBER) ||
           ((steady || lone) && oddities && oddities[0] != CKN_USUAL);
}

/* Where a word such as 0.5x, $12 or "about 1.5" has its number, in any script; NULL for a name such
 * as x1 or "Run 3". */
static const char *numeral_in(const char *text)
{
    const char *last = strrchr(text, ' ');
    if (last && strpbrk(last, ".,") && ckn_field_of(last + 1).kind == CKN_FIELD_NUMBER)
        return last + 1;

    for (const char *c = text; *c; c++) {
        utf8proc_int32_t code = 0;
        utf8proc_iterate((const utf8proc_uint8_t *)c, -1, &code);
        const char *category = code > 0 ? utf8proc_category_string(code) : "";
        if (*category == 'L' || *category == 'N')
            return *category == 'N' ? c - (c > text && c[-1] == '-') : NULL;
    }
    return NULL;
}

/* Whether a row of words would be like a row of data with another separator, or if its words were
 * the numbers in them. Headings such as 400nm, 402nm, 404nm run one way. */
static bool may_be_damaged(ckn_ctx *ctx, ckn_row row, ckn_row data)
{
    const int wanted = ckn_count_kind(data, CKN_FIELD_NUMBER);
    for (const char *separator = ",\t;| "; row.count == 1 && wanted > 1 && *separator;
         separator++) {
        const ckn_row other = ckn_split_row(ctx, row.fields[0].text, row.line, *separator);
        if (other.count == data.count && ckn_count_kind(other, CKN_FIELD_NUMBER) >= wanted)
            return true;
    }

    int numerals = 0;
    bool rises = true;
    bool falls = true;
    double before = NAN;
    for (int c = 0; c < row.count; c++) {
        const char *text = numeral_in(row.fields[c].text);
        if (!text)
            continue;
        const int size = (int)strspn(text, "+-.,0123456789");
        const double value = ckn_field_of(ckn_format(ctx, "%.*s", size, text)).value;
        rises &= !(value < before);
        falls &= !(value > before);
        before = value;
        numerals++;
    }
    return row.count == data.count && wanted > 0 && numerals >= wanted &&
           !(numerals > 2 && (rises || falls));
}

static void refuse_possible_header(ckn_reader *reader, ckn_grid grid)
{
    ckn_ctx *ctx = reader->ctx;
    const int line = grid.rows[0].line;
    if (reader->numbers_only)
        ckn_reject(reader, line, "this could be a header; delete it, or else write its 0 as 0.0");

    const bool first = grid.rows[-1].count == 0;
    ckn_advise(ctx, CKN_SETTING_HEADER, first ? "yes" : ckn_format(ctx, "%d", line));
    ckn_advise(ctx, CKN_SETTING_HEADER, first ? "no" : ckn_format(ctx, "%d", line - 1));
    ckn_reject(
        reader, line,
        "this could be a header of numbers, such as times or wavelengths, or a signal; say %s",
        first ? "whether it is a header" : "in which line the header ends");
}

static bool has_header(ckn_grid grid, ckn_row typical)
{
    return grid.rows[-1].count >= (grid.headers > 0 ? typical.count - 1 : 1);
}

/* A first row of words is a title or a header, unless it may be a damaged row of data. */
static void doubt_words(ckn_reader *reader, ckn_grid grid, ckn_row typical)
{
    const ckn_row row = grid.rows[0];
    const ckn_source *like = reader->options.like;
    const bool said =
        reader->options.header == CKN_HEADER_YES || (like && like->header == CKN_SAID_YES);
    if (ckn_count_kind(row, CKN_FIELD_NUMBER) > 0) {
        ckn_remark(reader, "line %d is a title or a header, and its numbers are left out",
                   row.line);
    } else if (may_be_damaged(reader->ctx, row, grid.rows[grid.count - 1]) &&
               !(said && !has_header(grid, typical)) && !heads_labels(grid) &&
               !has_training_headings(like, row)) {
        if (!reader->numbers_only)
            ckn_advise(reader->ctx, CKN_SETTING_HEADER, ckn_format(reader->ctx, "%d", row.line));
        ckn_reject(reader, row.line,
                   "this line starts with '%.40s', and could be a header or hold damaged numbers; "
                   "correct it, or %s",
                   row.fields[0].text,
                   reader->numbers_only ? "delete it" : "say that it is a header");
    }
}

static void take_header(ckn_grid *grid)
{
    grid->headers++;
    grid->rows++;
    grid->count--;
}

/* Empty headings at the end, as in "x1,x2,x3,", have their columns under them too. R quotes its
 * headings and the names of its rows, and gives those names no heading. */
static void complete_header(ckn_ctx *ctx, ckn_grid grid, ckn_row *header)
{
    const ckn_row row = grid.rows[0];
    if (header->count > 1 && header->count < row.count && 2 * header->count >= row.count &&
        header->count + header->trailing >= row.count + row.trailing)
        header->count = row.count;
    if (header->count + 1 != row.count || !header->fields[0].quoted || !row.fields[0].quoted ||
        ckn_count_distinct(ctx, ckn_column_of(ctx, grid, 0)) < grid.count)
        return;

    ckn_field *fields = CKN_NEW(ctx, ckn_field, row.count);
    for (int c = 0; fields && c < row.count; c++)
        fields[c] = c == 0 ? ckn_field_of("") : header->fields[c - 1];
    if (fields)
        *header = (ckn_row){header->line, row.count, fields, 0};
}

static void take_headers(ckn_reader *reader, ckn_grid *grid)
{
    const ckn_source *like = reader->options.like;
    const ckn_row typical = grid->rows[grid->count - 1 - (grid->count - 1) / 4];
    const bool had_none =
        like && like->header == CKN_SAID_NO && reader->options.header != CKN_HEADER_YES;
    if (had_none && reader->source.arrangement == CKN_IN_COLUMNS)
        return; /* its first row may be words, which are labels */

    while (grid->count > 0 && starts_with_words(*grid, typical)) {
        doubt_words(reader, *grid, typical);
        take_header(grid);
    }
    if (grid->count < 2 || had_none)
        return;

    if ((reader->options.header == CKN_HEADER_YES && !has_header(*grid, typical)) ||
        starts_with_numbered_header(reader, *grid))
        take_header(grid);
    if (grid->count > 1 && may_start_with_header(reader, *grid))
        refuse_possible_header(reader, *grid);
}

void ckn_find_headers(ckn_reader *reader, ckn_grid *grid)
{
    const ckn_load_options *options = &reader->options;
    if (options->header != CKN_HEADER_DETECT)
        reader->source.header = options->header == CKN_HEADER_NO ? CKN_SAID_NO : CKN_SAID_YES;

    while (grid->count > 0 && grid->rows[0].line <= options->header_lines)
        take_header(grid);
    if (grid->count > 0 && options->header != CKN_HEADER_NO && options->header_lines == 0)
        take_headers(reader, grid);

    if (grid->headers == 0 && options->header != CKN_HEADER_NO)
        grid->headers = grid->rows[-1].count > 0;
    for (int h = 1; grid->count > 0 && h <= grid->headers; h++)
        complete_header(reader->ctx, *grid, &grid->rows[-h]);
}
