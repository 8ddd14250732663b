/* A homogeneous patch kernel is sum_a phi_a(z) phi_a(z'), with phi = sqrt(mu_l) |z| Y_lm(z / |z|)
 * for the spherical harmonics Y_lm. Cut at a degree, the sum is a smaller kernel. */
#ifndef CKN_ROUTES_FEATURES_CHANNELS_H
#define CKN_ROUTES_FEATURES_CHANNELS_H

#include "kernel/arch.h"

enum { CKN_HIGHEST_CUT = 24 };

typedef struct {
    ckn_layer layer;
    /* For each degree: mu_l, and the number of channels up to it. One with mu_l = 0 has none. */
    double eigenvalues[CKN_HIGHEST_CUT + 1];
    double counts[CKN_HIGHEST_CUT + 1];
    ckn_mat pool; /* A_1 */
} ckn_cut_layer;

ckn_cut_layer ckn_cut_layer_of(ckn_ctx *ctx, ckn_layer layer);
/* Channels go by rising degree. */
int ckn_channel_degree(const ckn_cut_layer *cut, int channel);
/* The share of the kernel's trace that lies above a degree. */
double ckn_trace_beyond(const ckn_cut_layer *cut, int degree);

/* phi_a(x_u) in the row a * n + u, with a column for each signal. */
ckn_mat ckn_channels_on(ckn_ctx *ctx, const ckn_cut_layer *cut, int degree, ckn_signals x);
/* The same after pooling. */
ckn_mat ckn_pooled_channels_on(ckn_ctx *ctx, const ckn_cut_layer *cut, int degree, ckn_signals x);

#endif
