/* Contexts, errors, memory, matrices and random numbers.
 *
 * A context owns everything that the library returns and keeps the first error. Once it has
 * failed, every call on it does nothing and returns NULL, an empty matrix or zeros, so a chain of
 * calls needs one check at its end. A context serves one thread at a time. */
#ifndef CKNLAB_BASE_H
#define CKNLAB_BASE_H

#include <stdbool.h>
#include <stddef.h>

#define CKN_VERSION "0.3.0"

#ifdef __cplusplus
#define CKN_API extern "C" __attribute__((visibility("default")))
#else
#define CKN_API __attribute__((visibility("default")))
#endif
#define CKN_PRINTF(string, first) __attribute__((format(printf, string, first)))

typedef enum {
    CKN_OK,
    CKN_ERR_INPUT,    /* a bad argument, specification or file */
    CKN_ERR_LIMIT,    /* too large for the stated limits or for the memory */
    CKN_ERR_NUMERIC,  /* the result cannot be computed or represented in float64 */
    CKN_ERR_IO,       /* a file or gnuplot failed */
    CKN_ERR_CANCELLED /* by ckn_ctx_cancel */
} ckn_status;

/* The CKN_VERSION of the library that is running. */
CKN_API const char *ckn_version(void);

typedef struct ckn_ctx ckn_ctx;

/* Returns NULL when out of memory. Turns off GSL's process-wide handler, which aborts. */
CKN_API ckn_ctx *ckn_ctx_new(void);
CKN_API void ckn_ctx_free(ckn_ctx *ctx);
CKN_API bool ckn_ok(const ckn_ctx *ctx);
CKN_API ckn_status ckn_ctx_status(const ckn_ctx *ctx);
/* The first error's cause and remedy; "" when there is none. Valid until ckn_ctx_clear. */
CKN_API const char *ckn_ctx_message(const ckn_ctx *ctx);
/* Forgets the error and any request to cancel. Objects made before it stay valid. */
CKN_API void ckn_ctx_clear(ckn_ctx *ctx);
/* Records an error, unless one is recorded already. */
CKN_API void ckn_fail(ckn_ctx *ctx, ckn_status status, const char *format, ...) CKN_PRINTF(3, 4);

/* What a remedy asks the caller to change. Messages use plain words, so that each front end can add
 * its own spelling. */
typedef enum {
    CKN_SETTING_NONE,
    CKN_SETTING_LABELS,
    CKN_SETTING_HEADER,
    CKN_SETTING_CHANNELS,
    CKN_SETTING_RESAMPLE,
    CKN_SETTING_TASK,
    CKN_SETTING_LAMBDA,
    CKN_SETTING_NYSTROM,
    CKN_SETTING_FUNCTION,
    CKN_SETTING_DIGITS,
    CKN_SETTING_LAYOUT,
    CKN_SETTING_COLUMNS,
    CKN_SETTING_DROP,
    CKN_SETTING_SAMPLES,
    CKN_SETTING_EXACT,
    CKN_SETTING_ENCODING,
    CKN_SETTING_LABEL_CASE
} ckn_setting;

typedef struct {
    ckn_setting setting;
    const char *value; /* "" when the remedy names none */
} ckn_advice;

/* The alternatives that go with the error or, within a listener's callback, with the note. Past the
 * last, the setting is CKN_SETTING_NONE. */
CKN_API ckn_advice ckn_ctx_advice(const ckn_ctx *ctx, int index);

/* Stops the running call, or else the next one, with CKN_ERR_CANCELLED. It is safe in a listener,
 * on another thread and in a signal handler. A factorisation by LAPACK finishes first. */
CKN_API void ckn_ctx_cancel(ckn_ctx *ctx);

/* Lowers the bytes that the context may hold. It starts at the least of the physical memory, the
 * process's resource limits and those of its control group. */
CKN_API void ckn_ctx_limit_memory(ckn_ctx *ctx, double bytes);
/* 0, the default, leaves the choice to OpenMP and OpenBLAS. OpenBLAS has one setting for the whole
 * process, which is put back when the context is freed. Fewer threads run where a resource limit
 * has no room for their buffers, and only one in the child of a fork, if the library was loaded
 * before it. The caller's own number of OpenMP threads stays as it is. */
CKN_API void ckn_ctx_set_threads(ckn_ctx *ctx, int threads);

/* Receives what the library would otherwise print, on the calling thread. Either callback may be
 * NULL. To carry state, make the listener the first member of a larger struct. Long calls report
 * progress as they go, so that is the place to cancel them. */
typedef struct ckn_listener ckn_listener;
struct ckn_listener {
    void (*note)(ckn_listener *self, const char *text);
    void (*progress)(ckn_listener *self, const char *task, double fraction);
};
CKN_API void ckn_ctx_listen(ckn_ctx *ctx, ckn_listener *listener);

/* Ending a scope frees all that was made since it began. Scopes nest. */
typedef struct {
    size_t mark;
} ckn_scope;
CKN_API ckn_scope ckn_scope_begin(const ckn_ctx *ctx);
CKN_API void ckn_scope_end(ckn_ctx *ctx, ckn_scope scope);

typedef struct {
    const char *data; /* followed by a NUL byte that size does not count */
    size_t size;
} ckn_bytes;

/* A row-major matrix of fewer than 2^31 entries. It may point into the caller's own memory: the
 * library never writes to a matrix that it is given. */
typedef struct {
    int rows, cols;
    double *data;
} ckn_mat;
#define CKN_AT(matrix, row, col) ((matrix).data[(row) * (matrix).cols + (col)])

/* A matrix of zeros. */
CKN_API ckn_mat ckn_mat_new(ckn_ctx *ctx, int rows, int cols);
/* The eigenvalues of a symmetric matrix as a row, largest first. */
CKN_API ckn_mat ckn_mat_eigenvalues(ckn_ctx *ctx, ckn_mat symmetric);

/* Signals on Z/length: channel c of signal i at position u is
 * data[(i * length + u) * channels + c]. */
typedef struct {
    int count, length, channels;
    double *data;
} ckn_signals;

/* Fourier resampling of every signal to a length. */
CKN_API ckn_signals ckn_signals_resample(ckn_ctx *ctx, ckn_signals x, int length);

/* The values that a sample takes, each with its probability. */
typedef struct ckn_alphabet ckn_alphabet;

/* Equally likely numbers such as "-1,0.5,2/3", or "normal:Q" for the Q nodes of the Gauss-Hermite
 * rule with their weights. "real" has no letters: it means all real numbers for a norm, and the
 * standard normal wherever a distribution is needed. */
CKN_API const ckn_alphabet *ckn_alphabet_parse(ckn_ctx *ctx, const char *text);
/* Equally likely letters, each exactly the double that is given. */
CKN_API const ckn_alphabet *ckn_alphabet_new(ckn_ctx *ctx, ckn_mat letters);
/* A row that the alphabet owns; empty for NULL. */
CKN_API ckn_mat ckn_alphabet_letters(const ckn_alphabet *alphabet);

typedef enum { CKN_CLASSIFICATION, CKN_REGRESSION } ckn_task;

typedef struct {
    ckn_signals signals;
    const char *const *labels; /* a class name or a number for each signal; NULL without labels */
    ckn_task task;
} ckn_dataset;

/* An alphabet without letters: wherever signals would be drawn, these stand in, all equally likely.
 * It borrows the data. */
CKN_API const ckn_alphabet *ckn_alphabet_of_data(ckn_ctx *ctx, ckn_dataset data);

/* How a file held its signals: its width, label column and headings. */
typedef struct ckn_source ckn_source;

/* "Rows" has the channels run fastest, as (count, length, channels) does. In columns, the channels
 * of a signal are neighbours. */
typedef enum {
    CKN_ARRANGEMENT_UNSAID,
    CKN_IN_ROWS,
    CKN_IN_COLUMNS,
    CKN_CHANNELS_FIRST
} ckn_arrangement;

typedef struct ckn_rng ckn_rng;
CKN_API ckn_rng *ckn_rng_new(ckn_ctx *ctx, unsigned long seed);
/* A matrix of independent centred normal entries. */
CKN_API ckn_mat ckn_mat_random(ckn_ctx *ctx, ckn_rng *rng, int rows, int cols, double deviation);

#endif
