/* How far the numbers of a file may be from those that its writer had. */
#ifndef CKN_IO_ROUNDING_H
#define CKN_IO_ROUNDING_H

#include "base/context.h"

/* What the spellings of a file's numbers show of its format. All zeros before the first. */
typedef struct {
    bool rounded;     /* some number is not written out as a whole one */
    bool scientific;  /* as by %e, which no fixed number of decimals explains */
    int most_digits;  /* significant ones; 0 while every number is zero */
    int finest_place; /* the least power of ten that is printed */
} ckn_printing;

void ckn_printing_add(ckn_printing *printing, const char *text, double value);

/* Each gives a bound for every value, or NULL when all are exact. */
double *ckn_text_rounding(ckn_ctx *ctx, ckn_printing printing, const double *values, int count);
/* For IEEE numbers of 2, 4 or 8 bytes. */
double *ckn_binary_rounding(ckn_ctx *ctx, int bytes, const double *values, int count);

#endif
