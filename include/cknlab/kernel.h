/* Architectures, their feature maps and their Gram matrices. */
#ifndef CKNLAB_KERNEL_H
#define CKNLAB_KERNEL_H

#include <cknlab/operator.h>

enum { CKN_MAX_LAYERS = 16, CKN_MAX_SIGNALS_ENUMERATED = 8192 };

typedef struct ckn_kernel ckn_kernel;

/* A kernel on patches: linear, power:D, poly:D, exp, exp:SIGMA, relu or series:b0:b1:... */
CKN_API const ckn_kernel *ckn_kernel_parse(ckn_ctx *ctx, const char *text);
/* The text that it was parsed from; "" for NULL. */
CKN_API const char *ckn_kernel_text(const ckn_kernel *kernel);
/* M on patches given as rows: rows of features whose inner products are the kernel's values.
 * Polynomial kernels give tensor powers, up to 4,096 features. Otherwise the features factor the
 * Gram matrix of these patches, and are comparable only within one call. */
CKN_API ckn_mat ckn_kernel_features(ckn_ctx *ctx, const ckn_kernel *kernel, ckn_mat patches);
/* The eigenvalue is that under the uniform probability. Under the range of float64 it comes as 0,
 * while its log10 is -inf only where it is exactly 0. */
typedef enum { CKN_SPHERE_EIGENVALUE, CKN_SPHERE_MULTIPLICITY, CKN_SPHERE_LOG10 } ckn_sphere_column;

/* A row for each degree 0 ... degrees - 1 of the harmonics on the unit sphere in R^dimension. */
CKN_API ckn_mat ckn_kernel_spectrum(ckn_ctx *ctx, const ckn_kernel *kernel, int dimension,
                                    int degrees);

typedef struct {
    ckn_patch patch;
    const ckn_kernel *kernel;
    const ckn_filter *pool;
    int stride; /* the length, for global pooling */
    int length; /* of the layer's input */
} ckn_layer;

/* One layer of ckn_arch_parse, not yet bound to a length. */
CKN_API ckn_layer ckn_layer_parse(ckn_ctx *ctx, const char *text);

typedef struct ckn_arch ckn_arch;

/* Binds copies of the layers to a length, whatever lengths they had. A field that is 0 or NULL
 * takes its default, and global pooling sets its own stride. */
CKN_API const ckn_arch *ckn_arch_new(ckn_ctx *ctx, int length, int depth, const ckn_layer *layers);

/* Layers such as "patch=3,kernel=exp:0.6,pool=ckn:2,stride=2", first layer first, for signals of
 * this length. Keys left out are patch=1,kernel=linear,pool=dirac,stride=1. */
CKN_API const ckn_arch *ckn_arch_parse(ckn_ctx *ctx, int length, int depth,
                                       const char *const *layers);
/* 0 for NULL. */
CKN_API int ckn_arch_depth(const ckn_arch *arch);
CKN_API int ckn_arch_length(const ckn_arch *arch);
/* All zeros when there is no such layer. */
CKN_API ckn_layer ckn_arch_layer(const ckn_arch *arch, int index);
/* The layer as ckn_arch_parse reads it, with every key. */
CKN_API const char *ckn_layer_text(ckn_ctx *ctx, ckn_layer layer);
CKN_API const ckn_op *ckn_layer_pool(ckn_ctx *ctx, ckn_layer layer);

/* Psi(x) = A_L M_L P_L ... A_1 M_1 P_1 x, from the explicit operators. */
CKN_API ckn_signals ckn_feature_map(ckn_ctx *ctx, const ckn_arch *arch, ckn_signals x);
/* Every signal over the alphabet, in the order of a counter whose last position runs fastest. */
CKN_API ckn_signals ckn_signals_enumerate(ckn_ctx *ctx, int length, ckn_mat alphabet);

typedef enum {
    CKN_GRAM_KERNEL,
    CKN_GRAM_TANGENT /* the neural tangent kernel; every layer's kernel must be relu */
} ckn_gram_kind;

/* K(x_i, y_j), by the banded recursion. A NULL y stands for x and halves the work. The result does
 * not depend on the number of threads. Fails where it is past the range of float64, and sends a
 * note where negative taps cancel most of its digits. */
CKN_API ckn_mat ckn_gram(ckn_ctx *ctx, const ckn_arch *arch, ckn_gram_kind kind, ckn_signals x,
                         const ckn_signals *y);

/* The instruction set that ckn_gram uses on this processor. */
CKN_API const char *ckn_instruction_set(void);

#endif
