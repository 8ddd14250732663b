#include "ask/inclusion/pass.h"
#include "blocks/rank.h"

#include <string.h>

enum { GUARD_BITS = 64 };

static ckn_pair_tally tally_new(ckn_ctx *ctx, slong bits)
{
    return (ckn_pair_tally){.log_ratios = ckn_balls(ctx, CKN_SIDES, bits),
                            .log_traces = {CKN_LOG_ZERO, CKN_LOG_ZERO},
                            .log_trace_errors = {CKN_LOG_ZERO, CKN_LOG_ZERO}};
}

/* arb_max, centred on the larger midpoint, which a vaguer ball beside it should not move. */
static void raise_to(arb_t most, const arb_t other, slong bits)
{
    arb_t centre;
    arb_init(centre);
    arf_max(arb_midref(centre), arb_midref(most), arb_midref(other));
    arb_max(most, most, other, bits);
    arb_sub(most, most, centre, bits);
    arb_add_error(centre, most);
    arb_swap(most, centre);
    arb_clear(centre);
}

/* Of equal ratios, the first keeps its place. */
static void add_tally(ckn_pair_tally *sum, const ckn_pair_tally *part, slong bits)
{
    const bool first = sum->dimensions[CKN_SHARED] == 0;
    for (int s = 0; s < CKN_SIDES; s++) {
        if (part->dimensions[CKN_SHARED] > 0) {
            arb_ptr most = sum->log_ratios + s;
            if (first || arb_gt(part->log_ratios + s, most))
                sum->costliest[s] = part->costliest[s];
            if (first)
                arb_set(most, part->log_ratios + s);
            raise_to(most, part->log_ratios + s, bits);
        }
        sum->may_stick_out[s] |= part->may_stick_out[s];
        if (part->outsiders[s].merit > sum->outsiders[s].merit)
            sum->outsiders[s] = part->outsiders[s];
        sum->log_traces[s] = ckn_log_add(sum->log_traces[s], part->log_traces[s]);
        sum->log_trace_errors[s] = ckn_log_add(sum->log_trace_errors[s], part->log_trace_errors[s]);
    }

    for (int i = 0; i <= CKN_SHARED; i++)
        sum->dimensions[i] += part->dimensions[i];
    sum->certainty = part->certainty > sum->certainty ? part->certainty : sum->certainty;
    sum->ratios_open |= part->ratios_open;
    sum->multiplications += part->multiplications;
}

ckn_overlap ckn_pass_overlap(ckn_ctx *ctx, const ckn_pair_pass *p, const ckn_common_block *block,
                             bool with_functions)
{
    ckn_overlap overlap = ckn_overlap_new(ctx, block, with_functions);
    if (ckn_ok(ctx) && overlap.shared > 0) {
        const bool resolved = overlap.certainty != CKN_RANKS_OPEN;
        if (ckn_pass_in_balls(p) && resolved)
            ckn_find_ball_overlap(ctx, block, p->demands, &overlap);
        else if (!ckn_pass_in_balls(p) && (resolved || block->proportional))
            ckn_find_overlap(ctx, block, &overlap);
    }
    if (overlap.certainty == CKN_DIMENSIONS_PROVEN &&
        !(block->spans[CKN_FIRST].proven && block->spans[CKN_SECOND].proven))
        overlap.certainty = CKN_DIMENSIONS_OBSERVED;
    return overlap;
}

static ckn_witness_merit outsider_merit(const ckn_common_block *block, const ckn_overlap *overlap,
                                        int side)
{
    const double largest_tilt = 1e-8;
    const ckn_span *own = &block->spans[side];
    const ckn_span *other = &block->spans[1 - side];
    if (overlap->certainty == CKN_RANKS_OPEN || own->rank == overlap->shared)
        return CKN_NO_WITNESS;
    if (own->tilt + other->tilt > largest_tilt)
        return CKN_VAGUE_WITNESS;
    return own->rank > other->rank ? CKN_CLEAR_WITNESS : CKN_WITNESS;
}

static ckn_pair_tally tally_of_block(ckn_ctx *ctx, const ckn_pair_pass *p, ckn_block_place place)
{
    enum { MULTIPLICATIONS = 6 }; /* for each row and each two functions of a span, at least */
    const ckn_common_block block = ckn_common_block_of(ctx, &p->pair, place.frequency, place.group);
    const ckn_overlap overlap = ckn_pass_overlap(ctx, p, &block, false);
    const int twins = 2 * place.frequency % p->pair.period ? 2 : 1;
    ckn_pair_tally t = {.certainty = overlap.certainty,
                        .dimensions[CKN_SHARED] = twins * overlap.shared,
                        .log_ratios = overlap.log_ratios,
                        .ratios_open = overlap.certainty > CKN_DIMENSIONS_OBSERVED &&
                                       !(block.proportional && overlap.shared > 0),
                        .costliest = {place, place}};

    for (int s = 0; s < CKN_SIDES; s++) {
        const ckn_span *span = &block.spans[s];
        t.dimensions[s] = twins * span->rank;
        t.ratios_open &= !(span->resolved && span->rank == 0);
        t.may_stick_out[s] = !block.inside[s] && !ckn_pass_believes(p, overlap.certainty);
        t.outsiders[s] = place;
        t.outsiders[s].merit = outsider_merit(&block, &overlap, s);
        t.multiplications += (double)MULTIPLICATIONS * block.rows * span->rank * span->rank;

        double log_trace = CKN_LOG_ZERO;
        for (int i = 0; i < span->rank; i++)
            log_trace =
                ckn_log_add(log_trace, 2 * (span->log_sizes[i] +
                                            log(ckn_cmat_norm(ckn_cmat_rows(span->basis, i, 1)))));
        t.log_traces[s] = log(twins) + log_trace;
        t.log_trace_errors[s] = log(2 * twins * sqrt(span->rank)) + span->log_noise + log_trace / 2;
    }
    return t;
}

/* Dimensions that are only observed must also be those of the pass before. */
static bool is_settled(const ckn_pair_tally *t, const ckn_pair_tally *before, slong ratio_bits)
{
    const bool steady = memcmp(t->dimensions, before->dimensions, sizeof t->dimensions) == 0;
    return t->certainty <= (steady ? CKN_DIMENSIONS_OBSERVED : CKN_DIMENSIONS_PROVEN) &&
           ckn_log_ratio_error(t) <= -(double)(ratio_bits - 1) * M_LN2;
}

static void add_frequency(ckn_ctx *ctx, const ckn_job *self, int frequency)
{
    const ckn_pair_pass *p = (const ckn_pair_pass *)self;
    ckn_pair_tally *sum = &p->tallies[frequency];
    if (p->earlier && p->earlier[frequency].settled) {
        *sum = p->earlier[frequency];
        return;
    }

    for (int group = 0; group < p->pair.groups.sectors && ckn_ok(ctx); group++) {
        const ckn_scope scope = ckn_scope_begin(ctx);
        const ckn_pair_tally t =
            tally_of_block(ctx, p, (ckn_block_place){CKN_WITNESS, frequency, group});
        if (ckn_ok(ctx))
            add_tally(sum, &t, p->demands.precision.bits + GUARD_BITS);
        ckn_scope_end(ctx, scope);
    }
    sum->settled = p->earlier && is_settled(sum, &p->earlier[frequency], p->demands.ratio_bits);
}

static ckn_pair_pass run_pass(ckn_ctx *ctx, const ckn_side sides[CKN_SIDES],
                              ckn_ball_demands demands, const ckn_pair_tally *earlier)
{
    enum { COPIES = 12 }; /* of a block: the pieces, the spans, their products and LAPACK's work */
    const slong bits = demands.precision.bits + GUARD_BITS;
    if (!ckn_ok(ctx))
        return (ckn_pair_pass){0};
    ckn_pair_pass p = {.pair = ckn_pair_of(ctx, sides),
                       .demands = demands,
                       .earlier = earlier,
                       .total = tally_new(ctx, bits)};
    const int frequencies = p.pair.period / 2 + 1;
    p.tallies = CKN_NEW(ctx, ckn_pair_tally, frequencies);
    if (!p.tallies)
        return (ckn_pair_pass){0};

    const double rows = ckn_largest_sector(&p.pair.groups);
    double rank = 0;
    for (const ckn_side *side = p.pair.sides; side < p.pair.sides + CKN_SIDES; side++)
        rank = fmax(rank, (double)ckn_largest_rank(side->layout) * side->steps *
                              ckn_largest_sector(&side->sectors));
    const double entry =
        ckn_pass_in_balls(&p) ? sizeof(acb_struct) + (double)bits / 4 : sizeof(double complex);
    p.job = (ckn_job){.name = ckn_pass_in_balls(&p) ? "precise blocks" : "blocks",
                      .pieces = frequencies,
                      .bytes = COPIES * entry * rows * fmin(rows, rank),
                      .run = add_frequency,
                      .dense = !ckn_pass_in_balls(&p)};
    ckn_fits(ctx, p.job.bytes, "a block that the two kernels have in common",
             "use smaller patches, or strides with a smaller common multiple");

    for (int j = 0; j < p.job.pieces; j++)
        p.tallies[j] = tally_new(ctx, bits);
    ckn_parallel(ctx, &p.job);
    for (int j = 0; j < p.job.pieces && ckn_ok(ctx); j++)
        add_tally(&p.total, &p.tallies[j], bits);
    return ckn_ok(ctx) ? p : (ckn_pair_pass){0};
}

ckn_pair_pass ckn_pass_in_float64(ckn_ctx *ctx, const ckn_side sides[CKN_SIDES])
{
    return run_pass(ctx, sides, (ckn_ball_demands){0}, NULL);
}

double ckn_log_ratio_error(const ckn_pair_tally *t)
{
    double log_error = CKN_LOG_ZERO;
    for (int s = 0; t->dimensions[CKN_SHARED] > 0 && s < CKN_SIDES; s++)
        log_error = arb_is_finite(t->log_ratios + s)
                        ? fmax(log_error, ckn_bound_log(arb_radref(t->log_ratios + s)))
                        : HUGE_VAL;
    return log_error;
}

/* How small an angle one side's parameters can leave between the spaces, beside what hides its own
 * ranks: by their last digits, by the taps that a cut drops, and by gains that a stride ties. Like
 * ckn_range_bits, it is a generous estimate. */
static double angle_bits(const ckn_problem *problem)
{
    const ckn_tail *tail = problem->blocks->layout.tail;
    double range = tail->stride > 1 ? ckn_symbol_spread(tail->gains, tail->length) : 0;
    for (int l = 0; l < problem->arch->depth; l++) {
        const ckn_layer layer = problem->arch->layers[l];
        const ckn_filter *pool = layer.pool;
        range += M_LN10 * (double)(strlen(layer.kernel->text) + strlen(pool->text));
        if (pool->sigma > 0 && (pool->kind == CKN_FILTER_CUT_GAUSS || tail->stride > 1))
            range += pow((pool->width > 0 ? pool->width : layer.length) / 2.0 / pool->sigma, 2) / 2;
    }
    return range / M_LN2;
}

void ckn_sharpen_pass(ckn_ctx *ctx, ckn_pair_pass *p, int digits, ckn_budget *budget)
{
    enum { PATIENCE = 16, MOST_BITS = 1 << 21 };
    ckn_side sides[] = {p->pair.sides[CKN_FIRST], p->pair.sides[CKN_SECOND]};
    ckn_ball_demands demands = {{0, budget}, (slong)(digits * log2(10)) + 4, GUARD_BITS};
    const slong first_bits = (demands.ratio_bits / FLINT_BITS + 2) * FLINT_BITS;
    const ckn_scope scope = ckn_scope_begin(ctx);
    double gain_bits = 0;
    ckn_afford(ctx, (ckn_precision){first_bits, budget}, p->total.multiplications);
    for (int s = 0; s < CKN_SIDES && ckn_ok(ctx); s++) {
        const ckn_problem *problem = sides[s].problem;
        const ckn_tail *tail = problem->blocks->layout.tail;
        const double range = ckn_range_bits(ctx, problem->arch, tail, problem->alphabet);
        sides[s].rank_bits = GUARD_BITS + range;
        demands.angle_bits += range / 2 + angle_bits(problem);
        gain_bits += 2 * ckn_symbol_spread(tail->gains, tail->length) / M_LN2;
        sides[s].problem = problem->in_balls ? problem->in_balls(ctx, problem, budget) : problem;
    }

    const double most =
        fmin(MOST_BITS, PATIENCE * (demands.angle_bits + gain_bits + (double)first_bits));
    const ckn_pair_tally *earlier = p->tallies;
    for (slong bits = first_bits; (double)bits <= most && ckn_ok(ctx); bits *= 2) {
        demands.precision.bits = bits;
        for (int s = 0; s < CKN_SIDES && ckn_ok(ctx); s++)
            sides[s].balls =
                sides[s].problem->ball_blocks(ctx, sides[s].problem, demands.precision);
        const ckn_pair_pass precise = run_pass(ctx, sides, demands, earlier);

        bool settled = ckn_ok(ctx);
        for (int j = 0; j < precise.job.pieces; j++)
            settled &= precise.tallies[j].settled;
        if (settled) {
            *p = precise;
            return;
        }
        earlier = precise.tallies;
    }
    ckn_scope_end(ctx, scope);
}
