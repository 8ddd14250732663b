/* Figures, drawn by gnuplot. Text is shown as it is given, in UTF-8. */
#ifndef CKNLAB_PLOT_H
#define CKNLAB_PLOT_H

#include <cknlab/base.h>

/* ckn_result_figure makes one. */
typedef struct ckn_figure ckn_figure;

/* A size such as "3.25inx2in", in in, cm, mm, pt or px; a width alone leaves the height to the
 * figure. A font such as "Times,8", or only one of the two. NULL stands for the default. */
CKN_API void ckn_figure_set_look(ckn_figure *figure, const char *size, const char *font);
/* Chooses what is drawn; NULL leaves a choice to the figure. `panels` is "all", or numbers or words
 * of titles, as in "norm,3". A title replaces that of a single panel and goes before those of
 * several; "" removes them. A range is like "0.1:100" or ":100", and holds for every panel shown.
 * The text is not copied, and is checked when the figure is drawn. */
CKN_API void ckn_figure_set_view(ckn_figure *figure, const char *panels, const char *title,
                                 const char *x_range, const char *y_range);
/* By the path's ending: .png, .svg, .pdf, .eps or .tex. NAME.tex holds the text for LaTeX, and
 * includes the drawing NAME-inc.pdf, which is written beside it. Fails when gnuplot is missing. */
CKN_API void ckn_figure_save(ckn_ctx *ctx, const ckn_figure *figure, const char *path);
/* The picture in memory. The format is "png", "svg", "pdf" or "eps". */
CKN_API ckn_bytes ckn_figure_draw(ckn_ctx *ctx, const ckn_figure *figure, const char *format);

#endif
