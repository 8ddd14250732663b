#include "solve/solve_block.h"
#include "solve/bound.h"
#include "solve/membership.h"

#include <math.h>

/* What coefficients under the level may leave outside a range. */
static ckn_residual residual_of_zeroed(const ckn_solver *s, const ckn_alias *alias)
{
    for (int i = 0; i < alias->rows.count; i++) {
        const long index = ckn_target_index(s->target->shape, alias->rows.orbits[i], alias->k);
        if (index >= 0 && !ckn_target_vanishes(s->target, index))
            return CKN_RESIDUAL_UNCHECKED;
    }
    return CKN_RESIDUAL_ROUNDING;
}

static ckn_share project(ckn_ctx *ctx, const ckn_solver *s, const ckn_working *w,
                         const ckn_alias *alias)
{
    const ckn_range *range = &alias->range;
    const int twins = w->block->id.twins;
    const ckn_share nothing = {.y = ckn_cmat_new(ctx, range->rank, 1),
                               .zeroed =
                                   ckn_target_touches(s->target->shape, alias->rows, alias->k),
                               .log_gain = alias->gain.log_size};
    const ckn_cmat b = ckn_target_on(ctx, s->target, alias->rows, alias->k);
    ckn_cmat_put(b, 0, 0, alias->gain.phase, b);
    const double size = ckn_cmat_norm(b);
    w->tally->energy += twins * size * size;
    if (size <= w->level) {
        w->tally->zeroed += size > 0 ? twins : 0;
        w->tally->vanished += size == 0 && nothing.zeroed ? twins : 0;
        if (nothing.zeroed && range->rank < b.rows)
            ckn_tally_residual(w->tally, residual_of_zeroed(s, alias));
        w->tally->projection_ignored |= nothing.zeroed && range->rank > 0;
        return nothing;
    }
    if (isinf(alias->gain.log_size)) {
        ckn_judge(w, CKN_MISS_ZERO, alias->k, size, w->level, true);
        return nothing;
    }

    for (int i = 0; alias->divisors && i < b.rows; i++)
        b.data[i] /= alias->divisors[i];
    ckn_share share = {.y = ckn_cmul(ctx, range->left, b), .log_gain = alias->gain.log_size};
    share.size = ckn_cmat_norm(share.y);
    const double rest =
        range->rank > 0 ? ckn_cmat_distance(b, ckn_cmul_hn(ctx, range->left, share.y)) : size;
    if (range->rank < b.rows)
        ckn_judge(w, CKN_MISS_SHAPE, alias->k, rest, ckn_residual_error(w, range, share.y),
                  range->full);

    /* Rows that were left out as negligible are conditions on f all the same. */
    if (!s->blocks->layout.reach_proven && range->rank == b.rows)
        ckn_tally_residual(w->tally, CKN_RESIDUAL_UNCHECKED);

    w->tally->rank_unproven |= !range->full;
    w->tally->directions_hidden |= alias->gain.error >= 1;
    const double omitted =
        s->blocks->layout.reach_proven ? 0 : CKN_NEGLIGIBLE_ROW * s->beyond_reach[alias->k];
    const bool orthogonal = ckn_bound_share(w, alias, rest + omitted, &share);
    w->tally->projection_ignored |= orthogonal && range->rank > 0;
    return orthogonal ? nothing : share;
}

/* Where every y can be met, the gains do not enter. Otherwise they weigh the misfits, and the
 * shares' gains are set to the ratios that were used. */
static void find_map(ckn_ctx *ctx, ckn_working *w)
{
    const ckn_block *block = w->block;
    const double top = block->aliases->gain.log_size;
    const ckn_scope scope = ckn_scope_begin(ctx);
    if (!block->joint.left.data)
        w->map = ckn_cmat_from(ctx, ckn_mat_identity(ctx, block->rows));
    else if (w->onto)
        w->map = ckn_cmat_adjoint(ctx, block->joint.left);
    else
        w->map = ckn_cmat_adjoint(ctx, ckn_cinverse(ctx, ckn_weighted_basis(ctx, block)));
    w->map = ckn_cmat_keep(ctx, scope, w->map);

    for (int i = 0; !w->onto && w->map.data && i < block->count; i++) {
        const ckn_cmat rows =
            ckn_cmat_rows(w->map, block->aliases[i].first, block->aliases[i].range.rank);
        w->shares[i].log_gain = fmax(w->shares[i].log_gain, top + CKN_LOG_WEAKEST);
        ckn_cmat_put(rows, 0, 0, exp(w->shares[i].log_gain - top), rows);
    }
    w->stable = w->onto || ckn_map_is_stable(w);

    for (int i = 0; w->map.data && i < w->map.rows * w->map.cols; i++)
        w->map.data[i] /= block->joint.sigmas[i % w->map.cols];
}

/* x = map^H (y / gain) */
static void find_solution(ckn_ctx *ctx, ckn_working *w)
{
    const ckn_block *block = w->block;
    const ckn_cmat ungained = ckn_cmat_new(ctx, block->rows, 1);
    for (int i = 0; i < block->count; i++)
        if (w->shares[i].size > 0)
            ckn_cmat_put(ungained, block->aliases[i].first, 0,
                         exp(-w->shares[i].log_gain - w->log_scale), w->shares[i].y);
    w->x = ckn_cmul_hn(ctx, w->map, ungained);
}

/* Returns how far the misfit can move x. */
static double judge_aliasing(ckn_ctx *ctx, const ckn_working *w)
{
    const ckn_block *block = w->block;
    const ckn_cmat image = ckn_cmat_new(ctx, w->x.rows, 1);
    for (int i = 0; i < image.rows; i++)
        image.data[i] = block->joint.sigmas[i] * w->x.data[i];
    const ckn_cmat fit = ckn_cmul(ctx, ckn_weighted_basis(ctx, block), image);

    const ckn_misfit misfit = ckn_bound_misfit(w, fit);
    ckn_judge(w, CKN_MISS_ALIASING, block->id.j, misfit.residual, misfit.error,
              w->stable && ckn_block_is_full(block));
    if (ckn_cmat_norm(fit) <= misfit.error && misfit.residual > CKN_PROOF * misfit.error) {
        ckn_cmat_put(w->x, 0, 0, 0, w->x); /* orthogonal, as in project */
        w->tally->projection_ignored = true;
    }
    return misfit.drift;
}

static void keep_dual(ckn_ctx *ctx, const ckn_solver *s, const ckn_working *w, int index)
{
    const ckn_block *block = w->block;
    const double log_length = log(ckn_cmat_norm(w->x));
    for (int a = 0; a < block->count; a++) {
        const ckn_alias *alias = &block->aliases[a];
        if (alias->range.rank == 0)
            continue;

        const double log_gain = w->shares[a].log_gain;
        const ckn_cmat dual = ckn_cmul_hn(ctx, alias->range.left,
                                          ckn_cmat_rows(w->dual, alias->first, alias->range.rank));
        const double to_share =
            w->shares[a].size > 0 ? exp(-log_gain - w->log_scale - 2 * log_length) : 0;
        *ckn_dual_scale(s->solution, index, alias->k) = w->log_scale - log_gain;
        for (int i = 0; i < dual.rows; i++) {
            const int orbit = alias->rows.orbits[i];
            const double complex value =
                dual.data[i] * conj(alias->gain.phase) / (alias->divisors ? alias->divisors[i] : 1);
            *ckn_dual_at(s->solution, alias->k, orbit) = value;
            CKN_AT(s->solution->costs, block->id.j, orbit) +=
                to_share * creal(conj(ckn_target_at(s->target, orbit, alias->k)) * value);
        }
    }
}

static void solve_shares(ckn_ctx *ctx, const ckn_solver *s, ckn_working *w, int index)
{
    const ckn_block *block = w->block;
    const bool empty = isinf(w->log_scale);
    if (empty || !w->onto)
        w->log_scale = -block->aliases->gain.log_size;

    find_map(ctx, w);
    find_solution(ctx, w);
    const double drift = w->onto || empty ? 0 : judge_aliasing(ctx, w);
    w->dual = ckn_cmul(ctx, w->map, w->x);
    ckn_bound_norm(w, drift);
    if (empty)
        return;

    const double length = ckn_cmat_norm(w->x);
    w->tally->directions_hidden |= !w->stable;
    w->tally->rank_unproven |= !ckn_block_is_full(block);
    ckn_tally_add(&w->tally->log_norm, block->id, 2 * (log(length) + w->log_scale));
    if (length > 0 && s->solution->wanted.dual)
        keep_dual(ctx, s, w, index);
    if (length > 0 && s->solution->wanted.primal) {
        const ckn_cmat columns = ckn_cmul_hn(ctx, block->joint.right, w->x);
        for (int c = 0; c < columns.rows; c++)
            CKN_AT(s->solution->primal, index, c) = columns.data[c] / length;
    }
}

static void keep_modes(ckn_ctx *ctx, const ckn_solver *s, ckn_block block, int index)
{
    if (block.aliases[0].divisors)
        block = ckn_block_factorise(ctx, s->blocks, index, CKN_ROWS_AS_THEY_ARE);
    if (!ckn_ok(ctx))
        return;

    const ckn_scope scope = ckn_scope_begin(ctx);
    ckn_block_modes modes = ckn_modes_of_block(ctx, &block);
    const ckn_cmat coefficients = ckn_cmat_new(ctx, modes.vectors.cols, 1);
    for (int i = 0; i < coefficients.rows; i++)
        coefficients.data[i] = ckn_target_at(s->target, modes.orbits[i], modes.frequencies[i]);
    modes.resolved &= ckn_block_is_full(&block);
    ckn_solution_keep_modes(ctx, s->solution, index, &modes, coefficients);
    ckn_scope_end(ctx, scope);
}

void ckn_solve_block(ckn_ctx *ctx, const ckn_solver *s, int index)
{
    const ckn_wanted wanted = s->solution->wanted;
    const ckn_block block = ckn_block_factorise(
        ctx, s->blocks, index, wanted.every_block ? CKN_ROWS_AS_THEY_ARE : CKN_ROWS_BALANCED);
    ckn_working w = {.blocks = s->blocks,
                     .block = &block,
                     .level = s->target->level,
                     .tally = &s->solution->tallies[index],
                     .shares = CKN_NEW(ctx, ckn_share, block.count),
                     .y = ckn_cmat_new(ctx, block.rows, 1),
                     .onto = block.joint.rank == block.rows,
                     .log_scale = CKN_LOG_ZERO};
    w.tally->ranks = block.ranks;
    w.tally->ranks_full = ckn_block_is_full(&block);

    for (int i = 0; ckn_ok(ctx) && i < block.count; i++) {
        w.shares[i] = project(ctx, s, &w, &block.aliases[i]);
        ckn_cmat_put(w.y, block.aliases[i].first, 0, 1, w.shares[i].y);
        w.tally->zeroed_at_unproven_rank |=
            w.shares[i].zeroed && isfinite(w.shares[i].log_gain) && !w.tally->ranks_full;
        if (w.shares[i].size > 0)
            w.log_scale = fmax(w.log_scale, log(w.shares[i].size) - w.shares[i].log_gain);
    }
    if (!ckn_ok(ctx) || !block.aliases)
        return;

    if (wanted.modes &&
        (wanted.every_block || wanted.idle_modes || w.tally->energy > w.level * w.level))
        keep_modes(ctx, s, block, index);
    if (block.rows > 0 && (!wanted.every_block || (wanted.distance && !w.onto)))
        solve_shares(ctx, s, &w, index);
    if (w.tally->residual != CKN_RESIDUAL_ROUNDING && w.tally->residual != CKN_RESIDUAL_UNCHECKED)
        return;

    const ckn_residual proven = ckn_residual_by_structure(ctx, s->blocks, s->target, &block);
    if (proven < w.tally->residual) {
        w.tally->residual = proven;
        w.tally->log_residual = CKN_LOG_ZERO;
    }
}
