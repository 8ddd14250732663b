/* Where a node is evaluated: on a grid, on signals, or on every word over an alphabet. */
#ifndef CKN_FORMULA_POINTS_H
#define CKN_FORMULA_POINTS_H

#include "formula/tree.h"

typedef struct {
    double variables[CKN_SLOTS];
    int first_axis, axes; /* these slots run over the circle, the last one fastest */
    const ckn_signals *signals;
    const ckn_alphabet *alphabet;
    int reads; /* a word has a letter for each of these positions, the last one fastest */
    const int *positions;
    const int *letters; /* with signals and an alphabet: the index of each sample's exact letter */
} ckn_points;

double ckn_point_count(const ckn_formula *formula, const ckn_points *points);
/* The variables at a point. */
void ckn_point_variables(const ckn_formula *formula, const ckn_points *points, int point,
                         double variables[CKN_SLOTS]);
/* The index in the alphabet of a word's letter; 0 at a position that it does not have. */
int ckn_point_letter(const ckn_points *points, int point, int position);
/* " at the position (2, 0)", or the like. */
const char *ckn_point_text(ckn_ctx *ctx, const ckn_formula *formula, const ckn_points *points,
                           int point);

#endif
