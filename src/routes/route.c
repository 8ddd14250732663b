#include "routes/route.h"
#include "routes/products/route.h"

const char *ckn_route_name(ckn_route route)
{
    static const ckn_route_def *const all[] = {
        &ckn_weights_route,   &ckn_enumeration_route, &ckn_window_route,  &ckn_products_route,
        &ckn_harmonics_route, &ckn_features_route,    &ckn_sampling_route};
    for (int i = 0; i < CKN_LENGTH(all); i++)
        if (all[i]->id == route)
            return all[i]->name;
    return NULL;
}

#define IN_ORDER(...) ((ckn_route_choice){.routes = {__VA_ARGS__}})

static ckn_route_choice candidates(ckn_ctx *ctx, const ckn_question *q)
{
    if (q->f->kind == CKN_FUNCTION_WEIGHTS)
        return IN_ORDER(&ckn_weights_route);
    if (q->f->kind == CKN_FUNCTION_ON_DATA)
        return IN_ORDER(&ckn_sampling_route);
    if (q->f->kind == CKN_FUNCTION_ON_REALS)
        return IN_ORDER(&ckn_features_route, &ckn_harmonics_route, &ckn_sampling_route);
    if (ckn_products_come_first(ctx, q))
        return IN_ORDER(&ckn_products_route, &ckn_enumeration_route, &ckn_window_route,
                        &ckn_sampling_route);
    return IN_ORDER(&ckn_enumeration_route, &ckn_window_route, &ckn_products_route,
                    &ckn_sampling_route);
}

static bool needs_terms(const ckn_question *q)
{
    return q->options.warped || q->options.best_pool;
}

static bool serves(ckn_ctx *ctx, const ckn_route_def *route, const ckn_question *q)
{
    if (q->options.route != CKN_ROUTE_ANY && q->options.route != route->id)
        return false;
    if (q->only_exact && route == &ckn_sampling_route)
        return false;
    if (!route->has_terms && (needs_terms(q) || (q->spectrum && !route->spectrum)))
        return false;
    return !route->applies || route->applies(ctx, q);
}

ckn_route_choice ckn_routes_for(ckn_ctx *ctx, const ckn_question *question)
{
    ckn_route_choice choice = {.scope = ckn_scope_begin(ctx)};
    if (!ckn_ok(ctx))
        return choice;

    const ckn_route_choice all = candidates(ctx, question);
    for (int i = 0, count = 0; all.routes[i]; i++)
        if (serves(ctx, all.routes[i], question))
            choice.routes[count++] = all.routes[i];
    ckn_scope_end(ctx, choice.scope);
    if (!choice.routes[0])
        ckn_fail(ctx, CKN_ERR_INPUT,
                 "this route is not one for this kind of function; leave the choice open");
    return choice;
}

const ckn_route_def *ckn_next_route(ckn_ctx *ctx, ckn_route_choice *choice, ckn_question *question)
{
    const ckn_route_def *next = choice->routes[choice->tried++];
    if (choice->tried == 1)
        return ckn_ok(ctx) ? next : NULL;

    /* Sampling takes any question, so its own refusal names the cause. */
    const bool sampled = choice->routes[choice->tried - 2] == &ckn_sampling_route;
    if (ckn_ctx_status(ctx) != CKN_ERR_LIMIT || sampled)
        return NULL;
    if (!next && !question->refusal && !needs_terms(question))
        return NULL;

    if (!question->refusal)
        ckn_take_error(ctx, choice->refusal, sizeof choice->refusal);
    ckn_forget_error(ctx);
    ckn_scope_end(ctx, choice->scope);
    question->refusal = choice->refusal;
    if (!next)
        ckn_fail(ctx, CKN_ERR_LIMIT, "%s%s",
                 needs_terms(question) ? "warping and the best filter need an exact route, but "
                                       : "",
                 choice->refusal);
    return ckn_ok(ctx) ? next : NULL;
}
