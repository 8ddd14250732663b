/* The parts of a formula, while they are collected. */
#ifndef CKN_FORMULA_PART_LIST_H
#define CKN_FORMULA_PART_LIST_H

#include "formula/parts.h"

typedef struct {
    ckn_ctx *ctx;
    const ckn_formula *formula;
    const ckn_node *one;
    int letters, most_reads;
    ckn_parts parts;
    int capacity;
    double entries, steps; /* that their tables will take */
} ckn_part_list;

/* An empty list for the same formula and letters. */
ckn_part_list ckn_part_list_like(ckn_part_list list);
/* True when the body reads few enough samples for one part. */
bool ckn_is_local(const ckn_part_list *list, const ckn_node *body, ckn_part part);
/* Fails, and says that it reads more. */
void ckn_reject_part(const ckn_part_list *list, const ckn_node *body);
/* Adds the part with this body, and finds the positions that it reads. */
void ckn_add_part(ckn_part_list *list, const ckn_node *body, ckn_part part);
void ckn_add_products(ckn_part_list *list, const ckn_part *a, const ckn_part *b);

#endif
