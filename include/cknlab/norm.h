/* RKHS norms and spectra, with the digits that can be trusted. */
#ifndef CKNLAB_NORM_H
#define CKNLAB_NORM_H

#include <cknlab/kernel.h>

typedef enum {
    CKN_UNDETERMINED, /* rounding hides the answer, or only an upper bound was sought */
    CKN_INSIDE,
    CKN_OUTSIDE
} ckn_membership;

/* What to compute beside the norm. */
typedef struct {
    bool decomposition, curve;
} ckn_norm_request;

typedef struct {
    ckn_membership membership;
    bool exact; /* otherwise an upper bound */
    /* Of f when it is inside, and otherwise of the nearest member; -inf for the zero function.
     * It means nothing when digits is 0. */
    double log10_norm_squared;
    int digits;      /* the squared norm's relative error is below 10^-digits */
    double distance; /* from the nearest member, relative to f */
    /* Fourier coefficients under rounding level count as 0. The answer describes f without them,
     * and zeroed_matter says that they could have changed its trusted digits. */
    int zeroed;
    bool zeroed_matter;
    const char *reason;   /* why f is not inside; "" when it is */
    ckn_mat by_frequency; /* rows: cycles per signal, share of the norm, share of f's energy */
    ckn_mat by_distance;  /* rows: distance in samples, share of the norm; may be empty */
    /* For weights, the least F with f = <F, Psi>: a row for each channel of the last feature map.
     * For a function, a row alpha with f = sum_i alpha_i K(x_i, .). Empty when it overflows. */
    ckn_mat decomposition;
    ckn_mat curve; /* rows: allowed relative error, log10 of the least squared norm */
} ckn_norm;

/* The order r of the weights that an architecture takes: the product of its degrees above the
 * first layer. Fails unless those layers are linear or power:D and the size is within the limits.
 */
CKN_API int ckn_weights_order(ckn_ctx *ctx, const ckn_arch *arch);
/* The norm of f(x) = sum W[u_1, ..., u_r] g(x_u1) ... g(x_ur) with |g| = 1, as the minimum over all
 * decompositions. The weights have length^r entries, in any shape. This and the next call are
 * ckn_norm_solve with its defaults. */
CKN_API ckn_norm ckn_norm_of_weights(ckn_ctx *ctx, const ckn_arch *arch, ckn_mat weights,
                                     ckn_norm_request request);
/* The norm of the function with these values on ckn_signals_enumerate(length, alphabet). */
CKN_API ckn_norm ckn_norm_of_function(ckn_ctx *ctx, const ckn_arch *arch, ckn_mat alphabet,
                                      ckn_mat values, ckn_norm_request request);

/* A function of signals, for any length. A formula is exact, and is read again at any precision.
 * Numbers are taken to carry the rounding of float64. */
typedef struct ckn_function ckn_function;

typedef enum {
    CKN_FUNCTION_WEIGHTS,     /* also a decomposition */
    CKN_FUNCTION_ON_ALPHABET, /* of samples from a finite alphabet */
    CKN_FUNCTION_ON_REALS,    /* of samples from the alphabet "real" */
    CKN_FUNCTION_ON_DATA      /* of the signals of ckn_alphabet_of_data */
} ckn_function_kind;

/* The weights of ckn_norm_of_weights. The matrix is not copied. */
CKN_API const ckn_function *ckn_function_of_weights(ckn_ctx *ctx, ckn_mat weights);
/* The same, as a formula of ckn_formula_on_grid. */
CKN_API const ckn_function *ckn_function_of_weight_formula(ckn_ctx *ctx, const char *formula);
/* A formula of ckn_formula_on_signals, on signals whose samples are independent draws from the
 * alphabet. The function borrows the alphabet. */
CKN_API const ckn_function *ckn_function_of_formula(ckn_ctx *ctx, const ckn_alphabet *alphabet,
                                                    const char *formula);
/* The function 0 on such signals, to which the next two calls add local parts. They copy what they
 * are given. */
CKN_API ckn_function *ckn_function_new(ckn_ctx *ctx, const ckn_alphabet *alphabet);
/* Adds g(x[positions[0]], ...). The table has g's value for each word of so many letters, with the
 * last position running fastest. */
CKN_API void ckn_function_add(ckn_ctx *ctx, ckn_function *f, int count, const int *positions,
                              ckn_mat table);
/* Adds sum_u weights[u] g(x[u + offsets[0]], ...). Empty weights are all 1. */
CKN_API void ckn_function_add_sum(ckn_ctx *ctx, ckn_function *f, int count, const int *offsets,
                                  ckn_mat table, ckn_mat weights);

/* Sets a value for each of `rows` rows of samples, or returns false to fail the call that asked. It
 * runs on that call's thread, and must give the same values each time. */
typedef bool (*ckn_callable)(void *data, int rows, const double *samples, double *values);
/* ckn_function_add_sum for the alphabet "real", which has no tables. A row holds `count` samples.
 * The function borrows the data. Its values can prove that it is no member, and never that it is.
 */
CKN_API void ckn_function_add_callable(ckn_ctx *ctx, ckn_function *f, int count, const int *offsets,
                                       ckn_callable g, void *data, ckn_mat weights);

/* The list may grow. */
typedef enum {
    CKN_ROUTE_ANY,
    CKN_ROUTE_WEIGHTS,
    CKN_ROUTE_WINDOW,      /* the words of the last non-linear layer's window */
    CKN_ROUTE_ENUMERATION, /* all signals */
    CKN_ROUTE_PRODUCTS,    /* products of the first layer's terms, under linear and power:D */
    CKN_ROUTE_HARMONICS,   /* spherical harmonics of one layer's patch, on real signals */
    CKN_ROUTE_SAMPLING     /* random signals, which give bounds and estimates */
} ckn_route;

enum { CKN_MAX_DIGITS = 5000, CKN_MAX_SAMPLES = 16384 };

/* Set `size` to the size of the struct and the rest to 0 for the defaults; NULL does the same. */
typedef struct {
    size_t size;
    /* With 0, ball arithmetic takes over where float64 is in doubt, within a budget of a few
     * seconds. Otherwise it runs until this number of digits is proven. */
    int digits;
    ckn_gram_kind kind;
    ckn_route route;
    bool decomposition, curve;
    /* Above 0, sampling draws this number of signals, even where an exact route fits. With 0 it
     * takes over where none does, with the number that a few seconds allow. */
    int samples;
    bool only_float64; /* ball arithmetic never takes over by itself, so more stays undetermined */

    /* These three need a function on an alphabet and an exact route. With `warped`, the squared
     * norm gains the penalty warp E (f(L x) - f(x))^2 / E K(x, x), where L shifts by one sample. */
    bool best_pool; /* also find the last filter under which f has the least complexity */
    bool warped;
    double warp;

    unsigned long seed; /* of sampling */
} ckn_norm_options;

/* Over all last filters at stride 1. The library allocates it, and it may gain fields at its end.
 */
typedef struct {
    size_t size;
    /* Of f without a last filter. Where f is outside, no filter helps, and the rest describes the
     * nearest member. */
    ckn_membership membership;
    const char *reason;      /* why f is not inside; "" when it is */
    double log10_complexity; /* NaN where there is no best filter, and the rest is then empty */
    int digits;
    /* Rows with an entry for each frequency from 0 to half the last layer's length. */
    ckn_mat gains;       /* the largest is 1 */
    ckn_mat given_gains; /* of the architecture's own last filter, likewise */
    ckn_mat costs;       /* the shares of the squared norm without a last filter */
    ckn_mat taps;        /* a row, for the offsets of a patch as long as the last layer's input */
    const char *pool;    /* a text for pool= */
} ckn_best_pool;

/* What the route by sampling drew. The library allocates it, and it may gain fields at its end. */
typedef struct {
    size_t size;
    int samples;         /* the number of signals */
    const char *refusal; /* why no exact route fits; "" where sampling was asked for */
    bool given, whole;   /* they are a caller's data; they are all the signals of the domain */
    /* The mean of K(x, x), and its standard error relative to it. */
    double log10_trace, trace_error;

    /* These are only for a norm. Every member that agrees with f on the answer's domain has at
     * least this squared norm, whatever the rounding; -inf for a bound of 0. */
    double log10_lower_bound;
    ckn_mat growth; /* rows: a number of signals, log10 of the bound from them */
    int shifts;     /* that each signal stands for; above 1 only where f is shift-invariant */
    /* Rounding holds the bound down, as it does for a function outside the space or at a huge norm.
     * Its growth then says nothing. */
    bool limited_by_rounding;
} ckn_sampled;

typedef enum {
    CKN_BOUND_NONE,
    CKN_BOUND_LOWER, /* exact on the alphabet's signals, and at most the norm on real ones */
    CKN_BOUND_UPPER  /* weights under a first layer that is not plain */
} ckn_bound;

/* How the cost of each further degree of spherical harmonics behaves, as far as it was followed. */
typedef enum {
    CKN_TREND_NONE, /* f was not expanded */
    CKN_TREND_ENDS, /* the formula proves that the degrees end; only this one allows a verdict */
    CKN_TREND_FALLING,
    CKN_TREND_LEVEL,
    CKN_TREND_RISING,
    CKN_TREND_NO_COST, /* f or the kernel lacks the last degrees */
    CKN_TREND_TOO_SHORT
} ckn_trend;

/* The columns of an answer's up_to_degree. More may follow. */
enum {
    CKN_UP_TO_DEGREE,
    CKN_UP_TO_LOG10_NORM_SQUARED,
    CKN_UP_TO_DISTANCE,
    CKN_UP_TO_DIGITS /* of the squared norm; an estimate unless the degrees end */
};

/* The library allocates its results, which may gain fields at their end. */
typedef struct {
    size_t size;
    ckn_norm norm;
    /* The squared norm in decimal, with one digit more than can be trusted; "" with none. */
    const char *norm_squared_text;
    double log10_distance;
    ckn_bound bound;
    ckn_route route;
    int order; /* of weights, and otherwise 0 */
    int words; /* of the window, or the number of signals */
    int bits;  /* of the arithmetic; 53 for float64 */
    /* Ball arithmetic has proven every rank, the verdict and the digits. */
    bool certified;
    /* f is inside only in that its distance could not be told from 0. */
    bool within_rounding;
    ckn_setting remedy;  /* what would decide an open question, or give more digits */
    const char *formula; /* as it was understood; "" for numbers */

    /* These are only for a function on an alphabet. A term's share is its coefficient in f times
     * that in K^+ f, over the squared norm. The shares add up to 1, and some may be negative. */
    double log10_complexity;    /* of the squared norm times E K(x, x); NaN unless f is inside */
    ckn_mat by_degree, by_span; /* rows: degree or span in samples, share of the norm */
    ckn_mat term_shares;        /* a row for the costliest terms, with their translates */
    const char *const *term_names;
    double log10_nearest_complexity; /* NaN when it is not known */

    ckn_function_kind function_kind;
    const char *domain; /* where the answer holds, such as "signals of −1 and 1" */
    /* Why f, as a function of real signals, is proven outside the RKHS; "" where it is not. */
    const char *real_reason;
    /* f is outside, and its nearest member is 0 only in that it could not be told from 0. */
    bool nearest_within_rounding;
    /* Rows of the curve at the errors 10%, 1% and 0.1%, as far as a member comes so near. They are
     * there where f is not inside, and for a member where they cost nothing to find. */
    ckn_mat within;
    /* Roughly how long it would take to follow the remedy CKN_SETTING_DIGITS. */
    double remedy_seconds;

    /* Only by harmonics, which also give by_degree: a row for each degree from 0 on, with the
     * nearest member that has no higher one. */
    ckn_trend trend;
    ckn_mat up_to_degree;

    /* NULL for an exact route. Sampling gives no norm, no digits and no distance. */
    const ckn_sampled *sampled;
    /* Under warping the squared norm is the sum of these two, and the shares are the first's. */
    double log10_plain_norm_squared, log10_warp_penalty;
    const ckn_best_pool *best; /* NULL unless it was asked for */
} ckn_answer;

/* The norm of f, or of its nearest member. NULL on failure. */
CKN_API const ckn_answer *ckn_norm_solve(ckn_ctx *ctx, const ckn_arch *arch, const ckn_function *f,
                                         const ckn_norm_options *options);

/* A decomposition F has a row for each channel of the last feature map, in the order of
 * ckn_feature_map, and a column for each position after the last pooling. The first layer counts as
 * the one channel g. These calls need an architecture that takes weights. */

/* f = <F, Psi>, whose norm is the least penalty of any F that gives it. F's numbers count as exact,
 * since their rounding moves that norm by no more than it moves F. The matrix is not copied. */
CKN_API const ckn_function *ckn_function_of_decomposition(ckn_ctx *ctx, ckn_mat decomposition);
/* A row for each channel, with its patch offsets from the last layer down: (p, q) for Proposition
 * 2, and (p, q, r, p', q', r') for Proposition 3. A patch reads x[u + p] and L_p gives x[u - p], so
 * the channel pairs with the E of the negated offsets. Empty for one layer. */
CKN_API ckn_mat ckn_channel_offsets(ckn_ctx *ctx, const ckn_arch *arch);
/* A row for each channel, with the length^r weights G that its row of F stands for. Their sum is
 * f's weights up to the order of the indices. Where F cancels so much that its rounding shows in
 * that sum, the call sends a note or fails. */
CKN_API ckn_mat ckn_decomposition_terms(ckn_ctx *ctx, const ckn_arch *arch, ckn_mat decomposition);

typedef enum { CKN_MATCH_UNDETERMINED, CKN_MATCH_YES, CKN_MATCH_NO } ckn_match;

typedef struct {
    size_t size;
    double penalty, log10_penalty; /* |F|^2; the first may leave the range of float64 */
    ckn_match match;               /* whether F decomposes the weights, to within rounding */
    double mismatch;    /* between F's symmetrised weights and those, relative to the larger */
    const char *reason; /* why it does not, or may not; "" when it does */
} ckn_price;

/* `weights` is the function that F should decompose, or NULL for F's own. `least` is the answer of
 * ckn_norm_solve for them, or NULL; it tells apart what agrees to within rounding. */
CKN_API const ckn_price *ckn_price_of(ckn_ctx *ctx, const ckn_arch *arch, ckn_mat decomposition,
                                      const ckn_function *weights, const ckn_answer *least);

/* For any architecture: how many layers, from the first on, have tensor powers as their features in
 * ckn_feature_map, on signals of so many channels. The next one only factors its kernel on the
 * signals of one call, and from there on the features pair with no decomposition. */
CKN_API int ckn_explicit_layers(const ckn_arch *arch, int channels);

typedef struct {
    double log10_value;
    int digits;
    int multiplicity;      /* 2 where the frequencies k and -k both have it */
    int frequency, degree; /* of its leading term */
    const char *term;
    double energy; /* the mean square of f's part along its eigenfunctions */
} ckn_eigenvalue;

typedef struct {
    size_t size;
    int count;
    const ckn_eigenvalue *const *eigenvalues; /* those that are not 0, largest first */
    double log10_trace;                       /* their sum, which is E K(x, x) */
    /* Eigenvalues up to this one may be wrong or missing; -inf when the list is whole. */
    double log10_hidden;
    double energy, energy_outside; /* the mean square of f, and of its part outside the space */
    int words, bits;
    bool certified;        /* ball arithmetic has proven how many there are */
    double remedy_seconds; /* roughly how long ball arithmetic would take to find them all, or 0 */
    ckn_route route;
    const char *domain; /* the signals that are drawn, such as "signals of −1 and 1" */
    /* NULL for an exact route. With sampling all figures are estimates: the eigenvalues have no
     * digits, frequency, degree or term, and the energy outside is NaN. */
    const ckn_sampled *sampled;
    bool warped;
    double warp, log10_plain_trace; /* of a warped kernel: its weight, and E K(x, x) before it */
} ckn_spectrum;

/* The kernel's Mercer spectrum on signals whose samples are independent draws from the alphabet. f
 * may be NULL, or else is on that alphabet. Of the options, it reads the kind, the route, the
 * samples, the seed and the warping, and digits above 0 lift the budget. */
CKN_API const ckn_spectrum *ckn_spectrum_of(ckn_ctx *ctx, const ckn_arch *arch,
                                            const ckn_alphabet *alphabet, const ckn_function *f,
                                            const ckn_norm_options *options);

#endif
