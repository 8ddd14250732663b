#include "routes/weights/blocks.h"
#include "blocks/moderate.h"
#include "blocks/shapes.h"
#include "kernel/cancellation.h"

#include <math.h>
#include <string.h>

/* A Gaussian cut to fewer than so many sigmas has no tap under 1e-32, so that no product of four
 * underflows and a row that comes out as 0 is 0. */
enum { SAFE_SIGMAS = 24 };
/* The rounding of the products, the sums and the transform, in units of the last place. */
enum { ROUNDINGS = 8 };

static bool blocks_fit(ckn_ctx *ctx, double rows, double columns, int frequencies)
{
    return ckn_fits(ctx, (double)sizeof(double complex) * rows * columns * frequencies,
                    "the operator",
                    "use a shorter length, or smaller patches or filters, which change the kernel");
}

/* Counts the channels' shapes before any is multiplied out. Each has a column, and a row of its own
 * but that two quadratic layers pair four factors in three ways. */
static void check_size(ckn_ctx *ctx, const ckn_arch *arch, const ckn_tail *tail, int order)
{
    enum { PAIRINGS = 3 };
    if (order == 1 || !ckn_ok(ctx))
        return;

    const int n = ckn_arch_length(arch);
    const ckn_scope scope = ckn_scope_begin(ctx);
    ckn_features list = ckn_features_new(ctx, n, n);
    ckn_term g = {0};
    ckn_term_multiply(&g, 0, 1);
    ckn_features_add_term(ctx, &list, g, true, 1);
    for (int l = 1; l <= tail->first; l++) {
        const ckn_layer layer = arch->layers[l];
        const ckn_features patches =
            ckn_features_of_patch(ctx, &list, layer.patch, n / layer.length, n);
        list = ckn_features_of_kernel(ctx, &patches, layer.kernel, l == tail->first ? 1 : n);
    }

    const int shapes = list.listed ? list.count : 0;
    ckn_scope_end(ctx, scope);
    blocks_fit(ctx, order == CKN_MAX_ORDER ? (double)shapes / PAIRINGS : shapes, shapes,
               tail->length);
}

const ckn_weight_space *ckn_weight_space_of(ckn_ctx *ctx, const ckn_arch *arch, int order)
{
    ckn_weight_space *space = CKN_NEW(ctx, ckn_weight_space, 1);
    const ckn_tail tail = ckn_tail_of(ctx, arch);
    check_size(ctx, arch, &tail, order);
    const int n = ckn_arch_length(arch);
    const int items = (int)pow(n, order);
    int *next = CKN_NEW(ctx, int, items);
    if (!next)
        return NULL;

    for (int i = 0; i < items; i++) {
        const ckn_monomial monomial = ckn_monomial_at(i, order, n);
        const bool sorted = ckn_monomial_key(monomial, 0, n) == i;
        next[i] = sorted ? ckn_monomial_key(monomial, n / tail.length % n, n) : -1;
    }
    *space = (ckn_weight_space){arch, order, tail, ckn_orbits_new(ctx, items, next, tail.length)};
    return ckn_ok(ctx) ? space : NULL;
}

/* Groups the channels by shape and by shift modulo the total stride. */
static void group(ckn_ctx *ctx, ckn_columns *c)
{
    const ckn_channels *map = &c->map;
    int *seen = CKN_NEW(ctx, int, (double)map->shape_count * c->total_stride);
    for (int i = 0; seen && i < map->count; i++) {
        const ckn_channel first = {map->channels[i].shape,
                                   map->channels[i].shift % c->total_stride};
        int *slot = &seen[(long)first.shape * c->total_stride + first.shift];
        if (*slot == 0) {
            c->columns[c->count] = (ckn_column){first, 0};
            *slot = ++c->count;
        }
        c->column_of[i] = *slot - 1;
        c->columns[*slot - 1].members++;
    }
}

/* `arch` is the space's own, or a stand-in for it. */
static ckn_columns columns_of(ckn_ctx *ctx, const ckn_weight_space *space, const ckn_arch *arch,
                              ckn_precision precision)
{
    const int spacing = ckn_arch_length(space->arch) / space->tail.length;
    ckn_columns c = {.space = space,
                     .total_stride = spacing * space->tail.stride,
                     .map = ckn_channels_of(ctx, arch, &space->tail, space->order, precision)};
    c.columns = CKN_NEW(ctx, ckn_column, c.map.count);
    c.column_of = CKN_NEW(ctx, int, c.map.count);
    c.reached = CKN_NEW(ctx, bool, space->orbits.count);
    c.row_of = CKN_NEW(ctx, int, space->orbits.count);
    group(ctx, &c);

    /* At one frequency, translates by the core's stride differ only by a phase. */
    ckn_translate *translates = CKN_NEW(ctx, ckn_translate, c.count);
    for (int i = 0; translates && i < c.count; i++) {
        const ckn_channel first = c.columns[i].first;
        translates[i] =
            (ckn_translate){.family = (long)first.shape * spacing + first.shift % spacing,
                            .class = first.shift,
                            .length = space->tail.length};
    }
    c.bound = ckn_rank_bound_of(ctx, translates, c.count);
    return c;
}

static ckn_layout layout_of(const ckn_columns *c, bool reach_proven)
{
    return (ckn_layout){.tail = &c->space->tail,
                        .orbits = c->space->orbits.count,
                        .sectors = 1,
                        .lengths = c->space->orbits.lengths,
                        .reached = c->reached,
                        .reach_proven = reach_proven,
                        .bounds = {c->bound}};
}

static const ckn_poly *poly_of(const ckn_columns *c, int column)
{
    return &c->map.shapes[c->columns[column].first.shape].poly;
}

/* A term of a column. Its entry of B is its coefficient times sqrt(above / below). */
typedef struct {
    int orbit, step, length;
    double above, below;
} placement;

static placement place_term(const ckn_columns *c, int column, int term)
{
    const ckn_weight_space *space = c->space;
    const int n = ckn_arch_length(space->arch);
    const int m = space->orbits.period;
    const ckn_monomial monomial = ckn_monomial_at(poly_of(c, column)->keys[term], space->order, n);
    const int place =
        space->orbits.places[ckn_monomial_key(monomial, c->columns[column].first.shift, n)];
    const int length = space->orbits.lengths[place / m];
    return (placement){place / m, place % m, length, (double)length * c->columns[column].members,
                       (double)m * ckn_monomial_orderings(monomial) * space->tail.stride};
}

static double entry_of(const ckn_columns *c, int column, int term, placement at)
{
    return poly_of(c, column)->values[term] * sqrt(at.above / at.below);
}

static int number_rows(ckn_columns *c)
{
    int count = 0;
    for (int o = 0; o < c->space->orbits.count; o++)
        c->row_of[o] = c->reached[o] ? count++ : -1;
    return count;
}

static bool taps_cannot_underflow(const ckn_arch *arch, const ckn_tail *tail)
{
    const double least_tap = exp(-SAFE_SIGMAS * SAFE_SIGMAS / 8.0);
    bool safe = true;
    for (int l = 0; l < tail->first; l++) {
        const ckn_filter *pool = arch->layers[l].pool;
        safe &= pool->kind != CKN_FILTER_GAUSS &&
                (pool->kind != CKN_FILTER_CUT_GAUSS || pool->width < SAFE_SIGMAS * pool->sigma);
        for (int i = 0; pool->taps && i < pool->width; i++)
            safe &= pool->taps[i] == 0 || fabs(pool->taps[i]) > least_tap;
    }
    return safe;
}

/* Sets the noise, the layout and the reached orbits. */
static void find_reach(ckn_ctx *ctx, ckn_weight_blocks *w, const ckn_arch *arch)
{
    ckn_columns *c = &w->columns;
    const ckn_weight_space *space = c->space;
    /* The sum of magnitudes along an orbit bounds that entry of C_k for every k. */
    const ckn_mat bounds = ckn_mat_new(ctx, space->orbits.count, c->count);
    if (!bounds.data)
        return;

    for (int column = 0; column < c->count; column++)
        for (int i = 0; i < poly_of(c, column)->count; i++) {
            const placement at = place_term(c, column, i);
            CKN_AT(bounds, at.orbit, column) +=
                fabs(entry_of(c, column, i, at)) * space->orbits.period / at.length;
        }
    w->blocks.noise = ROUNDINGS * DBL_EPSILON * ckn_mat_norm(bounds) * sqrt(space->tail.stride);

    bool proven = taps_cannot_underflow(arch, &space->tail);
    for (int o = 0; o < bounds.rows; o++) {
        const double largest = ckn_mat_max(ckn_mat_rows(bounds, o, 1));
        c->reached[o] = largest > CKN_NEGLIGIBLE_ROW * w->blocks.noise;
        proven &= c->reached[o] || largest == 0;
    }
    w->blocks.layout = layout_of(c, proven);
}

static void transform_columns(ckn_ctx *ctx, ckn_weight_blocks *w)
{
    ckn_columns *c = &w->columns;
    const int m = c->space->orbits.period;
    const double sequences = (double)number_rows(c) * c->count;
    blocks_fit(ctx, number_rows(c), c->count, m);
    w->spectra = ckn_cmat_new(ctx, ckn_count(ctx, sequences), m);

    for (int column = 0; w->spectra.data && column < c->count; column++)
        for (int i = 0; i < poly_of(c, column)->count; i++) {
            const placement at = place_term(c, column, i);
            for (int v = at.step; c->reached[at.orbit] && v < m; v += at.length)
                CKN_AT(w->spectra, c->row_of[at.orbit] * c->count + column, v) =
                    entry_of(c, column, i, at);
        }
    ckn_fft_rows(ctx, w->spectra, CKN_FORWARD, 1);
}

static ckn_cmat factor(ckn_ctx *ctx, const ckn_blocks *self, int k, int sector)
{
    const ckn_weight_blocks *w = (const ckn_weight_blocks *)self;
    const ckn_rows rows = ckn_block_rows(ctx, &self->layout, k, sector);
    const ckn_cmat matrix = ckn_cmat_new(ctx, rows.count, w->columns.count);
    for (int i = 0; i < matrix.rows; i++)
        for (int c = 0; c < matrix.cols; c++)
            CKN_AT(matrix, i, c) =
                CKN_AT(w->spectra, w->columns.row_of[rows.orbits[i]] * matrix.cols + c, k);
    return matrix;
}

static const ckn_blocks *moderated(ckn_ctx *ctx, const ckn_blocks *self);

static ckn_weight_blocks *untransformed(ckn_ctx *ctx, const ckn_weight_space *space,
                                        const ckn_arch *arch)
{
    ckn_weight_blocks *w = CKN_NEW(ctx, ckn_weight_blocks, 1);
    if (!w)
        return NULL;

    w->blocks = (ckn_blocks){.log_trace = NAN, .factor = factor, .moderated = moderated};
    w->columns = columns_of(ctx, space, arch, (ckn_precision){0});
    if (!w->columns.space || !w->columns.reached)
        return NULL;

    w->blocks.columns = w->columns.count;
    find_reach(ctx, w, arch);
    return ckn_ok(ctx) ? w : NULL;
}

static const ckn_weight_blocks *blocks_for(ckn_ctx *ctx, const ckn_weight_space *space,
                                           const ckn_arch *arch)
{
    /* Two poolings with signs can cancel each other, and leave rounding or a false 0. */
    const ckn_scope scope = ckn_scope_begin(ctx);
    const ckn_arch *unsigned_arch = ckn_arch_unsigned(ctx, arch);
    const bool signs = unsigned_arch != arch && space->tail.first > 0;
    const ckn_weight_blocks *gross = signs ? untransformed(ctx, space, unsigned_arch) : NULL;
    const double gross_noise = gross ? gross->blocks.noise : 0;
    int gross_rows = 0;
    for (int o = 0; gross && o < space->orbits.count; o++)
        gross_rows += gross->columns.reached[o];
    ckn_scope_end(ctx, scope);

    ckn_weight_blocks *w = untransformed(ctx, space, arch);
    if (!w)
        return NULL;
    w->blocks.noise = fmax(w->blocks.noise, gross_noise);
    w->blocks.layout.reach_proven &= number_rows(&w->columns) >= gross_rows;
    transform_columns(ctx, w);
    return ckn_ok(ctx) ? w : NULL;
}

const ckn_weight_blocks *ckn_weight_blocks_of(ckn_ctx *ctx, const ckn_weight_space *space)
{
    return space ? blocks_for(ctx, space, space->arch) : NULL;
}

static const ckn_blocks *moderated(ckn_ctx *ctx, const ckn_blocks *self)
{
    const ckn_weight_space *space = ((const ckn_weight_blocks *)self)->columns.space;
    const ckn_arch *arch = ckn_moderate_arch(ctx, space->arch, &space->tail);
    return arch == space->arch ? self : (const ckn_blocks *)blocks_for(ctx, space, arch);
}

acb_srcptr ckn_ball_weight_row(const ckn_ball_blocks *self, ckn_row_id row)
{
    const ckn_ball_weight_blocks *w = (const ckn_ball_weight_blocks *)self;
    const int k = row.k / (self->layout.tail->length / w->frequencies);
    return w->spectra + ((slong)w->columns.row_of[row.orbit] * w->frequencies + k) * self->columns;
}

/* Its balls are borrowed from the spectra. */
static ckn_ball_matrix ball_factor(ckn_ctx *ctx, const ckn_ball_blocks *self, int k, int sector)
{
    const ckn_rows rows = ckn_block_rows(ctx, &self->layout, k, sector);
    acb_ptr entries = CKN_NEW(ctx, acb_struct, (double)rows.count * self->columns);
    for (int i = 0; entries && i < rows.count; i++)
        memcpy(entries + (slong)i * self->columns,
               ckn_ball_weight_row(self, (ckn_row_id){k, rows.orbits[i]}),
               (size_t)self->columns * sizeof *entries);
    return entries ? (ckn_ball_matrix){rows.count, self->columns, entries} : (ckn_ball_matrix){0};
}

/* The columns are real, so the conjugate of C_k is C_(-k). */
static void ball_entry(acb_t out, const ckn_ball_blocks *self, ckn_row_id row, ckn_row_id other)
{
    other.k = ckn_wrap(-other.k, self->layout.tail->length);
    acb_dot(out, NULL, 0, ckn_ball_weight_row(self, row), 1, ckn_ball_weight_row(self, other), 1,
            self->columns, self->precision.bits);
}

/* The frequencies that are multiples of m / count need only the sequences folded to that count. */
static void transform_ball_column(ckn_ctx *ctx, ckn_ball_weight_blocks *w, int column, int rows)
{
    const ckn_columns *c = &w->columns;
    const ckn_precision precision = w->blocks.precision;
    const int count = w->frequencies;
    const ckn_scope scope = ckn_scope_begin(ctx);
    ckn_spend(ctx, precision,
              CKN_COST_FUNCTION / 2.0 * poly_of(c, column)->count + (double)rows * count);
    acb_ptr sequences = ckn_complex_balls(ctx, (double)rows * count, precision.bits);
    arb_ptr value = ckn_balls(ctx, 1, precision.bits);

    for (int i = 0; value && i < poly_of(c, column)->count; i++) {
        const placement at = place_term(c, column, i);
        arb_set_d(value, at.above);
        arb_div_ui(value, value, (ulong)at.below, precision.bits);
        arb_sqrt(value, value, precision.bits);
        arb_mul(value, value, poly_of(c, column)->balls + i, precision.bits);
        for (int v = at.step; c->reached[at.orbit] && v < c->space->orbits.period; v += at.length) {
            acb_ptr sum = sequences + (slong)c->row_of[at.orbit] * count + v % count;
            acb_add_arb(sum, sum, value, precision.bits);
        }
    }

    ckn_ball_dft_rows(ctx, sequences, rows, count, precision);
    for (slong i = 0; ckn_ok(ctx) && i < (slong)rows * count; i++)
        acb_swap(w->spectra + i * c->count + column, sequences + i);
    ckn_scope_end(ctx, scope);
}

const ckn_ball_weight_blocks *ckn_ball_weight_blocks_of(ckn_ctx *ctx, const ckn_weight_space *space,
                                                        bool first_only, ckn_precision precision)
{
    ckn_ball_weight_blocks *w = CKN_NEW(ctx, ckn_ball_weight_blocks, 1);
    const ckn_columns columns = columns_of(ctx, space, space->arch, precision);
    if (!w || !ckn_ok(ctx))
        return NULL;

    w->columns = columns;
    for (int column = 0; column < columns.count; column++)
        for (int i = 0; i < poly_of(&columns, column)->count; i++)
            if (!arb_is_zero(poly_of(&columns, column)->balls + i))
                columns.reached[place_term(&columns, column, i).orbit] = true;

    const int rows = number_rows(&w->columns);
    w->frequencies = first_only ? space->tail.stride : space->tail.length;
    const double entries = (double)rows * w->frequencies * columns.count;
    ckn_afford(ctx, precision, entries * CKN_COST_COMPLEX * (log2(w->frequencies) + columns.count));
    w->spectra = ckn_complex_balls(ctx, entries, precision.bits);
    w->blocks =
        (ckn_ball_blocks){.layout = layout_of(&columns, true),
                          .precision = precision,
                          .gains = ckn_tail_ball_gains(ctx, space->arch, &space->tail, precision),
                          .entry = ball_entry,
                          .entry_cost = 2 * columns.count,
                          .factor = ball_factor,
                          .columns = columns.count};
    for (int column = 0; column < columns.count && ckn_ok(ctx); column++)
        transform_ball_column(ctx, w, column, rows);
    return ckn_ok(ctx) ? w : NULL;
}
