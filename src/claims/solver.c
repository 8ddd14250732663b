/* Every route of the norm solver against f^T K^+ f from the definition, on all signals. */
#include "claims/trial.h"
#include "function/function.h"
#include "routes/products/products.h"

#include <cknlab/norm.h>

void ckn_check_solver(ckn_trial *t, int length, const char *layers)
{
    enum { DIGITS = 9 };
    static const ckn_norm_options ways[] = {{.route = CKN_ROUTE_ENUMERATION},
                                            {.route = CKN_ROUTE_WINDOW},
                                            {.route = CKN_ROUTE_WINDOW, .digits = DIGITS},
                                            {.route = CKN_ROUTE_PRODUCTS},
                                            {.route = CKN_ROUTE_PRODUCTS, .digits = DIGITS}};
    ckn_ctx *ctx = t->ctx;
    const ckn_mat letters = {1, 2, (double[]){-1, 1}};
    const ckn_arch *arch = ckn_arch_from_line(ctx, length, layers);
    const ckn_signals x = ckn_signals_enumerate(ctx, length, letters);
    const ckn_mat values = ckn_mat_random(ctx, t->rng, x.count, 1, 1);
    double outside = 0;
    const ckn_mat gram = ckn_defined_gram(ctx, arch, x);
    const double nearest = ckn_gram_norm(ctx, gram, values, &outside);
    const double mean_kernel = ckn_mat_trace(gram) / x.count;

    const ckn_function *f = ckn_function_of_values(ctx, letters, length, values);
    for (int i = 0; i < CKN_LENGTH(ways); i++) {
        if (ways[i].route == CKN_ROUTE_PRODUCTS && !(arch && ckn_has_products(arch)))
            continue;
        const ckn_answer *answer = ckn_norm_solve(ctx, arch, f, &ways[i]);
        if (!answer)
            return;

        const ckn_membership known = outside > DBL_EPSILON ? CKN_OUTSIDE : CKN_INSIDE;
        ckn_record(t, answer->norm.membership != known);
        ckn_record(t, fabs(pow(10, answer->norm.distance.log10_value) - sqrt(outside)));
        ckn_record(t, ckn_gap(pow(10, answer->norm.nearest.log10_value), nearest));
        ckn_record(t,
                   ckn_gap(pow(10, answer->nearest_complexity.log10_value), nearest * mean_kernel));
    }
}
