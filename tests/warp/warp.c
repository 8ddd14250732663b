/* What the claims leave out. */
#include "support.h"
#include "warp/warping.h"

TEST(warp, deformations_equal_their_definition)
{
    const ckn_mat x = ckn_mat_as_column(ROW(0, 10, 20, 30));
    const ckn_mat tau = ROW(0.25, -1, 1.75, -0.4);
    SAME(ckn_mat_as_row(ckn_op_apply(ctx, ckn_op_deform(ctx, tau, CKN_INTERPOLATED), x)),
         ROW(7.5, 20, 2.5, 18), 1e-15);
    SAME(ckn_mat_as_row(ckn_op_apply(ctx, ckn_op_deform(ctx, tau, CKN_ROUNDED), x)),
         ROW(0, 20, 0, 30), 0);
    REFUSED(ckn_op_deform(ctx, ROW(1e300), CKN_ROUNDED), "too large");
}

TEST(warp, a_derivative_representer_damps_its_direction)
{
    /* For the linear kernel z is sqrt(weight) times the direction. */
    const ckn_signals basis = ckn_mat_signals(ckn_mat_identity(ctx, 2), 2);
    const ckn_representers z = {ckn_mat_signals(ROW(3.01, 4), 2), ckn_mat_signals(ROW(2.99, 4), 2),
                                sqrt(3) / 0.02};
    SAME(ckn_mat_as_row(ckn_gram_warped(ctx, arch_of(2, ""), CKN_GRAM_KERNEL, z, basis, NULL)),
         ROW(0.25, 0, 0, 1), 1e-9);
}

TEST(warp, the_warped_network_warps_between_its_layers)
{
    const ckn_arch *arch = arch_of(6, "patch=2,pool=taps:1:3,stride=2 patch=2,kernel=power:2");
    const ckn_signals x = random_signals(2, 6, 1);
    const ckn_representers z =
        ckn_representers_move(ctx, random_signals(3, 6, 1), ckn_op_shift(ctx, 6, 1), 4);
    const ckn_patch patch = arch->layers[0].patch;
    const ckn_mat rows = ckn_mat_sum(ctx, ckn_signals_mat(ckn_patches(ctx, patch, z.plus)), -1,
                                     ckn_signals_mat(ckn_patches(ctx, patch, z.minus)));
    const ckn_mat w = ckn_symmetric_power(
        ctx, ckn_mat_sum(ctx, ckn_mat_identity(ctx, 12), 4, ckn_mul_tn(ctx, rows, rows)), 0, -0.5);
    const ckn_signals warped =
        ckn_mat_signals(ckn_mul(ctx, ckn_signals_mat(ckn_patches(ctx, patch, x)), w), 6);
    SAME(ckn_signals_mat(ckn_warped_feature_map(ctx, arch, z, x)),
         ckn_signals_mat(ckn_feature_map(
             ctx, arch_of(6, "pool=taps:1:3,stride=2 patch=2,kernel=power:2"), warped)),
         1e-12);
}

TEST(warp, stability_terms_equal_their_definitions)
{
    const ckn_arch *arch = arch_of(7, "pool=taps:0.2:0.8 patch=0:2,pool=box:3");
    const ckn_signals x = random_signals(1, 7, 1);
    const ckn_op *move = ckn_op_deform(ctx, ckn_mat_random(ctx, rng, 1, 7, 1), CKN_INTERPOLATED);
    const ckn_stability s =
        ckn_stability_of(ctx, arch, ckn_representers_move(ctx, x, move, 1), ckn_signal(x, 0), move);
    const ckn_mat l = ckn_op_dense(ctx, move);
    const double size = ckn_mat_norm(ckn_signal(x, 0));
    ckn_mat stacked = {0};
    for (int p = 0; p <= 2; p += 2) {
        const ckn_mat a = ckn_op_dense(ctx, ckn_op_compose(ctx, ckn_op_shift(ctx, 7, -p),
                                                           ckn_layer_pool(ctx, arch->layers[0])));
        stacked = ckn_mat_stack(ctx, stacked,
                                ckn_mat_sum(ctx, ckn_mul(ctx, a, l), -1, ckn_mul(ctx, l, a)));
    }
    NEAR(CKN_AT(s.terms, 1, CKN_TERM_PATCH), size * ckn_operator_norm(ctx, stacked) / sqrt(2),
         1e-13);
    const ckn_mat last = ckn_op_dense(ctx, ckn_layer_pool(ctx, arch->layers[1]));
    NEAR(s.pooling_term,
         size * ckn_operator_norm(ctx, ckn_mat_sum(ctx, ckn_mul(ctx, last, l), -1, last)), 1e-13);
    bool covered = true;
    cr_assert(
        strstr(ckn_stability_hypotheses(ctx, arch_of(8, "kernel=exp:0.6"), &covered), "2.778") &&
        !covered);
}

TEST(warp, the_gradient_is_right_at_every_size_and_training_lowers_the_loss)
{
    const ckn_rff net = {ckn_mat_random(ctx, rng, 5, 3, 1), ckn_mat_random(ctx, rng, 10, 4, 1)};
    const ckn_mat points = ckn_mat_random(ctx, rng, 2, 3, 1);
    const ckn_mat directions = ckn_mat_random(ctx, rng, 2, 3, 1);
    ckn_rff_task task = {ckn_mat_random(ctx, rng, 4, 3, 1), ckn_mat_identity(ctx, 4),
                         ckn_mat_stack(ctx, points, points),
                         ckn_mat_stack(ctx, directions, directions), 1e-4};
    for (int i = 0; i <= 6; i++) {
        const double size = ckn_operator_norm(ctx, ckn_rff_representers(ctx, net, task));
        task.directions = ckn_mat_scaled(ctx, 0.02 * pow(10, i / 2.0) / size, task.directions);
        SAME(ckn_rff_gradient(ctx, net, task, CKN_GRADIENT_CORRECTED).frequencies,
             ckn_rff_differences(ctx, net, task), 1e-6);
    }
    cr_assert(ckn_rff_loss(ctx, ckn_rff_train(ctx, net, task, 60), task) <
              0.1 * ckn_rff_loss(ctx, net, task));
}

TEST(warp, the_slope_is_of_the_applied_displacement_all_around_the_circle)
{
    NEAR(ckn_deform_slope(ctx, ROW(0, 0.1, 0.2, 0.3), CKN_INTERPOLATED), 0.3, 1e-15);
    NEAR(ckn_deform_slope(ctx, ROW(0.4, 0.6, 0.6, 0.4), CKN_ROUNDED), 1, 0);
    NEAR(ckn_deform_slope(ctx, ROW(0.9, 1.1, 1.2, 1), CKN_ROUNDED), 0, 0);
    REFUSED(ckn_deform_slope(ctx, ROW(1e300), CKN_ROUNDED), "too large");
}

TEST(warp, commutator_bounds_have_their_closed_form)
{
    /* The representer is (-1, 1, -1, 1) sqrt(3) / 2, so R = -e e^T / 2 with e alternating. */
    const ckn_mat x = ckn_mat_as_column(ROW(1, -1, 1, -1));
    const ckn_representers z = ckn_representers_relative(ctx, x, ckn_op_shift(ctx, 4, 1), 0.75);
    const ckn_arch *arch = arch_of(4, "pool=dirac pool=dirac");
    const ckn_mat tau = ROW(0, 0.1, 0, -0.1);
    const ckn_mat rows = ckn_commutator_bounds(ctx, arch, z, tau, CKN_INTERPOLATED);
    cr_assert(rows.rows == 1 && rows.data[CKN_COMMUTATOR_WITHIN] == 1);
    NEAR(rows.data[CKN_COMMUTATOR_R_NORM], 0.5, 1e-14);
    NEAR(rows.data[CKN_COMMUTATOR_LIPSCHITZ], 4, 1e-14);
    NEAR(rows.data[CKN_COMMUTATOR_BOUND], 0.05 / sqrt(0.9) + 0.2, 1e-14);
    NEAR(rows.data[CKN_COMMUTATOR_GRID_BOUND], 0.05 * sqrt(1.5) + 0.1 * (sqrt(0.5) + 1), 1e-14);

    const ckn_mat steep = ckn_commutator_bounds(ctx, arch, z, ROW(0, 1, 0, -1), CKN_INTERPOLATED);
    cr_assert(isinf(steep.data[CKN_COMMUTATOR_BOUND]) && steep.data[CKN_COMMUTATOR_WITHIN] == 0);
    cr_assert(ckn_commutator_bounds(ctx, arch_of(4, "pool=dirac"), z, tau, CKN_ROUNDED).rows == 0);
    REFUSED(ckn_commutator_bounds(ctx, arch, z, ROW(1, 2), CKN_ROUNDED), "each of the 4");
    REFUSED(ckn_commutator_bounds(ctx, NULL, z, tau, CKN_ROUNDED), "architecture");
}

TEST(warp, the_grid_bound_holds_for_every_layer_and_displacement)
{
    const ckn_arch *arch =
        arch_of(7, "patch=2,kernel=poly:2,pool=box:2 patch=2,kernel=relu pool=box:3");
    for (int i = 0; i < cases(10); i++) {
        const ckn_signals x = random_signals(3, 7, 2);
        const ckn_mat tau = ckn_mat_random(ctx, rng, 1, 7, 2);
        const ckn_sampling sampling = i % 2 ? CKN_ROUNDED : CKN_INTERPOLATED;
        const ckn_op *move = ckn_op_deform(ctx, tau, sampling);
        const ckn_representers z = ckn_representers_move(ctx, x, move, 1);
        const ckn_mat rows = ckn_commutator_bounds(ctx, arch, z, tau, sampling);
        const ckn_stability s = ckn_stability_of(ctx, arch, z, ckn_signal(x, 0), move);
        cr_assert(rows.rows == 2);
        for (int l = 0; l < rows.rows; l++) {
            const double norm = CKN_AT(rows, l, CKN_COMMUTATOR_NORM);
            cr_assert(norm <= CKN_AT(rows, l, CKN_COMMUTATOR_GRID_BOUND));
            NEAR(norm * ckn_mat_norm(ckn_signal(x, 0)), CKN_AT(s.terms, l, CKN_TERM_WARP), 1e-6);
        }
    }
}

TEST(warp, commutator_bounds_survive_the_failure_of_any_allocation)
{
    const ckn_arch *arch = arch_of(3, "patch=2,kernel=relu,pool=box:2 kernel=poly:2");
    const ckn_op *move = ckn_op_shift(ctx, 3, 1);
    ckn_status status = CKN_ERR_LIMIT;
    for (long allocations = 0; status == CKN_ERR_LIMIT; allocations++) {
        ckn_ctx *c = ckn_ctx_new();
        ckn_ctx_starve(c, allocations);
        const ckn_representers z =
            ckn_representers_relative(c, ckn_mat_as_column(ROW(1, 2, -1)), move, 1);
        ckn_commutator_bounds(c, arch, z, ROW(0.5, 0, 0.2), CKN_INTERPOLATED);
        status = ckn_ctx_status(c);
        ckn_ctx_free(c);
    }
    cr_assert(status == CKN_OK);
}

TEST(warp, lemma_1_holds_at_equality_and_names_a_kernel_that_is_not_normalised)
{
    cr_assert(ckn_stability_holds((ckn_stability){.change = 1, .bound = 1}, ROW(1)));
    cr_assert(!ckn_stability_holds((ckn_stability){.change = 1.001, .bound = 1}, ROW(1)));

    bool covered = true;
    cr_assert(strstr(ckn_stability_hypotheses(ctx, arch_of(4, "kernel=series:0.5:0.25"), &covered),
                     "κ(1) = 0.75") &&
              !covered);
}

TEST(warp, messages_name_the_layer_at_fault)
{
    bool covered = false;
    const char *text =
        ckn_stability_hypotheses(ctx, arch_of(4, "patch=2,stride=2 patch=1"), &covered);
    cr_assert(strstr(text, "layer 1: the stride 2") && !strstr(text, "layer 2"), "%s", text);

    const ckn_arch *arch = arch_of(2, "kernel=poly:2 kernel=linear");
    ckn_cnn cnn = {ROW(0, 1), {ROW(1), ROW(1, 1)}, ckn_mat_as_column(ROW(1, 1))};
    REFUSED(ckn_cnn_bound(ctx, arch_of(2, "kernel=linear kernel=linear"), &cnn),
            "layer 2's filters");
    cnn.filters[1] = ROW(1);
    REFUSED(ckn_cnn_bound(ctx, arch, &cnn), "layer 1's kernel");
}
