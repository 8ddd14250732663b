#include "claims/table.h"

static ckn_mat explicit_gram(ckn_ctx *ctx, const ckn_arch *arch, ckn_signals x)
{
    const ckn_mat psi = ckn_signals_mat(ckn_feature_map(ctx, arch, x));
    return ckn_mul_nt(ctx, psi, psi);
}

static const ckn_arch *with_mirrored_patch(ckn_ctx *ctx, const ckn_arch *arch)
{
    ckn_arch wrong = *arch;
    ckn_patch *patch = &wrong.layers[0].patch;
    int *offsets = CKN_NEW(ctx, int, patch->size);
    for (int i = 0; offsets && i < patch->size; i++)
        offsets[i] = -patch->offsets[i];
    patch->offsets = offsets;
    return ckn_arch_of(ctx, ckn_arch_length(arch), wrong.depth, wrong.layers);
}

static void check(ckn_trial *t, const ckn_arch *arch)
{
    ckn_ctx *ctx = t->ctx;
    if (!ckn_short_enough(t, arch, 256))
        return;
    const int n = ckn_arch_length(arch);
    const bool alphabet = n <= 5 && ckn_rng_int(t->rng, 0, 1);
    const ckn_signals x =
        alphabet ? ckn_draw_signs(t, 32, n) : ckn_draw_signals(t, 5, n, ckn_rng_int(t->rng, 1, 2));
    const ckn_mat gram = ckn_defined_gram(ctx, arch, x);
    const ckn_mat psi = ckn_signals_mat(ckn_feature_map(ctx, arch, x));
    ckn_compare_matrices(t, "⟨Ψx, Ψy⟩", ckn_mul_nt(ctx, psi, psi), "K(x, y)", gram);
    ckn_record(t, ckn_mat_gap(ckn_gram_plain(ctx, arch, CKN_GRAM_KERNEL, x, NULL), gram));
    ckn_record(t, ckn_mat_gap(ckn_gram_quietly(ctx, arch, CKN_GRAM_KERNEL, x, NULL), gram));
    const ckn_decompositions f = ckn_draw_function(t, psi);
    ckn_compare(t, "least ‖F‖²", ckn_mat_dot(f.least, f.least), "fᵀK⁺f",
                ckn_gram_norm(ctx, gram, f.values, NULL));
    if (t->sharp)
        ckn_record_control(
            t, 0, ckn_mat_gap(explicit_gram(ctx, with_mirrored_patch(ctx, arch), x), gram));
}

/* Random cases may miss a filter or a kernel, so one architecture has each. */
static const char *const EVERY_KIND[] = {
    "patch=2,kernel=exp:0.8,pool=ckn:2 patch=2,kernel=relu,pool=gauss:0.9,stride=2 "
    "patch=2,kernel=poly:3,pool=box:2",
    "patch=3,kernel=series:1:2:0.5,pool=gauss:1.2:2 kernel=power:2,pool=taps:1:3 "
    "patch=2,kernel=exp,pool=global"};

static void once(ckn_trial *t)
{
    for (int i = 0; i < CKN_LENGTH(EVERY_KIND); i++) {
        const ckn_arch *arch = ckn_arch_from_line(t->ctx, 6, EVERY_KIND[i]);
        if (arch)
            check(t, arch);
    }
    ckn_check_solver(t, 6, "patch=2,kernel=exp,pool=taps:1:2:4,stride=2");
    ckn_check_solver(t, 6, "pool=taps:3:1,stride=2 patch=2,kernel=power:2,pool=taps:1:4");
    ckn_check_solver(t, 6, "patch=2,kernel=exp,pool=taps:3:1 patch=2,pool=taps:1:2:4,stride=3");
    ckn_check_solver(t, 5, "patch=0:2,kernel=relu,pool=taps:3:1 patch=2,pool=taps:1:3");

    const ckn_family whole = {.lengths = {4, 7},
                              .depths = {2, 2},
                              .kernels = {"linear power:2", "power:2"},
                              .filters = CKN_WHOLE_FILTERS};
    for (int i = 0; i < 3; i++) {
        const ckn_arch *arch = ckn_draw_arch(t, whole);
        const ckn_signals x = ckn_draw_integer_signals(t, 4, ckn_arch_length(arch));
        ckn_record_exact(t, explicit_gram(t->ctx, arch, x),
                         ckn_gram_plain(t->ctx, arch, CKN_GRAM_KERNEL, x, NULL));
    }
}

const ckn_claim_def ckn_claim_feature_map = {
    .claim =
        {.id = "feature-map",
         .where = "Bietti, eq. 1, Thm 4",
         .statement = "K(x, y) = ⟨Ψx, Ψy⟩, and a function's norm is that of its least F.",
         .method = "Ψ from explicit P, M and A, the plain recursion and the banded one, "
                   "against a recursion with its own taps and κ; the least ‖F‖² from an SVD "
                   "of the features, and each route of the norm solver, against fᵀK⁺f.",
         .control = "The first patch mirrored.",
         .scope =
             "Any architecture. exp and relu have exact finite features on finitely many patches, "
             "which is what is used.",
         .symbols = "Ψ = A_L M_L P_L … A₁ M₁ P₁, where P takes patches, M maps each by the patch "
                    "kernel's features, and A pools. f(x) = ⟨F, Ψx⟩. In fᵀK⁺f, f is the vector of "
                    "values on the check's signals and K⁺ the pseudo-inverse of their Gram matrix.",
         .tolerance = 1e-8},
    .sharp_length = 6,
    .sharp = "patch=0:1:3,kernel=exp,pool=taps:1:2:4,stride=2 patch=2,kernel=relu,pool=taps:3:1",
    .family = {.lengths = {4, 7}, .depths = {1, 3}},
    .check = check,
    .once = once,
};
