/* Every block's modes, as one list of eigenvalues. */
#ifndef CKN_ASK_SPECTRUM_H
#define CKN_ASK_SPECTRUM_H

#include "solve/problem.h"

/* By the first route that fits. It leaves nothing but the spectrum; NULL on failure. */
const ckn_spectrum *ckn_ask_spectrum(ckn_ctx *ctx, ckn_question question);

#endif
