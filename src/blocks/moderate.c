#include "blocks/moderate.h"

#include <math.h>

/* What counts as moderate: a width whose gains stay above 0.1; rates around that of exp:0.6; and
 * values of few digits within a factor of ten. */
static const double MODERATE_SIGMA = 0.7;
enum { LEAST_RATE = 2, MOST_RATE = 6, MODERATE_RATIO = 10, MODERATE_WHOLE = 100 };
/* Letters are moderate when they are sixtieths of the largest, and a sixth of it apart. */
enum { LETTER_GRID = 60, LETTER_RATIO = 6 };

/* Values between 1 and 2 that obey no small algebraic relation. */
static double generic(int index)
{
    return 1.5 + 0.5 * sin(1 + index * (index + M_SQRT2));
}

static const double *generic_like(ckn_ctx *ctx, const double *values, int count)
{
    double *out = CKN_NEW(ctx, double, count);
    for (int i = 0; out && i < count; i++)
        out[i] = values[i] == 0 ? 0 : generic(i);
    return out;
}

static bool spread_over(const double *values, int count, double ratio)
{
    for (int i = 0; i < count; i++)
        for (int j = 0; j < count; j++)
            if (values[j] != 0 && fabs(values[i]) > ratio * fabs(values[j]))
                return true;
    return false;
}

static const ckn_filter *moderate_filter(ckn_ctx *ctx, const ckn_filter *filter)
{
    ckn_filter moderate = *filter;
    const int radius = filter->width / 2;
    if (filter->kind == CKN_FILTER_GAUSS)
        moderate.sigma = MODERATE_SIGMA;
    if (filter->kind == CKN_FILTER_CUT_GAUSS && radius > 0)
        moderate.sigma = radius / M_SQRT2;
    if (filter->taps && (!ckn_filter_is_decimal(filter, MODERATE_WHOLE) ||
                         spread_over(filter->taps, filter->width, MODERATE_RATIO)))
        moderate.taps = generic_like(ctx, filter->taps, filter->width);
    if (moderate.sigma == filter->sigma && moderate.taps == filter->taps)
        return filter;
    ckn_filter *copy = CKN_NEW(ctx, ckn_filter, 1);
    if (copy)
        *copy = moderate;
    return copy;
}

static const ckn_kernel *moderate_kernel(ckn_ctx *ctx, const ckn_kernel *kernel)
{
    if (kernel->kind == CKN_KERNEL_EXP && (kernel->rate < LEAST_RATE || kernel->rate > MOST_RATE))
        return ckn_kernel_parse(ctx, "exp:0.6");
    if (!kernel->series || !spread_over(kernel->series, kernel->degree + 1, MODERATE_RATIO))
        return kernel;
    ckn_kernel *copy = CKN_NEW(ctx, ckn_kernel, 1);
    if (copy) {
        *copy = *kernel;
        copy->series = generic_like(ctx, kernel->series, kernel->degree + 1);
    }
    return copy;
}

const ckn_arch *ckn_moderate_arch(ckn_ctx *ctx, const ckn_arch *arch, const ckn_tail *tail)
{
    ckn_arch *moderate = CKN_NEW(ctx, ckn_arch, 1);
    if (!moderate)
        return NULL;
    *moderate = *arch;
    bool changed = false;
    for (int l = 0; l <= tail->first; l++) {
        ckn_layer *layer = &moderate->layers[l];
        layer->kernel = moderate_kernel(ctx, layer->kernel);
        if (l < tail->first)
            layer->pool = moderate_filter(ctx, layer->pool);
        changed |= layer->kernel != arch->layers[l].kernel || layer->pool != arch->layers[l].pool;
    }
    return changed ? moderate : arch;
}

const ckn_alphabet *ckn_moderate_alphabet(ckn_ctx *ctx, const ckn_alphabet *given)
{
    const ckn_mat alphabet = given->letters;
    const int letters = ckn_mat_size(alphabet);
    const double largest = ckn_mat_max(alphabet);
    double closest = HUGE_VAL;
    bool whole = true;
    for (int i = 0; i < letters; i++) {
        for (int j = 0; j < i; j++)
            closest = fmin(closest, fabs(alphabet.data[i] - alphabet.data[j]));
        const double steps = LETTER_GRID * alphabet.data[i] / largest;
        whole &= fabs(steps - round(steps)) < 1e-13 * fabs(steps) || steps == 0;
    }
    if (whole && largest <= LETTER_RATIO * closest)
        return given;

    const ckn_mat moderate = ckn_mat_new(ctx, 1, letters);
    for (int i = 0; i < moderate.cols; i++) {
        const int step = i / 2;
        if (given->opposite && given->opposite[i] < i)
            moderate.data[i] = -moderate.data[given->opposite[i]];
        else if (alphabet.data[i] != 0)
            moderate.data[i] = (i % 2 ? 1 : -1) * (step + generic(i) / 2);
    }
    return ckn_alphabet_new(ctx, moderate);
}
