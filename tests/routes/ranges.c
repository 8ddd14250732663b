/* The ranges by sampling, against the prices of the exact routes. */
#include "support.h"

#include <stdlib.h>

static int by_size(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

/* The lengths leave far more signals than are drawn. Run alone, it reports the median width. */
TEST(ranges, hold_the_exact_price)
{
    enum { CASES = 200, SAMPLES = 256 };
    static const char *const alphabets[] = {"-1,1", "-1,1", "normal:3", "0.3,1.1"};
    static const char *const formulas[] = {"x(u)",
                                           "x(u)*x(u+1)",
                                           "tanh(x(u)+x(u+1))",
                                           "x(u)*x(u+2)",
                                           "cos(2*pi*u/n)*x(u)",
                                           "x(0)*x(1)",
                                           "x(u)+x(u)*x(u+1)*x(u+2)"};
    static const char *const firsts[] = {"patch=2,kernel=exp", "patch=3,kernel=exp",
                                         "patch=3,kernel=relu", "patch=2,kernel=poly:3"};
    static const char *const pools[] = {"dirac", "gauss:0.6", "gauss:1", "box:2,stride=2",
                                        "taps:1:0.4"};
    static const char *const seconds[] = {"", "", " patch=2,kernel=power:2,pool=gauss:1",
                                          " patch=2,kernel=linear,pool=global"};
    static const double errors[] = {0.5, 0.3, 0.1, 0.03};
    double widths[CASES];
    int held = 0;
    int closed = 0;
    for (int done = 0; done < CASES;) {
        const ckn_scope scope = ckn_scope_begin(ctx);
        const char *alphabet = CKN_PICK(rng, alphabets);
        const ckn_arch *arch =
            arch_of(2 * ckn_rng_int(rng, 7, 10),
                    ckn_format(ctx, "%s,pool=%s%s", CKN_PICK(rng, firsts), CKN_PICK(rng, pools),
                               strcmp(alphabet, "-1,1") == 0 ? CKN_PICK(rng, seconds) : ""));
        const ckn_function *f = ckn_function_of_formula(ctx, ckn_alphabet_parse(ctx, alphabet),
                                                        CKN_PICK(rng, formulas));
        ckn_norm_options options = {
            .within = CKN_PICK(rng, errors), .only_float64 = true, .seed = (unsigned long)done};
        const ckn_answer *exact = ckn_norm_solve(ctx, arch, f, &options);
        cr_assert(exact && !exact->sampled, "%s: %s", line_of(arch), ckn_ctx_message(ctx));
        const double price = number(exact->within.items->high);

        if (isfinite(price) && exact->within.items->high.relation == CKN_EXACT) {
            options.samples = SAMPLES;
            const ckn_error_price range = *ckn_norm_solve(ctx, arch, f, &options)->within.items;
            held += !(number(range.low) > price) && !(number(range.high) < price);
            const double width = number(range.high) / number(range.low);
            widths[done++] = isnan(width) ? HUGE_VAL : width;
            closed += isfinite(width);
        }
        ckn_scope_end(ctx, scope);
    }

    qsort(widths, CASES, sizeof *widths, by_size);
    cr_log_info("%d of %d hold, %d have both ends, and the median width is %.3g", held, CASES,
                closed, widths[CASES / 2]);
    cr_assert(held >= 0.95 * CASES, "%d of %d", held, CASES);
    cr_assert(widths[CASES / 2] < 3, "the median width is %g", widths[CASES / 2]);
}
