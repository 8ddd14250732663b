/* Reads a figure's size and font. */
#include "plot/figure.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>

/* In points. Cairo's bitmaps end at 32,767 pixels, which is 109 inches of a PNG. */
static const double SHORTEST_SIDE = 36, LONGEST_SIDE = 3600;
static const double SMALLEST_FONT = 3, LARGEST_FONT = 144;

static const struct {
    const char *name;
    double points;
} UNITS[] = {{"px", 0.75}, {"in", 72}, {"cm", 72 / 2.54}, {"mm", 72 / 25.4}, {"pt", 1}};
enum { PIXELS, NO_UNIT = -1 };

typedef struct {
    double number;
    int unit;
} length;

/* Moves the text past the length. The number is 0 where there is none. */
static length take_length(ckn_ctx *ctx, const char **text)
{
    length side = {0, NO_UNIT};
    *text += strspn(*text, " ");
    const int digits = (int)strspn(*text, "0123456789.");
    if (!ckn_parse_real(ckn_format(ctx, "%.*s", digits, *text), &side.number))
        side.number = 0;
    *text += digits;
    *text += strspn(*text, " ");

    for (int u = 0; u < CKN_LENGTH(UNITS) && side.unit == NO_UNIT; u++)
        if (strncasecmp(*text, UNITS[u].name, strlen(UNITS[u].name)) == 0) {
            side.unit = u;
            *text += strlen(UNITS[u].name);
        }
    *text += strspn(*text, " ");
    return side;
}

static bool is_side(double points)
{
    return points >= SHORTEST_SIDE && points <= LONGEST_SIDE;
}

static void read_size(ckn_ctx *ctx, const char *size, ckn_look *look)
{
    const char *rest = size;
    length width = take_length(ctx, &rest);
    const bool both = strspn(rest, "xX×") > 0;
    rest += strspn(rest, "xX×");
    const length height = both ? take_length(ctx, &rest) : width;
    if (width.unit == NO_UNIT) /* as in 8x6cm */
        width.unit = height.unit;
    if (*rest || height.unit == NO_UNIT || width.number == 0 || height.number == 0) {
        ckn_fail(ctx, CKN_ERR_INPUT,
                 "'%.40s' is not a size; write a width and a height with their unit (in, cm, mm, "
                 "pt or px), as in 3.25inx2in, or a width alone",
                 size);
        return;
    }

    look->width = width.number * UNITS[width.unit].points;
    look->height = both ? height.number * UNITS[height.unit].points : 0;
    look->pixels = width.unit == PIXELS || height.unit == PIXELS;
    if (!is_side(look->width) || (both && !is_side(look->height)))
        ckn_fail(ctx, CKN_ERR_INPUT,
                 "the size %.40s is out of range; make each side %gin to %gin, or %gpx to %gpx",
                 size, SHORTEST_SIDE / 72, LONGEST_SIDE / 72, SHORTEST_SIDE / UNITS[PIXELS].points,
                 LONGEST_SIDE / UNITS[PIXELS].points);
}

/* The name goes into a script, and from there into SVG's attributes. */
static bool is_font_name(const char *name)
{
    for (const unsigned char *c = (const unsigned char *)name; *c; c++)
        if (*c < 0x80 && !isalnum(*c) && !strchr(" -_.", *c))
            return false;
    return strlen(name) < CKN_MAX_FONT_NAME;
}

static bool read_points(ckn_ctx *ctx, const char *text, double *points)
{
    const int size = (int)strlen(text) - (ckn_path_ends(text, "pt") ? 2 : 0);
    return ckn_parse_real(ckn_format(ctx, "%.*s", size, text), points);
}

static void read_font(ckn_ctx *ctx, const char *font, ckn_look *look)
{
    const ckn_words parts = ckn_split(ctx, font, ',');
    if (!ckn_ok(ctx))
        return;

    const bool sized =
        parts.count > 0 && read_points(ctx, parts.items[parts.count - 1], &look->font_size);
    const char *name = parts.count > sized ? parts.items[0] : "";
    if (parts.count - sized > 1 || !is_font_name(name) || (!sized && !*name))
        ckn_fail(ctx, CKN_ERR_INPUT,
                 "'%.40s' is not a font; write a name of letters, digits and blanks and then the "
                 "points, as in Times,8",
                 font);
    else if (sized && (look->font_size < SMALLEST_FONT || look->font_size > LARGEST_FONT))
        ckn_fail(ctx, CKN_ERR_INPUT, "a font of %g points is out of range; use %g to %g",
                 look->font_size, SMALLEST_FONT, LARGEST_FONT);
    else
        memcpy(look->font, name, strlen(name) + 1);
}

ckn_look ckn_look_parse(ckn_ctx *ctx, const char *size, const char *font)
{
    const ckn_scope scope = ckn_scope_begin(ctx);
    ckn_look look = {0};
    if (size)
        read_size(ctx, size, &look);
    if (font)
        read_font(ctx, font, &look);
    ckn_scope_end(ctx, scope);
    return ckn_ok(ctx) ? look : (ckn_look){0};
}

void ckn_figure_set_look(ckn_figure *figure, const char *size, const char *font)
{
    if (!figure)
        return;

    const ckn_look look = ckn_look_parse(figure->ctx, size, font);
    if (ckn_ok(figure->ctx))
        figure->look = look;
}
