#include "solve/value.h"
#include "base/ball.h"

#include <float.h>

/* With a larger relative error, not one digit is left. */
static const double NO_DIGIT = 0.09;

/* The error is relative to the computed value; the true one may be smaller. */
int ckn_digits_within(double error)
{
    return error < NO_DIGIT ? (int)fmin(CKN_MAX_DIGITS, -log10(error / (1 - error))) : 0;
}

ckn_value ckn_value_of(double log_value, double error, ckn_relation relation)
{
    const int digits = ckn_min(DBL_DIG, ckn_digits_within(error));
    if (digits == 0 || isnan(log_value) || relation == CKN_UNKNOWN)
        return CKN_UNKNOWN_VALUE;
    return (ckn_value){log_value / M_LN10, digits, relation};
}

ckn_value ckn_value_blurred(ckn_value value, double error)
{
    value.digits = ckn_min(DBL_DIG, ckn_digits_within(error + pow(10, -value.digits)));
    return value.digits > 0 ? value : CKN_UNKNOWN_VALUE;
}

ckn_value ckn_value_times(ckn_value value, double log_factor, double error)
{
    value.log10_value += log_factor / M_LN10;
    value.digits = ckn_min(value.digits, ckn_min(DBL_DIG, ckn_digits_within(error)));
    return value.digits > 0 && !isnan(value.log10_value) ? value : CKN_UNKNOWN_VALUE;
}

const char *ckn_value_decimal(ckn_ctx *ctx, ckn_value value)
{
    if (!isfinite(value.log10_value))
        return ckn_is_known(value) ? "0" : "";

    const slong bits = 2 * DBL_MANT_DIG;
    arb_ptr power = ckn_balls(ctx, 2, bits);
    if (!power)
        return "";

    arb_set_si(power, 10);
    arb_set_d(power + 1, value.log10_value);
    arb_pow(power, power, power + 1, bits);
    return ckn_ball_text(ctx, power, value.digits + 1);
}

ckn_answer ckn_open_answer(ckn_relation relation, const char *reason)
{
    return (ckn_answer){.norm = {.reason = reason,
                                 .squared = CKN_UNKNOWN_VALUE,
                                 .distance = CKN_UNKNOWN_VALUE,
                                 .nearest = CKN_UNKNOWN_VALUE},
                        .nearest_text = "",
                        .complexity = CKN_UNKNOWN_VALUE,
                        .nearest_complexity = CKN_UNKNOWN_VALUE,
                        .formula = "",
                        .real_reason = "",
                        .method = {.relation = relation, .bits = DBL_MANT_DIG}};
}
