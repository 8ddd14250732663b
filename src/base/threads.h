/* The threads of OpenMP and OpenBLAS, which the whole process shares.
 *
 * OpenBLAS comes in two threaded builds. One has threads of its own, and one setting for the whole
 * process. The other uses as many OpenMP threads as the calling thread's setting allows, which
 * belongs to the caller's program. Each function below acts on one build and ignores the other. */
#ifndef CKN_BASE_THREADS_H
#define CKN_BASE_THREADS_H

#include "base/context.h"

/* One lock for all that is process-wide, such as FFTW's planner. No child is forked while it is
 * held. */
void ckn_lock(void);
void ckn_unlock(void);

/* The address space that `threads` threads may take beyond the first one's, under a resource limit;
 * 0 without one. */
double ckn_threads_reserve(int threads);

/* The bytes that OpenBLAS maps for each of its own threads, and for each thread that calls it. */
#define CKN_BLAS_BUFFER 136e6
/* These two may be asked before OpenBLAS has started. From 0.3.28 on, and with OpenMP in every
 * version, it maps a buffer as it is loaded even for a single thread. */
bool ckn_blas_uses_openmp(void);
bool ckn_blas_maps_buffer_at_load(void);

/* Own threads: sets their number, or fewer where they do not fit. Returns what it was, or 0. */
int ckn_swap_blas_threads(int threads);
/* Own threads would fight ours for the cores, so a job suspends them. Jobs of several contexts may
 * overlap. */
void ckn_suspend_blas_threads(void);
void ckn_resume_blas_threads(void);

/* OpenMP: every function that calls BLAS or LAPACK starts with this. Until its block ends, OpenBLAS
 * uses the context's threads, or one for NULL; then the caller's setting is put back. */
#define CKN_BLAS_THREADS(ctx)                                                                      \
    __attribute__((cleanup(ckn_blas_leave), unused)) const int callers_threads = ckn_blas_enter(ctx)
int ckn_blas_enter(const ckn_ctx *ctx);
void ckn_blas_leave(const int *callers_threads);

/* Comes before every product or factorisation. True when the context is sound and OpenBLAS has its
 * buffer, for which it would wait for ever; fails otherwise. */
bool ckn_blas_ready(ckn_ctx *ctx);

#endif
