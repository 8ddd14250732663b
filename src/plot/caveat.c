#include "plot/caveat.h"
#include "base/text.h"

const ckn_mark CKN_MARKS[] = {
    {CKN_CAVEAT_UNDETERMINED, 5, '?', CKN_BELOW, "undetermined", "undetermined"},
    {CKN_CAVEAT_WITHHELD, 5, 'w', CKN_BELOW, "withheld", "prediction withheld"},
    {CKN_CAVEAT_OUTSIDE, 2, 'x', CKN_ABOVE, "outside", "not in the RKHS"},
    {CKN_CAVEAT_OUT_OF_REACH, 2, 'x', CKN_ABOVE, "out of reach", "no member is so near"},
    {CKN_CAVEAT_UPPER_BOUND, 11, '<', CKN_AT_POINT, "upper bound", "upper bound"},
    {.caveat = CKN_CAVEAT_ON_ALPHABET, .name = "only on the alphabet"},
    {.caveat = CKN_CAVEAT_ZEROED, .name = "zeroed coefficients could matter"},
    {CKN_CAVEAT_ROUNDING, 13, '~', CKN_BELOW, "under rounding", "below rounding error"},
    {CKN_CAVEAT_OFF_SCALE, 7, '0', CKN_BELOW, "0 is off the scale", "0, off the scale"},
    {CKN_CAVEAT_LOWER_BOUND, 9, '>', CKN_AT_POINT, "at least", "lower bound"},
    {CKN_CAVEAT_ESTIMATE, 15, 'e', CKN_AT_POINT, "estimate", "estimate"},
    {CKN_CAVEAT_WITHIN_ROUNDING, 3, '*', CKN_AT_POINT, "within rounding", "to within rounding"},
    {.caveat = CKN_CAVEAT_ON_SPHERE, .name = "errors measured on the unit sphere"},
    {0}};

const char *ckn_caveats_text(ckn_ctx *ctx, ckn_caveats caveats)
{
    if (caveats == 0)
        return "";

    ckn_text text = ckn_text_new(ctx);
    for (const ckn_mark *mark = CKN_MARKS; mark->caveat; mark++)
        if (caveats & mark->caveat)
            ckn_text_add(&text, "%s%s", text.size > 0 ? "; " : "", mark->name);
    return ckn_text_bytes(&text).data;
}
