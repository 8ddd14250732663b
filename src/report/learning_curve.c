/* A learning curve, predicted and perhaps measured. */
#include "norm/route.h"
#include "report/views.h"

#include <math.h>

enum { EXAMPLES, PREDICTED, FREEDOM, MEASURED, MEASURED_ERROR, COLUMNS };

static void add_charts(ckn_report *report, bool measured)
{
    ckn_chart errors = ckn_chart_of(
        (ckn_axes){measured ? "Predicted (approximate), with measured fits"
                            : "Predicted error (an approximation)",
                   "training examples", "mean squared error", CKN_LOGARITHMIC, CKN_LOGARITHMIC},
        EXAMPLES, PREDICTED);
    if (measured) {
        errors.curves[0].style = CKN_LINES;
        errors.curves[errors.count++] =
            (ckn_curve){.y = MEASURED, .style = CKN_ERROR_BARS, .unjoined = true, .paired = true};
    }
    ckn_report_add_chart(report, errors);

    const ckn_axes axes = {"Degrees of freedom", "training examples", "eigenfunctions learnt",
                           CKN_LOGARITHMIC, CKN_LOGARITHMIC};
    ckn_report_add_chart(report, ckn_chart_of(axes, EXAMPLES, FREEDOM));
}

void ckn_report_learning_curve(ckn_report *report, const ckn_learning_curve *curve)
{
    static const char *const headings[COLUMNS] = {"examples", "predicted", "degrees of freedom",
                                                  "measured", "standard error"};
    static const char *const keys[COLUMNS] = {"examples", "predicted", "degrees_of_freedom",
                                              "measured", "measured_error"};
    static const int digits[COLUMNS] = {10, 4, 4, 4, 2};
    ckn_ctx *ctx = report->ctx;
    if (!curve || !ckn_ok(ctx))
        return;

    const ckn_mat lists[COLUMNS] = {curve->examples, curve->predicted, curve->degrees_of_freedom,
                                    curve->measured, curve->measured_error};
    const int columns = curve->measured.data ? COLUMNS : MEASURED;
    report->table = ckn_table_of(ctx, columns, headings);
    for (int i = 0; i < curve->examples.cols; i++)
        for (int c = 0; c < columns; c++)
            CKN_PUT(report->table, isinf(lists[c].data[i]) ? ckn_no_value(CKN_CAVEAT_UNDETERMINED)
                                                           : ckn_real(lists[c].data[i], digits[c]));
    report->saved = ckn_table_matrix(ctx, report->table);
    report->array = ckn_array_of(report->saved);
    report->remark = ckn_format(ctx,
                                "On %s. The prediction is an approximation, and is worst where the "
                                "examples are near\nthe kernel's rank.\n",
                                curve->domain);
    report->domain = curve->domain;
    add_charts(report, curve->measured.data != NULL);

    const int last = curve->examples.cols - 1;
    report->headline = ckn_format(ctx, "Predicted error %s with %.0f examples",
                                  ckn_value_text(ctx, ckn_table_at(report->table, last, PREDICTED)),
                                  curve->examples.data[last]);

    for (int c = 0; c < columns; c++)
        ckn_json_set(report->json, keys[c], ckn_json_row(lists[c]));
    ckn_json_set(report->json, "approximation", json_true());
    ckn_json_set(report->json, "route", json_string(ckn_route_name(curve->route)));
    ckn_json_set(report->json, "domain", json_string(curve->domain));
    ckn_json_set(report->json, "lambda", ckn_json_real(curve->lambda));
    ckn_json_set(report->json, "trace", ckn_json_power_of_ten(curve->log10_trace));
    ckn_json_set(report->json, "energy", ckn_json_real(curve->energy));
    ckn_json_set(report->json, "energy_outside", ckn_json_real(curve->energy_outside));

    ckn_text_add(&report->text,
                 "On %s: the mean squared error of ridge regression with lambda %g.\nf's mean "
                 "square is %.6g",
                 curve->domain, curve->lambda, curve->energy);
    if (curve->energy_outside > 0)
        ckn_text_add(&report->text, ", and %.6g of it is outside the space", curve->energy_outside);
    ckn_text_add(&report->text, ".\n\n");
    ckn_report_say_table(report);
    ckn_report_draw_charts(report);
}
