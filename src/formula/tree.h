/* A formula as a tree. */
#ifndef CKN_FORMULA_TREE_H
#define CKN_FORMULA_TREE_H

#include "base/alphabet.h"

#include <cknlab/formula.h>

enum {
    CKN_FORMULA_BYTES = 1 << 20,
    CKN_FORMULA_DEPTH = 100, /* of brackets, signs and powers */
    CKN_GRID_SLOTS = 4,      /* u1 to u4; each `for` takes the next slot */
    CKN_FREE_U = 0, /* a formula in samples has no grid, and sums over the u of this slot */
    CKN_SLOTS = CKN_GRID_SLOTS + 8
};

typedef enum {
    /* of two operands */
    CKN_OP_ADD,
    CKN_OP_SUBTRACT,
    CKN_OP_MULTIPLY,
    CKN_OP_DIVIDE,
    CKN_OP_POWER,
    CKN_OP_MIN,
    CKN_OP_MAX,
    CKN_OP_MOD,
    CKN_OP_DIST,
    CKN_OP_ATAN2,
    CKN_OP_AND,
    CKN_OP_OR,
    CKN_OP_LESS,
    CKN_OP_AT_MOST,
    CKN_OP_GREATER,
    CKN_OP_AT_LEAST,
    CKN_OP_EQUAL,
    CKN_OP_UNEQUAL,
    /* of one */
    CKN_OP_NEGATE,
    CKN_OP_ABS,
    CKN_OP_RELU,
    CKN_OP_SIGN,
    CKN_OP_FLOOR,
    CKN_OP_CEIL,
    CKN_OP_ROUND, /* halves go away from 0 */
    CKN_OP_RINT,  /* halves go up */
    CKN_OP_SQRT,
    CKN_OP_EXP,
    CKN_OP_LOG,
    CKN_OP_LOG2,
    CKN_OP_LOG10,
    CKN_OP_SIN,
    CKN_OP_COS,
    CKN_OP_TAN,
    CKN_OP_ASIN,
    CKN_OP_ACOS,
    CKN_OP_ATAN,
    CKN_OP_SINH,
    CKN_OP_COSH,
    CKN_OP_TANH,
    CKN_OP_ASINH,
    CKN_OP_ACOSH,
    CKN_OP_ATANH
} ckn_operation;

typedef enum {
    CKN_NODE_NUMBER,
    CKN_NODE_PI,
    CKN_NODE_VARIABLE,
    CKN_NODE_SAMPLE,  /* x(operand) */
    CKN_NODE_CALL,    /* operation(operand) */
    CKN_NODE_FOLD,    /* the first operand, joined to each of the others in turn */
    CKN_NODE_COMPARE, /* 1 when every operand stands in its join's relation to the one before */
    CKN_NODE_CHOICE,  /* condition, then, otherwise */
    CKN_NODE_FOR      /* body, from, to: the operation over the values of an index */
} ckn_node_kind;

typedef struct ckn_node ckn_node;

typedef struct {
    ckn_operation join;
    const ckn_node *node;
} ckn_operand;

struct ckn_node {
    ckn_node_kind kind;
    ckn_operation operation;
    int count;
    const ckn_operand *operands;

    int slot;          /* of a variable, or of the index that a `for` binds */
    bool mean, circle; /* a `for` divides by its count; it runs over the whole circle */
    double value, error;
    const fmpq *exact; /* of a number */

    unsigned slots;  /* a bit for each variable that is free in it */
    bool reads;      /* it holds a sample */
    int start, stop; /* its place in the text */
};

typedef struct {
    const char *text;
    const char *understood; /* with the sum over a free u written out */
    const ckn_node *root;
    int n;
    int order;  /* of its grid; 0 for a formula in samples */
    bool loops; /* it has a `for` */
} ckn_formula;

/* Order 0 asks for a formula in samples. NULL on failure. */
const ckn_formula *ckn_formula_parse(ckn_ctx *ctx, const char *text, int n, int order);
/* Fails with the cause, and shows the formula with a mark under the place. */
void ckn_formula_reject(ckn_ctx *ctx, const char *text, int place, ckn_status status,
                        const char *cause);
/* Fails for a summand that reads samples and lacks u, beside one that is summed over u. */
void ckn_reject_stray_summand(ckn_ctx *ctx, const ckn_formula *formula);

/* Copies the node and its operands, and derives what it uses. NULL on failure. */
const ckn_node *ckn_node_new(ckn_ctx *ctx, ckn_node node);
/* For a whole number of at most 53 bits. */
const ckn_node *ckn_node_integer(ckn_ctx *ctx, double value);
/* It has the place of b in the text. */
const ckn_node *ckn_node_pair(ckn_ctx *ctx, const ckn_node *a, ckn_operation join,
                              const ckn_node *b);
/* The node with each free variable replaced: that of `slot` by `index`, and the others by their
 * whole values. NULL on failure. */
const ckn_node *ckn_node_substituted(ckn_ctx *ctx, const ckn_node *node,
                                     const double variables[CKN_SLOTS], int slot,
                                     const ckn_node *index);

static inline const ckn_node *ckn_child(const ckn_node *node, int index)
{
    return node->operands[index].node;
}

/* Its operands are joined by + and -, or by * and /. */
bool ckn_node_is_sum(const ckn_node *node);
bool ckn_node_is_product(const ckn_node *node);

/* Whether a comparison holds, given the sign of its left side less its right. */
bool ckn_relation_holds(ckn_operation relation, int sign);
/* An operation from CKN_OP_SIGN on, in float64. */
double ckn_function_value(ckn_operation operation, double a);

/* True when moving the variable moves every sample that the node reads, and changes nothing else.
 */
bool ckn_node_moves_with(const ckn_node *node, int slot, int n);
/* True when the formula's form proves that moving all its positions together keeps its value. */
bool ckn_formula_is_invariant(const ckn_formula *formula);

#endif
