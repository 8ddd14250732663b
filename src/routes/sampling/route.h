/* The route by random signals, for any architecture and any function: a lower bound on the norm,
 * and estimates of the spectrum. */
#ifndef CKN_ROUTES_SAMPLING_ROUTE_H
#define CKN_ROUTES_SAMPLING_ROUTE_H

#include "routes/route.h"

typedef enum { CKN_BRIEF_BOUND, CKN_BOUND, CKN_BOUND_AND_PRICES } ckn_sampling_depth;

/* The route's norm, for another that needs only a part of it. */
ckn_answer ckn_answer_by_sampling(ckn_ctx *ctx, const ckn_question *question,
                                  ckn_sampling_depth depth);

#endif
