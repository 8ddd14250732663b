/* Plain routes that several claims compare against. */
#include "claims/trial.h"

double ckn_gram_norm(ckn_ctx *ctx, ckn_mat gram, ckn_mat f, double *distance)
{
    const ckn_eigen eigen = ckn_mat_eigen(ctx, gram);
    const ckn_mat c = ckn_mul(ctx, eigen.vectors, ckn_mat_as_column(f));
    const int rank = ckn_rank(eigen.values, 1e-10);
    double norm = ckn_ok(ctx) ? 0 : (double)NAN;
    double outside = 0;
    for (int i = 0; i < c.rows; i++)
        if (i < rank)
            norm += c.data[i] * c.data[i] / eigen.values.data[i];
        else
            outside += c.data[i] * c.data[i];
    if (distance)
        *distance = outside == 0 ? 0 : outside / ckn_mat_dot(f, f);
    return norm;
}

ckn_mat ckn_cut_inverse(ckn_ctx *ctx, ckn_mat a, double level)
{
    const ckn_svd svd = ckn_svd_of(ctx, a);
    return ckn_svd_inverse(ctx, svd, ckn_rank(svd.values, level));
}

ckn_mat ckn_projected(ckn_ctx *ctx, ckn_svd svd, double level, ckn_mat f)
{
    const ckn_mat basis = ckn_mat_rows(svd.right, 0, ckn_rank(svd.values, level));
    return ckn_mul_tn(ctx, basis, ckn_mul(ctx, basis, f));
}

ckn_conditioning ckn_pool_conditioning(ckn_ctx *ctx, ckn_layer layer)
{
    const ckn_symbol *energy = ckn_pool_energy(
        ctx, ckn_filter_symbol(ctx, layer.pool, layer.length), layer.length, layer.stride);
    const int outputs = energy ? ckn_layer_output(layer) : 0;
    int zeros = 0;
    for (int j = 0; j < outputs; j++)
        zeros += isinf(energy[j].log_size) != 0;
    return (ckn_conditioning){zeros == outputs ? HUGE_VAL : ckn_symbol_spread(energy, outputs) / 2,
                              zeros == 0};
}

ckn_mat ckn_dense_warp(ckn_ctx *ctx, ckn_mat z)
{
    const ckn_mat identity = ckn_mat_identity(ctx, z.cols);
    return ckn_symmetric_power(ctx, ckn_mat_sum(ctx, identity, 1, ckn_mul_tn(ctx, z, z)), 0, -0.5);
}
