#include "norm/route.h"
#include "base/text.h"
#include "kernel/arch.h"
#include "norm/invariance.h"

#include <float.h>
#include <math.h>
#include <string.h>

/* Of routes that cost about the same, the first is taken. */
static const ckn_route_def *const ROUTES[] = {&ckn_weights_route,   &ckn_enumeration_route,
                                              &ckn_window_route,    &ckn_products_route,
                                              &ckn_harmonics_route, &ckn_sampling_route};
/* In seconds. A smaller saving is not worth leaving that order. */
static const double NOTICEABLE = 0.1;

enum { ROUTE_COUNT = CKN_LENGTH(ROUTES), REFUSAL_SIZE = 2048 };

const char *ckn_route_name(ckn_route route)
{
    for (int i = 0; i < ROUTE_COUNT; i++)
        if (ROUTES[i]->id == route)
            return ROUTES[i]->name;
    return NULL;
}

static void reject_underflow(ckn_ctx *ctx, const char *what, const char *text)
{
    ckn_fail(ctx, CKN_ERR_INPUT,
             "%s '%.40s' is not 0, and too small for float64, where the space would lose what it "
             "adds; use 0 or at least 1e-300 in size",
             what, text);
}

/* For a text such as taps:1:1e-400. */
static void check_decimals(ckn_ctx *ctx, const char *what, const char *text)
{
    const ckn_words words = ckn_split(ctx, text, ':');
    for (int i = 1; i < words.count; i++) {
        const char *word = words.items[i];
        const bool zero = strcspn(word, "123456789") >= strcspn(word, "eE");
        double value = 0;
        if (ckn_parse_real(word, &value) && !zero && !isnormal(value))
            reject_underflow(ctx, what, word);
    }
}

static void check_underflow(ckn_ctx *ctx, const ckn_arch *arch, const ckn_function *f)
{
    const ckn_scope scope = ckn_scope_begin(ctx);
    for (int l = 0; l < arch->depth; l++) {
        check_decimals(ctx, "the kernel's coefficient", arch->layers[l].kernel->text);
        check_decimals(ctx, "the tap", arch->layers[l].pool->text);
    }
    for (int i = 0; f->kind == CKN_FUNCTION_ON_ALPHABET && i < f->alphabet->count; i++)
        if (f->alphabet->errors[i] > 0 && !isnormal(f->alphabet->letters.data[i]))
            reject_underflow(ctx, "the letter at place", ckn_format(ctx, "%d", i + 1));
    ckn_scope_end(ctx, scope);
}

ckn_question ckn_question_of(ckn_ctx *ctx, const ckn_arch *arch, const ckn_function *f,
                             const ckn_norm_options *options)
{
    ckn_question question = {.arch = arch, .f = f};
    ckn_read_sized(ctx, &question.options, sizeof question.options,
                   options ? &options->size : NULL);
    if (question.options.digits < 0 || question.options.digits > CKN_MAX_DIGITS)
        ckn_fail(ctx, CKN_ERR_LIMIT, "%d digits cannot be given; ask for 1 to %d",
                 question.options.digits, CKN_MAX_DIGITS);
    if (question.options.samples < 0 || question.options.samples > CKN_MAX_SAMPLES)
        ckn_fail(ctx, CKN_ERR_LIMIT, "%d signals cannot be sampled; ask for 1 to %d",
                 question.options.samples, CKN_MAX_SAMPLES);
    if (question.options.samples > 0 && question.options.route == CKN_ROUTE_ANY)
        question.options.route = CKN_ROUTE_SAMPLING;
    if (ckn_given(ctx, arch, "architecture") && ckn_given(ctx, f, "function"))
        check_underflow(ctx, arch, f);
    question.options.warped |= question.options.warp != 0;
    if (ckn_ok(ctx))
        ckn_invariance_check(ctx, &question);
    return question;
}

typedef struct {
    double seconds[ROUTE_COUNT]; /* CKN_NOT_APPLICABLE once a route has been tried */
    ckn_scope scope;
    char refusal[REFUSAL_SIZE];
} attempts;

static attempts attempts_for(ckn_ctx *ctx, const ckn_question *question)
{
    const ckn_route wanted = question->options.route;
    attempts a = {.scope = ckn_scope_begin(ctx)};
    const bool invariance = question->options.warped || question->options.best_pool;
    bool any = false;
    for (int i = 0; i < ROUTE_COUNT && ckn_ok(ctx); i++) {
        const ckn_route_def *route = ROUTES[i];
        const bool eligible = route->serves[question->f->kind] &&
                              (route->spectrum || !question->spectrum) &&
                              (route->serves_invariance || !invariance) &&
                              (wanted == CKN_ROUTE_ANY || wanted == route->id);
        a.seconds[i] = eligible ? route->seconds(ctx, question) : CKN_NOT_APPLICABLE;
        any |= isfinite(a.seconds[i]);
    }

    ckn_scope_end(ctx, a.scope);
    if (!any)
        ckn_fail(ctx, CKN_ERR_INPUT,
                 "this route is not one for this kind of function; leave the choice open");
    return a;
}

/* NULL when none is left, or after an error that another route would not mend. */
static const ckn_route_def *next_route(ckn_ctx *ctx, attempts *a, ckn_question *question)
{
    int best = 0;
    for (int i = 1; i < ROUTE_COUNT; i++)
        best = a->seconds[i] < a->seconds[best] - NOTICEABLE ? i : best;
    const bool left = isfinite(a->seconds[best]);
    const bool only_exact = question->options.warped || question->options.best_pool;

    if (ckn_ctx_status(ctx) == CKN_ERR_LIMIT && (left || question->refusal || only_exact)) {
        if (!question->refusal)
            ckn_take_error(ctx, a->refusal, sizeof a->refusal);
        ckn_forget_error(ctx);
        ckn_scope_end(ctx, a->scope);
        question->refusal = a->refusal;
        if (!left)
            ckn_fail(ctx, CKN_ERR_LIMIT, "%s%s",
                     only_exact ? "warping and the best filter need an exact route, but " : "",
                     a->refusal);
    }

    a->seconds[best] = CKN_NOT_APPLICABLE;
    return ckn_ok(ctx) ? ROUTES[best] : NULL;
}

ckn_answer ckn_route_norm(ckn_ctx *ctx, ckn_question question)
{
    attempts a = attempts_for(ctx, &question);
    for (const ckn_route_def *route = ckn_ok(ctx) ? next_route(ctx, &a, &question) : NULL; route;
         route = next_route(ctx, &a, &question)) {
        const ckn_answer answer = route->norm(ctx, &question);
        if (ckn_ok(ctx))
            return answer;
    }
    return (ckn_answer){0};
}

ckn_spectrum *ckn_route_spectrum(ckn_ctx *ctx, ckn_question question)
{
    question.spectrum = true;
    attempts a = attempts_for(ctx, &question);
    for (const ckn_route_def *route = ckn_ok(ctx) ? next_route(ctx, &a, &question) : NULL; route;
         route = next_route(ctx, &a, &question)) {
        ckn_spectrum *spectrum = route->spectrum(ctx, &question);
        if (ckn_ok(ctx))
            return spectrum;
    }
    return NULL;
}
