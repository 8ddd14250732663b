#include "blocks/blocks.h"

#include <limits.h>
#include <math.h>
#include <stdlib.h>

/* In units of the noise. Values under CUTOFF are rounding, and those under CLEAR may be the last
 * visible ones of a spectrum that goes on below. From RESOLVED on they have three digits. */
enum { CUTOFF = 2, RESOLVED = 1000, CLEAR = 2000 };

void ckn_blocks_set_trace(ckn_blocks *blocks, double trace, double error, double log_unit)
{
    const double least_accuracy = 1e-6;
    blocks->trace_error = error > 0 ? error / trace : 0;
    blocks->log_trace =
        error <= least_accuracy * trace ? log(trace) + log_unit + blocks->log_unit : (double)NAN;
}

/* The values are those of the matrix that carries the noise. */
static ckn_range cut_at_rank(ckn_csvd svd, double noise, int most)
{
    const double *values = svd.values.data;
    ckn_range range = {.sigmas = values};
    while (range.rank < ckn_min(svd.values.cols, most) && values[range.rank] > CUTOFF * noise)
        range.rank++;

    range.full = range.rank == most;
    range.clear = range.rank == 0 || values[range.rank - 1] > CLEAR * noise;
    range.left = ckn_cmat_rows(svd.left, 0, range.rank);
    return range;
}

static ckn_range range_of_factor(ckn_ctx *ctx, ckn_csvd svd, double noise, int most)
{
    ckn_range range = cut_at_rank(svd, noise, most);
    double *noises = CKN_NEW(ctx, double, range.rank);
    for (int i = 0; noises && i < range.rank; i++)
        noises[i] = noise;

    range.right = ckn_cmat_rows(svd.right, 0, range.rank);
    range.noises = noises;
    range.misfit_noise = noise;
    range.unresolved = RESOLVED * noise;
    return range;
}

/* An error in C C^H acts along a direction as an error in C that is smaller by its sigma. */
static ckn_range range_of_gram(ckn_ctx *ctx, ckn_csvd eigen, double noise, int most)
{
    ckn_range range = cut_at_rank(eigen, noise, most);
    double *sigmas = eigen.values.data;
    double *noises = CKN_NEW(ctx, double, range.rank);
    for (int i = 0; noises && i < range.rank; i++) {
        sigmas[i] = sqrt(sigmas[i]);
        noises[i] = noise / sigmas[i];
    }

    range.noises = noises;
    range.misfit_noise =
        noises && range.rank > 0 ? noises[range.rank - 1] / sigmas[range.rank - 1] * sigmas[0] : 0;
    range.unresolved = sqrt(RESOLVED * noise);
    return range;
}

static double noise_on_rows(const ckn_blocks *blocks, ckn_rows rows)
{
    double largest = 1;
    for (int i = 0; blocks->row_sizes && i < rows.count; i++)
        largest = fmax(largest, blocks->row_sizes[rows.orbits[i]]);
    return blocks->noise * largest * largest;
}

static ckn_csvd eigen_of(ckn_ctx *ctx, const ckn_blocks *blocks, const ckn_alias *alias,
                         ckn_cmat gram)
{
    return blocks->images ? ckn_mirrored_eigen(ctx, &blocks->layout, blocks->images, alias->rows,
                                               alias->k, gram)
                          : ckn_ceigen_of(ctx, gram);
}

/* False, with the alias unchanged, unless the balanced matrix has full rank. */
static bool try_balancing(ckn_ctx *ctx, const ckn_blocks *blocks, ckn_cmat gram, ckn_alias *alias)
{
    const ckn_cmat balanced = ckn_cmat_new(ctx, gram.rows, gram.cols);
    double *divisors = CKN_NEW(ctx, double, gram.rows);
    if (!divisors)
        return false;

    for (int i = 0; i < gram.rows; i++)
        divisors[i] = blocks->row_sizes[alias->rows.orbits[i]];
    for (int i = 0; i < gram.rows; i++)
        for (int j = 0; j < gram.cols; j++)
            CKN_AT(balanced, i, j) = CKN_AT(gram, i, j) / (divisors[i] * divisors[j]);

    const ckn_range range =
        range_of_gram(ctx, eigen_of(ctx, blocks, alias, balanced), blocks->noise, gram.rows);
    if (range.full) {
        alias->range = range;
        alias->divisors = divisors;
    }
    return range.full;
}

static void confirm_by_generic_rank(ckn_ctx *ctx, const ckn_blocks *blocks, const int *frequencies,
                                    int count, int sector, ckn_range *range)
{
    if (!range->full && blocks->generic_rank && ckn_ok(ctx))
        range->full =
            range->rank == blocks->generic_rank(ctx, blocks, frequencies, count, sector, NULL);
}

static void factorise_alias(ckn_ctx *ctx, const ckn_blocks *blocks, int sector, ckn_balance balance,
                            ckn_alias *alias)
{
    const ckn_layout *layout = &blocks->layout;
    alias->rows = ckn_block_rows(ctx, layout, alias->k, sector);
    const int most_rows = layout->orbits_omitted ? INT_MAX : layout->orbits;
    const int rows = layout->reach_proven ? alias->rows.count : most_rows;
    const int most = ckn_most_rank(layout, sector, &alias->k, 1, rows);
    if (isinf(alias->gain.log_size) || most == 0) {
        alias->range = (ckn_range){.full = true, .clear = true};
        return;
    }
    if (!blocks->gram) {
        const ckn_cmat factor = blocks->factor(ctx, blocks, alias->k, sector);
        alias->range = range_of_factor(ctx, ckn_csvd_of(ctx, factor), blocks->noise, most);
        confirm_by_generic_rank(ctx, blocks, &alias->k, 1, sector, &alias->range);
        return;
    }

    const ckn_cmat gram = blocks->gram(ctx, blocks, alias->k, alias->k, sector);
    const double noise = noise_on_rows(blocks, alias->rows);
    const bool may_balance = balance == CKN_ROWS_BALANCED && layout->tail->stride == 1 &&
                             most == rows && noise > blocks->noise;
    if (!may_balance || !try_balancing(ctx, blocks, gram, alias))
        alias->range = range_of_gram(ctx, eigen_of(ctx, blocks, alias, gram), noise, most);
}

/* The aliases' factors, each in the basis of its own range. */
static ckn_cmat stacked_factors(ckn_ctx *ctx, const ckn_blocks *blocks, const ckn_block *block)
{
    ckn_cmat stack = {0};
    for (const ckn_alias *a = block->aliases; a < block->aliases + block->count; a++) {
        if (a->range.rank == 0)
            continue;
        const ckn_scope scope = ckn_scope_begin(ctx);
        const ckn_cmat factor = blocks->factor(ctx, blocks, a->k, block->id.sector);
        if (!stack.data)
            stack = ckn_cmat_new(ctx, block->rows, factor.cols);
        ckn_cmat_put(stack, a->first, 0, 1, ckn_cmul(ctx, a->range.left, factor));
        ckn_scope_keep_block(ctx, scope, stack.data);
    }
    if (!ckn_ok(ctx))
        return (ckn_cmat){0};

    const ckn_tail *tail = blocks->layout.tail;
    const bool real = blocks->images && ckn_tail_offsets(tail) == 1 && tail->copies[0] > 0;
    for (int i = 0; real && i < stack.rows * stack.cols; i++)
        stack.data[i] = creal(stack.data[i]);
    return stack;
}

/* The same for their Gram matrices with each other. */
static ckn_cmat joint_gram(ckn_ctx *ctx, const ckn_blocks *blocks, const ckn_block *block)
{
    const ckn_cmat joint = ckn_cmat_new(ctx, block->rows, block->rows);
    const ckn_alias *end = block->aliases + block->count;
    for (const ckn_alias *a = block->aliases; a < end; a++)
        for (const ckn_alias *b = block->aliases; a->range.rank > 0 && b < end; b++) {
            if (b->range.rank == 0)
                continue;
            const ckn_scope scope = ckn_scope_begin(ctx);
            const ckn_cmat gram = blocks->gram(ctx, blocks, a->k, b->k, block->id.sector);
            ckn_cmat_put(joint, a->first, b->first, 1,
                         ckn_cmul_nh(ctx, ckn_cmul(ctx, a->range.left, gram), b->range.left));
            ckn_scope_end(ctx, scope);
        }
    return joint;
}

static ckn_range joint_range(ckn_ctx *ctx, const ckn_blocks *blocks, const ckn_block *block)
{
    const int sector = block->id.sector;
    const int most =
        ckn_most_rank(&blocks->layout, sector, block->frequencies, block->live, block->rows);
    double noise = 0;
    for (int a = 0; a < block->live; a++)
        noise = fmax(noise, noise_on_rows(blocks, block->aliases[a].rows));

    if (!blocks->factor)
        return range_of_gram(ctx, ckn_ceigen_of(ctx, joint_gram(ctx, blocks, block)), noise, most);
    const ckn_csvd svd = ckn_csvd_of(ctx, stacked_factors(ctx, blocks, block));
    if (!blocks->gram) {
        ckn_range range = range_of_factor(ctx, svd, noise, most);
        confirm_by_generic_rank(ctx, blocks, block->frequencies, block->live, sector, &range);
        return range;
    }

    for (int i = 0; i < svd.values.cols; i++)
        svd.values.data[i] *= svd.values.data[i];
    return range_of_gram(ctx, svd, noise, most);
}

static int by_strength(const void *first, const void *second)
{
    const ckn_alias *a = first;
    const ckn_alias *b = second;
    if (a->gain.log_size != b->gain.log_size)
        return a->gain.log_size > b->gain.log_size ? -1 : 1;
    return a->k - b->k;
}

ckn_block ckn_block_factorise(ckn_ctx *ctx, const ckn_blocks *blocks, int index,
                              ckn_balance balance)
{
    const ckn_tail *tail = blocks->layout.tail;
    ckn_block block = {.id = ckn_block_at(&blocks->layout, index),
                       .aliases = CKN_NEW(ctx, ckn_alias, tail->stride),
                       .frequencies = CKN_NEW(ctx, int, tail->stride)};
    if (!block.aliases || !block.frequencies)
        return (ckn_block){0};

    for (int k = block.id.j; k < tail->length; k += ckn_tail_outputs(tail))
        block.aliases[block.count++] = (ckn_alias){.k = k, .gain = tail->gains[k]};
    qsort(block.aliases, (size_t)block.count, sizeof *block.aliases, by_strength);

    const ckn_alias *largest = block.aliases;
    for (ckn_alias *alias = block.aliases; alias < block.aliases + block.count; alias++) {
        factorise_alias(ctx, blocks, block.id.sector, balance, alias);
        if (!isinf(alias->gain.log_size))
            block.frequencies[block.live++] = alias->k;
        alias->first = block.rows;
        block.rows += alias->range.rank;
        largest = alias->range.rank > largest->range.rank ? alias : largest;
    }

    if (largest->range.rank < block.rows) {
        block.joint = joint_range(ctx, blocks, &block);
    } else { /* one alias, already diagonal in its own basis */
        block.joint = largest->range;
        block.joint.left = (ckn_cmat){0};
        block.joint.full = true;
    }
    block.ranks = block.rows + block.joint.rank;
    return ckn_ok(ctx) ? block : (ckn_block){0};
}

bool ckn_block_is_full(const ckn_block *block)
{
    bool full = block->joint.full;
    for (int i = 0; i < block->count; i++)
        full &= block->aliases[i].range.full;
    return full;
}

bool ckn_block_is_clear(const ckn_block *block)
{
    bool clear = block->joint.clear || block->joint.full;
    for (int i = 0; i < block->count; i++)
        clear &= block->aliases[i].range.clear || block->aliases[i].range.full;
    return clear;
}

double ckn_block_bytes(const ckn_blocks *blocks)
{
    enum { COPIES = 8 }; /* the matrix, its vectors, LAPACK's workspace and the solution's maps */
    const ckn_layout *layout = &blocks->layout;
    const double rank = ckn_largest_rank(layout);
    const double rows = ckn_largest_sector(layout);
    const double joint = layout->tail->stride * fmin(rows, rank);
    const double entries =
        fmax(rows * (blocks->gram ? rows : rank), joint * (blocks->factor ? rank : joint));
    return COPIES * (double)sizeof(double complex) * entries;
}

double ckn_blocks_seconds(const ckn_blocks *blocks, const int *indices, int count)
{
    const double for_each_step = 5e-10; /* where an m × r matrix takes m r² steps */
    const ckn_layout *layout = &blocks->layout;
    const int stride = layout->tail->stride;
    const double most_rank = ckn_largest_rank(layout);
    double steps = 0;
    for (int i = 0; i < count; i++) {
        const double rows =
            ckn_group_size(layout->by_sector, ckn_block_at(layout, indices[i]).sector);
        const double rank = fmin(rows, most_rank);
        const double joint = stride > 1 ? fmin(stride * rank, most_rank) : 0;
        const double width = blocks->gram ? rows : fmin(rows, blocks->columns);
        steps += stride * (rows * width * width + 2 * rank * joint * joint);
    }
    return for_each_step * steps;
}

ckn_cmat ckn_weighted_basis(ckn_ctx *ctx, const ckn_block *block)
{
    const ckn_cmat basis = ckn_cmat_adjoint(ctx, block->joint.left);
    for (const ckn_alias *a = block->aliases; basis.data && a < block->aliases + block->count;
         a++) {
        const ckn_cmat rows = ckn_cmat_rows(basis, a->first, a->range.rank);
        const double ratio =
            fmax(a->gain.log_size - block->aliases->gain.log_size, CKN_LOG_WEAKEST);
        ckn_cmat_put(rows, 0, 0, exp(ratio), rows);
    }
    return basis;
}
