/* From a file's bytes to lines of UTF-8. */
#include "io/reader.h"

#include <iconv.h>
#include <limits.h>
#include <stdint.h>
#include <string.h>

static bool starts(ckn_bytes bytes, const char *prefix, size_t size)
{
    return bytes.size >= size && memcmp(bytes.data, prefix, size) == 0;
}

/* By the byte-order mark or, without one, by the zero bytes of an ASCII character. */
static const char *wide_encoding(ckn_bytes bytes)
{
    if (starts(bytes, "\xFF\xFE\0\0", 4))
        return "UTF-32LE";
    if (starts(bytes, "\0\0\xFE\xFF", 4))
        return "UTF-32BE";
    const char *b = bytes.data;
    if (starts(bytes, "\xFF\xFE", 2) || (bytes.size >= 4 && b[0] && !b[1] && b[2] && !b[3]))
        return "UTF-16LE";
    if (starts(bytes, "\xFE\xFF", 2) || (bytes.size >= 4 && !b[0] && b[1] && !b[2] && b[3]))
        return "UTF-16BE";
    return NULL;
}

/* NULL when the bytes are not in this encoding. */
static char *convert(ckn_ctx *ctx, ckn_bytes bytes, const char *encoding, size_t *size)
{
    const size_t room = (strcmp(encoding, "UTF-8") == 0 ? 1 : 3) * bytes.size;
    char *text = CKN_NEW(ctx, char, (double)room + 1);
    if (!text)
        return NULL;
    iconv_t converter = iconv_open("UTF-8", encoding);
    if ((intptr_t)converter == -1)
        return NULL;
    char *in = NULL;
    memcpy(&in, &bytes.data, sizeof in); /* iconv does not write to it, but lacks the const */
    char *out = text;
    size_t left = room;
    const size_t result = iconv(converter, &in, &bytes.size, &out, &left);
    iconv_close(converter);
    *size = room - left;
    return result == (size_t)-1 ? NULL : text;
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
    return ckn_is_failed_cell(text) ? 0 : (int)strspn(text, "#%");
}

char *ckn_decode_text(ckn_ctx *ctx, ckn_bytes bytes)
{
    const char *wide = wide_encoding(bytes);
    size_t size = 0;
    char *text = convert(ctx, bytes, wide ? wide : "UTF-8", &size);
    if (!text && !wide)
        text = convert(ctx, bytes, "CP1252", &size);
    return text && strlen(text) == size ? text : NULL;
}

ckn_lines ckn_decode_lines(ckn_reader *reader, ckn_bytes bytes)
{
    ckn_ctx *ctx = reader->ctx;
    char *text = ckn_decode_text(ctx, bytes);
    if (!text) {
        ckn_refuse_binary(reader, bytes);
        return (ckn_lines){0};
    }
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
