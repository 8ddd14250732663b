/* The route by the spherical harmonics of one layer's patch. */
#include "routes/route.h"
#include "function/homogeneity.h"
#include "routes/harmonics/costs.h"
#include "solve/block_answer.h"
#include "solve/value.h"

#include <string.h>

static const char *why_no_verdict(ckn_ctx *ctx, const ckn_patch_sum *sum)
{
    const int k = sum->patch.size;
    const ckn_patch_part *open = NULL;
    for (const ckn_patch_part *part = sum->parts; part < sum->parts + sum->count; part++)
        if ((!part->form.polynomial || part->form.rounded) &&
            (!open || (open->reads == k && part->reads < k)))
            open = part;

    const char *name = open ? ckn_patch_part_name(ctx, sum, open) : "f";
    if (!open || open->reads == k)
        return ckn_format(ctx,
                          "%s is not %s a polynomial over a power of the patch's norm, so its "
                          "spherical harmonics may not end, and their first degrees cannot show "
                          "whether the sum of their costs is finite",
                          name, sum->formula ? "written as" : "known to be");

    int low = sum->patch.offsets[0];
    int high = low;
    for (int v = 1; v < k; v++) {
        low = ckn_min(low, sum->patch.offsets[v]);
        high = ckn_max(high, sum->patch.offsets[v]);
    }
    const char *example = sum->formula && high - low + 1 == k
                              ? ckn_format(ctx, ", as in norm(x(u..u+%d))", k - 1)
                              : "";
    const bool has_norm = !sum->formula || strstr(name, "norm(") || strstr(name, "sqrt(");
    return ckn_format(
        ctx,
        "%s reads %d of the patch's %d samples. Unless it is linear or other parts "
        "cancel it, f has a corner where what it reads is 0, and a member has "
        "corners only where a whole patch is 0%s",
        name, open->reads, k,
        has_norm ? ckn_format(ctx, ". If you meant the patch's norm, take it over all %d samples%s",
                              k, example)
                 : "");
}

/* Short of a form that proves it, f may not be homogeneous at all. The sum is NULL where f is not
 * written as one, and the context then holds the refusal. */
static ckn_answer without_proof(ckn_ctx *ctx, const ckn_question *q, const ckn_patch_sum *sum)
{
    char refusal[1024] = "";
    if (!sum)
        ckn_take_error(ctx, refusal, sizeof refusal);
    const char *reason = ckn_why_not_homogeneous(ctx, q->arch, q->f);
    if (!reason && sum)
        return ckn_answer_by_quadrature(ctx, q, sum, why_no_verdict(ctx, sum));
    if (!reason)
        ckn_fail(ctx, CKN_ERR_LIMIT, "%s", refusal);
    if (q->options.route == CKN_ROUTE_ANY &&
        (q->options.within > 0 || q->options.curve || q->options.prices))
        ckn_fail(ctx, CKN_ERR_LIMIT,
                 "spherical harmonics give prices only for an f that is homogeneous");

    const ckn_formula *formula =
        q->f->formula ? ckn_formula_parse(ctx, q->f->formula, ckn_arch_length(q->arch), 0) : NULL;
    ckn_answer answer = ckn_open_answer(CKN_EXACT, reason);
    answer.norm.membership = CKN_OUTSIDE;
    answer.formula = formula ? formula->understood : "";
    return answer;
}

/* Whether a shift of the circle maps a sample of the patch to itself, or the patch to itself. */
static bool patch_recurs(ckn_patch patch, int n)
{
    for (int other = 1; other < patch.size; other++) {
        const int shift = patch.offsets[other] - patch.offsets[0];
        int met = 0;
        for (int v = 0; v < patch.size; v++)
            for (int w = 0; w < patch.size; w++) {
                if (v != w && ckn_wrap(patch.offsets[v] - patch.offsets[w], n) == 0)
                    return true;
                met += ckn_wrap(patch.offsets[v] + shift - patch.offsets[w], n) == 0;
            }
        if (met == patch.size)
            return true;
    }
    return false;
}

/* NULL where the proposition holds. */
static const char *why_not_covered(const ckn_question *q)
{
    const ckn_layer layer = q->arch->layers[0];
    if (q->arch->depth > 1)
        return "exact norms on real signals are known for one layer only";
    if (q->options.kind != CKN_GRAM_KERNEL)
        return "exact norms on real signals are not known for the neural tangent kernel";
    if (ckn_kernel_homogeneity(layer.kernel) != 1)
        return "exact norms on real signals need a kernel other than power:D";
    if (layer.patch.size > CKN_MAX_PATCH_VARIABLES)
        return "exact norms on real signals need a patch of at most 6 samples";
    if (patch_recurs(layer.patch, layer.length))
        return "exact norms on real signals need patches that are different sets of samples, which "
               "this length does not allow";
    return NULL;
}

static ckn_answer norm(ckn_ctx *ctx, const ckn_question *q)
{
    if (why_not_covered(q)) {
        ckn_fail(ctx, CKN_ERR_LIMIT, "%s", why_not_covered(q));
        return (ckn_answer){0};
    }

    const ckn_patch_sum *sum = ckn_patch_sum_of(ctx, q->arch, q->f);
    ckn_answer answer = {0};
    if (sum && sum->ends)
        answer = ckn_answer_by_exact_expansion(ctx, q, sum);
    else if (sum || ckn_ctx_status(ctx) == CKN_ERR_LIMIT)
        answer = without_proof(ctx, q, sum);
    return ckn_is_undecided(ctx) ? ckn_answer_by_blocks(ctx, NULL, q) : answer;
}

const ckn_route_def ckn_harmonics_route = {
    .id = CKN_ROUTE_HARMONICS, .name = "harmonics", .norm = norm};
