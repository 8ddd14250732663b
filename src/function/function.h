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
    const char *weight_formula;       /* in place of those weights; may be NULL */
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

#endif
