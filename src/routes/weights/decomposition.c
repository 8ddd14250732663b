/* The function <F, Psi>. Strong smoothing takes most of F under the rounding of the weights B F, so
 * those are never formed: F goes through the solver's own blocks, in either arithmetic. */
#include "routes/weights/decomposition.h"
#include "function/function.h"
#include "routes/weights/channels.h"

#include <float.h>

static bool holds_numbers(ckn_ctx *ctx, ckn_mat decomposition)
{
    if (ckn_given(ctx, decomposition.data, "decomposition") &&
        ckn_mat_check(ctx, decomposition, "decomposition") && !ckn_mat_finite(decomposition))
        ckn_fail(ctx, CKN_ERR_INPUT,
                 "the decomposition holds NaN or infinity; give finite numbers");
    return ckn_ok(ctx);
}

ckn_mat ckn_decomposition_checked(ckn_ctx *ctx, const ckn_arch *arch, ckn_mat decomposition)
{
    if (ckn_weights_order(ctx, arch) == 0 || !holds_numbers(ctx, decomposition))
        return (ckn_mat){0};

    const double channels = ckn_channel_count(arch, arch->depth);
    const int positions = ckn_layer_output(ckn_arch_last(arch));
    if (decomposition.rows == channels && decomposition.cols == positions)
        return decomposition;

    const bool transposed = decomposition.rows == positions && decomposition.cols == channels;
    if (transposed && (channels == 1 || positions == 1))
        return ckn_mat_reshape(decomposition, (int)channels, positions);
    ckn_fail(ctx, CKN_ERR_INPUT,
             "the decomposition is %d by %d, and this architecture takes %.0f by %d: a row for "
             "each channel and a column for each position after the last pooling; %s",
             decomposition.rows, decomposition.cols, channels, positions,
             transposed ? "transpose it" : "check the length, the patches and the strides");
    return (ckn_mat){0};
}

const ckn_function *ckn_function_of_decomposition(ckn_ctx *ctx, ckn_mat decomposition)
{
    ckn_function *f = holds_numbers(ctx, decomposition) ? CKN_NEW(ctx, ckn_function, 1) : NULL;
    if (f)
        f->decomposition = decomposition;
    return f;
}

/* F over the unit, by column of B and by block. */
static ckn_cmat coefficients_of(ckn_ctx *ctx, const ckn_columns *columns, ckn_mat f, double unit)
{
    const ckn_cmat x = ckn_cmat_new(ctx, columns->last.list.count, f.cols);
    for (int channel = 0; x.data && channel < f.rows; channel++) {
        const ckn_channel_place at = ckn_channel_place_of(columns, channel);
        for (int w = 0; w < f.cols; w++)
            CKN_AT(x, at.column, (w + at.steps) % f.cols) +=
                CKN_AT(f, channel, w) / unit * at.share;
    }
    ckn_fft_rows(ctx, x, CKN_FORWARD, 1 / sqrt(f.cols));
    return x;
}

ckn_decomposed ckn_decomposed_target(ckn_ctx *ctx, const ckn_weight_blocks *blocks, ckn_mat f)
{
    if (!ckn_ok(ctx))
        return (ckn_decomposed){0};

    const ckn_weight_rows *rows = &blocks->rows;
    const ckn_tail *tail = &rows->space->tail;
    const ckn_target_shape shape = {tail->length, NULL, rows->space->orbits.count};
    const double unit = fmax(ckn_mat_max(f), DBL_MIN);
    const double log_gain = ckn_tail_log_gain(tail);
    const ckn_cmat x = coefficients_of(ctx, rows->columns, f, unit);
    const ckn_cmat spectrum = ckn_cmat_new(ctx, shape.rows, shape.frequencies);
    const ckn_mat block_energies = ckn_mat_new(ctx, 1, f.cols);
    if (!ckn_ok(ctx))
        return (ckn_decomposed){0};

    double from_gains = 0;
    for (int k = 0; k < shape.frequencies; k++) {
        const ckn_symbol symbol = tail->gains[k];
        const double complex gain = exp(symbol.log_size - log_gain) * conj(symbol.phase);
        for (int o = 0; o < shape.rows && !isinf(symbol.log_size); o++) {
            for (int c = 0; rows->reached[o] && c < x.rows; c++) {
                const double complex entry =
                    gain * CKN_AT(blocks->spectra, rows->row_of[o] * x.rows + c, k);
                CKN_AT(spectrum, o, k) += entry * CKN_AT(x, c, k % f.cols);
                block_energies.data[k % f.cols] += ckn_abs2(entry);
            }
            from_gains += ckn_abs2(symbol.error * CKN_AT(spectrum, o, k));
        }
    }

    /* The errors scale with F and with B, however much of their product cancels. */
    const int n = ckn_arch_length(rows->space->arch);
    const double of_blocks =
        blocks->blocks.noise + ckn_rounding_of_length(n) * sqrt(ckn_mat_max(block_energies));
    const double error = of_blocks * (ckn_mat_norm(f) / unit) + sqrt(from_gains);
    const double log_unit = log(unit) + log_gain + blocks->blocks.log_unit / 2;
    return (ckn_decomposed){ckn_target_of(shape, spectrum, log_unit, error, n),
                            log(error) + log_unit};
}

/* As coefficients_of, with a row for each block. */
static acb_srcptr ball_coefficients_of(ckn_ctx *ctx, const ckn_columns *columns, ckn_mat f,
                                       ckn_precision precision)
{
    const slong bits = precision.bits;
    const ckn_channel_list *list = &columns->last.list;
    const double entries = (double)list->count * f.cols;
    ckn_spend(ctx, precision, ckn_mat_size(f) + CKN_COST_COMPLEX * entries);
    acb_ptr sequences = ckn_complex_balls(ctx, entries, bits);
    acb_ptr x = ckn_complex_balls(ctx, entries, bits);
    arb_ptr value = ckn_balls(ctx, 1, bits);
    if (!value)
        return NULL;

    for (int channel = 0; channel < f.rows; channel++) {
        const ckn_channel_place at = ckn_channel_place_of(columns, channel);
        for (int w = 0; w < f.cols; w++) {
            acb_ptr sum = sequences + (slong)at.column * f.cols + (w + at.steps) % f.cols;
            arb_set_d(value, CKN_AT(f, channel, w));
            acb_add_arb(sum, sum, value, bits);
        }
    }
    ckn_ball_dft_rows(ctx, sequences, list->count, f.cols, precision);

    for (int c = 0; c < list->count && ckn_ok(ctx); c++) {
        arb_rsqrt_ui(value, (ulong)list->items[c].copies * (ulong)f.cols, bits);
        for (slong j = 0; j < f.cols; j++)
            acb_mul_arb(x + j * list->count + c, sequences + (slong)c * f.cols + j, value, bits);
    }
    return ckn_ok(ctx) ? x : NULL;
}

ckn_ball_target ckn_decomposed_ball_target(ckn_ctx *ctx, const ckn_ball_weight_blocks *blocks,
                                           ckn_mat f)
{
    if (!ckn_ok(ctx))
        return (ckn_ball_target){0};

    const ckn_ball_blocks *b = &blocks->blocks;
    const ckn_weight_rows *rows = &blocks->rows;
    const ckn_target_shape shape = {b->layout.tail->length, NULL, b->layout.orbits};
    const slong bits = b->precision.bits;
    acb_ptr spectrum = ckn_complex_balls(ctx, (double)shape.rows * shape.frequencies, bits);
    const ckn_scope scope = ckn_scope_begin(ctx);
    acb_srcptr x = ball_coefficients_of(ctx, rows->columns, f, b->precision);
    acb_ptr gain = ckn_complex_balls(ctx, 1, bits);

    const double cost_of_row = (double)shape.frequencies * (b->columns + 1) * CKN_COST_COMPLEX;
    for (int o = 0; gain && o < shape.rows; o++) {
        if (!rows->reached[o] || !ckn_spend(ctx, b->precision, cost_of_row))
            continue;
        for (int k = 0; k < shape.frequencies; k++) {
            if (!ckn_orbit_has(b->layout.lengths[o], shape.frequencies, k))
                continue;
            acb_ptr value = spectrum + (slong)o * shape.frequencies + k;
            acb_dot(value, NULL, 0, ckn_ball_weight_row(b, (ckn_row_id){k, o}), 1,
                    x + (slong)(k % f.cols) * b->columns, 1, b->columns, bits);
            acb_conj(gain, b->gains + k);
            acb_mul(value, value, gain, bits);
        }
    }
    ckn_scope_end(ctx, scope);
    return (ckn_ball_target){.shape = shape, .spectrum = spectrum};
}
