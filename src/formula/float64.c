/* Float64 with a running bound on the error. Arithmetic finds its own rounding error exactly, so
 * that whole numbers stay exact, and comparisons of them are decided here. */
#include "formula/evaluate.h"

#include <float.h>
#include <math.h>
#include <string.h>

typedef struct {
    double value, error;
} estimate;

static const estimate UNKNOWN = {0, HUGE_VAL};
/* The C library's functions are within two units of the last place. */
static const double LIBRARY_ERROR = 2 * DBL_EPSILON;
/* First-order bounds hold, with this margin, while an error is small beside its value. */
static const double SMALL = 1e-3;
static const double MARGIN = 1.01;
/* Under this size, a product's rounding error may itself underflow. */
static const double NEAR_UNDERFLOW = DBL_MIN / DBL_EPSILON;
static const double LARGEST_WHOLE = 1 / DBL_EPSILON;

typedef struct {
    const ckn_ctx *ctx;
    const ckn_points *points;
    int n, first, count;
    double steps_left;
    double variables[CKN_SLOTS][CKN_LANES];
} machine;

static bool is_zero(estimate a)
{
    return a.value == 0 && a.error == 0;
}

static bool is_whole(estimate a)
{
    return a.error == 0 && fabs(a.value) < LARGEST_WHOLE && a.value == (double)(long)a.value;
}

static bool has_sign(estimate a)
{
    return a.error == 0 || fabs(a.value) > MARGIN * a.error;
}

static estimate add(estimate a, estimate b)
{
    const double sum = a.value + b.value;
    const double from_b = sum - a.value;
    const double rounding = (a.value - (sum - from_b)) + (b.value - from_b);
    return (estimate){sum, a.error + b.error + fabs(rounding)};
}

static estimate subtract(estimate a, estimate b)
{
    return add(a, (estimate){-b.value, b.error});
}

static estimate multiply(estimate a, estimate b)
{
    const double product = a.value * b.value;
    const double carried = fabs(a.value) * b.error + fabs(b.value) * a.error + a.error * b.error;
    if (fabs(product) < NEAR_UNDERFLOW && !is_zero(a) && !is_zero(b))
        return (estimate){product, carried + DBL_MIN};

    const double rounding =
        carried == 0 ? fabs(fma(a.value, b.value, -product)) : DBL_EPSILON / 2 * fabs(product);
    return (estimate){product, carried + rounding};
}

static estimate divide(estimate a, estimate b)
{
    if (!(b.error < SMALL * fabs(b.value)))
        return UNKNOWN;

    const double quotient = a.value / b.value;
    const double carried = MARGIN * (a.error + fabs(quotient) * b.error) / fabs(b.value);
    if (!is_zero(a) && (fabs(quotient) < NEAR_UNDERFLOW || fabs(a.value) < NEAR_UNDERFLOW))
        return (estimate){quotient, carried + DBL_EPSILON * fabs(quotient) + DBL_MIN};
    return (estimate){quotient, carried + fabs(fma(quotient, b.value, -a.value) / b.value)};
}

static estimate inexact(double value, double carried)
{
    return (estimate){value, MARGIN * carried + LIBRARY_ERROR * fabs(value) + DBL_MIN};
}

static estimate power(estimate a, estimate b)
{
    enum { MOST_FACTORS = 4 };
    if (is_whole(b) && b.value >= 1 && b.value <= MOST_FACTORS) {
        estimate product = a;
        for (int i = 1; i < (int)b.value; i++)
            product = multiply(product, a);
        return product;
    }

    const double value = pow(a.value, b.value);
    if (is_whole(a) && is_whole(b) && (b.value >= 0 || fabs(a.value) == 1) &&
        fabs(value) < LARGEST_WHOLE)
        return (estimate){round(value), 0};
    if (!(a.error < SMALL * fabs(a.value)) || (a.value < 0 && !is_whole(b)))
        return UNKNOWN;

    const double relative = fabs(b.value * a.error / a.value) + fabs(log(fabs(a.value))) * b.error;
    return relative < SMALL ? inexact(value, relative * fabs(value)) : UNKNOWN;
}

static estimate modulo(estimate a, estimate b)
{
    if (is_whole(a) && is_whole(b) && b.value != 0) {
        const long rest = (long)a.value % (long)b.value;
        return (estimate){(double)rest + (rest < 0 ? fabs(b.value) : 0), 0};
    }

    estimate rest = {fmod(a.value, b.value), a.error + (fabs(a.value / b.value) + 1) * b.error};
    if (rest.value < 0)
        rest = add(rest, (estimate){fabs(b.value), 0});
    const bool clear = rest.value > 2 * rest.error && rest.value < fabs(b.value) - 2 * rest.error;
    return rest.error == 0 || clear ? rest : UNKNOWN;
}

static estimate distance(estimate a, estimate b, int n)
{
    const estimate apart = subtract(a, b);
    const double rest = fabs(apart.value) < n ? fabs(apart.value) : fmod(fabs(apart.value), n);
    return (estimate){2 * rest < n ? rest : n - rest, apart.error};
}

static estimate extreme(estimate a, estimate b, bool larger)
{
    const estimate apart = subtract(a, b);
    const estimate chosen = (apart.value > 0) == larger ? a : b;
    return has_sign(apart) ? chosen : (estimate){chosen.value, a.error + b.error};
}

static estimate angle(estimate y, estimate x)
{
    const double radius = hypot(x.value, y.value);
    if (!(x.error + y.error < SMALL * radius) || (x.value < 0 && (y.value == 0 || !has_sign(y))))
        return UNKNOWN;
    return inexact(atan2(y.value, x.value), (x.error + y.error) / radius);
}

/* `deciding` is the truth that settles it alone: false for "and", true for "or". */
static estimate connect(estimate a, estimate b, bool deciding)
{
    if (!has_sign(a))
        return UNKNOWN;
    if ((a.value != 0) == deciding)
        return (estimate){deciding, 0};
    return has_sign(b) ? (estimate){b.value != 0, 0} : UNKNOWN;
}

static estimate compare(ckn_operation relation, estimate a, estimate b)
{
    const estimate apart = subtract(a, b);
    if (!has_sign(apart))
        return UNKNOWN;
    return (estimate){ckn_relation_holds(relation, (apart.value > 0) - (apart.value < 0)), 0};
}

static inline estimate of_two(ckn_operation operation, estimate a, estimate b, int n)
{
    switch (operation) {
    case CKN_OP_ADD:
        return add(a, b);
    case CKN_OP_SUBTRACT:
        return subtract(a, b);
    case CKN_OP_MULTIPLY:
        return multiply(a, b);
    case CKN_OP_DIVIDE:
        return divide(a, b);
    case CKN_OP_POWER:
        return power(a, b);
    case CKN_OP_MIN:
    case CKN_OP_MAX:
        return extreme(a, b, operation == CKN_OP_MAX);
    case CKN_OP_MOD:
        return modulo(a, b);
    case CKN_OP_DIST:
        return distance(a, b, n);
    case CKN_OP_ATAN2:
        return angle(a, b);
    case CKN_OP_AND:
    case CKN_OP_OR:
        return connect(a, b, operation == CKN_OP_OR);
    default:
        return compare(operation, a, b);
    }
}

static estimate of_one(ckn_operation operation, estimate a)
{
    if (operation == CKN_OP_NEGATE || operation == CKN_OP_ABS)
        return (estimate){operation == CKN_OP_ABS ? fabs(a.value) : -a.value, a.error};
    if (operation == CKN_OP_RELU)
        return extreme(a, (estimate){0, 0}, true);

    const double value = ckn_function_value(operation, a.value);
    if (operation == CKN_OP_SIN || operation == CKN_OP_COS)
        return inexact(value, a.error);

    const bool steps = operation >= CKN_OP_SIGN && operation <= CKN_OP_RINT;
    if (a.error == 0)
        return steps ? (estimate){value, 0} : inexact(value, 0);

    /* The others rise or fall between their steps and poles, so the ends of the interval tell. */
    const double reach = a.error + DBL_EPSILON * fabs(a.value);
    const double below = ckn_function_value(operation, a.value - reach);
    const double above = ckn_function_value(operation, a.value + reach);
    if (steps)
        return below == above ? (estimate){value, 0} : UNKNOWN;
    if (isnan(below + above) || (operation == CKN_OP_TAN && (reach > SMALL || below > above)))
        return UNKNOWN;
    return inexact(value, fmax(fabs(above - value), fabs(below - value)));
}

static estimate lane(const ckn_lanes *lanes, int i)
{
    return (estimate){lanes->values[i], lanes->errors[i]};
}

static void set_lane(ckn_lanes *lanes, int i, estimate a)
{
    const bool known = isfinite(a.value + a.error);
    lanes->values[i] = known ? a.value : 0;
    lanes->errors[i] = known ? a.error : HUGE_VAL;
}

static void fill(const machine *m, ckn_lanes *out, estimate a)
{
    for (int i = 0; i < m->count; i++) {
        out->values[i] = a.value;
        out->errors[i] = a.error;
    }
}

static void join(const machine *m, ckn_operation operation, ckn_lanes *left, const ckn_lanes *right)
{
    for (int i = 0; i < m->count; i++)
        set_lane(left, i, of_two(operation, lane(left, i), lane(right, i), m->n));
}

static estimate sample(const machine *m, int point, estimate position)
{
    const ckn_points *points = m->points;
    if (!is_whole(position))
        return UNKNOWN;

    const int u = ckn_wrap((long)position.value, m->n);
    if (!points->alphabet)
        return (estimate){points->signals->data[point * m->n + u], 0};
    const int letter = ckn_point_letter(points, point, u);
    return (estimate){points->alphabet->letters.data[letter], points->alphabet->errors[letter]};
}

static void run(machine *m, const ckn_node *node, ckn_lanes *out);

static void run_fold(machine *m, const ckn_node *node, ckn_lanes *out)
{
    ckn_lanes next;
    run(m, ckn_child(node, 0), out);
    for (int k = 1; k < node->count; k++) {
        run(m, ckn_child(node, k), &next);
        join(m, node->operands[k].join, out, &next);
    }
}

static void run_comparisons(machine *m, const ckn_node *node, ckn_lanes *out)
{
    ckn_lanes sides[2];
    run(m, ckn_child(node, 0), &sides[0]);
    fill(m, out, (estimate){1, 0});
    for (int k = 1; k < node->count; k++) {
        ckn_lanes *left = &sides[(k - 1) % 2];
        run(m, ckn_child(node, k), &sides[k % 2]);
        join(m, node->operands[k].join, left, &sides[k % 2]);
        join(m, CKN_OP_AND, out, left);
    }
}

static void run_choice(machine *m, const ckn_node *node, ckn_lanes *out)
{
    ckn_lanes condition;
    ckn_lanes otherwise;
    run(m, ckn_child(node, 0), &condition);
    run(m, ckn_child(node, 1), out);
    run(m, ckn_child(node, 2), &otherwise);
    for (int i = 0; i < m->count; i++)
        if (!has_sign(lane(&condition, i)))
            set_lane(out, i, UNKNOWN);
        else if (condition.values[i] == 0)
            set_lane(out, i, lane(&otherwise, i));
}

/* Each lane has its own range, and idles once that is done. */
static void run_loop(machine *m, const ckn_node *node, ckn_lanes *out)
{
    ckn_lanes from = {0};
    ckn_lanes term = {0};
    double counts[CKN_LANES] = {0};
    double longest = 0;
    run(m, ckn_child(node, 1), &from);
    run(m, ckn_child(node, 2), &term);
    for (int i = 0; i < m->count; i++) {
        const bool whole = is_whole(lane(&from, i)) && is_whole(lane(&term, i));
        counts[i] = whole ? term.values[i] - from.values[i] + 1 : 0;
        longest = fmax(longest, counts[i]);
    }

    fill(m, out, UNKNOWN); /* an empty range is left to exact arithmetic */
    for (long step = 0; (double)step < longest; step++) {
        if (m->steps_left < 0 || ckn_cancel_requested(m->ctx)) {
            fill(m, out, UNKNOWN);
            return;
        }
        for (int i = 0; i < m->count; i++)
            m->variables[node->slot][i] = from.values[i] + fmin((double)step, counts[i] - 1);
        run(m, ckn_child(node, 0), &term);
        for (int i = 0; i < m->count; i++)
            if (step == 0 && counts[i] > 0)
                set_lane(out, i, lane(&term, i));
            else if ((double)step < counts[i])
                set_lane(out, i, of_two(node->operation, lane(out, i), lane(&term, i), m->n));
    }

    for (int i = 0; node->mean && i < m->count; i++)
        set_lane(out, i, divide(lane(out, i), (estimate){counts[i], 0}));
}

static void run(machine *m, const ckn_node *node, ckn_lanes *out)
{
    m->steps_left--;
    switch (node->kind) {
    case CKN_NODE_NUMBER:
    case CKN_NODE_PI:
        fill(m, out, (estimate){node->value, node->error});
        return;
    case CKN_NODE_VARIABLE:
        memcpy(out->values, m->variables[node->slot], (size_t)m->count * sizeof(double));
        memset(out->errors, 0, (size_t)m->count * sizeof(double));
        return;
    case CKN_NODE_SAMPLE:
        run(m, ckn_child(node, 0), out);
        for (int i = 0; i < m->count; i++)
            set_lane(out, i, sample(m, m->first + i, lane(out, i)));
        return;
    case CKN_NODE_CALL:
        run(m, ckn_child(node, 0), out);
        for (int i = 0; i < m->count; i++)
            set_lane(out, i, of_one(node->operation, lane(out, i)));
        return;
    case CKN_NODE_FOLD:
        run_fold(m, node, out);
        return;
    case CKN_NODE_COMPARE:
        run_comparisons(m, node, out);
        return;
    case CKN_NODE_CHOICE:
        run_choice(m, node, out);
        return;
    case CKN_NODE_FOR:
        run_loop(m, node, out);
    }
}

/* The grid's slots count through the circle as an odometer does. */
static void set_variables(machine *m, const ckn_formula *formula, unsigned used)
{
    double variables[CKN_SLOTS];
    const int first_axis = m->points->first_axis;
    ckn_point_variables(formula, m->points, m->first, variables);
    for (int i = 0; i < m->count; i++) {
        for (int slot = 0; used >> slot; slot++)
            m->variables[slot][i] = variables[slot];
        for (int slot = first_axis + m->points->axes - 1; slot >= first_axis; slot--) {
            if (++variables[slot] < m->n)
                break;
            variables[slot] = 0;
        }
    }
}

double ckn_evaluate_lanes(const ckn_ctx *ctx, const ckn_formula *formula, const ckn_node *node,
                          const ckn_points *points, int first, int count, double most,
                          ckn_lanes *out)
{
    machine m;
    m.ctx = ctx;
    m.points = points;
    m.n = formula->n;
    m.first = first;
    m.count = count;
    m.steps_left = most;
    set_variables(&m, formula, node->slots);

    run(&m, node, out);
    return most - m.steps_left;
}
