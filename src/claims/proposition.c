/* One case of Propositions 1 to 3. */
#include "claims/proposition.h"

#include <cknlab/norm.h>

/* Up to this condition, float64 leaves the penalty enough digits. */
static const double WELL_CONDITIONED = 1e5;
/* Gaussian signals are drawn until they determine a polynomial with up to so many coefficients. */
enum { MOST_MONOMIALS = 130, MOST_SIGNS = 64, LONGEST = 128 };

typedef struct {
    ckn_trial *t;
    ckn_expansion e;
    ckn_ball_poolings balls; /* without bits where float64 will do */
    ckn_signals x, phi;
    ckn_mat gram; /* from the definition */
} proposition;

/* Of all the factors of the penalty together. */
static double log_condition_of(ckn_ctx *ctx, const ckn_arch *arch)
{
    double sum = 0;
    for (int l = 0, copies = ckn_proposition_order(arch); l < arch->depth; l++) {
        copies /= l > 0 ? arch->layers[l].kernel->degree : 1;
        sum += copies * ckn_pool_conditioning(ctx, arch->layers[l]).log_ratio;
    }
    return sum;
}

static double total_penalty(const proposition *p, ckn_mat f)
{
    const int rows = p->e.columns.cols;
    const ckn_mat undone = ckn_undone(p->t->ctx, &p->e, p->e.reading,
                                      ckn_mat_reshape(f, rows, ckn_mat_size(f) / rows));
    return ckn_mat_dot(undone, undone);
}

/* The least F of a function is a sum of signals' features. For some of its columns, this is how far
 * the penalty of G = E_alpha F_alpha is from their squared norm. */
static double sampled_penalty_gap(const proposition *p)
{
    enum { SAMPLES = 3 };
    ckn_ctx *ctx = p->t->ctx;
    const ckn_expansion *e = &p->e;
    double gap = 0;
    for (int sample = 0; sample < SAMPLES && ckn_ok(ctx); sample++) {
        const int a = ckn_rng_int(p->t->rng, 0, e->count - 1);
        const ckn_mat direction = ckn_mat_random(ctx, p->t->rng, p->phi.channels, 1, 1);
        const ckn_mat channel = ckn_mul(ctx, ckn_signal(p->phi, sample % p->phi.count), direction);
        const ckn_mat block =
            ckn_mat_block(ctx, e->columns, 0, a * e->outputs, e->columns.rows, e->outputs);
        const ckn_mat f =
            ckn_mul_tn(ctx, block, ckn_tensor_power(ctx, channel, ckn_proposition_order(e->arch)));

        int alpha[CKN_MOST_INDICES] = {0};
        ckn_alpha_at(e, a, alpha);
        const double penalty = ckn_ball_penalty(ctx, &p->balls, alpha, f);
        if (ckn_resolves(p->t, !isnan(penalty), "ball arithmetic leaves the penalty open"))
            gap = fmax(gap, ckn_gap(penalty, ckn_mat_dot(f, f)));
    }
    return gap;
}

/* Where the signals determine the polynomial, the library's FFT route must give the same norm, from
 * weights that are not symmetric. */
static double weights_residual(const proposition *p, ckn_mat weights, double expected)
{
    enum { ENOUGH_DIGITS = 9 };
    double residual = 0;
    for (int digits = 0; digits <= (p->t->sharp ? ENOUGH_DIGITS : 0); digits += ENOUGH_DIGITS) {
        const ckn_norm_options options = {.digits = digits};
        const ckn_answer *answer = ckn_norm_solve(
            p->t->ctx, p->e.arch, ckn_function_of_weights(p->t->ctx, weights), &options);
        if (!answer)
            return HUGE_VAL;

        /* A random case may be too ill-conditioned to compare. The sharp one must be answered. */
        const ckn_norm norm = answer->norm;
        if (norm.membership == CKN_OUTSIDE)
            residual = fmax(residual, pow(10, norm.distance.log10_value));
        if (p->t->sharp || norm.nearest.digits >= ENOUGH_DIGITS)
            residual = fmax(residual, ckn_gap(pow(10, norm.nearest.log10_value), expected));
    }
    return residual;
}

/* A random function must be as far from the span of the E_alpha as from the range of K. The solver
 * must call it a member only if that is 0. */
static void offer_any_function(const proposition *p, ckn_mat features, bool determined,
                               ckn_residuals *out)
{
    ckn_ctx *ctx = p->t->ctx;
    const ckn_arch *arch = p->e.arch;
    const ckn_svd svd = ckn_svd_of(ctx, features);
    const int rank = ckn_rank(svd.values, 1e-4);
    if (p->balls.bits || rank != ckn_rank(svd.values, 1e-13))
        return;

    const ckn_mat weights = ckn_mat_random(ctx, p->t->rng, p->e.columns.rows, 1, 1);
    const ckn_mat f = ckn_mat_random(ctx, p->t->rng, p->x.count, 1, 1);
    for (int i = 0; determined && i < f.rows; i++)
        f.data[i] = ckn_mat_dot(
            weights, ckn_tensor_power(ctx, ckn_signal(p->x, i), ckn_proposition_order(arch)));
    const ckn_mat nearest =
        ckn_mul(ctx, features, ckn_mul(ctx, ckn_svd_inverse(ctx, svd, rank), f));
    out->outside = pow(ckn_mat_norm(ckn_mat_sum(ctx, f, -1, nearest)) / ckn_mat_norm(f), 2);

    double by_gram = 0;
    ckn_gram_norm(ctx, p->gram, f, &by_gram);
    out->norm = fmax(out->norm, fabs(by_gram - out->outside));
    if (!determined)
        return;

    const ckn_answer *answer =
        ckn_norm_solve(ctx, arch, ckn_function_of_weights(ctx, weights), NULL);
    if (answer &&
        answer->norm.membership == (out->outside > DBL_EPSILON ? CKN_INSIDE : CKN_OUTSIDE))
        out->norm = fmax(out->norm, 1);
}

static ckn_residuals check_by_features(const proposition *p, bool determined)
{
    ckn_ctx *ctx = p->t->ctx;
    const ckn_mat features = ckn_expansion_features(ctx, &p->e, p->phi);
    const ckn_decompositions f = ckn_draw_function(p->t, features);
    if (!ckn_ok(ctx))
        return (ckn_residuals){0};

    double distance = 0;
    ckn_residuals out = {.kernel = ckn_mat_gap(ckn_mul_nt(ctx, features, features), p->gram),
                         .penalty = p->balls.bits ? ckn_mat_dot(f.least, f.least)
                                                  : total_penalty(p, f.least),
                         .by_gram = ckn_gram_norm(ctx, p->gram, f.values, &distance)};
    out.norm = fmax(distance, ckn_gap(out.penalty, out.by_gram));
    if (p->t->sharp)
        out.wasteful = ckn_gap(total_penalty(p, f.wasteful), out.by_gram);
    offer_any_function(p, features, determined, &out);
    if (!determined)
        return out;

    const ckn_mat weights = ckn_mul(ctx, p->e.columns, f.wasteful);
    out.norm = fmax(out.norm, weights_residual(p, weights, out.by_gram));
    if (p->t->sharp)
        out.unreordered = ckn_gap(
            pow(ckn_mat_norm(ckn_mul(ctx, ckn_pinv(ctx, p->e.columns), weights)), 2), out.by_gram);
    return out;
}

/* f is the sum of the K(x_i, .), whose least F is the sum of their features. */
static ckn_residuals check_by_tables(const proposition *p)
{
    const ckn_mat gram = ckn_expansion_gram(p->t->ctx, &p->e, p->phi);
    ckn_residuals out = {.kernel = ckn_mat_gap(gram, p->gram)};
    for (int i = 0; ckn_ok(p->t->ctx) && i < ckn_mat_size(gram); i++) {
        out.penalty += gram.data[i];
        out.by_gram += p->gram.data[i];
    }
    out.norm = ckn_gap(out.penalty, out.by_gram);
    return out;
}

static bool features_fit(const proposition *p)
{
    const double most_work = 2e10;
    const double most_entries =
        p->e.reading == CKN_MENDED ? 2e7 : 1e6; /* the repair has no other route */
    const double channels = pow(p->phi.channels, ckn_proposition_order(p->e.arch));
    const double entries = p->e.columns.cols * channels * p->x.count;
    return p->e.columns.rows * entries < most_work && entries < most_entries &&
           p->e.columns.rows * channels < most_entries;
}

ckn_residuals ckn_check_proposition(ckn_trial *t, const ckn_arch *arch, ckn_reading reading)
{
    enum { FEW_SIGNALS = 2 };
    ckn_ctx *ctx = t->ctx;
    if (!ckn_short_enough(t, arch, LONGEST))
        return (ckn_residuals){0};

    const ckn_layer first = arch->layers[0];
    double monomials = 1;
    for (int r = 1; r <= ckn_proposition_order(arch); r++)
        monomials = monomials * (first.length + r - 1) / r;
    const bool determined =
        first.patch.size == 1 && ckn_kernel_is_linear(first.kernel) && monomials <= MOST_MONOMIALS;
    proposition p = {.t = t, .e = ckn_expand(t, arch, reading)};
    if (!p.e.columns.data)
        return (ckn_residuals){0};

    p.x = determined ? ckn_draw_signals(t, (int)(1.3 * monomials) + 4, first.length, 1)
                     : ckn_draw_signs(t, MOST_SIGNS, first.length);
    p.phi = ckn_first_features(ctx, arch, p.x);
    const bool explicit = features_fit(&p);
    if (!explicit) {
        p.x = ckn_draw_signals(t, FEW_SIGNALS, first.length, 1);
        p.phi = ckn_first_features(ctx, arch, p.x);
    }

    const double log_condition = log_condition_of(ctx, arch);
    if (!explicit || !(log_condition < log(WELL_CONDITIONED))) {
        if (ckn_resolves(t, reading == CKN_AS_PRINTED,
                         "the dense inverse of E_pq is too large or would lose too many digits; "
                         "use narrower filters or a shorter length"))
            p.balls = ckn_ball_poolings_of(t, arch, log_condition);
        if (!p.balls.bits)
            return (ckn_residuals){0};
    }

    p.gram = ckn_defined_gram(ctx, arch, p.x);
    ckn_residuals out = explicit ? check_by_features(&p, determined) : check_by_tables(&p);
    if (p.balls.bits)
        out.norm = fmax(out.norm, sampled_penalty_gap(&p));
    return out;
}

ckn_residuals ckn_record_proposition(ckn_trial *t, const ckn_arch *arch, ckn_reading reading)
{
    const ckn_residuals residuals = ckn_check_proposition(t, arch, reading);
    ckn_record(t, fmax(residuals.kernel, residuals.norm));
    ckn_compare(t, "least penalty", residuals.penalty, "fᵀK⁺f", residuals.by_gram);
    return residuals;
}

ckn_residuals ckn_record_fixed_case(ckn_trial *t, int length, const char *layers)
{
    const ckn_arch *arch = ckn_arch_from_line(t->ctx, length, layers);
    const ckn_residuals residuals = ckn_record_proposition(t, arch, CKN_AS_PRINTED);
    if (*t->excuse.why)
        t->failure = "a fixed case was set aside";
    return residuals;
}

void ckn_offer_non_member(ckn_trial *t, int length, const char *layers)
{
    const double clearly = 1e-6;
    const double outside = ckn_record_fixed_case(t, length, layers).outside;
    ckn_measure(t, "relative distance of a non-member, by both routes", sqrt(outside));
    if (!(outside > clearly))
        t->failure = "a function that is not a member was taken for one";
}

void ckn_check_proposition_exactly(ckn_trial *t, ckn_reading reading)
{
    ckn_family family = t->def->family;
    family.filters = CKN_WHOLE_FILTERS;
    family.kernels[0] = "linear";
    family.patches[0] = "1";
    const ckn_arch *arch = ckn_draw_arch(t, family);
    if (!arch)
        return;

    const ckn_signals x = ckn_draw_integer_signals(t, 4, ckn_arch_length(arch));
    const ckn_expansion e = ckn_expand(t, arch, reading);
    const ckn_mat features = ckn_expansion_features(t->ctx, &e, x);
    ckn_record_exact(t, ckn_mul_nt(t->ctx, features, features),
                     ckn_gram_plain(t->ctx, arch, CKN_GRAM_KERNEL, x, NULL));
}

bool ckn_has_degrees(ckn_trial *t, const ckn_arch *arch)
{
    const int depth = t->def->family.depths[0];
    if (depth == 1)
        return ckn_applies(t, arch->depth == 1, "it is about one layer");

    const ckn_kernel *upper = ckn_kernel_parse(t->ctx, t->def->family.kernels[1]);
    bool fits = upper && arch->depth == depth;
    for (int l = 1; fits && l < depth; l++)
        fits = ckn_kernel_homogeneity(arch->layers[l].kernel) == upper->degree;
    return ckn_applies(t, fits,
                       ckn_format(t->ctx, "it is about %d layers, with kernel=%s above the first",
                                  depth, ckn_kernel_text(upper)));
}
