#include "formula/form.h"

#include <float.h>
#include <math.h>
#include <string.h>

/* A polynomial that could have more terms of one degree is treated as any other function. */
enum { MOST_TERMS = 8000, MOST_PRODUCTS = 1000000 };
/* Degrees are exact while they are multiples of 1 / DEGREE_GRID and at most DEGREE_GRID. */
enum { DEGREE_GRID = 1024 };
/* Others may differ by this share and still be meant alike, as 0.1 + 0.2 and 0.3 are. */
static const double DEGREE_ROUNDING = 16 * DBL_EPSILON;

typedef struct {
    const ckn_ring *ring;
    const ckn_formula *formula;
    const int *positions;
    ckn_points point; /* the values of the indices */
    double span;
} reader;

static const ckn_form UNKNOWN = {.degree = NAN};

static bool is_zero(const ckn_form *a)
{
    return a->polynomial && a->on_sphere.count == 0;
}

static bool is_constant(const ckn_form *a)
{
    return a->polynomial && a->on_sphere.count == 1 && a->on_sphere.keys[0] == 0;
}

bool ckn_form_has_degree(const ckn_form *form, double degree)
{
    return is_zero(form) || fabs(form->degree - degree) <= DEGREE_ROUNDING * fabs(degree);
}

static bool is_on_grid(double degree)
{
    return fabs(degree) <= DEGREE_GRID && degree * DEGREE_GRID == round(degree * DEGREE_GRID);
}

/* A function of a and b that has this degree and is not known to be a polynomial. */
static ckn_form other(double degree, const ckn_form *a, const ckn_form *b)
{
    return (ckn_form){.degree = degree,
                      .rounded = a->rounded || b->rounded || !is_on_grid(degree),
                      .depends = a->depends | b->depends};
}

/* On the unit sphere, c z_0^2 + c z_1^2 + ... is c. That is how the patch's norm is recognised. */
static ckn_patch_poly without_squares(const ckn_ring *ring, ckn_patch_poly p)
{
    arb_srcptr c = NULL;
    for (int v = 0; v < ring->variables; v++) {
        const int place = ckn_patch_poly_find(p, ckn_power_of(v, 2));
        if (place < 0 || !arb_is_exact(p.coefficients + place) ||
            (c && !arb_equal(c, p.coefficients + place)))
            return p;
        c = p.coefficients + place;
    }

    const ckn_patch_poly constant = ckn_ring_term(ring, 0, c);
    const ckn_patch_poly squares = ckn_ring_product(ring, constant, ckn_ring_squares(ring));
    return ckn_ring_sum(ring, ckn_ring_sum(ring, p, -1, squares), 1, constant);
}

static ckn_form with_polynomial(const reader *r, ckn_form form, ckn_patch_poly p)
{
    form.polynomial = true;
    form.on_sphere = without_squares(r->ring, p);
    form.depends = 0;
    for (int i = 0; i < form.on_sphere.count; i++)
        for (int v = 0; v < r->ring->variables; v++)
            form.depends |= ckn_exponent_of(form.on_sphere.keys[i], v) > 0 ? 1U << v : 0;
    return form;
}

static ckn_form constant(const reader *r, arb_srcptr value)
{
    return with_polynomial(r, (ckn_form){0}, ckn_ring_term(r->ring, 0, value));
}

static ckn_form number(const reader *r, double value)
{
    arb_ptr ball = ckn_balls(r->ring->ctx, 1, r->ring->precision.bits);
    if (ball)
        arb_set_d(ball, value);
    return constant(r, ball);
}

/* The degree that a and b share; NaN if they differ. */
static double common_degree(const ckn_form *a, const ckn_form *b)
{
    if (is_zero(a))
        return is_zero(b) ? 0 : b->degree;
    return ckn_form_has_degree(b, a->degree) ? a->degree : (double)NAN;
}

/* Terms of a rounded degree must not cancel, as their degrees may differ. */
static ckn_form sum(const reader *r, ckn_form a, int sign, ckn_form b)
{
    const ckn_form form = other(common_degree(&a, &b), &a, &b);
    if (!a.polynomial || !b.polynomial || form.rounded)
        return form;
    return with_polynomial(r, form, ckn_ring_sum(r->ring, a.on_sphere, sign, b.on_sphere));
}

static bool product_fits(const ckn_ring *ring, ckn_patch_poly a, ckn_patch_poly b)
{
    const int degree = ckn_patch_poly_degree(a) + ckn_patch_poly_degree(b);
    double terms = 1;
    for (int v = 1; v < ring->variables; v++)
        terms *= (double)(degree + v) / v;
    return degree <= CKN_MAX_PATCH_DEGREE && terms <= MOST_TERMS &&
           (double)a.count * b.count <= MOST_PRODUCTS;
}

static ckn_form product(const reader *r, ckn_form a, ckn_form b)
{
    const ckn_form form = other(a.degree + b.degree, &a, &b);
    if (!a.polynomial || !b.polynomial || !product_fits(r->ring, a.on_sphere, b.on_sphere))
        return form;
    return with_polynomial(r, form, ckn_ring_product(r->ring, a.on_sphere, b.on_sphere));
}

/* A function that is not itself homogeneous keeps only the degree 0. */
static ckn_form of_degree_zero(ckn_form a, ckn_form b)
{
    const bool both = ckn_form_has_degree(&a, 0) && ckn_form_has_degree(&b, 0);
    return both ? other(0, &a, &b) : UNKNOWN;
}

/* 1 or 0, by the sign of a homogeneous function, which scaling keeps. */
static ckn_form truth(ckn_form a)
{
    return isnan(a.degree) ? UNKNOWN : other(0, &a, &a);
}

static ckn_form power(const reader *r, ckn_form base, ckn_form exponent)
{
    /* Any other base may be undefined, and then its power is too. */
    if (is_zero(&exponent))
        return base.polynomial ? constant(r, NULL) : of_degree_zero(truth(base), exponent);
    if (!is_constant(&exponent) || exponent.degree != 0)
        return of_degree_zero(base, exponent);

    arb_srcptr e = exponent.on_sphere.coefficients;
    const double value = ckn_ball_value(e);
    const bool exact = arb_is_exact(e) && arf_cmp_d(arb_midref(e), value) == 0 && is_on_grid(value);
    ckn_form form = other(base.degree * value, &base, &exponent);
    form.rounded |= !exact;

    if (is_constant(&base)) {
        arb_ptr raised = ckn_balls(r->ring->ctx, 1, r->ring->precision.bits);
        if (raised)
            arb_pow(raised, base.on_sphere.coefficients, e, r->ring->precision.bits);
        if (raised && arb_is_finite(raised))
            return with_polynomial(r, form, ckn_ring_term(r->ring, 0, raised));
    } else if (base.polynomial && exact && arb_is_int(e) && value > 0) {
        form = base;
        for (int i = 1; i < (int)value; i++)
            form = product(r, form, base);
    }
    return form;
}

static ckn_form joined(const reader *r, ckn_form a, ckn_operation join, ckn_form b)
{
    switch (join) {
    case CKN_OP_ADD:
    case CKN_OP_SUBTRACT:
        return sum(r, a, join == CKN_OP_ADD ? 1 : -1, b);
    case CKN_OP_MULTIPLY:
        return product(r, a, b);
    case CKN_OP_DIVIDE:
        return product(r, a, power(r, b, number(r, -1)));
    case CKN_OP_POWER:
        return power(r, a, b);
    case CKN_OP_MIN:
    case CKN_OP_MAX:
        return other(common_degree(&a, &b), &a, &b);
    case CKN_OP_AND:
    case CKN_OP_OR:
        return of_degree_zero(truth(a), truth(b));
    case CKN_OP_MOD:
    case CKN_OP_DIST:
        return of_degree_zero(a, b);
    default: /* a comparison, or atan2 */
        return truth(other(common_degree(&a, &b), &a, &b));
    }
}

static ckn_form applied(const reader *r, ckn_operation operation, ckn_form a)
{
    switch (operation) {
    case CKN_OP_NEGATE:
        return product(r, number(r, -1), a);
    case CKN_OP_SQRT:
        return power(r, a, number(r, 0.5));
    case CKN_OP_ABS:
    case CKN_OP_RELU:
        return other(a.degree, &a, &a);
    case CKN_OP_SIGN:
        return truth(a);
    default:
        return of_degree_zero(a, a);
    }
}

static ckn_form read_node(reader *r, const ckn_node *node);

/* NULL where the ball proves nothing. */
static arb_srcptr ball_value(reader *r, const ckn_node *node, const ckn_points *points)
{
    const ckn_ball_values balls =
        ckn_evaluate_balls(r->ring->ctx, r->formula, node, points, r->ring->precision);
    r->span = fmax(r->span, balls.span);
    return balls.values && !balls.edge_assumed && arb_is_finite(balls.values) ? balls.values : NULL;
}

static ckn_form read_sample(const reader *r, const ckn_node *node)
{
    if (ckn_child(node, 0)->reads)
        return UNKNOWN;

    const long position =
        ckn_evaluate_whole(r->ring->ctx, r->formula, ckn_child(node, 0), r->point.variables);
    for (int v = 0; v < r->ring->variables; v++)
        if (r->positions[v] == ckn_wrap(position, r->formula->n))
            return with_polynomial(r, (ckn_form){.degree = 1},
                                   ckn_ring_term(r->ring, ckn_power_of(v, 1), NULL));
    return UNKNOWN;
}

static ckn_form read_loop(reader *r, const ckn_node *node)
{
    const ckn_index_range range = ckn_range_of(r->ring->ctx, r->formula, node, r->point.variables);
    const long count = range.to - range.from + 1;
    ckn_form form = UNKNOWN;
    if (count < 1 && !node->mean && node->operation != CKN_OP_MIN && node->operation != CKN_OP_MAX)
        return number(r, node->operation == CKN_OP_MULTIPLY);

    for (long step = 0; step < count && ckn_ok(r->ring->ctx); step++) {
        r->point.variables[node->slot] = (double)(range.from + step);
        const ckn_form term = read_node(r, ckn_child(node, 0));
        form = step == 0 ? term : joined(r, form, node->operation, term);
    }
    return node->mean ? joined(r, form, CKN_OP_DIVIDE, number(r, (double)count)) : form;
}

static ckn_form read_choice(reader *r, const ckn_node *node)
{
    if (!ckn_child(node, 0)->reads)
        return read_node(r, ckn_branch_of(r->ring->ctx, r->formula, node, r->point.variables));

    const ckn_form condition = truth(read_node(r, ckn_child(node, 0)));
    const ckn_form then = read_node(r, ckn_child(node, 1));
    const ckn_form otherwise = read_node(r, ckn_child(node, 2));
    return product(r, condition, other(common_degree(&then, &otherwise), &then, &otherwise));
}

static ckn_form read_operands(reader *r, const ckn_node *node)
{
    ckn_form previous = read_node(r, ckn_child(node, 0));
    ckn_form form = node->kind == CKN_NODE_COMPARE ? (ckn_form){0} : previous;
    for (int i = 1; i < node->count; i++) {
        const ckn_operation join = node->operands[i].join;
        const ckn_form next = read_node(r, ckn_child(node, i));
        form = node->kind == CKN_NODE_COMPARE
                   ? of_degree_zero(form, joined(r, previous, join, next))
                   : joined(r, form, join, next);
        previous = next;
    }
    return form;
}

static ckn_form read_node(reader *r, const ckn_node *node)
{
    if (!ckn_ok(r->ring->ctx))
        return UNKNOWN;
    if (!node->reads) {
        arb_srcptr value = ball_value(r, node, &r->point);
        return value ? constant(r, value) : (ckn_form){0};
    }

    switch (node->kind) {
    case CKN_NODE_SAMPLE:
        return read_sample(r, node);
    case CKN_NODE_CALL:
        return applied(r, node->operation, read_node(r, ckn_child(node, 0)));
    case CKN_NODE_CHOICE:
        return read_choice(r, node);
    case CKN_NODE_FOR:
        return read_loop(r, node);
    default:
        return read_operands(r, node);
    }
}

/* The unit sphere of one sample is -1 and 1, where b(z) = b(1) (1 + z) / 2 + b(-1) (1 - z) / 2. */
static ckn_form on_two_points(reader *r, const ckn_node *body, ckn_form form)
{
    const ckn_mat x = ckn_mat_new(r->ring->ctx, 1, r->formula->n);
    const ckn_signals signal = ckn_mat_signals(x, x.cols);
    ckn_points point = r->point;
    point.signals = &signal;

    const ckn_patch_poly z = ckn_ring_term(r->ring, ckn_power_of(0, 1), NULL);
    const ckn_patch_poly half = number(r, 0.5).on_sphere;
    ckn_patch_poly p = {0};
    for (int sign = -1; x.data && sign <= 1; sign += 2) {
        x.data[r->positions[0]] = sign;
        arb_srcptr value = ball_value(r, body, &point);
        if (!value)
            return form;

        const ckn_patch_poly side = ckn_ring_sum(r->ring, ckn_ring_term(r->ring, 0, NULL), sign, z);
        p = ckn_ring_sum(r->ring, p, 1,
                         ckn_ring_product(r->ring, side, ckn_ring_term(r->ring, 0, value)));
    }
    return with_polynomial(r, form, ckn_ring_product(r->ring, half, p));
}

ckn_form ckn_form_of(const ckn_ring *ring, const ckn_formula *formula, const ckn_part *part,
                     const int *positions)
{
    reader r = {.ring = ring, .formula = formula, .positions = positions};
    memcpy(r.point.variables, part->variables, sizeof r.point.variables);
    ckn_form form = read_node(&r, part->body);
    if (ring->variables == 1 && !form.polynomial && !isnan(form.degree))
        form = on_two_points(&r, part->body, form);

    form.span = r.span;
    return ckn_ok(ring->ctx) ? form : UNKNOWN;
}
