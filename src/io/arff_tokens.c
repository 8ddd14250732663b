/* The words of one line of ARFF, by Weka's rules. */
#include "io/reader.h"

#include <string.h>

bool ckn_is_brace(ckn_field token, char brace)
{
    return !token.quoted && token.text[0] == brace && !token.text[1];
}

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

/* Each copies a token to `out` and returns where it ends. NULL when the quote is not closed. */
static const char *take_quoted(const char *in, char *out)
{
    const char quote = *in++;
    for (; *in && (*in != quote || in[1] == quote); out++) {
        if (*in == '\\' && in[1]) {
            in = unescape(in + 1, out);
            continue;
        }
        *out = *in;
        in += *in == quote ? 2 : 1;
    }
    *out = '\0';
    return *in ? in + 1 : NULL;
}

static const char *take_word(const char *in, char *out, ckn_arff_dialect dialect)
{
    size_t size = 1;
    if (*in != '{' && *in != '}') {
        const char *stops = dialect.blanks_in_words ? ",{}%" : ",{}% \t";
        size = strcspn(in, stops);
        while (dialect.percent_in_words && in[size] == '%' && !strchr(" \t", in[size - 1]))
            size += 1 + strcspn(in + size + 1, stops);
    }

    memcpy(out, in, size);
    out[size] = '\0';
    return in + size;
}

ckn_row ckn_arff_tokens(ckn_reader *reader, ckn_line line, ckn_arff_dialect dialect)
{
    int most = 1;
    for (const char *c = line.text; *c; c++)
        most += strchr(", \t", *c) ? 1 : strchr("{}'\"", *c) ? 2 : 0;
    char *out = CKN_NEW(reader->ctx, char, (double)strlen(line.text) + most + 1);
    ckn_row row = {.line = line.number, .fields = CKN_NEW(reader->ctx, ckn_field, most)};

    bool after_comma = true;
    for (const char *in = line.text + strspn(line.text, " \t"); row.fields && *in && *in != '%';
         in += strspn(in, " \t")) {
        if (*in == ',') {
            if (after_comma && dialect.blanks_in_words)
                row.fields[row.count++] = ckn_field_of("");
            after_comma = true;
            in++;
            continue;
        }

        const char *end = *in == '\'' || *in == '"' ? take_quoted(in, out) : NULL;
        const bool quoted = end != NULL;
        in = quoted ? end : take_word(in, out, dialect);
        const size_t size = strlen(out);
        row.fields[row.count] = ckn_field_of(quoted ? out : ckn_trim(out));
        row.fields[row.count++].quoted = quoted;
        out += size + 1;
        after_comma = false;
    }
    return row;
}
