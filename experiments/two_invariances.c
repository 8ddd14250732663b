/* Pooling against warping, and against the best filter, on one motif that counts everywhere, with a
 * slowly varying weight, or at one place. */
#include "experiments.h"

enum { N = 32 };
enum { KERNEL, EXAMPLES, PREDICTED };

static const int SIZES[] = {4, 8, 16, 32, 64, 128, 256};
enum { FEW = 1, MANY = 5 }; /* the two that the table shows */

typedef struct {
    const char *name, *pool;
    double warp;
} rival;

static const ckn_arch *pooled_by(ckn_ctx *ctx, const char *pool)
{
    return layers(ctx, N, ckn_format(ctx, "patch=5,kernel=exp,pool=%s", pool), NULL, NULL);
}

static void add_case(ckn_ctx *ctx, const ckn_function *f, rival r, ckn_table *table,
                     ckn_table *points)
{
    const ckn_arch *arch = pooled_by(ctx, r.pool);
    const ckn_norm_options for_norm = {.warp = r.warp};
    const ckn_learning_options for_curve = {
        .count = CKN_LENGTH(SIZES), .examples = SIZES, .warp = r.warp};
    const ckn_answer *answer = ckn_norm_solve(ctx, arch, f, &for_norm);
    const ckn_learning_curve *curve = ckn_learning_curve_of(ctx, arch, f, &for_curve);
    if (!answer || !curve)
        return;

    const double *errors = curve->predicted.data;
    CKN_PUT(table, ckn_word(r.name), ckn_member_cell(answer, answer->complexity, 4),
            ckn_real(errors[FEW] / curve->energy, 3), ckn_real(errors[MANY] / curve->energy, 3));
    for (int i = 0; i < CKN_LENGTH(SIZES); i++)
        CKN_PUT(points, ckn_word(r.name), ckn_whole(SIZES[i]),
                ckn_real(errors[i] / curve->energy, 3));
}

static void run(ckn_ctx *ctx, const experiment_input *in, experiment_output *out)
{
    static const struct {
        const char *name, *title, *formula;
    } targets[] = {{"invariant", "A motif summed over all positions", "tanh(x(u)*x(u+1)+x(u+2))"},
                   {"slowly varying", "With a slowly varying weight",
                    "(1+cos(2*pi*u/n))*tanh(x(u)*x(u+1)+x(u+2))"},
                   {"one place", "At one position", "tanh(x(0)*x(1)+x(2))"}};
    const ckn_norm_options best = {.best_pool = true};
    const ckn_alphabet *signs = ckn_alphabet_parse(ctx, "-1,1");
    (void)in;
    out->caption = "predicted errors over f's mean square, on signals of −1 and 1";
    out->table = CKN_TABLE(ctx, "target", "kernel", "complexity", "error at 8", "error at 128");

    for (int t = 0; t < CKN_LENGTH(targets); t++) {
        const ckn_function *f = ckn_function_of_formula(ctx, signs, targets[t].formula);
        const ckn_answer *answer = ckn_norm_solve(ctx, pooled_by(ctx, "dirac"), f, &best);
        if (!answer)
            return;

        const rival rivals[] = {{"no pooling", "dirac", 0},
                                {"Gaussian, σ = 4", "gauss:4", 0},
                                {"warping, W = 10⁵", "dirac", 1e5},
                                {"best filter", answer->best->pool, 0}};
        ckn_table *points = CKN_TABLE(ctx, "kernel", "examples", "predicted");
        for (int i = 0; i < CKN_LENGTH(rivals); i++) {
            CKN_PUT(out->table, ckn_word(targets[t].name));
            add_case(ctx, f, rivals[i], out->table, points);
        }

        const ckn_axes axes = {targets[t].title, "training examples", "predicted relative error",
                               CKN_LOGARITHMIC, CKN_LOGARITHMIC};
        const ckn_chart chart = ckn_chart_grouped(ckn_chart_of(axes, EXAMPLES, PREDICTED), KERNEL);
        ckn_chart_draw(out->figure, &chart, points);
    }
}

const experiment two_invariances = {
    .name = "two-invariances",
    .summary = "Learning curves with no pooling, Gaussian pooling, warping and the best filter",
    .run = run};
