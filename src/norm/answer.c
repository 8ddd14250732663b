#include "norm/answer.h"

#include <math.h>

bool ckn_values_check(ckn_ctx *ctx, ckn_mat values, double count, const char *name)
{
    if (!values.data || ckn_mat_size(values) != count)
        ckn_fail(ctx, CKN_ERR_INPUT, "%d %s were given; this architecture and length take %.0f",
                 ckn_mat_size(values), name, count);
    if (ckn_ok(ctx) && !ckn_mat_finite(values))
        ckn_fail(ctx, CKN_ERR_INPUT, "the %s hold NaN or infinity; give finite numbers", name);
    return ckn_ok(ctx);
}

ckn_target ckn_target_of(ckn_ctx *ctx, const ckn_orbits *orbits, ckn_mat values, double unit,
                         double gross, int length)
{
    /* The error of a formula such as cos(2 pi k u / n) grows with its argument, and so with n. */
    const double level = (16 + 8 * sqrt(length) + length / 4.0) * DBL_EPSILON;
    const double size = ckn_mat_norm(values);
    const ckn_cmat spectrum = ckn_orbits_transform(ctx, orbits, values.data);
    if (size == 0)
        return (ckn_target){spectrum, 0, level};
    ckn_cmat_put(spectrum, 0, 0, 1 / size, spectrum);
    return (ckn_target){spectrum, log(size) + log(unit), level * fmax(1, gross / size)};
}

ckn_mat ckn_rescaled(ckn_mat values, double log_size)
{
    for (int i = 0; i < ckn_mat_size(values); i++)
        values.data[i] *= exp(log_size);
    return ckn_mat_finite(values) ? values : (ckn_mat){0};
}

static const char *explain_miss(ckn_ctx *ctx, const ckn_tail *tail, ckn_miss_kind kind, int k,
                                const char *reach)
{
    if (kind == CKN_MISS_ZERO)
        return ckn_format(ctx, "the pooling filter has a zero at frequency %d, which f uses", k);
    if (kind == CKN_MISS_ALIASING && tail->length == tail->stride)
        return ckn_format(ctx,
                          "aliasing by the stride %d ties all frequencies together, and f does not "
                          "keep their proportions",
                          tail->stride);
    if (kind == CKN_MISS_ALIASING)
        return ckn_format(ctx,
                          "aliasing by the stride %d ties frequency %d to those a multiple of %d "
                          "away, and f does not keep their proportions",
                          tail->stride, k, tail->length / tail->stride);
    if (kind == CKN_MISS_SHAPE)
        return ckn_format(ctx,
                          "f varies with the relative positions in a way that the patches cannot "
                          "build through the earlier pooling and strides (most at frequency %d)",
                          k);
    return reach;
}

/* The largest cause, and the others that hold a tenth of what is missed. */
static const char *explain_misses(ckn_ctx *ctx, const ckn_tail *tail, const ckn_miss *misses,
                                  const char *reach)
{
    ckn_miss_kind worst = CKN_MISS_REACH;
    for (ckn_miss_kind kind = worst; kind < CKN_MISS_KINDS; kind++)
        worst = misses[kind].energy > misses[worst].energy ? kind : worst;
    if (misses[worst].energy == 0)
        return NULL;
    const char *text = explain_miss(ctx, tail, worst, misses[worst].frequency, reach);
    for (ckn_miss_kind kind = CKN_MISS_REACH; kind < CKN_MISS_KINDS; kind++)
        if (kind != worst && misses[kind].energy > 0.1 * misses[worst].energy)
            text = ckn_format(ctx, "%s; also, %s", text,
                              explain_miss(ctx, tail, kind, misses[kind].frequency, reach));
    return text;
}

static int trusted_digits(const ckn_solution *solution, double log_size)
{
    if (solution->hidden || solution->unsure || isnan(solution->log_norm))
        return 0;
    if (isinf(solution->log_norm))
        return solution->log_norm < 0 ? DBL_DIG : 0;
    const double error = exp(solution->log_error - solution->log_norm) +
                         (8 + 4 * (fabs(solution->log_norm) + 2 * fabs(log_size))) * DBL_EPSILON;
    /* The bound is relative to the computed value; the true one may be smaller. */
    return error < 0.09 ? (int)-log10(error / (1 - error)) : 0;
}

static ckn_mat by_frequency(ckn_ctx *ctx, const ckn_tail *tail, const ckn_solution *solution,
                            bool trusted)
{
    const ckn_mat table = ckn_mat_new(ctx, tail->length / tail->stride / 2 + 1, 3);
    for (int j = 0; j < table.rows; j++) {
        CKN_AT(table, j, 0) = j;
        CKN_AT(table, j, 1) = trusted ? exp(solution->log_by_block[j] - solution->log_norm) : 0;
        CKN_AT(table, j, 2) = solution->energy_by_block[j];
    }
    return table;
}

ckn_norm ckn_answer(ckn_ctx *ctx, const ckn_blocks *blocks, const ckn_solution *solution,
                    ckn_target target, const char *reach)
{
    if (!ckn_ok(ctx))
        return (ckn_norm){.reason = ""};
    ckn_norm norm = {.exact = true,
                     .digits = trusted_digits(solution, target.log_size),
                     .distance = fmin(1, sqrt(solution->residual)),
                     .zeroed = solution->zeroed,
                     .reason = explain_misses(ctx, blocks->tail, solution->misses, reach)};
    if (norm.digits > 0) {
        norm.log10_norm_squared = (solution->log_norm + 2 * target.log_size) / M_LN10;
        norm.zeroed_matter = isfinite(solution->log_norm) &&
                             solution->log_zeroed > solution->log_norm - norm.digits * M_LN10;
        /* Rounding can also hit 0 exactly. That is only worth telling where it could matter. */
        norm.zeroed += norm.zeroed_matter ? solution->vanished : 0;
    }
    if (norm.reason) {
        norm.membership = CKN_OUTSIDE;
    } else if (norm.digits > 0) {
        norm.membership = CKN_INSIDE;
        norm.reason = "";
    } else if (solution->hidden) {
        norm.reason = "rounding hides directions of the space that f may use; narrower filters or "
                      "a shorter length would show them";
    } else {
        norm.reason = solution->unsure
                          ? "f's distance from the space is as large as the rounding "
                            "error in it; narrower filters would settle it"
                          : "rounding leaves no digit of the norm; narrower filters or "
                            "a smoother f would leave some";
    }
    norm.by_frequency =
        by_frequency(ctx, blocks->tail, solution, norm.digits > 0 && isfinite(solution->log_norm));
    if (solution->modes.values.data)
        norm.curve = ckn_modes_curve(ctx, &solution->modes, solution->residual, target.log_size);
    return norm;
}
