/* The norm by the distance between two entries of a quadratic last layer's patch. */
#ifndef CKN_ROUTES_PRODUCTS_DISTANCES_H
#define CKN_ROUTES_PRODUCTS_DISTANCES_H

#include "solve/solution.h"

/* For a solution of blocks of products that has kept its x. */
ckn_mat ckn_products_by_distance(ckn_ctx *ctx, const ckn_solution *solution);

#endif
