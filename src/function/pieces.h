/* A function on an alphabet as a sum of local pieces, each tabulated for one length. */
#ifndef CKN_FUNCTION_PIECES_H
#define CKN_FUNCTION_PIECES_H

#include "function/function.h"

/* table(x[positions]) times its weight or, if it is repeated, the sum over u of
 * weights[u] table(x[u + positions]). One weight stands for all. */
typedef struct {
    int reads;
    int positions[CKN_MAX_READS];
    bool repeated;
    ckn_values table, weights;
    const ckn_part *part;               /* NULL for given numbers, */
    ckn_mat given_table, given_weights; /* which these hold before any scaling */
    const ckn_formula *weight_formula;  /* that gave those weights; may be NULL */
} ckn_piece;

typedef struct {
    int n, count;
    ckn_piece *items;
    int exponent; /* their sum was divided by 2 to this power */
    const ckn_alphabet *alphabet;
    const ckn_formula *formula; /* NULL for given numbers */
    bool invariant;             /* under every translation */
    double error;               /* a bound on the root mean square of their sum's rounding */
    double rounding;            /* and on what that of the given tables adds to it */
    bool exact;                 /* balls give f at any precision */
    bool exact_weights; /* all are given tables, each repeated with weights that are exact */
} ckn_pieces;

/* A formula with a step that cannot be decided fails, and marks the error as undecided. */
const ckn_pieces *ckn_pieces_of(ckn_ctx *ctx, const ckn_function *f, int n);

/* Their `rounding`, relative to a function of this size. */
double ckn_pieces_rounding(const ckn_pieces *pieces, double log_size);

/* A piece's two factors in balls. Their product is not divided by the pieces' power of 2. */
ckn_ball_values ckn_piece_ball_table(ckn_ctx *ctx, const ckn_pieces *pieces, const ckn_piece *piece,
                                     ckn_precision precision);
ckn_ball_values ckn_piece_ball_weights(ckn_ctx *ctx, const ckn_pieces *pieces,
                                       const ckn_piece *piece, ckn_precision precision);

/* Signals as the indices of their letters, n for each. */
typedef struct {
    int count;
    int *letters;
} ckn_spelled_signals;

/* All signals in counting order. */
ckn_spelled_signals ckn_spell_all_signals(ckn_ctx *ctx, const ckn_pieces *pieces);
/* The pieces' sum on each signal, as a row, divided by their power of 2 and with their error. */
ckn_mat ckn_pieces_sums(ckn_ctx *ctx, const ckn_pieces *pieces, ckn_spelled_signals signals);
/* f itself on each signal, as a row. Where a formula's pieces cancel, it is summed in balls. */
ckn_mat ckn_pieces_values(ckn_ctx *ctx, const ckn_pieces *pieces, ckn_spelled_signals signals);

#endif
