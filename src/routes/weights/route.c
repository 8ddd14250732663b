#include "routes/weights/route.h"
#include "routes/weights/decomposition.h"
#include "routes/weights/explanation.h"
#include "routes/weights/target.h"

int ckn_weights_order(ckn_ctx *ctx, const ckn_arch *arch)
{
    static const int longest[CKN_MAX_ORDER + 1] = {0, CKN_MAX_LENGTH, 2048, 128, 24};
    if (!ckn_given(ctx, arch, "architecture"))
        return 0;
    double order = 1;
    for (int l = 1; l < arch->depth; l++) {
        const ckn_kernel *kernel = arch->layers[l].kernel;
        if (kernel->kind != CKN_KERNEL_POWER) {
            ckn_advise(ctx, CKN_SETTING_FUNCTION, "");
            ckn_fail(
                ctx, CKN_ERR_INPUT,
                "weights need linear or power:D kernels above the first layer, and layer %d has "
                "%.40s; change it, or give a function of the samples",
                l + 1, kernel->text);
        }
        order *= ckn_kernel_homogeneity(kernel);
    }

    if (order > CKN_MAX_ORDER) {
        ckn_advise(ctx, CKN_SETTING_FUNCTION, "");
        ckn_fail(
            ctx, CKN_ERR_LIMIT,
            "the degrees multiply to order %.0f and weights go up to order %d; lower a degree, "
            "or give a function of the samples",
            order, CKN_MAX_ORDER);
    } else if (ckn_arch_length(arch) > longest[(int)order]) {
        ckn_fail(ctx, CKN_ERR_LIMIT,
                 "the length %d is past the limit for weights of order %.0f; use at most %d",
                 ckn_arch_length(arch), order, longest[(int)order]);
    }
    return ckn_ok(ctx) ? (int)order : 0;
}

static const ckn_ball_blocks *ball_blocks(ckn_ctx *ctx, const ckn_problem *self,
                                          ckn_precision precision)
{
    const bool first_only = self->target.shape.frequencies == 1;
    return (const ckn_ball_blocks *)ckn_ball_weight_blocks_of(
        ctx, ((const ckn_weighted *)self)->space, first_only, precision);
}

static ckn_ball_target decomposed_ball_target(ckn_ctx *ctx, const ckn_problem *self,
                                              ckn_precision precision)
{
    return ckn_decomposed_ball_target(
        ctx, (const ckn_ball_weight_blocks *)ball_blocks(ctx, self, precision),
        self->decomposition);
}

ckn_problem *ckn_weight_problem(ckn_ctx *ctx, const ckn_arch *arch, const ckn_function *f)
{
    const int order = ckn_weights_order(ctx, arch);
    const int n = ckn_arch_length(arch);
    const ckn_mat given = f->decomposition.data
                              ? ckn_decomposition_checked(ctx, arch, f->decomposition)
                              : (ckn_mat){0};
    if (!f->formula && !given.data && ckn_mat_size(f->weights) != pow(n, order))
        ckn_fail(ctx, CKN_ERR_INPUT,
                 "%d weights were given; this architecture and length take %.0f",
                 ckn_mat_size(f->weights), pow(n, order));
    const ckn_formula *formula = f->formula ? ckn_formula_parse(ctx, f->formula, n, order) : NULL;
    ckn_weighted *w = CKN_NEW(ctx, ckn_weighted, 1);
    const ckn_weight_space *space = ckn_weight_space_of(ctx, arch, order);
    if (!space || !w)
        return NULL;

    const ckn_layer first = arch->layers[0];
    *w = (ckn_weighted){
        .problem = {.arch = arch,
                    .formula = formula,
                    .exact = formula || given.data || ckn_numbers_are_exact(ctx, f, f->weights),
                    .upper_bound = first.patch.size > 1 || !ckn_kernel_is_linear(first.kernel),
                    .route = CKN_ROUTE_WEIGHTS,
                    .order = order,
                    .explain = ckn_explain_weights,
                    .describe = ckn_describe_weights,
                    .map = order <= 2 ? ckn_fitted_weights : NULL,
                    .ball_blocks = ball_blocks,
                    .ball_target = ckn_weights_ball_target},
        .space = space,
        .by_form = formula && ckn_formula_is_invariant(formula)};
    if (given.data) {
        const ckn_weight_blocks *blocks = ckn_weight_blocks_of(ctx, space);
        w->problem.decomposition = given;
        w->problem.blocks = (const ckn_blocks *)blocks;
        w->problem.target = ckn_decomposed_target(ctx, blocks, given).target;
        w->problem.ball_target = decomposed_ball_target;
        return ckn_ok(ctx) ? &w->problem : NULL;
    }

    w->problem.target = ckn_weights_target(ctx, w, f->weights);
    if (f->rounding > 0)
        w->problem.rounding =
            f->rounding * exp(log(ckn_mat_norm(f->weights)) - w->problem.target.log_size);
    w->problem.blocks = (const ckn_blocks *)ckn_weight_blocks_of(ctx, space);
    return ckn_ok(ctx) ? &w->problem : NULL;
}

static ckn_problem *pose(ckn_ctx *ctx, const ckn_question *q)
{
    if (q->options.kind != CKN_GRAM_KERNEL) {
        ckn_advise(ctx, CKN_SETTING_FUNCTION, "");
        ckn_fail(
            ctx, CKN_ERR_INPUT,
            "weights have no norm in the neural tangent kernel; give a function of the samples");
    }

    ckn_problem *problem = ckn_weight_problem(ctx, q->arch, q->f);
    if (problem)
        problem->wanted.primal = problem->order > 1 || q->options.decomposition;
    return problem;
}

const ckn_route_def ckn_weights_route = {.id = CKN_ROUTE_WEIGHTS, .name = "weights", .pose = pose};
