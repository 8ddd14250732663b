#include "routes/products/products.h"
#include "blocks/rank.h"

#include <math.h>

enum { FLOAT64_BITS = 256 }; /* at which the first layer is factorised before it is rounded */
enum { PACKED_ROWS = 16 };   /* that stand alone share a sector, since a block has its overhead */

bool ckn_has_products(const ckn_arch *arch)
{
    bool powers = true;
    for (int l = 1; l < arch->depth; l++)
        powers &= arch->layers[l].kernel->kind == CKN_KERNEL_POWER;
    return powers;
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
                 samples, CKN_TERM_FACTORS, CKN_SMALLER_LAYERS);
}

/* Translation by the core's stride splits each orbit of the sums into one row for each residue. */
static void find_rows(ckn_ctx *ctx, ckn_products *p, const ckn_term_orbits *orbits)
{
    const int step = orbits->n / p->tail.length;
    ckn_check_entries(ctx, orbits->count, step);
    p->rows = ckn_term_orbits_new(ctx, orbits->n, step);
    p->places = CKN_NEW(ctx, ckn_term_place, (double)orbits->count * step);
    bool *used = CKN_NEW(ctx, bool, (double)orbits->count *step);
    if (!used)
        return;

    const ckn_channel_list *columns = &p->columns->last.list;
    for (const ckn_channel *c = columns->items; c < columns->items + columns->count; c++) {
        const ckn_term_sum *sum = &p->columns->last.sums[c->shape];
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

/* The parts of the orbits that no channel joins, by union-find. Returns their number. */
static int connected_sectors(ckn_ctx *ctx, const ckn_channel_set *set, int orbits, int *sector_of)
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
            parents[ckn_root_of(parents, sum->places[i].orbit)] =
                ckn_root_of(parents, sum->places[0].orbit);
        }
    for (int o = 0; o < orbits; o++)
        sizes[ckn_root_of(parents, o)] += used[o];

    int sectors = 0;
    for (int o = 0, packed = 0, pack = 0; o < orbits; o++) {
        if (sizes[o] == 1 && packed++ % PACKED_ROWS == 0)
            pack = sectors++;
        sector_of[o] = sizes[o] > 1 ? sectors++ : pack;
    }
    for (int o = 0; o < orbits; o++)
        sector_of[o] = sector_of[ckn_root_of(parents, o)];
    return ckn_max(sectors, 1);
}

static void sort_columns(ckn_ctx *ctx, ckn_products *p, const int *shape_sectors)
{
    const ckn_channel_list *list = &p->columns->last.list;
    int *sector_of = CKN_NEW(ctx, int, list->count);
    for (int c = 0; sector_of && c < list->count; c++)
        sector_of[c] = shape_sectors[list->items[c].shape];
    p->columns->by_sector = ckn_groups_of(ctx, list->count, p->layout.sectors, sector_of);

    for (int s = 0; s < p->layout.sectors && ckn_ok(ctx); s++) {
        const double rows = ckn_group_size(p->layout.by_sector, s);
        const int count = ckn_group_size(p->columns->by_sector, s);
        ckn_check_entries(ctx, fmax(rows, p->tail.stride * fmin(rows, count)), count);
        p->most_columns = ckn_max(p->most_columns, count);
    }
}

static void find_layout(ckn_ctx *ctx, ckn_products *p)
{
    const ckn_term_algebra *algebra = p->columns->algebra;
    const ckn_term_orbits *orbits = &algebra->orbits;
    const ckn_channel_set *last = &p->columns->last;
    find_rows(ctx, p, orbits);
    int *orbit_sectors = CKN_NEW(ctx, int, orbits->count);
    int *row_sectors = CKN_NEW(ctx, int, p->rows.count);
    int *shape_sectors = CKN_NEW(ctx, int, last->shapes);
    if (!shape_sectors)
        return;

    /* Dense channels mix all terms of a parity, and their rank bound is known by parity. */
    const int sectors = p->first.diagonal
                            ? connected_sectors(ctx, last, orbits->count, orbit_sectors)
                            : ckn_parity_sectors(algebra->alphabet, orbits, orbit_sectors);
    for (int i = 0; i < orbits->count * p->rows.step; i++)
        if (p->places[i].orbit >= 0)
            row_sectors[p->places[i].orbit] = orbit_sectors[i / p->rows.step];
    for (int shape = 0; shape < last->shapes; shape++)
        if (last->sums[shape].count > 0)
            shape_sectors[shape] = orbit_sectors[last->sums[shape].places[0].orbit];

    const bool omitted =
        algebra->pruned || (algebra->mode == CKN_SUMS_PRUNED && p->first.rank_assumed);
    p->layout = (ckn_layout){.tail = &p->tail,
                             .orbits = p->rows.count,
                             .lengths = p->rows.lengths,
                             .terms = &p->rows,
                             .columns = p->columns,
                             .reach_proven = !omitted,
                             .orbits_omitted = omitted};
    ckn_layout_split(ctx, &p->layout, sectors, row_sectors);
    sort_columns(ctx, p, shape_sectors);

    if (!p->first.rank_assumed)
        p->layout.bounds[0] =
            ckn_channels_rank_bound(ctx, &last->list, &p->tail, sectors, shape_sectors);
    if (!p->first.diagonal)
        p->layout.bounds[1] =
            ckn_bound_by_channels(ctx, p->columns->arch, &p->tail, algebra->alphabet, sectors);
}

const ckn_products *ckn_products_of(ckn_ctx *ctx, const ckn_arch *arch,
                                    const ckn_alphabet *alphabet, ckn_sums_mode mode,
                                    ckn_precision precision)
{
    check_degree(ctx, arch);
    precision.bits = mode == CKN_SUMS_BALLS ? precision.bits : FLOAT64_BITS;
    ckn_products *p = CKN_NEW(ctx, ckn_products, 1);
    const ckn_tail tail = ckn_reduced_tail_of(ctx, arch);
    ckn_term_algebra *algebra =
        ckn_term_algebra_new(ctx, alphabet, ckn_arch_length(arch), mode, precision);
    if (!p || !algebra)
        return NULL;

    p->tail = tail;
    p->first = ckn_patch_channels_of(ctx, arch, algebra, ckn_first_modulus(arch, &p->tail));
    p->columns = ckn_columns_of(ctx, arch, &p->tail, algebra, p->first.set);
    if (p->columns)
        find_layout(ctx, p);
    return ckn_ok(ctx) ? p : NULL;
}
