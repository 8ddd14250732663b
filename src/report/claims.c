#include "report/claims.h"

#include <math.h>

enum { INDENT = 18, COMPARED_DIGITS = 15, MEASURED_DIGITS = 6 };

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

int ckn_claim_sections(const ckn_claim *claim, ckn_claim_section sections[CKN_CLAIM_SECTIONS])
{
    const ckn_claim_section all[CKN_CLAIM_SECTIONS] = {{"Symbols", claim->symbols},
                                                       {"Scope", claim->scope},
                                                       {"Counterexample", claim->counterexample},
                                                       {"Hypothesis", claim->hypothesis},
                                                       {"Repair", claim->repair},
                                                       {"Our addition", claim->addition},
                                                       {"Check", claim->method},
                                                       {"Control", claim->control}};
    int count = 0;
    for (int i = 0; i < CKN_CLAIM_SECTIONS; i++)
        if (all[i].text)
            sections[count++] = all[i];
    return count;
}

/* The evidence, with what it is evidence for. */
static const char *result_words(ckn_ctx *ctx, const ckn_claim *claim,
                                const ckn_claim_result *result)
{
    if (result->trials == 0)
        return evidence(ctx, claim, result);

    const char *checked = claim->repair       ? "The repaired statement"
                          : claim->hypothesis ? "Under that hypothesis, the statement"
                                              : "The statement";
    return ckn_format(ctx, "%s was checked on %d cases%s: %s; the closest control missed by %.2g",
                      checked, result->trials,
                      result->exact_trials ? ", and more on whole numbers" : "",
                      evidence(ctx, claim, result), result->control_residual);
}

/* A new object, for a page. */
static json_t *as_data(const ckn_claim *claim, ckn_verdict verdict,
                       const ckn_claim_section *sections, int count)
{
    json_t *list = json_array();
    for (int i = 0; i < count; i++)
        json_array_append_new(
            list, json_pack("{ss ss}", "label", sections[i].label, "text", sections[i].text));
    return json_pack("{ss ss ss ss so}", "id", claim->id, "where", claim->where, "verdict",
                     ckn_verdict_name(verdict), "statement", claim->statement, "sections", list);
}

static void say_measurements(ckn_text *out, const char *label, int digits,
                             const ckn_measurement *values, int count)
{
    for (int i = 0; i < count && values[i].name; i++)
        ckn_text_add(out, "%-*s%s: %.*g\n", INDENT, i ? "" : label, values[i].name, digits,
                     values[i].value);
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

    ckn_claim_section sections[CKN_CLAIM_SECTIONS + 1];
    int count = ckn_claim_sections(claim, sections);
    sections[count++] = (ckn_claim_section){"Result", result_words(ctx, claim, &result)};
    if (!report->claims)
        report->claims = ckn_json_adopt(ctx, json_array());
    json_array_append_new(report->claims, as_data(claim, result.verdict, sections, count));

    ckn_text *out = &report->text;
    const char *verdict = ckn_verdict_name(result.verdict);
    if (!run->explained) {
        ckn_text_add(out, "%-20s %-12s %s  [%s]\n    %s\n", claim->id, verdict,
                     evidence(ctx, claim, &result), claim->where, claim->statement);
        return;
    }

    ckn_text_add(out, "%s (%s): %s\n", claim->id, claim->where, verdict);
    ckn_paragraph(out, "  Statement", INDENT, claim->statement);
    for (int i = 0; i < count; i++)
        ckn_paragraph(out, ckn_format(ctx, "  %s", sections[i].label), INDENT, sections[i].text);
    say_measurements(out, "  Compared", COMPARED_DIGITS, compared, CKN_LENGTH(compared));
    say_measurements(out, "  Measured", MEASURED_DIGITS, result.measurements, result.measured);
    ckn_text_add(out, "\n");
}

void ckn_report_verdicts(ckn_report *report, const ckn_verification *run, const char *hint)
{
    ckn_text tally = ckn_text_new(report->ctx);
    for (ckn_verdict verdict = 0; verdict <= CKN_VERDICT_UNDETERMINED; verdict++)
        if (run->counts[verdict] > 0 || verdict == CKN_VERDICT_FAILED)
            ckn_text_add(&tally, "%s%s: %d", tally.size > 0 ? ", " : "", ckn_verdict_name(verdict),
                         run->counts[verdict]);
    report->summary = ckn_text_bytes(&tally).data;
    ckn_text_add(&report->text, "%sSeed %lu, %s.%s\n", run->explained ? "" : "\n",
                 run->options.seed, report->summary, hint);

    ckn_json_set(report->json, "seed", json_integer((json_int_t)run->options.seed));
    ckn_json_set(report->json, "ok", json_boolean(run->counts[CKN_VERDICT_FAILED] == 0));
}
