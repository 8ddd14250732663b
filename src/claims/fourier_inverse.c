#include "claims/table.h"

/* Under this share of the largest, a singular value is a zero of the symbol. */
static const double ZERO = 1e-10;

static void check(ckn_trial *t, const ckn_arch *arch)
{
    enum { LONGEST_PAIR = 32 };
    ckn_ctx *ctx = t->ctx;
    for (int l = 0; l < arch->depth && ckn_short_enough(t, arch, 1024); l++) {
        const ckn_layer layer = arch->layers[l];
        const double condition = exp(ckn_pool_conditioning(ctx, layer).log_ratio);
        if (!ckn_resolves(
                t, condition < 1e6,
                "a filter is too ill-conditioned for the dense inverse to serve as a check"))
            return;
        const ckn_op *pool = ckn_layer_pool(ctx, layer);
        const ckn_op *by_fft = ckn_op_pinv(ctx, pool);
        const ckn_mat dense = ckn_cut_inverse(ctx, ckn_defined_pooling(ctx, layer), ZERO);
        ckn_compare_matrices(t, "an entry of A⁺ by the FFT", ckn_op_dense(ctx, by_fft), "by an SVD",
                             dense);
        if (t->sharp)
            ckn_record_control(
                t, 0, ckn_mat_gap(ckn_op_dense(ctx, ckn_op_transpose(ctx, by_fft)), dense));
        if (layer.length > LONGEST_PAIR || condition > 1e3)
            continue;
        /* (L_p A (x) L_q A)^+T = L_p A^+T (x) L_q A^+T */
        const int shifts[] = {ckn_rng_int(t->rng, 1, 3), -1};
        const ckn_op *pair = ckn_op_shifted_product(ctx, pool, 2, shifts);
        const ckn_op *inverse =
            ckn_op_shifted_product(ctx, ckn_op_transpose(ctx, by_fft), 2, shifts);
        ckn_record(t, ckn_mat_gap(ckn_op_dense(ctx, ckn_op_transpose(ctx, inverse)),
                                  ckn_cut_inverse(ctx, ckn_op_dense(ctx, pair), ZERO)));
    }
}

const ckn_claim_def ckn_claim_fourier_inverse = {
    .claim =
        {.id = "fourier-inverse",
         .where = "Bietti, §3.1, §3.2",
         .statement = "A and L_pA ⊗ L_qA are inverted by dividing by the filter's symbol.",
         .method = "The inverse from the symbol and an FFT against an SVD of the dense matrix, "
                   "with strides and singular filters.",
         .control = "The symbol conjugated, which inverts the mirrored filter.",
         .scope = "Filters that are well enough conditioned for a dense inverse to check them.",
         .symbols =
             "A y[w] = Σ_u h[s w − u] y[u] pools with the filter h and the stride s. Its symbol "
             "is h's discrete Fourier transform, and L_p y[u] = y[u − p].",
         .addition = "Strides and singular filters, where the inverse is a pseudo-inverse.",
         .tolerance = 1e-8},
    .sharp_length = 7,
    .sharp = "pool=taps:1:2:4",
    .family = {.lengths = {4, 11}, .depths = {1, 1}},
    .check = check,
};
