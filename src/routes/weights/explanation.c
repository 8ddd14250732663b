#include "routes/weights/explanation.h"
#include "kernel/split.h"
#include "routes/weights/channels.h"
#include "routes/weights/target.h"
#include "solve/costs.h"

const char *ckn_explain_weights(ckn_ctx *ctx, const ckn_problem *self, const ckn_solution *solution,
                                ckn_miss_kind kind)
{
    if (kind != CKN_MISS_REACH)
        return ckn_format(ctx,
                          "f varies with the relative positions in a way that the patches cannot "
                          "build through the earlier pooling and strides (most at frequency %d)",
                          solution->total.misses[kind].frequency);

    const ckn_weight_space *space = ((const ckn_weighted *)self)->space;
    const ckn_orbits *orbits = &space->orbits;
    const int n = ckn_arch_length(self->arch);
    int reach = 0;
    int distance = 0;
    double most = 0;
    for (int o = 0; o < orbits->count; o++) {
        const int spread = ckn_monomial_spread(
            ckn_monomial_at(orbits->members[o * orbits->period], space->order, n), n);
        const double size = ckn_cmat_norm(ckn_cmat_rows(self->target.spectrum, o, 1));
        if (solution->layout->reached[o]) {
            reach = ckn_max(reach, spread);
        } else if (size > most) {
            most = size;
            distance = spread;
        }
    }

    if (most == 0)
        return CKN_TINY_MISS;
    if (distance > reach)
        return ckn_format(ctx,
                          "f has an interaction at distance %d, beyond the reach of patch and "
                          "filter, which is %d",
                          distance, reach);
    return ckn_format(ctx,
                      "f has an interaction at distance %d between positions that the patches, "
                      "filters and strides never bring together",
                      distance);
}

/* Adds the offsets, in samples, of the patches that a shape of layer l multiplies. */
static void add_offsets(const ckn_columns *columns, int l, int shape, int shift,
                        ckn_monomial *offsets)
{
    while (l > 0 && ckn_kernel_is_linear(columns->arch->layers[l].kernel))
        l--;
    if (l == 0) {
        offsets->at[offsets->order++] = shift;
        return;
    }

    const ckn_term *form = &columns->layers[l].forms.leaders[shape];
    for (int i = 0; i < form->count; i++)
        add_offsets(columns, l - 1, ckn_term_label(form, i), shift + ckn_term_position(form, i),
                    offsets);
}

/* A column's distance is the largest between two of its offsets. */
static ckn_mat by_distance(ckn_ctx *ctx, const ckn_solution *solution)
{
    const ckn_columns *columns = solution->layout->columns;
    const ckn_channel_list *list = &columns->last.list;
    int *distances = CKN_NEW(ctx, int, list->count);
    for (int c = 0; distances && c < list->count; c++) {
        ckn_monomial offsets = {0};
        add_offsets(columns, columns->arch->depth - 1, list->items[c].shape, 0, &offsets);
        distances[c] = ckn_monomial_spread(offsets, ckn_arch_length(columns->arch));
    }
    return ckn_sum_by_key(ctx, list->count, distances, ckn_column_shares(ctx, solution));
}

/* The channels of a column share its solution equally, each moved back by its own shift. */
static ckn_mat decomposition_of(ckn_ctx *ctx, const ckn_solution *solution)
{
    const ckn_columns *columns = solution->layout->columns;
    const int outputs = ckn_tail_outputs(solution->layout->tail);
    const ckn_cmat x = ckn_cmat_new(ctx, columns->last.list.count, outputs);
    for (int j = 0; j < solution->blocks && isfinite(solution->total.log_norm); j++) {
        const double log_length =
            (solution->tallies[j].log_norm - log(ckn_block_at(solution->layout, j).twins)) / 2;
        for (int c = 0; c < x.rows; c++) {
            const double complex value =
                CKN_AT(solution->primal, j, c) *
                exp(log_length + solution->log_size - solution->log_unit / 2);
            CKN_AT(x, c, ckn_wrap(-j, outputs)) = conj(value);
            CKN_AT(x, c, j) = value;
        }
    }
    ckn_fft_rows(ctx, x, CKN_BACKWARD, 1 / sqrt(outputs));

    const ckn_mat f = ckn_mat_new(
        ctx, ckn_count(ctx, ckn_channel_count(columns->arch, columns->arch->depth)), outputs);
    for (int channel = 0; channel < f.rows; channel++) {
        const ckn_channel_place at = ckn_channel_place_of(columns, channel);
        for (int w = 0; w < f.cols; w++)
            CKN_AT(f, channel, w) =
                at.share * creal(CKN_AT(x, at.column, (w + at.steps) % outputs));
    }
    return f;
}

void ckn_describe_weights(ckn_ctx *ctx, const ckn_problem *self, const ckn_solution *solution,
                          bool decomposition, ckn_answer *answer)
{
    if (self->order > 1 && isfinite(solution->total.log_norm))
        answer->shares.by_distance = by_distance(ctx, solution);
    if (decomposition)
        answer->norm.decomposition = decomposition_of(ctx, solution);
}
