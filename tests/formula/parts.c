/* Products that are multiplied out, against the formula's own values. */
#include "function/pieces.h"
#include "support.h"

enum { LENGTH = 15, SIGNALS = 20 };

static const ckn_pieces *pieces_of(const char *alphabet, const char *formula, int n)
{
    return ckn_pieces_of(
        ctx, ckn_function_of_formula(ctx, ckn_alphabet_parse(ctx, alphabet), formula), n);
}

static void check_values(const ckn_pieces *pieces)
{
    int letters[SIGNALS * LENGTH];
    const ckn_mat x = ckn_mat_new(ctx, SIGNALS, LENGTH);
    for (int i = 0; i < CKN_LENGTH(letters); i++) {
        letters[i] = ckn_rng_int(rng, 0, pieces->alphabet->count - 1);
        x.data[i] = pieces->alphabet->letters.data[letters[i]];
    }

    const ckn_signals signals = ckn_mat_signals(x, LENGTH);
    const ckn_points points = {.signals = &signals};
    SAME(ckn_pieces_values(ctx, pieces, (ckn_spelled_signals){SIGNALS, letters}),
         ckn_evaluate(ctx, pieces->formula, pieces->formula->root, &points).values, 1e-12);
}

TEST(parts, products_of_sums_keep_their_values)
{
    static const char *const formulas[] = {
        "sum(x(u)*x(u+1) for u)^2",
        "sum(x(u) for u)^3/7",
        "(2-mean(x(u) for u))^2",
        "sum((u+1)*x(u) for u)*sum(u^2*tanh(x(u)-x(u+2)) for u)",
        "x(3)*sum(cos(u)*x(u) for u)*(1+x(0))",
        "(sum(u for u)+sum(u*x(-u) for u))*sum(x(v+1)-v for v)",
        "sum(u*x(u)*sum(j*x(u+j) for j in 0..13) for u)",
        "sum(k*sum(x(u)*x(u+k) for u)^2 for k in 1..2)",
        "sum(u*max(x(j) for j in u..u+1) for u)*max(x(u) for u in 0..1)",
        "(sum(x(u) for u)^2+x(1))*sum(u*x(u) for u)",
        "x(u)*sum(x(v) for v)"};
    for (int i = 0; i < 2 * CKN_LENGTH(formulas); i++) {
        const ckn_pieces *pieces = pieces_of(i % 2 ? "-1,1" : "-1,0.5,2", formulas[i / 2], LENGTH);
        cr_assert(pieces, "%s: %s", formulas[i / 2], ckn_ctx_message(ctx));
        check_values(pieces);
    }
}

TEST(parts, a_product_of_invariant_sums_has_a_part_for_each_distance)
{
    const ckn_pieces *pieces = pieces_of("-1,1", "sum(x(u)*x(u+1) for u)^2", 500);
    cr_assert(pieces->count == 500 && pieces->invariant);
}

TEST(parts, other_products_stay_whole)
{
    static const char *const formulas[] = {"sum(x(u) for u)^2.5",        "sum(x(u) for u)^-2",
                                           "x(0)/sum(3+x(u) for u)",     "sum(x(u) for u)^5",
                                           "x(0)*tanh(sum(x(u) for u))", "sum(x(u) for u)^x(0)"};
    for (int i = 0; i < CKN_LENGTH(formulas); i++)
        REFUSED(pieces_of("-1,1", formulas[i], 64), "is not local");
}
