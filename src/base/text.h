/* Strings and numbers as text, whatever the caller's locale. */
#ifndef CKN_BASE_TEXT_H
#define CKN_BASE_TEXT_H

#include "base/context.h"

#include <stdarg.h>

int ckn_vsnprintf(char *buffer, size_t size, const char *format, va_list arguments)
    CKN_PRINTF(3, 0);

/* A growing buffer that always ends in NUL. It lives in the scope that made it. */
typedef struct {
    ckn_ctx *ctx;
    char *data;
    size_t size, capacity;
} ckn_text;

ckn_text ckn_text_new(ckn_ctx *ctx);
void ckn_text_append(ckn_text *text, const void *bytes, size_t size);
void ckn_text_add(ckn_text *text, const char *format, ...) CKN_PRINTF(2, 3);
void ckn_text_add_list(ckn_text *text, const char *format, va_list arguments) CKN_PRINTF(2, 0);
/* A short spelling that reads back as the same double. */
void ckn_text_add_exact(ckn_text *text, double value);
/* Gives back the room that it has not used. */
void ckn_text_trim(ckn_text *text);
/* True when the context is sound and bytes that have a size also have data; fails otherwise. */
bool ckn_bytes_check(ckn_ctx *ctx, ckn_bytes bytes);
/* Empty on failure. */
ckn_bytes ckn_text_bytes(const ckn_text *text);

typedef struct {
    int count;
    const char *const *items;
} ckn_words;

/* The pieces between separators, without surrounding blanks. */
ckn_words ckn_split(ckn_ctx *ctx, const char *text, char separator);
/* NULL for words without items. */
const char *const *ckn_words_copy(ckn_ctx *ctx, ckn_words words);
/* The words sorted by a comparison for qsort, with each only once. It borrows their text. */
ckn_words ckn_distinct_words(ckn_ctx *ctx, ckn_words words,
                             int (*compare)(const void *, const void *));
/* Drops surrounding blanks in place. */
char *ckn_trim(char *text);
/* The number of characters in UTF-8 text. */
int ckn_text_width(const char *text);

/* True when all of the text is one finite decimal number, or one whole number. */
bool ckn_parse_real(const char *text, double *value);
bool ckn_parse_int(const char *text, int *value);

/* Ends the scope but for this text, which is "" on failure. */
const char *ckn_scope_keep_text(ckn_ctx *ctx, ckn_scope scope, const char *text);

#endif
