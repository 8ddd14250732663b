#include "kernel/patch_kernel.h"
#include "base/linalg.h"
#include "base/text.h"

#include <gsl/gsl_sf_gamma.h>
#include <math.h>
#include <string.h>

static ckn_kernel monomial(ckn_ctx *ctx, ckn_kernel_kind kind, const char *word)
{
    int degree = 0;
    if (!ckn_parse_int(word, &degree) || degree < 1 || degree > CKN_MAX_DEGREE)
        ckn_fail(ctx, CKN_ERR_INPUT,
                 "the kernel's degree '%.40s' is out of range; use a whole number from 1 to %d",
                 word, CKN_MAX_DEGREE);
    return (ckn_kernel){.kind = degree == 1 ? CKN_KERNEL_POWER : kind, .degree = degree};
}

static ckn_kernel exponential(ckn_ctx *ctx, const char *word)
{
    double sigma = 0;
    if (!ckn_parse_real(word, &sigma) || sigma < 0.01 || sigma > 1e4)
        ckn_fail(ctx, CKN_ERR_INPUT,
                 "the kernel's sigma '%.40s' must be positive, from 0.01 to 10000, as in exp:0.6",
                 word);
    return (ckn_kernel){
        .kind = CKN_KERNEL_EXP, .degree = -1, .rate = sigma > 0 ? 1 / (sigma * sigma) : 0};
}

static ckn_kernel series(ckn_ctx *ctx, ckn_words words)
{
    const ckn_mat b = ckn_mat_new(ctx, 1, words.count - 1);
    for (int j = 0; j < b.cols; j++)
        if (!ckn_parse_real(words.items[j + 1], &b.data[j]) || b.data[j] < 0)
            ckn_fail(ctx, CKN_ERR_INPUT,
                     "the coefficient '%.40s' does not give a kernel; use numbers of 0 or more",
                     words.items[j + 1]);
    if (b.cols > CKN_MAX_DEGREE + 1 || ckn_mat_max(b) < 1e-30 || ckn_mat_max(b) > 1e30)
        ckn_fail(ctx, CKN_ERR_INPUT,
                 "the series is out of range; give at most %d coefficients, the largest between "
                 "1e-30 and 1e30",
                 CKN_MAX_DEGREE + 1);
    return (ckn_kernel){.kind = CKN_KERNEL_SERIES, .degree = b.cols - 1, .series = b.data};
}

static ckn_kernel from_words(ckn_ctx *ctx, ckn_words words, const char *text)
{
    const char *name = words.items[0];
    if (strcmp(name, "linear") == 0 && words.count == 1)
        return monomial(ctx, CKN_KERNEL_POWER, "1");
    if (strcmp(name, "power") == 0 && words.count == 2)
        return monomial(ctx, CKN_KERNEL_POWER, words.items[1]);
    if (strcmp(name, "poly") == 0 && words.count == 2)
        return monomial(ctx, CKN_KERNEL_POLY, words.items[1]);
    if (strcmp(name, "exp") == 0 && words.count <= 2)
        return exponential(ctx, words.count == 2 ? words.items[1] : CKN_DEFAULT_SIGMA);
    if (strcmp(name, "relu") == 0 && words.count == 1)
        return (ckn_kernel){.kind = CKN_KERNEL_RELU, .degree = -1};
    if (strcmp(name, "series") == 0 && words.count >= 2)
        return series(ctx, words);
    ckn_fail(ctx, CKN_ERR_INPUT,
             "unknown kernel '%.60s'; use linear, power:D, poly:D, exp:SIGMA, relu or "
             "series:b0:b1:...",
             text);
    return (ckn_kernel){0};
}

const ckn_kernel *ckn_kernel_parse(ckn_ctx *ctx, const char *text)
{
    if (!ckn_given(ctx, text, "kernel"))
        return NULL;
    const ckn_words words = ckn_split(ctx, text, ':');
    ckn_kernel *kernel = CKN_NEW(ctx, ckn_kernel, 1);
    if (!kernel)
        return NULL;
    *kernel = from_words(ctx, words, text);
    kernel->text = ckn_format(ctx, "%s", text);
    return ckn_ok(ctx) ? kernel : NULL;
}

const char *ckn_kernel_text(const ckn_kernel *kernel)
{
    return kernel ? kernel->text : "";
}

/* By multiplication, which is exact on small whole numbers. */
static double power(double base, int degree)
{
    double value = base;
    for (int i = 1; i < degree; i++)
        value *= base;
    return value;
}

double ckn_kappa(const ckn_kernel *kernel, double t)
{
    double sum = 0;
    switch (kernel->kind) {
    case CKN_KERNEL_POWER:
    case CKN_KERNEL_POLY:
        return power(t, kernel->degree);
    case CKN_KERNEL_EXP:
        return exp(kernel->rate * (t - 1));
    case CKN_KERNEL_RELU:
        return (t * acos(-t) + sqrt((1 - t) * (1 + t))) / M_PI;
    case CKN_KERNEL_SERIES:
        for (int j = kernel->degree; j >= 0; j--)
            sum = sum * t + kernel->series[j];
    }
    return sum;
}

static double log_poisson(double rate, int j)
{
    return j * log(rate) - rate - gsl_sf_lngamma(j + 1);
}

double ckn_kappa_log_coefficient(const ckn_kernel *kernel, int j)
{
    if (kernel->kind == CKN_KERNEL_EXP)
        return log_poisson(kernel->rate, j);
    return log(ckn_kappa_coefficient(kernel, j));
}

double ckn_kappa_coefficient(const ckn_kernel *kernel, int j)
{
    switch (kernel->kind) {
    case CKN_KERNEL_SERIES:
        return j <= kernel->degree ? kernel->series[j] : 0;
    case CKN_KERNEL_EXP:
        return exp(log_poisson(kernel->rate, j));
    case CKN_KERNEL_RELU:
        if (j % 2)
            return j == 1 ? 0.5 : 0;
        return exp(gsl_sf_lngamma(j + 1) - 2 * gsl_sf_lngamma(0.5 * j + 1) - j * M_LN2) /
               (M_PI * (j - 1) * (j - 1));
    case CKN_KERNEL_POWER:
    case CKN_KERNEL_POLY:
        break;
    }
    return j == kernel->degree;
}

double ckn_kappa_slope(const ckn_kernel *kernel)
{
    if (kernel->degree < 0)
        return kernel->kind == CKN_KERNEL_EXP ? kernel->rate : 1;
    double slope = 0;
    for (int j = 1; j <= kernel->degree; j++)
        slope += j * ckn_kappa_coefficient(kernel, j);
    return slope;
}

static double cosine(double dot, double norm, double other_norm)
{
    const double t = norm > 0 && other_norm > 0 ? dot / norm / other_norm : 0;
    return t > 1 ? 1 : t < -1 ? -1 : t;
}

double ckn_kernel_value(const ckn_kernel *kernel, double dot, double norm, double other_norm)
{
    if (kernel->kind == CKN_KERNEL_POWER)
        return power(dot, kernel->degree);
    return norm * other_norm * ckn_kappa(kernel, cosine(dot, norm, other_norm));
}

double ckn_step_kernel(double dot, double norm, double other_norm)
{
    const double t = cosine(dot, norm, other_norm);
    return acos(1 - fabs(t) < CKN_PARALLEL ? -copysign(1, t) : -t) / M_PI;
}

double ckn_step_slope(double gap)
{
    return 1 / sqrt(fmax(gap, DBL_EPSILON));
}

static ckn_mat row_norms(ckn_ctx *ctx, ckn_mat a)
{
    const ckn_mat norms = ckn_mat_new(ctx, 1, a.rows);
    for (int i = 0; i < norms.cols; i++)
        norms.data[i] = sqrt(ckn_dot(ckn_mat_row(a, i), ckn_mat_row(a, i), a.cols));
    return norms;
}

ckn_mat ckn_kernel_matrix(ckn_ctx *ctx, const ckn_kernel *kernel, ckn_mat a, ckn_mat b)
{
    const ckn_scope scope = ckn_scope_begin(ctx);
    const ckn_mat left = row_norms(ctx, a);
    const ckn_mat right = row_norms(ctx, b);
    const ckn_mat k = ckn_mul_nt(ctx, a, b);
    for (int i = 0; i < k.rows; i++)
        for (int j = 0; j < k.cols; j++)
            CKN_AT(k, i, j) =
                ckn_kernel_value(kernel, CKN_AT(k, i, j), left.data[i], right.data[j]);
    return ckn_scope_keep(ctx, scope, k);
}
