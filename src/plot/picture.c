/* Figures as pictures and as their files. */
#include "plot/lettering.h"
#include "plot/own_files.h"

#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const char *const ENDINGS[] = {".png", ".svg", ".pdf", ".eps", ".tex"};

/* What a complete picture has among its last bytes. */
static const char *const TRAILERS[] = {"IEND\xAE\x42\x60\x82", "</svg>", "%%EOF", "%%EOF",
                                       "\\endgroup",           " "};

/* gnuplot can exit with 0 and leave an empty or a cut file. */
static ckn_bytes complete(ckn_ctx *ctx, ckn_bytes bytes, ckn_picture picture)
{
    enum { TAIL = 16 };
    const size_t tail = bytes.size < TAIL ? bytes.size : TAIL;
    if (!memmem(bytes.data + bytes.size - tail, tail, TRAILERS[picture], strlen(TRAILERS[picture])))
        ckn_gnuplot_failed(ctx, "");
    return ckn_ok(ctx) ? bytes : (ckn_bytes){"", 0};
}

ckn_picture ckn_picture_of(ckn_ctx *ctx, const char *path)
{
    for (ckn_picture picture = CKN_PNG; picture < CKN_TERMINAL; picture++)
        if (ckn_path_ends(path, ENDINGS[picture]))
            return picture;
    if (strcmp(path, "-") != 0)
        ckn_fail(ctx, CKN_ERR_INPUT,
                 "the format of the plot '%s' is unknown; end the name in .png, .svg or .pdf, in "
                 ".eps or .tex, or give - for the terminal",
                 path);
    return CKN_TERMINAL;
}

const char *ckn_picture_beside(ckn_ctx *ctx, const char *path, const char *ending)
{
    const char *dot = strrchr(path, '.');
    return ckn_format(ctx, "%.*s%s", dot ? (int)(dot - path) : INT_MAX, path, ending);
}

const char *ckn_picture_name(const char *path)
{
    return strrchr(path, '/') ? strrchr(path, '/') + 1 : path;
}

/* gnuplot's own name for it, NAME.pdf, would replace the same figure as a PDF. */
const char *ckn_picture_drawing(ckn_ctx *ctx, const char *path)
{
    for (const char *c = ckn_picture_name(path); *c; c++)
        if (strchr("\\{}%#$&^~\"", *c) || (unsigned char)*c < ' ')
            ckn_fail(ctx, CKN_ERR_INPUT,
                     "LaTeX cannot include a file named '%.60s'; use letters, digits and hyphens",
                     ckn_picture_name(path));
    return ckn_picture_beside(ctx, path, "-inc.pdf");
}

/* Browsers would blur the grid of a heat map, and gnuplot's markers are thinner than its lines. */
static const char *with_style(ckn_ctx *ctx, const char *svg)
{
    const char *end = strstr(svg, TRAILERS[CKN_SVG]);
    return ckn_format(
        ctx,
        "%.*s<style>image { image-rendering: pixelated } [id^=gpPt] { stroke-width: 0.4 }"
        "</style></svg>",
        end ? (int)(end - svg) : 0, svg);
}

ckn_bytes ckn_figure_render(ckn_ctx *ctx, const ckn_figure *figure, ckn_picture picture)
{
    const ckn_bytes output = complete(
        ctx, ckn_gnuplot(ctx, ckn_figure_whole_script(ctx, figure, picture, NULL)), picture);
    if (picture != CKN_SVG)
        return output;
    const char *svg = with_style(ctx, output.data);
    return (ckn_bytes){svg, strlen(svg)};
}

ckn_words ckn_render_svgs(ckn_ctx *ctx, ckn_words scripts)
{
    if (scripts.count == 0)
        return scripts;

    ckn_text all = ckn_text_new(ctx);
    for (int i = 0; i < scripts.count; i++)
        ckn_text_add(&all, "reset\n%sset terminal unknown\n", scripts.items[i]);
    const char *rest = ckn_gnuplot(ctx, ckn_text_bytes(&all)).data;

    const char **svgs = CKN_NEW(ctx, const char *, scripts.count);
    for (int i = 0; svgs && i < scripts.count && ckn_ok(ctx); i++) {
        const char *start = strstr(rest, "<svg");
        const char *end = start ? strstr(start, TRAILERS[CKN_SVG]) : NULL;
        if (!end) {
            ckn_gnuplot_failed(ctx, "");
            break;
        }
        rest = end + strlen(TRAILERS[CKN_SVG]);
        svgs[i] = with_style(ctx, start);
    }
    return (ckn_words){ckn_ok(ctx) ? scripts.count : 0, svgs};
}

/* Reads a file that gnuplot wrote, and removes it whatever has failed. */
static ckn_bytes take_file(ckn_ctx *ctx, const char *path, ckn_picture picture)
{
    const ckn_bytes bytes = ckn_file_read(ctx, path);
    unlink(path);
    return complete(ctx, bytes, picture);
}

/* gnuplot writes the two files only under names, so it does that in a folder of its own. */
static void save_tex(ckn_ctx *ctx, const ckn_figure *figure, const char *path)
{
    static const char INCLUDED[] = "{./drawing}";
    ckn_spare_document(ctx, path);
    const char *drawing_path = ckn_picture_drawing(ctx, path);
    const ckn_bytes script = ckn_figure_whole_script(ctx, figure, CKN_TEX, "drawing.tex");
    const char *setting = getenv("TMPDIR");
    const char *parent = setting && *setting ? setting : "/tmp";
    char folder[PATH_MAX];
    snprintf(folder, sizeof folder, "%s/cknlab-XXXXXX", parent);
    if (!ckn_ok(ctx))
        return;
    if (!mkdtemp(folder)) {
        ckn_fail(ctx, CKN_ERR_IO, "cannot make a folder in %s: %s; set TMPDIR to a writable one",
                 parent, strerror(errno));
        return;
    }

    const char *text_file = ckn_format(ctx, "%s/drawing.tex", folder);
    const char *drawing_file = ckn_format(ctx, "%s/drawing.pdf", folder);
    const char *moved = ckn_format(ctx, "cd %s\n%s", ckn_quote_path(ctx, folder), script.data);
    ckn_gnuplot(ctx, (ckn_bytes){moved, strlen(moved)});
    const ckn_bytes text = take_file(ctx, text_file, CKN_TEX);
    const ckn_bytes drawing = take_file(ctx, drawing_file, CKN_PDF);
    rmdir(folder);

    const char *included = strstr(text.data, INCLUDED);
    if (!included) {
        ckn_gnuplot_failed(ctx, "");
        return;
    }
    const char *renamed = ckn_format(ctx, "%.*s{%s}%s", (int)(included - text.data), text.data,
                                     ckn_picture_name(drawing_path), included + strlen(INCLUDED));
    ckn_file_write(ctx, drawing_path, drawing);
    ckn_file_write(ctx, path, (ckn_bytes){renamed, strlen(renamed)});
}

void ckn_figure_save(ckn_ctx *ctx, const ckn_figure *figure, const char *path)
{
    if (!ckn_given(ctx, path, "path"))
        return;

    const ckn_scope scope = ckn_scope_begin(ctx);
    const ckn_picture picture = ckn_picture_of(ctx, path);
    if (picture == CKN_TERMINAL)
        ckn_fail(ctx, CKN_ERR_INPUT,
                 "the library does not print; save the figure as .png, .svg or .pdf");
    if (picture == CKN_TEX)
        save_tex(ctx, figure, path);
    else
        ckn_file_write(ctx, path, ckn_figure_render(ctx, figure, picture));
    ckn_scope_end(ctx, scope);
}

ckn_bytes ckn_figure_draw(ckn_ctx *ctx, const ckn_figure *figure, const char *format)
{
    if (!ckn_given(ctx, format, "format"))
        return (ckn_bytes){"", 0};

    ckn_picture picture = CKN_PNG;
    while (picture < CKN_TEX && strcmp(format, ENDINGS[picture] + 1) != 0)
        picture++;
    if (picture == CKN_TEX)
        ckn_fail(ctx, CKN_ERR_INPUT,
                 "a picture in memory cannot have the format '%.20s'; use png, svg, pdf or eps",
                 format);

    const ckn_scope scope = ckn_scope_begin(ctx);
    const ckn_bytes drawn = ckn_figure_render(ctx, figure, picture);
    ckn_scope_keep_block(ctx, scope, drawn.data);
    return ckn_ok(ctx) ? drawn : (ckn_bytes){"", 0};
}
