#include "base/threads.h"
#include "base/system.h"

#include <cblas.h>
#include <math.h>
#include <omp.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

/* One more thread is one of ours and one of OpenBLAS's: two buffers, two stacks of 8 MB and an
 * arena of malloc's. */
static const double THREAD_BYTES = 360e6;
/* The rest of the address room is left for the data. */
static const double THREADS_SHARE = 0.5;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static bool forked;

void ckn_lock(void)
{
    pthread_mutex_lock(&lock);
}

void ckn_unlock(void)
{
    pthread_mutex_unlock(&lock);
}

static void start_child(void)
{
    forked = true;
    ckn_unlock();
}

__attribute__((constructor)) static void watch_for_forks(void)
{
    pthread_atfork(ckn_lock, ckn_unlock, start_child);
}

int ckn_threads_that_fit(int wanted)
{
    /* A child inherits OpenMP's list of threads and not the threads, and would wait for them. */
    if (forked || wanted <= 1)
        return 1;
    return (int)fmin(wanted, 1 + THREADS_SHARE * ckn_address_room() / THREAD_BYTES);
}

double ckn_threads_reserve(int threads)
{
    return isinf(ckn_address_room()) ? 0 : THREAD_BYTES * (threads - 1) + CKN_BLAS_BUFFER;
}

bool ckn_blas_uses_openmp(void)
{
    return openblas_get_parallel() == OPENBLAS_OPENMP;
}

bool ckn_blas_maps_buffer_at_load(void)
{
    enum { FIRST_PATCH = 28 };
    static const char OLD_SERIES[] = "OpenBLAS 0.3.";
    const char *version = openblas_get_config();
    const bool is_older = strncmp(version, OLD_SERIES, strlen(OLD_SERIES)) == 0 &&
                          strtol(version + strlen(OLD_SERIES), NULL, 10) < FIRST_PATCH;
    return ckn_blas_uses_openmp() || (openblas_get_parallel() == OPENBLAS_THREAD && !is_older);
}

int ckn_blas_enter(const ckn_ctx *ctx)
{
    if (!ckn_blas_uses_openmp())
        return 0;

    const int callers_threads = omp_get_max_threads();
    omp_set_num_threads(ctx ? ckn_threads(ctx) : 1);
    return callers_threads;
}

void ckn_blas_leave(const int *callers_threads)
{
    if (*callers_threads > 0)
        omp_set_num_threads(*callers_threads);
}

/* Threads that are running already have their buffers. */
static int swap_blas_threads(int threads)
{
    if (ckn_blas_uses_openmp())
        return 0;

    const int before = openblas_get_num_threads();
    if (threads > before)
        threads = before + ckn_threads_that_fit(threads - before + 1) - 1;
    if (threads != before)
        openblas_set_num_threads(threads);
    return before;
}

int ckn_swap_blas_threads(int threads)
{
    ckn_lock();
    const int before = swap_blas_threads(threads);
    ckn_unlock();
    return before;
}

static int suspensions;
static int suspended_threads;

void ckn_suspend_blas_threads(void)
{
    ckn_lock();
    if (suspensions++ == 0)
        suspended_threads = swap_blas_threads(1);
    ckn_unlock();
}

void ckn_resume_blas_threads(void)
{
    ckn_lock();
    if (--suspensions == 0 && suspended_threads > 1)
        openblas_set_num_threads(suspended_threads);
    ckn_unlock();
}

bool ckn_blas_ready(ckn_ctx *ctx)
{
    static _Thread_local bool ready;
    if (ready || !ckn_ok(ctx))
        return ckn_ok(ctx);

    const double room = ckn_address_room();
    if (room < CKN_BLAS_BUFFER) {
        ckn_fail(ctx, CKN_ERR_LIMIT,
                 "OpenBLAS needs %.0f MB of address space and the resource limits leave %.0f MB; "
                 "raise ulimit -v and -d by %.0f MB or more",
                 CKN_BLAS_BUFFER / 1e6, room / 1e6, ceil((2 * CKN_BLAS_BUFFER - room) / 1e6));
        return false;
    }

    CKN_BLAS_THREADS(NULL);
    /* A triangular solve takes the buffer whatever its size, and OpenBLAS keeps it. */
    const double one = 1;
    double x = 1;
    cblas_dtrsm(CblasColMajor, CblasLeft, CblasLower, CblasNoTrans, CblasNonUnit, 1, 1, 1, &one, 1,
                &x, 1);
    ckn_ctx_limit_memory(ctx, ckn_bytes_held(ctx) + ckn_address_room());
    ready = true;
    return true;
}
