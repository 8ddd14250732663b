/* What an architecture's form says of its ranks, before any arithmetic. */
#ifndef CKN_BLOCKS_RANK_H
#define CKN_BLOCKS_RANK_H

#include "base/alphabet.h"
#include "blocks/shapes.h"

/* Whether a first layer's features can have a term of this degree. On two opposite letters they
 * then have every such term of the patch. */
bool ckn_may_have_degree(const ckn_kernel *kernel, const ckn_alphabet *alphabet, int degree);
/* The same for the last layer's. False is a proof, whatever the patches, filters and strides. */
bool ckn_layers_may_have_degree(const ckn_arch *arch, const ckn_alphabet *alphabet, int degree);
/* The samples of the first layer's patch, and the terms in them that its kernel may have. */
ckn_channel_list ckn_patch_samples(ckn_ctx *ctx, const ckn_arch *arch);
ckn_channel_list ckn_patch_terms(ckn_ctx *ctx, const ckn_channel_list *samples,
                                 const ckn_kernel *kernel, const ckn_alphabet *alphabet,
                                 int modulus);

/* Whether every feature is the same for x and -x. */
bool ckn_is_even(const ckn_arch *arch);
/* They are listed only where the kernels above the first are polynomials with few channels. */
ckn_channel_list ckn_last_channels(ckn_ctx *ctx, const ckn_arch *arch,
                                   const ckn_alphabet *alphabet);
/* From their number up to translation: by sector, for a symmetric alphabet and two sectors. */
ckn_rank_bound ckn_bound_by_channels(ckn_ctx *ctx, const ckn_arch *arch, const ckn_tail *tail,
                                     const ckn_alphabet *alphabet, int sectors);

/* By how many bits the filters, kernels and letters can put an eigenvalue that is not 0 under its
 * row's own size. It is a generous estimate, not a bound. A NULL alphabet stands for weights. */
double ckn_range_bits(ckn_ctx *ctx, const ckn_arch *arch, const ckn_tail *tail,
                      const ckn_alphabet *alphabet);

#endif
