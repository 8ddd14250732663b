/* Let D multiply each row by the phase of half its steps, and P exchange it with its image. Then
 * H = D G D^H has P H P = conj(H), and Q H Q^H is real for the unitary
 *
 *   Q = ((1 - i) + (1 + i) P) / 2. */
#include "blocks/mirror.h"
#include "base/fft.h"
#include "base/linalg.h"

typedef struct {
    int image; /* among the rows */
    double complex phase;
} mirrored_row;

static const mirrored_row *mirror_rows(ckn_ctx *ctx, const ckn_layout *layout,
                                       const ckn_mirror_image *images, ckn_rows rows, int k)
{
    int *row_of = CKN_NEW(ctx, int, layout->orbits);
    mirrored_row *mirrored = CKN_NEW(ctx, mirrored_row, rows.count);
    for (int i = 0; mirrored && i < rows.count; i++)
        row_of[rows.orbits[i]] = i;
    for (int i = 0; mirrored && i < rows.count; i++) {
        const ckn_mirror_image image = images[rows.orbits[i]];
        mirrored[i] = (mirrored_row){row_of[image.orbit],
                                     ckn_root((long)k * image.steps, 2 * layout->tail->length)};
    }
    return mirrored;
}

/* The real part of Q H Q^H, in its upper triangle. */
static ckn_mat real_form(ckn_ctx *ctx, const mirrored_row *rows, ckn_cmat gram)
{
    const ckn_mat real = ckn_mat_new(ctx, gram.rows, gram.cols);
    for (int i = 0; i < real.rows; i++)
        for (int j = i; j < real.cols; j++) {
            const double complex *own = &CKN_AT(gram, i, 0);
            const double complex *other = &CKN_AT(gram, rows[i].image, 0);
            const double complex phase = rows[i].phase * conj(rows[j].phase);
            CKN_AT(real, i, j) = (creal(phase * (own[j] + other[rows[j].image])) +
                                  cimag(phase * (own[rows[j].image] - other[j]))) /
                                 2;
        }
    return real;
}

ckn_csvd ckn_mirrored_eigen(ckn_ctx *ctx, const ckn_layout *layout, const ckn_mirror_image *images,
                            ckn_rows rows, int k, ckn_cmat gram)
{
    const ckn_cmat vectors = ckn_cmat_new(ctx, gram.rows, gram.rows);
    const ckn_csvd out = {vectors, ckn_mat_new(ctx, 1, gram.rows), vectors};
    const ckn_scope scope = ckn_scope_begin(ctx);
    const mirrored_row *mirrored = mirror_rows(ctx, layout, images, rows, k);
    const ckn_eigen eigen = ckn_eigen_in_place(ctx, real_form(ctx, mirrored, gram));

    ckn_mat_put(ctx, out.values, 0, 0, eigen.values);
    for (int e = 0; e < eigen.vectors.rows; e++)
        for (int j = 0; j < vectors.cols; j++) {
            const double own = CKN_AT(eigen.vectors, e, j);
            const double other = CKN_AT(eigen.vectors, e, mirrored[j].image);
            CKN_AT(vectors, e, j) = ckn_even_and_odd(other, own) * mirrored[j].phase;
        }
    ckn_scope_end(ctx, scope);
    return ckn_ok(ctx) ? out : (ckn_csvd){0};
}
