#include "claims/trial.h"

#include <stdio.h>
#include <string.h>

static double or_infinite(double residual)
{
    return isnan(residual) ? HUGE_VAL : residual;
}

double ckn_gap(double a, double b)
{
    return a == b ? 0 : or_infinite(fabs(a - b) / fmax(fabs(a), fabs(b)));
}

double ckn_excess(double a, double b)
{
    return a <= b ? 0 : ckn_gap(a, b);
}

void ckn_record(ckn_trial *t, double residual)
{
    t->residual = fmax(t->residual, or_infinite(residual));
}

void ckn_show(ckn_trial *t, ckn_measurement a, ckn_measurement b, double closeness)
{
    if (t->compared[0].name && !(closeness > t->closeness))
        return;
    t->compared[0] = a;
    t->compared[1] = b;
    t->closeness = closeness;
}

void ckn_compare(ckn_trial *t, const char *name_a, double a, const char *name_b, double b)
{
    ckn_record(t, ckn_gap(a, b));
    ckn_show(t, (ckn_measurement){name_a, a}, (ckn_measurement){name_b, b}, ckn_gap(a, b));
}

void ckn_compare_matrices(ckn_trial *t, const char *name_a, ckn_mat a, const char *name_b,
                          ckn_mat b)
{
    const double gap = ckn_mat_gap(a, b);
    ckn_record(t, gap);
    if (!isfinite(gap) || ckn_mat_size(a) == 0)
        return;

    int worst = 0;
    for (int i = 1; i < ckn_mat_size(a); i++)
        worst = fabs(a.data[i] - b.data[i]) > fabs(a.data[worst] - b.data[worst]) ? i : worst;
    ckn_show(t, (ckn_measurement){name_a, a.data[worst]}, (ckn_measurement){name_b, b.data[worst]},
             gap);
}

void ckn_compare_to_bound(ckn_trial *t, const char *name_a, double a, const char *name_b, double b)
{
    ckn_record(t, ckn_excess(a, b));
    ckn_show(t, (ckn_measurement){name_a, a}, (ckn_measurement){name_b, b},
             a > b ? ckn_gap(a, b) : -ckn_gap(a, b));
}

void ckn_record_exact(ckn_trial *t, ckn_mat a, ckn_mat b)
{
    t->result.exact_trials++;
    ckn_record(t, ckn_mat_gap(a, b));
    if (ckn_mat_gap(a, b) != 0)
        t->failure = "the two routes differ on small whole numbers";
}

void ckn_record_control(ckn_trial *t, int control, double residual)
{
    if (isfinite(residual)) /* a variant that gives no answer has not been told apart */
        t->controls[control] = fmax(t->controls[control], residual);
}

void ckn_record_printed(ckn_trial *t, double gap)
{
    if (isfinite(gap))
        t->printed_gap = fmax(t->printed_gap, gap);
}

void ckn_measure(ckn_trial *t, const char *name, double value)
{
    ckn_claim_result *result = &t->result;
    for (int i = 0; i < result->measured; i++)
        if (strcmp(result->measurements[i].name, name) == 0) {
            result->measurements[i].value = fmax(result->measurements[i].value, value);
            return;
        }
    if (result->measured < CKN_MAX_MEASUREMENTS)
        result->measurements[result->measured++] = (ckn_measurement){name, value};
}

double ckn_recompute(ckn_trial *t, const char *name, double value, double known, double within)
{
    ckn_measure(t, name, value);
    if (!(fabs(value - known) <= within))
        t->failure = "a worked example does not come out at its known value";
    return value;
}

static bool require(ckn_trial *t, bool condition, ckn_verdict verdict, const char *why)
{
    if (!condition && !*t->excuse.why && ckn_ok(t->ctx)) {
        t->excuse.verdict = verdict;
        snprintf(t->excuse.why, sizeof t->excuse.why, "%s", why);
    }
    return condition && ckn_ok(t->ctx);
}

bool ckn_applies(ckn_trial *t, bool condition, const char *otherwise)
{
    return require(t, condition, CKN_VERDICT_NOT_APPLICABLE, otherwise);
}

bool ckn_resolves(ckn_trial *t, bool condition, const char *otherwise)
{
    return require(t, condition, CKN_VERDICT_UNDETERMINED, otherwise);
}

void ckn_excuse_error(ckn_trial *t)
{
    char message[sizeof t->excuse.why];
    const bool numeric = ckn_ctx_status(t->ctx) == CKN_ERR_NUMERIC;
    ckn_take_error(t->ctx, message, sizeof message);
    (numeric ? ckn_resolves : ckn_applies)(t, false, message);
}

bool ckn_short_enough(ckn_trial *t, const ckn_arch *arch, int longest)
{
    return ckn_applies(t, ckn_arch_length(arch) <= longest,
                       ckn_format(t->ctx,
                                  "its check builds dense operators; use a length of at most %d",
                                  longest));
}
