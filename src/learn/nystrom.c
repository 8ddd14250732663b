/* Mairal's Nystrom approximation, with anchors from spherical k-means, layer by layer. */
#include "base/overall_progress.h"
#include "base/random.h"
#include "learn/model.h"

#include <math.h>

enum {
    SAMPLED_PATCHES = 40000, /* k-means sees about so many, whatever the size of the data */
    ITERATIONS = 10,
    BATCH_ENTRIES = 1 << 22 /* of one batch's largest table */
};

/* One value of a kernel takes as long as so many multiplications in a product of matrices. */
static const double KERNEL_VALUE = 400;

static double patch_dimension(const ckn_arch *arch, int channels, const int *sizes, int l)
{
    return (double)arch->layers[l].patch.size * (l == 0 ? channels : sizes[l - 1]);
}

/* Of taking one signal through a layer. */
static double layer_cost(const ckn_arch *arch, int channels, const int *sizes, int l)
{
    const ckn_layer layer = arch->layers[l];
    const double size = sizes[l];
    return layer.length * size * (patch_dimension(arch, channels, sizes, l) + KERNEL_VALUE) +
           ckn_layer_output(layer) * size * size;
}

static int signals_to_sample(const ckn_arch *arch, int count)
{
    return ckn_min(count, SAMPLED_PATCHES / ckn_arch_last(arch).length + 1);
}

/* Of k-means, of the projection, and of taking the sample to the next layer. */
typedef struct {
    double anchors, projection, onwards;
} layer_costs;

static layer_costs costs_of(const ckn_arch *arch, ckn_signals x, const int *sizes, int l)
{
    enum { SEARCH = 60 }; /* to write a cosine and compare it */
    const double count = signals_to_sample(arch, x.count);
    const double patches = fmin(SAMPLED_PATCHES, count * arch->layers[l].length);
    const double size = fmin(sizes[l], patches);
    const double pass = patches * size * (patch_dimension(arch, x.channels, sizes, l) + SEARCH);
    return (layer_costs){size < patches ? ITERATIONS * pass : 0, ckn_eigen_cost(size),
                         l + 1 < arch->depth ? count * layer_cost(arch, x.channels, sizes, l) : 0};
}

double ckn_nystrom_fit_cost(const ckn_arch *arch, ckn_signals x, const int *sizes)
{
    double cost = 0;
    for (int l = 0; l < arch->depth; l++) {
        const layer_costs costs = costs_of(arch, x, sizes, l);
        cost += costs.anchors + costs.projection + costs.onwards;
    }
    return cost;
}

double ckn_nystrom_features_cost(const ckn_arch *arch, ckn_signals x, const int *sizes)
{
    double cost = 0;
    for (int l = 0; l < arch->depth; l++)
        cost += x.count * layer_cost(arch, x.channels, sizes, l);
    return cost;
}

/* The pooling comes before the projection, which is linear, so that it has fewer positions. */
static ckn_signals through_layer(ckn_ctx *ctx, ckn_layer layer, const ckn_nystrom *nystrom, int l,
                                 ckn_signals x)
{
    const ckn_scope scope = ckn_scope_begin(ctx);
    const ckn_mat values = ckn_kernel_matrix(
        ctx, layer.kernel, ckn_positions(ckn_patches(ctx, layer.patch, x)), nystrom->anchors[l]);
    const ckn_signals pooled =
        ckn_op_apply_each(ctx, ckn_layer_pool(ctx, layer),
                          (ckn_signals){x.count, x.length, values.cols, values.data});
    const ckn_mat out =
        ckn_scope_keep(ctx, scope, ckn_mul(ctx, ckn_positions(pooled), nystrom->projections[l]));
    return (ckn_signals){pooled.count, pooled.length, out.cols, out.data};
}

static bool normalise(ckn_mat row)
{
    const double norm = ckn_mat_norm(row);
    for (int i = 0; norm > 0 && i < row.cols; i++)
        row.data[i] /= norm;
    return norm > 0;
}

/* Up to `most` of the rows, in random order; as unit vectors and without zeros, on request. */
static ckn_mat sample_rows(ckn_ctx *ctx, ckn_rng *rng, ckn_mat rows, int most, bool unit)
{
    int *order = CKN_NEW(ctx, int, rows.rows);
    const ckn_mat sample = ckn_mat_new(ctx, ckn_min(most, rows.rows), rows.cols);
    int count = 0;
    for (int i = 0; sample.data && i < rows.rows; i++) {
        const int j = ckn_rng_int(rng, 0, i);
        order[i] = order[j];
        order[j] = i;
    }
    for (int i = 0; i < rows.rows && count < sample.rows; i++) {
        ckn_mat_put(ctx, sample, count, 0, ckn_mat_rows(rows, order[i], 1));
        count += !unit || normalise(ckn_mat_rows(sample, count, 1));
    }
    return ckn_mat_rows(sample, 0, count);
}

static void add_to_nearest(ckn_ctx *ctx, ckn_mat patches, ckn_mat anchors, ckn_mat sums)
{
    const ckn_scope scope = ckn_scope_begin(ctx);
    const ckn_mat cosines = ckn_mul_nt(ctx, patches, anchors);
    for (int i = 0; i < cosines.rows; i++)
        ckn_mat_add(ctx, ckn_mat_rows(sums, ckn_best_column(cosines, i), 1), 1,
                    ckn_mat_rows(patches, i, 1));
    ckn_scope_end(ctx, scope);
}

static ckn_mat cluster(ckn_ctx *ctx, ckn_mat patches, int size)
{
    const int batch = BATCH_ENTRIES / ckn_max(size, 1);
    const ckn_mat anchors = ckn_mat_block(ctx, patches, 0, 0, size, patches.cols);
    for (int pass = 0; pass < ITERATIONS && size < patches.rows; pass++) {
        const ckn_scope scope = ckn_scope_begin(ctx);
        const ckn_mat sums = ckn_mat_new(ctx, size, patches.cols);
        for (int first = 0; first < patches.rows && ckn_ok(ctx); first += batch) {
            ckn_progress(ctx, "anchors", (pass + (double)first / patches.rows) / ITERATIONS);
            add_to_nearest(ctx, ckn_mat_rows(patches, first, ckn_min(batch, patches.rows - first)),
                           anchors, sums);
        }

        for (int a = 0; a < sums.rows; a++)
            if (normalise(ckn_mat_rows(sums, a, 1))) /* an empty cluster keeps its anchor */
                ckn_mat_put(ctx, anchors, a, 0, ckn_mat_rows(sums, a, 1));
        ckn_scope_end(ctx, scope);
    }
    return anchors;
}

static ckn_mat find_anchors(ckn_ctx *ctx, ckn_rng *rng, ckn_layer layer, ckn_signals x, int size)
{
    const ckn_scope scope = ckn_scope_begin(ctx);
    const ckn_mat patches = sample_rows(ctx, rng, ckn_positions(ckn_patches(ctx, layer.patch, x)),
                                        SAMPLED_PATCHES, true);
    if (patches.rows == 0)
        ckn_fail(ctx, CKN_ERR_INPUT,
                 "every training patch is 0; give signals that are not all zero");
    if (patches.rows < size)
        ckn_note(ctx,
                 "a layer has only %d training patches, which serve as its anchors in place of %d",
                 patches.rows, size);
    return ckn_scope_keep(ctx, scope, cluster(ctx, patches, ckn_min(size, patches.rows)));
}

ckn_nystrom ckn_nystrom_fit(ckn_ctx *ctx, const ckn_arch *arch, ckn_signals x, const int *sizes,
                            unsigned long seed)
{
    ckn_nystrom nystrom = {0};
    ckn_rng *rng = ckn_rng_new(ctx, seed);
    if (!rng)
        return nystrom;

    const int enough = signals_to_sample(arch, x.count);
    ckn_signals maps =
        ckn_mat_signals(sample_rows(ctx, rng, ckn_signals_mat(x), enough, false), x.length);

    ckn_steps steps;
    ckn_steps_begin(ctx, &steps, "anchors", ckn_nystrom_fit_cost(arch, x, sizes));
    for (int l = 0; l < arch->depth; l++) {
        const ckn_layer layer = arch->layers[l];
        const layer_costs costs = costs_of(arch, x, sizes, l);
        ckn_steps_next(&steps, costs.anchors);
        const ckn_mat anchors = nystrom.anchors[l] = find_anchors(ctx, rng, layer, maps, sizes[l]);

        ckn_steps_next(&steps, costs.projection);
        nystrom.projections[l] = ckn_symmetric_power(
            ctx, ckn_kernel_matrix(ctx, layer.kernel, anchors, anchors), 0, -0.5);

        ckn_steps_next(&steps, costs.onwards);
        if (l + 1 < arch->depth)
            maps = through_layer(ctx, layer, &nystrom, l, maps);
    }
    ckn_steps_end(&steps);
    return nystrom;
}

ckn_mat ckn_nystrom_features(ckn_ctx *ctx, const ckn_arch *arch, const ckn_nystrom *nystrom,
                             ckn_signals x)
{
    if (!ckn_ok(ctx))
        return (ckn_mat){0};
    double widest = 1;
    for (int l = 0; l < arch->depth; l++)
        widest = fmax(widest, (double)arch->layers[l].length *
                                  ckn_max(nystrom->anchors[l].rows, nystrom->anchors[l].cols));
    const int batch = (int)fmax(1, BATCH_ENTRIES / widest);
    const double size =
        (double)ckn_layer_output(ckn_arch_last(arch)) * nystrom->anchors[arch->depth - 1].rows;
    ckn_fits(ctx, 8 * size * x.count, "the Nystrom features",
             "use fewer anchors or a larger stride");
    const ckn_mat features = ckn_mat_new(ctx, x.count, ckn_count(ctx, size));
    for (int first = 0; first < features.rows && ckn_ok(ctx); first += batch) {
        const ckn_scope scope = ckn_scope_begin(ctx);
        ckn_signals maps = ckn_signals_slice(x, first, ckn_min(batch, x.count - first));
        for (int l = 0; l < arch->depth; l++)
            maps = through_layer(ctx, arch->layers[l], nystrom, l, maps);
        ckn_mat_put(ctx, features, first, 0, ckn_signals_mat(maps));
        ckn_scope_end(ctx, scope);
        ckn_progress(ctx, "Nystrom features", fmin(1, (double)(first + batch) / x.count));
    }
    return ckn_ok(ctx) ? features : (ckn_mat){0};
}
