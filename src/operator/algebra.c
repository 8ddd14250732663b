/* Applying operators, and making new ones from old. */
#include "base/linalg.h"
#include "operator/op.h"

#include <math.h>
#include <string.h>

/* Relative to the largest, singular values above the first level are real and those under the
 * second are rounding. */
static const double SURELY_REAL = 1e-11;
static const double SURELY_ROUNDING = 1e-14;

typedef struct {
    ckn_op op;
    const ckn_op *a, *b;
    double factor;
} pair_op;

typedef struct {
    ckn_op op;
    ckn_mat matrix;
} matrix_op;

const ckn_op *ckn_op_keep(ckn_ctx *ctx, const ckn_op *op, size_t size)
{
    void *copy = ckn_alloc(ctx, 1, size);
    return copy ? memcpy(copy, op, size) : NULL;
}

int ckn_op_rows(const ckn_op *op)
{
    return op ? op->rows : 0;
}

int ckn_op_cols(const ckn_op *op)
{
    return op ? op->cols : 0;
}

static void apply_into(ckn_ctx *ctx, const ckn_op *op, bool transposed, ckn_mat in, ckn_mat out)
{
    const ckn_scope scope = ckn_scope_begin(ctx);
    /* An operator without rows or columns adds nothing, and no kind needs to handle one. */
    if (ckn_proceed(ctx) && op->rows > 0 && op->cols > 0 && in.cols > 0)
        op->kind->apply(ctx, op, transposed, in, out);
    ckn_scope_end(ctx, scope);
}

static ckn_mat apply(ckn_ctx *ctx, const ckn_op *op, bool transposed, ckn_mat in)
{
    if (!ckn_given(ctx, op, "operator") || !ckn_mat_check(ctx, in, "matrix of vectors"))
        return (ckn_mat){0};
    const int needed = transposed ? op->rows : op->cols;
    if (in.rows != needed)
        ckn_fail(ctx, CKN_ERR_INPUT,
                 "the operator takes %d values and was given %d; give it vectors of length %d",
                 needed, in.rows, needed);
    const ckn_mat out = ckn_mat_new(ctx, transposed ? op->cols : op->rows, in.cols);
    apply_into(ctx, op, transposed, in, out);
    return ckn_ok(ctx) ? out : (ckn_mat){0};
}

static ckn_mat representable(ckn_ctx *ctx, ckn_mat result)
{
    if (ckn_mat_finite(result))
        return result;
    ckn_fail(ctx, CKN_ERR_NUMERIC,
             "the operator's result overflows float64; use a smaller input or a narrower filter");
    return (ckn_mat){0};
}

ckn_mat ckn_op_apply(ckn_ctx *ctx, const ckn_op *op, ckn_mat columns)
{
    return representable(ctx, apply(ctx, op, false, columns));
}

ckn_mat ckn_op_apply_transpose(ckn_ctx *ctx, const ckn_op *op, ckn_mat columns)
{
    return representable(ctx, apply(ctx, op, true, columns));
}

ckn_signals ckn_op_apply_each(ckn_ctx *ctx, const ckn_op *op, ckn_signals x)
{
    if (!ckn_given(ctx, op, "operator") || !ckn_signals_check(ctx, x, op->cols))
        return (ckn_signals){0};
    const ckn_mat rows = ckn_mat_new(ctx, x.count, ckn_count(ctx, (double)op->rows * x.channels));
    const ckn_signals out = ckn_mat_signals(rows, op->rows);
    for (int i = 0; i < out.count; i++)
        apply_into(ctx, op, false, ckn_signal(x, i), ckn_signal(out, i));
    representable(ctx, rows);
    return ckn_ok(ctx) ? out : (ckn_signals){0};
}

ckn_mat ckn_op_dense(ckn_ctx *ctx, const ckn_op *op)
{
    if (!ckn_given(ctx, op, "operator") ||
        !ckn_fits(ctx, 32.0 * op->rows * op->cols, "the dense matrix", "use a smaller length"))
        return (ckn_mat){0};
    const ckn_scope scope = ckn_scope_begin(ctx);
    ckn_count(ctx, (double)op->rows * op->cols);
    const ckn_mat identity = ckn_mat_identity(ctx, ckn_min(op->rows, op->cols));
    return ckn_scope_keep(ctx, scope,
                          op->cols <= op->rows
                              ? ckn_op_apply(ctx, op, identity)
                              : ckn_mat_transpose(ctx, ckn_op_apply_transpose(ctx, op, identity)));
}

static void apply_matrix(ckn_ctx *ctx, const ckn_op *op, bool transposed, ckn_mat in, ckn_mat out)
{
    const ckn_mat matrix = ((const matrix_op *)op)->matrix;
    ckn_mat_add(ctx, out, 1, (transposed ? ckn_mul_tn : ckn_mul)(ctx, matrix, in));
}

const ckn_op *ckn_op_matrix(ckn_ctx *ctx, ckn_mat matrix)
{
    static const ckn_op_kind kind = {.apply = apply_matrix};
    ckn_given(ctx, matrix.data, "matrix");
    ckn_mat_check(ctx, matrix, "matrix");
    const matrix_op self = {{&kind, matrix.rows, matrix.cols}, matrix};
    return ckn_op_keep(ctx, &self.op, sizeof self);
}

static const ckn_op *keep(ckn_ctx *ctx, pair_op self)
{
    return ckn_op_keep(ctx, &self.op, sizeof self);
}

static double spread(ckn_ctx *ctx, const ckn_op *op)
{
    return op && op->kind->spread ? op->kind->spread(ctx, op) : 0;
}

static double spread_of_parts(ckn_ctx *ctx, const ckn_op *op)
{
    const pair_op *self = (const pair_op *)op;
    return spread(ctx, self->a) + spread(ctx, self->b);
}

static double spread_of_sum(ckn_ctx *ctx, const ckn_op *op)
{
    const pair_op *self = (const pair_op *)op;
    return fmax(spread(ctx, self->a), spread(ctx, self->b));
}

static bool both_given(ckn_ctx *ctx, const ckn_op *a, const ckn_op *b)
{
    return ckn_given(ctx, a, "first operator") && ckn_given(ctx, b, "second operator");
}

static void mismatch(ckn_ctx *ctx, const ckn_op *a, const ckn_op *b, const char *verb)
{
    ckn_fail(ctx, CKN_ERR_INPUT,
             "operators of %d x %d and %d x %d cannot be %s; check their lengths and strides",
             a->rows, a->cols, b->rows, b->cols, verb);
}

static void apply_transpose(ckn_ctx *ctx, const ckn_op *op, bool transposed, ckn_mat in,
                            ckn_mat out)
{
    apply_into(ctx, ((const pair_op *)op)->a, !transposed, in, out);
}

static const ckn_op *invert_transpose(ckn_ctx *ctx, const ckn_op *op)
{
    return ckn_op_transpose(ctx, ckn_op_pinv(ctx, ((const pair_op *)op)->a));
}

const ckn_op *ckn_op_transpose(ckn_ctx *ctx, const ckn_op *op)
{
    static const ckn_op_kind kind = {apply_transpose, invert_transpose, spread_of_parts};
    if (!ckn_given(ctx, op, "operator"))
        return NULL;
    return keep(ctx, (pair_op){.op = {&kind, op->cols, op->rows}, .a = op});
}

static void apply_product(ckn_ctx *ctx, const ckn_op *op, bool transposed, ckn_mat in, ckn_mat out)
{
    const pair_op *self = (const pair_op *)op;
    const ckn_mat middle = apply(ctx, transposed ? self->a : self->b, transposed, in);
    apply_into(ctx, transposed ? self->b : self->a, transposed, middle, out);
}

const ckn_op *ckn_op_compose(ckn_ctx *ctx, const ckn_op *a, const ckn_op *b)
{
    static const ckn_op_kind kind = {apply_product, NULL, spread_of_parts};
    if (!both_given(ctx, a, b))
        return NULL;
    if (a->cols != b->rows)
        mismatch(ctx, a, b, "composed");
    return keep(ctx, (pair_op){.op = {&kind, a->rows, b->cols}, .a = a, .b = b});
}

static void apply_sum(ckn_ctx *ctx, const ckn_op *op, bool transposed, ckn_mat in, ckn_mat out)
{
    const pair_op *self = (const pair_op *)op;
    apply_into(ctx, self->a, transposed, in, out);
    ckn_mat_add(ctx, out, self->factor, apply(ctx, self->b, transposed, in));
}

const ckn_op *ckn_op_sum(ckn_ctx *ctx, const ckn_op *a, double factor, const ckn_op *b)
{
    static const ckn_op_kind kind = {apply_sum, NULL, spread_of_sum};
    if (!both_given(ctx, a, b))
        return NULL;
    if (a->rows != b->rows || a->cols != b->cols)
        mismatch(ctx, a, b, "added");
    return keep(ctx, (pair_op){{&kind, a->rows, a->cols}, a, b, factor});
}

/* a acts on the first index with the second folded into the columns, then b on each slice. */
static void apply_tensor(ckn_ctx *ctx, const ckn_op *op, bool transposed, ckn_mat in, ckn_mat out)
{
    const pair_op *self = (const pair_op *)op;
    const int from = transposed ? self->b->rows : self->b->cols;
    const int to = transposed ? self->b->cols : self->b->rows;
    const ckn_mat half =
        apply(ctx, self->a, transposed, ckn_mat_reshape(in, in.rows / from, from * in.cols));
    for (int u = 0; u < half.rows; u++)
        apply_into(ctx, self->b, transposed, (ckn_mat){from, in.cols, ckn_mat_row(half, u)},
                   ckn_mat_rows(out, u * to, to));
}

static const ckn_op *invert_tensor(ckn_ctx *ctx, const ckn_op *op)
{
    const pair_op *self = (const pair_op *)op;
    return ckn_op_tensor(ctx, ckn_op_pinv(ctx, self->a), ckn_op_pinv(ctx, self->b));
}

const ckn_op *ckn_op_tensor(ckn_ctx *ctx, const ckn_op *a, const ckn_op *b)
{
    static const ckn_op_kind kind = {apply_tensor, invert_tensor, spread_of_parts};
    if (!both_given(ctx, a, b))
        return NULL;
    const ckn_op shape = {&kind, ckn_count(ctx, (double)a->rows * b->rows),
                          ckn_count(ctx, (double)a->cols * b->cols)};
    return keep(ctx, (pair_op){.op = shape, .a = a, .b = b});
}

const ckn_op *ckn_op_pinv(ckn_ctx *ctx, const ckn_op *op)
{
    if (!ckn_given(ctx, op, "operator"))
        return NULL;
    if (op->kind->pinv)
        return op->kind->pinv(ctx, op);

    const ckn_scope scope = ckn_scope_begin(ctx);
    const ckn_svd svd = ckn_svd_of(ctx, ckn_op_dense(ctx, op));
    const int rank = ckn_rank(svd.values, SURELY_REAL);

    /* A gap in the spectrum reveals the rank only if the filters cannot reach across it. */
    const bool full = rank == svd.values.cols;
    if (rank != ckn_rank(svd.values, SURELY_ROUNDING) ||
        (!full && spread(ctx, op) > -log(SURELY_REAL)))
        ckn_fail(ctx, CKN_ERR_NUMERIC,
                 "singular values near or under rounding level hide the operator's rank, so its "
                 "pseudo-inverse cannot be trusted; use a narrower filter");
    return ckn_op_matrix(ctx, ckn_scope_keep(ctx, scope, ckn_svd_inverse(ctx, svd, rank)));
}
