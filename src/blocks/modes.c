#include "blocks/modes.h"
#include "base/logarithm.h"

#include <float.h>

/* A gain with a larger relative error leaves the values that it scales unresolved. */
static const double ACCURATE_GAIN = 1e-3;

static double relative_noise(const ckn_range *range, int i)
{
    return 2 * range->noises[i] / range->sigmas[i];
}

static double absolute_noise(const ckn_range *range)
{
    return range->rank > 0 ? 2 * range->noises[0] * range->sigmas[0] : 0;
}

/* Returns the modes in the basis of the aliases' ranges, or nothing where they are that basis. */
static ckn_cmat find_values(ckn_ctx *ctx, const ckn_block *block, ckn_block_modes *modes)
{
    const ckn_range *joint = &block->joint;
    if (!joint->left.data) {
        const ckn_alias *live = block->aliases;
        while (modes->count > 0 && live->range.rank == 0)
            live++;
        for (int i = 0; i < modes->count; i++) {
            modes->log_sigmas[i] = live->gain.log_size + log(joint->sigmas[i]);
            modes->errors[i] = relative_noise(joint, i) + 2 * live->gain.error;
        }
        return (ckn_cmat){0};
    }

    const ckn_cmat matrix = ckn_weighted_basis(ctx, block);
    for (int i = 0; i < matrix.rows * matrix.cols; i++)
        matrix.data[i] *= joint->sigmas[i % matrix.cols];
    const ckn_csvd svd = ckn_csvd_of(ctx, matrix);

    /* The noise is relative to the factor's own values, so it stays relative under the gains. */
    const double carried = modes->count > 0 ? relative_noise(joint, modes->count - 1) : 0;
    double of_gains = 0;
    for (int a = 0; a < block->count; a++)
        of_gains += 2 * block->aliases[a].gain.error;

    /* Weyl's inequality does better for the large values: no square moves by more than the noise of
     * the joint range and of each alias's own, with what was cut from them as rounding. */
    double moved = modes->count > 0 ? absolute_noise(joint) : 0;
    for (int a = 0; a < block->count; a++)
        moved += absolute_noise(&block->aliases[a].range);

    const double log_gain = block->aliases->gain.log_size;
    for (int i = 0; i < svd.values.cols; i++) {
        const double share = svd.values.data[i] / svd.values.data[0];
        modes->log_sigmas[i] = log_gain + log(svd.values.data[i]);
        modes->errors[i] = fmin(carried, moved / pow(svd.values.data[i], 2)) + of_gains +
                           2 * matrix.cols * DBL_EPSILON / share;
        if (share < CKN_SVD_RESOLUTION) {
            modes->resolved = false;
            modes->log_unresolved = fmax(modes->log_unresolved,
                                         log_gain + log(CKN_SVD_RESOLUTION * svd.values.data[0]));
        }
    }
    return svd.left;
}

static void find_resolution(const ckn_block *block, ckn_block_modes *modes)
{
    double unresolved = block->joint.unresolved;
    modes->resolved = block->joint.clear;
    for (const ckn_alias *a = block->aliases; a < block->aliases + block->count; a++) {
        modes->resolved &= a->range.clear && a->gain.error < ACCURATE_GAIN;
        unresolved = fmax(unresolved, a->range.unresolved);
    }

    if (block->joint.rank > 0)
        unresolved =
            fmax(unresolved, block->aliases->gain.error / ACCURATE_GAIN * block->joint.sigmas[0]);
    modes->log_unresolved = block->aliases->gain.log_size + log(unresolved);
}

ckn_block_modes ckn_modes_of_block(ckn_ctx *ctx, const ckn_block *block)
{
    const ckn_alias *end = block->aliases + block->count;
    int columns = 0;
    for (const ckn_alias *a = block->aliases; a < end; a++)
        columns += a->range.rank > 0 ? a->rows.count : 0;

    const int count = block->joint.rank;
    ckn_block_modes modes = {.count = count,
                             .log_sigmas = CKN_NEW(ctx, double, count),
                             .errors = CKN_NEW(ctx, double, count),
                             .vectors = ckn_cmat_new(ctx, count, columns),
                             .orbits = CKN_NEW(ctx, int, columns),
                             .frequencies = CKN_NEW(ctx, int, columns)};
    if (!ckn_ok(ctx))
        return (ckn_block_modes){0};
    find_resolution(block, &modes);
    const ckn_cmat mixture = ckn_cmat_adjoint(ctx, find_values(ctx, block, &modes));

    int column = 0;
    for (const ckn_alias *a = block->aliases; a < end; a++) {
        if (a->range.rank == 0)
            continue;
        const ckn_cmat own = ckn_cmat_rows(mixture, a->first, a->range.rank);
        const ckn_cmat vectors =
            block->joint.left.data ? ckn_cmul_hn(ctx, own, a->range.left) : a->range.left;
        ckn_cmat_put(modes.vectors, 0, column, a->gain.phase, vectors);
        for (int i = 0; i < a->rows.count; i++, column++) {
            modes.orbits[column] = a->rows.orbits[i];
            modes.frequencies[column] = a->k;
        }
    }
    return ckn_ok(ctx) ? modes : (ckn_block_modes){0};
}

static void normalise(ckn_block_modes *modes, int i)
{
    const ckn_cmat row = ckn_cmat_rows(modes->vectors, i, 1);
    const double size = ckn_cmat_norm(row);
    ckn_cmat_put(row, 0, 0, 1 / size, row);
    modes->log_sigmas[i] += log(size);
}

/* Makes two unit rows orthogonal, and returns the cosine that they had. As the ratio of their
 * scales goes to 0, the rotation becomes a step of Gram-Schmidt on the smaller. */
static double rotate(ckn_block_modes *modes, int large, int small, double negligible)
{
    const int size = modes->vectors.cols;
    double complex *p = &CKN_AT(modes->vectors, large, 0);
    double complex *q = &CKN_AT(modes->vectors, small, 0);
    const double complex dot = ckn_cdot(p, q, size);
    const double cosine = cabs(dot);
    if (cosine <= negligible)
        return cosine;

    const double ratio = exp(modes->log_sigmas[small] - modes->log_sigmas[large]);
    const double half = (1 - ratio * ratio) / 2;
    const double slope =
        cosine / (half + hypot(half, ratio * cosine)); /* the tangent over the ratio */
    const double keep = 1 / hypot(1, slope * ratio);
    const double complex into_large = slope * ratio * ratio * conj(dot) / cosine;
    const double complex into_small = -slope * dot / cosine;
    for (int i = 0; i < size; i++) {
        const double complex old = p[i];
        p[i] = keep * (old + into_large * q[i]);
        q[i] = keep * (q[i] + into_small * old);
    }
    normalise(modes, large);
    normalise(modes, small);
    return cosine;
}

void ckn_graded_modes(ckn_ctx *ctx, ckn_block_modes *modes)
{
    enum { MOST_SWEEPS = 60 };
    const double negligible = 4 * sqrt(modes->vectors.cols) * DBL_EPSILON;
    for (int i = 0; i < modes->count; i++)
        normalise(modes, i);

    double worst = 1;
    for (int sweep = 0; worst > negligible && sweep < MOST_SWEEPS; sweep++) {
        worst = 0;
        for (int i = 0; i < modes->count && ckn_proceed(ctx); i++)
            for (int j = i + 1; j < modes->count; j++) {
                const bool falling = modes->log_sigmas[i] >= modes->log_sigmas[j];
                worst = fmax(worst, rotate(modes, falling ? i : j, falling ? j : i, negligible));
            }
    }
    for (int i = 0; i < modes->count; i++)
        modes->errors[i] =
            modes->count * (worst + negligible + fabs(modes->log_sigmas[i]) * DBL_EPSILON);
    modes->resolved = true;
    modes->log_unresolved = CKN_LOG_ZERO;
}
