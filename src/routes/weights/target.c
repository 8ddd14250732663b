#include "routes/weights/target.h"

#include <float.h>

static ckn_points grid_of(const ckn_weighted *w)
{
    return (ckn_points){.first_axis = w->by_form, .axes = w->space->order - w->by_form};
}

/* The index of a weight among those that are kept. */
static int index_of(const ckn_weighted *w, ckn_monomial at)
{
    const int n = ckn_arch_length(w->problem.arch);
    int index = 0;
    for (int i = 0; i < at.order; i++)
        index = index * n + (w->by_form ? ckn_wrap(at.at[i] - at.at[0], n) : at.at[i]);
    return index;
}

enum { MOST_ORDERINGS = 24 };

/* Lists the orders of the rising positions from `first` on, and returns their number. */
static int list_orderings(const ckn_weighted *w, ckn_monomial m, int first, int *indices)
{
    if (first == m.order - 1) {
        *indices = index_of(w, m);
        return 1;
    }

    int count = 0;
    for (int i = first; i < m.order; i++) {
        const int position = m.at[i];
        if (i > first && position == m.at[first])
            continue;

        m.at[i] = m.at[first]; /* which keeps the rest rising */
        m.at[first] = position;
        count += list_orderings(w, m, first + 1, indices + count);
    }
    return count;
}

/* The indices of a monomial's weights, one for each way to write it; returns their number. */
static int orderings_of(const ckn_weighted *w, int orbit, int steps, int indices[MOST_ORDERINGS])
{
    const ckn_weight_space *space = w->space;
    const int key = space->orbits.members[orbit * space->orbits.period + steps];
    return list_orderings(w, ckn_monomial_at(key, space->order, ckn_arch_length(space->arch)), 0,
                          indices);
}

static bool is_constant_along_orbits(const ckn_weighted *w)
{
    const int n = ckn_arch_length(w->problem.arch);
    const int step = n / w->space->tail.length;
    for (int i = 0; i < ckn_mat_size(w->weights); i++) {
        ckn_monomial moved = ckn_monomial_at(i, w->space->order, n);
        for (int r = 0; r < moved.order; r++)
            moved.at[r] = (moved.at[r] + step) % n;
        if (w->weights.data[index_of(w, moved)] != w->weights.data[i])
            return false;
    }
    return true;
}

ckn_target ckn_weights_target(ckn_ctx *ctx, ckn_weighted *w, ckn_mat given)
{
    const ckn_formula *formula = w->problem.formula;
    const ckn_points grid = grid_of(w);
    const ckn_values values =
        formula ? ckn_evaluate(ctx, formula, formula->root, &grid) : (ckn_values){.values = given};
    if (!ckn_ok(ctx))
        return (ckn_target){0};

    w->weights = values.values;
    const double error = values.error;
    const ckn_orbits *orbits = &w->space->orbits;
    const int n = ckn_arch_length(w->problem.arch);
    const bool invariant =
        w->by_form || (w->problem.exact && error == 0 && is_constant_along_orbits(w));
    const ckn_target_shape shape = {invariant ? 1 : orbits->period, NULL, orbits->count};
    const double unit = fmax(fmax(ckn_mat_max(w->weights), error), DBL_MIN);
    const ckn_cmat spectrum = ckn_cmat_new(ctx, shape.rows, shape.frequencies);

    bool cancelled = false;
    for (int o = 0; o < spectrum.rows; o++)
        for (int v = 0; v < spectrum.cols; v++) {
            int indices[MOST_ORDERINGS];
            const int count = orderings_of(w, o, v, indices);
            double sum = 0;
            bool present = false;
            for (int i = 0; i < count; i++) {
                sum += w->weights.data[indices[i]] / unit;
                present |= w->weights.data[indices[i]] != 0;
            }
            const bool opposite = count == 2 && error == 0 &&
                                  w->weights.data[indices[0]] == -w->weights.data[indices[1]];
            cancelled |= sum == 0 && present && !opposite;
            CKN_AT(spectrum, o, v) = sum * sqrt((double)orbits->lengths[o] / count) / spectrum.cols;
        }
    ckn_fft_rows(ctx, spectrum, CKN_FORWARD, 1);

    /* The rounding errors scale with the weights as they were before any cancellation. The
     * target's own level holds the part that did not cancel. */
    const double copies = w->by_form ? sqrt(n) : 1;
    double gross = 0;
    for (int i = 0; i < ckn_mat_size(w->weights); i++)
        gross += (w->weights.data[i] / unit) * (w->weights.data[i] / unit);
    const double lost = fmax(0, copies * sqrt(gross) - ckn_cmat_norm(spectrum));
    ckn_target target = ckn_target_of(shape, spectrum, log(unit),
                                      ckn_rounding_of_length(n) * lost + copies * error / unit, n);
    target.cancelled_out &=
        w->problem.exact && (error > 0 || cancelled || ckn_cmat_norm(spectrum) > 0);
    if (w->problem.exact && (cancelled || values.doubtful_zeros))
        target.unreached = CKN_UNREACHED_SUSPECT;
    return target;
}

ckn_mat ckn_fitted_weights(ckn_ctx *ctx, const ckn_problem *self, const ckn_solution *ridge)
{
    const ckn_weighted whole = {.problem = *self, .space = ((const ckn_weighted *)self)->space};
    const ckn_orbits *orbits = &whole.space->orbits;
    const int n = ckn_arch_length(self->arch);
    const ckn_mat weights = ckn_mat_new(ctx, self->order == 2 ? n : 1, n);
    ckn_fft_rows(ctx, ridge->fitted, CKN_BACKWARD, exp(ridge->log_size));

    for (int o = 0; o < orbits->count && ckn_ok(ctx); o++)
        for (int v = 0; v < orbits->period; v++) {
            int indices[MOST_ORDERINGS];
            const int count = orderings_of(&whole, o, v, indices);
            for (int i = 0; i < count; i++)
                weights.data[indices[i]] =
                    creal(CKN_AT(ridge->fitted, o, v)) / sqrt((double)orbits->lengths[o] * count);
        }
    return weights;
}

static ckn_ball_values ball_weights(ckn_ctx *ctx, const ckn_weighted *w, ckn_precision precision)
{
    const ckn_formula *formula = w->problem.formula;
    const ckn_points grid = grid_of(w);
    if (formula)
        return ckn_evaluate_balls(ctx, formula, formula->root, &grid, precision);

    ckn_spend(ctx, precision, ckn_mat_size(w->weights));
    return ckn_number_balls(ctx, w->weights, w->problem.exact, precision.bits);
}

ckn_ball_target ckn_weights_ball_target(ckn_ctx *ctx, const ckn_problem *self,
                                        ckn_precision precision)
{
    const ckn_weighted *w = (const ckn_weighted *)self;
    const ckn_orbits *orbits = &w->space->orbits;
    const ckn_target_shape shape = self->target.shape;
    const slong bits = precision.bits;
    const double entries = (double)shape.rows * shape.frequencies;
    ckn_afford(ctx, precision, entries * CKN_COST_COMPLEX * log2(4.0 * shape.frequencies));
    acb_ptr spectrum = ckn_complex_balls(ctx, entries, bits);
    const ckn_scope scope = ckn_scope_begin(ctx);
    const ckn_ball_values weights = ball_weights(ctx, w, precision);
    arb_ptr scale = ckn_balls(ctx, 1, bits);

    int indices[MOST_ORDERINGS];
    for (int o = 0; scale && o < shape.rows; o++)
        for (int v = 0; v < shape.frequencies; v++) {
            arb_ptr sum = acb_realref(spectrum + (slong)o * shape.frequencies + v);
            for (int i = orderings_of(w, o, v, indices); i > 0; i--)
                arb_add(sum, sum, weights.values + indices[i - 1], bits);
        }

    ckn_ball_dft_rows(ctx, spectrum, shape.rows, shape.frequencies, precision);
    for (int o = 0; o < shape.rows && ckn_ok(ctx); o++) {
        acb_ptr row = spectrum + (slong)o * shape.frequencies;
        arb_set_si(scale, orbits->lengths[o]);
        arb_div_si(scale, scale, orderings_of(w, o, 0, indices), bits);
        arb_sqrt(scale, scale, bits);
        arb_div_si(scale, scale, shape.frequencies, bits);
        for (int k = 0; k < shape.frequencies; k++)
            if (ckn_orbit_has(orbits->lengths[o], orbits->period, k))
                acb_mul_arb(row + k, row + k, scale, bits);
            else
                acb_zero(row + k);
    }
    ckn_scope_end(ctx, scope);
    return (ckn_ball_target){.shape = shape,
                             .spectrum = spectrum,
                             .level = self->exact ? 0 : self->target.level,
                             .span = weights.span,
                             .edge_assumed = weights.edge_assumed};
}
