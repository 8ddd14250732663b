#include "blocks/columns.h"
#include "kernel/cancellation.h"
#include "operator/ball_filter.h"

#include <float.h>
#include <math.h>
#include <string.h>

/* The products of two terms in one layer, which take a few seconds. */
static const double MOST_PAIRS = 1e8;
/* The entries of a block, which take a few minutes to factorise. */
static const double MOST_ENTRIES = 4e7;

void ckn_check_entries(ckn_ctx *ctx, double rows, double columns)
{
    if (rows * columns > MOST_ENTRIES)
        ckn_fail(
            ctx, CKN_ERR_LIMIT,
            "a block of products needs at least %.0f × %.0f entries, and the limit is %.0e; %s",
            rows, columns, MOST_ENTRIES, CKN_SMALLER_LAYERS);
}

/* On an alphabet other routes can take over. Complete sums only prepare for balls. */
static void check_pairs(ckn_ctx *ctx, const ckn_columns *c, double pairs, int l)
{
    if (!c->algebra->alphabet)
        return;

    if (pairs > MOST_PAIRS)
        ckn_fail(ctx, CKN_ERR_LIMIT,
                 "layer %d needs %.2g products of terms, and the limit is %.0e; %s", l + 1, pairs,
                 MOST_PAIRS, CKN_SMALLER_LAYERS);
    if (c->algebra->mode != CKN_SUMS_PRUNED)
        ckn_afford(ctx, c->algebra->precision, CKN_COST_OF_PAIR * pairs);
}

/* A tap modulo the prime: a number that obeys no relation but that equal taps are equal. */
static ulong generic_tap(const ckn_columns *c, int l, long offset, double value)
{
    const ckn_layer layer = c->arch->layers[l];
    const ckn_filter *pool = layer.pool;
    uint64_t name = (uint64_t)ckn_wrap(offset, layer.length);
    if (pool->kind == CKN_FILTER_GAUSS || pool->kind == CKN_FILTER_CUT_GAUSS)
        name = (uint64_t)ckn_distance(offset, 0, layer.length);
    else if (!pool->long_taps && pool->width <= layer.length)
        memcpy(&name, &value, sizeof name);

    uint64_t hash = name ^ (uint64_t)(l + 1) << 40;
    for (int round = 0; round < 4; round++)
        hash = ckn_hash_mix(hash);
    return hash % c->algebra->prime.n;
}

/* The pooled map at position 0 is the sum over t of h[t] times the map at -t. */
static ckn_term_sum filter_of(ckn_ctx *ctx, const ckn_columns *c, int l, int *exponent)
{
    const ckn_layer layer = c->arch->layers[l];
    const int n = ckn_arch_length(c->arch);
    const ckn_taps support = ckn_filter_support(layer.pool, layer.length);
    const ckn_mat values = ckn_filter_values(ctx, layer.pool, layer.length);
    const ckn_layer gross_layer = ckn_arch_layer(ckn_arch_unsigned(ctx, c->arch), l);
    const ckn_mat gross = ckn_filter_values(ctx, gross_layer.pool, layer.length);
    arb_srcptr balls = c->algebra->mode == CKN_SUMS_BALLS
                           ? ckn_ball_taps(ctx, layer.pool, layer.length, c->algebra->precision)
                           : NULL;
    arb_ptr rounded = ckn_balls(ctx, 1, DBL_MANT_DIG);
    ckn_term_sum filter = ckn_term_sum_new(ctx, c->algebra, support.count);
    if (!ckn_ok(ctx))
        return (ckn_term_sum){0};

    const double largest = ckn_mat_max(values);
    frexp(largest, exponent);
    for (int i = 0; i < support.count; i++) {
        const long offset = support.first + i;
        const double value = values.data[ckn_wrap(offset, layer.length)];
        if (ckn_is_zero_tap(layer.pool, layer.length, i))
            continue;
        if (c->algebra->mode == CKN_SUMS_PRUNED && fabs(value) <= CKN_NEGLIGIBLE_TERM * largest) {
            c->algebra->pruned = true;
            continue;
        }

        arb_set_d(rounded, value);
        const ckn_term_place place = {CKN_TRANSLATION, ckn_wrap(-offset * (n / layer.length), n)};
        ckn_term_sum_append(c->algebra, &filter, place, balls ? balls + i : rounded, *exponent);
        if (!filter.residues || filter.count == 0)
            continue;

        /* Taps that wrap around the circle may cancel. */
        filter.magnitudes[filter.count - 1] =
            ldexp(gross.data[ckn_wrap(offset, layer.length)], -*exponent);
        filter.residues[filter.count - 1] = generic_tap(c, l, offset, value);
    }
    return filter;
}

static void pool(ckn_ctx *ctx, const ckn_columns *c, ckn_channel_set *set, int l)
{
    int exponent = 0;
    const ckn_term_sum filter = filter_of(ctx, c, l, &exponent);
    double pairs = 0;
    for (int shape = 0; shape < set->shapes; shape++)
        pairs += (double)set->sums[shape].count * filter.count;
    check_pairs(ctx, c, pairs, l);

    for (int shape = 0; shape < set->shapes && ckn_ok(ctx); shape++)
        set->sums[shape] = ckn_term_sum_product(ctx, c->algebra, set->sums[shape], filter, 0);
    set->exponent += exponent;
}

/* A form lists only the factors that are not constant. The rest of its degree is the constant's. */
static ckn_term_sum multiply_out(ckn_ctx *ctx, const ckn_columns *c, const ckn_channel_set *from,
                                 const ckn_term *form, int degree, ckn_term_sum product)
{
    int constant = 0;
    while (form->count < degree && !from->list.shapes[constant].constant)
        constant++;

    for (int i = 0; i < degree; i++) {
        const bool listed = i < form->count;
        const ckn_term_sum factor = from->sums[listed ? ckn_term_label(form, i) : constant];
        product = ckn_term_sum_product(ctx, c->algebra, product, factor,
                                       listed ? ckn_term_position(form, i) : 0);
    }
    return product;
}

/* The orbits that the sums so far have, which bound the rows of each parity's block from below. The
 * first few sums have nearly all, so a block that is too large shows at once. */
typedef struct {
    ckn_index_map rows[CKN_PARITIES];
    int columns[CKN_PARITIES];
} block_sizes;

static block_sizes block_sizes_of(ckn_ctx *ctx, const ckn_columns *c, const ckn_shape *shapes)
{
    const ckn_channel_list *last = &c->layers[c->arch->depth - 1];
    block_sizes sizes = {.rows = {ckn_index_map_new(ctx), ckn_index_map_new(ctx)}};
    for (int i = 0; i < last->count; i++)
        sizes.columns[shapes[last->items[i].shape].odd]++;
    return sizes;
}

static void count_rows(ckn_ctx *ctx, block_sizes *sizes, ckn_term_sum sum, bool odd)
{
    for (int i = 0; i < sum.count; i++)
        ckn_index_enter(ctx, &sizes->rows[odd], (uint64_t)sum.places[i].orbit);
    ckn_check_entries(ctx, sizes->rows[odd].count, sizes->columns[odd]);
}

static ckn_channel_set take_power(ckn_ctx *ctx, const ckn_columns *c, const ckn_channel_set *from,
                                  int l, bool last)
{
    const int degree = c->arch->layers[l].kernel->degree;
    const ckn_term *forms = c->layers[l].forms.leaders;
    const ckn_channel_set set = {c->layers[l], c->layers[l].forms.count,
                                 CKN_NEW(ctx, ckn_term_sum, c->layers[l].forms.count),
                                 degree * from->exponent, from->dense};

    double pairs = 0;
    for (int shape = 0; shape < set.shapes; shape++) {
        double terms = 1;
        for (int i = 0; i < forms[shape].count; i++)
            terms *= from->sums[ckn_term_label(&forms[shape], i)].count;
        pairs += terms;
    }
    check_pairs(ctx, c, pairs, l);

    const ckn_term_sum unit = ckn_term_sum_of(ctx, c->algebra, (ckn_term){0});
    const bool sized = last && set.dense;
    block_sizes sizes = sized ? block_sizes_of(ctx, c, set.list.shapes) : (block_sizes){0};
    for (int shape = 0; shape < set.shapes && ckn_ok(ctx); shape++) {
        set.sums[shape] = multiply_out(ctx, c, from, &forms[shape], degree, unit);
        if (sized)
            count_rows(ctx, &sizes, set.sums[shape], set.list.shapes[shape].odd);
        ckn_progress(ctx, "products", (shape + 1.0) / set.shapes);
    }
    return set;
}

/* The channels of each layer, before any is multiplied out. Copies must be whole numbers that a
 * double holds exactly. */
static void list_channels(ckn_ctx *ctx, ckn_columns *c, const ckn_tail *tail)
{
    const int n = ckn_arch_length(c->arch);
    ckn_channel_list *lists = c->layers;
    for (int l = 1; l < c->arch->depth && ckn_ok(ctx); l++) {
        const ckn_layer layer = c->arch->layers[l];
        const ckn_channel_list patches =
            ckn_channels_of_patch(ctx, &lists[l - 1], layer.patch, n / layer.length,
                                  l > tail->first ? c->total_stride : n);
        lists[l] = ckn_channels_of_kernel(ctx, &patches, layer.kernel,
                                          l < tail->first ? n : c->total_stride);

        bool exact = true;
        for (int i = 0; i < lists[l].count; i++)
            exact &= lists[l].items[i].copies * CKN_TERM_FACTORS * DBL_EPSILON < 1;
        if (!lists[l].listed || !exact)
            ckn_fail(ctx, CKN_ERR_LIMIT,
                     "layer %d multiplies %.0f channels %d at a time, and more than the limit of "
                     "%d remain once translates are merged; %s",
                     l + 1,
                     patches.listed ? patches.count : (double)lists[l - 1].count * layer.patch.size,
                     layer.kernel->degree, CKN_MAX_LISTED, CKN_SMALLER_LAYERS);
    }
}

static int total_stride(const ckn_arch *arch, const ckn_tail *tail)
{
    return ckn_arch_length(arch) / tail->length * tail->stride;
}

int ckn_first_modulus(const ckn_arch *arch, const ckn_tail *tail)
{
    return tail->first > 0 ? ckn_arch_length(arch) : total_stride(arch, tail);
}

ckn_columns *ckn_columns_of(ckn_ctx *ctx, const ckn_arch *arch, const ckn_tail *tail,
                            ckn_term_algebra *algebra, ckn_channel_set first)
{
    ckn_columns *c = CKN_NEW(ctx, ckn_columns, 1);
    if (!c)
        return NULL;

    *c = (ckn_columns){.arch = arch,
                       .algebra = algebra,
                       .total_stride = total_stride(arch, tail),
                       .layers = {first.list},
                       .last = first};
    list_channels(ctx, c, tail);
    for (int l = 1; l <= tail->first && ckn_ok(ctx); l++) {
        pool(ctx, c, &c->last, l - 1);
        if (!ckn_kernel_is_linear(arch->layers[l].kernel) && ckn_ok(ctx))
            c->last = take_power(ctx, c, &c->last, l, l == tail->first);
    }
    c->last.list = c->layers[arch->depth - 1];
    return ckn_ok(ctx) ? c : NULL;
}
