/* The route by products of the first layer's terms. */
#include "norm/term_problem.h"
#include "spectral/products.h"

static bool ends_quadratic(const ckn_arch *arch)
{
    return arch->depth > 1 && ckn_arch_last(arch).kernel->degree == 2;
}

static ckn_mat by_distance(ckn_ctx *ctx, const ckn_solution *solution)
{
    const ckn_products *p = ckn_products_behind(solution->layout, solution->norm != NULL);
    double *shares = CKN_NEW(ctx, double, p->last.features.count);
    for (int index = 0; shares && index < solution->blocks; index++) {
        const int *start = &p->column_starts[ckn_block_at(solution->layout, index).sector];
        const double share = exp(solution->tallies[index].log_norm - solution->total.log_norm);
        for (int c = 0; c < start[1] - start[0]; c++)
            shares[p->sorted_columns[start[0] + c]] +=
                share * ckn_abs2(CKN_AT(solution->primal, index, c));
    }
    return ckn_products_by_distance(ctx, p, shares);
}

static void describe(ckn_ctx *ctx, const ckn_problem *self, const ckn_solution *solution,
                     bool decomposition, ckn_answer *answer)
{
    ckn_describe_terms(ctx, self, solution, decomposition, answer);
    if (ends_quadratic(self->arch) && isfinite(solution->total.log_norm))
        answer->norm.by_distance = by_distance(ctx, solution);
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
    ckn_term_problem *m = CKN_NEW(ctx, ckn_term_problem, 1);
    if (!m || !products || !pieces)
        return NULL;

    ckn_problem *problem = &m->problem;
    ckn_term_problem_fill(ctx, m, products->arch, pieces, &products->rows);
    problem->route = CKN_ROUTE_PRODUCTS;
    problem->words =
        (int)pow(pieces->alphabet->count, ckn_min(products->arch->layers[0].patch.size, pieces->n));
    problem->wanted.primal = ends_quadratic(products->arch);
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

/* Only a window that fits is a rival, and its words bound the terms of a channel and the rows. */
static double seconds(ckn_ctx *ctx, const ckn_question *q)
{
    const double per_pair = 3e-8;
    const double per_operation = 2e-9; /* of an SVD: rows times columns times the lesser */
    const double per_row = 2e-6;       /* of a diagonal block */
    const ckn_arch *arch = q->arch;
    const ckn_alphabet *alphabet = q->f->alphabet;
    if (!ckn_has_products(arch) || q->options.kind != CKN_GRAM_KERNEL)
        return CKN_NOT_APPLICABLE;

    const int last = ckn_tail_first(arch); /* non-linear layer */
    const bool diagonal = ckn_patch_is_diagonal(ctx, arch, alphabet);
    const int reads = ckn_window_reads(ctx, arch, alphabet);
    const double words = pow(alphabet->count, reads);
    const double blocks = q->spectrum ? arch->layers[last].length : 2;
    if (last == 0 && !diagonal && q->options.route == CKN_ROUTE_ANY)
        return CKN_NOT_APPLICABLE; /* the window does the same work in float64 */
    if (last == 0 || reads > ckn_most_reads(alphabet->count))
        return per_row * blocks * fmin(words, CKN_MAX_WORDS);

    const double first_words = pow(alphabet->count, ckn_min(arch->layers[0].patch.size, reads));
    double columns = diagonal ? first_words / 2 : first_words;
    double terms = diagonal ? 1 : first_words / 2;
    for (int l = 1; l <= last; l++) {
        const ckn_layer below = arch->layers[l - 1];
        const int degree = arch->layers[l].kernel->degree;
        columns = pow(columns * arch->layers[l].patch.size, degree) / tgamma(degree + 1);
        terms =
            pow(fmin(words, terms * ckn_filter_support(below.pool, below.length).count), degree);
    }

    columns /= arch->layers[last].patch.size;
    const double rows = fmin(words / 4, columns * terms);
    return fmin(CKN_PAST_LIMIT, per_pair * columns * terms +
                                    blocks * per_operation * rows * columns * fmin(rows, columns));
}

static ckn_answer norm(ckn_ctx *ctx, const ckn_question *question)
{
    return ckn_answer_by_blocks(ctx, pose(ctx, question), question);
}

static ckn_spectrum *spectrum(ckn_ctx *ctx, const ckn_question *question)
{
    const ckn_scope work = ckn_scope_begin(ctx);
    return ckn_spectrum_by_blocks(ctx, work, pose(ctx, question), question);
}

const ckn_route_def ckn_products_route = {.id = CKN_ROUTE_PRODUCTS,
                                          .name = "products",
                                          .serves = {[CKN_FUNCTION_ON_ALPHABET] = true},
                                          .serves_invariance = true,
                                          .seconds = seconds,
                                          .norm = norm,
                                          .spectrum = spectrum};
