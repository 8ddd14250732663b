#include "routes/weights/channels.h"

#include <math.h>
#include <stdlib.h>

enum { MOST_CHANNELS = 1 << 22 };

/* A product of channels, sorted and moved so that all its translates look the same. */
typedef struct {
    ckn_channel factors[CKN_MAX_ORDER];
    int shift, channel;
} product;

static int compare_channels(const void *first, const void *second)
{
    const ckn_channel *a = first;
    const ckn_channel *b = second;
    return a->shift != b->shift ? a->shift - b->shift : a->shape - b->shape;
}

static int compare_products(const void *first, const void *second)
{
    const product *a = first;
    const product *b = second;
    int order = 0;
    for (int i = 0; i < CKN_MAX_ORDER && order == 0; i++)
        order = compare_channels(&a->factors[i], &b->factors[i]);
    return order;
}

static ckn_channel *new_channels(ckn_ctx *ctx, double count)
{
    if (count > MOST_CHANNELS)
        ckn_fail(ctx, CKN_ERR_LIMIT,
                 "the patches give %.3g products, past the limit of %d; use smaller patches", count,
                 MOST_CHANNELS);
    return CKN_NEW(ctx, ckn_channel, count);
}

static void take_patches(ckn_ctx *ctx, ckn_channels *map, ckn_patch patch, int spacing, int n)
{
    ckn_channel *channels = new_channels(ctx, (double)map->count * patch.size);
    if (!channels)
        return;
    for (int i = 0; i < map->count * patch.size; i++) {
        channels[i] = map->channels[i % map->count];
        channels[i].shift =
            ckn_wrap(channels[i].shift + (long)patch.offsets[i / map->count] * spacing, n);
    }
    map->channels = channels;
    map->count *= patch.size;
}

static product product_at(const ckn_channels *map, int degree, int channel, int n)
{
    const ckn_monomial digits = ckn_monomial_at(channel, degree, map->count);
    product best = {0};
    for (int origin = 0; origin < degree; origin++) {
        product moved = {.shift = map->channels[digits.at[origin]].shift, .channel = channel};
        for (int i = 0; i < degree; i++) {
            moved.factors[i] = map->channels[digits.at[i]];
            moved.factors[i].shift = ckn_wrap(moved.factors[i].shift - moved.shift, n);
        }
        qsort(moved.factors, (size_t)degree, sizeof *moved.factors, compare_channels);
        if (origin == 0 || compare_products(&moved, &best) < 0)
            best = moved;
    }
    return best;
}

static ckn_shape multiply(ckn_ctx *ctx, ckn_collector *room, const ckn_shape *shapes,
                          const product *factors, int degree)
{
    ckn_shape shape = {.poly = ckn_poly_one(ctx, room, 0)};
    for (int i = 0; i < degree; i++) {
        const ckn_channel factor = factors->factors[i];
        const ckn_shape *part = &shapes[factor.shape];
        shape.poly = ckn_poly_product(ctx, room, shape.poly, part->poly, factor.shift);
        for (int r = 0; r < part->offsets.order; r++)
            shape.offsets.at[shape.offsets.order++] = part->offsets.at[r] + factor.shift;
    }
    return shape;
}

static void take_power(ckn_ctx *ctx, ckn_channels *map, ckn_collector *room, int degree)
{
    ckn_channels next = {.channels = new_channels(ctx, pow(map->count, degree))};
    next.count = ckn_count(ctx, pow(map->count, degree));
    product *products = CKN_NEW(ctx, product, next.count);
    next.shapes = CKN_NEW(ctx, ckn_shape, next.count);
    if (!ckn_ok(ctx))
        return;
    for (int i = 0; i < next.count; i++)
        products[i] = product_at(map, degree, i, room->n);
    qsort(products, (size_t)next.count, sizeof *products, compare_products);
    for (int i = 0; i < next.count && ckn_ok(ctx); i++) {
        if (i == 0 || compare_products(&products[i - 1], &products[i]) != 0) {
            ckn_progress(ctx, "products", (double)i / next.count);
            next.shapes[next.shape_count++] =
                multiply(ctx, room, map->shapes, &products[i], degree);
        }
        next.channels[products[i].channel] = (ckn_channel){next.shape_count - 1, products[i].shift};
    }
    ckn_progress(ctx, "products", 1);
    *map = next;
}

ckn_channels ckn_channels_of(ckn_ctx *ctx, const ckn_arch *arch, const ckn_tail *tail, int order,
                             ckn_precision precision)
{
    const int n = ckn_arch_length(arch);
    ckn_collector room = ckn_collector_new(ctx, n, order, precision);
    ckn_channels map = {1, 1, CKN_NEW(ctx, ckn_shape, 1), CKN_NEW(ctx, ckn_channel, 1)};
    if (!ckn_ok(ctx))
        return (ckn_channels){0};
    map.shapes[0] = (ckn_shape){ckn_poly_one(ctx, &room, 1), {.order = 1}};
    for (int l = 0; l < arch->depth && ckn_ok(ctx); l++) {
        const ckn_layer layer = arch->layers[l];
        const int spacing = n / layer.length;
        if (l > 0) /* g already stands for the first layer's patch and kernel */
            take_patches(ctx, &map, layer.patch, spacing, n);
        if (l > 0 && layer.kernel->degree > 1)
            take_power(ctx, &map, &room, layer.kernel->degree);
        if (l >= tail->first)
            continue;
        const ckn_poly h = ckn_poly_of_filter(ctx, &room, layer.pool, layer.length);
        for (int i = 0; i < map.shape_count; i++)
            map.shapes[i].poly = ckn_poly_pooled(ctx, &room, map.shapes[i].poly, h);
    }
    return ckn_ok(ctx) ? map : (ckn_channels){0};
}
