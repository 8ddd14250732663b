/* The routes from a question to its answer. One table serves norms, spectra and learning curves. */
#ifndef CKN_NORM_ROUTE_H
#define CKN_NORM_ROUTE_H

#include "norm/function.h"

typedef struct {
    const ckn_arch *arch;
    const ckn_function *f; /* the function 0 for a spectrum without one */
    ckn_norm_options options;

    bool spectrum;     /* it is asked for, and no norm */
    double negligible; /* eigenvalues under this share of the trace may stay in doubt */
    bool for_curve;    /* a learning curve has no use for estimated eigenvalues */

    bool without_last_filter; /* it is asked on the way to the best one */

    const char *refusal; /* why the first route that was tried does not fit; NULL until then */
} ckn_question;

/* Fails unless the caller's options, which may be NULL, suit the architecture and the function. */
ckn_question ckn_question_of(ckn_ctx *ctx, const ckn_arch *arch, const ckn_function *f,
                             const ckn_norm_options *options);

/* A route's cost where it is only tried to say why it does not fit, where it should answer only
 * after every other has refused, and where it does not apply at all. */
#define CKN_PAST_LIMIT 1e9
#define CKN_LAST_RESORT 1e12
#define CKN_NOT_APPLICABLE HUGE_VAL

typedef struct {
    ckn_route id;
    const char *name;
    bool serves[CKN_FUNCTION_ON_DATA + 1]; /* for each kind of function */
    bool serves_invariance;                /* it can warp, and find the best filter */
    /* A rough estimate, which itself takes next to no time. */
    double (*seconds)(ckn_ctx *ctx, const ckn_question *question);
    /* A question that is too large for the route fails with CKN_ERR_LIMIT before any long work, and
     * the next route is tried. The results may point into the work, which the caller frees. */
    ckn_answer (*norm)(ckn_ctx *ctx, const ckn_question *question);
    /* NULL for a route without spectra. It frees its own work. */
    ckn_spectrum *(*spectrum)(ckn_ctx *ctx, const ckn_question *question);
} ckn_route_def;

extern const ckn_route_def ckn_weights_route, ckn_enumeration_route, ckn_window_route,
    ckn_products_route;
extern const ckn_route_def ckn_harmonics_route, ckn_sampling_route;

/* NULL for CKN_ROUTE_ANY. */
const char *ckn_route_name(ckn_route route);

/* These try the routes that apply, cheapest first. Where all refuse, the error is the first's. */
ckn_answer ckn_route_norm(ckn_ctx *ctx, ckn_question question);
ckn_spectrum *ckn_route_spectrum(ckn_ctx *ctx, ckn_question question);

#endif
