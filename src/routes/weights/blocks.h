/* The blocks of B, which maps the coefficients of the last feature map to symmetric weights. Its
 * rows are the orbits of monomials. A symmetric tensor is held as one value for each monomial: its
 * coefficient over the root of the number of its orderings, which keeps norms. */
#ifndef CKN_ROUTES_WEIGHTS_BLOCKS_H
#define CKN_ROUTES_WEIGHTS_BLOCKS_H

#include "blocks/ball_blocks.h"
#include "blocks/columns.h"
#include "routes/weights/monomials.h"

/* What does not depend on the arithmetic. */
typedef struct {
    const ckn_arch *arch;
    int order;
    ckn_tail tail;
    ckn_orbits orbits;
} ckn_weight_space;

const ckn_weight_space *ckn_weight_space_of(ckn_ctx *ctx, const ckn_arch *arch, int order);

/* Which rows of B are not negligible. */
typedef struct {
    const ckn_weight_space *space;
    const ckn_columns *columns;
    int count;
    bool *reached; /* for each orbit */
    int *row_of;   /* for each reached orbit */
} ckn_weight_rows;

typedef struct {
    ckn_blocks blocks;
    ckn_weight_rows rows;
    ckn_cmat spectra; /* [row * columns + column][k] */
} ckn_weight_blocks;

typedef struct {
    ckn_ball_blocks blocks;
    ckn_weight_rows rows;
    int frequencies;
    acb_ptr spectra; /* [(row * frequencies + k) * columns + column] */
} ckn_ball_weight_blocks;

const ckn_weight_blocks *ckn_weight_blocks_of(ckn_ctx *ctx, const ckn_weight_space *space);
/* With `first_only`, only the blocks of j = 0 can be read. */
const ckn_ball_weight_blocks *ckn_ball_weight_blocks_of(ckn_ctx *ctx, const ckn_weight_space *space,
                                                        bool first_only, ckn_precision precision);

/* One row of their factors. */
acb_srcptr ckn_ball_weight_row(const ckn_ball_blocks *self, ckn_row_id row);

#endif
