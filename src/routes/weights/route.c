#include "routes/weights/route.h"
#include "kernel/split.h"
#include "routes/weights/channels.h"
#include "routes/weights/decomposition.h"
#include "routes/weights/target.h"
#include "solve/costs.h"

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

static const char *explain(ckn_ctx *ctx, const ckn_problem *self, const ckn_solution *solution,
                           ckn_miss_kind kind)
{
    if (kind != CKN_MISS_REACH)
        return ckn_format(ctx,
                          "f varies with the relative positions in a way that the patches cannot "
                          "build through the earlier pooling and strides (most at frequency %d)",
                          solution->total.misses[kind].frequency);

    const ckn_weight_space *space = ((const ckn_weighted *)self)->space;
    const ckn_orbits *orbits = &space->orbits;
    const int n = ckn_arch_length(self->arch);
    int reach = 0;
    int distance = 0;
    double most = 0;
    for (int o = 0; o < orbits->count; o++) {
        const int spread = ckn_monomial_spread(
            ckn_monomial_at(orbits->members[o * orbits->period], space->order, n), n);
        const double size = ckn_cmat_norm(ckn_cmat_rows(self->target.spectrum, o, 1));
        if (solution->layout->reached[o]) {
            reach = ckn_max(reach, spread);
        } else if (size > most) {
            most = size;
            distance = spread;
        }
    }

    if (most == 0)
        return CKN_TINY_MISS;
    if (distance > reach)
        return ckn_format(ctx,
                          "f has an interaction at distance %d, beyond the reach of patch and "
                          "filter, which is %d",
                          distance, reach);
    return ckn_format(ctx,
                      "f has an interaction at distance %d between positions that the patches, "
                      "filters and strides never bring together",
                      distance);
}

/* Adds the offsets, in samples, of the patches that a shape of layer l multiplies. */
static void add_offsets(const ckn_columns *columns, int l, int shape, int shift,
                        ckn_monomial *offsets)
{
    while (l > 0 && ckn_kernel_is_linear(columns->arch->layers[l].kernel))
        l--;
    if (l == 0) {
        offsets->at[offsets->order++] = shift;
        return;
    }

    const ckn_term *form = &columns->layers[l].forms.leaders[shape];
    for (int i = 0; i < form->count; i++)
        add_offsets(columns, l - 1, ckn_term_label(form, i), shift + ckn_term_position(form, i),
                    offsets);
}

/* A column's distance is the largest between two of its offsets. */
static ckn_mat by_distance(ckn_ctx *ctx, const ckn_solution *solution)
{
    const ckn_columns *columns = solution->layout->columns;
    const ckn_channel_list *list = &columns->last.list;
    int *distances = CKN_NEW(ctx, int, list->count);
    for (int c = 0; distances && c < list->count; c++) {
        ckn_monomial offsets = {0};
        add_offsets(columns, columns->arch->depth - 1, list->items[c].shape, 0, &offsets);
        distances[c] = ckn_monomial_spread(offsets, ckn_arch_length(columns->arch));
    }
    return ckn_sum_by_key(ctx, list->count, distances, ckn_column_shares(ctx, solution));
}

/* The channels of a column share its solution equally, each moved back by its own shift. */
static ckn_mat decomposition_of(ckn_ctx *ctx, const ckn_solution *solution)
{
    const ckn_columns *columns = solution->layout->columns;
    const int outputs = ckn_tail_outputs(solution->layout->tail);
    const ckn_cmat x = ckn_cmat_new(ctx, columns->last.list.count, outputs);
    for (int j = 0; j < solution->blocks && isfinite(solution->total.log_norm); j++) {
        const double log_length =
            (solution->tallies[j].log_norm - log(ckn_block_at(solution->layout, j).twins)) / 2;
        for (int c = 0; c < x.rows; c++) {
            const double complex value =
                CKN_AT(solution->primal, j, c) *
                exp(log_length + solution->log_size - solution->log_unit / 2);
            CKN_AT(x, c, ckn_wrap(-j, outputs)) = conj(value);
            CKN_AT(x, c, j) = value;
        }
    }
    ckn_fft_rows(ctx, x, CKN_BACKWARD, 1 / sqrt(outputs));

    const ckn_mat f = ckn_mat_new(
        ctx, ckn_count(ctx, ckn_channel_count(columns->arch, columns->arch->depth)), outputs);
    for (int channel = 0; channel < f.rows; channel++) {
        const ckn_channel_place at = ckn_channel_place_of(columns, channel);
        for (int w = 0; w < f.cols; w++)
            CKN_AT(f, channel, w) =
                at.share * creal(CKN_AT(x, at.column, (w + at.steps) % outputs));
    }
    return f;
}

static void describe(ckn_ctx *ctx, const ckn_problem *self, const ckn_solution *solution,
                     bool decomposition, ckn_answer *answer)
{
    if (self->order > 1 && isfinite(solution->total.log_norm))
        answer->shares.by_distance = by_distance(ctx, solution);
    if (decomposition)
        answer->norm.decomposition = decomposition_of(ctx, solution);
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
                    .explain = explain,
                    .describe = describe,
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
