#include "report/sampled.h"

#include <math.h>
#include <string.h>

void ckn_add_sampled_json(json_t *json, const ckn_sampled *sampled)
{
    if (!sampled)
        return;

    ckn_json_set(json, "samples", json_integer(sampled->samples));
    ckn_json_set(json, "refusal", *sampled->refusal ? json_string(sampled->refusal) : NULL);
    ckn_json_set(json, "trace", ckn_json_power_of_ten(sampled->log10_trace));
    ckn_json_set(json, "trace_error",
                 ckn_json_power_of_ten(sampled->log10_trace + log10(sampled->trace_error)));
}

static const char *trace_words(ckn_ctx *ctx, const ckn_sampled *sampled)
{
    enum { MOST_DIGITS = 6 };
    const double error = sampled->trace_error;
    const int digits = error > 0 ? (int)fmin(MOST_DIGITS, 2 - log10(error)) : MOST_DIGITS;
    const char *mean = ckn_cell_text(ctx, ckn_power_of_ten(sampled->log10_trace, digits));
    if (isnan(error))
        return ckn_format(ctx, "about %s, from one signal", mean);

    const double log10_error = sampled->log10_trace + log10(error);
    return ckn_format(ctx, "about %s, with a standard error of %s", mean,
                      ckn_cell_text(ctx, ckn_power_of_ten(log10_error, 2)));
}

/* A refusal of a formula goes on to show the place, which its first line also names. */
void ckn_add_sampling_facts(ckn_report *report, const ckn_sampled *sampled)
{
    const char *refusal = sampled->refusal;
    ckn_report_fact(report, CKN_SUPPORTING, "trace", "%s", trace_words(report->ctx, sampled));
    if (*refusal)
        ckn_report_fact(report, CKN_SUPPORTING, "not exact", "%.*s", (int)strcspn(refusal, "\n"),
                        refusal);
}
