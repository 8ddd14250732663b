/* How far rounding can move a block's solution in float64, and what its residuals prove.
 * docs/error-bounds.md has the terms. */
#ifndef CKN_SOLVE_BOUND_H
#define CKN_SOLVE_BOUND_H

#include "solve/solution.h"

/* A residual proves something only when it is this many times its own error. */
enum { CKN_PROOF = 8 };

/* One alias's part of the target, in the basis of its range. */
typedef struct {
    ckn_cmat y;
    double size, error;
    bool zeroed;
    double log_gain; /* as the solution used it */
} ckn_share;

/* One block on its way to a solution. */
typedef struct {
    const ckn_blocks *blocks;
    const ckn_block *block;
    double level;
    ckn_tally *tally;

    ckn_share *shares;
    ckn_cmat y;   /* the shares, stacked */
    bool onto;    /* every y can be met */
    ckn_cmat map; /* the adjoint of the map from y / gain to x */
    bool stable;  /* the noise cannot change that map by half */
    /* x in the basis of the joint range, and map x; both in units of exp(log_scale). */
    ckn_cmat x, dual;
    double log_scale;
} ckn_working;

/* Records a residual as proven outside the space, as rounding, or as neither. */
void ckn_judge(const ckn_working *w, ckn_miss_kind kind, int k, double residual, double error,
               bool full_rank);

double ckn_subspace_angle(const ckn_range *range);
/* The error of the residual that is left by the projection y on this range. */
double ckn_residual_error(const ckn_working *w, const ckn_range *range, ckn_cmat y);
/* Sets the error of a share whose projection left this much. True when it is all rounding. */
bool ckn_bound_share(const ckn_working *w, const ckn_alias *alias, double rest, ckn_share *share);
/* For a map whose columns are not yet divided by their singular values. */
bool ckn_map_is_stable(const ckn_working *w);

typedef struct {
    double residual, error;
    double drift; /* how far the misfit can move x */
} ckn_misfit;

/* What no x can meet of y, given the best fit to it. */
ckn_misfit ckn_bound_misfit(const ckn_working *w, ckn_cmat fit);
/* Adds the error of the squared norm to the tally, and what zeroing may have hidden of it. */
void ckn_bound_norm(const ckn_working *w, double drift);

#endif
