#include "base/fft.h"

ckn_signals ckn_signals_join(ckn_ctx *ctx, ckn_signals first, ckn_signals second)
{
    return ckn_mat_signals(ckn_mat_stack(ctx, ckn_signals_mat(first), ckn_signals_mat(second)),
                           first.length);
}

bool ckn_signals_check(ckn_ctx *ctx, ckn_signals x, int length)
{
    if (!x.data || x.count < 1 || x.channels < 1 || x.length < 1)
        ckn_fail(ctx, CKN_ERR_INPUT, "there are no signals; give at least one");
    if (x.length != length)
        ckn_fail(ctx, CKN_ERR_INPUT,
                 "the signals have length %d where %d is needed; resample them to %d", x.length,
                 length, length);
    if (ckn_count(ctx, (double)x.count * x.length * x.channels) &&
        !ckn_mat_finite(ckn_signals_mat(x)))
        ckn_fail(ctx, CKN_ERR_INPUT, "a signal holds NaN or infinity; fill in or drop that signal");
    return ckn_ok(ctx);
}

ckn_signals ckn_signals_resample(ckn_ctx *ctx, ckn_signals x, int length)
{
    if (length < 1)
        ckn_fail(ctx, CKN_ERR_INPUT, "signals cannot have length %d; use 1 or more", length);
    ckn_signals_check(ctx, x, x.length);
    const ckn_signals out = ckn_mat_signals(
        ckn_mat_new(ctx, x.count, ckn_count(ctx, (double)length * x.channels)), length);
    for (int i = 0; i < out.count; i++) {
        const ckn_scope scope = ckn_scope_begin(ctx);
        ckn_mat_put(ctx, ckn_signal(out, i), 0, 0, ckn_resample(ctx, ckn_signal(x, i), length));
        ckn_scope_end(ctx, scope);
    }
    return ckn_ok(ctx) ? out : (ckn_signals){0};
}

ckn_signals ckn_signals_difference(ckn_ctx *ctx, ckn_signals x)
{
    if (!ckn_signals_check(ctx, x, x.length))
        return (ckn_signals){0};
    const ckn_mat from = ckn_signals_mat(x);
    const ckn_mat out = ckn_mat_new(ctx, from.rows, from.cols);
    for (int i = 0; from.data && i < out.rows; i++)
        for (int j = 0; j < out.cols; j++)
            CKN_AT(out, i, j) = CKN_AT(from, i, (j + x.channels) % out.cols) - CKN_AT(from, i, j);
    return ckn_mat_signals(out, x.length);
}
