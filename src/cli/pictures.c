/* A figure's way into files. */
#include "cli/cli.h"

#include "plot/own_files.h"

#include <string.h>

static ckn_look look_of(cli *run)
{
    return ckn_look_parse(run->ctx, run->values[OPT_SIZE], run->values[OPT_FONT]);
}

void cli_check_look(cli *run)
{
    const char *plot = run->values[OPT_PLOT];
    if (plot ? strcmp(plot, "-") == 0 : run->command != &cli_reproduce)
        cli_refuse(run, WITH(SIZE) | WITH(FONT), plot ? "for the terminal" : "without --plot");

    if (!plot)
        cli_refuse(run, WITH_VIEW, "without --plot");
    ckn_axis_range_parse(run->ctx, run->values[OPT_XRANGE]);
    ckn_axis_range_parse(run->ctx, run->values[OPT_YRANGE]);

    const ckn_look look = look_of(run);
    const bool tex = plot && ckn_picture_of(run->ctx, plot) == CKN_TEX;
    if (tex && *look.font)
        ckn_note(run->ctx, "LaTeX sets the plot's text in the document's font, so %s is not used",
                 look.font);
    if (tex)
        ckn_picture_drawing(run->ctx, plot);
}

void cli_will_draw(cli *run, const char *path)
{
    ckn_ctx *ctx = run->ctx;
    const ckn_picture picture = ckn_picture_of(ctx, path);
    if (picture == CKN_TERMINAL)
        return;

    cli_will_write(run, path);
    if (picture == CKN_TEX) {
        cli_will_write(run, ckn_picture_drawing(ctx, path));
        ckn_spare_document(ctx, path);
    }
    if (cli_has(run, OPT_SCRIPT)) {
        cli_will_write(run, ckn_picture_beside(ctx, path, CKN_DATA_ENDING));
        cli_will_write(run, ckn_picture_beside(ctx, path, ".gp"));
        ckn_spare_edits(ctx, path);
    }
}

/* NULL on failure. */
static const ckn_figure *as_asked(cli *run, const ckn_figure *figure)
{
    ckn_figure styled = *figure;
    styled.look = look_of(run);
    ckn_figure_set_view(&styled, run->values[OPT_PANEL], run->values[OPT_TITLE],
                        run->values[OPT_XRANGE], run->values[OPT_YRANGE]);

    const ckn_figure *shown = ckn_figure_shown(run->ctx, &styled);
    int usual = 0;
    for (int p = 0; p < figure->count; p++)
        usual += !figure->panels[p].spare;
    if (shown && shown->count < usual && !cli_has(run, OPT_PANEL))
        ckn_note(run->ctx,
                 "at this width only the first of %d panels is drawn; choose with --panel", usual);
    return shown;
}

void cli_save_figure(cli *run, const ckn_figure *figure, const char *path)
{
    ckn_ctx *ctx = run->ctx;
    const ckn_picture picture = ckn_picture_of(ctx, path);
    const ckn_figure *shown = ckn_given(ctx, figure, "figure") ? as_asked(run, figure) : NULL;
    if (!shown)
        return;
    if (picture == CKN_TERMINAL) {
        fputs(ckn_figure_render(ctx, shown, picture).data,
              cli_has(run, OPT_JSON) ? stderr : run->out);
        return;
    }

    if (cli_has(run, OPT_SCRIPT))
        ckn_save_script(ctx, shown, path);
    ckn_figure_save(ctx, shown, path);
}
