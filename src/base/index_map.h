/* A hash table that numbers its keys from 0, in the order in which they come. It grows in the scope
 * that made it. */
#ifndef CKN_BASE_INDEX_MAP_H
#define CKN_BASE_INDEX_MAP_H

#include "base/context.h"

#include <stdint.h>

typedef struct {
    int count, capacity;
    uint64_t *keys;
    int *slots; /* twice the capacity, of indices counted from 1 */
} ckn_index_map;

ckn_index_map ckn_index_map_new(ckn_ctx *ctx);
/* The key's index, which for a new key is the count before the call; negative on failure. */
int ckn_index_enter(ckn_ctx *ctx, ckn_index_map *map, uint64_t key);
/* Negative for a key that is not there. */
int ckn_index_find(const ckn_index_map *map, uint64_t key);
void ckn_index_clear(ckn_index_map *map);

/* Spreads every bit over the upper ones. */
static inline uint64_t ckn_hash_mix(uint64_t key)
{
    const uint64_t golden = 0x9e3779b97f4a7c15;
    return (key ^ key >> 29) * golden;
}

static inline uint64_t ckn_pair_key(int first, int second)
{
    return (uint64_t)first << 32 | (uint64_t)second;
}

#endif
