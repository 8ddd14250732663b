/* The parts of `cknlab norm`. */
#ifndef CKN_CLI_NORM_H
#define CKN_CLI_NORM_H

#include "cli/cli.h"

typedef struct {
    const ckn_arch *arch;
    int order;      /* 0 for a function */
    ckn_mat values; /* the weights, or the function's values */
    ckn_norm norm;
} cli_norm_case;

json_t *cli_norm_json(ckn_ctx *ctx, const cli_norm_case *c);
void cli_norm_say(cli *run, const cli_norm_case *c);
void cli_norm_draw(cli *run, const cli_norm_case *c);
/* The squared norm, to the digits that can be trusted but at most so many. */
const char *cli_norm_value(ckn_ctx *ctx, const ckn_norm *norm, int most_digits);

#endif
