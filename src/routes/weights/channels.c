#include "routes/weights/channels.h"
#include "routes/weights/monomials.h"

#include <math.h>

double ckn_channel_count(const ckn_arch *arch, int layers)
{
    double count = 1;
    for (int l = 1; l < layers; l++)
        count = pow(count * arch->layers[l].patch.size, arch->layers[l].kernel->degree);
    return count;
}

ckn_channel_factor ckn_factor_of(const ckn_arch *arch, int l, int channel, int index)
{
    const ckn_layer layer = arch->layers[l];
    const int below = (int)ckn_channel_count(arch, l);
    const int entry =
        ckn_monomial_at(channel, layer.kernel->degree, below * layer.patch.size).at[index];
    return (ckn_channel_factor){layer.patch.offsets[entry / below], entry % below};
}

/* A channel of layer l as its shape and its shift. */
static ckn_channel shape_of(const ckn_columns *columns, int l, int channel)
{
    if (l == 0)
        return (ckn_channel){0};

    const ckn_layer layer = columns->arch->layers[l];
    const int n = ckn_arch_length(columns->arch);
    ckn_term form = {0};
    for (int i = 0; i < layer.kernel->degree; i++) {
        const ckn_channel_factor factor = ckn_factor_of(columns->arch, l, channel, i);
        ckn_channel below = shape_of(columns, l - 1, factor.channel);
        below.shift = ckn_wrap(below.shift + (long)factor.offset * (n / layer.length), n);
        if (ckn_kernel_is_linear(layer.kernel))
            return below;
        ckn_channel_multiply(&form, &columns->layers[l - 1], below.shape, below.shift);
    }

    const ckn_term_place place = ckn_term_locate(&columns->layers[l].forms, form);
    return (ckn_channel){.shape = place.orbit, .shift = place.steps};
}

ckn_channel_place ckn_channel_place_of(const ckn_columns *columns, int channel)
{
    const ckn_channel_list *list = &columns->last.list;
    const ckn_channel own = shape_of(columns, columns->arch->depth - 1, channel);
    const int column = ckn_channels_find(list, own.shape, own.shift);

    /* A shape of a short period may have to go around to meet its column. */
    int shift = own.shift - list->items[column].shift;
    while (shift % columns->total_stride != 0)
        shift += list->shapes[own.shape].period;
    return (ckn_channel_place){column, shift / columns->total_stride,
                               1 / sqrt(list->items[column].copies)};
}
