/* Alphabets, in float64 and in balls, and their orthonormal polynomials. */
#ifndef CKN_BASE_ALPHABET_H
#define CKN_BASE_ALPHABET_H

#include "base/ball.h"
#include "base/matrix.h"

/* The most letters that get a basis of polynomials. */
enum { CKN_MAX_BASIS = 64 };

struct ckn_alphabet {
    bool real; /* all real numbers, and the standard normal; it then has no letters */
    int count;
    ckn_mat letters, probabilities;
    double *errors;    /* of the letters as doubles */
    int *opposite;     /* the index of each letter's negative; NULL unless all have one */
    const fmpq *exact; /* NULL for Gauss-Hermite nodes */
    ckn_dataset given; /* signals that stand in place of letters; all zeros for any other */
};

/* True for two or more finite letters that all differ; fails otherwise. */
bool ckn_letters_check(ckn_ctx *ctx, ckn_mat letters);

/* An alphabet of two of its letters, opposite ones where it has any, and −1 and 1 for the reals.
 * Fails where the letters are irrational. */
const ckn_alphabet *ckn_two_letters_of(ckn_ctx *ctx, const ckn_alphabet *alphabet);

/* The signals over it, such as "signals of −1 and 1". */
const char *ckn_alphabet_domain(ckn_ctx *ctx, const ckn_alphabet *alphabet);
#define CKN_REAL_SIGNALS "real signals"

arb_srcptr ckn_letter_balls(ckn_ctx *ctx, const ckn_alphabet *alphabet, slong bits);
/* [d * count + i] = probability_i p_d(letter_i), where p_d is the orthonormal polynomial of degree
 * d. It turns a function's values into its coefficients. */
arb_srcptr ckn_analysis_balls(ckn_ctx *ctx, const ckn_alphabet *alphabet, slong bits);
/* The same matrix, rounded. */
ckn_mat ckn_analysis_matrix(ckn_ctx *ctx, const ckn_alphabet *alphabet);

/* A word's letters are the digits of its index, the last one fastest. These apply a square matrix
 * to each of so many letters, in a table that has `inner` values for each word. */
void ckn_transform_words(ckn_mat matrix, int length, double *table, int inner);
void ckn_transform_word_balls(ckn_ctx *ctx, arb_srcptr matrix, int letters, int length,
                              arb_ptr table, int inner, slong bits);

#endif
