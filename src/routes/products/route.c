#include "routes/products/route.h"
#include "blocks/rank.h"
#include "kernel/split.h"
#include "routes/products/blocks.h"
#include "routes/window/window.h"
#include "solve/costs.h"
#include "solve/term_problem.h"

static bool ends_quadratic(const ckn_arch *arch)
{
    return arch->depth > 1 && ckn_arch_last(arch).kernel->degree == 2;
}

/* A column stands for products from several pairs of the patch's entries, which share it equally.
 */
static double share_of_pair(const ckn_columns *c, const double *shares, const long shifts[2])
{
    const ckn_channel_list *below = &c->layers[c->arch->depth - 2];
    const ckn_channel_list *columns = &c->last.list;
    const int n = below->forms.n;
    double sum = 0;
    for (const ckn_channel *a = below->items; a < below->items + below->count; a++)
        for (const ckn_channel *b = below->items; b < below->items + below->count; b++) {
            ckn_term form = {0};
            ckn_channel_multiply(&form, below, a->shape, ckn_wrap(a->shift + shifts[0], n));
            ckn_channel_multiply(&form, below, b->shape, ckn_wrap(b->shift + shifts[1], n));
            const ckn_term_place place = ckn_term_locate(&columns->forms, form);
            const int column = ckn_channels_find(columns, place.orbit, place.steps);
            sum += shares[column] * a->copies * b->copies / columns->items[column].copies;
        }
    return sum;
}

/* The norm by the distance between two entries of a quadratic last layer's patch. */
static ckn_mat by_distance(ckn_ctx *ctx, const ckn_solution *solution)
{
    const ckn_columns *columns = solution->layout->columns;
    const ckn_layer layer = ckn_arch_last(columns->arch);
    const long spacing = ckn_arch_length(columns->arch) / layer.length;
    const double *shares = ckn_column_shares(ctx, solution);
    const ckn_mat table = ckn_split_parts_new(ctx, columns->arch).by_distance;
    for (int p = 0; p < layer.patch.size && ckn_proceed(ctx); p++)
        for (int q = 0; q <= p; q++) {
            const long shifts[] = {spacing * layer.patch.offsets[p],
                                   spacing * layer.patch.offsets[q]};
            ckn_split_add_pair(table, columns->arch, p, q, share_of_pair(columns, shares, shifts));
        }
    return table;
}

static void describe(ckn_ctx *ctx, const ckn_problem *self, const ckn_solution *solution,
                     bool decomposition, ckn_answer *answer)
{
    ckn_describe_terms(ctx, self, solution, decomposition, answer);
    if (ends_quadratic(self->arch) && isfinite(solution->total.log_norm))
        answer->shares.by_distance = by_distance(ctx, solution);
}

static const ckn_ball_blocks *ball_blocks(ckn_ctx *ctx, const ckn_problem *self,
                                          ckn_precision precision)
{
    const ckn_products *products =
        ckn_products_of(ctx, self->arch, self->alphabet, CKN_SUMS_BALLS, precision);
    bool same = products && products->rows.count == self->rows->count;
    for (int row = 0; same && row < self->rows->count; row++)
        same = ckn_term_find(self->rows, &products->rows.leaders[row]) == row;

    if (!same)
        ckn_fail(ctx, CKN_ERR_NUMERIC,
                 "the first layer's kernel is too near to one of lower rank; use more moderate "
                 "parameters");
    return ckn_ball_product_blocks(ctx, products);
}

static const ckn_problem *in_balls(ckn_ctx *ctx, const ckn_problem *self, ckn_budget *budget);

static ckn_problem *problem_of(ckn_ctx *ctx, const ckn_products *products, const ckn_pieces *pieces)
{
    ckn_problem *problem = CKN_NEW(ctx, ckn_problem, 1);
    if (!problem || !products || !pieces)
        return NULL;

    const ckn_arch *arch = products->columns->arch;
    *problem = ckn_term_problem(ctx, arch, pieces, &products->rows);
    problem->route = CKN_ROUTE_PRODUCTS;
    problem->words =
        (int)pow(pieces->alphabet->count, ckn_min(arch->layers[0].patch.size, pieces->n));
    problem->wanted.primal = ends_quadratic(arch);
    problem->has_cheap_modes = true;
    problem->describe = describe;
    problem->in_balls = in_balls;
    problem->ball_blocks = ball_blocks;
    return ckn_ok(ctx) ? problem : NULL;
}

/* Balls leave out no term, so they have more rows. */
static const ckn_problem *in_balls(ckn_ctx *ctx, const ckn_problem *self, ckn_budget *budget)
{
    const ckn_precision precision = {.budget = budget};
    return problem_of(
        ctx, ckn_products_of(ctx, self->arch, self->alphabet, CKN_SUMS_COMPLETE, precision),
        self->pieces);
}

static ckn_problem *pose(ckn_ctx *ctx, const ckn_question *q)
{
    const ckn_pieces *pieces = ckn_pieces_of(ctx, q->f, ckn_arch_length(q->arch));
    ckn_budget *unlimited = CKN_NEW(ctx, ckn_budget, 1);
    if (!unlimited)
        return NULL;

    unlimited->left = HUGE_VAL;
    const ckn_products *products = ckn_products_of(ctx, q->arch, q->f->alphabet, CKN_SUMS_PRUNED,
                                                   (ckn_precision){.budget = unlimited});
    ckn_problem *problem = problem_of(ctx, products, pieces);
    if (problem)
        problem->blocks = ckn_product_blocks(ctx, products);
    return ckn_ok(ctx) ? problem : NULL;
}

/* Under one layer whose channels are not single terms, the window does the same work in float64. */
static bool applies(ckn_ctx *ctx, const ckn_question *q)
{
    return ckn_has_products(q->arch) && q->options.kind == CKN_GRAM_KERNEL &&
           (ckn_tail_first(q->arch) > 0 || q->options.route == CKN_ROUTE_PRODUCTS ||
            ckn_patch_is_diagonal(ctx, q->arch, q->f->alphabet));
}

bool ckn_products_come_first(ckn_ctx *ctx, const ckn_question *q)
{
    enum { LARGE_PATCH = 9, CHANNELS_A_WORD = 8 };
    const ckn_alphabet *alphabet = q->f->alphabet;
    if (!applies(ctx, q))
        return false;
    if (ckn_tail_first(q->arch) == 0)
        return q->arch->layers[0].patch.size >= LARGE_PATCH;

    const double most =
        CHANNELS_A_WORD * pow(alphabet->count, ckn_window_reads(ctx, q->arch, alphabet));
    if (most >= CKN_MAX_LISTED)
        return true;
    const ckn_channel_list channels = ckn_last_channels(ctx, q->arch, alphabet);
    return channels.listed && channels.count <= most;
}

const ckn_route_def ckn_products_route = {.id = CKN_ROUTE_PRODUCTS,
                                          .name = "products",
                                          .applies = applies,
                                          .pose = pose,
                                          .has_terms = true};
