/* What the parser's two files share. A node is NULL once the context has failed. */
#ifndef CKN_FORMULA_PARSER_H
#define CKN_FORMULA_PARSER_H

#include "formula/scan.h"

typedef struct {
    ckn_scanner scanner;
    ckn_formula *formula;
    int depth;
    int bound; /* the slots under this one are in use */
    ckn_span indices[CKN_SLOTS];
} ckn_parser;

typedef struct {
    int count;
    ckn_operand *items;
} ckn_operand_list;

/* parse.c */
const ckn_node *ckn_parse_expression(ckn_parser *p);
void ckn_parse_expect(ckn_parser *p, const char *symbol);
/* These two fail. */
const ckn_node *ckn_parse_reject(const ckn_parser *p, int place, const char *cause);
const ckn_node *ckn_parse_unexpected(const ckn_parser *p);

/* These two make a node of all that was read since `start`. */
const ckn_node *ckn_parse_finish(const ckn_parser *p, int start, ckn_node node);
const ckn_node *ckn_parse_pair(const ckn_parser *p, int start, const ckn_node *a,
                               ckn_operation join, const ckn_node *b);
void ckn_parse_append(const ckn_parser *p, ckn_operand_list *list, ckn_operation join,
                      const ckn_node *node);

/* parse_call.c */
bool ckn_is_function_name(const ckn_parser *p, ckn_span name);
/* Reads what follows such a name, up to its closing bracket. */
const ckn_node *ckn_parse_call(ckn_parser *p, ckn_span name);
const ckn_node *ckn_parse_over_circle(const ckn_parser *p, int start, ckn_node loop,
                                      const ckn_node *body);
/* Takes the bracket after an x, and returns the one that must close it. */
const char *ckn_parse_open_position(ckn_parser *p);
const ckn_node *ckn_parse_sample(const ckn_parser *p, int start, const ckn_node *position);

#endif
