/* Sets legends under their panels. */
#include "plot/lettering.h"
#include "plot/placement.h"

#include <math.h>
#include <string.h>

/* In ems: the room before an entry's text, after it, and above the legend. */
static const double SAMPLE = 2.3, GAP = 0.9, ABOVE = 0.3;

void ckn_legend_flow(ckn_ctx *ctx, ckn_placed_legend *placed, double room, double em)
{
    double depth = ABOVE;
    for (int first = 0, end = 0; first < placed->legend.count; first = end) {
        double width = 0;
        int lines = 1;
        for (; end < placed->legend.count; end++) {
            const ckn_words text =
                ckn_fold(ctx, placed->legend.entries[end].label, room / em - SAMPLE);
            const double wider = width + SAMPLE + ckn_lines_width(text) + GAP;
            if (end > first && wider * em > room)
                break;
            placed->captions[end] =
                (ckn_caption){text, (width + SAMPLE) * em, -(depth + CKN_LEADING / 2) * em};
            lines = ckn_max(lines, text.count);
            width = wider;
        }

        for (int i = first; i < end; i++)
            placed->captions[i].x += fmax(0, room - (width - GAP) * em) / 2;
        depth += lines * CKN_LEADING;
    }
    placed->height = placed->legend.count > 0 ? depth * em : 0;
}

void ckn_legend_move(ckn_placed_legend *placed, double left, double top)
{
    for (int i = 0; i < placed->legend.count; i++) {
        placed->captions[i].x += left;
        placed->captions[i].y += top;
    }
}

static int find_entry(const ckn_legend *legend, const char *label)
{
    int i = 0;
    while (i < legend->count && strcmp(legend->entries[i].label, label) != 0)
        i++;
    return i;
}

ckn_legend ckn_legend_shared(const ckn_legend *legends, int count)
{
    ckn_legend shared = legends[0];
    if (count < 2 || shared.of_series == 0)
        return (ckn_legend){0};

    for (const ckn_legend *other = legends + 1; other < legends + count; other++) {
        bool same = other->of_series == shared.of_series;
        for (int i = 0; same && i < shared.of_series; i++)
            same = strcmp(other->entries[i].label, shared.entries[i].label) == 0 &&
                   strcmp(other->entries[i].style, shared.entries[i].style) == 0;
        if (!same)
            return (ckn_legend){0};

        for (int i = other->of_series; i < other->count; i++)
            if (find_entry(&shared, other->entries[i].label) == shared.count)
                shared.entries[shared.count++] = other->entries[i];
    }
    return shared;
}
