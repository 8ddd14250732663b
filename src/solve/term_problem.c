#include "solve/term_problem.h"
#include "blocks/rank.h"
#include "solve/costs.h"
#include "solve/interactions.h"

static const char *explain(ckn_ctx *ctx, const ckn_problem *self, const ckn_solution *solution,
                           ckn_miss_kind kind)
{
    const ckn_term_orbits *own = &self->terms->orbits;
    if (kind != CKN_MISS_REACH && solution->layout->tail->first > 0 &&
        self->route == CKN_ROUTE_PRODUCTS)
        return "the layers form f's terms only together with others, in proportions that the "
               "earlier pooling and strides fix, and f does not keep them";
    if (kind != CKN_MISS_REACH)
        return "f has terms that the layers cannot form: " CKN_GENERAL_CAUSES;

    const bool *outside = ckn_rows_outside(ctx, solution->layout, self->target.shape);
    int largest = 0;
    double most = 0;
    for (int row = 0; outside && row < own->count; row++) {
        const double size = ckn_cmat_norm(ckn_cmat_rows(self->target.spectrum, row, 1));
        if (outside[row] && size > most) {
            largest = row;
            most = size;
        }
    }

    if (most == 0)
        return CKN_TINY_MISS;

    const int n = self->pieces->n;
    int start = 0;
    int reach = 0;
    for (int o = 0; o < self->rows->count; o++)
        reach = ckn_max(reach, ckn_term_span(&self->rows->leaders[o], n, &start));
    const ckn_term term = own->leaders[largest];
    const char *name = ckn_term_name(ctx, term, n, own->step);
    if (!ckn_layers_may_have_degree(self->arch, self->alphabet, ckn_term_degree(&term)))
        return ckn_format(
            ctx, "f has the term %s, and the kernels form no term of degree %d at any distance",
            name, ckn_term_degree(&term));
    if (!solution->layout->reach_proven)
        return ckn_format(
            ctx,
            "f has the term %s, which the layers form with a weight under rounding, or not at all",
            name);
    if (ckn_term_span(&term, n, &start) > reach)
        return ckn_format(ctx,
                          "f has the term %s, beyond the reach of patch and filter, which is %d",
                          name, reach);
    return ckn_format(
        ctx,
        "f has the term %s, whose samples the patches, filters and strides never bring together",
        name);
}

static ckn_mat terms_to_signals(ckn_ctx *ctx, const ckn_problem *self, ckn_cmat spectrum)
{
    const ckn_term_orbits *orbits = self->rows;
    const int n = self->pieces->n;
    const int letters = self->pieces->alphabet->count;
    ckn_fft_rows(ctx, spectrum, CKN_BACKWARD, 1);
    const ckn_mat synthesis =
        ckn_mat_transpose(ctx, ckn_analysis_matrix(ctx, self->pieces->alphabet));
    const ckn_mat dual = ckn_mat_new(ctx, 1, (int)pow(letters, n));
    if (!dual.data)
        return dual;

    for (int o = 0; o < orbits->count; o++)
        for (int v = 0; v < orbits->lengths[o]; v++) {
            const ckn_term term = ckn_term_moved(orbits->leaders[o], v * orbits->step, n);
            int word = 0;
            for (int i = 0; i < term.count; i++)
                word += ckn_term_label(&term, i) *
                        (int)pow(letters, n - 1 - ckn_term_position(&term, i));
            dual.data[word] = creal(CKN_AT(spectrum, o, v)) / sqrt(orbits->lengths[o]);
        }
    ckn_transform_words(synthesis, n, dual.data, 1);
    return dual;
}

void ckn_describe_terms(ckn_ctx *ctx, const ckn_problem *self, const ckn_solution *solution,
                        bool decomposition, ckn_answer *answer)
{
    const ckn_layout *layout = solution->layout;
    const double log_norm = solution->total.log_norm;
    ckn_describe_on_signals(ctx, self, solution, decomposition, terms_to_signals, answer);
    if (isinf(log_norm))
        return;

    ckn_costs costs = ckn_costs_new(ctx, self->pieces->n, layout->orbits);
    for (int o = 0; o < layout->orbits; o++) {
        double share = 0;
        for (int index = layout->sector_of[o]; index < solution->blocks; index += layout->sectors)
            share += CKN_AT(solution->costs, index / layout->sectors, o) *
                     exp(solution->tallies[index].log_norm - log_norm);
        ckn_costs_add(ctx, &costs, self->rows->leaders[o], share);
    }
    ckn_costs_describe(ctx, &costs, &answer->shares);
}

static ckn_mat map(ckn_ctx *ctx, const ckn_problem *self, const ckn_solution *ridge)
{
    ckn_mat phi;
    const ckn_interactions all = ckn_interactions_of_terms(ctx, self, ridge, &phi);
    return ckn_interaction_map(ctx, &all);
}

ckn_problem ckn_term_problem(ckn_ctx *ctx, const ckn_arch *arch, const ckn_pieces *pieces,
                             const ckn_term_orbits *rows)
{
    const ckn_function_terms *terms = ckn_function_terms_of(ctx, pieces, rows->step);
    if (!terms)
        return (ckn_problem){0};

    const ckn_target target = ckn_terms_target(ctx, terms, rows);
    return (ckn_problem){.arch = arch,
                         .alphabet = pieces->alphabet,
                         .pieces = pieces,
                         .formula = pieces->formula,
                         .exact = pieces->exact,
                         .rounding = ckn_pieces_rounding(pieces, target.log_size),
                         .rows = rows,
                         .terms = terms,
                         .target = target,
                         .wanted = {.dual = true},
                         .explain = explain,
                         .map = ckn_terms_have_interactions(arch, pieces->alphabet) ? map : NULL,
                         .describe = ckn_describe_terms,
                         .ball_target = ckn_terms_ball_target};
}
