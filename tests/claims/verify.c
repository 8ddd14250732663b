#include "support.h"

static ckn_claim_result run(const char *id, int length, const char *layers)
{
    return ckn_verify_showing(
        ctx, ckn_claim_find(ctx, id),
        (ckn_verify_options){.seed = 1, .trials = 1, .arch = arch_of(length, layers)}, NULL);
}

TEST(claims, have_their_known_verdicts)
{
    static const char conditional[] = " prop2-shift-sign loewner warp-commutator ";
    static const char corrected[] = " prop2-pseudoinverse localized warp-gradient cnn-membership ";
    int count = 0;
    for (; ckn_claim_at(count); count++)
        for (int seed = 1; seed <= cases(1); seed++) {
            const char *id = ckn_format(ctx, " %s ", ckn_claim_at(count)->id);
            const ckn_claim_result result = ckn_verify_showing(
                ctx, ckn_claim_at(count), (ckn_verify_options){.seed = (unsigned long)seed}, NULL);
            const ckn_verdict known = strstr(conditional, id) ? CKN_VERDICT_CONDITIONAL
                                      : strstr(corrected, id) ? CKN_VERDICT_CORRECTED
                                                              : CKN_VERDICT_HOLDS;
            cr_assert(result.verdict == known && result.control_rejected && result.trials == 12,
                      "%s, seed %d: %s", id, seed, result.reason);
        }
    cr_assert(count == 24);
}

TEST(claims, run_on_an_architecture_or_say_why_not)
{
    cr_assert(run("prop2", 8, "pool=ckn:1 patch=3,kernel=power:2").verdict == CKN_VERDICT_HOLDS);
    cr_assert(strstr(run("prop2", 8, "pool=box:2 patch=3,kernel=power:2").reason, "row rank"));
    cr_assert(run("prop2", 8, "pool=dirac patch=0:1:3,kernel=power:2").verdict ==
              CKN_VERDICT_HOLDS);
    cr_assert(
        strstr(run("prop2", 8, "pool=dirac patch=2,kernel=power:2,stride=2").reason, "symmetric"));
    cr_assert(
        strstr(run("prop2-cubic", 8, "pool=dirac patch=0:1:3,kernel=power:3").reason, "symmetric"));
    cr_assert(run("prop3", 8, "pool=dirac").verdict == CKN_VERDICT_NOT_APPLICABLE);
    cr_assert(run("prop1", 32, "pool=gauss:400").verdict == CKN_VERDICT_UNDETERMINED);
    cr_assert(run("feature-map", 4, "kernel=exp:10000,pool=gauss:1:2 patch=4,pool=taps:1:-1").ok);
    cr_assert(
        run("feature-map", 5, "patch=2,kernel=poly:3,pool=gauss:6 kernel=power:2,pool=taps:1:-1")
            .verdict == CKN_VERDICT_UNDETERMINED);
    cr_assert(run("cnn-membership", 5, "pool=taps:1:-1 kernel=series:1:2:0.5,pool=global").ok);
    cr_assert(run("feature-map", 4096, "").verdict == CKN_VERDICT_NOT_APPLICABLE);
    REFUSED(ckn_claim_find(ctx, "prop4"), "list of claims");
}

TEST(claims, give_a_verdict_under_gaussian_pooling)
{
    const char *three =
        "pool=gauss:1 patch=3,kernel=power:2,pool=gauss:1 patch=3,kernel=power:2,pool=gauss:2";
    cr_assert(run("prop1", 32, "patch=3,kernel=exp,pool=gauss:2").verdict == CKN_VERDICT_HOLDS);
    cr_assert(run("prop2", 16, "pool=gauss:1 patch=3,kernel=power:2,pool=gauss:2").verdict ==
              CKN_VERDICT_HOLDS);
    cr_assert(run("prop3", 6, three).verdict == CKN_VERDICT_HOLDS);
    cr_assert(run("prop3", 8, ckn_format(ctx, "patch=3,kernel=exp,%s", three)).verdict ==
              CKN_VERDICT_HOLDS);
}

TEST(claims, state_their_scope_and_show_what_they_compared)
{
    for (int i = 0; ckn_claim_at(i); i++) {
        const ckn_claim *claim = ckn_claim_at(i);
        ckn_measurement compared[2];
        ckn_verify_showing(ctx, claim, (ckn_verify_options){.trials = 1}, compared);
        cr_expect(claim->scope && claim->symbols && compared[0].name && compared[1].name, "%s",
                  claim->id);
        cr_expect(compared[0].value <= compared[1].value ||
                      ckn_gap(compared[0].value, compared[1].value) < 1e-3 ||
                      fabs(compared[0].value) < 1e-8,
                  "%s", claim->id);
    }
}

TEST(claims, never_fail_for_want_of_a_suitable_architecture)
{
    for (int i = 0; i < cases(8); i++) {
        const ckn_arch *arch = random_arch(
            (ckn_family){.lengths = {1, 10},
                         .depths = {1, 3},
                         .kernels = {NULL, i % 2 ? "power:2" : NULL, "power:2 exp"},
                         .filters = i % 3 ? NULL : "gauss:2 gauss:6 taps:1:-1 box:8 taps:1e6:1"});
        for (int c = 0; ckn_claim_at(c); c++) {
            const ckn_claim_result result = ckn_verify_showing(
                ctx, ckn_claim_at(c),
                (ckn_verify_options){.seed = (unsigned long)i, .trials = 1, .arch = arch}, NULL);
            cr_expect(result.ok, "%s on %s, n = %d: %g %s", ckn_claim_at(c)->id, line_of(arch),
                      ckn_arch_length(arch), result.residual, result.reason);
        }
    }
}
