/* The filter table. A row's code is the Filter called ID_filter in shadow/filters/. */
#pragma once

/* X(ID, name, description) */
#define EACH_FILTER(X) \
    X(hard, "hard", "one comparison with the nearest texel") \
    X(bilinear, "bilinear", "four comparisons, blended by the sampler") \
    X(lerp_depth, "lerp-depth", "four depths blended, then one comparison: still hard") \
    X(box3, "box3", "the mean of 3 x 3 comparisons") \
    X(box5, "box5", "the mean of 5 x 5 comparisons") \
    X(box7, "box7", "the mean of 7 x 7 comparisons") \
    X(four_tap, "four-tap", "four bilinear taps, half a texel toward each corner") \
    X(tent3, "tent3", "a triangle 3 texels wide: 16 texels in 4 taps") \
    X(tent5, "tent5", "a triangle 5 texels wide: 36 texels in 9 taps") \
    X(tent7, "tent7", "a triangle 7 texels wide: 64 texels in 16 taps") \
    X(gauss3, "gauss3", "lookups weighted 1 2 1: 16 texels in 4 taps") \
    X(gauss5, "gauss5", "lookups weighted 1 3 4 3 1: 36 texels in 9 taps") \
    X(gauss7, "gauss7", "lookups weighted 1 5 12 16 12 5 1: 64 texels in 16 taps") \
    X(disk, "disk", "bilinear taps on a disk") \
    X(poisson, "poisson", "the disk, with well-spread random points") \
    X(pcss, "pcss", "a disk as wide as the penumbra of the light's real size") \
    X(vsm, "vsm", "a blurred map of depth's mean and variance") \
    X(evsm, "evsm", "the same for two exponentials of depth") \
    X(msm, "msm", "a blurred map of four moments") \
    X(sdf, "sdf", "no map: a march through the casters' distance field") \
    X(reference, "reference", "no map: rays to the light's disk, the ground truth")

#define FILTER_ID(id, name, help) FILTER_##id,
/* A user's shader has no row in the table. */
typedef enum { EACH_FILTER(FILTER_ID) FILTER_COUNT, FILTER_shader = FILTER_COUNT } FilterId;

extern const char *const filter_names[FILTER_COUNT + 1];

/* The same, and then "shader". */
extern const char *const filter_choices[FILTER_COUNT + 2];
