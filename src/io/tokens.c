/* From a line to its fields, in a plain table and in ARFF. */
#include "io/reader.h"

#include <string.h>

/* Starts after the backslash, and returns where the escape ends. */
static const char *unescape(const char *in, char *out)
{
    static const char letters[] = "abfnrtv";
    static const char meanings[] = "\a\b\f\n\r\t\v";
    const int digits = ckn_min((int)strspn(in, "01234567"), 3);
    int code = 0;
    for (int i = 0; i < digits; i++)
        code = 8 * code + in[i] - '0';
    if (code > 0 && code < 128) {
        *out = (char)code;
        return in + digits;
    }

    const char *letter = strchr(letters, *in);
    *out = *(letter ? &meanings[letter - letters] : in);
    return in + 1;
}

/* Copies what is between the quotes, where two stand for one, and returns what follows. NULL unless
 * the text starts with a quote that is closed. */
static const char *take_quoted(const char *in, char *out, bool escapes)
{
    const char quote = *in++;
    if (quote != '"' && quote != '\'')
        return NULL;

    for (; *in && (*in != quote || in[1] == quote); out++) {
        if (escapes && *in == '\\' && in[1]) {
            in = unescape(in + 1, out);
            continue;
        }
        *out = *in;
        in += *in == quote ? 2 : 1;
    }
    *out = '\0';
    return *in ? in + 1 : NULL;
}

static const char *take_bytes(const char *in, size_t size, char *out)
{
    memcpy(out, in, size);
    out[size] = '\0';
    return in + size;
}

ckn_row ckn_split_row(ckn_ctx *ctx, const char *text, int line, char separator)
{
    const char single[] = {separator, '\0'};
    const char *separators = separator == ' ' ? " \t" : single;
    int most = 1;
    for (const char *c = text; *c; c++)
        most += *c == separator || (separator == ' ' && *c == '\t');
    char *out = CKN_NEW(ctx, char, (double)strlen(text) + most + 1);
    ckn_row row = {.line = line, .fields = CKN_NEW(ctx, ckn_field, most)};

    int count = 0;
    for (const char *in = text; row.fields; in++) {
        in += strspn(in, separator == '\t' ? " " : " \t");

        /* An apostrophe may start a name, so it quotes only where a second one ends a field. */
        const char *rest = take_quoted(in, out, false);
        const bool quoted = rest && (*in == '"' || strchr(separators, *rest) ||
                                     strchr(separators, rest[strspn(rest, " ")]));
        in = quoted ? rest : in;
        in = take_bytes(in, strcspn(in, separators), quoted ? out + strlen(out) : out);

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

static size_t arff_word_size(const char *in, ckn_arff_dialect dialect)
{
    const char *stops = dialect.blanks_in_words ? ",{}%" : ",{}% \t";
    size_t size = strcspn(in, stops);
    while (size > 0 && dialect.percent_in_words && in[size] == '%' && !strchr(" \t", in[size - 1]))
        size += 1 + strcspn(in + size + 1, stops);
    return size > 0 ? size : 1; /* of a brace */
}

ckn_row ckn_split_arff(ckn_ctx *ctx, const char *text, int line, ckn_arff_dialect dialect)
{
    int most = 1;
    for (const char *c = text; *c; c++)
        most += strchr(", \t", *c) ? 1 : strchr("{}'\"", *c) ? 2 : 0;
    char *out = CKN_NEW(ctx, char, (double)strlen(text) + most + 1);
    ckn_row row = {.line = line, .fields = CKN_NEW(ctx, ckn_field, most)};

    bool after_comma = true;
    for (const char *in = text; row.fields && *in && *in != '%'; in += strspn(in, " \t")) {
        if (*in == ',') {
            if (after_comma && dialect.blanks_in_words)
                row.fields[row.count++] = ckn_field_of("");
            after_comma = true;
            in++;
            continue;
        }

        const char *rest = take_quoted(in, out, true);
        in = rest ? rest : take_bytes(in, arff_word_size(in, dialect), out);
        const size_t size = strlen(out);
        row.fields[row.count] = ckn_field_of(rest ? out : ckn_trim(out));
        row.fields[row.count++].quoted = rest != NULL;
        out += size + 1;
        after_comma = false;
    }
    return row;
}
