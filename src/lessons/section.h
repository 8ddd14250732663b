/* Finishes md4c's HTML of one lesson. */
#ifndef CKN_LESSONS_SECTION_H
#define CKN_LESSONS_SECTION_H

#include "lessons/markdown.h"

/* This stands in a section until the page has its HTML. No lesson's text can make it. */
#define CKN_CONTENTS_MARK "<contents>"

enum { CKN_LISTED_LEVELS = 2 };

/* What the headings of all sections add up to. */
typedef struct {
    const char *title;                 /* the first, without tags; NULL before it */
    ckn_text ids;                      /* each between blanks */
    ckn_text lists[CKN_LISTED_LEVELS]; /* items for the contents, by level */
} ckn_outline;

const char *ckn_section_html(ckn_ctx *ctx, ckn_lesson_host *host, ckn_outline *outline,
                             ckn_markdown markdown);

#endif
