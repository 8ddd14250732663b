/* The network of Lemma 1: the lemma term by term, and Theorem 4 for each of its W. */
#include "base/text.h"
#include "warp/warping.h"

#include <math.h>

enum { LONGEST = 512 };

static double norm_of(ckn_ctx *ctx, const ckn_op *op)
{
    return ckn_operator_norm(ctx, ckn_op_dense(ctx, op));
}

/* |[P A, L]|, where L moves whole patches on the left. */
static double patch_commutator(ckn_ctx *ctx, ckn_patch patch, const ckn_op *pool,
                               const ckn_op *move)
{
    const ckn_op *pa = ckn_op_compose(ctx, ckn_op_patch(ctx, move->cols, patch), pool);
    const ckn_op *move_patches = ckn_op_tensor(ctx, move, ckn_op_shift(ctx, patch.size, 0));
    return norm_of(ctx, ckn_op_sum(ctx, ckn_op_compose(ctx, pa, move), -1,
                                   ckn_op_compose(ctx, move_patches, pa)));
}

static double apart(ckn_ctx *ctx, ckn_signals a, ckn_signals b)
{
    return ckn_mat_norm(ckn_mat_sum(ctx, ckn_signal(a, 0), -1, ckn_signal(b, 0)));
}

/* M on the batch, and e = |M L y - L M y| for its first member y. */
static ckn_signals map_batch(ckn_ctx *ctx, const ckn_kernel *kernel, ckn_signals patches,
                             const ckn_op *move, double *e)
{
    const ckn_signals moved = ckn_op_apply_each(ctx, move, ckn_signals_slice(patches, 0, 1));
    const ckn_signals maps = ckn_map_positions(ctx, kernel, ckn_signals_join(ctx, moved, patches));
    *e = apart(ctx, maps, ckn_op_apply_each(ctx, move, ckn_signals_slice(maps, 1, 1)));
    return ckn_signals_slice(maps, 1, patches.count);
}

static bool check_length(ckn_ctx *ctx, const ckn_arch *arch)
{
    const int n = ckn_arch_length(arch);
    if (ckn_given(ctx, arch, "architecture") && n > LONGEST) {
        ckn_advise(ctx, CKN_SETTING_RESAMPLE, ckn_format(ctx, "%d", LONGEST));
        ckn_fail(ctx, CKN_ERR_LIMIT,
                 "the length %d is past the limit for explicit stability; use or resample to at "
                 "most %d",
                 n, LONGEST);
    }
    return ckn_ok(ctx);
}

/* The factor that gives P the norm 1. */
static double patch_scale(ckn_layer layer)
{
    return 1 / sqrt(layer.patch.size);
}

static ckn_signals scaled_patches(ckn_ctx *ctx, ckn_patch patch, double scale, ckn_signals maps)
{
    const ckn_mat patches = ckn_signals_mat(ckn_patches(ctx, patch, maps));
    return ckn_mat_signals(ckn_mat_scaled(ctx, scale, patches), maps.length);
}

ckn_stability ckn_stability_with(ckn_ctx *ctx, const ckn_arch *arch, ckn_representers z,
                                 ckn_mat signal, const ckn_op *move, bool normalise_patches)
{
    const int n = ckn_arch_length(arch);
    const ckn_signals x = {1, signal.rows, signal.cols, signal.data};
    if (!check_length(ctx, arch) || !ckn_given(ctx, move, "deformation") ||
        !ckn_signals_check(ctx, x, n))
        return (ckn_stability){0};

    ckn_stability out = {.terms = ckn_mat_new(ctx, arch->depth, CKN_TERMS)};
    const ckn_scope scope = ckn_scope_begin(ctx);
    const double size = ckn_mat_norm(signal);
    const ckn_signals pair = ckn_signals_join(ctx, x, ckn_op_apply_each(ctx, move, x));
    ckn_signals maps = ckn_signals_join(ctx, pair, ckn_representer_signals(ctx, z, x));
    const ckn_op *pool = ckn_op_shift(ctx, n, 0);
    for (int l = 0; l < out.terms.rows; l++) {
        const ckn_layer layer = arch->layers[l];
        const double scale = normalise_patches ? patch_scale(layer) : 1;
        double *terms = ckn_mat_row(out.terms, l);
        terms[CKN_TERM_PATCH] = size * scale * patch_commutator(ctx, layer.patch, pool, move);
        maps = map_batch(ctx, layer.kernel, scaled_patches(ctx, layer.patch, scale, maps), move,
                         &terms[CKN_TERM_MAP]);
        if (l + 1 < arch->depth) {
            const ckn_mat representers = ckn_representer_rows(ctx, z, ckn_signals_mat(maps));
            terms[CKN_TERM_WARP] = size * ckn_warp_commutator(ctx, representers, move);
            maps = ckn_warp_maps(ctx, representers, maps);
        }
        pool = ckn_op_pool(ctx, n, layer.pool, 1);
        maps = ckn_op_apply_each(ctx, pool, maps);
        out.bound += terms[CKN_TERM_PATCH] + terms[CKN_TERM_WARP] + terms[CKN_TERM_MAP];
        ckn_progress(ctx, "stability", (l + 1.0) / arch->depth);
    }
    out.pooling_term =
        size * norm_of(ctx, ckn_op_sum(ctx, ckn_op_compose(ctx, pool, move), -1, pool));
    out.bound += out.pooling_term;
    out.change = apart(ctx, maps, ckn_signals_slice(maps, 1, 1));
    ckn_scope_end(ctx, scope);
    return ckn_ok(ctx) ? out : (ckn_stability){0};
}

ckn_stability ckn_stability_of(ckn_ctx *ctx, const ckn_arch *arch, ckn_representers z,
                               ckn_mat signal, const ckn_op *move)
{
    return ckn_stability_with(ctx, arch, z, signal, move, true);
}

bool ckn_stability_holds(ckn_stability sides, ckn_mat signal)
{
    /* Features that factor a Gram matrix carry the root of its rounding error. */
    const double feature_rounding = 1e-7;
    return signal.data && sides.change <= sides.bound + feature_rounding * ckn_mat_norm(signal);
}

static void put_sides(double *row, ckn_commutator_sides s)
{
    /* Both sides come from the same representers, so only their last digits are in doubt. */
    const double rounding = 1e-12 * s.r_norm;
    row[CKN_COMMUTATOR_NORM] = s.commutator;
    row[CKN_COMMUTATOR_BOUND] = s.bound;
    row[CKN_COMMUTATOR_WITHIN] = isfinite(s.bound) && s.commutator <= s.bound + rounding;
    row[CKN_COMMUTATOR_GRID_BOUND] = s.mass_term + s.lipschitz_term;
    row[CKN_COMMUTATOR_R_NORM] = s.r_norm;
    row[CKN_COMMUTATOR_LIPSCHITZ] = s.lipschitz;
}

ckn_mat ckn_commutator_bounds(ckn_ctx *ctx, const ckn_arch *arch, ckn_representers z, ckn_mat tau,
                              ckn_sampling sampling)
{
    const int n = ckn_arch_length(arch);
    if (check_length(ctx, arch) && ckn_mat_check(ctx, tau, "displacement") &&
        ckn_mat_size(tau) != n)
        ckn_fail(ctx, CKN_ERR_INPUT,
                 "the displacement has %d values; give one for each of the %d positions",
                 ckn_mat_size(tau), n);
    if (!ckn_signals_check(ctx, z.plus, n))
        return (ckn_mat){0};

    const ckn_scope scope = ckn_scope_begin(ctx);
    const ckn_mat rows = ckn_mat_new(ctx, arch->depth - 1, CKN_COMMUTATOR_LIPSCHITZ + 1);
    ckn_signals maps = ckn_representer_signals(ctx, z, z.plus);
    for (int l = 0; l < rows.rows; l++) {
        const ckn_layer layer = arch->layers[l];
        maps = ckn_map_positions(ctx, layer.kernel,
                                 scaled_patches(ctx, layer.patch, patch_scale(layer), maps));
        const ckn_mat representers = ckn_representer_rows(ctx, z, ckn_signals_mat(maps));
        put_sides(ckn_mat_row(rows, l), ckn_commutator_sides_of(ctx, representers, tau, sampling));

        maps = ckn_op_apply_each(ctx, ckn_op_pool(ctx, n, layer.pool, 1),
                                 ckn_warp_maps(ctx, representers, maps));
        ckn_progress(ctx, "commutators", (l + 1.0) / rows.rows);
    }
    return ckn_scope_keep(ctx, scope, rows);
}

static void add_breaches(ckn_ctx *ctx, ckn_text *text, ckn_layer layer, int number, int n)
{
    const double slack = 1 + 1e-12;
    const ckn_kernel *kernel = layer.kernel;
    const ckn_symbol *symbol = ckn_filter_symbol(ctx, layer.pool, n);
    double gain = 0;
    for (int k = 0; symbol && k < n; k++)
        gain = fmax(gain, exp(symbol[k].log_size));
    if (gain > slack)
        ckn_text_add(text, "layer %d: ‖A‖ = %.4g is above 1\n", number, gain);
    if (ckn_kernel_homogeneity(kernel) > 1) {
        ckn_text_add(text, "layer %d: %s is not homogeneous, so M expands large patches\n", number,
                     kernel->text);
        return;
    }
    if (fabs(ckn_kappa(kernel, 1) - 1) > slack - 1)
        ckn_text_add(text, "layer %d: κ(1) = %.4g is not 1\n", number, ckn_kappa(kernel, 1));
    if (ckn_kappa_slope(kernel) > slack)
        ckn_text_add(text, "layer %d: κ′(1) = %.4g is above 1 for %s, so M can expand distances\n",
                     number, ckn_kappa_slope(kernel), kernel->text);
}

const char *ckn_stability_hypotheses(ckn_ctx *ctx, const ckn_arch *arch, bool *covered)
{
    if (!ckn_given(ctx, arch, "architecture") || !ckn_given(ctx, covered, "place for the verdict"))
        return "";
    const ckn_scope scope = ckn_scope_begin(ctx);
    ckn_text text = ckn_text_new(ctx);
    for (int l = 0; l < arch->depth; l++)
        add_breaches(ctx, &text, arch->layers[l], l + 1, ckn_arch_length(arch));
    *covered = text.size == 0;
    for (int l = 0; l < arch->depth; l++) {
        const ckn_layer layer = arch->layers[l];
        if (layer.stride > 1)
            ckn_text_add(&text, "layer %d: the stride %d is not 1; it is taken as 1 here\n", l + 1,
                         layer.stride);
        if (layer.patch.size > 1)
            ckn_text_add(&text, "layer %d: ‖P‖ = √%d is above 1; P is divided by it here\n", l + 1,
                         layer.patch.size);
    }
    return ckn_scope_keep_text(ctx, scope, ckn_text_bytes(&text).data);
}
