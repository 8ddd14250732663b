#include "routes/weights/blocks.h"
#include "blocks/moderate.h"

#include <math.h>
#include <string.h>

/* The rounding of the products, the sums and the transform, in units of the last place. */
enum { ROUNDINGS = 8 };

static bool blocks_fit(ckn_ctx *ctx, double rows, double columns, int frequencies)
{
    return ckn_fits(ctx, (double)sizeof(double complex) * rows * columns * frequencies,
                    "the operator",
                    "use a shorter length, or smaller patches or filters, which change the kernel");
}

const ckn_weight_space *ckn_weight_space_of(ckn_ctx *ctx, const ckn_arch *arch, int order)
{
    ckn_weight_space *space = CKN_NEW(ctx, ckn_weight_space, 1);
    const ckn_tail tail = ckn_tail_of(ctx, arch);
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

/* `arch` is the space's own, or a stand-in for it. A precision without bits gives float64. The
 * first layer is the one channel g, and no orbit is reached yet. */
static ckn_weight_rows rows_of(ckn_ctx *ctx, const ckn_weight_space *space, const ckn_arch *arch,
                               ckn_precision precision)
{
    const int n = ckn_arch_length(arch);
    ckn_term_algebra *algebra = ckn_term_algebra_new(
        ctx, NULL, n, precision.bits > 0 ? CKN_SUMS_BALLS : CKN_SUMS_PRUNED, precision);
    const ckn_channel_set g = {
        .list = ckn_channels_of_sample(ctx, n, ckn_first_modulus(arch, &space->tail)),
        .shapes = 1,
        .sums = CKN_NEW(ctx, ckn_term_sum, 1)};
    if (!g.sums || !algebra)
        return (ckn_weight_rows){0};

    g.sums[0] = ckn_term_sum_of(ctx, algebra, g.list.forms.leaders[0]);
    ckn_columns *columns = ckn_columns_of(ctx, arch, &space->tail, algebra, g);
    if (!columns)
        return (ckn_weight_rows){0};

    const int count = columns->last.list.count;
    columns->by_sector = ckn_groups_of(ctx, count, 1, CKN_NEW(ctx, int, count));
    return (ckn_weight_rows){.space = space,
                             .columns = columns,
                             .reached = CKN_NEW(ctx, bool, space->orbits.count),
                             .row_of = CKN_NEW(ctx, int, space->orbits.count)};
}

/* Numbers the reached orbits. */
static ckn_layout layout_of(ckn_ctx *ctx, ckn_weight_rows *rows, bool reach_proven)
{
    const ckn_weight_space *space = rows->space;
    for (int o = 0; o < space->orbits.count; o++)
        rows->row_of[o] = rows->reached[o] ? rows->count++ : -1;

    ckn_layout layout = {
        .tail = &space->tail,
        .orbits = space->orbits.count,
        .lengths = space->orbits.lengths,
        .columns = rows->columns,
        .reached = rows->reached,
        .reach_proven = reach_proven,
        .bounds = {ckn_channels_rank_bound(ctx, &rows->columns->last.list, &space->tail, 1, NULL)}};
    ckn_layout_split(ctx, &layout, 1, NULL);
    return layout;
}

static const ckn_term_sum *sum_of(const ckn_weight_rows *rows, int column)
{
    const ckn_channel_set *last = &rows->columns->last;
    return &last->sums[last->list.items[column].shape];
}

/* A term of a column. Its entry of B is its coefficient times sqrt(above / below). */
typedef struct {
    int orbit, step, length;
    double above, below;
} placement;

static placement place_term(const ckn_weight_rows *rows, int column, int index)
{
    const ckn_weight_space *space = rows->space;
    const int n = ckn_arch_length(space->arch);
    const int m = space->orbits.period;
    const ckn_channel channel = rows->columns->last.list.items[column];
    const ckn_term_place term = sum_of(rows, column)->places[index];
    ckn_monomial leader = {.order = space->order};
    for (int i = 0; i < leader.order; i++)
        leader.at[i] = ckn_term_position(&rows->columns->algebra->orbits.leaders[term.orbit], i);

    const int place =
        space->orbits.places[ckn_monomial_key(leader, (term.steps + channel.shift) % n, n)];
    const int length = space->orbits.lengths[place / m];
    return (placement){place / m, place % m, length, length * channel.copies,
                       (double)m * ckn_monomial_orderings(leader) * space->tail.stride};
}

/* Sets the noise, the layout and the reached orbits. */
static void find_reach(ckn_ctx *ctx, ckn_weight_blocks *w)
{
    const ckn_weight_space *space = w->rows.space;
    /* The sum of magnitudes along an orbit bounds that entry of C_k for every k. */
    const ckn_mat bounds = ckn_mat_new(ctx, space->orbits.count, w->blocks.columns);
    double *net = CKN_NEW(ctx, double, space->orbits.count);
    if (!net)
        return;

    for (int column = 0; column < bounds.cols; column++) {
        const ckn_term_sum *sum = sum_of(&w->rows, column);
        for (int i = 0; i < sum->count; i++) {
            const placement at = place_term(&w->rows, column, i);
            const double weight = sqrt(at.above / at.below) * space->orbits.period / at.length;
            CKN_AT(bounds, at.orbit, column) += weight * sum->magnitudes[i];
            net[at.orbit] += weight * fabs(sum->values[i]);
        }
    }
    w->blocks.noise = ROUNDINGS * DBL_EPSILON * ckn_mat_norm(bounds) * sqrt(space->tail.stride);

    /* Poolings with signs can cancel, and leave rounding or a false 0. */
    bool proven = !w->rows.columns->algebra->pruned;
    for (int o = 0; o < bounds.rows; o++) {
        w->rows.reached[o] = net[o] > CKN_NEGLIGIBLE_ROW * w->blocks.noise;
        proven &= w->rows.reached[o] || ckn_mat_max(ckn_mat_rows(bounds, o, 1)) == 0;
    }
    w->blocks.layout = layout_of(ctx, &w->rows, proven);
}

static void transform_columns(ckn_ctx *ctx, ckn_weight_blocks *w)
{
    const ckn_weight_rows *rows = &w->rows;
    const int m = rows->space->orbits.period;
    const int columns = w->blocks.columns;
    blocks_fit(ctx, rows->count, columns, m);
    w->spectra = ckn_cmat_new(ctx, ckn_count(ctx, (double)rows->count * columns), m);

    for (int column = 0; w->spectra.data && column < columns; column++)
        for (int i = 0; i < sum_of(rows, column)->count; i++) {
            const placement at = place_term(rows, column, i);
            for (int v = at.step; rows->reached[at.orbit] && v < m; v += at.length)
                CKN_AT(w->spectra, rows->row_of[at.orbit] * columns + column, v) =
                    sum_of(rows, column)->values[i] * sqrt(at.above / at.below);
        }
    ckn_fft_rows(ctx, w->spectra, CKN_FORWARD, 1);
}

static ckn_cmat factor(ckn_ctx *ctx, const ckn_blocks *self, int k, int sector)
{
    const ckn_weight_blocks *w = (const ckn_weight_blocks *)self;
    const ckn_rows rows = ckn_block_rows(ctx, &self->layout, k, sector);
    const ckn_cmat matrix = ckn_cmat_new(ctx, rows.count, self->columns);
    for (int i = 0; i < matrix.rows; i++)
        for (int c = 0; c < matrix.cols; c++)
            CKN_AT(matrix, i, c) =
                CKN_AT(w->spectra, w->rows.row_of[rows.orbits[i]] * matrix.cols + c, k);
    return matrix;
}

static const ckn_blocks *moderated(ckn_ctx *ctx, const ckn_blocks *self);

static const ckn_weight_blocks *blocks_for(ckn_ctx *ctx, const ckn_weight_space *space,
                                           const ckn_arch *arch)
{
    ckn_weight_blocks *w = CKN_NEW(ctx, ckn_weight_blocks, 1);
    const ckn_weight_rows rows =
        w ? rows_of(ctx, space, arch, (ckn_precision){0}) : (ckn_weight_rows){0};
    if (!w || !rows.row_of)
        return NULL;

    w->rows = rows;
    w->blocks = (ckn_blocks){.log_unit = 2 * M_LN2 * rows.columns->last.exponent,
                             .log_trace = NAN,
                             .factor = factor,
                             .columns = rows.columns->last.list.count,
                             .moderated = moderated};
    find_reach(ctx, w);
    transform_columns(ctx, w);
    return ckn_ok(ctx) ? w : NULL;
}

const ckn_weight_blocks *ckn_weight_blocks_of(ckn_ctx *ctx, const ckn_weight_space *space)
{
    return space ? blocks_for(ctx, space, space->arch) : NULL;
}

static const ckn_blocks *moderated(ckn_ctx *ctx, const ckn_blocks *self)
{
    const ckn_weight_space *space = ((const ckn_weight_blocks *)self)->rows.space;
    const ckn_arch *arch = ckn_moderate_arch(ctx, space->arch, &space->tail);
    return arch == space->arch ? self : (const ckn_blocks *)blocks_for(ctx, space, arch);
}

acb_srcptr ckn_ball_weight_row(const ckn_ball_blocks *self, ckn_row_id row)
{
    const ckn_ball_weight_blocks *w = (const ckn_ball_weight_blocks *)self;
    const int k = row.k / (self->layout.tail->length / w->frequencies);
    return w->spectra + ((slong)w->rows.row_of[row.orbit] * w->frequencies + k) * self->columns;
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
static void transform_ball_column(ckn_ctx *ctx, ckn_ball_weight_blocks *w, int column)
{
    const ckn_weight_rows *rows = &w->rows;
    const ckn_term_sum *terms = sum_of(rows, column);
    const ckn_precision precision = w->blocks.precision;
    const int count = w->frequencies;
    const ckn_scope scope = ckn_scope_begin(ctx);
    ckn_spend(ctx, precision, CKN_COST_FUNCTION / 2.0 * terms->count + (double)rows->count * count);
    acb_ptr sequences = ckn_complex_balls(ctx, (double)rows->count * count, precision.bits);
    arb_ptr value = ckn_balls(ctx, 1, precision.bits);

    for (int i = 0; value && i < terms->count; i++) {
        const placement at = place_term(rows, column, i);
        arb_set_d(value, at.above);
        arb_div_ui(value, value, (ulong)at.below, precision.bits);
        arb_sqrt(value, value, precision.bits);
        arb_mul(value, value, terms->balls + i, precision.bits);
        for (int v = at.step; rows->reached[at.orbit] && v < rows->space->orbits.period;
             v += at.length) {
            acb_ptr sum = sequences + (slong)rows->row_of[at.orbit] * count + v % count;
            acb_add_arb(sum, sum, value, precision.bits);
        }
    }

    ckn_ball_dft_rows(ctx, sequences, rows->count, count, precision);
    for (slong i = 0; ckn_ok(ctx) && i < (slong)rows->count * count; i++)
        acb_swap(w->spectra + i * w->blocks.columns + column, sequences + i);
    ckn_scope_end(ctx, scope);
}

const ckn_ball_weight_blocks *ckn_ball_weight_blocks_of(ckn_ctx *ctx, const ckn_weight_space *space,
                                                        bool first_only, ckn_precision precision)
{
    ckn_ball_weight_blocks *w = CKN_NEW(ctx, ckn_ball_weight_blocks, 1);
    const ckn_weight_rows rows = rows_of(ctx, space, space->arch, precision);
    if (!w || !rows.row_of)
        return NULL;

    const int columns = rows.columns->last.list.count;
    for (int column = 0; column < columns; column++)
        for (int i = 0; i < sum_of(&rows, column)->count; i++)
            if (!arb_is_zero(sum_of(&rows, column)->balls + i))
                rows.reached[place_term(&rows, column, i).orbit] = true;
    w->rows = rows;
    const ckn_layout layout = layout_of(ctx, &w->rows, true);

    w->frequencies = first_only ? space->tail.stride : space->tail.length;
    const double entries = (double)w->rows.count * w->frequencies * columns;
    ckn_afford(ctx, precision, entries * CKN_COST_COMPLEX * (log2(w->frequencies) + columns));
    w->spectra = ckn_complex_balls(ctx, entries, precision.bits);
    w->blocks =
        (ckn_ball_blocks){.layout = layout,
                          .precision = precision,
                          .gains = ckn_tail_ball_gains(ctx, space->arch, &space->tail, precision),
                          .entry = ball_entry,
                          .entry_cost = 2 * columns,
                          .factor = ball_factor,
                          .columns = columns};
    for (int column = 0; column < columns && ckn_ok(ctx); column++)
        transform_ball_column(ctx, w, column);
    return ckn_ok(ctx) ? w : NULL;
}
