/* A result in every form that users get it. */
#ifndef CKN_REPORT_REPORT_H
#define CKN_REPORT_REPORT_H

#include "report/chart.h"

#include <cknlab/kernel.h>

enum { CKN_MAX_CHARTS = 3 };

/* The forms that are costly to make, and are made only on request. */
typedef struct {
    bool text, json, figure;
} ckn_forms;

typedef struct {
    ckn_ctx *ctx;
    ckn_forms forms;
    ckn_text text;
    json_t *json; /* an object that the context owns */
    ckn_figure *figure;
    ckn_array array;     /* to save */
    const char *unsaved; /* why that may be empty; NULL for the usual reason */

    /* What a comparison takes from each of its cases. A chart without an x column is drawn against
     * the first thing that varies. */
    ckn_table *table;
    ckn_mat saved;
    int chart_count;
    ckn_chart charts[CKN_MAX_CHARTS];
    const char *remark; /* under the table; may be NULL */
    const char *domain; /* the signals on which it holds, for the charts added later; may be NULL */

    /* For large type: what a table of several rows comes to, and why a value is missing. */
    const char *headline, *reason; /* either may be NULL */
} ckn_report;

ckn_report ckn_report_new(ckn_ctx *ctx, ckn_forms forms);
void ckn_report_add_chart(ckn_report *report, ckn_chart chart);
/* Draws its charts from its table, if a figure is wanted. */
void ckn_report_draw_charts(const ckn_report *report);
/* Adds its table to its text, if that is wanted. */
void ckn_report_say_table(ckn_report *report);

/* Folds the text to the width of a terminal, with the label before its first line. */
void ckn_paragraph(ckn_text *out, const char *label, int indent, const char *text);
/* Adds to a remedy roughly how long it takes, unless that is 0. */
const char *ckn_remedy_with_cost(ckn_ctx *ctx, const char *remedy, double seconds);
ckn_array ckn_array_of(ckn_mat matrix);

/* Hands the value to the context. NULL on failure. */
json_t *ckn_json_adopt(ckn_ctx *ctx, json_t *value);
/* Takes over the value; NULL becomes null. */
void ckn_json_set(json_t *object, const char *key, json_t *value);
/* null unless it is finite */
json_t *ckn_json_real(double value);
/* null unless a double holds it */
json_t *ckn_json_power_of_ten(double exponent);
json_t *ckn_json_row(ckn_mat values);
/* A list with an object for each row; the keys have blanks between them. */
json_t *ckn_json_records(ckn_ctx *ctx, ckn_mat rows, const char *keys);
json_t *ckn_json_layers(ckn_ctx *ctx, const ckn_arch *arch);
/* Adds the version and, where the object lacks them, the architecture's length and layers. */
void ckn_json_sign(ckn_ctx *ctx, json_t *object, const ckn_arch *arch);

/* comparison.c: the reports of several cases as one table, one list and one figure. */
enum { CKN_MAX_VARIED = 2 };

typedef struct {
    ckn_ctx *ctx;
    int varied;
    const char *names[CKN_MAX_VARIED];
    ckn_table *table, *saved; /* each starts with what is varied */
    json_t *json;             /* a list that the context owns */
    ckn_text remark;
    bool mixes_domains;
    int chart_count;
    ckn_chart charts[CKN_MAX_CHARTS];
} ckn_comparison;

/* The cases' labels as values: numbers if all are numbers, and otherwise words. NULL on failure. */
const ckn_value *ckn_comparison_labels(ckn_ctx *ctx, ckn_words labels, int digits);
ckn_comparison ckn_comparison_new(ckn_ctx *ctx, int varied, const char *const *names);
/* The report may then be freed, but for its charts' labels, which must last. */
void ckn_comparison_add(ckn_comparison *comparison, const ckn_value *values,
                        const ckn_report *report);
const char *ckn_comparison_text(const ckn_comparison *comparison);
void ckn_comparison_draw(const ckn_comparison *comparison, ckn_figure *figure);

#endif
