/* A rounded number is within half a unit of its last place. Writers drop trailing zeros, so that
 * place is judged from the whole file: it has either a fixed number of decimals, or a fixed number
 * of significant digits. Where both fit, the larger bound holds for either. */
#include "io/rounding.h"

#include <ctype.h>
#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    int bits, least_exponent; /* as frexp counts it, of the least normal number */
} binary_format;

static const binary_format FLOAT16 = {11, -13};
static const binary_format FLOAT32 = {FLT_MANT_DIG, FLT_MIN_EXP};
static const binary_format FLOAT64 = {DBL_MANT_DIG, DBL_MIN_EXP};

/* Far past the range of float64. */
static const double LARGEST_EXPONENT = 1000;

static bool is_exact_integer(double value, binary_format format)
{
    return value == round(value) && fabs(value) < ldexp(1, format.bits);
}

static double half_ulp(double value, binary_format format)
{
    int exponent = 0;
    frexp(value, &exponent);
    if (value == 0 || exponent < format.least_exponent)
        exponent = format.least_exponent;
    return fmax(ldexp(0.5, exponent - format.bits), DBL_TRUE_MIN);
}

void ckn_printing_add(ckn_printing *printing, const char *text, double value)
{
    const char *end = text + strcspn(text, "eEdD");
    int digits = 0;
    int decimals = 0;
    bool fraction = false;
    for (const char *c = text; c < end; c++) {
        fraction |= *c == '.' || *c == ',';
        if (isdigit((unsigned char)*c)) {
            digits += digits > 0 || *c != '0';
            decimals += fraction;
        }
    }

    const double exponent = *end ? (double)strtol(end + 1, NULL, 10) : 0;
    const int place = (int)fmax(-LARGEST_EXPONENT, fmin(exponent, LARGEST_EXPONENT)) - decimals;

    /* 6.02e+23 is whole only because its last digits are cut off, while R writes 100000 as 1e+05.
     */
    printing->rounded |= !is_exact_integer(value, FLOAT64) || (place > 0 && digits > 1);
    printing->scientific |= *end && decimals > 0 && end[-1] == '0';
    if (digits == 0)
        return;
    if (printing->most_digits == 0 || place < printing->finest_place)
        printing->finest_place = place;
    printing->most_digits = ckn_max(printing->most_digits, digits);
}

double *ckn_text_rounding(ckn_ctx *ctx, ckn_printing printing, const double *values, int count)
{
    double *bounds = printing.rounded ? CKN_NEW(ctx, double, count) : NULL;
    const double by_decimals = printing.scientific ? 0 : pow(10, printing.finest_place) / 2;
    for (int i = 0; bounds && i < count; i++) {
        const double first_place = floor(log10(fabs(values[i])));
        const double by_digits = pow(10, first_place + 1 - printing.most_digits) / 2;
        bounds[i] = fmax(fmax(by_decimals, by_digits), half_ulp(values[i], FLOAT64));
    }
    return bounds;
}

double *ckn_binary_rounding(ckn_ctx *ctx, int bytes, const double *values, int count)
{
    const binary_format format = bytes == 2 ? FLOAT16 : bytes == 4 ? FLOAT32 : FLOAT64;
    bool exact = true;
    for (int i = 0; i < count; i++)
        exact &= is_exact_integer(values[i], format);

    double *bounds = exact ? NULL : CKN_NEW(ctx, double, count);
    for (int i = 0; bounds && i < count; i++)
        bounds[i] = half_ulp(values[i], format);
    return bounds;
}
