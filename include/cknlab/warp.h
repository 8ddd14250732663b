/* Kernel warping, after Ma, Ganapathiraman and Zhang: the norm |f|^2 + sum_i <z_i, f>^2 penalises
 * what the representers z_i measure. Explicit representers are the rows of a matrix z. */
#ifndef CKNLAB_WARP_H
#define CKNLAB_WARP_H

#include <cknlab/kernel.h>

typedef enum { CKN_INTERPOLATED, CKN_ROUNDED } ckn_sampling;

/* L x[u] = x[u - tau[u]], with tau in samples. */
CKN_API const ckn_op *ckn_op_deform(ckn_ctx *ctx, ckn_mat tau, ckn_sampling sampling);
/* |tau'|: the largest step between neighbours, around the circle, of the displacement as it is
 * applied. Rounded, it is 0 or at least 1. */
CKN_API double ckn_deform_slope(ckn_ctx *ctx, ckn_mat tau, ckn_sampling sampling);
/* W = (I + Z Z^T)^(-1/2), in low-rank form. */
CKN_API const ckn_op *ckn_op_warp(ckn_ctx *ctx, ckn_mat z);

/* k(x, y) - z(x)^T (I + K_z)^-1 z(y), where z_x and z_y have a row for each representer. */
CKN_API ckn_mat ckn_warp_gram(ckn_ctx *ctx, ckn_mat k, ckn_mat z_x, ckn_mat z_y, ckn_mat k_z);

/* z_i = scale * (Psi(plus_i) - Psi(minus_i)) */
typedef struct {
    ckn_signals plus, minus;
    double scale;
} ckn_representers;

/* Penalises weight * (f(L x_i) - f(x_i))^2, for a shift or a deformation L. */
CKN_API ckn_representers ckn_representers_move(ckn_ctx *ctx, ckn_signals x, const ckn_op *move,
                                               double weight);
/* As ckn_gram, for the kernel warped after its last pooling. */
CKN_API ckn_mat ckn_gram_warped(ckn_ctx *ctx, const ckn_arch *arch, ckn_gram_kind kind,
                                ckn_representers z, ckn_signals x, const ckn_signals *y);
/* ckn_gram_warped against the shift by one sample of every signal of x. The weight is relative to
 * the mean of K(x, x), as the invariance of ckn_fit is. */
CKN_API ckn_mat ckn_gram_invariant(ckn_ctx *ctx, const ckn_arch *arch, ckn_gram_kind kind,
                                   double invariance, ckn_signals x, const ckn_signals *y);
/* The multi-layer warped CKN, A_L M_L P_L ... A_1 W_1 M_1 P_1 x. Each W_k takes its representers
 * from the feature maps of plus and minus at that layer. */
CKN_API ckn_signals ckn_warped_feature_map(ckn_ctx *ctx, const ckn_arch *arch, ckn_representers z,
                                           ckn_signals x);

/* Theorem 4 on a circle of length 1, with R = W - I and g = |tau'|. */
typedef enum {
    CKN_COMMUTATOR_NORM,       /* |[W, L]| on the grid */
    CKN_COMMUTATOR_BOUND,      /* |R| g / sqrt(1 - g) + 2 L_w |tau|; infinite unless g < 1 */
    CKN_COMMUTATOR_WITHIN,     /* 1 if that is finite and, but for rounding, not exceeded; or 0 */
    CKN_COMMUTATOR_GRID_BOUND, /* proven on the grid for every tau, which the other is not */
    CKN_COMMUTATOR_R_NORM,
    CKN_COMMUTATOR_LIPSCHITZ /* L_w, of R's kernel */
} ckn_commutator_column;

/* A row for each W_k of the warped network, so none for one layer. As in Lemma 1, every stride is
 * taken as 1 and every P is divided by the root of its size. */
CKN_API ckn_mat ckn_commutator_bounds(ckn_ctx *ctx, const ckn_arch *arch, ckn_representers z,
                                      ckn_mat tau, ckn_sampling sampling);

/* Appendix B: scores O^T W xi(x), with xi the cosines and sines of x against p frequencies. */
typedef struct {
    ckn_mat frequencies; /* p x d */
    ckn_mat output;      /* 2 p x classes */
} ckn_rff;

typedef struct {
    ckn_mat x, targets;         /* l x d, and l x classes with a 1 in each row */
    ckn_mat points, directions; /* m x d each, m >= 0: z_j is the derivative there, along that */
    double ridge;               /* the loss is the mean cross-entropy plus ridge / 2 |O|^2 */
} ckn_rff_task;

typedef enum { CKN_GRADIENT_CORRECTED, CKN_GRADIENT_PRINTED } ckn_gradient_rule;

/* The task's representers under these frequencies. */
CKN_API ckn_mat ckn_rff_representers(ckn_ctx *ctx, ckn_rff net, ckn_rff_task task);
CKN_API ckn_mat ckn_rff_scores(ckn_ctx *ctx, ckn_rff net, ckn_rff_task task, ckn_mat x);
CKN_API ckn_rff ckn_rff_gradient(ckn_ctx *ctx, ckn_rff net, ckn_rff_task task,
                                 ckn_gradient_rule rule);
/* The gradient in the frequencies by central differences of the loss, of order four. */
CKN_API ckn_mat ckn_rff_differences(ckn_ctx *ctx, ckn_rff net, ckn_rff_task task);
/* Both layers after so many steps of BFGS. */
CKN_API ckn_rff ckn_rff_train(ckn_ctx *ctx, ckn_rff start, ckn_rff_task task, int steps);

/* Appendix C: a CNN on an architecture's patches and pooling. */
typedef struct {
    ckn_mat activation; /* the coefficients a_j of sigma */
    /* A row for each output channel; the input channels run fastest within a patch. */
    ckn_mat filters[CKN_MAX_LAYERS];
    ckn_mat output; /* positions x channels */
} ckn_cnn;

/* What each activation divides by: the patch norm of the CKN's feature map, which makes the CNN a
 * member of the CKN's space, or that of its own, as printed. */
typedef enum { CKN_CNN_KERNEL_NORMS, CKN_CNN_OWN_NORMS } ckn_cnn_norms;

CKN_API double ckn_cnn_value(ckn_ctx *ctx, const ckn_arch *arch, const ckn_cnn *cnn,
                             ckn_cnn_norms norms, ckn_mat signal);
/* F with <F, ckn_feature_map(x)> equal to the CNN. The kernels must be homogeneous polynomials. */
CKN_API ckn_mat ckn_cnn_embed(ckn_ctx *ctx, const ckn_arch *arch, const ckn_cnn *cnn);
/* The bound on the squared norm from equations 70 to 72. */
CKN_API double ckn_cnn_bound(ckn_ctx *ctx, const ckn_arch *arch, const ckn_cnn *cnn);

#endif
