/* The first layer's channels: the columns of U, where its kernel is M = U U^T in a patch's terms.
 */
#ifndef CKN_ROUTES_PRODUCTS_PATCH_CHANNELS_H
#define CKN_ROUTES_PRODUCTS_PATCH_CHANNELS_H

#include "blocks/columns.h"

typedef struct {
    ckn_channel_set set;
    bool diagonal; /* each channel is one term, as on two opposite letters */
    /* The rank of M is only observed: what U leaves of it is under exp(log_rest). */
    bool rank_assumed;
    double log_rest;
} ckn_patch_channels;

/* Whether the channels would be diagonal. */
bool ckn_patch_is_diagonal(ckn_ctx *ctx, const ckn_arch *arch, const ckn_alphabet *alphabet);
/* The work is in balls at the algebra's precision, whatever its mode. */
ckn_patch_channels ckn_patch_channels_of(ckn_ctx *ctx, const ckn_arch *arch,
                                         ckn_term_algebra *algebra, int modulus);

#endif
