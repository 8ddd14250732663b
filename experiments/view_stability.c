#include "views.h"

ckn_stability stability_at(ckn_ctx *ctx, stability_case c, double factor)
{
    const ckn_signals x = {1, c.signal.rows, c.signal.cols, c.signal.data};
    const ckn_mat tau = ckn_mat_new(ctx, c.tau.rows, c.tau.cols);
    double energy = 0;
    for (int u = 0; u < tau.rows * tau.cols; u++)
        tau.data[u] = factor * c.tau.data[u];
    for (int i = 0; i < x.length * x.channels; i++)
        energy += x.data[i] * x.data[i];
    const ckn_representers z = ckn_representers_move(ctx, x, ckn_op_shift(ctx, x.length, 1),
                                                     energy > 0 ? c.invariance / energy : 0);
    return ckn_stability_of(ctx, c.arch, z, c.signal, ckn_op_deform(ctx, tau, c.sampling));
}

ckn_table *view_stability(ckn_ctx *ctx, ckn_figure *figure, stability_case c)
{
    enum { SIZES = 7, POOLING = CKN_TERMS, CHANGE, BOUND, CURVES };
    static const char *const names[CURVES] = {"Σ ‖[PA, L]‖ ‖x‖", "Σ ‖[W, L]‖ ‖x‖",        "Σ e",
                                              "‖AL − A‖ ‖x‖",    "change ‖Ψ(Lx) − Ψ(x)‖", "bound"};
    ckn_table *table = ckn_table_new(ctx, "largest τ\tchange\tbound\t[PA, L]\t[W, L]\te\tAL − A");
    ckn_mat curves[CURVES];
    double largest = 0;
    for (int u = 0; u < c.tau.rows * c.tau.cols; u++)
        largest = fmax(largest, fabs(c.tau.data[u]));
    for (int k = 0; k < CURVES; k++)
        curves[k] = ckn_mat_new(ctx, SIZES, 2);
    for (int i = 0; i < SIZES; i++) {
        const double factor = pow(2, i + 2 - SIZES);
        const ckn_stability s = stability_at(ctx, c, factor);
        double v[CURVES] = {[POOLING] = s.pooling_term, [CHANGE] = s.change, [BOUND] = s.bound};
        for (int j = 0; j < s.terms.rows * CKN_TERMS; j++)
            v[j % CKN_TERMS] += s.terms.data[j];
        for (int k = 0; k < CURVES; k++) /* rounding has no place on a logarithmic axis */
            set_point(curves[k], i, factor * largest, v[k] > 1e-9 * s.bound ? v[k] : 0);
        ckn_table_add(table, ckn_format(ctx, "%.4g\t%.4g\t%.4g\t%.4g\t%.4g\t%.4g\t%.4g",
                                        factor * largest, v[CHANGE], v[BOUND], v[CKN_TERM_PATCH],
                                        v[CKN_TERM_WARP], v[CKN_TERM_MAP], v[POOLING]));
    }
    ckn_axes axes = {"The two sides of Lemma 1", "largest displacement τ (samples)", "norm",
                     CKN_LOGARITHMIC, CKN_LOGARITHMIC};
    ckn_figure_panel(figure, axes);
    for (int k = CHANGE; k < CURVES; k++)
        ckn_figure_series(figure, names[k], CKN_MARKED_LINES, curves[k]);
    axes.title = "The terms of the bound";
    ckn_figure_panel(figure, axes);
    for (int k = 0; k < CHANGE; k++)
        ckn_figure_series(figure, names[k], CKN_MARKED_LINES, curves[k]);
    return table;
}
