/* Float64 on all points, within a limit on the work, and then exact arithmetic where it is vague.
 */
#include "formula/evaluate.h"

#include <math.h>
#include <string.h>

/* Ten seconds or so of float64. Only a formula with a `for` can reach it. */
static const double MOST_STEPS = 2e9;

enum { FEWEST_LANES = 4 }; /* fewer points at once are no faster */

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

double ckn_steps_at(const ckn_formula *formula, const ckn_node *node, const ckn_points *points)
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

static void estimate_all(ckn_ctx *ctx, const ckn_formula *formula, const ckn_node *node,
                         const ckn_points *points, ckn_estimates *out)
{
    enum { BATCHES_A_REPORT = 1024 };
    const double most = formula->loops ? MOST_STEPS : MOST_STEPS * MOST_STEPS;
    for (int first = 0; first < out->errors.cols && ckn_proceed(ctx); first += CKN_LANES) {
        const int count = ckn_min(CKN_LANES, out->errors.cols - first);
        const double width = ckn_max(count, FEWEST_LANES);
        ckn_lanes lanes;
        out->steps += width * ckn_evaluate_lanes(ctx, formula, node, points, first, count,
                                                 floor((most - out->steps) / width), &lanes);
        if (formula->loops)
            ckn_steps_check(ctx, out->steps);
        if (first > 0 && (formula->loops || first / CKN_LANES % BATCHES_A_REPORT == 0))
            ckn_progress(ctx, "formula", (double)first / out->errors.cols);

        for (int i = 0; i < count; i++) {
            const double sure = fabs(lanes.values[i]) - lanes.errors[i];
            out->values.data[first + i] = sure > 0 ? lanes.values[i] + 0.0 : 0;
            out->errors.data[first + i] = sure > 0 ? lanes.errors[i] : 2 * lanes.errors[i];
            out->scale = sure > out->scale ? sure : out->scale;
        }
    }
}

ckn_values ckn_evaluate(ckn_ctx *ctx, const ckn_formula *formula, const ckn_node *node,
                        const ckn_points *points)
{
    const int count = ckn_ok(ctx) ? ckn_count(ctx, ckn_point_count(formula, points)) : 0;
    if (count == 0 ||
        (formula->loops && !ckn_steps_check(ctx, ckn_steps_at(formula, node, points))))
        return (ckn_values){0};

    ckn_values out = {.values = ckn_mat_new(ctx, 1, count)};
    const ckn_scope scope = ckn_scope_begin(ctx);
    ckn_estimates all = {.values = out.values, .errors = ckn_mat_new(ctx, 1, count)};
    estimate_all(ctx, formula, node, points, &all);
    ckn_refine(ctx, formula, node, points, all);
    for (int i = 0; i < all.errors.cols; i++)
        out.doubtful_zeros |= all.values.data[i] == 0 && all.errors.data[i] > 0;
    if (count > CKN_LANES)
        ckn_progress(ctx, "formula", 1);

    out.error = ckn_mat_norm(all.errors);
    ckn_scope_end(ctx, scope);
    return ckn_ok(ctx) ? out : (ckn_values){0};
}

static ckn_mat values_of(ckn_ctx *ctx, const char *text, int n, ckn_points points)
{
    const ckn_scope scope = ckn_scope_begin(ctx);
    const ckn_formula *formula = ckn_formula_parse(ctx, text, n, points.axes);
    if (!formula)
        return (ckn_mat){0};
    return ckn_scope_keep(ctx, scope, ckn_evaluate(ctx, formula, formula->root, &points).values);
}

ckn_mat ckn_formula_on_grid(ckn_ctx *ctx, const char *text, int n, int order)
{
    if (n < 1 || order < 1 || order > CKN_GRID_SLOTS)
        ckn_fail(ctx, CKN_ERR_INPUT,
                 "there is no grid of length %d and order %d; use orders 1 to 4", n, order);

    const ckn_mat values = values_of(ctx, text, n, (ckn_points){.axes = order});
    return values.data ? ckn_mat_reshape(values, values.cols / n, n) : values;
}

ckn_mat ckn_formula_on_signals(ckn_ctx *ctx, const char *text, ckn_signals x)
{
    if (ckn_signals_check(ctx, x, x.length) && x.channels != 1)
        ckn_fail(ctx, CKN_ERR_INPUT,
                 "a formula reads one channel and the signals have %d; give one", x.channels);
    return values_of(ctx, text, x.length, (ckn_points){.signals = &x});
}
