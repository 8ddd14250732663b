/* A norm as JSON. */
#include "report/norm/decomposition.h"
#include "report/norm/facts.h"
#include "report/norm/harmonics.h"
#include "report/norm/invariance.h"
#include "report/norm/prices.h"
#include "report/norm/sampled.h"
#include "routes/route.h"

#include <float.h>
#include <math.h>

/* A ball's decimals are more exact than the power of its logarithm. */
static json_t *nearest_json(const ckn_answer *answer)
{
    double value = 0;
    if (answer->method.bits > DBL_MANT_DIG && answer->norm.nearest.digits >= DBL_DIG - 3 &&
        ckn_parse_real(answer->nearest_text, &value) && isnormal(value))
        return json_real(value);
    return ckn_json_power_of_ten(answer->norm.nearest.log10_value);
}

/* Whether the nearest member is f. */
static bool has_own_norm(const ckn_answer *answer)
{
    return answer->norm.membership == CKN_INSIDE && ckn_is_known(answer->norm.nearest);
}

static json_t *text_or_null(const char *text)
{
    return *text ? json_string(text) : NULL;
}

static void add_terms(ckn_ctx *ctx, json_t *json, const ckn_answer *answer)
{
    const ckn_shares *shares = &answer->shares;
    json_t *terms = json_array();
    for (int i = 0; i < shares->by_term.cols; i++)
        json_array_append_new(terms, json_pack("{ss sf}", "term", shares->term_names[i], "share",
                                               shares->by_term.data[i]));

    ckn_json_set(json, "words", json_integer(answer->method.words));
    ckn_json_set_power(ctx, json, "complexity",
                       has_own_norm(answer) ? answer->complexity.log10_value : (double)NAN);
    ckn_json_set_power(ctx, json, "nearest_complexity", answer->nearest_complexity.log10_value);
    ckn_json_set(json, "complexity_digits", json_integer(answer->nearest_complexity.digits));
    ckn_json_set(json, "by_span", ckn_json_records(ctx, shares->by_span, "span share"));
    ckn_json_set(json, "dearest_terms", terms);
    ckn_json_set(json, "terms_cancel", json_boolean(ckn_terms_cancel(shares)));
}

static void add_trust(json_t *json, const ckn_answer *answer)
{
    static const char *const kinds[] = {[CKN_EXACT] = "exact",
                                        [CKN_AT_LEAST] = "lower-bound",
                                        [CKN_AT_MOST] = "upper-bound",
                                        [CKN_ESTIMATED] = "estimate"};
    const ckn_norm *norm = &answer->norm;
    const ckn_method *method = &answer->method;
    const ckn_relation kind =
        ckn_is_bound(norm->squared) ? norm->squared.relation : method->relation;

    /* An answer on some signals bounds the norm on all real ones. */
    const bool lower = kind == CKN_AT_LEAST || answer->function_kind == CKN_FUNCTION_ON_ALPHABET;
    ckn_json_set(json, "relation", json_string(ckn_relation_name(norm->squared.relation)));
    ckn_json_set(json, "kind", json_string(kinds[kind]));
    ckn_json_set(json, "bound", text_or_null(kind == CKN_AT_MOST ? "upper" : lower ? "lower" : ""));
    ckn_json_set(json, "digits", json_integer(norm->nearest.digits));
    ckn_json_set(json, "certified", json_boolean(method->certified));
    ckn_json_set(json, "within_rounding",
                 json_boolean(norm->distance.relation == CKN_WITHIN_ROUNDING));
    ckn_json_set(json, "nearest_within_rounding",
                 json_boolean(norm->membership == CKN_OUTSIDE &&
                              norm->nearest.relation == CKN_WITHIN_ROUNDING));
    ckn_json_set(json, "zeroed", json_integer(method->zeroed));
    ckn_json_set(json, "zeroed_could_matter", json_boolean(method->zeroed_matter));
    ckn_json_set(json, "route", json_string(ckn_route_name(method->route)));
    ckn_json_set(json, "bits", json_integer(method->bits));
}

static void add_verdict(ckn_ctx *ctx, json_t *json, const ckn_norm_case *c)
{
    const ckn_answer *answer = c->answer;
    const ckn_norm *norm = &answer->norm;
    const bool inside = norm->membership == CKN_INSIDE;
    ckn_json_set(json, "in_rkhs",
                 norm->membership == CKN_UNDETERMINED ? NULL : json_boolean(inside));
    ckn_json_set(json, "norm_squared", inside ? nearest_json(answer) : NULL);
    ckn_json_set(json, "log10_norm_squared",
                 inside ? ckn_json_real(norm->nearest.log10_value) : NULL);
    if (norm->squared.relation == CKN_AT_LEAST)
        ckn_json_set_power(ctx, json, "lower_bound", norm->squared.log10_value);
    ckn_json_set(json, "reason", inside ? NULL : json_string(ckn_norm_reason(ctx, c)));

    ckn_json_set(json, "distance", ckn_json_power_of_ten(norm->distance.log10_value));
    ckn_json_set(json, "log10_distance", ckn_json_real(norm->distance.log10_value));
    ckn_json_set(json, "distance_relation",
                 json_string(ckn_relation_name(norm->distance.relation)));
    ckn_json_set(json, "nearest_norm_squared", nearest_json(answer));
    ckn_json_set(json, "log10_nearest_norm_squared", ckn_json_real(norm->nearest.log10_value));
    ckn_json_set(json, "nearest_norm_squared_text", text_or_null(answer->nearest_text));

    ckn_json_set(json, "domain", json_string(answer->domain));
    if (answer->function_kind == CKN_FUNCTION_ON_ALPHABET ||
        answer->function_kind == CKN_FUNCTION_ON_DATA) {
        ckn_json_set(json, "in_rkhs_on_real_signals", *answer->real_reason ? json_false() : NULL);
        ckn_json_set(json, "real_reason", text_or_null(answer->real_reason));
    }
}

void ckn_add_norm_json(ckn_report *report, const ckn_norm_case *c)
{
    ckn_ctx *ctx = report->ctx;
    json_t *json = report->json;
    const ckn_answer *answer = c->answer;
    const ckn_shares *shares = &answer->shares;
    add_verdict(ctx, json, c);
    add_trust(json, answer);
    ckn_json_set(json, "order", json_integer(c->order));
    ckn_json_set(json, "formula", text_or_null(answer->formula));

    if (answer->function_kind == CKN_FUNCTION_ON_ALPHABET)
        add_terms(ctx, json, answer);
    if (answer->method.route == CKN_ROUTE_HARMONICS)
        ckn_add_harmonics_json(ctx, json, answer->harmonics);
    if (answer->sampled)
        ckn_add_sampled_norm_json(ctx, json, answer);
    ckn_add_invariance_json(ctx, json, answer);
    if (c->penalty)
        ckn_add_penalty_json(json, c->penalty);

    ckn_json_set(json, "by_frequency",
                 ckn_json_records(ctx, shares->by_frequency, "frequency share energy"));
    ckn_json_set(json, "by_distance", ckn_json_records(ctx, shares->by_distance, "distance share"));
    if (answer->function_kind == CKN_FUNCTION_ON_ALPHABET ||
        answer->method.route == CKN_ROUTE_HARMONICS)
        ckn_json_set(json, "by_degree", ckn_json_records(ctx, shares->by_degree, "degree share"));
    ckn_json_set(json, "errors_on_sphere", json_boolean(answer->harmonics));
    ckn_json_set(json, "error_asked", c->options.within > 0 ? json_real(c->options.within) : NULL);
    ckn_json_set(json, "within", ckn_prices_json(ctx, answer->within));
    if (c->options.curve)
        ckn_json_set(json, "curve", ckn_prices_json(ctx, answer->curve));
}
