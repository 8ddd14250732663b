/* Words and text, and text and files inside HTML. */
#ifndef CKN_LESSONS_HTML_H
#define CKN_LESSONS_HTML_H

#include "base/text.h"

#include <string.h>

/* The blank that does not break, which text from a web page or a word processor often has. */
#define CKN_HARD_BLANK "\xC2\xA0"

/* -1 for a word that is not among them. */
int ckn_index_of(ckn_words words, const char *word);
/* With the new text in place of each old one, which is not empty. */
const char *ckn_replaced(ckn_ctx *ctx, const char *text, const char *old, const char *new);
/* On one line. */
const char *ckn_html(ckn_ctx *ctx, const char *text);
void ckn_add_base64(ckn_text *out, ckn_bytes bytes);
/* An address that holds the picture of this file. */
const char *ckn_picture_address(ckn_ctx *ctx, const char *path);

static inline bool ckn_starts(const char *text, const char *start)
{
    return strncmp(text, start, strlen(start)) == 0;
}

#endif
