#include "report/claims.h"
#include "base/overall_progress.h"

#include <math.h>

enum { INDENT = 18, COMPARED_DIGITS = 15, MEASURED_DIGITS = 6 };

static json_t *as_json(const ckn_claim *claim, const ckn_claim_result *result,
                       const ckn_measurement compared[2])
{
    json_t *pair = json_array();
    for (int i = 0; i < 2 && compared[i].name; i++)
        json_array_append_new(pair, json_pack("{ss so?}", "name", compared[i].name, "value",
                                              ckn_json_real(compared[i].value)));

    json_t *measured = json_object();
    for (int i = 0; i < result->measured; i++)
        ckn_json_set(measured, result->measurements[i].name,
                     ckn_json_real(result->measurements[i].value));
    return json_pack(
        "{ss ss sb so sf si si sb so ss ss ss ss? ss? ss? ss so ss? ss? ss? so}", "id", claim->id,
        "verdict", ckn_verdict_name(result->verdict), "ok", result->ok, "residual",
        ckn_json_real(result->residual), "tolerance", claim->tolerance, "trials", result->trials,
        "exact_trials", result->exact_trials, "control_rejected", result->control_rejected,
        "control_residual", ckn_json_real(result->control_residual), "where", claim->where,
        "statement", claim->statement, "control", claim->control, "counterexample",
        claim->counterexample, "hypothesis", claim->hypothesis, "repair", claim->repair, "reason",
        result->reason, "measured", measured, "scope", claim->scope, "symbols", claim->symbols,
        "addition", claim->addition, "compared", pair);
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

/* Unless it is explained, a claim takes two lines. */
static ckn_verdict add_claim(ckn_report *report, const ckn_claim *claim, ckn_verify_options options,
                             bool explained)
{
    ckn_ctx *ctx = report->ctx;
    ckn_measurement compared[2] = {0};
    const ckn_claim_result result = ckn_verify_showing(ctx, claim, options, compared);
    if (!ckn_ok(ctx))
        return CKN_VERDICT_FAILED;
    json_array_append_new(json_object_get(report->json, "claims"),
                          as_json(claim, &result, compared));

    ckn_claim_section sections[CKN_CLAIM_SECTIONS + 1];
    int count = ckn_claim_sections(claim, sections);
    sections[count++] = (ckn_claim_section){"Result", result_words(ctx, claim, &result)};
    json_array_append_new(report->claims, as_data(claim, result.verdict, sections, count));

    ckn_text *out = &report->text;
    const char *verdict = ckn_verdict_name(result.verdict);
    if (!explained) {
        ckn_text_add(out, "%-20s %-12s %s  [%s]\n    %s\n", claim->id, verdict,
                     evidence(ctx, claim, &result), claim->where, claim->statement);
        return result.verdict;
    }

    ckn_text_add(out, "%s (%s): %s\n", claim->id, claim->where, verdict);
    ckn_paragraph(out, "  Statement", INDENT, claim->statement);
    for (int i = 0; i < count; i++)
        ckn_paragraph(out, ckn_format(ctx, "  %s", sections[i].label), INDENT, sections[i].text);
    say_measurements(out, "  Compared", COMPARED_DIGITS, compared, CKN_LENGTH(compared));
    say_measurements(out, "  Measured", MEASURED_DIGITS, result.measurements, result.measured);
    ckn_text_add(out, "\n");
    return result.verdict;
}

typedef struct {
    int count;
    const char *const *ids;
    ckn_verify_options options;
} claims_case;

static void view_claims(ckn_report *report, const void *subject)
{
    const claims_case *c = subject;
    ckn_ctx *ctx = report->ctx;
    const bool explained = c->count > 0;
    int count = c->count;
    while (!explained && ckn_claim_at(count))
        count++;

    int verdicts[CKN_VERDICT_UNDETERMINED + 1] = {0};
    ckn_json_set(report->json, "claims", json_array());
    report->claims = ckn_json_adopt(ctx, json_array());
    ckn_steps steps;
    ckn_steps_begin(ctx, &steps, "verify", count);
    for (int i = 0; i < count && ckn_ok(ctx); i++) {
        const ckn_claim *claim = explained ? ckn_claim_find(ctx, c->ids[i]) : ckn_claim_at(i);
        ckn_steps_next(&steps, 1);
        verdicts[add_claim(report, claim, c->options, explained)]++;
        ckn_report_flush(report);
    }
    ckn_steps_end(&steps);

    ckn_text tally = ckn_text_new(ctx);
    for (ckn_verdict verdict = 0; verdict <= CKN_VERDICT_UNDETERMINED; verdict++)
        if (verdicts[verdict] > 0 || verdict == CKN_VERDICT_FAILED)
            ckn_text_add(&tally, "%s%s: %d", tally.size > 0 ? ", " : "", ckn_verdict_name(verdict),
                         verdicts[verdict]);
    report->summary = ckn_text_bytes(&tally).data;

    const ckn_presentation *presentation = ckn_ctx_presentation(ctx);
    ckn_text_add(&report->text, "%sSeed %lu, %s.%s\n", explained ? "" : "\n", c->options.seed,
                 report->summary, presentation && !explained ? presentation->claims_hint : "");
    ckn_json_set(report->json, "seed", json_integer((json_int_t)c->options.seed));
    ckn_json_set(report->json, "ok", json_boolean(verdicts[CKN_VERDICT_FAILED] == 0));
}

const ckn_result *ckn_result_of_claims(ckn_ctx *ctx, int count, const char *const *ids,
                                       ckn_verify_options options)
{
    if (count < 0 || (count > 0 && !ids)) {
        ckn_fail(ctx, CKN_ERR_INPUT, "the claims are missing; give their ids, or a count of 0");
        return NULL;
    }
    for (int i = 0; i < count && ckn_ok(ctx); i++)
        ckn_claim_find(ctx, ids[i]);

    const claims_case c = {count, ids, options};
    return ckn_result_new(ctx, options.arch, view_claims, &c, 0);
}
