/* Runs a claim's trials and derives its verdict. */
#include "base/overall_progress.h"
#include "base/text.h"
#include "claims/trial.h"
#include "kernel/cancellation.h"

enum {
    DEFAULT_TRIALS = 12,
    DEFAULT_OWN_TRIALS = 3,
    MOST_TRIALS = 100000,
    REDRAWS = 200,
    MARGIN = 100
};

/* Four of the sixteen digits. */
static const double MOST_CANCELLATION = 1e4;

const char *ckn_verdict_name(ckn_verdict verdict)
{
    static const char *const names[] = {"holds",  "conditional",    "corrected",
                                        "failed", "not-applicable", "undetermined"};
    return (int)verdict >= 0 && (int)verdict < CKN_LENGTH(names) ? names[verdict] : "";
}

/* Signs give all patches one norm, so taps can cancel on them and not on other signals. */
static double cancellation_of(ckn_trial *t, const ckn_arch *arch)
{
    enum { SIGNALS = 8 };
    const int n = ckn_arch_length(arch);
    return fmax(ckn_cancellation(t->ctx, arch, ckn_draw_signals(t, 2, n, 1)),
                ckn_cancellation(t->ctx, arch, ckn_draw_signs(t, SIGNALS, n)));
}

/* One case: on `own`, on the sharp architecture, or on a random one. False when it is set aside. */
static bool run_case(ckn_trial *t, const ckn_arch *own)
{
    ckn_ctx *ctx = t->ctx;
    const ckn_scope scope = ckn_scope_begin(ctx);
    const ckn_arch *arch = own;
    if (!own && t->def->sharp)
        arch = t->sharp ? ckn_arch_from_line(ctx, t->def->sharp_length, t->def->sharp)
                        : ckn_draw_arch(t, t->def->family);
    ckn_trial attempt = *t;
    attempt.excuse = (ckn_excuse){0};
    if (ckn_resolves(&attempt, !own || cancellation_of(t, own) < MOST_CANCELLATION,
                     "its negative taps cancel the kernel down towards rounding"))
        t->def->check(&attempt, arch);
    if (own && !ckn_ok(ctx)) /* the caller's sizes or values are past what the check can take */
        ckn_excuse_error(&attempt);
    ckn_scope_end(ctx, scope);

    t->excuse = attempt.excuse;
    if (*t->excuse.why)
        return false;
    *t = attempt;
    t->result.trials++;
    return true;
}

/* The steps are the cases that count, so that the work within one does not pass for the whole. */
static void run_own_trials(ckn_trial *t, const ckn_arch *own, ckn_steps *steps)
{
    t->result.trials = 0;
    t->compared[0] = t->compared[1] = (ckn_measurement){0};

    bool judged = ckn_applies(t, t->def->sharp, "it is not about a convolutional architecture");
    while (judged && t->result.trials < steps->total && ckn_ok(t->ctx)) {
        ckn_steps_next(steps, 1);
        judged = run_case(t, own);
    }
}

static void run_random_trials(ckn_trial *t, ckn_steps *steps)
{
    for (int misses = 0; t->result.trials < steps->total && !t->failure && ckn_ok(t->ctx);) {
        if (misses == 0)
            ckn_steps_next(steps, 1);
        misses = run_case(t, NULL) ? 0 : misses + 1;
        if (misses > REDRAWS)
            t->failure = "no random case met the claim's hypotheses";
    }
}

static void run_trials(ckn_trial *t, ckn_verify_options options)
{
    const int usual = options.arch ? DEFAULT_OWN_TRIALS : DEFAULT_TRIALS;
    ckn_steps steps;
    ckn_steps_begin(t->ctx, &steps, t->def->claim.id, options.trials ? options.trials : usual);

    const ckn_scope scope = ckn_scope_begin(t->ctx);
    if (t->def->once)
        t->def->once(t);
    ckn_scope_end(t->ctx, scope);

    t->sharp = true;
    if (!run_case(t, NULL))
        t->failure = "the fixed case was set aside";
    t->sharp = false;

    if (options.arch)
        run_own_trials(t, options.arch, &steps);
    else
        run_random_trials(t, &steps);
    ckn_steps_end(&steps);
}

static const char *find_failure(const ckn_trial *t, const ckn_claim *claim)
{
    if (t->failure)
        return t->failure;
    if (!(t->residual <= claim->tolerance))
        return "the residual is above the tolerance";
    if (!t->result.control_rejected)
        return "a control was not rejected, so the check shows nothing";
    if ((claim->hypothesis || claim->repair) && t->printed_gap <= MARGIN * claim->tolerance)
        return "the counterexample does not break the printed statement";
    return NULL;
}

static ckn_claim_result conclude(ckn_trial *t)
{
    const ckn_claim *claim = &t->def->claim;
    ckn_claim_result *result = &t->result;
    result->residual = t->residual;
    result->control_residual =
        t->def->two_controls ? fmin(t->controls[0], t->controls[1]) : t->controls[0];
    result->control_rejected = result->control_residual > MARGIN * claim->tolerance;
    const char *failure = find_failure(t, claim);
    result->ok = !failure;
    result->reason = failure          ? failure
                     : result->trials ? ""
                                      : ckn_format(t->ctx, "%s", t->excuse.why);
    if (failure)
        result->verdict = CKN_VERDICT_FAILED;
    else if (result->trials == 0)
        result->verdict = t->excuse.verdict;
    else if (t->printed_gap > MARGIN * claim->tolerance)
        result->verdict = claim->hypothesis ? CKN_VERDICT_CONDITIONAL : CKN_VERDICT_CORRECTED;
    else
        result->verdict = CKN_VERDICT_HOLDS;
    return *result;
}

ckn_claim_result ckn_verify_showing(ckn_ctx *ctx, const ckn_claim *claim,
                                    ckn_verify_options options, ckn_measurement compared[2])
{
    const ckn_claim_result nothing = {.verdict = CKN_VERDICT_FAILED, .reason = ""};
    if (options.trials < 0 || options.trials > MOST_TRIALS)
        ckn_fail(ctx, CKN_ERR_INPUT, "%d trials cannot be run; ask for 1 to %d", options.trials,
                 MOST_TRIALS);
    if (!ckn_given(ctx, claim, "claim"))
        return nothing;

    if (compared)
        compared[0] = compared[1] = (ckn_measurement){0};
    const ckn_claim_def *def = (const ckn_claim_def *)ckn_claim_find(ctx, claim->id);
    const ckn_scope scope = ckn_scope_begin(ctx);
    ckn_trial t = {.ctx = ctx, .def = def, .rng = ckn_rng_new(ctx, options.seed)};
    if (!ckn_ok(ctx))
        return nothing;
    run_trials(&t, options);
    if (ckn_ctx_status(ctx) == CKN_ERR_LIMIT)
        return nothing;
    if (!ckn_ok(ctx)) { /* the cases are the library's own, so their errors are failed checks */
        char message[sizeof t.excuse.why];
        ckn_take_error(ctx, message, sizeof message);
        t.failure = ckn_format(ctx, "%s", message);
        t.residual = HUGE_VAL;
    }

    for (int i = 0; compared && i < CKN_LENGTH(t.compared); i++)
        compared[i] = t.compared[i];
    ckn_claim_result result = conclude(&t);
    result.reason = ckn_scope_keep_text(ctx, scope, result.reason);
    return ckn_ok(ctx) ? result : nothing;
}
