#include "plot/caveat.h"
#include "base/text.h"

const char *ckn_caveat_name(ckn_caveat caveat)
{
    switch (caveat) {
    case CKN_CAVEAT_UNDETERMINED:
        return "undetermined";
    case CKN_CAVEAT_OUTSIDE:
        return "outside";
    case CKN_CAVEAT_UPPER_BOUND:
        return "upper bound";
    case CKN_CAVEAT_ON_ALPHABET:
        return "lower bound";
    case CKN_CAVEAT_LOWER_BOUND:
        return "at least";
    case CKN_CAVEAT_ZEROED:
        return "zeroed coefficients could matter";
    case CKN_CAVEAT_OFF_SCALE:
        return "0 is off the scale";
    case CKN_CAVEAT_ROUNDING:
        break;
    }
    return "under rounding";
}

const char *ckn_caveats_text(ckn_ctx *ctx, ckn_caveats caveats)
{
    if (caveats == 0)
        return "";

    ckn_text text = ckn_text_new(ctx);
    for (ckn_caveats bit = 1; bit <= caveats; bit *= 2)
        if (caveats & bit)
            ckn_text_add(&text, "%s%s", text.size > 0 ? "; " : "",
                         ckn_caveat_name((ckn_caveat)bit));
    return ckn_text_bytes(&text).data;
}
