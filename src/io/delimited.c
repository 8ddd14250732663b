/* Plain tables: finds the separator, and checks the rows as a whole. */
#include "io/table.h"

#include <limits.h>
#include <string.h>
#include <strings.h>

static bool is_marked(ckn_line line)
{
    return ckn_marker_size(line.text + strspn(line.text, " \t")) > 0;
}

/* Numbers count for a separator and words against it, in some lines from the middle on. */
static int score_of(ckn_ctx *ctx, ckn_lines lines, char separator)
{
    enum { SAMPLE = 5 };
    const ckn_scope scope = ckn_scope_begin(ctx);
    int score = 0;
    for (int i = lines.count / 2, seen = 0; i < lines.count && seen < SAMPLE; i++)
        if (strpbrk(lines.lines[i].text, "0123456789")) {
            const ckn_row row = ckn_split_row(ctx, lines.lines[i].text, 0, separator);
            score +=
                2 * ckn_count_kind(row, CKN_FIELD_NUMBER) - ckn_count_kind(row, CKN_FIELD_WORD);
            seen++;
        }
    ckn_scope_end(ctx, scope);
    return score;
}

/* Lines that start like comments have a say only where the others are no table of numbers. */
static char find_separator(ckn_ctx *ctx, ckn_lines lines)
{
    ckn_lines unmarked = {0, CKN_NEW(ctx, ckn_line, lines.count)};
    for (int i = 0; unmarked.lines && i < lines.count; i++)
        if (!is_marked(lines.lines[i]))
            unmarked.lines[unmarked.count++] = lines.lines[i];

    char best = '\0';
    for (int pass = 0, most = 0; pass < 2 && !best; pass++, most = INT_MIN)
        for (const char *separator = ",\t;| "; *separator; separator++) {
            const int score = score_of(ctx, pass == 0 ? unmarked : lines, *separator);
            if (score > most)
                best = *separator;
            most = ckn_max(most, score);
        }
    return best;
}

/* Every row was taken for a title. A word that starts like a number shows what went wrong. */
static void refuse_without_numbers(ckn_reader *reader, ckn_row row)
{
    for (int c = 0; c < row.count; c++) {
        const ckn_words words = ckn_split(reader->ctx, row.fields[c].text, ' ');
        for (int w = 0; w < words.count; w++)
            if (ckn_field_of(words.items[w]).kind == CKN_FIELD_WORD &&
                strchr("0123456789+-.", *words.items[w]))
                ckn_reject(reader, row.line,
                           "'%.40s' is not a number; write the signals as a dense table of numbers",
                           words.items[w]);
    }
}

/* 1,234 is a decimal in one country and a thousand in another. */
static bool reads_as_thousands(const char *text)
{
    text += *text == '-' || *text == '+';
    const size_t lead = strspn(text, "0123456789");
    return *text != '0' && lead <= 3 && text[lead] == ',' &&
           strspn(text + lead + 1, "0123456789") == 3 && !text[lead + 4];
}

static void check_decimal_marks(ckn_reader *reader, ckn_grid grid, char separator)
{
    const char *comma = NULL;
    int line = 0;
    bool points = false;
    bool ambiguous = separator != ';';
    for (int i = 0; i < grid.count; i++)
        for (int c = 0; c < grid.rows[i].count; c++) {
            const ckn_field field = grid.rows[i].fields[c];
            points |= field.kind == CKN_FIELD_NUMBER && strchr(field.text, '.');
            if (field.kind != CKN_FIELD_NUMBER || !strchr(field.text, ','))
                continue;
            ambiguous &= reads_as_thousands(field.text);
            line = comma ? line : grid.rows[i].line;
            comma = comma ? comma : field.text;
        }
    if (comma && (points || ambiguous))
        ckn_reject(
            reader, line,
            "the comma in '%.40s' could mark decimals or thousands; write all numbers with a "
            "decimal point and no thousands mark",
            comma);
}

/* One column of decimal commas has no other separator to show them. */
static void refuse_split_decimals(ckn_reader *reader, ckn_grid grid)
{
    bool digits = true;
    bool telling = grid.headers > 0 && grid.rows[-1].count == 1;
    for (int i = 0; i < grid.count && digits; i++) {
        const ckn_row row = grid.rows[i];
        const char *tail = ckn_field_at(row, 1).text;
        digits = row.count <= 2 && row.fields[0].kind == CKN_FIELD_NUMBER &&
                 !strchr(row.fields[0].text, '.') && !tail[strspn(tail, "0123456789")];
        telling |=
            row.count == 1 || (*tail == '0' && tail[1]) || strcmp(row.fields[0].text, "-0") == 0;
    }
    if (digits && telling &&
        ckn_count_kind(ckn_column_of(reader->ctx, grid, 1), CKN_FIELD_NUMBER) > 0)
        ckn_reject(reader, grid.rows[0].line,
                   "the commas could mark decimals in one column, or separate two; put the line "
                   "sep=; or sep=, at the top of the file");
}

static void refuse_totals(ckn_reader *reader, ckn_grid grid)
{
    const ckn_row last = grid.rows[grid.count - 1];
    const char *start = last.fields[0].text;
    bool totals = strcasecmp(start, "total") == 0 || strcasecmp(start, "totals") == 0;
    for (int i = 0; i + 1 < grid.count; i++)
        totals &= strcmp(grid.rows[i].fields[0].text, start) != 0; /* or else it is a class */

    if (totals)
        ckn_reject(reader, last.line, "this is a row of totals, not a signal; delete it");
}

/* pandas writes "" for a missing value in a single column, and that is no blank row. */
static void refuse_quoted_gaps(ckn_reader *reader, ckn_lines lines, ckn_grid grid)
{
    const int above = ckn_max(grid.rows[-1].line, reader->options.header_lines);
    for (const ckn_line *line = lines.lines; line < lines.lines + lines.count; line++)
        if (line->number > above && strcmp(line->text, "\"\"") == 0)
            ckn_reject(
                reader, line->number,
                "the value is missing; fill it in, or delete the line if it is an empty row");
}

void ckn_read_delimited(ckn_reader *reader, ckn_lines lines)
{
    ckn_refuse_other_text(reader, lines);
    int first = 0;
    while (first < lines.count && is_marked(lines.lines[first]))
        first++;
    char separator = '\0';
    if (first < lines.count && strncasecmp(lines.lines[first].text, "sep=", 4) == 0) {
        separator = lines.lines[first].text[4];
        *lines.lines[first].text = '\0';
    }
    const bool declared = separator != '\0';
    if (!declared)
        separator = find_separator(reader->ctx, lines);

    ckn_grid grid = ckn_rows_without_comments(reader, lines, separator);
    if (!grid.rows || !ckn_ok(reader->ctx))
        return;

    ckn_find_headers(reader, &grid);
    for (int h = grid.headers; grid.count == 0 && h > 0; h--)
        refuse_without_numbers(reader, grid.rows[-h]);
    check_decimal_marks(reader, grid, separator);
    if (separator == ',' && !declared)
        refuse_split_decimals(reader, grid);
    if (grid.count > 0 && grid.rows[0].count == 1 && reader->expected_values == 0)
        refuse_quoted_gaps(reader, lines, grid);
    if (grid.count > 2)
        refuse_totals(reader, grid);
    ckn_read_grid(reader, grid);
}
