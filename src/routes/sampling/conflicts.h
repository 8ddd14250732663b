/* Values that no member of any of our spaces takes, whatever its norm. */
#ifndef CKN_ROUTES_SAMPLING_CONFLICTS_H
#define CKN_ROUTES_SAMPLING_CONFLICTS_H

#include "routes/sampling/sample.h"

/* Every member is 0 on the zero signal, and is a function. NULL where the values allow for both. */
const char *ckn_why_no_member_fits(ckn_ctx *ctx, ckn_sample sample);

#endif
