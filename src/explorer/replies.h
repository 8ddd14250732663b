/* What a question's process says to the page. Nothing here knows HTTP. */
#ifndef CKN_EXPLORER_REPLIES_H
#define CKN_EXPLORER_REPLIES_H

#include "explorer/cases.h"
#include "explorer/explorer.h"

#define CKN_QUESTION_BYTES 1e9

typedef struct {
    const char *type; /* as Content-Type gives it */
    ckn_bytes body;
    bool refuses; /* the body has a message, its place in the formula, and the case at fault */
} ckn_reply;

/* What the process has computed, and need not compute again. */
typedef struct {
    const json_t *asked;
    ckn_cases cases;
    const char *course;
} ckn_answered;

/* The request is a JSON object with one of these:
 * - `cases`, a list with a `name`, a `command` of words and perhaps the names of its `panels`, for
 *   each architecture. `room` is the width for the pictures in pixels. `save` asks for svg, png or
 *   pdf, of an optional `size`, or for csv or json, in place of the answer for the page.
 * - `filters`, a list of layers, for a picture of each one's filter on signals of `length`.
 * - `course`, for the course's page. */
ckn_reply ckn_explorer_reply(ckn_ctx *ctx, ckn_explorer_host host, ckn_answered *answered,
                             ckn_bytes request);

/* The file of the page that has this name, or no bytes. */
ckn_bytes ckn_page_file(const char *name);

#endif
