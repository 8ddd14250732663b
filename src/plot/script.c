/* Writes a figure as a gnuplot script. */
#include "plot/lettering.h"
#include "plot/placement.h"

#include <math.h>

static const char VIRIDIS[] = "0 '#440154', 1 '#46327e', 2 '#365c8d', 3 '#277f8e', 4 '#1fa187', "
                              "5 '#4ac16d', 6 '#a0da39', 7 '#fde725'";
static const char DIVERGING[] = "0 '#053061', 1 '#4393c3', 2 '#f7f7f7', 3 '#e08214', 4 '#7f3b08'";

/* Pixels to the inch: of CSS, of a PNG with a size in lengths, and of both without a size. */
static const double SCREEN_DPI = 96, PRINT_DPI = 300, USUAL_SVG_DPI = 110, USUAL_PNG_DPI = 220;
/* In ems: a line of the width 1, the radius of a mark of the size 1, and the unit of dashes. */
static const double LINE = 0.065, MARK = 0.375, DASH = 0.1;
/* That radius in the cairo terminals' own units, and that width in those of the vector ones. */
static const double CAIRO_MARK = 3, CAIRO_LINE = 0.5;

typedef struct {
    ckn_text script;
    const ckn_figure *figure;
    ckn_picture picture;
    ckn_panel_rows rows[CKN_MAX_PANELS];
    const ckn_placement *layout;
} writer;

static double pixels_per_point(const ckn_look *look, ckn_picture picture)
{
    if (look->width == 0)
        return (picture == CKN_PNG ? USUAL_PNG_DPI : USUAL_SVG_DPI) / 72;
    return (picture == CKN_PNG && !look->pixels ? PRINT_DPI : SCREEN_DPI) / 72;
}

/* Each terminal has units of its own. The cairo ones take a font's size in 4/3 of theirs. */
static void add_terminal(writer *w)
{
    const ckn_look *look = &w->figure->look;
    const ckn_placement *layout = w->layout;
    const double scale = pixels_per_point(look, w->picture);
    const double em = layout->em;
    const char *font = *look->font ? look->font : w->picture == CKN_SVG ? "sans-serif" : "Sans";

    if (w->picture == CKN_SVG) {
        ckn_text_add(
            &w->script,
            "set terminal svg size %.0f,%.0f font '%s,%.4g' linewidth %.3g dashlength 1.6%s\n",
            layout->width * scale, layout->height * scale, font, em * scale, LINE * em * scale,
            look->transparent ? "" : " background '#ffffff'");
        return;
    }
    if (w->picture == CKN_PNG) {
        ckn_text_add(&w->script,
                     "set terminal pngcairo size %.0f,%.0f font '%s,%g' fontscale %.4g linewidth "
                     "%.3g pointscale %.3g dashlength %.3g\n",
                     layout->width * scale, layout->height * scale, font, em, 0.75 * scale,
                     LINE * em * scale, MARK * em * scale / CAIRO_MARK, DASH * em * scale);
        return;
    }

    const char *name = w->picture == CKN_PDF   ? "pdfcairo"
                       : w->picture == CKN_EPS ? "epscairo"
                                               : "cairolatex pdf";
    ckn_text_add(&w->script,
                 "set terminal %s size %.5gin,%.5gin font '%s,%g' fontscale 0.75 linewidth %.3g "
                 "pointscale %.3g dashlength %.3g",
                 name, layout->width / 72, layout->height / 72, w->picture == CKN_TEX ? "" : font,
                 em, LINE * em / CAIRO_LINE, MARK * em / CAIRO_MARK, DASH * em / CAIRO_LINE);
    /* LaTeX looks for the drawing beside the text, in whatever folder that is. gnuplot defines a
     * colour that it does not use, which would need a package. */
    if (w->picture == CKN_TEX)
        ckn_text_add(&w->script,
                     " \\\n    header '\\fontsize{%g}{%g}\\selectfont\\ifdefined\\CurrentFilePath"
                     "\\edef\\next{\\noexpand\\graphicspath{{\\CurrentFilePath/}}}\\next\\fi"
                     "\\providecommand\\definecolor[3]{}'",
                     em, CKN_LEADING * em);
    ckn_text_add(&w->script, "\n");
}

/* A tic's text is a format, in which a per cent sign stands for itself only when doubled. */
static const char *without_formats(ckn_ctx *ctx, const char *quoted)
{
    ckn_text text = ckn_text_new(ctx);
    for (; *quoted; quoted++)
        ckn_text_append(&text, *quoted == '%' ? "%%" : quoted, *quoted == '%' ? 2 : 1);
    return ckn_text_bytes(&text).data;
}

static const char *tic_text(const writer *w, const ckn_tic *tic)
{
    ckn_ctx *ctx = w->script.ctx;
    if (!tic->exponent || tic->lines.count == 0)
        return without_formats(ctx, ckn_quote_lines(ctx, tic->lines, w->picture));

    const char *base = tic->lines.items[0];
    if (w->picture == CKN_TEX)
        return ckn_format(ctx, "'$%s^{%s}$'", ckn_tex_of(ctx, base),
                          ckn_tex_of(ctx, tic->exponent));
    return ckn_format(ctx, w->picture == CKN_TERMINAL ? "'%s^%s'" : "'%s^{%s}'", base,
                      tic->exponent);
}

static void add_axis(writer *w, const char *name, const ckn_axis *axis, bool with_text)
{
    ckn_text_add(&w->script, "set %srange [%.14g:%.14g]\nset %stics (", name, axis->low, axis->high,
                 name);
    for (int i = 0; i < axis->count; i++)
        ckn_text_add(&w->script, "%s%s %.14g", i > 0 ? ", " : "",
                     with_text ? tic_text(w, &axis->tics[i]) : "''", axis->tics[i].place);
    if (axis->count == 0)
        ckn_text_add(&w->script, "'' %.14g", axis->low);

    const bool plain = axis->named || w->picture == CKN_TERMINAL;
    ckn_text_add(&w->script, ") %senhanced", plain ? "no" : "");
    if (axis->slanted && w->picture != CKN_TERMINAL)
        ckn_text_add(&w->script, " rotate by %d right", CKN_SLANT_DEGREES);
    else if (*name == 'x')
        ckn_text_add(&w->script, " norotate center");
    ckn_text_add(&w->script, "\n");
}

static const char *on_screen(const writer *w, double x, double y)
{
    return ckn_format(w->script.ctx, "screen %.4f, screen %.4f", x / w->layout->width,
                      y / w->layout->height);
}

/* Line by line, since the terminals disagree on the room between lines. */
static void add_caption(writer *w, const ckn_caption *caption, bool upright, const char *anchor)
{
    for (int i = 0; i < caption->lines.count; i++) {
        const double on = i * CKN_LEADING * w->layout->em;
        ckn_text_add(&w->script, "set label %s at %s %s%s noenhanced\n",
                     ckn_quote(w->script.ctx, caption->lines.items[i], w->picture),
                     on_screen(w, caption->x + (upright ? on : 0), caption->y - (upright ? 0 : on)),
                     anchor, upright ? " rotate by 90" : "");
    }
}

static void add_legend_texts(writer *w, const ckn_placed_legend *placed)
{
    for (int i = 0; i < placed->legend.count; i++)
        add_caption(w, &placed->captions[i], false, "left");
}

/* gnuplot ends a sample a little before the place that it is given. */
static void add_legend_samples(writer *w, const ckn_placed_legend *placed)
{
    for (int i = 0; i < placed->legend.count; i++)
        ckn_text_add(&w->script, ", \\\n     keyentry %s title ' ' at %s",
                     placed->legend.entries[i].style,
                     on_screen(w, placed->captions[i].x, placed->captions[i].y));
}

static void add_colours(writer *w, const ckn_placed_panel *placed)
{
    const ckn_box bar = placed->bar;
    ckn_text_add(&w->script, "set palette defined (%s)\n",
                 placed->colours.low < 0 ? DIVERGING : VIRIDIS);
    add_axis(w, "cb", &placed->colours, true);
    if (placed->has_bar)
        ckn_text_add(&w->script, "set colorbox vertical user origin %s size %s\n",
                     on_screen(w, bar.left, bar.bottom),
                     on_screen(w, bar.right - bar.left, bar.top - bar.bottom));
    else
        ckn_text_add(&w->script, "unset colorbox\n");
    add_caption(w, &placed->bar_label, true, "center");
}

static void add_panel(writer *w, int p)
{
    const ckn_placement *layout = w->layout;
    const ckn_panel *panel = &w->figure->panels[p];
    const ckn_placed_panel *placed = &layout->panels[p];
    const bool last = p + 1 == w->figure->count;

    ckn_text_add(&w->script, "\n# Panel %d\nunset label\n%s\n", p + 1,
                 panel->image.data ? "unset grid" : "set grid lt 1 lc rgb '#e4e4e4'");
    ckn_text_add(&w->script,
                 "set lmargin at screen %.4f; set rmargin at screen %.4f\n"
                 "set bmargin at screen %.4f; set tmargin at screen %.4f\n",
                 placed->frame.left / layout->width, placed->frame.right / layout->width,
                 placed->frame.bottom / layout->height, placed->frame.top / layout->height);
    add_caption(w, &placed->title, false, "center");
    add_caption(w, &placed->x_label, false, "center");
    add_caption(w, &placed->y_label, true, "center");
    add_legend_texts(w, &placed->legend);
    if (last)
        add_legend_texts(w, &layout->legend);

    add_axis(w, "x", &placed->axes[CKN_X], true);
    add_axis(w, "y", &placed->axes[CKN_Y], !placed->shares_y);
    if (panel->image.data)
        add_colours(w, placed);

    ckn_add_curves(&w->script, panel, &w->rows[p], placed->axes, w->picture);
    add_legend_samples(w, &placed->legend);
    if (last)
        add_legend_samples(w, &layout->legend);
    ckn_text_add(&w->script, "\n");
}

/* In the terminal, panels follow each other, and text cannot be turned. */
static void add_panel_of_letters(writer *w, int p)
{
    enum { WIDTH = 79, EMS_ACROSS = 40, EMS_ALONG = 14 };
    ckn_ctx *ctx = w->script.ctx;
    const ckn_panel *panel = &w->figure->panels[p];
    const char *vertical = panel->axes.y_label ? panel->axes.y_label : "";
    const ckn_axis axes[] = {ckn_axis_of(ctx, panel, CKN_X, EMS_ACROSS),
                             ckn_axis_of(ctx, panel, CKN_Y, EMS_ALONG)};

    ckn_text_add(
        &w->script,
        "set terminal dumb nofeed size %d,%d\nset key below Left reverse samplen 2 height "
        "1\nset title %s noenhanced\nset xlabel %s noenhanced\nset x2label %s noenhanced\n",
        WIDTH, panel->image.data ? 42 : 28, ckn_quote(ctx, panel->axes.title, w->picture),
        ckn_quote(ctx, panel->axes.x_label, w->picture),
        ckn_quote(ctx, ckn_format(ctx, "vertical: %s", vertical), w->picture));
    add_axis(w, "x", &axes[CKN_X], true);
    add_axis(w, "y", &axes[CKN_Y], true);

    ckn_add_curves(&w->script, panel, &w->rows[p], axes, w->picture);
    const ckn_legend legend = ckn_legend_of(ctx, panel, w->picture);
    for (int i = 0; i < legend.count; i++)
        ckn_text_add(&w->script, ", keyentry %s title %s noenhanced", legend.entries[i].style,
                     ckn_quote(ctx, legend.entries[i].label, w->picture));
    ckn_text_add(&w->script, "\n");
}

/* The script so far has said what `data` is. */
static void add_figure(writer *w, const char *output)
{
    ckn_ctx *ctx = w->script.ctx;
    ckn_text_add(&w->script,
                 "set encoding utf8\nset datafile separator comma\n%sset tics out nomirror scale "
                 "0.6\n",
                 CKN_CURVE_FUNCTIONS);
    if (w->picture == CKN_TERMINAL) {
        for (int p = 0; p < w->figure->count; p++)
            add_panel_of_letters(w, p);
        return;
    }

    w->layout = ckn_placement_of(ctx, w->figure, w->picture);
    if (!w->layout)
        return;
    add_terminal(w);
    if (output)
        ckn_text_add(&w->script, "set output %s\n", ckn_quote_path(ctx, output));
    /* gnuplot keeps the tics' texts further off than the layout has them, and most so in SVG. */
    const bool svg = w->picture == CKN_SVG;
    ckn_text_add(&w->script,
                 "set xtics offset 0,%g; set ytics offset %g,0; set cbtics offset %g,0\n"
                 "set clip two; set pointintervalbox 1e-3\nset key Left reverse samplen 1.5\nset "
                 "multiplot\n",
                 svg ? 0.6 : 0.35, svg ? 0.8 : 0.6, svg ? -0.8 : -0.6);
    for (int p = 0; p < w->figure->count; p++)
        add_panel(w, p);
    ckn_text_add(&w->script, "unset multiplot\nunset output\n");
}

ckn_bytes ckn_figure_script(ckn_ctx *ctx, const ckn_figure *figure, ckn_picture picture,
                            const char *name)
{
    writer w = {
        .script = ckn_text_new(ctx), .figure = ckn_figure_shown(ctx, figure), .picture = picture};
    if (!w.figure)
        return ckn_text_bytes(&w.script);

    ckn_find_rows(w.figure, picture, w.rows);
    ckn_text_add(&w.script,
                 "# Run this with gnuplot beside its data, whose columns 3 to 5 are x, y and the "
                 "value. A logarithmic axis is a linear one in the exponent.\n"
                 "data = %s\n",
                 ckn_quote_path(ctx, ckn_picture_beside(ctx, name, CKN_DATA_ENDING)));
    add_figure(&w, name);
    return ckn_text_bytes(&w.script);
}

ckn_bytes ckn_figure_whole_script(ckn_ctx *ctx, const ckn_figure *figure, ckn_picture picture,
                                  const char *output)
{
    writer w = {
        .script = ckn_text_new(ctx), .figure = ckn_figure_shown(ctx, figure), .picture = picture};
    if (!w.figure)
        return ckn_text_bytes(&w.script);

    const ckn_scope scope = ckn_scope_begin(ctx);
    ckn_text_add(&w.script, "$data << EOD\n%sEOD\ndata = '$data'\n",
                 ckn_bare_data(ctx, w.figure, picture, w.rows).data);
    add_figure(&w, output);
    ckn_scope_end(ctx, scope);
    return ckn_text_bytes(&w.script);
}
