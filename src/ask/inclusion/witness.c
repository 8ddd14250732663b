#include "ask/inclusion/witness.h"
#include "ask/inclusion/overlap.h"
#include "base/alphabet.h"
#include "base/text.h"

#include <float.h>
#include <string.h>

/* Adds " + 1.5*factor" to a sum, or nothing for a number that is 0 to so many digits of 1. */
static void add_summand(ckn_text *sum, const arb_t number, int digits, const char *factor)
{
    const int kept = digits + (int)ceil(fmax(ckn_ball_log(number) / M_LN10, -digits));
    if (kept <= 0 || arb_contains_zero(number))
        return;

    const char *text = ckn_ball_text(sum->ctx, number, kept);
    const bool negative = *text == '-';
    text += negative;
    const char *exponent = text + strcspn(text, "e");
    int size = (int)(exponent - text);
    while (memchr(text, '.', (size_t)size) && strchr("0.", text[size - 1]))
        size--;

    const char *sign = negative ? "-" : "+";
    if (sum->size > 0)
        ckn_text_add(sum, " %s ", sign);
    else if (negative)
        ckn_text_add(sum, "-");
    if (size != 1 || *text != '1' || *exponent || !*factor)
        ckn_text_add(sum, "%.*s%s%s", size, text, exponent, *factor ? "*" : "");
    ckn_text_add(sum, "%s", factor);
}

/* The alphabet's orthonormal polynomials, as p_d = leads[d] (x^d + ...). */
typedef struct {
    int count, digits;
    arb_ptr leads;
    arb_ptr monic; /* [d * count + power] */
} polynomials;

/* x^d is the sum of E[x^d p_e] p_e over e up to d. */
static polynomials polynomials_of(ckn_ctx *ctx, const ckn_alphabet *alphabet, int digits,
                                  slong bits)
{
    const int q = alphabet->count;
    arb_srcptr analysis = ckn_analysis_balls(ctx, alphabet, bits);
    arb_srcptr letters = ckn_letter_balls(ctx, alphabet, bits);
    arb_ptr powers = ckn_balls(ctx, q + 1, bits);
    const polynomials p = {q, digits + q, ckn_balls(ctx, q, bits), ckn_balls(ctx, q * q, bits)};
    for (slong d = 0; d < q && ckn_ok(ctx); d++) {
        arb_ptr moment = powers + q;
        for (int i = 0; i < q; i++)
            arb_pow_ui(powers + i, letters + i, (ulong)d, bits);
        arb_one(p.monic + d * q + d);
        for (slong e = 0; e < d; e++) {
            arb_dot(moment, NULL, 1, analysis + e * q, 1, powers, 1, q, bits);
            arb_mul(moment, moment, p.leads + e, bits);
            _arb_vec_scalar_addmul(p.monic + d * q, p.monic + e * q, q, moment, bits);
        }
        arb_dot(moment, NULL, 0, analysis + d * q, 1, powers, 1, q, bits);
        arb_inv(p.leads + d, moment, bits);
    }
    return p;
}

/* Such as "x(2*u-1)*(x(2*u)^2 - 1)"; "" for the constant. */
static const char *term_text(ckn_ctx *ctx, const ckn_term_orbits *orbits, int orbit,
                             const polynomials *p)
{
    const ckn_term *term = &orbits->leaders[orbit];
    const char *index = orbits->step > 1 ? ckn_format(ctx, "%d*u", orbits->step) : "u";
    ckn_text text = ckn_text_new(ctx);
    for (int i = 0; i < term->count && ckn_ok(ctx); i++) {
        const int position = ckn_term_position(term, i);
        const int offset = 2 * position > orbits->n ? position - orbits->n : position;
        const int degree = ckn_term_label(term, i);
        const char *x = ckn_format(ctx, offset ? "x(%s%+d)" : "x(%s)", index, offset);

        ckn_text factor = ckn_text_new(ctx);
        for (int power = degree; power >= 0; power--) {
            arb_srcptr number = p->monic + degree * p->count + power;
            const int zeros = arb_contains_zero(number) ? 0 : (int)-(ckn_ball_log(number) / M_LN10);
            const char *monomial = power > 1 ? ckn_format(ctx, "%s^%d", x, power) : x;
            add_summand(&factor, number, p->digits + ckn_max(0, zeros), power > 0 ? monomial : "");
        }
        const char *sum = ckn_text_bytes(&factor).data;
        ckn_text_add(&text, strchr(sum, ' ') ? "%s(%s)" : "%s%s", i > 0 ? "*" : "", sum);
    }
    return ckn_text_bytes(&text).data;
}

/* The sum over u of cos(w u) A - sin(w u) B, for the sums A and B of terms. */
static const char *wave_text(ckn_ctx *ctx, const ckn_pair *pair, int frequency, const char *cosines,
                             const char *sines)
{
    const int m = pair->period;
    const char *angle = 2 * frequency == m ? "pi*u" : ckn_format(ctx, "2*pi*%d*u/%d", frequency, m);
    const char *range = pair->orbits.step > 1 ? ckn_format(ctx, " in 0..%d", m - 1) : "";
    if (frequency == 0)
        return ckn_format(ctx, "sum(%s for u%s)", cosines, range);
    if (!*sines || 2 * frequency == m)
        return ckn_format(ctx, "sum(cos(%s)*(%s) for u%s)", angle, cosines, range);
    return ckn_format(ctx, "sum(cos(%s)*(%s) - sin(%s)*(%s) for u%s)", angle, cosines, angle, sines,
                      range);
}

const char *ckn_witness_formula(ckn_ctx *ctx, const ckn_pair *pair, const ckn_common_block *block,
                                acb_srcptr coefficients, int digits)
{
    enum { BITS_A_DIGIT = 4, BITS_A_LETTER = 64, GUARD_BITS = 256 };
    const double clearly_more = 1e-6;
    const ckn_alphabet *alphabet = pair->sides->problem->alphabet;
    const slong bits = GUARD_BITS + BITS_A_DIGIT * digits + BITS_A_LETTER * alphabet->count;
    const polynomials p = polynomials_of(ctx, alphabet, digits, bits);
    acb_ptr scaled = ckn_complex_balls(ctx, block->rows + 2, bits);
    double *log_weights = CKN_NEW(ctx, double, block->rows);
    if (!log_weights)
        return NULL;

    /* A coefficient belongs to a wave of norm 1, and the sum over u repeats a short orbit. */
    acb_ptr weight = scaled + block->rows;
    int top = 0;
    double log_top = CKN_LOG_ZERO;
    for (int row = 0; row < block->rows; row++) {
        const ckn_term *term = &pair->orbits.leaders[block->orbits[row]];
        arb_sqrt_ui(acb_realref(weight), (ulong)pair->orbits.lengths[block->orbits[row]], bits);
        for (int i = 0; i < term->count; i++)
            acb_mul_arb(weight, weight, p.leads + ckn_term_label(term, i), bits);
        log_weights[row] = ckn_ball_log(acb_realref(weight));
        acb_get_mid(scaled + row, coefficients + row);
        acb_abs(acb_realref(weight + 1), scaled + row, bits);
        acb_mul(scaled + row, scaled + row, weight, bits);
        if (ckn_ball_log(acb_realref(weight + 1)) > log_top + clearly_more) {
            log_top = ckn_ball_log(acb_realref(weight + 1));
            top = row;
        }
    }
    if (!isfinite(log_top))
        return NULL;

    ckn_text sums[] = {ckn_text_new(ctx), ckn_text_new(ctx)};
    for (int row = 0; row < block->rows && ckn_ok(ctx); row++) {
        const int places = digits - (int)round((log_weights[row] - log_weights[top]) / M_LN10);
        const char *term = term_text(ctx, &pair->orbits, block->orbits[row], &p);
        acb_div(weight, scaled + row, scaled + top, bits);
        add_summand(&sums[0], acb_realref(weight), places, term);
        add_summand(&sums[1], acb_imagref(weight), places, term);
    }
    return wave_text(ctx, pair, block->frequency, ckn_text_bytes(&sums[0]).data,
                     ckn_text_bytes(&sums[1]).data);
}

/* Among the projections of single terms on this side's space, the first that lies about as far from
 * the other space as any does. Where the space holds its terms one by one, that is a term. */
const char *ckn_outsider_formula(ckn_ctx *ctx, const ckn_pair *pair, const ckn_common_block *block,
                                 int side)
{
    const double margin = 10;
    ckn_cmat bases[CKN_SIDES];
    double error = margin * block->rows * DBL_EPSILON;
    for (int s = 0; s < CKN_SIDES; s++) {
        const ckn_span *span = &block->spans[s];
        bases[s] = span->balls ? ckn_csvd_of(ctx, span->basis).right : span->basis;
        error += span->tilt;
    }

    const ckn_cmat own = bases[side];
    const ckn_cmat residual = ckn_residual_of(ctx, own, bases[1 - side]);
    const ckn_cmat weighted = ckn_cmul(ctx, ckn_cmul_nh(ctx, residual, residual), own);
    double *squares = CKN_NEW(ctx, double, block->rows);
    acb_ptr function = ckn_complex_balls(ctx, block->rows, DBL_MANT_DIG);
    if (!function)
        return NULL;

    double farthest = 0;
    for (int row = 0; row < block->rows; row++) {
        for (int i = 0; i < own.rows; i++)
            squares[row] += creal(conj(CKN_AT(own, i, row)) * CKN_AT(weighted, i, row));
        farthest = fmax(farthest, squares[row]);
    }
    if (!(sqrt(farthest) > margin * margin * error))
        return NULL;

    int term = 0;
    while (squares[term] < farthest / 2)
        term++;
    for (int row = 0; row < block->rows; row++) {
        double complex sum = 0;
        for (int i = 0; i < own.rows; i++)
            sum += conj(CKN_AT(own, i, term)) * CKN_AT(own, i, row);
        acb_set_d_d(function + row, creal(sum), cimag(sum));
    }
    return ckn_witness_formula(ctx, pair, block, function, (int)-log10(error));
}
