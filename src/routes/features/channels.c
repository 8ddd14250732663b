#include "routes/features/channels.h"
#include "base/linalg.h"

#include <math.h>

ckn_cut_layer ckn_cut_layer_of(ckn_ctx *ctx, ckn_layer layer)
{
    ckn_cut_layer cut = {.layer = layer, .pool = ckn_op_dense(ctx, ckn_layer_pool(ctx, layer))};
    const ckn_mat spectrum =
        ckn_kernel_spectrum(ctx, layer.kernel, layer.patch.size, CKN_HIGHEST_CUT + 1);
    double count = 0;
    for (int l = 0; l <= CKN_HIGHEST_CUT; l++) {
        cut.eigenvalues[l] = l < spectrum.rows ? CKN_AT(spectrum, l, 0) : 0;
        count += cut.eigenvalues[l] > 0 ? CKN_AT(spectrum, l, 1) : 0;
        cut.counts[l] = count;
    }
    return cut;
}

int ckn_channel_degree(const ckn_cut_layer *cut, int channel)
{
    int degree = 0;
    while (cut->counts[degree] <= channel)
        degree++;
    return degree;
}

double ckn_trace_beyond(const ckn_cut_layer *cut, int degree)
{
    const double whole = ckn_kappa(cut->layer.kernel, 1);
    double within = 0;
    double listed = 0;
    for (int l = 0; l <= CKN_HIGHEST_CUT; l++)
        *(l <= degree ? &within : &listed) +=
            cut->eigenvalues[l] * (cut->counts[l] - (l > 0 ? cut->counts[l - 1] : 0));

    /* The difference holds the degrees that are not listed, unless it is only rounding. */
    const double rounding = 1e-12;
    return (whole - within > rounding * whole ? whole - within : listed) / whole;
}

/* Homogeneous harmonic polynomials in the first few samples of a patch, a row each, with a column
 * for each patch. They are orthonormal on the unit sphere of those samples. */
typedef struct {
    ckn_mat values;
    int *degrees;
} harmonics;

/* The recurrence t P_i = b_(i+1) P_(i+1) + b_i P_(i-1) of the polynomials that are orthonormal
 * under the weight (1 - t^2)^alpha. */
static double recurrence(int i, double alpha)
{
    if (i < 2)
        return i / sqrt(2 * alpha + 3);
    return sqrt(i * (i + 2 * alpha) / (pow(2 * i + 2 * alpha, 2) - 1));
}

/* Multiplies each harmonic by Gegenbauer polynomials in one more sample t. `squares` is the squared
 * norm of all the `dimension` samples so far. */
static harmonics extend(ckn_ctx *ctx, harmonics before, int dimension, int degree, const double *t,
                        const double *squares)
{
    int count = 0;
    for (int h = 0; h < before.values.rows; h++)
        count += degree - before.degrees[h] + 1;
    const harmonics after = {ckn_mat_new(ctx, count, before.values.cols), CKN_NEW(ctx, int, count)};
    if (!ckn_ok(ctx))
        return (harmonics){0};

    for (int h = 0, row = 0; h < before.values.rows; h++) {
        const int own = before.degrees[h];
        const double alpha = own + (dimension - 3) / 2.0;
        double scale = 1;
        for (int i = 0; i < own; i++)
            scale *= sqrt((dimension + 2.0 * i) / (dimension + 2.0 * i - 1));

        for (int i = 0; own + i <= degree; i++, row++) {
            double *out = ckn_mat_row(after.values, row);
            const double *last = i > 0 ? out - after.values.cols : ckn_mat_row(before.values, h);
            const double *earlier = i > 1 ? last - after.values.cols : last;
            const double up = i > 0 ? 1 / recurrence(i, alpha) : scale;
            const double down = i > 0 ? recurrence(i - 1, alpha) : 0;
            for (int p = 0; p < after.values.cols; p++)
                out[p] = up * (i > 0 ? t[p] * last[p] - down * squares[p] * earlier[p] : last[p]);
            after.degrees[row] = own + i;
        }
    }
    return after;
}

/* A row for each sample of the patch and a column for each position and signal, with the patches
 * divided by their norms, which go to `norms`. */
static ckn_mat unit_patches(ckn_ctx *ctx, ckn_patch patch, ckn_signals x, double *norms)
{
    const ckn_mat z = ckn_mat_new(ctx, patch.size, x.length * x.count);
    for (int p = 0; p < z.cols; p++) {
        for (int i = 0; i < patch.size; i++) {
            const int u = ckn_wrap(p / x.count + patch.offsets[i], x.length);
            CKN_AT(z, i, p) = x.data[p % x.count * x.length + u];
            norms[p] += CKN_AT(z, i, p) * CKN_AT(z, i, p);
        }
        norms[p] = sqrt(norms[p]);
        for (int i = 0; i < patch.size && norms[p] > 0; i++)
            CKN_AT(z, i, p) /= norms[p];
    }
    return z;
}

ckn_mat ckn_channels_on(ckn_ctx *ctx, const ckn_cut_layer *cut, int degree, ckn_signals x)
{
    const int patches = x.length * x.count;
    const ckn_mat phi = ckn_mat_new(ctx, (int)cut->counts[degree] * x.length, x.count);
    const ckn_scope scope = ckn_scope_begin(ctx);
    double *squares = CKN_NEW(ctx, double, patches);
    harmonics all = {ckn_mat_new(ctx, 2, patches), CKN_NEW(ctx, int, 2)};
    const ckn_mat z = unit_patches(ctx, cut->layer.patch, x, all.values.data);
    if (!all.degrees || !ckn_ok(ctx)) {
        ckn_scope_end(ctx, scope);
        return (ckn_mat){0};
    }

    /* One sample has the harmonics 1 and z, and every channel carries the patch's norm. */
    all.degrees[1] = 1;
    for (int p = 0; p < z.cols; p++)
        CKN_AT(all.values, 1, p) = all.values.data[p] * z.data[p];
    for (int i = 0; i < z.rows && ckn_ok(ctx); i++) {
        for (int p = 0; p < patches; p++)
            squares[p] += CKN_AT(z, i, p) * CKN_AT(z, i, p);
        if (i > 0)
            all = extend(ctx, all, i + 1, degree, ckn_mat_row(z, i), squares);
    }

    double *out = phi.data;
    for (int l = 0; l <= degree && ckn_ok(ctx); l++)
        for (int h = 0; h < all.values.rows && cut->eigenvalues[l] > 0; h++) {
            const double root = sqrt(cut->eigenvalues[l]);
            for (int p = 0; all.degrees[h] == l && p < patches; p++)
                *out++ = root * CKN_AT(all.values, h, p);
        }
    ckn_scope_end(ctx, scope);
    return phi;
}

ckn_mat ckn_pooled_channels_on(ckn_ctx *ctx, const ckn_cut_layer *cut, int degree, ckn_signals x)
{
    const int channels = (int)cut->counts[degree];
    const ckn_mat pooled = ckn_mat_new(ctx, channels * cut->pool.rows, x.count);
    const ckn_scope scope = ckn_scope_begin(ctx);
    const ckn_mat phi = ckn_channels_on(ctx, cut, degree, x);
    for (int a = 0; a < channels && ckn_ok(ctx); a++)
        ckn_mat_put(ctx, pooled, a * cut->pool.rows, 0,
                    ckn_mul(ctx, cut->pool, ckn_mat_rows(phi, a * x.length, x.length)));
    ckn_scope_end(ctx, scope);
    return pooled;
}
