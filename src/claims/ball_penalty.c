/* The printed penalty in ball arithmetic, for filters whose inverses float64 cannot follow. G is
 * built from F layer by layer, and each factor is then undone. */
#include "claims/proposition.h"
#include "operator/ball_filter.h"

#include <cknlab/norm.h>

#if __has_include(<flint/arb_mat.h>)
#include <flint/arb_mat.h>
#else
#include <arb_mat.h>
#endif

enum { GUARD_BITS = 80, GOOD_BITS = 50 };
/* In seconds of one reference core, for all the factors of one architecture and for one penalty. */
static const double BUDGET = 4;

static arb_ptr pooling_of(ckn_ctx *ctx, ckn_layer layer, ckn_precision precision)
{
    const int n = layer.length;
    const ckn_taps support = ckn_filter_support(layer.pool, n);
    arb_srcptr taps = ckn_ball_taps(ctx, layer.pool, n, precision);
    arb_ptr a = ckn_balls(ctx, (double)ckn_layer_output(layer) * n, precision.bits);
    for (int w = 0; a && w < ckn_layer_output(layer); w++)
        for (int i = 0; i < support.count; i++) {
            arb_ptr entry = a + w * n + ckn_wrap(layer.stride * w - (support.first + i), n);
            arb_add(entry, entry, taps + i, precision.bits);
        }
    return a;
}

/* (A A^T + ridge)^-1 A, with a ridge so far under every gain that it only mutes the zeros. */
static arb_ptr undoing_of(ckn_ctx *ctx, ckn_layer layer, arb_srcptr pooling, slong ridge_bits,
                          slong bits)
{
    const int m = ckn_layer_output(layer);
    const int n = layer.length;
    arb_ptr out = ckn_balls(ctx, (double)m * n + 1, bits);
    if (!out || !ckn_fits(ctx, 4.0 * m * n * ((double)bits / 8 + sizeof(arb_struct)),
                          "the filter's inverse", "use a shorter length"))
        return NULL;

    arb_mat_t a;
    arb_mat_t square;
    arb_mat_init(a, m, n);
    arb_mat_init(square, m, m);
    _arb_vec_set(a->entries, pooling, (slong)m * n);
    for (int i = 0; i < m; i++)
        for (int j = 0; j < m; j++)
            arb_dot(arb_mat_entry(square, i, j), NULL, 0, pooling + i * n, 1, pooling + j * n, 1, n,
                    bits);

    arb_ptr ridge = out + m * n;
    arb_mul_2exp_si(ridge, arb_mat_entry(square, 0, 0), -ridge_bits);
    for (int i = 0; i < m; i++)
        arb_add(arb_mat_entry(square, i, i), arb_mat_entry(square, i, i), ridge, bits);
    if (!arb_mat_solve(a, square, a, bits))
        _arb_vec_indeterminate(a->entries, (slong)m * n);

    _arb_vec_swap(out, a->entries, (slong)m * n);
    arb_mat_clear(a);
    arb_mat_clear(square);
    return out;
}

ckn_ball_poolings ckn_ball_poolings_of(ckn_trial *t, const ckn_arch *arch, double log_condition)
{
    enum { SOLVES = 4, SPARE = 3 };
    ckn_ctx *ctx = t->ctx;
    const double ridge_bits = GUARD_BITS + 3 * log_condition / M_LN2;
    const double n = ckn_arch_length(arch);
    const int order = ckn_proposition_order(arch);
    const double work = SOLVES * arch->depth * pow(n, 3) + 2 * order * pow(n, order + 1);
    if (!ckn_resolves(t,
                      ridge_bits < CKN_MAX_DIGITS * M_LN10 / M_LN2 &&
                          ckn_ball_seconds(SPARE * (slong)ridge_bits, work) < BUDGET,
                      "the penalty's inverses need more precision than a few seconds allow; use a "
                      "shorter length or narrower filters"))
        return (ckn_ball_poolings){0};

    ckn_ball_poolings p = {.arch = arch, .bits = SPARE * (slong)ridge_bits};
    const ckn_precision precision = {p.bits, &(ckn_budget){HUGE_VAL}};
    for (int l = 0; l < arch->depth; l++) {
        p.forward[l] = pooling_of(ctx, arch->layers[l], precision);
        p.undoing[l] = undoing_of(ctx, arch->layers[l], p.forward[l], (slong)ridge_bits, p.bits);
    }
    return ckn_ok(ctx) ? p : (ckn_ball_poolings){0};
}

typedef struct {
    arb_ptr data;
    int axes, size; /* of each axis */
} tensor;

static slong entries_of(int size, int axes)
{
    return (slong)pow(size, axes);
}

/* Applies L_shift M, or its transpose, along each axis. Each step takes the first axis and puts it
 * last. */
static tensor along_axes(ckn_ctx *ctx, tensor in, arb_srcptr matrix, ckn_layer layer,
                         const int *shifts, bool transposed, slong bits)
{
    const int m = ckn_layer_output(layer);
    const int n = layer.length;
    arb_ptr moved = ckn_balls(ctx, (double)m * n, bits);
    const int size = transposed ? n : m;
    slong rest = entries_of(in.size, in.axes - 1);
    for (int axis = 0; axis < in.axes; axis++, rest = rest / in.size * size) {
        arb_ptr out = ckn_balls(ctx, (double)rest * size, bits);
        if (!out)
            return (tensor){0};

        for (int w = 0; w < m; w++)
            _arb_vec_set(moved + w * n, matrix + ckn_wrap(w - shifts[axis], m) * n, n);
        for (slong r = 0; r < rest; r++)
            for (int j = 0; j < size; j++)
                arb_dot(out + r * size + j, NULL, 0, moved + (transposed ? j : j * n),
                        transposed ? n : 1, in.data + r, rest, in.size, bits);
        in.data = out;
    }
    return (tensor){in.data, in.axes, size};
}

/* diag: turns each axis into so many that are equal or, when `merging`, the other way. */
static tensor diagonal(ckn_ctx *ctx, tensor in, int copies, bool merging, slong bits)
{
    if (!in.data)
        return in;

    const int few = merging ? in.axes / copies : in.axes;
    tensor out = {.axes = merging ? few : few * copies, .size = in.size};
    out.data = ckn_balls(ctx, (double)entries_of(out.size, out.axes), bits);
    for (slong small = 0; out.data && small < entries_of(in.size, few); small++) {
        slong large = 0;
        for (int axis = few - 1; axis >= 0; axis--)
            for (int copy = 0; copy < copies; copy++)
                large = large * in.size + small / entries_of(in.size, axis) % in.size;
        arb_set(out.data + (merging ? small : large), in.data + (merging ? large : small));
    }
    return out;
}

/* The shifts that follow the pooling of a layer, one for each axis. */
static void shifts_after(const ckn_arch *arch, int layer, const int *alpha, int shifts[4])
{
    static const int nested[2][4] = {{1, 2, 4, 5}, {0, 3}};
    for (int i = 0; i < 4; i++)
        shifts[i] = layer + 1 == arch->depth ? 0 : alpha[arch->depth == 3 ? nested[layer][i] : i];
}

double ckn_ball_penalty(ckn_ctx *ctx, const ckn_ball_poolings *p, const int *alpha, ckn_mat f)
{
    const ckn_arch *arch = p->arch;
    const ckn_scope scope = ckn_scope_begin(ctx);
    tensor g = {ckn_balls(ctx, f.rows, p->bits), 1, f.rows};
    for (int w = 0; g.data && w < f.rows; w++)
        arb_set_d(g.data + w, f.data[w]);

    int shifts[4];
    for (int l = arch->depth - 1; g.data && l >= 0; l--) {
        shifts_after(arch, l, alpha, shifts);
        g = along_axes(ctx, g, p->forward[l], arch->layers[l], shifts, true, p->bits);
        g = l > 0 ? diagonal(ctx, g, arch->layers[l].kernel->degree, false, p->bits) : g;
    }
    for (int l = 0; g.data && l < arch->depth; l++) {
        shifts_after(arch, l, alpha, shifts);
        g = l > 0 ? diagonal(ctx, g, arch->layers[l].kernel->degree, true, p->bits) : g;
        g = g.data ? along_axes(ctx, g, p->undoing[l], arch->layers[l], shifts, false, p->bits) : g;
    }

    arb_ptr sum = ckn_balls(ctx, 1, p->bits);
    double penalty = NAN;
    if (sum && g.data) {
        arb_dot(sum, NULL, 0, g.data, 1, g.data, 1, g.size, p->bits);
        penalty = arb_rel_accuracy_bits(sum) >= GOOD_BITS ? ckn_ball_value(sum) : penalty;
    }
    ckn_scope_end(ctx, scope);
    return penalty;
}
