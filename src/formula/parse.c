/* The grammar, by recursive descent. From the loosest binding to the tightest:
 *
 *   c ? a : b      ||      &&      comparisons      + -      * /      signs      ^ */
#include "base/text.h"
#include "formula/parser.h"

#include <float.h>
#include <math.h>
#include <string.h>

/* A formula in samples has no grid, and sums over a free u. */
enum { FREE_U = 0 };

typedef enum { LEVEL_OR, LEVEL_AND, LEVEL_COMPARE, LEVEL_SUM, LEVEL_PRODUCT, LEVELS } level;

/* Of two symbols that start alike, the longer comes first. */
static const struct {
    const char *symbol;
    ckn_operation operation;
    level level;
} OPERATORS[] = {
    {"||", CKN_OP_OR, LEVEL_OR},           {"&&", CKN_OP_AND, LEVEL_AND},
    {"<=", CKN_OP_AT_MOST, LEVEL_COMPARE}, {">=", CKN_OP_AT_LEAST, LEVEL_COMPARE},
    {"<", CKN_OP_LESS, LEVEL_COMPARE},     {">", CKN_OP_GREATER, LEVEL_COMPARE},
    {"==", CKN_OP_EQUAL, LEVEL_COMPARE},   {"!=", CKN_OP_UNEQUAL, LEVEL_COMPARE},
    {"+", CKN_OP_ADD, LEVEL_SUM},          {"-", CKN_OP_SUBTRACT, LEVEL_SUM},
    {"*", CKN_OP_MULTIPLY, LEVEL_PRODUCT}, {"/", CKN_OP_DIVIDE, LEVEL_PRODUCT},
};

const ckn_node *ckn_parse_reject(const ckn_parser *p, int place, const char *cause)
{
    ckn_scan_reject(&p->scanner, place, cause);
    return NULL;
}

const ckn_node *ckn_parse_unexpected(const ckn_parser *p)
{
    const int at = p->scanner.at;
    ckn_scanner ahead = p->scanner;
    if (!p->scanner.text[at])
        return ckn_parse_reject(p, at,
                                "the formula ends too early; complete it, and close every bracket");
    if (p->scanner.text[at] == ',')
        return ckn_parse_reject(p, at,
                                "a comma only separates arguments; write decimals with a point");
    if (ckn_scan_symbol(&ahead, ".."))
        return ckn_parse_reject(
            p, at,
            "a range follows 'in', or is a run of samples that stands alone in a norm, "
            "sum, prod, mean, max or min; write norm(x(u..u+2))");
    if (ckn_scan_keyword(&ahead, "for"))
        return ckn_parse_reject(p, at,
                                "each 'for' needs a sum, prod, mean, max or min of its own; write "
                                "sum(sum(x(i)*x(j) for i) for j in 0..2)");
    return ckn_parse_reject(
        p, at,
        "an operator or a value is missing or out of place; check it, and write products "
        "with *");
}

void ckn_parse_expect(ckn_parser *p, const char *symbol)
{
    if (!ckn_scan_symbol(&p->scanner, symbol))
        ckn_parse_unexpected(p);
}

const ckn_node *ckn_parse_finish(const ckn_parser *p, int start, ckn_node node)
{
    node.start = start;
    node.stop = p->scanner.ended;
    return ckn_node_new(p->scanner.ctx, node);
}

const ckn_node *ckn_parse_pair(const ckn_parser *p, int start, const ckn_node *a,
                               ckn_operation join, const ckn_node *b)
{
    const ckn_operand both[] = {{.node = a}, {join, b}};
    return ckn_parse_finish(p, start,
                            (ckn_node){.kind = CKN_NODE_FOLD, .count = 2, .operands = both});
}

void ckn_parse_append(const ckn_parser *p, ckn_operand_list *list, ckn_operation join,
                      const ckn_node *node)
{
    const size_t bytes = (size_t)(list->count + 1) * sizeof *list->items;
    list->items = list->items ? ckn_grow(p->scanner.ctx, list->items, bytes)
                              : CKN_NEW(p->scanner.ctx, ckn_operand, 1);
    if (list->items)
        list->items[list->count++] = (ckn_operand){join, node};
}

/* Negative for a name that is no variable here. */
static int slot_named(const ckn_parser *p, ckn_span name)
{
    static const char *const numbered[CKN_GRID_SLOTS] = {"u1", "u2", "u3", "u4"};
    const char *text = p->scanner.text;
    for (int slot = p->bound - 1; slot >= CKN_GRID_SLOTS; slot--)
        if (p->indices[slot].size == name.size &&
            strncmp(text + p->indices[slot].start, text + name.start, (size_t)name.size) == 0)
            return slot;

    for (int slot = 0; slot < p->formula->order; slot++)
        if (ckn_span_is(&p->scanner, name, numbered[slot]))
            return slot;
    if (p->formula->order > 1 && ckn_span_is(&p->scanner, name, "v"))
        return 1;
    return ckn_span_is(&p->scanner, name, "u") ? FREE_U : -1;
}

static const ckn_node *reject_name(const ckn_parser *p, ckn_span name)
{
    static const char *const variables[] = {
        "x(u) for the sample at the position u, which is summed over", "u or u1 (the order is 1)",
        "u, v, u1 or u2 (the order is 2)", "u1 to u3 (the order is 3)", "u1 to u4"};
    enum { SHOWN = 40 };
    return ckn_parse_reject(
        p, name.start,
        ckn_format(p->scanner.ctx,
                   "'%.*s' is not known here; use %s, n, pi, mod, dist, a usual "
                   "function, or an index that a 'for' names",
                   ckn_min(name.size, SHOWN), p->scanner.text + name.start,
                   variables[p->formula->order]));
}

static const ckn_node *named(ckn_parser *p, ckn_span name)
{
    const int slot = slot_named(p, name);
    if (slot >= 0)
        return ckn_parse_finish(p, name.start, (ckn_node){.kind = CKN_NODE_VARIABLE, .slot = slot});
    if (ckn_is_function_name(p, name))
        return ckn_parse_call(p, name);
    if (ckn_span_is(&p->scanner, name, "pi"))
        return ckn_parse_finish(
            p, name.start, (ckn_node){.kind = CKN_NODE_PI, .value = M_PI, .error = DBL_EPSILON});
    if (ckn_span_is(&p->scanner, name, "n")) {
        const ckn_node *length = ckn_node_integer(p->scanner.ctx, p->formula->n);
        return length ? ckn_parse_finish(p, name.start, *length) : NULL;
    }

    if (p->formula->order > 0 || !ckn_span_is(&p->scanner, name, "x"))
        return reject_name(p, name);
    const char *closing = ckn_parse_open_position(p);
    const ckn_node *position = ckn_parse_expression(p);
    ckn_parse_expect(p, closing);
    return ckn_parse_sample(p, name.start, position);
}

static const ckn_node *primary(ckn_parser *p)
{
    const int start = p->scanner.at;
    const ckn_node *number = ckn_scan_number(&p->scanner);
    if (number)
        return number;

    if (ckn_scan_symbol(&p->scanner, "(")) {
        const ckn_node *inner = ckn_parse_expression(p);
        ckn_parse_expect(p, ")");
        return inner ? ckn_parse_finish(p, start, *inner) : NULL;
    }
    const ckn_span name = ckn_scan_name(&p->scanner);
    return name.size > 0 ? named(p, name) : ckn_parse_unexpected(p);
}

static bool descend(ckn_parser *p)
{
    if (++p->depth > CKN_FORMULA_DEPTH)
        ckn_formula_reject(p->scanner.ctx, p->scanner.text, p->scanner.at, CKN_ERR_LIMIT,
                           ckn_format(p->scanner.ctx,
                                      "it nests more than %d deep; write it with fewer brackets",
                                      CKN_FORMULA_DEPTH));
    return ckn_ok(p->scanner.ctx);
}

/* -a^b is -(a^b), and a^b^c is a^(b^c). */
static const ckn_node *signed_power(ckn_parser *p)
{
    const int start = p->scanner.at;
    if (!descend(p))
        return NULL;

    const ckn_node *node = NULL;
    if (ckn_scan_symbol(&p->scanner, "+")) {
        node = signed_power(p);
    } else if (ckn_scan_symbol(&p->scanner, "-")) {
        const ckn_operand operand = {.node = signed_power(p)};
        node = ckn_parse_finish(p, start,
                                (ckn_node){.kind = CKN_NODE_CALL,
                                           .operation = CKN_OP_NEGATE,
                                           .count = 1,
                                           .operands = &operand});
    } else {
        node = primary(p);
        if (ckn_scan_symbol(&p->scanner, "^"))
            node = ckn_parse_pair(p, start, node, CKN_OP_POWER, signed_power(p));
    }
    p->depth--;
    return node;
}

static bool take_operator(ckn_parser *p, level at, ckn_operation *operation)
{
    for (int i = 0; i < CKN_LENGTH(OPERATORS); i++)
        if (OPERATORS[i].level == at && ckn_scan_symbol(&p->scanner, OPERATORS[i].symbol)) {
            *operation = OPERATORS[i].operation;
            return true;
        }
    return false;
}

/* All the operands of one level form one node, so that a long sum does not make a deep tree. */
static const ckn_node *chain(ckn_parser *p, level at)
{
    if (at == LEVELS)
        return signed_power(p);

    const int start = p->scanner.at;
    const ckn_node *first = chain(p, at + 1);
    ckn_operand_list list = {0};
    for (ckn_operation join = CKN_OP_ADD; take_operator(p, at, &join);) {
        if (list.count == 0)
            ckn_parse_append(p, &list, join, first);
        ckn_parse_append(p, &list, join, chain(p, at + 1));
    }
    if (list.count == 0)
        return first;
    return ckn_parse_finish(
        p, start,
        (ckn_node){.kind = at == LEVEL_COMPARE ? CKN_NODE_COMPARE : CKN_NODE_FOLD,
                   .count = list.count,
                   .operands = list.items});
}

const ckn_node *ckn_parse_expression(ckn_parser *p)
{
    const int start = p->scanner.at;
    ckn_operand parts[3] = {{.node = chain(p, LEVEL_OR)}};
    if (!ckn_scan_symbol(&p->scanner, "?"))
        return parts[0].node;
    if (!descend(p))
        return NULL;

    parts[1].node = ckn_parse_expression(p);
    ckn_parse_expect(p, ":");
    parts[2].node = ckn_parse_expression(p);
    p->depth--;
    return ckn_parse_finish(p, start,
                            (ckn_node){.kind = CKN_NODE_CHOICE, .count = 3, .operands = parts});
}

static bool has_u(const ckn_node *node)
{
    return node->slots & 1U << FREE_U;
}

/* True when summing the node over u is summing each of its operands that has u. */
static bool passes_sum_on(const ckn_node *node)
{
    int with_u = 0;
    bool divides = false;
    for (int i = 0; i < node->count; i++) {
        with_u += has_u(ckn_child(node, i));
        divides |= i > 0 && has_u(ckn_child(node, i)) && node->operands[i].join == CKN_OP_DIVIDE;
    }

    if (node->kind == CKN_NODE_CALL)
        return node->operation == CKN_OP_NEGATE;
    if (node->kind == CKN_NODE_FOR)
        return node->operation == CKN_OP_ADD && with_u == 1 && has_u(ckn_child(node, 0));
    if (node->kind == CKN_NODE_CHOICE)
        return !has_u(ckn_child(node, 0));
    return ckn_node_is_sum(node) || (ckn_node_is_product(node) && with_u == 1 && !divides);
}

/* The formula's text, with a sum over u around each summand that has u. */
typedef struct {
    const char *text;
    ckn_text spelling;
    int copied;            /* the text up to here */
    const ckn_node *stray; /* a summand that reads samples and lacks u; NULL for none */
} respelling;

static void respell(respelling *r, const ckn_node *node)
{
    if (!passes_sum_on(node)) {
        ckn_text_add(&r->spelling, "%.*ssum(%.*s for u)", node->start - r->copied,
                     r->text + r->copied, node->stop - node->start, r->text + node->start);
        r->copied = node->stop;
        return;
    }

    for (int i = 0; i < node->count; i++) {
        const ckn_node *child = ckn_child(node, i);
        if (has_u(child))
            respell(r, child);
        else if (child->reads && ckn_node_is_sum(node) && !r->stray)
            r->stray = child;
    }
}

/* Readers of x(u)*x(u+1)+x(0) differ on whether x(0) counts once or n times. */
static void reject_stray_summand(const ckn_parser *p, const ckn_node *root)
{
    ckn_ctx *ctx = p->scanner.ctx;
    respelling r = {.text = p->scanner.text, .spelling = ckn_text_new(ctx)};
    respell(&r, root);
    if (r.stray)
        ckn_parse_reject(p, r.stray->start,
                         ckn_format(ctx,
                                    "this summand has no u, beside one that is summed over u; to "
                                    "count it once write %s%s, and to count it %d times write "
                                    "sum(%s for u)",
                                    ckn_text_bytes(&r.spelling).data, r.text + r.copied,
                                    p->formula->n, r.text));
}

const ckn_formula *ckn_formula_parse(ckn_ctx *ctx, const char *text, int n, int order)
{
    if (ckn_given(ctx, text, "formula") && strlen(text) > CKN_FORMULA_BYTES)
        ckn_fail(ctx, CKN_ERR_LIMIT,
                 "the formula is longer than %d bytes; shorten it, or give its values in a file",
                 CKN_FORMULA_BYTES);
    ckn_formula *formula = CKN_NEW(ctx, ckn_formula, 1);
    if (!formula)
        return NULL;

    text = ckn_format(ctx, "%s", text);
    *formula = (ckn_formula){.text = text, .understood = text, .n = n, .order = order};
    ckn_parser p = {
        .scanner = ckn_scan_start(ctx, text), .formula = formula, .bound = CKN_GRID_SLOTS};
    formula->root = ckn_parse_expression(&p);
    if (text[p.scanner.at])
        ckn_parse_unexpected(&p);

    if (ckn_ok(ctx) && order == 0 && has_u(formula->root)) {
        reject_stray_summand(&p, formula->root);
        const ckn_node sum = {
            .kind = CKN_NODE_FOR, .operation = CKN_OP_ADD, .count = 3, .slot = FREE_U};
        formula->root = ckn_parse_over_circle(&p, 0, sum, formula->root);
        formula->understood = ckn_format(ctx, "sum(%s for u)", text);
    }
    return ckn_ok(ctx) ? formula : NULL;
}
