/* The kernel's recursion on words. A level's inner products are D = sum_p S_p K S_p^T, where K is
 * the kernel of the level below and S_p pools the words that the patch entry p reads. So an entry
 * takes one evaluation of the patch kernel, however deep the layer. */
#include "routes/window/word_kernel.h"
#include "base/parallel.h"
#include "kernel/ball_kernel.h"
#include "kernel/cancellation.h"
#include "operator/ball_filter.h"

#include <math.h>

enum { WORDS_A_PIECE = 32 };
/* The kernel's table, and beside it that of the tangent kernel. */
enum { KERNEL, TANGENT, TABLES };

static int piece_count(const ckn_level *level)
{
    return (level->words - 1) / WORDS_A_PIECE + 1;
}

static const int *parts_of(const ckn_level *level, int word, int p)
{
    return level->parts + (word * level->layer.patch.size + p) * level->taps;
}

/* K(a, b) = K(b, a) = K(-a, -b). One pair stands for all of these, and lists their places. */
static int images_of(const ckn_level *level, int a, int b, int places[4])
{
    const int minus_a = level->opposite ? level->opposite[a] : a;
    const int minus_b = level->opposite ? level->opposite[b] : b;
    if (minus_a < a || ckn_min(b, minus_b) < a)
        return 0;

    places[0] = a * level->words + b;
    places[1] = b * level->words + a;
    places[2] = minus_a * level->words + minus_b;
    places[3] = minus_b * level->words + minus_a;
    return level->opposite ? 4 : 2;
}

static bool stands_for_its_row(const ckn_level *level, int word)
{
    return !level->opposite || level->opposite[word] >= word;
}

typedef struct {
    ckn_job job;
    const ckn_level *level;
    const ckn_kernel *kernel;
    int tables;
    bool is_first;
    ckn_mat letters;
    double *taps, *norms;
    double *step_slopes; /* the steepest in each row */
    ckn_mat below[TABLES], out[TABLES];
} float64_level;

static double pooled_entry(const float64_level *r, ckn_mat rows, int b)
{
    double sum = 0;
    for (int p = 0; p < rows.rows; p++) {
        const int *parts = parts_of(r->level, b, p);
        for (int t = 0; t < r->level->taps; t++)
            sum += r->taps[t] * CKN_AT(rows, p, parts[t]);
    }
    return sum;
}

/* Whether the samples of b are those of a times a factor with this sign, to rounding. */
static bool are_proportional(ckn_mat letters, int reads, int a, int b, double sign)
{
    double x[CKN_MAX_READS];
    double y[CKN_MAX_READS];
    for (int i = 0; i < reads; i++, a /= letters.cols, b /= letters.cols) {
        x[i] = letters.data[a % letters.cols];
        y[i] = letters.data[b % letters.cols];
    }

    const double factor = copysign(sqrt(ckn_dot(y, y, reads) / ckn_dot(x, x, reads)), sign);
    bool proportional = true;
    for (int i = 0; i < reads; i++)
        proportional &= fabs(y[i] - factor * x[i]) <= CKN_PARALLEL * fabs(y[i]);
    return proportional;
}

/* Proportional words have parallel features, where the step kernel is exact. Above the first layer
 * no two features are opposite, unless negative taps make them so. */
static double step_slope(const float64_level *r, int a, int b, double dot)
{
    const double sizes = r->norms[a] * r->norms[b];
    const double gap = sizes > 0 ? 1 - fabs(dot) / sizes : 1;
    const bool exact = gap < CKN_PARALLEL / 2 && (dot > 0 || r->is_first) &&
                       are_proportional(r->letters, r->level->reads, a, b, dot);
    return exact ? 0 : ckn_step_slope(gap);
}

static void fill_float64_row(ckn_ctx *ctx, const float64_level *r, int a)
{
    const ckn_level *level = r->level;
    ckn_mat rows[TABLES] = {0}; /* row a of each S_p K */
    for (int table = 0; table < r->tables; table++) {
        rows[table] = ckn_mat_new(ctx, level->layer.patch.size, r->below[table].cols);
        for (int p = 0; p < rows[table].rows; p++)
            for (int t = 0; t < level->taps; t++)
                ckn_mat_add(ctx, ckn_mat_rows(rows[table], p, 1), r->taps[t],
                            ckn_mat_rows(r->below[table], parts_of(level, a, p)[t], 1));
    }

    for (int b = a; b < level->words && ckn_ok(ctx); b++) {
        int places[4];
        const int images = images_of(level, a, b, places);
        if (images == 0)
            continue;

        const double dot = pooled_entry(r, rows[KERNEL], b);
        double values[TABLES] = {ckn_kernel_value(r->kernel, dot, r->norms[a], r->norms[b])};
        if (r->tables > TANGENT) {
            values[TANGENT] = values[KERNEL] + pooled_entry(r, rows[TANGENT], b) *
                                                   ckn_step_kernel(dot, r->norms[a], r->norms[b]);
            r->step_slopes[a] = fmax(r->step_slopes[a], step_slope(r, a, b, dot));
        }
        for (int table = 0; table < r->tables; table++)
            for (int i = 0; i < images; i++)
                r->out[table].data[places[i]] = values[table];
    }
}

static void fill_float64_rows(ckn_ctx *ctx, const ckn_job *self, int piece)
{
    const float64_level *r = (const float64_level *)self;
    for (int a = piece; a < r->level->words; a += self->pieces)
        if (stands_for_its_row(r->level, a))
            fill_float64_row(ctx, r, a);
}

/* Sets the norms, and scales them and the taps so that the largest norm is 1. */
static void find_norms(const float64_level *r, ckn_word_kernel *result)
{
    const ckn_level *level = r->level;
    const ckn_mat below = r->below[KERNEL];
    ckn_patch_sizes sizes = {0};
    for (int a = 0; a < level->words; a++) {
        double net = 0;
        double gross = 0;
        for (int p = 0; p < level->layer.patch.size; p++) {
            const int *parts = parts_of(level, a, p);
            double aligned = 0;
            for (int t = 0; t < level->taps; t++) {
                aligned += fabs(r->taps[t]) * sqrt(fabs(CKN_AT(below, parts[t], parts[t])));
                for (int s = 0; s < level->taps; s++)
                    net += r->taps[t] * r->taps[s] * CKN_AT(below, parts[t], parts[s]);
            }
            gross += aligned * aligned;
        }
        ckn_patch_sizes_add(&sizes, net, gross);
        r->norms[a] = sqrt(fmax(0, net));
    }

    const double largest = ckn_mat_max((ckn_mat){1, level->words, r->norms});
    const double unit = largest > 0 ? largest : 1;
    for (int a = 0; a < level->words; a++)
        r->norms[a] /= unit;
    for (int t = 0; t < level->taps; t++)
        r->taps[t] /= unit;
    result->log_unit = ckn_kernel_homogeneity(r->kernel) * (result->log_unit + 2 * log(unit));
    result->cancellation *= ckn_patch_sizes_loss(sizes, r->kernel);
}

static double *float64_taps(ckn_ctx *ctx, const ckn_level *level, ckn_layer below)
{
    const ckn_mat values = ckn_filter_values(ctx, below.pool, below.length);
    double *taps = CKN_NEW(ctx, double, level->taps);
    for (int t = 0; taps && t < level->taps; t++)
        taps[t] = values.data[ckn_wrap(level->tap_offsets[t], values.cols)];
    return taps;
}

ckn_word_kernel ckn_word_kernel_of(ckn_ctx *ctx, const ckn_window *window, const ckn_arch *arch,
                                   ckn_mat letters)
{
    const ckn_scope scope = ckn_scope_begin(ctx);
    const double unit = ckn_mat_max(letters);
    const ckn_mat column = ckn_mat_as_column(ckn_mat_copy(ctx, letters));
    for (int i = 0; column.data && i < column.rows; i++)
        column.data[i] /= unit;
    const ckn_mat products = ckn_mat_kronecker(ctx, column, ckn_mat_as_row(column));

    ckn_word_kernel result = {.log_unit = 2 * log(unit), .cancellation = 1};
    float64_level r = {.tables = window->kind == CKN_GRAM_TANGENT ? TABLES : 1,
                       .letters = ckn_mat_as_row(column),
                       .out = {products, products}};
    for (int l = 0; l <= window->tail.first && ckn_ok(ctx); l++) {
        r.level = &window->levels[l];
        r.job =
            (ckn_job){.name = "window", .pieces = piece_count(r.level), .run = fill_float64_rows};
        r.kernel = arch->layers[l].kernel;
        r.taps = float64_taps(ctx, r.level, l > 0 ? arch->layers[l - 1] : window->sample.layer);
        r.is_first = l == 0;
        r.norms = CKN_NEW(ctx, double, r.level->words);
        r.step_slopes = CKN_NEW(ctx, double, r.level->words);
        for (int table = 0; table < r.tables; table++) {
            r.below[table] = r.out[table];
            r.out[table] = ckn_mat_new(ctx, r.level->words, r.level->words);
        }
        if (ckn_ok(ctx))
            find_norms(&r, &result);
        ckn_parallel(ctx, &r.job);
        if (ckn_ok(ctx))
            result.step_slope += ckn_mat_max((ckn_mat){1, r.level->words, r.step_slopes});
    }
    result.matrix = ckn_scope_keep(ctx, scope, r.out[r.tables - 1]);
    return result;
}

typedef struct {
    ckn_job job;
    const ckn_level *level;
    ckn_ball_kernel kernel;
    int tables;
    arb_ptr taps, norms;
    arb_ptr below[TABLES], out[TABLES];
} ball_level;

/* Row a of each S_p K. */
static arb_srcptr pooled_rows(ckn_ctx *ctx, const ball_level *r, int table, int a)
{
    const ckn_level *level = r->level;
    const slong size = level->below->words;
    arb_ptr rows =
        ckn_balls(ctx, (double)level->layer.patch.size * level->below->words, r->kernel.bits);
    for (int p = 0; rows && p < level->layer.patch.size; p++)
        for (int t = 0; t < level->taps; t++)
            _arb_vec_scalar_addmul(rows + p * size,
                                   r->below[table] + parts_of(level, a, p)[t] * size, size,
                                   r->taps + t, r->kernel.bits);
    return rows;
}

/* `gathered` borrows the balls, so that one dot product can sum them. */
static void pooled_ball(arb_t sum, const ball_level *r, arb_srcptr rows, int b, arb_ptr gathered)
{
    const ckn_level *level = r->level;
    arb_zero(sum);
    for (int p = 0; p < level->layer.patch.size; p++) {
        for (int t = 0; t < level->taps; t++)
            gathered[t] = rows[(slong)p * level->below->words + parts_of(level, b, p)[t]];
        arb_dot(sum, sum, 0, gathered, 1, r->taps, 1, level->taps, r->kernel.bits);
    }
}

static void fill_ball_row(ckn_ctx *ctx, const ball_level *r, int a)
{
    enum { SIZES = TABLES, STEP, SCRATCH };
    const slong bits = r->kernel.bits;
    arb_srcptr rows[TABLES] = {0};
    for (int table = 0; table < r->tables; table++)
        rows[table] = pooled_rows(ctx, r, table, a);
    arb_ptr gathered = CKN_NEW(ctx, arb_struct, r->level->taps);
    arb_ptr values = ckn_balls(ctx, SCRATCH, bits);

    for (int b = a; values && b < r->level->words; b++) {
        int places[4];
        const int images = images_of(r->level, a, b, places);
        if (images == 0)
            continue;

        pooled_ball(values + KERNEL, r, rows[KERNEL], b, gathered);
        arb_mul(values + SIZES, r->norms + a, r->norms + b, bits);
        ckn_ball_kernel_map(&r->kernel, values + KERNEL, values + SIZES, a == b, values + STEP);
        if (r->tables > TANGENT) {
            pooled_ball(values + TANGENT, r, rows[TANGENT], b, gathered);
            arb_mul(values + TANGENT, values + TANGENT, values + STEP, bits);
            arb_add(values + TANGENT, values + TANGENT, values + KERNEL, bits);
        }
        for (int table = 0; table < r->tables; table++)
            for (int i = 0; i < images; i++)
                arb_set(r->out[table] + places[i], values + table);
    }
}

static void fill_ball_rows(ckn_ctx *ctx, const ckn_job *self, int piece)
{
    const ball_level *r = (const ball_level *)self;
    for (int a = piece; a < r->level->words; a += self->pieces) {
        const ckn_scope scope = ckn_scope_begin(ctx);
        if (stands_for_its_row(r->level, a))
            fill_ball_row(ctx, r, a);
        ckn_scope_end(ctx, scope);
    }
}

static arb_ptr ball_norms(ckn_ctx *ctx, const ball_level *r)
{
    const ckn_level *level = r->level;
    const slong bits = r->kernel.bits;
    arb_ptr norms = ckn_balls(ctx, level->words + 1, bits);
    for (int a = 0; norms && a < level->words; a++) {
        arb_ptr inner = norms + level->words;
        for (int p = 0; p < level->layer.patch.size; p++)
            for (int t = 0; t < level->taps; t++) {
                const int *parts = parts_of(level, a, p);
                arb_zero(inner);
                for (int s = 0; s < level->taps; s++)
                    arb_addmul(inner, r->taps + s,
                               r->below[KERNEL] + parts[t] * level->below->words + parts[s], bits);
                arb_addmul(norms + a, r->taps + t, inner, bits);
            }
        arb_sqrtpos(norms + a, norms + a, bits);
    }
    return norms;
}

static arb_ptr ball_taps(ckn_ctx *ctx, const ckn_level *level, ckn_precision precision)
{
    const ckn_layer below = level->below->layer;
    const int first = ckn_filter_support(below.pool, below.length).first;
    arb_srcptr all = ckn_ball_taps(ctx, below.pool, below.length, precision);
    arb_ptr taps = ckn_balls(ctx, level->taps, precision.bits);
    for (int t = 0; taps && t < level->taps; t++)
        arb_set(taps + t, all + level->tap_offsets[t] - first);
    return taps;
}

static double multiplications(const ckn_window *window, int tables)
{
    double count = 0;
    for (int l = 0; l <= window->tail.first; l++) {
        const ckn_level *level = &window->levels[l];
        const double rows = level->words / (level->opposite ? 2.0 : 1);
        const double pooling = (double)tables * level->layer.patch.size * level->taps;
        count +=
            rows * level->below->words * pooling +
            rows * level->words / 2 * (pooling / 2 + 2 + ckn_ball_kernel_cost(level->layer.kernel));
    }
    return count;
}

arb_ptr ckn_ball_word_kernel(ckn_ctx *ctx, const ckn_window *window, ckn_precision precision)
{
    const slong bits = precision.bits;
    const int letters = window->alphabet->count;
    ball_level r = {.tables = window->kind == CKN_GRAM_TANGENT ? TABLES : 1};
    ckn_spend(ctx, precision, multiplications(window, r.tables));

    arb_srcptr values = ckn_letter_balls(ctx, window->alphabet, bits);
    r.out[KERNEL] = r.out[TANGENT] = ckn_balls(ctx, letters * letters, bits);
    for (int i = 0; r.out[KERNEL] && i < letters * letters; i++)
        arb_mul(r.out[KERNEL] + i, values + i / letters, values + i % letters, bits);

    for (int l = 0; l <= window->tail.first && ckn_ok(ctx); l++) {
        r.level = &window->levels[l];
        r.job = (ckn_job){
            .name = "precise window", .pieces = piece_count(r.level), .run = fill_ball_rows};
        r.kernel = ckn_ball_kernel_of(ctx, r.level->layer.kernel, bits);
        r.taps = ball_taps(ctx, r.level, precision);
        for (int table = 0; table < r.tables; table++) {
            r.below[table] = r.out[table];
            r.out[table] = ckn_balls(ctx, (double)r.level->words * r.level->words, bits);
        }
        r.norms = ball_norms(ctx, &r);
        ckn_parallel(ctx, &r.job);
    }
    return ckn_ok(ctx) ? r.out[r.tables - 1] : NULL;
}
