#include "experiments.h"

const experiment *experiment_at(int index)
{
    static const experiment *const all[] = {
        &figure2,        &filter_spectra,  &interaction_spectra,
        &patch_spectra,  &norm_pooling,    &norm_distance,
        &norm_position,  &norm_depth,      &warp_spectrum,
        &warp_stability, &warp_gradient,   &warp_learning,
        &figure3,        &table1,          &table2,
        &table3,         &table4,          &table5,
        &table6,         &learning_curves,
    };
    return index >= 0 && index < COUNT(all) ? all[index] : NULL;
}

const ckn_arch *layers(ckn_ctx *ctx, int length, const char *first, const char *second,
                       const char *third)
{
    const char *const texts[] = {first, second, third};
    return ckn_arch_parse(ctx, length, third ? 3 : second ? 2 : 1, texts);
}

void set_point(ckn_mat points, int row, double x, double y)
{
    if (row >= points.rows)
        return;
    CKN_AT(points, row, 0) = x;
    CKN_AT(points, row, 1) = y;
}

const char *from_log10(ckn_ctx *ctx, double exponent, int digits)
{
    if (fabs(exponent) < 300 || isinf(exponent))
        return ckn_format(ctx, "%.*g", digits, pow(10, exponent));
    return ckn_format(ctx, "%.*fe%+.0f", digits - 1, pow(10, exponent - floor(exponent)),
                      floor(exponent));
}

const char *norm_point(ckn_ctx *ctx, ckn_mat points, int row, double x, ckn_norm norm)
{
    set_point(points, row, x,
              norm.membership == CKN_INSIDE ? norm.log10_norm_squared : (double)NAN);
    if (norm.membership != CKN_INSIDE)
        return norm.membership == CKN_OUTSIDE ? "outside" : "undetermined";
    return from_log10(ctx, norm.log10_norm_squared, norm.digits < 5 ? norm.digits : 5);
}
