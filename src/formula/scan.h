/* The words of a formula. */
#ifndef CKN_FORMULA_SCAN_H
#define CKN_FORMULA_SCAN_H

#include "formula/tree.h"

typedef struct {
    ckn_ctx *ctx;
    const char *text;
    int at;    /* the next word's first character */
    int ended; /* where the last one ended */
} ckn_scanner;

/* A piece of the text. */
typedef struct {
    int start, size;
} ckn_span;

/* Fails for a character, or a habit from another language, that has no meaning in any place. */
ckn_scanner ckn_scan_start(ckn_ctx *ctx, const char *text);
/* Fails, and returns NULL. */
const ckn_node *ckn_scan_reject(const ckn_scanner *scanner, int place, const char *cause);

/* Each of these takes the next word only if it is what they look for. */
bool ckn_scan_symbol(ckn_scanner *scanner, const char *symbol);
bool ckn_scan_keyword(ckn_scanner *scanner, const char *keyword);
ckn_span ckn_scan_name(ckn_scanner *scanner); /* of size 0 when there is none */
const ckn_node *ckn_scan_number(ckn_scanner *scanner);

/* Whether a run of samples comes next, as in x(u..u+2). */
bool ckn_scan_sees_run(const ckn_scanner *scanner);
/* The name after the `for` of the bracket that is open; of size 0 when it has none. */
ckn_span ckn_scan_index(const ckn_scanner *scanner);
bool ckn_span_is(const ckn_scanner *scanner, ckn_span span, const char *word);

#endif
