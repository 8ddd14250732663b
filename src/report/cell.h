/* What a table or a fact holds: the number in full, how much of it to show, and its caveats. */
#ifndef CKN_REPORT_CELL_H
#define CKN_REPORT_CELL_H

#include "plot/caveat.h"

#include <cknlab/norm.h>
#include <jansson.h>

typedef enum {
    CKN_CELL_NONE, /* its caveats say why */
    CKN_CELL_TEXT,
    CKN_CELL_WHOLE,
    CKN_CELL_REAL,  /* shown with so many significant digits */
    CKN_CELL_FIXED, /* with so many decimals */
    CKN_CELL_LOG10  /* a real number, held as its logarithm because it may be past any double */
} ckn_cell_kind;

typedef struct {
    double number; /* for text, its place among its like */
    const char *text;
    ckn_cell_kind kind;
    int digits;
    ckn_caveats caveats;
} ckn_cell;

ckn_cell ckn_word(const char *text);
/* "yes", "no" or "undetermined", which are saved as 1, 0 and NaN. */
ckn_cell ckn_yes_or_no(bool decided, bool yes);
ckn_cell ckn_whole(double number);
/* For NaN, these three give no value. */
ckn_cell ckn_real(double number, int digits);
ckn_cell ckn_fixed(double number, int decimals);
ckn_cell ckn_power_of_ten(double exponent, int digits);
ckn_cell ckn_no_value(ckn_caveats caveats);
/* The value's relation becomes its caveat. A bound's text is rounded outward. */
ckn_cell ckn_value_cell(ckn_value value, int most_digits);
/* f's squared norm or complexity, which a function outside the space does not have. */
ckn_cell ckn_member_cell(const ckn_answer *answer, ckn_value value, int most_digits);

/* NaN for none. A logarithm past the range of a double gives 0 or infinity. */
double ckn_cell_number(ckn_cell value);
/* The same with NaN there, since a saved 0 is a true one. */
double ckn_cell_saved(ckn_cell value);
double ckn_cell_log10(ckn_cell value);
/* For people, without the signs of its caveats. */
const char *ckn_cell_text(ckn_ctx *ctx, ckn_cell value);
/* With them in words, such as "at least 24.79". */
const char *ckn_cell_words(ckn_ctx *ctx, ckn_cell value);
const char *ckn_value_words(ckn_ctx *ctx, ckn_value value, int most_digits);
/* As the JSON has it, such as "at-least". */
const char *ckn_relation_name(ckn_relation relation);
/* With every digit, for CSV. */
const char *ckn_cell_exact(ckn_ctx *ctx, ckn_cell value);
/* A number, or text where no double holds the value. */
json_t *ckn_cell_json(ckn_ctx *ctx, ckn_cell value);

#endif
