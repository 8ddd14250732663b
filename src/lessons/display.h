/* What a block shows in each frame. The outcomes are those of all its frames. */
#ifndef CKN_LESSONS_DISPLAY_H
#define CKN_LESSONS_DISPLAY_H

#include "lessons/code_block.h"

typedef struct {
    int count;
    ckn_panel *items;
} ckn_panels;

/* Whether each outcome is one row of the same table, so that the rows make curves. */
bool ckn_frames_make_curves(const ckn_code_block *block, const ckn_outcome *outcomes);

/* panels.c: a list for each frame; NULL on failure. */
const ckn_panels *ckn_code_block_panels(ckn_ctx *ctx, const ckn_code_block *block,
                                        const ckn_outcome *outcomes);

/* slider_curves.c: adds the rows' curves along the first slider, with a ring around the frame's
 * point. */
void ckn_draw_curves(ckn_figure *figure, const ckn_code_block *block, const ckn_outcome *outcomes,
                     int frame);

/* results.c: the columns that the block chooses, in words for large type. */
const char *ckn_chosen_results(ckn_ctx *ctx, const ckn_code_block *block, const ckn_report *report);

#endif
