#include "views.h"

void view_spectrum_panel(ckn_figure *figure, spectrum_kind kind, const char *title)
{
    static const char *const values[] = {"gain |ĥ|", "singular value of E", "eigenvalue"};
    ckn_figure_panel(figure, (ckn_axes){title,
                                        kind == SPECTRUM_PATCH ? "degree of the harmonic"
                                                               : "frequency (cycles per signal)",
                                        values[kind], CKN_LINEAR, CKN_EXPONENTS});
}

ckn_mat view_spectrum(ckn_ctx *ctx, ckn_figure *figure, spectrum_kind kind, const char *label,
                      ckn_layer layer, int dimension, int degrees)
{
    const ckn_mat values =
        kind == SPECTRUM_PATCH ? ckn_kernel_spectrum(ctx, layer.kernel, dimension, degrees)
        : kind == SPECTRUM_FILTER
            ? ckn_filter_spectrum(ctx, layer.pool, layer.length)
            : ckn_interaction_spectrum(ctx, layer.pool, layer.length, layer.stride);
    const ckn_mat rows = ckn_mat_new(ctx, values.rows, 3);
    const ckn_mat points = ckn_mat_new(ctx, values.rows, 2);
    int shown = 0;
    for (int k = 0; k < points.rows; k++) {
        const double exponent =
            kind == SPECTRUM_PATCH ? log10(CKN_AT(values, k, 0)) : CKN_AT(values, k, 0);
        set_point(rows, k, k, exponent);
        CKN_AT(rows, k, 2) = CKN_AT(values, k, 1);
        /* A filter's zero is a gap in its curve. A kernel may lack every other degree. */
        if (kind != SPECTRUM_PATCH)
            set_point(points, shown++, k, CKN_AT(values, k, 1) < 1 ? exponent : (double)NAN);
        else if (isfinite(exponent))
            set_point(points, shown++, k, exponent);
    }
    ckn_figure_series(figure, label, CKN_MARKED_LINES, ckn_mat_rows(points, 0, shown));
    return rows;
}

ckn_mat view_decay(ckn_ctx *ctx, ckn_figure *figure, const char *label, ckn_mat gram)
{
    const ckn_mat values = ckn_mat_eigenvalues(ctx, gram);
    const ckn_mat points = ckn_mat_new(ctx, values.cols, 2);
    double trace = 0;
    int shown = 0;
    for (int i = 0; i < values.cols; i++)
        trace += values.data[i];
    for (; shown < points.rows && values.data[shown] > 1e-14 * trace; shown++)
        set_point(points, shown, shown + 1, values.data[shown] / trace);
    ckn_figure_series(figure, label, CKN_LINES, ckn_mat_rows(points, 0, shown));
    return values;
}
