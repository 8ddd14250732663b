/* Stand-ins with moderate parameters. They have at least the same ranks, and show them above
 * rounding level unless depth hides them. Each returns what it is given when nothing is extreme. */
#ifndef CKN_BLOCKS_MODERATE_H
#define CKN_BLOCKS_MODERATE_H

#include "base/alphabet.h"
#include "blocks/tail.h"

/* Replaces the core's extreme widths, taps and coefficients. */
const ckn_arch *ckn_moderate_arch(ckn_ctx *ctx, const ckn_arch *arch, const ckn_tail *tail);
/* A symmetric alphabet stays symmetric. */
const ckn_alphabet *ckn_moderate_alphabet(ckn_ctx *ctx, const ckn_alphabet *given);

#endif
