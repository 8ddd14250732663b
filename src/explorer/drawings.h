/* Pictures for the page: an SVG for each panel, at the size that it is shown in. Each of these
 * returns a list that the context owns, or NULL on failure. */
#ifndef CKN_EXPLORER_DRAWINGS_H
#define CKN_EXPLORER_DRAWINGS_H

#include "explorer/cases.h"

/* In columns that fill so many pixels. */
json_t *ckn_draw_panels(ckn_ctx *ctx, const ckn_cases *cases, int room);
/* A small picture of each layer's filter. */
json_t *ckn_draw_filters(ckn_ctx *ctx, const ckn_arch *arch);

/* Fails for a figure that is too large for a browser. */
void ckn_check_points(ckn_ctx *ctx, const ckn_figure *figure);

#endif
