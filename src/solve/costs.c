#include "solve/costs.h"
#include "blocks/columns.h"
#include "kernel/split.h"

/* A smaller share is rounding. */
static const double NO_SHARE = 1e-12;

enum { MOST_NAMED = 12, MOST_PAIRED_SIGNALS = 2200 };

ckn_costs ckn_costs_new(ckn_ctx *ctx, int n, int most_terms)
{
    return (ckn_costs){ckn_term_orbits_new(ctx, n, 1), CKN_NEW(ctx, double, most_terms)};
}

void ckn_costs_add(ckn_ctx *ctx, ckn_costs *costs, ckn_term term, double share)
{
    const int shape = ckn_term_enter(ctx, &costs->shapes, term).orbit;
    if (ckn_ok(ctx))
        costs->shares[shape] += share;
}

/* Rows of a key and the shares that have it, for the keys that have any. */
static ckn_mat gathered(ckn_ctx *ctx, const ckn_costs *costs, const int *keys)
{
    ckn_mat table = ckn_sum_by_key(ctx, costs->shapes.count, keys, costs->shares);
    const int rows = table.rows;
    table.rows = 0;
    for (int row = 0; row < rows; row++)
        if (fabs(CKN_AT(table, row, 1)) > NO_SHARE) {
            CKN_AT(table, table.rows, 0) = CKN_AT(table, row, 0);
            CKN_AT(table, table.rows++, 1) = CKN_AT(table, row, 1);
        }
    return table;
}

static void name_costliest(ckn_ctx *ctx, const ckn_costs *costs, ckn_shares *out)
{
    const double clearly_more = 1 + 1e-9;
    const ckn_mat left = ckn_mat_of(ctx, 1, costs->shapes.count, costs->shares);
    const char **names = CKN_NEW(ctx, const char *, MOST_NAMED);
    ckn_mat shares = ckn_mat_new(ctx, 1, MOST_NAMED);
    for (shares.cols = 0; shares.data && shares.cols < MOST_NAMED; shares.cols++) {
        int costliest = 0;
        for (int s = 1; s < left.cols; s++)
            costliest =
                left.data[s] > clearly_more * fabs(left.data[costliest]) || left.data[costliest] < 0
                    ? s
                    : costliest;
        if (left.data[costliest] <= NO_SHARE)
            break;

        names[shares.cols] =
            ckn_term_name(ctx, costs->shapes.leaders[costliest], costs->shapes.n, 1);
        shares.data[shares.cols] = left.data[costliest];
        left.data[costliest] = 0;
    }
    out->by_term = shares;
    out->term_names = names;
}

void ckn_costs_describe(ckn_ctx *ctx, const ckn_costs *costs, ckn_shares *out)
{
    const ckn_term_orbits *shapes = &costs->shapes;
    int *degrees = CKN_NEW(ctx, int, shapes->count);
    int *spans = CKN_NEW(ctx, int, shapes->count);
    if (!spans || !ckn_mat_finite((ckn_mat){1, shapes->count, costs->shares}))
        return;

    for (int s = 0, start = 0; s < shapes->count; s++) {
        degrees[s] = ckn_term_degree(&shapes->leaders[s]);
        spans[s] = ckn_term_span(&shapes->leaders[s], shapes->n, &start);
    }
    out->by_degree = gathered(ctx, costs, degrees);
    out->by_span = gathered(ctx, costs, spans);
    name_costliest(ctx, costs, out);
}

/* For a quadratic last layer, from the ungained coefficients of all signals. */
static ckn_mat by_distance(ckn_ctx *ctx, const ckn_problem *problem, const ckn_tail *tail,
                           ckn_mat alpha)
{
    /* The shares do not depend on the letters' scale, and the kernel's range does. */
    const ckn_mat letters = problem->alphabet->letters;
    const ckn_signals x =
        ckn_signals_enumerate(ctx, ckn_arch_length(problem->arch),
                              ckn_mat_scaled(ctx, 1 / ckn_mat_max(letters), letters));
    const ckn_arch *bare = ckn_without_tail_filters(ctx, problem->arch, tail);
    const double size = ckn_mat_norm(alpha);
    if (!ckn_mat_finite(alpha) || !isnormal(size))
        return (ckn_mat){0};

    /* This sum is in float64, and cancels where the solution needed more. */
    const ckn_mat unit = ckn_mat_as_column(ckn_mat_scaled(ctx, 1 / size, alpha));
    const ckn_mat parts = ckn_split_norm(ctx, bare, CKN_GRAM_KERNEL, x, unit).by_distance;
    const double largest =
        ckn_mat_max(ckn_gram_quietly(ctx, bare, CKN_GRAM_KERNEL, ckn_signals_slice(x, 0, 1), &x));
    double total = 0;
    for (int d = 0; d < parts.rows; d++)
        total += CKN_AT(parts, d, 1) = fmax(0, CKN_AT(parts, d, 1));
    if (!(total > NO_SHARE * largest * x.count))
        return (ckn_mat){0};

    for (int d = 0; d < parts.rows; d++)
        CKN_AT(parts, d, 1) /= total;
    return parts;
}

void ckn_describe_on_signals(ckn_ctx *ctx, const ckn_problem *problem, const ckn_solution *solution,
                             bool decomposition, ckn_to_signals to_signals, ckn_answer *answer)
{
    const int n = ckn_arch_length(problem->arch);
    const double log_norm = solution->total.log_norm;
    if (decomposition && n <= ckn_most_reads(problem->alphabet->count))
        answer->norm.decomposition = to_signals(
            ctx, problem,
            ckn_dual_spectrum(ctx, solution, false, solution->log_size - solution->log_unit));

    /* This takes a pass over all pairs of signals. */
    if (isinf(log_norm) || solution->wanted.primal ||
        pow(problem->alphabet->count, n) > MOST_PAIRED_SIGNALS ||
        ckn_split_parts_new(ctx, problem->arch).by_distance.rows == 0)
        return;
    const ckn_mat alpha =
        to_signals(ctx, problem, ckn_dual_spectrum(ctx, solution, true, -log_norm / 2));
    answer->shares.by_distance = by_distance(ctx, problem, solution->layout->tail, alpha);
}

const double *ckn_column_shares(ckn_ctx *ctx, const ckn_solution *solution)
{
    const ckn_columns *columns = solution->layout->columns;
    double *shares = CKN_NEW(ctx, double, columns->last.list.count);
    for (int index = 0; shares && index < solution->blocks; index++) {
        const int sector = ckn_block_at(solution->layout, index).sector;
        const double share = exp(solution->tallies[index].log_norm - solution->total.log_norm);
        for (int c = 0; c < ckn_group_size(columns->by_sector, sector); c++)
            shares[ckn_group_item(columns->by_sector, sector, c)] +=
                share * ckn_abs2(CKN_AT(solution->primal, index, c));
    }
    return shares;
}
