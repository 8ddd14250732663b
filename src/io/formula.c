/* Users' formulas, through muParser. */
#include "base/matrix.h"
#include "io/file.h"

#include <float.h>
#include <math.h>
#include <muParserDLL.h>
#include <string.h>

enum { LONGEST = 4096, MOST_VARIABLES = 4 };
static const char NAME_LETTERS[] =
    "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_";

typedef struct {
    ckn_ctx *ctx;
    const char *text;
    const char *names; /* the variables that it may use, for messages */
    muParserHandle_t parser;
    int n;
    double u[MOST_VARIABLES];
    const double *signal;
} formula;

/* The message shows the formula around the place, with a caret under it. */
static void reject_at(const formula *f, size_t place, const char *cause)
{
    enum { CONTEXT = 36 };
    place = place < strlen(f->text) ? place : strlen(f->text);
    const size_t start = place > CONTEXT ? place - CONTEXT : 0;
    ckn_fail(f->ctx, CKN_ERR_INPUT, "bad formula at character %zu: %s\n  %.*s\n  %*s^", place + 1,
             cause, 2 * CONTEXT, f->text + start, (int)(place - start), "");
}

/* What muParser would take silently, or explain badly. */
static void check_spelling(const formula *f)
{
    int depth = 0;
    for (size_t i = 0; f->text[i]; i++) {
        const char c = f->text[i];
        depth += (c == '(') - (c == ')');
        if (c == '=' && f->text[i + 1] != '=' && (i == 0 || !strchr("=<>!", f->text[i - 1])))
            reject_at(f, i, "'=' would assign; write == to compare");
        if (c == ',' && depth == 0)
            reject_at(f, i, "a comma only separates arguments; write decimals with a point");
        if (c == '%' || (c == '*' && f->text[i + 1] == '*') || c == '[')
            reject_at(f, i,
                      "write mod(a, b) for a remainder, a^b for a power and x(i) for a sample");
        if (c < ' ' || c > '~' || c == '"')
            reject_at(f, i, "this character has no meaning here; use plain ASCII");
    }
}

static double modulo(double a, double b)
{
    const double rest = fmod(a, b);
    return rest < 0 ? rest + fabs(b) : rest;
}

static double circular_distance(void *state, double u, double v)
{
    const formula *f = state;
    return fmin(modulo(u - v, f->n), modulo(v - u, f->n));
}

static double sample(void *state, double position)
{
    const formula *f = state;
    if (fabs(position) < 1e15 && position == round(position))
        return f->signal[ckn_wrap((long)position, f->n)];
    ckn_fail(f->ctx, CKN_ERR_INPUT, "the formula reads x(%g); use whole positions", position);
    return 0;
}

static void release(void *parser)
{
    mupRelease(parser);
}

static bool open_formula(formula *f)
{
    if (!ckn_given(f->ctx, f->text, "formula"))
        return false;
    if (strlen(f->text) > LONGEST)
        ckn_fail(f->ctx, CKN_ERR_LIMIT,
                 "the formula is longer than %d bytes; shorten it, or give its values in a file",
                 LONGEST);
    check_spelling(f);
    f->parser = mupCreate(muBASETYPE_FLOAT);
    if (!ckn_adopt(f->ctx, f->parser, release))
        return false;
    mupClearConst(f->parser); /* its own _pi has only 12 digits */
    mupDefineConst(f->parser, "pi", M_PI);
    mupDefineConst(f->parser, "n", f->n);
    mupDefineFun1(f->parser, "floor", floor, true);
    mupDefineFun1(f->parser, "ceil", ceil, true);
    mupDefineFun1(f->parser, "round", round, true);
    mupDefineFun2(f->parser, "pow", pow, true);
    mupDefineFun2(f->parser, "mod", modulo, true);
    mupDefineFunUserData2(f->parser, "dist", circular_distance, f, true);
    mupDefineVar(f->parser, "u", &f->u[0]);
    mupSetExpr(f->parser, f->text);
    return true;
}

static void explain_error(const formula *f)
{
    /* muParser's codes; its C interface has no names for them. */
    enum { UNKNOWN_TOKEN = 1, EARLY_END = 2, MISSING_BRACKET = 11, TOO_MANY = 14, TOO_FEW = 15 };
    const int code = mupGetErrorCode(f->parser);
    const int position = mupGetErrorPos(f->parser);
    const size_t place =
        position >= 0 && (size_t)position < strlen(f->text) ? (size_t)position : strlen(f->text);
    const int name = ckn_min(40, (int)strspn(f->text + place, NAME_LETTERS));
    const char *cause =
        "an operator or a value is missing or out of place; check it, and write products with *";
    if (code == UNKNOWN_TOKEN && name > 0)
        cause = ckn_format(f->ctx,
                           "'%.*s' is not known here; use %s, n, pi, mod, dist or a usual function",
                           name, f->text + place, f->names);
    else if (code == EARLY_END || code == MISSING_BRACKET || !f->text[strspn(f->text, " ")])
        cause = "the formula ends too early; complete it, and close every bracket";
    else if (code == TOO_MANY || code == TOO_FEW)
        cause = "this function takes another number of arguments; check its commas";
    reject_at(f, place, cause);
}

static double evaluate(const formula *f)
{
    const double value = mupEval(f->parser);
    if (mupError(f->parser))
        explain_error(f);
    return value;
}

static void not_finite(const formula *f, const char *name, const double *at, int count)
{
    ckn_text place = ckn_text_new(f->ctx);
    for (int i = 0; i < count; i++)
        ckn_text_add(&place, "%s%g", i ? ", " : "", at[i]);
    ckn_fail(f->ctx, CKN_ERR_INPUT,
             "the formula is not finite at %s (%s); avoid dividing by 0, overflow, and roots or "
             "logarithms out of range",
             name, ckn_text_bytes(&place).data);
}

ckn_mat ckn_formula_on_grid(ckn_ctx *ctx, const char *text, int n, int order)
{
    static const char *const variables[] = {"u1", "u2", "u3", "u4"};
    static const char *const names[] = {"u or u1 (the order is 1)",
                                        "u, v, u1 or u2 (the order is 2)",
                                        "u1 to u3 (the order is 3)", "u1 to u4"};
    if (n < 1 || order < 1 || order > MOST_VARIABLES) {
        ckn_fail(ctx, CKN_ERR_INPUT,
                 "there is no grid of length %d and order %d; use orders 1 to 4", n, order);
        return (ckn_mat){0};
    }
    const ckn_scope scope = ckn_scope_begin(ctx);
    const ckn_mat values = ckn_mat_new(ctx, ckn_count(ctx, pow(n, order - 1)), n);
    formula f = {.ctx = ctx, .text = text, .names = names[order - 1], .n = n};
    for (int i = 0, open = open_formula(&f); open && i < order; i++)
        mupDefineVar(f.parser, variables[i], &f.u[i]);
    if (order > 1 && ckn_ok(ctx))
        mupDefineVar(f.parser, "v", &f.u[1]);
    for (int i = 0; i < ckn_mat_size(values) && ckn_ok(ctx); i++) {
        for (int axis = order - 1, rest = i; axis >= 0; axis--, rest /= n)
            f.u[axis] = rest % n;
        values.data[i] = evaluate(&f);
        if (!isfinite(values.data[i]))
            not_finite(&f, "the position", f.u, order);
    }
    return ckn_scope_keep(ctx, scope, values);
}

static bool names_u(const char *text)
{
    while (*text) {
        const size_t size = strspn(text, NAME_LETTERS);
        if (size == 1 && *text == 'u')
            return true;
        text += size ? size : 1;
    }
    return false;
}

ckn_mat ckn_formula_on_signals(ckn_ctx *ctx, const char *text, ckn_signals x)
{
    if (ckn_signals_check(ctx, x, x.length) && x.channels != 1)
        ckn_fail(ctx, CKN_ERR_INPUT,
                 "a formula reads one channel and the signals have %d; give one", x.channels);
    const ckn_scope scope = ckn_scope_begin(ctx);
    const ckn_mat values = ckn_mat_new(ctx, 1, x.count);
    formula f = {.ctx = ctx, .text = text, .names = "x(i), u", .n = x.length};
    if (open_formula(&f)) /* not to be folded: x(0) changes with the signal */
        mupDefineFunUserData1(f.parser, "x", sample, &f, false);
    const int terms = ckn_ok(ctx) && names_u(text) ? x.length : 1;
    for (int i = 0; i < values.cols && ckn_ok(ctx); i++) {
        double gross = 0;
        f.signal = ckn_signal(x, i).data;
        for (int u = 0; u < terms; u++) {
            f.u[0] = u;
            const double term = evaluate(&f);
            values.data[i] += term;
            gross += fabs(term);
        }
        if (!isfinite(gross))
            not_finite(&f, "the signal", f.signal, x.length);
        /* Terms that cancel leave rounding, which would pass for a function outside the space. */
        if (fabs(values.data[i]) < 4 * terms * DBL_EPSILON * gross)
            values.data[i] = 0;
    }
    return ckn_scope_keep(ctx, scope, values);
}
