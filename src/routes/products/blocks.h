/* The blocks of products, as factors in either arithmetic. */
#ifndef CKN_ROUTES_PRODUCTS_BLOCKS_H
#define CKN_ROUTES_PRODUCTS_BLOCKS_H

#include "blocks/ball_blocks.h"
#include "routes/products/products.h"

const ckn_blocks *ckn_product_blocks(ckn_ctx *ctx, const ckn_products *products);
const ckn_ball_blocks *ckn_ball_product_blocks(ckn_ctx *ctx, const ckn_products *products);

#endif
