/* The kernel from the window that its last non-linear layer sees. With independent samples, its
 * blocks are sums of one Gram matrix on the window's words, whatever the length. Their rows are the
 * orbits of the window's terms in the alphabet's orthonormal polynomials. */
#ifndef CKN_ROUTES_WINDOW_WINDOW_H
#define CKN_ROUTES_WINDOW_WINDOW_H

#include "blocks/layout.h"
#include "blocks/terms.h"

/* The samples that one layer's patch depends on, and how it reads the layer below. */
typedef struct ckn_level {
    ckn_layer layer;
    const struct ckn_level *below;
    int reads, words;
    int *positions;
    int *indices; /* of each sample among the positions, counted from 1 */
    int taps;     /* of the pooling below */
    int *tap_offsets;
    int *parts; /* [(word * patch size + p) * taps + t]: a word of the layer below, or a letter */
    int *opposite; /* each word with its signs changed; NULL unless the alphabet is symmetric */
} ckn_level;

typedef struct {
    const ckn_arch *arch;
    const ckn_alphabet *alphabet;
    ckn_gram_kind kind;
    ckn_tail tail;
    ckn_level sample;                 /* stands below the first layer, with the filter dirac */
    ckn_level levels[CKN_MAX_LAYERS]; /* up to tail.first */

    ckn_layout layout;
    ckn_term_orbits orbits;
    ckn_groups members; /* the words, by orbit */
    int *orbit_of;
    int *steps; /* by which each word's term is its orbit's leader moved */
} ckn_window;

/* How many samples the window has, or one more than a table can hold. */
int ckn_window_reads(ckn_ctx *ctx, const ckn_arch *arch, const ckn_alphabet *alphabet);
/* Fails, and names the layer, when the window has too many words. */
const ckn_window *ckn_window_of(ckn_ctx *ctx, const ckn_arch *arch, const ckn_alphabet *alphabet,
                                ckn_gram_kind kind);

static inline const ckn_level *ckn_window_top(const ckn_window *window)
{
    return &window->levels[window->tail.first];
}

#endif
