#include "routes/products/sectors.h"

/* Rows that stand alone share a sector, since a block has its overhead. */
enum { PACKED_ROWS = 16 };

int ckn_connected_sectors(ckn_ctx *ctx, const ckn_channel_set *set, int orbits, int *sector_of)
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
