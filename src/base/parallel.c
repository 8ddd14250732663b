#include "base/parallel.h"
#include "base/system.h"
#include "base/threads.h"

#include <math.h>
#include <omp.h>

#include <stdatomic.h>

/* Passes a piece's own progress on as that of the whole job. */
typedef struct {
    ckn_listener listener;
    ckn_ctx *ctx;
    const ckn_job *job;
    int piece;
} relay;

static void relay_progress(ckn_listener *self, const char *task, double fraction)
{
    (void)task;
    const relay *r = (const relay *)self;
    ckn_progress(r->ctx, r->job->name, (r->piece + fraction) / (r->job->pieces + 1));
}

static void run_piece(ckn_ctx *worker, const ckn_job *job, int piece)
{
    const ckn_scope scope = ckn_scope_begin(worker);
    job->run(worker, job, piece);
    ckn_scope_end(worker, scope);
}

static void release_worker(void *worker)
{
    ckn_ctx_free(worker);
}

static void run_on_threads(ckn_ctx *ctx, const ckn_job *job, int threads)
{
    ckn_ctx **workers = CKN_NEW(ctx, ckn_ctx *, threads);
    for (int t = 0; workers && t < threads; t++) {
        workers[t] = ckn_worker_new(ctx, threads);
        ckn_adopt(ctx, workers[t], release_worker);
    }
    if (!workers || !ckn_ok(ctx))
        return;

    relay first = {{.progress = relay_progress}, ctx, job, 0};
    ckn_ctx_listen(workers[0], &first.listener);
    atomic_int next = 0;
    ckn_suspend_blas_threads();
#pragma omp parallel num_threads(threads)
    {
        ckn_ctx *worker = workers[omp_get_thread_num()];
        for (int piece = next++; piece < job->pieces; piece = next++) {
            if (worker == workers[0])
                first.piece = piece;
            ckn_progress(worker, job->name, 0);
            run_piece(worker, job, piece);
            if (!ckn_ok(worker))
                next = job->pieces;
        }
    }
    ckn_resume_blas_threads();

    for (int t = 0; t < threads; t++)
        if (!ckn_ok(workers[t]))
            ckn_fail(ctx, ckn_ctx_status(workers[t]), "%s", ckn_ctx_message(workers[t]));
}

void ckn_parallel(ckn_ctx *ctx, const ckn_job *job)
{
    if (!ckn_ok(ctx))
        return;

    const ckn_scope scope = ckn_scope_begin(ctx);
    const double large = 1e8; /* bytes: a factorisation of a second or so */
    const bool for_blas = job->dense && job->bytes > large && job->pieces < ckn_threads(ctx);
    const int wanted = for_blas ? 1 : ckn_min(ckn_threads(ctx), job->pieces);
    const double room = fmin(ckn_bytes_left(ctx), ckn_address_room() - ckn_threads_reserve(wanted));
    const int threads = (int)fmax(1, fmin(wanted, room / fmax(job->bytes, 1)));
    if (threads > 1)
        run_on_threads(ctx, job, threads);
    for (int piece = 0; threads <= 1 && piece < job->pieces && ckn_ok(ctx); piece++) {
        ckn_progress(ctx, job->name, (double)piece / job->pieces);
        run_piece(ctx, job, piece);
    }
    ckn_progress(ctx, job->name, 1);
    ckn_scope_end(ctx, scope);
}
