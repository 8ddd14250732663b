#include "routes/products/products.h"
#include "blocks/rank.h"
#include "operator/ball_filter.h"

#include <float.h>
#include <math.h>
#include <string.h>

/* The products of two terms in one layer, which take a few seconds, and the entries of a block,
 * which take a few minutes to factorise. */
static const double MOST_PAIRS = 1e8;
static const double MOST_ENTRIES = 4e7;

enum {
    FLOAT64_BITS = 256, /* at which the first layer is factorised before it is rounded */
    PAIR_COST = 3,      /* of a product of two terms, in multiplications of balls */
    PACKED_ROWS = 16    /* rows that stand alone share a sector, since a block has its overhead */
};

static const char REMEDY[] = "smaller patches, filters or degrees would fit, but change the kernel";

typedef struct {
    ckn_ctx *ctx;
    ckn_products *products;
    ckn_sums_mode mode;
    ckn_term_algebra *algebra;
    bool taps_omitted;
} builder;

bool ckn_has_products(const ckn_arch *arch)
{
    bool powers = true;
    for (int l = 1; l < arch->depth; l++)
        powers &= arch->layers[l].kernel->kind == CKN_KERNEL_POWER;
    return powers;
}

static void check_pairs(const builder *b, double pairs, int l)
{
    if (pairs > MOST_PAIRS)
        ckn_fail(b->ctx, CKN_ERR_LIMIT,
                 "layer %d needs %.2g products of terms, and the limit is %.0e; %s", l + 1, pairs,
                 MOST_PAIRS, REMEDY);
    if (b->mode == CKN_SUMS_COMPLETE) /* which only prepares for balls */
        ckn_afford(b->ctx, b->products->precision, PAIR_COST * pairs);
    if (b->mode == CKN_SUMS_BALLS)
        ckn_spend(b->ctx, b->products->precision, PAIR_COST * pairs);
}

/* A tap modulo the prime: a number that obeys no relation but that equal taps are equal. */
static ulong generic_tap(const builder *b, int l, long offset, double value)
{
    const ckn_layer layer = b->products->arch->layers[l];
    const ckn_filter *pool = layer.pool;
    uint64_t name = (uint64_t)ckn_wrap(offset, layer.length);
    if (pool->kind == CKN_FILTER_GAUSS || pool->kind == CKN_FILTER_CUT_GAUSS)
        name = (uint64_t)ckn_distance(offset, 0, layer.length);
    else if (!pool->long_taps && pool->width <= layer.length)
        memcpy(&name, &value, sizeof name);

    uint64_t hash = name ^ (uint64_t)(l + 1) << 40;
    for (int round = 0; round < 4; round++)
        hash = (hash ^ hash >> 31) * 0x9e3779b97f4a7c15;
    return hash % ckn_term_algebra_prime(b->algebra).n;
}

/* The pooled map at position 0 is the sum over t of h[t] times the map at -t. */
static ckn_term_sum filter_of(builder *b, int l, int *exponent)
{
    ckn_ctx *ctx = b->ctx;
    const ckn_layer layer = b->products->arch->layers[l];
    const int n = ckn_arch_length(b->products->arch);
    const ckn_taps support = ckn_filter_support(layer.pool, layer.length);
    const ckn_mat values = ckn_filter_values(ctx, layer.pool, layer.length);
    arb_srcptr balls = b->mode == CKN_SUMS_BALLS
                           ? ckn_ball_taps(ctx, layer.pool, layer.length, b->products->precision)
                           : NULL;
    arb_ptr rounded = ckn_balls(ctx, 1, DBL_MANT_DIG);
    ckn_term_sum filter = ckn_term_sum_new(ctx, b->algebra, support.count);
    if (!ckn_ok(ctx))
        return (ckn_term_sum){0};

    const double largest = ckn_mat_max(values);
    frexp(largest, exponent);
    for (int i = 0; i < support.count; i++) {
        const long offset = support.first + i;
        const double value = values.data[ckn_wrap(offset, layer.length)];
        if (ckn_is_zero_tap(layer.pool, layer.length, i))
            continue;
        if (b->mode == CKN_SUMS_PRUNED && fabs(value) <= CKN_NEGLIGIBLE_TERM * largest) {
            b->taps_omitted = true;
            continue;
        }

        arb_set_d(rounded, value);
        const ckn_term_place place = {.steps = ckn_wrap(-offset * (n / layer.length), n)};
        ckn_term_sum_append(b->algebra, &filter, place, balls ? balls + i : rounded, *exponent);
        if (filter.residues && filter.count > 0)
            filter.residues[filter.count - 1] = generic_tap(b, l, offset, value);
    }
    return filter;
}

static void pool(builder *b, ckn_channel_set *set, int l)
{
    int exponent = 0;
    const ckn_term_sum filter = filter_of(b, l, &exponent);
    double pairs = 0;
    for (int shape = 0; shape < set->shapes; shape++)
        pairs += (double)set->sums[shape].count * filter.count;
    check_pairs(b, pairs, l);

    for (int shape = 0; shape < set->shapes && ckn_ok(b->ctx); shape++)
        set->sums[shape] = ckn_term_sum_pooled(b->ctx, b->algebra, set->sums[shape], filter);
    set->exponent += exponent;
}

/* A form lists only the factors that are not constant. The rest of its degree is the constant's. */
static ckn_term_sum multiply_out(const builder *b, const ckn_channel_set *from,
                                 const ckn_term *form, int degree, ckn_term_sum product)
{
    int constant = 0;
    while (form->count < degree && !from->features.shapes[constant].constant)
        constant++;

    for (int i = 0; i < degree; i++) {
        const bool listed = i < form->count;
        const ckn_term_sum factor = from->sums[listed ? ckn_term_label(form, i) : constant];
        product = ckn_term_sum_product(b->ctx, b->algebra, product, factor,
                                       listed ? ckn_term_position(form, i) : 0);
    }
    return product;
}

static ckn_term_sum one(const builder *b)
{
    const ckn_term_place constant =
        ckn_term_enter(b->ctx, ckn_term_algebra_orbits(b->algebra), (ckn_term){0});
    arb_ptr value = ckn_balls(b->ctx, 1, FLINT_BITS);
    ckn_term_sum sum = ckn_term_sum_new(b->ctx, b->algebra, 1);
    if (ckn_ok(b->ctx)) {
        arb_one(value);
        ckn_term_sum_append(b->algebra, &sum, constant, value, 0);
    }
    return sum;
}

static ckn_channel_set take_power(const builder *b, const ckn_channel_set *from,
                                  ckn_features features, int l)
{
    ckn_ctx *ctx = b->ctx;
    const int degree = b->products->arch->layers[l].kernel->degree;
    const ckn_term *forms = features.forms.leaders;
    const ckn_channel_set set = {features, features.forms.count,
                                 CKN_NEW(ctx, ckn_term_sum, features.forms.count),
                                 degree * from->exponent};

    double pairs = 0;
    for (int shape = 0; shape < set.shapes; shape++) {
        double terms = 1;
        for (int i = 0; i < forms[shape].count; i++)
            terms *= from->sums[ckn_term_label(&forms[shape], i)].count;
        pairs += terms;
    }
    check_pairs(b, pairs, l);

    const ckn_term_sum unit = one(b);
    for (int shape = 0; shape < set.shapes && ckn_ok(ctx); shape++) {
        set.sums[shape] = multiply_out(b, from, &forms[shape], degree, unit);
        ckn_progress(ctx, "products", (shape + 1.0) / set.shapes);
    }
    return set;
}

/* The features of each layer, before any is multiplied out. Copies must be whole numbers that a
 * double holds exactly. */
static void list_features(ckn_ctx *ctx, const ckn_products *p, int total_stride,
                          ckn_features *lists)
{
    const int n = ckn_arch_length(p->arch);
    lists[0] = p->first.set.features;
    for (int l = 1; l < p->arch->depth && ckn_ok(ctx); l++) {
        const ckn_layer layer = p->arch->layers[l];
        const ckn_features patches =
            ckn_features_of_patch(ctx, &lists[l - 1], layer.patch, n / layer.length,
                                  l > p->tail.first ? total_stride : n);
        lists[l] = ckn_features_of_kernel(ctx, &patches, layer.kernel,
                                          l < p->tail.first ? n : total_stride);

        bool exact = true;
        for (int i = 0; i < lists[l].count; i++)
            exact &= lists[l].items[i].copies * CKN_TERM_FACTORS * DBL_EPSILON < 1;
        if (!lists[l].listed || !exact)
            ckn_fail(ctx, CKN_ERR_LIMIT,
                     "layer %d multiplies %.0f channels %d at a time, and more than the limit of "
                     "%d remain once "
                     "translates are merged; %s",
                     l + 1,
                     patches.listed ? patches.count : (double)lists[l - 1].count * layer.patch.size,
                     layer.kernel->degree, CKN_MAX_FEATURES, REMEDY);
    }
}

static void check_degree(ckn_ctx *ctx, const ckn_arch *arch)
{
    double samples = arch->layers[0].patch.size;
    for (int l = 1; l < arch->depth; l++)
        samples *= arch->layers[l].kernel->degree;
    if (fmin(samples, ckn_arch_length(arch)) > CKN_TERM_FACTORS)
        ckn_fail(ctx, CKN_ERR_LIMIT,
                 "the first patch times the degrees above it gives terms of %.0f samples, and the "
                 "limit is %d; %s",
                 samples, CKN_TERM_FACTORS, REMEDY);
}

static void find_channels(builder *b)
{
    ckn_ctx *ctx = b->ctx;
    ckn_products *p = b->products;
    const int n = ckn_arch_length(p->arch);
    const int last = p->tail.first;
    const int total_stride = n / p->tail.length * p->tail.stride;
    p->first = ckn_patch_channels_of(ctx, p->arch, p->alphabet, b->algebra,
                                     last > 0 ? n : total_stride, p->precision);
    ckn_features lists[CKN_MAX_LAYERS] = {0};
    list_features(ctx, p, total_stride, lists);

    ckn_channel_set set = p->first.set;
    for (int l = 1; l <= last && ckn_ok(ctx); l++) {
        pool(b, &set, l - 1);
        if (!ckn_kernel_is_linear(p->arch->layers[l].kernel) && ckn_ok(ctx))
            set = take_power(b, &set, lists[l], l);
    }
    p->below = lists[ckn_max(last - 1, 0)];
    p->last = set;
    p->last.features = lists[p->arch->depth - 1];
}

static void check_entries(ckn_ctx *ctx, double rows, double columns)
{
    if (rows * columns > MOST_ENTRIES)
        ckn_fail(ctx, CKN_ERR_LIMIT,
                 "a block of products needs %.0f × %.0f entries, and the limit is %.0e; %s", rows,
                 columns, MOST_ENTRIES, REMEDY);
}

/* Translation by the core's stride splits each orbit of the sums into one row for each residue. */
static void find_rows(ckn_ctx *ctx, ckn_products *p, const ckn_term_orbits *orbits)
{
    const int step = orbits->n / p->tail.length;
    check_entries(ctx, orbits->count, step);
    p->rows = ckn_term_orbits_new(ctx, orbits->n, step);
    p->places = CKN_NEW(ctx, ckn_term_place, (double)orbits->count * step);
    bool *used = CKN_NEW(ctx, bool, (double)orbits->count *step);
    if (!used)
        return;

    const ckn_features *columns = &p->last.features;
    for (const ckn_feature *c = columns->items; c < columns->items + columns->count; c++) {
        const ckn_term_sum *sum = &p->last.sums[c->shape];
        for (int i = 0; i < sum->count; i++)
            used[sum->places[i].orbit * step + (sum->places[i].steps + c->shift) % step] = true;
    }
    for (int i = 0; i < orbits->count * step && ckn_ok(ctx); i++)
        if (used[i])
            p->places[i] = ckn_term_enter(
                ctx, &p->rows, ckn_term_moved(orbits->leaders[i / step], i % step, orbits->n));
        else
            p->places[i].orbit = -1;
}

static int root_of(int *parents, int item)
{
    for (; parents[item] != item; item = parents[item])
        parents[item] = parents[parents[item]];
    return item;
}

/* The sector of each orbit of the sums: the parts that no channel joins. Returns their number. */
static int find_components(ckn_ctx *ctx, const ckn_channel_set *set, int orbits, int *sector_of)
{
    int *parents = CKN_NEW(ctx, int, orbits);
    int *sizes = CKN_NEW(ctx, int, orbits);
    bool *used = CKN_NEW(ctx, bool, orbits);
    if (!used)
        return 1;

    for (int o = 0; o < orbits; o++)
        parents[o] = o;
    for (const ckn_term_sum *sum = set->sums; sum < set->sums + set->shapes; sum++)
        for (int i = 0; i < sum->count; i++) {
            used[sum->places[i].orbit] = true;
            parents[root_of(parents, sum->places[i].orbit)] =
                root_of(parents, sum->places[0].orbit);
        }
    for (int o = 0; o < orbits; o++)
        sizes[root_of(parents, o)] += used[o];

    int sectors = 0;
    for (int o = 0, packed = 0, pack = 0; o < orbits; o++) {
        if (sizes[o] == 1 && packed++ % PACKED_ROWS == 0)
            pack = sectors++;
        sector_of[o] = sizes[o] > 1 ? sectors++ : pack;
    }
    for (int o = 0; o < orbits; o++)
        sector_of[o] = sector_of[root_of(parents, o)];
    return ckn_max(sectors, 1);
}

/* Dense channels mix all terms of a parity, and their rank bound is known by parity. */
static int find_parities(const ckn_alphabet *alphabet, const ckn_term_orbits *orbits,
                         int *sector_of)
{
    const int sectors = alphabet->opposite ? CKN_PARITIES : 1;
    for (int o = 0; o < orbits->count; o++)
        sector_of[o] = ckn_term_degree(&orbits->leaders[o]) % sectors;
    return sectors;
}

static void sort_columns(ckn_ctx *ctx, ckn_products *p, const int *shape_sectors)
{
    const ckn_features *columns = &p->last.features;
    ckn_layout sorter = {.orbits = columns->count};
    int *sector_of = CKN_NEW(ctx, int, columns->count);
    for (int c = 0; sector_of && c < columns->count; c++)
        sector_of[c] = shape_sectors[columns->items[c].shape];
    ckn_layout_split(ctx, &sorter, p->layout.sectors, sector_of);

    p->sorted_columns = sorter.sorted;
    p->column_starts = sorter.starts;
    p->most_columns = ckn_largest_sector(&sorter);
    for (int s = 0; s < p->layout.sectors && ckn_ok(ctx); s++) {
        const double rows = p->layout.starts[s + 1] - p->layout.starts[s];
        const double count = sorter.starts[s + 1] - sorter.starts[s];
        check_entries(ctx, fmax(rows, p->tail.stride * fmin(rows, count)), count);
    }
}

static void find_layout(const builder *b)
{
    ckn_ctx *ctx = b->ctx;
    ckn_products *p = b->products;
    const ckn_term_orbits *orbits = ckn_term_algebra_orbits(b->algebra);
    find_rows(ctx, p, orbits);
    int *orbit_sectors = CKN_NEW(ctx, int, orbits->count);
    int *row_sectors = CKN_NEW(ctx, int, p->rows.count);
    int *shape_sectors = CKN_NEW(ctx, int, p->last.shapes);
    if (!shape_sectors)
        return;

    const int sectors = p->first.diagonal
                            ? find_components(ctx, &p->last, orbits->count, orbit_sectors)
                            : find_parities(p->alphabet, orbits, orbit_sectors);
    for (int i = 0; i < orbits->count * p->rows.step; i++)
        if (p->places[i].orbit >= 0)
            row_sectors[p->places[i].orbit] = orbit_sectors[i / p->rows.step];
    for (int shape = 0; shape < p->last.shapes; shape++)
        if (p->last.sums[shape].count > 0)
            shape_sectors[shape] = orbit_sectors[p->last.sums[shape].places[0].orbit];

    const bool omitted = b->taps_omitted || ckn_term_algebra_has_pruned(b->algebra) ||
                         (b->mode == CKN_SUMS_PRUNED && p->first.rank_assumed);
    p->layout = (ckn_layout){.tail = &p->tail,
                             .orbits = p->rows.count,
                             .lengths = p->rows.lengths,
                             .terms = &p->rows,
                             .reach_proven = !omitted,
                             .orbits_omitted = omitted};
    p->prime = ckn_term_algebra_prime(b->algebra);
    ckn_layout_split(ctx, &p->layout, sectors, row_sectors);
    sort_columns(ctx, p, shape_sectors);

    if (!p->first.rank_assumed)
        p->layout.bounds[0] =
            ckn_features_rank_bound(ctx, &p->last.features, &p->tail, sectors, shape_sectors);
    if (!p->first.diagonal)
        p->layout.bounds[1] =
            ckn_count_features(ctx, p->arch, &p->tail, p->alphabet, sectors).bound;
}

const ckn_products *ckn_products_of(ckn_ctx *ctx, const ckn_arch *arch,
                                    const ckn_alphabet *alphabet, ckn_sums_mode mode,
                                    ckn_precision precision)
{
    check_degree(ctx, arch);
    ckn_products *p = CKN_NEW(ctx, ckn_products, 1);
    const ckn_tail tail = ckn_tail_of(ctx, arch);
    if (!p || !ckn_ok(ctx))
        return NULL;

    precision.bits = mode == CKN_SUMS_BALLS ? precision.bits : FLOAT64_BITS;
    *p = (ckn_products){.arch = arch, .alphabet = alphabet, .tail = tail, .precision = precision};
    ckn_tail_drop_idle_stride(&p->tail);
    builder b = {ctx, p, mode,
                 ckn_term_algebra_new(ctx, alphabet, ckn_arch_length(arch), mode, precision),
                 false};
    if (b.algebra)
        find_channels(&b);
    if (b.algebra && ckn_ok(ctx))
        find_layout(&b);
    return ckn_ok(ctx) ? p : NULL;
}

/* A column stands for products from several pairs of the patch's entries, which share it equally.
 */
static double share_of_pair(const ckn_products *p, const double *shares, const long shifts[2])
{
    const ckn_features *below = &p->below;
    const ckn_features *columns = &p->last.features;
    const int n = below->forms.n;
    double sum = 0;
    for (const ckn_feature *a = below->items; a < below->items + below->count; a++)
        for (const ckn_feature *b = below->items; b < below->items + below->count; b++) {
            ckn_term form = {0};
            ckn_feature_multiply(&form, below, a->shape, ckn_wrap(a->shift + shifts[0], n));
            ckn_feature_multiply(&form, below, b->shape, ckn_wrap(b->shift + shifts[1], n));
            const ckn_term_place place = ckn_term_locate(&columns->forms, form);
            const int column = ckn_features_find(columns, place.orbit, place.steps);
            sum += shares[column] * a->copies * b->copies / columns->items[column].copies;
        }
    return sum;
}

ckn_mat ckn_products_by_distance(ckn_ctx *ctx, const ckn_products *products, const double *shares)
{
    const ckn_layer layer = ckn_arch_last(products->arch);
    const int n = ckn_arch_length(products->arch);
    ckn_mat table = ckn_mat_new(ctx, n / 2 + 1, 2);
    for (int p = 0; p < layer.patch.size && ckn_proceed(ctx); p++)
        for (int q = p; q < layer.patch.size; q++) {
            const long shifts[] = {(long)layer.patch.offsets[p] * (n / layer.length),
                                   (long)layer.patch.offsets[q] * (n / layer.length)};
            double *row = ckn_mat_row(table, ckn_distance(shifts[0], shifts[1], n));
            row[0] = 1; /* present */
            row[1] += (p == q ? 1 : 2) * share_of_pair(products, shares, shifts);
        }

    table.rows = 0;
    for (int d = 0; table.data && d <= n / 2; d++)
        if (CKN_AT(table, d, 0) > 0) {
            CKN_AT(table, table.rows, 1) = CKN_AT(table, d, 1);
            CKN_AT(table, table.rows++, 0) = d;
        }
    return table;
}
