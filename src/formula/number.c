#include "formula/number.h"

#include <float.h>
#include <math.h>

ckn_number ckn_number_new(void)
{
    ckn_number zero = {.kind = CKN_NUMBER_EXACT, .unit = CKN_UNIT_ONE};
    fmpq_init(zero.ratio);
    arb_init(zero.ball);
    return zero;
}

void ckn_number_clear(ckn_number *a)
{
    fmpq_clear(a->ratio);
    arb_clear(a->ball);
}

void ckn_number_copy(ckn_number *a, const ckn_number *from)
{
    a->kind = from->kind;
    a->unit = from->unit;
    a->origin = from->origin;
    fmpq_set(a->ratio, from->ratio);
    arb_set(a->ball, from->ball);
}

static ckn_number copy_of(const ckn_number *from)
{
    ckn_number a = ckn_number_new();
    ckn_number_copy(&a, from);
    return a;
}

void ckn_number_set(ckn_number *a, slong ratio, int unit)
{
    a->kind = CKN_NUMBER_EXACT;
    a->unit = unit;
    fmpq_set_si(a->ratio, ratio, 1);
}

bool ckn_number_has_value(const ckn_number *a)
{
    return a->kind <= CKN_NUMBER_INFINITE;
}

static bool is_rational(const ckn_number *a)
{
    return a->kind == CKN_NUMBER_EXACT && a->unit == CKN_UNIT_ONE;
}

static bool is_zero(const ckn_number *a)
{
    return a->kind == CKN_NUMBER_EXACT && fmpq_is_zero(a->ratio);
}

bool ckn_number_is_whole(const ckn_number *a, slong *value)
{
    if (!is_rational(a) || !fmpz_is_one(fmpq_denref(a->ratio)) ||
        fmpz_bits(fmpq_numref(a->ratio)) >= DBL_MANT_DIG)
        return false;
    *value = fmpz_get_si(fmpq_numref(a->ratio));
    return true;
}

/* One step of FNV-1a, on a whole word. */
static ulong mix(ulong hash, ulong word)
{
    return (hash ^ word ^ hash >> 32) * UWORD(0x100000001b3);
}

static ulong origin_of(const ckn_number *a)
{
    const ulong prime = (UWORD(1) << 61) - 1;
    if (a->kind == CKN_NUMBER_BALL)
        return a->origin;
    return mix(mix(mix(prime, (ulong)a->unit), fmpz_fdiv_ui(fmpq_numref(a->ratio), prime)),
               fmpz_fdiv_ui(fmpq_denref(a->ratio), prime));
}

/* The same steps on the same exact numbers give the same value, as in tanh(x(0)) == tanh(x(1)). */
static bool same_ball(const ckn_number *a, const ckn_number *b)
{
    return a->kind == CKN_NUMBER_BALL && b->kind == CKN_NUMBER_BALL && a->origin == b->origin &&
           arb_equal(a->ball, b->ball);
}

void ckn_number_to_ball(ckn_number *a, const ckn_arithmetic *arithmetic)
{
    if (a->kind != CKN_NUMBER_EXACT)
        return;

    a->origin = origin_of(a);
    a->kind = CKN_NUMBER_BALL;
    if (a->unit == CKN_UNIT_ONE) {
        arb_set_fmpq(a->ball, a->ratio, arithmetic->bits);
        return;
    }
    if (a->unit == CKN_UNIT_PI)
        arb_const_pi(a->ball, arithmetic->bits);
    else
        arb_set(a->ball, arithmetic->letters + a->unit - CKN_UNIT_LETTERS);
    arb_mul_fmpz(a->ball, a->ball, fmpq_numref(a->ratio), arithmetic->bits);
    arb_div_fmpz(a->ball, a->ball, fmpq_denref(a->ratio), arithmetic->bits);
}

/* A longer rational costs more than the ball that it would become. */
static slong most_bits(const ckn_arithmetic *arithmetic)
{
    enum { ALWAYS = 20000 }; /* holds any decimal that can be typed */
    return FLINT_MAX(ALWAYS, 2 * arithmetic->bits);
}

/* Gives a result its one form. */
static void settle(ckn_number *a, const ckn_arithmetic *arithmetic)
{
    enum { EXPONENT_BITS = 40 }; /* beyond them Arb's functions give up, or take very long */
    if (a->kind == CKN_NUMBER_EXACT && (slong)fmpq_height_bits(a->ratio) > most_bits(arithmetic))
        ckn_number_to_ball(a, arithmetic);
    if (a->kind == CKN_NUMBER_BALL && arb_is_zero(a->ball))
        ckn_number_set(a, 0, CKN_UNIT_ONE);
    if (is_zero(a))
        a->unit = CKN_UNIT_ONE;
    if (a->kind != CKN_NUMBER_BALL)
        return;

    if (!arb_is_finite(a->ball))
        a->kind = CKN_NUMBER_UNDECIDED;
    else if (!arf_is_zero(arb_midref(a->ball)) && fmpz_sgn(ARF_EXPREF(arb_midref(a->ball))) > 0 &&
             fmpz_bits(ARF_EXPREF(arb_midref(a->ball))) > EXPONENT_BITS)
        a->kind = CKN_NUMBER_UNDEFINED;
}

/* False when the ball holds 0. Every unit is positive. */
static bool sign_of(const ckn_number *a, int *sign)
{
    if (a->kind != CKN_NUMBER_BALL) {
        *sign = fmpq_sgn(a->ratio);
        return true;
    }
    *sign = arf_sgn(arb_midref(a->ball));
    return !arb_contains_zero(a->ball);
}

static void set_infinite(ckn_number *a, int sign)
{
    ckn_number_set(a, sign, CKN_UNIT_ONE);
    a->kind = sign == 0 ? CKN_NUMBER_UNDEFINED : CKN_NUMBER_INFINITE;
}

/* Beside an infinite operand, a double of the same sign serves for another. */
static double stand_in(ckn_number *a, const ckn_arithmetic *arithmetic)
{
    if (a->kind == CKN_NUMBER_INFINITE)
        return fmpq_sgn(a->ratio) * HUGE_VAL;

    ckn_number_to_ball(a, arithmetic);
    const double size = fabs(ckn_ball_value(a->ball));
    return arf_sgn(arb_midref(a->ball)) * fmin(DBL_MAX, fmax(DBL_MIN, size));
}

/* A limit at infinity is infinite, undefined, whole, or a right angle. */
static void set_limit(ckn_number *a, double limit)
{
    if (!isfinite(limit)) {
        set_infinite(a, (limit > 0) - (limit < 0));
    } else if (limit == round(limit) && fabs(limit) <= 1) {
        ckn_number_set(a, (slong)limit, CKN_UNIT_ONE);
    } else if (fabs(limit) == M_PI_2) {
        ckn_number_set(a, 0, CKN_UNIT_PI);
        fmpq_set_si(a->ratio, limit > 0 ? 1 : -1, 2);
    } else {
        a->kind = CKN_NUMBER_UNDEFINED;
    }
}

static void take_floor(ckn_number *a, const ckn_arithmetic *arithmetic)
{
    fmpz *whole = fmpq_numref(a->ratio);
    if (is_rational(a)) {
        fmpz_fdiv_q(whole, whole, fmpq_denref(a->ratio));
    } else {
        ckn_number_to_ball(a, arithmetic);
        const bool small = arf_cmpabs_2exp_si(arb_midref(a->ball), arithmetic->bits) < 0;
        if (small)
            arb_floor(a->ball, a->ball, arithmetic->bits);
        const bool unique = small && arb_is_exact(a->ball) && arb_get_unique_fmpz(whole, a->ball);
        a->kind = unique ? CKN_NUMBER_EXACT : CKN_NUMBER_UNDECIDED;
    }
    a->unit = CKN_UNIT_ONE;
    fmpz_one(fmpq_denref(a->ratio));
}

static void negate(ckn_number *a)
{
    fmpq_neg(a->ratio, a->ratio);
    arb_neg(a->ball, a->ball);
}

/* Each is the floor, of the number or its negative, with or without a half added. */
static void take_whole(ckn_number *a, ckn_operation operation, const ckn_arithmetic *arithmetic)
{
    int sign = 0;
    sign_of(a, &sign);
    const bool mirrored = operation == CKN_OP_CEIL || (operation == CKN_OP_ROUND && sign < 0);
    if (mirrored)
        negate(a);

    if (operation == CKN_OP_ROUND || operation == CKN_OP_RINT) {
        ckn_number half = ckn_number_new();
        fmpq_set_si(half.ratio, 1, 2);
        ckn_number_join(a, CKN_OP_ADD, &half, arithmetic);
        ckn_number_clear(&half);
    }
    take_floor(a, arithmetic);
    if (mirrored)
        negate(a);
}

bool ckn_number_apply(ckn_number *a, ckn_operation operation, const ckn_arithmetic *arithmetic)
{
    if (!ckn_number_has_value(a))
        return false;

    const ulong origin = mix(origin_of(a), operation);
    bool edge_assumed = false;
    int sign = 0;
    const bool signed_surely = sign_of(a, &sign);
    if (operation == CKN_OP_NEGATE || operation == CKN_OP_ABS) {
        if (operation == CKN_OP_NEGATE || sign < 0)
            negate(a);
    } else if (operation == CKN_OP_RELU) {
        if (signed_surely && sign < 0)
            ckn_number_set(a, 0, CKN_UNIT_ONE);
        else if (!signed_surely)
            arb_nonnegative_part(a->ball, a->ball);
    } else if (operation == CKN_OP_SIGN) {
        ckn_number_set(a, sign, CKN_UNIT_ONE);
        a->kind = signed_surely ? CKN_NUMBER_EXACT : CKN_NUMBER_UNDECIDED;
    } else if (a->kind == CKN_NUMBER_INFINITE) {
        set_limit(a, ckn_function_value(operation, sign * HUGE_VAL));
    } else if (operation <= CKN_OP_RINT) {
        take_whole(a, operation, arithmetic);
    } else {
        edge_assumed = ckn_number_function(a, operation, arithmetic);
    }
    a->origin = origin;
    settle(a, arithmetic);
    return edge_assumed;
}

static void in_balls(void (*operation)(arb_t, const arb_t, const arb_t, slong), ckn_number *a,
                     ckn_number *b, const ckn_arithmetic *arithmetic)
{
    ckn_number_to_ball(a, arithmetic);
    ckn_number_to_ball(b, arithmetic);
    operation(a->ball, a->ball, b->ball, arithmetic->bits);
}

static void add(ckn_number *a, ckn_number *b, const ckn_arithmetic *arithmetic)
{
    if (is_zero(a)) {
        ckn_number_copy(a, b);
    } else if (a->kind == CKN_NUMBER_EXACT && b->kind == CKN_NUMBER_EXACT &&
               (a->unit == b->unit || is_zero(b))) {
        fmpq_add(a->ratio, a->ratio, b->ratio);
    } else {
        in_balls(arb_add, a, b, arithmetic);
    }
}

static void multiply(ckn_number *a, ckn_number *b, const ckn_arithmetic *arithmetic)
{
    if (a->kind == CKN_NUMBER_EXACT && b->kind == CKN_NUMBER_EXACT &&
        (is_rational(a) || is_rational(b))) {
        fmpq_mul(a->ratio, a->ratio, b->ratio);
        a->unit = ckn_max(a->unit, b->unit);
    } else {
        in_balls(arb_mul, a, b, arithmetic);
    }
}

static void divide(ckn_number *a, ckn_number *b, const ckn_arithmetic *arithmetic)
{
    int sign = 0;
    if (is_zero(b)) {
        if (sign_of(a, &sign))
            set_infinite(a, sign);
        else
            a->kind = CKN_NUMBER_UNDECIDED;
    } else if (a->kind == CKN_NUMBER_EXACT && b->kind == CKN_NUMBER_EXACT &&
               (is_rational(b) || a->unit == b->unit)) {
        fmpq_div(a->ratio, a->ratio, b->ratio);
        a->unit = a->unit == b->unit ? CKN_UNIT_ONE : a->unit;
    } else {
        in_balls(arb_div, a, b, arithmetic);
    }
}

static void raise_to(ckn_number *a, ckn_number *b, const ckn_arithmetic *arithmetic)
{
    int sign = 0;
    if (is_zero(b)) {
        ckn_number_set(a, 1, CKN_UNIT_ONE);
    } else if (is_zero(a) && sign_of(b, &sign)) {
        if (sign < 0)
            set_infinite(a, 1);
    } else if (!ckn_special_power(a, b, most_bits(arithmetic))) {
        const bool fraction = is_rational(b) && !fmpz_is_one(fmpq_denref(b->ratio));
        ckn_number_to_ball(a, arithmetic);
        ckn_number_to_ball(b, arithmetic);
        if (arb_is_negative(a->ball) && (fraction || !arb_contains_int(b->ball)))
            a->kind = CKN_NUMBER_UNDEFINED;
        else
            arb_pow(a->ball, a->ball, b->ball, arithmetic->bits);
    }
}

/* The sign of a - b; false when the balls overlap. */
static bool order_of(const ckn_number *a, const ckn_number *b, const ckn_arithmetic *arithmetic,
                     int *sign)
{
    if (a->kind == CKN_NUMBER_INFINITE || b->kind == CKN_NUMBER_INFINITE) {
        const int left = a->kind == CKN_NUMBER_INFINITE ? fmpq_sgn(a->ratio) : 0;
        const int right = b->kind == CKN_NUMBER_INFINITE ? fmpq_sgn(b->ratio) : 0;
        *sign = left - right;
        return true;
    }

    ckn_number difference = copy_of(a);
    ckn_number right = copy_of(b);
    ckn_number_join(&difference, CKN_OP_SUBTRACT, &right, arithmetic);
    const bool decided = ckn_number_has_value(&difference) && sign_of(&difference, sign);
    ckn_number_clear(&difference);
    ckn_number_clear(&right);
    return decided;
}

/* True when the result is one of the two as it was. */
static bool take_extreme(ckn_number *a, ckn_number *b, bool larger,
                         const ckn_arithmetic *arithmetic)
{
    int sign = 0;
    if (order_of(a, b, arithmetic, &sign)) {
        if ((sign < 0) == larger)
            ckn_number_copy(a, b);
        return true;
    }

    in_balls(larger ? arb_max : arb_min, a, b, arithmetic);
    return false;
}

/* a - |b| whole(a / |b|) */
static void take_remainder(ckn_number *a, ckn_number *b, ckn_operation whole,
                           const ckn_arithmetic *arithmetic)
{
    ckn_number_apply(b, CKN_OP_ABS, arithmetic);
    ckn_number multiple = copy_of(a);
    ckn_number divisor = copy_of(b);

    ckn_number_join(&multiple, CKN_OP_DIVIDE, &divisor, arithmetic);
    ckn_number_apply(&multiple, whole, arithmetic);
    ckn_number_join(&multiple, CKN_OP_MULTIPLY, b, arithmetic);
    ckn_number_join(a, CKN_OP_SUBTRACT, &multiple, arithmetic);
    ckn_number_clear(&multiple);
    ckn_number_clear(&divisor);
}

static void take_angle(ckn_number *y, ckn_number *x, const ckn_arithmetic *arithmetic)
{
    int sign = 0;
    if (is_zero(y) && sign_of(x, &sign)) {
        ckn_number_set(y, sign < 0, CKN_UNIT_PI);
        return;
    }

    ckn_number_to_ball(y, arithmetic);
    ckn_number_to_ball(x, arithmetic);
    if (arb_contains_zero(y->ball) && !arb_is_positive(x->ball))
        y->kind = CKN_NUMBER_UNDECIDED;
    else
        arb_atan2(y->ball, y->ball, x->ball, arithmetic->bits);
}

static void join_finite(ckn_number *a, ckn_operation operation, ckn_number *b,
                        const ckn_arithmetic *arithmetic)
{
    switch (operation) {
    case CKN_OP_SUBTRACT:
        negate(b);
        add(a, b, arithmetic);
        return;
    case CKN_OP_MULTIPLY:
        multiply(a, b, arithmetic);
        return;
    case CKN_OP_DIVIDE:
        divide(a, b, arithmetic);
        return;
    case CKN_OP_POWER:
        raise_to(a, b, arithmetic);
        return;
    case CKN_OP_MOD:
        take_remainder(a, b, CKN_OP_FLOOR, arithmetic);
        return;
    case CKN_OP_DIST:
        ckn_number_join(a, CKN_OP_SUBTRACT, b, arithmetic);
        ckn_number_set(b, arithmetic->n, CKN_UNIT_ONE);
        take_remainder(a, b, CKN_OP_ROUND, arithmetic);
        ckn_number_apply(a, CKN_OP_ABS, arithmetic);
        return;
    case CKN_OP_ATAN2:
        take_angle(a, b, arithmetic);
        return;
    default:
        add(a, b, arithmetic);
    }
}

/* A remainder has no limit. */
static double limit_of(ckn_operation operation, double a, double b)
{
    switch (operation) {
    case CKN_OP_ADD:
        return a + b;
    case CKN_OP_SUBTRACT:
        return a - b;
    case CKN_OP_MULTIPLY:
        return a * b;
    case CKN_OP_DIVIDE:
        return a / b;
    case CKN_OP_POWER:
        return pow(a, b);
    default:
        return operation == CKN_OP_ATAN2 ? atan2(a, b) : (double)NAN;
    }
}

/* An infinite power turns on the base's side of 1, which a double may round away. */
static void raise_to_infinity(ckn_number *a, ckn_number *b, const ckn_arithmetic *arithmetic)
{
    ckn_number_apply(a, CKN_OP_ABS, arithmetic);
    ckn_number_apply(a, CKN_OP_LOG, arithmetic);
    if (!is_zero(a))
        ckn_number_join(a, CKN_OP_MULTIPLY, b, arithmetic);
    ckn_number_apply(a, CKN_OP_EXP, arithmetic);
}

void ckn_number_join(ckn_number *a, ckn_operation operation, ckn_number *b,
                     const ckn_arithmetic *arithmetic)
{
    if (!ckn_number_has_value(a) || !ckn_number_has_value(b)) {
        a->kind = ckn_number_has_value(a) ? b->kind : a->kind;
        return;
    }

    const ulong origin = mix(mix(origin_of(a), operation), origin_of(b));
    int sign = 0;
    if (operation == CKN_OP_SUBTRACT && same_ball(a, b)) {
        ckn_number_set(a, 0, CKN_UNIT_ONE);
    } else if (operation >= CKN_OP_LESS) {
        const bool decided = order_of(a, b, arithmetic, &sign);
        ckn_number_set(a, ckn_relation_holds(operation, sign), CKN_UNIT_ONE);
        a->kind = decided ? CKN_NUMBER_EXACT : CKN_NUMBER_UNDECIDED;
    } else if (operation == CKN_OP_MIN || operation == CKN_OP_MAX) {
        if (take_extreme(a, b, operation == CKN_OP_MAX, arithmetic))
            return;
    } else if (a->kind != CKN_NUMBER_INFINITE && b->kind != CKN_NUMBER_INFINITE) {
        join_finite(a, operation, b, arithmetic);
    } else if (operation == CKN_OP_POWER && b->kind == CKN_NUMBER_INFINITE) {
        raise_to_infinity(a, b, arithmetic);
    } else if (operation == CKN_OP_POWER && fmpq_sgn(a->ratio) < 0 &&
               !ckn_number_is_whole(b, &(slong){0})) {
        a->kind = CKN_NUMBER_UNDEFINED; /* as for any negative base */
    } else if (sign_of(a, &sign) && sign_of(b, &sign)) {
        const double left = stand_in(a, arithmetic);
        set_limit(a, limit_of(operation, left, stand_in(b, arithmetic)));
    } else {
        a->kind = CKN_NUMBER_UNDECIDED;
    }
    a->origin = origin;
    settle(a, arithmetic);
}
