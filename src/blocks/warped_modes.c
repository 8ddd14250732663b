#include "blocks/warped_modes.h"
#include "base/index_map.h"
#include "base/logarithm.h"

#include <float.h>

/* A term that the shift moves out of the columns counts in full, and so does one that it moves
 * nothing to. Those get a column of their own after the others. */
ckn_cmat ckn_shift_differences(ckn_ctx *ctx, const ckn_term_orbits *terms, ckn_cmat vectors,
                               const int *orbits, const int *frequencies)
{
    const int count = vectors.cols;
    double complex *phases = CKN_NEW(ctx, double complex, count);
    bool *reached = CKN_NEW(ctx, bool, count);
    int *next = CKN_NEW(ctx, int, count); /* where the shift moves each column; negative for none */
    ckn_index_map columns = ckn_index_map_new(ctx);
    for (int c = 0; c < count; c++)
        ckn_index_enter(ctx, &columns, ckn_pair_key(orbits[c], frequencies[c]));

    int leaving = 0;
    for (int c = 0; c < count && ckn_ok(ctx); c++) {
        const ckn_term_place moved =
            ckn_term_locate(terms, ckn_term_moved(terms->leaders[orbits[c]], 1, terms->n));
        next[c] = moved.orbit < 0
                      ? -1
                      : ckn_index_find(&columns, ckn_pair_key(moved.orbit, frequencies[c]));
        phases[c] = ckn_root((long)frequencies[c] * moved.steps, terms->n / terms->step);
        leaving += next[c] < 0;
        if (next[c] >= 0)
            reached[next[c]] = true;
    }

    const ckn_cmat differences = ckn_cmat_new(ctx, vectors.rows, count + leaving);
    for (int i = 0; i < differences.rows; i++)
        for (int c = 0, extra = count; c < count; c++) {
            const double complex value = CKN_AT(vectors, i, c);
            CKN_AT(differences, i, c) =
                phases[c] * value - (next[c] < 0 ? 0 : CKN_AT(vectors, i, next[c]));
            if (!reached[c])
                CKN_AT(differences, i, extra++) = value;
        }
    return differences;
}

/* sigma / sqrt(1 + w h sigma^2), in logarithms. */
static double capped(double log_sigma, double log_weight, double h)
{
    return log_sigma - ckn_log_add(0, log_weight + log(h) + 2 * log_sigma) / 2;
}

/* Without a stride, H is 4 sin^2(pi k / n) times the identity. */
static bool warp_one_frequency(const ckn_term_orbits *terms, double log_weight,
                               ckn_block_modes *modes)
{
    bool single = terms->step == 1;
    for (int c = 1; c < modes->vectors.cols; c++)
        single &= modes->frequencies[c] == modes->frequencies[0];

    const double h =
        single ? pow(2 * sin(M_PI * ckn_distance(modes->frequencies[0], 0, terms->n) / terms->n), 2)
               : 0;
    for (int i = 0; i < modes->count; i++)
        modes->log_sigmas[i] = capped(modes->log_sigmas[i], log_weight, h);
    return single;
}

/* Scaled by the values that its diagonal alone would give, 1 / Lambda + w H is L L^H with ones on
 * its diagonal. This sets those values, and returns the X whose rows, times them, factor the warped
 * block in the basis of the old modes. */
static ckn_cmat mixing_of(ckn_ctx *ctx, ckn_cmat differences, double log_weight,
                          ckn_block_modes *modes)
{
    const int count = modes->count;
    const ckn_cmat scaled = ckn_cmul_nh(ctx, differences, differences);
    double *scales = CKN_NEW(ctx, double, count);
    if (!scales || !scaled.data)
        return (ckn_cmat){0};

    for (int i = 0; i < count; i++) {
        modes->log_sigmas[i] =
            capped(modes->log_sigmas[i], log_weight, creal(CKN_AT(scaled, i, i)));
        scales[i] = exp(fmax(modes->log_sigmas[i] + log_weight / 2, CKN_LOG_WEAKEST));
    }
    for (int i = 0; i < count; i++)
        for (int j = 0; j < count; j++)
            CKN_AT(scaled, i, j) = i == j ? 1 : scales[i] * scales[j] * CKN_AT(scaled, i, j);

    const ckn_cmat mixing = ckn_cinverse_root(ctx, scaled);
    for (int i = 0; i < mixing.rows; i++)
        for (int j = 0; j < i; j++)
            CKN_AT(mixing, i, j) *= scales[j] / scales[i];
    return mixing;
}

/* The SVD of the factor or, where the modes already have the errors that it would add, the cheaper
 * eigendecomposition of its Gram matrix. */
static void orthogonalise(ckn_ctx *ctx, ckn_cmat mixing, double error_so_far,
                          ckn_block_modes *modes)
{
    double log_largest = CKN_LOG_ZERO;
    double log_least = HUGE_VAL;
    for (int i = 0; i < modes->count; i++) {
        log_largest = fmax(log_largest, modes->log_sigmas[i]);
        log_least = fmin(log_least, modes->log_sigmas[i]);
    }
    for (int i = 0; i < mixing.rows; i++)
        ckn_cmat_put(mixing, i, 0, exp(modes->log_sigmas[i] - log_largest),
                     ckn_cmat_rows(mixing, i, 1));

    const bool squared =
        DBL_EPSILON * exp(2 * (log_largest - log_least)) < fmin(error_so_far, 1e-6);
    const ckn_csvd svd =
        squared ? ckn_ceigen_of(ctx, ckn_cmul_hn(ctx, mixing, mixing)) : ckn_csvd_of(ctx, mixing);
    modes->vectors = ckn_cmul(ctx, svd.right, modes->vectors);
    for (int i = 0; i < svd.values.cols; i++) {
        const double value = fmax(svd.values.data[i], DBL_MIN);
        const double share = value / svd.values.data[0];
        modes->log_sigmas[i] = log_largest + log(value) / (squared ? 2 : 1);
        modes->errors[i] = 2 * sqrt(modes->count) * DBL_EPSILON / share;
        if (share < CKN_SVD_RESOLUTION) {
            modes->resolved = false;
            modes->log_unresolved =
                fmax(modes->log_unresolved,
                     modes->log_sigmas[0] + log(CKN_SVD_RESOLUTION) / (squared ? 2 : 1));
        }
    }
}

void ckn_warp_modes(ckn_ctx *ctx, const ckn_term_orbits *terms, double log_weight, bool graded,
                    ckn_block_modes *modes)
{
    if (modes->count == 0 || isinf(log_weight) || warp_one_frequency(terms, log_weight, modes))
        return;

    /* Any mode may take a part of any other, and H is rounded beside its largest term. */
    double worst = 0;
    double log_largest = CKN_LOG_ZERO;
    for (int i = 0; i < modes->count; i++) {
        worst = fmax(worst, modes->errors[i]);
        log_largest = fmax(log_largest, modes->log_sigmas[i]);
    }
    worst += 4 * DBL_EPSILON * (modes->count + exp(log_weight + 2 * log_largest));

    const ckn_cmat differences =
        ckn_shift_differences(ctx, terms, modes->vectors, modes->orbits, modes->frequencies);
    const ckn_cmat mixing = mixing_of(ctx, differences, log_weight, modes);

    if (graded) {
        modes->vectors = ckn_cmul(ctx, mixing, modes->vectors);
        if (ckn_ok(ctx))
            ckn_graded_modes(ctx, modes);
    } else {
        orthogonalise(ctx, mixing, worst, modes);
    }

    for (int i = 0; i < modes->count; i++)
        modes->errors[i] += worst;
}
