/* The Gram matrix is that of K_0, the architecture with dirac in place of the tail's filters. */
#include "routes/enumeration/enumeration.h"
#include "blocks/moderate.h"
#include "blocks/rank.h"
#include "kernel/cancellation.h"
#include "kernel/plain.h"

#include <math.h>

typedef struct {
    ckn_blocks blocks;
    const ckn_enumeration *all;
    ckn_cmat spectra; /* [(orbit * stride + a) * orbits + other orbit][k] */
} signal_blocks;

/* Moving a signal to the right brings the counter's last digits to the front. */
static ckn_orbits signal_orbits(ckn_ctx *ctx, int count, int letters, int length, int period)
{
    const int moved = (int)pow(letters, (double)length / period);
    int *next = CKN_NEW(ctx, int, count);
    for (int i = 0; next && i < count; i++)
        next[i] = i / moved + i % moved * (count / moved);
    return ckn_orbits_new(ctx, count, next, period);
}

const ckn_enumeration *ckn_enumeration_of(ckn_ctx *ctx, const ckn_arch *arch,
                                          const ckn_alphabet *alphabet, ckn_gram_kind kind)
{
    const int n = ckn_arch_length(arch);
    ckn_gram_kind_check(ctx, arch, kind);
    ckn_enumeration *all = CKN_NEW(ctx, ckn_enumeration, 1);
    const ckn_signals signals = ckn_signals_enumerate(ctx, n, alphabet->letters);
    const ckn_mat roots = ckn_mat_new(ctx, 1, signals.count);
    const ckn_tail tail = ckn_reduced_tail_of(ctx, arch);
    if (!all || !ckn_ok(ctx))
        return NULL;

    for (int i = 0; i < roots.cols; i++) {
        roots.data[i] = 1;
        for (int u = 0, rest = i; u < n; u++, rest /= alphabet->count)
            roots.data[i] *= alphabet->probabilities.data[rest % alphabet->count];
        roots.data[i] = sqrt(roots.data[i]);
    }

    *all = (ckn_enumeration){.arch = arch,
                             .alphabet = alphabet,
                             .kind = kind,
                             .tail = tail,
                             .signals = signals,
                             .root_probabilities = roots};
    all->orbits = signal_orbits(ctx, signals.count, alphabet->count, n, tail.length);
    all->layout =
        (ckn_layout){.tail = &all->tail,
                     .orbits = all->orbits.count,
                     .lengths = all->orbits.lengths,
                     .reach_proven = true,
                     .bounds = {ckn_bound_by_channels(ctx, arch, &all->tail, alphabet, 1)}};
    ckn_layout_split(ctx, &all->layout, 1, NULL);
    return ckn_ok(ctx) ? all : NULL;
}

/* What the squared norm of a patch would be if the features that it pools were parallel. */
static double gross_size(ckn_layer layer, ckn_layer below, ckn_taps h, const double *norms_below,
                         int u)
{
    double size = 0;
    for (int p = 0; p < layer.patch.size; p++) {
        const long position = (long)below.stride * (u + layer.patch.offsets[p]);
        double aligned = 0;
        for (int t = 0; t < h.count; t++)
            aligned +=
                fabs(h.values[t]) * pow(norms_below[ckn_wrap(position - h.first - t, below.length)],
                                        ckn_kernel_homogeneity(below.kernel));
        size += aligned * aligned * ckn_kappa(below.kernel, 1);
    }
    return size;
}

/* The factor by which pooling magnifies rounding errors, as word_kernel.c finds it for a window. */
static double cancellation(ckn_ctx *ctx, const ckn_arch *arch, int last, ckn_signals x)
{
    ckn_patch_sizes sizes[CKN_MAX_LAYERS] = {0};
    for (int i = 0; last > 0 && i < x.count && ckn_ok(ctx); i++) {
        const ckn_scope scope = ckn_scope_begin(ctx);
        const ckn_mat norms = ckn_patch_norms(ctx, arch, ckn_signal(x, i));
        for (int l = 1; l <= last; l++) {
            const ckn_layer below = arch->layers[l - 1];
            const ckn_taps h = ckn_filter_taps(ctx, below.pool, below.length);
            for (int u = 0; h.values && u < arch->layers[l].length; u++)
                ckn_patch_sizes_add(
                    &sizes[l], pow(CKN_AT(norms, l, u), 2),
                    gross_size(arch->layers[l], below, h, ckn_mat_row(norms, l - 1), u));
        }
        ckn_scope_end(ctx, scope);
    }

    double loss = 1;
    for (int l = 1; l <= last; l++)
        loss *= ckn_patch_sizes_loss(sizes[l], arch->layers[l].kernel);
    return loss;
}

/* Patches of whole numbers that are not parallel have a sine of at least 1 over the product of
 * their norms. Of other cosines nothing is known. */
static double step_slope(const ckn_arch *arch, ckn_gram_kind kind, ckn_signals x)
{
    if (kind != CKN_GRAM_TANGENT)
        return 0;

    const ckn_mat samples = ckn_signals_mat(x);
    bool whole = arch->depth == 1;
    for (int i = 0; i < ckn_mat_size(samples); i++)
        whole &= samples.data[i] == round(samples.data[i]);
    const double sine = 1 / (arch->layers[0].patch.size * pow(ckn_mat_max(samples), 2));
    return ckn_step_slope(whole ? sine * sine / 2 : 0);
}

/* K_0 is the same after moving both signals by the tail's stride, so so many rows of each orbit
 * determine it. */
static void transform_gram(ckn_ctx *ctx, signal_blocks *s, const ckn_arch *bare, ckn_signals x)
{
    const ckn_enumeration *all = s->all;
    const int *members = all->orbits.members;
    const double *roots = all->root_probabilities.data;
    const int m = all->orbits.period;
    const int stride = all->tail.stride;
    const int places = all->orbits.count * m;
    const ckn_mat leaders = ckn_mat_new(ctx, all->orbits.count * stride, x.length);
    for (int i = 0; i < leaders.rows; i++)
        ckn_mat_put(ctx, leaders, i, 0,
                    ckn_mat_rows(ckn_signals_mat(x), members[i / stride * m + i % stride], 1));
    s->spectra = ckn_cmat_new(ctx, ckn_count(ctx, (double)leaders.rows * all->orbits.count), m);

    const ckn_scope scope = ckn_scope_begin(ctx);
    const ckn_signals first = ckn_mat_signals(leaders, leaders.cols);
    const ckn_mat gram = ckn_gram_quietly(ctx, bare, all->kind, first, &x);
    if (!gram.data || !s->spectra.data)
        return;

    const double unit = fmax(ckn_mat_max(gram), DBL_MIN);
    for (int i = 0; i < gram.rows; i++) {
        for (int j = 0; j < gram.cols; j++)
            CKN_AT(gram, i, j) =
                CKN_AT(gram, i, j) / unit * roots[members[i / stride * m]] * roots[j];
        for (int place = 0; place < places; place++)
            s->spectra.data[i * places + place] = CKN_AT(gram, i, members[place]);
    }

    /* Each entry has the roundings of the layers, and the transform adds those of m / stride. */
    const double roundings = ckn_sensitivity(bare, step_slope(bare, all->kind, x)) *
                             cancellation(ctx, bare, all->tail.first, first);
    s->blocks.noise = 2 * DBL_EPSILON * roundings * ckn_mat_norm(gram) * sqrt((double)m / stride);
    s->blocks.log_unit = log(unit);
    ckn_scope_end(ctx, scope);
    ckn_fft_rows(ctx, s->spectra, CKN_BACKWARD, 1);
}

static ckn_cmat gram_block(ckn_ctx *ctx, const ckn_blocks *self, int k, int other, int sector)
{
    const signal_blocks *s = (const signal_blocks *)self;
    const ckn_orbits *orbits = &s->all->orbits;
    const int stride = self->layout.tail->stride;
    const ckn_rows rows = ckn_block_rows(ctx, &self->layout, k, sector);
    const ckn_rows cols = ckn_block_rows(ctx, &self->layout, other, sector);
    const ckn_cmat block = ckn_cmat_new(ctx, rows.count, cols.count);
    for (int a = 0; s->spectra.data && a < stride; a++) {
        const double complex phase =
            ckn_root(-(long)k * a, orbits->period) / (stride * orbits->period);
        for (int i = 0; i < block.rows; i++)
            for (int j = 0; j < block.cols; j++) {
                const int from = rows.orbits[i];
                const int to = cols.orbits[j];
                CKN_AT(block, i, j) +=
                    phase * sqrt(orbits->lengths[from] * orbits->lengths[to]) *
                    CKN_AT(s->spectra, (from * stride + a) * orbits->count + to, other);
            }
    }

    /* A frequency that is its own mirror image has a real block, which is cheaper to factor. */
    for (int i = 0; k == other && 2 * k % orbits->period == 0 && i < block.rows * block.cols; i++)
        block.data[i] = creal(block.data[i]);
    return block;
}

static void find_trace(ckn_ctx *ctx, ckn_blocks *blocks)
{
    const ckn_tail *tail = blocks->layout.tail;
    const double top = ckn_tail_log_gain(tail);
    double sum = 0;
    double error = 0;
    for (int k = 0; k < tail->length; k++) {
        const ckn_scope scope = ckn_scope_begin(ctx);
        const ckn_symbol gain = tail->gains[k];
        const double square = exp(2 * (gain.log_size - top));
        const double own =
            fmax(0, ckn_mat_trace(ckn_cmat_real(ctx, gram_block(ctx, blocks, k, k, 0))));
        sum += square * own;
        error += square * (blocks->noise + own * gain.error * (2 + gain.error));
        ckn_scope_end(ctx, scope);
    }
    ckn_blocks_set_trace(blocks, sum, error, 2 * top);
}

static const ckn_blocks *moderated(ckn_ctx *ctx, const ckn_blocks *self);

static const ckn_blocks *blocks_for(ckn_ctx *ctx, const ckn_enumeration *all, const ckn_arch *arch,
                                    const ckn_alphabet *alphabet)
{
    signal_blocks *s = CKN_NEW(ctx, signal_blocks, 1);
    if (!s)
        return NULL;

    *s = (signal_blocks){
        .blocks = {.layout = all->layout, .gram = gram_block, .moderated = moderated}, .all = all};
    const ckn_signals x = ckn_signals_enumerate(ctx, all->signals.length, alphabet->letters);
    transform_gram(ctx, s, ckn_without_tail_filters(ctx, arch, &all->tail), x);
    find_trace(ctx, &s->blocks);
    return ckn_ok(ctx) ? &s->blocks : NULL;
}

const ckn_blocks *ckn_enumeration_blocks(ckn_ctx *ctx, const ckn_enumeration *enumeration)
{
    return enumeration ? blocks_for(ctx, enumeration, enumeration->arch, enumeration->alphabet)
                       : NULL;
}

static const ckn_blocks *moderated(ckn_ctx *ctx, const ckn_blocks *self)
{
    const ckn_enumeration *all = ((const signal_blocks *)self)->all;
    const ckn_arch *arch = ckn_moderate_arch(ctx, all->arch, &all->tail);
    const ckn_alphabet *alphabet = ckn_moderate_alphabet(ctx, all->alphabet);
    if (arch == all->arch && alphabet == all->alphabet)
        return self;
    return blocks_for(ctx, all, arch, alphabet);
}
