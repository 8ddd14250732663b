/* Propositions 2 and 3, and the cubic extension: one check for all three. */
#include "claims/proposition.h"

/* Whether the patch's mirror image is the patch moved by -`centre`. */
static bool mirrors_about(ckn_patch patch, int centre)
{
    int mirrored = 0;
    for (int i = 0; i < patch.size; i++)
        for (int j = 0; j < patch.size; j++)
            mirrored += patch.offsets[i] + patch.offsets[j] == centre;
    return mirrored == patch.size;
}

/* Without a later stride, moving a patch changes nothing, and a last quadratic layer sees only the
 * differences of its offsets. */
static bool ignores_shift_sign(ckn_trial *t, const ckn_arch *arch)
{
    bool harmless = true;
    bool strided = false;
    for (int l = arch->depth - 1; l > 0; l--) {
        const ckn_layer layer = arch->layers[l];
        bool translate = l + 1 == arch->depth && layer.kernel->degree == 2;
        for (int i = 0; i < layer.patch.size; i++)
            translate |=
                mirrors_about(layer.patch, layer.patch.offsets[0] + layer.patch.offsets[i]);
        strided |= layer.stride > 1;
        harmless &= mirrors_about(layer.patch, 0) || (translate && !strided);
    }
    return ckn_applies(t, harmless,
                       "with these patches and strides it needs symmetric patches above the first "
                       "layer; see prop2-shift-sign");
}

static bool has_full_row_rank(ckn_trial *t, const ckn_arch *arch)
{
    bool onto = true;
    for (int l = 0; onto && l + 1 < arch->depth; l++)
        onto = ckn_pool_conditioning(t->ctx, arch->layers[l]).full_row_rank;
    return ckn_applies(t, onto,
                       "it needs inner poolings of full row rank; see prop2-pseudoinverse");
}

static void check(ckn_trial *t, const ckn_arch *arch)
{
    if (!ckn_has_degrees(t, arch) || !ignores_shift_sign(t, arch) || !has_full_row_rank(t, arch))
        return;
    const ckn_residuals residuals = ckn_record_proposition(t, arch, CKN_AS_PRINTED);
    ckn_record_control(t, 0, residuals.wasteful);
    ckn_record_control(t, 1, residuals.unreordered);
}

/* The fixed cases have what random ones seldom reach: ball arithmetic, and many channels. */
static void once_quadratic(ckn_trial *t)
{
    ckn_offer_non_member(t, 7, "pool=taps:1:3 patch=0:1,kernel=power:2,pool=taps:3:1");
    ckn_record_fixed_case(t, 6, "pool=gauss:1.5 patch=3,kernel=power:2,pool=gauss:2");
    ckn_check_solver(t, 6,
                     "patch=2,kernel=exp,pool=gauss:0.6 patch=0:1,kernel=power:2,pool=taps:3:1");
    ckn_check_solver(
        t, 6, "patch=2,kernel=relu,pool=taps:1:3,stride=2 kernel=power:2,pool=taps:1:4,stride=3");
    ckn_check_proposition_exactly(t, CKN_AS_PRINTED);
}

static void once_cubic(ckn_trial *t)
{
    ckn_offer_non_member(t, 5, "pool=taps:1:3 patch=0:1,kernel=power:3,pool=taps:3:1");
    ckn_check_solver(t, 5, "patch=2,kernel=exp,pool=taps:1:3 kernel=power:3,pool=taps:3:1");
    ckn_check_proposition_exactly(t, CKN_AS_PRINTED);
}

static void once_nested(ckn_trial *t)
{
    ckn_offer_non_member(t, 5,
                         "pool=taps:1:3 kernel=power:2,pool=taps:3:1 patch=0:1,kernel=power:2");
    ckn_record_fixed_case(t, 4,
                          "patch=3,kernel=exp,pool=taps:1:3 patch=2,kernel=power:2,pool=taps:4:1 "
                          "patch=2,kernel=power:2,pool=taps:1:2");
    ckn_check_solver(
        t, 6,
        "patch=2,kernel=exp,stride=2 kernel=power:2,pool=taps:3:1 kernel=power:2,pool=taps:1:2");
    ckn_check_proposition_exactly(t, CKN_AS_PRINTED);
}

static const char METHOD[] =
    "Features built from the E operators against the recursion; the distance of a non-member by "
    "both; and the least penalty against fᵀK⁺f and against the norm solver. Under ill-conditioned "
    "filters or with many channels, ‖F‖² stands for the penalty, and ball arithmetic confirms that "
    "on three random parts of G. On fixed cases with a non-linear first layer, the route by "
    "products "
    "against fᵀK⁺f on all signals of signs.";
static const char ADDITION[] =
    "The minimum also ranges over the reorderings of G's indices, which leave f as it is.";
static const char CONTROL[] =
    "The penalty of a decomposition that is not the least; and the minimum "
    "taken without reordering the indices.";

const ckn_claim_def ckn_claim_prop2 = {
    .claim =
        {.id = "prop2",
         .where = "Bietti, Prop. 2",
         .statement =
             "Two layers, quadratic: ‖f‖² is the least penalty of G_pq in the range of E_pq.",
         .method = METHOD,
         .control = CONTROL,
         .scope =
             "Any first layer, and a second with the kernel ⟨z, z′⟩². A₁ has full row rank (see "
             "prop2-pseudoinverse). Under a stride in the second layer, S₂ = −S₂ (see "
             "prop2-shift-sign).",
         .symbols =
             "f(x) = Σ G_pq[u, v](x_u, x_v) over p, q in the second patch S₂ and all positions u, "
             "v. "
             "E_pq y = (L_p A₁ ⊗ L_q A₁)ᵀ diag(y), with A₁, A₂ the poolings and L_p y[u] = y[u − "
             "p]. "
             "The penalty is Σ ‖A₂⁺ᵀ diag((L_p A₁ ⊗ L_q A₁)⁺ᵀ G_pq)‖², for G_pq = E_pq A₂ᵀ F_pq.",
         .addition = ADDITION,
         .tolerance = 1e-8},
    .two_controls = true,
    .sharp_length = 6,
    .sharp = "pool=taps:1:2:4 patch=3,kernel=power:2,pool=taps:3:1,stride=2",
    .family = {.lengths = {4, 7},
               .depths = {2, 2},
               .kernels = {"linear exp:0.6 relu", "power:2"},
               .patches = {"1 2", "1 3 -2:0:2"}},
    .check = check,
    .once = once_quadratic,
};

const ckn_claim_def ckn_claim_prop2_cubic = {
    .claim =
        {.id = "prop2-cubic",
         .where = "Bietti, §3.2 Extensions",
         .statement =
             "The same holds for a cubic second layer, with interactions of three patches.",
         .method = METHOD,
         .control = CONTROL,
         .scope = "As for prop2, with ⟨z, z′⟩³, and S₂ a translate of its mirror image (see "
                  "prop2-shift-sign).",
         .symbols =
             "As in prop2, with three offsets p, q, r and three factors L_p A₁ ⊗ L_q A₁ ⊗ L_r A₁.",
         .addition = ADDITION,
         .tolerance = 1e-8},
    .two_controls = true,
    .sharp_length = 5,
    .sharp = "pool=taps:1:2:4 patch=3,kernel=power:3,pool=taps:3:1",
    .family = {.lengths = {4, 6},
               .depths = {2, 2},
               .kernels = {"linear linear exp:0.6", "power:3"},
               .patches = {"1", "1 3 -1:1"}},
    .check = check,
    .once = once_cubic,
};

const ckn_claim_def ckn_claim_prop3 = {
    .claim =
        {.id = "prop3",
         .where = "Bietti, Prop. 3",
         .statement =
             "Three layers, quadratic: ‖f‖² is the least penalty of G_α in the range of E_α.",
         .method = METHOD,
         .control = CONTROL,
         .scope = "Any first layer, and two more with ⟨z, z′⟩². A₁ and A₂ have full row rank (see "
                  "prop2-pseudoinverse). S₂ is a translate of its mirror image, and under a later "
                  "stride each patch is symmetric (see prop2-shift-sign).",
         .symbols =
             "α = (p, q, r, p′, q′, r′) has p, p′ in the third patch and the rest in the second. "
             "G_α is a function of four positions and their patches. E_α = (L_q A₁ ⊗ L_r A₁ ⊗ "
             "L_q′ A₁ ⊗ L_r′ A₁)ᵀ diag₂ (L_p A₂ ⊗ L_p′ A₂)ᵀ diag A₃ᵀ, where diag₂ doubles both "
             "indices. The penalty undoes these factors in turn.",
         .addition = ADDITION,
         .tolerance = 1e-8},
    .two_controls = true,
    .sharp_length = 4,
    .sharp = "pool=taps:1:2:5 patch=-1:1,kernel=power:2,pool=taps:3:1 "
             "patch=-1:1,kernel=power:2,pool=taps:1:4,stride=2",
    .family = {.lengths = {4, 6},
               .depths = {3, 3},
               .kernels = {"linear linear exp:0.6", "power:2", "power:2"},
               .patches = {"1", "1 -1:1", "1 3 -1:1"}},
    .check = check,
    .once = once_nested,
};
