#include "norm/blocks.h"

#include <math.h>
#include <stdlib.h>

/* Values under CUTOFF times the noise are rounding; those under CLEAR times the noise may be the
 * last visible ones of a spectrum that goes on below. */
enum { CUTOFF = 2, CLEAR = 2000 };

ckn_rows ckn_block_rows(ckn_ctx *ctx, const ckn_blocks *blocks, int k)
{
    ckn_rows rows = {0, CKN_NEW(ctx, int, blocks->orbits->count)};
    for (int o = 0; rows.orbits && o < blocks->orbits->count; o++)
        if ((!blocks->reached || blocks->reached[o]) && ckn_orbit_has(blocks->orbits, o, k))
            rows.orbits[rows.count++] = o;
    return rows;
}

double ckn_block_sigma(const ckn_blocks *blocks, double value)
{
    return blocks->gram ? sqrt(value) : value;
}

static ckn_range range_of(ckn_ctx *ctx, const ckn_blocks *blocks, ckn_cmat matrix, int most)
{
    ckn_range range = {.svd = (blocks->gram ? ckn_ceigen_of : ckn_csvd_of)(ctx, matrix)};
    const ckn_mat values = range.svd.values;
    while (range.rank < ckn_min(values.cols, most) &&
           values.data[range.rank] > CUTOFF * blocks->noise)
        range.rank++;
    range.certain = range.full = range.rank == most;
    range.clear = range.rank == 0 || values.data[range.rank - 1] > CLEAR * blocks->noise;
    range.svd.left = ckn_cmat_rows(range.svd.left, 0, range.rank);
    range.svd.right = ckn_cmat_rows(range.svd.right, 0, range.rank);
    return range;
}

static int by_strength(const void *first, const void *second)
{
    const ckn_alias *a = first;
    const ckn_alias *b = second;
    if (a->gain.log_size != b->gain.log_size)
        return a->gain.log_size > b->gain.log_size ? -1 : 1;
    return a->k - b->k;
}

static void factorise_alias(ckn_ctx *ctx, const ckn_blocks *blocks, ckn_alias *alias)
{
    alias->rows = ckn_block_rows(ctx, blocks, alias->k);
    if (isinf(alias->gain.log_size)) {
        alias->range = (ckn_range){.full = true, .clear = true, .certain = true};
        return;
    }
    const int rows = blocks->reach_proven ? alias->rows.count : blocks->orbits->count;
    alias->range = range_of(ctx, blocks, blocks->matrix(ctx, blocks, alias->k, alias->k),
                            blocks->gram ? rows : ckn_min(rows, blocks->most_rank));
}

/* The aliases' matrices, each in the basis of its own range. */
static ckn_cmat joint_matrix(ckn_ctx *ctx, const ckn_blocks *blocks, const ckn_block *block)
{
    const ckn_cmat joint =
        ckn_cmat_new(ctx, block->rows, blocks->gram ? block->rows : blocks->columns);
    for (const ckn_alias *a = block->aliases; a < block->aliases + block->count; a++)
        for (int i = 0; a->range.rank > 0 && i < (blocks->gram ? block->count : 1); i++) {
            const ckn_alias *b = blocks->gram ? &block->aliases[i] : a;
            const ckn_scope scope = ckn_scope_begin(ctx);
            if (b->range.rank > 0) {
                ckn_cmat part =
                    ckn_cmul(ctx, a->range.svd.left, blocks->matrix(ctx, blocks, a->k, b->k));
                if (blocks->gram)
                    part = ckn_cmul_nh(ctx, part, b->range.svd.left);
                ckn_cmat_put(joint, a->first, blocks->gram ? b->first : 0, 1, part);
            }
            ckn_scope_end(ctx, scope);
        }
    return joint;
}

ckn_block ckn_block_factorise(ckn_ctx *ctx, const ckn_blocks *blocks, int j)
{
    ckn_block block = {.aliases = CKN_NEW(ctx, ckn_alias, blocks ? blocks->tail->stride : 0)};
    if (!block.aliases || !blocks)
        return (ckn_block){0};
    const ckn_tail *tail = blocks->tail;
    for (int k = j; k < tail->length; k += tail->length / tail->stride)
        block.aliases[block.count++] = (ckn_alias){.k = k, .gain = tail->gains[k]};
    qsort(block.aliases, (size_t)block.count, sizeof *block.aliases, by_strength);
    const ckn_alias *largest = block.aliases;
    for (ckn_alias *alias = block.aliases; alias < block.aliases + block.count; alias++) {
        factorise_alias(ctx, blocks, alias);
        alias->first = block.rows;
        block.rows += alias->range.rank;
        largest = alias->range.rank > largest->range.rank ? alias : largest;
    }
    if (largest->range.rank < block.rows) {
        block.joint = range_of(ctx, blocks, joint_matrix(ctx, blocks, &block),
                               blocks->gram ? block.rows : ckn_min(block.rows, blocks->columns));
    } else { /* one alias, already diagonal in its own basis: its `left` stands for the identity */
        block.joint = largest->range;
        block.joint.svd.left = (ckn_cmat){0};
        block.joint.certain = block.joint.full = true;
    }
    return ckn_ok(ctx) ? block : (ckn_block){0};
}

bool ckn_block_is_certain(const ckn_block *block)
{
    bool certain = block->joint.certain;
    for (int i = 0; i < block->count; i++)
        certain &= block->aliases[i].range.certain;
    return certain;
}

static void confirm(ckn_range *range, const ckn_range *tamed)
{
    range->certain |= (tamed->clear || tamed->full) && tamed->rank == range->rank;
}

void ckn_block_confirm(ckn_block *block, const ckn_block *tamed)
{
    for (int i = 0; i < ckn_min(block->count, tamed->count); i++)
        confirm(&block->aliases[i].range, &tamed->aliases[i].range);
    confirm(&block->joint, &tamed->joint);
}
