#include "support.h"

#include "plot/figure.h"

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
    ckn_figure_panel(figure, (ckn_axes){0});
    ckn_figure_image(figure, title, ROW(0), 0);
    ckn_figure_panel(figure, (ckn_axes){.y_scale = CKN_LOGARITHMIC});
    static const char *const marks[] = {"PNG", "a_b `touch", "%PDF", "touch"};
    for (ckn_picture picture = CKN_PNG; picture <= CKN_TERMINAL; picture++) {
        const ckn_bytes bytes = ckn_figure_render(ctx, figure, picture);
        cr_assert(strstr(bytes.data, marks[picture]), "%s", ckn_ctx_message(ctx));
    }
    cr_assert(access(trap, F_OK) != 0);
    REFUSED(ckn_figure_save(ctx, figure, scratch("plot.gif")), ".png, .svg or .pdf");
}
