#include "claims/table.h"

/* h[s (w - p) - u] h[s (w - q) - v] */
static ckn_mat bump(ckn_ctx *ctx, ckn_layer layer, int w, int p, int q)
{
    const ckn_mat a = ckn_defined_pooling(ctx, layer);
    const int m = layer.length / layer.stride;
    return ckn_mul_tn(ctx, ckn_mat_rows(a, ckn_wrap(w - p, m), 1),
                      ckn_mat_rows(a, ckn_wrap(w - q, m), 1));
}

static void check(ckn_trial *t, const ckn_arch *arch)
{
    ckn_ctx *ctx = t->ctx;
    if (!ckn_short_enough(t, arch, 512))
        return;
    const ckn_layer layer = arch->layers[0];
    const int n = layer.length;
    const int m = ckn_layer_output(layer);
    const int pq[] = {t->sharp ? 4 : ckn_rng_int(t->rng, -4, 4), ckn_rng_int(t->rng, -2, 2)};
    const int w = ckn_rng_int(t->rng, 0, m - 1);
    const ckn_op *e = ckn_op_interaction(ctx, ckn_layer_pool(ctx, layer), 2, pq);
    const ckn_mat dirac = ckn_mat_as_column(ckn_mat_rows(ckn_mat_identity(ctx, m), w, 1));
    const ckn_mat response = ckn_mat_reshape(ckn_op_apply(ctx, e, dirac), n, n);
    ckn_compare_matrices(t, "an entry of E_pq δ_w", response, "the product of two taps",
                         bump(ctx, layer, w, pq[0], pq[1]));
    ckn_record_control(t, 0, ckn_mat_gap(response, bump(ctx, layer, w, -pq[0], -pq[1])));

    const int width = ckn_filter_taps(ctx, layer.pool, n).count;
    const ckn_mat g =
        ckn_mat_reshape(ckn_op_apply(ctx, e, ckn_mat_random(ctx, t->rng, m, 1, 1)), n, n);
    for (int u = 0; layer.stride == 1 && u < g.rows; u++)
        for (int v = 0; v < n; v++)
            if (ckn_distance(u, v, n) >= width)
                ckn_record(t, fabs(CKN_AT(g, ckn_wrap(u - pq[0], n), ckn_wrap(v - pq[1], n))));
}

const ckn_claim_def ckn_claim_prop2_support = {
    .claim = {.id = "prop2-support",
              .where = "Bietti, Fig. 2",
              .statement =
                  "E_pq δ_w is a bump at (s(w − p), s(w − q)), so G_pq lives near one diagonal.",
              .method =
                  "The operator's response against the product of two shifted filters; and, at "
                  "stride 1, zeros beyond the filter's width.",
              .control = "The bump at (s(w + p), s(w + q)).",
              .scope = "Any filter and stride; the zeros are checked at stride 1.",
              .symbols = "δ_w is 1 at w and 0 elsewhere, and s is the first layer's stride; "
                         "otherwise as in prop2.",
              .addition = "The bump's place under a stride.",
              .tolerance = 1e-13},
    .sharp_length = 17,
    .sharp = "pool=taps:1:2:4",
    .family = {.lengths = {7, 24}, .depths = {1, 1}},
    .check = check,
};
