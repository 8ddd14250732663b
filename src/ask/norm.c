/* The public call that gives a norm. */
#include "ask/best_pool.h"
#include "ask/question.h"
#include "ask/warping.h"
#include "function/homogeneity.h"
#include "routes/route.h"
#include "routes/sampling/sample.h"
#include "solve/approximation.h"
#include "solve/block_answer.h"
#include "solve/value.h"

#include <string.h>

static void *copy_of(ckn_ctx *ctx, const void *items, int count, size_t size)
{
    void *copy = items ? ckn_alloc(ctx, count, size) : NULL;
    return copy ? memcpy(copy, items, (size_t)count * size) : NULL;
}
#define COPY(items, count) copy_of(ctx, items, count, sizeof *(items))

static ckn_answer by_some_route(ckn_ctx *ctx, ckn_question question)
{
    ckn_answer answer = {0};
    ckn_route_choice choice = ckn_routes_for(ctx, &question);
    for (const ckn_route_def *route; (route = ckn_next_route(ctx, &choice, &question));) {
        if (route->norm)
            answer = route->norm(ctx, &question);
        else if (question.options.warped)
            answer = ckn_warped_answer(ctx, route->pose(ctx, &question), &question);
        else
            answer = ckn_answer_by_blocks(ctx, route->pose(ctx, &question), &question);
        answer.method.route = route->id;
    }
    return answer;
}

/* A member restricts to a member, so f is outside wherever it is so on fewer signals. Two letters
 * are the cheapest domain, and the one on which the exact routes reach furthest. */
static void ask_on_two_letters(ckn_ctx *ctx, const ckn_question *question, ckn_answer *answer)
{
    const ckn_function *f = question->f;
    const bool has_more = f->kind == CKN_FUNCTION_ON_REALS ||
                          (f->kind == CKN_FUNCTION_ON_ALPHABET && f->alphabet->count > 2);
    if (answer->norm.membership != CKN_UNDETERMINED || !f->formula || !has_more ||
        question->options.route != CKN_ROUTE_ANY || !ckn_ok(ctx))
        return;

    const ckn_alphabet *letters = ckn_two_letters_of(ctx, f->alphabet);
    const ckn_question smaller = {.arch = question->arch,
                                  .f = ckn_function_of_formula(ctx, letters, f->formula),
                                  .options = {.kind = question->options.kind,
                                              .within = question->options.within,
                                              .only_float64 = question->options.only_float64},
                                  .only_exact = true};
    const ckn_norm there = by_some_route(ctx, smaller).norm;
    if (!ckn_ok(ctx)) { /* no exact route fits there, or f has no values */
        ckn_forget_error(ctx);
        return;
    }
    if (there.membership != CKN_OUTSIDE)
        return;

    answer->norm.membership = CKN_OUTSIDE;
    answer->norm.reason = ckn_format(ctx, "a member would be one on %s too, and there %s",
                                     ckn_alphabet_domain(ctx, letters), there.reason);
    answer->norm.squared = answer->complexity = CKN_UNKNOWN_VALUE;
    ckn_features_fit *features = COPY(answer->features, 1);
    if (features) { /* its fit was to a function that rounding cannot tell from f */
        features->upper_bound = CKN_UNKNOWN_VALUE;
        features->degrees = 0;
    }
    answer->features = features;
    if (answer->norm.distance.relation == CKN_WITHIN_ROUNDING)
        answer->norm.distance = CKN_UNKNOWN_VALUE;
}

/* An error that was asked for gets its entry on every route. */
static void complete_price(ckn_ctx *ctx, double error, ckn_answer *answer)
{
    ckn_error_price price = ckn_price_from_norm(&answer->norm, error);
    const ckn_error_price *found = answer->within.items;
    if (answer->within.count > 0 && (ckn_is_known(found->low) || ckn_is_known(found->high)))
        price = *found;
    answer->within = (ckn_error_prices){1, COPY(&price, 1)};
}

static const char *why_not_on_real_signals(ckn_ctx *ctx, const ckn_question *q,
                                           const ckn_norm *norm)
{
    const char *reason = ckn_why_not_homogeneous(ctx, q->arch, q->f);
    if (reason)
        return reason;
    return norm->membership == CKN_OUTSIDE ? "a member there would be one on these signals too"
                                           : "";
}

/* Copies all that the answer points to out of the work, which is then freed. */
static const ckn_answer *hand_over(ckn_ctx *ctx, ckn_scope work, ckn_answer answer)
{
    const ckn_scope results = ckn_scope_begin(ctx);
    ckn_shares *shares = &answer.shares;
    ckn_best_pool best = answer.best ? *answer.best : (ckn_best_pool){0};
    ckn_mat *tables[] = {&answer.norm.decomposition,
                         &answer.member.map,
                         &shares->by_frequency,
                         &shares->by_distance,
                         &shares->by_degree,
                         &shares->by_span,
                         &shares->by_term,
                         &best.gains,
                         &best.given_gains,
                         &best.costs,
                         &best.taps};
    const char **texts[] = {&answer.norm.reason,
                            &answer.nearest_text,
                            &answer.norm_squared_text,
                            &answer.formula,
                            &answer.domain,
                            &answer.real_reason,
                            &best.reason,
                            &best.pool};
    for (int i = 0; i < CKN_LENGTH(tables); i++)
        *tables[i] = ckn_mat_copy(ctx, *tables[i]);
    for (int i = 0; i < CKN_LENGTH(texts); i++)
        *texts[i] = *texts[i] ? ckn_format(ctx, "%s", *texts[i]) : NULL;

    const char **names = CKN_NEW(ctx, const char *, shares->by_term.cols);
    for (int i = 0; names && i < shares->by_term.cols; i++)
        names[i] = ckn_format(ctx, "%s", shares->term_names[i]);
    shares->term_names = names;
    answer.within.items = COPY(answer.within.items, answer.within.count);
    answer.curve.items = COPY(answer.curve.items, answer.curve.count);

    ckn_harmonics *harmonics = COPY(answer.harmonics, 1);
    if (harmonics)
        harmonics->up_to_degree = COPY(harmonics->up_to_degree, harmonics->degrees);
    answer.harmonics = harmonics;
    ckn_features_fit *features = COPY(answer.features, 1);
    if (features)
        features->up_to_degree = COPY(features->up_to_degree, features->degrees);
    answer.features = features;
    answer.sampled = ckn_sampled_copy(ctx, answer.sampled);
    answer.warping = COPY(answer.warping, 1);
    answer.best = answer.best ? COPY(&best, 1) : NULL;

    const ckn_answer *copy = COPY(&answer, 1);
    ckn_scope_drop(ctx, work, results);
    return ckn_ok(ctx) ? copy : NULL;
}

const ckn_answer *ckn_norm_solve(ckn_ctx *ctx, const ckn_arch *arch, const ckn_function *f,
                                 const ckn_norm_options *options)
{
    const ckn_question question = ckn_question_of(ctx, arch, f, options);
    if (!ckn_ok(ctx))
        return NULL;

    const ckn_scope work = ckn_scope_begin(ctx);
    ckn_answer answer = by_some_route(ctx, question);
    ask_on_two_letters(ctx, &question, &answer);
    if (question.options.within > 0)
        complete_price(ctx, question.options.within, &answer);
    if (question.options.best_pool && ckn_ok(ctx))
        answer.best = ckn_find_best_pool(ctx, question);
    if (!ckn_ok(ctx)) {
        ckn_scope_end(ctx, work);
        return NULL;
    }

    ckn_norm *norm = &answer.norm;
    const bool known = norm->membership == CKN_INSIDE && !ckn_is_bound(norm->squared);
    norm->log10_norm_squared = known ? norm->squared.log10_value : (double)NAN;
    answer.norm_squared_text = known ? answer.nearest_text : "";
    answer.function_kind = f->kind;
    answer.domain = ckn_function_domain(ctx, f);
    if (f->kind == CKN_FUNCTION_ON_ALPHABET || f->kind == CKN_FUNCTION_ON_DATA)
        answer.real_reason = why_not_on_real_signals(ctx, &question, norm);
    return hand_over(ctx, work, answer);
}
