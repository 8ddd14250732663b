/* Poses both kernels, and turns a pass over their common blocks into the answer. */
#include "ask/inclusion/pass.h"
#include "ask/inclusion/witness.h"
#include "ask/question.h"
#include "base/text.h"
#include "routes/route.h"
#include "solve/value.h"

#include <cknlab/inclusion.h>
#include <float.h>

/* In seconds of one reference core. */
static const double BUDGET = 4;
/* A ratio with a larger relative error is worth ball arithmetic. */
static const double VAGUE = 1e-4;
enum { DEFAULT_DIGITS = 10, WITNESS_DIGITS = 8 };

static ckn_intersection intersection_of(const ckn_pair_pass *p, const ckn_pair_tally *t)
{
    ckn_intersection out = {{-1, -1, -1}, CKN_UNKNOWN_VALUE, CKN_UNKNOWN_VALUE};
    for (int i = 0; i <= CKN_SHARED; i++)
        if (i == CKN_SHARED ? ckn_pass_believes(p, t->certainty) : t->certainty != CKN_RANKS_OPEN)
            out.dimensions[i] = t->dimensions[i];
    if (t->dimensions[CKN_SHARED] == 0 || t->ratios_open)
        return out;

    for (int s = 0; s < CKN_SIDES; s++) {
        const double log_ratio = ckn_ball_value(t->log_ratios + s);
        const double error =
            expm1(mag_get_d(arb_radref(t->log_ratios + s))) + 4 * fabs(log_ratio) * DBL_EPSILON;
        *(s == CKN_FIRST ? &out.least : &out.most) = ckn_value_of(
            s == CKN_FIRST ? -log_ratio : log_ratio, error,
            t->certainty == CKN_DIMENSIONS_OBSERVED && !ckn_pass_in_balls(p) ? CKN_WITHIN_ROUNDING
                                                                             : CKN_EXACT);
    }
    return out;
}

/* The ratio of the second's squared norm over the first's, where this side's is costliest. */
static const char *ratio_text(ckn_ctx *ctx, const ckn_pair_pass *p, int side, ckn_value value,
                              int digits)
{
    const slong bits = p->demands.precision.bits;
    arb_ptr ratio = ckn_balls(ctx, 1, bits);
    if (!ratio || !ckn_pass_in_balls(p) || !ckn_is_known(value) || digits <= value.digits)
        return ckn_value_decimal(ctx, value);

    arb_mul_si(ratio, p->total.log_ratios + side, side == CKN_FIRST ? -1 : 1, bits);
    arb_exp(ratio, ratio, bits);
    return ckn_ball_text(ctx, ratio, digits + 1);
}

/* A function that attains this side's largest ratio, or one that only this side holds. */
static const char *witness(ckn_ctx *ctx, const ckn_pair_pass *p, int side, bool outsider,
                           int digits)
{
    const ckn_block_place place = (outsider ? p->total.outsiders : p->total.costliest)[side];
    if (place.merit == CKN_NO_WITNESS)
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
        const ckn_overlap overlap = ckn_pass_overlap(ctx, p, &block, true);
        if (ckn_ok(ctx))
            formula = ckn_witness_formula(
                ctx, &p->pair, &block, overlap.functions + side * block.rows,
                ckn_max(digits, WITNESS_DIGITS) + (int)ceil(log_condition / M_LN10));
    }
    const char *kept = ckn_scope_keep_text(ctx, scope, formula ? formula : "");
    return *kept ? kept : NULL;
}

static const char *doubt_of(const ckn_pair_pass *p, int digits)
{
    if (p->total.certainty == CKN_RANKS_OPEN)
        return "rounding hides the dimension of a space";
    if (p->total.certainty == CKN_INTERSECTION_OPEN)
        return "rounding hides which functions the two spaces share";
    if (!ckn_pass_believes(p, p->total.certainty))
        return "the spaces share functions to within rounding, and float64 cannot tell whether "
               "they do exactly";
    if (ckn_log_ratio_error(&p->total) > log(VAGUE) || (digits > 0 && !ckn_pass_in_balls(p)))
        return "rounding hides digits of the ratios";
    for (int s = 0; s < CKN_SIDES; s++)
        if (p->total.outsiders[s].merit == CKN_VAGUE_WITNESS)
            return "rounding hides digits of the function that only one space holds";
    return "";
}

static ckn_membership verdict(const ckn_pair_pass *p, int side)
{
    if (p->total.outsiders[side].merit != CKN_NO_WITNESS)
        return CKN_OUTSIDE;
    return p->total.may_stick_out[side] ? CKN_UNDETERMINED : CKN_INSIDE;
}

static void add_complexities(const ckn_pair_tally *total, ckn_inclusion *out)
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

static ckn_inclusion *inclusion_of(ckn_ctx *ctx, const ckn_pair_pass *p, int digits)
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
        .bits = ckn_pass_in_balls(p) ? (int)p->demands.precision.bits : DBL_MANT_DIG,
        .certified = ckn_pass_in_balls(p) && p->total.certainty == CKN_DIMENSIONS_PROVEN,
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

    ckn_pair_pass p = ckn_pass_in_float64(ctx, sides);
    const double allowed = o.digits > 0 ? HUGE_VAL : o.only_float64 ? 0 : BUDGET;
    ckn_budget budget = {allowed};
    if (ckn_ok(ctx) && *doubt_of(&p, o.digits)) {
        ckn_sharpen_pass(ctx, &p, o.digits > 0 ? o.digits : DEFAULT_DIGITS, &budget);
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
