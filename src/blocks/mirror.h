/* Real blocks at every frequency. Where reversing the signals leaves the kernel as it is, reversal
 * takes frequency k to -k and conjugation takes it back. In a basis that the two together fix, a
 * Gram matrix is real, and its eigenvectors cost a third as much. */
#ifndef CKN_BLOCKS_MIRROR_H
#define CKN_BLOCKS_MIRROR_H

#include "base/complex_linalg.h"
#include "blocks/layout.h"

/* Reversal takes an orbit's leader to that of `orbit`, moved so many steps. The two orbits have the
 * same steps. */
typedef struct {
    int orbit, steps;
} ckn_mirror_image;

/* The even part of an entry and its image's, plus i times the odd part. */
static inline double complex ckn_even_and_odd(double entry, double image)
{
    return (entry + image) / 2 + (entry - image) / 2 * (double complex)I;
}

/* ckn_ceigen_of for the Gram matrix on these rows of frequency k. Each eigenvector is its own
 * conjugated image, so its products with other such vectors are real. */
ckn_csvd ckn_mirrored_eigen(ckn_ctx *ctx, const ckn_layout *layout, const ckn_mirror_image *images,
                            ckn_rows rows, int k, ckn_cmat gram);

#endif
