/* A column's entry in the row of an orbit of length l is
 *
 *   sqrt(copies / stride) sqrt(m / l) sum_a coefficient(a) exp(-2 pi i k steps(a) / m)
 *
 * over the terms a of that orbit, with m the length of the tail's input. */
#include "routes/products/blocks.h"
#include "base/logarithm.h"
#include "blocks/moderate.h"

#include <flint/nmod_mat.h>
#include <float.h>
#include <stdlib.h>

/* The rounding of the first layer, and of each pooling with its product, in units of the last
 * place. */
enum { ROUNDINGS_A_LAYER = 4 };

typedef struct {
    ckn_blocks blocks;
    const ckn_products *products;
    const double complex *roots;
    const ulong *residue_roots; /* the same modulo the prime */
} product_blocks;

static const ckn_channel *column_at(const ckn_products *p, int sector, int index)
{
    return &p->columns->last.list.items[ckn_group_item(p->columns->by_sector, sector, index)];
}

/* The rows of one factor, and for each of the sector's orbits its index among them. */
typedef struct {
    ckn_rows rows;
    ckn_index_map index;
} indexed_rows;

static indexed_rows rows_of(ckn_ctx *ctx, const ckn_layout *layout, int k, int sector)
{
    indexed_rows r = {ckn_block_rows(ctx, layout, k, sector), ckn_index_map_new(ctx)};
    for (int i = 0; i < r.rows.count; i++)
        ckn_index_enter(ctx, &r.index, (uint64_t)r.rows.orbits[i]);
    return r;
}

static ckn_cmat factor(ckn_ctx *ctx, const ckn_blocks *self, int k, int sector)
{
    const product_blocks *b = (const product_blocks *)self;
    const ckn_products *p = b->products;
    const int m = p->tail.length;
    const indexed_rows r = rows_of(ctx, &self->layout, k, sector);
    const ckn_cmat matrix =
        ckn_cmat_new(ctx, r.rows.count, ckn_group_size(p->columns->by_sector, sector));
    for (int c = 0; c < matrix.cols; c++) {
        const ckn_channel *column = column_at(p, sector, c);
        const ckn_term_sum *sum = &p->columns->last.sums[column->shape];
        const double weight = sqrt(column->copies / p->tail.stride);
        for (int i = 0; i < sum->count; i++) {
            const ckn_term_place place = ckn_products_place(p, column, sum->places[i]);
            const int row = ckn_index_find(&r.index, (uint64_t)place.orbit);
            if (row >= 0)
                CKN_AT(matrix, row, c) +=
                    weight * sum->values[i] * b->roots[(long)k * place.steps % m];
        }
    }

    for (int row = 0; row < matrix.rows; row++) {
        const int length = p->rows.lengths[r.rows.orbits[row]];
        if (length < m)
            ckn_cmat_put(matrix, row, 0, sqrt((double)m / length), ckn_cmat_rows(matrix, row, 1));
    }
    return matrix;
}

/* A root of unity of exactly this order, which divides the prime less 1. */
static ulong root_of_unity(nmod_t prime, int order)
{
    for (ulong base = 2;; base++) {
        const ulong root = nmod_pow_ui(base, (prime.n - 1) / (ulong)order, prime);
        int power = 1;
        for (ulong value = root; value != 1; power++)
            value = nmod_mul(value, root, prime);
        if (power == order)
            return root;
    }
}

/* Identities such as (ab)(cd) = (ac)(bd) can leave the columns dependent whatever the taps are. The
 * rank for generic taps bounds that for any, and is found exactly, modulo a prime, with arbitrary
 * numbers for the taps. It comes out too low only if those hit a root of every minor. */
static int generic_rank(ckn_ctx *ctx, const ckn_blocks *self, const int *frequencies, int count,
                        int sector, const bool *left_out)
{
    const ckn_products *p = ((const product_blocks *)self)->products;
    const ulong *roots = ((const product_blocks *)self)->residue_roots;
    const int m = p->tail.length;
    const int most_rows = count * ckn_group_size(self->layout.by_sector, sector);
    const int columns = ckn_group_size(p->columns->by_sector, sector);
    if (!ckn_fits(ctx, 3.0 * sizeof(ulong) * most_rows * columns, "a block's exact rank",
                  "use smaller patches"))
        return -1;

    const nmod_t prime = p->columns->algebra->prime;
    nmod_mat_t matrix;
    nmod_mat_init(matrix, most_rows, columns, prime.n);
    for (int alias = 0, first = 0; alias < count; alias++) {
        const indexed_rows r = rows_of(ctx, &self->layout, frequencies[alias], sector);
        for (int c = 0; c < columns; c++) {
            const ckn_channel *column = column_at(p, sector, c);
            const ckn_term_sum *sum = &p->columns->last.sums[column->shape];
            for (int i = 0; i < sum->count; i++) {
                const ckn_term_place place = ckn_products_place(p, column, sum->places[i]);
                const int row = ckn_index_find(&r.index, (uint64_t)place.orbit);
                const ulong root = roots[(long)frequencies[alias] * place.steps % m];
                if (row < 0 || (left_out && left_out[first + row]))
                    continue;
                ulong *entry = nmod_mat_entry_ptr(matrix, first + row, c);
                *entry = nmod_add(*entry, nmod_mul(sum->residues[i], root, prime), prime);
            }
        }
        first += r.rows.count;
    }

    const int rank = (int)nmod_mat_rank(matrix);
    nmod_mat_clear(matrix);
    return rank;
}

/* A column's terms, chained by row. */
typedef struct {
    int *newest;  /* for each row: a term counted from 1, or 0 */
    int *earlier; /* for each term, likewise */
    ckn_term_place *places;
} chains;

typedef struct {
    double squared_bound; /* of the Frobenius norm of every C_k, without any cancellation */
    double trace;         /* through the autocorrelation of the tail's filter */
} sizes;

static void add_row_sizes(const ckn_products *p, const ckn_channel *column, const chains *c,
                          int row, const double *correlation, sizes *total)
{
    const ckn_term_sum *sum = &p->columns->last.sums[column->shape];
    const int m = p->tail.length;
    const int length = p->rows.lengths[row];
    double magnitude = 0;
    double trace = 0;
    for (int a = c->newest[row] - 1; a >= 0; a = c->earlier[a] - 1) {
        magnitude += sum->magnitudes[a];
        for (int b = a; b >= 0; b = c->earlier[b] - 1)
            for (int d = abs(c->places[a].steps - c->places[b].steps) % length; d < m; d += length)
                trace += (a == b ? 1 : 2) * sum->values[a] * sum->values[b] * correlation[d];
    }

    const double weight = column->copies / p->tail.stride;
    total->squared_bound += weight * magnitude * magnitude * m / length;
    total->trace += weight * trace;
}

static sizes find_sizes(ckn_ctx *ctx, const ckn_products *p, const double *correlation)
{
    int longest = 0;
    for (int shape = 0; shape < p->columns->last.shapes; shape++)
        longest = ckn_max(longest, p->columns->last.sums[shape].count);
    const chains c = {CKN_NEW(ctx, int, p->rows.count), CKN_NEW(ctx, int, longest),
                      CKN_NEW(ctx, ckn_term_place, longest)};

    sizes total = {0};
    for (int index = 0; index < p->columns->last.list.count && ckn_proceed(ctx); index++) {
        const ckn_channel *column = &p->columns->last.list.items[index];
        const ckn_term_sum *sum = &p->columns->last.sums[column->shape];
        for (int i = 0; i < sum->count; i++) {
            c.places[i] = ckn_products_place(p, column, sum->places[i]);
            c.earlier[i] = c.newest[c.places[i].orbit];
            c.newest[c.places[i].orbit] = i + 1;
        }
        for (int i = 0; i < sum->count; i++)
            if (c.newest[c.places[i].orbit] > 0) {
                add_row_sizes(p, column, &c, c.places[i].orbit, correlation, &total);
                c.newest[c.places[i].orbit] = 0;
            }
    }
    return total;
}

/* Sets the noise and the trace. The sums of magnitudes along each orbit bound C_k for every k. */
static void measure(ckn_ctx *ctx, product_blocks *b)
{
    const ckn_products *p = b->products;
    const ckn_scope scope = ckn_scope_begin(ctx);
    const ckn_tail_correlation correlation = ckn_tail_correlation_of(ctx, &p->tail);
    const sizes total = find_sizes(ctx, p, correlation.values);
    const double rounding = ROUNDINGS_A_LAYER * (p->tail.first + 1) * DBL_EPSILON;
    b->blocks.noise = rounding * sqrt(total.squared_bound * p->tail.stride);

    if (ckn_ok(ctx))
        ckn_blocks_set_trace(&b->blocks, total.trace,
                             total.squared_bound *
                                 (rounding * correlation.values[0] + correlation.error),
                             correlation.log_unit);
    ckn_scope_end(ctx, scope);
}

/* Other parameters may give other sectors, so only an architecture that is itself moderate has its
 * numerical ranks confirmed. */
static const ckn_blocks *moderated(ckn_ctx *ctx, const ckn_blocks *self)
{
    const ckn_products *p = ((const product_blocks *)self)->products;
    const ckn_alphabet *alphabet = p->columns->algebra->alphabet;
    const bool moderate = ckn_moderate_arch(ctx, p->columns->arch, &p->tail) == p->columns->arch &&
                          ckn_moderate_alphabet(ctx, alphabet) == alphabet;
    return moderate ? self : NULL;
}

const ckn_blocks *ckn_product_blocks(ckn_ctx *ctx, const ckn_products *products)
{
    product_blocks *b = CKN_NEW(ctx, product_blocks, 1);
    if (!b || !products)
        return NULL;

    const int m = products->tail.length;
    double complex *roots = CKN_NEW(ctx, double complex, m);
    ulong *residue_roots = CKN_NEW(ctx, ulong, m);
    if (!residue_roots)
        return NULL;

    const nmod_t prime = products->columns->algebra->prime;
    const ulong root = root_of_unity(prime, m);
    for (int k = 0; k < m; k++) {
        roots[k] = ckn_root(-k, m);
        residue_roots[k] = k > 0 ? nmod_mul(residue_roots[k - 1], root, prime) : 1;
    }

    const bool exact = products->first.diagonal && products->layout.reach_proven;
    *b = (product_blocks){{.layout = products->layout,
                           .log_unit = 2 * M_LN2 * products->columns->last.exponent,
                           .factor = factor,
                           .columns = products->most_columns,
                           .generic_rank = exact ? generic_rank : NULL,
                           .moderated = moderated},
                          products,
                          roots,
                          residue_roots};
    measure(ctx, b);
    return ckn_ok(ctx) ? &b->blocks : NULL;
}

typedef struct {
    ckn_ball_blocks blocks;
    const ckn_products *products;
    acb_srcptr roots;
} ball_product_blocks;

static ckn_ball_matrix ball_factor(ckn_ctx *ctx, const ckn_ball_blocks *self, int k, int sector)
{
    const ball_product_blocks *b = (const ball_product_blocks *)self;
    const ckn_products *p = b->products;
    const slong bits = self->precision.bits;
    const int m = p->tail.length;
    const int columns = ckn_group_size(p->columns->by_sector, sector);
    const indexed_rows r = rows_of(ctx, &self->layout, k, sector);
    acb_ptr entries = ckn_complex_balls(ctx, (double)r.rows.count * columns, bits);
    arb_ptr weights = ckn_balls(ctx, 2, bits); /* of the column, and of a term */

    for (int c = 0; c < columns && ckn_ok(ctx); c++) {
        const ckn_channel *column = column_at(p, sector, c);
        const ckn_term_sum *sum = &p->columns->last.sums[column->shape];
        ckn_spend(ctx, self->precision, 3.0 * sum->count);
        arb_set_d(weights, column->copies);
        arb_div_si(weights, weights, p->tail.stride, bits);
        arb_sqrt(weights, weights, bits);
        for (int i = 0; i < sum->count; i++) {
            const ckn_term_place place = ckn_products_place(p, column, sum->places[i]);
            const int row = ckn_index_find(&r.index, (uint64_t)place.orbit);
            arb_mul(weights + 1, weights, sum->balls + i, bits);
            if (row >= 0)
                acb_addmul_arb(entries + (slong)row * columns + c,
                               b->roots + (long)k * place.steps % m, weights + 1, bits);
        }
    }

    for (int row = 0; row < r.rows.count && ckn_ok(ctx); row++) {
        acb_ptr first = entries + (slong)row * columns;
        arb_sqrt_ui(weights, (ulong)(m / p->rows.lengths[r.rows.orbits[row]]), bits);
        _acb_vec_scalar_mul_arb(first, first, columns, weights, bits);
    }
    return ckn_ok(ctx) ? (ckn_ball_matrix){r.rows.count, columns, entries} : (ckn_ball_matrix){0};
}

const ckn_ball_blocks *ckn_ball_product_blocks(ckn_ctx *ctx, const ckn_products *products)
{
    ball_product_blocks *b = CKN_NEW(ctx, ball_product_blocks, 1);
    if (!b || !products)
        return NULL;

    const ckn_precision precision = products->columns->algebra->precision;
    *b = (ball_product_blocks){
        {.layout = products->layout,
         .precision = precision,
         .gains = ckn_tail_ball_gains(ctx, products->columns->arch, &products->tail, precision),
         .factor = ball_factor,
         .columns = products->most_columns,
         .rank_assumed = products->first.rank_assumed,
         .log_rest = products->first.log_rest},
        products,
        ckn_ball_roots(ctx, products->tail.length, precision)};
    return ckn_ok(ctx) ? &b->blocks : NULL;
}
