/* The common form of Propositions 1 to 3: f = sum_alpha <G_alpha, Phi(x)> with G_alpha = E_alpha
 * F_alpha, where Phi(x) is a tensor power of the first layer's features. */
#ifndef CKN_CLAIMS_PROPOSITION_H
#define CKN_CLAIMS_PROPOSITION_H

#include "claims/table.h"

typedef struct {
    int sign;      /* 1 takes L_p for the offset p, as printed; -1 takes L_(-p) */
    bool repaired; /* the penalty inverts E_alpha as a whole, not factor by factor */
} ckn_reading;

/* The residuals of one case. */
typedef struct {
    double kernel;      /* features from the E_alpha against the recursion */
    double norm;        /* membership, and the least penalty against f^T K^+ f */
    double wasteful;    /* a control: the penalty of another decomposition */
    double unreordered; /* a control: the minimum without reordering the indices; sharp case only */
} ckn_residuals;

/* For one layer, for two with a power kernel above, or for three with power:2 above. */
ckn_residuals ckn_check_proposition(ckn_trial *t, const ckn_arch *arch, ckn_reading reading);
/* The kernel identity on small whole numbers. */
void ckn_check_proposition_exactly(ckn_trial *t, ckn_family family, int sign);
/* The penalty of G, for the index alpha. */
double ckn_penalty(ckn_ctx *ctx, const ckn_arch *arch, ckn_reading reading, const int *alpha,
                   ckn_mat g);

/* These set the case aside when it breaks the hypothesis. */
bool ckn_has_degrees(ckn_trial *t, const ckn_arch *arch, int depth, int degree);
bool ckn_has_symmetric_patches(ckn_trial *t, const ckn_arch *arch);
bool ckn_has_full_row_rank(ckn_trial *t, const ckn_arch *arch);

#endif
