#include "support.h"

#include <string.h>

static const ckn_inclusion_options IN_FLOAT64 = {.only_float64 = true};

static const ckn_inclusion *inclusion_of(int length, const char *first, const char *second,
                                         const ckn_inclusion_options *options)
{
    const ckn_inclusion *inclusion =
        ckn_inclusion_of(ctx, arch_of(length, first), arch_of(length, second),
                         ckn_alphabet_parse(ctx, "-1,1"), options);
    cr_assert(inclusion, "%s", ckn_ctx_message(ctx));
    return inclusion;
}

TEST(inclusion, float64_does_not_believe_an_intersection_that_it_only_observes)
{
    const ckn_arch *first = arch_of(8, "pool=taps:1:0.5,stride=2");
    const ckn_arch *second = arch_of(8, "pool=taps:2:1.00000000000000000001,stride=2");
    const ckn_result *result =
        ckn_result_of_inclusion(ctx, first, second, ckn_alphabet_parse(ctx, "-1,1"), &IN_FLOAT64);

    const char *text = ckn_result_text(result);
    cr_expect(strstr(text, "it is undetermined whether") &&
              strstr(text, "0.25 to within rounding"));
    const char *json = ckn_result_json(result);
    cr_expect(strstr(json, "\"dimensions\":[4,4,null],\"first_in_second\":null"));
    cr_expect(strstr(json, "\"most_ratio_relation\":\"within-rounding\""));
}

TEST(inclusion, hidden_ranks_leave_what_structure_proves)
{
    static const char hidden[] = "patch=2,kernel=exp:3000,pool=box:2 patch=2,kernel=exp";
    const char *pooled = ckn_format(ctx, "%s,pool=box:2", hidden);
    const ckn_inclusion *rough = inclusion_of(8, hidden, pooled, &IN_FLOAT64);
    const ckn_inclusion *precise = inclusion_of(8, hidden, pooled, NULL);
    cr_expect(rough->whole.dimensions[0] < 0 && rough->remedy == CKN_SETTING_DIGITS);
    cr_expect(rough->first_in_second == CKN_UNDETERMINED && rough->second_in_first == CKN_INSIDE);
    cr_expect(precise->first_in_second == CKN_OUTSIDE && precise->second_in_first == CKN_INSIDE);

    const ckn_inclusion *wider = inclusion_of(8, hidden, "patch=4,kernel=exp", &IN_FLOAT64);
    cr_expect(wider->first_in_second == CKN_INSIDE && wider->second_in_first == CKN_UNDETERMINED);
    cr_expect(wider->whole.least.relation == CKN_UNKNOWN && !wider->least_function);
}

TEST(inclusion, float64_has_the_digits_that_it_claims)
{
    static const char *const pairs[][2] = {
        {"patch=3,kernel=exp:2", "patch=2,kernel=exp,pool=gauss:1:1 patch=2,kernel=exp"},
        {"patch=3,kernel=exp,pool=gauss:1.5,stride=2", "patch=3,kernel=exp:0.3"},
        {"patch=3,kernel=relu", "patch=2,kernel=exp:4,pool=taps:1:-0.9"},
        {"pool=gauss:0.9 patch=2,kernel=power:2", "pool=gauss:0.9 patch=3,kernel=power:2"},
        {"patch=4,kernel=exp:9", "patch=4,kernel=exp:9,pool=gauss:4"}};
    for (int i = 0; i < CKN_LENGTH(pairs); i++) {
        const ckn_inclusion *rough = inclusion_of(12, pairs[i][0], pairs[i][1], &IN_FLOAT64);
        const ckn_inclusion *precise =
            inclusion_of(12, pairs[i][0], pairs[i][1], &(ckn_inclusion_options){.digits = 15});
        const ckn_value found[] = {rough->whole.least, rough->whole.most,
                                   rough->most_complexity_ratio};
        const ckn_value truth[] = {precise->whole.least, precise->whole.most,
                                   precise->most_complexity_ratio};
        for (int v = 0; v < CKN_LENGTH(found); v++)
            cr_expect(found[v].relation != CKN_UNKNOWN &&
                          M_LN10 * fabs(found[v].log10_value - truth[v].log10_value) <=
                              pow(10, -found[v].digits),
                      "pair %d, value %d", i, v);
    }
}

static void ask_in_both_arithmetics(ckn_ctx *c)
{
    ckn_result_of_inclusion(c, ckn_arch_from_line(c, 4, "pool=taps:1:2,stride=2"),
                            ckn_arch_from_line(c, 4, "pool=box:2"), ckn_alphabet_parse(c, "-1,1"),
                            &(ckn_inclusion_options){.digits = 20});
    ckn_inclusion_of(c, ckn_arch_from_line(c, 2, "patch=2,kernel=exp"),
                     ckn_arch_from_line(c, 2, "pool=dirac kernel=power:2"),
                     ckn_alphabet_parse(c, "0,1"), NULL);
}

TEST(inclusion, survives_the_failure_of_any_allocation)
{
    cr_assert(starve(ask_in_both_arithmetics, 37) > 100);
}
