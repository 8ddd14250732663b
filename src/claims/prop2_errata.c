/* The two places where Proposition 2 needs mending. */
#include "claims/proposition.h"

static const ckn_reading PRINTED = {.sign = 1};
static const ckn_reading MENDED = {.sign = -1, .repaired = true};

static void check_mended(ckn_trial *t, const ckn_arch *arch)
{
    if (!ckn_has_degrees(t, arch, 2, 2))
        return;
    const ckn_residuals residuals = ckn_check_proposition(t, arch, MENDED);
    ckn_record(t, fmax(residuals.kernel, residuals.norm));
    if (t->sharp) {
        const ckn_residuals printed = ckn_check_proposition(t, arch, PRINTED);
        ckn_record_control(t, 0, fmax(printed.kernel, printed.norm));
    }
}

static void singular_pooling(ckn_trial *t)
{
    ckn_ctx *ctx = t->ctx;
    const ckn_arch *arch = ckn_arch_from_line(ctx, 4, "pool=box:2 patch=3,kernel=power:2");
    const int pq[] = {1, 0};
    const ckn_op *e = ckn_op_interaction(ctx, ckn_layer_pool(ctx, ckn_arch_layer(arch, 0)), 2, pq);
    const ckn_mat g = ckn_op_apply(ctx, e, (ckn_mat){4, 1, (double[]){1, 0, 0, 0}});
    if (!ckn_ok(ctx))
        return;
    const double printed = ckn_recompute(t, "printed penalty",
                                         ckn_penalty(ctx, arch, PRINTED, pq, g), 21.0 / 64, 1e-12);
    const double mended =
        ckn_recompute(t, "repaired penalty", ckn_penalty(ctx, arch, MENDED, pq, g), 1, 1e-12);
    ckn_record_printed(t, ckn_gap(printed, mended));
}

static void asymmetric_patch(ckn_trial *t)
{
    const ckn_arch *arch = ckn_arch_from_line(t->ctx, 6, ckn_claim_prop2_shift_sign.sharp);
    const ckn_arch *symmetric =
        ckn_arch_from_line(t->ctx, 6, "pool=taps:1:3 patch=3,kernel=power:2,stride=2");
    if (!ckn_ok(t->ctx))
        return;
    const double gap = ckn_check_proposition(t, arch, PRINTED).kernel;
    ckn_measure(t, "relative error of the printed kernel", gap);
    ckn_record_printed(t, gap);
    ckn_record(t, ckn_check_proposition(t, symmetric, PRINTED).kernel);
    ckn_check_proposition_exactly(t, ckn_claim_prop2_shift_sign.family, -1);
}

const ckn_claim_def ckn_claim_prop2_pseudoinverse = {
    .claim = {.id = "prop2-pseudoinverse",
              .where = "Bietti, after Prop. 2",
              .statement =
                  "With singular poolings, pseudo-inverses take the place of the inverses.",
              .method = "The least repaired penalty against fᵀK⁺f, with singular first poolings.",
              .control = "The printed penalty, on a first pooling that has lost row rank.",
              .counterexample = "With box:2, n = 4, p = 1, q = 0 and F = δ, the printed penalty is "
                                "21/64 and ‖F‖² is 1.",
              .repair = "Invert the whole map: the penalty is ‖(E_pq A₂ᵀ)⁺ G_pq‖².",
              .tolerance = 1e-8},
    .controls = 1,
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
    .claim = {.id = "prop2-shift-sign",
              .where = "Bietti, App. D.2",
              .statement = "Component p of a patch is the feature map shifted by L_p.",
              .method = "The kernel and the least penalty with L_(−p), on even and gapped patches; "
                        "and the kernel with L_p on a symmetric patch.",
              .control = "L_p on the patch {0, 1}.",
              .counterexample = "S₂ = {0, 1} with stride 2 gives another kernel.",
              .hypothesis = "S₂ is symmetric. In general component p is L_(−p).",
              .tolerance = 1e-8},
    .controls = 1,
    .sharp_length = 6,
    .sharp = "pool=taps:1:3 patch=0:1,kernel=power:2,stride=2",
    .family = {.lengths = {4, 8},
               .depths = {2, 2},
               .kernels = {"linear", "power:2"},
               .patches = {"1", "2 0:1:3 -2:1"}},
    .check = check_mended,
    .once = asymmetric_patch,
};
