#include "routes/products/distances.h"
#include "blocks/columns.h"
#include "kernel/split.h"
#include "solve/costs.h"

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

ckn_mat ckn_products_by_distance(ckn_ctx *ctx, const ckn_solution *solution)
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
