/* A user's function, as it was given. */
#ifndef CKN_FUNCTION_FUNCTION_H
#define CKN_FUNCTION_FUNCTION_H

#include "formula/parts.h"

#include <cknlab/norm.h>

typedef struct {
    int count;
    int positions[CKN_MAX_READS];
    bool repeated;
    int table, weights, weight_count; /* where they start among the function's numbers */
    /* On real signals. The table then holds the positions, of which there may be any number. */
    ckn_callable g;
    void *data;
} ckn_given_part;

struct ckn_function {
    ckn_function_kind kind;
    const ckn_alphabet *alphabet; /* of its samples; weights have none */
    const char *formula;          /* NULL for given numbers */
    ckn_mat weights;
    ckn_mat decomposition; /* in place of the weights */
    /* Of its weights or of each table, relative to their norm; 0 for that of float64. */
    double rounding;
    bool decimals_exact;
    ckn_mat labels; /* a row for each of the alphabet's given signals */

    int part_count, part_capacity;
    ckn_given_part *parts;
    int number_count, number_capacity;
    double *numbers;
};

/* The function with these values on ckn_signals_enumerate(length, letters). */
const ckn_function *ckn_function_of_values(ckn_ctx *ctx, ckn_mat letters, int length,
                                           ckn_mat values);

/* Where answers about it hold, such as "real signals". */
const char *ckn_function_domain(ckn_ctx *ctx, const ckn_function *f);

/* Whether these numbers of f are exactly the decimals that they show, as whole numbers always are.
 */
bool ckn_numbers_are_exact(ckn_ctx *ctx, const ckn_function *f, ckn_mat numbers);
/* Exact numbers as their decimals, and others as the doubles. */
ckn_ball_values ckn_number_balls(ckn_ctx *ctx, ckn_mat numbers, bool exact, slong bits);

/* callable.c: for a function whose parts are callables. */
int ckn_callable_offset(const ckn_function *f, const ckn_given_part *part, int index);
/* A row of n, or one weight for all positions. */
ckn_mat ckn_callable_weights(ckn_ctx *ctx, const ckn_function *f, const ckn_given_part *part,
                             int n);
/* The part's g on each row of samples, as a row. */
ckn_mat ckn_callable_on_rows(ckn_ctx *ctx, const ckn_given_part *part, ckn_mat samples);
/* f on each signal. The error allows g a few roundings. */
ckn_values ckn_callables_on_signals(ckn_ctx *ctx, const ckn_function *f, ckn_signals x);
/* As ckn_why_not_homogeneous. Since g's own errors are not known, f must fail by a wide margin. */
const char *ckn_why_callables_not_homogeneous(ckn_ctx *ctx, const ckn_arch *arch,
                                              const ckn_function *f);

#endif
