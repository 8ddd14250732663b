#include "base/index_map.h"

#include <string.h>

/* The slot that holds the key, or the free one where it belongs. */
static int *slot_of(const ckn_index_map *map, uint64_t key)
{
    const uint64_t mask = 2 * (uint64_t)map->capacity - 1;
    uint64_t at = (ckn_hash_mix(key) >> 32) & mask;
    while (map->slots[at] > 0 && map->keys[map->slots[at] - 1] != key)
        at = (at + 1) & mask;
    return &map->slots[at];
}

ckn_index_map ckn_index_map_new(ckn_ctx *ctx)
{
    enum { FIRST_CAPACITY = 64 }; /* a power of two */
    return (ckn_index_map){.capacity = FIRST_CAPACITY,
                           .keys = CKN_NEW(ctx, uint64_t, FIRST_CAPACITY),
                           .slots = CKN_NEW(ctx, int, 2 * FIRST_CAPACITY)};
}

static bool grow(ckn_ctx *ctx, ckn_index_map *map)
{
    const size_t capacity = (size_t)ckn_count(ctx, 2.0 * map->capacity);
    map->keys = ckn_grow(ctx, map->keys, capacity * sizeof *map->keys);
    map->slots = ckn_grow(ctx, map->slots, 2 * capacity * sizeof *map->slots);
    if (!map->slots)
        return false;

    map->capacity = (int)capacity;
    memset(map->slots, 0, 2 * capacity * sizeof *map->slots);
    for (int i = 0; i < map->count; i++)
        *slot_of(map, map->keys[i]) = i + 1;
    return true;
}

int ckn_index_enter(ckn_ctx *ctx, ckn_index_map *map, uint64_t key)
{
    if (!map->slots || (map->count == map->capacity && !grow(ctx, map)))
        return -1;

    int *slot = slot_of(map, key);
    if (*slot == 0) {
        map->keys[map->count] = key;
        *slot = ++map->count;
    }
    return *slot - 1;
}

int ckn_index_find(const ckn_index_map *map, uint64_t key)
{
    return map->slots ? *slot_of(map, key) - 1 : -1;
}

/* The newest key goes first, so that every older one can still be found. */
void ckn_index_clear(ckn_index_map *map)
{
    for (; map->slots && map->count > 0; map->count--)
        *slot_of(map, map->keys[map->count - 1]) = 0;
}
