/* From a line to cells, and from a cell to a number or a label. */
#include "io/reader.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum { LONGEST_NUMBER = 64 };

bool ckn_is_one_of(const char *text, const char *const *list)
{
    while (*list && strcasecmp(text, *list) != 0)
        list++;
    return *list;
}

static const char *const MISSING[] = {"",     "?",        "-",         "na",   "n/a", "#n/a",
                                      "nan",  "-nan",     "null",      "none", "inf", "+inf",
                                      "-inf", "infinity", "-infinity", NULL};

/* 12,5 and 1 234,5 */
static bool parse_with_comma(const char *text, double *value)
{
    char plain[LONGEST_NUMBER];
    size_t size = 0;
    for (const char *c = text; *c; c++) {
        const bool after_digit = c > text && isdigit((unsigned char)c[-1]);
        const size_t digits = strspn(c + 1, "0123456789");
        if (size + 1 == sizeof plain || *c == '.' || (*c == ',' && (!after_digit || digits == 0)))
            return false;
        if (*c != ' ' || !after_digit || digits != 3 || !strchr(c, ','))
            plain[size++] = (char)(*c == ',' ? '.' : *c);
    }
    plain[size] = '\0';
    return ckn_parse_real(plain, value);
}

/* 1.5D+00. Without the point and the sign, it could be a name such as 3D2. */
static bool parse_fortran(const char *text, double *value)
{
    char plain[LONGEST_NUMBER];
    const size_t mark = strcspn(text, "dD");
    if (!text[mark] || !memchr(text, '.', mark) ||
        (text[mark + 1] != '+' && text[mark + 1] != '-') || strlen(text) >= sizeof plain)
        return false;

    memcpy(plain, text, strlen(text) + 1);
    plain[mark] = 'e';
    return ckn_parse_real(plain, value);
}

ckn_cell ckn_cell_of(const char *text)
{
    double value = 0;
    if (ckn_parse_real(text, &value) || parse_with_comma(text, &value) ||
        parse_fortran(text, &value))
        return (ckn_cell){.text = text, .value = value, .kind = CKN_CELL_NUMBER};
    const ckn_cell_kind kind = ckn_is_one_of(text, MISSING) ? CKN_CELL_MISSING : CKN_CELL_WORD;
    return (ckn_cell){.text = text, .value = NAN, .kind = kind};
}

int ckn_count_kind(ckn_row row, ckn_cell_kind kind)
{
    int count = 0;
    for (int c = 0; c < row.count; c++)
        count += row.cells[c].kind == kind;
    return count;
}

ckn_cell ckn_cell_at(ckn_row row, int column)
{
    column = column == CKN_LAST_CELL ? row.count - 1 : column;
    if (column >= 0 && column < row.count)
        return row.cells[column];
    return (ckn_cell){.text = "", .value = NAN, .kind = CKN_CELL_MISSING};
}

int ckn_count_fractions(ckn_row row)
{
    int count = 0;
    for (int c = 0; c < row.count; c++)
        count += fabs(row.cells[c].value - round(row.cells[c].value)) > 0;
    return count;
}

static int compare_cells(const void *first, const void *second)
{
    const ckn_cell *a = first;
    const ckn_cell *b = second;
    if (a->kind != b->kind)
        return (int)a->kind - (int)b->kind;
    if (a->kind == CKN_CELL_WORD)
        return strcmp(a->text, b->text);
    return (a->value > b->value) - (a->value < b->value);
}

int ckn_count_distinct(ckn_ctx *ctx, ckn_row row)
{
    ckn_cell *cells = row.count > 0 ? CKN_NEW(ctx, ckn_cell, row.count) : NULL;
    if (!cells)
        return 0;

    memcpy(cells, row.cells, (size_t)row.count * sizeof *cells);
    qsort(cells, (size_t)row.count, sizeof *cells, compare_cells);
    int distinct = 1;
    for (int c = 1; c < row.count; c++)
        distinct += compare_cells(&cells[c - 1], &cells[c]) != 0;
    return distinct;
}

bool ckn_mostly_words(ckn_row row)
{
    return ckn_count_kind(row, CKN_CELL_WORD) > ckn_count_kind(row, CKN_CELL_NUMBER);
}

bool ckn_is_empty(ckn_row row)
{
    bool empty = true;
    for (int c = 0; c < row.count; c++)
        empty &= row.cells[c].text && !*row.cells[c].text;
    return empty;
}

bool ckn_is_failed_cell(const char *text)
{
    static const char *const codes[] = {"#N/A",   "#DIV/0!", "#VALUE!", "#REF!",  "#NUM!",
                                        "#NAME?", "#NULL!",  "#SPILL!", "#CALC!", "#ERROR!"};
    bool found = false;
    for (int i = 0; *text == '#' && i < CKN_LENGTH(codes); i++)
        found |= strncmp(text, codes[i], strlen(codes[i])) == 0;
    return found;
}

/* An apostrophe may start a name, so it quotes only where a second one ends a cell. */
static bool starts_quoted(const char *in, const char *separators)
{
    if (*in == '"')
        return strchr(in + 1, '"');
    if (*in != '\'')
        return false;

    const char *end = strchr(in + 1, '\'');
    while (end && end[1] == '\'')
        end = strchr(end + 2, '\'');
    return end && (strchr(separators, end[1]) || strchr(separators, end[1 + strspn(end + 1, " ")]));
}

/* Copies one cell to `out` without its quotes, and returns where it ends. */
static const char *take_cell(const char *in, const char *separators, bool quoted, char *out)
{
    const char quote = *in;
    if (quoted)
        for (in++; *in; in++) {
            if (*in == quote && *++in != quote)
                break;
            *out++ = *in;
        }
    const size_t rest = strcspn(in, separators);
    memcpy(out, in, rest);
    out[rest] = '\0';
    return in + rest;
}

ckn_row ckn_split_row(ckn_reader *reader, ckn_line line, char separator)
{
    const char single[] = {separator, '\0'};
    const char *separators = separator == ' ' ? " \t" : single;
    int most = 1;
    for (const char *c = line.text; *c; c++)
        most += *c == separator || (separator == ' ' && *c == '\t');
    char *out = CKN_NEW(reader->ctx, char, (double)strlen(line.text) + most + 1);
    ckn_row row = {.line = line.number, .cells = CKN_NEW(reader->ctx, ckn_cell, most)};
    int count = 0;
    for (const char *in = line.text; row.cells; in++) {
        in += strspn(in, separator == '\t' ? " " : " \t");
        const bool quoted = starts_quoted(in, separators);
        in = take_cell(in, separators, quoted, out);
        const size_t size = strlen(out);
        row.cells[count] = ckn_cell_of(ckn_trim(out));
        row.cells[count].quoted = quoted;
        out += size + 1;
        if (*row.cells[count++].text)
            row.count = count;
        if (!*in)
            break;
    }
    row.trailing = count - row.count;
    return row;
}

double ckn_cell_value(ckn_reader *reader, ckn_cell cell, int line, int column)
{
    if (cell.kind == CKN_CELL_WORD)
        ckn_reject(reader, line, "value %d, '%.40s', is not a finite number; correct it",
                   column + 1, cell.text);
    if (cell.kind == CKN_CELL_NUMBER && reader->numbers_only)
        ckn_printing_add(&reader->printing, cell.text, cell.value);
    return cell.value;
}

/* "none" and the like are good names for a class, and so is anything in quotes, as R has it. */
static bool is_missing_label(ckn_cell cell)
{
    if (!cell.text || !*cell.text)
        return true;
    return !cell.quoted && (strcmp(cell.text, "?") == 0 || strcasecmp(cell.text, "nan") == 0 ||
                            strcmp(cell.text, "NA") == 0 || strcasecmp(cell.text, "n/a") == 0 ||
                            ckn_is_failed_cell(cell.text));
}

ckn_cell ckn_cell_label(ckn_reader *reader, ckn_cell cell, int line)
{
    if (cell.kind == CKN_CELL_NUMBER) {
        cell.text = cell.text ? cell.text : "";
        return cell;
    }

    if (is_missing_label(cell))
        ckn_reject(reader, line, "the label is missing; fill it in, or delete that signal%s",
                   cell.text && *cell.text ? ". A class of that name needs double quotes" : "");
    return (ckn_cell){.text = cell.text ? cell.text : "", .value = NAN, .kind = CKN_CELL_WORD};
}
