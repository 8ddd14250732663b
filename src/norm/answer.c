/* The public calls that give a norm. */
#include "norm/homogeneity.h"
#include "norm/invariance.h"
#include "norm/route.h"
#include "norm/sample.h"

#include <math.h>

static const ckn_answer *hand_over(ckn_ctx *ctx, ckn_scope work, ckn_answer answer)
{
    const ckn_scope results = ckn_scope_begin(ctx);
    ckn_answer *copy = CKN_NEW(ctx, ckn_answer, 1);
    const char **names = CKN_NEW(ctx, const char *, answer.term_shares.cols);
    if (names) {
        ckn_mat *tables[] = {
            &answer.norm.by_frequency, &answer.norm.by_distance, &answer.norm.decomposition,
            &answer.norm.curve,        &answer.by_degree,        &answer.by_span,
            &answer.term_shares,       &answer.up_to_degree,     &answer.within};
        const char **texts[] = {&answer.norm.reason, &answer.norm_squared_text, &answer.formula,
                                &answer.domain, &answer.real_reason};
        for (int i = 0; i < CKN_LENGTH(tables); i++)
            *tables[i] = ckn_mat_copy(ctx, *tables[i]);
        for (int i = 0; i < CKN_LENGTH(texts); i++)
            *texts[i] = ckn_format(ctx, "%s", *texts[i]);
        for (int i = 0; i < answer.term_shares.cols; i++)
            names[i] = ckn_format(ctx, "%s", answer.term_names[i]);

        answer.size = sizeof answer;
        answer.term_names = names;
        answer.sampled = ckn_sampled_copy(ctx, answer.sampled);
        answer.best = ckn_best_pool_copy(ctx, answer.best);
        *copy = answer;
    }
    ckn_scope_drop(ctx, work, results);
    return ckn_ok(ctx) ? copy : NULL;
}

/* A member of the RKHS is one on every alphabet too. */
static const char *why_not_on_real_signals(ckn_ctx *ctx, const ckn_question *q,
                                           const ckn_norm *norm)
{
    const char *reason = ckn_why_not_homogeneous(ctx, q->arch, q->f->formula);
    if (reason)
        return reason;
    return norm->membership == CKN_OUTSIDE ? "a member there would be one on this alphabet too"
                                           : "";
}

const ckn_answer *ckn_norm_solve(ckn_ctx *ctx, const ckn_arch *arch, const ckn_function *f,
                                 const ckn_norm_options *options)
{
    const ckn_question question = ckn_question_of(ctx, arch, f, options);
    if (!ckn_ok(ctx))
        return NULL;

    const ckn_scope work = ckn_scope_begin(ctx);
    ckn_answer answer = ckn_route_norm(ctx, question);
    if (question.options.best_pool && ckn_ok(ctx))
        answer.best = ckn_find_best_pool(ctx, question);
    if (!ckn_ok(ctx)) {
        ckn_scope_end(ctx, work);
        return NULL;
    }

    const bool inside = answer.norm.membership == CKN_INSIDE;
    answer.log10_complexity = inside ? answer.log10_nearest_complexity : (double)NAN;
    answer.function_kind = f->kind;
    answer.domain = ckn_function_domain(ctx, f);
    answer.real_reason = "";
    if (f->kind == CKN_FUNCTION_ON_ALPHABET || f->kind == CKN_FUNCTION_ON_DATA) {
        answer.bound = CKN_BOUND_LOWER;
        answer.real_reason = why_not_on_real_signals(ctx, &question, &answer.norm);
    }
    return hand_over(ctx, work, answer);
}

static ckn_norm plain_norm(ckn_ctx *ctx, const ckn_arch *arch, const ckn_function *f,
                           ckn_norm_request request)
{
    const ckn_norm_options options = {
        .size = sizeof options, .decomposition = request.decomposition, .curve = request.curve};
    const ckn_answer *answer = ckn_norm_solve(ctx, arch, f, &options);
    return answer ? answer->norm : (ckn_norm){.reason = ""};
}

ckn_norm ckn_norm_of_weights(ckn_ctx *ctx, const ckn_arch *arch, ckn_mat weights,
                             ckn_norm_request request)
{
    return plain_norm(ctx, arch, ckn_function_of_weights(ctx, weights), request);
}

ckn_norm ckn_norm_of_function(ckn_ctx *ctx, const ckn_arch *arch, ckn_mat alphabet, ckn_mat values,
                              ckn_norm_request request)
{
    const ckn_scope work = ckn_scope_begin(ctx);
    ckn_given(ctx, arch, "architecture");
    const int n = ckn_signals_enumerate(ctx, ckn_arch_length(arch), alphabet).length;
    int positions[CKN_MAX_READS];
    for (int u = 0; u < n; u++)
        positions[u] = u;
    ckn_function *f = ckn_function_new(ctx, ckn_alphabet_new(ctx, alphabet));
    ckn_function_add(ctx, f, n, positions, values);

    const ckn_scope results = ckn_scope_begin(ctx);
    const ckn_norm norm = plain_norm(ctx, arch, f, request);
    ckn_scope_drop(ctx, work, results);
    return norm;
}
