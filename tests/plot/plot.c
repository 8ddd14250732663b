#include "support.h"

#include "plot/lettering.h"
#include "plot/placement.h"

#include <unistd.h>

TEST(plot, keeps_text_as_text_in_every_format)
{
    const char *trap = scratch("ran");
    ckn_figure *figure = ckn_figure_new(ctx);
    const char *title =
        ckn_format(ctx, "a_b `touch %s` '; system('touch %s')\n!touch %s", trap, trap, trap);
    ckn_figure_panel(figure, (ckn_axes){title, title, title, CKN_LOGARITHMIC, CKN_EXPONENTS});
    ckn_figure_series(figure, title, CKN_MARKED_LINES,
                      ckn_mat_reshape(ROW(1, 900, 0, 2, 10, -HUGE_VAL), 3, 2));
    ckn_figure_image(figure, (ckn_axes){0}, title, ROW(0), 0);
    ckn_figure_panel(figure, (ckn_axes){.y_scale = CKN_LOGARITHMIC});
    static const char *const marks[] = {"PNG", "a_b `touch", "%PDF", "%!PS", NULL, "touch"};
    for (ckn_picture picture = CKN_PNG; picture <= CKN_TERMINAL; picture++) {
        if (picture == CKN_TEX)
            continue;
        const ckn_bytes bytes = ckn_figure_render(ctx, figure, picture);
        cr_assert(strstr(bytes.data, marks[picture]), "%s", ckn_ctx_message(ctx));
    }
    ckn_figure_save(ctx, figure, scratch("plot.tex"));
    cr_assert(
        strstr(ckn_file_read(ctx, scratch("plot.tex")).data, "\\_$b$ \\textasciigrave{}touch"));
    cr_assert(access(trap, F_OK) != 0);
    REFUSED(ckn_figure_save(ctx, figure, scratch("plot.gif")), ".png, .svg or .pdf");
}

TEST(plot, spells_text_for_latex)
{
    cr_assert_str_eq(ckn_tex_of(ctx, "\\input{x1} 5% & a cost"),
                     "\\textbackslash{}input\\{$x$1\\} 5\\% \\& a cost");
    cr_assert_str_eq(ckn_tex_of(ctx, "f’s σ₁"), "$f$’s \\ensuremath{\\sigma}\\ensuremath{{}_1}");
}

TEST(plot, reads_sizes_and_fonts)
{
    static const struct {
        const char *size;
        double width, height;
    } sizes[] = {{"3.25inx2in", 234, 144},
                 {"2.54 x 5.08 cm", 72, 144},
                 {"254mmX100pt", 720, 100},
                 {"800×600px", 600, 450},
                 {"3in", 216, 0}};
    for (int i = 0; i < CKN_LENGTH(sizes); i++) {
        const ckn_look look = ckn_look_parse(ctx, sizes[i].size, NULL);
        cr_assert_float_eq(look.width, sizes[i].width, 1e-9, "%s", sizes[i].size);
        cr_assert_float_eq(look.height, sizes[i].height, 1e-9, "%s", sizes[i].size);
    }

    const ckn_look both = ckn_look_parse(ctx, NULL, "Times New Roman, 8.5pt");
    cr_assert_str_eq(both.font, "Times New Roman");
    cr_assert_eq(both.font_size, 8.5);
    cr_assert_eq(ckn_look_parse(ctx, NULL, "9").font_size, 9);
    cr_assert_str_eq(ckn_look_parse(ctx, NULL, "Times").font, "Times");

    REFUSED(ckn_look_parse(ctx, "3x2", NULL), "with their unit");
    REFUSED(ckn_look_parse(ctx, "3,25inx2in", NULL), "is not a size");
    REFUSED(ckn_look_parse(ctx, "3inx", NULL), "is not a size");
    REFUSED(ckn_look_parse(ctx, "300inx2in", NULL), "out of range");
    REFUSED(ckn_look_parse(ctx, NULL, "a';system('x'),8"), "is not a font");
    REFUSED(ckn_look_parse(ctx, NULL, "Times,big"), "is not a font");
    REFUSED(ckn_look_parse(ctx, NULL, "Times,0"), "out of range");
}

static ckn_figure *two_panels(void)
{
    ckn_figure *figure = ckn_figure_new(ctx);
    const ckn_mat points = ckn_mat_copy(ctx, ckn_mat_reshape(ROW(0, 1, 1, 10, 2, 1000), 3, 2));
    ckn_figure_panel(figure, (ckn_axes){.title = "Squared norm", .y_scale = CKN_LOGARITHMIC});
    ckn_figure_series(figure, "one", CKN_MARKED_LINES, points);
    ckn_figure_series(figure, "the same", CKN_MARKED_LINES, points);
    ckn_figure_panel(figure, (ckn_axes){.title = "Norm by distance"});
    ckn_figure_series(figure, NULL, CKN_BARS, points);
    return figure;
}

static const char *titles_shown(ckn_figure *figure, const char *panels, const char *title)
{
    ckn_figure_set_view(figure, panels, title, NULL, NULL);
    const ckn_figure *shown = ckn_figure_shown(ctx, figure);
    ckn_text titles = ckn_text_new(ctx);
    for (int p = 0; shown && p < shown->count; p++)
        ckn_text_add(&titles, "[%s]", shown->panels[p].axes.title);
    return ckn_text_bytes(&titles).data;
}

TEST(plot, curves_that_coincide_are_equally_thin_and_differ_in_dashes_and_markers)
{
    const ckn_legend legend = ckn_legend_of(ctx, two_panels()->panels, CKN_PDF);
    const char *script = ckn_figure_whole_script(ctx, two_panels(), CKN_PDF, NULL).data;
    for (int s = 0; s < 2; s++) {
        cr_assert(strstr(script, ckn_format(ctx, "%s notitle", legend.entries[s].style)));
        cr_assert(strstr(legend.entries[s].style, s == 0 ? "lw 1.4 dt solid" : "lw 1.4 dt ("));
        cr_assert(strstr(legend.entries[s].style, s == 0 ? "pt 6" : "pt 4"));
    }
}

TEST(plot, shows_the_panels_and_the_title_that_were_asked_for)
{
    ckn_figure *figure = two_panels();
    cr_assert_str_eq(titles_shown(figure, "NORM", NULL), "[Norm by distance]");
    cr_assert_str_eq(titles_shown(figure, "distance, 1", NULL), "[Norm by distance][Squared norm]");
    cr_assert_str_eq(titles_shown(figure, "1", "A"), "[A]");
    cr_assert_str_eq(titles_shown(figure, NULL, "A"), "[A: Squared norm][A: Norm by distance]");
    cr_assert_str_eq(titles_shown(figure, NULL, ""), "[][]");
    REFUSED(titles_shown(figure, "3", NULL), "1 'Squared norm', 2 'Norm by distance'");
    REFUSED(titles_shown(figure, "", NULL), "no panel");

    figure->first_is_main = true;
    ckn_figure_set_look(figure, "3.25in", NULL);
    cr_assert_str_eq(titles_shown(figure, NULL, NULL), "[Squared norm]");
    cr_assert_str_eq(titles_shown(figure, "all", ""), "[][]");
    ckn_figure_set_look(figure, "6.5in", NULL);
    cr_assert_str_eq(titles_shown(figure, NULL, ""), "[][]");
}

TEST(plot, axes_span_the_ranges_that_were_asked_for)
{
    static const struct {
        const char *x, *y;
        double low, high; /* of the y axis, in decades */
    } cases[] = {{NULL, "0.01:100", -2, 2},
                 {NULL, ":100", -0.05, 2},
                 {"0.5:", NULL, 0.9, 3.1},
                 {NULL, "1e5:", 5, 10}};
    ckn_figure *figure = two_panels();
    for (int i = 0; i < CKN_LENGTH(cases); i++) {
        ckn_figure_set_view(figure, NULL, NULL, cases[i].x, cases[i].y);
        const ckn_axis y = ckn_axis_of(ctx, ckn_figure_shown(ctx, figure)->panels, CKN_Y, 20);
        cr_assert_float_eq(y.low, cases[i].low, 1e-6, "case %d", i);
        cr_assert_float_eq(y.high, cases[i].high, 1e-6, "case %d", i);
        cr_assert_geq(y.count, 2);
    }

    static const char *const wrong[] = {"", "1", "2:1", "1:1", "1:2:3", "a:b", "1,5:2", "nan:"};
    for (int i = 0; i < CKN_LENGTH(wrong); i++)
        REFUSED(ckn_axis_range_parse(ctx, wrong[i]), "is not a range");
    ckn_figure_set_view(figure, NULL, NULL, NULL, "0:1");
    REFUSED(ckn_figure_save(ctx, figure, scratch("plot.svg")), "is logarithmic");
}

TEST(plot, gives_a_colour_bar_to_each_scale)
{
    for (int limit = 1; limit <= 2; limit++) {
        ckn_figure *figure = ckn_figure_new(ctx);
        for (int p = 0; p < 2; p++) {
            ckn_figure_image(figure, (ckn_axes){0}, "value", ckn_mat_identity(ctx, 3),
                             p == 0 ? 1 : limit);
        }
        const ckn_placement *layout = ckn_placement_of(ctx, figure, CKN_PDF);
        cr_assert_eq(layout->panels[0].has_bar + layout->panels[1].has_bar, limit);
    }
}

TEST(plot, tics_tell_close_values_apart_and_tiny_sizes_are_refused)
{
    ckn_figure *figure = ckn_figure_new(ctx);
    ckn_figure_panel(figure, (ckn_axes){"title", "x", "y", CKN_LINEAR, CKN_LINEAR});
    ckn_figure_series(figure, NULL, CKN_LINES, ckn_mat_reshape(ROW(0, 1e6, 1, 1e6 + 0.5), 2, 2));
    const ckn_axis axis = ckn_axis_of(ctx, figure->panels, CKN_Y, 20);
    cr_assert_str_eq(axis.tics[1].lines.items[0], "1000000.1");

    ckn_figure_set_look(figure, "1inx1in", "14");
    REFUSED(ckn_figure_save(ctx, figure, scratch("plot.pdf")), "leaves no room");
}
