#include "solve/interactions.h"
#include "base/linalg.h"

/* Of all H_ab together, and of the tables of all pairs of patches. */
static const double MOST_ENTRIES = 2e7;

bool ckn_has_interactions(const ckn_arch *arch, double channels)
{
    const ckn_kernel *last = ckn_arch_last(arch).kernel;
    return arch->depth == 2 && last->kind == CKN_KERNEL_POWER && last->degree == 2 &&
           pow(channels * ckn_arch_length(arch), 2) <= MOST_ENTRIES;
}

ckn_interactions ckn_interactions_new(ckn_ctx *ctx, const ckn_arch *arch, int channels)
{
    const int m = arch->layers[1].length;
    return (ckn_interactions){channels, ckn_op_dense(ctx, ckn_layer_pool(ctx, arch->layers[0])),
                              ckn_mat_new(ctx, channels * channels, m * m)};
}

static ckn_mat pooled_at(const ckn_interactions *all, int pair)
{
    return ckn_mat_reshape(ckn_mat_rows(all->pooled, pair, 1), all->pool.rows, all->pool.rows);
}

ckn_mat ckn_interaction_weights(ckn_ctx *ctx, const ckn_interactions *all, int a, int b)
{
    return ckn_mul_tn(ctx, all->pool,
                      ckn_mul(ctx, pooled_at(all, a * all->channels + b), all->pool));
}

ckn_mat ckn_interaction_map(ckn_ctx *ctx, const ckn_interactions *all)
{
    const ckn_mat map = ckn_mat_new(ctx, all->pool.cols, all->pool.cols);
    for (int pair = 0; pair < all->pooled.rows && ckn_ok(ctx); pair++) {
        const ckn_scope scope = ckn_scope_begin(ctx);
        const ckn_mat g =
            ckn_interaction_weights(ctx, all, pair / all->channels, pair % all->channels);
        for (int i = 0; i < ckn_mat_size(g); i++)
            map.data[i] += g.data[i] * g.data[i];
        ckn_scope_end(ctx, scope);
    }

    for (int i = 0; i < ckn_mat_size(map); i++)
        map.data[i] = sqrt(map.data[i]);
    return map;
}

bool ckn_terms_have_interactions(const ckn_arch *arch, const ckn_alphabet *alphabet)
{
    const ckn_layer first = arch->layers[0];
    const double words = pow(alphabet->count, first.patch.size);
    const double tensors = ckn_kernel_dimension(first.kernel, first.patch.size);
    return 2 * first.patch.size <= ckn_most_reads(alphabet->count) &&
           ckn_has_interactions(arch,
                                tensors <= CKN_MAX_TENSOR_FEATURES ? fmax(words, tensors) : words);
}

/* The function z = (K + rho^2)^-1 f, of which the member is K z. */
typedef struct {
    const ckn_problem *problem;
    ckn_cmat coefficients; /* [orbit][steps], times the root of the orbit's length */
    ckn_mat synthesis;
} dual_function;

/* E[z; x_u is the row's word and x_v the column's], from z's terms within the two patches. */
static ckn_mat on_two_patches(ckn_ctx *ctx, const dual_function *z, int u, int v)
{
    const ckn_term_orbits *rows = z->problem->rows;
    const ckn_patch patch = z->problem->arch->layers[0].patch;
    const int letters = z->problem->alphabet->count;
    int positions[CKN_MAX_READS];
    int reads = 0;
    for (int i = 0; i < 2 * patch.size; i++) {
        int same = 0;
        positions[reads] =
            ckn_wrap((i < patch.size ? u : v) + patch.offsets[i % patch.size], rows->n);
        while (positions[same] != positions[reads])
            same++;
        reads += same == reads;
    }

    const int words = (int)pow(letters, patch.size);
    const ckn_mat joint = ckn_mat_new(ctx, 1, (int)pow(letters, reads));
    const ckn_mat table = ckn_mat_new(ctx, words, words);
    if (!ckn_ok(ctx))
        return table;

    for (int word = 0; word < joint.cols; word++) {
        const ckn_term_place place =
            ckn_term_locate(rows, ckn_term_of_word(word, letters, reads, positions));
        if (place.orbit >= 0)
            joint.data[word] = creal(CKN_AT(z->coefficients, place.orbit, place.steps)) /
                               sqrt(rows->lengths[place.orbit]);
    }
    ckn_transform_words(z->synthesis, reads, joint.data, 1);

    const ckn_points points = {
        .alphabet = z->problem->alphabet, .reads = reads, .positions = positions};
    for (int word = 0; word < joint.cols; word++) {
        int entry = 0;
        for (int i = 0; i < 2 * patch.size; i++) {
            const int position = (i < patch.size ? u : v) + patch.offsets[i % patch.size];
            entry = entry * letters + ckn_point_letter(&points, word, ckn_wrap(position, rows->n));
        }
        table.data[entry] += joint.data[word];
    }
    return table;
}

/* F_pq = A_2 diag^T (L A_1 (x) L A_1) M, and then H from F. */
static void spread(ckn_ctx *ctx, const ckn_interactions *all, ckn_patch patch, ckn_mat smoothing,
                   ckn_mat moments, ckn_mat h)
{
    const int m = all->pool.rows;
    const ckn_mat pooled = ckn_mul_nt(ctx, ckn_mul(ctx, all->pool, moments), all->pool);
    const ckn_mat diagonal = ckn_mat_new(ctx, m, 1);
    for (int pair = 0; pair < patch.size * patch.size && ckn_ok(ctx); pair++) {
        const int p = patch.offsets[pair / patch.size];
        const int q = patch.offsets[pair % patch.size];
        for (int w = 0; w < m; w++)
            diagonal.data[w] = CKN_AT(pooled, ckn_wrap(w + p, m), ckn_wrap(w + q, m));

        const ckn_mat smooth = ckn_mul(ctx, smoothing, diagonal);
        for (int w = 0; w < smooth.rows; w++)
            CKN_AT(h, ckn_wrap(w + p, m), ckn_wrap(w + q, m)) += smooth.data[w];
    }
}

/* F is the mean of z(x) Psi(x), which follows from the moments M_ab[u, v] = E z phi_a(x_u)
 * phi_b(x_v).
 */
ckn_interactions ckn_interactions_of_terms(ckn_ctx *ctx, const ckn_problem *problem,
                                           const ckn_solution *ridge, ckn_mat *phi)
{
    const ckn_arch *arch = problem->arch;
    const int n = ckn_arch_length(arch);
    const ckn_signals patches =
        ckn_signals_enumerate(ctx, arch->layers[0].patch.size, problem->alphabet->letters);
    *phi = ckn_kernel_features(ctx, arch->layers[0].kernel, ckn_signals_mat(patches));
    const dual_function z = {problem, ridge->left,
                             ckn_mat_transpose(ctx, ckn_analysis_matrix(ctx, problem->alphabet))};
    ckn_fft_rows(ctx, z.coefficients, CKN_BACKWARD,
                 exp(ridge->log_size - ridge->log_unit - 2 * ridge->wanted.log_rho));

    const ckn_interactions all = ckn_interactions_new(ctx, arch, phi->cols);
    const ckn_mat moments = ckn_mat_new(ctx, all.pooled.rows, n * n);
    for (int at = 0; at < moments.cols && ckn_proceed(ctx); at++) {
        const ckn_scope scope = ckn_scope_begin(ctx);
        const ckn_mat table = on_two_patches(ctx, &z, at / n, at % n);
        ckn_mat_put(ctx, moments, 0, at,
                    ckn_mat_as_column(ckn_mul_tn(ctx, *phi, ckn_mul(ctx, table, *phi))));
        ckn_scope_end(ctx, scope);
    }

    const ckn_mat last_pool = ckn_op_dense(ctx, ckn_layer_pool(ctx, arch->layers[1]));
    const ckn_mat smoothing = ckn_mul_tn(ctx, last_pool, last_pool);
    for (int pair = 0; pair < moments.rows && ckn_proceed(ctx); pair++) {
        const ckn_scope scope = ckn_scope_begin(ctx);
        spread(ctx, &all, arch->layers[1].patch, smoothing,
               ckn_mat_reshape(ckn_mat_rows(moments, pair, 1), n, n), pooled_at(&all, pair));
        ckn_scope_end(ctx, scope);
    }
    return all;
}
