/* Bietti's Proposition 2 on real signals, by explicit features: a homogeneous first layer, cut at a
 * degree, under power:2. */
#ifndef CKN_ROUTES_FEATURES_ROUTE_H
#define CKN_ROUTES_FEATURES_ROUTE_H

#include "routes/route.h"

extern const ckn_route_def ckn_features_route;

#endif
