/* Two norms are equivalent on a span of harmonics when their ratio stays within bounds over all its
 * degrees. */
#include "claims/table.h"

enum { HIGHEST = 1000, LARGEST_DIMENSION = 8 };

/* relu's kappa has the term c (1 - |t|)^(3/2) at both poles, and those alone set the decay. */
static double limit_from_poles(int d)
{
    const double power = 1.5;
    const double c = 2 * M_SQRT2 / (3 * M_PI);
    return 2 * c * pow(2, power + d - 2) * tgamma(d / 2.0) * tgamma(power + (d - 1) / 2.0) /
           (sqrt(M_PI) * tgamma(-power));
}

/* The squared Sobolev norm of a harmonic over its squared norm in the RKHS. */
static double ratio_at(ckn_mat spectrum, int d, int k, double beta)
{
    return CKN_AT(spectrum, k, 0) * pow((double)k * (k + d - 2), beta);
}

static void check(ckn_trial *t, const ckn_arch *arch)
{
    (void)arch;
    const int d = t->sharp ? 3 : ckn_rng_int(t->rng, 2, LARGEST_DIMENSION);
    const double beta = (d + 2) / 2.0;
    const double limit = limit_from_poles(d);
    const ckn_mat spectrum =
        ckn_kernel_spectrum(t->ctx, ckn_kernel_parse(t->ctx, "relu"), d, HIGHEST + 1);
    if (!spectrum.data)
        return;

    ckn_compare(t, "ratio of the squared norms at degree 1000",
                ratio_at(spectrum, d, HIGHEST, beta), "its limit, from κ near ±1", limit);
    ckn_record_control(t, 0, ckn_gap(ratio_at(spectrum, d, HIGHEST, beta + 0.5), limit));

    double least = limit;
    double largest = limit;
    for (int k = 2; k < HIGHEST; k += 2) {
        least = fmin(least, ratio_at(spectrum, d, k, beta));
        largest = fmax(largest, ratio_at(spectrum, d, k, beta));
        ckn_record(t, CKN_AT(spectrum, k + 1, 0) != 0);
    }
    ckn_record(t, !(least > 0));
    ckn_measure(t, "largest ratio over the least, on even degrees", largest / least);
}

const ckn_claim_def ckn_claim_sobolev = {
    .claim =
        {.id = "sobolev",
         .where = "Bietti, eq. 5",
         .statement =
             "With a polynomial decay, the norm on the sphere is equivalent to ‖Δ^(β/2) g‖.",
         .method = "The ratio of the two squared norms on each harmonic up to degree 1,000: it is "
                   "positive, and reaches a limit that is derived apart, from κ's behaviour at ±1.",
         .control = "β larger by ½.",
         .scope =
             "relu, for d from 2 to 8, where β = (d + 2)/2, and members g of mean 0. Δ is 0 on "
             "constants, and relu's space has no harmonic of an odd degree above 1. The tolerance "
             "allows for the degree at which the limit is read.",
         .symbols =
             "g is a function on the unit sphere in d dimensions, Δ the Laplace–Beltrami "
             "operator, which multiplies a harmonic of degree k by k(k + d − 2) up to sign, and "
             "‖·‖ the L² norm under the uniform probability.",
         .addition = "The value of β and the limit of the ratio.",
         .tolerance = 1e-4},
    .check = check,
};
