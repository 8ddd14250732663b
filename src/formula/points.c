#include "formula/points.h"
#include "base/text.h"

#include <math.h>
#include <string.h>

double ckn_point_count(const ckn_formula *formula, const ckn_points *points)
{
    if (points->signals)
        return points->signals->count;
    return points->alphabet ? pow(points->alphabet->count, points->reads)
                            : pow(formula->n, points->axes);
}

void ckn_point_variables(const ckn_formula *formula, const ckn_points *points, int point,
                         double variables[CKN_SLOTS])
{
    memcpy(variables, points->variables, sizeof points->variables);
    for (int axis = points->axes - 1; axis >= 0; axis--, point /= formula->n)
        variables[points->first_axis + axis] = point % formula->n;
}

int ckn_point_letter(const ckn_points *points, int point, int position)
{
    if (points->signals && points->letters)
        return points->letters[point * points->signals->length + position];

    for (int i = points->reads - 1; i >= 0; i--, point /= points->alphabet->count)
        if (points->positions[i] == position)
            return point % points->alphabet->count;
    return 0;
}

const char *ckn_point_text(ckn_ctx *ctx, const ckn_formula *formula, const ckn_points *points,
                           int point)
{
    enum { SHOWN = 16 };
    ckn_text text = ckn_text_new(ctx);
    double variables[CKN_SLOTS];
    ckn_point_variables(formula, points, point, variables);
    for (int axis = 0; axis < points->axes; axis++)
        ckn_text_add(&text, "%s%g", axis ? ", " : " at the position (",
                     variables[points->first_axis + axis]);
    for (int u = 0; points->signals && u < ckn_min(formula->n, SHOWN); u++)
        ckn_text_add(&text, "%s%g", u ? ", " : " at the signal (",
                     points->signals->data[point * formula->n + u]);
    for (int i = 0; points->alphabet && i < points->reads; i++)
        ckn_text_add(
            &text, "%sx(%d) = %g", i ? ", " : " at the samples (", points->positions[i],
            points->alphabet->letters.data[ckn_point_letter(points, point, points->positions[i])]);
    ckn_text_add(&text, "%s", text.size > 0 ? ")" : "");
    return ckn_text_bytes(&text).data;
}
