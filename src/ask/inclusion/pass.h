/* One pass over the common blocks of two kernels, in either arithmetic. */
#ifndef CKN_ASK_INCLUSION_PASS_H
#define CKN_ASK_INCLUSION_PASS_H

#include "ask/inclusion/ball_overlap.h"
#include "base/parallel.h"

/* The place of the intersection among the dimensions. */
enum { CKN_SHARED = CKN_SIDES };

/* How well a block serves for a function to show. */
typedef enum {
    CKN_NO_WITNESS,
    CKN_VAGUE_WITNESS, /* rounding tilts the spaces */
    CKN_WITNESS,
    CKN_CLEAR_WITNESS /* the side is the larger here, so it has a function orthogonal to the other
                       */
} ckn_witness_merit;

typedef struct {
    ckn_witness_merit merit;
    int frequency, group;
} ckn_block_place;

/* Of one block with its twin, of one frequency, or of all. */
typedef struct {
    ckn_certainty certainty;
    int dimensions[CKN_SIDES + 1];
    arb_ptr log_ratios; /* as in ckn_overlap, once the intersection has a dimension */
    bool ratios_open;
    bool settled;                  /* a frequency that balls need not visit again */
    bool may_stick_out[CKN_SIDES]; /* the side is not known to lie in the other */
    ckn_block_place costliest[CKN_SIDES], outsiders[CKN_SIDES];
    double log_traces[CKN_SIDES], log_trace_errors[CKN_SIDES];
    double multiplications; /* that a pass in balls would take */
} ckn_pair_tally;

typedef struct {
    ckn_job job;
    ckn_pair pair;
    ckn_ball_demands demands;      /* without bits in float64 */
    ckn_pair_tally *tallies;       /* for each frequency */
    const ckn_pair_tally *earlier; /* those of the pass before, in balls */
    ckn_pair_tally total;
} ckn_pair_pass;

static inline bool ckn_pass_in_balls(const ckn_pair_pass *p)
{
    return p->demands.precision.bits > 0;
}

/* What float64 only observes is not believed. */
static inline bool ckn_pass_believes(const ckn_pair_pass *p, ckn_certainty certainty)
{
    return certainty <= (ckn_pass_in_balls(p) ? CKN_DIMENSIONS_OBSERVED : CKN_DIMENSIONS_PROVEN);
}

ckn_pair_pass ckn_pass_in_float64(ckn_ctx *ctx, const ckn_side sides[CKN_SIDES]);
/* Replaces a pass in float64 by one in balls, unless the budget or the precision runs out. */
void ckn_sharpen_pass(ckn_ctx *ctx, ckn_pair_pass *p, int digits, ckn_budget *budget);
ckn_overlap ckn_pass_overlap(ckn_ctx *ctx, const ckn_pair_pass *p, const ckn_common_block *block,
                             bool with_functions);
/* The logarithm of the larger relative error of the two ratios. */
double ckn_log_ratio_error(const ckn_pair_tally *t);

#endif
