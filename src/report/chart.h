/* Panels drawn from a table's columns, so that a picture has the table's values and caveats. */
#ifndef CKN_REPORT_CHART_H
#define CKN_REPORT_CHART_H

#include "plot/figure.h"
#include "report/table.h"

enum { CKN_DOMAIN_SIZE = 160, CKN_MAX_CURVES = 6, CKN_MAX_GROUPS = 3, CKN_NO_COLUMN = -1 };

typedef struct {
    int y;
    const char *label; /* may be NULL */
    ckn_style style;   /* error bars take their spread from the next column */
    bool unjoined;
    bool paired; /* it shares the colour of the curve before, and its place in the legend */
} ckn_curve;

typedef struct {
    ckn_axes axes;
    const char *title_of_bound;  /* where every value is a bound; may be NULL */
    const char *title_of_paired; /* where the first curve has no values; may be NULL */
    bool label_takes_heading;    /* the y label goes on with that of the first curve's column */
    int x;                       /* text there makes categories */
    int count;
    ckn_curve curves[CKN_MAX_CURVES];
    /* Rows that agree in these columns form a series. */
    int group_count;
    int groups[CKN_MAX_GROUPS];
    bool spare;       /* a comparison draws it only on request, where every case says so */
    bool unless_zero; /* it is left out where every value is 0 */
    char domain[CKN_DOMAIN_SIZE]; /* the signals on which its values hold, for the title; or "" */
} ckn_chart;

/* One curve of marked lines. */
ckn_chart ckn_chart_of(ckn_axes axes, int x, int y);
ckn_chart ckn_chart_grouped(ckn_chart chart, int column);

/* Adds a panel with `count` rows of the table, from the row `first` on. */
void ckn_chart_draw_rows(ckn_figure *figure, const ckn_chart *chart, const ckn_table *table,
                         int first, int count);
/* Whether any of its points has a place. */
bool ckn_chart_has_numbers(const ckn_chart *chart, const ckn_table *table);
void ckn_chart_draw(ckn_figure *figure, const ckn_chart *chart, const ckn_table *table);

#endif
