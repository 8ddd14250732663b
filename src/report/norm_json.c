/* A norm as JSON. */
#include "norm/route.h"
#include "report/views.h"

#include <float.h>
#include <math.h>

/* A ball's decimals are more exact than the power of its logarithm. */
static json_t *norm_json(const ckn_answer *answer)
{
    double value = 0;
    if (answer->bits > DBL_MANT_DIG && answer->norm.digits >= DBL_DIG - 3 &&
        ckn_parse_real(answer->norm_squared_text, &value) && isnormal(value))
        return json_real(value);
    return ckn_json_power_of_ten(answer->norm.digits > 0 ? answer->norm.log10_norm_squared
                                                         : (double)NAN);
}

static void add_function_json(ckn_ctx *ctx, json_t *json, const ckn_answer *answer)
{
    json_t *terms = json_array();
    for (int i = 0; i < answer->term_shares.cols; i++)
        json_array_append_new(terms, json_pack("{ss sf}", "term", answer->term_names[i], "share",
                                               answer->term_shares.data[i]));

    ckn_json_set(json, "words", json_integer(answer->words));
    ckn_json_set(json, "complexity", ckn_json_power_of_ten(answer->log10_complexity));
    ckn_json_set(json, "log10_complexity", ckn_json_real(answer->log10_complexity));
    ckn_json_set(json, "nearest_complexity",
                 ckn_json_power_of_ten(answer->log10_nearest_complexity));
    ckn_json_set(json, "log10_nearest_complexity", ckn_json_real(answer->log10_nearest_complexity));
    ckn_json_set(json, "in_rkhs_on_real_signals", *answer->real_reason ? json_false() : NULL);
    ckn_json_set(json, "real_reason",
                 *answer->real_reason ? json_string(answer->real_reason) : NULL);
    ckn_json_set(json, "by_degree", ckn_json_records(ctx, answer->by_degree, "degree share"));
    ckn_json_set(json, "by_span", ckn_json_records(ctx, answer->by_span, "span share"));
    ckn_json_set(json, "dearest_terms", terms);
    ckn_json_set(json, "terms_cancel", json_boolean(ckn_terms_cancel(answer)));
}

static json_t *curve_json(ckn_ctx *ctx, ckn_mat rows)
{
    json_t *curve = ckn_json_records(ctx, rows, "error log10_norm_squared");
    for (int i = 0; i < rows.rows; i++)
        ckn_json_set(json_array_get(curve, (size_t)i), "norm_squared",
                     ckn_json_power_of_ten(CKN_AT(rows, i, 1)));
    return curve;
}

void ckn_norm_add_json(ckn_ctx *ctx, json_t *json, const ckn_norm_case *c)
{
    static const char *const bounds[] = {NULL, "lower", "upper"};
    const ckn_answer *answer = c->answer;
    const ckn_norm *norm = &answer->norm;
    const bool inside = norm->membership == CKN_INSIDE;
    const double nearest = norm->digits > 0 ? norm->log10_norm_squared : (double)NAN;

    ckn_json_set(json, "in_rkhs",
                 norm->membership == CKN_UNDETERMINED ? NULL : json_boolean(inside));
    ckn_json_set(json, "norm_squared", inside ? norm_json(answer) : NULL);
    ckn_json_set(json, "log10_norm_squared", inside ? ckn_json_real(nearest) : NULL);
    ckn_json_set(json, "distance", ckn_json_real(norm->distance));
    ckn_json_set(json, "log10_distance", ckn_json_real(answer->log10_distance));
    ckn_json_set(json, "kind",
                 json_string(answer->sampled ? "lower-bound"
                             : norm->exact   ? "exact"
                                             : "upper-bound"));
    ckn_json_set(json, "bound", json_string(bounds[answer->bound]));
    ckn_json_set(json, "digits", json_integer(norm->digits));
    ckn_json_set(json, "certified", json_boolean(answer->certified));
    ckn_json_set(json, "within_rounding", json_boolean(answer->within_rounding));
    ckn_json_set(json, "nearest_within_rounding", json_boolean(answer->nearest_within_rounding));
    ckn_json_set(json, "domain", json_string(answer->domain));
    ckn_json_set(json, "zeroed", json_integer(norm->zeroed));
    ckn_json_set(json, "zeroed_could_matter", json_boolean(norm->zeroed_matter));
    ckn_json_set(json, "nearest_norm_squared", norm_json(answer));
    ckn_json_set(json, "log10_nearest_norm_squared", ckn_json_real(nearest));
    ckn_json_set(json, "nearest_norm_squared_text",
                 norm->digits > 0 ? json_string(answer->norm_squared_text) : NULL);
    ckn_json_set(json, "reason", inside ? NULL : json_string(ckn_norm_reason(ctx, c)));
    ckn_json_set(json, "order", json_integer(answer->order));
    ckn_json_set(json, "route", json_string(ckn_route_name(answer->route)));
    ckn_json_set(json, "bits", json_integer(answer->bits));
    ckn_json_set(json, "formula", *answer->formula ? json_string(answer->formula) : NULL);
    if (answer->function_kind == CKN_FUNCTION_ON_ALPHABET)
        add_function_json(ctx, json, answer);
    if (answer->route == CKN_ROUTE_HARMONICS)
        ckn_harmonics_add_json(ctx, json, answer);
    if (answer->sampled)
        ckn_sampled_norm_add_json(ctx, json, answer);
    ckn_invariance_add_json(json, c);
    if (c->penalty)
        ckn_penalty_add_json(json, c->penalty);
    ckn_json_set(json, "by_frequency",
                 ckn_json_records(ctx, norm->by_frequency, "frequency share energy"));
    ckn_json_set(json, "by_distance", ckn_json_records(ctx, norm->by_distance, "distance share"));
    ckn_json_set(json, "within", curve_json(ctx, answer->within));
    if (norm->curve.data)
        ckn_json_set(json, "curve", curve_json(ctx, norm->curve));
}
