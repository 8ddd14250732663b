/* The checks of the claims, and their verdicts. */
#include "report/views.h"

#include <math.h>

enum { INDENT = 18 };

static json_t *as_json(const ckn_claim *claim, const ckn_claim_result *result)
{
    json_t *measured = json_object();
    for (int i = 0; i < result->measured; i++)
        ckn_json_set(measured, result->measurements[i].name,
                     ckn_json_real(result->measurements[i].value));
    return json_pack("{ss ss sb so sf si si sb so ss ss ss ss? ss? ss? ss so}", "id", claim->id,
                     "verdict", ckn_verdict_name(result->verdict), "ok", result->ok, "residual",
                     ckn_json_real(result->residual), "tolerance", claim->tolerance, "trials",
                     result->trials, "exact_trials", result->exact_trials, "control_rejected",
                     result->control_rejected, "control_residual",
                     ckn_json_real(result->control_residual), "where", claim->where, "statement",
                     claim->statement, "control", claim->control, "counterexample",
                     claim->counterexample, "hypothesis", claim->hypothesis, "repair",
                     claim->repair, "reason", result->reason, "measured", measured);
}

static void add_context(json_t *json, const ckn_claim *claim, const ckn_measurement compared[2])
{
    json_t *pair = json_array();
    for (int i = 0; i < 2 && compared[i].name; i++)
        json_array_append_new(pair, json_pack("{ss so?}", "name", compared[i].name, "value",
                                              ckn_json_real(compared[i].value)));

    ckn_json_set(json, "scope", json_string(claim->scope));
    ckn_json_set(json, "symbols", json_string(claim->symbols));
    ckn_json_set(json, "addition", json_string(claim->addition));
    ckn_json_set(json, "compared", pair);
}

static const char *evidence(ckn_ctx *ctx, const ckn_claim *claim, const ckn_claim_result *result)
{
    if (result->ok && result->trials == 0)
        return result->reason;
    const char *residual =
        isfinite(result->residual) ? ckn_format(ctx, "%.1e", result->residual) : "unbounded";
    return ckn_format(ctx, "residual %s %s %.0e, control %s%s%s", residual,
                      result->residual <= claim->tolerance ? "≤" : ">", claim->tolerance,
                      result->control_rejected ? "rejected" : "NOT rejected",
                      result->ok ? "" : ": ", result->reason);
}

static void explain(ckn_text *out, const ckn_claim *claim, const ckn_claim_result *result,
                    const ckn_measurement compared[2])
{
    const char *const parts[][2] = {
        {"  Statement", claim->statement},   {"  Symbols", claim->symbols},
        {"  Scope", claim->scope},           {"  Counterexample", claim->counterexample},
        {"  Hypothesis", claim->hypothesis}, {"  Repair", claim->repair},
        {"  Our addition", claim->addition}, {"  Check", claim->method},
        {"  Control", claim->control},       {"  Result", evidence(out->ctx, claim, result)}};
    ckn_text_add(out, "%s (%s): %s\n", claim->id, claim->where, ckn_verdict_name(result->verdict));
    for (int i = 0; i < CKN_LENGTH(parts); i++)
        if (parts[i][1])
            ckn_paragraph(out, parts[i][0], INDENT, parts[i][1]);
    ckn_text_add(out, "%*s%d cases%s; the closest control missed by %.2g\n", INDENT, "",
                 result->trials, result->exact_trials ? ", and more on whole numbers" : "",
                 result->control_residual);
    for (int i = 0; i < 2 && compared[i].name; i++)
        ckn_text_add(out, "%-*s%s: %.15g\n", INDENT, i ? "" : "  Compared", compared[i].name,
                     compared[i].value);
    for (int i = 0; i < result->measured; i++)
        ckn_text_add(out, "%-*s%s: %.6g\n", INDENT, i ? "" : "  Measured",
                     result->measurements[i].name, result->measurements[i].value);
    ckn_text_add(out, "\n");
}

void ckn_report_claim(ckn_report *report, ckn_verification *run, const ckn_claim *claim)
{
    ckn_ctx *ctx = report->ctx;
    ckn_measurement compared[2] = {0};
    const ckn_claim_result result = ckn_verify_showing(ctx, claim, run->options, compared);
    if (!ckn_ok(ctx))
        return;
    run->counts[result.verdict]++;

    json_t *json = as_json(claim, &result);
    add_context(json, claim, compared);
    if (!json_object_get(report->json, "claims"))
        ckn_json_set(report->json, "claims", json_array());
    json_array_append_new(json_object_get(report->json, "claims"), json);

    if (run->explained)
        explain(&report->text, claim, &result, compared);
    else
        ckn_text_add(&report->text, "%-20s %-12s %s  [%s]\n    %s\n", claim->id,
                     ckn_verdict_name(result.verdict), evidence(ctx, claim, &result), claim->where,
                     claim->statement);
}

void ckn_report_verdicts(ckn_report *report, const ckn_verification *run, const char *hint)
{
    ckn_text_add(&report->text, "%sSeed %lu", run->explained ? "" : "\n", run->options.seed);
    for (ckn_verdict verdict = 0; verdict <= CKN_VERDICT_UNDETERMINED; verdict++)
        if (run->counts[verdict] > 0 || verdict == CKN_VERDICT_FAILED)
            ckn_text_add(&report->text, ", %s: %d", ckn_verdict_name(verdict),
                         run->counts[verdict]);
    ckn_text_add(&report->text, ".%s\n", hint);

    ckn_json_set(report->json, "seed", json_integer((json_int_t)run->options.seed));
    ckn_json_set(report->json, "ok", json_boolean(run->counts[CKN_VERDICT_FAILED] == 0));
}
