/* A lesson's TeX. It is cut out before md4c reads the text and put back into md4c's HTML, because
 * Markdown gives its own meaning to the bars, backslashes and line ends of a formula. */
#ifndef CKN_LESSONS_FORMULAS_H
#define CKN_LESSONS_FORMULAS_H

#include "lessons/place.h"

/* A formula's stand-in is its number between two CKN_STAND_IN, with a CKN_CUT_LINE_END before the
 * number for each line end in the formula. UTF-8 has neither byte, so no lesson can hold one. */
#define CKN_STAND_IN "\xFF"
#define CKN_CUT_LINE_END "\xFE"

typedef struct {
    ckn_place place;
    const char *tex;
    bool display;
} ckn_tex_formula;

typedef struct {
    ckn_bytes text; /* the lesson with a stand-in for each formula */
    int count;
    ckn_tex_formula *items;
} ckn_formulas;

/* A formula can start only at a byte that is `prose`, and so not in code or in an address. */
ckn_formulas ckn_formulas_cut(ckn_ctx *ctx, const char *path, ckn_bytes source, const bool *prose);
/* The HTML with an x-equation element for each stand-in. */
const char *ckn_formulas_restore(ckn_ctx *ctx, const ckn_formulas *formulas, const char *html);

/* katex.c: fails for what KaTeX is sure to refuse. `defined` gathers the lessons' own commands. */
void ckn_check_formula(ckn_text *defined, ckn_place place, const char *tex);
/* katex.c: KaTeX's style sheet with its fonts inside. */
const char *ckn_katex_style(ckn_ctx *ctx);

#endif
