/* Where something stands in a lesson, for messages. */
#ifndef CKN_LESSONS_PLACE_H
#define CKN_LESSONS_PLACE_H

#include "base/text.h"

typedef struct {
    const char *file;
    int line;
} ckn_place;

void ckn_fail_at(ckn_ctx *ctx, ckn_place place, const char *format, ...) CKN_PRINTF(3, 4);
/* Puts the place and the sliders' settings before the context's error, if it has one. */
void ckn_locate_error(ckn_ctx *ctx, ckn_place place, const char *settings);
/* With its last slash; "" for the current one. */
const char *ckn_folder_of(ckn_ctx *ctx, ckn_place place);

#endif
