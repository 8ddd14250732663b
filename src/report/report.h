/* A result in every form that users get it. */
#ifndef CKN_REPORT_REPORT_H
#define CKN_REPORT_REPORT_H

#include "report/chart.h"
#include "report/json.h"

#include <cknlab/kernel.h>

enum { CKN_MAX_CHARTS = 4, CKN_MAX_FACTS = 32 };

/* The forms that are costly to make, and are made only on request. */
typedef struct {
    bool text, json, figure;
    bool without_array; /* nothing is saved, so a large array may be left out */
} ckn_forms;

/* A page shows leading facts in large type, and folds details away. Text has them all. */
typedef enum { CKN_LEADING, CKN_SUPPORTING, CKN_DETAIL } ckn_prominence;

typedef struct {
    const char *label;
    const char *text; /* the value in words, with its caveats; it may have several lines */
    ckn_prominence prominence;
} ckn_fact;

/* Rows to save as an array. */
typedef struct {
    ckn_mat rows;
    ckn_caveats *caveats; /* of each row; may be NULL */
} ckn_saved;

typedef struct {
    ckn_ctx *ctx;
    ckn_forms forms;

    /* Any of these texts may be NULL. */
    const char *domain;   /* the signals on which it holds, also for the charts added later */
    const char *headline; /* the result in a line */
    const char *summary;  /* and in a few words, for large type and titles */
    int fact_count;
    ckn_fact facts[CKN_MAX_FACTS];
    json_t *claims; /* a list of checked claims, for a page; may be NULL */
    ckn_text text;  /* what follows the facts, such as tables */

    json_t *json; /* an object that the context owns */
    ckn_figure *figure;
    ckn_array array;            /* to save */
    ckn_caveats *array_caveats; /* for each row of an array with two axes; may be NULL */
    const char *unsaved;        /* why the array may be empty; NULL for the usual reason */

    /* What a comparison takes from each of its cases. A chart without an x column is drawn against
     * the first thing that varies. */
    ckn_table *table;
    ckn_saved saved;
    /* A bit for each column that `saved` lacks, and for each of those that this case can do
     * without. A column that every case can do without is left out, with its curves. With any such
     * bit, `saved` has the table's rows. */
    unsigned extra_columns, spare_columns;
    bool columns_vary; /* cases of one question may have more or fewer */
    int chart_count;
    ckn_chart charts[CKN_MAX_CHARTS];
    const char *remark;   /* under the table */
    const char *compared; /* the label of a fact that also stands there */
} ckn_report;

ckn_report ckn_report_new(ckn_ctx *ctx, ckn_forms forms);
void ckn_report_fact(ckn_report *report, ckn_prominence prominence, const char *label,
                     const char *format, ...) CKN_PRINTF(4, 5);
/* The headline with its domain, the facts, and what follows them. */
const char *ckn_report_text(const ckn_report *report);
/* The domain, the headline, the summary, the facts and the claims as a new object, for a page. */
json_t *ckn_report_data(const ckn_report *report);

/* With room for caveats. */
ckn_saved ckn_saved_new(ckn_ctx *ctx, int rows, int columns);
/* A table's numbers, with the caveats of its rows. */
ckn_saved ckn_saved_table(ckn_ctx *ctx, const ckn_table *table);
/* Makes these rows its array. */
void ckn_report_save(ckn_report *report, ckn_saved saved);
/* Fills so many cells of a table, with blanks past the row's end. */
void ckn_put_saved_row(ckn_table *table, ckn_saved saved, int row, int columns);
/* The array as CSV, with its caveats in words. */
ckn_bytes ckn_report_csv(const ckn_report *report);

void ckn_report_add_chart(ckn_report *report, ckn_chart chart);
/* Draws its charts from its table, if a figure is wanted. */
void ckn_report_draw_charts(const ckn_report *report);
/* Adds its table to its text, if that is wanted. */
void ckn_report_say_table(ckn_report *report);

/* Folds the text to the width of a terminal, with the label before its first line. */
void ckn_paragraph(ckn_text *out, const char *label, int indent, const char *text);
/* Such as "signals of −1 and 1, warped". */
const char *ckn_warped_domain(ckn_ctx *ctx, const char *domain, bool warped);
/* Adds to a remedy roughly how long it takes, unless that is 0. */
const char *ckn_remedy_with_cost(ckn_ctx *ctx, const char *remedy, double seconds);
ckn_array ckn_array_of(ckn_mat matrix);

#endif
