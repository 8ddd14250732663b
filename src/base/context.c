#include "base/context.h"
#include "base/system.h"
#include "base/text.h"
#include "base/threads.h"

#include <gsl/gsl_errno.h>
#include <limits.h>
#include <math.h>
#include <omp.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MESSAGE_SIZE = 2048, MOST_ADVICE = 4, ADVICE_SIZE = 64 };

typedef struct {
    ckn_setting setting;
    char value[ADVICE_SIZE];
} advice;

typedef struct {
    void *object;
    void (*release)(void *);
    size_t bytes;
} block;

struct ckn_ctx {
    ckn_status status;
    char message[MESSAGE_SIZE];
    advice advice[MOST_ADVICE];
    int advised;
    bool undecided;
    int place;
    atomic_bool cancelled;
    const ckn_ctx *parent; /* of a worker, which stops with it */
    block *blocks;
    size_t count, capacity;
    double held, limit;
    bool met_limit;
    long starve_after; /* negative: never */
    int threads;
    int blas_threads_before; /* 0 unless this context changed them */
    ckn_listener *listener;
    const struct ckn_presentation *presentation;
};

const char *ckn_version(void)
{
    return CKN_VERSION;
}

static void silence_gsl(void)
{
    gsl_set_error_handler_off();
}

ckn_ctx *ckn_ctx_new(void)
{
    ckn_ctx *ctx = calloc(1, sizeof *ctx);
    if (!ctx)
        return NULL;
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, silence_gsl);
    ctx->limit = ckn_process_memory();
    ctx->starve_after = -1;
    return ctx;
}

ckn_ctx *ckn_worker_new(const ckn_ctx *parent, int workers)
{
    ckn_ctx *worker = ckn_ctx_new();
    if (!worker)
        return NULL;

    worker->parent = parent;
    worker->threads = 1;
    const double room = ckn_address_room() - ckn_threads_reserve(workers);
    worker->limit = fmin(ckn_bytes_left(parent), room) / workers;
    return worker;
}

void ckn_ctx_free(ckn_ctx *ctx)
{
    if (!ctx)
        return;
    if (ctx->blas_threads_before > 0)
        ckn_swap_blas_threads(ctx->blas_threads_before);
    ckn_scope_end(ctx, (ckn_scope){0});
    free(ctx->blocks);
    free(ctx);
}

bool ckn_ok(const ckn_ctx *ctx)
{
    return ctx && ctx->status == CKN_OK;
}

ckn_status ckn_ctx_status(const ckn_ctx *ctx)
{
    return ctx ? ctx->status : CKN_ERR_LIMIT;
}

const char *ckn_ctx_message(const ckn_ctx *ctx)
{
    return ctx ? ctx->message : "there is no context; check the result of ckn_ctx_new";
}

void ckn_ctx_clear(ckn_ctx *ctx)
{
    if (!ctx)
        return;
    ctx->status = CKN_OK;
    ckn_forget_error(ctx);
    atomic_store(&ctx->cancelled, false);
}

void ckn_ctx_cancel(ckn_ctx *ctx)
{
    if (ctx)
        atomic_store(&ctx->cancelled, true);
}

bool ckn_cancel_requested(const ckn_ctx *ctx)
{
    for (; ctx; ctx = ctx->parent)
        if (atomic_load_explicit(&ctx->cancelled, memory_order_relaxed))
            return true;
    return false;
}

bool ckn_proceed(ckn_ctx *ctx)
{
    if (ckn_cancel_requested(ctx))
        ckn_fail(ctx, CKN_ERR_CANCELLED, "the call was cancelled; clear the context to go on");
    return ckn_ok(ctx);
}

void ckn_advise(ckn_ctx *ctx, ckn_setting setting, const char *value)
{
    if (!ckn_ok(ctx) || ctx->advised == MOST_ADVICE)
        return;

    advice *entry = &ctx->advice[ctx->advised++];
    entry->setting = setting;
    snprintf(entry->value, sizeof entry->value, "%s", value);
}

ckn_advice ckn_ctx_advice(const ckn_ctx *ctx, int index)
{
    if (!ctx || index < 0 || index >= ctx->advised)
        return (ckn_advice){CKN_SETTING_NONE, ""};
    return (ckn_advice){ctx->advice[index].setting, ctx->advice[index].value};
}

void ckn_mark_undecided(ckn_ctx *ctx)
{
    if (ckn_ok(ctx))
        ctx->undecided = true;
}

bool ckn_is_undecided(const ckn_ctx *ctx)
{
    return ckn_ctx_status(ctx) == CKN_ERR_NUMERIC && ctx->undecided;
}

void ckn_set_error_place(ckn_ctx *ctx, int place)
{
    if (ckn_ok(ctx))
        ctx->place = place;
}

int ckn_error_place(const ckn_ctx *ctx)
{
    return ctx ? ctx->place : 0;
}

void ckn_forget_error(ckn_ctx *ctx)
{
    if (ctx && ctx->status != CKN_ERR_CANCELLED) {
        ctx->status = CKN_OK;
        ctx->message[0] = '\0';
        ctx->advised = 0;
        ctx->undecided = false;
        ctx->place = 0;
    }
}

void ckn_take_error(ckn_ctx *ctx, char *message, size_t size)
{
    snprintf(message, size, "%s", ckn_ctx_message(ctx));
    ckn_forget_error(ctx);
}

void ckn_fail(ckn_ctx *ctx, ckn_status status, const char *format, ...)
{
    if (!ckn_ok(ctx))
        return;
    va_list arguments;
    va_start(arguments, format);
    ckn_vsnprintf(ctx->message, sizeof ctx->message, format, arguments);
    va_end(arguments);
    ctx->status = status;
}

void ckn_note(ckn_ctx *ctx, const char *format, ...)
{
    if (!ckn_ok(ctx))
        return;

    if (ctx->listener && ctx->listener->note) {
        char text[MESSAGE_SIZE];
        va_list arguments;
        va_start(arguments, format);
        ckn_vsnprintf(text, sizeof text, format, arguments);
        va_end(arguments);
        ctx->listener->note(ctx->listener, text);
    }
    ctx->advised = 0;
}

const char *ckn_duration_words(double seconds)
{
    static const struct {
        double seconds;
        const char *words;
    } orders[] = {{30, "ten seconds"},
                  {200, "a minute"},
                  {1500, "ten minutes"},
                  {1e4, "an hour"},
                  {HUGE_VAL, "a day or more"}};
    int order = 0;
    while (seconds > orders[order].seconds)
        order++;
    return orders[order].words;
}

void ckn_announce(ckn_ctx *ctx, const char *work, double seconds)
{
    const double long_wait = 10;
    if (seconds > long_wait)
        ckn_note(ctx, "%s takes roughly %s on one core", work, ckn_duration_words(seconds));
}

void ckn_progress(ckn_ctx *ctx, const char *task, double fraction)
{
    if (ckn_ok(ctx) && ctx->listener && ctx->listener->progress)
        ctx->listener->progress(ctx->listener, task, fraction);
    ckn_proceed(ctx);
}

void ckn_ctx_listen(ckn_ctx *ctx, ckn_listener *listener)
{
    if (ctx)
        ctx->listener = listener;
}

ckn_listener *ckn_ctx_listener(const ckn_ctx *ctx)
{
    return ctx ? ctx->listener : NULL;
}

void ckn_ctx_present(ckn_ctx *ctx, const struct ckn_presentation *presentation)
{
    if (ctx)
        ctx->presentation = presentation;
}

const struct ckn_presentation *ckn_ctx_presentation(const ckn_ctx *ctx)
{
    return ctx ? ctx->presentation : NULL;
}

void ckn_ctx_limit_memory(ckn_ctx *ctx, double bytes)
{
    if (ctx)
        ctx->limit = fmin(ctx->limit, bytes);
}

void ckn_ctx_set_threads(ckn_ctx *ctx, int threads)
{
    enum { MOST = 1024 };
    if (threads < 0 || threads > MOST)
        ckn_fail(ctx, CKN_ERR_INPUT, "%d threads cannot be used; ask for 1 to %d", threads, MOST);
    if (!ckn_ok(ctx))
        return;

    ctx->threads = threads;
    const int wanted = threads > 0 ? threads : ctx->blas_threads_before;
    const int before = wanted > 0 ? ckn_swap_blas_threads(wanted) : 0;
    if (ctx->blas_threads_before == 0)
        ctx->blas_threads_before = before;
}

int ckn_threads(const ckn_ctx *ctx)
{
    return ckn_threads_that_fit(ctx->threads > 0 ? ctx->threads : omp_get_max_threads());
}

void ckn_ctx_starve(ckn_ctx *ctx, long allocations)
{
    ctx->starve_after = allocations;
}

bool ckn_given(ckn_ctx *ctx, const void *argument, const char *name)
{
    if (!argument)
        ckn_fail(ctx, CKN_ERR_INPUT, "the %s is missing; pass one that is not NULL", name);
    return ckn_ok(ctx);
}

double ckn_bytes_held(const ckn_ctx *ctx)
{
    return ctx->held;
}

double ckn_bytes_left(const ckn_ctx *ctx)
{
    return ctx->limit - ctx->held;
}

bool ckn_met_memory_limit(const ckn_ctx *ctx)
{
    return ctx->met_limit;
}

bool ckn_fits(ckn_ctx *ctx, double bytes, const char *what, const char *remedy)
{
    if (ckn_proceed(ctx) && !(ctx->held + bytes <= ctx->limit)) {
        ctx->met_limit = true;
        ckn_fail(ctx, CKN_ERR_LIMIT, "%s needs %.3g GB of memory and %.3g GB are left; %s", what,
                 bytes / 1e9, (ctx->limit - ctx->held) / 1e9, remedy);
    }
    return ckn_ok(ctx);
}

int ckn_count(ckn_ctx *ctx, double product)
{
    if (!(product >= 0 && product <= INT_MAX))
        ckn_fail(ctx, CKN_ERR_LIMIT,
                 "an array of %.3g entries is past the limit of 2^31; use a smaller size", product);
    return ckn_ok(ctx) ? (int)product : 0;
}

static void out_of_memory(ckn_ctx *ctx)
{
    ckn_fail(ctx, CKN_ERR_LIMIT, "out of memory; use a smaller size or free some memory");
}

static bool hold(ckn_ctx *ctx, block entry)
{
    if (!entry.object || ctx->starve_after == 0)
        out_of_memory(ctx);
    if (ctx->starve_after > 0)
        ctx->starve_after--;
    if (ckn_ok(ctx) && ctx->count == ctx->capacity) {
        const size_t capacity = 2 * ctx->capacity + 64;
        block *blocks = realloc(ctx->blocks, capacity * sizeof *blocks);
        if (blocks) {
            ctx->blocks = blocks;
            ctx->capacity = capacity;
        } else {
            out_of_memory(ctx);
        }
    }
    if (!ckn_ok(ctx)) {
        if (entry.object)
            entry.release(entry.object);
        return false;
    }
    ctx->blocks[ctx->count++] = entry;
    ctx->held += (double)entry.bytes;
    return true;
}

bool ckn_adopt(ckn_ctx *ctx, void *object, void (*release)(void *))
{
    return ckn_adopt_sized(ctx, object, release, 0);
}

bool ckn_adopt_sized(ckn_ctx *ctx, void *object, void (*release)(void *), double bytes)
{
    return hold(ctx, (block){object, release, (size_t)bytes});
}

void *ckn_alloc(ckn_ctx *ctx, double count, size_t size)
{
    const double bytes = fmax(count, 1) * (double)size;
    if (!ckn_fits(ctx, bytes, "this step", "use a smaller size"))
        return NULL;
    void *memory = calloc(1, (size_t)bytes);
    return hold(ctx, (block){memory, free, (size_t)bytes}) ? memory : NULL;
}

void *ckn_grow(ckn_ctx *ctx, void *memory, size_t bytes)
{
    if (!ckn_fits(ctx, (double)bytes, "this step", "use a smaller input"))
        return NULL;
    block *entry = ctx->blocks + ctx->count - 1;
    while (entry->object != memory)
        entry--;
    void *grown = realloc(memory, bytes);
    if (!grown) {
        out_of_memory(ctx);
        return NULL;
    }
    ctx->held += (double)bytes - (double)entry->bytes;
    *entry = (block){grown, free, bytes};
    return grown;
}

ckn_scope ckn_scope_begin(const ckn_ctx *ctx)
{
    return (ckn_scope){ctx ? ctx->count : 0};
}

static void release_block(ckn_ctx *ctx, block entry)
{
    ctx->held -= (double)entry.bytes;
    entry.release(entry.object);
}

void ckn_scope_end(ckn_ctx *ctx, ckn_scope scope)
{
    while (ctx && ctx->count > scope.mark)
        release_block(ctx, ctx->blocks[--ctx->count]);
}

void ckn_scope_drop(ckn_ctx *ctx, ckn_scope work, ckn_scope results)
{
    if (!ckn_ok(ctx) || results.mark == ctx->count) {
        ckn_scope_end(ctx, work);
        return;
    }

    for (size_t i = results.mark; i > work.mark; i--)
        release_block(ctx, ctx->blocks[i - 1]);
    const size_t kept = ctx->count - results.mark;
    memmove(ctx->blocks + work.mark, ctx->blocks + results.mark, kept * sizeof *ctx->blocks);
    ctx->count = work.mark + kept;
}

ckn_mat ckn_scope_keep(ckn_ctx *ctx, ckn_scope scope, ckn_mat result)
{
    ckn_scope_keep_block(ctx, scope, result.data);
    return ckn_ok(ctx) ? result : (ckn_mat){0};
}

void ckn_scope_keep_block(ckn_ctx *ctx, ckn_scope scope, const void *survivor)
{
    block kept = {0};
    while (ctx && ctx->count > scope.mark) {
        const block entry = ctx->blocks[--ctx->count];
        if (entry.object == survivor && ckn_ok(ctx))
            kept = entry;
        else
            release_block(ctx, entry);
    }
    if (kept.object)
        ctx->blocks[ctx->count++] = kept;
}
