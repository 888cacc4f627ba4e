/* What one lookup did, noted down by the real filter code. Only the scalar kernels record, so the
 * others pay nothing for it. */
#pragma once

#include "scene/scene.h"

typedef struct {
    float offset[2]; /* in texels from the lookup */
    float u, v, ref;
    float weight; /* as the filter gave it: the result is the weighted mean */
    float value;
    int texel_count; /* 1 or 4: upper left, upper right, lower left, lower right */
    int face, x, y;  /* of the first, before it is wrapped */
    float shares[4]; /* in 256ths */
    bool passes[4];
} RecordedTap;

/* One depth that a blocker search read. */
typedef struct {
    float offset[2], depth;
    bool blocks;
} RecordedRead;

enum {
    MAX_RECORDED_TAPS = (MAX_WEIGHTS + 1) * (MAX_WEIGHTS + 1),
    MAX_RECORDED_READS = 12 * MAX_TAPS
};

typedef struct {
    int vector; /* the one of its block to record */

    bool wanted, inside; /* the lookup belongs to this map; it lies within it */
    float u, v, ref, slope[2];
    float slope_bias;
    float result;

    RecordedTap taps[MAX_RECORDED_TAPS];
    RecordedRead reads[MAX_RECORDED_READS];
    int tap_count, read_count;
    float search_radius, blocker_depth, radius; /* of PCSS */
    float blended[4];                           /* the moments, or the depth of lerp-depth */
} Recording;
