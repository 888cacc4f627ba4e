/* The filter table. A row's code is the Filter called ID_filter in shadow/filters/. */
#pragma once

/* X(ID, name, description) */
#define EACH_FILTER(X) \
    X(hard, "hard", "one comparison with the nearest texel") \
    X(bilinear, "bilinear", "four comparisons, blended by the sampler") \
    X(tent3, "tent3", "a triangle 3 texels wide: 16 texels in 4 taps") \
    X(tent5, "tent5", "a triangle 5 texels wide: 36 texels in 9 taps")

#define FILTER_ID(id, name, help) FILTER_##id,
typedef enum { EACH_FILTER(FILTER_ID) FILTER_COUNT } FilterId;

extern const char *const filter_names[FILTER_COUNT + 1];
