#include "routes/harmonics/parts.h"
#include "base/random.h"
#include "function/callable.h"

#include <math.h>

const char *ckn_patch_part_name(ckn_ctx *ctx, const ckn_patch_sum *sum, const ckn_patch_part *part)
{
    if (part->written)
        return ckn_format(ctx, "the part %s",
                          ckn_part_text(ctx, sum->formula, part->written->body));
    return ckn_format(ctx, "the callable of part %d", (int)(part - sum->parts) + 1);
}

double ckn_patch_part_weights_norm(const ckn_patch_part *part)
{
    const ckn_mat weights = part->weights.values;
    return sqrt((double)part->repeats / weights.cols) * ckn_mat_norm(weights);
}

/* The index of a position among the samples of the patch at u; negative where it has none. */
static int place_in_patch(const ckn_patch_sum *sum, int u, int position)
{
    for (int i = 0; i < sum->patch.size; i++)
        if (ckn_wrap((long)u + sum->patch.offsets[i] - position, sum->n) == 0)
            return i;
    return -1;
}

/* A bit for each sample of the patch at u that the part reads; negative if it reads others. */
static int samples_read(const ckn_patch_sum *sum, const ckn_patch_part *part, int u)
{
    int samples = 0;
    for (int r = 0; r < part->reads; r++) {
        const int place = place_in_patch(sum, u, part->read[r]);
        if (place < 0)
            return -1;
        samples |= 1 << place;
    }
    return samples;
}

/* Of several patches that hold a part, it goes to the one in which it comes earliest. So equal
 * parts meet in one patch and can cancel there, however they were written. */
static void place(ckn_ctx *ctx, const ckn_patch_sum *sum, ckn_patch_part *part)
{
    int best = part->reads > 0 ? -1 : 0;
    for (int i = 0; part->reads > 0 && i < sum->patch.size; i++) {
        const int u = ckn_wrap((long)part->read[0] - sum->patch.offsets[i], sum->n);
        const int samples = samples_read(sum, part, u);
        if (samples >= 0 && (best < 0 || samples < best)) {
            best = samples;
            part->first = u;
        }
    }

    if (best < 0)
        ckn_fail(ctx, CKN_ERR_LIMIT, "%s reads samples that no single patch holds",
                 ckn_patch_part_name(ctx, sum, part));
    part->form.depends = best < 0 ? 0 : (unsigned)best;
    for (int i = 0; i < sum->patch.size; i++)
        part->positions[i] = ckn_wrap((long)part->first + sum->patch.offsets[i], sum->n);
}

static ckn_mat formula_values(ckn_ctx *ctx, const ckn_patch_sum *sum, const ckn_patch_part *part,
                              ckn_mat patches)
{
    enum { SAMPLES_AT_ONCE = 1 << 18, MOST_SIGNALS = 4096 };
    const int room = ckn_max(CKN_LANES, ckn_min(MOST_SIGNALS, SAMPLES_AT_ONCE / sum->n));
    const ckn_mat values = ckn_mat_new(ctx, 1, patches.rows);
    const ckn_scope scope = ckn_scope_begin(ctx);
    const ckn_mat x = ckn_mat_new(ctx, ckn_min(room, patches.rows), sum->n);

    for (int first = 0; first < patches.rows && ckn_ok(ctx); first += room) {
        const ckn_signals signals =
            ckn_mat_signals(ckn_mat_rows(x, 0, ckn_min(room, patches.rows - first)), sum->n);
        for (int i = 0; i < signals.count; i++)
            for (int v = 0; v < patches.cols; v++)
                CKN_AT(x, i, part->positions[v]) = CKN_AT(patches, first + i, v);

        ckn_points points = ckn_body_points(part->written, NULL);
        points.signals = &signals;
        ckn_mat_put(ctx, values, 0, first,
                    ckn_evaluate(ctx, sum->formula, part->written->body, &points).values);
    }
    ckn_scope_end(ctx, scope);
    return values;
}

static ckn_mat callable_values(ckn_ctx *ctx, const ckn_patch_sum *sum, const ckn_patch_part *part,
                               ckn_mat patches)
{
    const ckn_scope scope = ckn_scope_begin(ctx);
    const ckn_mat samples = ckn_mat_new(ctx, patches.rows, part->reads);
    for (int r = 0; r < samples.cols; r++) {
        const int v = place_in_patch(sum, part->first, part->read[r]);
        for (int i = 0; i < samples.rows; i++)
            CKN_AT(samples, i, r) = CKN_AT(patches, i, v);
    }
    return ckn_scope_keep(ctx, scope, ckn_callable_on_rows(ctx, part->given, samples));
}

ckn_mat ckn_patch_part_values(ckn_ctx *ctx, const ckn_patch_sum *sum, const ckn_patch_part *part,
                              ckn_mat patches)
{
    return (part->written ? formula_values : callable_values)(ctx, sum, part, patches);
}

/* False for a part that is 0, which is left out. */
static bool read_written(ckn_ctx *ctx, const ckn_patch_sum *sum, ckn_patch_part *part)
{
    const ckn_part *written = part->written;
    const ckn_points points = ckn_weight_points(written);
    part->reads = written->reads;
    part->read = written->positions;
    part->repeats = written->repeat >= 0 ? sum->n : 1;
    part->weights = ckn_evaluate(ctx, sum->formula, written->weight, &points);
    if (!ckn_ok(ctx) || (ckn_mat_max(part->weights.values) == 0 && part->weights.error == 0))
        return false;

    place(ctx, sum, part);
    const ckn_ring ring = {ctx, sum->patch.size, {CKN_FORM_BITS, &(ckn_budget){HUGE_VAL}}};
    part->form = ckn_form_of(&ring, sum->formula, written, part->positions);
    if (ckn_ok(ctx) && !ckn_form_has_degree(&part->form, 1))
        ckn_fail(ctx, CKN_ERR_LIMIT, "the form of %s does not show that it doubles with the signal",
                 ckn_patch_part_name(ctx, sum, part));
    return ckn_ok(ctx);
}

/* No verdict rests on this, so a few patches near the unit sphere, and smaller and larger ones, are
 * enough. Sets the part's noise. */
static bool seems_homogeneous(ckn_ctx *ctx, const ckn_patch_sum *sum, ckn_patch_part *part)
{
    enum { SEED = 1, PATCHES = 32 };
    static const double scales[] = {2, 1.0 / 128, 128};
    const double rounding = 1e-10;
    const ckn_mat z = ckn_mat_random(ctx, ckn_rng_new(ctx, SEED), PATCHES, part->reads,
                                     1 / sqrt(sum->patch.size));
    const ckn_mat values = ckn_callable_on_rows(ctx, part->given, z);
    part->noise = ckn_callable_noise(ctx, part->given, z);

    bool homogeneous = true;
    for (int i = 0; i < CKN_LENGTH(scales) && homogeneous; i++) {
        const ckn_mat scaled =
            ckn_callable_on_rows(ctx, part->given, ckn_mat_scaled(ctx, scales[i], z));
        homogeneous =
            ckn_mat_norm(ckn_mat_sum(ctx, values, -1 / scales[i], scaled)) <=
            rounding * ckn_mat_norm(values) + sqrt(PATCHES) * part->noise * (1 + 1 / scales[i]);
    }
    return homogeneous;
}

static void read_given(ckn_ctx *ctx, const ckn_patch_sum *sum, const ckn_function *f,
                       const ckn_given_part *given, ckn_patch_part *part)
{
    part->given = given;
    int *read = CKN_NEW(ctx, int, given->count);
    if (!read)
        return;

    for (int r = 0; r < part->given->count; r++)
        read[part->reads++] = ckn_wrap(ckn_callable_offset(f, part->given, r), sum->n);
    part->read = read;
    part->repeats = sum->n;
    part->weights.values = ckn_callable_weights(ctx, f, part->given, sum->n);

    place(ctx, sum, part);
    if (ckn_ok(ctx) && !seems_homogeneous(ctx, sum, part))
        ckn_fail(ctx, CKN_ERR_LIMIT, "%s does not double with the signal",
                 ckn_patch_part_name(ctx, sum, part));
}

/* A part with the weight 0 is left out, and must still have values. */
static void check_values(ckn_ctx *ctx, const ckn_formula *formula)
{
    enum { SEED = 1, SIGNALS = 32 };
    const ckn_signals x = ckn_mat_signals(
        ckn_mat_random(ctx, ckn_rng_new(ctx, SEED), SIGNALS, formula->n, 1), formula->n);
    if (ckn_ok(ctx))
        ckn_evaluate(ctx, formula, formula->root, &(ckn_points){.signals = &x});
}

const ckn_patch_sum *ckn_patch_sum_of(ckn_ctx *ctx, const ckn_arch *arch, const ckn_function *f)
{
    const int n = ckn_arch_length(arch);
    const ckn_formula *formula = f->formula ? ckn_formula_parse(ctx, f->formula, n, 0) : NULL;
    const ckn_parts written = formula ? ckn_formula_parts(ctx, formula, 0) : (ckn_parts){0};
    ckn_patch_part *parts = CKN_NEW(ctx, ckn_patch_part, written.count + f->part_count + 1);
    ckn_patch_sum *sum = CKN_NEW(ctx, ckn_patch_sum, 1);
    if (!parts || !sum)
        return NULL;

    *sum = (ckn_patch_sum){arch, formula, n, arch->layers[0].patch, 0, parts, true, true};
    for (int i = 0; i < written.count; i++) {
        parts[sum->count] = (ckn_patch_part){.written = &written.items[i]};
        sum->count += read_written(ctx, sum, &parts[sum->count]);
    }
    if (formula && sum->count < written.count)
        check_values(ctx, formula);
    for (int i = 0; i < f->part_count && ckn_ok(ctx); i++)
        read_given(ctx, sum, f, &f->parts[i], &parts[sum->count++]);

    for (const ckn_patch_part *part = parts; part < parts + sum->count; part++) {
        sum->ends &= part->form.polynomial && !part->form.rounded;
        sum->invariant &= part->repeats == n && part->weights.values.cols == 1;
    }
    return ckn_ok(ctx) ? sum : NULL;
}
