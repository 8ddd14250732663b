/* Pooling filters: their taps on a circle and their Fourier symbols. */
#ifndef CKN_OPERATOR_FILTER_H
#define CKN_OPERATOR_FILTER_H

#include "base/fft.h"

#include <cknlab/operator.h>

typedef enum {
    CKN_FILTER_BOX, /* dirac is the box of width 1 */
    CKN_FILTER_GAUSS,
    CKN_FILTER_CUT_GAUSS,
    CKN_FILTER_GLOBAL,
    CKN_FILTER_TAPS
} ckn_filter_kind;

struct ckn_filter {
    ckn_filter_kind kind;
    int width; /* the number of taps, where it does not depend on the length */
    double sigma;
    const double *taps;
    bool long_taps; /* one was typed with more digits than a double tells apart */
    const char *text;
};

static inline bool ckn_filter_is_gaussian(const ckn_filter *filter)
{
    return filter->kind == CKN_FILTER_GAUSS || filter->kind == CKN_FILTER_CUT_GAUSS;
}

/* h[first + i] = values[i], and 0 elsewhere. There are at most n of them. */
typedef struct {
    int first, count;
    double *values;
} ckn_taps;

ckn_taps ckn_filter_taps(ckn_ctx *ctx, const ckn_filter *filter, int n);
/* Without values, and with the taps that are too small for a double. */
ckn_taps ckn_filter_support(const ckn_filter *filter, int n);
/* True when that tap of the support is exactly 0. */
static inline bool ckn_is_zero_tap(const ckn_filter *filter, int n, int index)
{
    return filter->taps && filter->width <= n && filter->taps[index] == 0;
}
/* True when a power of ten turns every tap into a whole number of at most this size. */
bool ckn_filter_is_decimal(const ckn_filter *filter, double largest);

/* sum_u h[u] exp(-2 pi i k u / n) = exp(log_size) * phase */
typedef struct {
    double log_size; /* -inf at a proven zero */
    double complex phase;
    double error; /* relative; 1 or more where rounding hides the value */
} ckn_symbol;

/* The n values of the symbol. */
ckn_symbol *ckn_filter_symbol(ckn_ctx *ctx, const ckn_filter *filter, int n);
/* log(largest / least) over the values that are not proven to be 0. */
double ckn_symbol_spread(const ckn_symbol *symbol, int n);
/* The n / stride values of the symbol of A A^T. */
ckn_symbol *ckn_pool_energy(ckn_ctx *ctx, const ckn_symbol *symbol, int n, int stride);
/* A row for each frequency 0 ... n / 2: log10 of the symbol's magnitude (-inf at a proven zero),
 * and the magnitude's relative error (1 or more where rounding hides it). */
ckn_mat ckn_filter_spectrum(ckn_ctx *ctx, const ckn_filter *filter, int n);
/* The same for the singular values of E_pq, which depend on neither p nor q, by frequency of its
 * input. */
ckn_mat ckn_interaction_spectrum(ckn_ctx *ctx, const ckn_filter *filter, int n, int stride);

#endif
