/* What every result of sampling says. */
#include "report/views.h"

#include <math.h>
#include <string.h>

void ckn_sampled_add_json(json_t *json, const ckn_sampled *sampled)
{
    if (!sampled)
        return;

    ckn_json_set(json, "samples", json_integer(sampled->samples));
    ckn_json_set(json, "refusal", *sampled->refusal ? json_string(sampled->refusal) : NULL);
    ckn_json_set(json, "trace", ckn_json_power_of_ten(sampled->log10_trace));
    ckn_json_set(json, "trace_error",
                 ckn_json_power_of_ten(sampled->log10_trace + log10(sampled->trace_error)));
}

const char *ckn_sampled_trace_words(ckn_ctx *ctx, const ckn_sampled *sampled)
{
    enum { MOST_DIGITS = 6 };
    const double error = sampled->trace_error;
    const int digits = error > 0 ? (int)fmin(MOST_DIGITS, 2 - log10(error)) : MOST_DIGITS;
    const char *mean = ckn_value_text(ctx, ckn_power_of_ten(sampled->log10_trace, digits));
    if (isnan(error))
        return ckn_format(ctx, "%s, from one signal", mean);

    const double log10_error = sampled->log10_trace + log10(error);
    return ckn_format(ctx, "%s with a standard error of %s", mean,
                      ckn_value_text(ctx, ckn_power_of_ten(log10_error, 2)));
}

/* A refusal of a formula goes on to show the place, which its first line also names. */
void ckn_say_refusal(ckn_report *report, const ckn_sampled *sampled)
{
    const char *refusal = sampled->refusal;
    if (*refusal)
        ckn_say_item(report, "not exact",
                     ckn_format(report->ctx, "%.*s", (int)strcspn(refusal, "\n"), refusal));
}
