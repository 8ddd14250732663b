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

double ckn_pool_log_condition(ckn_ctx *ctx, ckn_layer layer, bool *full_row_rank)
{
    const ckn_symbol *energy = ckn_pool_energy(
        ctx, ckn_filter_symbol(ctx, layer.pool, layer.length), layer.length, layer.stride);
    const int outputs = energy ? ckn_layer_output(layer) : 0;
    int zeros = 0;
    for (int j = 0; j < outputs; j++)
        zeros += isinf(energy[j].log_size) != 0;
    *full_row_rank = zeros == 0;
    return zeros == outputs ? HUGE_VAL : ckn_symbol_spread(energy, outputs) / 2;
}

double ckn_pool_condition(ckn_ctx *ctx, ckn_layer layer, bool *full_row_rank)
{
    return exp(ckn_pool_log_condition(ctx, layer, full_row_rank));
}
