/* A norm as text and as JSON. */
#include "cli/norm.h"

#include "experiments.h"

enum { INDENT = 16 };

const char *cli_norm_value(ckn_ctx *ctx, const ckn_norm *norm, int most_digits)
{
    return from_log10(ctx, norm->log10_norm_squared, ckn_min(norm->digits, most_digits));
}

static json_t *representable(double exponent)
{
    const double value = pow(10, exponent);
    return isnormal(value) || (isinf(exponent) && exponent < 0) ? json_real(value) : json_null();
}

json_t *cli_norm_json(ckn_ctx *ctx, const cli_norm_case *c)
{
    const ckn_norm *norm = &c->norm;
    const bool inside = norm->membership == CKN_INSIDE;
    const double own = inside ? norm->log10_norm_squared : (double)NAN;
    const double nearest = norm->digits > 0 ? norm->log10_norm_squared : (double)NAN;
    json_t *json = json_pack(
        "{so so so sf ss si si sb so so ss? si}", "in_rkhs",
        norm->membership == CKN_UNDETERMINED ? json_null() : json_boolean(inside), "norm_squared",
        representable(own), "log10_norm_squared", cli_real(own), "distance", norm->distance, "kind",
        norm->exact ? "exact" : "upper-bound", "digits", norm->digits, "zeroed", norm->zeroed,
        "zeroed_could_matter", norm->zeroed_matter, "nearest_norm_squared", representable(nearest),
        "log10_nearest_norm_squared", cli_real(nearest), "reason", inside ? NULL : norm->reason,
        "order", c->order);
    cli_set(json, "by_frequency",
            cli_json_records(ctx, norm->by_frequency, "frequency share energy"));
    cli_set(json, "by_distance", cli_json_records(ctx, norm->by_distance, "distance share"));
    if (norm->curve.data) {
        json_t *curve = cli_json_records(ctx, norm->curve, "error log10_norm_squared");
        for (int i = 0; i < norm->curve.rows; i++)
            cli_set(json_array_get(curve, (size_t)i), "norm_squared",
                    representable(CKN_AT(norm->curve, i, 1)));
        cli_set(json, "curve", curve);
    }
    return json;
}

/* The largest shares first, until nearly all is told. */
static void say_shares(cli *run, const char *label, const char *name, ckn_mat rows)
{
    enum { MOST = 6 };
    const ckn_mat left = ckn_mat_scaled(run->ctx, 1, rows);
    ckn_text text = ckn_text_new(run->ctx);
    double told = 0;
    for (int shown = 0; shown < ckn_min(MOST, left.rows) && told < 0.9995; shown++) {
        int best = 0;
        for (int i = 1; i < left.rows; i++)
            best = CKN_AT(left, i, 1) > CKN_AT(left, best, 1) * (1 + 1e-9) ? i : best;
        const double share = CKN_AT(left, best, 1);
        if (share == 0)
            break;
        ckn_text_add(&text, "%s%.3g%% at %s%g", shown ? ", " : "", 100 * share, shown ? "" : name,
                     CKN_AT(left, best, 0));
        told += share;
        CKN_AT(left, best, 1) = 0;
    }
    if (told > 0 && told < 0.9995)
        ckn_text_add(&text, ", %.3g%% elsewhere", 100 * (1 - told));
    if (told > 0)
        cli_paragraph(run, label, INDENT, ckn_text_bytes(&text).data);
}

static void say_curve(cli *run, ckn_mat curve)
{
    ckn_table *table = ckn_table_new(run->ctx, "allowed error\tleast squared norm");
    for (int i = 0; i < curve.rows; i++)
        ckn_table_add(table, ckn_format(run->ctx, "%.9g\t%s", CKN_AT(curve, i, 0),
                                        from_log10(run->ctx, CKN_AT(curve, i, 1), 4)));
    cli_say(run, "\n%s",
            curve.rows
                ? ckn_table_text(run->ctx, table)
                : "There is no curve: no member that can be trusted is nearer to f than 0 is.\n");
}

void cli_norm_say(cli *run, const cli_norm_case *c)
{
    static const char *const verdicts[] = {"Undetermined.", "In the RKHS", "Not in the RKHS."};
    ckn_ctx *ctx = run->ctx;
    const ckn_norm *norm = &c->norm;
    const char *value = norm->digits > 0 ? cli_norm_value(ctx, norm, 12) : "";
    cli_say(run, "%s", verdicts[norm->membership]);
    if (norm->membership == CKN_INSIDE)
        cli_say(run, ", with squared norm %s%s", norm->exact ? "" : "at most ", value);
    cli_say(run, "\n");
    if (norm->membership != CKN_INSIDE) {
        const bool bounded = norm->membership == CKN_UNDETERMINED || norm->digits == 0;
        cli_paragraph(run, "  reason", INDENT, norm->reason);
        cli_paragraph(run, "  distance", INDENT,
                      ckn_format(ctx, "%s%.*g, relative to f", bounded ? "at most about " : "",
                                 bounded ? 3 : ckn_min(9, norm->digits), norm->distance));
        if (norm->digits > 0)
            cli_paragraph(run, "  nearest", INDENT,
                          ckn_format(ctx, "a member with squared norm %s%s",
                                     norm->exact ? "" : "at most ", value));
    }
    cli_paragraph(
        run, "  kind", INDENT,
        c->order == 0
            ? ckn_format(
                  ctx,
                  "exact on the %d signals over the alphabet, and a lower bound for real signals",
                  c->values.cols)
        : norm->exact ? "exact: the minimum over all decompositions"
                      : "upper bound: with this first layer, overlapping patches may offer cheaper "
                        "decompositions");
    cli_paragraph(run, "  digits", INDENT, ckn_format(ctx, "%d can be trusted", norm->digits));
    if (norm->zeroed > 0)
        cli_paragraph(
            run, "  zeroed", INDENT,
            ckn_format(ctx, "%d Fourier coefficients under rounding level%s", norm->zeroed,
                       norm->zeroed_matter ? ". Warning: the filter magnifies those frequencies so "
                                             "much that, unless they are truly 0, "
                                             "they change the norm; --curve does not depend on them"
                                           : ""));
    say_shares(run, "  by frequency", "frequency ", norm->by_frequency);
    say_shares(run, "  by distance", "distance ", norm->by_distance);
    if (norm->curve.data)
        say_curve(run, norm->curve);
}
