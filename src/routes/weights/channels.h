/* The channels of the last feature map, in the order of ckn_feature_map, with g as the first
 * layer's only one. */
#ifndef CKN_ROUTES_WEIGHTS_CHANNELS_H
#define CKN_ROUTES_WEIGHTS_CHANNELS_H

#include "blocks/columns.h"

/* After so many layers. */
double ckn_channel_count(const ckn_arch *arch, int layers);

/* One factor of a channel: an offset of the layer's patch, and a channel of the layer below. */
typedef struct {
    int offset, channel;
} ckn_channel_factor;

ckn_channel_factor ckn_factor_of(const ckn_arch *arch, int l, int channel, int index);

/* A channel is a column, moved by so many total strides. */
typedef struct {
    int column, steps;
    double share; /* the channels of a column share its coefficient equally */
} ckn_channel_place;

ckn_channel_place ckn_channel_place_of(const ckn_columns *columns, int channel);

#endif
