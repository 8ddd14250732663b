#include "routes/window/window.h"
#include "blocks/rank.h"
#include "kernel/plain.h"

#include <math.h>
#include <string.h>

static void find_taps(ckn_ctx *ctx, const ckn_level *below, ckn_level *level)
{
    const ckn_layer layer = below->layer;
    const ckn_taps support =
        layer.pool ? ckn_filter_support(layer.pool, layer.length) : (ckn_taps){0, 1, NULL};
    level->tap_offsets = CKN_NEW(ctx, int, support.count);
    for (int i = 0; level->tap_offsets && i < support.count; i++)
        if (!layer.pool || !ckn_is_zero_tap(layer.pool, layer.length, i))
            level->tap_offsets[level->taps++] = support.first + i;
}

/* The sample that a patch entry reads through a tap, at one position of the level below. */
static int sample_at(const ckn_level *level, const ckn_level *below, int n, int p, int t, int i)
{
    const long patch = (long)level->layer.patch.offsets[p] * (n / level->layer.length);
    const long tap = (long)level->tap_offsets[t] * (n / below->layer.length);
    return ckn_wrap(patch - tap + below->positions[i], n);
}

static int index_of(const ckn_level *level, int position)
{
    int i = 0;
    while (i < level->reads && level->positions[i] != position)
        i++;
    return i;
}

/* False when there are more than `most` positions. */
static bool find_positions(ckn_level *level, const ckn_level *below, int n, int most)
{
    for (int p = 0; p < level->layer.patch.size; p++)
        for (int t = 0; t < level->taps; t++)
            for (int i = 0; i < below->reads; i++) {
                const int position = sample_at(level, below, n, p, t, i);
                if (index_of(level, position) < level->reads)
                    continue;
                if (level->reads == most)
                    return false;
                level->positions[level->reads++] = position;
            }
    return true;
}

static ckn_level single_sample(int n, int letters)
{
    return (ckn_level){.layer.length = n, .reads = 1, .words = letters};
}

/* Returns the first layer whose window is too wide, or the one after the last. */
static int find_levels(ckn_ctx *ctx, const ckn_arch *arch, int last, int letters, ckn_level *levels)
{
    const int n = ckn_arch_length(arch);
    const ckn_level sample = single_sample(n, letters);
    for (int l = 0; l <= last; l++) {
        const ckn_level *below = l > 0 ? &levels[l - 1] : &sample;
        levels[l] = (ckn_level){.layer = arch->layers[l]};
        find_taps(ctx, below, &levels[l]);
        if (!find_positions(&levels[l], below, n, ckn_most_reads(letters)))
            return l;
        levels[l].words = (int)pow(letters, levels[l].reads);
    }
    return last + 1;
}

int ckn_window_reads(ckn_ctx *ctx, const ckn_arch *arch, const ckn_alphabet *alphabet)
{
    ckn_level levels[CKN_MAX_LAYERS];
    const ckn_scope scope = ckn_scope_begin(ctx);
    const int last = ckn_ok(ctx) ? ckn_tail_first(arch) : 0;
    const bool fits = find_levels(ctx, arch, last, alphabet->count, levels) > last;
    ckn_scope_end(ctx, scope);
    return fits ? levels[last].reads : ckn_most_reads(alphabet->count) + 1;
}

/* The samples that layer `last` sees, however many they are. */
static int count_samples(ckn_ctx *ctx, const ckn_arch *arch, int last)
{
    const int n = ckn_arch_length(arch);
    ckn_mat seen = ckn_mat_new(ctx, 1, n);
    if (!seen.data)
        return 0;

    seen.data[0] = 1;
    int count = 1;
    for (int step = 0; step <= 2 * last && count < n && ckn_ok(ctx); step++) {
        const ckn_layer layer = arch->layers[step / 2];
        const bool pooling = step % 2;
        const ckn_taps taps = ckn_filter_support(layer.pool, layer.length);
        const ckn_mat next = ckn_mat_new(ctx, 1, n);
        for (int u = 0; u < next.cols && ckn_proceed(ctx); u++)
            for (int i = 0; seen.data[u] > 0 && i < (pooling ? taps.count : layer.patch.size);
                 i++) {
                const long offset = pooling ? -(taps.first + i) : layer.patch.offsets[i];
                if (!pooling || !ckn_is_zero_tap(layer.pool, layer.length, i))
                    next.data[ckn_wrap(u + offset * (n / layer.length), n)] = 1;
            }
        seen = next;
        count = (int)ckn_mat_dot(seen, seen);
    }
    return count;
}

/* The largest radius to which the inner Gaussians could be cut for the window to fit; 0 for none.
 */
static int fitting_radius(ckn_ctx *ctx, const ckn_arch *arch, const ckn_alphabet *alphabet,
                          int last)
{
    int radius = CKN_MAX_READS / 2;
    for (; radius > 0 && ckn_ok(ctx); radius--) {
        ckn_arch cut = *arch;
        for (int l = 0; l < last; l++)
            if (cut.layers[l].pool->kind == CKN_FILTER_GAUSS)
                cut.layers[l].pool = ckn_filter_parse(ctx, ckn_format(ctx, "gauss:1:%d", radius));
        if (ckn_ok(ctx) && ckn_window_reads(ctx, &cut, alphabet) <= ckn_most_reads(alphabet->count))
            break;
    }
    return radius;
}

static void reject_window(ckn_ctx *ctx, const ckn_arch *arch, const ckn_alphabet *alphabet,
                          int last)
{
    const int radius = fitting_radius(ctx, arch, alphabet, last);
    const char *remedy =
        radius > 0 ? ckn_format(ctx, "cutting each inner Gaussian, as in gauss:SIGMA:%d,", radius)
                   : "narrowing the patches, filters or strides up to that layer";
    ckn_fail(
        ctx, CKN_ERR_LIMIT,
        "the window of layer %d is too wide: it has %d samples, and with %d letters the limit is "
        "%d; %s would make it fit, but changes the kernel and can change the verdict",
        last + 1, count_samples(ctx, arch, last), alphabet->count, ckn_most_reads(alphabet->count),
        remedy);
}

static void find_parts(ckn_ctx *ctx, const ckn_window *window, const ckn_level *below,
                       ckn_level *level)
{
    const ckn_alphabet *alphabet = window->alphabet;
    const int letters = alphabet->count;
    const int n = ckn_arch_length(window->arch);
    const double reads = (double)level->layer.patch.size * level->taps;
    level->parts = CKN_NEW(ctx, int, ckn_count(ctx, reads * level->words));
    level->opposite = alphabet->opposite ? CKN_NEW(ctx, int, level->words) : NULL;

    int *part = level->parts;
    for (int word = 0; word < level->words && ckn_proceed(ctx); word++) {
        int spelled[CKN_MAX_READS] = {0};
        for (int i = level->reads - 1, rest = word; i >= 0; i--, rest /= letters)
            spelled[i] = rest % letters;
        for (int i = 0; level->opposite && i < level->reads; i++)
            level->opposite[word] =
                level->opposite[word] * letters + alphabet->opposite[spelled[i]];

        for (int p = 0; p < level->layer.patch.size; p++)
            for (int t = 0; t < level->taps; t++, part++)
                for (int i = 0; i < below->reads; i++)
                    *part = *part * letters +
                            spelled[index_of(level, sample_at(level, below, n, p, t, i))];
    }
}

static void find_orbits(ckn_ctx *ctx, ckn_window *window)
{
    const ckn_level *top = ckn_window_top(window);
    const int n = ckn_arch_length(window->arch);
    window->orbit_of = CKN_NEW(ctx, int, top->words);
    window->orbits = ckn_term_orbits_new(ctx, n, n / window->tail.length);
    window->steps = CKN_NEW(ctx, int, top->words);

    for (int word = 0; word < top->words && ckn_ok(ctx); word++) {
        const ckn_term term =
            ckn_term_of_word(word, window->alphabet->count, top->reads, top->positions);
        const ckn_term_place place = ckn_term_enter(ctx, &window->orbits, term);
        window->orbit_of[word] = place.orbit;
        window->steps[word] = place.steps;
    }
    window->members = ckn_groups_of(ctx, top->words, window->orbits.count, window->orbit_of);
}

/* The last features are sums of the window's terms, at each offset that the tail reads. */
static ckn_rank_bound bound_by_terms(ckn_ctx *ctx, const ckn_window *window, bool all_even)
{
    const ckn_tail *tail = &window->tail;
    const int words = ckn_window_top(window)->words;
    ckn_translate *translates = CKN_NEW(ctx, ckn_translate, (double)words * ckn_tail_offsets(tail));
    int count = 0;
    for (int offset = 0; translates && offset < tail->stride; offset++)
        for (int word = 0; tail->copies[offset] > 0 && word < words; word++) {
            const int o = window->orbit_of[word];
            const int sector = window->layout.sector_of[o];
            if (sector == 0 || !all_even)
                translates[count++] =
                    (ckn_translate){o, (window->steps[word] + offset) % tail->stride,
                                    window->orbits.lengths[o], sector};
        }
    return ckn_rank_bound_of(ctx, translates, count);
}

static void find_layout(ckn_ctx *ctx, ckn_window *window)
{
    find_orbits(ctx, window);
    int *sector_of = CKN_NEW(ctx, int, window->orbits.count);
    if (!sector_of)
        return;

    const int sectors = ckn_parity_sectors(window->alphabet, &window->orbits, sector_of);
    window->layout = (ckn_layout){.tail = &window->tail,
                                  .orbits = window->orbits.count,
                                  .lengths = window->orbits.lengths,
                                  .terms = &window->orbits,
                                  .reach_proven = true};
    ckn_layout_split(ctx, &window->layout, sectors, sector_of);
    if (!ckn_ok(ctx))
        return;

    window->layout.bounds[0] = bound_by_terms(ctx, window, ckn_is_even(window->arch));
    window->layout.bounds[1] =
        ckn_bound_by_channels(ctx, window->arch, &window->tail, window->alphabet, sectors);
}

const ckn_window *ckn_window_of(ckn_ctx *ctx, const ckn_arch *arch, const ckn_alphabet *alphabet,
                                ckn_gram_kind kind)
{
    if (ckn_gram_kind_check(ctx, arch, kind) && alphabet->count > CKN_MAX_BASIS)
        ckn_fail(ctx, CKN_ERR_LIMIT, "%d letters are too many for a window; use at most %d",
                 alphabet->count, CKN_MAX_BASIS);
    ckn_window *window = CKN_NEW(ctx, ckn_window, 1);
    const ckn_tail tail = ckn_reduced_tail_of(ctx, arch);
    if (!window || !ckn_ok(ctx))
        return NULL;

    *window = (ckn_window){.arch = arch, .alphabet = alphabet, .kind = kind, .tail = tail};
    const int fitting = find_levels(ctx, arch, tail.first, alphabet->count, window->levels);
    if (fitting <= tail.first)
        reject_window(ctx, arch, alphabet, tail.first);

    const ckn_level sample = single_sample(ckn_arch_length(arch), alphabet->count);
    for (int l = 0; l <= tail.first && ckn_ok(ctx); l++)
        find_parts(ctx, window, l > 0 ? &window->levels[l - 1] : &sample, &window->levels[l]);
    if (ckn_ok(ctx))
        find_layout(ctx, window);
    return ckn_ok(ctx) ? window : NULL;
}
