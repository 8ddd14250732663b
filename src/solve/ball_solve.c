/* The balls carry the errors of the arithmetic. Only the rounding of given numbers needs a bound,
 * which follows ckn_bound_norm. */
#include "solve/ball_solve.h"
#include "base/parallel.h"
#include "solve/bound.h"

typedef struct {
    ckn_job job;
    const ckn_ball_blocks *blocks;
    const ckn_ball_target *target;
    const bool *outside;
    const ckn_solution *solution;
    double log_energy;
    double log_level; /* of the energy that rounding alone has; -inf for a formula */
    arb_ptr sums;     /* [block * CKN_SUMS + sum] */
} solver;

typedef struct {
    const solver *s;
    int index;
    slong bits;
    double log_level; /* the solver's, or -inf where rounding reaches none of its frequencies */
    ckn_ball_block block;
    ckn_tally *tally;
    arb_ptr sums, energy;
    acb_ptr b, y, scaled, dual;
    bool *zeroed; /* for each row */
} working;

static double relative(const working *w, const arb_t energy)
{
    return (w->block.id.twins - 1) * M_LN2 + ckn_ball_log(energy) - w->s->log_energy;
}

static bool is_silent(const solver *s, int k)
{
    return s->target->silent && s->target->silent[k];
}

/* Whether an energy is at most that of so many times the rounding in given numbers. */
static bool is_rounding(const working *w, const arb_t energy, double times)
{
    return isfinite(w->log_level) && ckn_ball_log_upper(energy) <= w->log_level + 2 * log(times);
}

static bool is_miss(const working *w, const arb_t energy)
{
    return arb_is_positive(energy) && !is_rounding(w, energy, CKN_PROOF);
}

/* False where the energy proves no miss. */
static bool tally_miss(const working *w, ckn_miss_kind kind, int k, const arb_t energy)
{
    if (is_miss(w, energy))
        ckn_tally_miss(w->tally, kind, ckn_distance(k, 0, w->s->blocks->layout.tail->length),
                       relative(w, energy));
    return is_miss(w, energy);
}

static void add_residual(const working *w, const arb_t energy)
{
    if (!is_rounding(w, energy, CKN_PROOF))
        arb_add(w->sums + CKN_SUM_RESIDUAL, w->sums + CKN_SUM_RESIDUAL, energy, w->bits);
    else if (!arb_is_zero(energy))
        ckn_tally_residual(w->tally, CKN_RESIDUAL_ROUNDING);
}

static void judge(const working *w, ckn_miss_kind kind, int k, const arb_t energy)
{
    add_residual(w, energy);
    tally_miss(w, kind, k, energy);
}

static acb_srcptr coefficient(const working *w, int orbit, int k)
{
    const long index = ckn_target_index(w->s->target->shape, orbit, k);
    return index < 0 ? NULL : w->s->target->spectrum + index;
}

/* The parts of a frequency that no row of the block holds. */
static void judge_outside(ckn_ctx *ctx, const working *w, int k)
{
    const ckn_ball_target *target = w->s->target;
    const int frequencies = target->shape.frequencies;
    if (k >= frequencies)
        return;

    arb_zero(w->energy);
    for (int row = 0; w->block.id.sector == 0 && row < target->shape.rows; row++)
        if (w->s->outside[row])
            ckn_ball_add_abs2(w->energy, target->spectrum + (slong)row * frequencies + k, w->bits);
    w->tally->energy += exp(relative(w, w->energy));
    judge(w, CKN_MISS_REACH, k, w->energy);
    if (!acb_is_zero(w->s->blocks->gains + k))
        return;

    const ckn_rows rows = ckn_block_rows(ctx, &w->s->blocks->layout, k, w->block.id.sector);
    arb_zero(w->energy);
    for (int i = 0; i < rows.count; i++)
        if (coefficient(w, rows.orbits[i], k))
            ckn_ball_add_abs2(w->energy, coefficient(w, rows.orbits[i], k), w->bits);
    w->tally->energy += exp(relative(w, w->energy));
    judge(w, CKN_MISS_ZERO, k, w->energy);
}

/* The row after the last that has this one's frequency. */
static int end_of_alias(const working *w, int first)
{
    int end = first;
    while (end < w->block.matrix.rows && w->block.rows[end].k == w->block.rows[first].k)
        end++;
    return end;
}

static void gather(const working *w)
{
    for (int first = 0, end = 0; first < w->block.matrix.rows; first = end) {
        bool present = false;
        end = end_of_alias(w, first);
        arb_zero(w->energy);
        for (int i = first; i < end; i++) {
            acb_srcptr given = coefficient(w, w->block.rows[i].orbit, w->block.rows[i].k);
            present |= given != NULL;
            if (given)
                acb_set(w->b + i, given);
            ckn_ball_add_abs2(w->energy, w->b + i, w->bits);
        }
        w->tally->energy += exp(relative(w, w->energy));
        if (!present || is_silent(w->s, w->block.rows[first].k) || !is_rounding(w, w->energy, 1))
            continue;

        w->tally->projection_ignored = true;
        if (arb_contains_zero(w->energy))
            w->tally->vanished += w->block.id.twins;
        else
            w->tally->zeroed += w->block.id.twins;
        for (int i = first; i < end; i++) {
            acb_zero(w->b + i);
            w->zeroed[i] = true;
        }
    }
}

/* Adds |b - L y|^2. */
static void add_misfit(const working *w, arb_t sum, const ckn_cholesky *c, acb_srcptr b,
                       acb_srcptr y)
{
    for (int row = 0; row < c->rows; row++) {
        acb_dot(w->dual, b + row, 1, c->lower + (slong)row * c->width, 1, y, 1, c->rank, w->bits);
        ckn_ball_add_abs2(sum, w->dual, w->bits);
    }
}

/* What a frequency misses by itself is no fault of the stride. Takes that from the misfit. */
static void tally_alias(ckn_ctx *ctx, const working *w, int first, arb_t misfit)
{
    const int k = w->block.rows[first].k;
    const ckn_scope scope = ckn_scope_begin(ctx);
    const ckn_ball_block alone = ckn_ball_block_factorise(ctx, w->s->blocks, w->index, k);
    acb_ptr y = ckn_complex_balls(ctx, alone.matrix.rank, w->bits);
    arb_ptr own = ckn_balls(ctx, 1, w->bits);
    if (own && alone.resolved && alone.matrix.rank < alone.matrix.rows) {
        ckn_ball_block_project(&alone, y, w->b + first, w->bits);
        add_misfit(w, own, &alone.matrix, w->b + first, y);
    }

    if (own && tally_miss(w, CKN_MISS_SHAPE, k, own))
        arb_sub(misfit, misfit, own, w->bits);
    ckn_scope_end(ctx, scope);
}

static void judge_residual(ckn_ctx *ctx, const working *w)
{
    const ckn_cholesky *c = &w->block.matrix;
    arb_zero(w->energy);
    add_misfit(w, w->energy, c, w->b, w->y);
    if (w->block.aliases == 1 || c->rank == 0) {
        judge(w, CKN_MISS_SHAPE, w->block.rows[0].k, w->energy);
        return;
    }

    add_residual(w, w->energy);
    for (int first = 0, end = 0; first < c->rows && is_miss(w, w->energy); first = end) {
        end = end_of_alias(w, first);
        if (!_acb_vec_is_zero(w->b + first, end - first))
            tally_alias(ctx, w, first, w->energy);
    }
    tally_miss(w, CKN_MISS_ALIASING, w->block.id.j, w->energy);
}

/* Adds sum |y_i|^2 / pivot_i, and leaves y / pivots in `scaled`. */
static void add_cost(const working *w, arb_t sum, acb_srcptr y)
{
    const ckn_cholesky *c = &w->block.matrix;
    for (int t = 0; t < c->rank; t++) {
        acb_div_arb(w->scaled + t, y + t, c->pivots + t, w->bits);
        arb_addmul(sum, acb_realref(w->scaled + t), acb_realref(y + t), w->bits);
        arb_addmul(sum, acb_imagref(w->scaled + t), acb_imagref(y + t), w->bits);
    }
}

static void find_norm(ckn_ctx *ctx, const working *w)
{
    const ckn_cholesky *c = &w->block.matrix;
    ckn_ball_block_project(&w->block, w->y, w->b, w->bits);
    if (c->rank < c->rows)
        judge_residual(ctx, w);

    arb_ptr projected = w->sums + CKN_SUM_PROJECTED;
    for (int t = 0; t < c->rank; t++)
        ckn_ball_add_abs2(projected, w->y + t, w->bits);
    if (c->rank < c->rows && is_rounding(w, projected, 1)) { /* given numbers that are orthogonal */
        w->tally->projection_ignored = c->rank > 0;
        _acb_vec_zero(w->y, c->rank);
        arb_zero(projected);
    }

    add_cost(w, w->sums + CKN_SUM_NORM, w->y);
    w->tally->log_norm = relative(w, w->sums + CKN_SUM_NORM);
    ckn_ball_block_lift(&w->block, w->dual, w->scaled, w->bits);
}

/* log of the squared Frobenius norm of the map from these rows to x. */
static double log_inverse_norm(ckn_ctx *ctx, const working *w, int first, int end)
{
    const ckn_cholesky *c = &w->block.matrix;
    ckn_spend(ctx, w->s->blocks->precision, (end - first) * ckn_ball_block_solve_cost(&w->block));
    acb_ptr unit = ckn_complex_balls(ctx, c->rows + c->rank, w->bits);
    arb_zero(w->energy);
    for (int row = first; row < end && ckn_proceed(ctx); row++) {
        acb_one(unit + row);
        ckn_ball_block_project(&w->block, unit + c->rows, unit, w->bits);
        add_cost(w, w->energy, unit + c->rows);
        acb_zero(unit + row);
    }
    return ckn_ball_log_upper(w->energy);
}

static void bound_rounding(ckn_ctx *ctx, const working *w)
{
    const double log_level = w->log_level - w->s->log_energy;
    double log_first_order = CKN_LOG_ZERO;
    double log_change = CKN_LOG_ZERO;
    double log_zeroed_change = CKN_LOG_ZERO;
    for (int first = 0, end = 0; first < w->block.matrix.rows; first = end) {
        end = end_of_alias(w, first);
        if (is_silent(w->s, w->block.rows[first].k))
            continue;

        const double log_moved = log_inverse_norm(ctx, w, first, end) + log_level;
        if (w->zeroed[first])
            log_zeroed_change = ckn_log_add(log_zeroed_change, log_moved / 2);
        if (arb_is_zero(w->sums + CKN_SUM_NORM))
            continue;

        arb_zero(w->energy);
        for (int i = first; i < end; i++)
            ckn_ball_add_abs2(w->energy, w->dual + i, w->bits);
        const double log_dual = ckn_ball_log_upper(w->energy) - w->s->log_energy;
        const double log_slope = M_LN2 + (log_dual + log_level) / 2;
        if (w->zeroed[first])
            ckn_tally_add(&w->tally->log_zeroed, w->block.id, log_slope);
        if (_acb_vec_is_zero(w->b + first, end - first))
            continue;

        log_first_order = ckn_log_add(log_first_order, log_slope);
        log_change = ckn_log_add(log_change, log_moved / 2);
    }
    ckn_tally_add(&w->tally->log_zeroed, w->block.id, 2 * log_zeroed_change);
    ckn_tally_add(&w->tally->log_error, w->block.id, ckn_log_add(log_first_order, 2 * log_change));
}

/* x = sum over the rows of conj(C row) gain dual */
static void keep_primal(ckn_ctx *ctx, const working *w)
{
    const ckn_ball_blocks *blocks = w->s->blocks;
    ckn_spend(ctx, blocks->precision,
              (double)CKN_COST_COMPLEX * blocks->columns * w->block.matrix.rows);
    acb_ptr x = ckn_complex_balls(ctx, blocks->columns + 1, w->bits);
    if (!x)
        return;

    acb_ptr weight = x + blocks->columns;
    for (int first = 0; first < w->block.matrix.rows && ckn_ok(ctx);
         first = end_of_alias(w, first)) {
        const int k = w->block.rows[first].k;
        const ckn_ball_matrix factor = blocks->factor(ctx, blocks, k, w->block.id.sector);
        for (int i = 0; i < factor.rows; i++) {
            acb_mul(weight, blocks->gains + k, w->dual + first + i, w->bits);
            acb_conj(weight, weight);
            _acb_vec_scalar_addmul(x, factor.entries + (slong)i * factor.cols, factor.cols, weight,
                                   w->bits);
        }
    }

    const double log_length = ckn_ball_log(w->sums + CKN_SUM_NORM) / 2;
    for (int c = 0; c < blocks->columns; c++) {
        ckn_ball_add_abs2(w->sums + CKN_SUM_CHECK, x + c, w->bits);
        if (arb_is_positive(w->sums + CKN_SUM_NORM))
            CKN_AT(w->s->solution->primal, w->index, c) =
                conj(ckn_complex_ball_value(x + c, log_length));
    }
}

static void keep_dual(const working *w)
{
    const ckn_solution *solution = w->s->solution;
    const bool used = arb_is_positive(w->sums + CKN_SUM_NORM);
    for (int first = 0, end = 0; first < w->block.matrix.rows; first = end) {
        end = end_of_alias(w, first);
        arb_zero(w->energy);
        for (int i = first; i < end; i++)
            ckn_ball_add_abs2(w->energy, w->dual + i, w->bits);
        const double log_scale = arb_is_zero(w->energy) ? 0 : ckn_ball_log_upper(w->energy) / 2;
        *ckn_dual_scale(solution, w->index, w->block.rows[first].k) =
            log_scale - w->s->log_energy / 2;

        for (int i = first; i < end; i++) {
            const ckn_row_id row = w->block.rows[i];
            arb_mul(w->energy, acb_realref(w->b + i), acb_realref(w->dual + i), w->bits);
            arb_addmul(w->energy, acb_imagref(w->b + i), acb_imagref(w->dual + i), w->bits);
            arb_add(w->sums + CKN_SUM_CHECK, w->sums + CKN_SUM_CHECK, w->energy, w->bits);
            if (!used)
                continue;
            arb_div(w->energy, w->energy, w->sums + CKN_SUM_NORM, w->bits);
            CKN_AT(solution->costs, w->block.id.j, row.orbit) += ckn_ball_value(w->energy);
            *ckn_dual_at(solution, row.k, row.orbit) =
                ckn_complex_ball_value(w->dual + i, log_scale);
        }
    }
}

static void keep_modes(ckn_ctx *ctx, const working *w)
{
    ckn_block_modes modes = ckn_ball_block_modes(ctx, &w->block, w->s->blocks->precision);
    const ckn_cmat coefficients = ckn_cmat_new(ctx, w->block.matrix.rows, 1);
    for (int i = 0; i < coefficients.rows; i++)
        coefficients.data[i] = ckn_complex_ball_value(w->b + i, w->s->log_energy / 2);
    ckn_solution_keep_modes(ctx, w->s->solution, w->index, &modes, coefficients);
}

static double log_level_of(const solver *s, ckn_block_id id)
{
    const ckn_tail *tail = s->blocks->layout.tail;
    for (int k = id.j; k < tail->length; k += ckn_tail_outputs(tail))
        if (!is_silent(s, k))
            return s->log_level;
    return CKN_LOG_ZERO;
}

/* A block on which an exact f is exactly 0 adds nothing. */
static bool is_needed(ckn_ctx *ctx, const solver *s, ckn_block_id id)
{
    const ckn_layout *layout = &s->blocks->layout;
    const ckn_target_shape shape = s->target->shape;
    bool needed = isfinite(s->log_level);
    for (int k = id.j; k < shape.frequencies; k += ckn_tail_outputs(layout->tail))
        for (int row = 0; row < shape.rows && !needed; row++)
            needed = !acb_is_zero(s->target->spectrum + (slong)row * shape.frequencies + k);
    return s->solution->wanted.every_block || (needed && ckn_target_uses(ctx, shape, layout, id));
}

static void solve_block(ckn_ctx *ctx, const ckn_job *self, int index)
{
    enum { OVERHEAD = 60 }; /* of a block, in multiplications */
    const solver *s = (const solver *)self;
    const ckn_tail *tail = s->blocks->layout.tail;
    const ckn_wanted wanted = s->solution->wanted;
    const ckn_block_id id = ckn_block_at(&s->blocks->layout, index);
    const bool needed = is_needed(ctx, s, id);
    working w = {.s = s,
                 .index = index,
                 .bits = s->blocks->precision.bits,
                 .log_level = log_level_of(s, id),
                 .block = needed ? ckn_ball_block_factorise(ctx, s->blocks, index, CKN_EVERY_ALIAS)
                                 : (ckn_ball_block){.id = id, .resolved = true, .proven = true},
                 .tally = &s->solution->tallies[index],
                 .sums = s->sums + index * CKN_SUMS};
    const int rows = w.block.matrix.rows;
    ckn_spend(ctx, s->blocks->precision, OVERHEAD + 3 * ckn_ball_block_solve_cost(&w.block));
    w.b = ckn_complex_balls(ctx, 4.0 * rows + 1, w.bits);
    w.zeroed = CKN_NEW(ctx, bool, rows);
    if (!w.zeroed || !w.b)
        return;

    w.y = w.b + rows;
    w.scaled = w.y + rows;
    w.dual = w.scaled + rows;
    w.energy = acb_realref(w.dual + rows);
    *w.tally = ckn_tally_empty();
    w.tally->ranks = w.block.matrix.rank;
    w.tally->directions_hidden = !w.block.resolved;
    for (int k = w.block.id.j; k < tail->length; k += ckn_tail_outputs(tail))
        judge_outside(ctx, &w, k);
    gather(&w);

    const bool used = wanted.every_block || isfinite(w.log_level) || !_acb_vec_is_zero(w.b, rows);
    w.tally->rank_unproven = used && !w.block.proven;
    w.tally->log_rest = w.tally->rank_unproven ? w.block.matrix.log_rest : CKN_LOG_ZERO;
    if (!used || rows == 0 || !w.block.resolved)
        return;

    find_norm(ctx, &w);
    if (wanted.primal)
        keep_primal(ctx, &w);
    if (wanted.dual)
        keep_dual(&w);
    if (wanted.modes)
        keep_modes(ctx, &w);
    if (isfinite(w.log_level) && !wanted.every_block)
        bound_rounding(ctx, &w);
}

ckn_pass ckn_solve_in_balls(ckn_ctx *ctx, const ckn_ball_blocks *blocks,
                            const ckn_ball_target *target, ckn_wanted wanted)
{
    if (!ckn_ok(ctx))
        return (ckn_pass){0};

    const ckn_layout *layout = &blocks->layout;
    const slong bits = blocks->precision.bits;
    ckn_pass pass = {.solution =
                         ckn_solution_new(ctx, layout, target->shape, blocks->columns, wanted),
                     .sums = ckn_balls(ctx, CKN_SUMS, bits),
                     .energy = ckn_balls(ctx, 1, bits)};
    const int count = pass.solution.blocks;
    pass.solution.bits = (int)bits;
    const double block_bytes = 4.0 * ckn_largest_sector(layout) * layout->tail->stride *
                               ckn_largest_rank(layout) * (double)bits / 8;
    solver s = {.job = {.name = "precise blocks",
                        .pieces = count,
                        .bytes = block_bytes,
                        .run = solve_block},
                .blocks = blocks,
                .target = target,
                .outside = ckn_rows_outside(ctx, layout, target->shape),
                .solution = &pass.solution,
                .sums = ckn_balls(ctx, (double)count * CKN_SUMS, bits)};
    if (!ckn_ok(ctx))
        return (ckn_pass){0};

    for (slong i = 0; i < (slong)target->shape.rows * target->shape.frequencies; i++)
        ckn_ball_add_abs2(pass.energy, target->spectrum + i, bits);
    if (!arb_is_finite(pass.energy))
        return pass;
    s.log_energy = arb_is_positive(pass.energy) ? ckn_ball_log(pass.energy) : 0;
    s.log_level = s.log_energy + 2 * log(target->level);
    ckn_parallel(ctx, &s.job);
    if (!ckn_ok(ctx))
        return (ckn_pass){0};

    for (int index = 0; index < count; index++)
        for (ckn_sum sum = 0; sum < CKN_SUMS; sum++)
            arb_addmul_si(pass.sums + sum, s.sums + index * CKN_SUMS + sum,
                          ckn_block_at(layout, index).twins, bits);
    ckn_solution_add_up(&pass.solution);
    pass.solution.log_size = s.log_energy / 2;

    pass.solution.edge_assumed = target->edge_assumed;
    pass.resolved = !pass.solution.total.directions_hidden &&
                    pass.solution.total.log_unresolved == CKN_LOG_ZERO;
    return pass;
}
