/* exp and the arc-cosine kernels on vectors. Each polynomial interpolates its function at the
 * Chebyshev nodes of the stated range. */
#ifndef CKN_KERNEL_BAND_FUNCTIONS_H
#define CKN_KERNEL_BAND_FUNCTIONS_H

#include "kernel/band/vector.h"
#include "kernel/patch_kernel.h"

/* Horner's rule on the even and on the odd terms: two short chains overlap better than one long. */
INLINE vec polynomial(const double *c, int count, vec x)
{
    const vec square = x * x;
    vec upper = splat(c[count - 1]);
    vec lower = splat(c[count - 2]);
#pragma GCC unroll 16
    for (int i = count - 3; i >= 0; i -= 2) {
        upper = upper * square + c[i];
        if (i > 0)
            lower = lower * square + c[i - 1];
    }
    return count % 2 ? lower * x + upper : upper * x + lower;
}

/* 2^x for x from -1000 to 1000, within 5e-16 of its size */
INLINE vec power_of_two(vec x)
{
    static const double on_half_unit[] = {1.0,
                                          0.69314718055995,
                                          0.24022650695910097,
                                          0.05550410866444772,
                                          0.009618129107606888,
                                          0.0013333558230164974,
                                          0.0001540353044173605,
                                          1.5252657260200837e-05,
                                          1.321544258792169e-06,
                                          1.0208690299958306e-07,
                                          7.072585949269223e-09};
    /* Adding this rounds x to a whole number, which lands in the low bits. */
    const double rounder = 0x1.8p52;
    const vec rounded = x + rounder;
    const vec fraction = x - (rounded - rounder);
    const vec value = polynomial(on_half_unit, CKN_LENGTH(on_half_unit), fraction);
    return (vec)((bits)value + ((bits)rounded << 52));
}

/* 1 - |t|, never negative */
INLINE vec gap_to_parallel(vec t)
{
    return greater(1 - magnitude(t), splat(0));
}

/* kappa(t) = max(t, 0) + s^(3/2) g(s) with s = 1 - |t|, where g is smooth on 0 ... 1 */
INLINE vec relu_kappa(vec t)
{
    static const double g[] = {
        0.3001054387190358,     0.015005271935772457,   0.0024115615744572656,
        0.0005582314538663021,  0.00015542273995319442, 4.836435053357271e-05,
        1.659297283495604e-05,  4.494805310549169e-06,  5.7479456603915915e-06,
        -6.376237905608859e-06, 1.0461338101663576e-05, -9.802648263824954e-06,
        6.523718065047396e-06,  -2.531570856225082e-06, 4.850872244559667e-07};
    const vec s = gap_to_parallel(t);
    return greater(t, splat(0)) + s * root(s) * polynomial(g, CKN_LENGTH(g), s);
}

/* 1 - acos(t) / pi, from acos(1 - s) / pi = sqrt(s) q(s), where q is smooth on 0 ... 1 */
INLINE vec step_kappa(vec t)
{
    static const double q[] = {
        0.4501581580785517,      0.037513179840566964,    0.008440465405799636,
        0.0025120452310668,      0.0008547587401349572,   0.0003150731417194901,
        0.00011963097216804658,  6.049794757110181e-05,   -1.755328054366693e-05,
        9.927722911495722e-05,   -0.00015359567161121355, 0.00019779293678042547,
        -0.00017145071626667926, 0.00010173168344050796,  -3.620308373185428e-05,
        6.191545236304472e-06};
    const vec s = gap_to_parallel(t);
    const vec angle =
        choose((bits)(s < CKN_PARALLEL), splat(0), root(s) * polynomial(q, CKN_LENGTH(q), s));
    return choose((bits)(t < 0), angle, 1 - angle);
}

#endif
