/* Walks a tree in exact arithmetic. */
#include "formula/evaluate.h"
#include "formula/number.h"

#include <float.h>
#include <math.h>
#include <string.h>

enum {
    EXACT_STEP = 16, /* an exact step takes as long as so many in float64 */
    FIRST_BITS = 128,
    LAST_BITS = 2048
};

typedef struct {
    ckn_ctx *ctx;
    const ckn_formula *formula;
    const ckn_points *points;
    ckn_arithmetic arithmetic;
    int point;
    double variables[CKN_SLOTS];
    double steps, span;
    const ckn_node *undecided; /* the innermost node that a ball left open */
    bool edge_assumed;
} machine;

static void run(machine *m, const ckn_node *node, ckn_number *out);

/* False when it has no truth, and `out` then says why. */
static bool truth_of(machine *m, const ckn_node *node, ckn_number *out, bool *truth)
{
    run(m, node, out);
    ckn_number_apply(out, CKN_OP_SIGN, &m->arithmetic);
    *truth = !fmpq_is_zero(out->ratio);
    return ckn_number_has_value(out);
}

/* False when it has no value, and `out` then says why. */
static bool whole_of(machine *m, const ckn_node *node, ckn_number *out, slong *value)
{
    run(m, node, out);
    if (ckn_number_is_whole(out, value))
        return true;

    ckn_number_to_ball(out, &m->arithmetic);
    const double near = ckn_ball_value(out->ball);
    if (out->kind == CKN_NUMBER_BALL && arb_contains_int(out->ball) && !arb_is_exact(out->ball) &&
        fabs(near) < 1 / DBL_EPSILON)
        out->kind = CKN_NUMBER_UNDECIDED;
    if (out->kind == CKN_NUMBER_UNDECIDED)
        return false;

    const char *cause =
        out->kind == CKN_NUMBER_BALL ? ckn_format(m->ctx, "is %g", near) : "is not finite";
    ckn_formula_reject(
        m->ctx, m->formula->text, node->start, CKN_ERR_INPUT,
        ckn_format(m->ctx, "this %s; use whole positions and ranges, under 1e15", cause));
    out->kind = CKN_NUMBER_UNDEFINED;
    return false;
}

static void run_sample(machine *m, const ckn_node *node, ckn_number *out)
{
    slong position = 0;
    if (!whole_of(m, ckn_child(node, 0), out, &position))
        return;

    const int u = ckn_wrap(position, m->formula->n);
    ckn_number_set(out, 0, CKN_UNIT_ONE);
    if (!m->points->alphabet) {
        ckn_rational_of_double(out->ratio, m->points->signals->data[m->point * m->formula->n + u]);
        return;
    }

    const ckn_alphabet *alphabet = m->points->alphabet;
    const int letter = ckn_point_letter(m->points, m->point, u);
    if (alphabet->exact)
        fmpq_set(out->ratio, alphabet->exact + letter);
    else if (alphabet->letters.data[letter] > 0)
        ckn_number_set(out, 1, CKN_UNIT_LETTERS + letter);
    else if (alphabet->letters.data[letter] < 0)
        ckn_number_set(out, -1, CKN_UNIT_LETTERS + alphabet->opposite[letter]);
}

/* "and" and "or" stop at the first operand that settles them. */
static void run_connective(machine *m, const ckn_node *node, ckn_number *out)
{
    const bool deciding = node->operands[1].join == CKN_OP_OR;
    bool truth = !deciding;
    for (int k = 0; k < node->count && truth != deciding; k++)
        if (!truth_of(m, ckn_child(node, k), out, &truth))
            return;
    ckn_number_set(out, truth, CKN_UNIT_ONE);
}

static void run_fold(machine *m, const ckn_node *node, ckn_number *out)
{
    if (node->operands[1].join == CKN_OP_AND || node->operands[1].join == CKN_OP_OR) {
        run_connective(m, node, out);
        return;
    }

    ckn_number next = ckn_number_new();
    run(m, ckn_child(node, 0), out);
    for (int k = 1; k < node->count && ckn_number_has_value(out); k++) {
        run(m, ckn_child(node, k), &next);
        ckn_number_join(out, node->operands[k].join, &next, &m->arithmetic);
    }
    ckn_number_clear(&next);
}

static void run_comparisons(machine *m, const ckn_node *node, ckn_number *out)
{
    ckn_number right = ckn_number_new();
    run(m, ckn_child(node, 0), &right);
    for (int k = 1; k < node->count; k++) {
        ckn_number_copy(out, &right);
        run(m, ckn_child(node, k), &right);
        ckn_number_join(out, node->operands[k].join, &right, &m->arithmetic); /* keeps `right` */
        if (!ckn_number_has_value(out) || fmpq_is_zero(out->ratio))
            break;
    }
    ckn_number_clear(&right);
}

static void run_loop(machine *m, const ckn_node *node, ckn_number *out)
{
    slong from = 0;
    slong to = 0;
    if (!whole_of(m, ckn_child(node, 1), out, &from) || !whole_of(m, ckn_child(node, 2), out, &to))
        return;

    ckn_number_set(out, node->operation == CKN_OP_MULTIPLY, CKN_UNIT_ONE);
    if (to < from && (node->mean || node->operation == CKN_OP_MIN || node->operation == CKN_OP_MAX))
        ckn_formula_reject(m->ctx, m->formula->text, ckn_child(node, 1)->start, CKN_ERR_INPUT,
                           "this range is empty, so it has no mean, max or min; end it later");

    ckn_number term = ckn_number_new();
    for (slong index = from; index <= to && ckn_number_has_value(out); index++) {
        m->variables[node->slot] = (double)index;
        run(m, ckn_child(node, 0), index == from ? out : &term);
        if (index > from)
            ckn_number_join(out, node->operation, &term, &m->arithmetic);
        if (!ckn_proceed(m->ctx) || (m->formula->loops && !ckn_steps_check(m->ctx, m->steps)))
            out->kind = CKN_NUMBER_UNDEFINED;
    }

    ckn_number_set(&term, to - from + 1, CKN_UNIT_ONE);
    if (node->mean)
        ckn_number_join(out, CKN_OP_DIVIDE, &term, &m->arithmetic);
    ckn_number_clear(&term);
}

/* How far under 1 the gap between a tanh and its limit lies; all the bits where it does not show.
 */
static double saturation_bits(const arb_t value, slong bits)
{
    arb_t gap;
    arb_init(gap);
    arb_abs(gap, value);
    arb_sub_ui(gap, gap, 1, bits);
    const double depth =
        arb_contains_zero(gap) ? (double)bits : -(double)arf_abs_bound_lt_2exp_si(arb_midref(gap));
    arb_clear(gap);
    return depth;
}

static void run(machine *m, const ckn_node *node, ckn_number *out)
{
    bool truth = false;
    m->steps += EXACT_STEP;
    switch (node->kind) {
    case CKN_NODE_NUMBER:
        ckn_number_set(out, 0, CKN_UNIT_ONE);
        fmpq_set(out->ratio, node->exact);
        break;
    case CKN_NODE_PI:
        ckn_number_set(out, 1, CKN_UNIT_PI);
        break;
    case CKN_NODE_VARIABLE:
        ckn_number_set(out, (slong)m->variables[node->slot], CKN_UNIT_ONE);
        break;
    case CKN_NODE_SAMPLE:
        run_sample(m, node, out);
        break;
    case CKN_NODE_CALL:
        run(m, ckn_child(node, 0), out);
        m->edge_assumed |= ckn_number_apply(out, node->operation, &m->arithmetic);
        if (node->operation == CKN_OP_TANH && out->kind == CKN_NUMBER_BALL)
            m->span = fmax(m->span, saturation_bits(out->ball, m->arithmetic.bits));
        break;
    case CKN_NODE_FOLD:
        run_fold(m, node, out);
        break;
    case CKN_NODE_COMPARE:
        run_comparisons(m, node, out);
        break;
    case CKN_NODE_CHOICE:
        if (truth_of(m, ckn_child(node, 0), out, &truth))
            run(m, ckn_child(node, truth ? 1 : 2), out);
        break;
    case CKN_NODE_FOR:
        run_loop(m, node, out);
    }
    if (out->kind == CKN_NUMBER_EXACT)
        m->span = fmax(m->span, (double)fmpq_height_bits(out->ratio));
    if (out->kind == CKN_NUMBER_BALL && !arb_contains_zero(out->ball))
        m->span = fmax(m->span, fabs((double)arf_abs_bound_lt_2exp_si(arb_midref(out->ball))));
    if (out->kind == CKN_NUMBER_UNDECIDED && !m->undecided)
        m->undecided = node;
}

static machine machine_new(ckn_ctx *ctx, const ckn_formula *formula, const ckn_points *points,
                           slong bits)
{
    machine m = {
        .ctx = ctx, .formula = formula, .points = points, .arithmetic = {bits, formula->n, NULL}};
    if (points->alphabet && !points->alphabet->exact)
        m.arithmetic.letters = ckn_letter_balls(ctx, points->alphabet, bits);
    return m;
}

static void run_point(machine *m, const ckn_node *node, int point, ckn_number *out)
{
    m->point = point;
    m->undecided = NULL;
    ckn_point_variables(m->formula, m->points, point, m->variables);
    run(m, node, out);
    ckn_number_to_ball(out, &m->arithmetic);
}

static void reject_value(const machine *m)
{
    const char *place = ckn_point_text(m->ctx, m->formula, m->points, m->point);
    if (m->undecided) {
        ckn_mark_undecided(m->ctx);
        ckn_formula_reject(
            m->ctx, m->formula->text, m->undecided->start, CKN_ERR_NUMERIC,
            ckn_format(m->ctx,
                       "this cannot be decided%s, because it lies on a step or a "
                       "pole to within %d bits; move the step, or compare whole numbers",
                       place, LAST_BITS));
    }
    ckn_fail(m->ctx, CKN_ERR_INPUT,
             "the formula is not finite%s; avoid dividing by 0, overflow, and roots or logarithms "
             "out of range",
             place);
}

/* Raises the precision until the value fills a double or is negligible beside `scale`. Returns its
 * error. */
static double refine(machine *m, const ckn_node *node, int point, double scale, double *value)
{
    const double negligible = DBL_EPSILON * DBL_EPSILON * scale;
    double error = 0;
    ckn_number number = ckn_number_new();
    for (m->arithmetic.bits = FIRST_BITS; m->arithmetic.bits <= LAST_BITS;
         m->arithmetic.bits *= 2) {
        m->edge_assumed = false;
        run_point(m, node, point, &number);
        error = number.kind == CKN_NUMBER_BALL ? mag_get_d(arb_radref(number.ball)) : HUGE_VAL;
        const bool open = number.kind == CKN_NUMBER_UNDECIDED || m->edge_assumed ||
                          (number.kind == CKN_NUMBER_BALL && !(error < negligible) &&
                           arb_rel_accuracy_bits(number.ball) < DBL_MANT_DIG);
        if (!open)
            break;
    }

    *value = number.kind != CKN_NUMBER_BALL ? (double)NAN : ckn_ball_value(number.ball);
    if (!isfinite(*value + error)) {
        reject_value(m);
    } else if (!arb_is_exact(number.ball) || arf_cmp_d(arb_midref(number.ball), *value) != 0) {
        error += arb_contains_zero(number.ball) ? fabs(*value) : DBL_EPSILON / 2 * fabs(*value);
        error += DBL_TRUE_MIN;
        *value = arb_contains_zero(number.ball) ? 0 : *value;
    }
    ckn_number_clear(&number);
    return error;
}

void ckn_refine(ckn_ctx *ctx, const ckn_formula *formula, const ckn_node *node,
                const ckn_points *points, ckn_estimates all)
{
    machine m = {0}; /* its letters cost time, so it waits for a vague value */
    for (int i = 0; i < all.errors.cols; i++) {
        if (all.errors.data[i] <= CKN_VAGUE_SHARE * all.scale)
            continue;
        if (!m.formula) {
            m = machine_new(ctx, formula, points, LAST_BITS);
            m.steps = all.steps;
        }
        ckn_progress(ctx, "formula, exactly", (double)i / all.errors.cols);
        if (!ckn_ok(ctx))
            return;
        all.errors.data[i] = refine(&m, node, i, all.scale, &all.values.data[i]);
    }
}

ckn_ball_values ckn_evaluate_balls(ckn_ctx *ctx, const ckn_formula *formula, const ckn_node *node,
                                   const ckn_points *points, ckn_precision precision)
{
    enum { MULTIPLICATIONS_A_STEP = 4, POINTS_A_REPORT = 256 };
    const int count = ckn_ok(ctx) ? ckn_count(ctx, ckn_point_count(formula, points)) : 0;
    if (count == 0 ||
        !ckn_spend(ctx, precision, MULTIPLICATIONS_A_STEP * ckn_steps_at(formula, node, points)))
        return (ckn_ball_values){0};

    arb_ptr balls = ckn_balls(ctx, count, precision.bits);
    const ckn_scope scope = ckn_scope_begin(ctx);
    machine m = machine_new(ctx, formula, points, precision.bits);
    ckn_number number = ckn_number_new();
    for (int i = 0; i < count && ckn_ok(ctx); i++) {
        m.steps = 0; /* float64 has kept the whole within the limit */
        run_point(&m, node, i, &number);
        if (number.kind == CKN_NUMBER_BALL)
            arb_swap(balls + i, number.ball);
        else
            arb_indeterminate(balls + i);
        if (count > POINTS_A_REPORT && (i % POINTS_A_REPORT == 0 || i + 1 == count))
            ckn_progress(ctx, "precise formula", (i + 1.0) / count);
    }
    ckn_number_clear(&number);
    ckn_scope_end(ctx, scope);
    return (ckn_ball_values){ckn_ok(ctx) ? balls : NULL, m.span, m.edge_assumed};
}

long ckn_evaluate_whole(ckn_ctx *ctx, const ckn_formula *formula, const ckn_node *node,
                        const double variables[CKN_SLOTS])
{
    const ckn_points point = {0};
    machine m = machine_new(ctx, formula, &point, LAST_BITS);
    memcpy(m.variables, variables, sizeof m.variables);

    slong value = 0;
    ckn_number number = ckn_number_new();
    if (ckn_ok(ctx) && !whole_of(&m, node, &number, &value)) {
        m.undecided = m.undecided ? m.undecided : node;
        reject_value(&m);
    }
    ckn_number_clear(&number);
    return value;
}

ckn_index_range ckn_range_of(ckn_ctx *ctx, const ckn_formula *formula, const ckn_node *loop,
                             const double variables[CKN_SLOTS])
{
    const long from = ckn_evaluate_whole(ctx, formula, ckn_child(loop, 1), variables);
    return (ckn_index_range){from, ckn_evaluate_whole(ctx, formula, ckn_child(loop, 2), variables)};
}

const ckn_node *ckn_branch_of(ckn_ctx *ctx, const ckn_formula *formula, const ckn_node *choice,
                              const double variables[CKN_SLOTS])
{
    const ckn_scope scope = ckn_scope_begin(ctx);
    const ckn_node *truth =
        ckn_node_pair(ctx, ckn_child(choice, 0), CKN_OP_AND, ckn_node_integer(ctx, 1));
    const bool then = truth && ckn_evaluate_whole(ctx, formula, truth, variables) != 0;
    ckn_scope_end(ctx, scope);
    return ckn_child(choice, then ? 1 : 2);
}
