#include "solve/costs.h"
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
    int largest = 0;
    for (int s = 0; keys && s < costs->shapes.count; s++)
        largest = ckn_max(largest, keys[s]);
    ckn_mat table = ckn_mat_new(ctx, largest + 1, 2);
    if (!table.data || !keys)
        return table;

    for (int s = 0; s < costs->shapes.count; s++)
        CKN_AT(table, keys[s], 1) += costs->shares[s];
    table.rows = 0;
    for (int key = 0; key <= largest; key++)
        if (fabs(CKN_AT(table, key, 1)) > NO_SHARE) {
            CKN_AT(table, table.rows, 0) = key;
            CKN_AT(table, table.rows++, 1) = CKN_AT(table, key, 1);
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

bool ckn_has_distances(ckn_ctx *ctx, const ckn_arch *arch, const ckn_alphabet *alphabet)
{
    return pow(alphabet->count, ckn_arch_length(arch)) <= MOST_PAIRED_SIGNALS &&
           ckn_split_parts_new(ctx, arch).by_distance.rows > 0;
}

ckn_mat ckn_costs_by_distance(ckn_ctx *ctx, const ckn_problem *problem, const ckn_tail *tail,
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
