#include "base/random.h"
#include "learn/model.h"

ckn_dataset ckn_dataset_motifs(ckn_ctx *ctx, ckn_rng *rng, int count, int length)
{
    enum { SHORTEST = 24, WIDTH = 3 };
    static const double first[WIDTH] = {1, -1.5, 1};
    static const double second[WIDTH] = {1, 1.5, 1};
    static const int distances[] = {5, 7, 9};
    static const char *const names[] = {"5", "7", "9"};
    const double noise = 0.3;
    if (ckn_length_check(ctx, length) && (length < SHORTEST || count < 1))
        ckn_fail(
            ctx, CKN_ERR_INPUT,
            "%d motif signals of length %d cannot be made; ask for 1 or more, of length %d or more",
            count, length, SHORTEST);
    const ckn_mat x = ckn_mat_random(ctx, rng, count, length, noise);
    const char **labels = CKN_NEW(ctx, const char *, count);
    if (!labels)
        return (ckn_dataset){0};
    for (int i = 0; i < count; i++) {
        const int class = i % CKN_LENGTH(distances);
        const int start = ckn_rng_int(rng, 0, length - 1);
        for (int t = 0; t < WIDTH; t++) {
            CKN_AT(x, i, (start + t) % length) += first[t];
            CKN_AT(x, i, (start + distances[class] + t) % length) += second[t];
        }
        labels[i] = names[class];
    }
    return (ckn_dataset){ckn_mat_signals(x, length), labels, CKN_CLASSIFICATION};
}
