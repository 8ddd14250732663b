/* The kernel from its Gram matrix on all signals over an alphabet. The rows of its blocks are the
 * orbits of signals, and a function's values enter times the roots of their probabilities. */
#ifndef CKN_ROUTES_ENUMERATION_ENUMERATION_H
#define CKN_ROUTES_ENUMERATION_ENUMERATION_H

#include "base/alphabet.h"
#include "blocks/blocks.h"

typedef struct {
    const ckn_arch *arch;
    const ckn_alphabet *alphabet;
    ckn_gram_kind kind;
    ckn_tail tail;
    ckn_signals signals;
    ckn_mat root_probabilities; /* a row */
    ckn_orbits orbits;
    ckn_layout layout;
} ckn_enumeration;

/* Fails when the signals are too many. */
const ckn_enumeration *ckn_enumeration_of(ckn_ctx *ctx, const ckn_arch *arch,
                                          const ckn_alphabet *alphabet, ckn_gram_kind kind);
const ckn_blocks *ckn_enumeration_blocks(ckn_ctx *ctx, const ckn_enumeration *enumeration);

#endif
