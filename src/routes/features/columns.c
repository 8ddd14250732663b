#include "routes/features/columns.h"
#include "base/logarithm.h"

ckn_quadratic_features ckn_quadratic_features_of(ckn_ctx *ctx, const ckn_arch *arch)
{
    const ckn_patch patch = arch->layers[1].patch;
    ckn_pair_class *classes = CKN_NEW(ctx, ckn_pair_class, (double)patch.size * patch.size);
    ckn_quadratic_features features = {arch, ckn_cut_layer_of(ctx, arch->layers[0]),
                                       ckn_reduced_tail_of(ctx, arch), 0, classes};
    if (!ckn_ok(ctx))
        return (ckn_quadratic_features){0};

    for (int pair = 0; pair < patch.size * patch.size; pair++) {
        const int p = patch.offsets[pair / patch.size];
        const int q = patch.offsets[pair % patch.size];
        const ckn_pair_class own = {ckn_wrap(ckn_min(p, q), features.tail.stride),
                                    ckn_max(p, q) - ckn_min(p, q), 0};
        int c = 0;
        while (c < features.class_count &&
               (classes[c].offset != own.offset || classes[c].distance != own.distance))
            c++;
        if (c == features.class_count)
            classes[features.class_count++] = own;
        classes[c].copies++;
    }
    return features;
}

ckn_feature_block ckn_feature_block_at(const ckn_quadratic_features *features, int index)
{
    const int outputs = ckn_tail_outputs(&features->tail);
    ckn_feature_block block = {index / 2, index % 2, 2 * (index / 2) % outputs == 0 ? 1 : 2,
                               CKN_LOG_ZERO};
    for (int k = block.j; k < features->tail.length; k += outputs)
        block.log_gain = fmax(block.log_gain, features->tail.gains[k].log_size);
    return block;
}

double ckn_column_count(const ckn_quadratic_features *features, ckn_feature_block block, int degree)
{
    const double *counts = features->first.counts;
    double odd = 0;
    for (int l = 1; l <= degree; l += 2)
        odd += counts[l] - counts[l - 1];
    const double even = counts[degree] - odd;
    const double ordered = block.parity ? 2 * even * odd : even * even + odd * odd;
    const double unordered = (ordered + (block.parity ? 0 : counts[degree])) / 2;

    double count = 0;
    for (int c = 0; c < features->class_count; c++)
        count += features->classes[c].distance > 0 ? ordered : unordered;
    return isinf(block.log_gain) ? 0 : block.twins * count;
}

typedef struct {
    int a, b, class;
    double weight;
} feature;

typedef struct {
    int count;
    feature *items;
    ckn_cmat filters; /* T_j over the block's gain, for each class */
} feature_list;

static ckn_cmat filters_of(ckn_ctx *ctx, const ckn_quadratic_features *features,
                           ckn_feature_block block)
{
    const int m = features->tail.length;
    const int outputs = ckn_tail_outputs(&features->tail);
    const ckn_cmat filters = ckn_cmat_new(ctx, features->class_count, m);
    for (int k = block.j; k < m; k += outputs) {
        const ckn_symbol gain = features->tail.gains[k];
        const double complex factor =
            gain.phase * exp(gain.log_size - block.log_gain) * sqrt(outputs) / m;
        for (int c = 0; c < filters.rows; c++)
            for (int w = 0; w < m; w++)
                CKN_AT(filters, c, w) +=
                    factor * ckn_root(-(long)k * (w - features->classes[c].offset), m);
    }
    return filters;
}

/* At the distance 0, (a, b) and (b, a) are one feature. */
static feature_list list_of(ckn_ctx *ctx, const ckn_quadratic_features *features,
                            ckn_feature_block block, int degree)
{
    const ckn_cut_layer *first = &features->first;
    feature_list list = {0, CKN_NEW(ctx, feature, ckn_column_count(features, block, degree)),
                         filters_of(ctx, features, block)};
    for (int b = 0; ckn_ok(ctx) && isfinite(block.log_gain) && b < first->counts[degree]; b++)
        for (int a = 0; a <= b; a++) {
            if ((ckn_channel_degree(first, a) + ckn_channel_degree(first, b)) % 2 != block.parity)
                continue;

            for (int c = 0; c < features->class_count; c++) {
                const ckn_pair_class class = features->classes[c];
                const double weight = sqrt(class.copies * (class.distance == 0 && a < b ? 2 : 1));
                list.items[list.count++] = (feature){a, b, c, weight};
                if (class.distance > 0 && a < b)
                    list.items[list.count++] = (feature){b, a, c, weight};
            }
        }
    return list;
}

/* out += sum_w factors[w] a[w] b[w + distance], for rows that hold a value for each signal. Four
 * positions go together, since the time is in reading and writing `out`. */
static void add_products(double *restrict out, const double *factors, ckn_mat a, ckn_mat b,
                         int distance)
{
    enum { AT_ONCE = 4 };
    for (int start = 0; start < a.rows; start += AT_ONCE) {
        const double *first[AT_ONCE];
        const double *second[AT_ONCE];
        double factor[AT_ONCE];
        for (int k = 0; k < AT_ONCE; k++) {
            first[k] = ckn_mat_row(a, (start + k) % a.rows);
            second[k] = ckn_mat_row(b, (start + k + distance) % a.rows);
            factor[k] = start + k < a.rows ? factors[start + k] : 0;
        }

#pragma omp simd
        for (int i = 0; i < a.cols; i++)
            out[i] +=
                factor[0] * first[0][i] * second[0][i] + factor[1] * first[1][i] * second[1][i] +
                factor[2] * first[2][i] * second[2][i] + factor[3] * first[3][i] * second[3][i];
    }
}

ckn_mat ckn_columns_on(ckn_ctx *ctx, const ckn_quadratic_features *features,
                       ckn_feature_block block, int degree, ckn_signals x)
{
    const int m = features->tail.length;
    const ckn_mat z =
        ckn_mat_new(ctx, (int)ckn_column_count(features, block, degree), block.twins * x.count);
    const ckn_scope scope = ckn_scope_begin(ctx);
    const feature_list list = list_of(ctx, features, block, degree);
    const ckn_mat psi = ckn_pooled_channels_on(ctx, &features->first, degree, x);
    const ckn_mat parts = ckn_mat_new(ctx, 2, x.count); /* the real and the imaginary */
    const ckn_mat factors = ckn_mat_new(ctx, 2, m);

    for (int c = 0; c < list.count && ckn_ok(ctx); c++) {
        const feature f = list.items[c];
        double *row = ckn_mat_row(z, block.twins * c);
        for (int w = 0; w < m; w++) {
            CKN_AT(factors, 0, w) = f.weight * creal(CKN_AT(list.filters, f.class, w));
            CKN_AT(factors, 1, w) = f.weight * cimag(CKN_AT(list.filters, f.class, w));
        }
        for (int part = 0; part < block.twins; part++)
            add_products(block.twins == 1 ? row : ckn_mat_row(parts, part),
                         ckn_mat_row(factors, part), ckn_mat_rows(psi, f.a * m, m),
                         ckn_mat_rows(psi, f.b * m, m), features->classes[f.class].distance);

        /* The second column is the first times i. */
        for (int i = 0; block.twins == 2 && i < x.count; i++) {
            row[2 * i] = row[z.cols + 2 * i + 1] = CKN_AT(parts, 0, i);
            row[2 * i + 1] = CKN_AT(parts, 1, i);
            row[z.cols + 2 * i] = -CKN_AT(parts, 1, i);
            CKN_AT(parts, 0, i) = CKN_AT(parts, 1, i) = 0;
        }
    }
    ckn_scope_end(ctx, scope);
    return z;
}

/* f on sign * x[u + shift] */
static ckn_mat values_moved(ckn_ctx *ctx, const ckn_sampler *sampler, ckn_signals x, int shift,
                            double sign)
{
    const ckn_mat moved = ckn_mat_new(ctx, x.count, x.length);
    for (int i = 0; i < moved.rows; i++)
        for (int u = 0; u < x.length; u++)
            CKN_AT(moved, i, u) = sign * x.data[i * x.length + (u + shift) % x.length];
    return ckn_sample_on(ctx, sampler, ckn_mat_signals(moved, x.length)).y;
}

ckn_mat ckn_parts_on(ckn_ctx *ctx, const ckn_quadratic_features *features,
                     const ckn_sampler *sampler, ckn_signals x)
{
    const int shifts = ckn_sampler_is_invariant(sampler) ? 1 : ckn_tail_outputs(&features->tail);
    const ckn_mat parts = ckn_mat_new(ctx, 2 * (shifts / 2 + 1), 2 * x.count);
    for (int t = 0; t < shifts && ckn_ok(ctx); t++) {
        const ckn_scope scope = ckn_scope_begin(ctx);
        const ckn_mat plus = values_moved(ctx, sampler, x, t * (x.length / shifts), 1);
        const ckn_mat minus = values_moved(ctx, sampler, x, t * (x.length / shifts), -1);
        for (int index = 0; index < parts.rows && ckn_ok(ctx); index++) {
            const ckn_feature_block block = ckn_feature_block_at(features, index);
            const double complex factor =
                ckn_root(-(long)block.j * t, shifts) * sqrt(block.twins) / (2.0 * shifts);
            for (int i = 0; i < x.count; i++) {
                const double value = plus.data[i] + (block.parity ? -1 : 1) * minus.data[i];
                CKN_AT(parts, index, block.twins * i) += creal(factor) * value;
                if (block.twins == 2)
                    CKN_AT(parts, index, 2 * i + 1) += cimag(factor) * value;
            }
        }
        ckn_scope_end(ctx, scope);
    }
    return parts;
}

void ckn_add_interactions(ckn_ctx *ctx, const ckn_quadratic_features *features,
                          ckn_feature_block block, int degree, const double *coefficients,
                          const ckn_interactions *all)
{
    const int m = features->tail.length;
    const feature_list list = list_of(ctx, features, block, degree);
    for (int c = 0; c < list.count && ckn_ok(ctx); c++) {
        const feature f = list.items[c];
        const double *own = coefficients + block.twins * c;
        const double complex coefficient =
            block.twins == 1 ? own[0] : M_SQRT2 * (own[0] + own[1] * (double complex)I);
        for (int w = 0; w < m; w++) {
            const int other = (w + features->classes[f.class].distance) % m;
            const double half =
                f.weight * creal(coefficient * CKN_AT(list.filters, f.class, w)) / 2;
            CKN_AT(all->pooled, f.a * all->channels + f.b, w * m + other) += half;
            CKN_AT(all->pooled, f.b * all->channels + f.a, other * m + w) += half;
        }
    }
}
