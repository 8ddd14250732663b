/* The grammar, by recursive descent. From the loosest binding to the tightest:
 *
 *   c ? a : b      ||      &&      comparisons      + -      * /      signs      ^
 *
 * A node is NULL once the context has failed. */
#include "base/text.h"
#include "formula/scan.h"

#include <float.h>
#include <math.h>
#include <string.h>

typedef struct {
    ckn_scanner scanner;
    ckn_formula *formula;
    int depth;
    int bound; /* the slots under this one are in use */
    ckn_span indices[CKN_SLOTS];
} parser;

typedef struct {
    int count;
    ckn_operand *items;
} operand_list;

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

typedef enum { OF_ONE, OF_TWO, OF_MANY, MEAN_OF_MANY, NORM_OF_MANY } arity;

typedef struct {
    const char *name;
    ckn_operation operation;
    arity arity;
} function;

static const function FUNCTIONS[] = {
    {"abs", CKN_OP_ABS, OF_ONE},        {"relu", CKN_OP_RELU, OF_ONE},
    {"sign", CKN_OP_SIGN, OF_ONE},      {"floor", CKN_OP_FLOOR, OF_ONE},
    {"ceil", CKN_OP_CEIL, OF_ONE},      {"round", CKN_OP_ROUND, OF_ONE},
    {"rint", CKN_OP_RINT, OF_ONE},      {"sqrt", CKN_OP_SQRT, OF_ONE},
    {"exp", CKN_OP_EXP, OF_ONE},        {"log", CKN_OP_LOG, OF_ONE},
    {"ln", CKN_OP_LOG, OF_ONE},         {"log2", CKN_OP_LOG2, OF_ONE},
    {"log10", CKN_OP_LOG10, OF_ONE},    {"sin", CKN_OP_SIN, OF_ONE},
    {"cos", CKN_OP_COS, OF_ONE},        {"tan", CKN_OP_TAN, OF_ONE},
    {"asin", CKN_OP_ASIN, OF_ONE},      {"acos", CKN_OP_ACOS, OF_ONE},
    {"atan", CKN_OP_ATAN, OF_ONE},      {"sinh", CKN_OP_SINH, OF_ONE},
    {"cosh", CKN_OP_COSH, OF_ONE},      {"tanh", CKN_OP_TANH, OF_ONE},
    {"asinh", CKN_OP_ASINH, OF_ONE},    {"acosh", CKN_OP_ACOSH, OF_ONE},
    {"atanh", CKN_OP_ATANH, OF_ONE},    {"pow", CKN_OP_POWER, OF_TWO},
    {"mod", CKN_OP_MOD, OF_TWO},        {"dist", CKN_OP_DIST, OF_TWO},
    {"atan2", CKN_OP_ATAN2, OF_TWO},    {"sum", CKN_OP_ADD, OF_MANY},
    {"prod", CKN_OP_MULTIPLY, OF_MANY}, {"min", CKN_OP_MIN, OF_MANY},
    {"max", CKN_OP_MAX, OF_MANY},       {"mean", CKN_OP_ADD, MEAN_OF_MANY},
    {"avg", CKN_OP_ADD, MEAN_OF_MANY},  {"norm", CKN_OP_ADD, NORM_OF_MANY},
};

static const ckn_node *expression(parser *p);

/* Fails at the next word. */
static const ckn_node *unexpected(const parser *p)
{
    const int at = p->scanner.at;
    ckn_scanner ahead = p->scanner;
    if (!p->scanner.text[at])
        return ckn_scan_reject(&p->scanner, at,
                               "the formula ends too early; complete it, and close every bracket");
    if (p->scanner.text[at] == ',')
        return ckn_scan_reject(&p->scanner, at,
                               "a comma only separates arguments; write decimals with a point");
    if (ckn_scan_symbol(&ahead, ".."))
        return ckn_scan_reject(
            &p->scanner, at,
            "a range follows 'in', or is a run of samples that stands alone in a norm, "
            "sum, prod, mean, max or min; write norm(x(u..u+2))");
    if (ckn_scan_keyword(&ahead, "for"))
        return ckn_scan_reject(&p->scanner, at,
                               "each 'for' needs a sum, prod, mean, max or min of its own; write "
                               "sum(sum(x(i)*x(j) for i) for j in 0..2)");
    return ckn_scan_reject(
        &p->scanner, at,
        "an operator or a value is missing or out of place; check it, and write products "
        "with *");
}

static void expect(parser *p, const char *symbol)
{
    if (!ckn_scan_symbol(&p->scanner, symbol))
        unexpected(p);
}

/* Makes a node of all that was read since `start`. */
static const ckn_node *finish(const parser *p, int start, ckn_node node)
{
    node.start = start;
    node.stop = p->scanner.ended;
    return ckn_node_new(p->scanner.ctx, node);
}

static const ckn_node *unary(const parser *p, int start, ckn_operation operation,
                             const ckn_node *argument)
{
    const ckn_operand operand = {.node = argument};
    return finish(
        p, start,
        (ckn_node){
            .kind = CKN_NODE_CALL, .operation = operation, .count = 1, .operands = &operand});
}

static const ckn_node *pair(const parser *p, int start, const ckn_node *a, ckn_operation join,
                            const ckn_node *b)
{
    const ckn_operand both[] = {{.node = a}, {join, b}};
    return finish(p, start, (ckn_node){.kind = CKN_NODE_FOLD, .count = 2, .operands = both});
}

static void append(const parser *p, operand_list *list, ckn_operation join, const ckn_node *node)
{
    const size_t bytes = (size_t)(list->count + 1) * sizeof *list->items;
    list->items = list->items ? ckn_grow(p->scanner.ctx, list->items, bytes)
                              : CKN_NEW(p->scanner.ctx, ckn_operand, 1);
    if (list->items)
        list->items[list->count++] = (ckn_operand){join, node};
}

static const function *function_named(const parser *p, ckn_span name)
{
    for (int i = 0; i < CKN_LENGTH(FUNCTIONS); i++)
        if (ckn_span_is(&p->scanner, name, FUNCTIONS[i].name))
            return &FUNCTIONS[i];
    return NULL;
}

static const ckn_node *over_circle(const parser *p, int start, ckn_node loop, const ckn_node *body)
{
    ckn_ctx *ctx = p->scanner.ctx;
    const ckn_operand parts[] = {{.node = body},
                                 {.node = ckn_node_integer(ctx, 0)},
                                 {.node = ckn_node_integer(ctx, p->formula->n - 1)}};
    loop.circle = true;
    loop.operands = parts;
    return finish(p, start, loop);
}

/* A norm adds up the squares of its arguments. */
static const ckn_node *summand(const parser *p, const function *f, const ckn_node *argument)
{
    if (!argument || f->arity != NORM_OF_MANY)
        return argument;
    return pair(p, argument->start, argument, CKN_OP_POWER, ckn_node_integer(p->scanner.ctx, 2));
}

static ckn_node loop_of(parser *p, const function *f, int place)
{
    if (p->bound == CKN_SLOTS)
        ckn_scan_reject(&p->scanner, place, "more than 8 indices are nested here; use fewer");
    p->formula->loops = true;
    return (ckn_node){.kind = CKN_NODE_FOR,
                      .operation = f->operation,
                      .count = 3,
                      .slot = p->bound,
                      .mean = f->arity == MEAN_OF_MANY};
}

/* Reads A..B and the bracket that closes it. */
static void range(parser *p, ckn_operand ends[2], const char *closing)
{
    for (int end = 0; end < 2; end++) {
        const int at = p->scanner.at;
        ends[end].node = expression(p);
        if (ends[end].node && ends[end].node->reads)
            ckn_scan_reject(&p->scanner, at,
                            "a range cannot depend on the samples; use a condition in the body");
        expect(p, end == 0 ? ".." : closing);
    }
}

/* Takes the bracket after an x, and returns the one that must close it. */
static const char *open_position(parser *p)
{
    if (ckn_scan_symbol(&p->scanner, "["))
        return "]";
    expect(p, "(");
    return ")";
}

static const ckn_node *sample(const parser *p, int start, const ckn_node *position)
{
    const ckn_operand operand = {.node = position};
    return finish(p, start, (ckn_node){.kind = CKN_NODE_SAMPLE, .count = 1, .operands = &operand});
}

/* f(x(A..B)) is f(x(i) for i in A..B). */
static const ckn_node *run_of_samples(parser *p, int start, const function *f)
{
    const int at = ckn_scan_name(&p->scanner).start;
    ckn_node node = loop_of(p, f, at);
    ckn_operand parts[3] = {0};
    range(p, parts + 1, open_position(p));
    const ckn_node *index = finish(p, at, (ckn_node){.kind = CKN_NODE_VARIABLE, .slot = node.slot});
    parts[0].node = summand(p, f, sample(p, at, index));
    if (!ckn_scan_symbol(&p->scanner, ")"))
        return ckn_scan_reject(
            &p->scanner, at,
            "a run of samples must stand alone between its function's brackets; close "
            "them, or write a 'for', as in sum(x(u+j)^2 for j in 0..2)");

    node.operands = parts;
    return finish(p, start, node);
}

/* From the body to the closing bracket. */
static const ckn_node *loop(parser *p, int start, const function *f, ckn_span index)
{
    static const char *const reserved[] = {"n", "pi", "x", "for", "in"};
    const function *namesake = function_named(p, index);
    bool taken = namesake && namesake->arity != NORM_OF_MANY; /* older formulas have this index */
    for (int i = 0; i < CKN_LENGTH(reserved); i++)
        taken |= ckn_span_is(&p->scanner, index, reserved[i]);
    if (taken)
        return ckn_scan_reject(&p->scanner, index.start,
                               "this name has a meaning already; call the index i or j");
    ckn_node node = loop_of(p, f, index.start);
    if (!ckn_ok(p->scanner.ctx))
        return NULL;

    p->indices[p->bound++] = index;
    ckn_operand parts[3] = {{.node = summand(p, f, expression(p))}};
    p->bound--;
    if (!ckn_scan_keyword(&p->scanner, "for"))
        return unexpected(p);
    ckn_scan_name(&p->scanner);

    if (!ckn_scan_keyword(&p->scanner, "in")) {
        expect(p, ")");
        return over_circle(p, start, node, parts[0].node);
    }
    range(p, parts + 1, ")");
    node.operands = parts;
    return finish(p, start, node);
}

/* One argument alone looks like a reduction over u and would not be one. */
static const ckn_node *reject_lone_argument(const parser *p, int start, const function *f,
                                            const ckn_node *argument)
{
    enum { SHOWN = 60 };
    const int size = argument->stop - argument->start;
    return ckn_scan_reject(
        &p->scanner, start,
        ckn_format(p->scanner.ctx,
                   "%s of one argument does not say what it runs over; write %s(%.*s for "
                   "u), or give a range as in 'for j in 0..2'",
                   f->name, f->arity == MEAN_OF_MANY ? "mean" : f->name, size <= SHOWN ? size : 3,
                   size <= SHOWN ? p->scanner.text + argument->start : "..."));
}

/* Up to the closing bracket. */
static const ckn_node *arguments(parser *p, int start, const function *f)
{
    if (f->arity >= OF_MANY && p->formula->order == 0 && ckn_scan_sees_run(&p->scanner))
        return run_of_samples(p, start, f);
    const ckn_span index = f->arity >= OF_MANY ? ckn_scan_index(&p->scanner) : (ckn_span){0};
    if (index.size > 0)
        return loop(p, start, f, index);

    operand_list list = {0};
    do
        append(p, &list, f->operation, summand(p, f, expression(p)));
    while (ckn_scan_symbol(&p->scanner, ","));
    expect(p, ")");
    if (!ckn_ok(p->scanner.ctx) || !list.items)
        return NULL;
    if (f->arity == NORM_OF_MANY && list.count == 1)
        return ckn_scan_reject(&p->scanner, start,
                               "norm of one argument does not say which samples it takes; write "
                               "norm(x(u..u+2)) for a patch of 3, or abs for one number");
    if (f->arity >= OF_MANY && list.count == 1)
        return reject_lone_argument(p, start, f, list.items[0].node);
    if (f->arity < OF_MANY && list.count != (f->arity == OF_ONE ? 1 : 2))
        return ckn_scan_reject(&p->scanner, start,
                               "this function takes another number of arguments; check its commas");

    const ckn_node *node =
        finish(p, start,
               (ckn_node){.kind = f->arity == OF_ONE ? CKN_NODE_CALL : CKN_NODE_FOLD,
                          .operation = f->operation,
                          .count = list.count,
                          .operands = list.items});
    if (f->arity != MEAN_OF_MANY)
        return node;
    return pair(p, start, node, CKN_OP_DIVIDE, ckn_node_integer(p->scanner.ctx, list.count));
}

static const ckn_node *reject_name(const parser *p, ckn_span name)
{
    static const char *const variables[] = {
        "x(u) for the sample at the position u, which is summed over", "u or u1 (the order is 1)",
        "u, v, u1 or u2 (the order is 2)", "u1 to u3 (the order is 3)", "u1 to u4"};
    enum { SHOWN = 40 };
    return ckn_scan_reject(&p->scanner, name.start,
                           ckn_format(p->scanner.ctx,
                                      "'%.*s' is not known here; use %s, n, pi, mod, dist, a usual "
                                      "function, or an index that a 'for' names",
                                      ckn_min(name.size, SHOWN), p->scanner.text + name.start,
                                      variables[p->formula->order]));
}

/* Reads what follows a name that is no variable or constant, up to its closing bracket. */
static const ckn_node *call(parser *p, ckn_span name)
{
    if (p->formula->order == 0 && ckn_span_is(&p->scanner, name, "x")) {
        const char *closing = open_position(p);
        const ckn_node *position = expression(p);
        expect(p, closing);
        return sample(p, name.start, position);
    }

    const function *f = function_named(p, name);
    if (!f)
        return reject_name(p, name);
    expect(p, "(");
    const ckn_node *node = arguments(p, name.start, f);
    return f->arity == NORM_OF_MANY ? unary(p, name.start, CKN_OP_SQRT, node) : node;
}

/* Negative for a name that is no variable here. */
static int slot_named(const parser *p, ckn_span name)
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
    return ckn_span_is(&p->scanner, name, "u") ? CKN_FREE_U : -1;
}

static const ckn_node *named(parser *p, ckn_span name)
{
    const int slot = slot_named(p, name);
    if (slot >= 0)
        return finish(p, name.start, (ckn_node){.kind = CKN_NODE_VARIABLE, .slot = slot});
    if (ckn_span_is(&p->scanner, name, "pi"))
        return finish(p, name.start,
                      (ckn_node){.kind = CKN_NODE_PI, .value = M_PI, .error = DBL_EPSILON});
    if (ckn_span_is(&p->scanner, name, "n")) {
        const ckn_node *length = ckn_node_integer(p->scanner.ctx, p->formula->n);
        return length ? finish(p, name.start, *length) : NULL;
    }
    return call(p, name);
}

static const ckn_node *primary(parser *p)
{
    const int start = p->scanner.at;
    const ckn_node *number = ckn_scan_number(&p->scanner);
    if (number)
        return number;

    if (ckn_scan_symbol(&p->scanner, "(")) {
        const ckn_node *inner = expression(p);
        expect(p, ")");
        return inner ? finish(p, start, *inner) : NULL;
    }
    const ckn_span name = ckn_scan_name(&p->scanner);
    return name.size > 0 ? named(p, name) : unexpected(p);
}

static bool descend(parser *p)
{
    if (++p->depth > CKN_FORMULA_DEPTH)
        ckn_formula_reject(p->scanner.ctx, p->scanner.text, p->scanner.at, CKN_ERR_LIMIT,
                           ckn_format(p->scanner.ctx,
                                      "it nests more than %d deep; write it with fewer brackets",
                                      CKN_FORMULA_DEPTH));
    return ckn_ok(p->scanner.ctx);
}

/* -a^b is -(a^b), and a^b^c is a^(b^c). */
static const ckn_node *signed_power(parser *p)
{
    const int start = p->scanner.at;
    if (!descend(p))
        return NULL;

    const ckn_node *node = NULL;
    if (ckn_scan_symbol(&p->scanner, "+")) {
        node = signed_power(p);
    } else if (ckn_scan_symbol(&p->scanner, "-")) {
        node = unary(p, start, CKN_OP_NEGATE, signed_power(p));
    } else {
        node = primary(p);
        if (ckn_scan_symbol(&p->scanner, "^"))
            node = pair(p, start, node, CKN_OP_POWER, signed_power(p));
    }
    p->depth--;
    return node;
}

static bool take_operator(parser *p, level at, ckn_operation *operation)
{
    for (int i = 0; i < CKN_LENGTH(OPERATORS); i++)
        if (OPERATORS[i].level == at && ckn_scan_symbol(&p->scanner, OPERATORS[i].symbol)) {
            *operation = OPERATORS[i].operation;
            return true;
        }
    return false;
}

/* All the operands of one level form one node, so that a long sum does not make a deep tree. */
static const ckn_node *chain(parser *p, level at)
{
    if (at == LEVELS)
        return signed_power(p);

    const int start = p->scanner.at;
    const ckn_node *first = chain(p, at + 1);
    operand_list list = {0};
    for (ckn_operation join = CKN_OP_ADD; take_operator(p, at, &join);) {
        if (list.count == 0)
            append(p, &list, join, first);
        append(p, &list, join, chain(p, at + 1));
    }
    if (list.count == 0)
        return first;
    return finish(p, start,
                  (ckn_node){.kind = at == LEVEL_COMPARE ? CKN_NODE_COMPARE : CKN_NODE_FOLD,
                             .count = list.count,
                             .operands = list.items});
}

static const ckn_node *expression(parser *p)
{
    const int start = p->scanner.at;
    ckn_operand parts[3] = {{.node = chain(p, LEVEL_OR)}};
    if (!ckn_scan_symbol(&p->scanner, "?"))
        return parts[0].node;
    if (!descend(p))
        return NULL;

    parts[1].node = expression(p);
    expect(p, ":");
    parts[2].node = expression(p);
    p->depth--;
    return finish(p, start, (ckn_node){.kind = CKN_NODE_CHOICE, .count = 3, .operands = parts});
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
    parser p = {.scanner = ckn_scan_start(ctx, text), .formula = formula, .bound = CKN_GRID_SLOTS};
    formula->root = expression(&p);
    if (text[p.scanner.at])
        unexpected(&p);

    if (ckn_ok(ctx) && order == 0 && formula->root->slots & 1U << CKN_FREE_U) {
        ckn_reject_stray_summand(ctx, formula);
        const ckn_node sum = {
            .kind = CKN_NODE_FOR, .operation = CKN_OP_ADD, .count = 3, .slot = CKN_FREE_U};
        formula->root = over_circle(&p, 0, sum, formula->root);
        formula->understood = ckn_format(ctx, "sum(%s for u)", text);
    }
    return ckn_ok(ctx) ? formula : NULL;
}
