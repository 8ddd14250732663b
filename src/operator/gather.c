/* Operators that only move values: L, P, diag and diag_2. */
#include "base/text.h"
#include "operator/op.h"

#include <math.h>
#include <stdlib.h>

typedef struct {
    ckn_op op;
    const int *sources;
    const double *weights;
} gather_op;

bool ckn_length_check(ckn_ctx *ctx, int n)
{
    if (n < 1 || n > CKN_MAX_LENGTH)
        ckn_fail(ctx, n < 1 ? CKN_ERR_INPUT : CKN_ERR_LIMIT,
                 "the length %d is out of range; use a length from 1 to %d", n, CKN_MAX_LENGTH);
    return ckn_ok(ctx);
}

static void apply(ckn_ctx *ctx, const ckn_op *op, bool transposed, ckn_mat in, ckn_mat out)
{
    (void)ctx;
    const gather_op *self = (const gather_op *)op;
    for (int i = 0; i < op->rows; i++) {
        const double *from = ckn_mat_row(in, transposed ? i : self->sources[i]);
        double *to = ckn_mat_row(out, transposed ? self->sources[i] : i);
        const double weight = self->weights ? self->weights[i] : 1;
        for (int c = 0; c < in.cols; c++)
            to[c] += weight * from[c];
    }
}

/* G^T G is diagonal, so the pseudo-inverse is G^T with each row divided by its energy. */
static const ckn_op *invert(ckn_ctx *ctx, const ckn_op *op)
{
    const gather_op *self = (const gather_op *)op;
    double *energy = CKN_NEW(ctx, double, op->cols);
    double *weights = CKN_NEW(ctx, double, op->rows);
    if (!ckn_ok(ctx))
        return NULL;
    for (int i = 0; i < op->rows; i++) {
        weights[i] = self->weights ? self->weights[i] : 1;
        energy[self->sources[i]] += weights[i] * weights[i];
    }
    for (int i = 0; i < op->rows; i++)
        if (weights[i] != 0)
            weights[i] /= energy[self->sources[i]];
    return ckn_op_transpose(ctx, ckn_op_gather(ctx, op->rows, op->cols, self->sources, weights));
}

const ckn_op *ckn_op_gather(ckn_ctx *ctx, int rows, int cols, const int *sources,
                            const double *weights)
{
    static const ckn_op_kind kind = {.apply = apply, .pinv = invert};
    const gather_op self = {{&kind, rows, cols}, sources, weights};
    return ckn_op_keep(ctx, &self.op, sizeof self);
}

const ckn_op *ckn_op_patch(ckn_ctx *ctx, int n, ckn_patch patch)
{
    ckn_length_check(ctx, n);
    ckn_given(ctx, patch.size > 0 ? patch.offsets : NULL, "patch");
    const int rows = ckn_count(ctx, (double)n * patch.size);
    int *sources = CKN_NEW(ctx, int, rows);
    for (int i = 0; sources && i < rows; i++)
        sources[i] = ckn_wrap((long)(i / patch.size) + patch.offsets[i % patch.size], n);
    return ckn_op_gather(ctx, rows, n, sources, NULL);
}

const ckn_op *ckn_op_shift(ckn_ctx *ctx, int n, int by)
{
    if (!ckn_length_check(ctx, n))
        return NULL;
    const int offset = -ckn_wrap(by, n);
    return ckn_op_patch(ctx, n, (ckn_patch){1, &offset});
}

const ckn_op *ckn_op_diag(ckn_ctx *ctx, int n, int order)
{
    ckn_length_check(ctx, n);
    if (order < 1 || order > 31)
        ckn_fail(ctx, CKN_ERR_INPUT, "a tensor cannot have order %d; use 1 to 31", order);
    const int entries = ckn_count(ctx, pow(n, order));
    int *sources = CKN_NEW(ctx, int, n);
    for (int u = 1; sources && u < n; u++)
        sources[u] = u * ((entries - 1) / (n - 1));
    return ckn_op_transpose(ctx, ckn_op_gather(ctx, n, entries, sources, NULL));
}

const ckn_op *ckn_op_diag2(ckn_ctx *ctx, int n)
{
    const ckn_op *diag = ckn_op_diag(ctx, n, 2);
    return ckn_op_tensor(ctx, diag, diag);
}

static ckn_patch patch_of_size(ckn_ctx *ctx, const char *text)
{
    int size = 0;
    if (!ckn_parse_int(text, &size) || size < 1 || size > CKN_MAX_LENGTH)
        ckn_fail(ctx, CKN_ERR_INPUT,
                 "'%.40s' is not a patch; give a size from 1 to %d, or offsets such as 0:1:3", text,
                 CKN_MAX_LENGTH);
    int *offsets = CKN_NEW(ctx, int, size);
    if (!offsets)
        return (ckn_patch){0};
    for (int i = 0; i < size; i++)
        offsets[i] = i - (size - 1) / 2;
    return (ckn_patch){size, offsets};
}

ckn_patch ckn_patch_parse(ckn_ctx *ctx, const char *text)
{
    if (!ckn_given(ctx, text, "patch"))
        return (ckn_patch){0};
    ckn_words words = ckn_split(ctx, text, ':');
    if (words.count == 1)
        return patch_of_size(ctx, words.items[0]);
    if (words.count == 2 && !*words.items[1])
        words.count = 1;

    int *offsets = CKN_NEW(ctx, int, words.count);
    for (int i = 0; i < words.count && ckn_ok(ctx); i++) {
        if (!ckn_parse_int(words.items[i], &offsets[i]) || abs(offsets[i]) > CKN_MAX_LENGTH)
            ckn_fail(ctx, CKN_ERR_INPUT,
                     "'%.40s' is not a patch offset; use whole numbers up to %d, such as 0:1:3",
                     words.items[i], CKN_MAX_LENGTH);
        for (int j = 0; j < i; j++)
            if (offsets[j] == offsets[i])
                ckn_fail(ctx, CKN_ERR_INPUT, "the patch has the offset %d twice; list it once",
                         offsets[i]);
    }
    return ckn_ok(ctx) ? (ckn_patch){words.count, offsets} : (ckn_patch){0};
}
