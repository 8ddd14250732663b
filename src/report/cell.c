#include "report/cell.h"
#include "base/text.h"

#include <float.h>
#include <math.h>

ckn_cell ckn_word(const char *text)
{
    return (ckn_cell){.kind = CKN_CELL_TEXT, .text = text};
}

ckn_cell ckn_yes_or_no(bool decided, bool yes)
{
    ckn_cell cell = ckn_word(!decided ? "undetermined" : yes ? "yes" : "no");
    cell.number = decided ? yes : (double)NAN;
    return cell;
}

static ckn_cell number_of(ckn_cell_kind kind, double number, int digits)
{
    return (ckn_cell){
        .kind = isnan(number) ? CKN_CELL_NONE : kind, .number = number, .digits = digits};
}

ckn_cell ckn_whole(double number)
{
    return number_of(CKN_CELL_WHOLE, number, DBL_DIG);
}

ckn_cell ckn_real(double number, int digits)
{
    return number_of(CKN_CELL_REAL, number, digits);
}

ckn_cell ckn_fixed(double number, int decimals)
{
    return number_of(CKN_CELL_FIXED, number, decimals);
}

ckn_cell ckn_power_of_ten(double exponent, int digits)
{
    return number_of(CKN_CELL_LOG10, exponent, digits);
}

ckn_cell ckn_no_value(ckn_caveats caveats)
{
    return (ckn_cell){.caveats = caveats};
}

static const struct {
    const char *name;
    ckn_caveats caveats;
} RELATIONS[] = {[CKN_UNKNOWN] = {"unknown", CKN_CAVEAT_UNDETERMINED},
                 [CKN_EXACT] = {"exact", 0},
                 [CKN_AT_LEAST] = {"at-least", CKN_CAVEAT_LOWER_BOUND},
                 [CKN_AT_MOST] = {"at-most", CKN_CAVEAT_UPPER_BOUND},
                 [CKN_ESTIMATED] = {"estimated", CKN_CAVEAT_ESTIMATE},
                 [CKN_WITHIN_ROUNDING] = {"within-rounding", CKN_CAVEAT_WITHIN_ROUNDING}};

const char *ckn_relation_name(ckn_relation relation)
{
    return RELATIONS[relation].name;
}

ckn_cell ckn_value_cell(ckn_value value, int most_digits)
{
    ckn_cell cell =
        ckn_power_of_ten(value.log10_value, ckn_max(1, ckn_min(value.digits, most_digits)));
    cell.kind = value.relation == CKN_UNKNOWN ? CKN_CELL_NONE : cell.kind;
    cell.caveats = RELATIONS[value.relation].caveats;
    return cell;
}

ckn_cell ckn_member_cell(const ckn_answer *answer, ckn_value value, int most_digits)
{
    if (answer->norm.membership == CKN_OUTSIDE)
        return ckn_no_value(CKN_CAVEAT_OUTSIDE);

    ckn_cell cell = ckn_value_cell(value, most_digits);
    if (answer->norm.membership == CKN_UNDETERMINED && value.relation != CKN_AT_LEAST)
        cell.caveats |= CKN_CAVEAT_UNDETERMINED;
    return cell;
}

double ckn_cell_number(ckn_cell value)
{
    if (value.kind == CKN_CELL_NONE)
        return NAN;
    return value.kind == CKN_CELL_LOG10 ? pow(10, value.number) : value.number;
}

static bool fits_a_double(ckn_cell value)
{
    return value.kind != CKN_CELL_LOG10 || value.number == -HUGE_VAL ||
           isnormal(ckn_cell_number(value));
}

double ckn_cell_saved(ckn_cell value)
{
    return fits_a_double(value) ? ckn_cell_number(value) : (double)NAN;
}

double ckn_cell_log10(ckn_cell value)
{
    return value.kind == CKN_CELL_LOG10 ? value.number : log10(ckn_cell_number(value));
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

/* A bound must stay one when it is shown with fewer digits. An upper one that is a round number
 * but for its own error stays that number. */
static double rounded_outward(ckn_cell value)
{
    const double own_error = 1e-12;
    const double logarithm = value.number;
    const double unit = floor(logarithm) - value.digits + 1;
    const double units = pow(10, logarithm - unit);
    if (value.caveats & CKN_CAVEAT_LOWER_BOUND)
        return log10(floor(units)) + unit;
    return log10(fmax(round(units), ceil(units * (1 - own_error)))) + unit;
}

const char *ckn_cell_text(ckn_ctx *ctx, ckn_cell value)
{
    if (value.kind == CKN_CELL_NONE)
        return value.caveats ? ckn_caveats_text(ctx, value.caveats) : "-";
    if (value.kind == CKN_CELL_TEXT)
        return value.text;
    if (value.kind == CKN_CELL_FIXED)
        return ckn_format(ctx, "%.*f", value.digits, value.number);
    const bool bound =
        value.caveats & CKN_CAVEAT_LOWER_BOUND ||
        (value.caveats & CKN_CAVEAT_UPPER_BOUND && !(value.caveats & CKN_CAVEAT_ESTIMATE));
    if (bound && value.kind == CKN_CELL_LOG10 && isfinite(value.number))
        value.number = rounded_outward(value);
    if (!fits_a_double(value))
        return beyond_doubles(ctx, value.number, ckn_max(1, value.digits));
    return ckn_format(ctx, "%.*g", value.digits, ckn_cell_number(value));
}

const char *ckn_cell_words(ckn_ctx *ctx, ckn_cell value)
{
    const ckn_caveats caveats = value.kind == CKN_CELL_NONE ? 0 : value.caveats;
    return ckn_format(ctx, "%s%s%s%s%s", caveats & CKN_CAVEAT_UPPER_BOUND ? "at most " : "",
                      caveats & CKN_CAVEAT_LOWER_BOUND ? "at least " : "",
                      caveats & CKN_CAVEAT_ESTIMATE ? "about " : "", ckn_cell_text(ctx, value),
                      caveats & CKN_CAVEAT_WITHIN_ROUNDING ? " to within rounding" : "");
}

const char *ckn_value_words(ckn_ctx *ctx, ckn_value value, int most_digits)
{
    return ckn_cell_words(ctx, ckn_value_cell(value, most_digits));
}

/* A logarithm's rounding shows in the last digits of its power, which would turn 3 into 2.9999...
 */
static double full_number(ckn_ctx *ctx, ckn_cell value)
{
    double number = ckn_cell_number(value);
    if (value.kind == CKN_CELL_LOG10)
        ckn_parse_real(ckn_format(ctx, "%.*g", DBL_DIG - 1, number), &number);
    return number;
}

const char *ckn_cell_exact(ckn_ctx *ctx, ckn_cell value)
{
    enum { DIGITS_OF_A_LOGARITHM = 12 };
    if (value.kind <= CKN_CELL_TEXT)
        return ckn_cell_text(ctx, value);
    if (!fits_a_double(value))
        return beyond_doubles(ctx, value.number, DIGITS_OF_A_LOGARITHM);

    ckn_text text = ckn_text_new(ctx);
    ckn_text_add_exact(&text, full_number(ctx, value));
    return ckn_text_bytes(&text).data;
}

json_t *ckn_cell_json(ckn_ctx *ctx, ckn_cell value)
{
    if (value.kind <= CKN_CELL_TEXT || !fits_a_double(value))
        return json_string(ckn_cell_exact(ctx, value));
    return isfinite(ckn_cell_number(value)) ? json_real(full_number(ctx, value)) : json_null();
}
