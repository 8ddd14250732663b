#include "base/alphabet.h"
#include "base/text.h"

#include <float.h>
#include <math.h>
#include <string.h>

enum { MOST_NODES = 32, MOST_LETTERS = 8192, ROUNDING_BITS = 2 * DBL_MANT_DIG };

bool ckn_letters_check(ckn_ctx *ctx, ckn_mat letters)
{
    if (!ckn_mat_check(ctx, letters, "alphabet"))
        return false;

    const int count = ckn_mat_size(letters);
    if (count < 2 || !ckn_mat_finite(letters))
        ckn_fail(ctx, CKN_ERR_INPUT, "an alphabet needs two or more finite letters, such as -1,1");
    if (count > MOST_LETTERS)
        ckn_fail(ctx, CKN_ERR_LIMIT, "%d letters are too many; use at most %d", count,
                 MOST_LETTERS);
    for (int i = 0; i < count && ckn_ok(ctx); i++)
        for (int j = 0; j < i; j++)
            if (letters.data[i] == letters.data[j])
                ckn_fail(ctx, CKN_ERR_INPUT, "the alphabet has the letter %g twice; list it once",
                         letters.data[i]);
    return ckn_ok(ctx);
}

/* The Hermite polynomial for the standard normal: He_(k+1) = x He_k - He_k'. */
static void hermite(fmpz_poly_t polynomial, int degree)
{
    fmpz_poly_t slope;
    fmpz_poly_init(slope);
    fmpz_poly_one(polynomial);
    for (int k = 0; k < degree; k++) {
        fmpz_poly_derivative(slope, polynomial);
        fmpz_poly_shift_left(polynomial, polynomial, 1);
        fmpz_poly_sub(polynomial, polynomial, slope);
    }
    fmpz_poly_clear(slope);
}

arb_srcptr ckn_letter_balls(ckn_ctx *ctx, const ckn_alphabet *alphabet, slong bits)
{
    const int count = alphabet->count;
    arb_ptr letters = ckn_balls(ctx, count, bits);
    for (int i = 0; letters && alphabet->exact && i < count; i++)
        arb_set_fmpq(letters + i, alphabet->exact + i, bits);
    if (alphabet->exact)
        return letters;

    acb_ptr roots = ckn_complex_balls(ctx, count, bits);
    if (!roots || !letters)
        return NULL;
    fmpz_poly_t polynomial;
    fmpz_poly_init(polynomial);
    hermite(polynomial, count);
    arb_fmpz_poly_complex_roots(roots, polynomial, 0, bits); /* all real, and rising */
    fmpz_poly_clear(polynomial);
    for (int i = 0; i < count; i++)
        arb_set(letters + i, acb_realref(roots + i));
    return letters;
}

/* The weight of a node x is (Q - 1)! / (Q He_(Q-1)(x)^2). */
static arb_srcptr probability_balls(ckn_ctx *ctx, const ckn_alphabet *alphabet, arb_srcptr letters,
                                    slong bits)
{
    const int count = alphabet->count;
    arb_ptr probabilities = ckn_balls(ctx, count + 1, bits);
    if (!probabilities)
        return NULL;

    arb_ptr factorial = probabilities + count;
    fmpz_poly_t lower;
    fmpz_poly_init(lower);
    hermite(lower, count - 1);
    arb_fac_ui(factorial, (ulong)count - 1, bits);
    for (int i = 0; i < count; i++) {
        arb_ptr p = probabilities + i;
        arb_one(p);
        if (!alphabet->exact) {
            arb_fmpz_poly_evaluate_arb(p, lower, letters + i, bits);
            arb_sqr(p, p, bits);
            arb_div(p, factorial, p, bits);
        }
        arb_div_si(p, p, count, bits);
    }
    fmpz_poly_clear(lower);
    return probabilities;
}

static ckn_alphabet *alphabet_new(ckn_ctx *ctx, int count)
{
    ckn_alphabet *alphabet = CKN_NEW(ctx, ckn_alphabet, 1);
    if (!alphabet)
        return NULL;

    alphabet->count = count;
    alphabet->letters = ckn_mat_new(ctx, 1, count);
    alphabet->probabilities = ckn_mat_new(ctx, 1, count);
    alphabet->errors = CKN_NEW(ctx, double, count);
    alphabet->opposite = CKN_NEW(ctx, int, count);
    return ckn_ok(ctx) ? alphabet : NULL;
}

static const ckn_alphabet *normal(ckn_ctx *ctx, const char *word)
{
    int count = 0;
    if (!ckn_parse_int(word, &count) || count < 2 || count > MOST_NODES)
        ckn_fail(ctx, CKN_ERR_INPUT,
                 "'%.40s' is not a number of nodes; use 2 to %d, as in normal:4", word, MOST_NODES);
    ckn_alphabet *alphabet = alphabet_new(ctx, count);
    if (!alphabet)
        return NULL;

    const ckn_scope scope = ckn_scope_begin(ctx);
    arb_srcptr letters = ckn_letter_balls(ctx, alphabet, 2 * ROUNDING_BITS);
    arb_srcptr probabilities = probability_balls(ctx, alphabet, letters, 2 * ROUNDING_BITS);
    for (int i = 0; probabilities && i < count; i++) {
        alphabet->letters.data[i] = ckn_ball_value(letters + i);
        alphabet->probabilities.data[i] = ckn_ball_value(probabilities + i);
        alphabet->errors[i] = DBL_EPSILON * fabs(alphabet->letters.data[i]);
        alphabet->opposite[i] = count - 1 - i;
    }
    ckn_scope_end(ctx, scope);
    return ckn_ok(ctx) ? alphabet : NULL;
}

/* Completes an alphabet of equally likely rationals. */
static const ckn_alphabet *uniform(ckn_ctx *ctx, ckn_mat letters, const fmpq *exact)
{
    ckn_alphabet *alphabet = alphabet_new(ctx, ckn_mat_size(letters));
    fmpq *other = ckn_rationals(ctx, 1);
    if (!other || !alphabet)
        return NULL;

    bool symmetric = true;
    alphabet->exact = exact;
    for (int i = 0; i < alphabet->count; i++) {
        alphabet->letters.data[i] = letters.data[i];
        alphabet->probabilities.data[i] = 1.0 / alphabet->count;
        ckn_rational_of_double(other, letters.data[i]);
        if (!fmpq_equal(other, exact + i))
            alphabet->errors[i] = DBL_EPSILON * fabs(letters.data[i]) + DBL_TRUE_MIN;

        int *opposite = &alphabet->opposite[i];
        fmpq_neg(other, exact + i);
        while (*opposite < alphabet->count && !fmpq_equal(other, exact + *opposite))
            ++*opposite;
        symmetric &= *opposite < alphabet->count;
    }
    if (!symmetric)
        alphabet->opposite = NULL;
    return alphabet;
}

const ckn_alphabet *ckn_two_letters_of(ckn_ctx *ctx, const ckn_alphabet *alphabet)
{
    if (alphabet->real)
        return ckn_alphabet_parse(ctx, "-1,1");
    if (!alphabet->exact)
        ckn_fail(ctx, CKN_ERR_INPUT, "two Gauss-Hermite nodes are no alphabet; list the letters");
    fmpq *exact = ckn_rationals(ctx, 2);
    if (!exact)
        return NULL;

    const double *letters = alphabet->letters.data;
    int chosen[] = {0, alphabet->count - 1};
    for (int i = 0; i < alphabet->count; i++)
        for (int j = 0; j < i; j++)
            if (letters[i] == -letters[j]) {
                chosen[0] = j;
                chosen[1] = i;
            }
    fmpq_set(exact, alphabet->exact + chosen[0]);
    fmpq_set(exact + 1, alphabet->exact + chosen[1]);
    return uniform(ctx, (ckn_mat){1, 2, (double[]){letters[chosen[0]], letters[chosen[1]]}}, exact);
}

static bool parse_decimal(const char *word, double *value, fmpq_t exact)
{
    return ckn_parse_real(word, value) && ckn_decimal_value(exact, word, strlen(word));
}

/* A decimal, or a fraction such as -1/3. */
static bool parse_letter(ckn_ctx *ctx, const char *word, double *value, fmpq_t exact)
{
    const ckn_words parts = ckn_split(ctx, word, '/');
    if (parts.count != 2)
        return parse_decimal(word, value, exact);

    fmpq *denominator = ckn_rationals(ctx, 1);
    double divisor = 0;
    if (!denominator || !parse_decimal(parts.items[0], value, exact) ||
        !parse_decimal(parts.items[1], &divisor, denominator) || divisor == 0)
        return false;

    fmpq_div(exact, exact, denominator);
    arb_t ball;
    arb_init(ball);
    arb_set_fmpq(ball, exact, ROUNDING_BITS);
    *value = ckn_ball_value(ball);
    arb_clear(ball);
    return true;
}

const ckn_alphabet *ckn_alphabet_parse(ckn_ctx *ctx, const char *text)
{
    static const char prefix[] = "normal:";
    static const ckn_alphabet reals = {.real = true};
    if (!ckn_given(ctx, text, "alphabet"))
        return NULL;
    if (strcmp(text, "real") == 0)
        return &reals;
    if (strncmp(text, prefix, strlen(prefix)) == 0)
        return normal(ctx, text + strlen(prefix));

    const ckn_words words = ckn_split(ctx, text, ',');
    const ckn_mat letters = ckn_mat_new(ctx, 1, words.count);
    fmpq *exact = ckn_rationals(ctx, words.count);
    for (int i = 0; exact && i < words.count; i++)
        if (!parse_letter(ctx, words.items[i], &letters.data[i], exact + i))
            ckn_fail(ctx, CKN_ERR_INPUT,
                     "the letter '%.40s' is not a number; write numbers with commas between them, "
                     "normal:Q or real",
                     words.items[i]);
    return ckn_letters_check(ctx, letters) ? uniform(ctx, letters, exact) : NULL;
}

const ckn_alphabet *ckn_alphabet_new(ckn_ctx *ctx, ckn_mat letters)
{
    if (!ckn_letters_check(ctx, letters))
        return NULL;

    fmpq *exact = ckn_rationals(ctx, ckn_mat_size(letters));
    for (int i = 0; exact && i < ckn_mat_size(letters); i++)
        ckn_rational_of_double(exact + i, letters.data[i]);
    return uniform(ctx, letters, exact);
}

const ckn_alphabet *ckn_alphabet_of_data(ckn_ctx *ctx, ckn_dataset data)
{
    if (ckn_signals_check(ctx, data.signals, data.signals.length) && data.signals.count < 2)
        ckn_fail(ctx, CKN_ERR_INPUT, "one signal is no distribution; give two or more");

    ckn_alphabet *alphabet = CKN_NEW(ctx, ckn_alphabet, 1);
    if (alphabet)
        alphabet->given = data;
    return alphabet;
}

ckn_mat ckn_alphabet_letters(const ckn_alphabet *alphabet)
{
    return alphabet ? alphabet->letters : (ckn_mat){0};
}

const char *ckn_alphabet_domain(ckn_ctx *ctx, const ckn_alphabet *alphabet)
{
    enum { MOST_LISTED = 5 };
    if (alphabet->real)
        return CKN_REAL_SIGNALS;
    if (alphabet->given.signals.data)
        return ckn_format(ctx, "the %d given signals", alphabet->given.signals.count);
    if (!alphabet->exact)
        return ckn_format(ctx, "signals of the %d Gauss–Hermite nodes", alphabet->count);
    if (alphabet->count > MOST_LISTED)
        return ckn_format(ctx, "signals of the %d given letters", alphabet->count);

    ckn_text text = ckn_text_new(ctx);
    for (int i = 0; i < alphabet->count; i++) {
        const double letter = alphabet->letters.data[i];
        const char *before = i + 1 == alphabet->count ? " and " : ", ";
        ckn_text_add(&text, "%s%s", i == 0 ? "signals of " : before, letter < 0 ? "−" : "");
        ckn_text_add_exact(&text, fabs(letter));
    }
    return ckn_text_bytes(&text).data;
}

/* Stieltjes's procedure: x p_(d-1), less its parts along the two polynomials before it. */
static void orthonormalise(arb_ptr polynomials, arb_ptr analysis, arb_srcptr letters,
                           arb_srcptr probabilities, int count, slong bits)
{
    arb_t part;
    arb_init(part);
    for (int d = 0; d < count; d++) {
        arb_ptr p = polynomials + d * count;
        for (int i = 0; i < count; i++)
            if (d == 0)
                arb_one(p + i);
            else
                arb_mul(p + i, p + i - count, letters + i, bits);

        for (int e = ckn_max(0, d - 2); e < d; e++) {
            arb_dot(part, NULL, 1, analysis + e * count, 1, p, 1, count, bits);
            _arb_vec_scalar_addmul(p, polynomials + e * count, count, part, bits);
        }

        arb_ptr weighed = analysis + d * count;
        for (int i = 0; i < count; i++)
            arb_mul(weighed + i, p + i, probabilities + i, bits);
        arb_dot(part, NULL, 0, weighed, 1, p, 1, count, bits);
        arb_rsqrt(part, part, bits);
        _arb_vec_scalar_mul(p, p, count, part, bits);
        _arb_vec_scalar_mul(weighed, weighed, count, part, bits);
    }
    arb_clear(part);
}

static bool accurate(arb_srcptr balls, int count, slong bits)
{
    for (int i = 0; i < count; i++)
        if (!arb_is_finite(balls + i) || mag_cmp_2exp_si(arb_radref(balls + i), -bits) > 0)
            return false;
    return true;
}

arb_srcptr ckn_analysis_balls(ckn_ctx *ctx, const ckn_alphabet *alphabet, slong bits)
{
    const int count = alphabet->count;
    arb_ptr analysis = ckn_balls(ctx, count * count, bits);

    /* The recurrence loses bits to letters that lie close together. */
    for (slong guard = 64; analysis && ckn_ok(ctx); guard *= 2) {
        const ckn_scope scope = ckn_scope_begin(ctx);
        arb_srcptr letters = ckn_letter_balls(ctx, alphabet, bits + guard);
        arb_srcptr probabilities = probability_balls(ctx, alphabet, letters, bits + guard);
        arb_ptr polynomials = ckn_balls(ctx, count * count, 2 * (bits + guard));
        if (polynomials)
            orthonormalise(polynomials, analysis, letters, probabilities, count, bits + guard);
        ckn_scope_end(ctx, scope);
        if (accurate(analysis, count * count, bits))
            break;
    }
    return ckn_ok(ctx) ? analysis : NULL;
}

ckn_mat ckn_analysis_matrix(ckn_ctx *ctx, const ckn_alphabet *alphabet)
{
    const ckn_mat matrix = ckn_mat_new(ctx, alphabet->count, alphabet->count);
    const ckn_scope scope = ckn_scope_begin(ctx);
    arb_srcptr balls = ckn_analysis_balls(ctx, alphabet, ROUNDING_BITS);
    for (int i = 0; balls && i < ckn_mat_size(matrix); i++)
        matrix.data[i] = arb_contains_zero(balls + i) ? 0 : ckn_ball_value(balls + i);
    ckn_scope_end(ctx, scope);
    return matrix;
}

/* The runs of `step` values that belong to the letters of one place become their combinations. */
static void combine_runs(ckn_mat matrix, double *runs, int step)
{
    if (matrix.rows == 2) {
        const double m[] = {matrix.data[0], matrix.data[1], matrix.data[2], matrix.data[3]};
#pragma omp simd
        for (int i = 0; i < step; i++) {
            const double first = runs[i];
            const double second = runs[step + i];
            runs[i] = m[0] * first + m[1] * second;
            runs[step + i] = m[2] * first + m[3] * second;
        }
        return;
    }

    for (int i = 0; i < step; i++) {
        double values[CKN_MAX_BASIS];
        for (int letter = 0; letter < matrix.rows; letter++)
            values[letter] = runs[letter * step + i];
        for (int d = 0; d < matrix.rows; d++)
            runs[d * step + i] = ckn_dot(ckn_mat_row(matrix, d), values, matrix.rows);
    }
}

void ckn_transform_words(ckn_mat matrix, int length, double *table, int inner)
{
    const int size = (int)pow(matrix.rows, length) * inner;
    for (int step = inner; step < size; step *= matrix.rows)
        for (int first = 0; first < size; first += step * matrix.rows)
            combine_runs(matrix, table + first, step);
}

void ckn_transform_word_balls(ckn_ctx *ctx, arb_srcptr matrix, int letters, int length,
                              arb_ptr table, int inner, slong bits)
{
    const ckn_scope scope = ckn_scope_begin(ctx);
    const int size = (int)pow(letters, length) * inner;
    arb_ptr sums = ckn_balls(ctx, letters, bits);
    for (int step = inner; step < size; step *= letters)
        for (int first = 0; first < size && ckn_proceed(ctx); first += step * letters)
            for (arb_ptr run = table + first; run < table + first + step; run++) {
                for (int d = 0; d < letters; d++)
                    arb_dot(sums + d, NULL, 0, matrix + d * letters, 1, run, step, letters, bits);
                for (int d = 0; d < letters; d++)
                    arb_swap(run + d * step, sums + d);
            }
    ckn_scope_end(ctx, scope);
}
