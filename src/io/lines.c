/* From a file's bytes to lines of UTF-8. */
#include "io/reader.h"

#include <iconv.h>
#include <limits.h>
#include <stdint.h>
#include <string.h>
#include <strings.h>

static int count_line_ends(const char *start, const char *end)
{
    int count = 0;
    for (const char *c = start; (c = memchr(c, '\n', (size_t)(end - c))) != NULL; c++)
        count++;
    return count;
}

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

void ckn_simplify_text(char *text)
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

int ckn_marker_size(const char *text)
{
    if (strncmp(text, "```", 3) == 0 || strncmp(text, "//", 2) == 0)
        return (int)strspn(text, *text == '/' ? "/" : "`");
    return ckn_is_failed_formula(text) ? 0 : (int)strspn(text, "#%");
}

const char *ckn_keyword(const char *text, const char *keyword)
{
    const size_t size = strlen(keyword);
    if (*text != '@' || strncasecmp(text + 1, keyword, size) != 0)
        return NULL;
    const char *rest = text + 1 + size;
    return strchr(" \t\n", *rest) ? rest + strspn(rest, " \t") : NULL;
}

/* Just past the quote that closes a field; NULL when the text ends first. */
static const char *past_closing_quote(const char *text)
{
    const char *quote = strchr(text, '"');
    while (quote && quote[1] == '"')
        quote = strchr(quote + 2, '"');
    return quote ? quote + 1 : NULL;
}

/* A stray quote joins no lines, because the next quote does not end a field. */
static size_t row_size(const char *text)
{
    enum { MOST_LINES = 100 };
    static const char ENDS[] = ",;\t| \n";
    const char *c = text + strcspn(text, "\"\n");
    for (int lines = 1; *c == '"'; c += strcspn(c, "\"\n")) {
        const char *past = c == text || strchr(ENDS, c[-1]) ? past_closing_quote(c + 1) : c + 1;
        const int more = past ? count_line_ends(c, past) : 0;
        lines += more;
        if (!past || (more > 0 && (lines > MOST_LINES || !strchr(ENDS, *past))))
            break;
        c = past;
    }
    return (size_t)(c - text) + strcspn(c, "\n");
}

ckn_lines ckn_split_lines(ckn_ctx *ctx, char *text, bool table)
{
    const char *last = text + strlen(text);
    ckn_lines out = {0, CKN_NEW(ctx, ckn_line, 1.0 + count_line_ends(text, last))};
    for (int number = 1; out.lines && text < last;) {
        char *line = text + strspn(text, " ");
        char *end = line + (table && !ckn_marker_size(line) ? row_size(line) : strcspn(line, "\n"));
        *end = '\0';
        if (line[strspn(line, " \t")])
            out.lines[out.count++] = (ckn_line){table ? line : ckn_trim(line), number};
        number += 1 + count_line_ends(line, end);
        text = end + 1;
    }
    return out;
}
