#include "report/value.h"
#include "base/text.h"

#include <float.h>
#include <math.h>

ckn_value ckn_word(const char *text)
{
    return (ckn_value){.kind = CKN_VALUE_TEXT, .text = text};
}

static ckn_value number_of(ckn_value_kind kind, double number, int digits)
{
    return (ckn_value){
        .kind = isnan(number) ? CKN_VALUE_NONE : kind, .number = number, .digits = digits};
}

ckn_value ckn_whole(double number)
{
    return number_of(CKN_VALUE_WHOLE, number, DBL_DIG);
}

ckn_value ckn_real(double number, int digits)
{
    return number_of(CKN_VALUE_REAL, number, digits);
}

ckn_value ckn_fixed(double number, int decimals)
{
    return number_of(CKN_VALUE_FIXED, number, decimals);
}

ckn_value ckn_power_of_ten(double exponent, int digits)
{
    return number_of(CKN_VALUE_LOG10, exponent, digits);
}

ckn_value ckn_no_value(ckn_caveats caveats)
{
    return (ckn_value){.caveats = caveats};
}

ckn_value ckn_at_least(double exponent, int digits)
{
    ckn_value value = ckn_power_of_ten(exponent, digits);
    value.caveats = CKN_CAVEAT_LOWER_BOUND;
    return value;
}

ckn_value ckn_nearest_value(const ckn_answer *answer, int most_digits)
{
    if (!answer || answer->norm.digits == 0)
        return ckn_no_value(CKN_CAVEAT_UNDETERMINED);

    ckn_value value = ckn_power_of_ten(answer->norm.log10_norm_squared,
                                       ckn_min(answer->norm.digits, most_digits));
    if (answer->bound == CKN_BOUND_UPPER)
        value.caveats |= CKN_CAVEAT_UPPER_BOUND;
    if (answer->bound == CKN_BOUND_LOWER && answer->norm.membership == CKN_INSIDE)
        value.caveats |= CKN_CAVEAT_ON_ALPHABET;
    if (answer->nearest_within_rounding)
        value.caveats |= CKN_CAVEAT_ROUNDING;
    if (answer->norm.zeroed_matter)
        value.caveats |= CKN_CAVEAT_ZEROED;
    return value;
}

ckn_value ckn_norm_value(const ckn_answer *answer, int most_digits)
{
    if (answer && answer->norm.membership == CKN_INSIDE)
        return ckn_nearest_value(answer, most_digits);
    if (answer && answer->sampled && answer->norm.membership == CKN_UNDETERMINED)
        return ckn_at_least(answer->sampled->log10_lower_bound, most_digits);
    return ckn_no_value(answer && answer->norm.membership == CKN_OUTSIDE ? CKN_CAVEAT_OUTSIDE
                                                                         : CKN_CAVEAT_UNDETERMINED);
}

ckn_value ckn_distance_value(const ckn_answer *answer, int most_digits)
{
    enum { ROUGH_DIGITS = 3 };
    if (!answer)
        return ckn_no_value(CKN_CAVEAT_UNDETERMINED);
    if (answer->sampled)
        return ckn_no_value(0);
    if (answer->norm.membership == CKN_INSIDE)
        return ckn_real(0, 1);

    const bool bounded = answer->norm.membership == CKN_UNDETERMINED || answer->norm.digits == 0;
    ckn_value value = ckn_power_of_ten(
        answer->log10_distance, ckn_min(most_digits, bounded ? ROUGH_DIGITS : answer->norm.digits));
    value.caveats = bounded ? CKN_CAVEAT_UPPER_BOUND : 0;
    return value;
}

double ckn_value_number(ckn_value value)
{
    if (value.kind == CKN_VALUE_NONE)
        return NAN;
    return value.kind == CKN_VALUE_LOG10 ? pow(10, value.number) : value.number;
}

double ckn_value_log10(ckn_value value)
{
    return value.kind == CKN_VALUE_LOG10 ? value.number : log10(ckn_value_number(value));
}

static bool fits_a_double(ckn_value value)
{
    return value.kind != CKN_VALUE_LOG10 || value.number == -HUGE_VAL ||
           isnormal(ckn_value_number(value));
}

static const char *beyond_doubles(ckn_ctx *ctx, double logarithm, int digits)
{
    double exponent = floor(logarithm);
    const double scale = pow(10, digits - 1);
    double mantissa = round(pow(10, logarithm - exponent) * scale) / scale;
    if (mantissa >= 10) {
        mantissa /= 10;
        exponent++;
    }
    return ckn_format(ctx, "%.*ge%+.0f", digits, mantissa, exponent);
}

/* A lower bound must stay one when it is shown with fewer digits. */
static double rounded_down(double logarithm, int digits)
{
    const double unit = floor(logarithm) - digits + 1;
    return isfinite(logarithm) ? log10(floor(pow(10, logarithm - unit))) + unit : logarithm;
}

const char *ckn_value_text(ckn_ctx *ctx, ckn_value value)
{
    if (value.kind == CKN_VALUE_NONE)
        return value.caveats ? ckn_caveats_text(ctx, value.caveats) : "-";
    if (value.kind == CKN_VALUE_TEXT)
        return value.text;
    if (value.kind == CKN_VALUE_FIXED)
        return ckn_format(ctx, "%.*f", value.digits, value.number);
    if (value.kind == CKN_VALUE_LOG10 && value.caveats & CKN_CAVEAT_LOWER_BOUND)
        value.number = rounded_down(value.number, value.digits);
    if (!fits_a_double(value))
        return beyond_doubles(ctx, value.number, ckn_max(1, value.digits));
    return ckn_format(ctx, "%.*g", value.digits, ckn_value_number(value));
}

/* A logarithm's rounding shows in the last digits of its power, which would turn 3 into 2.9999...
 */
static double full_number(ckn_ctx *ctx, ckn_value value)
{
    double number = ckn_value_number(value);
    if (value.kind == CKN_VALUE_LOG10)
        ckn_parse_real(ckn_format(ctx, "%.*g", DBL_DIG - 1, number), &number);
    return number;
}

const char *ckn_value_exact(ckn_ctx *ctx, ckn_value value)
{
    enum { DIGITS_OF_A_LOGARITHM = 12 };
    if (value.kind <= CKN_VALUE_TEXT)
        return ckn_value_text(ctx, value);
    if (!fits_a_double(value))
        return beyond_doubles(ctx, value.number, DIGITS_OF_A_LOGARITHM);

    ckn_text text = ckn_text_new(ctx);
    ckn_text_add_exact(&text, full_number(ctx, value));
    return ckn_text_bytes(&text).data;
}

json_t *ckn_value_json(ckn_ctx *ctx, ckn_value value)
{
    if (value.kind <= CKN_VALUE_TEXT || !fits_a_double(value))
        return json_string(ckn_value_exact(ctx, value));
    return isfinite(ckn_value_number(value)) ? json_real(full_number(ctx, value)) : json_null();
}
