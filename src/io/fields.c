/* From a field's text to a number or a label, and what a row of fields holds. */
#include "io/reader.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

bool ckn_is_one_of(const char *text, const char *const *list)
{
    while (*list && strcasecmp(text, *list) != 0)
        list++;
    return *list;
}

static const char *const MISSING[] = {"",     "?",        "-",         "na",   "n/a", "#n/a",
                                      "nan",  "-nan",     "null",      "none", "inf", "+inf",
                                      "-inf", "infinity", "-infinity", NULL};

/* 12,5 and 1 234,5; and 1.5D+00, which without its point and sign could be a name such as 3D2. */
static bool parse_other_spelling(const char *text, double *value)
{
    enum { LONGEST_NUMBER = 64 };
    char plain[LONGEST_NUMBER];
    size_t size = 0;
    for (const char *c = text; *c; c++) {
        if (size + 1 == sizeof plain)
            return false;

        const bool after_digit = c > text && isdigit((unsigned char)c[-1]);
        const size_t digits = after_digit ? strspn(c + 1, "0123456789") : 0;
        if (*c == ',' && digits > 0)
            plain[size++] = '.';
        else if (strchr("dD", *c) && (c[1] == '+' || c[1] == '-') && strchr(text, '.'))
            plain[size++] = 'e';
        else if (*c != ' ' || digits != 3 || !strchr(c, ','))
            plain[size++] = *c;
    }
    plain[size] = '\0';
    return ckn_parse_real(plain, value);
}

ckn_field ckn_field_of(const char *text)
{
    double value = 0;
    if (ckn_parse_real(text, &value) || parse_other_spelling(text, &value))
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

bool ckn_is_failed_formula(const char *text)
{
    static const char *const codes[] = {"#N/A",   "#DIV/0!", "#VALUE!", "#REF!",  "#NUM!",
                                        "#NAME?", "#NULL!",  "#SPILL!", "#CALC!", "#ERROR!"};
    bool found = false;
    for (int i = 0; *text == '#' && i < CKN_LENGTH(codes); i++)
        found |= strncmp(text, codes[i], strlen(codes[i])) == 0;
    return found;
}

ckn_words ckn_texts_of(ckn_ctx *ctx, ckn_row row)
{
    const char **texts = CKN_NEW(ctx, const char *, row.count);
    for (int c = 0; texts && c < row.count; c++)
        texts[c] = row.fields[c].text;
    return (ckn_words){texts ? row.count : 0, texts};
}

int ckn_find_text(ckn_row row, const char *text, int start)
{
    for (int c = start; c < start + row.count; c++)
        if (strcasecmp(row.fields[c % row.count].text, text) == 0)
            return c % row.count;
    return -1;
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
ckn_field ckn_field_label(ckn_reader *reader, ckn_field field, int line)
{
    static const char *const missing[] = {"?", "nan", "n/a", NULL};
    const char *text = field.text = field.text ? field.text : "";
    if (field.kind == CKN_FIELD_NUMBER)
        return field;

    if (!*text || (!field.quoted && (ckn_is_one_of(text, missing) || strcmp(text, "NA") == 0 ||
                                     ckn_is_failed_formula(text))))
        ckn_reject(reader, line, "the label is missing; fill it in, or delete that signal%s",
                   *text ? ". A class of that name needs double quotes" : "");
    field.kind = CKN_FIELD_WORD;
    return field;
}
