/* Poses both kernels, adds up their common blocks, and raises the precision until they agree. */
#include "ask/inclusion/ball_overlap.h"
#include "ask/inclusion/witness.h"
#include "ask/question.h"
#include "base/parallel.h"
#include "base/text.h"
#include "blocks/rank.h"
#include "routes/route.h"
#include "solve/value.h"

#include <cknlab/inclusion.h>
#include <float.h>
#include <string.h>

/* In seconds of one reference core. */
static const double BUDGET = 4;
/* A ratio with a larger relative error is worth ball arithmetic. */
static const double VAGUE = 1e-4;
enum { GUARD_BITS = 64, DEFAULT_DIGITS = 10, WITNESS_DIGITS = 8, SHARED = CKN_SIDES };

typedef struct {
    bool found;
    int frequency, group;
} block_place;

/* Of one block with its twin, of one frequency, or of all. */
typedef struct {
    ckn_certainty certainty;
    int dimensions[CKN_SIDES + 1];
    arb_ptr log_ratios; /* as in ckn_overlap, once the intersection has a dimension */
    block_place costliest[CKN_SIDES], outsiders[CKN_SIDES];
    double log_traces[CKN_SIDES], log_trace_errors[CKN_SIDES];
    double multiplications; /* that a pass in balls would take */
} tally;

typedef struct {
    ckn_job job;
    ckn_pair pair;
    ckn_ball_demands demands; /* without bits in float64 */
    tally *tallies;           /* for each frequency */
    tally total;
} pass;

static bool in_balls(const pass *p)
{
    return p->demands.precision.bits > 0;
}

static tally tally_new(ckn_ctx *ctx, slong bits)
{
    return (tally){.log_ratios = ckn_balls(ctx, CKN_SIDES, bits),
                   .log_traces = {CKN_LOG_ZERO, CKN_LOG_ZERO},
                   .log_trace_errors = {CKN_LOG_ZERO, CKN_LOG_ZERO}};
}

/* Of equal ratios, the first keeps its place. */
static void add_tally(tally *sum, const tally *part, slong bits)
{
    const bool first = sum->dimensions[SHARED] == 0;
    for (int s = 0; s < CKN_SIDES; s++) {
        if (part->dimensions[SHARED] > 0) {
            arb_ptr most = sum->log_ratios + s;
            if (first || arb_gt(part->log_ratios + s, most))
                sum->costliest[s] = part->costliest[s];
            arb_max(most, first ? part->log_ratios + s : most, part->log_ratios + s, bits);
        }
        if (!sum->outsiders[s].found)
            sum->outsiders[s] = part->outsiders[s];
        sum->log_traces[s] = ckn_log_add(sum->log_traces[s], part->log_traces[s]);
        sum->log_trace_errors[s] = ckn_log_add(sum->log_trace_errors[s], part->log_trace_errors[s]);
    }

    for (int i = 0; i <= SHARED; i++)
        sum->dimensions[i] += part->dimensions[i];
    sum->certainty = part->certainty > sum->certainty ? part->certainty : sum->certainty;
    sum->multiplications += part->multiplications;
}

static ckn_overlap overlap_of(ckn_ctx *ctx, const pass *p, const ckn_common_block *block,
                              bool with_functions)
{
    ckn_overlap overlap = ckn_overlap_new(ctx, block, with_functions);
    if (ckn_ok(ctx) && overlap.shared > 0 && overlap.certainty != CKN_RANKS_OPEN) {
        if (in_balls(p))
            ckn_find_ball_overlap(ctx, block, p->demands, &overlap);
        else
            ckn_find_overlap(ctx, block, &overlap);
    }
    if (overlap.certainty == CKN_DIMENSIONS_PROVEN &&
        !(block->spans[CKN_FIRST].proven && block->spans[CKN_SECOND].proven))
        overlap.certainty = CKN_DIMENSIONS_OBSERVED;
    return overlap;
}

static tally tally_of_block(ckn_ctx *ctx, const pass *p, block_place place)
{
    enum { MULTIPLICATIONS = 6 }; /* for each row and each two functions of a span, at least */
    const ckn_common_block block = ckn_common_block_of(ctx, &p->pair, place.frequency, place.group);
    const ckn_overlap overlap = overlap_of(ctx, p, &block, false);
    const int twins = 2 * place.frequency % p->pair.period ? 2 : 1;
    tally t = {.certainty = overlap.certainty,
               .dimensions[SHARED] = twins * overlap.shared,
               .log_ratios = overlap.log_ratios,
               .costliest = {place, place}};

    for (int s = 0; s < CKN_SIDES; s++) {
        const ckn_span *span = &block.spans[s];
        t.dimensions[s] = twins * span->rank;
        t.outsiders[s] = place;
        t.outsiders[s].found = overlap.certainty != CKN_RANKS_OPEN && span->rank > overlap.shared;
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

static void add_frequency(ckn_ctx *ctx, const ckn_job *self, int frequency)
{
    const pass *p = (const pass *)self;
    for (int group = 0; group < p->pair.groups.sectors && ckn_ok(ctx); group++) {
        const ckn_scope scope = ckn_scope_begin(ctx);
        const tally t = tally_of_block(ctx, p, (block_place){true, frequency, group});
        if (ckn_ok(ctx))
            add_tally(&p->tallies[frequency], &t, p->demands.precision.bits + GUARD_BITS);
        ckn_scope_end(ctx, scope);
    }
}

static pass run_pass(ckn_ctx *ctx, const ckn_side sides[CKN_SIDES], ckn_ball_demands demands)
{
    enum { COPIES = 12 }; /* of a block: the pieces, the spans, their products and LAPACK's work */
    const slong bits = demands.precision.bits + GUARD_BITS;
    if (!ckn_ok(ctx))
        return (pass){0};
    pass p = {.pair = ckn_pair_of(ctx, sides), .demands = demands, .total = tally_new(ctx, bits)};
    p.tallies = CKN_NEW(ctx, tally, p.pair.period / 2 + 1);
    if (!p.tallies)
        return (pass){0};

    const double rows = ckn_largest_sector(&p.pair.groups);
    double rank = 0;
    for (const ckn_side *side = p.pair.sides; side < p.pair.sides + CKN_SIDES; side++)
        rank = fmax(rank, (double)ckn_largest_rank(side->layout) * side->steps *
                              ckn_largest_sector(&side->sectors));
    const double entry =
        in_balls(&p) ? sizeof(acb_struct) + (double)bits / 4 : sizeof(double complex);
    p.job = (ckn_job){.name = in_balls(&p) ? "precise blocks" : "blocks",
                      .pieces = p.pair.period / 2 + 1,
                      .bytes = COPIES * entry * rows * fmin(rows, rank),
                      .run = add_frequency,
                      .dense = !in_balls(&p)};
    ckn_fits(ctx, p.job.bytes, "a block that the two kernels have in common",
             "use smaller patches, or strides with a smaller common multiple");

    for (int j = 0; j < p.job.pieces; j++)
        p.tallies[j] = tally_new(ctx, bits);
    ckn_parallel(ctx, &p.job);
    for (int j = 0; j < p.job.pieces && ckn_ok(ctx); j++)
        add_tally(&p.total, &p.tallies[j], bits);
    return ckn_ok(ctx) ? p : (pass){0};
}

/* The larger relative error of the two ratios. */
static double log_error_of(const tally *t)
{
    double log_error = CKN_LOG_ZERO;
    for (int s = 0; t->dimensions[SHARED] > 0 && s < CKN_SIDES; s++)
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

/* Replaces the pass by one in balls, unless the budget or the precision runs out. */
static void raise_precision(ckn_ctx *ctx, pass *p, int digits, ckn_budget *budget)
{
    enum { PATIENCE = 16, MOST_BITS = 1 << 21 };
    ckn_side sides[] = {p->pair.sides[CKN_FIRST], p->pair.sides[CKN_SECOND]};
    ckn_ball_demands demands = {{0, budget}, (slong)(digits * log2(10)) + 4, GUARD_BITS};
    const slong first_bits = (demands.ratio_bits / FLINT_BITS + 2) * FLINT_BITS;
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
    tally before = {.dimensions = {-1}};
    for (slong bits = first_bits; (double)bits <= most && ckn_ok(ctx); bits *= 2) {
        const ckn_scope scope = ckn_scope_begin(ctx);
        demands.precision.bits = bits;
        for (int s = 0; s < CKN_SIDES && ckn_ok(ctx); s++)
            sides[s].balls =
                sides[s].problem->ball_blocks(ctx, sides[s].problem, demands.precision);
        const pass precise = run_pass(ctx, sides, demands);
        const tally *t = &precise.total;

        const bool steady = memcmp(t->dimensions, before.dimensions, sizeof t->dimensions) == 0;
        if (ckn_ok(ctx) && log_error_of(t) <= -(double)(demands.ratio_bits - 1) * M_LN2 &&
            (t->certainty == CKN_DIMENSIONS_PROVEN ||
             (t->certainty == CKN_DIMENSIONS_OBSERVED && steady))) {
            *p = precise;
            return;
        }
        before = *t;
        ckn_scope_end(ctx, scope);
    }
}

/* What float64 only observes is not believed. */
static bool is_decided(const pass *p, const tally *t)
{
    return t->certainty <= (in_balls(p) ? CKN_DIMENSIONS_OBSERVED : CKN_DIMENSIONS_PROVEN);
}

static ckn_intersection intersection_of(const pass *p, const tally *t)
{
    ckn_intersection out = {{-1, -1, -1}, CKN_UNKNOWN_VALUE, CKN_UNKNOWN_VALUE};
    for (int i = 0; i <= SHARED; i++)
        if (i == SHARED ? is_decided(p, t) : t->certainty != CKN_RANKS_OPEN)
            out.dimensions[i] = t->dimensions[i];
    if (t->dimensions[SHARED] == 0 || t->certainty > CKN_DIMENSIONS_OBSERVED)
        return out;

    for (int s = 0; s < CKN_SIDES; s++) {
        const double log_ratio = ckn_ball_value(t->log_ratios + s);
        const double error =
            expm1(mag_get_d(arb_radref(t->log_ratios + s))) + 4 * fabs(log_ratio) * DBL_EPSILON;
        *(s == CKN_FIRST ? &out.least : &out.most) =
            ckn_value_of(s == CKN_FIRST ? -log_ratio : log_ratio, error,
                         is_decided(p, t) ? CKN_EXACT : CKN_WITHIN_ROUNDING);
    }
    return out;
}

/* The ratio of the second's squared norm over the first's, where this side's is costliest. */
static const char *ratio_text(ckn_ctx *ctx, const pass *p, int side, ckn_value value, int digits)
{
    const slong bits = p->demands.precision.bits;
    arb_ptr ratio = ckn_balls(ctx, 1, bits);
    if (!ratio || !in_balls(p) || !ckn_is_known(value) || digits <= value.digits)
        return ckn_value_decimal(ctx, value);

    arb_mul_si(ratio, p->total.log_ratios + side, side == CKN_FIRST ? -1 : 1, bits);
    arb_exp(ratio, ratio, bits);
    return ckn_ball_text(ctx, ratio, digits + 1);
}

/* A function that attains this side's largest ratio, or one that only this side holds. */
static const char *witness(ckn_ctx *ctx, const pass *p, int side, bool outsider, int digits)
{
    const block_place place = (outsider ? p->total.outsiders : p->total.costliest)[side];
    if (!place.found)
        return NULL;

    const ckn_scope scope = ckn_scope_begin(ctx);
    const ckn_common_block block = ckn_common_block_of(ctx, &p->pair, place.frequency, place.group);
    const char *formula = NULL;
    if (outsider) {
        formula = ckn_ok(ctx) ? ckn_outsider_formula(ctx, &p->pair, &block, side) : NULL;
    } else {
        /* A rounded coefficient may add a function that costs as much as any. */
        double log_condition = 0;
        for (const ckn_span *span = block.spans; span < block.spans + CKN_SIDES; span++)
            log_condition = fmax(log_condition, span->log_largest - span->log_smallest);
        const ckn_overlap overlap = overlap_of(ctx, p, &block, true);
        if (ckn_ok(ctx))
            formula = ckn_witness_formula(
                ctx, &p->pair, &block, overlap.functions + side * block.rows,
                ckn_max(digits, WITNESS_DIGITS) + (int)ceil(log_condition / M_LN10));
    }
    const char *kept = ckn_scope_keep_text(ctx, scope, formula ? formula : "");
    return *kept ? kept : NULL;
}

static const char *doubt_of(const pass *p, int digits)
{
    if (p->total.certainty == CKN_RANKS_OPEN)
        return "rounding hides the dimension of a space";
    if (p->total.certainty == CKN_INTERSECTION_OPEN)
        return "rounding hides which functions the two spaces share";
    if (!is_decided(p, &p->total))
        return "the spaces share functions to within rounding, and float64 cannot tell whether "
               "they do exactly";
    if (log_error_of(&p->total) > log(VAGUE) || (digits > 0 && !in_balls(p)))
        return "rounding hides digits of the ratios";
    return "";
}

static ckn_membership verdict(const pass *p, int side)
{
    if (p->total.outsiders[side].found)
        return CKN_OUTSIDE;
    return is_decided(p, &p->total) ? CKN_INSIDE : CKN_UNDETERMINED;
}

static void add_complexities(const tally *total, ckn_inclusion *out)
{
    double error = 0;
    for (int s = 0; s < CKN_SIDES; s++) {
        const double log_trace = total->log_traces[s];
        const double own = isinf(log_trace)
                               ? 0
                               : exp(total->log_trace_errors[s] - log_trace) +
                                     (total->dimensions[s] + 4 * fabs(log_trace)) * DBL_EPSILON;
        out->traces[s] = ckn_value_of(log_trace, own,
                                      total->certainty == CKN_RANKS_OPEN ? CKN_UNKNOWN : CKN_EXACT);
        error += own;
    }

    const double log_factor = total->log_traces[CKN_SECOND] - total->log_traces[CKN_FIRST];
    out->least_complexity_ratio =
        ckn_value_blurred(ckn_value_times(out->whole.least, log_factor, 0), error);
    out->most_complexity_ratio =
        ckn_value_blurred(ckn_value_times(out->whole.most, log_factor, 0), error);
}

static ckn_inclusion *inclusion_of(ckn_ctx *ctx, const pass *p, int digits)
{
    ckn_intersection *by_frequency = CKN_NEW(ctx, ckn_intersection, p->job.pieces);
    ckn_inclusion *out = CKN_NEW(ctx, ckn_inclusion, 1);
    if (!out)
        return NULL;

    for (int j = 0; j < p->job.pieces; j++)
        by_frequency[j] = intersection_of(p, &p->tallies[j]);
    const ckn_intersection whole = intersection_of(p, &p->total);
    const ckn_side *sides = p->pair.sides;
    *out = (ckn_inclusion){
        .first_in_second = verdict(p, CKN_FIRST),
        .second_in_first = verdict(p, CKN_SECOND),
        .whole = whole,
        .least_text = ratio_text(ctx, p, CKN_FIRST, whole.least, digits),
        .most_text = ratio_text(ctx, p, CKN_SECOND, whole.most, digits),
        .least_function =
            ckn_is_known(whole.least) ? witness(ctx, p, CKN_FIRST, false, digits) : NULL,
        .most_function =
            ckn_is_known(whole.most) ? witness(ctx, p, CKN_SECOND, false, digits) : NULL,
        .only_in_first = witness(ctx, p, CKN_FIRST, true, digits),
        .only_in_second = witness(ctx, p, CKN_SECOND, true, digits),
        .step = p->pair.orbits.step,
        .frequencies = p->job.pieces,
        .by_frequency = by_frequency,
        .routes = {sides[CKN_FIRST].problem->route, sides[CKN_SECOND].problem->route},
        .bits = in_balls(p) ? (int)p->demands.precision.bits : DBL_MANT_DIG,
        .certified = in_balls(p) && p->total.certainty == CKN_DIMENSIONS_PROVEN,
        .domain = ckn_alphabet_domain(ctx, sides->problem->alphabet),
        .doubt = doubt_of(p, digits)};
    add_complexities(&p->total, out);
    return out;
}

static const ckn_problem *pose(ckn_ctx *ctx, const ckn_arch *arch, const ckn_function *zero,
                               ckn_norm_options options, const char *name)
{
    ckn_question question = ckn_question_of(ctx, arch, zero, &options);
    if (!ckn_ok(ctx))
        return NULL;

    const ckn_problem *problem = NULL;
    question.spectrum = question.only_exact = true;
    ckn_route_choice choice = ckn_routes_for(ctx, &question);
    for (const ckn_route_def *route; (route = ckn_next_route(ctx, &choice, &question));)
        problem = route->pose(ctx, &question);

    const ckn_status status = ckn_ctx_status(ctx);
    if (status == CKN_ERR_LIMIT || status == CKN_ERR_INPUT) {
        ckn_take_error(ctx, choice.refusal, sizeof choice.refusal);
        ckn_fail(ctx, status, "%s the %s architecture: %s",
                 status == CKN_ERR_LIMIT ? "an inclusion needs an exact route, and none fits"
                                         : "in",
                 name, choice.refusal);
    }
    return problem;
}

const ckn_inclusion *ckn_inclusion_of(ckn_ctx *ctx, const ckn_arch *first, const ckn_arch *second,
                                      const ckn_alphabet *alphabet,
                                      const ckn_inclusion_options *options)
{
    const ckn_inclusion_options o = options ? *options : (ckn_inclusion_options){0};
    if (!ckn_given(ctx, first, "first architecture") ||
        !ckn_given(ctx, second, "second architecture") || !ckn_given(ctx, alphabet, "alphabet"))
        return NULL;
    if (ckn_arch_length(first) != ckn_arch_length(second))
        ckn_fail(ctx, CKN_ERR_INPUT, "the architectures have the lengths %d and %d; give both one",
                 ckn_arch_length(first), ckn_arch_length(second));

    const ckn_scope work = ckn_scope_begin(ctx);
    const ckn_function *zero = ckn_function_new(ctx, alphabet);
    if (zero && zero->kind != CKN_FUNCTION_ON_ALPHABET)
        ckn_fail(ctx, CKN_ERR_INPUT,
                 "an inclusion is decided only on a finite alphabet; give one, such as normal:4");
    ckn_side sides[CKN_SIDES] = {0};
    sides[CKN_FIRST].problem = pose(
        ctx, first, zero, (ckn_norm_options){.digits = o.digits, .kind = o.first_kind}, "first");
    sides[CKN_SECOND].problem =
        pose(ctx, second, zero, (ckn_norm_options){.kind = o.second_kind}, "second");
    for (int s = 0; s < CKN_SIDES && ckn_ok(ctx) && o.first_kind == o.second_kind; s++)
        sides[s].nesting = ckn_nesting_of(sides[s].problem, sides[1 - s].problem);

    pass p = run_pass(ctx, sides, (ckn_ball_demands){0});
    const double allowed = o.digits > 0 ? HUGE_VAL : o.only_float64 ? 0 : BUDGET;
    ckn_budget budget = {allowed};
    if (ckn_ok(ctx) && *doubt_of(&p, o.digits)) {
        raise_precision(ctx, &p, o.digits > 0 ? o.digits : DEFAULT_DIGITS, &budget);
        if (o.digits == 0 && ckn_ctx_status(ctx) == CKN_ERR_LIMIT)
            ckn_forget_error(ctx);
    }

    const double overdrawn = -budget.left;
    budget.left = HUGE_VAL;
    const ckn_scope results = ckn_scope_begin(ctx);
    ckn_inclusion *inclusion = ckn_ok(ctx) ? inclusion_of(ctx, &p, o.digits) : NULL;
    if (inclusion && overdrawn > 0) {
        inclusion->remedy = CKN_SETTING_DIGITS;
        inclusion->remedy_seconds = 4 * (allowed + overdrawn);
    }
    ckn_scope_drop(ctx, work, results);
    return ckn_ok(ctx) ? inclusion : NULL;
}
