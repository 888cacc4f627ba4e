/* Castaño's weights for bilinear lookups one texel apart. */
#pragma once

static const float gauss3_kernel[] = {1, 2, 1}, gauss5_kernel[] = {1, 3, 4, 3, 1},
                   gauss7_kernel[] = {1, 5, 12, 16, 12, 5, 1};

/* By n such lookups, along one axis, counted evenly to both sides of the nearest corner. */
static inline int texels_covered(int n)
{
    return n % 2 ? n + 1 : n + 2;
}
