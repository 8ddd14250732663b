#include "base/context.h"
#include "base/text.h"

#include <gsl/gsl_errno.h>
#include <limits.h>
#include <math.h>
#include <omp.h>
#include <pthread.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <unistd.h>

enum { MESSAGE_SIZE = 2048 };

typedef struct {
    void *object;
    void (*release)(void *);
    size_t bytes;
} block;

struct ckn_ctx {
    ckn_status status;
    char message[MESSAGE_SIZE];
    block *blocks;
    size_t count, capacity;
    double held, limit;
    long starve_after; /* negative: never */
    int threads;
    ckn_listener *listener;
};

static double process_memory(void)
{
    double bytes = (double)sysconf(_SC_PHYS_PAGES) * (double)sysconf(_SC_PAGESIZE);
    struct rlimit limit;
    if (getrlimit(RLIMIT_AS, &limit) == 0 && limit.rlim_cur != RLIM_INFINITY)
        bytes = fmin(bytes, (double)limit.rlim_cur);
    if (getrlimit(RLIMIT_DATA, &limit) == 0 && limit.rlim_cur != RLIM_INFINITY)
        bytes = fmin(bytes, (double)limit.rlim_cur);
    return bytes;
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
    ctx->limit = process_memory();
    ctx->starve_after = -1;
    return ctx;
}

void ckn_ctx_free(ckn_ctx *ctx)
{
    if (!ctx)
        return;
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
    ctx->message[0] = '\0';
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
    if (!ckn_ok(ctx) || !ctx->listener || !ctx->listener->note)
        return;
    char text[MESSAGE_SIZE];
    va_list arguments;
    va_start(arguments, format);
    ckn_vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    ctx->listener->note(ctx->listener, text);
}

void ckn_progress(ckn_ctx *ctx, const char *task, double fraction)
{
    if (ckn_ok(ctx) && ctx->listener && ctx->listener->progress)
        ctx->listener->progress(ctx->listener, task, fraction);
}

void ckn_ctx_listen(ckn_ctx *ctx, ckn_listener *listener)
{
    if (ctx)
        ctx->listener = listener;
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
    if (ckn_ok(ctx))
        ctx->threads = threads;
}

int ckn_threads(const ckn_ctx *ctx)
{
    return ctx->threads > 0 ? ctx->threads : omp_get_max_threads();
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

bool ckn_fits(ckn_ctx *ctx, double bytes, const char *what, const char *remedy)
{
    if (ckn_ok(ctx) && !(ctx->held + bytes <= ctx->limit))
        ckn_fail(ctx, CKN_ERR_LIMIT, "%s needs %.3g GB of memory and %.3g GB are left; %s", what,
                 bytes / 1e9, (ctx->limit - ctx->held) / 1e9, remedy);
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
    if (!entry.object || (ctx->starve_after >= 0 && ctx->starve_after-- == 0))
        out_of_memory(ctx);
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
    return hold(ctx, (block){object, release, 0});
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

static void end_but_for(ckn_ctx *ctx, ckn_scope scope, const void *survivor)
{
    block kept = {0};
    while (ctx && ctx->count > scope.mark) {
        const block entry = ctx->blocks[--ctx->count];
        if (entry.object == survivor) {
            kept = entry;
            continue;
        }
        ctx->held -= (double)entry.bytes;
        entry.release(entry.object);
    }
    if (kept.object)
        ctx->blocks[ctx->count++] = kept;
}

void ckn_scope_end(ckn_ctx *ctx, ckn_scope scope)
{
    end_but_for(ctx, scope, NULL);
}

ckn_mat ckn_scope_keep(ckn_ctx *ctx, ckn_scope scope, ckn_mat result)
{
    if (!ckn_ok(ctx))
        result = (ckn_mat){0};
    end_but_for(ctx, scope, result.data);
    return result;
}
