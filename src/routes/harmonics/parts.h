/* Proposition 1 on real signals (docs/real-signals.md). With z_u the patch at position u,
 *
 *     f(x) = sum over the parts p and positions u of  w_p[u] b_p(z_u),   b_p(c z) = c b_p(z).
 *
 * On the unit sphere, each b_p is a sum of spherical harmonics. For each harmonic of a degree l
 * other than 1, the coefficients of f form a row over the positions, which is a problem of order 1
 * whose kernel is scaled by the eigenvalue mu_l. The harmonics of degree 1 are the samples, which
 * overlapping patches share, so they form a single row together.
 *
 * Distances are in the mean square over the unit sphere, summed over the positions. */
#ifndef CKN_ROUTES_HARMONICS_PARTS_H
#define CKN_ROUTES_HARMONICS_PARTS_H

#include "formula/form.h"
#include "function/function.h"
#include "kernel/arch.h"

/* The precision at which a part's form is first read. */
enum { CKN_FORM_BITS = 128, CKN_MAX_HARMONIC_DEGREES = CKN_MAX_PATCH_DEGREE + 1 };

typedef struct {
    const ckn_part *written;     /* in a formula, */
    const ckn_given_part *given; /* or as a callable */
    int reads;
    const int *read; /* the positions, with the index at 0 */

    int first;                              /* the position u of the patch that holds them */
    int positions[CKN_MAX_PATCH_VARIABLES]; /* of all its samples */
    int repeats;                            /* 1, or the length */
    ckn_values weights;                     /* w[first], w[first + 1], ..., or one for all */
    ckn_form form;
    double noise; /* of a callable's values on the unit sphere */
} ckn_patch_part;

typedef struct {
    const ckn_arch *arch;
    const ckn_formula *formula; /* NULL for callables */
    int n;
    ckn_patch patch;
    int count;
    const ckn_patch_part *parts;

    bool ends;      /* the forms prove that every part has finitely many harmonics */
    bool invariant; /* every part has one weight at all positions */
} ckn_patch_sum;

/* Fails with CKN_ERR_LIMIT where f is not written as such a sum. */
const ckn_patch_sum *ckn_patch_sum_of(ckn_ctx *ctx, const ckn_arch *arch, const ckn_function *f);
/* b_p on each row of patches, as a row. */
ckn_mat ckn_patch_part_values(ckn_ctx *ctx, const ckn_patch_sum *sum, const ckn_patch_part *part,
                              ckn_mat patches);
/* Such as "the part 'abs(x(u))'". */
const char *ckn_patch_part_name(ckn_ctx *ctx, const ckn_patch_sum *sum, const ckn_patch_part *part);

static inline double ckn_patch_part_weight(const ckn_patch_part *part, int repeat)
{
    return part->weights.values.data[part->weights.values.cols > 1 ? repeat : 0];
}

/* The Euclidean norm of its weights over all positions. */
double ckn_patch_part_weights_norm(const ckn_patch_part *part);

/* For each degree, a column for each part and a row for each of some orthonormal harmonics that
 * span theirs. Degree 1 has a row for each sample of the patch, with the slope along it. */
typedef struct {
    int degrees;
    ckn_mat coefficients[CKN_MAX_HARMONIC_DEGREES];
    double errors[CKN_MAX_HARMONIC_DEGREES]; /* of an entry, beyond its own rounding */
    bool exact; /* ckn_ball_expansion_of gives the same at any precision */
} ckn_expansion;

#endif
