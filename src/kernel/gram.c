/* Gram matrices: shares the pairs of signals out among the threads. */
#include "kernel/band/runner.h"
#include "kernel/cancellation.h"
#include "kernel/plain.h"

static const char TASK[] = "Gram matrix";

typedef struct {
    ckn_band_runner runner;
    ckn_packed x, y;
    bool symmetric;
    ckn_mat gram;
} gram_job;

static void fill_entries(const gram_job *job, int i, int pack)
{
    const ckn_band_plan *plan = job->runner.plan;
    const int lanes = job->runner.engine->lanes;
    const double *terms =
        ckn_band_run(&job->runner, &job->x, i, &job->y, pack, CKN_EVERY_SEPARATION);
    for (int lane = 0; lane < lanes; lane++) {
        const int j = pack * lanes + lane;
        if (j >= job->gram.cols || (job->symmetric && j < i))
            continue;
        double trace = 0;
        for (int w = 0; w < plan->stages[plan->depth - 1].outputs; w++)
            trace += terms[w * lanes + lane];
        CKN_AT(job->gram, i, j) = ckn_band_unscale(&job->x, i, &job->y, j, trace);
        if (job->symmetric)
            CKN_AT(job->gram, j, i) = CKN_AT(job->gram, i, j);
    }
}

/* Each entry is one thread's work from start to end, so their number cannot change it. */
static void fill(ckn_ctx *ctx, const gram_job *job)
{
    const int lanes = job->runner.engine->lanes;
    const int rows_a_task = ckn_max(1, ckn_min(32, job->x.count / 64));
    const int tasks_a_pack = (job->x.count - 1) / rows_a_task + 1;
    const int tasks = tasks_a_pack * job->y.packs;
#pragma omp parallel for num_threads(job->runner.threads) schedule(dynamic)
    for (int task = 0; task < tasks; task++) {
        const int pack = task / tasks_a_pack;
        const int first = task % tasks_a_pack * rows_a_task;
        const int rows = job->symmetric ? ckn_min(job->x.count, (pack + 1) * lanes) : job->x.count;

        const int end = ckn_min(first + rows_a_task, rows);
        for (int i = first; i < end && !ckn_cancel_requested(ctx); i++)
            fill_entries(job, i, pack);
        if (end > first)
            ckn_band_count(&job->runner, end - first);
    }
    ckn_progress(ctx, TASK, 1);
}

/* Of a symmetric matrix, each pack meets only the signals up to its own. */
static double count_passes(const ckn_band_runner *runner, int rows, int columns, bool symmetric)
{
    const double x_packs = ckn_band_packs(runner, rows);
    const double y_packs = ckn_band_packs(runner, columns);
    if (!symmetric || x_packs == 0)
        return x_packs + y_packs + rows * y_packs;
    return x_packs + rows + runner->engine->lanes * x_packs * (x_packs - 1) / 2;
}

ckn_mat ckn_gram_on(ckn_ctx *ctx, const ckn_band_engine *engine, const ckn_arch *arch,
                    ckn_gram_kind kind, ckn_signals x, const ckn_signals *y)
{
    const int columns = y ? y->count : x.count;
    if (!ckn_gram_check(ctx, arch, kind, x, y) ||
        !ckn_fits(ctx, 8.0 * x.count * columns, "the Gram matrix", "use fewer signals"))
        return (ckn_mat){0};
    const ckn_scope scope = ckn_scope_begin(ctx);
    gram_job job = {.symmetric = !y, .gram = ckn_mat_new(ctx, x.count, columns)};
    job.runner = ckn_band_runner_new(ctx, engine, arch, kind, x.channels);
    ckn_band_expect(&job.runner, TASK, count_passes(&job.runner, x.count, columns, !y));
    job.x = ckn_band_pack(ctx, &job.runner, x);
    job.y = y ? ckn_band_pack(ctx, &job.runner, *y) : job.x;
    if (ckn_ok(ctx)) {
        fill(ctx, &job);
        ckn_band_check_range(ctx, &job.x, &job.y, job.gram);
    }
    return ckn_scope_keep(ctx, scope, job.gram);
}

ckn_mat ckn_gram_quietly(ckn_ctx *ctx, const ckn_arch *arch, ckn_gram_kind kind, ckn_signals x,
                         const ckn_signals *y)
{
    return ckn_gram_on(ctx, ckn_band_engine_at(0), arch, kind, x, y);
}

ckn_mat ckn_gram(ckn_ctx *ctx, const ckn_arch *arch, ckn_gram_kind kind, ckn_signals x,
                 const ckn_signals *y)
{
    if (ckn_gram_check(ctx, arch, kind, x, y))
        ckn_note_cancellation(ctx, arch, x);
    return ckn_gram_quietly(ctx, arch, kind, x, y);
}

static double own_entry(const ckn_band_runner *runner, const ckn_packed *x, int i)
{
    const ckn_band_plan *plan = runner->plan;
    const int lanes = runner->engine->lanes;
    const double *terms = ckn_band_run(runner, x, i, x, i / lanes, CKN_EVERY_SEPARATION);
    double trace = 0;
    for (int w = 0; w < plan->stages[plan->depth - 1].outputs; w++)
        trace += terms[w * lanes + i % lanes];
    return ckn_band_unscale(x, i, x, i, trace);
}

ckn_mat ckn_gram_diagonal(ckn_ctx *ctx, const ckn_arch *arch, ckn_gram_kind kind, ckn_signals x)
{
    static const char task[] = "K(x, x)";
    if (!ckn_gram_check(ctx, arch, kind, x, NULL))
        return (ckn_mat){0};

    const ckn_scope scope = ckn_scope_begin(ctx);
    const ckn_mat diagonal = ckn_mat_new(ctx, 1, x.count);
    const ckn_band_runner runner =
        ckn_band_runner_new(ctx, ckn_band_engine_at(0), arch, kind, x.channels);
    ckn_band_expect(&runner, task, ckn_band_packs(&runner, x.count) + x.count);
    const ckn_packed packed = ckn_band_pack(ctx, &runner, x);
    if (!ckn_ok(ctx))
        return ckn_scope_keep(ctx, scope, diagonal);

#pragma omp parallel for num_threads(runner.threads) schedule(dynamic)
    for (int i = 0; i < x.count; i++)
        if (!ckn_cancel_requested(ctx)) {
            diagonal.data[i] = own_entry(&runner, &packed, i);
            ckn_band_count(&runner, 1);
        }
    ckn_progress(ctx, task, 1);
    ckn_band_check_range(ctx, &packed, &packed, diagonal);
    return ckn_scope_keep(ctx, scope, diagonal);
}

double ckn_gram_cost(ckn_ctx *ctx, const ckn_arch *arch, ckn_gram_kind kind, int channels)
{
    /* A multiplication of vectors in the band takes as long as so many in a product of matrices. */
    enum { PER_VECTOR = 8 };
    const ckn_scope scope = ckn_scope_begin(ctx);
    const ckn_band_plan *plan = ckn_band_plan_new(ctx, arch, kind, channels);
    const double cost = plan ? PER_VECTOR * plan->cost / ckn_band_engine_at(0)->lanes : 0;
    ckn_scope_end(ctx, scope);
    return cost;
}

const char *ckn_instruction_set(void)
{
    return ckn_band_engine_at(0)->name;
}
