/* A free u is summed over, and readers of x(u)*x(u+1)+x(0) differ on whether x(0) then counts once
 * or n times. */
#include "base/text.h"
#include "formula/tree.h"

static bool has_u(const ckn_node *node)
{
    return node->slots & 1U << CKN_FREE_U;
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

void ckn_reject_stray_summand(ckn_ctx *ctx, const ckn_formula *formula)
{
    respelling r = {.text = formula->text, .spelling = ckn_text_new(ctx)};
    respell(&r, formula->root);
    if (r.stray)
        ckn_formula_reject(ctx, r.text, r.stray->start, CKN_ERR_INPUT,
                           ckn_format(ctx,
                                      "this summand has no u, beside one that is summed over u; to "
                                      "count it once write %s%s, and to count it %d times write "
                                      "sum(%s for u)",
                                      ckn_text_bytes(&r.spelling).data, r.text + r.copied,
                                      formula->n, r.text));
}
