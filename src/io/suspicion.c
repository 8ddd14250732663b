/* The one test on a table's values: whether a row, or a column, is unlike those beside it. */
#include "io/table.h"

#include <math.h>

/* In steps: how far even numbers may be off their line, and how far rounding may take them. */
static const double JITTER = 0.05, COARSEST_ROUNDING = 0.4;
/* A step this many times any other between neighbours is no part of the signals. */
static const double JUMP = 4;
/* The chance of so many whole numbers, under which they are no accident. */
static const double UNLIKELY = 0.01;

/* The fewest numbers that are seldom even by chance, seldom steady, and so in none of many lines.
 */
enum { EVEN_RUN = 4, STEADY_RUN = 7, INNER_RUN = 12 };
enum { FEWEST_STEPS = 6 };

ckn_trend ckn_trend_of(ckn_row line)
{
    ckn_printing printing = {0};
    int count = 0;
    double start = 0;
    double end = 0;
    bool rises = true;
    bool falls = true;
    for (int c = 0; c < line.count && (rises || falls); c++) {
        const ckn_field field = line.fields[c];
        if (field.kind != CKN_FIELD_NUMBER)
            continue;
        rises &= count == 0 || field.value > end;
        falls &= count == 0 || field.value < end;
        start = count++ == 0 ? field.value : start;
        end = field.value;
        if (field.text)
            ckn_printing_add(&printing, field.text, field.value);
    }
    if (count < 2 || !(rises || falls))
        return CKN_TURNS;

    const double step = (end - start) / (count - 1);
    const double unit =
        printing.rounded && count >= STEADY_RUN ? pow(10, printing.finest_place) : 0;
    const double slack = fmax(JITTER * fabs(step), fmin(unit, COARSEST_ROUNDING * fabs(step)));
    for (int c = 0, rank = 0; c < line.count; c++)
        if (line.fields[c].kind == CKN_FIELD_NUMBER &&
            fabs(line.fields[c].value - (start + step * rank++)) > slack)
            return CKN_STEADY;
    return CKN_EVEN;
}

/* The mean over the places where both have numbers; NaN without any. */
static double distance(ckn_row a, ckn_row b)
{
    double sum = 0;
    double count = 0;
    for (int c = 0; c < ckn_min(a.count, b.count); c++) {
        const double step = fabs(a.fields[c].value - b.fields[c].value);
        sum += isnan(step) ? 0 : step;
        count += !isnan(step);
    }
    return count > 0 ? sum / count : (double)NAN;
}

/* In most places, so that one signal's spike does not count. */
static bool are_apart(ckn_row a, ckn_row b, double gap)
{
    int lead = 0;
    for (int c = 0; c < ckn_min(a.count, b.count); c++) {
        const double step = fabs(a.fields[c].value - b.fields[c].value);
        lead += (step > gap) - (step <= gap);
    }
    return lead > 0;
}

/* Many signals start or end at 0, and some are scaled to be 1 in their middle. */
static bool is_telling(ckn_row line, bool at_end)
{
    bool telling = false;
    for (int c = 0; c < line.count; c++)
        telling |= fabs(line.fields[c].value - (at_end ? 0 : line.fields[0].value)) > 0;
    return telling;
}

typedef struct {
    ckn_trend trend;
    int numbers, fractions;
    double step; /* to the next line */
} summary;

static ckn_oddity oddity_of(const ckn_row *lines, const summary *all, int count, int own)
{
    const int first = ckn_max(own - CKN_NEIGHBOURS, 0);
    const int last = ckn_min(own + CKN_NEIGHBOURS, count - 1);
    const int length = all[own].numbers;
    if (first == last || 2 * length <= lines[own].count) /* only the longest signals reach it */
        return CKN_USUAL;

    int alike = 0;
    double numbers = 0;
    double fractions = 0;
    double step = 0;
    for (int i = first; i <= last; i++) {
        if (i == own)
            continue;
        alike += all[i].trend >= all[own].trend;
        numbers += all[i].numbers;
        fractions += all[i].fractions;
        step = i + 1 == own || i == last ? step : fmax(step, all[i].step);
    }

    const bool at_end = own == 0 || own == count - 1;
    const int run = !at_end ? INNER_RUN : all[own].trend == CKN_EVEN ? EVEN_RUN : STEADY_RUN;
    if (length >= run && 2 * alike <= last - first)
        return CKN_AXIS;

    /* Labels are most often first, and least often inside, so fewer numbers tell there. */
    const int fewest = own == 0 ? 2 : at_end ? 3 : 4;
    if (all[own].fractions == 0 && 2 * fractions > numbers && length >= fewest &&
        is_telling(lines[own], at_end) &&
        (at_end ? 1 : count) * pow(1 - fractions / numbers, length) < UNLIKELY)
        return CKN_WHOLE;

    const bool far = step > 0 &&
                     (own == first || are_apart(lines[own - 1], lines[own], JUMP * step)) &&
                     (own == last || are_apart(lines[own + 1], lines[own], JUMP * step));
    return far && length > 1 && length * (last - first - 1) >= FEWEST_STEPS ? CKN_FAR : CKN_USUAL;
}

const ckn_oddity *ckn_oddities(ckn_ctx *ctx, const ckn_row *lines, int count)
{
    summary *all = CKN_NEW(ctx, summary, count);
    ckn_oddity *oddities = CKN_NEW(ctx, ckn_oddity, count);
    for (int i = 0; oddities && i < count; i++)
        all[i] = (summary){ckn_trend_of(lines[i]), ckn_count_kind(lines[i], CKN_FIELD_NUMBER),
                           ckn_count_fractions(lines[i]),
                           i + 1 < count ? distance(lines[i], lines[i + 1]) : 0};
    for (int i = 0; oddities && i < count; i++)
        oddities[i] = oddity_of(lines, all, count, i);
    return oddities;
}
