#define LANES 8
#include "kernel/band/engine.h"

const ckn_band_engine ckn_band_avx512 = {"AVX-512", LANES, start, stage};
