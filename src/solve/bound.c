/* First-order perturbation theory, given the ranks. Each factor C_k is cut to U S V^H, with the
 * noise eta_i along its i-th right vector. f has the norm 1 and the level tau, and its share of an
 * alias is y_k = U^H b_k. The gain g_k has the relative error gamma_k. The solution is
 *
 *     x = sum_k G_k y_k / |g_k|,
 *
 * and the matrices G_k together are the map. */
#include "solve/bound.h"

/* Beyond these, a residual is too large to call rounding even when it may be. A Gram matrix has
 * half the digits of its factor, so it is allowed more. */
static const double DISMISSIBLE_FOR_FACTORS = 1e-11;
static const double DISMISSIBLE_FOR_GRAMS = 1e-9;
/* An alias whose gain was raised to CKN_LOG_WEAKEST, or 1e-100, must not matter. Its rows of the
 * map are then near that size, and otherwise near 1; this is half-way between. */
static const double IRRELEVANT = 1e-50;

void ckn_judge(const ckn_working *w, ckn_miss_kind kind, int k, double residual, double error,
               bool full_rank)
{
    const double dismissible =
        fmax(w->blocks->gram ? DISMISSIBLE_FOR_GRAMS : DISMISSIBLE_FOR_FACTORS, w->level);
    double log_energy = CKN_LOG_ZERO;
    ckn_tally_add(&log_energy, w->block->id, 2 * log(residual));
    w->tally->log_residual = ckn_log_add(w->tally->log_residual, log_energy);

    if (residual > CKN_PROOF * error && full_rank)
        ckn_tally_miss(w->tally, kind, ckn_distance(k, 0, w->blocks->layout.tail->length),
                       log_energy);
    else if (residual > fmin(CKN_PROOF * error, dismissible))
        ckn_tally_residual(w->tally, CKN_RESIDUAL_UNDECIDED);
    else
        ckn_tally_residual(w->tally, CKN_RESIDUAL_UNCHECKED);
}

/* Wedin's sin theta theorem, with the least singular value as the gap: noise turns a range of rank
 * r by at most eta_r / sigma_r. */
double ckn_subspace_angle(const ckn_range *range)
{
    return range->rank > 0 ? range->noises[range->rank - 1] / range->sigmas[range->rank - 1] : 0;
}

/* A member has b = sum_i y_i u_i, and each u_i leaves the range by eta_i / sigma_i. */
double ckn_residual_error(const ckn_working *w, const ckn_range *range, ckn_cmat y)
{
    double sum = 0;
    for (int i = 0; i < y.rows; i++)
        sum += ckn_abs2(y.data[i] * (range->noises[i] / range->sigmas[i]));
    return w->level + sqrt(sum);
}

/* The turned range lets in a part of the residual rho, so y is off by at most
 *
 *     tau + rho sin theta + gamma |y|.
 *
 * A share within the first two terms, beside a large residual, is orthogonal to the space. */
bool ckn_bound_share(const ckn_working *w, const ckn_alias *alias, double rest, ckn_share *share)
{
    const double leaked = w->level + rest * ckn_subspace_angle(&alias->range);
    share->error = leaked + alias->gain.error * share->size;
    return share->size <= leaked && rest >= hypot(rest, share->size) / 2;
}

static ckn_cmat rows_of(ckn_cmat matrix, const ckn_alias *alias)
{
    return ckn_cmat_rows(matrix, alias->first, alias->range.rank);
}

/* A pseudo-inverse follows its first-order expansion only while the perturbation is small against
 * it. */
bool ckn_map_is_stable(const ckn_working *w)
{
    const ckn_block *block = w->block;
    bool stable = ckn_cmat_norm(w->map) * ckn_subspace_angle(&block->joint) < 0.5;
    for (int i = 0; i < block->count; i++) {
        const ckn_alias *alias = &block->aliases[i];
        if (w->shares[i].size > 0 && w->shares[i].log_gain > alias->gain.log_size)
            stable &= ckn_cmat_norm(rows_of(w->map, alias)) < IRRELEVANT;
    }
    return stable;
}

/* The error of C x, with those along the directions taken as independent. */
static double noise_on_solution(const ckn_working *w)
{
    double noise = 0;
    for (int i = 0; i < w->x.rows; i++)
        noise = hypot(noise, w->block->joint.noises[i] * cabs(w->x.data[i]));
    return noise;
}

/* Where the misfit is above its error, the least-squares problem A x = y has a true residual r. An
 * error dA in its matrix then moves x by (A^H A)^-1 dA^H r. With w_k the gain over the block's
 * strongest, that is at most
 *
 *     drift = (sum_k |G_k|^2 / w_k^2) (sum_k w_k |y_k - fit_k|) |dA|. */
ckn_misfit ckn_bound_misfit(const ckn_working *w, ckn_cmat fit)
{
    const ckn_block *block = w->block;
    ckn_misfit misfit = {ckn_cmat_distance(w->y, fit), noise_on_solution(w), 0};
    double weighted_misfit = 0;
    double inverse_norm = 0;
    for (int i = 0; i < block->count; i++) {
        const ckn_alias *alias = &block->aliases[i];
        if (alias->range.rank == 0)
            continue;

        const double gain = exp(w->shares[i].log_gain - block->aliases->gain.log_size);
        const double from_gain = alias->gain.error * ckn_cmat_norm(rows_of(fit, alias));
        misfit.error = hypot(misfit.error, fmax(w->shares[i].error, w->level) + from_gain);
        weighted_misfit += gain * ckn_cmat_distance(rows_of(w->y, alias), rows_of(fit, alias));
        inverse_norm = hypot(inverse_norm, ckn_cmat_norm(rows_of(w->map, alias)) / gain);
    }

    if (misfit.residual > misfit.error)
        misfit.drift = inverse_norm * (inverse_norm * weighted_misfit * block->joint.misfit_noise);
    return misfit;
}

/* The equation of alias k is off by e_k = |dC x| + dy_k / |g_k|. With the dual solution
 * z_k = G_k^H x, the squared norm moves by at most
 *
 *     2 |x| drift + 2 sum_k |z_k| e_k + (drift + sum_k |G_k| e_k)^2.
 *
 * The first order has z and not |G| |x|, so it is large only where f uses the weak directions. What
 * a zeroed b_k may hide is the same sum with e_k = tau / |g_k|, and is tallied apart. */
void ckn_bound_norm(const ckn_working *w, double drift)
{
    const ckn_block *block = w->block;
    const double noise = noise_on_solution(w);
    double first_order = 2 * ckn_cmat_norm(w->x) * drift;
    double change = drift;
    double log_zeroed_change = CKN_LOG_ZERO;
    for (int i = 0; w->dual.data && i < block->count; i++) {
        const ckn_alias *alias = &block->aliases[i];
        const ckn_share *share = &w->shares[i];
        if (alias->range.rank == 0)
            continue;

        const double inverse_norm = ckn_cmat_norm(rows_of(w->map, alias));
        const double error = noise + exp(log(share->error) - share->log_gain - w->log_scale);
        const double dual_norm = ckn_cmat_norm(rows_of(w->dual, alias));
        first_order += 2 * dual_norm * error;
        change += inverse_norm * error;
        if (!share->zeroed)
            continue;

        const double log_moved = log(w->level) - share->log_gain;
        log_zeroed_change = ckn_log_add(log_zeroed_change, log(inverse_norm) + log_moved);
        ckn_tally_add(&w->tally->log_zeroed, block->id,
                      log(2 * dual_norm) + log_moved + w->log_scale);
    }
    ckn_tally_add(&w->tally->log_zeroed, block->id, 2 * log_zeroed_change);
    ckn_tally_add(&w->tally->log_error, block->id,
                  log(first_order + change * change) + 2 * w->log_scale);
}
