/* One question under several architectures, and the one figure that the page shows and saves. */
#ifndef CKN_EXPLORER_CASES_H
#define CKN_EXPLORER_CASES_H

#include "lessons/lessons.h"

enum { CKN_MAX_CASES = 4 };

typedef struct {
    int count;
    const char *names[CKN_MAX_CASES];
    ckn_outcome outcomes[CKN_MAX_CASES];
    ckn_figure figure;
    bool side_by_side; /* so that each case is a column of the figure */
    int origins[CKN_MAX_PANELS]
               [2]; /* of each panel: its case, and its place in that one's figure */
} ckn_cases;

/* Those of these panels that the figure has, in this order. */
const ckn_figure *ckn_named_panels(ckn_ctx *ctx, const ckn_figure *figure, ckn_words names);
/* Makes the figure. Curves share their axes; other panels stand side by side, on the same scales.
 */
void ckn_cases_draw(ckn_ctx *ctx, ckn_cases *cases);

/* drawings.c: an SVG for each panel, in columns that fill so many pixels. The context owns the
 * list, which is NULL on failure. */
json_t *ckn_draw_panels(ckn_ctx *ctx, const ckn_cases *cases, int room);
/* Likewise, a small picture of each layer's filter. */
json_t *ckn_draw_filters(ckn_ctx *ctx, const ckn_arch *arch);
/* Fails for a figure that is too large for a browser. */
void ckn_check_points(ckn_ctx *ctx, const ckn_figure *figure);

#endif
