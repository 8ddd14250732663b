#include "plot/data.h"

#include <math.h>

enum { MOST_PIXELS = 256, TERMINAL_COLUMNS = 64, TERMINAL_ROWS = 32 };

static const char HEADER[] = "panel,series,x,y,value,y_unit,caveat\n";

typedef struct {
    ckn_text csv;
    bool bare;
    const ckn_panel *panel;
} writer;

static int blocks(int entries, int size)
{
    return (entries + size - 1) / size;
}

void ckn_find_rows(const ckn_figure *figure, ckn_picture picture, ckn_panel_rows *rows)
{
    const bool letters = picture == CKN_TERMINAL;
    int next = 0;
    for (int p = 0; p < figure->count; p++) {
        const ckn_panel *panel = &figure->panels[p];
        const ckn_mat image = panel->image;
        const int width = ckn_max(1, blocks(image.cols, letters ? TERMINAL_COLUMNS : MOST_PIXELS));
        const int height = ckn_max(1, blocks(image.rows, letters ? TERMINAL_ROWS : MOST_PIXELS));
        rows[p] = (ckn_panel_rows){
            .image = {next, blocks(image.cols, width) * blocks(image.rows, height)},
            .pixel_width = width,
            .pixel_height = height};
        next += rows[p].image.count;

        for (int s = 0; s < panel->count; s++) {
            rows[p].series[s] = (ckn_csv_rows){next, panel->series[s].points.rows};
            next += panel->series[s].points.rows;
        }
    }
}

/* The first two cells. gnuplot counts lines, so no cell may break one. */
static const char *row_start(const writer *w, const char *label)
{
    const char *const cells[] = {w->panel->axes.title, label};
    ckn_text start = ckn_text_new(w->csv.ctx);
    for (int i = 0; i < CKN_LENGTH(cells); i++) {
        ckn_csv_add_text(&start, cells[i] && !w->bare ? cells[i] : "");
        ckn_text_add(&start, ",");
    }

    for (size_t i = 0; i < start.size; i++)
        if ((unsigned char)start.data[i] < ' ')
            start.data[i] = ' ';
    return ckn_text_bytes(&start).data;
}

static void add_row(writer *w, const char *start, const double *values, int count,
                    ckn_caveats caveats)
{
    ckn_text_add(&w->csv, "%s", start);
    for (int c = 0; c < 3; c++) {
        if (c < count && isfinite(values[c]))
            ckn_text_add_exact(&w->csv, values[c]);
        ckn_text_add(&w->csv, ",");
    }

    /* For an empty last cell without quotes, gnuplot 5.4 reads what an earlier line had there. */
    ckn_text_add(&w->csv, "%s,\"%s\"\n",
                 w->panel->axes.y_scale == CKN_EXPONENTS ? "log10" : "plain",
                 ckn_caveats_text(w->csv.ctx, caveats));
}

/* A block shows the largest of its values, so that thin lines survive. */
static double largest_in(ckn_mat image, int row, int col, int rows, int cols)
{
    double value = CKN_AT(image, row, col);
    for (int y = row; y < ckn_min(row + rows, image.rows); y++)
        for (int x = col; x < ckn_min(col + cols, image.cols); x++)
            value = fabs(CKN_AT(image, y, x)) > fabs(value) ? CKN_AT(image, y, x) : value;
    return value;
}

static void add_image(writer *w, int width, int height)
{
    const ckn_mat image = w->panel->image;
    const char *label = w->panel->image_label ? w->panel->image_label : "";
    const char *start = row_start(
        w,
        width * height > 1 ? ckn_format(w->csv.ctx, "%s (largest of each block)", label) : label);
    for (int y = 0; y < image.rows; y += height)
        for (int x = 0; x < image.cols; x += width) {
            const double row[] = {x + (width - 1) / 2.0, y + (height - 1) / 2.0,
                                  largest_in(image, y, x, height, width)};
            add_row(w, start, row, CKN_LENGTH(row), 0);
        }
}

static void add_drawn_rows(writer *w, const ckn_figure *figure, const ckn_panel_rows *rows)
{
    ckn_text_add(&w->csv, "%s", HEADER);
    for (int p = 0; p < figure->count; p++) {
        w->panel = &figure->panels[p];
        add_image(w, rows[p].pixel_width, rows[p].pixel_height);

        for (const ckn_series *s = w->panel->series; s < w->panel->series + w->panel->count; s++) {
            const char *start = row_start(w, s->name ? s->name : s->label);
            for (int i = 0; i < s->points.rows; i++)
                add_row(w, start, ckn_mat_row(s->points, i), s->style == CKN_ERROR_BARS ? 3 : 2,
                        ckn_point_caveats(w->panel, s, i));
        }
    }
}

ckn_bytes ckn_bare_data(ckn_ctx *ctx, const ckn_figure *figure, ckn_picture picture,
                        ckn_panel_rows rows[CKN_MAX_PANELS])
{
    writer w = {.csv = ckn_text_new(ctx), .bare = true};
    ckn_find_rows(figure, picture, rows);
    add_drawn_rows(&w, figure, rows);
    return ckn_text_bytes(&w.csv);
}

/* An image that is drawn in blocks follows in full at the end. */
ckn_bytes ckn_figure_data(ckn_ctx *ctx, const ckn_figure *figure)
{
    writer w = {.csv = ckn_text_new(ctx)};
    figure = ckn_figure_shown(ctx, figure);
    if (!figure)
        return ckn_text_bytes(&w.csv);

    ckn_panel_rows rows[CKN_MAX_PANELS];
    ckn_find_rows(figure, CKN_PNG, rows);
    add_drawn_rows(&w, figure, rows);
    for (int p = 0; p < figure->count; p++) {
        w.panel = &figure->panels[p];
        if (rows[p].pixel_width * rows[p].pixel_height > 1)
            add_image(&w, 1, 1);
    }
    return ckn_text_bytes(&w.csv);
}
