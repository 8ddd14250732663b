/* One RKHS against another, for all functions at once. The first lies in the second, with
 * |f|_2^2 <= c |f|_1^2 for every f, exactly when c K_2 - K_1 is positive semi-definite
 * (N. Aronszajn, Theory of Reproducing Kernels). */
#ifndef CKNLAB_INCLUSION_H
#define CKNLAB_INCLUSION_H

#include <cknlab/norm.h>

/* All zeros gives the defaults, and so does NULL. */
typedef struct {
    int digits; /* as for a norm, and so is only_float64 */
    ckn_gram_kind first_kind, second_kind;
    bool only_float64;
} ckn_inclusion_options;

typedef struct {
    /* Of the first space, the second and their intersection; negative where it is undetermined. */
    int dimensions[3];
    /* The squared norm under the second over that under the first, on the intersection. They are
     * unknown where that holds only 0. */
    ckn_value least, most;
} ckn_intersection;

typedef struct {
    ckn_membership first_in_second, second_in_first;
    ckn_intersection whole;
    const char *least_text, *most_text; /* in decimal, as a norm's text is */
    ckn_value traces[2];                /* E K(x, x) */
    ckn_value least_complexity_ratio, most_complexity_ratio;

    /* Formulas for ckn_function_of_formula, or NULL. Their coefficients are rounded, so where a
     * space ties coefficients together they lie at a tiny distance from it. */
    const char *least_function, *most_function, *only_in_first, *only_in_second;

    /* Both kernels commute with the shifts by `step`. Entry j is for the functions of j or -j
     * cycles per signal, modulo length / step. */
    int step, frequencies;
    const ckn_intersection *by_frequency;

    ckn_route routes[2];
    int bits;           /* of the arithmetic; 53 for float64 */
    bool certified;     /* ball arithmetic has proven every dimension */
    const char *domain; /* such as "signals of −1 and 1" */
    const char *doubt;  /* what is undetermined or vague, and why; "" where nothing is */
    ckn_setting remedy;
    double remedy_seconds; /* roughly how long that would take; 0 where it is not known */
} ckn_inclusion;

/* For two architectures of one length, on the signals over a finite alphabet. Fails with
 * CKN_ERR_LIMIT where no exact route fits one of them. */
CKN_API const ckn_inclusion *ckn_inclusion_of(ckn_ctx *ctx, const ckn_arch *first,
                                              const ckn_arch *second, const ckn_alphabet *alphabet,
                                              const ckn_inclusion_options *options);

#endif
