/* A function's coefficients on the terms, along their orbits under translation. Each piece's table
 * turns into the coefficients of its terms, and an FFT runs along each orbit. */
#ifndef CKN_SOLVE_FUNCTION_TERMS_H
#define CKN_SOLVE_FUNCTION_TERMS_H

#include "solve/problem.h"

typedef struct ckn_function_terms {
    const ckn_pieces *pieces;
    ckn_term_orbits orbits; /* of the terms that are not proven to be absent: a target's rows */
    bool *vanishing;        /* for each orbit: even balls cannot tell its coefficients from 0 */
    /* For each piece: [word * residues + residue]. An absent term has a negative orbit. */
    ckn_term_place **places;
} ckn_function_terms;

/* Translation moves by `step` samples. */
const ckn_function_terms *ckn_function_terms_of(ckn_ctx *ctx, const ckn_pieces *pieces, int step);
/* The target for blocks whose rows are these orbits. */
ckn_target ckn_terms_target(ckn_ctx *ctx, const ckn_function_terms *terms,
                            const ckn_term_orbits *rows);
/* A problem's target once more, in balls. */
ckn_ball_target ckn_terms_ball_target(ckn_ctx *ctx, const ckn_problem *problem,
                                      ckn_precision precision);

#endif
