/* A formula in samples as a sum of parts that each read only a few. */
#ifndef CKN_FORMULA_PARTS_H
#define CKN_FORMULA_PARTS_H

#include "formula/evaluate.h"

/* A part's table has a value for each word over its positions. */
enum { CKN_MAX_WORDS = 8192, CKN_MAX_READS = 13 };

/* weight * body, or its sum over an index that runs around the circle and moves the body with it.
 */
typedef struct {
    const ckn_node *weight, *body; /* only the body reads samples */
    double variables[CKN_SLOTS];   /* with that index at 0 */
    int repeat;                    /* its slot; negative when there is none */
    int reads;
    int positions[CKN_MAX_READS];
} ckn_part;

typedef struct {
    int count;
    ckn_part *items;
} ckn_parts;

/* The most samples whose words over so many letters fit in a table. */
int ckn_most_reads(int letters);
/* Fails, and shows the part, when one reads more. Real signals have 0 letters. */
ckn_parts ckn_formula_parts(ckn_ctx *ctx, const ckn_formula *formula, int letters);
/* A part's body as the user wrote it, in quotes, for a message. */
const char *ckn_part_text(ckn_ctx *ctx, const ckn_formula *formula, const ckn_node *body);

/* Where to evaluate a part. Its weight has one value, or one for each position of the index. */
ckn_points ckn_weight_points(const ckn_part *part);
ckn_points ckn_body_points(const ckn_part *part, const ckn_alphabet *alphabet);

#endif
