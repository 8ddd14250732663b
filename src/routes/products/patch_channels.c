/* The channels are always found in balls, because the root of an eigenvalue
 * that is only rounding would be a channel with half the digits. */
#include "routes/products/patch_channels.h"
#include "base/logarithm.h"
#include "blocks/rank.h"
#include "kernel/ball_kernel.h"
#include "routes/window/blocks.h"

#include <gsl/gsl_sf_gamma.h>

/* Cholesky's method in balls takes a second on this number of words. */
enum { MOST_DENSE_WORDS = 256 };

bool ckn_patch_is_diagonal(ckn_ctx *ctx, const ckn_arch *arch, const ckn_alphabet *alphabet)
{
    const ckn_scope scope = ckn_scope_begin(ctx);
    const bool distinct = ckn_patch_samples(ctx, arch).count == arch->layers[0].patch.size;
    ckn_scope_end(ctx, scope);
    return alphabet->count == 2 && alphabet->opposite && distinct;
}

/* On two opposite letters the kernel depends only on the number of samples in which two patches
 * differ. Its coefficient on each term of a degree is the Walsh transform of that profile. */
static arb_ptr walsh_coefficients(ckn_ctx *ctx, ckn_layer layer, const ckn_alphabet *alphabet,
                                  slong bits)
{
    const int k = layer.patch.size;
    const ckn_ball_kernel kernel = ckn_ball_kernel_of(ctx, layer.kernel, bits);
    arb_srcptr letters = ckn_letter_balls(ctx, alphabet, bits);
    arb_ptr coefficients = ckn_balls(ctx, k + 3, bits);
    if (!coefficients)
        return NULL;

    arb_ptr sizes = coefficients + k + 1;
    arb_ptr value = sizes + 1;
    for (int differing = 0; differing <= k; differing++) {
        arb_sqr(sizes, letters, bits);
        arb_mul_si(value, sizes, k - 2 * differing, bits);
        arb_mul_si(sizes, sizes, k, bits);
        ckn_ball_kernel_map(&kernel, value, sizes, differing == 0, NULL);
        arb_mul_2exp_si(value, value, -k);

        for (int degree = 0; degree <= k; degree++) {
            double krawtchouk = 0;
            for (int i = ckn_max(0, differing + degree - k); i <= ckn_min(degree, differing); i++)
                krawtchouk += (i % 2 ? -1 : 1) * gsl_sf_choose((unsigned)degree, (unsigned)i) *
                              gsl_sf_choose((unsigned)(k - degree), (unsigned)(differing - i));
            arb_addmul_si(coefficients + degree, value, lround(krawtchouk), bits);
        }
    }
    return coefficients;
}

/* The roots of those that are not 0. The transform cancels, so it takes more bits than they need.
 */
static arb_srcptr walsh_roots(ckn_ctx *ctx, ckn_layer layer, const ckn_alphabet *alphabet,
                              slong bits)
{
    for (slong more = 2 * bits; ckn_proceed(ctx); more *= 2) {
        arb_ptr roots = walsh_coefficients(ctx, layer, alphabet, more);
        bool accurate = roots != NULL;
        for (int degree = 0; accurate && degree <= layer.patch.size; degree++) {
            if (!ckn_may_have_degree(layer.kernel, alphabet, degree))
                arb_zero(roots + degree);
            accurate = arb_rel_accuracy_bits(roots + degree) >= bits;
            arb_sqrt(roots + degree, roots + degree, bits);
        }
        if (accurate)
            return roots;
    }
    return NULL;
}

/* The power of two that brings the largest of them near 1. */
static slong exponent_of(arb_srcptr balls, int count)
{
    double log_largest = CKN_LOG_ZERO;
    for (int i = 0; i < count; i++)
        log_largest = fmax(log_largest, ckn_ball_log(balls + i));
    return isfinite(log_largest) ? lround(log_largest / M_LN2) : 0;
}

static ckn_patch_channels diagonal_channels(ckn_ctx *ctx, const ckn_arch *arch,
                                            ckn_term_algebra *algebra, int modulus)
{
    const ckn_alphabet *alphabet = algebra->alphabet;
    const ckn_layer layer = arch->layers[0];
    const ckn_channel_list samples = ckn_patch_samples(ctx, arch);
    ckn_channel_set set = {.list = ckn_patch_terms(ctx, &samples, layer.kernel, alphabet, modulus)};
    arb_srcptr roots = walsh_roots(ctx, layer, alphabet, algebra->precision.bits);
    set.shapes = set.list.forms.count;
    set.sums = CKN_NEW(ctx, ckn_term_sum, set.shapes);
    if (!set.sums || !roots)
        return (ckn_patch_channels){0};

    const slong exponent = exponent_of(roots, layer.patch.size + 1);
    for (int shape = 0; shape < set.shapes && ckn_ok(ctx); shape++) {
        const ckn_term term = set.list.forms.leaders[shape];
        const ckn_term_place place = ckn_term_enter(ctx, &algebra->orbits, term);
        set.sums[shape] = ckn_term_sum_new(ctx, algebra, 1);
        if (ckn_ok(ctx))
            ckn_term_sum_append(algebra, &set.sums[shape], place, roots + term.count, exponent);
    }
    set.exponent = (double)exponent;
    return (ckn_patch_channels){.set = set, .diagonal = true};
}

/* The terms of one patch, and the kernel between them. */
typedef struct {
    int count;
    ckn_term_place *places;
    int *parities; /* 0 on an alphabet that is not symmetric; negative for a term that it lacks */
    acb_ptr matrix;
    int most_rank;
} patch_kernel;

static patch_kernel kernel_on_terms(ckn_ctx *ctx, const ckn_arch *arch, ckn_term_algebra *algebra)
{
    const ckn_alphabet *alphabet = algebra->alphabet;
    ckn_arch alone = {1, {arch->layers[0]}};
    const ckn_kernel *kernel = alone.layers[0].kernel;
    const ckn_window *window = ckn_window_of(ctx, &alone, alphabet, CKN_GRAM_KERNEL);
    if (!window)
        return (patch_kernel){0};

    const ckn_level *patch = ckn_window_top(window);
    arb_ptr terms = ckn_ball_term_kernel(ctx, window, algebra->precision);
    patch_kernel m = {
        .count = patch->words,
        .places = CKN_NEW(ctx, ckn_term_place, patch->words),
        .parities = CKN_NEW(ctx, int, patch->words),
        .matrix = ckn_complex_balls(ctx, patch->words * patch->words, algebra->precision.bits)};
    for (int word = 0; word < m.count && ckn_ok(ctx); word++) {
        const ckn_term term =
            ckn_term_of_word(word, alphabet->count, patch->reads, patch->positions);
        const bool present = ckn_may_have_degree(kernel, alphabet, ckn_term_degree(&term));
        m.places[word] = ckn_term_enter(ctx, &algebra->orbits, term);
        m.parities[word] = !present ? -1 : alphabet->opposite ? ckn_term_degree(&term) % 2 : 0;
        m.most_rank += present;
    }
    if (!ckn_ok(ctx))
        return (patch_kernel){0};

    for (int i = 0; i < m.count * m.count; i++)
        if (m.parities[i / m.count] >= 0 && m.parities[i / m.count] == m.parities[i % m.count])
            arb_swap(acb_realref(m.matrix + i), terms + i);

    const ckn_channel_list samples = ckn_patch_samples(ctx, arch);
    const ckn_channel_list monomials =
        ckn_channels_of_kernel(ctx, &samples, kernel, samples.modulus);
    m.most_rank = monomials.listed ? ckn_min(m.most_rank, monomials.count) : m.most_rank;
    return m;
}

/* U = L diag(pivots)^(1/2). Each channel lists all terms of its parity, so that the rows of a block
 * do not depend on the pivots' order. */
static ckn_patch_channels dense_channels(ckn_ctx *ctx, const ckn_arch *arch,
                                         ckn_term_algebra *algebra, int modulus)
{
    const int n = ckn_arch_length(arch);
    const slong bits = algebra->precision.bits;
    const patch_kernel m = kernel_on_terms(ctx, arch, algebra);
    const ckn_cholesky c =
        ckn_hermitian_cholesky(ctx, m.matrix, m.count, m.most_rank, algebra->precision);
    ckn_channel_set set = {.list = ckn_channels_new(ctx, n, modulus),
                           .shapes = c.rank,
                           .sums = CKN_NEW(ctx, ckn_term_sum, c.rank),
                           .dense = true};
    arb_ptr value = ckn_balls(ctx, 1, bits);
    if (!value || !m.parities)
        return (ckn_patch_channels){0};

    for (int t = 0; t < c.rank; t++)
        arb_sqrt(c.pivots + t, c.pivots + t, bits);
    const slong exponent = exponent_of(c.pivots, c.rank);
    for (int t = 0; t < c.rank && ckn_ok(ctx); t++) {
        const int parity = m.parities[c.order[t]];
        set.list.shapes[t] = (ckn_shape){.period = n, .odd = parity == 1};
        ckn_channels_add(ctx, &set.list, (ckn_channel){t, 0, 1});
        set.sums[t] = ckn_term_sum_new(ctx, algebra, m.count);
        for (int word = 0; word < m.count && ckn_ok(ctx); word++) {
            arb_mul(value, acb_realref(c.lower + (slong)word * c.width + t), c.pivots + t, bits);
            if (m.parities[word] == parity)
                ckn_term_sum_append(algebra, &set.sums[t], m.places[word], value, exponent);
        }
    }

    set.exponent = (double)exponent;
    return (ckn_patch_channels){.set = set,
                                .rank_assumed = c.rank < m.most_rank && c.log_rest != CKN_LOG_ZERO,
                                .log_rest = c.log_rest};
}

ckn_patch_channels ckn_patch_channels_of(ckn_ctx *ctx, const ckn_arch *arch,
                                         ckn_term_algebra *algebra, int modulus)
{
    const ckn_alphabet *alphabet = algebra->alphabet;
    const bool diagonal = ckn_patch_is_diagonal(ctx, arch, alphabet);
    const int reads = ckn_min(arch->layers[0].patch.size, ckn_arch_length(arch));
    const int most = diagonal ? CKN_MAX_WORDS : MOST_DENSE_WORDS;
    if (pow(alphabet->count, reads) > most || alphabet->count > CKN_MAX_BASIS)
        ckn_fail(
            ctx, CKN_ERR_LIMIT,
            "the first layer's patch is too wide: %d samples of %d letters have %.6g words, and "
            "the limit is %d words of at most %d letters; use fewer letters, or a smaller patch, "
            "which changes the kernel",
            reads, alphabet->count, pow(alphabet->count, reads), most, CKN_MAX_BASIS);
    if (!ckn_ok(ctx))
        return (ckn_patch_channels){0};

    return diagonal ? diagonal_channels(ctx, arch, algebra, modulus)
                    : dense_channels(ctx, arch, algebra, modulus);
}
