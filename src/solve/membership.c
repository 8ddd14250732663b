#include "solve/membership.h"
#include "blocks/terms.h"

/* Every kernel is homogeneous, so every member is 0 on the signal of zeros. That is one condition
 * on the block of the constant term, and where its rank is 1 short, the only one. */
static bool meets_the_only_condition(const ckn_layout *layout, const ckn_target *target,
                                     const ckn_block *block)
{
    if (!target->vanishes_at_zero || !layout->terms || !layout->reach_proven)
        return false;

    int rows = 0;
    bool has_constant = false;
    for (const ckn_alias *a = block->aliases; a < block->aliases + block->live; a++)
        for (int i = 0; i < a->rows.count; i++, rows++)
            has_constant |= layout->terms->leaders[a->rows.orbits[i]].count == 0;
    return has_constant && block->joint.rank == rows - 1;
}

/* Where leaving out the rows that the target may use lowers the rank by their number, each of them
 * is in the range by itself. */
static bool holds_every_row_used(ckn_ctx *ctx, const ckn_blocks *blocks, ckn_target_shape shape,
                                 const ckn_block *block)
{
    if (!blocks->generic_rank || !ckn_block_is_full(block))
        return false;

    const int sector = block->id.sector;
    const double rows = (double)block->live * ckn_group_size(blocks->layout.by_sector, sector);
    bool *used = CKN_NEW(ctx, bool, rows);
    int rest = block->joint.rank;
    int row = 0;
    for (const ckn_alias *a = block->aliases; used && a < block->aliases + block->live; a++)
        for (int i = 0; i < a->rows.count; i++, row++) {
            used[row] = ckn_target_index(shape, a->rows.orbits[i], a->k) >= 0;
            rest -= used[row];
        }
    return used && rest >= 0 &&
           blocks->generic_rank(ctx, blocks, block->frequencies, block->live, sector, used) == rest;
}

/* For a target that is linear, but for terms that more precision would not tell from 0. Beside the
 * constant term, a sample brings its mean, so the target must be known to have no other constant.
 */
static ckn_residual residual_of_linear(const ckn_layout *layout, const ckn_target *target,
                                       const ckn_alias *alias)
{
    ckn_residual residual = CKN_RESIDUAL_ZERO;
    for (int i = 0; i < alias->rows.count; i++) {
        const int orbit = alias->rows.orbits[i];
        const long index = ckn_target_index(target->shape, orbit, alias->k);
        const int degree = ckn_term_degree(&layout->terms->leaders[orbit]);
        if (degree == 0 && !target->vanishes_at_zero)
            return CKN_RESIDUAL_UNCHECKED;
        if (index < 0 || degree <= 1)
            continue;
        if (!ckn_target_vanishes(target, index))
            return CKN_RESIDUAL_UNCHECKED;
        residual = CKN_RESIDUAL_ROUNDING;
    }
    return residual;
}

ckn_residual ckn_residual_by_structure(ckn_ctx *ctx, const ckn_blocks *blocks,
                                       const ckn_target *target, const ckn_block *block)
{
    for (int a = block->live; a < block->count; a++)
        if (ckn_target_touches(target->shape, block->aliases[a].rows, block->aliases[a].k))
            return CKN_RESIDUAL_UNCHECKED;
    if (meets_the_only_condition(&blocks->layout, target, block) ||
        holds_every_row_used(ctx, blocks, target->shape, block))
        return CKN_RESIDUAL_ZERO;
    return blocks->holds_samples ? residual_of_linear(&blocks->layout, target, block->aliases)
                                 : CKN_RESIDUAL_UNCHECKED;
}
