/* Independent pieces of work on all of a context's threads. */
#ifndef CKN_BASE_PARALLEL_H
#define CKN_BASE_PARALLEL_H

#include "base/context.h"

/* The first member of a struct that holds the inputs and a place for each piece's result. */
typedef struct ckn_job ckn_job;
struct ckn_job {
    const char *name; /* for progress */
    int pieces;
    double bytes; /* that one piece may need; fewer threads run where memory is short */
    /* What it allocates in `worker` is freed when it returns. */
    void (*run)(ckn_ctx *worker, const ckn_job *self, int piece);
    bool
        dense; /* a piece is mostly BLAS, which gets the cores where the pieces are few and large */
};

/* The first error of a piece stops the others and becomes the context's. */
void ckn_parallel(ckn_ctx *ctx, const ckn_job *job);

#endif
