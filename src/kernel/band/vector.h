/* The vector type and the few operations that C's vector extension lacks. The including file sets
 * LANES; its compiler flags choose the instructions. */
#ifndef CKN_KERNEL_BAND_VECTOR_H
#define CKN_KERNEL_BAND_VECTOR_H

#include <math.h>
#include <stdint.h>

#ifndef LANES
#define LANES 2
#endif

typedef double vec __attribute__((vector_size(8 * LANES)));
typedef uint64_t bits __attribute__((vector_size(8 * LANES)));

#define INLINE static inline __attribute__((always_inline))

INLINE vec splat(double value)
{
    return value - (vec){0};
}

/* yes where the mask is set, and no elsewhere */
INLINE vec choose(bits mask, vec yes, vec no)
{
    return (vec)((mask & (bits)yes) | (~mask & (bits)no));
}

#if LANES == 8 && defined(__AVX512F__)
#define INTRINSIC(name) _mm512_##name##_pd
#elif LANES == 4 && defined(__AVX2__)
#define INTRINSIC(name) _mm256_##name##_pd
#elif LANES == 2 && defined(__SSE2__)
#define INTRINSIC(name) _mm_##name##_pd
#endif

#ifdef INTRINSIC
#include <immintrin.h>
#define lesser INTRINSIC(min)
#define greater INTRINSIC(max)
#define root INTRINSIC(sqrt)
#else
INLINE vec lesser(vec a, vec b)
{
    return choose((bits)(a < b), a, b);
}

INLINE vec greater(vec a, vec b)
{
    return choose((bits)(a > b), a, b);
}

INLINE vec root(vec a)
{
    for (int lane = 0; lane < LANES; lane++)
        a[lane] = sqrt(a[lane]);
    return a;
}
#endif

INLINE vec magnitude(vec a)
{
    return (vec)((bits)a & (UINT64_MAX >> 1));
}

#endif
