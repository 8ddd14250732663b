#include "base/text.h"

#include <limits.h>
#include <locale.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Switches this thread to the C locale and returns the one to go back to. */
static locale_t enter_c_locale(void)
{
    static _Thread_local locale_t c_locale;
    if (!c_locale)
        c_locale = newlocale(LC_ALL_MASK, "C", (locale_t)0);
    return uselocale(c_locale);
}

int ckn_vsnprintf(char *buffer, size_t size, const char *format, va_list arguments)
{
    locale_t previous = enter_c_locale();
    const int length = vsnprintf(buffer, size, format, arguments);
    uselocale(previous);
    return length;
}

ckn_text ckn_text_new(ckn_ctx *ctx)
{
    enum { FIRST_CAPACITY = 64 };
    return (ckn_text){ctx, CKN_NEW(ctx, char, FIRST_CAPACITY), 0, FIRST_CAPACITY};
}

static bool reserve(ckn_text *text, size_t more)
{
    if (!ckn_ok(text->ctx) || !text->data)
        return false;
    if (text->size + more < text->capacity)
        return true;
    const size_t capacity = text->size + text->size / 2 + more + 1;
    char *grown = ckn_grow(text->ctx, text->data, capacity);
    if (!grown)
        return false;
    text->data = grown;
    text->capacity = capacity;
    return true;
}

void ckn_text_trim(ckn_text *text)
{
    char *data = text->data ? ckn_grow(text->ctx, text->data, text->size + 1) : NULL;
    if (data)
        *text = (ckn_text){text->ctx, data, text->size, text->size + 1};
}

void ckn_text_append(ckn_text *text, const void *bytes, size_t size)
{
    if (size == 0 || !reserve(text, size))
        return;
    memcpy(text->data + text->size, bytes, size);
    text->size += size;
    text->data[text->size] = '\0';
}

void ckn_text_add_list(ckn_text *text, const char *format, va_list arguments)
{
    char small[256];
    va_list again;
    va_copy(again, arguments);
    const int length = ckn_vsnprintf(small, sizeof small, format, arguments);
    if (length >= 0 && length < (int)sizeof small) {
        ckn_text_append(text, small, (size_t)length);
    } else if (length > 0 && reserve(text, (size_t)length)) {
        ckn_vsnprintf(text->data + text->size, (size_t)length + 1, format, again);
        text->size += (size_t)length;
    }
    va_end(again);
}

void ckn_text_add(ckn_text *text, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    ckn_text_add_list(text, format, arguments);
    va_end(arguments);
}

void ckn_text_add_exact(ckn_text *text, double value)
{
    const size_t start = text->size;
    double back = 0;
    ckn_text_add(text, "%.15g", value);
    if (!ckn_ok(text->ctx) || (ckn_parse_real(text->data + start, &back) && back == value))
        return;
    text->size = start;
    ckn_text_add(text, "%.17g", value);
}

bool ckn_bytes_check(ckn_ctx *ctx, ckn_bytes bytes)
{
    if (bytes.size > 0 && !bytes.data)
        ckn_fail(ctx, CKN_ERR_INPUT, "%zu bytes have no data; point to them, or give the size 0",
                 bytes.size);
    return ckn_ok(ctx);
}

ckn_bytes ckn_text_bytes(const ckn_text *text)
{
    return ckn_ok(text->ctx) ? (ckn_bytes){text->data, text->size} : (ckn_bytes){"", 0};
}

const char *ckn_format(ckn_ctx *ctx, const char *format, ...)
{
    ckn_text text = ckn_text_new(ctx);
    va_list arguments;
    va_start(arguments, format);
    ckn_text_add_list(&text, format, arguments);
    va_end(arguments);
    return ckn_text_bytes(&text).data;
}

ckn_words ckn_distinct_words(ckn_ctx *ctx, ckn_words words,
                             int (*compare)(const void *, const void *))
{
    const char **sorted = CKN_NEW(ctx, const char *, words.count);
    if (!sorted || !words.items)
        return (ckn_words){0};

    memcpy(sorted, words.items, (size_t)words.count * sizeof *sorted);
    qsort(sorted, (size_t)words.count, sizeof *sorted, compare);
    int count = 0;
    for (int i = 0; i < words.count; i++)
        if (count == 0 || compare(&sorted[i], &sorted[count - 1]) != 0)
            sorted[count++] = sorted[i];
    return (ckn_words){count, sorted};
}

char *ckn_trim(char *text)
{
    text += strspn(text, " \t");
    size_t length = strlen(text);
    while (length > 0 && (text[length - 1] == ' ' || text[length - 1] == '\t'))
        text[--length] = '\0';
    return text;
}

ckn_words ckn_split(ckn_ctx *ctx, const char *text, char separator)
{
    const size_t length = strlen(text);
    int count = 1;
    for (size_t i = 0; i < length; i++)
        count += text[i] == separator;
    char *copy = CKN_NEW(ctx, char, (double)length + 1);
    const char **items = CKN_NEW(ctx, const char *, count);
    if (!ckn_ok(ctx))
        return (ckn_words){0};
    memcpy(copy, text, length + 1);
    for (int i = 0; i < count; i++)
        items[i] = ckn_trim(strsep(&copy, (const char[]){separator, '\0'}));
    return (ckn_words){count, items};
}

const char *const *ckn_words_copy(ckn_ctx *ctx, ckn_words words)
{
    if (!words.items)
        return NULL;

    const char **items = CKN_NEW(ctx, const char *, words.count);
    double bytes = 0;
    for (int i = 0; i < words.count; i++)
        bytes += (double)strlen(words.items[i]) + 1;

    char *next = CKN_NEW(ctx, char, bytes);
    for (int i = 0; next && i < words.count; i++) {
        items[i] = next;
        next = stpcpy(next, words.items[i]) + 1;
    }
    return next ? items : NULL;
}

int ckn_text_width(const char *text)
{
    int width = 0;
    for (; *text; text++)
        width += (*text & 0xC0) != 0x80;
    return width;
}

bool ckn_parse_real(const char *text, double *value)
{
    /* strtod alone would also take blanks, hexadecimal, "nan" and "inf". */
    if (!*text || text[strspn(text, "0123456789+-.eE")])
        return false;
    char *end = NULL;
    locale_t previous = enter_c_locale();
    *value = strtod(text, &end);
    uselocale(previous);
    return !*end && isfinite(*value);
}

bool ckn_parse_int(const char *text, int *value)
{
    double real = 0;
    if (!ckn_parse_real(text, &real) || real != floor(real) || fabs(real) > INT_MAX)
        return false;
    *value = (int)real;
    return true;
}

const char *ckn_scope_keep_text(ckn_ctx *ctx, ckn_scope scope, const char *text)
{
    ckn_scope_keep_block(ctx, scope, text);
    return ckn_ok(ctx) ? text : "";
}
