#include "claims/table.h"
#include "warp/warping.h"

/* The grid bound: |R diag(c - 1)| + L_w (rms a + rms b) */
typedef struct {
    double commutator, mass_term, lipschitz_term;
    double norm, lipschitz; /* of R */
} sides;

static sides measure(ckn_trial *t, ckn_mat z, const ckn_op *move)
{
    ckn_ctx *ctx = t->ctx;
    const int n = z.cols;
    const ckn_mat identity = ckn_mat_identity(ctx, n);
    const ckn_mat w =
        ckn_symmetric_power(ctx, ckn_mat_sum(ctx, identity, 1, ckn_mul_tn(ctx, z, z)), 0, -0.5);
    const ckn_mat r = ckn_mat_sum(ctx, w, -1, identity);
    const ckn_mat l = ckn_op_dense(ctx, move);
    const ckn_mat excess = ckn_mat_scaled(ctx, -1, identity);
    const ckn_mat ab = ckn_mat_new(ctx, 2, n);
    sides s = {.commutator = ckn_warp_commutator(ctx, z, move), .norm = ckn_operator_norm(ctx, r)};
    for (int i = 0; ckn_ok(ctx) && i < n; i++)
        for (int j = 0; j < n; j++) {
            const double carried = CKN_AT(l, i, j) * ckn_distance(i, j, n) / n;
            CKN_AT(excess, j, j) += CKN_AT(l, i, j);
            CKN_AT(ab, 0, i) += carried;
            CKN_AT(ab, 1, j) += carried;
            s.lipschitz =
                fmax(s.lipschitz, n * n * fabs(CKN_AT(r, (i + 1) % n, j) - CKN_AT(r, i, j)));
        }
    s.mass_term = ckn_operator_norm(ctx, ckn_mul(ctx, r, excess));
    s.lipschitz_term =
        s.lipschitz *
        (ckn_mat_norm(ckn_mat_rows(ab, 0, 1)) + ckn_mat_norm(ckn_mat_rows(ab, 1, 1))) / sqrt(n);
    const ckn_mat dense = ckn_mat_sum(ctx, ckn_mul(ctx, w, l), -1, ckn_mul(ctx, l, w));
    ckn_record(t, fabs(s.commutator - ckn_operator_norm(ctx, dense)));
    return s;
}

/* level + height sin(2 pi u / n + phase) */
static ckn_mat wave(ckn_ctx *ctx, int n, double level, double height, double phase)
{
    const ckn_mat values = ckn_mat_new(ctx, 1, n);
    for (int u = 0; u < values.cols; u++)
        values.data[u] = level + height * sin(2 * M_PI * u / n + phase);
    return values;
}

/* On the unit circle, R = -e e^T for a unit e, and tau = height sin(2 pi u). Then
 * |[R, L]|^2 = max(|L e|^2, |L^T e|^2) - <e, L e>^2, by the trapezoid rule. */
static void check_continuum(ckn_trial *t)
{
    enum { NODES = 256 };
    const double height = ckn_rng_uniform(t->rng, 0.001, 0.1);
    const double ripple = ckn_rng_uniform(t->rng, 0, 0.3);
    const double scale = 1 / sqrt(1 + ripple * ripple / 2);
    double moved = 0;
    double adjoint = 0;
    double overlap = 0;
    for (int i = 0; i < NODES; i++) {
        const double angle = 2 * M_PI * i / NODES;
        const double e = scale * (1 + ripple * cos(angle));
        const double le = scale * (1 + ripple * cos(angle - 2 * M_PI * height * sin(angle)));
        moved += le * le / NODES;
        adjoint += e * e / (1 - 2 * M_PI * height * cos(angle)) / NODES;
        overlap += e * le / NODES;
    }
    const double g = 2 * M_PI * height;
    const double lipschitz = scale * scale * (1 + ripple) * 2 * M_PI * ripple;
    ckn_record(t, ckn_excess(sqrt(fmax(moved, adjoint) - overlap * overlap),
                             g / sqrt(1 - g) + 2 * lipschitz * height));
}

static void check(ckn_trial *t, const ckn_arch *arch)
{
    (void)arch;
    ckn_ctx *ctx = t->ctx;
    const int n = ckn_rng_int(t->rng, 5, 31);
    const ckn_mat tau = wave(ctx, n, ckn_rng_uniform(t->rng, -1, 1), 1.5, 1);
    const ckn_sampling sampling =
        t->sharp || ckn_rng_int(t->rng, 0, 1) ? CKN_INTERPOLATED : CKN_ROUNDED;
    const ckn_op *move = ckn_op_deform(ctx, tau, sampling);
    const ckn_mat z = ckn_mat_stack(ctx, wave(ctx, n, 0.5, 0.3, ckn_rng_uniform(t->rng, 0, 6)),
                                    ckn_mat_random(ctx, t->rng, 1, n, 0.02));
    const sides s = measure(t, z, move);
    ckn_record(t, ckn_excess(s.commutator, s.mass_term + s.lipschitz_term + 1e-13));

    const sides flat = measure(t, wave(ctx, n, 0.5, 0, 0), move);
    ckn_record(t, fabs(flat.commutator - flat.mass_term));

    /* L takes the ramp v to u - tau(u), wherever it does not wrap. */
    const ckn_mat l = ckn_op_dense(ctx, move);
    for (int u = 3; u < l.rows - 3; u++) {
        double mean = 0;
        for (int v = 0; v < n; v++)
            mean += CKN_AT(l, u, v) * v;
        ckn_record(t,
                   fabs(u - mean - (sampling == CKN_ROUNDED ? round(tau.data[u]) : tau.data[u])));
    }
    check_continuum(t);
}

static void once(ckn_trial *t)
{
    enum { N = 64 };
    const double height = 0.6;
    const double g = 2 * M_PI * height / N;
    const sides s = measure(t, wave(t->ctx, N, 1, 0, 0),
                            ckn_op_deform(t->ctx, wave(t->ctx, N, 0, height, 0), CKN_ROUNDED));
    const double bound = s.norm * g / sqrt(1 - g) + 2 * s.lipschitz * height / N;
    ckn_measure(t, "‖[W, L]‖ for a rounded τ", s.commutator);
    ckn_measure(t, "the bound linear in τ′", bound);
    ckn_record_printed(t, ckn_excess(s.commutator, bound));
    ckn_record_control(t, 0, s.commutator - s.lipschitz_term);
    const sides shifted = measure(t, wave(t->ctx, N, 0.5, 0.3, 0), ckn_op_shift(t->ctx, N, 2));
    ckn_record_control(t, 1, shifted.commutator - shifted.mass_term);
}

const ckn_claim_def ckn_claim_warp_commutator = {
    .claim =
        {.id = "warp-commutator",
         .where = "Ma, Thm 4",
         .statement =
             "‖[W, L]‖ ≤ C₁ ‖τ′‖∞ + C₂ L_w ‖τ‖∞, with L_w the Lipschitz constant of W's kernel.",
         .method = "The thin-QR norm against the dense one; the grid bound, attained by a constant "
                   "z; and the bound on the continuous circle, by quadrature.",
         .control = "Either term of the grid bound dropped.",
         .counterexample = "W contains the identity, so it has no Lipschitz kernel. Even with R = "
                           "W − I in its place, a constant z and the rounded τ = 0.6 sin(2πu/64) "
                           "break the bound: rounded τ scales as √‖τ′‖∞.",
         .repair =
             "Take L_w from R. On the unit circle, with g = ‖τ′‖∞ < 1, ‖[W, L]‖ ≤ ‖R‖ g/√(1 − g) "
             "+ 2 L_w ‖τ‖∞. On a grid, ‖[W, L]‖ ≤ ‖R diag(c − 1)‖ + L_w (rms a + rms b), where c "
             "holds the column sums of L, and a and b the row and column sums of L times distance.",
         .tolerance = 1e-10},
    .controls = 2,
    .check = check,
    .once = once,
};
