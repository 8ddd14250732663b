/* Appendix B: the warped random-Fourier-feature network and its gradient. Features alternate
 * between the cosine and the sine of each frequency. */
#include "warp/warping.h"

#include <gsl/gsl_statistics_double.h>
#include <math.h>

static bool check(ckn_ctx *ctx, ckn_rff net, ckn_rff_task task)
{
    const ckn_mat given[] = {net.frequencies, net.output,  task.x,
                             task.targets,    task.points, task.directions};
    for (int i = 0; i < CKN_LENGTH(given); i++)
        if (!ckn_mat_check(ctx, given[i], "matrix of the network or its task"))
            return false;

    const int d = net.frequencies.cols;
    if (ckn_mat_size(net.frequencies) < 1 || net.output.rows != 2 * net.frequencies.rows ||
        task.directions.rows != task.points.rows ||
        (task.points.rows > 0 && (task.points.cols != d || task.directions.cols != d)))
        ckn_fail(ctx, CKN_ERR_INPUT,
                 "the network's sizes do not match; give p x d frequencies, 2p output rows, and "
                 "m x d points and directions");
    return ckn_ok(ctx);
}

/* omega_i^T x_j, a row for each x_j */
static ckn_mat phases(ckn_ctx *ctx, ckn_rff net, ckn_mat x)
{
    return x.rows > 0 ? ckn_mul_nt(ctx, x, net.frequencies)
                      : ckn_mat_new(ctx, 0, net.frequencies.rows);
}

static ckn_mat features(ckn_ctx *ctx, ckn_rff net, ckn_mat x)
{
    const ckn_mat t = phases(ctx, net, x);
    const ckn_mat xi = ckn_mat_new(ctx, t.rows, 2 * t.cols);
    const double scale = 1 / sqrt(net.frequencies.rows);
    for (int i = 0; xi.data && i < ckn_mat_size(t); i++) {
        xi.data[2 * i] = scale * cos(t.data[i]);
        xi.data[2 * i + 1] = scale * sin(t.data[i]);
    }
    return xi;
}

/* Each pair (a, b) of `pairs` against the derivative (-sin, cos) of the same pair of xi. */
static ckn_mat along_phase(ckn_ctx *ctx, ckn_mat pairs, ckn_mat xi)
{
    const ckn_mat out = ckn_mat_new(ctx, xi.rows, xi.cols / 2);
    for (int i = 0; i < ckn_mat_size(out); i++)
        out.data[i] =
            pairs.data[2 * i + 1] * xi.data[2 * i] - pairs.data[2 * i] * xi.data[2 * i + 1];
    return out;
}

/* Equation 58 */
ckn_mat ckn_rff_representers(ckn_ctx *ctx, ckn_rff net, ckn_rff_task task)
{
    if (!check(ctx, net, task))
        return (ckn_mat){0};
    const ckn_scope scope = ckn_scope_begin(ctx);
    const ckn_mat speeds = phases(ctx, net, task.directions);
    const ckn_mat z = features(ctx, net, task.points);
    for (int i = 0; i < ckn_mat_size(z) / 2; i++) {
        const double cosine = z.data[2 * i];
        z.data[2 * i] = -speeds.data[i] * z.data[2 * i + 1];
        z.data[2 * i + 1] = speeds.data[i] * cosine;
    }
    return ckn_scope_keep(ctx, scope, z);
}

typedef struct {
    ckn_mat z, xi, warped_output, scores;
    const ckn_op *warp;
} pass;

static pass forward(ckn_ctx *ctx, ckn_rff net, ckn_rff_task task, ckn_mat x)
{
    pass p = {.z = ckn_rff_representers(ctx, net, task), .xi = features(ctx, net, x)};
    p.warp = ckn_op_warp(ctx, p.z);
    p.warped_output = ckn_op_apply(ctx, p.warp, net.output);
    p.scores = ckn_mul(ctx, p.xi, p.warped_output);
    return p;
}

ckn_mat ckn_rff_scores(ckn_ctx *ctx, ckn_rff net, ckn_rff_task task, ckn_mat x)
{
    ckn_mat_check(ctx, x, "matrix of examples");
    const ckn_scope scope = ckn_scope_begin(ctx);
    return ckn_scope_keep(ctx, scope, forward(ctx, net, task, x).scores);
}

/* The mean cross-entropy. The scores become its gradient r. */
static double cross_entropy(ckn_ctx *ctx, ckn_mat scores, ckn_mat targets)
{
    if (scores.rows != targets.rows || scores.cols != targets.cols || scores.cols < 1)
        ckn_fail(ctx, CKN_ERR_INPUT,
                 "the targets do not match; give a row for each example and a "
                 "column for each class");
    double loss = 0;
    for (int i = 0; ckn_ok(ctx) && i < scores.rows; i++) {
        double *row = ckn_mat_row(scores, i);
        const double top = gsl_stats_max(row, 1, (size_t)scores.cols);
        double sum = 0;
        for (int c = 0; c < scores.cols; c++)
            sum += exp(row[c] - top);
        loss += (top + log(sum) - ckn_dot(row, ckn_mat_row(targets, i), scores.cols)) / scores.rows;
        for (int c = 0; c < scores.cols; c++)
            row[c] = (exp(row[c] - top) / sum - CKN_AT(targets, i, c)) / scores.rows;
    }
    return loss;
}

double ckn_rff_loss(ckn_ctx *ctx, ckn_rff net, ckn_rff_task task)
{
    const ckn_scope scope = ckn_scope_begin(ctx);
    const double loss = cross_entropy(ctx, forward(ctx, net, task, task.x).scores, task.targets);
    ckn_scope_end(ctx, scope);
    return ckn_ok(ctx) ? loss + task.ridge / 2 * ckn_mat_dot(net.output, net.output) : 0;
}

/* Equation 67: the gradient in Z, carried to the frequencies through the speeds and the phases. */
static void add_through_representers(ckn_ctx *ctx, ckn_mat gradient, ckn_rff net, ckn_rff_task task,
                                     ckn_mat z, ckn_mat in_z)
{
    const ckn_mat p = along_phase(ctx, in_z, features(ctx, net, task.points));
    const ckn_mat q = along_phase(ctx, in_z, z);
    ckn_mat_add(ctx, gradient, 1, ckn_mul_tn(ctx, p, task.directions));
    ckn_mat_add(ctx, gradient, 1, ckn_mul_tn(ctx, q, task.points));
}

ckn_rff ckn_rff_gradient(ckn_ctx *ctx, ckn_rff net, ckn_rff_task task, ckn_gradient_rule rule)
{
    check(ctx, net, task);
    const ckn_rff gradient = {ckn_mat_new(ctx, net.frequencies.rows, net.frequencies.cols),
                              ckn_mat_scaled(ctx, task.ridge, net.output)};
    const ckn_scope scope = ckn_scope_begin(ctx);
    const pass p = forward(ctx, net, task, task.x);
    const ckn_mat r = p.scores;
    cross_entropy(ctx, r, task.targets);
    const ckn_mat pulled = ckn_mul_tn(ctx, r, p.xi); /* sum_x r xi^T */
    ckn_mat_add(ctx, gradient.output, 1, ckn_op_apply(ctx, p.warp, ckn_mat_transpose(ctx, pulled)));
    /* Equation 54 */
    const ckn_mat in_phases = along_phase(ctx, ckn_mul_nt(ctx, r, p.warped_output), p.xi);
    ckn_mat_add(ctx, gradient.frequencies, 1, ckn_mul_tn(ctx, in_phases, task.x));
    if (task.points.rows > 0)
        add_through_representers(
            ctx, gradient.frequencies, net, task, p.z,
            ckn_warp_pullback(ctx, p.z, ckn_mat_transpose(ctx, net.output), pulled, rule));
    ckn_scope_end(ctx, scope);
    return ckn_ok(ctx) ? gradient : (ckn_rff){0};
}

ckn_mat ckn_rff_differences(ckn_ctx *ctx, ckn_rff net, ckn_rff_task task)
{
    static const double offsets[] = {-2, -1, 1, 2};
    static const double weights[] = {1, -8, 8, -1};
    const double step = 1e-4;
    check(ctx, net, task);
    const ckn_scope scope = ckn_scope_begin(ctx);
    const ckn_rff moved = {ckn_mat_scaled(ctx, 1, net.frequencies), net.output};
    const ckn_mat gradient = ckn_mat_new(ctx, net.frequencies.rows, net.frequencies.cols);
    for (int i = 0; i < ckn_mat_size(gradient) && ckn_ok(ctx); i++) {
        for (int k = 0; k < CKN_LENGTH(offsets); k++) {
            moved.frequencies.data[i] = net.frequencies.data[i] + offsets[k] * step;
            gradient.data[i] += weights[k] * ckn_rff_loss(ctx, moved, task) / (12 * step);
        }
        moved.frequencies.data[i] = net.frequencies.data[i];
        ckn_progress(ctx, "differences", (i + 1.0) / ckn_mat_size(gradient));
    }
    return ckn_scope_keep(ctx, scope, gradient);
}
