/* The route by features, against Gram matrices; and the interaction map. */
#include "ask/question.h"
#include "base/linalg.h"
#include "routes/features/fits.h"
#include "routes/route.h"
#include "solve/solve.h"
#include "support.h"

static const ckn_function *on_reals(const char *formula)
{
    return ckn_function_of_formula(ctx, ckn_alphabet_parse(ctx, "real"), formula);
}

/* With strides and uneven taps in both layers. The first kernel's degrees end. */
static const ckn_arch *random_quadratic(int n)
{
    static const char *const patches[] = {"2", "0:2"};
    static const char *const kernels[] = {"poly:2", "poly:3", "series:0.2:0.5:0.3", "linear"};
    static const char *const pools[] = {"dirac", "taps:1:0.4", "taps:0.3:1:0.6", "gauss:0.6"};
    const int first = ckn_rng_int(rng, 1, 2);
    return arch_of(
        n,
        ckn_format(ctx,
                   "patch=%s,kernel=%s,pool=%s,stride=%d patch=%s,kernel=power:2,pool=%s,stride=%d",
                   CKN_PICK(rng, patches), CKN_PICK(rng, kernels), CKN_PICK(rng, pools), first,
                   CKN_PICK(rng, patches), CKN_PICK(rng, pools),
                   n / first % 2 == 0 ? ckn_rng_int(rng, 1, 2) : 1));
}

/* The member sum_i alpha_i K(centre_i, .), whose squared norm the Gram matrix gives. */
typedef struct {
    const ckn_arch *arch;
    ckn_signals centres;
    ckn_mat alpha;
} expansion;

static bool evaluate(void *data, int rows, const double *samples, double *values)
{
    const expansion *e = data;
    const int n = e->centres.length;
    ckn_ctx *own = ckn_ctx_new();
    const ckn_signals x = ckn_mat_signals(ckn_mat_of(own, rows, n, samples), n);
    const ckn_mat y =
        ckn_mul(own, ckn_gram(own, e->arch, CKN_GRAM_KERNEL, x, &e->centres), e->alpha);
    const bool done = y.data != NULL;
    if (done)
        memcpy(values, y.data, (size_t)rows * sizeof *values);
    ckn_ctx_free(own);
    return done;
}

static const ckn_function *function_of(expansion *e)
{
    static const int offsets[] = {0, 1, 2, 3};
    ckn_function *f = ckn_function_new(ctx, ckn_alphabet_parse(ctx, "real"));
    ckn_function_add_callable(ctx, f, CKN_LENGTH(offsets), offsets, evaluate, e, ROW(1, 0, 0, 0));
    return f;
}

TEST(features, the_bound_is_the_norm_where_the_first_kernels_degrees_end)
{
    enum { N = 4, CENTRES = 3 };
    for (int i = 0; i < cases(8); i++) {
        const ckn_scope scope = ckn_scope_begin(ctx);
        expansion e = {random_quadratic(N), random_signals(CENTRES, N, 1),
                       ckn_mat_random(ctx, rng, CENTRES, 1, 1)};
        const ckn_mat gram = ckn_gram(ctx, e.arch, CKN_GRAM_KERNEL, e.centres, NULL);
        const double norm = ckn_mat_dot(e.alpha, ckn_mul(ctx, gram, e.alpha));

        const ckn_answer *answer = ckn_norm_solve(ctx, e.arch, function_of(&e), NULL);
        cr_assert(answer && answer->features, "%s: %s", line_of(e.arch), ckn_ctx_message(ctx));
        const ckn_features_fit *fit = answer->features;
        cr_assert(fit->degrees > 0, "%s", line_of(e.arch));
        NEAR(number(fit->up_to_degree[fit->degrees - 1].squared), norm, 1e-7);
        NEAR(number(fit->upper_bound), norm, 1e-7);
        cr_assert(number(answer->sampled->lower_bound) <= norm * (1 + 1e-9));
        cr_assert(answer->norm.membership == CKN_UNDETERMINED);
        ckn_scope_end(ctx, scope);
    }
}

TEST(features, a_function_that_is_nearly_a_member_gets_no_upper_bound)
{
    const ckn_arch *arch = arch_of(6, "patch=2,kernel=poly:2 patch=2,kernel=power:2");
    const ckn_answer *member = ckn_norm_solve(
        ctx, arch, on_reals("x(u)*x(u+1)*x(u+1)*x(u+2)/norm(x(u..u+1))/norm(x(u+1..u+2))"), NULL);
    const ckn_answer *near =
        ckn_norm_solve(ctx, arch,
                       on_reals("x(u)*x(u+1)*x(u+1)*x(u+2)/norm(x(u..u+1))/"
                                "norm(x(u+1..u+2))+1e-7*abs(x(u))*norm(x(u..u+1))"),
                       NULL);
    cr_assert(member && member->features->upper_bound.relation == CKN_AT_MOST);
    cr_assert(near && near->features->upper_bound.relation == CKN_UNKNOWN);
}

TEST(features, a_filter_that_magnifies_rounding_leaves_no_upper_bound)
{
    const ckn_arch *arch = arch_of(16, "patch=1 kernel=power:2,pool=gauss:4");
    const ckn_answer *answer =
        ckn_norm_solve(ctx, arch, on_reals("x(u)^2/(100+cos(2*pi*u/n))"), NULL);
    cr_assert(answer && answer->features->upper_bound.relation == CKN_UNKNOWN);
}

/* The fit misses the second summand, which costs over 20,000 where the first costs 2. */
TEST(features, a_tiny_coefficient_of_the_kernel_leaves_no_upper_bound)
{
    const ckn_arch *arch = arch_of(4, "patch=1,kernel=series:1:1e-12 patch=2,kernel=power:2");
    const ckn_answer *answer =
        ckn_norm_solve(ctx, arch, on_reals("x(u)^2+1e-10*x(u)*x(u+1)"), NULL);
    cr_assert(answer && answer->features->upper_bound.relation == CKN_UNKNOWN);
}

/* The second summand is odd, and 0 for all but one signal in a few thousand. */
TEST(features, a_rare_part_of_f_is_not_lost)
{
    const ckn_arch *arch = arch_of(6, "patch=2,kernel=poly:2 patch=2,kernel=power:2");
    const ckn_function *f =
        on_reals("sum(x(u)^2*x(u+1)^2/norm(x(u..u+1))^2 for u) + 1e-3*x(0)*abs(x(0))*(x(0)*x(1)>0 "
                 "&& x(0)*x(2)>0 && x(0)*x(3)>0 && abs(x(0))>2*abs(x(1)) && abs(x(1))>2*abs(x(2)) "
                 "&& abs(x(2))>2*abs(x(3)))");
    for (unsigned long seed = 1; seed <= 2; seed++) {
        const ckn_answer *answer =
            ckn_norm_solve(ctx, arch, f, &(ckn_norm_options){.seed = seed, .within = 1e-9});
        cr_assert(answer && answer->features->upper_bound.relation == CKN_UNKNOWN);
    }
}

static void price_with_pictures(ckn_ctx *c)
{
    const char *const layers[] = {"kernel=linear,pool=box:2", "kernel=power:2"};
    const ckn_arch *arch = ckn_arch_parse(c, 2, 2, layers);
    const ckn_norm_options options = {.within = 0.5, .picture = true};
    for (const char *const *alphabet = (const char *const[]){"-1,1", "real", NULL}; *alphabet;
         alphabet++)
        ckn_norm_solve(
            c, arch,
            ckn_function_of_formula(c, ckn_alphabet_parse(c, *alphabet), "(x(u)+x(u+1))^2"),
            &options);
    ckn_norm_solve(c, arch, ckn_function_of_weight_formula(c, "1"), &options);
}

TEST(features, survive_the_failure_of_an_allocation)
{
    cr_assert(starve(price_with_pictures, 101) > 20);
}

TEST(features, a_case_past_the_limits_is_refused)
{
    const ckn_arch *arch = arch_of(32, "patch=9,kernel=exp patch=9,kernel=power:2");
    const ckn_function *f = on_reals("x(u)*x(u+1)");
    REFUSED(ckn_norm_solve(ctx, arch, f, &(ckn_norm_options){.route = CKN_ROUTE_FEATURES}),
            "too many");
}

/* sum_ab sum_uv G_ab[u, v] phi_a(x_u) phi_b(x_v), with phi_a(x_u) in the row a * n + u. */
static ckn_mat contracted(const ckn_interactions *all, ckn_mat phi)
{
    const int n = all->pool.cols;
    const ckn_mat values = ckn_mat_new(ctx, phi.cols, 1);
    for (int pair = 0; pair < all->channels * all->channels; pair++) {
        const int a = pair / all->channels;
        const int b = pair % all->channels;
        const ckn_mat left =
            ckn_mul_tn(ctx, ckn_interaction_weights(ctx, all, a, b), ckn_mat_rows(phi, a * n, n));
        for (int i = 0; i < ckn_mat_size(left); i++)
            values.data[i % phi.cols] +=
                left.data[i] * CKN_AT(phi, b * n + i / phi.cols, i % phi.cols);
    }
    return values;
}

static ckn_split_sample split_sample(const ckn_quadratic_features *features,
                                     const ckn_sampler *sampler)
{
    const ckn_signals x = random_signals(300, sampler->n, 1);
    return (ckn_split_sample){x, ckn_parts_on(ctx, features, sampler, x)};
}

TEST(features, the_map_of_a_fit_has_that_fits_error)
{
    enum { N = 6, DEGREE = 2, FIT = 12 };
    const ckn_function *f = on_reals("(2+cos(2*pi*u/n))*x(u)*(x(u+1)+abs(x(u+2)))");
    for (int i = 0; i < cases(10); i++) {
        const ckn_scope scope = ckn_scope_begin(ctx);
        const ckn_quadratic_features features =
            ckn_quadratic_features_of(ctx, random_quadratic(N - 2 * (i % 2)));
        const ckn_sampler own = ckn_sampler_of(ctx, f, ckn_arch_length(features.arch));
        ckn_feature_block every_block[N + 2];
        const int count = 2 * (ckn_tail_outputs(&features.tail) / 2 + 1);
        for (int index = 0; index < count; index++)
            every_block[index] = ckn_feature_block_at(&features, index);
        const ckn_fit_plan plan = {&features,
                                   DEGREE,
                                   count,
                                   every_block,
                                   split_sample(&features, &own),
                                   split_sample(&features, &own)};
        const ckn_feature_fits fits = ckn_fit_features(ctx, &plan);
        cr_assert(fits.path.count > FIT, "%s: %s", line_of(features.arch), ckn_ctx_message(ctx));
        const ckn_interactions all = ckn_interactions_of_fit(ctx, &plan, &fits, FIT);

        /* The fit's error is a mean over every signal's shifts and signs. */
        const int shifts = ckn_tail_outputs(&features.tail);
        const ckn_signals x = plan.unseen.x;
        const ckn_mat moved = ckn_mat_new(ctx, 2 * shifts * x.count, x.length);
        for (int row = 0; row < moved.rows; row++)
            for (int u = 0; u < x.length; u++)
                CKN_AT(moved, row, u) =
                    (row % 2 ? -1 : 1) *
                    x.data[row / (2 * shifts) * x.length +
                           (u + row / 2 % shifts * (x.length / shifts)) % x.length];
        const ckn_sample sample = ckn_sample_on(ctx, &own, ckn_mat_signals(moved, x.length));
        const ckn_mat missed =
            contracted(&all, ckn_channels_on(ctx, &features.first, DEGREE, sample.x));
        ckn_mat_add(ctx, missed, -1, sample.y);
        NEAR(ckn_mat_norm(missed) / ckn_mat_norm(sample.y), fits.path.fits[FIT].error, 1e-8);
        ckn_scope_end(ctx, scope);
    }
}

/* K (K + penalty)^-1 y */
static ckn_mat ridge_values(ckn_mat gram, ckn_mat y, double penalty)
{
    const ckn_eigen eigen = ckn_eigen_in_place(ctx, gram);
    const ckn_mat parts = ckn_mul(ctx, eigen.vectors, y);
    for (int i = 0; i < parts.rows; i++)
        parts.data[i] *= eigen.values.data[i] / (eigen.values.data[i] + penalty);
    return ckn_mul_tn(ctx, eigen.vectors, parts);
}

/* The first layer's features of each signal's patches, from those of the words. */
static ckn_mat features_on_signs(ckn_patch patch, ckn_mat by_word, ckn_signals x)
{
    const ckn_mat phi = ckn_mat_new(ctx, by_word.cols * x.length, x.count);
    for (int i = 0; i < x.count; i++)
        for (int u = 0; u < x.length; u++) {
            int word = 0;
            for (int v = 0; v < patch.size; v++)
                word = 2 * word +
                       (x.data[i * x.length + ckn_wrap(u + patch.offsets[v], x.length)] > 0);
            for (int a = 0; a < by_word.cols; a++)
                CKN_AT(phi, a * x.length + u, i) = CKN_AT(by_word, word, a);
        }
    return phi;
}

TEST(features, the_map_on_signs_gives_the_ridge_solutions_values)
{
    static const char *const formula = "(2+cos(2*pi*u/n))*x(u)*(x(u+1)+x(u+2)*x(u+3)+x(u)+1)";
    static const ckn_route routes[] = {CKN_ROUTE_PRODUCTS, CKN_ROUTE_WINDOW};
    const ckn_alphabet *signs = ckn_alphabet_parse(ctx, "-1,1");
    for (int i = 0; i < cases(16); i++) {
        const ckn_scope scope = ckn_scope_begin(ctx);
        const ckn_arch *arch = random_quadratic(i % 4 < 2 ? 6 : 8);
        ckn_question q = ckn_question_of(ctx, arch, ckn_function_of_formula(ctx, signs, formula),
                                         &(ckn_norm_options){.route = routes[i % 2]});
        const ckn_problem *problem = ckn_routes_for(ctx, &q).routes[0]->pose(ctx, &q);
        cr_assert(problem && problem->map, "%s: %s", line_of(arch), ckn_ctx_message(ctx));

        const double penalty = 0.01;
        const ckn_wanted wanted = {.modes = true,
                                   .ridge = true,
                                   .log_rho = (log(penalty) - problem->blocks->log_unit) / 2};
        const ckn_solution ridge = ckn_solve(ctx, problem->blocks, &problem->target, wanted);
        ckn_mat by_word;
        const ckn_interactions all = ckn_interactions_of_terms(ctx, problem, &ridge, &by_word);

        const ckn_signals x = ckn_signals_enumerate(ctx, ckn_arch_length(arch), signs->letters);
        const ckn_mat y = ckn_mat_as_column(ckn_formula_on_signals(ctx, formula, x));
        SAME(contracted(&all, features_on_signs(arch->layers[0].patch, by_word, x)),
             ridge_values(ckn_gram(ctx, arch, CKN_GRAM_KERNEL, x, NULL), y, penalty * x.count),
             1e-8);
        ckn_scope_end(ctx, scope);
    }
}

TEST(features, a_members_weights_have_the_error_that_was_asked_for)
{
    static const char *const formulas[] = {"cos(2*pi*u/n)+(u==3)",
                                           "(dist(u,v)==1)*(2+sin(2*pi*(u+v)/n))"};
    static const char *const layers[] = {"pool=gauss:0.8",
                                         "pool=taps:1:0.3 patch=5,kernel=power:2,pool=gauss:0.7"};
    for (int order = 1; order <= 2; order++) {
        const ckn_function *f = ckn_function_of_weight_formula(ctx, formulas[order - 1]);
        const ckn_answer *answer =
            ckn_norm_solve(ctx, arch_of(12, layers[order - 1]), f,
                           &(ckn_norm_options){.within = 0.2, .picture = true});
        cr_assert(answer && answer->member.error == 0.2);

        const ckn_mat weights = ckn_formula_on_grid(ctx, formulas[order - 1], 12, order);
        const ckn_mat missed = ckn_mat_copy(ctx, weights);
        ckn_mat_add(ctx, missed, -1,
                    ckn_mat_reshape(answer->member.map, weights.rows, weights.cols));
        NEAR(ckn_mat_norm(missed) / ckn_mat_norm(weights), 0.2, 1e-8);
    }
}
