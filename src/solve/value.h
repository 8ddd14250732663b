/* Values, with their digits and their relation to the truth. */
#ifndef CKN_SOLVE_VALUE_H
#define CKN_SOLVE_VALUE_H

#include "base/context.h"
#include "base/logarithm.h"
#include <cknlab/norm.h>

#define CKN_UNKNOWN_VALUE ((ckn_value){NAN, 0, CKN_UNKNOWN})

static inline bool ckn_is_known(ckn_value value)
{
    return value.relation != CKN_UNKNOWN;
}

static inline bool ckn_is_bound(ckn_value value)
{
    return value.relation == CKN_AT_LEAST || value.relation == CKN_AT_MOST;
}

/* Whether the distance proves that no member is within this error of f. */
static inline bool ckn_is_out_of_reach(const ckn_norm *norm, double error)
{
    const double least = norm->distance.log10_value + log10(1 - pow(10, -norm->distance.digits));
    return norm->distance.relation == CKN_EXACT && least > log10(error);
}

/* The digits that a relative error leaves. */
int ckn_digits_within(double error);
/* From a natural logarithm. It is unknown where the relative error leaves no digit. */
ckn_value ckn_value_of(double log_value, double error, ckn_relation relation);
/* The value with a further relative error. */
ckn_value ckn_value_blurred(ckn_value value, double error);
/* The value times a factor that has this relative error. */
ckn_value ckn_value_times(ckn_value value, double log_factor, double error);
/* In decimal, whatever its size, with one digit more than can be trusted; "" where it is unknown.
 */
const char *ckn_value_decimal(ckn_ctx *ctx, ckn_value value);

/* An answer that knows nothing as yet. */
ckn_answer ckn_open_answer(ckn_relation relation, const char *reason);

#endif
