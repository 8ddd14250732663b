/* The norm of a function on all signals over an alphabet: f^T K^+ f, split by shift frequency. */
#ifndef CKN_ROUTES_ENUMERATION_ROUTE_H
#define CKN_ROUTES_ENUMERATION_ROUTE_H

#include "routes/route.h"

extern const ckn_route_def ckn_enumeration_route;

#endif
