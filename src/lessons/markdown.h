/* Markdown, read by md4c. */
#ifndef CKN_LESSONS_MARKDOWN_H
#define CKN_LESSONS_MARKDOWN_H

#include "lessons/formulas.h"
#include "lessons/lessons.h"

/* A block of the kind cknlab, a link or a picture, which need more than md4c's HTML for them. */
typedef struct ckn_element ckn_element;
struct ckn_element {
    ckn_place place;
    ckn_text text; /* of a block */
    ckn_element *next;
};

typedef struct {
    const char *html;      /* in which every < starts a tag */
    ckn_element *elements; /* in the order of their tags */
    ckn_formulas formulas;
} ckn_markdown;

ckn_markdown ckn_markdown_read(ckn_ctx *ctx, ckn_lesson lesson);

#endif
