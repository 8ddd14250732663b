#include "solve/solve.h"
#include "base/parallel.h"
#include "blocks/terms.h"
#include "solve/bound.h"

typedef struct {
    ckn_job job;
    const ckn_blocks *blocks;
    const ckn_target *target;
    const bool *outside; /* for each row of the target */
    ckn_solution *solution;
    const int *indices; /* of the blocks that are factorised, one for each piece */
} solver;

/* The norm of the target's part at one frequency that no row of any block holds. */
static double size_beyond_reach(const solver *s, int k)
{
    const ckn_cmat spectrum = s->target->spectrum;
    double size = 0;
    for (int row = 0; k < spectrum.cols && row < spectrum.rows; row++)
        if (s->outside[row] && CKN_AT(spectrum, row, k) != 0)
            size = hypot(size, cabs(CKN_AT(spectrum, row, k)));
    return size;
}

static bool has_rows_outside(const solver *s)
{
    bool found = false;
    for (int row = 0; s->outside && row < s->target->shape.rows; row++)
        found |= s->outside[row];
    return found;
}

/* For the blocks of one frequency j, which start at this index; it goes to the first one's tally.
 * Where rows were left out as negligible, they could reach f through a direction that is hidden. */
static void judge_reach(const solver *s, int index)
{
    const ckn_layout *layout = &s->blocks->layout;
    ckn_tally *tally = &s->solution->tallies[index];
    bool full = true;
    for (int sector = 0; sector < layout->sectors; sector++)
        full &= tally[sector].ranks_full;

    const ckn_block block = {.id = ckn_block_at(layout, index)};
    const ckn_working w = {
        .blocks = s->blocks, .block = &block, .level = s->target->level, .tally = tally};
    const ckn_unreached_part part = s->target->unreached;
    for (int k = block.id.j; k < s->target->shape.frequencies;
         k += ckn_tail_outputs(layout->tail)) {
        const double size = size_beyond_reach(s, k);
        tally->energy += block.id.twins * size * size;
        if (size > w.level) {
            ckn_judge(&w, CKN_MISS_REACH, k, size, w.level, layout->reach_proven || full);
            tally->projection_ignored |= !layout->reach_proven;
            continue;
        }

        if (part == CKN_UNREACHED_ROUNDING)
            ckn_tally_residual(tally, CKN_RESIDUAL_ROUNDING);
        else if (part == CKN_UNREACHED_SUSPECT || size > 0)
            ckn_tally_residual(tally, CKN_RESIDUAL_UNCHECKED);
    }
}

/* The target's coefficients, with the gain's phase taken out. */
static ckn_cmat gather(ckn_ctx *ctx, const solver *s, const ckn_alias *alias)
{
    const ckn_cmat b = ckn_cmat_new(ctx, alias->rows.count, 1);
    for (int i = 0; i < b.rows; i++)
        b.data[i] = ckn_target_at(s->target, alias->rows.orbits[i], alias->k) * alias->gain.phase;
    return b;
}

static bool is_surely_zero(const solver *s, const ckn_alias *alias)
{
    bool zero = true;
    for (int i = 0; i < alias->rows.count; i++)
        zero &= ckn_target_index(s->target->shape, alias->rows.orbits[i], alias->k) < 0;
    return zero;
}

/* What coefficients under the level may leave outside a range. */
static ckn_residual residual_of_zeroed(const solver *s, const ckn_alias *alias)
{
    const ckn_target_shape shape = s->target->shape;
    for (int i = 0; i < alias->rows.count; i++) {
        const long index = ckn_target_index(shape, alias->rows.orbits[i], alias->k);
        if (index >= 0 &&
            !(s->target->vanishing && s->target->vanishing[index / shape.frequencies]))
            return CKN_RESIDUAL_UNCHECKED;
    }
    return CKN_RESIDUAL_ROUNDING;
}

static ckn_share project(ckn_ctx *ctx, const solver *s, const ckn_working *w,
                         const ckn_alias *alias)
{
    const ckn_range *range = &alias->range;
    const int twins = w->block->id.twins;
    const ckn_share nothing = {.y = ckn_cmat_new(ctx, range->rank, 1),
                               .zeroed = !is_surely_zero(s, alias),
                               .log_gain = alias->gain.log_size};
    const ckn_cmat b = gather(ctx, s, alias);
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
        s->blocks->layout.reach_proven ? 0 : CKN_NEGLIGIBLE_ROW * size_beyond_reach(s, alias->k);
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

static void keep_dual(ckn_ctx *ctx, const solver *s, const ckn_working *w, int index)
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

static void solve_shares(ckn_ctx *ctx, const solver *s, ckn_working *w, int index)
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

/* A proof of membership that needs no precision: where leaving out the rows that the target may use
 * lowers the rank by their number, each of them is in the range by itself. */
static bool holds_every_row_used(ckn_ctx *ctx, const solver *s, const ckn_block *block)
{
    if (!s->blocks->generic_rank || !ckn_block_is_full(block))
        return false;

    int *live = CKN_NEW(ctx, int, block->count);
    bool *used = CKN_NEW(
        ctx, bool,
        (double)block->count *ckn_group_size(s->blocks->layout.by_sector, block->id.sector));
    int count = 0;
    int rest = block->joint.rank;
    for (int a = 0, row = 0; ckn_ok(ctx) && a < block->count; a++) {
        const ckn_alias *alias = &block->aliases[a];
        if (isinf(alias->gain.log_size)) {
            if (!is_surely_zero(s, alias))
                return false;
            continue;
        }

        live[count++] = alias->k;
        for (int i = 0; i < alias->rows.count; i++, row++) {
            used[row] = ckn_target_index(s->target->shape, alias->rows.orbits[i], alias->k) >= 0;
            rest -= used[row];
        }
    }
    return ckn_ok(ctx) && rest >= 0 &&
           s->blocks->generic_rank(ctx, s->blocks, live, count, block->id.sector, used) == rest;
}

/* Another: every kernel is homogeneous, so every member is 0 on the signal of zeros. That is one
 * condition on the block of the constant term, and where its rank is 1 short, the only one. */
static bool meets_the_only_condition(const solver *s, const ckn_block *block)
{
    const ckn_layout *layout = &s->blocks->layout;
    if (!s->target->vanishes_at_zero || !layout->terms || !layout->reach_proven)
        return false;

    int rows = 0;
    bool has_constant = false;
    for (const ckn_alias *a = block->aliases; a < block->aliases + block->count; a++) {
        if (isinf(a->gain.log_size)) {
            if (!is_surely_zero(s, a))
                return false;
            continue;
        }

        rows += a->rows.count;
        for (int i = 0; i < a->rows.count; i++)
            has_constant |= layout->terms->leaders[a->rows.orbits[i]].count == 0;
    }
    return has_constant && block->joint.rank == rows - 1;
}

static void keep_modes(ckn_ctx *ctx, const solver *s, ckn_block block, int index)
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

static void solve_block(ckn_ctx *ctx, const ckn_job *self, int piece)
{
    const solver *s = (const solver *)self;
    const int index = s->indices[piece];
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
            w.shares[i].zeroed && isfinite(w.shares[i].log_gain) && !ckn_block_is_full(&block);
        if (w.shares[i].size > 0)
            w.log_scale = fmax(w.log_scale, log(w.shares[i].size) - w.shares[i].log_gain);
    }
    if (!ckn_ok(ctx) || !block.aliases)
        return;

    if (wanted.modes &&
        (wanted.every_block || wanted.idle_modes || w.tally->energy > w.level * w.level))
        keep_modes(ctx, s, block, index);
    if (block.rows > 0 && !wanted.every_block)
        solve_shares(ctx, s, &w, index);
    if ((w.tally->residual == CKN_RESIDUAL_ROUNDING ||
         w.tally->residual == CKN_RESIDUAL_UNCHECKED) &&
        (meets_the_only_condition(s, &block) || holds_every_row_used(ctx, s, &block))) {
        w.tally->residual = CKN_RESIDUAL_ZERO;
        w.tally->log_residual = CKN_LOG_ZERO;
    }
}

static bool has_unproven_rank(const ckn_tally *tally)
{
    return tally->rank_unproven || tally->zeroed_at_unproven_rank;
}

/* A numerical rank is believed where moderate parameters clearly show the same one. */
static void confirm_block(ckn_ctx *ctx, const ckn_job *self, int piece)
{
    const solver *s = (const solver *)self;
    const int index = s->indices[piece];
    ckn_tally *tally = &s->solution->tallies[index];
    if (!has_unproven_rank(tally))
        return;

    if (!s->blocks) {
        tally->directions_hidden |= tally->rank_unproven;
        return;
    }

    const ckn_block moderated = ckn_block_factorise(ctx, s->blocks, index, CKN_ROWS_BALANCED);
    const bool differs = !ckn_block_is_clear(&moderated) || moderated.ranks != tally->ranks;
    tally->directions_hidden |= tally->rank_unproven && differs;
    tally->zeroed_at_unproven_rank &= differs || ckn_tail_is_deep(s->blocks->layout.tail);
}

static double size_in_block(ckn_ctx *ctx, const solver *s, int k, int sector)
{
    const ckn_scope scope = ckn_scope_begin(ctx);
    const ckn_alias alias = {
        .k = k, .gain.phase = 1, .rows = ckn_block_rows(ctx, &s->blocks->layout, k, sector)};
    const double size = ckn_cmat_norm(gather(ctx, s, &alias));
    ckn_scope_end(ctx, scope);
    return size;
}

/* On an idle block the target is only rounding. Its ranks can take digits from the norm, and change
 * nothing else. */
static bool is_idle(ckn_ctx *ctx, const solver *s, ckn_block_id id)
{
    const ckn_tail *tail = s->blocks->layout.tail;
    bool idle = !s->solution->wanted.every_block && !s->solution->wanted.idle_modes;
    for (int k = id.j; idle && k < tail->length; k += ckn_tail_outputs(tail))
        idle =
            fmax(size_in_block(ctx, s, k, id.sector), size_beyond_reach(s, k)) <= s->target->level;
    return idle;
}

static void pass_over_block(ckn_ctx *ctx, const ckn_job *self, int piece)
{
    const solver *s = (const solver *)self;
    const ckn_layout *layout = &s->blocks->layout;
    const ckn_block_id id = ckn_block_at(layout, s->indices[piece]);
    ckn_tally *tally = &s->solution->tallies[s->indices[piece]];
    for (int k = id.j; k < layout->tail->length; k += ckn_tail_outputs(layout->tail)) {
        const double size = size_in_block(ctx, s, k, id.sector);
        tally->energy += id.twins * size * size;
        tally->zeroed += size > 0 ? id.twins : 0;
    }
}

enum { ACTIVE, IDLE, UNUSED, ROLES };

/* Leaves out the blocks that the target does not use, unless their ranks decide what is in reach.
 */
static ckn_groups blocks_by_role(ckn_ctx *ctx, const solver *s)
{
    const ckn_layout *layout = &s->blocks->layout;
    const bool all =
        s->solution->wanted.every_block || (!layout->reach_proven && has_rows_outside(s));
    int *roles = CKN_NEW(ctx, int, s->solution->blocks);
    for (int index = 0; roles && index < s->solution->blocks; index++) {
        const ckn_block_id id = ckn_block_at(layout, index);
        const bool used = all || ckn_target_uses(ctx, s->target->shape, layout, id);
        roles[index] = !used ? UNUSED : is_idle(ctx, s, id) ? IDLE : ACTIVE;
        s->solution->tallies[index] = ckn_tally_empty();
    }
    return ckn_groups_of(ctx, s->solution->blocks, ROLES, roles);
}

static bool leaves_no_digit(const ckn_tally *total)
{
    return total->directions_hidden || total->residual == CKN_RESIDUAL_UNDECIDED;
}

/* Solves the blocks of one role, and adds up all so far. */
static void solve_blocks(ckn_ctx *ctx, solver s, ckn_groups by_role, int chosen)
{
    if (!ckn_ok(ctx) || ckn_group_size(by_role, chosen) == 0)
        return;

    const ckn_tally *total = &s.solution->total;
    s.indices = by_role.sorted + by_role.starts[chosen];
    s.job.pieces = ckn_group_size(by_role, chosen);
    s.job.run = leaves_no_digit(total) ? pass_over_block : solve_block;
    if (!leaves_no_digit(total))
        ckn_announce(ctx, "solving the blocks",
                     ckn_blocks_seconds(s.blocks, s.indices, s.job.pieces));
    ckn_parallel(ctx, &s.job);
    ckn_solution_add_up(s.solution);

    bool unproven = false;
    for (int piece = 0; piece < s.job.pieces; piece++)
        unproven |= has_unproven_rank(&s.solution->tallies[s.indices[piece]]);
    if (!unproven || leaves_no_digit(total) || s.solution->wanted.every_block || !ckn_ok(ctx))
        return;

    const ckn_scope scope = ckn_scope_begin(ctx);
    s.blocks = s.blocks->moderated(ctx, s.blocks);
    s.job.run = confirm_block;
    ckn_parallel(ctx, &s.job);
    ckn_scope_end(ctx, scope);
    ckn_solution_add_up(s.solution);
}

ckn_solution ckn_solve(ckn_ctx *ctx, const ckn_blocks *blocks, const ckn_target *target,
                       ckn_wanted wanted)
{
    if (!ckn_ok(ctx))
        return (ckn_solution){0};

    ckn_solution solution =
        ckn_solution_new(ctx, &blocks->layout, target->shape, blocks->columns, wanted);
    solution.log_size = target->log_size;
    solution.log_unit = blocks->log_unit;
    const solver s = {.job = {.name = "blocks", .bytes = ckn_block_bytes(blocks), .dense = true},
                      .blocks = blocks,
                      .target = target,
                      .outside = ckn_rows_outside(ctx, &blocks->layout, target->shape),
                      .solution = &solution};
    const ckn_groups by_role = blocks_by_role(ctx, &s);
    solve_blocks(ctx, s, by_role, ACTIVE);
    solve_blocks(ctx, s, by_role, IDLE);
    if (!ckn_ok(ctx))
        return (ckn_solution){0};

    for (int index = 0, any = has_rows_outside(&s); any && index < solution.blocks;
         index += blocks->layout.sectors)
        judge_reach(&s, index);
    ckn_solution_add_up(&solution);
    if (target->cancelled_out)
        solution.total.residual = CKN_RESIDUAL_UNDECIDED;
    return solution;
}
