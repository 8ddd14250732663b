/* The explorer: a page on the loopback address whose questions are command lines.
 * docs/explorer.md states its guards and limits. */
#ifndef CKN_EXPLORER_EXPLORER_H
#define CKN_EXPLORER_EXPLORER_H

#include "lessons/lessons.h"

/* The front end, which knows the commands. Several threads call it at once, each with a context of
 * its own. */
typedef struct {
    /* Fails for a command that would read or write a file. With `whole_json`, the outcome has all
     * that the command prints as JSON, and no text. */
    ckn_outcome (*run)(ckn_ctx *ctx, ckn_words command, bool whole_json);
    /* The page of the built-in course. */
    ckn_bytes (*course)(ckn_ctx *ctx);
} ckn_explorer_host;

typedef struct ckn_explorer ckn_explorer;

/* Starts to serve, on a free port for 0. When the context frees the explorer, that cancels what is
 * running and waits for it. NULL on failure, as in a build without libmicrohttpd. */
ckn_explorer *ckn_explorer_start(ckn_ctx *ctx, ckn_explorer_host host, int port);
/* The page's address, which opens it on the command unless that has no words. Other users can read
 * a program's arguments, so the address for a browser's holds no token and works only once. */
const char *ckn_explorer_address(ckn_ctx *ctx, const ckn_explorer *explorer, ckn_words command,
                                 bool for_arguments);
/* Waits a moment, and cancels the work that is overdue or that nobody waits for. Call it in a loop.
 */
void ckn_explorer_watch(ckn_explorer *explorer);

#endif
