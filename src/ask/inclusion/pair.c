#include "ask/inclusion/pair.h"

#include <float.h>
#include <string.h>

static bool patch_within(ckn_patch inner, ckn_patch outer)
{
    int found = 0;
    for (int i = 0; i < inner.size; i++)
        for (int j = 0; j < outer.size; j++)
            found += inner.offsets[i] == outer.offsets[j];
    return found == inner.size;
}

/* A wider patch adds a positive semi-definite kernel. Pooling keeps that order, and so does a
 * power, by Schur's product theorem. A kernel that divides by the patch's norm does not. */
ckn_nesting ckn_nesting_of(const ckn_problem *inner, const ckn_problem *outer)
{
    const ckn_tail *tail = outer->blocks->layout.tail;
    ckn_nesting nesting = CKN_NESTED;
    bool widened = false;
    if (inner->arch->depth != outer->arch->depth)
        return CKN_NOT_NESTED;

    for (int l = 0; l < inner->arch->depth; l++) {
        const ckn_layer a = inner->arch->layers[l];
        const ckn_layer b = outer->arch->layers[l];
        widened |= a.patch.size != b.patch.size;
        if (!patch_within(a.patch, b.patch) || strcmp(a.kernel->text, b.kernel->text) != 0 ||
            (widened && a.kernel->kind != CKN_KERNEL_POWER))
            return CKN_NOT_NESTED;

        if (a.stride == b.stride && strcmp(a.pool->text, b.pool->text) == 0)
            continue;
        if (l < tail->first || tail->stride > 1)
            return CKN_NOT_NESTED;
        nesting = CKN_CORE_NESTED;
    }
    return nesting;
}

/* The number of common orbits that one of a side's own falls into. */
static int parts_of(const ckn_side *side, int orbit)
{
    return (int)n_gcd((ulong)side->steps, (ulong)side->layout->lengths[orbit]);
}

static void place_orbits(ckn_ctx *ctx, ckn_term_orbits *common, ckn_side *side)
{
    const ckn_term_orbits *own = side->problem->rows;
    side->steps = common->step / own->step;
    side->places = CKN_NEW(ctx, ckn_term_place, (double)own->count * side->steps);
    for (int o = 0; o < own->count && ckn_proceed(ctx); o++)
        for (int t = 0; t < parts_of(side, o); t++)
            side->places[o * side->steps + t] =
                ckn_term_enter(ctx, common, ckn_term_moved(own->leaders[o], t * own->step, own->n));
}

/* Union-find on the common orbits, followed by the sectors of the first side and of the second. */
static void find_groups(ckn_ctx *ctx, ckn_pair *pair)
{
    const int orbits = pair->orbits.count;
    const int starts[] = {orbits, orbits + pair->sides[CKN_FIRST].layout->sectors};
    const int items = starts[CKN_SECOND] + pair->sides[CKN_SECOND].layout->sectors;
    int *parents = CKN_NEW(ctx, int, items);
    int *group_of = CKN_NEW(ctx, int, items);
    if (!group_of)
        return;

    for (int i = 0; i < items; i++)
        parents[i] = i;
    for (int s = 0; s < CKN_SIDES; s++) {
        const ckn_side *side = &pair->sides[s];
        for (int o = 0; o < side->layout->orbits; o++)
            for (int t = 0; t < parts_of(side, o); t++) {
                const int a = ckn_root_of(parents, side->places[o * side->steps + t].orbit);
                const int b = ckn_root_of(parents, starts[s] + side->layout->sector_of[o]);
                parents[ckn_max(a, b)] = ckn_min(a, b);
            }
    }

    int groups = 0;
    for (int i = 0; i < items; i++)
        group_of[i] = parents[i] == i ? groups++ : group_of[ckn_root_of(parents, i)];
    pair->groups.orbits = orbits;
    ckn_layout_split(ctx, &pair->groups, groups, group_of);
    for (int s = 0; s < CKN_SIDES; s++) {
        pair->sides[s].sectors.orbits = pair->sides[s].layout->sectors;
        ckn_layout_split(ctx, &pair->sides[s].sectors, groups, group_of + starts[s]);
    }
}

ckn_pair ckn_pair_of(ckn_ctx *ctx, const ckn_side sides[CKN_SIDES])
{
    const int n = sides->problem->rows->n;
    ckn_pair pair = {.sides = {sides[CKN_FIRST], sides[CKN_SECOND]}, .period = n};
    for (ckn_side *side = pair.sides; side < pair.sides + CKN_SIDES; side++) {
        side->layout = side->balls ? &side->balls->layout : &side->problem->blocks->layout;
        pair.period = (int)n_gcd((ulong)pair.period, (ulong)ckn_tail_outputs(side->layout->tail));
    }

    pair.orbits = ckn_term_orbits_new(ctx, n, n / pair.period);
    for (int s = 0; s < CKN_SIDES; s++)
        place_orbits(ctx, &pair.orbits, &pair.sides[s]);
    find_groups(ctx, &pair);

    const ckn_layout *groups = &pair.groups;
    pair.row_of = CKN_NEW(ctx, int, groups->orbits);
    for (int i = 0; pair.row_of && i < groups->orbits; i++)
        pair.row_of[groups->by_sector.sorted[i]] =
            i - groups->by_sector.starts[groups->sector_of[groups->by_sector.sorted[i]]];
    return pair;
}

/* One of a kernel's own blocks, factorised. The modes' vectors are conjugated functions. */
typedef struct {
    ckn_block_modes modes;
    ckn_cholesky balls;
} piece;

static piece piece_in_float64(ckn_ctx *ctx, const ckn_side *side, int index, ckn_span *span)
{
    const ckn_blocks *blocks = side->problem->blocks;
    const ckn_block block = ckn_block_factorise(ctx, blocks, index, CKN_ROWS_AS_THEY_ARE);
    const ckn_block_modes modes = ckn_modes_of_block(ctx, &block);
    span->resolved &= modes.resolved && ckn_block_is_full(&block);
    span->has_zero |= block.count > 0 && isinf(block.aliases[block.count - 1].gain.log_size);
    if (modes.count == 0)
        return (piece){0};

    /* A range's noise is largest along its last direction. */
    const double log_gain = block.aliases->gain.log_size;
    double noise = block.joint.left.data ? block.joint.noises[block.joint.rank - 1] : 0;
    double relative = (modes.count + fabs(log_gain) + fabs(blocks->log_unit)) * DBL_EPSILON;
    for (const ckn_alias *a = block.aliases; a < block.aliases + block.count; a++)
        if (a->range.rank > 0) {
            noise += a->range.noises[a->range.rank - 1] * exp(a->gain.log_size - log_gain);
            relative += a->gain.error;
        }

    const double log_noise =
        ckn_log_add(log_gain + log(noise), modes.log_sigmas[0] + log(relative));
    span->log_noise = fmax(span->log_noise, log_noise + blocks->log_unit / 2);
    for (int i = 0; i < modes.count; i++)
        modes.log_sigmas[i] += blocks->log_unit / 2;
    return (piece){.modes = modes};
}

/* The functions are the columns of Cholesky's factor, and the modes hold them rounded. */
static piece piece_in_balls(ckn_ctx *ctx, const ckn_side *side, int index, ckn_span *span)
{
    const ckn_ball_block block = ckn_ball_block_factorise(ctx, side->balls, index, CKN_EVERY_ALIAS);
    const ckn_cholesky *c = &block.matrix;
    double radius = HUGE_VAL;
    const ckn_block_modes modes = ckn_ball_block_columns(ctx, &block, &radius);
    span->proven &= block.proven;
    span->resolved &=
        radius < DBL_EPSILON && (block.proven || c->log_rest <= -side->rank_bits * M_LN2);
    span->has_zero |= block.aliases < side->layout->tail->stride;
    return (piece){modes, *c};
}

/* A wave of frequency k on an own orbit is a wave on each of its parts, with the phase that it has
 * at that part's leader. */
static void add_piece(ckn_ctx *ctx, const ckn_pair *pair, const ckn_side *side, piece p,
                      ckn_span *span)
{
    const int m = side->layout->tail->length;
    const slong bits = side->balls ? side->balls->precision.bits : 0;
    acb_ptr weight = side->balls ? ckn_complex_balls(ctx, 2, bits) : NULL;
    for (int c = 0; c < p.modes.vectors.cols && ckn_ok(ctx); c++)
        for (int o = p.modes.orbits[c], parts = parts_of(side, o), t = 0; t < parts; t++) {
            const ckn_term_place place = side->places[o * side->steps + t];
            const int row = pair->row_of[place.orbit];
            const int turns =
                ckn_wrap((long)p.modes.frequencies[c] * (t - side->steps * place.steps), m);
            const double complex phase = ckn_root(turns, m) / sqrt(parts);
            span->used[row] = true;
            for (int i = 0; i < p.modes.count; i++)
                CKN_AT(span->basis, span->rank + i, row) +=
                    phase * conj(CKN_AT(p.modes.vectors, i, c));
            if (!weight)
                continue;

            acb_set_si(weight, 2L * turns);
            acb_div_si(weight, weight, m, bits);
            acb_exp_pi_i(weight, weight, bits);
            arb_rsqrt_ui(acb_realref(weight + 1), (ulong)parts, bits);
            acb_mul(weight, weight, weight + 1, bits);
            for (slong i = 0; i < p.modes.count; i++)
                acb_addmul(span->balls + (span->rank + i) * span->basis.cols + row, weight,
                           p.balls.lower + (slong)c * p.balls.width + i, bits);
        }

    for (int i = 0; i < p.modes.count && ckn_ok(ctx); i++, span->rank++) {
        span->log_sizes[span->rank] = p.modes.log_sigmas[i];
        span->log_largest = fmax(span->log_largest, p.modes.log_sigmas[i]);
        span->log_smallest = fmin(span->log_smallest, p.modes.log_sigmas[i]);
        if (!weight)
            continue;

        acb_ptr function = span->balls + (slong)span->rank * span->basis.cols;
        arb_sqrt(acb_realref(weight), p.balls.pivots + i, bits);
        _acb_vec_scalar_mul_arb(function, function, span->basis.cols, acb_realref(weight), bits);
    }
}

static ckn_span span_of(ckn_ctx *ctx, const ckn_pair *pair, const ckn_side *side, int frequency,
                        int group)
{
    const int rows = ckn_group_size(pair->groups.by_sector, group);
    const int *sectors = side->sectors.by_sector.sorted + side->sectors.by_sector.starts[group];
    const int aliases = ckn_tail_outputs(side->layout->tail) / pair->period;
    const int count = aliases * ckn_group_size(side->sectors.by_sector, group);
    ckn_span span = {.log_largest = CKN_LOG_ZERO,
                     .log_smallest = HUGE_VAL,
                     .log_noise = CKN_LOG_ZERO,
                     .used = CKN_NEW(ctx, bool, rows),
                     .resolved = true,
                     .proven = true,
                     .has_zero = count == 0};

    int rank = 0;
    piece *pieces = CKN_NEW(ctx, piece, count);
    for (int i = 0; i < count && ckn_ok(ctx); i++) {
        const int j = frequency + i % aliases * pair->period;
        const int index = j * side->layout->sectors + sectors[i / aliases];
        pieces[i] = side->balls ? piece_in_balls(ctx, side, index, &span)
                                : piece_in_float64(ctx, side, index, &span);
        rank += pieces[i].modes.count;
    }

    span.basis = ckn_cmat_new(ctx, rank, rows);
    span.log_sizes = CKN_NEW(ctx, double, rank);
    if (side->balls)
        span.balls = ckn_complex_balls(ctx, (double)rank * rows, side->balls->precision.bits);
    for (int i = 0; i < count && ckn_ok(ctx); i++)
        if (pieces[i].modes.count > 0)
            add_piece(ctx, pair, side, pieces[i], &span);

    int used = 0;
    for (int row = 0; span.used && row < rows; row++)
        used += span.used[row];
    span.tilt = span.rank < used ? exp(span.log_noise - span.log_smallest) : 0;
    return span;
}

ckn_common_block ckn_common_block_of(ckn_ctx *ctx, const ckn_pair *pair, int frequency, int group)
{
    ckn_common_block block = {.frequency = frequency,
                              .rows = ckn_group_size(pair->groups.by_sector, group),
                              .orbits = pair->groups.by_sector.sorted +
                                        pair->groups.by_sector.starts[group]};
    for (int s = 0; s < CKN_SIDES; s++)
        block.spans[s] = span_of(ctx, pair, &pair->sides[s], frequency, group);
    if (!ckn_ok(ctx))
        return (ckn_common_block){0};

    /* Two spaces share what their dimensions have beyond the rows, unless rows were left out. */
    const ckn_side *sides = pair->sides;
    const bool all_rows =
        sides[CKN_FIRST].layout->reach_proven && sides[CKN_SECOND].layout->reach_proven;
    int excess = block.spans[CKN_FIRST].rank + block.spans[CKN_SECOND].rank;
    int room = 0;
    for (int row = 0; row < block.rows; row++) {
        excess -= block.spans[CKN_FIRST].used[row] || block.spans[CKN_SECOND].used[row];
        room += ckn_orbit_has(pair->orbits.lengths[block.orbits[row]], pair->period, frequency);
    }
    block.least_shared = all_rows ? ckn_max(0, excess) : 0;

    block.proportional = true;
    for (int s = 0; s < CKN_SIDES; s++) {
        const ckn_span *other = &block.spans[1 - s];
        block.inside[s] = sides[s].nesting == CKN_NESTED ||
                          (sides[s].nesting == CKN_CORE_NESTED && !other->has_zero) ||
                          (all_rows && other->resolved && other->rank == room) ||
                          (block.spans[s].resolved && block.spans[s].rank == 0);
        if (block.inside[s])
            block.least_shared = block.spans[s].rank;
        block.proportional &= sides[s].nesting != CKN_NOT_NESTED && sides[s].steps == 1;
    }
    return block;
}
