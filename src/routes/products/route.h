/* The route by products of the first layer's terms. */
#ifndef CKN_ROUTES_PRODUCTS_ROUTE_H
#define CKN_ROUTES_PRODUCTS_ROUTE_H

#include "routes/route.h"

/* Under one layer they save work only on a large patch. Above that, their factors have the root of
 * the condition of the window's Gram matrices, so they give way only to a small window with far
 * fewer words than there are channels. */
bool ckn_products_come_first(ckn_ctx *ctx, const ckn_question *question);

#endif
