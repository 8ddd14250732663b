/* From a line to fields, and from a field to a number or a label. */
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

ckn_field ckn_field_of(const char *text)
{
    double value = 0;
    if (ckn_parse_real(text, &value) || parse_with_comma(text, &value) ||
        parse_fortran(text, &value))
        return (ckn_field){.text = text, .value = value, .kind = CKN_FIELD_NUMBER};
    const ckn_field_kind kind = ckn_is_one_of(text, MISSING) ? CKN_FIELD_MISSING : CKN_FIELD_WORD;
    return (ckn_field){.text = text, .value = NAN, .kind = kind};
}

int ckn_count_kind(ckn_row row, ckn_field_kind kind)
{
    int count = 0;
    for (int c = 0; c < row.count; c++)
        count += row.fields[c].kind == kind;
    return count;
}

ckn_field ckn_field_at(ckn_row row, int column)
{
    column = column == CKN_LAST_CELL ? row.count - 1 : column;
    if (column >= 0 && column < row.count)
        return row.fields[column];
    return (ckn_field){.text = "", .value = NAN, .kind = CKN_FIELD_MISSING};
}

int ckn_count_fractions(ckn_row row)
{
    int count = 0;
    for (int c = 0; c < row.count; c++)
        count += fabs(row.fields[c].value - round(row.fields[c].value)) > 0;
    return count;
}

static int compare_fields(const void *first, const void *second)
{
    const ckn_field *a = first;
    const ckn_field *b = second;
    if (a->kind != b->kind)
        return (int)a->kind - (int)b->kind;
    if (a->kind == CKN_FIELD_WORD)
        return strcmp(a->text, b->text);
    return (a->value > b->value) - (a->value < b->value);
}

int ckn_count_distinct(ckn_ctx *ctx, ckn_row row)
{
    ckn_field *fields = row.count > 0 ? CKN_NEW(ctx, ckn_field, row.count) : NULL;
    if (!fields)
        return 0;

    memcpy(fields, row.fields, (size_t)row.count * sizeof *fields);
    qsort(fields, (size_t)row.count, sizeof *fields, compare_fields);
    int distinct = 1;
    for (int c = 1; c < row.count; c++)
        distinct += compare_fields(&fields[c - 1], &fields[c]) != 0;
    return distinct;
}

bool ckn_mostly_words(ckn_row row)
{
    return ckn_count_kind(row, CKN_FIELD_WORD) > ckn_count_kind(row, CKN_FIELD_NUMBER);
}

bool ckn_is_empty(ckn_row row)
{
    bool empty = true;
    for (int c = 0; c < row.count; c++)
        empty &= row.fields[c].text && !*row.fields[c].text;
    return empty;
}

bool ckn_is_failed_field(const char *text)
{
    static const char *const codes[] = {"#N/A",   "#DIV/0!", "#VALUE!", "#REF!",  "#NUM!",
                                        "#NAME?", "#NULL!",  "#SPILL!", "#CALC!", "#ERROR!"};
    bool found = false;
    for (int i = 0; *text == '#' && i < CKN_LENGTH(codes); i++)
        found |= strncmp(text, codes[i], strlen(codes[i])) == 0;
    return found;
}

/* An apostrophe may start a name, so it quotes only where a second one ends a field. */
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

/* Copies one field to `out` without its quotes, and returns where it ends. */
static const char *take_field(const char *in, const char *separators, bool quoted, char *out)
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
    ckn_row row = {.line = line.number, .fields = CKN_NEW(reader->ctx, ckn_field, most)};
    int count = 0;
    for (const char *in = line.text; row.fields; in++) {
        in += strspn(in, separator == '\t' ? " " : " \t");
        const bool quoted = starts_quoted(in, separators);
        in = take_field(in, separators, quoted, out);
        const size_t size = strlen(out);
        row.fields[count] = ckn_field_of(ckn_trim(out));
        row.fields[count].quoted = quoted;
        out += size + 1;
        if (*row.fields[count++].text)
            row.count = count;
        if (!*in)
            break;
    }
    row.trailing = count - row.count;
    return row;
}

double ckn_field_value(ckn_reader *reader, ckn_field field, int line, int column)
{
    if (field.kind == CKN_FIELD_WORD)
        ckn_reject(reader, line, "value %d, '%.40s', is not a finite number; correct it",
                   column + 1, field.text);
    if (field.kind == CKN_FIELD_NUMBER && reader->numbers_only)
        ckn_printing_add(&reader->printing, field.text, field.value);
    return field.value;
}

/* "none" and the like are good names for a class, and so is anything in quotes, as R has it. */
static bool is_missing_label(ckn_field field)
{
    if (!field.text || !*field.text)
        return true;
    return !field.quoted && (strcmp(field.text, "?") == 0 || strcasecmp(field.text, "nan") == 0 ||
                             strcmp(field.text, "NA") == 0 || strcasecmp(field.text, "n/a") == 0 ||
                             ckn_is_failed_field(field.text));
}

ckn_field ckn_field_label(ckn_reader *reader, ckn_field field, int line)
{
    if (field.kind == CKN_FIELD_NUMBER) {
        field.text = field.text ? field.text : "";
        return field;
    }

    if (is_missing_label(field))
        ckn_reject(reader, line, "the label is missing; fill it in, or delete that signal%s",
                   field.text && *field.text ? ". A class of that name needs double quotes" : "");
    return (ckn_field){.text = field.text ? field.text : "", .value = NAN, .kind = CKN_FIELD_WORD};
}
