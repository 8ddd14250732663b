/* With M the window's kernel in the basis of terms, and T_k[orbit, a] = sqrt(m / length)
 * exp(-2 pi i k steps(a) / m) for each term a of the orbit, the Gram matrices are
 * c(k - k') T_k M T_k'^H. The factor c is the transform of the tail's copies, over its stride. */
#include "routes/window/blocks.h"
#include "base/linalg.h"
#include "blocks/moderate.h"
#include "kernel/cancellation.h"
#include "routes/window/word_kernel.h"

#include <math.h>

/* An asymmetry under this share of the kernel's own rounding is taken for rounding too. */
static const double SLIGHT_ASYMMETRY = 0.25;

typedef struct {
    ckn_blocks blocks;
    const ckn_window *window;
    ckn_mat terms; /* M */
    const double complex *roots;
    ckn_mat halves[CKN_PARITIES]; /* U with M = U U^T on a sector's words, for a stride */
    const int *reversed;          /* each word's image where the kernel is symmetric, or NULL */
} window_blocks;

static double complex phase_of(const window_blocks *w, int k, int word)
{
    return w->roots[(long)k * w->window->steps[word] % w->window->tail.length];
}

static double complex copies_transform(const window_blocks *w, int difference)
{
    const ckn_tail *tail = &w->window->tail;
    double complex sum = 0;
    for (int offset = 0; offset < tail->stride; offset++)
        sum += tail->copies[offset] * w->roots[ckn_wrap((long)difference * offset, tail->length)];
    return sum / tail->stride;
}

static ckn_cmat gram(ckn_ctx *ctx, const ckn_blocks *self, int k, int other, int sector)
{
    const window_blocks *w = (const window_blocks *)self;
    const ckn_window *window = w->window;
    const ckn_rows rows = ckn_block_rows(ctx, &self->layout, k, sector);
    const ckn_rows cols = ckn_block_rows(ctx, &self->layout, other, sector);
    const ckn_cmat block = ckn_cmat_new(ctx, rows.count, cols.count);
    double complex *right = CKN_NEW(ctx, double complex, w->terms.cols);
    if (!right)
        return (ckn_cmat){0};

    const double complex copies = copies_transform(w, k - other);
    for (int word = 0; word < w->terms.cols; word++)
        right[word] = conj(phase_of(w, other, word));

    for (int i = 0; i < rows.count; i++)
        for (int a = window->members.starts[rows.orbits[i]];
             a < window->members.starts[rows.orbits[i] + 1]; a++) {
            const double *entries = ckn_mat_row(w->terms, window->members.sorted[a]);
            const double complex left = copies * self->row_sizes[rows.orbits[i]] *
                                        phase_of(w, k, window->members.sorted[a]);
            for (int j = 0; j < cols.count; j++) {
                const int to = cols.orbits[j];
                double complex sum = 0;
                for (int b = window->members.starts[to]; b < window->members.starts[to + 1]; b++)
                    sum += entries[window->members.sorted[b]] * right[window->members.sorted[b]];
                CKN_AT(block, i, j) += left * (self->row_sizes[to] * sum);
            }
        }
    return block;
}

/* T_k U, once for each offset that the tail reads. Under a symmetric kernel the odd part of U is
 * multiplied by i, which keeps U U^H and makes each column its own conjugated image. */
static ckn_cmat factor(ckn_ctx *ctx, const ckn_blocks *self, int k, int sector)
{
    const window_blocks *w = (const window_blocks *)self;
    const ckn_window *window = w->window;
    const ckn_tail *tail = &window->tail;
    const ckn_mat half = w->halves[sector];
    const ckn_rows rows = ckn_block_rows(ctx, &self->layout, k, sector);
    const ckn_cmat once = ckn_cmat_new(ctx, rows.count, half.cols);
    for (int i = 0; i < once.rows; i++)
        for (int a = window->members.starts[rows.orbits[i]];
             a < window->members.starts[rows.orbits[i] + 1]; a++) {
            const int word = window->members.sorted[a];
            const double complex weight = self->row_sizes[rows.orbits[i]] * phase_of(w, k, word);
            const double *own = ckn_mat_row(half, word);
            const double *image = ckn_mat_row(half, w->reversed ? w->reversed[word] : word);
            for (int c = 0; c < once.cols; c++)
                CKN_AT(once, i, c) += weight * ckn_even_and_odd(own[c], image[c]);
        }

    const ckn_cmat all = ckn_cmat_new(ctx, once.rows, ckn_tail_offsets(tail) * once.cols);
    for (int offset = 0, column = 0; offset < tail->stride; offset++)
        if (tail->copies[offset] > 0) {
            const double complex phase = w->roots[(long)k * offset % tail->length];
            ckn_cmat_put(all, 0, column, sqrt(tail->copies[offset] / tail->stride) * phase, once);
            column += once.cols;
        }
    return all;
}

static ckn_mat half_of_sector(ckn_ctx *ctx, const window_blocks *w, int sector)
{
    const ckn_window *window = w->window;
    const ckn_scope scope = ckn_scope_begin(ctx);
    int *words = CKN_NEW(ctx, int, w->terms.rows);
    int count = 0;
    for (int o = 0; words && o < window->layout.orbits; o++)
        for (int a = window->members.starts[o]; a < window->members.starts[o + 1]; a++)
            if (window->layout.sector_of[o] == sector)
                words[count++] = window->members.sorted[a];

    const ckn_mat own = ckn_mat_new(ctx, count, count);
    for (int i = 0; i < own.rows; i++)
        for (int j = 0; j < own.cols; j++)
            CKN_AT(own, i, j) = CKN_AT(w->terms, words[i], words[j]);
    const ckn_eigen eigen = ckn_eigen_in_place(ctx, own);

    const ckn_mat half = ckn_mat_new(ctx, w->terms.rows, ckn_rank(eigen.values, DBL_EPSILON));
    for (int c = 0; c < half.cols; c++)
        for (int i = 0; i < count; i++)
            CKN_AT(half, words[i], c) = sqrt(eigen.values.data[c]) * CKN_AT(eigen.vectors, c, i);
    return ckn_scope_keep(ctx, scope, half);
}

/* The sum over k of |gain_k|^2 times the trace of its Gram matrix, through the autocorrelation of
 * the tail's filter. */
static void find_trace(ckn_ctx *ctx, window_blocks *w)
{
    const ckn_window *window = w->window;
    const ckn_tail *tail = &window->tail;
    const int m = tail->length;
    const ckn_tail_correlation correlation = ckn_tail_correlation_of(ctx, tail);
    if (!correlation.values)
        return;

    double sum = 0;
    double gross = 0; /* bounds the trace at every frequency */
    for (int o = 0; o < window->layout.orbits; o++)
        for (int i = window->members.starts[o]; i < window->members.starts[o + 1]; i++)
            for (int j = window->members.starts[o]; j < window->members.starts[o + 1]; j++) {
                const int a = window->members.sorted[i];
                const int b = window->members.sorted[j];
                const int length = window->layout.lengths[o];
                gross += fabs(CKN_AT(w->terms, a, b)) * m / length;
                for (int d = ckn_wrap(window->steps[a] - window->steps[b], length); d < m;
                     d += length)
                    sum += CKN_AT(w->terms, a, b) * correlation.values[d];
            }

    const double copies = creal(copies_transform(w, 0));
    ckn_blocks_set_trace(&w->blocks, sum * copies,
                         w->blocks.noise * correlation.values[0] +
                             gross * copies * correlation.error,
                         correlation.log_unit);
}

/* The noise of M: that of the layers, and half a rounding for each sample in the change of basis.
 */
static double error_of_terms(const window_blocks *w, const ckn_arch *arch, ckn_word_kernel kernel)
{
    const double roundings = ckn_sensitivity(arch, kernel.step_slope) * kernel.cancellation +
                             ckn_window_top(w->window)->reads / 2.0;
    return 2 * DBL_EPSILON * roundings * ckn_mat_norm(w->terms);
}

static double noise_of(const window_blocks *w, double error)
{
    const ckn_window *window = w->window;
    int members = 0;
    for (int o = 0; o < window->layout.orbits; o++)
        members = ckn_max(members, ckn_group_size(window->members, o));
    return error * members * creal(copies_transform(w, 0)) * sqrt(window->tail.stride);
}

/* Under the reflection u -> centre - u. False where that leaves the window. */
static bool reverse_words(const ckn_window *window, int centre, int *reversed)
{
    const ckn_level *top = ckn_window_top(window);
    const int letters = window->alphabet->count;
    int place_values[CKN_MAX_READS] = {0}; /* of each position's image, as a digit of a word */
    for (int i = 0; i < top->reads; i++) {
        const int image = ckn_wrap(centre - top->positions[i], window->orbits.n);
        for (int j = top->reads - 1, value = 1; j >= 0; j--, value *= letters)
            place_values[i] += top->positions[j] == image ? value : 0;
        if (place_values[i] == 0)
            return false;
    }

    for (int word = 0; word < top->words; word++) {
        reversed[word] = 0;
        for (int i = top->reads - 1, rest = word; i >= 0; i--, rest /= letters)
            reversed[word] += rest % letters * place_values[i];
    }
    return true;
}

/* Up to a distance in Frobenius's norm. */
static bool is_symmetric(ckn_mat terms, const int *reversed, double tolerance)
{
    double sum = 0;
    for (int a = 0; a < terms.rows && sqrt(sum) <= tolerance; a++)
        for (int b = 0; b < terms.cols; b++) {
            const double odd = (CKN_AT(terms, a, b) - CKN_AT(terms, reversed[a], reversed[b])) / 2;
            sum += odd * odd;
        }
    return sqrt(sum) <= tolerance;
}

/* Sets the images of the words and of the orbits, where reversing the signals leaves M as it is. */
static void find_reversal(ckn_ctx *ctx, window_blocks *w, double tolerance)
{
    const ckn_window *window = w->window;
    const ckn_level *top = ckn_window_top(window);
    int *reversed = CKN_NEW(ctx, int, top->words);
    for (int i = 0; reversed && !w->reversed && i < top->reads; i++)
        if (reverse_words(window, top->positions[0] + top->positions[i], reversed) &&
            is_symmetric(w->terms, reversed, tolerance))
            w->reversed = reversed;

    ckn_mirror_image *images =
        w->reversed ? CKN_NEW(ctx, ckn_mirror_image, window->layout.orbits) : NULL;
    for (int o = 0; images && o < window->layout.orbits; o++) {
        const int word = ckn_group_item(window->members, o, 0);
        const int other = window->orbit_of[w->reversed[word]];
        const int steps = window->steps[word] + window->steps[w->reversed[word]];
        images[o] = (ckn_mirror_image){other, other < o ? images[other].steps : steps};
    }
    w->blocks.images = images;
}

/* The power t of the one kernel that is not linear makes each sample a feature, and without a
 * stride no other frequency comes with it. */
static bool holds_samples(const ckn_window *window)
{
    return window->tail.first == 0 && window->tail.stride == 1 &&
           ckn_kappa_coefficient(window->arch->layers[0].kernel, 1) > 0;
}

static const ckn_blocks *moderated(ckn_ctx *ctx, const ckn_blocks *self);

static const ckn_blocks *blocks_for(ckn_ctx *ctx, const ckn_window *window, const ckn_arch *arch,
                                    const ckn_alphabet *alphabet)
{
    const int m = window->tail.length;
    window_blocks *w = CKN_NEW(ctx, window_blocks, 1);
    double complex *roots = CKN_NEW(ctx, double complex, m);
    double *row_sizes = CKN_NEW(ctx, double, window->layout.orbits);
    if (!row_sizes)
        return NULL;
    const ckn_word_kernel kernel = ckn_word_kernel_of(ctx, window, arch, alphabet->letters);
    const ckn_mat analysis = ckn_analysis_matrix(ctx, alphabet);
    if (!ckn_ok(ctx))
        return NULL;

    const int reads = ckn_window_top(window)->reads;
    for (int word = 0; word < kernel.matrix.rows; word++)
        ckn_transform_words(analysis, reads, ckn_mat_row(kernel.matrix, word), 1);
    ckn_transform_words(analysis, reads, kernel.matrix.data, kernel.matrix.cols);
    for (int k = 0; k < m; k++)
        roots[k] = ckn_root(-k, m);
    for (int o = 0; o < window->layout.orbits; o++)
        row_sizes[o] = sqrt((double)m / window->layout.lengths[o]);

    *w = (window_blocks){.blocks = {.layout = window->layout,
                                    .log_unit = kernel.log_unit,
                                    .row_sizes = row_sizes,
                                    .holds_samples = holds_samples(window),
                                    .gram = gram,
                                    .moderated = moderated},
                         .window = window,
                         .terms = kernel.matrix,
                         .roots = roots};
    const double error = error_of_terms(w, arch, kernel);
    w->blocks.noise = noise_of(w, error);
    find_reversal(ctx, w, SLIGHT_ASYMMETRY * error);
    find_trace(ctx, w);
    for (int sector = 0; window->tail.stride > 1 && sector < window->layout.sectors; sector++) {
        w->halves[sector] = half_of_sector(ctx, w, sector);
        w->blocks.factor = factor;
    }
    return ckn_ok(ctx) ? &w->blocks : NULL;
}

const ckn_blocks *ckn_window_blocks(ckn_ctx *ctx, const ckn_window *window)
{
    return window ? blocks_for(ctx, window, window->arch, window->alphabet) : NULL;
}

static const ckn_blocks *moderated(ckn_ctx *ctx, const ckn_blocks *self)
{
    const ckn_window *window = ((const window_blocks *)self)->window;
    const ckn_arch *arch = ckn_moderate_arch(ctx, window->arch, &window->tail);
    const ckn_alphabet *alphabet = ckn_moderate_alphabet(ctx, window->alphabet);
    if (arch == window->arch && alphabet == window->alphabet)
        return self;
    return blocks_for(ctx, window, arch, alphabet);
}

typedef struct {
    ckn_ball_blocks blocks;
    const ckn_window *window;
    arb_srcptr terms;
    acb_srcptr roots;
    arb_ptr row_sizes;
    acb_ptr copies; /* c at each multiple of the number of outputs */
} ball_window_blocks;

static void ball_entry(acb_t out, const ckn_ball_blocks *self, ckn_row_id row, ckn_row_id other)
{
    const ball_window_blocks *w = (const ball_window_blocks *)self;
    const ckn_window *window = w->window;
    const slong bits = self->precision.bits;
    const slong words = ckn_window_top(window)->words;
    const int m = window->tail.length;

    acb_zero(out);
    for (int i = window->members.starts[row.orbit]; i < window->members.starts[row.orbit + 1]; i++)
        for (int j = window->members.starts[other.orbit];
             j < window->members.starts[other.orbit + 1]; j++) {
            const int a = window->members.sorted[i];
            const int b = window->members.sorted[j];
            const long turns = (long)row.k * window->steps[a] - (long)other.k * window->steps[b];
            acb_addmul_arb(out, w->roots + ckn_wrap(turns, m), w->terms + a * words + b, bits);
        }

    acb_mul_arb(out, out, w->row_sizes + row.orbit, bits);
    acb_mul_arb(out, out, w->row_sizes + other.orbit, bits);
    acb_mul(out, out, w->copies + ckn_wrap(row.k - other.k, m) / ckn_tail_outputs(&window->tail),
            bits);
}

arb_ptr ckn_ball_term_kernel(ckn_ctx *ctx, const ckn_window *window, ckn_precision precision)
{
    const ckn_level *top = ckn_window_top(window);
    const int letters = window->alphabet->count;
    ckn_spend(ctx, precision, (double)top->words * top->words * top->reads * (letters + 1));
    arb_ptr terms = ckn_ball_word_kernel(ctx, window, precision);
    arb_srcptr analysis = ckn_analysis_balls(ctx, window->alphabet, precision.bits);

    for (slong word = 0; word < top->words && ckn_ok(ctx); word++) {
        ckn_transform_word_balls(ctx, analysis, letters, top->reads, terms + word * top->words, 1,
                                 precision.bits);
        ckn_progress(ctx, "precise terms", (double)word / (2 * top->words));
    }
    ckn_transform_word_balls(ctx, analysis, letters, top->reads, terms, top->words, precision.bits);
    ckn_progress(ctx, "precise terms", 1);
    return terms;
}

const ckn_ball_blocks *ckn_ball_window_blocks(ckn_ctx *ctx, const ckn_window *window,
                                              ckn_precision precision)
{
    const ckn_tail *tail = &window->tail;
    const slong bits = precision.bits;
    const double members = (double)ckn_window_top(window)->words / window->layout.orbits;
    ball_window_blocks *w = CKN_NEW(ctx, ball_window_blocks, 1);
    if (!w)
        return NULL;

    w->window = window;
    w->terms = ckn_ball_term_kernel(ctx, window, precision);
    w->roots = ckn_ball_roots(ctx, tail->length, precision);
    w->row_sizes = ckn_balls(ctx, window->layout.orbits, bits);
    w->copies = ckn_complex_balls(ctx, tail->stride, bits);
    w->blocks = (ckn_ball_blocks){.layout = window->layout,
                                  .precision = precision,
                                  .gains = ckn_tail_ball_gains(ctx, window->arch, tail, precision),
                                  .entry = ball_entry,
                                  .entry_cost = 2 * members * members + CKN_COST_COMPLEX};
    if (!ckn_ok(ctx))
        return NULL;

    for (int o = 0; o < window->layout.orbits; o++)
        arb_sqrt_ui(w->row_sizes + o, (ulong)(tail->length / window->layout.lengths[o]), bits);
    for (int offset = 0; offset < tail->stride; offset++) {
        acb_set_d(w->copies + offset, tail->copies[offset]);
        acb_div_si(w->copies + offset, w->copies + offset, tail->stride, bits);
    }
    ckn_ball_dft_rows(ctx, w->copies, 1, tail->stride, precision);
    return ckn_ok(ctx) ? &w->blocks : NULL;
}
