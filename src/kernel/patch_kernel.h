/* Kernels on patches. Each is (|z| |z'|)^homogeneity * kappa(cosine). */
#ifndef CKN_KERNEL_PATCH_KERNEL_H
#define CKN_KERNEL_PATCH_KERNEL_H

#include "base/matrix.h"

#include <cknlab/kernel.h>
#include <float.h>

typedef enum {
    CKN_KERNEL_POWER, /* linear is the power 1 */
    CKN_KERNEL_POLY,
    CKN_KERNEL_SERIES,
    CKN_KERNEL_EXP,
    CKN_KERNEL_RELU
} ckn_kernel_kind;

struct ckn_kernel {
    ckn_kernel_kind kind;
    int degree;  /* of a polynomial kappa, and -1 for the others */
    double rate; /* 1 / sigma^2, for exp */
    const double *series;
    const char *text;
};

/* The step kernel's slope is infinite at a cosine of 1, where one rounding error would cost eight
 * digits. Cosines this close to 1 or -1 count as exactly that. */
#define CKN_PARALLEL (16 * DBL_EPSILON)
#define CKN_DEFAULT_SIGMA "0.6"
/* The most features that are written out as tensor powers. */
enum { CKN_MAX_TENSOR_FEATURES = 4096 };

static inline bool ckn_kernel_is_linear(const ckn_kernel *kernel)
{
    return kernel->kind == CKN_KERNEL_POWER && kernel->degree == 1;
}

static inline int ckn_kernel_homogeneity(const ckn_kernel *kernel)
{
    return kernel->kind == CKN_KERNEL_POWER ? kernel->degree : 1;
}

double ckn_kappa(const ckn_kernel *kernel, double cosine);
/* kappa'(1) */
double ckn_kappa_slope(const ckn_kernel *kernel);
/* b_j in kappa(t) = sum_j b_j t^j */
double ckn_kappa_coefficient(const ckn_kernel *kernel, int j);
double ckn_kappa_log_coefficient(const ckn_kernel *kernel, int j);
/* k(z, z') from the inner product and the two norms. */
double ckn_kernel_value(const ckn_kernel *kernel, double dot, double norm, double other_norm);
/* 1 - acos(t) / pi, from the same three. */
double ckn_step_kernel(double dot, double norm, double other_norm);
/* By how much that can magnify an error in a cosine whose magnitude is so far from 1. */
double ckn_step_slope(double gap);
/* The kernel between the rows of a and of b. */
ckn_mat ckn_kernel_matrix(ckn_ctx *ctx, const ckn_kernel *kernel, ckn_mat a, ckn_mat b);
/* The number of tensor features of patches of this dimension; infinite unless polynomial. */
double ckn_kernel_dimension(const ckn_kernel *kernel, int patch_dimension);
/* sum_j weights[j] z (x) ... (x) z, j times, laid out as the kernel's tensor features are. */
void ckn_tensor_powers(const ckn_kernel *kernel, const double *z, int dimension,
                       const double *weights, double *features);

enum { CKN_MAX_DEGREE = 64 };

#endif
