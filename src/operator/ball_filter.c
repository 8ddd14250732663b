#include "operator/ball_filter.h"
#include "base/text.h"

#include <math.h>
#include <string.h>

/* From this width on, the terms of Poisson's sum fall by more than half from one to the next. */
static const double POISSON_WIDTH = 0.4;

fmpq *ckn_exact_parameters(ckn_ctx *ctx, const char *text, int count)
{
    const ckn_words words = ckn_split(ctx, text, ':');
    fmpq *values = ckn_rationals(ctx, count);
    for (int i = 0; values && i < count && i + 1 < words.count; i++) {
        const char *word = words.items[i + 1];
        double rounded = 0;
        if (ckn_parse_real(word, &rounded) && rounded != 0)
            ckn_decimal_value(values + i, word, strlen(word));
    }
    return values;
}

/* 2 sigma^2 */
static arb_srcptr twice_variance(ckn_ctx *ctx, const ckn_filter *filter, slong bits)
{
    const fmpq *parameter = ckn_exact_parameters(ctx, filter->text, 1);
    arb_ptr value = ckn_balls(ctx, 1, bits);
    if (!value)
        return NULL;

    const bool from_radius = strstr(filter->text, "ckn") != NULL; /* sigma = R / sqrt(2) */
    arb_set_fmpq(value, parameter, bits);
    arb_sqr(value, value, bits);
    arb_mul_2exp_si(value, value, !from_radius);
    return value;
}

/* exp(-offset^2 / scale) */
static void bell(arb_t out, slong offset, const arb_t scale, slong bits)
{
    arb_set_si(out, offset);
    arb_mul_si(out, out, -offset, bits);
    arb_div(out, out, scale, bits);
    arb_exp(out, out, bits);
}

/* sum_m exp(-2 pi^2 sigma^2 (k / n + m)^2), over its value at k = 0 */
static acb_srcptr poisson_symbol(ckn_ctx *ctx, const ckn_filter *filter, int n,
                                 ckn_precision precision)
{
    const slong bits = precision.bits;
    const slong reach = (slong)ceil(sqrt((double)bits * M_LN2 / 2) / (M_PI * filter->sigma) + 0.5);
    ckn_spend(ctx, precision, CKN_COST_FUNCTION * (double)(reach + 1) * n);
    arb_srcptr variance = twice_variance(ctx, filter, bits);
    acb_ptr symbol = ckn_complex_balls(ctx, n, bits);
    arb_ptr scale = ckn_balls(ctx, 3, bits);
    if (!scale)
        return NULL;

    arb_ptr term = scale + 1;
    arb_ptr omitted = scale + 2;
    arb_const_pi(scale, bits);
    arb_div_si(scale, scale, n, bits);
    arb_sqr(scale, scale, bits);
    arb_mul(scale, scale, variance, bits);
    arb_inv(scale, scale, bits);
    bell(omitted, reach * n, scale, bits); /* each side omits at most twice this */
    arb_mul_2exp_si(omitted, omitted, 2);

    for (int k = 0; k <= n / 2 && ckn_proceed(ctx); k++) {
        arb_ptr sum = acb_realref(symbol + k);
        for (slong m = -reach; m < reach; m++) {
            bell(term, k + m * n, scale, bits);
            arb_add(sum, sum, term, bits);
        }
        arb_add_error(sum, omitted);
    }
    for (int k = n / 2; k > 0; k--) {
        acb_div(symbol + k, symbol + k, symbol, bits);
        acb_set(symbol + n - k, symbol + k);
    }
    acb_one(symbol);
    return symbol;
}

/* A Gaussian wider than the circle is short in frequency. */
static void fill_from_symbol(ckn_ctx *ctx, const ckn_filter *filter, int n, arb_ptr taps,
                             ckn_precision precision)
{
    acb_srcptr symbol = poisson_symbol(ctx, filter, n, precision);
    acb_ptr values = ckn_complex_balls(ctx, n, precision.bits);
    if (!values)
        return;

    _acb_vec_set(values, symbol, n);
    ckn_ball_dft_rows(ctx, values, 1, n, precision);
    const int first = ckn_filter_support(filter, n).first;
    for (int i = 0; i < n; i++)
        arb_div_si(taps + i, acb_realref(values + ckn_wrap(first + i, n)), n, precision.bits);
}

static void fill_gaussian(ckn_ctx *ctx, const ckn_filter *filter, int n, arb_ptr taps,
                          ckn_precision precision)
{
    const slong bits = precision.bits;
    const ckn_taps support = ckn_filter_support(filter, n);
    const bool cut = filter->kind == CKN_FILTER_CUT_GAUSS;
    const slong radius =
        cut ? filter->width / 2 : n + (slong)(filter->sigma * sqrt(2 * M_LN2 * (double)bits));
    ckn_spend(ctx, precision, CKN_COST_FUNCTION * (double)radius);
    arb_srcptr scale = twice_variance(ctx, filter, bits);
    arb_ptr term = ckn_balls(ctx, 1, bits);
    if (!term)
        return;

    for (slong offset = 0; offset <= radius; offset++) {
        bell(term, offset, scale, bits);
        for (slong side = offset == 0 ? 1 : -1; side <= 1; side += 2) {
            arb_ptr tap = taps + ckn_wrap(side * offset - support.first, n);
            arb_add(tap, tap, term, bits);
        }
    }

    /* Beyond the radius R, each side sums to less than sigma^2 / R times its last term. */
    arb_mul(term, term, scale, bits);
    for (int i = 0; !cut && i < support.count; i++)
        arb_add_error(taps + i, term);
}

/* The taps of a box, or listed ones, wrapped around the circle. */
static const fmpq *rational_taps(ckn_ctx *ctx, const ckn_filter *filter, int n)
{
    const ckn_taps support = ckn_filter_support(filter, n);
    const int width = filter->kind == CKN_FILTER_GLOBAL ? n : filter->width;
    fmpq *listed =
        filter->taps ? ckn_exact_parameters(ctx, filter->text, width) : ckn_rationals(ctx, 1);
    fmpq *taps = ckn_rationals(ctx, support.count);
    if (!taps || !listed)
        return NULL;

    if (!filter->taps)
        fmpq_set_si(listed, 1, (ulong)width);
    for (int i = 0; i < width; i++) {
        fmpq *tap = taps + ckn_wrap(i - (width - 1) / 2 - support.first, n);
        fmpq_add(tap, tap, filter->taps ? listed + i : listed);
    }
    return taps;
}

arb_srcptr ckn_ball_taps(ckn_ctx *ctx, const ckn_filter *filter, int n, ckn_precision precision)
{
    const slong bits = precision.bits;
    const int count = ckn_filter_support(filter, n).count;
    arb_ptr taps = ckn_balls(ctx, count + 1, bits);
    if (!taps)
        return NULL;

    if (!ckn_filter_is_gaussian(filter)) {
        const fmpq *exact = rational_taps(ctx, filter, n);
        for (int i = 0; exact && i < count; i++)
            arb_set_fmpq(taps + i, exact + i, bits);
    } else if (filter->kind == CKN_FILTER_GAUSS && filter->sigma > n) {
        fill_from_symbol(ctx, filter, n, taps, precision);
    } else {
        arb_ptr sum = taps + count;
        fill_gaussian(ctx, filter, n, taps, precision);
        for (int i = 0; i < count; i++)
            arb_add(sum, sum, taps + i, bits);
        _arb_vec_scalar_div(taps, taps, count, sum, bits);
    }
    return ckn_ok(ctx) ? taps : NULL;
}

/* With rational taps, the symbol vanishes at the roots of unity of one order exactly when their
 * cyclotomic polynomial divides that of the taps. */
static bool vanishes_at_order(const fmpq *taps, int count, int order)
{
    fmpq_poly_t polynomial;
    fmpq_poly_t divisor;
    fmpz_poly_t cyclotomic;
    fmpq_poly_init(polynomial);
    fmpq_poly_init(divisor);
    fmpz_poly_init(cyclotomic);
    for (int i = count - 1; i >= 0; i--)
        fmpq_poly_set_coeff_fmpq(polynomial, i, taps + i);
    fmpz_poly_cyclotomic(cyclotomic, (ulong)order);
    fmpq_poly_set_fmpz_poly(divisor, cyclotomic);

    fmpq_poly_rem(polynomial, polynomial, divisor);
    const bool vanishes = fmpq_poly_is_zero(polynomial);
    fmpq_poly_clear(polynomial);
    fmpq_poly_clear(divisor);
    fmpz_poly_clear(cyclotomic);
    return vanishes;
}

static void prove_zeros(ckn_ctx *ctx, const ckn_filter *filter, int n, acb_ptr symbol)
{
    if (!filter->taps) {
        const long width = filter->kind == CKN_FILTER_GLOBAL ? n : filter->width;
        for (int k = 1; k < n; k++)
            if (k * width % n == 0)
                acb_zero(symbol + k);
        return;
    }

    const fmpq *taps = rational_taps(ctx, filter, n);
    for (int step = 1; taps && step <= n; step++) {
        if (n % step != 0 || !acb_contains_zero(symbol + step % n) ||
            !vanishes_at_order(taps, ckn_filter_support(filter, n).count, n / step))
            continue;
        for (int k = 0; k < n; k += step)
            if (n_gcd((ulong)n, (ulong)k) == (ulong)step)
                acb_zero(symbol + k);
    }
}

acb_srcptr ckn_ball_symbol(ckn_ctx *ctx, const ckn_filter *filter, int n, ckn_precision precision)
{
    enum { FEW_TAPS = 24 }; /* which are cheaper to sum than to transform */
    if (filter->kind == CKN_FILTER_GAUSS && filter->sigma >= POISSON_WIDTH)
        return poisson_symbol(ctx, filter, n, precision);

    const ckn_taps support = ckn_filter_support(filter, n);
    const bool few = support.count <= FEW_TAPS;
    arb_srcptr taps = ckn_ball_taps(ctx, filter, n, precision);
    acb_srcptr roots = few ? ckn_ball_roots(ctx, n, precision) : NULL;
    ckn_spend(ctx, precision, few ? 2.0 * support.count * n : 0);
    acb_ptr symbol = ckn_complex_balls(ctx, n, precision.bits);
    if (!symbol)
        return NULL;

    for (int i = 0; i < support.count; i++) {
        const long offset = support.first + i;
        for (int k = 0; few && k < n; k++)
            acb_addmul_arb(symbol + k, roots + ckn_wrap(k * offset, n), taps + i, precision.bits);
        if (!few)
            acb_set_arb(symbol + ckn_wrap(offset, n), taps + i);
    }
    if (!few)
        ckn_ball_dft_rows(ctx, symbol, 1, n, precision);

    /* A Gaussian's symbol is a polynomial in a transcendental number, so it has no zero. */
    if (!ckn_filter_is_gaussian(filter))
        prove_zeros(ctx, filter, n, symbol);
    return ckn_ok(ctx) ? symbol : NULL;
}
