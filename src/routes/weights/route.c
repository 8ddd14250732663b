#include "routes/weights/route.h"
#include "routes/weights/blocks.h"
#include "routes/weights/decomposition.h"

#include <float.h>

typedef struct {
    ckn_problem problem;
    const ckn_weight_space *space;
    ckn_mat weights; /* of a formula that is invariant by its form, only those whose first position
                        is 0 */
    bool by_form;
} weighted;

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

/* The index of a weight among those that are kept. */
static int index_of(const weighted *w, ckn_monomial at)
{
    const int n = ckn_arch_length(w->problem.arch);
    int index = 0;
    for (int i = 0; i < at.order; i++)
        index = index * n + (w->by_form ? ckn_wrap(at.at[i] - at.at[0], n) : at.at[i]);
    return index;
}

enum { MOST_ORDERINGS = 24 };

/* The indices of a sorted monomial's weights, one for each way to write it; returns their number.
 */
static int orderings_of(const weighted *w, int key, int indices[MOST_ORDERINGS])
{
    ckn_monomial m = ckn_monomial_at(key, w->space->order, ckn_arch_length(w->problem.arch));
    int count = 0;
    do
        indices[count++] = index_of(w, m);
    while (ckn_monomial_next_ordering(&m));
    return count;
}

static bool is_constant_along_orbits(const weighted *w)
{
    const int n = ckn_arch_length(w->problem.arch);
    const int step = n / w->space->tail.length;
    for (int i = 0; i < ckn_mat_size(w->weights); i++) {
        ckn_monomial moved = ckn_monomial_at(i, w->space->order, n);
        for (int r = 0; r < moved.order; r++)
            moved.at[r] = (moved.at[r] + step) % n;
        if (w->weights.data[index_of(w, moved)] != w->weights.data[i])
            return false;
    }
    return true;
}

static ckn_target float64_target(ckn_ctx *ctx, const weighted *w, ckn_values values)
{
    const double error = values.error;
    const ckn_orbits *orbits = &w->space->orbits;
    const int n = ckn_arch_length(w->problem.arch);
    const bool invariant =
        w->by_form || (w->problem.exact && error == 0 && is_constant_along_orbits(w));
    const ckn_target_shape shape = {invariant ? 1 : orbits->period, NULL, orbits->count};
    const double unit = fmax(fmax(ckn_mat_max(w->weights), error), DBL_MIN);
    const ckn_cmat spectrum = ckn_cmat_new(ctx, shape.rows, shape.frequencies);

    bool cancelled = false;
    for (int o = 0; o < spectrum.rows; o++)
        for (int v = 0; v < spectrum.cols; v++) {
            int indices[MOST_ORDERINGS];
            const int count = orderings_of(w, orbits->members[o * orbits->period + v], indices);
            double sum = 0;
            bool present = false;
            for (int i = 0; i < count; i++) {
                sum += w->weights.data[indices[i]] / unit;
                present |= w->weights.data[indices[i]] != 0;
            }
            const bool opposite = count == 2 && error == 0 &&
                                  w->weights.data[indices[0]] == -w->weights.data[indices[1]];
            cancelled |= sum == 0 && present && !opposite;
            CKN_AT(spectrum, o, v) = sum * sqrt((double)orbits->lengths[o] / count) / spectrum.cols;
        }
    ckn_fft_rows(ctx, spectrum, CKN_FORWARD, 1);

    /* (N3): the rounding errors scale with the weights as they were before any cancellation. The
     * target's own level holds the part that did not cancel. */
    const double copies = w->by_form ? sqrt(n) : 1;
    double gross = 0;
    for (int i = 0; i < ckn_mat_size(w->weights); i++)
        gross += (w->weights.data[i] / unit) * (w->weights.data[i] / unit);
    const double lost = fmax(0, copies * sqrt(gross) - ckn_cmat_norm(spectrum));
    ckn_target target = ckn_target_of(shape, spectrum, log(unit),
                                      ckn_rounding_of_length(n) * lost + copies * error / unit, n);
    target.cancelled_out &=
        w->problem.exact && (error > 0 || cancelled || ckn_cmat_norm(spectrum) > 0);
    if (w->problem.exact && (cancelled || values.doubtful_zeros))
        target.unreached = CKN_UNREACHED_SUSPECT;
    return target;
}

static ckn_points grid_of(const weighted *w)
{
    return (ckn_points){.first_axis = w->by_form, .axes = w->space->order - w->by_form};
}

static ckn_ball_values ball_weights(ckn_ctx *ctx, const weighted *w, ckn_precision precision)
{
    const ckn_formula *formula = w->problem.formula;
    const ckn_points grid = grid_of(w);
    if (formula)
        return ckn_evaluate_balls(ctx, formula, formula->root, &grid, precision);

    ckn_spend(ctx, precision, ckn_mat_size(w->weights));
    return ckn_number_balls(ctx, w->weights, w->problem.exact, precision.bits);
}

static ckn_ball_target ball_target(ckn_ctx *ctx, const ckn_problem *self, ckn_precision precision)
{
    const weighted *w = (const weighted *)self;
    const ckn_orbits *orbits = &w->space->orbits;
    const ckn_target_shape shape = self->target.shape;
    const slong bits = precision.bits;
    const double entries = (double)shape.rows * shape.frequencies;
    ckn_afford(ctx, precision, entries * CKN_COST_COMPLEX * log2(4.0 * shape.frequencies));
    acb_ptr spectrum = ckn_complex_balls(ctx, entries, bits);
    const ckn_scope scope = ckn_scope_begin(ctx);
    const ckn_ball_values weights = ball_weights(ctx, w, precision);
    arb_ptr scale = ckn_balls(ctx, 1, bits);

    int indices[MOST_ORDERINGS];
    for (int o = 0; scale && o < shape.rows; o++)
        for (int v = 0; v < shape.frequencies; v++) {
            arb_ptr sum = acb_realref(spectrum + (slong)o * shape.frequencies + v);
            for (int i = orderings_of(w, orbits->members[o * orbits->period + v], indices); i > 0;
                 i--)
                arb_add(sum, sum, weights.values + indices[i - 1], bits);
        }

    ckn_ball_dft_rows(ctx, spectrum, shape.rows, shape.frequencies, precision);
    for (int o = 0; o < shape.rows && ckn_ok(ctx); o++) {
        acb_ptr row = spectrum + (slong)o * shape.frequencies;
        arb_set_si(scale, orbits->lengths[o]);
        arb_div_si(scale, scale, orderings_of(w, orbits->members[o * orbits->period], indices),
                   bits);
        arb_sqrt(scale, scale, bits);
        arb_div_si(scale, scale, shape.frequencies, bits);
        for (int k = 0; k < shape.frequencies; k++)
            if (ckn_orbit_has(orbits->lengths[o], orbits->period, k))
                acb_mul_arb(row + k, row + k, scale, bits);
            else
                acb_zero(row + k);
    }
    ckn_scope_end(ctx, scope);
    return (ckn_ball_target){shape, spectrum, self->exact ? 0 : self->target.level, weights.span,
                             weights.edge_assumed};
}

static const ckn_ball_blocks *ball_blocks(ckn_ctx *ctx, const ckn_problem *self,
                                          ckn_precision precision)
{
    const bool first_only = self->target.shape.frequencies == 1;
    return (const ckn_ball_blocks *)ckn_ball_weight_blocks_of(ctx, ((const weighted *)self)->space,
                                                              first_only, precision);
}

static ckn_ball_target decomposed_ball_target(ckn_ctx *ctx, const ckn_problem *self,
                                              ckn_precision precision)
{
    return ckn_decomposed_ball_target(
        ctx, (const ckn_ball_weight_blocks *)ball_blocks(ctx, self, precision),
        self->decomposition);
}

/* A solution's layout is the first member of the blocks that it solved. */
static const ckn_columns *columns_of(const ckn_solution *solution)
{
    if (solution->norm)
        return &((const ckn_ball_weight_blocks *)solution->layout)->columns;
    return &((const ckn_weight_blocks *)solution->layout)->columns;
}

static const char *explain(ckn_ctx *ctx, const ckn_problem *self, const ckn_solution *solution,
                           ckn_miss_kind kind)
{
    if (kind != CKN_MISS_REACH)
        return ckn_format(ctx,
                          "f varies with the relative positions in a way that the patches cannot "
                          "build through the earlier pooling and strides (most at frequency %d)",
                          solution->total.misses[kind].frequency);

    const ckn_weight_space *space = ((const weighted *)self)->space;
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

static ckn_mat by_distance(ckn_ctx *ctx, const ckn_solution *solution, int n)
{
    const ckn_columns *columns = columns_of(solution);
    ckn_mat table = ckn_mat_new(ctx, n / 2 + 1, 2);
    bool *present = CKN_NEW(ctx, bool, table.rows);
    if (!present)
        return (ckn_mat){0};

    for (int c = 0; c < columns->count; c++) {
        const int d =
            ckn_monomial_spread(columns->map.shapes[columns->columns[c].first.shape].offsets, n);
        present[d] = true;
        for (int j = 0; j < solution->blocks; j++)
            CKN_AT(table, d, 1) += ckn_abs2(CKN_AT(solution->primal, j, c)) *
                                   exp(solution->tallies[j].log_norm - solution->total.log_norm);
    }

    table.rows = 0;
    for (int d = 0; d <= n / 2; d++)
        if (present[d]) {
            CKN_AT(table, table.rows, 0) = d;
            CKN_AT(table, table.rows++, 1) = CKN_AT(table, d, 1);
        }
    return table;
}

/* The channels of a column share its solution equally, each moved back by its own shift. */
static ckn_mat decomposition_of(ckn_ctx *ctx, const ckn_solution *solution)
{
    const ckn_columns *columns = columns_of(solution);
    const int outputs = ckn_tail_outputs(solution->layout->tail);
    const ckn_cmat x = ckn_cmat_new(ctx, columns->count, outputs);
    for (int j = 0; j < solution->blocks && isfinite(solution->total.log_norm); j++) {
        const double log_length =
            (solution->tallies[j].log_norm - log(ckn_block_at(solution->layout, j).twins)) / 2;
        for (int c = 0; c < x.rows; c++) {
            const double complex value =
                CKN_AT(solution->primal, j, c) * exp(log_length + solution->log_size);
            CKN_AT(x, c, ckn_wrap(-j, outputs)) = conj(value);
            CKN_AT(x, c, j) = value;
        }
    }
    ckn_fft_rows(ctx, x, CKN_BACKWARD, 1 / sqrt(outputs));

    const ckn_mat f = ckn_mat_new(ctx, columns->map.count, outputs);
    for (int channel = 0; channel < f.rows; channel++) {
        const int c = columns->column_of[channel];
        const int steps = columns->map.channels[channel].shift / columns->total_stride;
        for (int w = 0; w < f.cols; w++)
            CKN_AT(f, channel, w) =
                creal(CKN_AT(x, c, (w + steps) % outputs)) / sqrt(columns->columns[c].members);
    }
    return f;
}

static void describe(ckn_ctx *ctx, const ckn_problem *self, const ckn_solution *solution,
                     bool decomposition, ckn_answer *answer)
{
    if (self->order > 1 && isfinite(solution->total.log_norm))
        answer->shares.by_distance = by_distance(ctx, solution, ckn_arch_length(self->arch));
    if (decomposition)
        answer->norm.decomposition = decomposition_of(ctx, solution);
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
    weighted *w = CKN_NEW(ctx, weighted, 1);
    const ckn_weight_space *space = ckn_weight_space_of(ctx, arch, order);
    if (!space || !w)
        return NULL;

    const ckn_layer first = arch->layers[0];
    *w = (weighted){
        .problem = {.arch = arch,
                    .formula = formula,
                    .exact = formula || given.data || ckn_numbers_are_exact(ctx, f, f->weights),
                    .upper_bound = first.patch.size > 1 || !ckn_kernel_is_linear(first.kernel),
                    .route = CKN_ROUTE_WEIGHTS,
                    .order = order,
                    .explain = explain,
                    .describe = describe,
                    .ball_blocks = ball_blocks,
                    .ball_target = ball_target},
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

    const ckn_points grid = grid_of(w);
    const ckn_values values = formula ? ckn_evaluate(ctx, formula, formula->root, &grid)
                                      : (ckn_values){.values = f->weights};
    if (!ckn_ok(ctx))
        return NULL;

    w->weights = values.values;
    w->problem.target = float64_target(ctx, w, values);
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
