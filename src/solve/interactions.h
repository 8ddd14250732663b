/* A member under two layers, of which the second is power:2, is
 *
 *     sum_ab sum_uv G_ab[u, v] phi_a(x_u) phi_b(x_v),   G_ab = A_1^T H_ab A_1,
 *
 * with phi the first layer's features. H_ab holds A_2^T F_pq on the diagonal of each pair (p, q),
 * so G_ab is the sum of the bumps of Bietti's Figure 2 that the member uses. */
#ifndef CKN_SOLVE_INTERACTIONS_H
#define CKN_SOLVE_INTERACTIONS_H

#include "solve/problem.h"

typedef struct {
    int channels;
    ckn_mat pool;   /* A_1 */
    ckn_mat pooled; /* H_ab in the row a * channels + b */
} ckn_interactions;

/* Whether the architecture has this form, and so many channels leave the map small enough. */
bool ckn_has_interactions(const ckn_arch *arch, double channels);
/* All zeros. */
ckn_interactions ckn_interactions_new(ckn_ctx *ctx, const ckn_arch *arch, int channels);
/* G_ab */
ckn_mat ckn_interaction_weights(ckn_ctx *ctx, const ckn_interactions *all, int a, int b);
/* The root of sum_ab G_ab[u, v]^2. */
ckn_mat ckn_interaction_map(ckn_ctx *ctx, const ckn_interactions *all);

/* For a problem whose rows are terms. phi has a row for each word of the first patch. */
bool ckn_terms_have_interactions(const ckn_arch *arch, const ckn_alphabet *alphabet);
ckn_interactions ckn_interactions_of_terms(ckn_ctx *ctx, const ckn_problem *problem,
                                           const ckn_solution *ridge, ckn_mat *phi);

#endif
