/* The error bounds, on systems so small that the worst perturbation is known and attains them. */
#include "solve/bound.h"
#include "support.h"

#include <math.h>

enum { ALIASES = 2 };
static const double LEVEL = 0.01;

/* One unknown that two aliases pull on: x = sum of map[k] y[k] / gains[k]. */
static const double MAP[ALIASES] = {0.3, 1.7};
static const double Y[ALIASES] = {0.8, 0.2};
static const double GAINS[ALIASES] = {1, 0.25};
static const double Y_ERRORS[ALIASES] = {0.03, 0.05};
static const double NOISE = 0.02;

static double x_of(const double *y_changes, double noise, double drift)
{
    double exact = 0;
    for (int k = 0; k < ALIASES; k++)
        exact += MAP[k] * Y[k] / GAINS[k];

    double x = drift;
    for (int k = 0; k < ALIASES; k++)
        x += MAP[k] * ((Y[k] + y_changes[k]) / GAINS[k] + noise * exact);
    return x;
}

static ckn_cmat column_of(int count, const double *values)
{
    const ckn_cmat column = ckn_cmat_new(ctx, count, 1);
    for (int i = 0; column.data && i < count; i++)
        column.data[i] = values[i];
    return column;
}

typedef struct {
    ckn_tail tail;
    ckn_blocks blocks;
    ckn_alias aliases[ALIASES];
    ckn_share shares[ALIASES];
    ckn_block block;
    ckn_tally tally;
    ckn_working working;
} small_system;

/* x is kept in the unit exp(log_scale), as the solver does. */
static void set_up_system(small_system *s, double log_scale)
{
    static const double one = 1;
    const double x = x_of((double[ALIASES]){0}, 0, 0) / exp(log_scale);
    *s = (small_system){.tail.length = 8, .tally = ckn_tally_empty()};
    s->blocks.layout.tail = &s->tail;
    for (int k = 0; k < ALIASES; k++) {
        s->aliases[k] = (ckn_alias){.gain.log_size = log(GAINS[k]), .range.rank = 1, .first = k};
        s->shares[k] = (ckn_share){.size = Y[k], .error = Y_ERRORS[k], .log_gain = log(GAINS[k])};
    }

    s->block = (ckn_block){.id.twins = 1,
                           .count = ALIASES,
                           .aliases = s->aliases,
                           .joint = {.rank = 1, .sigmas = &one, .noises = &NOISE}};
    s->working = (ckn_working){.blocks = &s->blocks,
                               .block = &s->block,
                               .level = LEVEL,
                               .tally = &s->tally,
                               .shares = s->shares,
                               .y = column_of(ALIASES, Y),
                               .map = column_of(ALIASES, MAP),
                               .x = column_of(1, &x),
                               .dual = column_of(ALIASES, (double[]){MAP[0] * x, MAP[1] * x}),
                               .log_scale = log_scale};
}

TEST(bounds, the_worst_errors_attain_that_of_the_norm)
{
    const double log_scale = 0.7;
    const double drift = 0.04;
    small_system s;
    set_up_system(&s, log_scale);
    s.shares[0].zeroed = s.shares[1].zeroed = true;
    ckn_bound_norm(&s.working, drift / exp(log_scale));

    const double squared = pow(x_of((double[ALIASES]){0}, 0, 0), 2);
    NEAR(exp(s.tally.log_error), pow(x_of(Y_ERRORS, NOISE, drift), 2) - squared, 1e-13);
    NEAR(exp(s.tally.log_zeroed), pow(x_of((double[]){LEVEL, LEVEL}, 0, 0), 2) - squared, 1e-13);
}

/* Each column of the factor leans out of the range, in a direction of its own. */
TEST(bounds, a_turned_range_attains_the_error_of_the_residual)
{
    const double sigmas[] = {2, 0.1};
    const double noises[] = {3e-6, 1e-6};
    const ckn_range range = {.rank = 2, .sigmas = sigmas, .noises = noises};
    const double first = sin(atan2(noises[0], sigmas[0]));
    const double second = sin(atan2(noises[1], sigmas[1]));
    small_system s;
    set_up_system(&s, 0);
    NEAR(ckn_subspace_angle(&range), second, 1e-9);
    NEAR(ckn_residual_error(&s.working, &range, s.working.y) - LEVEL,
         hypot(Y[0] * first, Y[1] * second), 1e-9);

    /* The turn lets in a part of the rest, and the gain scales the share. */
    const ckn_alias alias = {.range = range, .gain.error = 1e-5};
    ckn_share share = {.size = 0.6};
    cr_assert(!ckn_bound_share(&s.working, &alias, 0.8, &share));
    NEAR(share.error - LEVEL, 0.8 * second + 0.6 * 1e-5, 1e-9);

    /* A share under the level is rounding only beside a rest that is most of the target. */
    share.size = LEVEL;
    cr_assert(ckn_bound_share(&s.working, &alias, 0.6 * LEVEL, &share));
    cr_assert(!ckn_bound_share(&s.working, &alias, 0.5 * LEVEL, &share));
}

TEST(bounds, a_misfit_drifts_only_above_its_error)
{
    const double lean = 1e-3;
    small_system s;
    set_up_system(&s, 0);
    s.block.joint.misfit_noise = lean;
    s.aliases[1].gain.error = 0.1;

    const double noise = NOISE * creal(s.working.x.data[0]);
    const ckn_misfit near = ckn_bound_misfit(&s.working, column_of(2, (double[]){0.77, 0.24}));
    NEAR(near.residual, 0.05, 1e-13);
    NEAR(near.error, hypot(noise, hypot(Y_ERRORS[0], Y_ERRORS[1] + 0.1 * 0.24)), 1e-13);
    cr_assert_eq(near.drift, 0);

    const ckn_misfit far = ckn_bound_misfit(&s.working, column_of(2, (double[]){0.5, 0.6}));
    const double inverse = pow(MAP[0] / GAINS[0], 2) + pow(MAP[1] / GAINS[1], 2);
    NEAR(far.drift, inverse * (GAINS[0] * 0.3 + GAINS[1] * 0.4) * lean, 1e-13);
}

TEST(bounds, a_map_is_stable_until_noise_changes_it_by_half)
{
    small_system s;
    set_up_system(&s, 0);
    const double half = 0.5 / hypot(MAP[0], MAP[1]);
    s.block.joint.noises = (double[]){0.99 * half};
    cr_assert(ckn_map_is_stable(&s.working));
    s.block.joint.noises = (double[]){1.01 * half};
    cr_assert(!ckn_map_is_stable(&s.working));

    /* Nor may an alias whose gain was raised take part in x. */
    s.block.joint.noises = &NOISE;
    s.shares[1].log_gain += 1;
    cr_assert(!ckn_map_is_stable(&s.working));
}

TEST(bounds, a_residual_proves_a_miss_only_far_above_its_error_and_at_full_rank)
{
    typedef enum { ROUNDING, OPEN, MISS } outcome;
    static const struct {
        double residual, error;
        bool full_rank;
        outcome expected;
    } table[] = {{9e-14, 1e-14, true, MISS},
                 {9e-14, 1e-14, false, OPEN},
                 {7e-14, 1e-14, true, ROUNDING},
                 {2e-11, 1e-11, true, OPEN}};
    for (int i = 0; i < CKN_LENGTH(table); i++) {
        small_system s;
        set_up_system(&s, 0);
        s.working.level = 1e-15;
        ckn_judge(&s.working, CKN_MISS_SHAPE, 1, table[i].residual, table[i].error,
                  table[i].full_rank);
        cr_assert_eq(s.tally.residual == CKN_RESIDUAL_UNCHECKED, table[i].expected == ROUNDING);
        cr_assert_eq(s.tally.residual == CKN_RESIDUAL_UNDECIDED, table[i].expected == OPEN);
        cr_assert_eq(isfinite(s.tally.misses[CKN_MISS_SHAPE].log_energy) != 0,
                     table[i].expected == MISS);
        NEAR(s.tally.log_residual, 2 * log(table[i].residual), 1e-13);
    }
}
