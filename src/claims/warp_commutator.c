/* Theorem 4: on the continuous circle, and what becomes of it on a grid. */
#include "claims/table.h"
#include "warp/warping.h"

/* level + height sin(2 pi u / n + phase) */
static ckn_mat wave(ckn_ctx *ctx, int n, double level, double height, double phase)
{
    const ckn_mat values = ckn_mat_new(ctx, 1, n);
    for (int u = 0; u < values.cols; u++)
        values.data[u] = level + height * sin(2 * M_PI * u / n + phase);
    return values;
}

/* The Lipschitz constant of the kernel of an operator on n positions, block by block. */
static double dense_lipschitz(ckn_ctx *ctx, ckn_mat a, int n)
{
    const int c = a.rows / n;
    double largest = 0;
    for (int i = 0; i < n; i++)
        for (int j = 0; j < n; j++) {
            const ckn_scope scope = ckn_scope_begin(ctx);
            const ckn_mat step =
                ckn_mat_sum(ctx, ckn_mat_block(ctx, a, (i + 1) % n * c, j * c, c, c), -1,
                            ckn_mat_block(ctx, a, i * c, j * c, c, c));
            largest = fmax(largest, c == 1 ? ckn_mat_max(step) : ckn_operator_norm(ctx, step));
            ckn_scope_end(ctx, scope);
        }
    return n * n * largest;
}

/* The library's low-rank values, each checked against dense matrices. */
static ckn_commutator_sides measure(ckn_trial *t, ckn_mat z, ckn_mat tau, ckn_sampling sampling)
{
    ckn_ctx *ctx = t->ctx;
    const ckn_commutator_sides s = ckn_commutator_sides_of(ctx, z, tau, sampling);
    const ckn_mat l = ckn_op_dense(ctx, ckn_op_deform(ctx, tau, sampling));
    const int n = l.rows;
    const ckn_mat excess = ckn_mat_scaled(ctx, -1, ckn_mat_identity(ctx, n));
    const ckn_mat carried = ckn_mat_new(ctx, n, n);
    if (!ckn_ok(ctx))
        return s;

    for (int i = 0; i < n; i++)
        for (int j = 0; j < n; j++) {
            const double apart = fabs((double)(i - j)) / n;
            CKN_AT(excess, j, j) += CKN_AT(l, i, j);
            CKN_AT(carried, i, j) = CKN_AT(l, i, j) * fmin(apart, 1 - apart);
        }
    const ckn_mat rms = wave(ctx, n, 1 / sqrt(n), 0, 0);
    const double transport =
        ckn_mat_norm(ckn_mul_nt(ctx, rms, carried)) + ckn_mat_norm(ckn_mul(ctx, rms, carried));

    const ckn_mat channels = ckn_mat_identity(ctx, z.cols / n);
    const ckn_mat move = ckn_mat_kronecker(ctx, l, channels);
    const ckn_mat w = ckn_dense_warp(ctx, z);
    const ckn_mat r = ckn_mat_sum(ctx, w, -1, ckn_mat_identity(ctx, z.cols));
    const double lipschitz = dense_lipschitz(ctx, r, n);
    const ckn_mat commutator = ckn_mat_sum(ctx, ckn_mul(ctx, w, move), -1, ckn_mul(ctx, move, w));
    const ckn_mat mass = ckn_mul(ctx, r, ckn_mat_kronecker(ctx, excess, channels));

    ckn_record(t, fabs(s.commutator - ckn_operator_norm(ctx, commutator)));
    ckn_record(t, fabs(s.r_norm - ckn_operator_norm(ctx, r)));
    ckn_record(t, fabs(s.mass_term - ckn_operator_norm(ctx, mass)));
    ckn_record(t, fabs(s.lipschitz - lipschitz) / (n * n));
    ckn_record(t, fabs(s.lipschitz_term - lipschitz * transport) / (n * n));
    return s;
}

/* R = -shrink e e^T for the unit e along 1 + ripple cos(2 pi u); tau = shift + height sin(2 pi u)
 */
typedef struct {
    double shrink, ripple, shift, height;
} continuum;

/* |[R, L]| = shrink sqrt(max(|L e|^2, |L^T e|^2) - <e, L e>^2), by the trapezoid rule */
static double continuum_commutator(continuum c)
{
    enum { NODES = 256 };
    const double scale = 1 / sqrt(1 + c.ripple * c.ripple / 2);
    double moved = 0;
    double adjoint = 0;
    double overlap = 0;
    for (int i = 0; i < NODES; i++) {
        const double angle = 2 * M_PI * i / NODES;
        const double tau = c.shift + c.height * sin(angle);
        const double e = scale * (1 + c.ripple * cos(angle));
        const double le = scale * (1 + c.ripple * cos(angle - 2 * M_PI * tau));
        moved += le * le / NODES;
        adjoint += e * e / (1 - 2 * M_PI * c.height * cos(angle)) / NODES;
        overlap += e * le / NODES;
    }
    return c.shrink * sqrt(fmax(moved, adjoint) - overlap * overlap);
}

static double continuum_lipschitz(continuum c)
{
    return c.shrink * (1 + c.ripple) * 2 * M_PI * c.ripple / (1 + c.ripple * c.ripple / 2);
}

static void check_continuum(ckn_trial *t, continuum c)
{
    ckn_compare_to_bound(t, "‖[W, L]‖ on the continuous circle", continuum_commutator(c),
                         "‖R‖ g/√(1 − g) + 2 L_w ‖τ‖∞",
                         ckn_continuum_bound(c.shrink, continuum_lipschitz(c), 2 * M_PI * c.height,
                                             c.shift + c.height));
}

static void check_grid(ckn_trial *t)
{
    const double rounding = 1e-13;
    ckn_ctx *ctx = t->ctx;
    const int n = ckn_rng_int(t->rng, 5, 31);
    const ckn_mat tau = wave(ctx, n, ckn_rng_uniform(t->rng, -1, 1), 1.5, 1);
    const ckn_sampling sampling =
        t->sharp || ckn_rng_int(t->rng, 0, 1) ? CKN_INTERPOLATED : CKN_ROUNDED;
    const int size = n * (t->sharp ? 2 : ckn_rng_int(t->rng, 1, 2));
    const ckn_mat z = ckn_mat_stack(ctx, wave(ctx, size, 0.5, 0.3, ckn_rng_uniform(t->rng, 0, 6)),
                                    ckn_mat_random(ctx, t->rng, 1, size, 0.02));
    const ckn_commutator_sides s = measure(t, z, tau, sampling);
    ckn_record(t, ckn_excess(s.commutator, s.mass_term + s.lipschitz_term + rounding));

    const ckn_commutator_sides flat = measure(t, wave(ctx, n, 0.5, 0, 0), tau, sampling);
    ckn_record(t, fabs(flat.commutator - flat.mass_term));

    /* L takes the ramp v to u - tau(u), wherever it does not wrap. */
    const ckn_mat l = ckn_op_dense(ctx, ckn_op_deform(ctx, tau, sampling));
    for (int u = 3; u < l.rows - 3; u++) {
        double mean = 0;
        for (int v = 0; v < n; v++)
            mean += CKN_AT(l, u, v) * v;
        ckn_record(t,
                   fabs(u - mean - (sampling == CKN_ROUNDED ? round(tau.data[u]) : tau.data[u])));
    }
}

static void check(ckn_trial *t, const ckn_arch *arch)
{
    (void)arch;
    check_grid(t);

    continuum c = {.shrink = ckn_rng_uniform(t->rng, 0.1, 1)};
    c.ripple = ckn_rng_uniform(t->rng, 0, 0.3);
    c.shift = ckn_rng_uniform(t->rng, 0, 0.1);
    c.height = ckn_rng_uniform(t->rng, 0.001, 0.1);
    check_continuum(t, c);
}

/* z = sqrt 6 cos(2 pi u) gives R the norm 1/2 and the kernel -cos(2 pi u) cos(2 pi v). Where 4
 * divides n, the steepest step of a sinusoid is sin(2 pi / n), so all is known in closed form. */
static void finer_grids(ckn_trial *t)
{
    static const struct {
        int n;
        const char *of_w, *of_r;
    } grids[] = {{16, "L_w of W, n = 16", "L_w of R, n = 16"},
                 {64, "L_w of W, n = 64", "L_w of R, n = 64"}};
    const double height = 0.05;
    double of_w[CKN_LENGTH(grids)];
    for (int i = 0; i < CKN_LENGTH(grids); i++) {
        const int n = grids[i].n;
        const double steepest = n * sin(2 * M_PI / n);
        const double g = height * steepest;
        const ckn_mat z = wave(t->ctx, n, 0, sqrt(6.0 / n), M_PI / 2);
        const ckn_commutator_sides s =
            measure(t, z, wave(t->ctx, n, 0, height * n, 0), CKN_INTERPOLATED);
        ckn_record(t, ckn_gap(s.bound, 0.5 * g / sqrt(1 - g) + 2 * steepest * height));

        of_w[i] =
            ckn_recompute(t, grids[i].of_w, dense_lipschitz(t->ctx, ckn_dense_warp(t->ctx, z), n),
                          n * n, steepest);
        ckn_recompute(t, grids[i].of_r, s.lipschitz, steepest, 1e-10);
    }
    ckn_record_printed(t, ckn_excess(of_w[1], of_w[0]));
}

/* Neither term can go: a rigid shift has only the second, and a constant z only the first. */
static void drop_each_term(ckn_trial *t)
{
    enum { N = 16 };
    ckn_ctx *ctx = t->ctx;
    const continuum bent = {.shrink = 0.5, .height = 0.01};
    const continuum shifted = {.shrink = 0.5, .ripple = 0.1, .shift = 0.01};
    check_continuum(t, bent);
    check_continuum(t, shifted);

    const ckn_commutator_sides grid_bent =
        measure(t, wave(ctx, N, 1, 0, 0), wave(ctx, N, 0, 0.6, 0), CKN_INTERPOLATED);
    const double no_first =
        ckn_continuum_bound(0, continuum_lipschitz(bent), 2 * M_PI * bent.height, bent.height);
    ckn_record_control(t, 0,
                       fmin(continuum_commutator(bent) - no_first,
                            grid_bent.commutator - grid_bent.lipschitz_term));

    const ckn_commutator_sides grid_shifted =
        measure(t, wave(ctx, N, 0.5, 0.3, 0), wave(ctx, N, 2, 0, 0), CKN_INTERPOLATED);
    const double no_second = ckn_continuum_bound(shifted.shrink, 0, 0, shifted.shift);
    ckn_record_control(t, 1,
                       fmin(continuum_commutator(shifted) - no_second,
                            grid_shifted.commutator - grid_shifted.mass_term));
}

/* With a constant z, |[W, L]| is |R| times the rms of c - 1. */
static void beyond_the_scope(ckn_trial *t)
{
    enum { N = 64 };
    ckn_ctx *ctx = t->ctx;
    const ckn_commutator_sides coarse =
        measure(t, wave(ctx, 4, 1, 0, 0), wave(ctx, 4, 0, 0.1, 0), CKN_INTERPOLATED);
    ckn_recompute(t, "‖[W, L]‖ over the bound, interpolated on n = 4",
                  coarse.commutator / coarse.bound, 1.162, 5e-4);

    const ckn_mat z = wave(ctx, N, 1, 0, 0);
    const ckn_mat tau = wave(ctx, N, 0, 0.6, 0);
    const ckn_commutator_sides rounded = measure(t, z, tau, CKN_ROUNDED);
    ckn_recompute(t, "the same, rounded on n = 64",
                  rounded.commutator / ckn_commutator_sides_of(ctx, z, tau, CKN_INTERPOLATED).bound,
                  4.124, 5e-4);
    ckn_record(t, isfinite(rounded.bound) ? 1 : 0);
}

static void once(ckn_trial *t)
{
    finer_grids(t);
    drop_each_term(t);
    beyond_the_scope(t);
}

const ckn_claim_def ckn_claim_warp_commutator = {
    .claim =
        {.id = "warp-commutator",
         .where = "Ma, Thm 4",
         .statement =
             "‖[W, L]‖ ≤ C₁ ‖τ′‖∞ + C₂ L_w ‖τ‖∞, with L_w the Lipschitz constant of W's kernel.",
         .method =
             "The bound on the continuous circle, by quadrature, and its value in a closed form. "
             "On a grid, every term against dense matrices; a constant z attains the grid bound.",
         .control = "Either term dropped, from the bound on the circle and from that on a grid.",
         .counterexample =
             "W contains the identity, which has no kernel, so no L_w fits W itself. Take the one "
             "representer z(u) = √6 cos(2πu), so that R has the kernel −cos(2πu) cos(2πv). On n "
             "points, n² max |W_(i+1,j) − W_ij| is about n², and grows without limit. The same for "
             "R is n sin(2π/n) where 4 divides n, and tends to 2π.",
         .hypothesis = "L_w is read as the Lipschitz constant of the kernel of R = W − I. The "
                       "proof then goes through, since [W, L] = [R, L].",
         .scope =
             "A smooth τ on a circle of length 1; the proof's constants need ‖τ′‖∞ ≤ ½. Two slips "
             "in the proof do not harm the result: its Jacobian α is under 1 where τ′ < 0, and "
             "(40) bounds a kernel's values by an operator norm. Sampling is ours, and can exceed "
             "the bound without contradicting it. For a constant z, interpolating τ = (0, 0.1, 0, "
             "−0.1) samples on n = 4 gives 1.162 times the bound, and rounding τ = 0.6 sin(2πu/64) "
             "samples on n = 64, which makes it jump, gives 4.124 times.",
         .symbols = "W = (I + ZZᵀ)^(−1/2) is the warping, and the columns z of Z are its "
                    "representers. L x(u) "
                    "= x(u − τ(u)) deforms by the displacement τ, whose derivative is τ′; ‖·‖∞ is "
                    "the largest "
                    "magnitude. [W, L] = WL − LW, and R = W − I. C₁ and C₂ depend on the domain "
                    "alone. u and v "
                    "are points of the circle, and i and j the indices of a grid of n points.",
         .addition =
             "The constants: with g = ‖τ′‖∞ < 1, ‖[W, L]‖ ≤ ‖R‖ g/√(1 − g) + 2 L_w ‖τ‖∞. And a "
             "bound for every τ on a grid: ‖[W, L]‖ ≤ ‖R diag(c − 1)‖ + L_w (rms a + rms b). "
             "There c holds the column sums of L, a and b hold the row and column sums of L_ij "
             "times the distance from i to j, and rms is the root mean square.",
         .tolerance = 1e-10},
    .two_controls = true,
    .check = check,
    .once = once,
};
