/* Takes a formula apart, through its sums and their constant factors. */
#include "formula/part_list.h"

#include <math.h>

typedef enum { WHOLE, NEGATIVE, SUM, PRODUCT, LOOP, CHOICE } shape;

/* How a node comes apart. */
static shape shape_of(const ckn_node *node)
{
    if (!node->reads)
        return WHOLE;
    if (ckn_node_is_sum(node))
        return SUM;
    if (ckn_node_is_product(node))
        return PRODUCT;
    if (node->kind == CKN_NODE_CALL && node->operation == CKN_OP_NEGATE)
        return NEGATIVE;
    if (node->kind == CKN_NODE_FOR && node->operation == CKN_OP_ADD)
        return LOOP;
    return node->kind == CKN_NODE_CHOICE && !ckn_child(node, 0)->reads ? CHOICE : WHOLE;
}

static ckn_operation factor_join(const ckn_node *product, int index)
{
    return index == 0 ? CKN_OP_MULTIPLY : product->operands[index].join;
}

/* The one factor that reads samples, if it is not a divisor; NULL otherwise. */
static const ckn_node *lone_factor(const ckn_node *product)
{
    const ckn_node *found = NULL;
    for (int i = 0; i < product->count; i++) {
        if (!ckn_child(product, i)->reads)
            continue;
        if (found || factor_join(product, i) == CKN_OP_DIVIDE)
            return NULL;
        found = ckn_child(product, i);
    }
    return found;
}

/* True when the index moves the samples of every part, and otherwise enters only their weights. */
static bool repeats(const ckn_node *node, int slot, int n)
{
    const shape kind = shape_of(node);
    if (!node->reads || ckn_node_moves_with(node, slot, n))
        return true;
    if (kind == WHOLE)
        return false;

    const bool entangled = kind == PRODUCT && !lone_factor(node);
    for (int i = 0; i < node->count; i++) {
        const ckn_node *child = ckn_child(node, i);
        const bool steers = (kind == LOOP && i > 0) || (kind == CHOICE && i == 0);
        const bool fixed = steers || (entangled && child->reads);
        if (fixed ? !ckn_node_moves_with(child, slot, n) : !repeats(child, slot, n))
            return false;
    }
    return true;
}

static const ckn_node *negated(ckn_ctx *ctx, const ckn_node *a)
{
    const ckn_operand operand = {.node = a};
    return ckn_node_new(ctx, (ckn_node){.kind = CKN_NODE_CALL,
                                        .operation = CKN_OP_NEGATE,
                                        .count = 1,
                                        .operands = &operand});
}

static void split(ckn_part_list *list, const ckn_node *node, ckn_part part);

/* `first` times the product's factors that read samples, or those that do not. */
static const ckn_node *some_factors(const ckn_part_list *list, const ckn_node *product,
                                    bool reading, const ckn_node *first)
{
    ckn_operand *operands = CKN_NEW(list->ctx, ckn_operand, product->count + 1);
    if (!operands)
        return NULL;

    int count = 1;
    operands[0].node = first;
    for (int i = 0; i < product->count; i++)
        if (ckn_child(product, i)->reads == reading)
            operands[count++] = (ckn_operand){factor_join(product, i), ckn_child(product, i)};

    ckn_node some = *product;
    some.count = count;
    some.operands = operands;
    return count == 1 ? first : ckn_node_new(list->ctx, some);
}

/* The factors of a product without divisors, or of a whole power; 0 for any other node. */
static int count_factors(const ckn_part_list *list, const ckn_node *node)
{
    if (node->kind != CKN_NODE_FOLD)
        return 0;

    const ckn_node *exponent = ckn_child(node, 1);
    if (node->count == 2 && node->operands[1].join == CKN_OP_POWER)
        return exponent->kind == CKN_NODE_NUMBER && exponent->error == 0 &&
                       exponent->value == floor(exponent->value) &&
                       exponent->value <= list->most_reads
                   ? (int)exponent->value
                   : 0;
    for (int i = 1; i < node->count; i++)
        if (node->operands[i].join != CKN_OP_MULTIPLY)
            return 0;
    return node->count;
}

/* Its parts have no variable but their own index. Within a sum that runs around the circle already,
 * they have none. */
static ckn_parts multiplied_out(const ckn_part_list *list, const ckn_node *node, ckn_part context)
{
    ckn_part_list so_far = ckn_part_list_like(*list);
    ckn_add_part(&so_far, list->one, (ckn_part){.weight = list->one, .repeat = -1});
    context.weight = list->one;
    for (int f = 0; f < count_factors(list, node); f++) {
        ckn_part_list factor = ckn_part_list_like(*list);
        ckn_part_list next = ckn_part_list_like(*list);
        split(&factor, ckn_child(node, ckn_node_is_product(node) ? f : 0), context);
        for (int j = 0; j < factor.parts.count && ckn_ok(list->ctx); j++) {
            ckn_part *part = &factor.parts.items[j];
            part->repeat = context.repeat >= 0 ? -1 : part->repeat;
            for (int i = 0; i < so_far.parts.count && ckn_ok(list->ctx); i++)
                ckn_add_products(&next, &so_far.parts.items[i], part);
        }
        so_far = next;
    }
    return ckn_ok(list->ctx) ? so_far.parts : (ckn_parts){0};
}

/* On an alphabet, a product that reads too many samples is multiplied out. */
static void add_whole(ckn_part_list *list, const ckn_node *body, ckn_part part)
{
    if (!body)
        return;

    if (list->letters == 0 || count_factors(list, body) < 2 || ckn_is_local(list, body, part)) {
        ckn_add_part(list, body, part);
        return;
    }

    const ckn_parts products = multiplied_out(list, body, part);
    if (ckn_ctx_status(list->ctx) == CKN_ERR_LIMIT) {
        ckn_forget_error(list->ctx);
        ckn_reject_part(list, body);
    }
    for (int i = 0; i < products.count && ckn_ok(list->ctx); i++) {
        ckn_part product = part;
        product.weight =
            ckn_node_pair(list->ctx, part.weight, CKN_OP_MULTIPLY, products.items[i].weight);
        product.repeat = part.repeat >= 0 ? part.repeat : products.items[i].repeat;
        ckn_add_part(list, products.items[i].body, product);
    }
}

static void split_product(ckn_part_list *list, const ckn_node *node, ckn_part part)
{
    part.weight = some_factors(list, node, false, part.weight);
    if (lone_factor(node))
        split(list, lone_factor(node), part);
    else
        add_whole(list, some_factors(list, node, true, list->one), part);
}

static void split_loop(ckn_part_list *list, const ckn_node *node, ckn_part part)
{
    const ckn_node *body = ckn_child(node, 0);
    const ckn_index_range r = ckn_range_of(list->ctx, list->formula, node, part.variables);
    if (node->mean)
        part.weight =
            ckn_node_pair(list->ctx, part.weight, CKN_OP_DIVIDE,
                          ckn_node_integer(list->ctx, fmax(0, (double)(r.to - r.from + 1))));
    if (node->mean && r.to < r.from) /* which its evaluation refuses */
        ckn_add_part(list, node, part);

    if (node->circle && part.repeat < 0 && repeats(body, node->slot, list->formula->n)) {
        part.repeat = node->slot;
        part.variables[node->slot] = 0;
        split(list, body, part);
        return;
    }
    for (long index = r.from; index <= r.to && ckn_ok(list->ctx); index++) {
        part.variables[node->slot] = (double)index;
        split(list, body, part);
    }
}

static void split(ckn_part_list *list, const ckn_node *node, ckn_part part)
{
    if (!ckn_ok(list->ctx))
        return;

    const ckn_node *weight = part.weight;
    switch (shape_of(node)) {
    case WHOLE:
        if (!node->reads)
            part.weight = ckn_node_pair(list->ctx, weight, CKN_OP_MULTIPLY, node);
        add_whole(list, node->reads ? node : list->one, part);
        return;
    case NEGATIVE:
        part.weight = negated(list->ctx, weight);
        split(list, ckn_child(node, 0), part);
        return;
    case SUM:
        for (int i = 0; i < node->count; i++) {
            const bool subtracted = i > 0 && node->operands[i].join == CKN_OP_SUBTRACT;
            part.weight = subtracted ? negated(list->ctx, weight) : weight;
            split(list, ckn_child(node, i), part);
        }
        return;
    case PRODUCT:
        split_product(list, node, part);
        return;
    case LOOP:
        split_loop(list, node, part);
        return;
    case CHOICE:
        split(list, ckn_branch_of(list->ctx, list->formula, node, part.variables), part);
    }
}

ckn_parts ckn_formula_parts(ckn_ctx *ctx, const ckn_formula *formula, int letters)
{
    ckn_part_list list = ckn_part_list_like(
        (ckn_part_list){.ctx = ctx,
                        .formula = formula,
                        .one = ckn_node_integer(ctx, 1),
                        .letters = letters,
                        .most_reads = letters > 0 ? ckn_most_reads(letters) : CKN_MAX_READS});
    const ckn_part whole = {.weight = list.one, .repeat = -1};
    if (ckn_ok(ctx) && formula->loops)
        ckn_steps_check(ctx, ckn_node_steps(formula, formula->root, whole.variables));
    if (ckn_ok(ctx))
        split(&list, formula->root, whole);
    return ckn_ok(ctx) ? list.parts : (ckn_parts){0};
}
