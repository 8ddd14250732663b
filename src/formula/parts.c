#include "formula/parts.h"

#include <math.h>
#include <string.h>

/* Together they bound the memory and the time that the parts' tables take. */
enum { MOST_PARTS = 1 << 18, MOST_ENTRIES = 1 << 23 };
/* The parts that a product is multiplied out to, and the slot of their index, which is a grid's and
 * so free in a formula in samples. */
enum { MOST_PRODUCTS = 1 << 16, PRODUCT_SLOT = 0 };

typedef struct {
    ckn_ctx *ctx;
    const ckn_formula *formula;
    const ckn_node *one;
    int letters, most_reads;
    ckn_parts parts;
    int capacity;
    double entries, steps;
} splitter;

int ckn_most_reads(int letters)
{
    int reads = 0;
    while (pow(letters, reads + 1) <= CKN_MAX_WORDS)
        reads++;
    return reads;
}

ckn_points ckn_weight_points(const ckn_part *part)
{
    ckn_points points = {0};
    memcpy(points.variables, part->variables, sizeof points.variables);
    if (part->repeat >= 0 && part->weight->slots & 1U << part->repeat) {
        points.first_axis = part->repeat;
        points.axes = 1;
    }
    return points;
}

ckn_points ckn_body_points(const ckn_part *part, const ckn_alphabet *alphabet)
{
    ckn_points points = {.alphabet = alphabet, .reads = part->reads, .positions = part->positions};
    memcpy(points.variables, part->variables, sizeof points.variables);
    return points;
}

static const ckn_node *fold(const splitter *s, const ckn_node *like, int count,
                            const ckn_operand *operands)
{
    return ckn_node_new(s->ctx, (ckn_node){.kind = CKN_NODE_FOLD,
                                           .count = count,
                                           .operands = operands,
                                           .start = like->start,
                                           .stop = like->stop});
}

static const ckn_node *joined(const splitter *s, const ckn_node *a, ckn_operation join,
                              const ckn_node *b)
{
    return a && b ? fold(s, b, 2, (const ckn_operand[]){{.node = a}, {join, b}}) : NULL;
}

static const ckn_node *negated(const splitter *s, const ckn_node *a)
{
    return ckn_node_new(s->ctx, (ckn_node){.kind = CKN_NODE_CALL,
                                           .operation = CKN_OP_NEGATE,
                                           .count = 1,
                                           .operands = &(ckn_operand){.node = a}});
}

const ckn_node *ckn_branch_of(ckn_ctx *ctx, const ckn_formula *formula, const ckn_node *choice,
                              const double variables[CKN_SLOTS])
{
    const ckn_scope scope = ckn_scope_begin(ctx);
    const splitter s = {.ctx = ctx};
    const ckn_node *truth = joined(&s, ckn_child(choice, 0), CKN_OP_AND, ckn_node_integer(ctx, 1));
    const bool then = truth && ckn_evaluate_whole(ctx, formula, truth, variables) != 0;
    ckn_scope_end(ctx, scope);
    return ckn_child(choice, then ? 1 : 2);
}

typedef struct {
    long from, to;
} range;

static range range_of(const splitter *s, const ckn_node *loop, const double variables[CKN_SLOTS])
{
    return (range){(long)ckn_evaluate_whole(s->ctx, s->formula, ckn_child(loop, 1), variables),
                   (long)ckn_evaluate_whole(s->ctx, s->formula, ckn_child(loop, 2), variables)};
}

static bool add_read(const splitter *s, ckn_part *part, int position)
{
    for (int i = 0; i < part->reads; i++)
        if (part->positions[i] == position)
            return true;
    if (part->reads == s->most_reads)
        return false;
    part->positions[part->reads++] = position;
    return true;
}

/* False once the positions are too many. */
static bool find_reads(const splitter *s, const ckn_node *node, double variables[CKN_SLOTS],
                       ckn_part *part)
{
    const int n = s->formula->n;
    bool few = true;
    if (!node->reads || !ckn_proceed(s->ctx))
        return ckn_ok(s->ctx);

    if (node->kind == CKN_NODE_SAMPLE && ckn_child(node, 0)->reads) { /* it may read any */
        for (int u = 0; u < n && few; u++)
            few = add_read(s, part, u);
    } else if (node->kind == CKN_NODE_SAMPLE) {
        const double position =
            ckn_evaluate_whole(s->ctx, s->formula, ckn_child(node, 0), variables);
        few = add_read(s, part, ckn_wrap((long)position, n));
    } else if (node->kind == CKN_NODE_CHOICE && !ckn_child(node, 0)->reads) {
        few = find_reads(s, ckn_branch_of(s->ctx, s->formula, node, variables), variables, part);
    } else if (node->kind == CKN_NODE_FOR) {
        const range r = range_of(s, node, variables);
        for (long index = r.from; index <= r.to && few; index++) {
            variables[node->slot] = (double)index;
            few = find_reads(s, ckn_child(node, 0), variables, part);
        }
    } else {
        for (int i = 0; i < node->count && few; i++)
            few = find_reads(s, ckn_child(node, i), variables, part);
    }
    return few;
}

const char *ckn_part_text(ckn_ctx *ctx, const ckn_formula *formula, const ckn_node *body)
{
    enum { SHOWN = 60 };
    const int size = body->stop - body->start;
    return ckn_format(ctx, "'%.*s%s'", ckn_min(size, SHOWN), formula->text + body->start,
                      size > SHOWN ? "..." : "");
}

static void reject_part(const splitter *s, const ckn_node *body)
{
    const char *text = ckn_part_text(s->ctx, s->formula, body);
    if (s->letters == 0)
        ckn_fail(s->ctx, CKN_ERR_LIMIT, "the part %s is not local: it reads more than %d samples",
                 text, s->most_reads);
    ckn_formula_reject(
        s->ctx, s->formula->text, body->start, CKN_ERR_LIMIT,
        ckn_format(s->ctx,
                   "the part %s is not local: it reads more than %d samples, and with %d "
                   "letters a part can read at most %d. Write it as a sum of smaller parts, or use "
                   "fewer letters or a length of at most %d",
                   text, s->most_reads, s->letters, s->most_reads, s->most_reads));
}

static void add_part(splitter *s, const ckn_node *body, ckn_part part)
{
    double variables[CKN_SLOTS];
    memcpy(variables, part.variables, sizeof variables);
    part.body = body;
    if (!find_reads(s, body, variables, &part))
        reject_part(s, body);

    const double words = pow(s->letters, part.reads);
    s->entries += words;
    s->steps += s->formula->loops ? words * ckn_node_steps(s->formula, body, part.variables) : 0;
    if (s->parts.count == MOST_PARTS || s->entries > MOST_ENTRIES)
        ckn_formula_reject(s->ctx, s->formula->text, body->start, CKN_ERR_LIMIT,
                           "the parts are too many to tabulate one by one; let the index enter the "
                           "samples only as in x(u+2), or use a shorter length");
    if (!ckn_steps_check(s->ctx, s->steps))
        return;

    if (s->parts.count == s->capacity) {
        s->capacity *= 2;
        s->parts.items = ckn_grow(s->ctx, s->parts.items, (size_t)s->capacity * sizeof part);
    }
    if (s->parts.items)
        s->parts.items[s->parts.count++] = part;
}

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

static void split(splitter *s, const ckn_node *node, ckn_part part);

/* `first` times the product's factors that read samples, or those that do not. */
static const ckn_node *some_factors(const splitter *s, const ckn_node *product, bool reading,
                                    const ckn_node *first)
{
    ckn_operand *operands = CKN_NEW(s->ctx, ckn_operand, product->count + 1);
    if (!operands)
        return NULL;

    int count = 1;
    operands[0].node = first;
    for (int i = 0; i < product->count; i++)
        if (ckn_child(product, i)->reads == reading)
            operands[count++] = (ckn_operand){factor_join(product, i), ckn_child(product, i)};
    return count == 1 ? first : fold(s, product, count, operands);
}

static splitter empty_like(splitter s)
{
    s.parts = (ckn_parts){.items = CKN_NEW(s.ctx, ckn_part, 1)};
    s.capacity = 1;
    s.entries = s.steps = 0;
    return s;
}

/* Multiplies a product by a part whose index is at `shift`, or so far ahead of the product's own.
 */
static void multiply_by(const splitter *s, ckn_part *product, const ckn_part *part, int shift)
{
    const ckn_node *index = ckn_node_integer(s->ctx, shift);
    if (product->repeat >= 0) {
        const ckn_node *own =
            ckn_node_new(s->ctx, (ckn_node){.kind = CKN_NODE_VARIABLE, .slot = product->repeat});
        index = joined(s, joined(s, own, CKN_OP_ADD, index), CKN_OP_MOD,
                       ckn_node_integer(s->ctx, s->formula->n));
    }

    const double *values = part->variables;
    product->weight =
        joined(s, product->weight, CKN_OP_MULTIPLY,
               ckn_node_substituted(s->ctx, part->weight, values, part->repeat, index));
    product->body = joined(s, product->body, CKN_OP_MULTIPLY,
                           ckn_node_substituted(s->ctx, part->body, values, part->repeat, index));
}

/* sum_u a(u) sum_v b(v) = sum_d sum_u a(u) b(u + d), so the product of two sums around the circle
 * is one such sum for each distance. Beside a part that stays in place, a sum is written out. */
static void add_products(splitter *s, const ckn_part *a, const ckn_part *b)
{
    const bool a_runs = a->repeat >= 0;
    const bool b_runs = b->repeat >= 0;
    const bool runs = (a_runs || b_runs) && (a_runs || a->reads == 0) && (b_runs || b->reads == 0);
    const int a_shifts = a_runs && !runs ? s->formula->n : 1;
    const int b_shifts = b_runs && (a_runs || !runs) ? s->formula->n : 1;
    if (s->parts.count + (double)a_shifts * b_shifts > MOST_PRODUCTS)
        ckn_fail(s->ctx, CKN_ERR_LIMIT, "the product has too many parts");

    for (int i = 0; i < a_shifts && ckn_ok(s->ctx); i++)
        for (int j = 0; j < b_shifts && ckn_ok(s->ctx); j++) {
            ckn_part product = {
                .weight = s->one, .body = s->one, .repeat = runs ? PRODUCT_SLOT : -1};
            multiply_by(s, &product, a, i);
            multiply_by(s, &product, b, j);
            if (ckn_ok(s->ctx))
                add_part(s, product.body, product);
        }
}

/* The factors of a product without divisors, or of a whole power; 0 for any other node. */
static int count_factors(const splitter *s, const ckn_node *node)
{
    if (node->kind != CKN_NODE_FOLD)
        return 0;

    const ckn_node *exponent = ckn_child(node, 1);
    if (node->count == 2 && node->operands[1].join == CKN_OP_POWER)
        return exponent->kind == CKN_NODE_NUMBER && exponent->error == 0 &&
                       exponent->value == floor(exponent->value) && exponent->value <= s->most_reads
                   ? (int)exponent->value
                   : 0;
    for (int i = 1; i < node->count; i++)
        if (node->operands[i].join != CKN_OP_MULTIPLY)
            return 0;
    return node->count;
}

/* Its parts have no variable but their own index. Within a sum that runs around the circle already,
 * they have none. */
static ckn_parts multiplied_out(const splitter *s, const ckn_node *node, ckn_part context)
{
    splitter so_far = empty_like(*s);
    add_part(&so_far, s->one, (ckn_part){.weight = s->one, .repeat = -1});
    context.weight = s->one;
    for (int f = 0; f < count_factors(s, node); f++) {
        splitter factor = empty_like(*s);
        splitter next = empty_like(*s);
        split(&factor, ckn_child(node, ckn_node_is_product(node) ? f : 0), context);
        for (int j = 0; j < factor.parts.count && ckn_ok(s->ctx); j++) {
            ckn_part *part = &factor.parts.items[j];
            part->repeat = context.repeat >= 0 ? -1 : part->repeat;
            for (int i = 0; i < so_far.parts.count && ckn_ok(s->ctx); i++)
                add_products(&next, &so_far.parts.items[i], part);
        }
        so_far = next;
    }
    return ckn_ok(s->ctx) ? so_far.parts : (ckn_parts){0};
}

/* On an alphabet, a product that reads too many samples is multiplied out. */
static void add_whole(splitter *s, const ckn_node *body, ckn_part part)
{
    ckn_part probe = part;
    if (s->letters == 0 || count_factors(s, body) < 2 ||
        find_reads(s, body, probe.variables, &probe)) {
        add_part(s, body, part);
        return;
    }

    const ckn_parts products = multiplied_out(s, body, part);
    if (ckn_ctx_status(s->ctx) == CKN_ERR_LIMIT) {
        ckn_forget_error(s->ctx);
        reject_part(s, body);
    }
    for (int i = 0; i < products.count && ckn_ok(s->ctx); i++) {
        ckn_part product = part;
        product.weight = joined(s, part.weight, CKN_OP_MULTIPLY, products.items[i].weight);
        product.repeat = part.repeat >= 0 ? part.repeat : products.items[i].repeat;
        add_part(s, products.items[i].body, product);
    }
}

static void split_product(splitter *s, const ckn_node *node, ckn_part part)
{
    part.weight = some_factors(s, node, false, part.weight);
    const ckn_node *body =
        lone_factor(node) ? lone_factor(node) : some_factors(s, node, true, s->one);
    if (!body || !ckn_ok(s->ctx))
        return;

    if (lone_factor(node))
        split(s, body, part);
    else
        add_whole(s, body, part);
}

static void split_loop(splitter *s, const ckn_node *node, ckn_part part)
{
    const ckn_node *body = ckn_child(node, 0);
    const range r = range_of(s, node, part.variables);
    if (node->mean)
        part.weight = joined(s, part.weight, CKN_OP_DIVIDE,
                             ckn_node_integer(s->ctx, fmax(0, (double)(r.to - r.from + 1))));
    if (node->mean && r.to < r.from) /* which its evaluation refuses */
        add_part(s, node, part);

    if (node->circle && part.repeat < 0 && repeats(body, node->slot, s->formula->n)) {
        part.repeat = node->slot;
        part.variables[node->slot] = 0;
        split(s, body, part);
        return;
    }
    for (long index = r.from; index <= r.to && ckn_ok(s->ctx); index++) {
        part.variables[node->slot] = (double)index;
        split(s, body, part);
    }
}

static void split(splitter *s, const ckn_node *node, ckn_part part)
{
    if (!ckn_ok(s->ctx))
        return;

    const ckn_node *weight = part.weight;
    switch (shape_of(node)) {
    case WHOLE:
        if (!node->reads)
            part.weight = joined(s, weight, CKN_OP_MULTIPLY, node);
        add_whole(s, node->reads ? node : s->one, part);
        return;
    case NEGATIVE:
        part.weight = negated(s, weight);
        split(s, ckn_child(node, 0), part);
        return;
    case SUM:
        for (int i = 0; i < node->count; i++) {
            const bool subtracted = i > 0 && node->operands[i].join == CKN_OP_SUBTRACT;
            part.weight = subtracted ? negated(s, weight) : weight;
            split(s, ckn_child(node, i), part);
        }
        return;
    case PRODUCT:
        split_product(s, node, part);
        return;
    case LOOP:
        split_loop(s, node, part);
        return;
    case CHOICE:
        split(s, ckn_branch_of(s->ctx, s->formula, node, part.variables), part);
    }
}

ckn_parts ckn_formula_parts(ckn_ctx *ctx, const ckn_formula *formula, int letters)
{
    splitter s =
        empty_like((splitter){.ctx = ctx,
                              .formula = formula,
                              .one = ckn_node_integer(ctx, 1),
                              .letters = letters,
                              .most_reads = letters > 0 ? ckn_most_reads(letters) : CKN_MAX_READS});
    const ckn_part whole = {.weight = s.one, .repeat = -1};
    if (ckn_ok(ctx) && formula->loops)
        ckn_steps_check(ctx, ckn_node_steps(formula, formula->root, whole.variables));
    if (ckn_ok(ctx))
        split(&s, formula->root, whole);
    return ckn_ok(ctx) ? s.parts : (ckn_parts){0};
}
