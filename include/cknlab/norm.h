/* RKHS norms and spectra, with the digits that can be trusted. */
#ifndef CKNLAB_NORM_H
#define CKNLAB_NORM_H

#include <cknlab/kernel.h>

/* How a number stands to the truth. */
typedef enum {
    CKN_UNKNOWN, /* there is no number, and its logarithm is NaN */
    CKN_EXACT,
    CKN_AT_LEAST,
    CKN_AT_MOST,
    CKN_ESTIMATED,      /* from random signals or by quadrature, and so are its digits */
    CKN_WITHIN_ROUNDING /* exact for a function that only rounding may set apart from f */
} ckn_relation;

/* A number of any size that is not negative. */
typedef struct {
    double log10_value; /* -inf for 0 */
    int digits;         /* its relative error, or that of the bound, is below 10^-digits */
    ckn_relation relation;
} ckn_value;

/* The order r of the weights that an architecture takes: the product of its degrees above the
 * first layer. Fails unless those layers are linear or power:D and the size is within the limits.
 */
CKN_API int ckn_weights_order(ckn_ctx *ctx, const ckn_arch *arch);

/* A function of signals, for any length. A formula is exact, and is read again at any precision.
 * Whole numbers are exact too, and others carry the rounding of float64. */
typedef struct ckn_function ckn_function;

typedef enum {
    CKN_FUNCTION_WEIGHTS,     /* also a decomposition */
    CKN_FUNCTION_ON_ALPHABET, /* of samples from a finite alphabet */
    CKN_FUNCTION_ON_REALS,    /* of samples from the alphabet "real" */
    CKN_FUNCTION_ON_DATA      /* of the signals of ckn_alphabet_of_data */
} ckn_function_kind;

/* f(x) = sum W[u_1, ..., u_r] g(x_u1) ... g(x_ur) with |g| = 1, whose norm is the minimum over all
 * decompositions. The weights have length^r entries, in any shape, and are not copied. */
CKN_API const ckn_function *ckn_function_of_weights(ckn_ctx *ctx, ckn_mat weights);
/* The same, as a formula of ckn_formula_on_grid. */
CKN_API const ckn_function *ckn_function_of_weight_formula(ckn_ctx *ctx, const char *formula);
/* A formula of ckn_formula_on_signals, on signals whose samples are independent draws from the
 * alphabet. The function borrows the alphabet. */
CKN_API const ckn_function *ckn_function_of_formula(ckn_ctx *ctx, const ckn_alphabet *alphabet,
                                                    const char *formula);
/* The function 0 on such signals, to which the next calls add local parts. They copy what they
 * are given. */
CKN_API ckn_function *ckn_function_new(ckn_ctx *ctx, const ckn_alphabet *alphabet);
/* Adds g(x[positions[0]], ...). The table has g's value for each word of so many letters, with the
 * last position running fastest. */
CKN_API void ckn_function_add(ckn_ctx *ctx, ckn_function *f, int count, const int *positions,
                              ckn_mat table);
/* Adds sum_u weights[u] g(x[u + offsets[0]], ...). Empty weights are all 1. */
CKN_API void ckn_function_add_sum(ckn_ctx *ctx, ckn_function *f, int count, const int *offsets,
                                  ckn_mat table, ckn_mat weights);
/* The same with weights that are a formula in u, and so exact. It borrows the formula. */
CKN_API void ckn_function_add_weighted(ckn_ctx *ctx, ckn_function *f, int count, const int *offsets,
                                       ckn_mat table, const char *weights);

/* Sets a value for each of `rows` rows of samples, or returns false to fail the call that asked. It
 * runs on that call's thread, and must give the same values each time. */
typedef bool (*ckn_callable)(void *data, int rows, const double *samples, double *values);
/* ckn_function_add_sum for the alphabet "real", which has no tables. A row holds `count` samples.
 * The function borrows the data. Its values can prove that it is no member, and never that it is.
 */
CKN_API void ckn_function_add_callable(ckn_ctx *ctx, ckn_function *f, int count, const int *offsets,
                                       ckn_callable g, void *data, ckn_mat weights);

/* f, for numbers that were rounded before they became doubles. Its weights, or each of its tables,
 * are off by at most this share of their Euclidean norm. With 0, decimals of up to 15 digits are
 * meant exactly. The result borrows f. */
CKN_API const ckn_function *ckn_function_rounded(ckn_ctx *ctx, const ckn_function *f,
                                                 double rounding);

typedef enum {
    CKN_ROUTE_ANY,
    CKN_ROUTE_WEIGHTS,
    CKN_ROUTE_WINDOW,      /* the words of the last non-linear layer's window */
    CKN_ROUTE_ENUMERATION, /* all signals */
    CKN_ROUTE_PRODUCTS,    /* products of the first layer's terms, under linear and power:D */
    CKN_ROUTE_HARMONICS,   /* spherical harmonics of one layer's patch, on real signals */
    CKN_ROUTE_SAMPLING,    /* random signals, which give bounds and estimates */
    CKN_ROUTE_FEATURES /* products of the first layer's harmonics under power:2, on real signals */
} ckn_route;

enum { CKN_MAX_DIGITS = 5000, CKN_MAX_SAMPLES = 16384 };

/* All zeros gives the defaults, and so does NULL. */
typedef struct {
    /* With 0, ball arithmetic takes over where float64 is in doubt, within a budget of a few
     * seconds. Otherwise it runs until this number of digits is proven. */
    int digits;
    ckn_gram_kind kind;
    ckn_route route;
    bool decomposition, curve;
    bool prices;  /* find the usual ones for a member too */
    bool picture; /* find all that a figure shows: the curve, and the member */
    /* Above 0, sampling draws this number of signals, even where an exact route fits. With 0 it
     * takes over where none does, with the number that a few seconds allow. */
    int samples;
    bool only_float64; /* ball arithmetic never takes over by itself, so more stays undetermined */

    /* These three need a function on an alphabet and an exact route. With `warped`, the squared
     * norm gains the penalty warp E (f(L x) - f(x))^2 / E K(x, x), where L shifts by one sample. */
    bool best_pool; /* also find the last filter under which f has the least complexity */
    bool warped;
    double warp;

    /* Between 0 and 1, it asks for the price of this relative error. Ball arithmetic then spends
     * less time on the verdict. */
    double within;
    unsigned long seed; /* of sampling */
} ckn_norm_options;

typedef enum { CKN_UNDETERMINED, CKN_INSIDE, CKN_OUTSIDE } ckn_membership;

/* The verdict and its numbers. */
typedef struct {
    ckn_membership membership;
    const char *reason; /* why f is not inside; "" when it is */

    /* f's squared norm. Without a verdict, it is what f costs if it is a member. */
    ckn_value squared;
    double log10_norm_squared; /* that of a member, and NaN where only a bound or less is known */

    ckn_value distance; /* from the nearest member, relative to f */
    ckn_value nearest;  /* that member's squared norm */
    /* The nearest member's. For weights, the least F with f = <F, Psi>: a row for each channel of
     * the last feature map. For a function, a row alpha with f = sum_i alpha_i K(x_i, .). Empty
     * unless it was asked for, and when it overflows. */
    ckn_mat decomposition;
} ckn_norm;

/* How an answer was found. */
typedef struct {
    ckn_route route;
    ckn_relation relation; /* of the squared norms that the route gives for this question */
    int words;             /* of the window, or the number of signals */
    int bits;              /* of the arithmetic; 53 for float64 */
    bool certified;        /* ball arithmetic has proven every rank, the verdict and the digits */
    int zeroed;            /* Fourier coefficients under rounding level, which count as 0 */
    bool zeroed_matter;    /* they cost digits */
} ckn_method;

/* Where the nearest member spends its squared norm. Any of these may be empty. */
typedef struct {
    ckn_mat by_frequency; /* rows: cycles per signal, share of the norm, share of f's energy */
    ckn_mat by_distance, by_degree, by_span; /* rows: that number, share of the norm */
    /* A row for the costliest terms, with their translates. A term's share is its coefficient in f
     * times that in K^+ f, over the squared norm, and may be negative. */
    ckn_mat by_term;
    const char *const *term_names;
} ckn_shares;

/* The least squared norm of a member within a relative error of f lies between two values. An exact
 * route gives the same for both, and they are infinite where no member is so near. */
typedef struct {
    double error;
    ckn_value low, high;
} ckn_error_price;

typedef struct {
    int count;
    ckn_error_price *items; /* by falling error */
} ckn_error_prices;

/* How the cost of each further degree of spherical harmonics behaves, as far as it was followed. */
typedef enum {
    CKN_TREND_ENDS, /* the formula proves that the degrees end; only this one allows a verdict */
    CKN_TREND_FALLING,
    CKN_TREND_LEVEL,
    CKN_TREND_RISING,
    CKN_TREND_NO_COST, /* f or the kernel lacks the last degrees */
    CKN_TREND_TOO_SHORT
} ckn_trend;

/* The nearest member that has no harmonic above some degree. */
typedef struct {
    ckn_value squared;
    double distance;
} ckn_truncation;

typedef struct {
    ckn_trend trend;
    int degrees;
    ckn_truncation *up_to_degree; /* for each degree from 0 on */
} ckn_harmonics;

/* What the route by sampling drew. */
typedef struct {
    int samples;         /* the number of signals */
    const char *refusal; /* why no exact route fits; "" where sampling was asked for */
    bool given, whole;   /* they are a caller's data; they are all the signals of the domain */
    /* The mean of K(x, x), and its standard error relative to it. */
    double log10_trace, trace_error;

    /* These are only for a norm. Every member that agrees with f on the sampled signals has at
     * least this squared norm, whatever the rounding. */
    ckn_value lower_bound;
    ckn_mat growth; /* rows: a number of signals, log10 of the bound from them */
    int shifts;     /* that each signal stands for; above 1 only where f is shift-invariant */
    /* The ridge against rounding holds the bound down, as it does for a function outside the space
     * or at a huge norm. Its growth then says nothing. */
    bool limited_by_rounding;
} ckn_sampled;

/* What the route by features fitted. */
typedef struct {
    int degree, columns, samples; /* of the fits that give the prices */
    const char *limit;            /* what keeps their ranges from being narrower */
    /* Where a member agrees with f on random signals to within rounding, which is evidence and no
     * proof that f is one: its squared norm. It is unknown for any other f. */
    ckn_value upper_bound;
    int degrees;
    ckn_truncation *up_to_degree; /* that bound for each degree from 0 on */
} ckn_features_fit;

/* The cheapest member within an error of f, by position. */
typedef struct {
    double error; /* 0 for f itself */
    /* For weights of order 1 or 2, its own, symmetrised. For a function under two layers of which
     * the second is power:2, the root of sum_ab G_ab[u, v]^2, where the member is the sum of
     * G_ab[u, v] phi_a(x_u) phi_b(x_v) over the first layer's features phi. */
    ckn_mat map;
} ckn_member_map;

/* The nearest member's squared norm is the sum of these two, and the shares are the first's. */
typedef struct {
    double weight;
    ckn_value plain, penalty;
} ckn_warping;

/* Over all last filters at stride 1. */
typedef struct {
    /* Of f without a last filter. Where f is outside, no filter helps, and the rest describes the
     * nearest member. */
    ckn_membership membership;
    const char *reason;   /* why f is not inside; "" when it is */
    ckn_value complexity; /* unknown where there is no best filter, and the rest is then empty */
    /* Rows with an entry for each frequency from 0 to half the last layer's length. */
    ckn_mat gains;       /* the largest is 1 */
    ckn_mat given_gains; /* of the architecture's own last filter, likewise */
    ckn_mat costs;       /* the shares of the squared norm without a last filter */
    ckn_mat taps;        /* a row, for the offsets of a patch as long as the last layer's input */
    const char *pool;    /* a text for pool= */
} ckn_best_pool;

typedef struct {
    ckn_norm norm;
    /* The nearest member's squared norm in decimal, with one digit more than can be trusted, and
     * the same where that member is f; "" otherwise. */
    const char *nearest_text, *norm_squared_text;
    ckn_value complexity, nearest_complexity; /* squared norms times E K(x, x) */

    ckn_function_kind function_kind;
    const char *formula; /* as it was understood; "" for numbers */
    const char *domain;  /* where the answer holds, such as "signals of −1 and 1" */
    /* On other than real signals: why f is proven outside the RKHS on those; "" where it is not. */
    const char *real_reason;

    ckn_method method;
    ckn_setting remedy;    /* what would decide an open question, or give more digits */
    double remedy_seconds; /* roughly how long that would take; 0 where it is not known */

    ckn_shares shares;
    /* The prices of the errors 10%, 1% and 0.1%, as far as a member comes so near. They are there
     * where f is not inside, and for a member where they cost nothing to find. The option `within`
     * makes its error the only one. */
    ckn_error_prices within;
    ckn_error_prices curve; /* where it was asked for, and by sampling and features */
    ckn_member_map member;  /* for a picture; it may be empty */

    /* Each is NULL unless its route answered, or it was asked for. */
    const ckn_harmonics *harmonics;
    const ckn_sampled *sampled; /* also by features */
    const ckn_features_fit *features;
    const ckn_warping *warping;
    const ckn_best_pool *best;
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
    double log10_value; /* these three are a ckn_value, and a bound where rounding hides it */
    int digits;
    ckn_relation relation;
    int multiplicity;      /* 2 where the frequencies k and -k both have it */
    int frequency, degree; /* of its leading term */
    const char *term;
    double energy; /* the mean square of f's part along its eigenfunctions */
} ckn_eigenvalue;

typedef struct {
    int count;
    const ckn_eigenvalue *const *eigenvalues; /* those that are not 0, largest first */
    ckn_value trace;                          /* their sum, which is E K(x, x) */
    /* Eigenvalues up to this one may be wrong or missing; -inf when the list is whole. */
    double log10_hidden;
    double energy, energy_outside; /* the mean square of f, and of its part outside the space */
    ckn_method method;     /* it is certified where ball arithmetic has proven how many there are */
    double remedy_seconds; /* roughly how long ball arithmetic would take to find them all, or 0 */
    const char *domain;    /* the signals that are drawn, such as "signals of −1 and 1" */
    /* NULL for an exact route. With sampling all figures are estimates: the eigenvalues have no
     * frequency, degree or term, and the energy outside is NaN. */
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
