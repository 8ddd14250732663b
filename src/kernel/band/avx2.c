#define LANES 4
#include "kernel/band/engine.h"

const ckn_band_engine ckn_band_avx2 = {"AVX2", LANES, start, stage};
