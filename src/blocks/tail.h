/* The linear tail of an architecture: the pooling of its last non-linear layer, and all after it.
 * Its filters only scale each frequency, so they are factored out of every block and carried as
 * logarithms. The layers before it are the core. */
#ifndef CKN_BLOCKS_TAIL_H
#define CKN_BLOCKS_TAIL_H

#include "base/ball.h"
#include "kernel/arch.h"

typedef struct {
    int first;         /* the layer whose pooling starts it */
    int length;        /* of its input */
    int stride;        /* the product of its strides */
    int idle_stride;   /* one that was moved into the gains, or 1 */
    ckn_symbol *gains; /* the product of its filters' symbols */
    double *copies;    /* how often its patches read each offset, modulo the stride */
} ckn_tail;

ckn_tail ckn_tail_of(ckn_ctx *ctx, const ckn_arch *arch);
/* Its `first`, without the work on the gains. */
int ckn_tail_first(const ckn_arch *arch);
/* How many offsets its patches read. */
int ckn_tail_offsets(const ckn_tail *tail);
/* The logarithm of its largest gain; 0 where it lets nothing pass. */
double ckn_tail_log_gain(const ckn_tail *tail);
/* Where only the mean passes, as under global pooling, the stride ties nothing together. This tail
 * is without it, which makes the blocks much smaller. */
ckn_tail ckn_reduced_tail_of(ckn_ctx *ctx, const ckn_arch *arch);
acb_srcptr ckn_tail_ball_gains(ckn_ctx *ctx, const ckn_arch *arch, const ckn_tail *tail,
                               ckn_precision precision);
/* sum_k |gain_k|^2 exp(-2 pi i k d / length) for each lag d, over exp(log_unit). */
typedef struct {
    const double *values;
    double error; /* the sum of the errors of those squares */
    double log_unit;
} ckn_tail_correlation;

ckn_tail_correlation ckn_tail_correlation_of(ckn_ctx *ctx, const ckn_tail *tail);
/* The architecture with dirac in place of the tail's filters. */
const ckn_arch *ckn_without_tail_filters(ckn_ctx *ctx, const ckn_arch *arch, const ckn_tail *tail);

static inline int ckn_tail_outputs(const ckn_tail *tail)
{
    return tail->length / tail->stride;
}

/* Depth under the tail hides the same directions from the moderate parameters that should confirm a
 * numerical rank. */
static inline bool ckn_tail_is_deep(const ckn_tail *tail)
{
    return tail->first > 1;
}

#endif
