/* Walks a tree in exact arithmetic, and mends with it what float64 leaves vague. */
#include "formula/evaluate.h"
#include "base/text.h"
#include "formula/number.h"

#include <float.h>
#include <math.h>
#include <string.h>

/* Ten seconds or so of float64. Only a formula with a `for` can reach it. */
static const double MOST_STEPS = 2e9;

enum {
    EXACT_STEP = 16,  /* an exact step takes as long as so many in float64 */
    FEWEST_LANES = 4, /* fewer points at once are no faster */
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

double ckn_point_count(const ckn_formula *formula, const ckn_points *points)
{
    if (points->signals)
        return points->signals->count;
    return points->alphabet ? pow(points->alphabet->count, points->reads)
                            : pow(formula->n, points->axes);
}

void ckn_point_variables(const ckn_formula *formula, const ckn_points *points, int point,
                         double variables[CKN_SLOTS])
{
    memcpy(variables, points->variables, sizeof points->variables);
    for (int axis = points->axes - 1; axis >= 0; axis--, point /= formula->n)
        variables[points->first_axis + axis] = point % formula->n;
}

int ckn_point_letter(const ckn_points *points, int point, int position)
{
    if (points->letters)
        return points->letters[point * points->signals->length + position];

    for (int i = points->reads - 1; i >= 0; i--, point /= points->alphabet->count)
        if (points->positions[i] == position)
            return point % points->alphabet->count;
    return 0;
}

bool ckn_steps_check(ckn_ctx *ctx, double steps)
{
    if (!(steps <= MOST_STEPS))
        ckn_fail(ctx, CKN_ERR_LIMIT,
                 "the formula takes %.2g steps or more, past the limit of %.0e; nest fewer 'for's, "
                 "or use shorter ranges",
                 steps, MOST_STEPS);
    return ckn_ok(ctx);
}

static double float64_value(const ckn_formula *formula, const ckn_node *node,
                            const double variables[CKN_SLOTS])
{
    enum { FEW_STEPS = 10000 };
    ckn_points point = {0};
    ckn_lanes lanes;
    memcpy(point.variables, variables, sizeof point.variables);
    ckn_evaluate_lanes(NULL, formula, node, &point, 0, 1, FEW_STEPS, &lanes);
    return lanes.values[0];
}

/* A range that depends on other indices is judged at their two ends. */
double ckn_node_steps(const ckn_formula *formula, const ckn_node *node,
                      const double variables[CKN_SLOTS])
{
    double steps = 1;
    for (int i = node->kind == CKN_NODE_FOR; i < node->count; i++)
        steps += ckn_node_steps(formula, ckn_child(node, i), variables);
    if (node->kind != CKN_NODE_FOR)
        return steps;

    double inner[CKN_SLOTS];
    double body = 0;
    double ends[2];
    memcpy(inner, variables, sizeof inner);
    for (int end = 0; end < 2; end++) {
        inner[node->slot] = ends[end] = float64_value(formula, ckn_child(node, 1 + end), variables);
        body += ckn_node_steps(formula, ckn_child(node, 0), inner) / 2;
    }
    return steps + fmax(0, ends[1] - ends[0] + 1) * body;
}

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

    ckn_number next;
    ckn_number_init(&next);
    run(m, ckn_child(node, 0), out);
    for (int k = 1; k < node->count && ckn_number_has_value(out); k++) {
        run(m, ckn_child(node, k), &next);
        ckn_number_join(out, node->operands[k].join, &next, &m->arithmetic);
    }
    ckn_number_clear(&next);
}

static void run_comparisons(machine *m, const ckn_node *node, ckn_number *out)
{
    ckn_number right;
    ckn_number_init(&right);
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

    ckn_number term;
    ckn_number_init(&term);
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
        m->edge_assumed |= ckn_number_is_at_edge(out, node->operation, &m->arithmetic);
        ckn_number_apply(out, node->operation, &m->arithmetic);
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

/* " at the position (2, 0)", or the like. */
static const char *place_of(const machine *m)
{
    enum { SHOWN = 16 };
    const ckn_points *points = m->points;
    ckn_text text = ckn_text_new(m->ctx);
    double variables[CKN_SLOTS];
    ckn_point_variables(m->formula, points, m->point, variables);
    for (int axis = 0; axis < points->axes; axis++)
        ckn_text_add(&text, "%s%g", axis ? ", " : " at the position (",
                     variables[points->first_axis + axis]);
    for (int u = 0; points->signals && u < ckn_min(m->formula->n, SHOWN); u++)
        ckn_text_add(&text, "%s%g", u ? ", " : " at the signal (",
                     points->signals->data[m->point * m->formula->n + u]);
    for (int i = 0; points->alphabet && i < points->reads; i++)
        ckn_text_add(&text, "%sx(%d) = %g", i ? ", " : " at the samples (", points->positions[i],
                     points->alphabet->letters
                         .data[ckn_point_letter(points, m->point, points->positions[i])]);
    ckn_text_add(&text, "%s", text.size > 0 ? ")" : "");
    return ckn_text_bytes(&text).data;
}

static void reject_value(const machine *m)
{
    if (m->undecided) {
        ckn_mark_undecided(m->ctx);
        ckn_formula_reject(
            m->ctx, m->formula->text, m->undecided->start, CKN_ERR_NUMERIC,
            ckn_format(m->ctx,
                       "this cannot be decided%s, because it lies on a step or a "
                       "pole to within %d bits; move the step, or compare whole numbers",
                       place_of(m), LAST_BITS));
    }
    ckn_fail(m->ctx, CKN_ERR_INPUT,
             "the formula is not finite%s; avoid dividing by 0, overflow, and roots or logarithms "
             "out of range",
             place_of(m));
}

/* Raises the precision until the value fills a double or is negligible beside `scale`. Returns its
 * error. */
static double refine(machine *m, const ckn_node *node, int point, double scale, double *value)
{
    const double negligible = DBL_EPSILON * DBL_EPSILON * scale;
    double error = 0;
    ckn_number number;
    ckn_number_init(&number);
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

static double steps_at_ends(const ckn_formula *formula, const ckn_node *node,
                            const ckn_points *points)
{
    const int count = (int)ckn_point_count(formula, points);
    double steps = 0;
    for (int end = 0; end < 2; end++) {
        double variables[CKN_SLOTS];
        ckn_point_variables(formula, points, end * (count - 1), variables);
        steps += ckn_node_steps(formula, node, variables) / 2;
    }
    return steps * ckn_max(count, FEWEST_LANES);
}

/* Fills in the values and their errors. Returns a lower bound on the largest value. */
static double evaluate_in_float64(machine *m, const ckn_node *node, ckn_mat values, double *errors)
{
    enum { BATCHES_A_REPORT = 1024 };
    const double most = m->formula->loops ? MOST_STEPS : MOST_STEPS * MOST_STEPS;
    double scale = 0;
    for (int first = 0; first < values.cols && ckn_proceed(m->ctx); first += CKN_LANES) {
        const int count = ckn_min(CKN_LANES, values.cols - first);
        const double width = ckn_max(count, FEWEST_LANES);
        ckn_lanes lanes;
        m->steps += width * ckn_evaluate_lanes(m->ctx, m->formula, node, m->points, first, count,
                                               floor((most - m->steps) / width), &lanes);
        if (m->formula->loops)
            ckn_steps_check(m->ctx, m->steps);
        if (first > 0 && (m->formula->loops || first / CKN_LANES % BATCHES_A_REPORT == 0))
            ckn_progress(m->ctx, "formula", (double)first / values.cols);

        for (int i = 0; i < count; i++) {
            const double sure = fabs(lanes.values[i]) - lanes.errors[i];
            values.data[first + i] = sure > 0 ? lanes.values[i] + 0.0 : 0;
            errors[first + i] = sure > 0 ? lanes.errors[i] : 2 * lanes.errors[i];
            scale = sure > scale ? sure : scale;
        }
    }
    return scale;
}

ckn_values ckn_evaluate(ckn_ctx *ctx, const ckn_formula *formula, const ckn_node *node,
                        const ckn_points *points)
{
    const int count = ckn_ok(ctx) ? ckn_count(ctx, ckn_point_count(formula, points)) : 0;
    if (count == 0 ||
        (formula->loops && !ckn_steps_check(ctx, steps_at_ends(formula, node, points))))
        return (ckn_values){0};

    ckn_values out = {.values = ckn_mat_new(ctx, 1, count)};
    const ckn_scope scope = ckn_scope_begin(ctx);
    const ckn_mat errors = ckn_mat_new(ctx, 1, count);
    machine m = {.ctx = ctx, .formula = formula, .points = points, .arithmetic.n = formula->n};
    const double scale = errors.data ? evaluate_in_float64(&m, node, out.values, errors.data) : 0;

    for (int i = 0; errors.data && i < errors.cols; i++) {
        if (errors.data[i] <= CKN_VAGUE_SHARE * scale)
            continue;
        if (!m.arithmetic.letters)
            m.arithmetic = machine_new(ctx, formula, points, LAST_BITS).arithmetic;
        ckn_progress(ctx, "formula, exactly", (double)i / count);
        if (!ckn_ok(ctx))
            break;
        errors.data[i] = refine(&m, node, i, scale, &out.values.data[i]);
    }
    for (int i = 0; errors.data && out.values.data && i < errors.cols; i++)
        out.doubtful_zeros |= out.values.data[i] == 0 && errors.data[i] > 0;
    if (count > CKN_LANES)
        ckn_progress(ctx, "formula", 1);

    out.error = ckn_ok(ctx) ? ckn_mat_norm(errors) : 0;
    ckn_scope_end(ctx, scope);
    return ckn_ok(ctx) ? out : (ckn_values){0};
}

ckn_ball_values ckn_evaluate_balls(ckn_ctx *ctx, const ckn_formula *formula, const ckn_node *node,
                                   const ckn_points *points, ckn_precision precision)
{
    enum { MULTIPLICATIONS_A_STEP = 4, POINTS_A_REPORT = 256 };
    const int count = ckn_ok(ctx) ? ckn_count(ctx, ckn_point_count(formula, points)) : 0;
    if (count == 0 ||
        !ckn_spend(ctx, precision, MULTIPLICATIONS_A_STEP * steps_at_ends(formula, node, points)))
        return (ckn_ball_values){0};

    arb_ptr balls = ckn_balls(ctx, count, precision.bits);
    const ckn_scope scope = ckn_scope_begin(ctx);
    machine m = machine_new(ctx, formula, points, precision.bits);
    ckn_number number;
    ckn_number_init(&number);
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

double ckn_evaluate_whole(ckn_ctx *ctx, const ckn_formula *formula, const ckn_node *node,
                          const double variables[CKN_SLOTS])
{
    const ckn_points point = {0};
    machine m = machine_new(ctx, formula, &point, LAST_BITS);
    memcpy(m.variables, variables, sizeof m.variables);

    slong value = 0;
    ckn_number number;
    ckn_number_init(&number);
    if (ckn_ok(ctx) && !whole_of(&m, node, &number, &value)) {
        m.undecided = m.undecided ? m.undecided : node;
        reject_value(&m);
    }
    ckn_number_clear(&number);
    return (double)value;
}

ckn_mat ckn_formula_on_grid(ckn_ctx *ctx, const char *text, int n, int order)
{
    if (n < 1 || order < 1 || order > CKN_GRID_SLOTS)
        ckn_fail(ctx, CKN_ERR_INPUT,
                 "there is no grid of length %d and order %d; use orders 1 to 4", n, order);

    const ckn_scope scope = ckn_scope_begin(ctx);
    const ckn_formula *formula = ckn_formula_parse(ctx, text, n, order);
    if (!formula)
        return (ckn_mat){0};
    const ckn_mat values =
        ckn_evaluate(ctx, formula, formula->root, &(ckn_points){.axes = order}).values;
    return ckn_scope_keep(ctx, scope, ckn_mat_reshape(values, values.cols / n, n));
}

ckn_mat ckn_formula_on_signals(ckn_ctx *ctx, const char *text, ckn_signals x)
{
    if (ckn_signals_check(ctx, x, x.length) && x.channels != 1)
        ckn_fail(ctx, CKN_ERR_INPUT,
                 "a formula reads one channel and the signals have %d; give one", x.channels);

    const ckn_scope scope = ckn_scope_begin(ctx);
    const ckn_formula *formula = ckn_formula_parse(ctx, text, x.length, 0);
    if (!formula)
        return (ckn_mat){0};
    return ckn_scope_keep(
        ctx, scope, ckn_evaluate(ctx, formula, formula->root, &(ckn_points){.signals = &x}).values);
}
