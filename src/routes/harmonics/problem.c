#include "routes/harmonics/problem.h"
#include "kernel/ball_kernel.h"
#include "routes/harmonics/exact.h"

#include <float.h>

/* The solver treats the rows as coupled, at the cost of their cube for each frequency. */
static const double MOST_WORK = 1e9;
/* The rounding of a product and its sum, or of a factor, in units of the last place. */
enum { ROUNDINGS = 4 };

typedef struct {
    ckn_problem problem;
    const ckn_patch_sum *sum;
    const ckn_expansion *expansion;
    int first, last;

    ckn_tail tail;
    ckn_layout layout;
    int *degrees; /* of each row */
    ckn_target_shape shape;
    ckn_solution *solution;
} harmonic;

static int rows_of_degree(const ckn_expansion *e, int l)
{
    return l == 1 ? 1 : e->coefficients[l].rows;
}

typedef struct {
    ckn_blocks blocks;
    const harmonic *h;
    const double *scales; /* of each row, the root of its eigenvalue */
} harmonic_blocks;

/* A row has a column of its own, but for the linear one, which has one for each sample of the
 * patch. Those come first. */
static ckn_cmat factor(ckn_ctx *ctx, const ckn_blocks *self, int k, int sector)
{
    const harmonic_blocks *b = (const harmonic_blocks *)self;
    const ckn_patch patch = b->h->sum->patch;
    const ckn_rows rows = ckn_block_rows(ctx, &self->layout, k, sector);
    const ckn_cmat c = ckn_cmat_new(ctx, rows.count, patch.size + rows.count);
    for (int i = 0; i < c.rows; i++) {
        const double scale = b->scales[rows.orbits[i]] / sqrt(b->h->tail.stride);
        const bool linear = b->h->degrees[rows.orbits[i]] == 1;
        CKN_AT(c, i, patch.size + i) = linear ? 0 : scale;
        for (int v = 0; linear && v < patch.size; v++)
            CKN_AT(c, i, v) = scale * ckn_root(-(long)k * patch.offsets[v], b->h->sum->n);
    }
    return c;
}

/* With every eigenvalue 1, none hides a rank. */
static const ckn_blocks *moderated(ckn_ctx *ctx, const ckn_blocks *self)
{
    harmonic_blocks *b = CKN_NEW(ctx, harmonic_blocks, 1);
    double *ones = CKN_NEW(ctx, double, self->layout.orbits);
    if (!b || !ones)
        return NULL;

    for (int row = 0; row < self->layout.orbits; row++)
        ones[row] = 1;
    *b = *(const harmonic_blocks *)self;
    b->scales = ones;
    return &b->blocks;
}

static const ckn_blocks *blocks_of(ckn_ctx *ctx, const harmonic *h, arb_srcptr eigenvalues)
{
    const int rows = h->layout.orbits;
    harmonic_blocks *b = CKN_NEW(ctx, harmonic_blocks, 1);
    double *scales = CKN_NEW(ctx, double, rows);
    if (!b || !scales)
        return NULL;

    double log_unit = CKN_LOG_ZERO;
    for (int row = 0; row < rows; row++)
        log_unit = fmax(log_unit, ckn_ball_log(eigenvalues + h->degrees[row]));
    log_unit = isfinite(log_unit) ? log_unit : 0;
    for (int row = 0; row < rows; row++)
        scales[row] = exp((ckn_ball_log(eigenvalues + h->degrees[row]) - log_unit) / 2);

    const double noise =
        (2 * ROUNDINGS + fabs(log_unit)) * DBL_EPSILON * sqrt(rows + h->sum->patch.size);
    *b = (harmonic_blocks){{.layout = h->layout,
                            .log_unit = log_unit,
                            .log_trace = NAN,
                            .noise = noise,
                            .factor = factor,
                            .moderated = moderated},
                           h,
                           scales};
    return &b->blocks;
}

typedef struct {
    ckn_ball_blocks blocks;
    const harmonic *h;
    arb_srcptr eigenvalues; /* of each degree, over the stride */
    acb_srcptr overlaps;    /* of the linear row between two aliases, by their difference */
} harmonic_ball_blocks;

static void ball_entry(acb_t out, const ckn_ball_blocks *self, ckn_row_id row, ckn_row_id other)
{
    const harmonic_ball_blocks *b = (const harmonic_ball_blocks *)self;
    const int l = b->h->degrees[row.orbit];
    const int apart = ckn_wrap(row.k - other.k, b->h->tail.length) / ckn_tail_outputs(&b->h->tail);
    if (row.orbit != other.orbit)
        acb_zero(out);
    else if (l == 1)
        acb_mul_arb(out, b->overlaps + apart, b->eigenvalues + l, self->precision.bits);
    else
        acb_set_arb(out, b->eigenvalues + l);
}

static arb_ptr eigenvalues_of(ckn_ctx *ctx, const harmonic *h, slong bits)
{
    return ckn_ball_kernel_spectrum(ctx, h->sum->arch->layers[0].kernel, h->sum->patch.size,
                                    h->first, h->last, bits);
}

static const ckn_ball_blocks *ball_blocks(ckn_ctx *ctx, const ckn_problem *self,
                                          ckn_precision precision)
{
    const harmonic *h = (const harmonic *)self;
    const ckn_patch patch = h->sum->patch;
    const int stride = h->tail.stride;
    const slong bits = precision.bits;
    ckn_spend(ctx, precision, 4.0 * CKN_COST_FUNCTION * (h->last - h->first + 1));
    arb_ptr eigenvalues = eigenvalues_of(ctx, h, bits);
    acb_srcptr gains = ckn_tail_ball_gains(ctx, self->arch, &h->tail, precision);
    acb_srcptr roots = ckn_ball_roots(ctx, stride, precision);
    acb_ptr overlaps = ckn_complex_balls(ctx, stride, bits);
    harmonic_ball_blocks *b = CKN_NEW(ctx, harmonic_ball_blocks, 1);
    if (!b || !ckn_ok(ctx))
        return NULL;

    for (int l = h->first; l <= h->last; l++)
        arb_div_si(eigenvalues + l, eigenvalues + l, stride, bits);
    for (int t = 0; t < stride; t++)
        for (int v = 0; v < patch.size; v++)
            acb_add(overlaps + t, overlaps + t,
                    roots + ckn_wrap((long)t * patch.offsets[v], stride), bits);

    *b = (harmonic_ball_blocks){{.layout = h->layout,
                                 .precision = precision,
                                 .gains = gains,
                                 .entry = ball_entry,
                                 .entry_cost = 1},
                                h,
                                eigenvalues,
                                overlaps};
    return &b->blocks;
}

/* Where a part's coefficient on the i-th harmonic of a degree goes among that degree's rows, at the
 * part's first position. A slope goes to the position of its sample. */
typedef struct {
    int row, position, repeats;
} destination;

static destination destination_of(const harmonic *h, const ckn_patch_part *part, int l, int i)
{
    return (destination){.row = l == 1 ? 0 : i,
                         .position = l == 1 ? part->positions[i] : part->first,
                         .repeats = ckn_min(part->repeats, h->shape.frequencies)};
}

/* The square of what a degree's sums are multiplied by, as a fraction, so that the transform is
 * unitary. A linear function with the slopes v has the mean square |v|^2 / k on the sphere. */
typedef struct {
    slong above, below;
} fraction;

static fraction squared_scale(const harmonic *h, int l)
{
    const slong frequencies = h->shape.frequencies;
    return (fraction){h->sum->n / frequencies, frequencies * (l == 1 ? h->sum->patch.size : 1)};
}

/* Sets a degree's rows, still over the positions. Returns a bound on the norm of their errors. */
static double add_up_degree(ckn_ctx *ctx, const harmonic *h, int l, ckn_cmat rows)
{
    const ckn_mat c = h->expansion->coefficients[l];
    const ckn_scope scope = ckn_scope_begin(ctx);
    long double *sums = CKN_NEW(ctx, long double, (double)rows.rows *rows.cols + 1);
    double error = 0;
    for (int p = 0; sums && p < h->sum->count; p++) {
        const ckn_patch_part *part = &h->sum->parts[p];
        const double weight = ckn_patch_part_weights_norm(part);
        const double weight_error =
            sqrt((double)part->repeats / part->weights.values.cols) * part->weights.error;
        for (int i = 0; i < c.rows; i++) {
            const destination to = destination_of(h, part, l, i);
            for (int u = 0; CKN_AT(c, i, p) != 0 && u < to.repeats; u++)
                sums[(long)to.row * rows.cols + (to.position + u) % rows.cols] +=
                    (long double)CKN_AT(c, i, p) * (long double)ckn_patch_part_weight(part, u);
            error += fabs(CKN_AT(c, i, p)) * (weight_error + ROUNDINGS * DBL_EPSILON * weight) +
                     h->expansion->errors[l] * (weight + weight_error);
        }
        error += h->expansion->errors[l] > 0 ? DBL_MIN : 0;
    }

    const fraction scale = squared_scale(h, l);
    for (int i = 0; sums && i < rows.rows * rows.cols; i++)
        rows.data[i] = (double)sums[i] * sqrt((double)scale.above / (double)scale.below);
    ckn_scope_end(ctx, scope);
    return error;
}

static ckn_target float64_target(ckn_ctx *ctx, const harmonic *h)
{
    const ckn_cmat spectrum = ckn_cmat_new(ctx, h->shape.rows, h->shape.frequencies);
    double error = 0;
    for (int l = h->first, row = 0; spectrum.data && l <= h->last; l++) {
        const int count = rows_of_degree(h->expansion, l);
        error += count > 0 ? add_up_degree(ctx, h, l, ckn_cmat_rows(spectrum, row, count)) : 0;
        row += count;
    }
    ckn_fft_rows(ctx, spectrum, CKN_FORWARD, 1);
    if (!spectrum.data || !ckn_ok(ctx))
        return (ckn_target){0};

    if (!isfinite(ckn_cmat_norm(spectrum) + error)) { /* past the range of a double */
        for (int i = 0; i < spectrum.rows * spectrum.cols; i++)
            spectrum.data[i] = 0;
        error = 1;
    }

    ckn_target target = ckn_target_of(h->shape, spectrum, 0, error, h->sum->n);
    target.unreached = h->expansion->exact ? CKN_UNREACHED_SUSPECT : CKN_UNREACHED_ROUNDING;
    return target;
}

static void add_part_in_balls(const harmonic *h, const ckn_ball_expansion *e, int p,
                              arb_srcptr weights, acb_ptr rows, slong bits)
{
    const ckn_patch_part *part = &h->sum->parts[p];
    const int frequencies = h->shape.frequencies;
    const int step = part->weights.values.cols > 1;
    for (int l = h->first; l <= h->last; l++) {
        for (int i = 0; i < h->expansion->coefficients[l].rows; i++) {
            arb_srcptr c = e->coefficients[l] + (slong)i * h->sum->count + p;
            const destination to = destination_of(h, part, l, i);
            acb_ptr row = rows + (slong)to.row * frequencies;
            for (int u = 0; !arb_is_zero(c) && u < to.repeats; u++)
                arb_addmul(acb_realref(row + (to.position + u) % frequencies), c,
                           weights + (slong)u * step, bits);
        }
        rows += (slong)rows_of_degree(h->expansion, l) * frequencies;
    }
}

/* Coefficients by quadrature count as they are, since their errors are priced apart. The weights
 * stay exact, which matters where a filter magnifies their least Fourier coefficients. */
static ckn_ball_expansion coefficient_balls(ckn_ctx *ctx, const harmonic *h,
                                            ckn_precision precision)
{
    if (h->expansion->exact)
        return ckn_ball_expansion_of(ctx, h->sum, h->expansion, precision);

    ckn_ball_expansion e = {0};
    for (int l = h->first; l <= h->last; l++)
        e.coefficients[l] =
            ckn_number_balls(ctx, h->expansion->coefficients[l], false, precision.bits).values;
    return e;
}

static ckn_ball_target ball_target(ckn_ctx *ctx, const ckn_problem *self, ckn_precision precision)
{
    const harmonic *h = (const harmonic *)self;
    const slong bits = precision.bits;
    const int frequencies = h->shape.frequencies;
    ckn_ball_target target = {
        .shape = h->shape,
        .spectrum = ckn_complex_balls(ctx, (double)h->shape.rows * frequencies, bits)};
    const ckn_scope scope = ckn_scope_begin(ctx);
    const ckn_ball_expansion e = coefficient_balls(ctx, h, precision);
    arb_ptr scale = ckn_balls(ctx, 1, bits);

    for (int p = 0; p < h->sum->count && ckn_ok(ctx); p++) {
        const ckn_part *written = h->sum->parts[p].written;
        const ckn_points points = ckn_weight_points(written);
        const ckn_ball_values weights =
            ckn_evaluate_balls(ctx, self->formula, written->weight, &points, precision);
        if (ckn_spend(ctx, precision,
                      (double)h->shape.rows * ckn_min(h->sum->parts[p].repeats, frequencies)))
            add_part_in_balls(h, &e, p, weights.values, target.spectrum, bits);
        target.span = fmax(target.span, e.span + weights.span);
        target.edge_assumed |= weights.edge_assumed;
    }

    ckn_ball_dft_rows(ctx, target.spectrum, h->shape.rows, frequencies, precision);
    for (int row = 0; row < h->shape.rows && ckn_ok(ctx); row++) {
        const fraction squared = squared_scale(h, h->degrees[row]);
        acb_ptr values = target.spectrum + (slong)row * frequencies;
        arb_set_si(scale, squared.above);
        arb_div_si(scale, scale, squared.below, bits);
        arb_sqrt(scale, scale, bits);
        _acb_vec_scalar_mul_arb(values, values, frequencies, scale, bits);
    }
    ckn_scope_end(ctx, scope);
    return target;
}

/* A row that the kernel has is met at every frequency, so a miss is a degree that it lacks. */
static const char *explain(ckn_ctx *ctx, const ckn_problem *self, const ckn_solution *solution,
                           ckn_miss_kind kind)
{
    (void)solution;
    (void)kind;
    const harmonic *h = (const harmonic *)self;
    const char *kernel = self->arch->layers[0].kernel->text;
    double most = self->target.level;
    int degree = -1;
    for (int row = 0; row < h->layout.orbits; row++) {
        const double size = ckn_cmat_norm(ckn_cmat_rows(self->target.spectrum, row, 1));
        if (!h->layout.reached[row] && size > most) {
            most = size;
            degree = h->degrees[row];
        }
    }

    if (degree < 0)
        return ckn_format(ctx,
                          "f has a term, far smaller than its others, in a degree of spherical "
                          "harmonics that the kernel %.40s lacks",
                          kernel);
    return ckn_format(ctx,
                      "f has spherical harmonics of degree %d, and the eigenvalue of the kernel "
                      "%.40s at that degree is 0",
                      degree, kernel);
}

/* The route describes the answer itself, from the problems of single degrees. */
static void describe(ckn_ctx *ctx, const ckn_problem *self, const ckn_solution *solution,
                     bool decomposition, ckn_answer *answer)
{
    (void)ctx;
    (void)decomposition;
    (void)answer;
    *((const harmonic *)self)->solution = *solution;
}

const ckn_solution *ckn_harmonic_solution(const ckn_problem *problem)
{
    return ((const harmonic *)problem)->solution;
}

/* The linear row has a feature for each sample of the patch, and any other row has one. */
static void lay_out(ckn_ctx *ctx, harmonic *h, int rows, arb_srcptr eigenvalues)
{
    const ckn_patch patch = h->sum->patch;
    int *lengths = CKN_NEW(ctx, int, rows);
    bool *reached = CKN_NEW(ctx, bool, rows);
    h->degrees = CKN_NEW(ctx, int, rows);
    ckn_translate *features = CKN_NEW(ctx, ckn_translate, rows + patch.size);
    if (!ckn_ok(ctx))
        return;

    int count = 0;
    for (int l = h->first, row = 0; l <= h->last; l++)
        for (int i = 0; i < rows_of_degree(h->expansion, l); i++, row++) {
            h->degrees[row] = l;
            lengths[row] = h->sum->n;
            reached[row] = !arb_is_zero(eigenvalues + l);
            for (int v = 0; reached[row] && v < (l == 1 ? patch.size : 1); v++)
                features[count++] =
                    (ckn_translate){row, ckn_wrap(patch.offsets[v], h->tail.stride), h->sum->n, 0};
        }

    h->layout = (ckn_layout){.tail = &h->tail,
                             .orbits = rows,
                             .lengths = lengths,
                             .reached = reached,
                             .reach_proven = true,
                             .bounds = {ckn_rank_bound_of(ctx, features, count)}};
    ckn_layout_split(ctx, &h->layout, 1, NULL);
}

ckn_problem *ckn_harmonic_problem(ckn_ctx *ctx, const ckn_patch_sum *sum,
                                  const ckn_expansion *expansion, int first, int last)
{
    harmonic *h = CKN_NEW(ctx, harmonic, 1);
    const ckn_tail tail = ckn_reduced_tail_of(ctx, sum->arch);
    if (!h || !ckn_ok(ctx))
        return NULL;

    *h = (harmonic){.problem = {.arch = sum->arch,
                                .formula = sum->formula,
                                .exact = sum->formula != NULL,
                                .route = CKN_ROUTE_HARMONICS,
                                .explain = explain,
                                .describe = describe,
                                .ball_blocks = sum->formula ? ball_blocks : NULL,
                                .ball_target = ball_target},
                    .sum = sum,
                    .expansion = expansion,
                    .first = first,
                    .last = last,
                    .tail = tail,
                    .solution = CKN_NEW(ctx, ckn_solution, 1)};

    int rows = 0;
    for (int l = first; l <= last; l++)
        rows += rows_of_degree(expansion, l);
    h->shape = (ckn_target_shape){sum->invariant ? 1 : sum->n, NULL, rows};
    if (pow(rows, 3) * (sum->invariant ? h->tail.stride : sum->n) > MOST_WORK)
        ckn_fail(ctx, CKN_ERR_LIMIT, "the parts of f span %d harmonics, which is too many", rows);

    arb_srcptr eigenvalues = eigenvalues_of(ctx, h, CKN_FORM_BITS);
    lay_out(ctx, h, rows, eigenvalues);
    h->problem.blocks = blocks_of(ctx, h, eigenvalues);
    h->problem.target = float64_target(ctx, h);
    return ckn_ok(ctx) ? &h->problem : NULL;
}
