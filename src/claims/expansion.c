#include "claims/proposition.h"

int ckn_proposition_order(const ckn_arch *arch)
{
    return arch->depth == 1 ? 1 : arch->depth == 2 ? arch->layers[1].kernel->degree : 4;
}

static int index_count(const ckn_arch *arch)
{
    return arch->depth == 3 ? CKN_MOST_INDICES : arch->depth == 2 ? ckn_proposition_order(arch) : 0;
}

static ckn_patch patch_of_index(const ckn_arch *arch, int i)
{
    return arch->layers[arch->depth == 3 && i % 3 == 0 ? 2 : 1].patch;
}

void ckn_alpha_at(const ckn_expansion *e, int index, int alpha[CKN_MOST_INDICES])
{
    for (int i = 0; i < index_count(e->arch); i++) {
        const ckn_patch patch = patch_of_index(e->arch, i);
        alpha[i] = (e->reading == CKN_MENDED ? -1 : 1) * patch.offsets[index % patch.size];
        index /= patch.size;
    }
}

/* E_alpha, with the last pooling, for any operators in the place of the poolings. */
static const ckn_op *interaction(ckn_ctx *ctx, const ckn_arch *arch, const ckn_op *const *pools,
                                 const int *alpha)
{
    if (arch->depth == 3)
        return ckn_op_nested_interaction(ctx, pools, alpha);
    const ckn_op *last = ckn_op_transpose(ctx, pools[arch->depth - 1]);
    if (arch->depth == 1)
        return last;
    return ckn_op_compose(
        ctx, ckn_op_interaction(ctx, pools[0], ckn_proposition_order(arch), alpha), last);
}

static const ckn_op *forward(ckn_ctx *ctx, const ckn_arch *arch, const int *alpha)
{
    const ckn_op *pools[CKN_DEEPEST_PROPOSITION] = {0};
    for (int l = 0; l < arch->depth; l++)
        pools[l] = ckn_layer_pool(ctx, arch->layers[l]);
    return interaction(ctx, arch, pools, alpha);
}

/* The printed penalty undoes each factor in turn. That is E_alpha^T with A^+T for every A. */
static const ckn_op *backward(ckn_ctx *ctx, const ckn_arch *arch, ckn_reading reading,
                              const int *alpha)
{
    if (reading == CKN_MENDED)
        return ckn_op_pinv(ctx, forward(ctx, arch, alpha));

    const ckn_op *pools[CKN_DEEPEST_PROPOSITION] = {0};
    for (int l = 0; l < arch->depth; l++)
        pools[l] = ckn_op_transpose(ctx, ckn_op_pinv(ctx, ckn_layer_pool(ctx, arch->layers[l])));
    return ckn_op_transpose(ctx, interaction(ctx, arch, pools, alpha));
}

ckn_expansion ckn_expand(ckn_trial *t, const ckn_arch *arch, ckn_reading reading)
{
    const double most_entries = 3e7;
    ckn_ctx *ctx = t->ctx;
    const int outputs = ckn_layer_output(ckn_arch_last(arch));
    const double places = pow(ckn_arch_length(arch), ckn_proposition_order(arch));
    double count = 1;
    for (int i = 0; i < index_count(arch); i++)
        count *= patch_of_index(arch, i).size;
    if (!ckn_applies(
            t, places * count * outputs < most_entries,
            "its explicit tensors would be too large; use a shorter length or smaller patches"))
        return (ckn_expansion){0};

    const ckn_expansion e = {arch, reading, (int)count, outputs,
                             ckn_mat_new(ctx, (int)places, (int)count * outputs)};
    int alpha[CKN_MOST_INDICES] = {0};
    for (int a = 0; a < e.count && ckn_ok(ctx); a++) {
        const ckn_scope scope = ckn_scope_begin(ctx);
        ckn_alpha_at(&e, a, alpha);
        ckn_mat_put(ctx, e.columns, 0, a * outputs, ckn_op_dense(ctx, forward(ctx, arch, alpha)));
        ckn_scope_end(ctx, scope);
    }
    return ckn_ok(ctx) ? e : (ckn_expansion){0};
}

ckn_signals ckn_first_features(ckn_ctx *ctx, const ckn_arch *arch, ckn_signals x)
{
    return ckn_map_positions(ctx, arch->layers[0].kernel,
                             ckn_patches(ctx, arch->layers[0].patch, x));
}

ckn_mat ckn_tensor_power(ckn_ctx *ctx, ckn_mat factor, int copies)
{
    ckn_mat power = ckn_mat_identity(ctx, 1);
    for (int r = 0; r < copies; r++)
        power = ckn_mat_kronecker(ctx, power, factor);
    return power;
}

ckn_mat ckn_expansion_features(ckn_ctx *ctx, const ckn_expansion *e, ckn_signals phi)
{
    if (!e->columns.data)
        return (ckn_mat){0};

    const int order = ckn_proposition_order(e->arch);
    const ckn_mat features =
        ckn_mat_new(ctx, phi.count, ckn_count(ctx, e->columns.cols * pow(phi.channels, order)));
    for (int i = 0; i < features.rows; i++) {
        const ckn_scope scope = ckn_scope_begin(ctx);
        const ckn_mat power = ckn_tensor_power(ctx, ckn_signal(phi, i), order);
        ckn_mat_put(ctx, features, i, 0, ckn_mat_as_row(ckn_mul_tn(ctx, e->columns, power)));
        ckn_scope_end(ctx, scope);
    }
    return features;
}

/* Phi(x) Phi(y)^T is a tensor power of a table of n x n, and acts on a column as two halves. */
ckn_mat ckn_expansion_gram(ckn_ctx *ctx, const ckn_expansion *e, ckn_signals phi)
{
    const int order = ckn_proposition_order(e->arch);
    const ckn_mat gram = ckn_mat_new(ctx, phi.count, phi.count);
    const ckn_scope work = ckn_scope_begin(ctx);
    const ckn_mat rows = ckn_mat_transpose(ctx, e->columns);
    for (int i = 0; i < gram.rows; i++)
        for (int j = 0; j <= i && ckn_ok(ctx); j++) {
            const ckn_mat table = ckn_mul_nt(ctx, ckn_signal(phi, i), ckn_signal(phi, j));
            const ckn_mat left = ckn_tensor_power(ctx, table, order / 2);
            const ckn_mat right = ckn_tensor_power(ctx, table, order - order / 2);
            for (int c = 0; c < rows.rows && ckn_ok(ctx); c++) {
                const ckn_scope scope = ckn_scope_begin(ctx);
                const ckn_mat column =
                    ckn_mat_reshape(ckn_mat_rows(rows, c, 1), left.rows, right.rows);
                CKN_AT(gram, i, j) +=
                    ckn_mat_dot(column, ckn_mul_nt(ctx, ckn_mul(ctx, left, column), right));
                ckn_scope_end(ctx, scope);
            }
            CKN_AT(gram, j, i) = CKN_AT(gram, i, j);
        }
    ckn_scope_end(ctx, work);
    return gram;
}

ckn_mat ckn_undone(ckn_ctx *ctx, const ckn_expansion *e, ckn_reading penalty, ckn_mat f)
{
    const ckn_mat out = ckn_mat_new(ctx, f.rows, f.cols);
    int alpha[CKN_MOST_INDICES] = {0};
    for (int a = 0; a < e->count && ckn_ok(ctx); a++) {
        const ckn_scope scope = ckn_scope_begin(ctx);
        ckn_alpha_at(e, a, alpha);
        const ckn_mat g = ckn_op_apply(ctx, forward(ctx, e->arch, alpha),
                                       ckn_mat_rows(f, a * e->outputs, e->outputs));
        ckn_mat_put(ctx, out, a * e->outputs, 0,
                    ckn_op_apply(ctx, backward(ctx, e->arch, penalty, alpha), g));
        ckn_scope_end(ctx, scope);
    }
    return out;
}
