/* A function against a kernel's blocks: what the exact routes pose, and the solver answers. */
#ifndef CKN_SOLVE_PROBLEM_H
#define CKN_SOLVE_PROBLEM_H

#include "blocks/terms.h"
#include "function/pieces.h"
#include "solve/solution.h"

typedef struct {
    const ckn_arch *arch;
    const ckn_function *f; /* the function 0 for a spectrum without one */
    ckn_norm_options options;

    bool spectrum;     /* it is asked for, and no norm */
    double negligible; /* eigenvalues under this share of the trace may stay in doubt */
    bool for_curve;    /* a learning curve has no use for estimated eigenvalues */
    bool only_exact;   /* sampling is no answer */

    const char *refusal; /* why the first route that was tried does not fit; NULL until then */
} ckn_question;

/* Where balls prove a miss by reach, and float64 has lost the term that could be named. */
#define CKN_TINY_MISS                                                                              \
    "f has a term, far smaller than its others, whose samples the layers never bring together"

/* Of a miss by shape, where the one that holds is not known. */
#define CKN_GENERAL_CAUSES                                                                         \
    "a degree that the kernels lack, or a combination that the kernels, earlier pooling or "       \
    "strides do not allow"

/* A route's struct starts with this one. */
typedef struct ckn_problem ckn_problem;
struct ckn_problem {
    const ckn_arch *arch;
    const ckn_formula *formula; /* NULL for given numbers */
    bool exact;                 /* f is, so what float64 loses of it is not the rounding of data */
    double rounding;            /* of given numbers, beyond that of float64 and relative to f */
    ckn_mat decomposition;      /* where f is given by one */
    /* These are for a function on an alphabet, and the last two only where the rows are terms. */
    const ckn_alphabet *alphabet;
    const ckn_pieces *pieces;
    const ckn_term_orbits *rows;
    const struct ckn_function_terms *terms; /* f's own */

    const ckn_blocks *blocks;
    ckn_target target;
    ckn_wanted wanted;    /* by `describe` */
    bool has_cheap_modes; /* they come with the solution, and need no second factorisation */
    bool upper_bound;     /* the blocks leave out decompositions, so a miss proves nothing */
    ckn_route route;
    int order, words;

    /* Why a function misses the space by its reach, and by its shape at a frequency; NULL where
     * only the general cause is known. */
    const char *(*explain)(ckn_ctx *ctx, const ckn_problem *self, const ckn_solution *solution,
                           ckn_miss_kind kind);
    /* Adds the parts of the answer that depend on the route. */
    void (*describe)(ckn_ctx *ctx, const ckn_problem *self, const ckn_solution *solution,
                     bool decomposition, ckn_answer *answer);

    /* The map of ckn_member_map from a ridge solution; NULL where there is none. */
    ckn_mat (*map)(ckn_ctx *ctx, const ckn_problem *self, const ckn_solution *ridge);

    /* Poses the question again, for a route whose blocks in balls have other rows; NULL where that
     * cannot be done. Any other problem has the next two calls itself, or has no balls. */
    const ckn_problem *(*in_balls)(ckn_ctx *ctx, const ckn_problem *self, ckn_budget *budget);
    const ckn_ball_blocks *(*ball_blocks)(ckn_ctx *ctx, const ckn_problem *self,
                                          ckn_precision precision);
    ckn_ball_target (*ball_target)(ckn_ctx *ctx, const ckn_problem *self, ckn_precision precision);
};

#endif
