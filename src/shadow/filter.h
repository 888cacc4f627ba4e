/* What a filter is. */
#pragma once

#include "sampler/texture.h"
#include "shadow/recording.h"

typedef struct Filter Filter;
typedef struct Batch Batch;
typedef struct Shadow Shadow;
typedef struct ShadowContext ShadowContext;
typedef struct Receivers Receivers;
typedef struct Visibility Visibility;

/* Whether each tap's reference follows the receiver's plane. Automatic bias follows it only toward
 * the light: past a wall's foot the plane runs on below the floor, which would then shade it. */
typedef enum { NO_TILT, TILT, TILT_TOWARD_LIGHT } Tilt;

/* What a filter gives in place of the visibility. */
typedef enum { NO_PROBE, PROBE_TAPS, PROBE_PENUMBRA, PROBE_BLOCKERS, PROBE_COUNT } Probe;

/* What a map's stored depths mean. */
typedef struct {
    float spread; /* a penumbra's radius in texels, for each unit of stored depth to its blocker */
    float beyond_one; /* a lamp's stored depth at infinity, less 1; 0 for a sun */
} DepthModel;

/* In texels along u or v, from a lookup to the centre of a texel. */
typedef struct {
    float taps;     /* the farthest that counts in a comparison */
    float dark;     /* if all this near fail, and those of the taps, then the result is 0 */
    float search;   /* the farthest that a search reads */
    float blockers; /* and the farthest that it can take for a blocker */
} Reach;

/* Points in the unit disk. */
typedef struct {
    float x[MAX_TAPS], y[MAX_TAPS];
    int count;
    float innermost, outermost; /* distances from the centre */
} Disk;

/* A filter made ready for one map. */
typedef struct {
    const Filter *filter;
    const ShadowSettings *settings;
    float reach;     /* of the taps; where that varies, what the bias must cover */
    float narrowing; /* of the kernel, in a cascade coarser than the first; else 1 */
    Tilt tilt;
    DepthModel depths;
    Disk taps, search;
    float *moments; /* four for each texel, at the texture's pitch */
    Probe probe;
    bool shortcuts;
    Recording *recording; /* NULL, or with scalar kernels and no shortcuts, what takes notes */
} FilterSetup;

struct Filter {
    /* Sets the reach, and whatever else `run` needs. */
    void (*prepare)(FilterSetup *setup);
    /* Defined by DEFINE_RUN in taps.h. A user's shader has none. */
    void (*run)(const Batch *batch);

    /* The rest is optional. */
    bool takes_weights;
    /* For a reach that varies: its bound, given the deepest reference and the nearest stored depth.
     */
    Reach (*bound_reach)(const FilterSetup *setup, float deepest, float nearest);
    /* Fills the moments of the tile whose first texel is (x, y). */
    void (*prefilter)(const FilterSetup *setup, const Texture *texture, int x, int y);
    /* For a filter without a map, in place of `run`. The first returns false if there is no memory.
     */
    bool (*begin_tracing)(Shadow *shadow, const ShadowContext *context);
    void (*trace)(const Shadow *shadow, const Receivers *receivers, Visibility *visibility);
};

/* Makes room for the moments, if the filter has them. False if there is no memory. */
static inline bool take_moments(FilterSetup *setup, const Texture *texture, Arena *arena)
{
    if (setup->filter->prefilter)
        setup->moments = TAKE(arena, float, 4 * (size_t)texture->pitch * (size_t)texture->height);
    return setup->moments || !setup->filter->prefilter;
}
