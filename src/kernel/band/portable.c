#define LANES 2
#include "kernel/band/engine.h"

const ckn_band_engine ckn_band_portable = {"portable", LANES, start, stage};
