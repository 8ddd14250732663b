/* A learning curve, predicted and perhaps measured. */
#include "report/result.h"
#include "report/sampled.h"
#include "routes/route.h"

#include <math.h>

enum { EXAMPLES, PREDICTED, FREEDOM, MEASURED, MEASURED_ERROR, MISCLASSIFIED, COLUMNS };

static const char EXAMPLES_LABEL[] = "training examples";

/* Each chart has every curve that the table has a column for, so that it also serves a comparison
 * of predicted cases with measured ones. */
static void add_charts(ckn_report *report, const ckn_learning_curve *curve)
{
    const bool measured = curve->measured.data != NULL;
    ckn_chart errors = ckn_chart_of(
        (ckn_axes){measured ? "Predicted (lines, approximate), with measured fits"
                            : "Predicted error (an approximation)",
                   EXAMPLES_LABEL, "mean squared error", CKN_LOGARITHMIC, CKN_LOGARITHMIC},
        EXAMPLES, PREDICTED);
    if (measured) {
        errors.curves[0].style = CKN_LINES;
        errors.curves[errors.count++] =
            (ckn_curve){.y = MEASURED, .style = CKN_ERROR_BARS, .unjoined = true, .paired = true};
        errors.title_of_paired = "Measured error";
    }
    ckn_report_add_chart(report, errors);

    ckn_axes axes = {"Degrees of freedom", EXAMPLES_LABEL, "eigenfunctions learnt", CKN_LOGARITHMIC,
                     CKN_LOGARITHMIC};
    ckn_report_add_chart(report, ckn_chart_of(axes, EXAMPLES, FREEDOM));

    axes = (ckn_axes){"Wrong classes", EXAMPLES_LABEL, "share of the test signals", CKN_LOGARITHMIC,
                      CKN_LINEAR};
    if (curve->misclassified.data)
        ckn_report_add_chart(report, ckn_chart_of(axes, EXAMPLES, MISCLASSIFIED));
}

static bool is_withheld(const ckn_learning_curve *curve, int point)
{
    return !curve->sampled && isnan(curve->predicted.data[point]);
}

static void add_table(ckn_report *report, const ckn_learning_curve *curve)
{
    static const char *const headings[COLUMNS] = {"examples",           "predicted",
                                                  "degrees of freedom", "measured",
                                                  "standard error",     "misclassified"};
    static const char *const keys[COLUMNS] = {"examples", "predicted",      "degrees_of_freedom",
                                              "measured", "measured_error", "misclassified"};
    static const int digits[COLUMNS] = {10, 4, 4, 4, 2, 3};
    const ckn_mat lists[COLUMNS] = {curve->examples,           curve->predicted,
                                    curve->degrees_of_freedom, curve->measured,
                                    curve->measured_error,     curve->misclassified};
    int columns = COLUMNS;
    while (!lists[columns - 1].data)
        columns--;

    report->table = ckn_table_of(report->ctx, columns, headings);
    for (int i = 0; i < curve->examples.cols; i++)
        for (int c = 0; c < columns; c++) {
            ckn_cell value = ckn_real(lists[c].data[i], digits[c]);
            if (isinf(lists[c].data[i]))
                value = ckn_no_value(CKN_CAVEAT_UNDETERMINED);
            if (c == PREDICTED && is_withheld(curve, i))
                value = ckn_no_value(CKN_CAVEAT_WITHHELD);
            CKN_PUT(report->table, value);
        }
    for (int c = 0; c < columns; c++)
        ckn_json_set(report->json, keys[c], ckn_json_row(lists[c]));
}

static void add_json(json_t *json, const ckn_learning_curve *curve)
{
    ckn_json_set(json, "approximation", json_true());
    ckn_json_set(json, "route", json_string(ckn_route_name(curve->route)));
    ckn_json_set(json, "domain", json_string(curve->domain));
    ckn_json_set(json, "lambda", ckn_json_real(curve->lambda));
    ckn_json_set(json, "trace", ckn_json_power_of_ten(curve->log10_trace));
    ckn_json_set(json, "energy", ckn_json_real(curve->energy));
    ckn_json_set(json, "energy_outside", ckn_json_real(curve->energy_outside));
    ckn_add_sampled_json(json, curve->sampled);
    if (!curve->sampled)
        ckn_json_set(json, "checked_up_to", json_integer(curve->checked_up_to));
    if (curve->warped)
        ckn_json_set(json, "warp", ckn_json_real(curve->warp));
    if (curve->repeats > 0) {
        ckn_json_set(json, "repeats", json_integer(curve->repeats));
        ckn_json_set(json, "tests", json_integer(curve->tests));
    }
}

static void say_predicted(ckn_report *report, const ckn_learning_curve *curve)
{
    ckn_ctx *ctx = report->ctx;
    report->headline =
        ckn_format(ctx, "the mean squared error of ridge regression with lambda %g", curve->lambda);
    ckn_report_fact(
        report, CKN_SUPPORTING, "f", "its mean square is %.6g%s", curve->energy,
        curve->energy_outside > 0
            ? ckn_format(ctx, ", and %.6g of it is outside the space", curve->energy_outside)
            : "");
    if (curve->checked_up_to > 0)
        ckn_report_fact(report, CKN_SUPPORTING, "checked", "by real fits, up to %d examples",
                        curve->checked_up_to);

    bool withheld = false;
    for (int point = 0; point < curve->examples.cols; point++)
        withheld |= is_withheld(curve, point);
    report->remark = ckn_format(
        report->ctx, "On %s. The prediction is an approximation.\n%s", report->domain,
        withheld ? "It is withheld where real fits contradict it, or are needed and would take too "
                   "long.\n"
                   "It fails near the kernel's rank, and where the examples miss rare words.\n"
                 : "");
}

static void say_measured(ckn_report *report, const ckn_learning_curve *curve)
{
    ckn_ctx *ctx = report->ctx;
    report->headline = ckn_format(
        ctx, "measured, not predicted: the mean squared error of ridge regression with lambda %g",
        curve->lambda);
    ckn_report_fact(report, CKN_SUPPORTING, "fits",
                    "%d for each number of examples, each tested on %d further signals%s",
                    curve->repeats, curve->tests,
                    curve->sampled->given ? ". They share the given signals, so the standard error "
                                            "understates what other data would change"
                                          : "");
    if (curve->misclassified.data)
        ckn_report_fact(report, CKN_SUPPORTING, "f",
                        "1 for a signal's class, and −1 for any other");
    else
        ckn_report_fact(report, CKN_SUPPORTING, "f", "its mean square is about %.3g",
                        curve->energy);
    ckn_add_sampling_facts(report, curve->sampled);

    report->remark = ckn_format(
        ctx,
        "On %s. Without an exact spectrum there is no prediction, and real fits are measured.\n",
        curve->domain);
}

static void view_learning_curve(ckn_report *report, const void *subject)
{
    ckn_ctx *ctx = report->ctx;
    const ckn_learning_curve *curve = subject;
    add_table(report, curve);
    add_json(report->json, curve);
    report->columns_vary = true;
    report->saved = ckn_saved_table(ctx, report->table);
    ckn_report_save(report, report->saved);
    report->domain = ckn_warped_domain(ctx, curve->domain, curve->warped);
    add_charts(report, curve);

    const int last = curve->examples.cols - 1;
    const bool predicted = !isnan(curve->predicted.data[last]);
    const bool measured = !predicted && curve->measured.data && !isnan(curve->measured.data[last]);
    const ckn_cell error = ckn_table_at(report->table, last, measured ? MEASURED : PREDICTED);
    report->summary =
        ckn_format(ctx, "%s error %s with %.0f examples", measured ? "Measured" : "Predicted",
                   ckn_cell_text(ctx, error), curve->examples.data[last]);

    if (predicted && curve->measured.data)
        ckn_report_fact(report, CKN_LEADING, "measured", "%s with %.0f examples, by real fits",
                        ckn_cell_text(ctx, ckn_table_at(report->table, last, MEASURED)),
                        curve->examples.data[last]);
    (curve->sampled ? say_measured : say_predicted)(report, curve);
    ckn_report_say_table(report);
    ckn_report_draw_charts(report);
    report->figure->first_is_main = true;
}

const ckn_result *ckn_result_of_learning_curve(ckn_ctx *ctx, const ckn_arch *arch,
                                               const ckn_function *f,
                                               const ckn_learning_options *options)
{
    const ckn_learning_curve *curve = ckn_learning_curve_of(ctx, arch, f, options);
    return ckn_result_new(ctx, arch, view_learning_curve, curve, sizeof *curve);
}
