#include "report/norm/decomposition.h"

#include <math.h>

enum { PENALTY_DIGITS = 12, RATIO_DIGITS = 6, MISMATCH_DIGITS = 2 };

void ckn_add_penalty_json(json_t *json, const ckn_price *penalty)
{
    const bool matches = penalty->match == CKN_MATCH_YES;
    const bool representable = isnormal(penalty->penalty) || isinf(penalty->log10_penalty);
    ckn_json_set(json, "penalty", representable ? ckn_json_real(penalty->penalty) : NULL);
    ckn_json_set(json, "log10_penalty", ckn_json_real(penalty->log10_penalty));
    ckn_json_set(json, "decomposes",
                 penalty->match == CKN_MATCH_UNDETERMINED ? NULL : json_boolean(matches));
    ckn_json_set(json, "mismatch", ckn_json_real(penalty->mismatch));
    ckn_json_set(json, "mismatch_reason", matches ? NULL : json_string(penalty->reason));
}

/* How the penalty stands to the least one; "" where they are not of the same function. */
static const char *ratio_words(ckn_ctx *ctx, const ckn_norm_case *c)
{
    const ckn_norm *norm = &c->answer->norm;
    const double log_ratio = c->penalty->log10_penalty - norm->nearest.log10_value;
    if (c->penalty->match != CKN_MATCH_YES || norm->membership != CKN_INSIDE ||
        !isfinite(log_ratio))
        return "";

    const int digits = ckn_min(norm->nearest.digits, RATIO_DIGITS);
    if (fabs(log_ratio) * M_LN10 < pow(10, -digits))
        return ckn_format(ctx, ", which is the least to %d digits", digits);
    return ckn_format(ctx, ", which is %s times the least",
                      ckn_cell_text(ctx, ckn_power_of_ten(log_ratio, digits)));
}

void ckn_add_mismatch(ckn_report *report, const ckn_norm_case *c)
{
    report->domain = NULL;
    report->headline = report->summary =
        c->penalty->match == CKN_MATCH_NO ? "F does not decompose these weights."
                                          : "Whether F decomposes these weights is undetermined.";
    ckn_report_fact(report, CKN_LEADING, "why", "%s", c->penalty->reason);
    ckn_add_penalty_facts(report, c);
}

void ckn_add_penalty_facts(ckn_report *report, const ckn_norm_case *c)
{
    ckn_ctx *ctx = report->ctx;
    const ckn_price *penalty = c->penalty;
    const ckn_cell value = ckn_power_of_ten(penalty->log10_penalty, PENALTY_DIGITS);
    ckn_report_fact(report, CKN_LEADING, "penalty", "%s for the given F%s",
                    ckn_cell_text(ctx, value), ratio_words(ctx, c));

    if (c->has_weights && penalty->match != CKN_MATCH_UNDETERMINED)
        ckn_report_fact(
            report, CKN_SUPPORTING, "mismatch",
            "%s between its weights and the given ones, relative to the larger%s",
            ckn_cell_text(ctx, ckn_real(penalty->mismatch, MISMATCH_DIGITS)),
            penalty->match == CKN_MATCH_YES ? ", so F decomposes them to within rounding" : "");
}

const char *ckn_channel_symbol(const ckn_arch *arch, int order)
{
    const int depth = ckn_arch_depth(arch);
    if (depth == 2 && order <= 2)
        return order == 2 ? "(p,q)" : "(p)";
    return "α";
}

const char *ckn_channel_name(ckn_ctx *ctx, ckn_mat offsets, int channel)
{
    ckn_text name = ckn_text_new(ctx);
    for (int i = 0; i < offsets.cols; i++)
        ckn_text_add(&name, "%c%.0f", i == 0 ? '(' : ',', CKN_AT(offsets, channel, i));
    ckn_text_add(&name, ")");
    return ckn_text_bytes(&name).data;
}

void ckn_add_row_names(ckn_report *report, const ckn_norm_case *c)
{
    ckn_ctx *ctx = report->ctx;
    const ckn_mat offsets = ckn_channel_offsets(ctx, c->arch);
    if (offsets.rows == 0)
        return;

    const bool pairs = ckn_arch_depth(c->arch) == 2 && c->order == 2;
    ckn_report_fact(report, CKN_DETAIL, "rows of F", "%s = %s to %s, the last offset fastest; %s",
                    ckn_channel_symbol(c->arch, c->order), ckn_channel_name(ctx, offsets, 0),
                    ckn_channel_name(ctx, offsets, offsets.rows - 1),
                    pairs ? "row (p,q) pairs with E_(−p,−q)"
                          : "each pairs with the E of its negated offsets");
}
