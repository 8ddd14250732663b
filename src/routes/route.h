/* The routes from a question to its answer. One table serves norms, spectra and learning curves. */
#ifndef CKN_ROUTES_ROUTE_H
#define CKN_ROUTES_ROUTE_H

#include "solve/problem.h"

/* A question that is too large for a route fails with CKN_ERR_LIMIT before any long work, and the
 * next route is tried. The results may point into the work, which the caller frees. */
typedef struct {
    ckn_route id;
    const char *name;
    /* Whether it has anything to offer for a question that is sent its way; NULL for always. */
    bool (*applies)(ckn_ctx *ctx, const ckn_question *question);

    /* A route poses a problem of blocks. Where their rows are terms, they also give spectra,
     * warping and the best filter. */
    ckn_problem *(*pose)(ckn_ctx *ctx, const ckn_question *question);
    bool has_terms;

    /* Or it answers by itself. The second may be NULL, and frees its own work. */
    ckn_answer (*norm)(ckn_ctx *ctx, const ckn_question *question);
    ckn_spectrum *(*spectrum)(ckn_ctx *ctx, const ckn_question *question);
} ckn_route_def;

extern const ckn_route_def ckn_weights_route, ckn_enumeration_route, ckn_window_route,
    ckn_products_route, ckn_harmonics_route, ckn_features_route, ckn_sampling_route;

/* NULL for CKN_ROUTE_ANY. */
const char *ckn_route_name(ckn_route route);

enum { CKN_MOST_ROUTES = 4, CKN_REFUSAL_SIZE = 2048 };

typedef struct {
    const ckn_route_def *routes[CKN_MOST_ROUTES + 1]; /* in the order to try; NULL ends them */
    int tried;
    ckn_scope scope;
    char refusal[CKN_REFUSAL_SIZE];
} ckn_route_choice;

ckn_route_choice ckn_routes_for(ckn_ctx *ctx, const ckn_question *question);
/* The first route, and then the next for as long as the one before has refused. Where all exact
 * routes refuse, the error is the first's. The question's refusal points into the choice. */
const ckn_route_def *ckn_next_route(ckn_ctx *ctx, ckn_route_choice *choice, ckn_question *question);

#endif
