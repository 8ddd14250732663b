/* The context's side that only the library and the command use. */
#ifndef CKN_BASE_CONTEXT_H
#define CKN_BASE_CONTEXT_H

#include <cknlab/base.h>

/* Zeroed memory, or NULL once the context has failed. The count is a double so that a product of
 * sizes cannot overflow before it is checked. */
void *ckn_alloc(ckn_ctx *ctx, double count, size_t size);
#define CKN_NEW(ctx, type, count) ((type *)ckn_alloc(ctx, count, sizeof(type)))
/* Resizes a block, which stays in the scope that made it. NULL on failure; the old block lives. */
void *ckn_grow(ckn_ctx *ctx, void *block, size_t bytes);
/* Hands over another library's object. False, with the object released, on failure. */
bool ckn_adopt(ckn_ctx *ctx, void *object, void (*release)(void *));
/* The same, for an object whose bytes count against the limit. */
bool ckn_adopt_sized(ckn_ctx *ctx, void *object, void (*release)(void *), double bytes);
/* Frees what was made between the two marks, and keeps what came after: a call does its work,
 * marks, and copies out its results. On failure it frees both. */
void ckn_scope_drop(ckn_ctx *ctx, ckn_scope work, ckn_scope results);
/* Ends the scope but for one block, unless the context has failed. */
void ckn_scope_keep_block(ckn_ctx *ctx, ckn_scope scope, const void *survivor);
/* Ends the scope but for the block that result points to. Returns an empty matrix on failure. */
ckn_mat ckn_scope_keep(ckn_ctx *ctx, ckn_scope scope, ckn_mat result);

/* printf into the context, always with a decimal point. Returns "" on failure. */
const char *ckn_format(ckn_ctx *ctx, const char *format, ...) CKN_PRINTF(2, 3);

/* True when the context is sound and the argument is not NULL; fails otherwise. */
bool ckn_given(ckn_ctx *ctx, const void *argument, const char *name);
/* True when so many more bytes fit in the limit; fails otherwise. */
bool ckn_fits(ckn_ctx *ctx, double bytes, const char *what, const char *remedy);
/* A product of sizes as an int, or 0 and a failure when it is too large. */
int ckn_count(ckn_ctx *ctx, double product);

double ckn_bytes_held(const ckn_ctx *ctx);
double ckn_bytes_left(const ckn_ctx *ctx);
/* Whether the limit has ever refused a step, even if another way was found. */
bool ckn_met_memory_limit(const ckn_ctx *ctx);

/* Sends a remark that is not an error to the listener. */
void ckn_note(ckn_ctx *ctx, const char *format, ...) CKN_PRINTF(2, 3);
/* Its order of magnitude, such as "a minute". */
const char *ckn_duration_words(double seconds);
/* Before work of so many seconds on one core: a note, where that is a long wait. */
void ckn_announce(ckn_ctx *ctx, const char *work, double seconds);
/* Adds an alternative to the error or note that comes next. */
void ckn_advise(ckn_ctx *ctx, ckn_setting setting, const char *value);
/* Marks the error that comes next as a question that could not be decided, which a caller may turn
 * into the answer "undetermined". */
void ckn_mark_undecided(ckn_ctx *ctx);
bool ckn_is_undecided(const ckn_ctx *ctx);
/* Says at which character of a formula, counted from 1, the error that comes next lies. */
void ckn_set_error_place(ckn_ctx *ctx, int place);
/* 0 for an error without one. */
int ckn_error_place(const ckn_ctx *ctx);
/* Forgets the error, unless it is a cancellation. */
void ckn_forget_error(ckn_ctx *ctx);
/* Copies the message and forgets the error. A cancellation stays. */
void ckn_take_error(ckn_ctx *ctx, char *message, size_t size);

/* Fewer than are wanted where a resource limit has no room for their buffers, and 1 after a fork.
 */
int ckn_threads_that_fit(int wanted);
int ckn_threads(const ckn_ctx *ctx);
/* A context for one of so many threads, with its share of the memory. The caller frees it. */
ckn_ctx *ckn_worker_new(const ckn_ctx *parent, int workers);
/* Tells the listener, and then fails if the call was cancelled. */
void ckn_progress(ckn_ctx *ctx, const char *task, double fraction);
/* NULL without one. */
ckn_listener *ckn_ctx_listener(const ckn_ctx *ctx);
/* How the front end wants its results, as report/result.h defines it; NULL until one is set. */
struct ckn_presentation;
void ckn_ctx_present(ckn_ctx *ctx, const struct ckn_presentation *presentation);
const struct ckn_presentation *ckn_ctx_presentation(const ckn_ctx *ctx);
/* Safe on any thread. */
bool ckn_cancel_requested(const ckn_ctx *ctx);
/* ckn_ok, after turning a request to cancel into the error. Every allocation does that too. */
bool ckn_proceed(ckn_ctx *ctx);
/* Lets this number of allocations succeed and all later ones fail, to test the paths of failure. */
void ckn_ctx_starve(ckn_ctx *ctx, long allocations);

/* The representative of a position in 0 ... n - 1. */
static inline int ckn_wrap(long position, int n)
{
    const int rest = (int)(position % n);
    return rest < 0 ? rest + n : rest;
}

static inline int ckn_min(int a, int b)
{
    return a < b ? a : b;
}

static inline int ckn_max(int a, int b)
{
    return a > b ? a : b;
}

/* The distance of two positions on the circle. */
static inline int ckn_distance(long u, long v, int n)
{
    return ckn_min(ckn_wrap(u - v, n), ckn_wrap(v - u, n));
}

#define CKN_LENGTH(array) ((int)(sizeof(array) / sizeof((array)[0])))

#endif
