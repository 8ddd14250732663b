/* A function against a kernel's blocks: what the exact routes pose, and the solver answers. */
#ifndef CKN_NORM_PROBLEM_H
#define CKN_NORM_PROBLEM_H

#include "norm/pieces.h"
#include "norm/route.h"
#include "norm/solution.h"
#include "spectral/window.h"

/* Where balls prove a miss by reach, and float64 has lost the term that could be named. */
#define CKN_TINY_MISS                                                                              \
    "f has a term, far smaller than its others, whose samples the layers never bring together"

/* A route's struct starts with this one. */
typedef struct ckn_problem ckn_problem;
struct ckn_problem {
    const ckn_arch *arch;
    const ckn_formula *formula; /* NULL for given numbers */
    ckn_mat decomposition;      /* where f is given by one */
    /* These are for a function on an alphabet, and the last only where the rows are terms. */
    const ckn_alphabet *alphabet;
    const ckn_pieces *pieces;
    const ckn_term_orbits *rows;

    const ckn_blocks *blocks;
    ckn_target target;
    ckn_wanted wanted;    /* by `describe` */
    bool has_cheap_modes; /* they come with the solution, and need no second factorisation */
    ckn_route route;
    int order, words;

    /* Why a function misses the space by its reach, and by its shape at a frequency. */
    const char *(*explain)(ckn_ctx *ctx, const ckn_problem *self, const ckn_solution *solution,
                           ckn_miss_kind kind);
    /* Adds the parts of the answer that depend on the route. */
    void (*describe)(ckn_ctx *ctx, const ckn_problem *self, const ckn_solution *solution,
                     bool decomposition, ckn_answer *answer);

    /* The problem that has the next two, which may be this one; NULL when there is none. */
    const ckn_problem *(*in_balls)(ckn_ctx *ctx, const ckn_problem *self, ckn_budget *budget);
    const ckn_ball_blocks *(*ball_blocks)(ckn_ctx *ctx, const ckn_problem *self,
                                          ckn_precision precision);
    ckn_ball_target (*ball_target)(ckn_ctx *ctx, const ckn_problem *self, ckn_precision precision);
};

/* Whether f is known exactly, so that what float64 loses of it is not the rounding of its data. */
static inline bool ckn_problem_is_exact(const ckn_problem *problem)
{
    return problem->formula || problem->decomposition.data;
}

/* The `in_balls` of a problem that has them itself. */
const ckn_problem *ckn_problem_itself(ckn_ctx *ctx, const ckn_problem *self, ckn_budget *budget);

/* block_answer.c: solves in float64 and, where that leaves a doubt, in balls. The problem is NULL
 * after an error. A formula that could not be decided gives the answer "undetermined". */
ckn_answer ckn_answer_by_blocks(ckn_ctx *ctx, ckn_problem *problem, const ckn_question *question);
/* spectrum.c: likewise. It frees all that was made since `work` began, but for the spectrum. */
ckn_spectrum *ckn_spectrum_by_blocks(ckn_ctx *ctx, ckn_scope work, ckn_problem *problem,
                                     const ckn_question *question);

/* weights_route.c */
ckn_problem *ckn_weight_problem(ckn_ctx *ctx, const ckn_arch *arch, const ckn_function *f);

/* precise.c */
typedef enum {
    CKN_PRECISE_SOLVED,
    CKN_PRECISE_PAST_BUDGET,
    CKN_PRECISE_PAST_MEMORY,
    CKN_PRECISE_OPEN /* no precision within reach decides it */
} ckn_precise_end;

typedef struct {
    ckn_precise_end end;
    const ckn_problem *problem; /* the `in_balls` that was solved */
    ckn_solution solution;
    double seconds_needed; /* past the budget: roughly what it would take without one */
} ckn_precise_result;

/* Doubles the precision until the options' digits are proven; with 0, as many as fill a double,
 * within the budget. Unless it is solved, it leaves nothing behind and, with 0 digits, no error but
 * a cancellation. */
ckn_precise_result ckn_solve_precisely(ckn_ctx *ctx, const ckn_problem *problem, ckn_wanted wanted,
                                       const ckn_norm_options *options);
/* Where a formula cancels in float64, takes its target from balls, which costs far less than to
 * solve in them. */
void ckn_sharpen_target(ckn_ctx *ctx, ckn_problem *problem);

/* verdict.c: all of the answer but what the route describes. */
ckn_answer ckn_verdict_of(ckn_ctx *ctx, const ckn_problem *problem, const ckn_solution *solution,
                          int digits);
/* 10^exponent in decimal, whatever its size. */
const char *ckn_power_of_ten_text(ckn_ctx *ctx, double exponent, int digits);
/* Leaves no norm, and a verdict only if f is proven outside. */
void ckn_withdraw_norm(ckn_answer *answer, const char *reason);

/* costs.c: the shares of the norm by degree, by span and by term. */
typedef struct {
    ckn_term_orbits shapes;
    double *shares;
} ckn_costs;

ckn_costs ckn_costs_new(ckn_ctx *ctx, int n, int most_terms);
void ckn_costs_add(ckn_ctx *ctx, ckn_costs *costs, ckn_term term, double share);
void ckn_costs_describe(ckn_ctx *ctx, const ckn_costs *costs, ckn_answer *answer);
/* The shares by distance of a quadratic last layer, from the ungained coefficients of all signals.
 * It takes a pass over all their pairs, so ckn_has_distances is false for many. */
bool ckn_has_distances(ckn_ctx *ctx, const ckn_arch *arch, const ckn_alphabet *alphabet);
ckn_mat ckn_costs_by_distance(ckn_ctx *ctx, const ckn_problem *problem, const ckn_tail *tail,
                              ckn_mat alpha);

#endif
