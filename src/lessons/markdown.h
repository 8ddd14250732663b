/* Markdown, read by md4c. */
#ifndef CKN_LESSONS_MARKDOWN_H
#define CKN_LESSONS_MARKDOWN_H

#include "lessons/formulas.h"
#include "lessons/lessons.h"

typedef enum { CKN_ELEMENT_BLOCK, CKN_ELEMENT_LINK, CKN_ELEMENT_IMAGE } ckn_element_kind;

/* Something that needs more than md4c's HTML for it. */
typedef struct ckn_element ckn_element;
struct ckn_element {
    ckn_element_kind kind;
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
