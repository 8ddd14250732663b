/* The linear tail of an architecture: the pooling of its last non-linear layer, and all after it.
 * Its filters only scale each frequency, so they are factored out of every block and carried as
 * logarithms. The layers before it are the core. */
#ifndef CKN_NORM_TAIL_H
#define CKN_NORM_TAIL_H

#include "kernel/arch.h"

typedef struct {
    int first;         /* the layer whose pooling starts it */
    int length;        /* of its input */
    int stride;        /* the product of its strides */
    ckn_symbol *gains; /* the product of its filters' symbols */
} ckn_tail;

ckn_tail ckn_tail_of(ckn_ctx *ctx, const ckn_arch *arch);

/* The architecture with the core's extreme widths, taps and coefficients replaced by moderate ones.
 * It has at least the same ranks, and shows them above rounding level. Returns arch itself when
 * nothing is extreme. */
const ckn_arch *ckn_tame(ckn_ctx *ctx, const ckn_arch *arch, const ckn_tail *tail);
/* The same for an alphabet. */
ckn_mat ckn_tame_alphabet(ckn_ctx *ctx, ckn_mat alphabet);

#endif
