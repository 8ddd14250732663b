/* The route by the words of the last non-linear layer's window. */
#include "norm/term_problem.h"

typedef struct {
    ckn_term_problem base;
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

    ckn_problem *problem = &w->base.problem;
    ckn_term_problem_fill(ctx, &w->base, window->arch, pieces, &window->orbits);
    w->window = window;
    problem->route = CKN_ROUTE_WINDOW;
    problem->words = ckn_window_top(window)->words;
    problem->ball_blocks = ball_blocks;
    return ckn_ok(ctx) ? problem : NULL;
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

double ckn_retry_seconds(ckn_ctx *ctx, const ckn_arch *arch)
{
    return ckn_ok(ctx) && ckn_tail_first(arch) > 0 ? 1 : 0;
}

/* The kernel between the words, and an eigendecomposition for each block. */
static double seconds(ckn_ctx *ctx, const ckn_question *q)
{
    const double per_entry = 3e-8;
    const double per_cubed_row = 1e-9;

    const ckn_alphabet *alphabet = q->f->alphabet;
    const int reads = ckn_window_reads(ctx, q->arch, alphabet);
    if (reads > ckn_most_reads(alphabet->count) || alphabet->count > CKN_MAX_BASIS)
        return CKN_PAST_LIMIT;

    const double words = pow(alphabet->count, reads);
    const double rows = words / (alphabet->opposite ? 4 : 2);
    const double blocks = q->spectrum ? q->arch->layers[ckn_tail_first(q->arch)].length : 2;
    return per_entry * words * words + blocks * per_cubed_row * pow(rows, 3) +
           ckn_retry_seconds(ctx, q->arch);
}

static ckn_answer norm(ckn_ctx *ctx, const ckn_question *question)
{
    return ckn_answer_by_blocks(ctx, pose(ctx, question), question);
}

static ckn_spectrum *spectrum(ckn_ctx *ctx, const ckn_question *question)
{
    const ckn_scope work = ckn_scope_begin(ctx);
    return ckn_spectrum_by_blocks(ctx, work, pose(ctx, question), question);
}

const ckn_route_def ckn_window_route = {.id = CKN_ROUTE_WINDOW,
                                        .name = "window",
                                        .serves = {[CKN_FUNCTION_ON_ALPHABET] = true},
                                        .serves_invariance = true,
                                        .seconds = seconds,
                                        .norm = norm,
                                        .spectrum = spectrum};
