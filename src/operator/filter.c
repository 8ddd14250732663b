#include "operator/filter.h"
#include "base/text.h"
#include "operator/op.h"

#include <float.h>
#include <math.h>
#include <string.h>

static int whole(ckn_ctx *ctx, const char *word, const char *what, int least, const char *example)
{
    int value = 0;
    if (!ckn_parse_int(word, &value) || value < least || value > CKN_MAX_LENGTH)
        ckn_fail(ctx, CKN_ERR_INPUT,
                 "the filter's %s '%.40s' is out of range; use a whole number from %d to %d, as in "
                 "%s",
                 what, word, least, CKN_MAX_LENGTH, example);
    return ckn_ok(ctx) ? value : least;
}

static ckn_filter gaussian(ckn_ctx *ctx, ckn_words words)
{
    ckn_filter filter = {.kind = words.count == 2 ? CKN_FILTER_GAUSS : CKN_FILTER_CUT_GAUSS};
    if (!ckn_parse_real(words.items[1], &filter.sigma) || filter.sigma < 1e-6 || filter.sigma > 1e6)
        ckn_fail(
            ctx, CKN_ERR_INPUT,
            "the Gaussian's sigma '%.40s' must be positive, from 1e-6 to 1e6, as in gauss:1.5; "
            "use dirac for no pooling",
            words.items[1]);
    if (words.count == 3)
        filter.width = 2 * whole(ctx, words.items[2], "radius", 0, "gauss:1.5:3") + 1;
    return filter;
}

static ckn_filter listed(ckn_ctx *ctx, ckn_words words)
{
    const ckn_mat taps = ckn_mat_new(ctx, 1, words.count - 1);
    bool long_taps = false;
    for (int i = 0; i < taps.cols; i++)
        long_taps |= strcspn(words.items[i + 1], "eE") > DBL_DIG;
    for (int i = 0; i < taps.cols; i++)
        if (!ckn_parse_real(words.items[i + 1], &taps.data[i]))
            ckn_fail(ctx, CKN_ERR_INPUT,
                     "the tap '%.40s' is not a finite number; write taps as in taps:1:2:1",
                     words.items[i + 1]);
    if (ckn_mat_max(taps) < 1e-30 || ckn_mat_max(taps) > 1e30)
        ckn_fail(ctx, CKN_ERR_INPUT,
                 "the largest tap is %g; scale the taps so that it lies between 1e-30 and 1e30",
                 ckn_mat_max(taps));
    return (ckn_filter){
        .kind = CKN_FILTER_TAPS, .width = taps.cols, .taps = taps.data, .long_taps = long_taps};
}

static ckn_filter from_words(ckn_ctx *ctx, ckn_words words, const char *text)
{
    const char *name = words.items[0];
    if (strcmp(name, "dirac") == 0 && words.count == 1)
        return (ckn_filter){.kind = CKN_FILTER_BOX, .width = 1};
    if (strcmp(name, "global") == 0 && words.count == 1)
        return (ckn_filter){.kind = CKN_FILTER_GLOBAL};
    if (strcmp(name, "box") == 0 && words.count == 2)
        return (ckn_filter){.kind = CKN_FILTER_BOX,
                            .width = whole(ctx, words.items[1], "width", 1, "box:3")};
    if (strcmp(name, "gauss") == 0 && (words.count == 2 || words.count == 3))
        return gaussian(ctx, words);
    if (strcmp(name, "ckn") == 0 && words.count == 2) {
        const int radius = whole(ctx, words.items[1], "radius", 1, "ckn:2");
        return (ckn_filter){
            .kind = CKN_FILTER_CUT_GAUSS, .width = 2 * radius + 1, .sigma = radius / M_SQRT2};
    }
    if (strcmp(name, "taps") == 0 && words.count >= 2)
        return listed(ctx, words);
    ckn_fail(ctx, CKN_ERR_INPUT,
             "unknown filter '%.60s'; use dirac, box:W, gauss:SIGMA, gauss:SIGMA:R, ckn:R, global "
             "or taps:a:b:...",
             text);
    return (ckn_filter){0};
}

const ckn_filter *ckn_filter_parse(ckn_ctx *ctx, const char *text)
{
    if (!ckn_given(ctx, text, "filter"))
        return NULL;
    const ckn_words words = ckn_split(ctx, text, ':');
    ckn_filter *filter = CKN_NEW(ctx, ckn_filter, 1);
    if (!filter)
        return NULL;
    *filter = from_words(ctx, words, text);
    filter->text = ckn_format(ctx, "%s", text);
    return ckn_ok(ctx) ? filter : NULL;
}

const char *ckn_filter_text(const ckn_filter *filter)
{
    return filter ? filter->text : "";
}

static double tap(const ckn_filter *filter, int offset, int index)
{
    if (ckn_filter_is_gaussian(filter))
        return exp(-0.5 * (offset / filter->sigma) * (offset / filter->sigma));
    return filter->taps ? filter->taps[index] : 1;
}

ckn_taps ckn_filter_taps(ckn_ctx *ctx, const ckn_filter *filter, int n)
{
    if (!ckn_given(ctx, filter, "filter") || !ckn_length_check(ctx, n))
        return (ckn_taps){0};

    /* A Gaussian underflows past 38 sigma, and one wider than twice the circle is flat to the last
     * bit. */
    const bool uncut = filter->kind == CKN_FILTER_GAUSS;
    const bool flat = filter->kind == CKN_FILTER_GLOBAL || (uncut && filter->sigma > 2.0 * n);
    const int width = flat ? n : uncut ? 2 * (int)(37.5 * filter->sigma) + 1 : filter->width;
    const int count = ckn_min(width, n);
    const ckn_taps taps = {-((count - 1) / 2), count, CKN_NEW(ctx, double, count)};
    if (!taps.values)
        return (ckn_taps){0};
    long double sum = 0;
    for (int i = 0; i < width; i++) {
        const int offset = i - (width - 1) / 2;
        const double value = flat ? 1 : tap(filter, offset, i);
        taps.values[ckn_wrap(offset - taps.first, n)] += value;
        sum += (long double)value;
    }
    for (int i = 0; filter->kind != CKN_FILTER_TAPS && i < count; i++)
        taps.values[i] /= (double)sum;
    return taps;
}

ckn_taps ckn_filter_support(const ckn_filter *filter, int n)
{
    const bool everywhere = filter->kind == CKN_FILTER_GAUSS || filter->kind == CKN_FILTER_GLOBAL;
    const int count = everywhere ? n : ckn_min(filter->width, n);
    return (ckn_taps){-((count - 1) / 2), count, NULL};
}

ckn_mat ckn_filter_values(ckn_ctx *ctx, const ckn_filter *filter, int n)
{
    const ckn_scope scope = ckn_scope_begin(ctx);
    const ckn_taps taps = ckn_filter_taps(ctx, filter, n);
    const ckn_mat values = ckn_mat_new(ctx, 1, n);
    for (int i = 0; values.data && i < taps.count; i++)
        values.data[ckn_wrap(taps.first + i, n)] = taps.values[i];
    return ckn_scope_keep(ctx, scope, values);
}

/* Powers of ten are exact up to 1e22, so this rebuilds exactly the double that the decimal reads
 * as. */
static bool whole_after(const ckn_filter *filter, int power, double largest)
{
    const double scale = pow(10, fabs((double)power));
    for (int i = 0; i < filter->width; i++) {
        const double value = filter->taps[i];
        const double digits = round(power < 0 ? value / scale : value * scale);
        if (fabs(digits) > largest || (power < 0 ? digits * scale : digits / scale) != value)
            return false;
    }
    return true;
}

bool ckn_filter_is_decimal(const ckn_filter *filter, double largest)
{
    for (int power = -22; filter->taps && !filter->long_taps && power <= 22; power++)
        if (whole_after(filter, power, largest))
            return true;
    return false;
}
