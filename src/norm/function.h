/* A user's function, as it was given. */
#ifndef CKN_NORM_FUNCTION_H
#define CKN_NORM_FUNCTION_H

#include "formula/parts.h"

#include <cknlab/norm.h>

typedef struct {
    int count;
    int positions[CKN_MAX_READS];
    bool repeated;
    int table, weights, weight_count; /* where they start among the function's numbers */
} ckn_given_part;

struct ckn_function {
    ckn_function_kind kind;
    const ckn_alphabet *alphabet; /* of its samples; weights have none */
    const char *formula;          /* NULL for given numbers */
    ckn_mat weights;
    ckn_mat decomposition; /* in place of the weights */
    ckn_mat labels;        /* a row for each of the alphabet's given signals */

    int part_count, part_capacity;
    ckn_given_part *parts;
    int number_count, number_capacity;
    double *numbers;
};

/* Where answers about it hold, such as "real signals". */
const char *ckn_function_domain(ckn_ctx *ctx, const ckn_function *f);

#endif
