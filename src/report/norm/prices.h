/* The price of an error: one value by an exact route, and otherwise a range. */
#ifndef CKN_REPORT_NORM_PRICES_H
#define CKN_REPORT_NORM_PRICES_H

#include "report/report.h"

/* Of the error that was asked for, or for 0 of 1%. */
ckn_error_price ckn_main_price(const ckn_answer *answer, double asked);
/* Such as "within 1%". */
const char *ckn_error_words(ckn_ctx *ctx, double error);
/* Harmonics measure an error on the patch's unit sphere, which is a caveat on a distance or a price
 * that has a value. */
ckn_cell ckn_with_measure(const ckn_answer *answer, ckn_cell cell);
/* Such as "squared norm about 610 to 720". */
const char *ckn_price_words(ckn_ctx *ctx, ckn_error_price price, int digits);

/* The price and a blank, or the ends of its range. */
typedef struct {
    ckn_cell first, up_to;
} ckn_price_cells;
ckn_price_cells ckn_cells_of_price(ckn_error_price price, int digits);
/* For those cells in this column and the next. */
ckn_chart ckn_price_chart(ckn_axes axes, int x, int column);

void ckn_add_price_facts(ckn_report *report, ckn_error_prices prices);
json_t *ckn_prices_json(ckn_ctx *ctx, ckn_error_prices prices);
/* Makes the curve the report's table, for a comparison too. */
void ckn_report_price_curve(ckn_report *report, const ckn_answer *answer);
/* Returns whether there is a curve. */
bool ckn_draw_price_curve(ckn_figure *figure, const char *title, const ckn_answer *answer);

#endif
