/* Arithmetic on natural logarithms, for quantities past the range of a double. */
#ifndef CKN_BASE_LOGARITHM_H
#define CKN_BASE_LOGARITHM_H

#include <math.h>

#define CKN_LOG_ZERO (-HUGE_VAL)

/* log(exp(a) + exp(b)) */
static inline double ckn_log_add(double a, double b)
{
    const double high = fmax(a, b);
    return isinf(high) ? high : high + log1p(exp(fmin(a, b) - high));
}

#endif
