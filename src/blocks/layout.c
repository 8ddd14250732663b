#include "blocks/layout.h"

#include <math.h>
#include <stdlib.h>

int ckn_block_count(const ckn_layout *layout)
{
    return (ckn_tail_outputs(layout->tail) / 2 + 1) * layout->sectors;
}

ckn_block_id ckn_block_at(const ckn_layout *layout, int index)
{
    const int j = index / layout->sectors;
    return (ckn_block_id){j, index % layout->sectors,
                          2 * j % ckn_tail_outputs(layout->tail) ? 2 : 1};
}

ckn_groups ckn_groups_of(ckn_ctx *ctx, int items, int groups, const int *group_of)
{
    int *sorted = CKN_NEW(ctx, int, items);
    int *starts = CKN_NEW(ctx, int, groups + 2);
    if (!starts)
        return (ckn_groups){0};

    for (int i = 0; i < items; i++)
        starts[group_of[i] + 2]++;
    for (int group = 0; group < groups; group++)
        starts[group + 2] += starts[group + 1];
    for (int i = 0; i < items; i++)
        sorted[starts[group_of[i] + 1]++] = i;
    return (ckn_groups){sorted, starts};
}

void ckn_layout_split(ckn_ctx *ctx, ckn_layout *layout, int sectors, const int *sector_of)
{
    layout->sectors = sectors;
    layout->sector_of = sector_of ? sector_of : CKN_NEW(ctx, int, layout->orbits);
    layout->by_sector = ckn_groups_of(ctx, layout->orbits, sectors, layout->sector_of);
}

static bool is_reached(const ckn_layout *layout, int orbit)
{
    return !layout->reached || layout->reached[orbit];
}

int ckn_largest_sector(const ckn_layout *layout)
{
    int largest = 0;
    for (int sector = 0; sector < layout->sectors; sector++)
        largest = ckn_max(largest, ckn_group_size(layout->by_sector, sector));
    return largest;
}

ckn_rows ckn_block_rows(ckn_ctx *ctx, const ckn_layout *layout, int k, int sector)
{
    ckn_rows rows = {0, CKN_NEW(ctx, int, ckn_group_size(layout->by_sector, sector))};
    for (int i = 0; rows.orbits && i < ckn_group_size(layout->by_sector, sector); i++) {
        const int o = ckn_group_item(layout->by_sector, sector, i);
        if (is_reached(layout, o) && ckn_orbit_has(layout->lengths[o], layout->tail->length, k))
            rows.orbits[rows.count++] = o;
    }
    return rows;
}

int ckn_most_rank(const ckn_layout *layout, int sector, const int *frequencies, int count,
                  double rows)
{
    double least = rows;
    for (const ckn_rank_bound *bound = layout->bounds; bound < layout->bounds + CKN_RANK_BOUNDS;
         bound++) {
        double rank = 0;
        for (int i = 0; i < bound->count; i++) {
            const ckn_family_of_translates *family = &bound->families[i];
            if (family->sector != sector)
                continue;

            int present = frequencies ? 0 : family->classes;
            for (int a = 0; frequencies && a < count; a++)
                present += ckn_orbit_has(family->length, layout->tail->length, frequencies[a]);
            rank += (double)family->count * ckn_min(present, family->classes);
        }
        if (bound->families)
            least = fmin(least, rank);
    }
    return (int)least;
}

int ckn_largest_rank(const ckn_layout *layout)
{
    int largest = 0;
    for (int sector = 0; sector < layout->sectors; sector++) {
        double rows = 0;
        for (int i = 0; i < ckn_group_size(layout->by_sector, sector); i++)
            rows += is_reached(layout, ckn_group_item(layout->by_sector, sector, i));
        largest =
            ckn_max(largest, ckn_most_rank(layout, sector, NULL, 0, rows * layout->tail->stride));
    }
    return largest;
}

static int compare_translates(const void *first, const void *second)
{
    const ckn_translate *a = first;
    const ckn_translate *b = second;
    if (a->family != b->family)
        return a->family < b->family ? -1 : 1;
    return a->class - b->class;
}

ckn_rank_bound ckn_rank_bound_of(ckn_ctx *ctx, ckn_translate *features, int count)
{
    ckn_family_of_translates *families = CKN_NEW(ctx, ckn_family_of_translates, count);
    if (!families || !features)
        return (ckn_rank_bound){0};

    qsort(features, (size_t)count, sizeof *features, compare_translates);
    int kinds = 0;
    for (int first = 0, end = 0; first < count; first = end) {
        ckn_family_of_translates family = {features[first].length, features[first].sector, 0, 0};
        for (; end < count && features[end].family == features[first].family; end++)
            family.classes += end == first || features[end].class != features[end - 1].class;

        int kind = 0;
        while (kind < kinds &&
               (families[kind].length != family.length || families[kind].sector != family.sector ||
                families[kind].classes != family.classes))
            kind++;
        if (kind == kinds)
            families[kinds++] = family;
        families[kind].count++;
    }
    return (ckn_rank_bound){kinds, families};
}
