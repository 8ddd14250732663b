/* What the parts of warping share. */
#ifndef CKN_WARP_WARPING_H
#define CKN_WARP_WARPING_H

#include "base/linalg.h"
#include "kernel/arch.h"

#include <cknlab/warp.h>

/* What ckn_op_warp returns. The rows of `basis` are orthonormal. */
typedef struct {
    ckn_op op;
    ckn_mat basis, shrunk; /* R = W - I = basis^T shrunk */
} ckn_warp_op;

/* The displacement as L applies it, as a row. */
ckn_mat ckn_applied_displacement(ckn_ctx *ctx, ckn_mat tau, ckn_sampling sampling);

/* The operator norm of W L - L W, for representers that are feature maps on the circle of `move`.
 */
double ckn_warp_commutator(ckn_ctx *ctx, ckn_mat z, const ckn_op *move);
/* Theorem 4's sides for one W, and what they are made of. */
typedef struct {
    double commutator, bound;
    double mass_term, lipschitz_term; /* their sum is the bound on the grid */
    double r_norm, lipschitz;
} ckn_commutator_sides;

ckn_commutator_sides ckn_commutator_sides_of(ckn_ctx *ctx, ckn_mat z, ckn_mat tau,
                                             ckn_sampling sampling);
/* Theorem 4's right side, for |R|, L_w, |tau'| and |tau| on a circle of length 1. */
double ckn_continuum_bound(double r_norm, double lipschitz, double slope, double displacement);

/* The gradient in z of sum_i left_i^T W right_i, over the rows of left and right. */
ckn_mat ckn_warp_pullback(ckn_ctx *ctx, ckn_mat z, ckn_mat left, ckn_mat right,
                          ckn_gradient_rule rule);
/* The loss of ckn_rff_task. */
double ckn_rff_loss(ckn_ctx *ctx, ckn_rff net, ckn_rff_task task);
/* W on every row. */
ckn_mat ckn_warp_rows(ckn_ctx *ctx, const ckn_op *warp, ckn_mat rows);
/* ckn_representers_move for one signal, a position a row, with a weight relative to |x|^2. */
ckn_representers ckn_representers_relative(ckn_ctx *ctx, ckn_mat signal, const ckn_op *move,
                                           double invariance);
/* The shift representers of an invariance, weighed against the mean of K(x, x). */
ckn_representers ckn_representers_shift(ckn_ctx *ctx, ckn_signals x, double weight,
                                        double mean_kernel);
/* Plus and then minus, which must be shaped like x. */
ckn_signals ckn_representer_signals(ckn_ctx *ctx, ckn_representers z, ckn_signals x);
/* A row for each representer, from rows that end with one for each of those signals. */
ckn_mat ckn_representer_rows(ckn_ctx *ctx, ckn_representers z, ckn_mat all);
/* z_i(x_j) */
ckn_mat ckn_representers_at(ckn_ctx *ctx, const ckn_arch *arch, ckn_gram_kind kind,
                            ckn_representers z, ckn_signals x);

/* [P_k A_(k-1), L], [W_k, L] and e_k */
typedef enum { CKN_TERM_PATCH, CKN_TERM_WARP, CKN_TERM_MAP, CKN_TERMS } ckn_stability_term;

/* Both sides of Lemma 1. The terms that the lemma multiplies by |x| come multiplied. */
typedef struct {
    double change;       /* |Psi(L x) - Psi(x)| */
    double bound;        /* the sum of all terms */
    ckn_mat terms;       /* a row for each layer k, a column for each kind of term */
    double pooling_term; /* A_n L - A_n */
} ckn_stability;

/* The lemma's setting: every stride is taken as 1 and every P is divided by the root of its size.
 * The signal has a position a row, and at most 512 of them. */
ckn_stability ckn_stability_of(ckn_ctx *ctx, const ckn_arch *arch, ckn_representers z,
                               ckn_mat signal, const ckn_op *move);
/* Whether the change is within the bound, but for the rounding that this signal's features carry.
 */
bool ckn_stability_holds(ckn_stability sides, ckn_mat signal);
/* The lemma's hypotheses that the architecture breaks, a line each. `covered` says whether the
 * bound is proven all the same, in the setting above. */
const char *ckn_stability_hypotheses(ckn_ctx *ctx, const ckn_arch *arch, bool *covered);
/* ckn_stability_of, with the choice to leave P as the architecture has it. */
ckn_stability ckn_stability_with(ckn_ctx *ctx, const ckn_arch *arch, ckn_representers z,
                                 ckn_mat signal, const ckn_op *move, bool normalise_patches);
/* W on each signal's whole feature map. */
ckn_signals ckn_warp_maps(ckn_ctx *ctx, ckn_mat z, ckn_signals maps);

#endif
