/* A value as it is reported: the number in full, how much of it to show, and its caveats. */
#ifndef CKN_REPORT_VALUE_H
#define CKN_REPORT_VALUE_H

#include "plot/caveat.h"

#include <cknlab/norm.h>
#include <jansson.h>

typedef enum {
    CKN_VALUE_NONE, /* its caveats say why */
    CKN_VALUE_TEXT,
    CKN_VALUE_WHOLE,
    CKN_VALUE_REAL,  /* shown with so many significant digits */
    CKN_VALUE_FIXED, /* with so many decimals */
    CKN_VALUE_LOG10  /* a real number, held as its logarithm because it may be past any double */
} ckn_value_kind;

typedef struct {
    double number; /* for text, its place among its like */
    const char *text;
    ckn_value_kind kind;
    int digits;
    ckn_caveats caveats;
} ckn_value;

ckn_value ckn_word(const char *text);
ckn_value ckn_whole(double number);
/* For NaN, these three give no value. */
ckn_value ckn_real(double number, int digits);
ckn_value ckn_fixed(double number, int decimals);
ckn_value ckn_power_of_ten(double exponent, int digits);
ckn_value ckn_no_value(ckn_caveats caveats);
/* A power of ten that is a lower bound. Its text is rounded down. */
ckn_value ckn_at_least(double exponent, int digits);

/* The squared norm of a member, of the nearest one, and the distance between f and that. */
ckn_value ckn_norm_value(const ckn_answer *answer, int most_digits);
ckn_value ckn_nearest_value(const ckn_answer *answer, int most_digits);
ckn_value ckn_distance_value(const ckn_answer *answer, int most_digits);

/* NaN for none. A logarithm past the range of a double gives 0 or infinity. */
double ckn_value_number(ckn_value value);
double ckn_value_log10(ckn_value value);
/* For people, without the signs of its caveats. */
const char *ckn_value_text(ckn_ctx *ctx, ckn_value value);
/* With every digit, for CSV. */
const char *ckn_value_exact(ckn_ctx *ctx, ckn_value value);
/* A number, or text where no double holds the value. */
json_t *ckn_value_json(ckn_ctx *ctx, ckn_value value);

#endif
