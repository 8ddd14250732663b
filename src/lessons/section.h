/* Finishes md4c's HTML of one lesson: its blocks, links and pictures. */
#ifndef CKN_LESSONS_SECTION_H
#define CKN_LESSONS_SECTION_H

#include "lessons/markdown.h"

const char *ckn_section_html(ckn_ctx *ctx, ckn_lesson_host *host, ckn_markdown markdown);

#endif
