#include "routes/window/route.h"
#include "routes/window/blocks.h"
#include "solve/term_problem.h"

typedef struct {
    ckn_problem problem;
    const ckn_window *window;
} windowed;

static const ckn_ball_blocks *ball_blocks(ckn_ctx *ctx, const ckn_problem *self,
                                          ckn_precision precision)
{
    return ckn_ball_window_blocks(ctx, ((const windowed *)self)->window, precision);
}

ckn_problem *ckn_window_problem(ckn_ctx *ctx, const ckn_window *window, const ckn_pieces *pieces)
{
    windowed *w = CKN_NEW(ctx, windowed, 1);
    if (!w || !window || !pieces)
        return NULL;

    *w = (windowed){ckn_term_problem(ctx, window->arch, pieces, &window->orbits), window};
    w->problem.route = CKN_ROUTE_WINDOW;
    w->problem.words = ckn_window_top(window)->words;
    w->problem.has_cheap_modes = window->tail.stride > 1; /* no row is balanced under a stride */
    w->problem.ball_blocks = ball_blocks;
    return ckn_ok(ctx) ? &w->problem : NULL;
}

static ckn_problem *pose(ckn_ctx *ctx, const ckn_question *q)
{
    const ckn_window *window = ckn_window_of(ctx, q->arch, q->f->alphabet, q->options.kind);
    ckn_problem *problem =
        ckn_window_problem(ctx, window, ckn_pieces_of(ctx, q->f, ckn_arch_length(q->arch)));
    if (problem)
        problem->blocks = ckn_window_blocks(ctx, window);
    return ckn_ok(ctx) ? problem : NULL;
}

const ckn_route_def ckn_window_route = {
    .id = CKN_ROUTE_WINDOW, .name = "window", .pose = pose, .has_terms = true};
