#include "function/function.h"
#include "base/text.h"

#include <float.h>
#include <math.h>

static ckn_function_kind kind_on(const ckn_alphabet *alphabet)
{
    if (alphabet->given.signals.data)
        return CKN_FUNCTION_ON_DATA;
    return alphabet->real ? CKN_FUNCTION_ON_REALS : CKN_FUNCTION_ON_ALPHABET;
}

static ckn_function *function_new(ckn_ctx *ctx, ckn_function f)
{
    ckn_function *copy = CKN_NEW(ctx, ckn_function, 1);
    if (copy)
        *copy = f;
    return copy;
}

const ckn_function *ckn_function_of_weights(ckn_ctx *ctx, ckn_mat weights)
{
    if (ckn_mat_check(ctx, weights, "matrix of weights") && !ckn_mat_finite(weights))
        ckn_fail(ctx, CKN_ERR_INPUT, "the weights hold NaN or infinity; give finite numbers");
    return function_new(ctx, (ckn_function){.kind = CKN_FUNCTION_WEIGHTS, .weights = weights});
}

const ckn_function *ckn_function_of_weight_formula(ckn_ctx *ctx, const char *formula)
{
    if (!ckn_given(ctx, formula, "formula"))
        return NULL;
    return function_new(ctx, (ckn_function){.kind = CKN_FUNCTION_WEIGHTS,
                                            .formula = ckn_format(ctx, "%s", formula)});
}

const ckn_function *ckn_function_of_formula(ckn_ctx *ctx, const ckn_alphabet *alphabet,
                                            const char *formula)
{
    if (!ckn_given(ctx, alphabet, "alphabet") || !ckn_given(ctx, formula, "formula"))
        return NULL;
    return function_new(ctx, (ckn_function){.kind = kind_on(alphabet),
                                            .alphabet = alphabet,
                                            .formula = ckn_format(ctx, "%s", formula)});
}

ckn_function *ckn_function_new(ckn_ctx *ctx, const ckn_alphabet *alphabet)
{
    if (!ckn_given(ctx, alphabet, "alphabet"))
        return NULL;
    return function_new(ctx, (ckn_function){.kind = kind_on(alphabet),
                                            .alphabet = alphabet,
                                            .part_capacity = 1,
                                            .parts = CKN_NEW(ctx, ckn_given_part, 1),
                                            .number_capacity = 1,
                                            .numbers = CKN_NEW(ctx, double, 1)});
}

/* The function's arrays grow where they are, so they outlive any scope around this call. */
static void make_room(ckn_ctx *ctx, ckn_function *f, double numbers)
{
    if (f->part_count == f->part_capacity) {
        ckn_given_part *parts =
            ckn_grow(ctx, f->parts, 2 * (size_t)f->part_capacity * sizeof *parts);
        f->parts = parts ? parts : f->parts;
        f->part_capacity *= parts ? 2 : 1;
    }
    if (f->number_count + numbers > f->number_capacity) {
        const int capacity = ckn_count(ctx, 2.0 * f->number_count + numbers);
        double *grown = ckn_grow(ctx, f->numbers, (size_t)capacity * sizeof *grown);
        f->numbers = grown ? grown : f->numbers;
        f->number_capacity = grown ? capacity : f->number_capacity;
    }
}

static int keep_numbers(ckn_function *f, ckn_mat numbers)
{
    const int first = f->number_count;
    for (int i = 0; i < ckn_mat_size(numbers); i++)
        f->numbers[f->number_count++] = numbers.data[i];
    return first;
}

static void add_part(ckn_ctx *ctx, ckn_function *f, ckn_given_part part, const int *positions,
                     ckn_mat table, ckn_mat weights)
{
    if (!ckn_given(ctx, f, "function") ||
        !ckn_given(ctx, f->parts, "function from ckn_function_new") ||
        !ckn_mat_check(ctx, table, "table") || !ckn_mat_check(ctx, weights, "row of weights") ||
        (part.count != 0 && !ckn_given(ctx, positions, "list of positions")))
        return;

    if (f->kind != CKN_FUNCTION_ON_ALPHABET) {
        ckn_fail(ctx, CKN_ERR_INPUT,
                 "a table has no values on real signals; give a formula or a callable, or a finite "
                 "alphabet");
        return;
    }

    const int letters = f->alphabet->count;
    if (part.count < 0 || part.count > ckn_most_reads(letters))
        ckn_fail(ctx, CKN_ERR_LIMIT,
                 "a part cannot read %d samples; with %d letters give at most %d positions, or use "
                 "fewer letters",
                 part.count, letters, ckn_most_reads(letters));
    if (ckn_mat_size(table) != pow(letters, part.count))
        ckn_fail(ctx, CKN_ERR_INPUT, "%d values were given; %d samples of %d letters take %.0f",
                 ckn_mat_size(table), part.count, letters, pow(letters, part.count));
    if (!ckn_mat_finite(table) || !ckn_mat_finite(weights))
        ckn_fail(ctx, CKN_ERR_INPUT, "the values hold NaN or infinity; give finite numbers");
    make_room(ctx, f, (double)ckn_mat_size(table) + ckn_mat_size(weights));
    if (!ckn_ok(ctx))
        return;

    for (int i = 0; i < part.count; i++)
        part.positions[i] = positions[i];
    part.table = keep_numbers(f, table);
    part.weights = keep_numbers(f, weights);
    part.weight_count = ckn_mat_size(weights);
    f->parts[f->part_count++] = part;
}

void ckn_function_add(ckn_ctx *ctx, ckn_function *f, int count, const int *positions, ckn_mat table)
{
    add_part(ctx, f, (ckn_given_part){.count = count}, positions, table, (ckn_mat){0});
}

const ckn_function *ckn_function_of_values(ckn_ctx *ctx, ckn_mat letters, int length,
                                           ckn_mat values)
{
    int positions[CKN_MAX_READS];
    for (int u = 0; u < CKN_MAX_READS; u++)
        positions[u] = u;
    ckn_function *f = ckn_function_new(ctx, ckn_alphabet_new(ctx, letters));
    ckn_function_add(ctx, f, length, positions, values);
    return f;
}

void ckn_function_add_sum(ckn_ctx *ctx, ckn_function *f, int count, const int *offsets,
                          ckn_mat table, ckn_mat weights)
{
    add_part(ctx, f, (ckn_given_part){.count = count, .repeated = true}, offsets, table, weights);
}

void ckn_function_add_weighted(ckn_ctx *ctx, ckn_function *f, int count, const int *offsets,
                               ckn_mat table, const char *weights)
{
    const ckn_given_part part = {.count = count, .repeated = true, .weight_formula = weights};
    if (ckn_given(ctx, weights, "formula of the weights"))
        add_part(ctx, f, part, offsets, table, (ckn_mat){0});
}

void ckn_function_add_callable(ckn_ctx *ctx, ckn_function *f, int count, const int *offsets,
                               ckn_callable g, void *data, ckn_mat weights)
{
    if (!ckn_given(ctx, f, "function") ||
        !ckn_given(ctx, f->parts, "function from ckn_function_new") ||
        !ckn_given(ctx, offsets, "list of offsets") ||
        !ckn_mat_check(ctx, weights, "row of weights"))
        return;

    if (f->kind != CKN_FUNCTION_ON_REALS)
        ckn_fail(ctx, CKN_ERR_INPUT, "a callable needs the alphabet real; give a table instead");
    if (!g || count < 1 || count > CKN_MAX_LENGTH)
        ckn_fail(ctx, CKN_ERR_INPUT, "give a callable, and from 1 to %d offsets", CKN_MAX_LENGTH);
    if (!ckn_mat_finite(weights))
        ckn_fail(ctx, CKN_ERR_INPUT, "the weights hold NaN or infinity; give finite numbers");
    if (ckn_ok(ctx))
        make_room(ctx, f, (double)count + ckn_mat_size(weights));
    if (!ckn_ok(ctx))
        return;

    ckn_given_part part = {.count = count, .table = f->number_count, .g = g, .data = data};
    for (int i = 0; i < count; i++)
        f->numbers[f->number_count++] = offsets[i];
    part.weights = keep_numbers(f, weights);
    part.weight_count = ckn_mat_size(weights);
    f->parts[f->part_count++] = part;
}

const ckn_function *ckn_function_rounded(ckn_ctx *ctx, const ckn_function *f, double rounding)
{
    if (ckn_given(ctx, f, "function") && !(rounding >= 0 && isfinite(rounding)))
        ckn_fail(ctx, CKN_ERR_INPUT, "the rounding %g is out of range; give 0 or more", rounding);
    ckn_function *copy = ckn_ok(ctx) ? function_new(ctx, *f) : NULL;
    if (copy) {
        copy->rounding = rounding > DBL_EPSILON ? rounding : 0;
        copy->decimals_exact = rounding == 0;
    }
    return copy;
}

static bool is_whole(double number)
{
    return number == round(number) && fabs(number) <= 1 / DBL_EPSILON;
}

/* The decimal of up to 15 digits that reads as this double; NULL where there is none. */
static const char *short_decimal(ckn_ctx *ctx, double number)
{
    const char *text = ckn_format(ctx, "%.*g", DBL_DIG, number);
    double read = 0;
    return ckn_parse_real(text, &read) && read == number ? text : NULL;
}

bool ckn_numbers_are_exact(ckn_ctx *ctx, const ckn_function *f, ckn_mat numbers)
{
    bool exact = f->rounding == 0;
    for (int i = 0; exact && i < ckn_mat_size(numbers); i++) {
        const ckn_scope scope = ckn_scope_begin(ctx);
        exact =
            is_whole(numbers.data[i]) || (f->decimals_exact && short_decimal(ctx, numbers.data[i]));
        ckn_scope_end(ctx, scope);
    }
    return exact;
}

ckn_ball_values ckn_number_balls(ckn_ctx *ctx, ckn_mat numbers, bool exact, slong bits)
{
    arb_ptr balls = ckn_balls(ctx, ckn_mat_size(numbers), bits);
    double least = HUGE_VAL;
    for (int i = 0; balls && i < ckn_mat_size(numbers); i++) {
        arb_set_d(balls + i, numbers.data[i]);
        least = numbers.data[i] == 0 ? least : fmin(least, fabs(numbers.data[i]));
        if (!exact || is_whole(numbers.data[i]))
            continue;

        const ckn_scope scope = ckn_scope_begin(ctx);
        const char *decimal = short_decimal(ctx, numbers.data[i]);
        if (decimal)
            arb_set_str(balls + i, decimal, bits);
        ckn_scope_end(ctx, scope);
    }
    const double span = isfinite(least) ? log2(ckn_mat_max(numbers)) - log2(least) : 0;
    return (ckn_ball_values){.values = balls, .span = span};
}

const char *ckn_function_domain(ckn_ctx *ctx, const ckn_function *f)
{
    return f->kind == CKN_FUNCTION_WEIGHTS ? CKN_REAL_SIGNALS
                                           : ckn_alphabet_domain(ctx, f->alphabet);
}
