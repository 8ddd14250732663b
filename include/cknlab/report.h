/* Results as the command gives them: its text, its JSON, its array and its figure.
 *
 * Each ckn_result_of_ call computes, and returns NULL on failure. The result borrows all that it
 * was given. It never changes, so other contexts may read and draw it while its own lives. */
#ifndef CKNLAB_REPORT_H
#define CKNLAB_REPORT_H

#include <cknlab/claims.h>
#include <cknlab/inclusion.h>
#include <cknlab/io.h>
#include <cknlab/learn.h>
#include <cknlab/plot.h>
#include <cknlab/warp.h>

typedef struct ckn_result ckn_result;

/* ckn_norm_solve. A decomposition that has data is priced beside the least one; f may then be NULL,
 * for the function that it defines. */
CKN_API const ckn_result *ckn_result_of_norm(ckn_ctx *ctx, const ckn_arch *arch,
                                             const ckn_function *f, ckn_mat decomposition,
                                             const ckn_norm_options *options);
/* ckn_spectrum_of */
CKN_API const ckn_result *ckn_result_of_spectrum(ckn_ctx *ctx, const ckn_arch *arch,
                                                 const ckn_alphabet *alphabet,
                                                 const ckn_function *f,
                                                 const ckn_norm_options *options);
/* ckn_inclusion_of. The array has a row for each frequency. */
CKN_API const ckn_result *ckn_result_of_inclusion(ckn_ctx *ctx, const ckn_arch *first,
                                                  const ckn_arch *second,
                                                  const ckn_alphabet *alphabet,
                                                  const ckn_inclusion_options *options);

typedef enum {
    CKN_SPECTRUM_FILTER,
    CKN_SPECTRUM_INTERACTION,
    CKN_SPECTRUM_PATCH
} ckn_spectrum_kind;

/* The spectrum of each layer's part. Only patch kernels read the dimension, which is the patch's
 * size for 0, and the number of degrees. */
CKN_API const ckn_result *ckn_result_of_layer_spectra(ckn_ctx *ctx, const ckn_arch *arch,
                                                      ckn_spectrum_kind kind, int dimension,
                                                      int degrees);
/* The eigenvalues of a Gram matrix of this architecture. The second is for CKN_GRAM_TANGENT, whose
 * entries, and so whose eigenvalues, have fewer digits. */
CKN_API const ckn_result *ckn_result_of_gram_spectrum(ckn_ctx *ctx, const ckn_arch *arch,
                                                      ckn_mat gram);
CKN_API const ckn_result *ckn_result_of_ntk_spectrum(ckn_ctx *ctx, const ckn_arch *arch,
                                                     ckn_mat gram);
/* ckn_learning_curve_of */
CKN_API const ckn_result *ckn_result_of_learning_curve(ckn_ctx *ctx, const ckn_arch *arch,
                                                       const ckn_function *f,
                                                       const ckn_learning_options *options);
/* The first layer's E_pq of a Dirac at each place. */
CKN_API const ckn_result *ckn_result_of_responses(ckn_ctx *ctx, const ckn_arch *arch, int p, int q,
                                                  int count, const int *places);
/* E_alpha of three layers, for alpha = (p, q, r, p', q', r'). Each response has four positions, and
 * the array holds a map for each of its two pairs: the norm over the other pair. */
CKN_API const ckn_result *ckn_result_of_nested_responses(ckn_ctx *ctx, const ckn_arch *arch,
                                                         const int alpha[6], int count,
                                                         const int *places);
/* Lemma 1 and Theorem 4 for a signal, a position a row, under the displacement tau. W damps the
 * displacement `against` or, where that has no data, a shift by one sample, with this weight. An
 * empty signal stands for two sinusoids. */
CKN_API const ckn_result *ckn_result_of_stability(ckn_ctx *ctx, const ckn_arch *arch,
                                                  ckn_mat signal, ckn_mat tau,
                                                  ckn_sampling sampling, ckn_mat against,
                                                  double invariance);
/* The checks of the claims with these ids, explained, or in brief of all claims for a count of 0.
 */
CKN_API const ckn_result *ckn_result_of_claims(ckn_ctx *ctx, int count, const char *const *ids,
                                               ckn_verify_options options);
/* ckn_feature_map, as an array of (signals, channels, positions): each signal's features are laid
 * out as a decomposition is. Sends a note where they only factor the kernel on these signals. */
CKN_API const ckn_result *ckn_result_of_features(ckn_ctx *ctx, const ckn_arch *arch, ckn_signals x);

/* A model from ckn_fit, and its score on labelled test signals, which may be NULL. */
CKN_API const ckn_result *ckn_result_of_fit(ckn_ctx *ctx, const ckn_model *model,
                                            const ckn_dataset *test);
/* ckn_predict. The text is CSV, and the array is empty if a class is not a number. */
CKN_API const ckn_result *ckn_result_of_prediction(ckn_ctx *ctx, const ckn_model *model,
                                                   ckn_dataset data);
/* ckn_explain */
CKN_API const ckn_result *ckn_result_of_explanation(ckn_ctx *ctx, const ckn_model *model);

/* Results of one kind as one table and one figure. Each has a label, which is its value of the
 * thing called `name`. The JSON has the table under "rows". */
CKN_API const ckn_result *ckn_result_of_comparison(ckn_ctx *ctx, const char *name, int count,
                                                   const char *const *labels,
                                                   const ckn_result *const *results);

/* "" for NULL. */
CKN_API const char *ckn_result_text(const ckn_result *result);
CKN_API const char *ckn_result_json(const ckn_result *result);
/* What the command saves; without data where there is none. */
CKN_API ckn_array ckn_result_array(const ckn_result *result);
/* A new figure, which borrows the result. That of stability costs seven times the result itself.
 * Fails for claims, fits and predictions, which have none. */
CKN_API ckn_figure *ckn_result_figure(ckn_ctx *ctx, const ckn_result *result);

#endif
