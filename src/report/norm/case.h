/* A norm's answer, with what was asked. */
#ifndef CKN_REPORT_NORM_CASE_H
#define CKN_REPORT_NORM_CASE_H

#include "report/report.h"
#include "solve/value.h"

typedef struct {
    const ckn_arch *arch;
    const ckn_function *f;
    const ckn_answer *answer;
    ckn_norm_options options;
    int order;          /* of weights, and otherwise 0 */
    const char *remedy; /* the front end's way to follow the answer's, with its cost; may be NULL */

    const ckn_price *penalty; /* of a decomposition that was given; may be NULL */
    ckn_mat given;            /* that one */
    bool has_weights;         /* to compare it with */
    bool names_rows;          /* say which row of a decomposition is which */
} ckn_norm_case;

void ckn_add_norm_json(ckn_report *report, const ckn_norm_case *c);
void ckn_draw_norm(ckn_figure *figure, const ckn_norm_case *c);

#endif
