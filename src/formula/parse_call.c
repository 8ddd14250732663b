/* Calls of the functions that formulas know, among them sums and the like over an index. */
#include "formula/parser.h"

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

static const function *function_named(const ckn_parser *p, ckn_span name)
{
    for (int i = 0; i < CKN_LENGTH(FUNCTIONS); i++)
        if (ckn_span_is(&p->scanner, name, FUNCTIONS[i].name))
            return &FUNCTIONS[i];
    return NULL;
}

const ckn_node *ckn_parse_over_circle(const ckn_parser *p, int start, ckn_node loop,
                                      const ckn_node *body)
{
    ckn_ctx *ctx = p->scanner.ctx;
    const ckn_operand parts[] = {{.node = body},
                                 {.node = ckn_node_integer(ctx, 0)},
                                 {.node = ckn_node_integer(ctx, p->formula->n - 1)}};
    loop.circle = true;
    loop.operands = parts;
    return ckn_parse_finish(p, start, loop);
}

/* A norm adds up the squares of its arguments. */
static const ckn_node *summand(const ckn_parser *p, const function *f, const ckn_node *argument)
{
    if (!argument || f->arity != NORM_OF_MANY)
        return argument;
    return ckn_parse_pair(p, argument->start, argument, CKN_OP_POWER,
                          ckn_node_integer(p->scanner.ctx, 2));
}

static ckn_node loop_of(ckn_parser *p, const function *f, int place)
{
    if (p->bound == CKN_SLOTS)
        ckn_parse_reject(p, place, "more than 8 indices are nested here; use fewer");
    p->formula->loops = true;
    return (ckn_node){.kind = CKN_NODE_FOR,
                      .operation = f->operation,
                      .count = 3,
                      .slot = p->bound,
                      .mean = f->arity == MEAN_OF_MANY};
}

/* Reads A..B and the bracket that closes it. */
static void range(ckn_parser *p, ckn_operand ends[2], const char *closing)
{
    for (int end = 0; end < 2; end++) {
        const int at = p->scanner.at;
        ends[end].node = ckn_parse_expression(p);
        if (ends[end].node && ends[end].node->reads)
            ckn_parse_reject(p, at,
                             "a range cannot depend on the samples; use a condition in the body");
        ckn_parse_expect(p, end == 0 ? ".." : closing);
    }
}

const char *ckn_parse_open_position(ckn_parser *p)
{
    if (ckn_scan_symbol(&p->scanner, "["))
        return "]";
    ckn_parse_expect(p, "(");
    return ")";
}

const ckn_node *ckn_parse_sample(const ckn_parser *p, int start, const ckn_node *position)
{
    const ckn_operand operand = {.node = position};
    return ckn_parse_finish(p, start,
                            (ckn_node){.kind = CKN_NODE_SAMPLE, .count = 1, .operands = &operand});
}

/* f(x(A..B)) is f(x(i) for i in A..B). */
static const ckn_node *run_of_samples(ckn_parser *p, int start, const function *f)
{
    const int at = ckn_scan_name(&p->scanner).start;
    ckn_node node = loop_of(p, f, at);
    ckn_operand parts[3] = {0};
    range(p, parts + 1, ckn_parse_open_position(p));
    const ckn_node *index =
        ckn_parse_finish(p, at, (ckn_node){.kind = CKN_NODE_VARIABLE, .slot = node.slot});
    parts[0].node = summand(p, f, ckn_parse_sample(p, at, index));
    if (!ckn_scan_symbol(&p->scanner, ")"))
        return ckn_parse_reject(
            p, at,
            "a run of samples must stand alone between its function's brackets; close "
            "them, or write a 'for', as in sum(x(u+j)^2 for j in 0..2)");

    node.operands = parts;
    return ckn_parse_finish(p, start, node);
}

/* From the body to the closing bracket. */
static const ckn_node *loop(ckn_parser *p, int start, const function *f, ckn_span index)
{
    static const char *const reserved[] = {"n", "pi", "x", "for", "in"};
    const function *namesake = function_named(p, index);
    bool taken = namesake && namesake->arity != NORM_OF_MANY; /* older formulas have this index */
    for (int i = 0; i < CKN_LENGTH(reserved); i++)
        taken |= ckn_span_is(&p->scanner, index, reserved[i]);
    if (taken)
        return ckn_parse_reject(p, index.start,
                                "this name has a meaning already; call the index i or j");
    ckn_node node = loop_of(p, f, index.start);
    if (!ckn_ok(p->scanner.ctx))
        return NULL;

    p->indices[p->bound++] = index;
    ckn_operand parts[3] = {{.node = summand(p, f, ckn_parse_expression(p))}};
    p->bound--;
    if (!ckn_scan_keyword(&p->scanner, "for"))
        return ckn_parse_unexpected(p);
    ckn_scan_name(&p->scanner);

    if (!ckn_scan_keyword(&p->scanner, "in")) {
        ckn_parse_expect(p, ")");
        return ckn_parse_over_circle(p, start, node, parts[0].node);
    }
    range(p, parts + 1, ")");
    node.operands = parts;
    return ckn_parse_finish(p, start, node);
}

/* One argument alone looks like a reduction over u and would not be one. */
static const ckn_node *reject_lone_argument(const ckn_parser *p, int start, const function *f,
                                            const ckn_node *argument)
{
    enum { SHOWN = 60 };
    const int size = argument->stop - argument->start;
    return ckn_parse_reject(
        p, start,
        ckn_format(p->scanner.ctx,
                   "%s of one argument does not say what it runs over; write %s(%.*s for "
                   "u), or give a range as in 'for j in 0..2'",
                   f->name, f->arity == MEAN_OF_MANY ? "mean" : f->name, size <= SHOWN ? size : 3,
                   size <= SHOWN ? p->scanner.text + argument->start : "..."));
}

/* Up to the closing bracket. */
static const ckn_node *arguments(ckn_parser *p, int start, const function *f)
{
    if (f->arity >= OF_MANY && p->formula->order == 0 && ckn_scan_sees_run(&p->scanner))
        return run_of_samples(p, start, f);
    const ckn_span index = f->arity >= OF_MANY ? ckn_scan_index(&p->scanner) : (ckn_span){0};
    if (index.size > 0)
        return loop(p, start, f, index);

    ckn_operand_list list = {0};
    do
        ckn_parse_append(p, &list, f->operation, summand(p, f, ckn_parse_expression(p)));
    while (ckn_scan_symbol(&p->scanner, ","));
    ckn_parse_expect(p, ")");
    if (!ckn_ok(p->scanner.ctx) || !list.items)
        return NULL;
    if (f->arity == NORM_OF_MANY && list.count == 1)
        return ckn_parse_reject(p, start,
                                "norm of one argument does not say which samples it takes; write "
                                "norm(x(u..u+2)) for a patch of 3, or abs for one number");
    if (f->arity >= OF_MANY && list.count == 1)
        return reject_lone_argument(p, start, f, list.items[0].node);
    if (f->arity < OF_MANY && list.count != (f->arity == OF_ONE ? 1 : 2))
        return ckn_parse_reject(
            p, start, "this function takes another number of arguments; check its commas");

    const ckn_node *node =
        ckn_parse_finish(p, start,
                         (ckn_node){.kind = f->arity == OF_ONE ? CKN_NODE_CALL : CKN_NODE_FOLD,
                                    .operation = f->operation,
                                    .count = list.count,
                                    .operands = list.items});
    if (f->arity != MEAN_OF_MANY)
        return node;
    return ckn_parse_pair(p, start, node, CKN_OP_DIVIDE,
                          ckn_node_integer(p->scanner.ctx, list.count));
}

bool ckn_is_function_name(const ckn_parser *p, ckn_span name)
{
    return function_named(p, name) != NULL;
}

const ckn_node *ckn_parse_call(ckn_parser *p, ckn_span name)
{
    const function *f = function_named(p, name);
    const int start = name.start;
    ckn_parse_expect(p, "(");
    const ckn_operand inner = {.node = arguments(p, start, f)};
    if (f->arity != NORM_OF_MANY)
        return inner.node;
    return ckn_parse_finish(
        p, start,
        (ckn_node){
            .kind = CKN_NODE_CALL, .operation = CKN_OP_SQRT, .count = 1, .operands = &inner});
}
