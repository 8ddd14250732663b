/* The route by the words of the last non-linear layer's window. */
#ifndef CKN_ROUTES_WINDOW_ROUTE_H
#define CKN_ROUTES_WINDOW_ROUTE_H

#include "routes/route.h"
#include "routes/window/window.h"

/* The problem for ball arithmetic alone, without blocks in float64. */
ckn_problem *ckn_window_problem(ckn_ctx *ctx, const ckn_window *window, const ckn_pieces *pieces);

#endif
