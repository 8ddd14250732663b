#include "solve/solve.h"
#include "base/parallel.h"
#include "solve/bound.h"
#include "solve/solve_block.h"

#include <math.h>

static const double *sizes_beyond_reach(ckn_ctx *ctx, const ckn_layout *layout, ckn_cmat spectrum,
                                        const bool *outside)
{
    double *sizes = CKN_NEW(ctx, double, layout->tail->length);
    for (int row = 0; sizes && outside && row < spectrum.rows; row++)
        for (int k = 0; outside[row] && k < spectrum.cols; k++)
            if (CKN_AT(spectrum, row, k) != 0)
                sizes[k] = hypot(sizes[k], cabs(CKN_AT(spectrum, row, k)));
    return sizes;
}

/* For the blocks of one frequency j, which start at this index; it goes to the first one's tally.
 * Where rows were left out as negligible, they could reach f through a direction that is hidden. */
static void judge_reach(const ckn_solver *s, int index)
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
        const double size = s->beyond_reach[k];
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

static bool has_unproven_rank(const ckn_tally *tally)
{
    return tally->rank_unproven || tally->zeroed_at_unproven_rank;
}

/* A numerical rank is believed where moderate parameters clearly show the same one. */
static void confirm_block(ckn_ctx *ctx, const ckn_solver *s, int index)
{
    ckn_tally *tally = &s->solution->tallies[index];
    if (!has_unproven_rank(tally))
        return;

    const ckn_block moderated =
        s->blocks ? ckn_block_factorise(ctx, s->blocks, index, CKN_ROWS_BALANCED) : (ckn_block){0};
    const bool differs = !ckn_block_is_clear(&moderated) || moderated.ranks != tally->ranks;
    tally->directions_hidden |= tally->rank_unproven && differs;
    tally->zeroed_at_unproven_rank &= differs || ckn_tail_is_deep(s->solution->layout->tail);
}

static double size_in_block(ckn_ctx *ctx, const ckn_solver *s, int k, int sector)
{
    const ckn_scope scope = ckn_scope_begin(ctx);
    const ckn_rows rows = ckn_block_rows(ctx, &s->blocks->layout, k, sector);
    const double size = ckn_cmat_norm(ckn_target_on(ctx, s->target, rows, k));
    ckn_scope_end(ctx, scope);
    return size;
}

/* On an idle block the target is only rounding. Its ranks can take digits from the norm, and change
 * nothing else. */
static bool is_idle(ckn_ctx *ctx, const ckn_solver *s, ckn_block_id id)
{
    const ckn_tail *tail = s->blocks->layout.tail;
    bool idle = !s->solution->wanted.every_block && !s->solution->wanted.idle_modes;
    for (int k = id.j; idle && k < tail->length; k += ckn_tail_outputs(tail))
        idle = fmax(size_in_block(ctx, s, k, id.sector), s->beyond_reach[k]) <= s->target->level;
    return idle;
}

static void pass_over_block(ckn_ctx *ctx, const ckn_solver *s, int index)
{
    const ckn_layout *layout = &s->blocks->layout;
    const ckn_block_id id = ckn_block_at(layout, index);
    ckn_tally *tally = &s->solution->tallies[index];
    for (int k = id.j; k < layout->tail->length; k += ckn_tail_outputs(layout->tail)) {
        const double size = size_in_block(ctx, s, k, id.sector);
        tally->energy += id.twins * size * size;
        tally->zeroed += size > 0 ? id.twins : 0;
    }
}

enum { ACTIVE, IDLE, UNUSED, ROLES };

/* Blocks that the target does not use are left out, unless `all` are needed. */
static ckn_groups blocks_by_role(ckn_ctx *ctx, const ckn_solver *s, bool all)
{
    const ckn_layout *layout = &s->blocks->layout;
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

typedef struct {
    ckn_job job;
    ckn_solver solver;
    const int *indices; /* of the blocks, one for each piece */
    void (*step)(ckn_ctx *ctx, const ckn_solver *s, int index);
} block_job;

static void run_step(ckn_ctx *ctx, const ckn_job *self, int piece)
{
    const block_job *j = (const block_job *)self;
    j->step(ctx, &j->solver, j->indices[piece]);
}

/* Solves the blocks of one role, and adds up all so far. */
static void solve_blocks(ckn_ctx *ctx, const ckn_solver *s, ckn_groups by_role, int role)
{
    if (!ckn_ok(ctx) || ckn_group_size(by_role, role) == 0)
        return;

    const ckn_tally *total = &s->solution->total;
    block_job j = {.job = {.name = "blocks",
                           .pieces = ckn_group_size(by_role, role),
                           .bytes = ckn_block_bytes(s->blocks),
                           .run = run_step,
                           .dense = true},
                   .solver = *s,
                   .indices = by_role.sorted + by_role.starts[role],
                   .step = leaves_no_digit(total) ? pass_over_block : ckn_solve_block};
    if (!leaves_no_digit(total))
        ckn_announce(ctx, "solving the blocks",
                     ckn_blocks_seconds(s->blocks, j.indices, j.job.pieces));
    ckn_parallel(ctx, &j.job);
    ckn_solution_add_up(s->solution);

    bool unproven = false;
    for (int piece = 0; piece < j.job.pieces; piece++)
        unproven |= has_unproven_rank(&s->solution->tallies[j.indices[piece]]);
    if (!unproven || leaves_no_digit(total) || s->solution->wanted.every_block || !ckn_ok(ctx))
        return;

    const ckn_scope scope = ckn_scope_begin(ctx);
    j.solver.blocks = s->blocks->moderated(ctx, s->blocks);
    j.step = confirm_block;
    ckn_parallel(ctx, &j.job);
    ckn_scope_end(ctx, scope);
    ckn_solution_add_up(s->solution);
}

ckn_solution ckn_solve(ckn_ctx *ctx, const ckn_blocks *blocks, const ckn_target *target,
                       ckn_wanted wanted)
{
    if (!ckn_ok(ctx))
        return (ckn_solution){0};

    const ckn_layout *layout = &blocks->layout;
    ckn_solution solution = ckn_solution_new(ctx, layout, target->shape, blocks->columns, wanted);
    solution.log_size = target->log_size;
    solution.log_unit = blocks->log_unit;
    const bool *outside = ckn_rows_outside(ctx, layout, target->shape);
    bool any_outside = false;
    for (int row = 0; outside && row < target->shape.rows; row++)
        any_outside |= outside[row];

    const ckn_solver s = {blocks, target,
                          sizes_beyond_reach(ctx, layout, target->spectrum, outside), &solution};
    if (!s.beyond_reach)
        return (ckn_solution){0};

    /* Where rows were left out, the ranks of all blocks decide what is in reach. */
    const ckn_groups by_role =
        blocks_by_role(ctx, &s, wanted.every_block || (!layout->reach_proven && any_outside));
    solve_blocks(ctx, &s, by_role, ACTIVE);
    solve_blocks(ctx, &s, by_role, IDLE);
    if (!ckn_ok(ctx))
        return (ckn_solution){0};

    for (int index = 0; any_outside && index < solution.blocks; index += layout->sectors)
        judge_reach(&s, index);
    ckn_solution_add_up(&solution);
    if (target->cancelled_out)
        solution.total.residual = CKN_RESIDUAL_UNDECIDED;
    return solution;
}
