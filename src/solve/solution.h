/* What the blocks say of one function, in either arithmetic. */
#ifndef CKN_SOLVE_SOLUTION_H
#define CKN_SOLVE_SOLUTION_H

#include "base/logarithm.h"
#include "blocks/ball_blocks.h"

#include <cknlab/norm.h>

/* A function's coefficients, by orbit and frequency. */
typedef struct {
    int frequencies;   /* 1 where translation is proven to leave it as it is, so that the rest are 0
                        */
    const int *row_of; /* each orbit's row, or negative for zeros; NULL where they are the same */
    int rows;          /* those that belong to no reached orbit are outside the space */
} ckn_target_shape;

/* What is known of the coefficients that no feature reaches, where float64 finds them all under its
 * rounding level. A float64 zero is no proof. */
typedef enum {
    CKN_UNREACHED_ZERO,     /* they are exactly 0 */
    CKN_UNREACHED_ROUNDING, /* more precision would not tell them from 0 */
    CKN_UNREACHED_SUSPECT   /* it might */
} ckn_unreached_part;

/* Scaled to norm 1, or left at 0. */
typedef struct {
    ckn_target_shape shape;
    ckn_cmat spectrum;
    double log_size;
    double level;       /* under it, coefficients are rounding */
    bool cancelled_out; /* it is no larger than its own error */
    ckn_unreached_part unreached;
    const bool *vanishing; /* the rows that more precision would not tell from 0; may be NULL */
    bool vanishes_at_zero; /* 0 is a letter, and f is exactly 0 on the signal of zeros */
} ckn_target;

typedef struct {
    ckn_target_shape shape;
    acb_ptr spectrum;
    double level;       /* as above for given numbers, and 0 for a formula */
    const bool *silent; /* the frequencies that no rounding of those numbers reaches; may be NULL */
    double span;        /* of the numbers that the formula met, in bits */
    bool edge_assumed;  /* as in ckn_ball_values */
} ckn_ball_target;

/* Scales the spectrum, which was divided by exp(log_unit). `error` is what the evaluation of f has
 * added to it, in that unit. */
ckn_target ckn_target_of(ckn_target_shape shape, ckn_cmat spectrum, double log_unit, double error,
                         int length);
/* Whether it has the digits that a spectrum's energies and an approximation curve show. */
static inline bool ckn_target_is_accurate(const ckn_target *target)
{
    const double largest_level = 1e-7;
    return !target->cancelled_out && target->level <= largest_level;
}
/* The level of rounding in numbers that were computed for a circle of this length. */
double ckn_rounding_of_length(int length);
/* The index of a coefficient; negative where it is exactly 0. */
long ckn_target_index(ckn_target_shape shape, int orbit, int k);
/* Whether more precision would not tell the coefficient at this index from 0. */
static inline bool ckn_target_vanishes(const ckn_target *target, long index)
{
    return target->vanishing && target->vanishing[index / target->shape.frequencies];
}
double complex ckn_target_at(const ckn_target *target, int orbit, int k);
/* Its coefficients on these rows, as a column. */
ckn_cmat ckn_target_on(ckn_ctx *ctx, const ckn_target *target, ckn_rows rows, int k);
/* False where the target is exactly 0 on all of these rows, or of a block's. */
bool ckn_target_touches(ckn_target_shape shape, ckn_rows rows, int k);
bool ckn_target_uses(ckn_ctx *ctx, ckn_target_shape shape, const ckn_layout *layout,
                     ckn_block_id id);
/* For each row, whether it is outside the space by its orbit alone. */
const bool *ckn_rows_outside(ckn_ctx *ctx, const ckn_layout *layout, ckn_target_shape shape);

typedef enum {
    CKN_MISS_REACH,    /* interactions that the core does not form at all */
    CKN_MISS_SHAPE,    /* or not in this combination */
    CKN_MISS_ZERO,     /* a zero of the tail's filter */
    CKN_MISS_ALIASING, /* frequencies that the stride ties together */
    CKN_MISS_KINDS
} ckn_miss_kind;

/* A part of the target that is proven to lie outside the space. */
typedef struct {
    double log_energy, log_worst;
    int frequency; /* of the worst one */
} ckn_miss;

/* What is left of the target beside its misses. A sum of blocks has the last that any has. */
typedef enum {
    CKN_RESIDUAL_ZERO,
    CKN_RESIDUAL_ROUNDING,  /* more precision would not tell it from 0 */
    CKN_RESIDUAL_UNCHECKED, /* it is under the rounding of float64, and balls might show it */
    CKN_RESIDUAL_UNDECIDED  /* it is too large to call rounding, and too small to prove */
} ckn_residual;

/* One block's part, with its twin's, or the sum of all. The target has norm 1 here, the kernel is
 * in its blocks' unit, and logarithms are natural. */
typedef struct {
    double log_norm, log_error, log_zeroed; /* the squared norm; its error; what zeroing may hide */
    double energy, log_residual;            /* the target's, and its squared distance */
    double roughness; /* under warping: E (f(L x) - f(x))^2 for the nearest member */
    ckn_miss misses[CKN_MISS_KINDS];
    int zeroed, vanished; /* coefficients under the level: not 0, and exactly 0 */
    int ranks, modes;
    ckn_residual residual;
    bool projection_ignored;      /* a part of f along the space was taken for rounding */
    bool ranks_full;              /* of one block: structure allows no larger rank */
    bool rank_unproven;           /* the target uses a range whose rank is only numerical */
    bool zeroed_at_unproven_rank; /* a zeroed coefficient may lie along a hidden direction */
    bool directions_hidden;       /* rounding hides directions that the target may use */
    double log_unresolved;        /* modes up to here may be wrong or missing */
    double log_rest;              /* in balls, as in ckn_cholesky, where the rank is not proven */
} ckn_tally;

ckn_tally ckn_tally_empty(void);
void ckn_tally_miss(ckn_tally *tally, ckn_miss_kind kind, int frequency, double log_energy);
void ckn_tally_residual(ckn_tally *tally, ckn_residual residual);
/* Adds to one of its logarithmic sums, once for each twin. */
void ckn_tally_add(double *log_sum, ckn_block_id id, double log_term);

typedef struct {
    double log_sigma, error;
    double energy;               /* the target's, with that along its twin */
    int twins, frequency, orbit; /* the last two of its largest entry */
} ckn_mode;

/* What to keep beside the tallies. */
typedef struct {
    bool primal, dual, modes;
    bool idle_modes;  /* also of a block on which the target is only rounding */
    bool every_block; /* also those that the target does not use */
    bool distance;    /* with every_block: count the aliases' misfit all the same */
    bool ridge;       /* with modes: keep the ridge solution at the penalty exp(log_rho) */
    double log_rho;
    bool warped;       /* the modes are those of the warped kernel */
    double log_warp;   /* of its weight w, which is W / E K(x, x) */
    double warp_error; /* relative; no eigenvalue moves by more than the weight */
} ckn_wanted;

typedef struct {
    const ckn_layout *layout;
    ckn_wanted wanted;
    int blocks; /* those from 0 on that were solved */
    ckn_tally *tallies;
    ckn_tally total;
    double log_size, log_unit; /* of the target and of the kernel */

    ckn_cmat primal; /* [block][column]: x over its norm */
    ckn_cmat dual;   /* [j * stride + alias][orbit]: K^+ f, over the exponential of its scale */
    double *log_dual_scales; /* [block * stride + alias] */
    ckn_mat costs;           /* [j][orbit]: the share of its block's norm */
    /* [orbit][k]: the ridge solution, and what it leaves of f's part in the space. */
    ckn_cmat fitted, left;
    int mode_room;
    ckn_mode *modes; /* [block * mode_room + i] */

    /* Only in ball arithmetic. */
    int bits;
    arb_srcptr norm;
    bool edge_assumed;
    double log_data_error; /* relative; what the rounding of given numbers can do to the norm */
} ckn_solution;

ckn_solution ckn_solution_new(ckn_ctx *ctx, const ckn_layout *layout, ckn_target_shape shape,
                              int columns, ckn_wanted wanted);
void ckn_solution_add_up(ckn_solution *solution);
/* `coefficients` are the target's, for the columns of the modes' vectors. The modes are warped
 * first where that is wanted. */
void ckn_solution_keep_modes(ckn_ctx *ctx, const ckn_solution *solution, int index,
                             ckn_block_modes *modes, ckn_cmat coefficients);
static inline const ckn_mode *ckn_mode_at(const ckn_solution *solution, int index, int i)
{
    return &solution->modes[(long)index * solution->mode_room + i];
}
/* Where the dual of a frequency and an orbit goes, and the scale of that frequency in a block. */
double complex *ckn_dual_at(const ckn_solution *solution, int k, int orbit);
double *ckn_dual_scale(const ckn_solution *solution, int index, int k);

/* K^+ f times exp(log_factor), a row for each orbit and a column for each frequency. With
 * `ungained`, the coefficients that give the same function under dirac in place of the tail's
 * filters. */
ckn_cmat ckn_dual_spectrum(ckn_ctx *ctx, const ckn_solution *solution, bool ungained,
                           double log_factor);

#endif
