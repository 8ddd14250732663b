/* Discrete Fourier transforms through FFTW. */
#ifndef CKN_BASE_FFT_H
#define CKN_BASE_FFT_H

#include "base/complex_linalg.h"

typedef enum { CKN_FORWARD = -1, CKN_BACKWARD = 1 } ckn_direction;

/* Replaces each row a[u] by scale * sum_u a[u] exp(direction * 2 pi i k u / n). */
void ckn_fft_rows(ckn_ctx *ctx, ckn_cmat a, ckn_direction direction, double scale);
/* exp(2 pi i k / n), exact on the axes. */
double complex ckn_root(long k, int n);
/* Each column's trigonometric interpolant at `length` points, cut to the frequencies that fit. */
ckn_mat ckn_resample(ckn_ctx *ctx, ckn_mat columns, int length);

#endif
