/* Random signals with a function's values on them, and what they cost. */
#ifndef CKN_ROUTES_SAMPLING_SAMPLE_H
#define CKN_ROUTES_SAMPLING_SAMPLE_H

#include "function/pieces.h"

/* A function, made ready for signals of one length. */
typedef struct {
    const ckn_function *f;
    int n, channels;
    const ckn_formula *formula; /* or NULL */
    const ckn_pieces *pieces;   /* of a function that was given as tables; or NULL */
    bool callables;             /* its parts are */
    double population;          /* how many different signals there are; may be infinite */
} ckn_sampler;

/* All zeros on failure. */
ckn_sampler ckn_sampler_of(ckn_ctx *ctx, const ckn_function *f, int n);
/* True where the form of f proves that no shift changes it, and every shift of a signal is one of
 * the domain too. */
bool ckn_sampler_is_invariant(const ckn_sampler *sampler);

typedef struct {
    ckn_signals x;
    ckn_mat y;    /* a row for each signal, and a column for each output */
    double error; /* a bound on the norm of y's errors */
} ckn_sample;

/* Independent draws. Given signals come in random order, each at most once, so the count must not
 * pass the population. */
ckn_sample ckn_sample_draw(ckn_ctx *ctx, ckn_rng *rng, const ckn_sampler *sampler, int count);
/* The same, but it starts with every signal there is, where the count has room for all. */
ckn_sample ckn_sample_cover(ckn_ctx *ctx, ckn_rng *rng, const ckn_sampler *sampler, int count);

/* f on real signals of the caller's choice. */
ckn_sample ckn_sample_on(ckn_ctx *ctx, const ckn_sampler *sampler, ckn_signals x);
/* Every member is 0 on the zero signal, and is a function. NULL where the values allow for both. */
const char *ckn_why_no_member_fits(ckn_ctx *ctx, ckn_sample sample);

/* Work is counted, so that a default is the same on every computer. The unit is a multiplication in
 * the kernel's recursion, and the budget takes a few seconds on one core. */
#define CKN_SAMPLING_BUDGET 3e10
typedef struct {
    double per_signal; /* drawing it, and f */
    double per_entry;  /* of a Gram matrix */
    double per_cube;   /* a Cholesky factor takes this times the cube of its size */
} ckn_sampling_cost;

/* On one signal. */
double ckn_sampling_cost_of_f(const ckn_sampler *sampler);
ckn_sampling_cost ckn_sampling_cost_of(ckn_ctx *ctx, const ckn_sampler *sampler,
                                       const ckn_arch *arch, ckn_gram_kind kind);

/* A copy of the struct with all that it points to; NULL for NULL. */
const ckn_sampled *ckn_sampled_copy(ckn_ctx *ctx, const ckn_sampled *sampled);

#endif
