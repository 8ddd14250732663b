/* A growing list of parts: what each reads, the limits on them, and their products. */
#include "formula/part_list.h"

#include <math.h>
#include <string.h>

/* Together they bound the memory and the time that the parts' tables take. */
enum { MOST_PARTS = 1 << 18, MOST_ENTRIES = 1 << 23 };
/* The parts that a product is multiplied out to, and the slot of their index, which is a grid's and
 * so free in a formula in samples. */
enum { MOST_PRODUCTS = 1 << 16, PRODUCT_SLOT = 0 };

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

static bool add_read(const ckn_part_list *list, ckn_part *part, int position)
{
    for (int i = 0; i < part->reads; i++)
        if (part->positions[i] == position)
            return true;
    if (part->reads == list->most_reads)
        return false;
    part->positions[part->reads++] = position;
    return true;
}

/* False once the positions are too many. */
static bool find_reads(const ckn_part_list *list, const ckn_node *node, double variables[CKN_SLOTS],
                       ckn_part *part)
{
    const int n = list->formula->n;
    bool few = true;
    if (!node->reads || !ckn_proceed(list->ctx))
        return ckn_ok(list->ctx);

    if (node->kind == CKN_NODE_SAMPLE && ckn_child(node, 0)->reads) { /* it may read any */
        for (int u = 0; u < n && few; u++)
            few = add_read(list, part, u);
    } else if (node->kind == CKN_NODE_SAMPLE) {
        const long position =
            ckn_evaluate_whole(list->ctx, list->formula, ckn_child(node, 0), variables);
        few = add_read(list, part, ckn_wrap(position, n));
    } else if (node->kind == CKN_NODE_CHOICE && !ckn_child(node, 0)->reads) {
        few = find_reads(list, ckn_branch_of(list->ctx, list->formula, node, variables), variables,
                         part);
    } else if (node->kind == CKN_NODE_FOR) {
        const ckn_index_range r = ckn_range_of(list->ctx, list->formula, node, variables);
        for (long index = r.from; index <= r.to && few; index++) {
            variables[node->slot] = (double)index;
            few = find_reads(list, ckn_child(node, 0), variables, part);
        }
    } else {
        for (int i = 0; i < node->count && few; i++)
            few = find_reads(list, ckn_child(node, i), variables, part);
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

bool ckn_is_local(const ckn_part_list *list, const ckn_node *body, ckn_part part)
{
    return find_reads(list, body, part.variables, &part);
}

void ckn_reject_part(const ckn_part_list *list, const ckn_node *body)
{
    const char *text = ckn_part_text(list->ctx, list->formula, body);
    if (list->letters == 0)
        ckn_fail(list->ctx, CKN_ERR_LIMIT,
                 "the part %s is not local: it reads more than %d samples", text, list->most_reads);
    ckn_formula_reject(
        list->ctx, list->formula->text, body->start, CKN_ERR_LIMIT,
        ckn_format(list->ctx,
                   "the part %s is not local: it reads more than %d samples, and with %d "
                   "letters a part can read at most %d. Write it as a sum of smaller parts, or use "
                   "fewer letters or a length of at most %d",
                   text, list->most_reads, list->letters, list->most_reads, list->most_reads));
}

void ckn_add_part(ckn_part_list *list, const ckn_node *body, ckn_part part)
{
    double variables[CKN_SLOTS];
    memcpy(variables, part.variables, sizeof variables);
    part.body = body;
    if (!find_reads(list, body, variables, &part))
        ckn_reject_part(list, body);

    const double words = pow(list->letters, part.reads);
    list->entries += words;
    list->steps +=
        list->formula->loops ? words * ckn_node_steps(list->formula, body, part.variables) : 0;
    if (list->parts.count == MOST_PARTS || list->entries > MOST_ENTRIES)
        ckn_formula_reject(list->ctx, list->formula->text, body->start, CKN_ERR_LIMIT,
                           "the parts are too many to tabulate one by one; let the index enter the "
                           "samples only as in x(u+2), or use a shorter length");
    if (!ckn_steps_check(list->ctx, list->steps))
        return;

    if (list->parts.count == list->capacity) {
        list->capacity *= 2;
        list->parts.items =
            ckn_grow(list->ctx, list->parts.items, (size_t)list->capacity * sizeof part);
    }
    if (list->parts.items)
        list->parts.items[list->parts.count++] = part;
}

ckn_part_list ckn_part_list_like(ckn_part_list list)
{
    list.parts = (ckn_parts){.items = CKN_NEW(list.ctx, ckn_part, 1)};
    list.capacity = 1;
    list.entries = list.steps = 0;
    return list;
}

/* Multiplies a product by a part whose index is at `shift`, or so far ahead of the product's own.
 */
static void multiply_by(const ckn_part_list *list, ckn_part *product, const ckn_part *part,
                        int shift)
{
    const ckn_node *index = ckn_node_integer(list->ctx, shift);
    if (product->repeat >= 0) {
        const ckn_node *own =
            ckn_node_new(list->ctx, (ckn_node){.kind = CKN_NODE_VARIABLE, .slot = product->repeat});
        index = ckn_node_pair(list->ctx, ckn_node_pair(list->ctx, own, CKN_OP_ADD, index),
                              CKN_OP_MOD, ckn_node_integer(list->ctx, list->formula->n));
    }

    const double *values = part->variables;
    product->weight =
        ckn_node_pair(list->ctx, product->weight, CKN_OP_MULTIPLY,
                      ckn_node_substituted(list->ctx, part->weight, values, part->repeat, index));
    product->body =
        ckn_node_pair(list->ctx, product->body, CKN_OP_MULTIPLY,
                      ckn_node_substituted(list->ctx, part->body, values, part->repeat, index));
}

/* sum_u a(u) sum_v b(v) = sum_d sum_u a(u) b(u + d), so the product of two sums around the circle
 * is one such sum for each distance. Beside a part that stays in place, a sum is written out. */
void ckn_add_products(ckn_part_list *list, const ckn_part *a, const ckn_part *b)
{
    const bool a_runs = a->repeat >= 0;
    const bool b_runs = b->repeat >= 0;
    const bool runs = (a_runs || b_runs) && (a_runs || a->reads == 0) && (b_runs || b->reads == 0);
    const int a_shifts = a_runs && !runs ? list->formula->n : 1;
    const int b_shifts = b_runs && (a_runs || !runs) ? list->formula->n : 1;
    if (list->parts.count + (double)a_shifts * b_shifts > MOST_PRODUCTS)
        ckn_fail(list->ctx, CKN_ERR_LIMIT, "the product has too many parts");

    for (int i = 0; i < a_shifts && ckn_ok(list->ctx); i++)
        for (int j = 0; j < b_shifts && ckn_ok(list->ctx); j++) {
            ckn_part product = {
                .weight = list->one, .body = list->one, .repeat = runs ? PRODUCT_SLOT : -1};
            multiply_by(list, &product, a, i);
            multiply_by(list, &product, b, j);
            if (ckn_ok(list->ctx))
                ckn_add_part(list, product.body, product);
        }
}
