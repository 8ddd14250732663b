/* Building JSON with Jansson. */
#ifndef CKN_REPORT_JSON_H
#define CKN_REPORT_JSON_H

#include "base/context.h"
#include <cknlab/io.h>
#include <cknlab/kernel.h>
#include <jansson.h>

/* Hands the value to the context. NULL on failure. */
json_t *ckn_json_adopt(ckn_ctx *ctx, json_t *value);
/* Takes over the value; NULL becomes null. */
void ckn_json_set(json_t *object, const char *key, json_t *value);
/* null unless it is finite */
json_t *ckn_json_real(double value);
/* null unless a double holds it */
json_t *ckn_json_power_of_ten(double exponent);
/* Sets the key to the power, and log10_KEY to the exponent. */
void ckn_json_set_power(ckn_ctx *ctx, json_t *object, const char *key, double exponent);
json_t *ckn_json_row(ckn_mat values);
/* An array with a row for each run of its last axis. */
ckn_mat ckn_array_rows(ckn_array array);
/* Those rows, grouped by each axis before it in turn. */
json_t *ckn_json_array(ckn_ctx *ctx, ckn_array array);
/* A list with an object for each row; the keys have blanks between them. */
json_t *ckn_json_records(ckn_ctx *ctx, ckn_mat rows, const char *keys);
json_t *ckn_json_layers(ckn_ctx *ctx, const ckn_arch *arch);
/* Adds the version and, where the object lacks them, the architecture's length and layers. */
void ckn_json_sign(ckn_ctx *ctx, json_t *object, const ckn_arch *arch);

#endif
