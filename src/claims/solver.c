/* Every route of the norm solver against f^T K^+ f from the definition, on all signals. */
#include "claims/trial.h"
#include "spectral/products.h"

#include <cknlab/norm.h>

void ckn_check_solver(ckn_trial *t, int length, const char *layers)
{
    enum { LONGEST = 6, DIGITS = 9 };
    static const ckn_norm_options ways[] = {
        {sizeof *ways, .route = CKN_ROUTE_ENUMERATION},
        {sizeof *ways, .route = CKN_ROUTE_WINDOW},
        {sizeof *ways, .route = CKN_ROUTE_WINDOW, .digits = DIGITS},
        {sizeof *ways, .route = CKN_ROUTE_PRODUCTS},
        {sizeof *ways, .route = CKN_ROUTE_PRODUCTS, .digits = DIGITS}};
    ckn_ctx *ctx = t->ctx;
    const ckn_mat letters = {1, 2, (double[]){-1, 1}};
    const ckn_arch *arch = ckn_arch_from_line(ctx, length, layers);
    const ckn_signals x = ckn_signals_enumerate(ctx, length, letters);
    const ckn_mat values = ckn_mat_random(ctx, t->rng, x.count, 1, 1);
    double outside = 0;
    const ckn_mat gram = ckn_defined_gram(ctx, arch, x);
    const double nearest = ckn_gram_norm(ctx, gram, values, &outside);
    const double mean_kernel = ckn_mat_trace(gram) / x.count;

    ckn_function *f = ckn_function_new(ctx, ckn_alphabet_new(ctx, letters));
    ckn_function_add(ctx, f, ckn_min(length, LONGEST), (const int[LONGEST]){0, 1, 2, 3, 4, 5},
                     values);
    for (int i = 0; i < CKN_LENGTH(ways); i++) {
        if (ways[i].route == CKN_ROUTE_PRODUCTS && !(arch && ckn_has_products(arch)))
            continue;
        const ckn_answer *answer = ckn_norm_solve(ctx, arch, f, &ways[i]);
        if (!answer)
            return;

        const ckn_membership known = outside > DBL_EPSILON ? CKN_OUTSIDE : CKN_INSIDE;
        ckn_record(t, answer->norm.membership != known);
        ckn_record(t, fabs(answer->norm.distance - sqrt(outside)));
        ckn_record(t, ckn_gap(pow(10, answer->norm.log10_norm_squared), nearest));
        ckn_record(t, ckn_gap(pow(10, answer->log10_nearest_complexity), nearest * mean_kernel));
    }
}
