/* Each table of the recursion has the errors |dC[u, v]| <= error[u] size'[v] + size[u] error'[v],
 * where the primes belong to the other signal. Patches, kernels and pooling all keep that form. The
 * patch norms come from the packed signals, and everything is in the units of their tables. */
#include "kernel/gram_error.h"
#include "kernel/band/runner.h"
#include "kernel/cancellation.h"

#include <math.h>

static const double ROUNDING = DBL_EPSILON / 2;

/* Each signal bears half of an entry's roundings. These are its share of those in a cosine, and of
 * those in kappa beside a polynomial's terms. */
enum { IN_COSINE = 4, IN_KAPPA = 8 };

typedef struct {
    double size, error;
} bound;

typedef struct {
    const ckn_band_plan *plan;
    const ckn_band_plan *unsigned_plan; /* its taps do not cancel where they wrap */
    const double *pack;                 /* the signal's lane */
    size_t lanes;
    bound *input, *mapped; /* by position, before and after a layer's kernel */
    double worst_norm;     /* the largest relative error of a patch norm so far */
} tracker;

static double packed(const tracker *t, size_t start, int u)
{
    return t->pack[(start + (size_t)u) * t->lanes];
}

/* The factor on the patch norms, before they were raised to the kernel's homogeneity. */
static double scale_of(const tracker *t, const ckn_band_stage *stage)
{
    int largest = 0;
    for (int u = 1; u < stage->length; u++)
        largest =
            packed(t, stage->weight_at, u) > packed(t, stage->weight_at, largest) ? u : largest;

    const double weight = packed(t, stage->weight_at, largest);
    const double root = pow(weight, 1.0 / ckn_kernel_homogeneity(stage->kernel));
    return weight > 0 ? root * packed(t, stage->inverse_at, largest) : 1;
}

/* The patch at u, with the error of its norm. That is the root of the squared norm's error where
 * pooling has cancelled the patch, and it also bounds the error of the inner products. */
static bound patch_at(tracker *t, const ckn_band_stage *stage, int u)
{
    double sizes = 0;
    double errors = 0;
    for (int p = 0; p < stage->patch_size; p++) {
        const int v = u + stage->patch[p];
        const bound b = t->input[v < stage->length ? v : v - stage->length];
        sizes += b.size * b.size;
        errors += b.error * b.error;
    }
    if (sizes == 0)
        return (bound){0, 0};

    const double inverse = packed(t, stage->inverse_at, u);
    const double norm = inverse > 0 ? 1 / inverse : 0;
    const double of_square = 2 * sqrt(sizes * errors) + stage->patch_size * ROUNDING * sizes;
    const double least_square = norm * norm - of_square;
    const double of_norm =
        least_square > 0 ? of_square / (norm + sqrt(least_square)) : sqrt(of_square);
    if (of_norm > t->worst_norm * norm)
        t->worst_norm = fmin(1, of_norm / norm);
    return (bound){sqrt(sizes) + of_norm, of_norm};
}

/* r r' kappa(d / (r r')) has the slope kappa' in the inner product d, and kappa - t kappa' in each
 * norm, which is at most kappa'(1) - kappa(1) + 2 kappa(0). A power of d has none in the norms. */
static void map_patches(tracker *t, const ckn_band_stage *stage)
{
    const ckn_kernel *kernel = stage->kernel;
    const double top = ckn_kappa(kernel, 1);
    const double slope = ckn_kappa_slope(kernel);
    const double in_norm =
        kernel->kind == CKN_KERNEL_POWER ? 0 : slope - top + 2 * ckn_kappa(kernel, 0);
    const double gain = (slope + in_norm) / top;
    const double rounding =
        (IN_COSINE * slope / top + IN_KAPPA + ckn_max(0, kernel->degree)) * ROUNDING;
    const int degree = ckn_kernel_homogeneity(kernel);
    const double scale = scale_of(t, stage);

    for (int u = 0; u < stage->length; u++) {
        const bound patch = stage->rows[u].taps > 0 ? patch_at(t, stage, u) : (bound){0, 0};
        const double scaled = scale * patch.size;
        const double size = sqrt(top) * (degree == 1 ? scaled : pow(scaled, degree));
        t->mapped[u] =
            (bound){size, size == 0 ? 0 : size * (gain * patch.error / patch.size + rounding)};
    }
}

static void pool(const tracker *t, int l)
{
    const ckn_band_stage *stage = &t->unsigned_plan->stages[l];
    const ckn_taps h = stage->taps;
    const double unit = ldexp(1, stage->tap_exponent - t->plan->stages[l].tap_exponent);
    const double rounding = (2 * h.count + 2) * ROUNDING; /* the sum, and the taps themselves */

    for (int w = 0; w < stage->outputs; w++) {
        bound sum = {0, 0};
        int u = ckn_wrap((long)stage->stride * w - h.first, stage->length);
        for (int i = 0; i < h.count; i++, u = (u > 0 ? u : stage->length) - 1) {
            sum.size += h.values[i] * t->mapped[u].size;
            sum.error += h.values[i] * t->mapped[u].error;
        }
        t->input[w] = (bound){unit * sum.size, unit * (sum.error + rounding * sum.size)};
    }
}

static bound track(tracker *t)
{
    const ckn_band_plan *plan = t->plan;
    t->worst_norm = 0;
    for (int u = 0; u < plan->stages[0].length; u++) {
        double square = 0;
        for (int c = 0; c < plan->channels; c++)
            square += pow(packed(t, 0, u * plan->channels + c), 2);
        t->input[u] = (bound){sqrt(square), (1 + plan->channels / 2.0) * ROUNDING * sqrt(square)};
    }

    for (int l = 0; l < plan->depth; l++) {
        map_patches(t, &plan->stages[l]);
        pool(t, l);
    }

    const int outputs = plan->stages[plan->depth - 1].outputs;
    bound squares = {0, 0};
    for (int w = 0; w < outputs; w++) {
        squares.size += pow(t->input[w].size, 2);
        squares.error += pow(t->input[w].error, 2);
    }
    const double size = sqrt(squares.size);
    const double error = sqrt(squares.error) + outputs * ROUNDING / 2 * size;
    if (!plan->tangent)
        return (bound){size, error};

    /* The tangent kernel sums depth + 1 terms of that size, and each layer multiplies them by the
     * step kernel, whose error is the root of its cosine's. */
    const double root = sqrt(plan->depth + 1);
    const double of_steps = plan->depth * sqrt(t->worst_norm + CKN_PARALLEL);
    return (bound){root * size, root * (error + of_steps * size)};
}

const ckn_signal_error *ckn_gram_errors(ckn_ctx *ctx, const ckn_arch *arch, ckn_gram_kind kind,
                                        ckn_signals x)
{
    ckn_signal_error *errors = CKN_NEW(ctx, ckn_signal_error, x.count);
    const ckn_scope scope = ckn_scope_begin(ctx);
    const ckn_band_runner runner =
        ckn_band_runner_new(ctx, ckn_band_engine_at(0), arch, kind, x.channels);
    ckn_band_expect(&runner, "rounding errors", ckn_band_packs(&runner, x.count));
    const ckn_packed packs = ckn_band_pack(ctx, &runner, x);
    tracker t = {.plan = runner.plan,
                 .unsigned_plan =
                     ckn_band_plan_new(ctx, ckn_arch_unsigned(ctx, arch), kind, x.channels),
                 .input = CKN_NEW(ctx, bound, x.length),
                 .mapped = CKN_NEW(ctx, bound, x.length)};

    for (int i = 0; i < x.count && ckn_proceed(ctx); i++) {
        t.lanes = (size_t)runner.engine->lanes;
        t.pack =
            packs.data + (size_t)i / t.lanes * t.plan->pack_size * t.lanes + (size_t)i % t.lanes;
        const bound b = track(&t);
        const double past_any_double = 4 * DBL_MAX_EXP;
        errors[i] = (ckn_signal_error){
            b.size, b.error,
            (int)fmax(-past_any_double, fmin(past_any_double, packs.exponents[i]))};
    }
    ckn_scope_end(ctx, scope);
    return ckn_ok(ctx) ? errors : NULL;
}
