#include "plot/lettering.h"

#include <ctype.h>
#include <math.h>
#include <string.h>
#include <utf8proc.h>

static double letter_width(unsigned char byte)
{
    if (byte >= 0x80) /* a character counts at its first byte */
        return byte >= 0xC0 ? 0.72 : 0;
    if (strchr(" ijlftrI.,:;'!|()[]/-", byte))
        return 0.35;
    if (strchr("mwMW%@=+<>^~#", byte))
        return 0.9;
    return isupper(byte) ? 0.7 : isdigit(byte) ? 0.64 : 0.61;
}

static double width_of(const char *text, size_t size)
{
    double width = 0;
    for (size_t i = 0; i < size; i++)
        width += letter_width((unsigned char)text[i]);
    return width;
}

double ckn_letters_width(const char *text)
{
    return width_of(text, strlen(text));
}

double ckn_lines_width(ckn_words lines)
{
    double widest = 0;
    for (int i = 0; i < lines.count; i++)
        widest = fmax(widest, ckn_letters_width(lines.items[i]));
    return widest;
}

/* A line ends at a blank or, as in a layer's keys, at a comma before a word. */
static size_t first_line(const char *text, double room)
{
    size_t size = 0;
    for (size_t end = 1; text[end - 1]; end++) {
        const bool comma = text[end - 1] == ',' && isalpha((unsigned char)text[end]) &&
                           isalpha((unsigned char)text[end + 1]);
        if (text[end] && text[end] != ' ' && !comma)
            continue;
        if (size > 0 && width_of(text, end) > room)
            break;
        size = end;
    }
    return size;
}

static const char *after_line(const char *text, size_t size)
{
    return text + size + strspn(text + size, " ");
}

static int count_lines(const char *text, double room)
{
    int count = 0;
    for (; *text; count++)
        text = after_line(text, first_line(text, room));
    return count;
}

ckn_words ckn_fold(ckn_ctx *ctx, const char *text, double room)
{
    if (!text || !*text)
        return (ckn_words){0};

    /* The narrowest room that needs no more lines evens them out. */
    const int count = count_lines(text, room);
    while (count > 1 && room > 1 && count_lines(text, room - 1) == count)
        room--;

    const char **lines = CKN_NEW(ctx, const char *, count);
    for (int i = 0; lines && i < count; i++) {
        const size_t size = first_line(text, room);
        lines[i] = ckn_format(ctx, "%.*s", (int)size, text);
        text = after_line(text, size);
    }
    return (ckn_words){lines ? count : 0, lines};
}

/* gnuplot copies "]]>" and "&#x" into SVG as they are. XML forbids the one and reads the other as
 * the start of a character's number, which is also the way to write both. */
static bool breaks_xml(const char *text, const char *c)
{
    return strncmp(c, "&#x", 3) == 0 || (c - text >= 2 && strncmp(c - 2, "]]>", 3) == 0);
}

/* Only single quotes keep gnuplot from running backquotes, and a control character could end them.
 * It reads two quotes in a row wrongly at the start, so the typographic one stands in. */
const char *ckn_quote(ckn_ctx *ctx, const char *text, ckn_picture picture)
{
    enum { FIRST_NONCHARACTER = 0xFFFE, LAST_NONCHARACTER = 0xFFFF };
    ckn_text plain = ckn_text_new(ctx);
    for (const char *c = text; c && *c;) {
        utf8proc_int32_t code = 0;
        const int size = (int)utf8proc_iterate((const utf8proc_uint8_t *)c, -1, &code);
        if (size < 1 || code == FIRST_NONCHARACTER || code == LAST_NONCHARACTER)
            ckn_text_add(&plain, "\uFFFD");
        else if (*c == '\'')
            ckn_text_add(&plain, "’");
        else if (picture == CKN_SVG && breaks_xml(text, c))
            ckn_text_add(&plain, "&#x%X;", (unsigned)code);
        else
            ckn_text_append(&plain, code < ' ' ? " " : c, (size_t)size);
        c += ckn_max(size, 1);
    }

    const char *shown = ckn_text_bytes(&plain).data;
    return ckn_format(ctx, "'%s'", picture == CKN_TEX ? ckn_tex_of(ctx, shown) : shown);
}

const char *ckn_quote_lines(ckn_ctx *ctx, ckn_words lines, ckn_picture picture)
{
    ckn_text quoted = ckn_text_new(ctx);
    for (int i = 0; i < lines.count; i++)
        ckn_text_add(&quoted, "%s%s", i > 0 ? ".\"\\n\"." : "",
                     ckn_quote(ctx, lines.items[i], picture));
    return lines.count > 0 ? ckn_text_bytes(&quoted).data : "''";
}

const char *ckn_quote_path(ckn_ctx *ctx, const char *path)
{
    /* A name that starts with | or < would run a command. */
    ckn_text quoted = ckn_text_new(ctx);
    ckn_text_add(&quoted, "'%s", *path == '/' ? "" : "./");
    for (const char *c = path; *c; c++)
        ckn_text_add(&quoted, "%s%c", *c == '\'' ? "'" : "", (unsigned char)*c < ' ' ? '_' : *c);
    ckn_text_add(&quoted, "'");
    return ckn_text_bytes(&quoted).data;
}
