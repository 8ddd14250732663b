/* The norm of weights: |B^+ Sym W|^2, with B split into blocks along the global position.
 *
 * A symmetric tensor is held as one value for each monomial: its coefficient over the root of the
 * number of its orderings, which keeps norms. */
#include "kernel/cancellation.h"
#include "norm/answer.h"
#include "norm/channels.h"

#include <math.h>

/* The channels that are translates of each other by the total stride share a column of B. */
typedef struct {
    ckn_channel first;
    int members;
} column;

typedef struct {
    ckn_blocks blocks;
    const ckn_arch *arch;
    int order, total_stride;
    ckn_channels map;
    column *columns;
    int *column_of;   /* for each channel */
    int *row_of;      /* for each reached orbit */
    ckn_cmat spectra; /* [row * columns + column][k] */
} problem;

int ckn_weights_order(ckn_ctx *ctx, const ckn_arch *arch)
{
    static const int longest[CKN_MAX_ORDER + 1] = {0, CKN_MAX_LENGTH, 2048, 128, 24};
    if (!ckn_given(ctx, arch, "architecture"))
        return 0;
    double order = 1;
    for (int l = 1; l < arch->depth; l++) {
        const ckn_kernel *kernel = arch->layers[l].kernel;
        if (kernel->kind != CKN_KERNEL_POWER)
            ckn_fail(
                ctx, CKN_ERR_INPUT,
                "weights need linear or power:D kernels above the first layer, and layer %d has "
                "%.40s; change it, or give a --function",
                l + 1, kernel->text);
        order *= ckn_kernel_homogeneity(kernel);
    }
    if (order > CKN_MAX_ORDER)
        ckn_fail(
            ctx, CKN_ERR_LIMIT,
            "the degrees multiply to order %.0f and weights go up to order %d; lower a degree, "
            "or give a --function",
            order, CKN_MAX_ORDER);
    else if (ckn_arch_length(arch) > longest[(int)order])
        ckn_fail(ctx, CKN_ERR_LIMIT,
                 "the length %d is past the limit for weights of order %.0f; use at most %d",
                 ckn_arch_length(arch), order, longest[(int)order]);
    return ckn_ok(ctx) ? (int)order : 0;
}

static ckn_orbits monomial_orbits(ckn_ctx *ctx, int n, int order, int period)
{
    const int items = (int)pow(n, order);
    int *next = CKN_NEW(ctx, int, items);
    for (int i = 0; next && i < items; i++) {
        const ckn_monomial monomial = ckn_monomial_at(i, order, n);
        next[i] = ckn_monomial_key(monomial, 0, n) == i
                      ? ckn_monomial_key(monomial, n / period % n, n)
                      : -1;
    }
    return ckn_orbits_new(ctx, items, next, period);
}

static ckn_target symmetrised(ckn_ctx *ctx, const ckn_orbits *orbits, ckn_mat weights, int n,
                              int order)
{
    const ckn_mat sums = ckn_mat_new(ctx, 1, ckn_mat_size(weights));
    const double unit = fmax(ckn_mat_max(weights), DBL_MIN);
    double gross = 0;
    for (int i = 0; i < sums.cols; i++) {
        sums.data[ckn_monomial_key(ckn_monomial_at(i, order, n), 0, n)] += weights.data[i] / unit;
        gross += (weights.data[i] / unit) * (weights.data[i] / unit);
    }
    for (int i = 0; i < sums.cols; i++)
        if (sums.data[i] != 0)
            sums.data[i] /= sqrt(ckn_monomial_orderings(ckn_monomial_at(i, order, n)));
    return ckn_target_of(ctx, orbits, sums, unit, sqrt(gross), n);
}

/* Groups the channels by shape and by shift modulo a step, and returns the number of groups. */
static int group(ckn_ctx *ctx, const ckn_channels *map, int step, column *columns, int *column_of)
{
    int *seen = CKN_NEW(ctx, int, (double)map->shape_count *step);
    int count = 0;
    for (int c = 0; seen && c < map->count; c++) {
        const ckn_channel first = {map->channels[c].shape, map->channels[c].shift % step};
        int *slot = &seen[(long)first.shape * step + first.shift];
        if (*slot == 0) {
            columns[count] = (column){first, 0};
            *slot = ++count;
        }
        column_of[c] = *slot - 1;
        columns[*slot - 1].members++;
    }
    return count;
}

/* Term i of column c: its place in the orbits, and its entry of B. */
static int entry(const problem *p, int c, int i, double *value)
{
    const int n = ckn_arch_length(p->arch);
    const ckn_orbits *orbits = p->blocks.orbits;
    const ckn_poly *poly = &p->map.shapes[p->columns[c].first.shape].poly;
    const ckn_monomial monomial = ckn_monomial_at(poly->keys[i], p->order, n);
    const int place = orbits->places[ckn_monomial_key(monomial, p->columns[c].first.shift, n)];
    const int orbit = place / orbits->period;
    const double share = (double)orbits->lengths[orbit] / orbits->period;
    *value = poly->values[i] * sqrt(share * p->columns[c].members /
                                    (ckn_monomial_orderings(monomial) * p->blocks.tail->stride));
    return place;
}

static int term_count(const problem *p, int c)
{
    return p->map.shapes[p->columns[c].first.shape].poly.count;
}

/* Sets the noise and the reached orbits, and returns how many those are. */
static int find_reach(ckn_ctx *ctx, problem *p)
{
    const ckn_orbits *orbits = p->blocks.orbits;
    /* The sum of magnitudes along an orbit bounds that entry of C_k for every k. */
    const ckn_mat bounds = ckn_mat_new(ctx, orbits->count, p->blocks.columns);
    bool *reached = CKN_NEW(ctx, bool, orbits->count);
    p->row_of = CKN_NEW(ctx, int, orbits->count);
    if (!ckn_ok(ctx))
        return 0;
    for (int c = 0; c < bounds.cols; c++)
        for (int i = 0; i < term_count(p, c); i++) {
            double value = 0;
            const int o = entry(p, c, i, &value) / orbits->period;
            CKN_AT(bounds, o, c) += fabs(value) * orbits->period / orbits->lengths[o];
        }
    p->blocks.noise = 8 * DBL_EPSILON * ckn_mat_norm(bounds) * sqrt(p->blocks.tail->stride);
    p->blocks.reached = reached;
    p->blocks.reach_proven = true;
    for (int l = 0; l < p->blocks.tail->first; l++) {
        const ckn_filter *pool = p->arch->layers[l].pool;
        p->blocks.reach_proven &=
            pool->kind != CKN_FILTER_GAUSS &&
            (pool->kind != CKN_FILTER_CUT_GAUSS || pool->width < 24 * pool->sigma);
    }
    int count = 0;
    for (int o = 0; o < orbits->count; o++) {
        const double largest = ckn_mat_max(ckn_mat_rows(bounds, o, 1));
        reached[o] = largest > 1e-5 * p->blocks.noise;
        p->blocks.reach_proven &= reached[o] || largest == 0;
        p->row_of[o] = reached[o] ? count++ : -1;
    }
    return count;
}

static void transform_columns(ckn_ctx *ctx, problem *p)
{
    const int m = p->blocks.orbits->period;
    const double sequences = (double)find_reach(ctx, p) * p->blocks.columns;
    ckn_fits(ctx, 16 * sequences * m, "the operator's blocks", "use smaller patches or filters");
    p->spectra = ckn_cmat_new(ctx, ckn_count(ctx, sequences), m);
    for (int c = 0; p->spectra.data && c < p->blocks.columns; c++)
        for (int i = 0; i < term_count(p, c); i++) {
            double value = 0;
            const int place = entry(p, c, i, &value);
            const int row = p->row_of[place / m];
            for (int v = place % m; row >= 0 && v < m; v += p->blocks.orbits->lengths[place / m])
                CKN_AT(p->spectra, row * p->blocks.columns + c, v) = value;
        }
    ckn_fft_rows(ctx, p->spectra, CKN_FORWARD, 1);
}

static ckn_cmat factor(ckn_ctx *ctx, const ckn_blocks *self, int k, int other)
{
    (void)other;
    const problem *p = (const problem *)self;
    const ckn_rows rows = ckn_block_rows(ctx, self, k);
    const ckn_cmat matrix = ckn_cmat_new(ctx, rows.count, self->columns);
    for (int i = 0; i < matrix.rows; i++)
        for (int c = 0; c < matrix.cols; c++)
            CKN_AT(matrix, i, c) =
                CKN_AT(p->spectra, p->row_of[rows.orbits[i]] * matrix.cols + c, k);
    return matrix;
}

static const ckn_blocks *tamed(ckn_ctx *ctx, const ckn_blocks *self);

static problem *build(ckn_ctx *ctx, const ckn_arch *arch, const ckn_tail *tail,
                      const ckn_orbits *orbits, int order)
{
    problem *p = CKN_NEW(ctx, problem, 1);
    if (!p)
        return NULL;
    const int spacing = ckn_arch_length(arch) / tail->length;
    *p = (problem){.blocks = {.tail = tail, .orbits = orbits, .matrix = factor, .tamed = tamed},
                   .arch = arch,
                   .order = order,
                   .total_stride = spacing * tail->stride,
                   .map = ckn_channels_of(ctx, arch, tail, order)};
    p->columns = CKN_NEW(ctx, column, p->map.count);
    p->column_of = CKN_NEW(ctx, int, p->map.count);
    /* At one frequency, translates by the core's stride differ only by a phase. */
    p->blocks.most_rank = group(ctx, &p->map, spacing, p->columns, p->column_of);
    p->blocks.columns = group(ctx, &p->map, p->total_stride, p->columns, p->column_of);
    transform_columns(ctx, p);
    return ckn_ok(ctx) ? p : NULL;
}

static problem *problem_new(ckn_ctx *ctx, const ckn_arch *arch, const ckn_tail *tail,
                            const ckn_orbits *orbits, int order)
{
    const ckn_scope scope = ckn_scope_begin(ctx);
    const ckn_arch *unsigned_arch = ckn_arch_unsigned(ctx, arch);
    const problem *gross = unsigned_arch != arch && tail->first > 1
                               ? build(ctx, unsigned_arch, tail, orbits, order)
                               : NULL;
    const double noise = gross ? gross->blocks.noise : 0; /* two poolings can cancel each other */
    ckn_scope_end(ctx, scope);
    problem *p = build(ctx, arch, tail, orbits, order);
    if (p)
        p->blocks.noise = fmax(p->blocks.noise, noise);
    return p;
}

static const ckn_blocks *tamed(ckn_ctx *ctx, const ckn_blocks *self)
{
    const problem *p = (const problem *)self;
    const ckn_arch *arch = ckn_tame(ctx, p->arch, self->tail);
    if (arch == p->arch)
        return self;
    return (const ckn_blocks *)problem_new(ctx, arch, self->tail, self->orbits, p->order);
}

static const char *describe_reach(ckn_ctx *ctx, const problem *p, ckn_cmat target)
{
    const int n = ckn_arch_length(p->arch);
    const ckn_orbits *orbits = p->blocks.orbits;
    int reach = 0;
    int distance = 0;
    double most = 0;
    for (int o = 0; o < orbits->count; o++) {
        const int spread = ckn_monomial_spread(
            ckn_monomial_at(orbits->members[o * orbits->period], p->order, n), n);
        const double size = ckn_cmat_norm(ckn_cmat_rows(target, o, 1));
        if (p->blocks.reached[o]) {
            reach = ckn_max(reach, spread);
        } else if (size > most) {
            most = size;
            distance = spread;
        }
    }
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

static ckn_mat by_distance(ckn_ctx *ctx, const problem *p, const ckn_solution *solution)
{
    const int n = ckn_arch_length(p->arch);
    ckn_mat table = ckn_mat_new(ctx, n / 2 + 1, 2);
    bool *present = CKN_NEW(ctx, bool, table.rows);
    if (!present)
        return (ckn_mat){0};
    for (int c = 0; c < p->blocks.columns; c++) {
        const int d = ckn_monomial_spread(p->map.shapes[p->columns[c].first.shape].offsets, n);
        present[d] = true;
        CKN_AT(table, d, 1) += exp(solution->log_by_column[c] - solution->log_norm);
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
static ckn_mat decomposition(ckn_ctx *ctx, const problem *p, ckn_cmat x)
{
    ckn_fft_rows(ctx, x, CKN_BACKWARD, 1 / sqrt(x.cols));
    const ckn_mat f = ckn_mat_new(ctx, p->map.count, x.cols);
    for (int channel = 0; channel < f.rows; channel++) {
        const int c = p->column_of[channel];
        const int steps = p->map.channels[channel].shift / p->total_stride;
        for (int w = 0; w < f.cols; w++)
            CKN_AT(f, channel, w) =
                creal(CKN_AT(x, c, (w + steps) % x.cols)) / sqrt(p->columns[c].members);
    }
    return f;
}

/* g(x) stands for x[u] only under a plain first layer. Otherwise overlapping patches may offer
 * decompositions that the weights cannot express. */
static void mark_bound(ckn_ctx *ctx, ckn_norm *norm, ckn_layer first)
{
    norm->exact = first.patch.size == 1 && ckn_kernel_is_linear(first.kernel);
    if (norm->exact || norm->membership != CKN_OUTSIDE)
        return;
    norm->membership = CKN_UNDETERMINED;
    norm->reason = ckn_format(ctx,
                              "these weights have no decomposition (%s), but with this first layer "
                              "the same function may have another; --function decides it",
                              norm->reason);
}

ckn_norm ckn_norm_of_weights(ckn_ctx *ctx, const ckn_arch *arch, ckn_mat weights,
                             ckn_norm_request request)
{
    const int order = ckn_weights_order(ctx, arch);
    const int n = ckn_arch_length(arch);
    ckn_values_check(ctx, weights, pow(n, order), "weights");
    const ckn_tail tail = ckn_tail_of(ctx, arch);
    if (!ckn_ok(ctx))
        return (ckn_norm){.reason = ""};
    const ckn_orbits orbits = monomial_orbits(ctx, n, order, tail.length);
    const ckn_target target = symmetrised(ctx, &orbits, weights, n, order);
    const problem *p = problem_new(ctx, arch, &tail, &orbits, order);
    if (!p)
        return (ckn_norm){.reason = ""};
    const ckn_solution solution =
        ckn_solve(ctx, &p->blocks, target.spectrum, target.level, request);
    ckn_norm norm =
        ckn_answer(ctx, &p->blocks, &solution, target, describe_reach(ctx, p, target.spectrum));
    if (order > 1 && norm.digits > 0 && isfinite(solution.log_norm))
        norm.by_distance = by_distance(ctx, p, &solution);
    if (request.decomposition && norm.digits > 0)
        norm.decomposition =
            ckn_rescaled(decomposition(ctx, p, solution.solution), target.log_size);
    mark_bound(ctx, &norm, arch->layers[0]);
    return ckn_ok(ctx) ? norm : (ckn_norm){.reason = ""};
}
