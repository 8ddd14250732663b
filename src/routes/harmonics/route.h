/* The route by the spherical harmonics of one layer's patch. */
#ifndef CKN_ROUTES_HARMONICS_ROUTE_H
#define CKN_ROUTES_HARMONICS_ROUTE_H

#include "routes/route.h"

extern const ckn_route_def ckn_harmonics_route;

#endif
