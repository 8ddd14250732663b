/* How translation splits a kernel into blocks, whatever the arithmetic.
 *
 * A function has a coefficient for each orbit and each frequency k of the tail's input. It is in
 * the space when those equal conj(gain_k) C_k x, and its squared norm is the least |x|^2. The
 * frequencies that a stride aliases share one x and form a block. Orbits that no feature joins
 * form separate sectors, as even and odd ones do where K(-x, -y) = K(x, y). */
#ifndef CKN_BLOCKS_LAYOUT_H
#define CKN_BLOCKS_LAYOUT_H

#include "blocks/orbits.h"
#include "blocks/tail.h"

/* Features that are translates of each other: they add at most 1 to the rank at each frequency that
 * their orbit has, and at most `classes` to that of a block. */
typedef struct {
    int length, sector;
    int classes; /* their different shifts, modulo the tail's stride */
    int count;   /* of such families */
} ckn_family_of_translates;

/* A proof by structure that a rank is no larger. Without families it bounds nothing. */
typedef struct {
    int count;
    const ckn_family_of_translates *families;
} ckn_rank_bound;

/* Group g has the items sorted[starts[g] ... starts[g + 1] - 1], in rising order. */
typedef struct {
    const int *sorted, *starts;
} ckn_groups;

ckn_groups ckn_groups_of(ckn_ctx *ctx, int items, int groups, const int *group_of);

static inline int ckn_group_size(ckn_groups groups, int group)
{
    return groups.starts[group + 1] - groups.starts[group];
}

static inline int ckn_group_item(ckn_groups groups, int group, int index)
{
    return groups.sorted[groups.starts[group] + index];
}

/* For union-find: the item that stands for this one's group. */
static inline int ckn_root_of(int *parents, int item)
{
    for (; parents[item] != item; item = parents[item])
        parents[item] = parents[parents[item]];
    return item;
}

enum { CKN_PARITIES = 2, CKN_RANK_BOUNDS = 2 };

typedef struct {
    const ckn_tail *tail;
    int orbits, sectors;
    const int *lengths;
    const struct ckn_term_orbits *terms; /* what the orbits are, where they are terms; else NULL */
    const struct ckn_columns *columns;   /* what those of a factor are, where they are channels */
    const int *sector_of;
    ckn_groups by_sector;
    const bool *reached; /* the orbits whose rows are not negligible; NULL for all */
    bool reach_proven;   /* the other rows are exactly 0 */
    bool orbits_omitted; /* some negligible rows are not even among the orbits */
    ckn_rank_bound bounds[CKN_RANK_BOUNDS];
} ckn_layout;

/* Every layout needs its sectors. Without `sector_of`, all orbits are in the first. */
void ckn_layout_split(ckn_ctx *ctx, ckn_layout *layout, int sectors, const int *sector_of);
/* The most orbits that a sector has. */
int ckn_largest_sector(const ckn_layout *layout);

typedef struct {
    int j, sector;
    int twins; /* 2 when the block of -j is another one, which mirrors it */
} ckn_block_id;

/* The blocks up to the middle frequency. Those of j = 0 come first. */
int ckn_block_count(const ckn_layout *layout);
ckn_block_id ckn_block_at(const ckn_layout *layout, int index);

typedef struct {
    int count;
    int *orbits;
} ckn_rows;

/* The sector's reached orbits that have this frequency. */
ckn_rows ckn_block_rows(ckn_ctx *ctx, const ckn_layout *layout, int k, int sector);
/* The most rank that structure allows these frequencies together, if they have so many rows. NULL
 * stands for those of any block. */
int ckn_most_rank(const ckn_layout *layout, int sector, const int *frequencies, int count,
                  double rows);
/* A bound on the rank of every block. */
int ckn_largest_rank(const ckn_layout *layout);

/* A feature, by its family and its class within that. */
typedef struct {
    long family;
    int class, length, sector;
} ckn_translate;

/* The list is sorted in place. */
ckn_rank_bound ckn_rank_bound_of(ckn_ctx *ctx, ckn_translate *features, int count);

#endif
