/* The channels of the last feature map at position 0, as polynomials, without the tail's filters.
 * Many are translates of one shape, which is computed once. */
#ifndef CKN_ROUTES_WEIGHTS_CHANNELS_H
#define CKN_ROUTES_WEIGHTS_CHANNELS_H

#include "blocks/tail.h"
#include "routes/weights/monomials.h"

typedef struct {
    ckn_poly poly;
    ckn_monomial offsets; /* of the patches that it multiplies, in samples */
} ckn_shape;

typedef struct {
    int shape;
    int shift; /* in samples, from 0 to n - 1 */
} ckn_channel;

typedef struct {
    int shape_count, count;
    ckn_shape *shapes;
    ckn_channel *channels; /* in the order of ckn_feature_map */
} ckn_channels;

/* A precision of 0 bits gives float64. */
ckn_channels ckn_channels_of(ckn_ctx *ctx, const ckn_arch *arch, const ckn_tail *tail, int order,
                             ckn_precision precision);

#endif
