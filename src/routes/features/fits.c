#include "routes/features/fits.h"
#include "base/linalg.h"
#include "base/overall_progress.h"

enum { BATCH = 128, SPARE_SIGNALS = 64, DIGITS_OF_A_FIT = 7 };

/* No fit uses an eigenvalue of Z^T Z, or a singular value of Z, under this share of the largest. */
static const double LEAST_EIGENVALUE = 1e-13;
static const double LEAST_SINGULAR_VALUE = 1e-11;
/* A fit with a smaller relative error meets f to within rounding. */
static const double FITTED = 1e-9;

/* A block's columns on some signals, and f's part on them as a row. */
typedef struct {
    ckn_mat z, y;
} batch;

static batch batch_of(ckn_ctx *ctx, const ckn_fit_plan *plan, const ckn_split_sample *sample,
                      ckn_feature_block block, int degree, int first, int most)
{
    const ckn_signals x =
        ckn_signals_slice(sample->x, first, ckn_min(most, sample->x.count - first));
    double *parts = ckn_mat_row(sample->parts, 2 * block.j + block.parity);
    return (batch){ckn_columns_on(ctx, plan->features, block, degree, x),
                   {1, block.twins * x.count, parts + block.twins * first}};
}

int ckn_next_degree(const ckn_cut_layer *first, int degree)
{
    for (int l = degree + 1; l <= CKN_HIGHEST_CUT; l++)
        if (first->counts[l] > first->counts[degree])
            return l;
    return degree;
}

/* Z^T Z = sum_i values_i v_i v_i^T, and the products of the v_i with Z^T y. */
typedef struct {
    ckn_eigen eigen;
    ckn_mat moments;
} normal_equations;

static normal_equations normal_equations_of(ckn_ctx *ctx, const ckn_fit_plan *plan,
                                            ckn_feature_block block)
{
    const int columns = (int)ckn_column_count(plan->features, block, plan->degree);
    const ckn_mat gram = ckn_mat_new(ctx, columns, columns);
    const ckn_mat moments = ckn_mat_new(ctx, columns, 1);
    const int signals = plan->seen.x.count;
    for (int first = 0; columns > 0 && first < signals && ckn_ok(ctx); first += BATCH) {
        const ckn_scope scope = ckn_scope_begin(ctx);
        const batch b = batch_of(ctx, plan, &plan->seen, block, plan->degree, first, BATCH);
        ckn_add_gram(ctx, gram, b.z);
        ckn_mat_add(ctx, moments, 1, ckn_mul_nt(ctx, b.z, b.y));
        ckn_scope_end(ctx, scope);
        ckn_progress(ctx, "features", 0.7 * first / signals); /* the eigenvalues take the rest */
    }

    normal_equations e = {ckn_eigen_in_place(ctx, gram), {0}};
    e.eigen.vectors.rows = e.eigen.values.cols = ckn_rank(e.eigen.values, LEAST_EIGENVALUE);
    e.moments = ckn_mul(ctx, e.eigen.vectors, moments);
    return e;
}

/* All blocks' modes, for y of norm 1 and the kernel over the number of signals. */
static ckn_ridge ridge_of(ckn_ctx *ctx, const ckn_fit_plan *plan, const normal_equations *equations,
                          double energy)
{
    double room = 0;
    for (int block = 0; block < plan->block_count; block++)
        room += equations[block].moments.rows;

    const int signals = plan->seen.x.count;
    ckn_ridge ridge = {.modes = CKN_NEW(ctx, ckn_mode, room), .log_unit = log(energy / signals)};
    double missed = 1;
    for (int block = 0; ridge.modes && block < plan->block_count; block++)
        for (int i = 0; i < equations[block].moments.rows; i++) {
            const double value = equations[block].eigen.values.data[i];
            const double share = pow(equations[block].moments.data[i], 2) / value / energy;
            ridge.modes[ridge.count++] =
                (ckn_mode){.log_sigma = plan->blocks[block].log_gain + log(value / signals) / 2,
                           .energy = share};
            missed -= share;
        }
    ridge.distance = sqrt(fmax(0, missed));
    return ridge;
}

/* A row for each fit, whose norm gains the block's part. */
static ckn_mat coefficients_of(ckn_ctx *ctx, const ckn_fit_plan *plan, ckn_feature_block block,
                               const normal_equations *e, ckn_ridge_path *path)
{
    const ckn_mat weights = ckn_mat_new(ctx, path->count, e->moments.rows);
    for (int t = 0; t < weights.rows && weights.cols > 0; t++) {
        ckn_ridge_fit *fit = &path->fits[t];
        const double penalty = plan->seen.x.count * exp(2 * (fit->log_rho - block.log_gain));
        for (int i = 0; i < weights.cols; i++)
            CKN_AT(weights, t, i) = e->moments.data[i] / (e->eigen.values.data[i] + penalty);

        const double log_size = log(ckn_mat_norm(ckn_mat_rows(weights, t, 1))) - block.log_gain;
        fit->log_norm = ckn_log_add(fit->log_norm, 2 * log_size - path->log_unit);
    }
    return ckn_mul(ctx, weights, e->eigen.vectors);
}

/* y - Z x for each fit, from columns that may go beyond those of x. */
static ckn_mat residuals_of(ckn_ctx *ctx, ckn_mat coefficients, batch b)
{
    b.z.rows = coefficients.cols;
    const ckn_mat residuals = ckn_mul(ctx, coefficients, b.z);
    for (int i = 0; i < ckn_mat_size(residuals); i++)
        residuals.data[i] = b.y.data[i % b.y.cols] - residuals.data[i];
    return residuals;
}

/* Adds a block's parts of r . y, |r|^2 and r . K r. K is the whole kernel, whose features are
 * followed one degree further. Those beyond are taken to add in proportion to their trace. */
static void add_low_end(ckn_ctx *ctx, const ckn_fit_plan *plan, ckn_feature_block block,
                        ckn_mat coefficients, double energy, ckn_ridge_path *path)
{
    const ckn_cut_layer *first = &plan->features->first;
    const int next = ckn_next_degree(first, plan->degree);
    const int signals = plan->seen.x.count;
    const ckn_mat reach =
        ckn_mat_new(ctx, path->count, (int)ckn_column_count(plan->features, block, next));
    for (int start = 0; start < signals && ckn_ok(ctx); start += BATCH) {
        const ckn_scope scope = ckn_scope_begin(ctx);
        const batch b = batch_of(ctx, plan, &plan->seen, block, next, start, BATCH);
        const ckn_mat residuals = residuals_of(ctx, coefficients, b);
        ckn_mat_add(ctx, reach, 1, ckn_mul_nt(ctx, residuals, b.z));
        for (int t = 0; t < residuals.rows; t++) {
            const ckn_mat r = ckn_mat_rows(residuals, t, 1);
            path->fits[t].overlap += ckn_mat_dot(r, b.y) / energy;
            path->fits[t].residual += ckn_mat_dot(r, r) / energy;
        }
        ckn_scope_end(ctx, scope);
        ckn_progress(ctx, "features", (double)start / signals);
    }

    const double beyond = ckn_trace_beyond(first, plan->degree);
    const double factor =
        next > plan->degree ? beyond / (beyond - ckn_trace_beyond(first, next)) : 0;
    for (int t = 0; t < reach.rows; t++) {
        double sum = 0;
        for (int c = 0; c < reach.cols; c++)
            sum += (c < coefficients.cols ? 1 : factor) * pow(CKN_AT(reach, t, c), 2);
        const double log_sum = log(sum / energy / signals) + 2 * block.log_gain;
        path->fits[t].log_reach = ckn_log_add(path->fits[t].log_reach, log_sum);
    }
}

/* Adds the squares of each fit's residuals on the unseen signals, and in the last row those of f.
 */
static void add_unseen(ckn_ctx *ctx, const ckn_fit_plan *plan, ckn_feature_block block, int degree,
                       ckn_mat coefficients, ckn_mat squares)
{
    for (int first = 0; first < squares.cols && ckn_proceed(ctx); first += BATCH) {
        const ckn_scope scope = ckn_scope_begin(ctx);
        const batch b = batch_of(ctx, plan, &plan->unseen, block, degree, first, BATCH);
        const ckn_mat all = ckn_mat_stack(ctx, residuals_of(ctx, coefficients, b), b.y);
        for (int i = 0; i < ckn_mat_size(all); i++)
            CKN_AT(squares, i / all.cols, first + i % all.cols / block.twins) +=
                all.data[i] * all.data[i];
        ckn_scope_end(ctx, scope);
    }
}

ckn_feature_fits ckn_fit_features(ckn_ctx *ctx, const ckn_fit_plan *plan)
{
    const double for_low_end = 0.3; /* of the work */
    normal_equations *equations = CKN_NEW(ctx, normal_equations, plan->block_count);
    ckn_feature_fits fits = {.coefficients = CKN_NEW(ctx, ckn_mat, plan->block_count)};
    const double energy = pow(ckn_mat_norm(plan->seen.parts), 2);
    ckn_steps steps;
    ckn_steps_begin(ctx, &steps, "features", plan->block_count);
    for (int block = 0; block < plan->block_count && ckn_ok(ctx); block++) {
        ckn_steps_next(&steps, 1 - for_low_end);
        equations[block] = normal_equations_of(ctx, plan, plan->blocks[block]);
    }

    const ckn_ridge ridge = ckn_ok(ctx) ? ridge_of(ctx, plan, equations, energy) : (ckn_ridge){0};
    fits.distance = ridge.distance;
    fits.path = ckn_ridge_path_new(&ridge, CKN_LOG_ZERO);
    for (int t = 0; t < fits.path.count; t++)
        fits.path.fits[t].log_norm = fits.path.fits[t].log_reach = CKN_LOG_ZERO;

    const ckn_mat squares = ckn_mat_new(ctx, fits.path.count + 1, plan->unseen.x.count);
    for (int block = 0; block < plan->block_count && fits.path.count > 0 && ckn_ok(ctx); block++) {
        ckn_steps_next(&steps, for_low_end);
        fits.coefficients[block] =
            coefficients_of(ctx, plan, plan->blocks[block], &equations[block], &fits.path);
        add_low_end(ctx, plan, plan->blocks[block], fits.coefficients[block], energy, &fits.path);
        add_unseen(ctx, plan, plan->blocks[block], plan->degree, fits.coefficients[block], squares);
    }
    ckn_steps_end(&steps);
    if (!ckn_ok(ctx))
        return (ckn_feature_fits){0};

    for (int t = 0; t < fits.path.count; t++) {
        fits.path.fits[t].residual = sqrt(fits.path.fits[t].residual);
        ckn_set_unseen_error(&fits.path.fits[t], ckn_mat_rows(squares, t, 1),
                             ckn_mat_rows(squares, fits.path.count, 1));
    }
    return fits;
}

ckn_interactions ckn_interactions_of_fit(ckn_ctx *ctx, const ckn_fit_plan *plan,
                                         const ckn_feature_fits *fits, int fit)
{
    const ckn_quadratic_features *features = plan->features;
    const ckn_interactions all =
        ckn_interactions_new(ctx, features->arch, (int)features->first.counts[plan->degree]);
    for (int block = 0; block < plan->block_count && ckn_ok(ctx); block++)
        ckn_add_interactions(ctx, features, plan->blocks[block], plan->degree,
                             ckn_mat_row(fits->coefficients[block], fit), &all);
    return all;
}

/* Z^+ y as a row, from somewhat more signals than columns. Normal equations would lose half the
 * digits.
 */
static ckn_mat least_coefficients(ckn_ctx *ctx, const ckn_fit_plan *plan, ckn_feature_block block,
                                  int degree)
{
    const int features = (int)ckn_column_count(plan->features, block, degree) / block.twins;
    const batch b =
        batch_of(ctx, plan, &plan->seen, block, degree, 0, features + features / 4 + SPARE_SIGNALS);
    const ckn_svd svd = ckn_svd_of(ctx, b.z);
    const int rank = ckn_rank(svd.values, LEAST_SINGULAR_VALUE);

    const ckn_mat parts = ckn_mul_nt(ctx, b.y, svd.right);
    for (int i = 0; i < parts.cols; i++)
        parts.data[i] = i < rank ? parts.data[i] / svd.values.data[i] : 0;
    return ckn_mul_nt(ctx, parts, svd.left);
}

ckn_truncation ckn_interpolate_features(ckn_ctx *ctx, const ckn_fit_plan *plan, int degree)
{
    const ckn_scope scope = ckn_scope_begin(ctx);
    const ckn_mat squares = ckn_mat_new(ctx, 2, plan->unseen.x.count);
    double log_norm = CKN_LOG_ZERO;
    for (int block = 0; block < plan->block_count && ckn_ok(ctx); block++) {
        const ckn_mat coefficients = least_coefficients(ctx, plan, plan->blocks[block], degree);
        if (coefficients.cols > 0)
            log_norm = ckn_log_add(
                log_norm, 2 * (log(ckn_mat_norm(coefficients)) - plan->blocks[block].log_gain));
        add_unseen(ctx, plan, plan->blocks[block], degree, coefficients, squares);
    }

    ckn_ridge_fit fit = {0};
    ckn_set_unseen_error(&fit, ckn_mat_rows(squares, 0, 1), ckn_mat_rows(squares, 1, 1));
    ckn_scope_end(ctx, scope);
    const ckn_value bound = {log_norm / M_LN10, DIGITS_OF_A_FIT, CKN_AT_MOST};
    return (ckn_truncation){fit.error < FITTED ? bound : CKN_UNKNOWN_VALUE, fit.error};
}
