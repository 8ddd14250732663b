/* What the experiments on data share. */
#ifndef SCORING_H
#define SCORING_H

#include "experiments.h"

/* The signals' length or, with a note, the next multiple of the total stride. */
int fitting_length(ckn_ctx *ctx, ckn_signals x, int stride);
/* So many examples, spread evenly through the set. Their labels go to `labels`, unless it is NULL.
 */
ckn_dataset subset(ckn_ctx *ctx, ckn_dataset data, int count, const char **labels);
/* Accuracy in percent, or the root mean squared error: on the test set or, without one, by
 * leave-one-out. NaN when the examples have only one class. */
double score(ckn_ctx *ctx, const experiment_input *in, const ckn_arch *arch, int examples,
             ckn_fit_options options);
const char *score_name(const experiment_input *in);
ckn_cell score_cell(const experiment_input *in, double value);

#endif
