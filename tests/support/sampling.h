/* Depth maps and lookups for tests of the sampler and the filters. */
#pragma once

#include "testing.h"

gn_image random_map(int width, int height);

/* u and v are from -margin to 1 + margin, one in four on a multiple of half a texel. */
gn_lookup *random_lookups(const gn_image *map, int count, double margin);

/* gn_sample() under the settings. Every instruction set, with and without shortcuts, must agree. */
const float *sample(const char *settings, const gn_image *map, const gn_lookup *lookups, int count);
