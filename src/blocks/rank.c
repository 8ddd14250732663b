#include "blocks/rank.h"

#include <math.h>
#include <string.h>

/* What all the features of a layer do when x becomes -x. */
typedef enum { MIXED, ALL_ODD, ALL_EVEN } parity;

static bool has_powers(const ckn_kernel *kernel, int first)
{
    bool found = kernel->degree < 0;
    for (int j = first; j <= kernel->degree; j += 2)
        found |= ckn_kappa_coefficient(kernel, j) > 0;
    return found;
}

/* Products of even with odd features are odd, so a mixed layer stays mixed under any kernel. */
static parity parity_after(const ckn_kernel *kernel, parity before)
{
    if (before != ALL_ODD)
        return before;
    if (!has_powers(kernel, 1))
        return ALL_EVEN;
    return has_powers(kernel, 0) ? MIXED : ALL_ODD;
}

/* On two opposite letters all patches have one norm, so dividing by it changes no degree. */
static bool is_polynomial_on(const ckn_kernel *first, const ckn_alphabet *alphabet)
{
    return first->degree >= 0 &&
           (first->kind == CKN_KERNEL_POWER || (alphabet->opposite && alphabet->count == 2));
}

bool ckn_may_have_degree(const ckn_kernel *kernel, const ckn_alphabet *alphabet, int degree)
{
    const bool symmetric = alphabet->opposite != NULL;
    if (kernel->degree < 0) /* the odd part of relu is linear */
        return kernel->kind != CKN_KERNEL_RELU || !symmetric || degree % 2 == 0 || degree == 1;

    for (int j = is_polynomial_on(kernel, alphabet) ? degree : 0; j <= kernel->degree; j++)
        if (ckn_kappa_coefficient(kernel, j) > 0 && (!symmetric || (j + degree) % 2 == 0))
            return true;
    return false;
}

static parity last_parity(const ckn_arch *arch)
{
    parity kind = ALL_ODD;
    for (int l = 0; l < arch->depth; l++)
        kind = parity_after(arch->layers[l].kernel, kind);
    return kind;
}

bool ckn_is_even(const ckn_arch *arch)
{
    return last_parity(arch) == ALL_EVEN;
}

bool ckn_layers_may_have_degree(const ckn_arch *arch, const ckn_alphabet *alphabet, int degree)
{
    const ckn_kernel *first = arch->layers[0].kernel;
    if (ckn_tail_first(arch) == 0)
        return ckn_may_have_degree(first, alphabet, degree);
    if (alphabet->opposite && last_parity(arch) == (degree % 2 ? ALL_EVEN : ALL_ODD))
        return false;

    double highest = is_polynomial_on(first, alphabet) ? first->degree : HUGE_VAL;
    for (int l = 1; l < arch->depth; l++) {
        const ckn_kernel *kernel = arch->layers[l].kernel;
        if (!ckn_kernel_is_linear(kernel))
            highest = kernel->kind == CKN_KERNEL_POWER ? highest * kernel->degree : HUGE_VAL;
    }
    return degree <= highest;
}

ckn_channel_list ckn_patch_samples(ckn_ctx *ctx, const ckn_arch *arch)
{
    const int n = ckn_arch_length(arch);
    const ckn_channel_list sample = ckn_channels_of_sample(ctx, n, n);
    return ckn_channels_of_patch(ctx, &sample, arch->layers[0].patch, 1, n);
}

ckn_channel_list ckn_patch_terms(ckn_ctx *ctx, const ckn_channel_list *samples,
                                 const ckn_kernel *kernel, const ckn_alphabet *alphabet,
                                 int modulus)
{
    if (!samples->listed || samples->count > ckn_most_reads(alphabet->count))
        return (ckn_channel_list){0};

    int positions[CKN_MAX_READS];
    for (int i = 0; i < samples->count; i++)
        positions[i] = samples->items[i].shift;

    ckn_channel_list list = ckn_channels_new(ctx, samples->forms.n, modulus);
    for (int word = 0; word < (int)pow(alphabet->count, samples->count); word++) {
        const ckn_term term = ckn_term_of_word(word, alphabet->count, samples->count, positions);
        if (ckn_may_have_degree(kernel, alphabet, ckn_term_degree(&term)))
            ckn_channels_add_term(ctx, &list, term, ckn_term_degree(&term) % 2, 1);
    }
    return list;
}

ckn_channel_list ckn_last_channels(ckn_ctx *ctx, const ckn_arch *arch, const ckn_alphabet *alphabet)
{
    const int n = ckn_arch_length(arch);
    const ckn_kernel *first = arch->layers[0].kernel;

    /* The first layer's channels are products of samples, and also sums of their terms. */
    const ckn_channel_list samples = ckn_patch_samples(ctx, arch);
    const ckn_channel_list terms = ckn_patch_terms(ctx, &samples, first, alphabet, n);
    ckn_channel_list list = ckn_channels_of_kernel(ctx, &samples, first, n);
    if (terms.listed && (!list.listed || terms.count <= list.count))
        list = terms;

    for (int l = 1; l < arch->depth && ckn_ok(ctx); l++) {
        const ckn_layer layer = arch->layers[l];
        const ckn_channel_list patches =
            ckn_channels_of_patch(ctx, &list, layer.patch, n / layer.length, n);
        list = ckn_channels_of_kernel(ctx, &patches, layer.kernel, n);
    }
    return list;
}

ckn_rank_bound ckn_bound_by_channels(ckn_ctx *ctx, const ckn_arch *arch, const ckn_tail *tail,
                                     const ckn_alphabet *alphabet, int sectors)
{
    const ckn_scope scope = ckn_scope_begin(ctx);
    const ckn_channel_list list = ckn_last_channels(ctx, arch, alphabet);
    const ckn_rank_bound bound = ckn_channels_rank_bound(ctx, &list, tail, sectors, NULL);
    ckn_scope_keep_block(ctx, scope, bound.families);
    return ckn_ok(ctx) ? bound : (ckn_rank_bound){0};
}

/* log(largest / least) over the magnitudes that are not 0. */
static double log_spread(const double *values, int count)
{
    double low = HUGE_VAL;
    double high = 0;
    for (int i = 0; i < count; i++)
        if (values[i] != 0) {
            low = fmin(low, fabs(values[i]));
            high = fmax(high, fabs(values[i]));
        }
    return high > 0 ? log(high) - log(low) : 0;
}

/* Small gains hide directions, and so do small taps, which alone join distant samples. */
static double filter_range(ckn_ctx *ctx, ckn_layer layer)
{
    enum { FARTHEST_TAP = 6 }; /* half the longest window that wraps */
    const ckn_filter *pool = layer.pool;
    const ckn_symbol *symbol = ckn_filter_symbol(ctx, pool, layer.length);
    const int radius = ckn_min(FARTHEST_TAP, ckn_filter_support(pool, layer.length).count / 2);
    double range = symbol ? ckn_symbol_spread(symbol, layer.length) : 0;
    if (pool->taps)
        range += log_spread(pool->taps, pool->width);
    if (pool->long_taps) /* a gain may be as small as the last digit that was typed */
        range += M_LN10 * (double)strlen(pool->text);
    if (pool->sigma > 0)
        range += radius * radius / (2 * pool->sigma * pool->sigma);
    return range;
}

static double kernel_range(const ckn_kernel *kernel, double degree)
{
    if (kernel->kind == CKN_KERNEL_EXP)
        return degree * fmax(0, -log(kernel->rate)) + 2 * kernel->rate;
    return kernel->series ? log_spread(kernel->series, kernel->degree + 1) : 0;
}

static double letter_range(const ckn_alphabet *alphabet)
{
    const double *letters = alphabet->letters.data;
    double closest = HUGE_VAL;
    for (int i = 0; i < alphabet->count; i++)
        for (int j = 0; j < i; j++)
            closest = fmin(closest, fabs(letters[i] - letters[j]));
    return log(2 * ckn_mat_max(alphabet->letters) / closest) +
           log_spread(letters, alphabet->count) +
           log_spread(alphabet->probabilities.data, alphabet->count) / 2;
}

/* A direction of degree d passes d times through each filter below, and an eigenvalue is a square.
 */
double ckn_range_bits(ckn_ctx *ctx, const ckn_arch *arch, const ckn_tail *tail,
                      const ckn_alphabet *alphabet)
{
    enum { BITS_A_LAYER = 16 };
    const int reads =
        alphabet ? ckn_min(ckn_arch_length(arch), ckn_most_reads(alphabet->count)) : 0;
    const double highest = alphabet ? reads * (alphabet->count - 1.0) : HUGE_VAL;
    const ckn_scope scope = ckn_scope_begin(ctx);
    double range = 0;
    double degree = 1;
    for (int l = tail->first; l >= (alphabet ? 0 : 1); l--) {
        const ckn_kernel *kernel = arch->layers[l].kernel;
        const double outer = degree;
        degree =
            kernel->kind == CKN_KERNEL_POWER ? fmin(highest, degree * kernel->degree) : highest;
        range += outer * kernel_range(kernel, degree / outer) + BITS_A_LAYER * M_LN2;
        range +=
            2 * degree * (l > 0 ? filter_range(ctx, arch->layers[l - 1]) : letter_range(alphabet));
    }
    ckn_scope_end(ctx, scope);
    return range / M_LN2;
}
