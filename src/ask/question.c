#include "ask/question.h"
#include "base/text.h"
#include "kernel/arch.h"

#include <string.h>

/* Past this weight, the penalty's rounding would show in the eigenvalues that it should leave. */
static const double LARGEST_WARP = 1e10;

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

static void check_invariance(ckn_ctx *ctx, const ckn_question *question)
{
    const ckn_norm_options *options = &question->options;
    if (!(options->warp >= 0 && options->warp <= LARGEST_WARP))
        ckn_fail(ctx, CKN_ERR_INPUT, "the warping's weight %g is out of range; use 0 to %g",
                 options->warp, LARGEST_WARP);
    if (!options->warped && !options->best_pool)
        return;

    const char *what = options->warped ? "warping" : "the best filter";
    if (options->warped && options->best_pool)
        ckn_fail(ctx, CKN_ERR_INPUT,
                 "the best filter is that of a kernel without warping; ask for one at a time");
    if (question->f->kind == CKN_FUNCTION_WEIGHTS)
        ckn_advise(ctx, CKN_SETTING_FUNCTION, "");
    if (question->f->kind != CKN_FUNCTION_ON_ALPHABET || options->route == CKN_ROUTE_SAMPLING)
        ckn_fail(
            ctx, CKN_ERR_INPUT,
            "%s is found only by the exact routes on a finite alphabet; give a function of samples "
            "from one, such as normal:4, and ask for no sampling",
            what);
    if (options->best_pool && ckn_ok(ctx)) {
        const ckn_layer last = ckn_arch_last(question->arch);
        if (last.stride > 1 && last.pool->kind != CKN_FILTER_GLOBAL)
            ckn_fail(ctx, CKN_ERR_INPUT,
                     "the last stride %d ties frequencies together, and the best filter is known "
                     "only where "
                     "each has a gain of its own; give the last layer the stride 1",
                     last.stride);
    }
}

ckn_question ckn_question_of(ckn_ctx *ctx, const ckn_arch *arch, const ckn_function *f,
                             const ckn_norm_options *options)
{
    ckn_question question = {.arch = arch, .f = f};
    if (options)
        question.options = *options;
    if (question.options.digits < 0 || question.options.digits > CKN_MAX_DIGITS)
        ckn_fail(ctx, CKN_ERR_LIMIT, "%d digits cannot be given; ask for 1 to %d",
                 question.options.digits, CKN_MAX_DIGITS);
    if (question.options.samples < 0 || question.options.samples > CKN_MAX_SAMPLES)
        ckn_fail(ctx, CKN_ERR_LIMIT, "%d signals cannot be sampled; ask for 1 to %d",
                 question.options.samples, CKN_MAX_SAMPLES);
    if (!(question.options.within >= 0 && question.options.within < 1))
        ckn_fail(ctx, CKN_ERR_INPUT,
                 "the error %g is out of range; give a share of f between 0 and 1, such as 0.01",
                 question.options.within);
    if (question.options.samples > 0 && question.options.route == CKN_ROUTE_ANY)
        question.options.route = CKN_ROUTE_SAMPLING;
    if (ckn_given(ctx, arch, "architecture") && ckn_given(ctx, f, "function"))
        check_underflow(ctx, arch, f);
    question.options.warped |= question.options.warp != 0;
    if (ckn_ok(ctx))
        check_invariance(ctx, &question);
    return question;
}
