/* The penalty of a given decomposition, and whether it is one of given weights. */
#include "routes/weights/decomposition.h"
#include "routes/weights/route.h"

/* A mismatch this small counts as none. It is well above the distance of about 1e-11 that the
 * solver dismisses, so that the least decomposition of a member always passes. */
static const double SAME_WEIGHTS = 1e-9;
/* The least decomposition comes from logarithms, whose rounding is so many times that of B F. */
static const double ROUNDING_OF_SOLVER = 16;
/* Where rounding allows a larger mismatch than this, agreement says too little. */
static const double TOO_COARSE = 1e-3;
/* A penalty is under the least one once it is so much smaller, or more where digits are few. */
static const double CLEARLY_LESS = 1e-6;

/* The factor that takes a target's spectrum to this unit; 0 for the function 0. */
static double scale_of(const ckn_target *target, double log_unit)
{
    return ckn_cmat_norm(target->spectrum) > 0 ? exp(target->log_size - log_unit) : 0;
}

/* Sets the mismatch, and returns how much of it rounding could explain. */
static double measure(const ckn_decomposed *product, const ckn_target *given, ckn_price *penalty)
{
    const ckn_target *own = &product->target;
    const ckn_target *const targets[] = {own, given};
    double log_unit = CKN_LOG_ZERO;
    for (int i = 0; i < CKN_LENGTH(targets); i++)
        if (ckn_cmat_norm(targets[i]->spectrum) > 0)
            log_unit = fmax(log_unit, targets[i]->log_size);
    const double own_scale = scale_of(own, log_unit);
    const double given_scale = scale_of(given, log_unit);

    double energy = 0;
    for (int o = 0; o < own->shape.rows; o++)
        for (int k = 0; k < own->shape.frequencies; k++)
            energy += ckn_abs2(own_scale * ckn_target_at(own, o, k) -
                               given_scale * ckn_target_at(given, o, k));
    penalty->mismatch = sqrt(energy);

    const double own_error = isinf(product->log_error) ? 0 : exp(product->log_error - log_unit);
    return ROUNDING_OF_SOLVER * own_error + given->level * given_scale;
}

static bool is_under_the_least(const ckn_price *penalty, ckn_value least)
{
    const double margin = fmax(CLEARLY_LESS, 2 * pow(10, -least.digits));
    return penalty->log10_penalty < least.log10_value + log10(1 - margin);
}

static void judge(ckn_price *penalty, double rounding, const ckn_answer *least)
{
    penalty->match = CKN_MATCH_NO;
    if (penalty->mismatch > SAME_WEIGHTS + rounding) {
        penalty->reason = "its function is another one";
    } else if (least && least->norm.membership == CKN_OUTSIDE) {
        penalty->reason = "they are outside the space, so nothing does";
    } else if (least && is_under_the_least(penalty, least->norm.squared)) {
        penalty->reason = "it costs less than their least decomposition, so it lacks small parts "
                          "of them that the filters make dear";
    } else if (rounding > TOO_COARSE) {
        penalty->match = CKN_MATCH_UNDETERMINED;
        penalty->reason = "so much of F cancels that its rounding in float64 hides the function";
    } else {
        penalty->match = CKN_MATCH_YES;
    }
}

static void compare(ckn_ctx *ctx, const ckn_arch *arch, ckn_mat f, const ckn_function *weights,
                    const ckn_answer *least, ckn_price *penalty)
{
    if (weights->alphabet)
        ckn_fail(ctx, CKN_ERR_INPUT,
                 "a decomposition cannot be compared with a function on an alphabet; give weights");
    const ckn_problem *problem = ckn_ok(ctx) ? ckn_weight_problem(ctx, arch, weights) : NULL;
    if (!problem)
        return;

    const ckn_decomposed own =
        ckn_decomposed_target(ctx, (const ckn_weight_blocks *)problem->blocks, f);
    if (ckn_ok(ctx))
        judge(penalty, measure(&own, &problem->target, penalty) + problem->rounding, least);
}

const ckn_price *ckn_price_of(ckn_ctx *ctx, const ckn_arch *arch, ckn_mat decomposition,
                              const ckn_function *weights, const ckn_answer *least)
{
    const ckn_scope scope = ckn_scope_begin(ctx);
    const ckn_mat f = ckn_decomposition_checked(ctx, arch, decomposition);
    ckn_price *penalty = CKN_NEW(ctx, ckn_price, 1);
    if (penalty) {
        *penalty = (ckn_price){.penalty = ckn_mat_dot(f, f),
                               .log10_penalty = 2 * log10(ckn_mat_norm(f)),
                               .match = CKN_MATCH_YES,
                               .reason = ""};
        if (weights)
            compare(ctx, arch, f, weights, least, penalty);
    }
    ckn_scope_keep_block(ctx, scope, penalty);
    return ckn_ok(ctx) ? penalty : NULL;
}
