/* Lemma 1: the change of a warped network under a deformation. */
#include "claims/table.h"
#include "warp/warping.h"

static double column_sum(ckn_mat terms, ckn_stability_term column)
{
    double sum = 0;
    for (int l = 0; l < terms.rows; l++)
        sum += CKN_AT(terms, l, (int)column);
    return sum;
}

/* The operator norm of the blocks S_p A L - L S_p A, stacked; S_p reads the offset p. */
static double dense_patch_term(ckn_ctx *ctx, ckn_patch patch, ckn_mat pool, ckn_mat move)
{
    const int n = move.rows;
    ckn_mat stacked = {0};
    for (int p = 0; p < patch.size; p++) {
        const ckn_mat read = ckn_mat_new(ctx, n, n);
        for (int u = 0; u < read.rows; u++)
            CKN_AT(read, u, ckn_wrap(u + patch.offsets[p], n)) = 1;
        const ckn_mat a = ckn_mul(ctx, read, pool);
        stacked = ckn_mat_stack(ctx, stacked,
                                ckn_mat_sum(ctx, ckn_mul(ctx, a, move), -1, ckn_mul(ctx, move, a)));
    }
    return ckn_operator_norm(ctx, stacked) / sqrt(patch.size);
}

/* The maps that travel through the network: of x, of L x, and of the two ends of the representer.
 */
enum { PLAIN, MOVED, PLUS, MINUS, MAPS };

/* P and M on every map. Returns e = |M L y - L M y|. */
static double patch_and_map(ckn_ctx *ctx, ckn_layer layer, ckn_mat move, ckn_mat maps[MAPS])
{
    const int n = move.rows;
    ckn_mat all = {0};
    for (int i = 0; i < MAPS; i++) {
        const ckn_signals map = {1, n, maps[i].cols, maps[i].data};
        all = ckn_mat_stack(ctx, all, ckn_signal(ckn_patches(ctx, layer.patch, map), 0));
    }
    all = ckn_mat_stack(ctx, all, ckn_mul(ctx, move, ckn_mat_rows(all, PLAIN * n, n)));
    all = ckn_kernel_features(ctx, layer.kernel,
                              ckn_mat_scaled(ctx, pow(layer.patch.size, -0.5), all));

    for (int i = 0; i < MAPS; i++)
        maps[i] = ckn_mat_rows(all, i * n, n);
    return ckn_mat_norm(
        ckn_mat_sum(ctx, ckn_mat_rows(all, MAPS * n, n), -1, ckn_mul(ctx, move, maps[PLAIN])));
}

/* One representer along the unit e gives W = I - shrink e e^T. Applies it, and returns |[W, L]|:
 * shrink times the larger of the parts of L e and of L^T e that are orthogonal to e. */
static double warp_maps(ckn_ctx *ctx, double weight, ckn_mat move, ckn_mat maps[MAPS])
{
    const ckn_mat difference = ckn_mat_sum(ctx, maps[PLUS], -1, maps[MINUS]);
    const double size = ckn_mat_norm(difference);
    if (size == 0)
        return 0;

    const ckn_mat e = ckn_mat_scaled(ctx, 1 / size, difference);
    const double shrink = 1 - 1 / sqrt(1 + weight * size * size);
    for (int i = 0; i < MAPS; i++)
        ckn_mat_add(ctx, maps[i], -shrink * ckn_mat_dot(e, maps[i]), e);

    const ckn_mat forth = ckn_mul(ctx, move, e);
    const ckn_mat back = ckn_mul_tn(ctx, move, e);
    const double along = ckn_mat_dot(e, forth);
    return shrink * fmax(ckn_mat_norm(ckn_mat_sum(ctx, forth, -along, e)),
                         ckn_mat_norm(ckn_mat_sum(ctx, back, -along, e)));
}

/* Both sides from the definitions, warped against the shift of x by one sample. */
static ckn_stability by_definition(ckn_ctx *ctx, const ckn_arch *arch, double invariance, ckn_mat x,
                                   ckn_mat move)
{
    const int n = x.rows;
    const double size = ckn_mat_norm(x);
    const ckn_mat shifted =
        ckn_mat_stack(ctx, ckn_mat_rows(x, n - 1, 1), ckn_mat_rows(x, 0, n - 1));
    ckn_mat maps[MAPS] = {
        [PLAIN] = x, [MOVED] = ckn_mul(ctx, move, x), [PLUS] = shifted, [MINUS] = x};
    ckn_mat pool = ckn_mat_identity(ctx, n);
    ckn_stability s = {.terms = ckn_mat_new(ctx, arch->depth, CKN_TERMS)};
    for (int l = 0; l < s.terms.rows; l++) {
        const ckn_layer layer = arch->layers[l];
        CKN_AT(s.terms, l, CKN_TERM_PATCH) = size * dense_patch_term(ctx, layer.patch, pool, move);
        CKN_AT(s.terms, l, CKN_TERM_MAP) = patch_and_map(ctx, layer, move, maps);
        if (l + 1 < arch->depth)
            CKN_AT(s.terms, l, CKN_TERM_WARP) =
                size * warp_maps(ctx, invariance / (size * size), move, maps);
        pool = ckn_op_dense(ctx, ckn_op_pool(ctx, n, layer.pool, 1));
        for (int i = 0; i < MAPS; i++)
            maps[i] = ckn_mul(ctx, pool, maps[i]);
    }

    s.change = ckn_mat_norm(ckn_mat_sum(ctx, maps[MOVED], -1, maps[PLAIN]));
    s.pooling_term =
        size * ckn_operator_norm(ctx, ckn_mat_sum(ctx, ckn_mul(ctx, pool, move), -1, pool));
    s.bound = s.pooling_term;
    for (int term = 0; term < CKN_TERMS; term++)
        s.bound += column_sum(s.terms, (ckn_stability_term)term);
    return s;
}

/* Both sides are at most a few times |x|, and either can vanish, so gaps are measured against it.
 */
static void compare_terms(ckn_trial *t, ckn_stability s, ckn_stability known, double size)
{
    ckn_record(t, fabs(s.change - known.change) / size);
    ckn_record(t, fabs(s.bound - known.bound) / size);
    ckn_record(t, fabs(s.pooling_term - known.pooling_term) / size);
    ckn_record(t, ckn_mat_max(ckn_mat_sum(t->ctx, s.terms, -1, known.terms)) / size);
}

/* The network as users get it leaves P as it is. */
static void check_feature_map(ckn_trial *t, const ckn_arch *arch, ckn_signals x, const ckn_op *move)
{
    ckn_ctx *ctx = t->ctx;
    const ckn_representers z =
        ckn_representers_shift(ctx, ckn_draw_signals(t, 2, x.length, 1), 2, x.length);
    const ckn_signals both = ckn_warped_feature_map(
        ctx, arch, z, ckn_signals_join(ctx, x, ckn_op_apply_each(ctx, move, x)));
    const double change =
        ckn_mat_norm(ckn_mat_sum(ctx, ckn_signal(both, 0), -1, ckn_signal(both, 1)));

    const ckn_stability s = ckn_stability_with(ctx, arch, z, ckn_signal(x, 0), move, false);
    ckn_record(t, fabs(change - s.change) / ckn_mat_norm(ckn_signal(both, 0)));
}

static bool in_scope(ckn_trial *t, const ckn_arch *arch)
{
    bool covered = false;
    ckn_stability_hypotheses(t->ctx, arch, &covered);
    for (int l = 0; l < arch->depth; l++)
        covered &= arch->layers[l].stride == 1;
    return ckn_applies(t, covered,
                       "it needs stride 1, ‖A‖ ≤ 1, κ(1) = 1 and κ′(1) ≤ 1; the stability report "
                       "says which fail") &&
           ckn_short_enough(t, arch, 128);
}

static void check(ckn_trial *t, const ckn_arch *arch)
{
    const double visible = 1e-3; /* times |x|: a smaller bound has no ratio worth showing */
    ckn_ctx *ctx = t->ctx;
    if (!in_scope(t, arch))
        return;

    const int n = ckn_arch_length(arch);
    const ckn_signals x = ckn_draw_signals(t, 1, n, 1);
    const ckn_mat signal = ckn_signal(x, 0);
    const double size = ckn_mat_norm(signal);
    const double invariance = ckn_rng_uniform(t->rng, 1, 9);
    const ckn_sampling sampling =
        t->sharp || ckn_rng_int(t->rng, 0, 1) ? CKN_INTERPOLATED : CKN_ROUNDED;
    const ckn_mat tau = ckn_mat_random(ctx, t->rng, 1, n, 0.8);
    const ckn_op *move = ckn_op_deform(ctx, tau, sampling);

    const ckn_representers z =
        ckn_representers_relative(ctx, signal, ckn_op_shift(ctx, n, 1), invariance);
    const ckn_stability s = ckn_stability_of(ctx, arch, z, signal, move);
    ckn_record(t, fmax(0, s.change - s.bound) / size);
    ckn_show(t, (ckn_measurement){"‖Ψ(Lx) − Ψ(x)‖", s.change},
             (ckn_measurement){"its bound", s.bound}, s.change / fmax(s.bound, visible * size));
    if (sampling == CKN_ROUNDED)
        ckn_record(t, column_sum(s.terms, CKN_TERM_MAP) / size);

    const ckn_stability known =
        by_definition(ctx, arch, invariance, signal, ckn_op_dense(ctx, move));
    compare_terms(t, s, known, size);

    const ckn_mat theorem = ckn_commutator_bounds(ctx, arch, z, tau, sampling);
    for (int l = 0; l < theorem.rows; l++)
        ckn_record(t, fabs(CKN_AT(theorem, l, CKN_COMMUTATOR_NORM) -
                           CKN_AT(known.terms, l, CKN_TERM_WARP) / size));

    check_feature_map(t, arch, x, move);
}

#define HANDY "kernel=series:0.25:0.5:0.25"

/* The lemma's two sides over |x|, with representers from the shift of x itself. */
static ckn_stability sides(ckn_trial *t, const char *layers, ckn_mat x, ckn_mat tau, bool normalise)
{
    ckn_ctx *ctx = t->ctx;
    const ckn_mat unit = ckn_mat_scaled(ctx, 1 / ckn_mat_norm(x), x);
    const ckn_representers z =
        ckn_representers_relative(ctx, unit, ckn_op_shift(ctx, x.rows, 1), 4);
    return ckn_stability_with(ctx, ckn_arch_from_line(ctx, x.rows, layers), z, unit,
                              ckn_op_deform(ctx, tau, CKN_INTERPOLATED), normalise);
}

/* By how much the change exceeds the bound without this part of it. */
static double excess_without(ckn_trial *t, ckn_stability s, double part)
{
    ckn_record(t, ckn_excess(s.change, s.bound));
    return s.change - (s.bound - part);
}

/* Each case has one kind of term alone. */
static void drop_each_term(ckn_trial *t)
{
    const ckn_mat x = {5, 1, (double[]){2, -1, 0.5, 0, 1}};
    const ckn_mat shift = {1, 5, (double[]){1, 1, 1, 1, 1}};
    const ckn_mat swap = {1, 5, (double[]){-1, 1, 0, 0, 0}};
    const ckn_stability patches = sides(t, "patch=2," HANDY ",pool=global", x, swap, true);
    const ckn_stability warps =
        sides(t, "patch=2," HANDY " patch=2," HANDY ",pool=global", x, shift, true);
    const ckn_stability pooling = sides(t, "patch=2," HANDY, x, shift, true);

    double least = excess_without(t, patches, column_sum(patches.terms, CKN_TERM_PATCH));
    least = fmin(least, excess_without(t, warps, column_sum(warps.terms, CKN_TERM_WARP)));
    least = fmin(least, excess_without(t, pooling, pooling.pooling_term));
    ckn_record_control(t, 1, least);
}

static void once(ckn_trial *t)
{
    const ckn_mat alternating = {4, 1, (double[]){1, -1, 1, -1}};
    const ckn_mat shift = {1, 4, (double[]){1, 1, 1, 1}};
    const ckn_stability attained = sides(t, "patch=3", alternating, shift, true);
    ckn_record(t, ckn_gap(attained.change, attained.bound));

    const ckn_stability raw = sides(t, "patch=3," HANDY, alternating, shift, false);
    const double change = ckn_recompute(t, "change with P not normalised", raw.change, 2.449, 5e-4);
    ckn_record_control(t, 0, change - ckn_recompute(t, "its bound", raw.bound, 2, 1e-12));
    drop_each_term(t);

    const ckn_stability halved = sides(t, HANDY ",pool=global", ckn_mat_rows(alternating, 0, 2),
                                       (ckn_mat){1, 2, (double[]){0.5, 0.5}}, true);
    ckn_record(t, ckn_excess(halved.change, halved.bound));
    ckn_recompute(t, "change over ‖x‖ under a half-sample shift", halved.change, 0.707, 5e-4);
    ckn_recompute(t, "its bound without e", halved.bound - column_sum(halved.terms, CKN_TERM_MAP),
                  0, 1e-12);
}

const ckn_claim_def ckn_claim_warp_stability = {
    .claim =
        {.id = "warp-stability",
         .where = "Ma, Lemma 1",
         .statement = "‖Ψ(Lx) − Ψ(x)‖ ≤ (Σ‖[P_k A_(k−1), L]‖ + Σ‖[W_k, L]‖ + ‖A_n L − A_n‖) ‖x‖.",
         .method = "Both sides from explicit features under random deformations, rounded and "
                   "interpolated; every term again from dense matrices and a closed form; and "
                   "a case that attains the bound.",
         .control = "P not normalised (2.449 > 2); and the bound without any one of its three "
                    "kinds of term.",
         .scope =
             "The proof's own hypotheses: stride 1, ‖A_k‖ ≤ 1, ‖P_k‖ = 1 (P is divided by the root "
             "of its size) and a non-expansive M_k, here a homogeneous kernel with κ(1) = 1 and "
             "κ′(1) ≤ 1. Its L composes functions on a continuum, so M L = L M. On a grid that is "
             "so for τ of whole samples, and our interpolation breaks it: take x = (1, −1), one "
             "layer with patches of size 1, κ = (1 + t)²/4, the mean as both outputs, and τ = ½. "
             "Then L x = 0, and the change is 0.707 ‖x‖ where the three terms are 0.",
         .symbols =
             "Ψ = A_n M_n P_n A_(n−1) W_(n−1) … A₁ W₁ M₁ P₁ A₀ maps a signal x through n layers, "
             "with A₀ = I here. In layer k, P_k takes patches, M_k maps each to the features of "
             "the patch kernel ‖z‖‖z′‖κ(t), with t the cosine of the patches z and z′, W_k warps "
             "the whole feature map, and A_k pools. L x[u] = x[u − τ(u)] deforms by the "
             "displacement τ, and [B, L] = BL − LB.",
         .addition =
             "For an interpolated τ the bound gains Σ e_k, with e_k = ‖M_k L y − L M_k y‖ at "
             "M_k's input y for the undeformed x.",
         .tolerance = 1e-6},
    .two_controls = true,
    .sharp_length = 7,
    .sharp = "patch=2," HANDY ",pool=taps:0.2:0.8 patch=2,kernel=relu,pool=box:3",
    .family = {.lengths = {4, 9},
               .depths = {1, 3},
               .kernels = {"series:0.25:0.5:0.25 relu exp:1", "series:0.25:0.5:0.25 relu linear",
                           "relu exp:1.3"},
               .filters = CKN_AVERAGING_FILTERS,
               .unit_strides = true},
    .check = check,
    .once = once,
};
