#include "routes/harmonics/exact.h"
#include "base/index_map.h"

#include <float.h>
#include <math.h>

/* In seconds of one reference core, for the first expansion. */
static const double BUDGET = 10;
/* Each degree that is taken out of a polynomial can cancel this number of bits. */
enum { BITS_A_DEGREE = 3, DEGREES_FOR_FREE = 16 };

/* The harmonic part of a homogeneous q of degree l is the sum of |z|^(2j) t_j, where t_0 = q and
 * t_j = -Laplacian(t_(j-1)) / (2j (k + 2l - 2j - 2)). This takes that of p's degree l out of p. As
 * |z| is 1, what is left has a lower degree. */
static ckn_patch_poly take_harmonic(const ckn_ring *ring, ckn_patch_poly *p, int l)
{
    ckn_patch_poly t[CKN_MAX_PATCH_DEGREE / 2 + 1] = {ckn_ring_take_degree(ring, p, l)};
    if (t[0].count == 0 || l < 2)
        return t[0];

    for (int j = 1; j <= l / 2; j++) {
        t[j] = ckn_ring_laplacian(ring, t[j - 1], -2 * j * (ring->variables + 2 * l - 2 * j - 2));
        *p = ckn_ring_sum(ring, *p, -1, t[j]);
    }

    const ckn_patch_poly squares = ckn_ring_squares(ring);
    ckn_patch_poly harmonic = t[l / 2];
    for (int j = l / 2 - 1; j >= 0; j--)
        harmonic = ckn_ring_sum(ring, t[j], 1, ckn_ring_product(ring, squares, harmonic));
    return harmonic;
}

/* The harmonics of one degree, as vectors with the inner product of the sphere. */
typedef struct {
    int count, size;
    int *parts;      /* those that have this degree */
    arb_ptr vectors; /* [i * size + monomial] */
} vector_list;

/* For harmonics of degree l, E[g h] is the sum over the monomials z^a of a! g_a h_a, divided by
 * k (k + 2) ... (k + 2l - 2). This gives the root of a monomial's factor. */
static void monomial_scale(arb_t scale, const ckn_ring *ring, ckn_powers key)
{
    const slong bits = ring->precision.bits;
    slong divisor = ring->variables;
    arb_one(scale);
    for (int v = 0; v < ring->variables; v++)
        for (int e = 1; e <= ckn_exponent_of(key, v); e++, divisor += 2) {
            arb_mul_si(scale, scale, e, bits);
            arb_div_si(scale, scale, divisor, bits);
        }
    arb_sqrt(scale, scale, bits);
}

static vector_list vectors_of(const ckn_ring *ring, const ckn_patch_poly *harmonics, int count)
{
    const slong bits = ring->precision.bits;
    ckn_index_map all = ckn_index_map_new(ring->ctx); /* the monomials that any of them has */
    vector_list list = {.parts = CKN_NEW(ring->ctx, int, count)};
    for (int p = 0; list.parts && p < count; p++) {
        for (int i = 0; i < harmonics[p].count; i++)
            ckn_index_enter(ring->ctx, &all, harmonics[p].keys[i]);
        if (harmonics[p].count > 0)
            list.parts[list.count++] = p;
    }
    list.size = all.count;

    const double entries = (double)list.count * list.size;
    ckn_spend(ring->ctx, ring->precision, entries * 3 * ckn_min(list.count, list.size));
    list.vectors = ckn_balls(ring->ctx, entries + 1, bits);
    arb_ptr scale = ckn_balls(ring->ctx, 1, bits);
    if (!scale || !list.vectors || !list.parts)
        return (vector_list){0};

    for (int m = 0; m < list.size; m++) {
        monomial_scale(scale, ring, all.keys[m]);
        for (int i = 0; i < list.count; i++) {
            const ckn_patch_poly h = harmonics[list.parts[i]];
            const int place = ckn_patch_poly_find(h, all.keys[m]);
            if (place >= 0)
                arb_mul(list.vectors + (slong)i * list.size + m, h.coefficients + place, scale,
                        bits);
        }
    }
    return list;
}

static arb_ptr vector_at(const vector_list *list, int i)
{
    return list->vectors + (slong)i * list->size;
}

/* Sets the lengths of the vectors, and returns the one that is longest. */
static int measure(const vector_list *list, arb_ptr lengths, slong bits)
{
    int longest = 0;
    for (int i = 0; i < list->count; i++) {
        arb_dot(lengths + i, NULL, 0, vector_at(list, i), 1, vector_at(list, i), 1, list->size,
                bits);
        arb_sqrtpos(lengths + i, lengths + i, bits);
        longest = arf_cmp(arb_midref(lengths + i), arb_midref(lengths + longest)) > 0 ? i : longest;
    }
    return longest;
}

/* Gram-Schmidt with pivoting: [row * parts + part] gets the coordinates. Once the longest vector
 * that is left may be 0, no direction is known, but a length still bounds each coordinate. */
static void orthonormalise(const ckn_ring *ring, const vector_list *list, arb_ptr coordinates,
                           int rows, int parts)
{
    const slong bits = ring->precision.bits;
    arb_ptr lengths = ckn_balls(ring->ctx, list->count + 1, bits);
    for (int row = 0; lengths && list->count > 0 && row < rows && ckn_proceed(ring->ctx); row++) {
        const int pivot = measure(list, lengths, bits);
        arb_ptr out = coordinates + (slong)row * parts;
        if (!arb_is_positive(lengths + pivot)) {
            for (int i = 0; i < list->count; i++)
                arb_add_error(out + list->parts[i], lengths + i);
            continue;
        }

        arb_ptr unit = vector_at(list, pivot);
        _arb_vec_scalar_div(unit, unit, list->size, lengths + pivot, bits);
        arb_set(out + list->parts[pivot], lengths + pivot);
        for (int i = 0; i < list->count; i++) {
            if (i == pivot)
                continue;
            arb_ptr along = out + list->parts[i];
            arb_dot(along, NULL, 0, unit, 1, vector_at(list, i), 1, list->size, bits);
            for (int m = 0; m < list->size; m++)
                arb_submul(vector_at(list, i) + m, along, unit + m, bits);
        }
        _arb_vec_zero(unit, list->size);
    }
}

static arb_srcptr slopes_of(const ckn_ring *ring, const ckn_patch_poly *linear, int parts)
{
    arb_ptr slopes =
        ckn_balls(ring->ctx, (double)ring->variables * parts + 1, ring->precision.bits);
    for (int v = 0; slopes && v < ring->variables; v++)
        for (int p = 0; p < parts; p++) {
            const int place = ckn_patch_poly_find(linear[p], ckn_power_of(v, 1));
            if (place >= 0)
                arb_set(slopes + (slong)v * parts + p, linear[p].coefficients + place);
        }
    return slopes;
}

/* Fills in the rows of the degrees that have none yet. Their number bounds the true rank, so
 * those of an expansion at another precision are enough. */
static ckn_ball_expansion expand(const ckn_ring *ring, const ckn_patch_sum *sum, int degrees,
                                 int *rows)
{
    ckn_ctx *ctx = ring->ctx;
    ckn_ball_expansion e = {0};
    ckn_patch_poly *left = CKN_NEW(ctx, ckn_patch_poly, sum->count + 1);
    ckn_patch_poly *harmonics = CKN_NEW(ctx, ckn_patch_poly, sum->count + 1);
    for (int p = 0; left && p < sum->count; p++) {
        const ckn_patch_part *part = &sum->parts[p];
        const ckn_form form = ring->precision.bits <= CKN_FORM_BITS
                                  ? part->form
                                  : ckn_form_of(ring, sum->formula, part->written, part->positions);
        left[p] = form.polynomial ? form.on_sphere : part->form.on_sphere;
        e.span = fmax(e.span, form.span);
    }

    for (int l = degrees - 1; l >= 0 && left && harmonics && ckn_ok(ctx); l--) {
        for (int p = 0; p < sum->count; p++)
            harmonics[p] = take_harmonic(ring, &left[p], l);
        if (l == 1) {
            rows[l] = ring->variables;
            e.coefficients[l] = slopes_of(ring, harmonics, sum->count);
            continue;
        }

        const vector_list list = vectors_of(ring, harmonics, sum->count);
        rows[l] = rows[l] > 0 ? rows[l] : ckn_min(list.count, list.size);
        arb_ptr coordinates =
            ckn_balls(ctx, (double)rows[l] * sum->count + 1, ring->precision.bits);
        if (coordinates)
            orthonormalise(ring, &list, coordinates, rows[l], sum->count);
        e.coefficients[l] = coordinates;
    }
    return e;
}

ckn_expansion ckn_exact_expansion_of(ckn_ctx *ctx, const ckn_patch_sum *sum)
{
    ckn_expansion e = {.degrees = 2, .exact = true};
    for (int p = 0; p < sum->count; p++)
        e.degrees = ckn_max(e.degrees, 1 + ckn_patch_poly_degree(sum->parts[p].form.on_sphere));

    int rows[CKN_MAX_HARMONIC_DEGREES] = {0};
    ckn_budget budget = {BUDGET};
    const slong bits =
        CKN_FORM_BITS + (e.degrees > DEGREES_FOR_FREE ? BITS_A_DEGREE * e.degrees : 0);
    const ckn_ring ring = {ctx, sum->patch.size, {bits, &budget}};
    const ckn_ball_expansion balls = expand(&ring, sum, e.degrees, rows);
    if (budget.left < 0) {
        ckn_forget_error(ctx);
        ckn_fail(ctx, CKN_ERR_LIMIT, "the %d parts of f have too many harmonics", sum->count);
    }

    for (int l = 0; l < e.degrees && ckn_ok(ctx); l++) {
        const ckn_mat c = ckn_mat_new(ctx, rows[l], ckn_max(1, sum->count));
        for (int i = 0; c.data && i < rows[l] * sum->count; i++) {
            arb_srcptr ball = balls.coefficients[l] + i;
            const double underflow = arb_is_zero(ball) ? 0 : DBL_MIN;
            c.data[i] = ckn_ball_value(ball);
            e.errors[l] = fmax(e.errors[l], mag_get_d(arb_radref(ball)) + underflow);
        }
        e.coefficients[l] = c;
    }
    return e;
}

ckn_ball_expansion ckn_ball_expansion_of(ckn_ctx *ctx, const ckn_patch_sum *sum,
                                         const ckn_expansion *shape, ckn_precision precision)
{
    int rows[CKN_MAX_HARMONIC_DEGREES] = {0};
    for (int l = 0; l < shape->degrees; l++)
        rows[l] = shape->coefficients[l].rows;
    return expand(&(ckn_ring){ctx, sum->patch.size, precision}, sum, shape->degrees, rows);
}
