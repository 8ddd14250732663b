/* From a file's bytes to lines of UTF-8. */
#include "io/reader.h"

#include <iconv.h>
#include <limits.h>
#include <stdint.h>
#include <string.h>

char *ckn_decode_text(ckn_ctx *ctx, const char *name, ckn_bytes bytes, const char *encoding)
{
    enum { MOST_GROWTH = 3 };
    const char *from = encoding ? encoding : "UTF-8";
    size_t room = (encoding ? MOST_GROWTH : 1) * bytes.size;
    char *text = CKN_NEW(ctx, char, (double)room + 1);
    if (!text)
        return NULL;

    iconv_t converter = iconv_open("UTF-8", from);
    if ((intptr_t)converter == -1) {
        ckn_fail(ctx, CKN_ERR_INPUT, "the encoding '%.40s' is unknown; iconv -l lists the names",
                 from);
        return NULL;
    }
    char *in = NULL;
    memcpy(&in, &bytes.data, sizeof in); /* iconv does not write to it, but lacks the const */
    char *out = text;
    const bool whole = iconv(converter, &in, &bytes.size, &out, &room) != (size_t)-1 &&
                       iconv(converter, NULL, NULL, &out, &room) != (size_t)-1;
    iconv_close(converter);
    if (whole && out == text + strlen(text))
        return text;

    int line = 1;
    for (const char *c = text; *c; c++)
        line += *c == '\n' || (*c == '\r' && c[1] != '\n');
    ckn_advise(ctx, CKN_SETTING_ENCODING, "cp1252");
    ckn_advise(ctx, CKN_SETTING_ENCODING, "utf-16");
    ckn_fail(ctx, CKN_ERR_INPUT,
             "%s, line %d: this is not %.40s text; save it as UTF-8, or name its encoding. Excel's "
             "CSV is cp1252 in western languages, and its Unicode Text is utf-16",
             name, line, from);
    return NULL;
}

static bool is_letter(char c)
{
    return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (unsigned char)c > SCHAR_MAX;
}

/* A blank between letters, or a minus after a letter that starts no exponent. */
static bool is_within_name(char before, const char *after, char plain)
{
    return is_letter(before) && (plain == ' ' ? is_letter(*after) : *after < '0' || *after > '9');
}

/* Word processors and spreadsheets put these in place of ASCII. Works in place. */
static void simplify(char *text)
{
    enum { ALWAYS = 5 };
    static const char *const swaps[][2] = {
        {"\r\n", "\n"}, {"\r", "\n"},      {"\xEF\xBB\xBF", ""},  {"\xE2\x80\x8B", ""},
        {"\x1A", ""},   {"\xC2\xA0", " "}, {"\xE2\x80\xAF", " "}, {"\xE2\x88\x92", "-"},
    };
    const char *start = text;
    char *out = text;
    while (*text) {
        int i = *text >= ' ' && *text <= '~' ? CKN_LENGTH(swaps) : 0;
        while (i < CKN_LENGTH(swaps) && strncmp(text, swaps[i][0], strlen(swaps[i][0])) != 0)
            i++;
        if (i == CKN_LENGTH(swaps) ||
            (i >= ALWAYS && out > start &&
             is_within_name(out[-1], text + strlen(swaps[i][0]), *swaps[i][1]))) {
            *out++ = *text++;
            continue;
        }

        text += strlen(swaps[i][0]);
        if (*swaps[i][1])
            *out++ = *swaps[i][1];
    }
    *out = '\0';
}

bool ckn_is_blank(const char *text)
{
    return !text[strspn(text, " \t")];
}

int ckn_marker_size(const char *text)
{
    if (strncmp(text, "```", 3) == 0 || strncmp(text, "//", 2) == 0)
        return (int)strspn(text, *text == '/' ? "/" : "`");
    return ckn_is_failed_field(text) ? 0 : (int)strspn(text, "#%");
}

ckn_lines ckn_decode_lines(ckn_reader *reader, ckn_bytes bytes)
{
    ckn_ctx *ctx = reader->ctx;
    ckn_refuse_binary(reader, bytes);
    char *text = ckn_decode_text(ctx, reader->name, bytes, reader->options.encoding);
    if (!text)
        return (ckn_lines){0};

    simplify(text);
    int most = 1;
    for (const char *c = text; *c; c++)
        most += *c == '\n';
    ckn_lines out = {0, CKN_NEW(ctx, ckn_line, most)};
    for (int number = 1; out.lines && text; number++) {
        char *line = strsep(&text, "\n");
        out.lines[out.count++] = (ckn_line){line + strspn(line, " "), number};
    }
    return out;
}
