/* A reason names the cause whose removal would change the answer. */
#include "routes/window/window.h"
#include "support.h"

static const ckn_answer *solve(int n, const char *layers, const char *formula, int digits)
{
    const ckn_function *f = ckn_function_of_formula(ctx, ckn_alphabet_parse(ctx, "-1,1"), formula);
    return ckn_norm_solve(ctx, arch_of(n, layers), f, &(ckn_norm_options){.digits = digits});
}

static void blames(const ckn_answer *answer, const char *cause, const char *innocent)
{
    cr_assert(answer, "%s", ckn_ctx_message(ctx));
    cr_assert(answer->norm.membership == CKN_OUTSIDE);
    cr_assert(strstr(answer->norm.reason, cause) && !strstr(answer->norm.reason, innocent), "%s",
              answer->norm.reason);
}

TEST(reasons, a_degree_that_the_kernels_lack_is_not_put_down_to_reach)
{
    static const char *const cases[][3] = {
        {"pool=ckn:2", "x(u)*x(u+1)", "degree 2"},
        {"patch=3,kernel=poly:2", "x(u)*x(u+1)*x(u+5)", "degree 3"},
        {"patch=3,kernel=relu", "x(u)*x(u+1)*x(u+5)", "degree 3"},
        {"pool=box:2 patch=2,kernel=power:2", "x(u)*x(u+1)*x(u+2)*x(u+7)", "degree 4"},
        {"patch=2 patch=2,kernel=poly:2", "x(u)*x(u+1)*x(u+7)", "degree 3"}};
    for (int i = 0; i < CKN_LENGTH(cases); i++)
        for (int digits = 0; digits <= 20; digits += 20)
            blames(solve(16, cases[i][0], cases[i][1], digits), cases[i][2], "reach");

    /* Here a wider patch does help. */
    blames(solve(16, "kernel=exp,pool=ckn:2", "x(u)*x(u+1)", 0), "reach", "degree");
    cr_assert(solve(16, "patch=2,kernel=exp,pool=ckn:2", "x(u)*x(u+1)", 0)->norm.membership ==
              CKN_INSIDE);
}

TEST(reasons, aliasing_is_blamed_only_for_what_the_stride_adds)
{
    const char *const first = "patch=3,kernel=exp,pool=gauss:1,stride=2";
    const char *const last = "patch=3,kernel=power:2,pool=gauss:2";
    const ckn_answer *strided =
        solve(32, ckn_format(ctx, "%s %s,stride=2", first, last), "x(u)*x(u+3)", 0);
    const ckn_answer *plain = solve(32, ckn_format(ctx, "%s %s", first, last), "x(u)*x(u+3)", 0);
    blames(strided, "earlier pooling", "aliasing");
    NEAR(number(strided->norm.distance) / number(plain->norm.distance), 1, 1e-5);

    for (int digits = 0; digits <= 20; digits += 20) {
        blames(solve(12, "pool=ckn:1,stride=2", "x(0)", digits), "aliasing", "earlier pooling");

        /* Without the stride x(0) is a member, and the pair is none under either. */
        const ckn_answer *both =
            solve(12, "patch=2,pool=ckn:1,stride=4", "3*x(0)+x(0)*x(1)", digits);
        cr_assert(strstr(both->norm.reason, "aliasing") && strstr(both->norm.reason, "degree"),
                  "%s", both->norm.reason);
    }
}

TEST(reasons, short_memory_is_not_put_down_to_the_window)
{
    const char *const layers = "patch=3,kernel=exp,pool=gauss:1 patch=3,kernel=exp,pool=global";
    ckn_ctx_limit_memory(ctx, 2e8);
    cr_assert(!solve(4096, layers, "x(u)*x(u+1)", 0));
    const char *message = ckn_ctx_message(ctx);
    cr_assert(strstr(message, "memory") && strstr(message, "shorter") && !strstr(message, "window"),
              "%s", message);

    ckn_ctx_clear(ctx);
    const ckn_function *f =
        ckn_function_of_formula(ctx, ckn_alphabet_parse(ctx, "-1,1"), "x(u)*x(u+1)");
    const ckn_answer *shorter =
        ckn_norm_solve(ctx, arch_of(256, layers), f, &(ckn_norm_options){.samples = 8});
    cr_assert(shorter && shorter->sampled, "%s", ckn_ctx_message(ctx));
}

TEST(reasons, a_window_that_is_too_wide_names_its_layer)
{
    const ckn_arch *arch = arch_of(64, "patch=8,kernel=exp patch=9,kernel=exp pool=box:2");
    REFUSED(ckn_window_of(ctx, arch, ckn_alphabet_parse(ctx, "-1,1"), CKN_GRAM_KERNEL),
            "the window of layer 2 is too wide: it has 16 samples");
}
