#include "claims/table.h"

#include <string.h>

static const ckn_claim_def *const CLAIMS[] = {
    &ckn_claim_feature_map,
    &ckn_claim_fourier_inverse,
    &ckn_claim_prop1,
    &ckn_claim_prop1_global,
    &ckn_claim_prop1_sphere,
    &ckn_claim_prop1_real,
    &ckn_claim_sobolev,

    &ckn_claim_prop2,
    &ckn_claim_prop2_support,
    &ckn_claim_prop2_pseudoinverse,
    &ckn_claim_prop2_shift_sign,
    &ckn_claim_prop2_cubic,
    &ckn_claim_prop3,
    &ckn_claim_loewner,
    &ckn_claim_localized,
    &ckn_claim_warp_kernel,
    &ckn_claim_warp_linear,
    &ckn_claim_warp_nonexpansive,
    &ckn_claim_warp_stability,
    &ckn_claim_warp_commutator,
    &ckn_claim_warp_gradient,
    &ckn_claim_cnn_membership,
    &ckn_claim_cnn_norm_bound,
    &ckn_claim_warp_norm_increase,
};

const ckn_claim *ckn_claim_at(int index)
{
    return index >= 0 && index < CKN_LENGTH(CLAIMS) ? &CLAIMS[index]->claim : NULL;
}

const ckn_claim *ckn_claim_find(ckn_ctx *ctx, const char *id)
{
    if (!ckn_given(ctx, id, "claim's id"))
        return NULL;
    for (int i = 0; i < CKN_LENGTH(CLAIMS); i++)
        if (strcmp(CLAIMS[i]->claim.id, id) == 0)
            return &CLAIMS[i]->claim;
    ckn_fail(ctx, CKN_ERR_INPUT, "there is no claim '%.60s'; use an id from the list of claims",
             id);
    return NULL;
}
