/* The explorer: a page on the loopback address whose questions are command lines. The server
 * computes nothing, and hands each question to a process of its own. docs/explorer.md states the
 * guards and limits. */
#ifndef CKN_EXPLORER_EXPLORER_H
#define CKN_EXPLORER_EXPLORER_H

#include "lessons/lessons.h"

#include <sys/types.h>

typedef struct ckn_explorer ckn_explorer;

/* Starts to serve, on a free port for 0. With `arguments`, this program calls ckn_explorer_answer.
 * The caller reaps those processes, which end when the context frees the explorer. NULL on
 * failure. */
ckn_explorer *ckn_explorer_start(ckn_ctx *ctx, char *const *arguments, int port);
/* The page's address, which opens it on the command unless that has no words. Other users can read
 * a program's arguments, so the address for a browser's holds no token and works only once. */
const char *ckn_explorer_address(ckn_ctx *ctx, const ckn_explorer *explorer, ckn_words command,
                                 bool for_arguments);

/* The front end, which knows the commands. */
typedef struct {
    /* Fails for a command that would read or write a file. */
    ckn_outcome (*run)(ckn_ctx *ctx, ckn_words command);
    /* The page of the built-in course. */
    ckn_bytes (*course)(ckn_ctx *ctx);
} ckn_explorer_host;

/* All that a question's process does. The server is at its standard input. */
void ckn_explorer_answer(ckn_ctx *ctx, ckn_explorer_host host);

/* Starts a program in a session of its own, with no signal ignored and its output discarded. With
 * an `input` of -1 it has none, and its errors are discarded too. Returns 0 on failure. */
pid_t ckn_spawn(const char *program, char *const *arguments, int input);

#endif
