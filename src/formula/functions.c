/* Roots, logarithms and the like of a number. */
#include "formula/number.h"

typedef enum { INSIDE, AT_EDGE, OUTSIDE } domain_place;

static domain_place place_in_domain(ckn_operation operation, const arb_t x, slong bits)
{
    arb_t margin; /* by which it is inside */
    arb_init(margin);
    if (operation == CKN_OP_ASIN || operation == CKN_OP_ACOS || operation == CKN_OP_ATANH) {
        arb_abs(margin, x);
        arb_sub_ui(margin, margin, 1, bits);
        arb_neg(margin, margin);
    } else if (operation == CKN_OP_ACOSH) {
        arb_sub_ui(margin, x, 1, bits);
    } else if (operation <= CKN_OP_LOG10 && operation != CKN_OP_EXP) {
        arb_set(margin, x);
    }
    const domain_place doubt = arb_is_negative(margin) ? OUTSIDE : AT_EDGE;
    const domain_place place = arb_is_nonnegative(margin) ? INSIDE : doubt;
    arb_clear(margin);
    return place;
}

/* A ball that straddles the end of a domain is taken to be inside it. The arc sine of x is the
 * angle of (sqrt(1 - x^2), x), which needs only the root to be lenient. */
static void lenient_arc(arb_t x, ckn_operation operation, slong bits)
{
    arb_t other;
    arb_init(other);
    arb_sqr(other, x, bits);
    arb_sub_ui(other, other, 1, bits);
    arb_neg(other, other);
    arb_sqrtpos(other, other, bits);
    arb_atan2(x, x, other, bits);
    if (operation == CKN_OP_ACOS) {
        arb_const_pi(other, bits);
        arb_mul_2exp_si(other, other, -1);
        arb_sub(x, other, x, bits);
    }
    arb_clear(other);
}

bool ckn_number_function(ckn_number *a, ckn_operation operation, const ckn_arithmetic *arithmetic)
{
    static void (*const functions[])(arb_t, const arb_t, slong) = {
        [CKN_OP_SQRT] = arb_sqrtpos, [CKN_OP_EXP] = arb_exp,     [CKN_OP_LOG] = arb_log,
        [CKN_OP_SIN] = arb_sin,      [CKN_OP_COS] = arb_cos,     [CKN_OP_TAN] = arb_tan,
        [CKN_OP_ATAN] = arb_atan,    [CKN_OP_SINH] = arb_sinh,   [CKN_OP_COSH] = arb_cosh,
        [CKN_OP_TANH] = arb_tanh,    [CKN_OP_ASINH] = arb_asinh, [CKN_OP_ACOSH] = arb_acosh,
        [CKN_OP_ATANH] = arb_atanh};
    if (a->kind == CKN_NUMBER_EXACT && ckn_special_value(a, operation))
        return false;

    ckn_number_to_ball(a, arithmetic);
    const bool arc = operation == CKN_OP_ASIN || operation == CKN_OP_ACOS;
    const domain_place place = place_in_domain(operation, a->ball, arithmetic->bits);
    if (place == OUTSIDE)
        a->kind = CKN_NUMBER_UNDEFINED;
    else if (arc)
        lenient_arc(a->ball, operation, arithmetic->bits);
    else if (operation == CKN_OP_LOG2 || operation == CKN_OP_LOG10)
        arb_log_base_ui(a->ball, a->ball, operation == CKN_OP_LOG2 ? 2 : 10, arithmetic->bits);
    else
        functions[operation](a->ball, a->ball, arithmetic->bits);
    return place == AT_EDGE && (arc || operation == CKN_OP_SQRT);
}
