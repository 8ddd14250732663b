/* What the way a part is written proves about it, as a function b of one patch z. No value of b
 * enters, so that a term cannot be overlooked for being small. */
#ifndef CKN_FORMULA_FORM_H
#define CKN_FORMULA_FORM_H

#include "formula/parts.h"
#include "formula/patch_poly.h"

typedef struct {
    /* b(c z) = c^degree b(z) for c > 0; NaN where the form does not show that. */
    double degree;
    bool rounded; /* an exponent such as 1/3 went into the degree, which then proves nothing */

    /* Where b is a polynomial on the unit sphere, b(z) = |z|^degree on_sphere(z / |z|). */
    bool polynomial;
    ckn_patch_poly on_sphere;
    double span; /* of its constants, as in ckn_ball_values */

    unsigned depends; /* a bit for each sample that b's values on the unit sphere depend on */
} ckn_form;

/* The ring's variables are the samples at `positions`, which include all that the part reads. */
ckn_form ckn_form_of(const ckn_ring *ring, const ckn_formula *formula, const ckn_part *part,
                     const int *positions);
/* The function 0 has every degree. */
bool ckn_form_has_degree(const ckn_form *form, double degree);

#endif
