/* Writes a function as a sum of homogeneous functions of single patches. */
#include "norm/harmonics.h"

#include <math.h>

const char *ckn_patch_part_name(ckn_ctx *ctx, const ckn_patch_sum *sum, const ckn_patch_part *part)
{
    if (part->written)
        return ckn_format(ctx, "the part %s",
                          ckn_part_text(ctx, sum->formula, part->written->body));
    return sum->count > 1 ? ckn_format(ctx, "part %d", (int)(part - sum->parts) + 1)
                          : "the callable";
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

ckn_mat ckn_patch_part_values(ckn_ctx *ctx, const ckn_patch_sum *sum, const ckn_patch_part *part,
                              ckn_mat patches)
{
    return formula_values(ctx, sum, part, patches);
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

    for (const ckn_patch_part *part = parts; part < parts + sum->count; part++) {
        sum->ends &= part->form.polynomial && !part->form.rounded;
        sum->invariant &= part->repeats == n && part->weights.values.cols == 1;
    }
    return ckn_ok(ctx) ? sum : NULL;
}
