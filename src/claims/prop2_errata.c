/* The two places where Proposition 2 needs mending. */
#include "claims/proposition.h"

static void check_mended(ckn_trial *t, const ckn_arch *arch)
{
    if (!ckn_has_degrees(t, arch))
        return;
    ckn_record_proposition(t, arch, CKN_MENDED);
    if (t->sharp) {
        const ckn_residuals printed = ckn_check_proposition(t, arch, CKN_AS_PRINTED);
        ckn_record_control(t, 0, fmax(printed.kernel, printed.norm));
    }
}

/* The least of |undo F|^2 over the F that give the same function as this one. */
static double least_penalty(ckn_ctx *ctx, ckn_mat features, ckn_mat undo, ckn_mat f)
{
    const ckn_mat idle = ckn_mat_sum(ctx, ckn_mat_identity(ctx, f.rows), -1,
                                     ckn_mul(ctx, ckn_pinv(ctx, features), features));
    const ckn_mat cost = ckn_mul(ctx, undo, f);
    const ckn_mat change = ckn_mul(ctx, ckn_cut_inverse(ctx, ckn_mul(ctx, undo, idle), 1e-9), cost);
    return pow(
        ckn_mat_norm(ckn_mat_sum(ctx, cost, -1, ckn_mul(ctx, undo, ckn_mul(ctx, idle, change)))),
        2);
}

static void singular_pooling(ckn_trial *t)
{
    enum { N = 4, P = 2, Q = 1, PATCH = 3 }; /* the places of the offsets 1 and 0 in the patch */
    ckn_ctx *ctx = t->ctx;
    const ckn_arch *arch =
        ckn_arch_from_line(ctx, N, "pool=taps:0.25:0.5:0.25 patch=3,kernel=power:2");
    const ckn_signals x = ckn_signals_enumerate(ctx, N, (ckn_mat){1, 3, (double[]){-1, 0, 1}});
    const ckn_mat f = ckn_mat_new(ctx, PATCH * PATCH * N, 1);
    if (!f.data)
        return;

    f.data[(P + PATCH * Q) * N] = 1;
    const ckn_expansion e = ckn_expand(t, arch, CKN_AS_PRINTED);
    const ckn_mat features = ckn_expansion_features(ctx, &e, x);
    const ckn_mat all = ckn_mat_identity(ctx, f.rows);
    const double norm =
        ckn_gram_norm(ctx, ckn_defined_gram(ctx, arch, x), ckn_mul(ctx, features, f), NULL);
    const double printed =
        least_penalty(ctx, features, ckn_undone(ctx, &e, CKN_AS_PRINTED, all), f);
    const double mended = least_penalty(ctx, features, ckn_undone(ctx, &e, CKN_MENDED, all), f);

    ckn_recompute(t, "squared norm", norm, 31.0 / 220, 1e-10);
    ckn_recompute(t, "least printed penalty", printed, 0.044105, 1e-6);
    ckn_recompute(t, "least repaired penalty", mended, norm, 1e-10);
    ckn_record_printed(t, ckn_gap(printed, norm));
}

static double printed_kernel(ckn_trial *t, const ckn_arch *arch, ckn_signals x)
{
    const ckn_expansion e = ckn_expand(t, arch, CKN_AS_PRINTED);
    const ckn_mat features = ckn_expansion_features(t->ctx, &e, x);
    return ckn_mat_dot(features, features);
}

static void gapped_patch(ckn_trial *t)
{
    ckn_ctx *ctx = t->ctx;
    const ckn_signals x = {1, 9, 1, (double[9]){1, 2}};
    const ckn_arch *cubic =
        ckn_arch_from_line(ctx, 9, "pool=taps:0.2:0.6:0.2 patch=0:1:3,kernel=power:3");
    const ckn_arch *quadratic =
        ckn_arch_from_line(ctx, 9, "pool=taps:0.2:0.6:0.2 patch=0:1:3,kernel=power:2");
    if (!ckn_ok(ctx))
        return;

    const double kernel = ckn_recompute(
        t, "K(x, x)", ckn_mat_trace(ckn_defined_gram(ctx, cubic, x)), 46.194624, 1e-9);
    const double printed =
        ckn_recompute(t, "K(x, x) with L_p", printed_kernel(t, cubic, x), 46.231488, 1e-9);
    ckn_record_printed(t, ckn_gap(printed, kernel));

    ckn_record(t, ckn_gap(printed_kernel(t, quadratic, x),
                          ckn_mat_trace(ckn_defined_gram(ctx, quadratic, x))));
    ckn_check_proposition_exactly(t, CKN_MENDED);
}

const ckn_claim_def ckn_claim_prop2_pseudoinverse = {
    .claim =
        {.id = "prop2-pseudoinverse",
         .where = "Bietti, after Prop. 2",
         .statement = "With singular poolings, the penalty of Proposition 2 still gives ‖f‖² "
                      "if pseudo-inverses replace its inverses.",
         .method = "The least repaired penalty against fᵀK⁺f, with singular first poolings.",
         .control = "The printed penalty of a random function, under box:2 and an asymmetric "
                    "second filter.",
         .counterexample =
             "The printed penalty undoes L_p A₁ ⊗ L_q A₁ and then reads the diagonal, but for "
             "a singular A₁ the pseudo-inverse gives back only a projection of the diagonal "
             "matrix, so what lies off the diagonal is never paid for. "
             "Take n = 4, single samples with a linear kernel, the symmetric filter h = (¼, "
             "½, ¼), S₂ = {−1, 0, 1}, A₂ = I and stride 1. With y = A₁x, f(x) = y[−1] y[0] "
             "has squared norm 31/220 = 0.140909, and the least printed penalty over all its "
             "decompositions is 0.044105.",
         .repair = "Invert the whole map: the penalty is Σ ‖(E_pq A₂ᵀ)⁺ G_pq‖².",
         .scope = "Two layers, the second quadratic. The text is right while A₁ has full row rank, "
                  "whatever "
                  "A₂ is and with any stride. The cubic extension and Proposition 3 inherit this "
                  "one slip.",
         .symbols =
             "As in prop2: the penalty is Σ ‖A₂⁺ᵀ diag((L_p A₁ ⊗ L_q A₁)⁺ᵀ G_pq)‖², with A₁, A₂ "
             "the poolings, L_p a shift, G_pq the weights of f on pairs of samples, and ⁺ the "
             "pseudo-inverse.",
         .addition = "The repair.",
         .tolerance = 1e-8},
    .sharp_length = 6,
    .sharp = "pool=box:2 patch=3,kernel=power:2,pool=taps:3:1",
    .family = {.lengths = {4, 6},
               .depths = {2, 2},
               .kernels = {"linear exp:0.6", "power:2"},
               .patches = {"1 2", "1 2 3"},
               .filters = CKN_AVERAGING_FILTERS},
    .check = check_mended,
    .once = singular_pooling,
};

const ckn_claim_def ckn_claim_prop2_shift_sign = {
    .claim =
        {.id = "prop2-shift-sign",
         .where = "Bietti, App. D.2",
         .statement = "Component p of a patch is the feature map shifted by L_p.",
         .method = "The kernel and the least penalty with L_(−p), on even and gapped patches; and "
                   "the quadratic kernel with L_p at stride 1, where the sign does not matter.",
         .control = "L_p on the patch {0, 1} under a stride of 2.",
         .counterexample =
             "Take n = 9, single samples with a linear kernel, the symmetric filter h = (0.2, "
             "0.6, 0.2), S₂ = {0, 1, 3}, a cubic kernel, A₂ = I and stride 1. For x = (1, 2, "
             "0, …, 0), y = A₁x is (0.2, 1, 1.4, 0.4) on the positions −1 to 2. K(x, x) = Σ_u "
             "(Σ_p y[u+p]²)³ is 46.194624, and with y[u−p] it is 46.231488.",
         .hypothesis = "S₂ is a translate of its mirror image, as every contiguous patch is. "
                       "In general component p is L_(−p).",
         .scope =
             "At the paper's stride 1, the sign never matters for Proposition 2, only for the "
             "cubic extension and Proposition 3. Under a later stride it matters unless S₂ = −S₂.",
         .symbols =
             "A patch of y at u has the components y[u + p] for p in S₂, and L_c y[u] = y[u − c].",
         .tolerance = 1e-8},
    .sharp_length = 6,
    .sharp = "pool=taps:1:3 patch=0:1,kernel=power:2,stride=2",
    .family = {.lengths = {4, 8},
               .depths = {2, 2},
               .kernels = {"linear", "power:2"},
               .patches = {"1", "2 0:1:3 -2:1"}},
    .check = check_mended,
    .once = gapped_patch,
};
