/* A: convolution and subsampling, and its inverse by FFT. */
#include "operator/filter.h"
#include "operator/op.h"

#include <math.h>

typedef struct {
    ckn_op op;
    ckn_taps taps;
    const ckn_filter *filter; /* the filter that this pools with, or that it inverts */
    bool inverts;
} pool_op;

bool ckn_stride_check(ckn_ctx *ctx, int n, int stride)
{
    if (stride < 1)
        ckn_fail(ctx, CKN_ERR_INPUT, "the stride %d is not positive; use 1 or more", stride);
    else if (n % stride != 0)
        ckn_fail(ctx, CKN_ERR_INPUT,
                 "the stride %d does not divide the length %d; change the stride or the length",
                 stride, n);
    return ckn_ok(ctx);
}

static bool is_zero(const double *row, int count)
{
    int zeros = 0;
    while (zeros < count && row[zeros] == 0)
        zeros++;
    return zeros == count;
}

static void apply(ckn_ctx *ctx, const ckn_op *op, bool transposed, ckn_mat in, ckn_mat out)
{
    (void)ctx;
    const ckn_taps h = ((const pool_op *)op)->taps;
    const int n = op->cols;
    const int stride = n / op->rows;
    for (int u = 0; u < op->rows; u++) {
        /* A Dirac has one row that is not 0, so its response costs only an outer product. */
        if (transposed && is_zero(ckn_mat_row(in, u), in.cols))
            continue;

        int v = ckn_wrap(stride * u - h.first, n);
        for (int i = 0; i < h.count; i++, v = (v ? v : n) - 1) {
            const double *from = ckn_mat_row(in, transposed ? u : v);
            double *to = ckn_mat_row(out, transposed ? v : u);
            for (int c = 0; c < in.cols; c++)
                to[c] += h.values[i] * from[c];
        }
    }
}

/* A^+ = A^T (A A^T)^+ is the transpose of a pooling whose symbol is h over the energy of its
 * aliases. */
static ckn_taps inverse_taps(ckn_ctx *ctx, const ckn_filter *filter, int n, int stride)
{
    const ckn_symbol *h = ckn_filter_symbol(ctx, filter, n);
    const ckn_symbol *energy = ckn_pool_energy(ctx, h, n, stride);
    const ckn_cmat g = ckn_cmat_new(ctx, 1, n);
    for (int k = 0; k < g.cols; k++) {
        const ckn_symbol total = energy[k % (n / stride)];
        if (total.error > 1e-3)
            ckn_fail(ctx, CKN_ERR_NUMERIC,
                     "rounding hides the symbol of %.60s at frequency %d, so its inverse cannot be "
                     "trusted; use a narrower filter, or gauss:SIGMA, which has a closed form",
                     filter->text, k);
        if (!isinf(h[k].log_size))
            g.data[k] = exp(h[k].log_size - total.log_size) * h[k].phase;
    }
    ckn_fft_rows(ctx, g, CKN_BACKWARD, 1.0 / n);
    const ckn_mat values = ckn_cmat_real(ctx, g);
    if (!ckn_mat_finite(values))
        ckn_fail(ctx, CKN_ERR_NUMERIC, "the inverse of %.60s overflows; use a narrower filter",
                 filter->text);
    return (ckn_taps){0, n, values.data};
}

static const ckn_op *invert(ckn_ctx *ctx, const ckn_op *op)
{
    const pool_op *self = (const pool_op *)op;
    const int n = op->cols;
    const ckn_scope scope = ckn_scope_begin(ctx);
    const ckn_taps taps = self->inverts ? ckn_filter_taps(ctx, self->filter, n)
                                        : inverse_taps(ctx, self->filter, n, n / op->rows);
    ckn_scope_keep_block(ctx, scope, taps.values);

    const pool_op inverse = {*op, taps, self->filter, !self->inverts};
    return ckn_op_transpose(ctx, ckn_op_keep(ctx, &inverse.op, sizeof inverse));
}

static double spread(ckn_ctx *ctx, const ckn_op *op)
{
    const ckn_symbol *symbol = ckn_filter_symbol(ctx, ((const pool_op *)op)->filter, op->cols);
    return symbol ? ckn_symbol_spread(symbol, op->cols) : 0;
}

const ckn_op *ckn_op_pool(ckn_ctx *ctx, int n, const ckn_filter *filter, int stride)
{
    static const ckn_op_kind kind = {apply, invert, spread};
    const ckn_taps taps = ckn_filter_taps(ctx, filter, n);
    if (!ckn_stride_check(ctx, n, stride))
        return NULL;
    const pool_op self = {{&kind, n / stride, n}, taps, filter, false};
    return ckn_op_keep(ctx, &self.op, sizeof self);
}
