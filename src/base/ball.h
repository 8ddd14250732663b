/* Ball arithmetic and exact rationals, through Arb and FLINT. A ball is a midpoint and a radius
 * that is sure to enclose the true value. FLINT aborts when memory runs out, so arrays come from
 * here, where their size is checked first. */
#ifndef CKN_BASE_BALL_H
#define CKN_BASE_BALL_H

#include "base/context.h"

#if __has_include(<flint/acb.h>) /* FLINT 3 contains Arb */
#include <flint/acb.h>
#include <flint/acb_dft.h>
#include <flint/arb_fmpz_poly.h>
#include <flint/arb_hypgeom.h>
#else
#include <acb.h>
#include <acb_dft.h>
#include <arb_fmpz_poly.h>
#include <arb_hypgeom.h>
#endif
#include <flint/fmpq.h>
#include <flint/fmpq_poly.h>
#include <flint/fmpz_poly.h>
#include <flint/ulong_extras.h>

#include <complex.h>

/* The work that a precise computation may do, in seconds of one reference core. It is counted and
 * not timed, so that a question has the same answer on every machine. */
typedef struct {
    double left; /* infinite when there is no budget; negative once it is spent */
} ckn_budget;

/* A working precision, and the budget that work at it draws on. */
typedef struct {
    slong bits;
    ckn_budget *budget;
} ckn_precision;

/* Costs in real multiplications. */
enum { CKN_COST_COMPLEX = 4, CKN_COST_FUNCTION = 25 };

/* The seconds that so many multiplications take. */
double ckn_ball_seconds(slong bits, double multiplications);
/* Draws on the budget, and fails when it does not reach. Threads may share a budget. */
bool ckn_spend(ckn_ctx *ctx, ckn_precision precision, double multiplications);

/* The same check without drawing, so that work that cannot finish does not start. */
bool ckn_afford(ckn_ctx *ctx, ckn_precision precision, double multiplications);

/* Zeros that the context owns; NULL on failure. */
arb_ptr ckn_balls(ckn_ctx *ctx, double count, slong bits);
acb_ptr ckn_complex_balls(ckn_ctx *ctx, double count, slong bits);
fmpq *ckn_rationals(ckn_ctx *ctx, double count);

/* The largest power of ten that a decimal may carry. */
enum { CKN_MAX_EXPONENT = 5000 };
/* The exact value of so many characters that spell a decimal. False when its exponent is too large.
 */
bool ckn_decimal_value(fmpq_t value, const char *text, size_t size);
/* The exact value of a finite double. */
void ckn_rational_of_double(fmpq_t rational, double value);

double ckn_ball_value(const arb_t ball);
/* Natural logarithms, which are -inf for 0: of the midpoint's magnitude, and of a bound. */
double ckn_ball_log(const arb_t ball);
double ckn_bound_log(const mag_t bound);
/* log of the largest magnitude in the ball. */
double ckn_ball_log_upper(const arb_t ball);
/* The midpoint times exp(-log_unit). */
double complex ckn_complex_ball_value(const acb_t ball, double log_unit);
/* The midpoint in decimal, with so many significant digits. */
const char *ckn_ball_text(ckn_ctx *ctx, const arb_t ball, int digits);

/* sum += |z|^2 */
void ckn_ball_add_abs2(arb_t sum, const acb_t z, slong bits);
/* exp(-2 pi i k / n) for k from 0 to n - 1. */
acb_srcptr ckn_ball_roots(ckn_ctx *ctx, int n, ckn_precision precision);
/* Replaces each of so many rows a[u] of length n by sum_u a[u] exp(-2 pi i k u / n). */
void ckn_ball_dft_rows(ckn_ctx *ctx, acb_ptr rows, int count, int n, ckn_precision precision);

#endif
