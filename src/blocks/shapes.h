/* A layer's features up to translation, without their values. A feature is a shape at a shift.
 * Patches move features, pooling maps each shape to one new shape, and a polynomial kernel
 * multiplies them. So their number bounds the rank. */
#ifndef CKN_BLOCKS_SHAPES_H
#define CKN_BLOCKS_SHAPES_H

#include "base/index_map.h"
#include "blocks/layout.h"
#include "blocks/terms.h"

/* A longer list belongs to no block that can be solved. */
enum { CKN_MAX_FEATURES = 2 * CKN_MAX_WORDS };

typedef struct {
    int period; /* in samples; 1 for the constant */
    bool odd, constant;
} ckn_feature_shape;

typedef struct {
    int shape, shift;
    double copies; /* the channels of the feature map that it stands for */
} ckn_feature;

typedef struct {
    bool listed; /* otherwise there are too many, or infinitely many */
    int modulus; /* features whose shifts differ by a multiple of it are merged */
    int count;
    ckn_feature *items;
    ckn_index_map index;
    ckn_feature_shape *shapes;
    /* Each shape as a term. Under power:D its factors are the shapes below that are not constant.
     */
    ckn_term_orbits forms;
} ckn_features;

ckn_features ckn_features_new(ckn_ctx *ctx, int n, int modulus);
/* Adds copies of a feature, to the one that it is merged with if that is there. */
void ckn_features_add(ckn_ctx *ctx, ckn_features *list, ckn_feature feature);
/* The same for a term, whose orbit becomes its shape. */
void ckn_features_add_term(ckn_ctx *ctx, ckn_features *list, ckn_term term, bool odd,
                           double copies);
/* The index of a feature in the list, which has its shape; negative if it is not there. */
int ckn_features_find(const ckn_features *list, int shape, int shift);

/* `spacing` is the number of samples between two positions of the layer's input. */
ckn_features ckn_features_of_patch(ckn_ctx *ctx, const ckn_features *from, ckn_patch patch,
                                   int spacing, int modulus);
ckn_features ckn_features_of_kernel(ckn_ctx *ctx, const ckn_features *from,
                                    const ckn_kernel *kernel, int modulus);
/* Multiplies a product of features by one more. */
void ckn_feature_multiply(ckn_term *product, const ckn_features *list, int shape, int shift);

/* `sector_of` has an entry for each shape. Without it, the sector is the parity, or 0 for one. */
ckn_rank_bound ckn_features_rank_bound(ckn_ctx *ctx, const ckn_features *list, const ckn_tail *tail,
                                       int sectors, const int *sector_of);

#endif
