#include "base/random.h"
#include "base/matrix.h"

#include <gsl/gsl_randist.h>
#include <gsl/gsl_rng.h>

struct ckn_rng {
    gsl_rng *state;
};

static void release(void *state)
{
    gsl_rng_free(state);
}

ckn_rng *ckn_rng_new(ckn_ctx *ctx, unsigned long seed)
{
    ckn_rng *rng = CKN_NEW(ctx, ckn_rng, 1);
    if (!rng)
        return NULL;
    rng->state = gsl_rng_alloc(gsl_rng_mt19937);
    if (!ckn_adopt(ctx, rng->state, release))
        return NULL;
    gsl_rng_set(rng->state, seed + 1); /* GSL maps the seed 0 to another one */
    return rng;
}

int ckn_rng_int(ckn_rng *rng, int low, int high)
{
    if (!rng || high <= low)
        return low;
    return low + (int)gsl_rng_uniform_int(rng->state, (unsigned long)(high - low) + 1);
}

double ckn_rng_uniform(ckn_rng *rng, double low, double high)
{
    return rng ? gsl_ran_flat(rng->state, low, high) : low;
}

ckn_mat ckn_mat_random(ckn_ctx *ctx, ckn_rng *rng, int rows, int cols, double deviation)
{
    ckn_given(ctx, rng, "random number generator");
    const ckn_mat out = ckn_mat_new(ctx, rows, cols);
    for (int i = 0; i < ckn_mat_size(out); i++)
        out.data[i] = gsl_ran_gaussian_ziggurat(rng->state, deviation);
    return out;
}

ckn_mat ckn_mat_random_integers(ckn_ctx *ctx, ckn_rng *rng, int rows, int cols, int bound)
{
    const ckn_mat out = ckn_mat_new(ctx, rows, cols);
    for (int i = 0; i < ckn_mat_size(out); i++)
        out.data[i] = ckn_rng_int(rng, -bound, bound);
    return out;
}
