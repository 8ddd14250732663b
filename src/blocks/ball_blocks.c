#include "blocks/ball_blocks.h"
#include "base/logarithm.h"

/* A Hermitian matrix that is read entry by entry, since a low rank needs few of its columns. */
typedef struct hermitian hermitian;
struct hermitian {
    int rows;
    double entry_cost;
    void (*entry)(acb_t out, const hermitian *self, int i, int j);
    const ckn_ball_blocks *blocks;
    const ckn_ball_block *block;
    acb_srcptr given;          /* a matrix that is given whole, */
    acb_ptr factor, conjugate; /* or the factor of one, with its gains */
    int columns;
};

/* acb_dot rounds once, which makes a complex term about as cheap as two real multiplications. */
enum { DOT_COST = 2, ROW_COST = 10 };

static acb_ptr row_of(const ckn_cholesky *c, int row)
{
    return c->lower + (slong)row * c->width;
}

/* The place in `order` of the largest entry left that is proven positive; negative for none. */
static int choose_pivot(const ckn_cholesky *c, arb_srcptr rest)
{
    int best = -1;
    for (int i = c->rank; i < c->rows; i++) {
        arb_srcptr candidate = rest + c->order[i];
        if (arb_is_positive(candidate) &&
            (best < 0 || arf_cmp(arb_midref(candidate), arb_midref(rest + c->order[best])) > 0))
            best = i;
    }
    return best;
}

/* `work` has room for a row of L and one more ball. */
static void eliminate(ckn_cholesky *c, const hermitian *h, arb_ptr rest, acb_ptr work, slong bits)
{
    const int r = c->rank;
    const int pivot = c->order[r];
    arb_ptr removed = acb_realref(work + c->width);
    arb_ptr inverse = acb_imagref(work + c->width);
    arb_set(c->pivots + r, rest + pivot);
    arb_inv(inverse, c->pivots + r, bits);
    acb_one(row_of(c, pivot) + r);
    for (int t = 0; t < r; t++) {
        acb_mul_arb(work + t, row_of(c, pivot) + t, c->pivots + t, bits);
        acb_conj(work + t, work + t);
    }

    for (int place = r + 1; place < c->rows; place++) {
        const int i = c->order[place];
        acb_ptr entry = row_of(c, i) + r;
        h->entry(work + r, h, i, pivot);
        acb_dot(entry, work + r, 1, row_of(c, i), 1, work, 1, r, bits);
        arb_zero(removed);
        ckn_ball_add_abs2(removed, entry, bits);
        arb_submul(rest + i, removed, inverse, bits);
        acb_mul_arb(entry, entry, inverse, bits);
    }
}

static ckn_cholesky factorise(ckn_ctx *ctx, const hermitian *h, int most, ckn_precision precision)
{
    enum { WORTH_REPORTING = 64 };
    const slong bits = precision.bits;
    ckn_spend(ctx, precision, h->rows * (h->entry_cost + most));
    ckn_cholesky c = {.rows = h->rows,
                      .width = most,
                      .lower = ckn_complex_balls(ctx, (double)h->rows * most, bits),
                      .pivots = ckn_balls(ctx, most, bits),
                      .order = CKN_NEW(ctx, int, h->rows),
                      .log_rest = CKN_LOG_ZERO};
    arb_ptr rest = ckn_balls(ctx, h->rows, bits);
    acb_ptr work = ckn_complex_balls(ctx, most + 1, bits);
    double *log_diagonal = CKN_NEW(ctx, double, h->rows);
    if (!log_diagonal)
        return (ckn_cholesky){0};

    double log_largest = CKN_LOG_ZERO;
    for (int i = 0; i < c.rows; i++) {
        c.order[i] = i;
        h->entry(work, h, i, i);
        arb_swap(rest + i, acb_realref(work));
        log_diagonal[i] = arb_is_positive(rest + i) ? ckn_ball_log(rest + i) : (double)NAN;
        log_largest = fmax(log_largest, log_diagonal[i]);
    }

    for (int best = choose_pivot(&c, rest); c.rank < most && best >= 0;
         best = choose_pivot(&c, rest)) {
        if (!ckn_spend(ctx, precision,
                       (c.rows - c.rank - 1) * (h->entry_cost + ROW_COST + DOT_COST * c.rank)))
            return (ckn_cholesky){0};
        const int pivot = c.order[best];
        c.order[best] = c.order[c.rank];
        c.order[c.rank] = pivot;
        eliminate(&c, h, rest, work, bits);
        c.rank++;
        if (c.rows > WORTH_REPORTING)
            ckn_progress(ctx, "precise blocks", (double)c.rank / (most + 1));
    }

    /* A row that may be 0 altogether is measured against the largest, or else against 1. */
    for (int place = c.rank; place < c.rows; place++) {
        const int i = c.order[place];
        if (arb_is_finite(rest + i) && !arb_contains_zero(rest + i))
            ckn_fail(ctx, CKN_ERR_NUMERIC,
                     "a block has more rank than its structure allows, which is a fault of cknlab; "
                     "please report the question that you asked");

        const double fallback = isinf(log_largest) ? 0 : log_largest;
        const double log_size = isnan(log_diagonal[i]) ? fallback : log_diagonal[i];
        c.log_rest = fmax(c.log_rest, ckn_ball_log_upper(rest + i) - log_size);
    }
    return c;
}

static void given_entry(acb_t out, const hermitian *self, int i, int j)
{
    acb_set(out, self->given + (slong)i * self->rows + j);
}

ckn_cholesky ckn_hermitian_cholesky(ckn_ctx *ctx, acb_srcptr matrix, int rows, int most,
                                    ckn_precision precision)
{
    const hermitian h = {.rows = rows, .entry_cost = 1, .entry = given_entry, .given = matrix};
    return factorise(ctx, &h, most, precision);
}

static void factor_entry(acb_t out, const hermitian *self, int i, int j)
{
    const slong columns = self->columns;
    acb_dot(out, NULL, 0, self->factor + i * columns, 1, self->conjugate + j * columns, 1, columns,
            self->blocks->precision.bits);
}

/* Stacks conj(gain_k) C_k over the aliases. */
static void stack_factors(ckn_ctx *ctx, hermitian *h)
{
    const ckn_ball_blocks *blocks = h->blocks;
    const slong bits = blocks->precision.bits;
    ckn_afford(ctx, blocks->precision, (double)h->rows * blocks->columns * DOT_COST);
    acb_ptr gain = ckn_complex_balls(ctx, 1, bits);
    for (int row = 0; row < h->rows && ckn_ok(ctx);) {
        const int k = h->block->rows[row].k;
        const ckn_ball_matrix factor = blocks->factor(ctx, blocks, k, h->block->id.sector);
        if (!h->factor) {
            h->columns = factor.cols;
            h->factor = ckn_complex_balls(ctx, (double)h->rows * factor.cols, bits);
            h->conjugate = ckn_complex_balls(ctx, (double)h->rows * factor.cols, bits);
        }
        if (!ckn_spend(ctx, blocks->precision,
                       (double)CKN_COST_COMPLEX * factor.rows * factor.cols))
            return;

        const slong first = (slong)row * factor.cols;
        acb_conj(gain, blocks->gains + k);
        for (slong i = 0; i < (slong)factor.rows * factor.cols; i++) {
            acb_mul(h->factor + first + i, factor.entries + i, gain, bits);
            acb_conj(h->conjugate + first + i, h->factor + first + i);
        }
        row += factor.rows;
    }
    h->entry = factor_entry;
    h->entry_cost = DOT_COST * h->columns;
}

/* conj(gain_i) entry gain_j */
static void gained_entry(acb_t out, const hermitian *self, int i, int j)
{
    const ckn_ball_blocks *blocks = self->blocks;
    const ckn_row_id *rows = self->block->rows;
    const slong bits = blocks->precision.bits;
    blocks->entry(out, blocks, rows[i], rows[j]);

    acb_t gains;
    acb_init(gains);
    if (rows[i].k == rows[j].k) {
        ckn_ball_add_abs2(acb_realref(gains), blocks->gains + rows[i].k, bits);
    } else {
        acb_conj(gains, blocks->gains + rows[i].k);
        acb_mul(gains, gains, blocks->gains + rows[j].k, bits);
    }
    acb_mul(out, out, gains, bits);
    acb_clear(gains);
}

static void normal_entry(acb_t out, const hermitian *self, int i, int j)
{
    const ckn_cholesky *c = &self->block->matrix;
    acb_dot(out, NULL, 0, self->block->adjoint + (slong)i * c->rows, 1, c->lower + j, c->width,
            c->rows, self->blocks->precision.bits);
}

static void prepare_least_squares(ckn_ctx *ctx, const ckn_ball_blocks *blocks,
                                  ckn_ball_block *block)
{
    const ckn_cholesky *c = &block->matrix;
    block->adjoint = ckn_complex_balls(ctx, (double)c->rank * c->rows, blocks->precision.bits);
    for (int i = 0; block->adjoint && i < c->rank; i++)
        for (int row = 0; row < c->rows; row++)
            acb_conj(block->adjoint + (slong)i * c->rows + row, row_of(c, row) + i);

    const hermitian normal = {.rows = c->rank,
                              .entry_cost = DOT_COST * c->rows,
                              .entry = normal_entry,
                              .blocks = blocks,
                              .block = block};
    block->normal = factorise(ctx, &normal, c->rank, blocks->precision);
    block->resolved = block->normal.rank == c->rank;
}

ckn_ball_block ckn_ball_block_factorise(ckn_ctx *ctx, const ckn_ball_blocks *blocks, int index,
                                        int alias)
{
    const ckn_layout *layout = &blocks->layout;
    const ckn_tail *tail = layout->tail;
    ckn_ball_block block = {.id = ckn_block_at(layout, index), .resolved = true};
    block.rows = CKN_NEW(ctx, ckn_row_id, (double)ckn_largest_sector(layout) * tail->stride);
    int *live = CKN_NEW(ctx, int, tail->stride);

    int rows = 0;
    int most = 0;
    for (int k = block.id.j; k < tail->length && ckn_ok(ctx); k += ckn_tail_outputs(tail)) {
        if (acb_is_zero(blocks->gains + k) || (alias != CKN_EVERY_ALIAS && k != alias))
            continue;
        const ckn_rows own = ckn_block_rows(ctx, layout, k, block.id.sector);
        for (int i = 0; i < own.count; i++)
            block.rows[rows++] = (ckn_row_id){k, own.orbits[i]};
        most += ckn_most_rank(layout, block.id.sector, &k, 1, own.count);
        live[block.aliases++] = k;
    }
    most = ckn_most_rank(layout, block.id.sector, live, block.aliases, most);

    hermitian matrix = {.rows = rows,
                        .entry_cost = blocks->entry_cost + 2 * CKN_COST_COMPLEX,
                        .entry = gained_entry,
                        .blocks = blocks,
                        .block = &block};
    if (!blocks->entry)
        stack_factors(ctx, &matrix);
    block.matrix = factorise(ctx, &matrix, most, blocks->precision);
    block.proven = block.matrix.rank == most || block.matrix.log_rest == CKN_LOG_ZERO;
    if (blocks->rank_assumed) {
        block.matrix.log_rest =
            fmax(block.proven ? CKN_LOG_ZERO : block.matrix.log_rest, blocks->log_rest);
        block.proven = false;
    }
    if (block.matrix.rank < block.matrix.rows)
        prepare_least_squares(ctx, blocks, &block);
    return ckn_ok(ctx) ? block : (ckn_ball_block){0};
}

/* y = L^-1 b, for a square L. */
static void solve_lower(const ckn_cholesky *c, acb_ptr y, acb_srcptr b, slong bits)
{
    for (int t = 0; t < c->rank; t++)
        acb_dot(y + t, b + c->order[t], 1, row_of(c, c->order[t]), 1, y, 1, t, bits);
}

/* x = L^-H z, which overwrites z. */
static void solve_upper(const ckn_cholesky *c, acb_ptr x, acb_ptr z, slong bits)
{
    for (int t = 0; t < c->rank; t++)
        acb_conj(z + t, z + t);
    for (int t = c->rank - 1; t >= 0; t--) {
        _acb_vec_scalar_submul(z, row_of(c, c->order[t]), t, z + t, bits);
        acb_conj(x + c->order[t], z + t);
    }
}

/* z = (L^H L)^-1 z */
static void solve_normal(const ckn_cholesky *normal, acb_ptr z, slong bits)
{
    acb_ptr middle = _acb_vec_init(ckn_max(normal->rank, 1));
    solve_lower(normal, middle, z, bits);
    for (int t = 0; t < normal->rank; t++)
        acb_div_arb(middle + t, middle + t, normal->pivots + t, bits);
    solve_upper(normal, z, middle, bits);
    _acb_vec_clear(middle, ckn_max(normal->rank, 1));
}

void ckn_ball_block_project(const ckn_ball_block *block, acb_ptr y, acb_srcptr b, slong bits)
{
    const ckn_cholesky *c = &block->matrix;
    if (c->rank == c->rows) {
        solve_lower(c, y, b, bits);
        return;
    }

    for (int t = 0; t < c->rank; t++)
        acb_dot(y + t, NULL, 0, block->adjoint + (slong)t * c->rows, 1, b, 1, c->rows, bits);
    solve_normal(&block->normal, y, bits);
}

void ckn_ball_block_lift(const ckn_ball_block *block, acb_ptr dual, acb_ptr z, slong bits)
{
    const ckn_cholesky *c = &block->matrix;
    if (c->rank == c->rows) {
        solve_upper(c, dual, z, bits);
        return;
    }

    solve_normal(&block->normal, z, bits);
    for (int row = 0; row < c->rows; row++)
        acb_dot(dual + row, NULL, 0, row_of(c, row), 1, z, 1, c->rank, bits);
}

static double cost_at_rank(double rows, double rank, bool from_factor)
{
    const double elimination = (rows - 2 * rank / 3) / 2;
    const double entries = from_factor ? rows - rank / 2 : 0;
    const double least_squares = rank < rows ? rows / 2 : 0;
    return DOT_COST * rank * rank * (elimination + entries + least_squares);
}

double ckn_ball_block_least_cost(int rows, int rank, bool from_factor)
{
    return fmin(cost_at_rank(rows, rank, from_factor), cost_at_rank(rows, rows, from_factor));
}

double ckn_ball_block_solve_cost(const ckn_ball_block *block)
{
    return DOT_COST * (double)block->matrix.rows * (block->matrix.rank + ROW_COST);
}

ckn_block_modes ckn_ball_block_columns(ckn_ctx *ctx, const ckn_ball_block *block, double *radius)
{
    const ckn_cholesky *c = &block->matrix;
    ckn_block_modes modes = {.count = c->rank,
                             .log_sigmas = CKN_NEW(ctx, double, c->rank),
                             .errors = CKN_NEW(ctx, double, c->rank),
                             .vectors = ckn_cmat_new(ctx, c->rank, c->rows),
                             .orbits = CKN_NEW(ctx, int, c->rows),
                             .frequencies = CKN_NEW(ctx, int, c->rows)};
    if (!ckn_ok(ctx))
        return (ckn_block_modes){0};

    double largest_radius = 0;
    for (int t = 0; t < c->rank; t++) {
        const double log_pivot = ckn_ball_log(c->pivots + t);
        modes.log_sigmas[t] = log_pivot / 2;
        largest_radius =
            fmax(largest_radius, exp(ckn_bound_log(arb_radref(c->pivots + t)) - log_pivot));
    }
    for (int row = 0; row < c->rows; row++) {
        modes.orbits[row] = block->rows[row].orbit;
        modes.frequencies[row] = block->rows[row].k;
        for (int t = 0; t < c->rank; t++) {
            acb_srcptr entry = row_of(c, row) + t;
            CKN_AT(modes.vectors, t, row) = conj(ckn_complex_ball_value(entry, 0));
            largest_radius = fmax(largest_radius, mag_get_d(arb_radref(acb_realref(entry))) +
                                                      mag_get_d(arb_radref(acb_imagref(entry))));
        }
    }

    *radius = largest_radius;
    return modes;
}

/* The modes are those of L diag(pivots)^(1/2). Pivoting leaves L well conditioned, so float64 is
 * enough once the pivots are carried as logarithms. */
ckn_block_modes ckn_ball_block_modes(ckn_ctx *ctx, const ckn_ball_block *block,
                                     ckn_precision precision)
{
    const ckn_cholesky *c = &block->matrix;
    const ckn_precision cheapest = {FLINT_BITS, precision.budget};
    ckn_spend(ctx, cheapest, (double)c->rows * c->rank * c->rank / 2);
    double radius = HUGE_VAL;
    ckn_block_modes modes = ckn_ball_block_columns(ctx, block, &radius);
    if (radius < 1)
        ckn_graded_modes(ctx, &modes);
    modes.resolved = radius < DBL_EPSILON;
    modes.log_unresolved = modes.resolved ? CKN_LOG_ZERO : HUGE_VAL;
    return modes;
}
