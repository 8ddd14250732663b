#include "base/overall_progress.h"

#include <math.h>

/* A fraction of 1 would say that the whole has ended. */
static const double NEARLY_DONE = 0.999;

static void pass_note(ckn_listener *self, const char *text)
{
    ckn_listener *outer = ((ckn_steps *)self)->outer;
    if (outer && outer->note)
        outer->note(outer, text);
}

/* A step may hold several tasks, so the end of one says nothing. */
static void pass_progress(ckn_listener *self, const char *task, double fraction)
{
    (void)task;
    const ckn_steps *steps = (const ckn_steps *)self;
    if (!steps->outer || !steps->outer->progress || fraction >= 1 || !(steps->total > 0))
        return;

    const double share = (steps->done + fraction * steps->step) / steps->total;
    steps->outer->progress(steps->outer, steps->task, fmin(share, NEARLY_DONE));
}

void ckn_steps_begin(ckn_ctx *ctx, ckn_steps *steps, const char *task, double total)
{
    *steps = (ckn_steps){{pass_note, pass_progress}, ckn_ctx_listener(ctx), ctx, task, total, 0, 0};
    ckn_ctx_listen(ctx, &steps->listener);
}

void ckn_steps_next(ckn_steps *steps, double weight)
{
    steps->done += steps->step;
    steps->step = weight;
    ckn_progress(steps->ctx, steps->task, 0);
}

void ckn_steps_end(ckn_steps *steps)
{
    if (ckn_ctx_listener(steps->ctx) == &steps->listener)
        ckn_ctx_listen(steps->ctx, steps->outer);
    ckn_progress(steps->ctx, steps->task, 1);
}
