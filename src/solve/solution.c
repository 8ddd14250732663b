#include "solve/solution.h"
#include "blocks/warped_modes.h"

#include <float.h>

/* The error of a formula such as cos(2 pi k u / n) grows with its argument, and so with n. */
double ckn_rounding_of_length(int length)
{
    return (16 + 8 * sqrt(length) + length / 4.0) * DBL_EPSILON;
}

ckn_target ckn_target_of(ckn_target_shape shape, ckn_cmat spectrum, double log_unit, double error,
                         int length)
{
    const double size = ckn_cmat_norm(spectrum);
    const double level = ckn_rounding_of_length(length);
    if (!isnormal(size)) {
        ckn_cmat_put(spectrum, 0, 0, 0, spectrum);
        return (ckn_target){.shape = shape,
                            .spectrum = spectrum,
                            .level = level,
                            .cancelled_out = size > 0 || error > 0};
    }

    ckn_cmat_put(spectrum, 0, 0, 1 / size, spectrum);
    return (ckn_target){.shape = shape,
                        .spectrum = spectrum,
                        .log_size = log(size) + log_unit,
                        .level = level + error / size,
                        .cancelled_out = error >= size};
}

long ckn_target_index(ckn_target_shape shape, int orbit, int k)
{
    const long row = shape.row_of ? shape.row_of[orbit] : orbit;
    return row < 0 || k >= shape.frequencies ? -1 : row * shape.frequencies + k;
}

double complex ckn_target_at(const ckn_target *target, int orbit, int k)
{
    const long index = ckn_target_index(target->shape, orbit, k);
    return index < 0 ? 0 : target->spectrum.data[index];
}

ckn_cmat ckn_target_on(ckn_ctx *ctx, const ckn_target *target, ckn_rows rows, int k)
{
    const ckn_cmat b = ckn_cmat_new(ctx, rows.count, 1);
    for (int i = 0; i < b.rows; i++)
        b.data[i] = ckn_target_at(target, rows.orbits[i], k);
    return b;
}

bool ckn_target_touches(ckn_target_shape shape, ckn_rows rows, int k)
{
    bool touches = false;
    for (int i = 0; i < rows.count; i++)
        touches |= ckn_target_index(shape, rows.orbits[i], k) >= 0;
    return touches;
}

bool ckn_target_uses(ckn_ctx *ctx, ckn_target_shape shape, const ckn_layout *layout,
                     ckn_block_id id)
{
    const ckn_scope scope = ckn_scope_begin(ctx);
    bool used = !shape.row_of;
    for (int k = id.j; k < shape.frequencies && !used; k += ckn_tail_outputs(layout->tail))
        used = ckn_target_touches(shape, ckn_block_rows(ctx, layout, k, id.sector), k);
    ckn_scope_end(ctx, scope);
    return used;
}

const bool *ckn_rows_outside(ckn_ctx *ctx, const ckn_layout *layout, ckn_target_shape shape)
{
    bool *outside = CKN_NEW(ctx, bool, shape.rows);
    for (int row = 0; outside && row < shape.rows; row++)
        outside[row] = true;
    for (int o = 0; outside && o < layout->orbits; o++) {
        const long first = ckn_target_index(shape, o, 0);
        if (first >= 0 && (!layout->reached || layout->reached[o]))
            outside[first / shape.frequencies] = false;
    }
    return outside;
}

ckn_tally ckn_tally_empty(void)
{
    ckn_tally tally = {.log_norm = CKN_LOG_ZERO,
                       .log_error = CKN_LOG_ZERO,
                       .log_zeroed = CKN_LOG_ZERO,
                       .log_residual = CKN_LOG_ZERO,
                       .log_unresolved = CKN_LOG_ZERO,
                       .log_rest = CKN_LOG_ZERO};
    for (ckn_miss_kind kind = 0; kind < CKN_MISS_KINDS; kind++)
        tally.misses[kind] = (ckn_miss){CKN_LOG_ZERO, CKN_LOG_ZERO, 0};
    return tally;
}

/* Of misses that are equal but for rounding, the first is named. */
static void merge_miss(ckn_miss *into, ckn_miss miss)
{
    const double clearly_more = 1e-9;
    into->log_energy = ckn_log_add(into->log_energy, miss.log_energy);
    if (miss.log_worst > into->log_worst + clearly_more) {
        into->log_worst = miss.log_worst;
        into->frequency = miss.frequency;
    }
}

void ckn_tally_miss(ckn_tally *tally, ckn_miss_kind kind, int frequency, double log_energy)
{
    merge_miss(&tally->misses[kind], (ckn_miss){log_energy, log_energy, frequency});
}

void ckn_tally_residual(ckn_tally *tally, ckn_residual residual)
{
    if (residual > tally->residual)
        tally->residual = residual;
}

void ckn_tally_add(double *log_sum, ckn_block_id id, double log_term)
{
    *log_sum = ckn_log_add(*log_sum, (id.twins - 1) * M_LN2 + log_term);
}

ckn_solution ckn_solution_new(ckn_ctx *ctx, const ckn_layout *layout, ckn_target_shape shape,
                              int columns, ckn_wanted wanted)
{
    const int stride = layout->tail->stride;
    const bool first_only = shape.frequencies == 1 && !wanted.every_block;
    ckn_solution solution = {.layout = layout,
                             .wanted = wanted,
                             .blocks = first_only ? layout->sectors : ckn_block_count(layout),
                             .total = ckn_tally_empty(),
                             .bits = DBL_MANT_DIG};
    const int frequencies = solution.blocks / layout->sectors;
    solution.tallies = CKN_NEW(ctx, ckn_tally, solution.blocks);

    if (wanted.primal)
        solution.primal = ckn_cmat_new(ctx, solution.blocks, columns);
    if (wanted.dual) {
        solution.dual = ckn_cmat_new(ctx, frequencies * stride, layout->orbits);
        solution.log_dual_scales = CKN_NEW(ctx, double, (double)solution.blocks *stride);
        solution.costs = ckn_mat_new(ctx, frequencies, layout->orbits);
    }
    if (wanted.ridge) {
        solution.fitted = ckn_cmat_new(ctx, layout->orbits, layout->tail->length);
        solution.left = ckn_cmat_new(ctx, layout->orbits, layout->tail->length);
    }
    if (wanted.modes) {
        solution.mode_room = ckn_largest_rank(layout);
        solution.modes =
            CKN_NEW(ctx, ckn_mode, ckn_count(ctx, (double)solution.blocks * solution.mode_room));
    }
    return solution;
}

/* A sum of many logarithms would round at each step, so they are added under the largest. */
static double total_norm(const ckn_solution *solution)
{
    double largest = CKN_LOG_ZERO;
    for (int i = 0; i < solution->blocks; i++)
        largest = fmax(largest, solution->tallies[i].log_norm);

    long double sum = 0;
    for (int i = 0; i < solution->blocks; i++)
        if (solution->tallies[i].log_norm != CKN_LOG_ZERO)
            sum += (long double)exp(solution->tallies[i].log_norm - largest);
    return sum == 0 ? CKN_LOG_ZERO : largest + log((double)sum);
}

void ckn_solution_add_up(ckn_solution *solution)
{
    ckn_tally total = ckn_tally_empty();
    total.log_norm = total_norm(solution);
    for (const ckn_tally *t = solution->tallies; t < solution->tallies + solution->blocks; t++) {
        total.log_error = ckn_log_add(total.log_error, t->log_error);
        total.log_zeroed = ckn_log_add(total.log_zeroed, t->log_zeroed);
        total.log_residual = ckn_log_add(total.log_residual, t->log_residual);
        total.energy += t->energy;
        total.roughness += t->roughness;
        for (ckn_miss_kind kind = 0; kind < CKN_MISS_KINDS; kind++)
            merge_miss(&total.misses[kind], t->misses[kind]);

        total.zeroed += t->zeroed;
        total.vanished += t->vanished;
        total.ranks += t->ranks;
        total.modes += t->modes;
        ckn_tally_residual(&total, t->residual);
        total.zeroed_at_unproven_rank |= t->zeroed_at_unproven_rank;
        total.projection_ignored |= t->projection_ignored;
        total.rank_unproven |= t->rank_unproven;
        total.directions_hidden |= t->directions_hidden;
        total.log_unresolved = fmax(total.log_unresolved, t->log_unresolved);
        total.log_rest = fmax(total.log_rest, t->log_rest);
    }
    solution->total = total;
}

static void warp(ckn_ctx *ctx, const ckn_solution *solution, int index, ckn_block_modes *modes,
                 ckn_cmat coefficients)
{
    const ckn_term_orbits *terms = solution->layout->terms;
    if (modes->count == 0)
        return;

    if (ckn_cmat_norm(coefficients) > 0) {
        const ckn_cmat nearest =
            ckn_cmul_hn(ctx, ckn_cmul(ctx, modes->vectors, coefficients), modes->vectors);
        const double size = ckn_cmat_norm(
            ckn_shift_differences(ctx, terms, nearest, modes->orbits, modes->frequencies));
        solution->tallies[index].roughness =
            ckn_block_at(solution->layout, index).twins * size * size;
    }
    ckn_warp_modes(ctx, terms, solution->wanted.log_warp + solution->log_unit,
                   solution->bits > DBL_MANT_DIG, modes);
    for (int i = 0; isfinite(solution->wanted.log_warp) && i < modes->count; i++)
        modes->errors[i] += solution->wanted.warp_error;
}

/* Keeps the share 1 / (1 + (rho / sigma)^power) of each part. */
static void keep_filtered(ckn_ctx *ctx, const ckn_block_modes *modes, ckn_cmat parts,
                          double log_rho, double power, ckn_cmat spectrum)
{
    const ckn_cmat filtered = ckn_cmat_new(ctx, parts.rows, 1);
    for (int i = 0; i < filtered.rows; i++)
        filtered.data[i] = parts.data[i] / (1 + exp(power * (log_rho - modes->log_sigmas[i])));

    const ckn_cmat image = ckn_cmul_hn(ctx, modes->vectors, filtered);
    for (int c = 0; c < image.rows; c++) {
        const int k = modes->frequencies[c];
        CKN_AT(spectrum, modes->orbits[c], ckn_wrap(-k, spectrum.cols)) = conj(image.data[c]);
        CKN_AT(spectrum, modes->orbits[c], k) = image.data[c];
    }
}

void ckn_solution_keep_modes(ckn_ctx *ctx, const ckn_solution *solution, int index,
                             ckn_block_modes *modes, ckn_cmat coefficients)
{
    if (solution->wanted.warped && ckn_ok(ctx))
        warp(ctx, solution, index, modes, coefficients);
    const double clearly_larger = 1 + 1e-9;
    const ckn_block_id id = ckn_block_at(solution->layout, index);
    const ckn_cmat parts = ckn_cmul(ctx, modes->vectors, coefficients);
    if (solution->wanted.ridge && parts.rows > 0) {
        keep_filtered(ctx, modes, parts, solution->wanted.log_rho, 2, solution->fitted);
        keep_filtered(ctx, modes, parts, solution->wanted.log_rho, -2, solution->left);
    }

    for (int i = 0; i < parts.rows; i++) {
        int leading = 0;
        for (int c = 1; c < modes->vectors.cols; c++)
            if (ckn_abs2(CKN_AT(modes->vectors, i, c)) >
                clearly_larger * ckn_abs2(CKN_AT(modes->vectors, i, leading)))
                leading = c;
        solution->modes[(long)index * solution->mode_room + i] =
            (ckn_mode){.log_sigma = modes->log_sigmas[i],
                       .error = modes->errors[i],
                       .energy = id.twins * ckn_abs2(parts.data[i]),
                       .twins = id.twins,
                       .frequency = ckn_distance(modes->frequencies[leading], 0,
                                                 solution->layout->tail->length),
                       .orbit = modes->orbits[leading]};
    }

    ckn_tally *tally = &solution->tallies[index];
    tally->modes = parts.rows;
    tally->log_unresolved = modes->resolved ? CKN_LOG_ZERO : modes->log_unresolved;
}

double complex *ckn_dual_at(const ckn_solution *solution, int k, int orbit)
{
    const ckn_tail *tail = solution->layout->tail;
    const int outputs = ckn_tail_outputs(tail);
    return &CKN_AT(solution->dual, k % outputs * tail->stride + k / outputs, orbit);
}

double *ckn_dual_scale(const ckn_solution *solution, int index, int k)
{
    const ckn_tail *tail = solution->layout->tail;
    return &solution->log_dual_scales[index * tail->stride + k / ckn_tail_outputs(tail)];
}

ckn_cmat ckn_dual_spectrum(ckn_ctx *ctx, const ckn_solution *solution, bool ungained,
                           double log_factor)
{
    const ckn_layout *layout = solution->layout;
    const ckn_tail *tail = layout->tail;
    const ckn_cmat spectrum = ckn_cmat_new(ctx, layout->orbits, tail->length);
    for (int index = 0; index < solution->blocks; index++) {
        const ckn_block_id id = ckn_block_at(layout, index);
        for (int k = id.j; k < spectrum.cols; k += ckn_tail_outputs(tail)) {
            const ckn_symbol gain = ungained ? tail->gains[k] : (ckn_symbol){0, 1, 0};
            const double complex factor =
                gain.phase * exp(*ckn_dual_scale(solution, index, k) + gain.log_size + log_factor);
            for (int o = 0; o < layout->orbits; o++) {
                const double complex dual = *ckn_dual_at(solution, k, o);
                if (dual == 0 || layout->sector_of[o] != id.sector)
                    continue;
                CKN_AT(spectrum, o, ckn_wrap(-k, tail->length)) = conj(dual * factor);
                CKN_AT(spectrum, o, k) = dual * factor;
            }
        }
    }
    return spectrum;
}
