/* Runs a block of lookups through a filter, each vector by the fastest route that is exact. */
#pragma once

#include "raster/raster.h"
#include "sampler/window.h"
#include "shadow/filter.h"

enum { BLOCK = 16, BLOCK_PIXELS = BLOCK * BLOCK, BLOCK_VECTORS = BLOCK_PIXELS / LANES };

/* Where vector n of a block starts in it. */
INLINE int vector_x(int n)
{
    return (int)((unsigned)n / (BLOCK / PATCH_HEIGHT)) * STRIP_WIDTH;
}

INLINE int vector_y(int n)
{
    return (int)((unsigned)n % (BLOCK / PATCH_HEIGHT)) * PATCH_HEIGHT;
}

/* A lane whose u is NaN needs no lookup, and comes out as 1, or as 0 for a probe. */
typedef struct {
    Floats u[BLOCK_VECTORS], v[BLOCK_VECTORS], ref[BLOCK_VECTORS];
    Uv slopes[BLOCK_VECTORS]; /* with a tilt: the receiver's change in depth for one texel */
    int count;                /* of vectors */
    int x, y;                 /* the block's first pixel; negative where there are no pixels */
    Reach reach;
    bool inside; /* they are known to lie farther than read_reach() from every edge */
} Lookups;

/* The ways to a texel. They differ in speed alone. */
typedef enum {
    ROUTE_ANYWHERE,     /* through the full sampler */
    ROUTE_INSIDE,       /* no wrapping */
    ROUTE_WINDOW_4 = 4, /* bits of a window of this size */
    ROUTE_WINDOW_6 = 6,
    ROUTE_WINDOW_8 = 8
} Route;

/* Those vectors of a block that take one route. */
struct Batch {
    const FilterSetup *setup;
    const Texture *texture;
    const Lookups *lookups;
    const Floats *keys;
    const Window *windows;
    Route route;
    int count;
    uint8_t vectors[BLOCK_VECTORS + 1];
    Floats *results, *probes;
};

INLINE Recording *recording_for(const FilterSetup *setup, int vector)
{
    return LANES == 1 && setup->recording && setup->recording->vector == vector ? setup->recording
                                                                                : NULL;
}

/* How many texels from a lookup filter_lookups() may read, whether or not they count. */
INLINE float read_reach(Reach reach)
{
    return MAX(MAX(reach.taps, reach.search), 4) + 4;
}

const Filter *simd(filter_for)(const ShadowSettings *settings);

/* May overwrite the lanes that need no lookup. */
void simd(filter_lookups)(const FilterSetup *setup, const Texture *texture, Lookups *lookups,
                          Floats *results);
