/* The last layer's channels, multiplied out from the first layer's, where every layer above that is
 * linear or power:D. Pooling adds translates of a channel, a patch lists them, and power:D
 * multiplies D of them. The channels that are translates of each other by the total stride share a
 * column of the blocks' factors. */
#ifndef CKN_BLOCKS_COLUMNS_H
#define CKN_BLOCKS_COLUMNS_H

#include "blocks/shapes.h"
#include "blocks/term_sums.h"

/* A layer's channels, with the function that each of their shapes stands for. */
typedef struct {
    ckn_channel_list list;
    int shapes;
    ckn_term_sum *sums;
    double exponent; /* in float64, the sums were divided by 2 to this power */
    bool dense;      /* the sums mix all terms of a parity, so each parity is one block */
} ckn_channel_set;

typedef struct ckn_columns {
    const ckn_arch *arch;
    ckn_term_algebra *algebra;
    int total_stride;
    ckn_channel_list layers[CKN_MAX_LAYERS];
    ckn_channel_set last; /* without the tail's filters */
    ckn_groups by_sector; /* which the caller sets */
} ckn_columns;

#define CKN_SMALLER_LAYERS "smaller patches, filters or degrees would fit, but change the kernel"

/* Fails where a block of so many rows and columns, or more, is too large to factorise. */
void ckn_check_entries(ckn_ctx *ctx, double rows, double columns);
/* In samples: the first layer's channels are to be listed modulo this. */
int ckn_first_modulus(const ckn_arch *arch, const ckn_tail *tail);
/* On an alphabet it fails with CKN_ERR_LIMIT before any step that is too large. */
ckn_columns *ckn_columns_of(ckn_ctx *ctx, const ckn_arch *arch, const ckn_tail *tail,
                            ckn_term_algebra *algebra, ckn_channel_set first);

#endif
