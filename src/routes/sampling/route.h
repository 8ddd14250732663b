/* The route by random signals, for any architecture and any function: a lower bound on the norm,
 * and estimates of the spectrum. */
#ifndef CKN_ROUTES_SAMPLING_ROUTE_H
#define CKN_ROUTES_SAMPLING_ROUTE_H

#include "routes/route.h"

extern const ckn_route_def ckn_sampling_route;

#endif
