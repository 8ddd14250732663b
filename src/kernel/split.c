#include "kernel/split.h"
#include "kernel/band/runner.h"
#include "kernel/plain.h"

static const char TASK[] = "splitting the norm";

ckn_mat ckn_sum_by_key(ckn_ctx *ctx, int count, const int *keys, const double *parts)
{
    int largest = 0;
    for (int i = 0; i < count && ckn_ok(ctx); i++)
        largest = ckn_max(largest, keys[i]);
    ckn_mat table = ckn_mat_new(ctx, largest + 1, 2);
    bool *present = CKN_NEW(ctx, bool, largest + 1);
    if (!present)
        return (ckn_mat){0};

    for (int i = 0; i < count; i++) {
        present[keys[i]] = true;
        CKN_AT(table, keys[i], 1) += parts ? parts[i] : 0;
    }
    table.rows = 0;
    for (int key = 0; key <= largest; key++)
        if (present[key]) {
            CKN_AT(table, table.rows, 0) = key;
            CKN_AT(table, table.rows++, 1) = CKN_AT(table, key, 1);
        }
    return table;
}

/* In samples, between two entries of the last patch. */
static int distance_of(const ckn_arch *arch, int p, int q)
{
    const ckn_layer last = ckn_arch_last(arch);
    return ckn_distance(last.patch.offsets[p], last.patch.offsets[q], last.length) *
           (ckn_arch_length(arch) / last.length);
}

ckn_split_parts ckn_split_parts_new(ckn_ctx *ctx, const ckn_arch *arch)
{
    const ckn_layer last = ckn_arch_last(arch);
    const ckn_mat by_position = ckn_mat_new(ctx, ckn_layer_output(last), 2);
    if (!ckn_ok(ctx))
        return (ckn_split_parts){0};
    const int spacing = last.stride * (ckn_arch_length(arch) / last.length);
    for (int w = 0; w < by_position.rows; w++)
        CKN_AT(by_position, w, 0) = w * spacing;

    const int size = last.kernel->degree == 2 && !last.kernel->series ? last.patch.size : 0;
    int *distances = CKN_NEW(ctx, int, (double)size *size);
    for (int i = 0; distances && i < size * size; i++)
        distances[i] = distance_of(arch, i / size, i % size);
    const ckn_mat by_distance = ckn_sum_by_key(ctx, distances ? size * size : 0, distances, NULL);
    return ckn_ok(ctx) ? (ckn_split_parts){by_position, by_distance} : (ckn_split_parts){0};
}

void ckn_split_add_pair(ckn_mat by_distance, const ckn_arch *arch, int p, int q, double part)
{
    const int distance = distance_of(arch, p, q);
    for (int d = 0; d < by_distance.rows; d++)
        if (CKN_AT(by_distance, d, 0) == distance)
            CKN_AT(by_distance, d, 1) += (p == q ? 1 : 2) * part;
}

/* Each distance redoes the last layer. */
static double passes_a_pair(const ckn_band_runner *runner, ckn_split_parts parts)
{
    const ckn_band_plan *plan = runner->plan;
    return plan ? 1 + parts.by_distance.rows * plan->stages[plan->depth - 1].cost / plan->cost : 0;
}

/* Signal i's pairs with itself and all later signals: the positions' parts, then the distances'. */
static void add_pairs(const ckn_band_runner *runner, const ckn_packed *x, ckn_mat alpha, int i,
                      ckn_split_parts parts, double *sums)
{
    const ckn_band_plan *plan = runner->plan;
    const int lanes = runner->engine->lanes;
    const int positions = parts.by_position.rows;
    const int spacing = plan->stages[0].length / plan->stages[plan->depth - 1].length;
    for (int pack = i / lanes; pack < x->packs; pack++) {
        double weights[CKN_MAX_LANES] = {0};
        for (int j = ckn_max(i, pack * lanes); j < ckn_min(x->count, (pack + 1) * lanes); j++) {
            const double dot = ckn_dot(ckn_mat_row(alpha, i), ckn_mat_row(alpha, j), alpha.cols);
            weights[j % lanes] = ckn_band_unscale(x, i, x, j, i == j ? dot : 2 * dot);
        }
        for (int d = -1; d < parts.by_distance.rows; d++) {
            const int separation =
                d < 0 ? CKN_EVERY_SEPARATION : (int)CKN_AT(parts.by_distance, d, 0) / spacing;
            const double *terms = ckn_band_run(runner, x, i, x, pack, separation);
            for (int w = 0; w < positions; w++)
                sums[d < 0 ? w : positions + d] += ckn_dot(terms + w * lanes, weights, lanes);
        }
    }
    const int pairs = x->packs - i / lanes;
    ckn_band_count(runner, pairs * passes_a_pair(runner, parts));
}

ckn_split_parts ckn_split_norm(ckn_ctx *ctx, const ckn_arch *arch, ckn_gram_kind kind,
                               ckn_signals x, ckn_mat alpha)
{
    if (!ckn_gram_check(ctx, arch, kind, x, NULL))
        return (ckn_split_parts){0};
    const ckn_split_parts parts = ckn_split_parts_new(ctx, arch);
    const ckn_scope scope = ckn_scope_begin(ctx);
    const ckn_band_runner runner =
        ckn_band_runner_new(ctx, ckn_band_engine_at(0), arch, kind, x.channels);
    const double packs = ckn_band_packs(&runner, x.count);
    ckn_band_expect(&runner, TASK,
                    packs + x.count * (packs + 1) / 2 * passes_a_pair(&runner, parts));
    const ckn_packed packed = ckn_band_pack(ctx, &runner, x);
    const int positions = parts.by_position.rows;
    const ckn_mat sums = ckn_mat_new(ctx, x.count, positions + parts.by_distance.rows);
#pragma omp parallel for num_threads(ckn_max(runner.threads, 1)) schedule(dynamic)
    for (int i = 0; i < sums.rows; i++) {
        if (!ckn_cancel_requested(ctx))
            add_pairs(&runner, &packed, alpha, i, parts, ckn_mat_row(sums, i));
    }
    ckn_progress(ctx, TASK, 1);
    for (int i = 0; i < sums.rows; i++) {
        for (int w = 0; w < positions; w++)
            CKN_AT(parts.by_position, w, 1) += CKN_AT(sums, i, w);
        for (int d = 0; d < parts.by_distance.rows; d++)
            CKN_AT(parts.by_distance, d, 1) += CKN_AT(sums, i, positions + d);
    }
    ckn_band_check_range(ctx, &packed, &packed, sums);
    ckn_scope_end(ctx, scope);
    return ckn_ok(ctx) ? parts : (ckn_split_parts){0};
}
