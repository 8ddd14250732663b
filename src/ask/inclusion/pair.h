/* Two kernels in common blocks.
 *
 * Both commute with the shifts by the least common multiple of their total strides. The rows of a
 * common block are orbits of terms under those shifts, at one frequency. Orbits that a sector of
 * either kernel joins form a group, and each group has its own blocks. */
#ifndef CKN_ASK_INCLUSION_PAIR_H
#define CKN_ASK_INCLUSION_PAIR_H

#include "solve/problem.h"

enum { CKN_FIRST, CKN_SECOND, CKN_SIDES };

/* What the layers alone prove of one space against the other. */
typedef enum {
    CKN_NOT_NESTED,
    CKN_CORE_NESTED, /* it lies in the other wherever that one's tail has no zero */
    CKN_NESTED
} ckn_nesting;

typedef struct {
    const ckn_problem *problem;
    const ckn_ball_blocks *balls; /* NULL in float64 */
    ckn_nesting nesting;
    double rank_bits; /* in balls, a remainder that has fallen so far is believed to be 0 */

    /* ckn_pair_of fills in the rest. */
    const ckn_layout *layout;
    int steps;              /* of its own, in one common step */
    ckn_term_place *places; /* [orbit * steps + t]: of the orbit's leader, moved t steps */
    ckn_layout sectors;     /* its sectors as the items, split by group */
} ckn_side;

typedef struct {
    ckn_side sides[CKN_SIDES];
    int period; /* the number of common shifts */
    ckn_term_orbits orbits;
    ckn_layout groups; /* the orbits, split by group */
    int *row_of;       /* each orbit's index within its group */
} ckn_pair;

/* Whether the first space is sure to lie in the second, for kernels of one kind. */
ckn_nesting ckn_nesting_of(const ckn_problem *inner, const ckn_problem *outer);
ckn_pair ckn_pair_of(ckn_ctx *ctx, const ckn_side sides[CKN_SIDES]);

/* One space within a common block, by functions that are orthonormal in its own norm. */
typedef struct {
    int rank;
    ckn_cmat basis;    /* a function a row; in float64 they are orthonormal in the mean too */
    double *log_sizes; /* by which each row is to be multiplied */
    double log_largest, log_smallest;
    acb_ptr balls;    /* the rows times their sizes; NULL in float64 */
    double log_noise; /* in float64, the error of that matrix */
    double tilt;      /* and the angle by which its range may be off */
    bool *used;       /* for each row */
    bool resolved;    /* the rank is known, and the basis is accurate */
    bool proven;      /* structure allows no larger rank */
    bool has_zero;    /* the tail stops one of its frequencies */
} ckn_span;

typedef struct {
    int frequency, rows;
    const int *orbits; /* of the rows */
    ckn_span spans[CKN_SIDES];
    int least_shared;       /* structure proves that the intersection has at least this dimension */
    bool inside[CKN_SIDES]; /* it proves that this space lies in the other, whatever its rank */
    bool proportional;      /* only the tails' gains differ, so all functions have one ratio */
} ckn_common_block;

ckn_common_block ckn_common_block_of(ckn_ctx *ctx, const ckn_pair *pair, int frequency, int group);

#endif
