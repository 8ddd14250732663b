/* Products of one factor at each of a few positions, and their orbits under translation. A factor's
 * label is the degree of an orthonormal polynomial, or any other number that names it. */
#ifndef CKN_BLOCKS_TERMS_H
#define CKN_BLOCKS_TERMS_H

#include "base/index_map.h"
#include "formula/parts.h"

enum { CKN_TERM_LABELS = 1 << 15, CKN_TERM_FACTORS = 16 };

/* Without factors it is the constant. */
typedef struct {
    int count;
    int factors[CKN_TERM_FACTORS]; /* position * CKN_TERM_LABELS + label, rising */
} ckn_term;

static inline int ckn_term_position(const ckn_term *term, int i)
{
    return term->factors[i] / CKN_TERM_LABELS;
}

static inline int ckn_term_label(const ckn_term *term, int i)
{
    return term->factors[i] % CKN_TERM_LABELS;
}

void ckn_term_multiply(ckn_term *term, int position, int label);
/* The word's letters are the degrees at these positions. */
ckn_term ckn_term_of_word(int word, int letters, int reads, const int *positions);
ckn_term ckn_term_moved(ckn_term term, int shift, int n);
int ckn_term_degree(const ckn_term *term);
/* The length of the shortest arc that holds its positions, and where that starts. */
int ckn_term_span(const ckn_term *term, int n, int *start);
/* Such as "x[u] p2(x[u+3])". Where translation moves in steps of 2, "x[2u+1]". */
const char *ckn_term_name(ckn_ctx *ctx, ckn_term term, int n, int step);

/* The orbits under translation by `step` that have been met so far. */
typedef struct ckn_term_orbits {
    int n, step;
    int count;
    ckn_term *leaders;
    int *lengths; /* in steps */
    ckn_index_map index;
} ckn_term_orbits;

/* A term is its orbit's leader, moved so many steps. */
typedef struct {
    int orbit, steps;
} ckn_term_place;

ckn_term_orbits ckn_term_orbits_new(ckn_ctx *ctx, int n, int step);
/* Adds the orbit if it is new. */
ckn_term_place ckn_term_enter(ckn_ctx *ctx, ckn_term_orbits *orbits, ckn_term term);
/* The orbit is negative if it is not there. */
ckn_term_place ckn_term_locate(const ckn_term_orbits *orbits, ckn_term term);
/* Negative when no orbit has this leader. */
int ckn_term_find(const ckn_term_orbits *orbits, const ckn_term *leader);
/* Sets the sector of each orbit, which on a symmetric alphabet is the parity of its degree, and
 * returns the number of sectors. */
int ckn_parity_sectors(const ckn_alphabet *alphabet, const ckn_term_orbits *orbits, int *sector_of);

#endif
