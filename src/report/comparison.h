/* The reports of several cases as one table and one figure. */
#ifndef CKN_REPORT_COMPARISON_H
#define CKN_REPORT_COMPARISON_H

#include "report/report.h"

enum { CKN_MAX_VARIED = 2 };

typedef struct {
    ckn_ctx *ctx;
    int varied, cases;
    unsigned extra_columns, spare_columns;
    ckn_table *table, *saved; /* each starts with what is varied */
    ckn_table *facts;         /* so does this, with each case's compared fact */
    ckn_text remark;
    bool mixes_domains, mixes_errors;
    int chart_count;
    bool needed[CKN_MAX_CHARTS]; /* by any case */
    ckn_chart charts[CKN_MAX_CHARTS];
} ckn_comparison;

/* The cases' labels as values: numbers if all are numbers, and otherwise words. NULL on failure. */
const ckn_cell *ckn_comparison_labels(ckn_ctx *ctx, ckn_words labels, int digits);
ckn_comparison ckn_comparison_new(ckn_ctx *ctx, int varied, const char *const *names);
/* The report may then be freed, but for its charts' labels, which must last. */
void ckn_comparison_add(ckn_comparison *comparison, const ckn_cell *values,
                        const ckn_report *report);
/* Each extra column that is shown comes last, as a logarithm and the code of its caveats. */
ckn_table *ckn_comparison_saved(const ckn_comparison *comparison);
const char *ckn_comparison_text(const ckn_comparison *comparison);
void ckn_comparison_draw(const ckn_comparison *comparison, ckn_figure *figure);

#endif
