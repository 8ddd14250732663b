#include "routes/window/window.h"
#include "blocks/rank.h"
#include "kernel/plain.h"

#include <math.h>

static void find_taps(ckn_ctx *ctx, ckn_level *level)
{
    const ckn_layer below = level->below->layer;
    const ckn_taps support = ckn_filter_support(below.pool, below.length);
    level->tap_offsets = CKN_NEW(ctx, int, support.count);
    for (int i = 0; level->tap_offsets && i < support.count; i++)
        if (!ckn_is_zero_tap(below.pool, below.length, i))
            level->tap_offsets[level->taps++] = support.first + i;
}

/* The sample at which a patch entry reads the level below through a tap. */
static int shift_of(const ckn_level *level, int n, int p, int t)
{
    const long patch = (long)level->layer.patch.offsets[p] * (n / level->layer.length);
    const long tap = (long)level->tap_offsets[t] * (n / level->below->layer.length);
    return ckn_wrap(patch - tap, n);
}

/* It stops at `most` of them. */
static void find_positions(ckn_ctx *ctx, ckn_level *level, int n, int most)
{
    level->positions = CKN_NEW(ctx, int, most);
    level->indices = CKN_NEW(ctx, int, n);
    bool *met = CKN_NEW(ctx, bool, n); /* for each shift */
    for (int p = 0; p < level->layer.patch.size; p++)
        for (int t = 0; t < level->taps && level->reads < most && ckn_proceed(ctx); t++) {
            const int shift = shift_of(level, n, p, t);
            for (int i = 0; !met[shift] && i < level->below->reads && level->reads < most; i++) {
                const int position = (shift + level->below->positions[i]) % n;
                if (level->indices[position] == 0) {
                    level->positions[level->reads++] = position;
                    level->indices[position] = level->reads;
                }
            }
            met[shift] = true;
        }
}

/* Returns the number of samples that the last non-linear layer sees, or `most` if that is less. */
static int find_levels(ckn_ctx *ctx, ckn_window *window, int most)
{
    const int n = ckn_arch_length(window->arch);
    window->sample = (ckn_level){.layer = {.length = n, .pool = ckn_filter_parse(ctx, "dirac")},
                                 .reads = 1,
                                 .words = window->alphabet->count,
                                 .positions = CKN_NEW(ctx, int, 1)};
    const ckn_level *top = &window->sample;
    for (int l = 0; ckn_ok(ctx) && l <= ckn_tail_first(window->arch); l++) {
        window->levels[l] = (ckn_level){.layer = window->arch->layers[l], .below = top};
        find_taps(ctx, &window->levels[l]);
        find_positions(ctx, &window->levels[l], n, most);
        top = &window->levels[l];
    }
    return top->reads;
}

int ckn_window_reads(ckn_ctx *ctx, const ckn_arch *arch, const ckn_alphabet *alphabet)
{
    const ckn_scope scope = ckn_scope_begin(ctx);
    const int reads = find_levels(ctx, &(ckn_window){.arch = arch, .alphabet = alphabet},
                                  ckn_most_reads(alphabet->count) + 1);
    ckn_scope_end(ctx, scope);
    return reads;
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

static void reject_window(ckn_ctx *ctx, ckn_window *window)
{
    const ckn_alphabet *alphabet = window->alphabet;
    const int last = window->tail.first;
    const int samples = find_levels(ctx, window, ckn_arch_length(window->arch));
    const int radius = fitting_radius(ctx, window->arch, alphabet, last);
    const char *remedy =
        radius > 0 ? ckn_format(ctx, "cutting each inner Gaussian, as in gauss:SIGMA:%d,", radius)
                   : "narrowing the patches, filters or strides up to that layer";
    ckn_fail(
        ctx, CKN_ERR_LIMIT,
        "the window of layer %d is too wide: it has %d samples, and with %d letters the limit is "
        "%d; %s would make it fit, but changes the kernel and can change the verdict",
        last + 1, samples, alphabet->count, ckn_most_reads(alphabet->count), remedy);
}

static void find_parts(ckn_ctx *ctx, const ckn_window *window, ckn_level *level)
{
    const ckn_alphabet *alphabet = window->alphabet;
    const int letters = alphabet->count;
    const int n = ckn_arch_length(window->arch);
    const double reads = (double)level->layer.patch.size * level->taps;
    level->words = (int)pow(letters, level->reads);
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
                for (int i = 0; i < level->below->reads; i++) {
                    const int position =
                        (shift_of(level, n, p, t) + level->below->positions[i]) % n;
                    *part = *part * letters + spelled[level->indices[position] - 1];
                }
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
    const int most = ckn_most_reads(alphabet->count);
    if (find_levels(ctx, window, most + 1) > most)
        reject_window(ctx, window);

    for (int l = 0; l <= tail.first && ckn_ok(ctx); l++)
        find_parts(ctx, window, &window->levels[l]);
    if (ckn_ok(ctx))
        find_layout(ctx, window);
    return ckn_ok(ctx) ? window : NULL;
}
