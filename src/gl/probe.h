/* Measures a driver's comparison sampler. */
#pragma once

#include "gl/driver.h"

/* The bits of its bilinear weights: 8 on a GPU, and 0 where they are exact, as on llvmpipe. */
bool measure_weight_bits(Gl *gl, int *bits, gn_error *error);
