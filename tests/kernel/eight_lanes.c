/* The source of the AVX-512 path, at its width, for processors that lack the instructions. */
#define LANES 8
#include "kernel/band/engine.h"

extern const ckn_band_engine eight_lanes;
const ckn_band_engine eight_lanes = {"eight portable lanes", LANES, start, stage};
