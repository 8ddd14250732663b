#include "experiments.h"

const experiment *experiment_at(int index)
{
    static const experiment *const all[] = {
        &figure2,         &filter_spectra,  &interaction_spectra,
        &patch_spectra,   &norm_pooling,    &norm_distance,
        &norm_position,   &norm_depth,      &motif_pairs,
        &pair_distance,   &smoothness,      &pooling_buys,
        &two_invariances, &inclusions,      &five_kernels,
        &table1_costs,    &figure3_exact,   &warp_spectrum,
        &warp_stability,  &warp_gradient,   &warp_learning,
        &figure3,         &table1,          &table2,
        &table3,          &table4,          &table5,
        &table6,          &learning_curves,
    };
    return index >= 0 && index < CKN_LENGTH(all) ? all[index] : NULL;
}

const ckn_arch *layers(ckn_ctx *ctx, int length, const char *first, const char *second,
                       const char *third)
{
    const char *const texts[] = {first, second, third};
    return ckn_arch_parse(ctx, length, third ? 3 : second ? 2 : 1, texts);
}

ckn_cell norm_cell(ckn_ctx *ctx, const ckn_arch *arch, const ckn_function *f)
{
    enum { DIGITS = 5 };
    const ckn_answer *answer = ckn_norm_solve(ctx, arch, f, NULL);
    return answer ? ckn_member_cell(answer, answer->norm.squared, DIGITS) : ckn_no_value(0);
}

ckn_price_cells price_cells(ckn_ctx *ctx, const ckn_arch *arch, const ckn_function *f, double error)
{
    enum { DIGITS = 3 };
    const ckn_answer *answer =
        ckn_norm_solve(ctx, arch, f, &(ckn_norm_options){.within = error, .seed = 1});
    return answer ? ckn_cells_of_price(*answer->within.items, DIGITS) : (ckn_price_cells){0};
}

const char *paper_layer(ckn_ctx *ctx, int patch, const char *kernel, int pooling)
{
    return ckn_format(ctx, "patch=%d,kernel=%s,pool=ckn:%d,stride=%d", patch, kernel, pooling,
                      pooling);
}
