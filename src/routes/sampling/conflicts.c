#include "routes/sampling/conflicts.h"

#include <math.h>
#include <stdlib.h>

typedef struct {
    ckn_mat signal;
    double value;
    int number; /* from 1 */
} example;

static int by_samples(const void *first, const void *second)
{
    const ckn_mat a = ((const example *)first)->signal;
    const ckn_mat b = ((const example *)second)->signal;
    for (int i = 0; i < a.cols; i++)
        if (a.data[i] != b.data[i])
            return a.data[i] < b.data[i] ? -1 : 1;
    return 0;
}

const char *ckn_why_no_member_fits(ckn_ctx *ctx, ckn_sample sample)
{
    const ckn_mat x = ckn_signals_mat(sample.x);
    example *examples = CKN_NEW(ctx, example, x.rows);
    if (!examples)
        return NULL;

    for (int i = 0; i < x.rows; i++) {
        examples[i] = (example){ckn_mat_rows(x, i, 1), sample.y.data[i], i + 1};
        if (ckn_mat_max(examples[i].signal) == 0 && fabs(examples[i].value) > sample.error)
            return ckn_format(ctx,
                              "no member takes these values: every member is 0 on the zero signal, "
                              "where f is %g",
                              examples[i].value);
    }

    qsort(examples, (size_t)x.rows, sizeof *examples, by_samples);
    for (const example *e = examples + 1; e < examples + x.rows; e++)
        if (by_samples(e - 1, e) == 0 && fabs(e->value - e[-1].value) > 2 * sample.error)
            return ckn_format(
                ctx,
                "no member takes these values: the signals %d and %d are the same, and "
                "their labels differ",
                ckn_min(e->number, e[-1].number), ckn_max(e->number, e[-1].number));
    return NULL;
}
