/* A layer's channels up to translation, without their values. A channel is a shape at a shift.
 * Patches move channels, pooling maps each shape to one new shape, and a polynomial kernel
 * multiplies them. So their number bounds the rank. */
#ifndef CKN_BLOCKS_SHAPES_H
#define CKN_BLOCKS_SHAPES_H

#include "base/index_map.h"
#include "blocks/layout.h"
#include "blocks/terms.h"

/* A longer list belongs to no block that can be solved. */
enum { CKN_MAX_LISTED = 2 * CKN_MAX_WORDS };

typedef struct {
    int period; /* in samples; 1 for the constant */
    bool odd, constant;
} ckn_shape;

typedef struct {
    int shape, shift;
    double copies; /* the copies in the feature map that it stands for */
} ckn_channel;

typedef struct {
    bool listed; /* otherwise there are too many, or infinitely many */
    int modulus; /* channels whose shifts differ by a multiple of it are merged */
    int count;
    ckn_channel *items;
    ckn_index_map index;
    ckn_shape *shapes;
    /* Each shape as a term. Under power:D its factors are the shapes below that are not constant.
     */
    ckn_term_orbits forms;
} ckn_channel_list;

ckn_channel_list ckn_channels_new(ckn_ctx *ctx, int n, int modulus);
/* The list of one channel, which is the sample at 0. */
ckn_channel_list ckn_channels_of_sample(ckn_ctx *ctx, int n, int modulus);
/* Adds copies of a channel, to the one that it is merged with if that is there. */
void ckn_channels_add(ckn_ctx *ctx, ckn_channel_list *list, ckn_channel channel);
/* The same for a term, whose orbit becomes its shape. */
void ckn_channels_add_term(ckn_ctx *ctx, ckn_channel_list *list, ckn_term term, bool odd,
                           double copies);
/* The index of a channel in the list, which has its shape; negative if it is not there. */
int ckn_channels_find(const ckn_channel_list *list, int shape, int shift);

/* `spacing` is the number of samples between two positions of the layer's input. */
ckn_channel_list ckn_channels_of_patch(ckn_ctx *ctx, const ckn_channel_list *from, ckn_patch patch,
                                       int spacing, int modulus);
ckn_channel_list ckn_channels_of_kernel(ckn_ctx *ctx, const ckn_channel_list *from,
                                        const ckn_kernel *kernel, int modulus);
/* Multiplies a product of channels by one more. */
void ckn_channel_multiply(ckn_term *product, const ckn_channel_list *list, int shape, int shift);

/* `sector_of` has an entry for each shape. Without it, the sector is the parity, or 0 for one. */
ckn_rank_bound ckn_channels_rank_bound(ckn_ctx *ctx, const ckn_channel_list *list,
                                       const ckn_tail *tail, int sectors, const int *sector_of);

#endif
