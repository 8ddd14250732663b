/* The numbers of exact evaluation. One stays a rational multiple of 1, of pi or of a letter for as
 * long as it can, so that ties are decided, and otherwise becomes a ball. */
#ifndef CKN_FORMULA_NUMBER_H
#define CKN_FORMULA_NUMBER_H

#include "formula/tree.h"

typedef enum {
    CKN_NUMBER_EXACT,
    CKN_NUMBER_BALL,
    CKN_NUMBER_INFINITE,  /* as 1/0, with the sign of its ratio */
    CKN_NUMBER_UNDEFINED, /* as 0/0 */
    CKN_NUMBER_UNDECIDED  /* a ball straddles a step or a pole */
} ckn_number_kind;

/* Further units are the letters of an alphabet, by their index. */
enum { CKN_UNIT_ONE, CKN_UNIT_PI, CKN_UNIT_LETTERS };

typedef struct {
    ckn_number_kind kind;
    int unit;
    fmpq_t ratio;
    arb_t ball;
    ulong origin; /* a hash of the steps that made a ball */
} ckn_number;

typedef struct {
    slong bits;
    int n;
    arb_srcptr letters;
} ckn_arithmetic;

/* A 0, which must be cleared. */
ckn_number ckn_number_new(void);
void ckn_number_clear(ckn_number *a);
void ckn_number_copy(ckn_number *a, const ckn_number *from);
void ckn_number_set(ckn_number *a, slong ratio, int unit);

/* True for an exact or infinite number, or a ball. */
bool ckn_number_has_value(const ckn_number *a);
/* True when it is exactly a whole number that a double holds. */
bool ckn_number_is_whole(const ckn_number *a, slong *value);
/* Makes a ball of an exact number, and leaves any other as it is. */
void ckn_number_to_ball(ckn_number *a, const ckn_arithmetic *arithmetic);

/* a = operation(a). True when that took a to be inside the domain without a proof. */
bool ckn_number_apply(ckn_number *a, ckn_operation operation, const ckn_arithmetic *arithmetic);
/* a = operation(a, b), which may change b. "and" and "or" are the caller's. */
void ckn_number_join(ckn_number *a, ckn_operation operation, ckn_number *b,
                     const ckn_arithmetic *arithmetic);

/* functions.c: ckn_number_apply for a finite number, from CKN_OP_SQRT on. */
bool ckn_number_function(ckn_number *a, ckn_operation operation, const ckn_arithmetic *arithmetic);

/* special.c: these give a function's value where it is exact, and return false elsewhere. */
bool ckn_special_value(ckn_number *a, ckn_operation operation);
bool ckn_special_power(ckn_number *a, const ckn_number *exponent, slong most_bits);

#endif
