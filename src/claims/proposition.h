/* The common form of Propositions 1 to 3: f = sum_alpha <G_alpha, Phi(x)> with G_alpha = E_alpha
 * F_alpha, where Phi(x) is a tensor power of the first layer's features. */
#ifndef CKN_CLAIMS_PROPOSITION_H
#define CKN_CLAIMS_PROPOSITION_H

#include "base/ball.h"
#include "claims/table.h"

enum { CKN_DEEPEST_PROPOSITION = 3, CKN_MOST_INDICES = 6 };

/* As printed, the offset p has the shift L_p, and the penalty undoes E_alpha factor by factor.
 * Mended, it has L_(-p), and E_alpha is inverted as a whole. */
typedef enum { CKN_AS_PRINTED, CKN_MENDED } ckn_reading;

/* expansion.c: the operators E_alpha, and the features and penalties that they give. */
typedef struct {
    const ckn_arch *arch;
    ckn_reading reading;
    int count, outputs; /* of alpha, and of the last pooling */
    ckn_mat columns;    /* all the E_alpha side by side */
} ckn_expansion;

/* The number of factors in Phi. */
int ckn_proposition_order(const ckn_arch *arch);
void ckn_alpha_at(const ckn_expansion *e, int index, int alpha[CKN_MOST_INDICES]);
/* Without columns, and with the case set aside, when they would be too large. */
ckn_expansion ckn_expand(ckn_trial *t, const ckn_arch *arch, ckn_reading reading);
/* The first layer's features, before its pooling. */
ckn_signals ckn_first_features(ckn_ctx *ctx, const ckn_arch *arch, ckn_signals x);
/* The Kronecker product of so many copies. */
ckn_mat ckn_tensor_power(ckn_ctx *ctx, ckn_mat factor, int copies);
/* A row for each signal, with every E_alpha^T Phi(x). */
ckn_mat ckn_expansion_features(ckn_ctx *ctx, const ckn_expansion *e, ckn_signals phi);
/* The Gram matrix of those rows, without forming them. */
ckn_mat ckn_expansion_gram(ckn_ctx *ctx, const ckn_expansion *e, ckn_signals phi);
/* F has a row for each column of the expansion. The result's squared norm is the penalty of its G.
 */
ckn_mat ckn_undone(ckn_ctx *ctx, const ckn_expansion *e, ckn_reading penalty, ckn_mat f);

/* ball_penalty.c */
typedef struct {
    const ckn_arch *arch;
    slong bits;
    arb_srcptr forward[CKN_DEEPEST_PROPOSITION]; /* A, by rows */
    arb_srcptr undoing[CKN_DEEPEST_PROPOSITION]; /* A^+T, of the same shape */
} ckn_ball_poolings;

/* For poolings whose conditions, one for each factor, multiply to this. Without bits, and with the
 * case set aside, when that takes too long. */
ckn_ball_poolings ckn_ball_poolings_of(ckn_trial *t, const ckn_arch *arch, double log_condition);
/* The printed penalty of G = E_alpha f for one column f; NaN when the balls leave it open. */
double ckn_ball_penalty(ckn_ctx *ctx, const ckn_ball_poolings *p, const int *alpha, ckn_mat f);

/* proposition.c: the residuals of one case. */
typedef struct {
    double kernel;      /* features from the E_alpha against the recursion */
    double norm;        /* membership, and the least penalty against f^T K^+ f */
    double wasteful;    /* a control: the penalty of another decomposition */
    double unreordered; /* a control: the minimum without reordering the indices; sharp case only */
    double penalty, by_gram; /* the two sides of `norm` */
    double outside; /* the relative squared distance of a random function, where one was offered */
} ckn_residuals;

/* For one layer, for two with a power kernel above, or for three with power:2 above. */
ckn_residuals ckn_check_proposition(ckn_trial *t, const ckn_arch *arch, ckn_reading reading);
/* The same, with its residuals recorded and its two sides shown. */
ckn_residuals ckn_record_proposition(ckn_trial *t, const ckn_arch *arch, ckn_reading reading);
/* The same as printed, on an architecture that must not be set aside. */
ckn_residuals ckn_record_fixed_case(ckn_trial *t, int length, const char *layers);
/* The same on one that must leave a random function outside its space. */
void ckn_offer_non_member(ckn_trial *t, int length, const char *layers);
/* The kernel identity on small whole numbers, in the claim's family. */
void ckn_check_proposition_exactly(ckn_trial *t, ckn_reading reading);

/* Sets the case aside unless it has the depth and the upper kernels of the claim's family. */
bool ckn_has_degrees(ckn_trial *t, const ckn_arch *arch);

#endif
