/* The values of a formula's nodes. Float64 goes first, and carries a bound on its error. Where that
 * leaves a value vague or a comparison open, exact arithmetic takes over. */
#ifndef CKN_FORMULA_EVALUATE_H
#define CKN_FORMULA_EVALUATE_H

#include "formula/points.h"

/* Values are redone in balls when their error is above this share of the largest. */
#define CKN_VAGUE_SHARE 1e-10

typedef struct {
    ckn_mat values; /* a row */
    double error;   /* a bound on the norm of their errors, which is 0 only when they are exact */
    bool doubtful_zeros; /* a value that came out as 0 may not be */
} ckn_values;

ckn_values ckn_evaluate(ckn_ctx *ctx, const ckn_formula *formula, const ckn_node *node,
                        const ckn_points *points);

typedef struct {
    arb_ptr values; /* one that this precision cannot decide is not finite */
    double span;    /* the most bits by which a number on the way lay above or below 1 */
    /* The argument of a root or an arc could not be told from the end of its domain, and was taken
     * to be inside. The values then prove nothing. */
    bool edge_assumed;
} ckn_ball_values;

ckn_ball_values ckn_evaluate_balls(ckn_ctx *ctx, const ckn_formula *formula, const ckn_node *node,
                                   const ckn_points *points, ckn_precision precision);
/* The value of a position, or of an end of a range, which reads no sample. Fails unless it is
 * whole. */
long ckn_evaluate_whole(ckn_ctx *ctx, const ckn_formula *formula, const ckn_node *node,
                        const double variables[CKN_SLOTS]);

typedef struct {
    long from, to;
} ckn_index_range;

ckn_index_range ckn_range_of(ckn_ctx *ctx, const ckn_formula *formula, const ckn_node *loop,
                             const double variables[CKN_SLOTS]);
/* The branch of a choice whose condition reads no sample. */
const ckn_node *ckn_branch_of(ckn_ctx *ctx, const ckn_formula *formula, const ckn_node *choice,
                              const double variables[CKN_SLOTS]);

/* About how many operations the node takes at one point. */
double ckn_node_steps(const ckn_formula *formula, const ckn_node *node,
                      const double variables[CKN_SLOTS]);
/* The same at all the points, judged at the first and the last. */
double ckn_steps_at(const ckn_formula *formula, const ckn_node *node, const ckn_points *points);
/* True when so many operations are within the limit; fails otherwise. */
bool ckn_steps_check(ckn_ctx *ctx, double steps);

/* float64.c: float64 on several points at once. It never fails: a value that it cannot give has an
 * error that is not finite. */
enum { CKN_LANES = 64 };

typedef struct {
    double values[CKN_LANES], errors[CKN_LANES];
} ckn_lanes;

/* Returns the number of operations. It stops early when they pass `most`, or on cancellation. */
double ckn_evaluate_lanes(const ckn_ctx *ctx, const ckn_formula *formula, const ckn_node *node,
                          const ckn_points *points, int first, int count, double most,
                          ckn_lanes *out);

/* What float64 has found at all the points. */
typedef struct {
    ckn_mat values, errors;
    double scale; /* a lower bound on the largest value */
    double steps;
} ckn_estimates;

/* exact.c: replaces the values that are vague, and their errors. */
void ckn_refine(ckn_ctx *ctx, const ckn_formula *formula, const ckn_node *node,
                const ckn_points *points, ckn_estimates all);

#endif
