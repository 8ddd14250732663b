/* Every claim, in the order of the papers. */
#ifndef CKN_CLAIMS_TABLE_H
#define CKN_CLAIMS_TABLE_H

#include "claims/trial.h"

extern const ckn_claim_def ckn_claim_feature_map, ckn_claim_fourier_inverse, ckn_claim_prop1,
    ckn_claim_prop1_global, ckn_claim_sobolev, ckn_claim_prop1_sphere, ckn_claim_prop1_real,
    ckn_claim_prop2, ckn_claim_prop2_support, ckn_claim_prop2_pseudoinverse,
    ckn_claim_prop2_shift_sign, ckn_claim_prop2_cubic, ckn_claim_prop3, ckn_claim_loewner,
    ckn_claim_localized, ckn_claim_warp_kernel, ckn_claim_warp_linear, ckn_claim_warp_nonexpansive,
    ckn_claim_warp_stability, ckn_claim_warp_commutator, ckn_claim_warp_gradient,
    ckn_claim_cnn_membership, ckn_claim_cnn_norm_bound, ckn_claim_warp_norm_increase;

#endif
