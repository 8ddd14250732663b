/* The floor under the exp kernel's cost. This file is compiled for the machine that runs it. */
#if defined(__AVX512F__)
#define LANES 8
#elif defined(__AVX2__)
#define LANES 4
#endif
#include "kernel/band/functions.h"

#include "bench.h"

#include <omp.h>

double time_exponentials(double count)
{
    enum { ROW = 256 };
    const int rows = (int)(count / (ROW * LANES));
    const double start = omp_get_wtime();
#pragma omp parallel
    {
        vec in[ROW];
        vec out[ROW];
        for (int i = 0; i < ROW; i++)
            in[i] = splat(-0.03 * i);
#pragma omp for
        for (int r = 0; r < rows; r++) {
            for (int i = 0; i < ROW; i++)
                out[i] = power_of_two(in[i]);
            __asm__ volatile(""
                             :
                             : "r"(in), "r"(out)
                             : "memory"); /* keeps the work from being hoisted */
        }
    }
    return omp_get_wtime() - start;
}
