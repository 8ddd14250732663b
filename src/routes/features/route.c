/* Bietti's Proposition 2 on real signals, by explicit features: a homogeneous first layer, cut at a
 * degree, under power:2. */
#include "routes/route.h"
#include "base/random.h"
#include "routes/features/fits.h"
#include "routes/sampling/route.h"

enum {
    LONGEST = 1024,
    LOWEST_USEFUL_DEGREE = 2,
    SIGNALS_A_FEATURE = 14,
    FEWEST_SIGNALS = 4000, /* to fit on, and as many to measure the error */
    PILOT_SIGNALS = 16
};

/* In the unit of sampling's budget. A multiplication in a product of matrices costs so much. */
static const double BUDGET = 6.5e10;
static const double BY_BLAS = 0.5;
/* A block with a smaller share of f is only its rounding. */
static const double NO_SHARE = 1e-13;
/* Normal equations show a distance only down to here. */
static const double SEEMS_FITTED = 1e-4;

static bool applies(ckn_ctx *ctx, const ckn_question *q)
{
    (void)ctx;
    const ckn_kernel *last = ckn_arch_last(q->arch).kernel;
    return q->arch->depth == 2 && q->options.kind == CKN_GRAM_KERNEL &&
           ckn_kernel_homogeneity(q->arch->layers[0].kernel) == 1 &&
           last->kind == CKN_KERNEL_POWER && last->degree == 2;
}

static ckn_split_sample draw(ckn_ctx *ctx, ckn_rng *rng, const ckn_fit_plan *plan,
                             const ckn_sampler *sampler, int count)
{
    const ckn_signals x =
        ckn_mat_signals(ckn_mat_random(ctx, rng, count, sampler->n, 1), sampler->n);
    return (ckn_split_sample){x, ckn_parts_on(ctx, plan->features, sampler, x)};
}

static void find_blocks(ckn_ctx *ctx, ckn_mat parts, ckn_fit_plan *plan)
{
    ckn_feature_block *blocks = CKN_NEW(ctx, ckn_feature_block, parts.rows);
    plan->block_count = 0;
    for (int index = 0; blocks && index < parts.rows; index++)
        if (ckn_mat_norm(ckn_mat_rows(parts, index, 1)) > NO_SHARE * ckn_mat_norm(parts))
            blocks[plan->block_count++] = ckn_feature_block_at(plan->features, index);
    plan->blocks = blocks;
}

typedef struct {
    double columns, cubes; /* over all blocks; the cubes measure their factorisations */
    double signals, work;
} fit_size;

static fit_size size_of(const ckn_fit_plan *plan, int degree, double work_for_f)
{
    const double for_eigenvectors = 4; /* times the cube */
    const ckn_quadratic_features *features = plan->features;
    const int next = ckn_next_degree(&features->first, degree);
    const double for_channels =
        BY_BLAS * features->first.counts[next] * ckn_mat_size(features->first.pool);
    fit_size size = {.signals = FEWEST_SIGNALS};
    double for_signal = work_for_f;
    for (int b = 0; b < plan->block_count; b++) {
        const ckn_feature_block block = plan->blocks[b];
        const double columns = ckn_column_count(features, block, degree);
        const double built = columns + ckn_column_count(features, block, next);
        size.columns += columns;
        size.cubes += pow(columns, 3);
        size.signals = fmax(size.signals, SIGNALS_A_FEATURE * columns / block.twins);
        for_signal += 2 * for_channels + 3 * built * features->tail.length +
                      BY_BLAS * block.twins * columns * columns;
    }
    size.work = size.signals * for_signal + BY_BLAS * for_eigenvectors * size.cubes;
    return size;
}

/* The highest degree within the budget. Fails where that is too low to be of use. */
static fit_size choose_degree(ckn_ctx *ctx, double work_for_f, ckn_fit_plan *plan)
{
    const double negligible = 1e-12; /* of the first kernel's trace */
    const ckn_cut_layer *first = &plan->features->first;
    plan->degree = 0;
    for (int next = 0; (next = ckn_next_degree(first, plan->degree)) > plan->degree &&
                       next < CKN_HIGHEST_CUT - 1 &&
                       ckn_trace_beyond(first, plan->degree) > negligible &&
                       size_of(plan, next, work_for_f).work <= BUDGET;)
        plan->degree = next;

    const fit_size size = size_of(plan, plan->degree, work_for_f);
    if (plan->degree < LOWEST_USEFUL_DEGREE &&
        (size.work > BUDGET || ckn_trace_beyond(first, plan->degree) > negligible))
        ckn_fail(ctx, CKN_ERR_LIMIT,
                 "explicit features are too many for these patches and the frequencies of f; a "
                 "smaller patch or length would fit");
    return size;
}

/* The bound falls with the degree. Past the budget, a further degree is tried only until one fits.
 */
static void add_upper_bound(ckn_ctx *ctx, const ckn_fit_plan *plan, ckn_features_fit *fit)
{
    const double for_svd = 14; /* times the cube */
    fit->up_to_degree = CKN_NEW(ctx, ckn_truncation, plan->degree + 1);
    for (int l = 0; l <= plan->degree && ckn_ok(ctx); l++) {
        if (ckn_is_known(fit->upper_bound) &&
            BY_BLAS * for_svd * size_of(plan, l, 0).cubes > BUDGET / 4)
            break;

        ckn_progress(ctx, "upper bound", (double)l / (plan->degree + 1));
        const bool same =
            l > 0 && plan->features->first.counts[l] == plan->features->first.counts[l - 1];
        const ckn_truncation member =
            same ? fit->up_to_degree[l - 1] : ckn_interpolate_features(ctx, plan, l);
        fit->up_to_degree[fit->degrees++] = member;
        if (ckn_is_known(member.squared) &&
            !(member.squared.log10_value > fit->upper_bound.log10_value))
            fit->upper_bound = member.squared;
    }
}

/* Of the frequencies that the layer's stride ties together, the strongest counts. */
static double log_weakest_gain(ckn_ctx *ctx, ckn_layer layer)
{
    const ckn_symbol *gains = ckn_filter_symbol(ctx, layer.pool, layer.length);
    const int outputs = ckn_layer_output(layer);
    double log_weakest = HUGE_VAL;
    for (int j = 0; gains && j < outputs; j++) {
        double log_gain = CKN_LOG_ZERO;
        for (int k = j; k < layer.length; k += outputs)
            log_gain = fmax(log_gain, gains[k].log_size);
        log_weakest = isfinite(log_gain) ? fmin(log_weakest, log_gain) : log_weakest;
    }
    return log_weakest;
}

/* Of all degrees where they end. Otherwise there is no least, and the lowest degrees stand in. */
static double log_weakest_eigenvalue(const ckn_cut_layer *first)
{
    const int degree = first->layer.kernel->degree;
    const int last = degree < 0 ? LOWEST_USEFUL_DEGREE : ckn_min(degree, CKN_HIGHEST_CUT);
    double weakest = 1;
    for (int l = 0; l <= last; l++)
        weakest = first->eigenvalues[l] > 0 ? fmin(weakest, first->eigenvalues[l]) : weakest;
    return log(weakest);
}

/* Rounding and the fit's own error hide a part of f at each frequency that its form allows. The
 * last filter magnifies that part's cost, and so do the first filter and kernel, for each factor of
 * a pair. This is its order, as a logarithm to base 10. */
static double log10_hidden_cost(ckn_ctx *ctx, const ckn_fit_plan *plan, const ckn_features_fit *fit)
{
    const ckn_mat parts = plan->seen.parts;
    double log_gain = 0;
    for (int index = 0; index < parts.rows; index++) {
        const double own = ckn_feature_block_at(plan->features, index).log_gain;
        log_gain = isfinite(own) ? fmin(log_gain, own) : log_gain;
    }
    log_gain += 2 * log_weakest_gain(ctx, plan->features->arch->layers[0]);
    log_gain += log_weakest_eigenvalue(&plan->features->first);

    double missed = 1;
    for (int l = 0; l < fit->degrees; l++)
        missed = fmin(missed, fit->up_to_degree[l].distance);
    const double size = fmax(NO_SHARE, missed) * ckn_mat_norm(parts) / sqrt(plan->seen.x.count);
    return 2 * (log(size) - log_gain) / M_LN10;
}

static ckn_member_map member_of(ckn_ctx *ctx, const ckn_fit_plan *plan,
                                const ckn_feature_fits *fits, double wanted)
{
    const ckn_ridge_path *path = &fits->path;
    if (path->count == 0 ||
        !ckn_has_interactions(plan->features->arch, plan->features->first.counts[plan->degree]))
        return (ckn_member_map){0};

    double least = HUGE_VAL;
    for (int t = 0; t < path->count; t++)
        least = fmin(least, path->fits[t].error);
    const double error = wanted >= least ? wanted : fmax(least, CKN_WIDEST_ERROR);
    int chosen = 0;
    while (chosen + 1 < path->count && path->fits[chosen].error > error)
        chosen++;

    const ckn_interactions all = ckn_interactions_of_fit(ctx, plan, fits, chosen);
    return (ckn_member_map){path->fits[chosen].error, ckn_interaction_map(ctx, &all)};
}

static const char *limit_of(const ckn_fit_plan *plan)
{
    if (ckn_next_degree(&plan->features->first, plan->degree) == plan->degree)
        return "the first kernel has no higher degree, so only the number of signals limits the "
               "ranges";
    return "the budget allows no higher degree, and that limits the ranges";
}

static ckn_answer norm(ckn_ctx *ctx, const ckn_question *q)
{
    const int n = ckn_arch_length(q->arch);
    if (n > LONGEST)
        ckn_fail(ctx, CKN_ERR_LIMIT, "explicit features need a length of at most %d", LONGEST);
    const ckn_sampler sampler = ckn_sampler_of(ctx, q->f, n);
    const ckn_quadratic_features features = ckn_quadratic_features_of(ctx, q->arch);
    ckn_features_fit *fit = CKN_NEW(ctx, ckn_features_fit, 1);
    ckn_rng *rng = ckn_rng_new(ctx, q->options.seed);
    if (!fit || !ckn_ok(ctx))
        return (ckn_answer){0};

    ckn_fit_plan plan = {.features = &features};
    const double shifts = ckn_sampler_is_invariant(&sampler) ? 1 : ckn_tail_outputs(&features.tail);
    const double work_for_f = 2 * shifts * ckn_sampling_cost_of_f(&sampler);
    if (work_for_f * FEWEST_SIGNALS > BUDGET)
        ckn_fail(ctx, CKN_ERR_LIMIT,
                 "explicit features need f on every shift of many signals, which is too much work; "
                 "a shorter length would fit");

    /* A pilot sets the number of signals, and those may show a rare part of f in a further block.
     */
    find_blocks(ctx, draw(ctx, rng, &plan, &sampler, PILOT_SIGNALS).parts, &plan);
    const double signals = choose_degree(ctx, work_for_f, &plan).signals;
    plan.seen = draw(ctx, rng, &plan, &sampler, ckn_ok(ctx) ? (int)signals : 0);
    plan.unseen = draw(ctx, rng, &plan, &sampler, FEWEST_SIGNALS);
    find_blocks(ctx, plan.seen.parts, &plan);
    const fit_size size = choose_degree(ctx, work_for_f, &plan);
    if (ckn_ok(ctx) && !isnormal(pow(ckn_mat_norm(plan.seen.parts), 4)))
        ckn_fail(ctx, CKN_ERR_LIMIT, "f is 0, or too large or too small for explicit features");
    if (!ckn_ok(ctx))
        return (ckn_answer){0};

    const ckn_feature_fits fits = ckn_fit_features(ctx, &plan);
    *fit = (ckn_features_fit){.degree = plan.degree,
                              .columns = (int)size.columns,
                              .samples = plan.seen.x.count,
                              .limit = limit_of(&plan),
                              .upper_bound = CKN_UNKNOWN_VALUE};
    if (fits.distance < SEEMS_FITTED)
        add_upper_bound(ctx, &plan, fit);

    ckn_question bounded = *q;
    bounded.refusal = "";
    ckn_answer answer = ckn_answer_by_sampling(
        ctx, &bounded, ckn_is_known(fit->upper_bound) ? CKN_BOUND : CKN_BRIEF_BOUND);
    if (!ckn_ok(ctx))
        return answer;

    /* A fit under the lower bound has missed a part of f that is too small for float64. */
    const double least =
        answer.sampled->lower_bound.log10_value + log10(1 - pow(10, -fit->upper_bound.digits));
    const bool magnified =
        log10_hidden_cost(ctx, &plan, fit) > fit->upper_bound.log10_value - fit->upper_bound.digits;
    if (answer.norm.membership == CKN_OUTSIDE || magnified ||
        !(fit->upper_bound.log10_value >= least)) {
        fit->upper_bound = CKN_UNKNOWN_VALUE;
        fit->degrees = 0;
    }
    if (ckn_is_known(fit->upper_bound))
        fit->upper_bound.log10_value =
            fmax(fit->upper_bound.log10_value, answer.sampled->lower_bound.log10_value);

    answer.features = fit;
    answer.norm.reason = answer.norm.membership == CKN_OUTSIDE
                             ? answer.norm.reason
                             : "a fit to random signals proves no membership";
    ckn_add_price_ranges(ctx, &fits.path, &q->options, &answer);
    answer.member =
        member_of(ctx, &plan, &fits, q->options.within > 0 ? q->options.within : CKN_USUAL_ERROR);
    return answer;
}

const ckn_route_def ckn_features_route = {
    .id = CKN_ROUTE_FEATURES, .name = "features", .applies = applies, .norm = norm};
