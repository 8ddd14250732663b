#include "formula/tree.h"

#include <math.h>

void ckn_formula_reject(ckn_ctx *ctx, const char *text, int place, ckn_status status,
                        const char *cause)
{
    enum { CONTEXT = 36 };
    const int start = ckn_max(0, place - CONTEXT);
    ckn_set_error_place(ctx, place + 1);
    ckn_fail(ctx, status, "%s at character %d: %s\n  %.*s\n  %*s^",
             status == CKN_ERR_INPUT ? "bad formula" : "in the formula", place + 1, cause,
             2 * CONTEXT, text + start, place - start, "");
}

const ckn_node *ckn_node_new(ckn_ctx *ctx, ckn_node node)
{
    ckn_operand *operands = CKN_NEW(ctx, ckn_operand, node.count);
    ckn_node *copy = CKN_NEW(ctx, ckn_node, 1);
    if (!copy)
        return NULL;

    node.slots = node.kind == CKN_NODE_VARIABLE ? 1U << node.slot : 0;
    node.reads = node.kind == CKN_NODE_SAMPLE;
    for (int i = 0; i < node.count; i++) {
        const ckn_node *child = node.operands[i].node;
        const unsigned bound = node.kind == CKN_NODE_FOR && i == 0 ? 1U << node.slot : 0;
        operands[i] = node.operands[i];
        node.slots |= child->slots & ~bound;
        node.reads |= child->reads;
    }
    node.operands = operands;
    *copy = node;
    return copy;
}

const ckn_node *ckn_node_integer(ckn_ctx *ctx, double value)
{
    fmpq *exact = ckn_rationals(ctx, 1);
    if (exact)
        ckn_rational_of_double(exact, value);
    return ckn_node_new(ctx, (ckn_node){.kind = CKN_NODE_NUMBER, .value = value, .exact = exact});
}

const ckn_node *ckn_node_pair(ckn_ctx *ctx, const ckn_node *a, ckn_operation join,
                              const ckn_node *b)
{
    if (!ckn_ok(ctx))
        return NULL;
    const ckn_operand both[] = {{.node = a}, {join, b}};
    return ckn_node_new(ctx, (ckn_node){.kind = CKN_NODE_FOLD,
                                        .count = 2,
                                        .operands = both,
                                        .start = b->start,
                                        .stop = b->stop});
}

static const ckn_node *substitute(ckn_ctx *ctx, const ckn_node *node, unsigned free_slots,
                                  const double variables[CKN_SLOTS], int slot,
                                  const ckn_node *index)
{
    if (!(node->slots & free_slots))
        return node;
    if (node->kind == CKN_NODE_VARIABLE)
        return node->slot == slot ? index : ckn_node_integer(ctx, variables[node->slot]);

    ckn_operand *operands = CKN_NEW(ctx, ckn_operand, node->count);
    for (int i = 0; operands && i < node->count; i++) {
        const unsigned bound = node->kind == CKN_NODE_FOR && i == 0 ? 1U << node->slot : 0;
        operands[i] = node->operands[i];
        operands[i].node =
            substitute(ctx, ckn_child(node, i), free_slots & ~bound, variables, slot, index);
    }
    ckn_node copy = *node;
    copy.operands = operands;
    return operands ? ckn_node_new(ctx, copy) : NULL;
}

const ckn_node *ckn_node_substituted(ckn_ctx *ctx, const ckn_node *node,
                                     const double variables[CKN_SLOTS], int slot,
                                     const ckn_node *index)
{
    return ckn_ok(ctx) ? substitute(ctx, node, node->slots, variables, slot, index) : NULL;
}

static bool is_joined_by(const ckn_node *node, ckn_operation one, ckn_operation other)
{
    return node->kind == CKN_NODE_FOLD &&
           (node->operands[1].join == one || node->operands[1].join == other);
}

bool ckn_node_is_sum(const ckn_node *node)
{
    return is_joined_by(node, CKN_OP_ADD, CKN_OP_SUBTRACT);
}

bool ckn_node_is_product(const ckn_node *node)
{
    return is_joined_by(node, CKN_OP_MULTIPLY, CKN_OP_DIVIDE);
}

bool ckn_relation_holds(ckn_operation relation, int sign)
{
    switch (relation) {
    case CKN_OP_LESS:
        return sign < 0;
    case CKN_OP_AT_MOST:
        return sign <= 0;
    case CKN_OP_GREATER:
        return sign > 0;
    case CKN_OP_AT_LEAST:
        return sign >= 0;
    case CKN_OP_EQUAL:
        return sign == 0;
    default:
        return sign != 0;
    }
}

static double sign(double a)
{
    return (a > 0) - (a < 0);
}

static double round_halves_up(double a)
{
    return floor(a) + (a - floor(a) >= 0.5);
}

double ckn_function_value(ckn_operation operation, double a)
{
    static double (*const functions[])(double) = {[CKN_OP_SIGN] = sign,
                                                  [CKN_OP_FLOOR] = floor,
                                                  [CKN_OP_CEIL] = ceil,
                                                  [CKN_OP_ROUND] = round,
                                                  [CKN_OP_RINT] = round_halves_up,
                                                  [CKN_OP_SQRT] = sqrt,
                                                  [CKN_OP_EXP] = exp,
                                                  [CKN_OP_LOG] = log,
                                                  [CKN_OP_LOG2] = log2,
                                                  [CKN_OP_LOG10] = log10,
                                                  [CKN_OP_SIN] = sin,
                                                  [CKN_OP_COS] = cos,
                                                  [CKN_OP_TAN] = tan,
                                                  [CKN_OP_ASIN] = asin,
                                                  [CKN_OP_ACOS] = acos,
                                                  [CKN_OP_ATAN] = atan,
                                                  [CKN_OP_SINH] = sinh,
                                                  [CKN_OP_COSH] = cosh,
                                                  [CKN_OP_TANH] = tanh,
                                                  [CKN_OP_ASINH] = asinh,
                                                  [CKN_OP_ACOSH] = acosh,
                                                  [CKN_OP_ATANH] = atanh};
    return functions[operation](a);
}

static bool is_call(const ckn_node *node, ckn_operation operation)
{
    return node->kind == CKN_NODE_FOLD && node->count == 2 && node->operands[1].join == operation;
}

static bool is_remainder_by(const ckn_node *node, int n)
{
    return is_call(node, CKN_OP_MOD) && ckn_child(node, 1)->kind == CKN_NODE_NUMBER &&
           ckn_child(node, 1)->value == n && ckn_child(node, 1)->error == 0;
}

/* By how much the node moves, modulo n, when each of these variables moves by 1 around the circle.
 * NaN unless it is a sum of them with signs, and of terms without them. */
static double slope(const ckn_node *node, unsigned slots, int n)
{
    if (!(node->slots & slots))
        return 0;
    if (node->kind == CKN_NODE_VARIABLE)
        return 1;
    if (node->kind == CKN_NODE_CALL && node->operation == CKN_OP_NEGATE)
        return -slope(ckn_child(node, 0), slots, n);
    if (is_remainder_by(node, n))
        return slope(ckn_child(node, 0), slots, n);
    if (!ckn_node_is_sum(node))
        return NAN;

    double sum = slope(ckn_child(node, 0), slots, n);
    for (int i = 1; i < node->count; i++)
        sum +=
            (node->operands[i].join == CKN_OP_ADD ? 1 : -1) * slope(ckn_child(node, i), slots, n);
    return sum;
}

/* As in `for j in u..u+2`. The ends of a range do not wrap, so no remainder counts. */
static bool range_moves(const ckn_node *loop, unsigned slots)
{
    enum { NO_CIRCLE = -1 };
    return slope(ckn_child(loop, 1), slots, NO_CIRCLE) == 1 &&
           slope(ckn_child(loop, 2), slots, NO_CIRCLE) == 1;
}

static bool moves_with(const ckn_node *node, unsigned slots, int n)
{
    if (node->kind == CKN_NODE_SAMPLE)
        return !ckn_child(node, 0)->reads && slope(ckn_child(node, 0), slots, n) == 1;
    if (!node->reads)
        return !(node->slots & slots);
    if (node->kind == CKN_NODE_FOR && range_moves(node, slots))
        return moves_with(ckn_child(node, 0), slots | 1U << node->slot, n);

    for (int i = 0; i < node->count; i++)
        if (!moves_with(ckn_child(node, i), slots, n))
            return false;
    return true;
}

bool ckn_node_moves_with(const ckn_node *node, int slot, int n)
{
    return moves_with(node, 1U << slot, n);
}

static bool is_invariant(const ckn_node *node, int n)
{
    const unsigned grid = (1U << CKN_GRID_SLOTS) - 1;
    if (!(node->slots & grid))
        return true;
    if (is_remainder_by(node, n) && slope(node, grid, n) == 0)
        return true;
    if (is_call(node, CKN_OP_DIST) &&
        slope(ckn_child(node, 0), grid, n) == slope(ckn_child(node, 1), grid, n))
        return true;

    for (int i = 0; i < node->count; i++)
        if (!is_invariant(ckn_child(node, i), n))
            return false;
    return node->kind != CKN_NODE_VARIABLE;
}

bool ckn_formula_is_invariant(const ckn_formula *formula)
{
    return is_invariant(formula->root, formula->n);
}
