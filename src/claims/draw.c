/* Random architectures, signals and functions. */
#include "base/text.h"
#include "claims/trial.h"

#include <string.h>

static const char *one_of(ckn_trial *t, const char *choices)
{
    const ckn_words words = ckn_split(t->ctx, choices, ' ');
    return words.count ? words.items[ckn_rng_int(t->rng, 0, words.count - 1)] : "";
}

static const char *draw_filter(ckn_trial *t, ckn_family family)
{
    if (family.filters)
        return one_of(t, family.filters);
    if (ckn_rng_int(t->rng, 0, 1))
        return one_of(t, "dirac box:2 box:3 gauss:0.6 gauss:0.8:2 ckn:1 global");
    const int first = ckn_rng_int(t->rng, -2, 2);
    return ckn_format(t->ctx, "taps:%d:%d:1", first, ckn_rng_int(t->rng, 3, 5));
}

const ckn_arch *ckn_draw_arch(ckn_trial *t, ckn_family family)
{
    static const char any_kernel[] = "linear power:2 poly:2 poly:3 exp:0.6 relu series:1:2:0.5";
    const int length = ckn_rng_int(t->rng, family.lengths[0], family.lengths[1]);
    const int depth = ckn_rng_int(t->rng, family.depths[0], family.depths[1]);
    ckn_text text = ckn_text_new(t->ctx);
    for (int l = 0, n = length; l < depth; l++) {
        const char *patch = one_of(t, family.patches[l] ? family.patches[l] : "1 2 3 0:2 -1:0:2");
        const char *kernel = one_of(t, family.kernels[l] ? family.kernels[l] : any_kernel);
        const char *filter = draw_filter(t, family);
        const int stride = ckn_rng_int(t->rng, 1, family.unit_strides ? 1 : 3);
        ckn_text_add(&text, "%spatch=%s,kernel=%s,pool=%s", l ? " " : "", patch, kernel, filter);
        if (strcmp(filter, "global") == 0) {
            n = 1;
        } else if (n % stride == 0) {
            ckn_text_add(&text, ",stride=%d", stride);
            n /= stride;
        }
    }
    return ckn_arch_from_line(t->ctx, length, ckn_text_bytes(&text).data);
}

ckn_signals ckn_draw_signals(ckn_trial *t, int count, int length, int channels)
{
    return ckn_mat_signals(ckn_mat_random(t->ctx, t->rng, count, length * channels, 1), length);
}

ckn_signals ckn_draw_integer_signals(ckn_trial *t, int count, int length)
{
    return ckn_mat_signals(ckn_mat_random_integers(t->ctx, t->rng, count, length, 1), length);
}

ckn_signals ckn_draw_signs(ckn_trial *t, int most, int length)
{
    if (pow(2, length) <= most)
        return ckn_signals_enumerate(t->ctx, length, (ckn_mat){1, 2, (double[]){-1, 1}});
    const ckn_signals x = ckn_draw_signals(t, most, length, 1);
    for (int i = 0; i < x.count * length; i++)
        x.data[i] = copysign(1, x.data[i]);
    return x;
}

/* A Gram matrix squares the condition number, so weak directions would only test rounding. */
ckn_decompositions ckn_draw_function(ckn_trial *t, ckn_mat features)
{
    ckn_ctx *ctx = t->ctx;
    const ckn_svd svd = ckn_svd_of(ctx, features);
    const ckn_mat any = ckn_mat_random(ctx, t->rng, features.cols, 1, 1);
    const ckn_mat least = ckn_projected(ctx, svd, 3e-3, any);
    const ckn_mat idle = ckn_mat_sum(ctx, any, -1, ckn_projected(ctx, svd, 1e-13, any));
    return (ckn_decompositions){least, ckn_mat_sum(ctx, least, 1, idle),
                                ckn_mul(ctx, features, least)};
}
