/* One light's shadow for one frame: its map's projection, its bias and its filter. */
#pragma once

#include "core/raster/kept.h"
#include "core/scene/casters.h"
#include "core/shadow/filter.h"
#include "core/shadow/fit.h"

#include <stdatomic.h>

/* From the stage to a lookup: u = x / w and v = y / w, but ref = depth_offset + z / w. A lamp's
 * depth is a constant less a term in 1 / w, and keeping them apart keeps the precision. */
typedef struct {
    FloatMatrix matrix;
    float depth_offset;
    bool perspective;
    bool is_endless;     /* a receiver outside the map is looked up too */
    float normal_offset; /* the normal bias on the stage, for w = 1 */
    float squash;        /* 1 - (a texel's height / its width)², for a flattened map */
    float across[3];     /* the unit vector along u */
    float constant_bias, slope_bias, most_slope_bias;

    FloatMatrix planes; /* from a plane on the stage to one in (texel x, texel y, ref) */
} Projection;

/* Depths in the camera's view between which something fades out; infinite if it never does. */
typedef struct {
    float start, end;
} Blend;

struct ShadowMap {
    FilterSetup filter;
    const MapLayout *layout;
    int left, top; /* its first texel in a captured or shown map */
    Blend blend;   /* into the next cascade */
    Bias bias;     /* the given terms, or the automatic ones */
    RasterView view;
    Projection projection;
    Texture texture;
    RasterPass pass;
    /* Tiles are drawn, and prefiltered, when a lookup first needs them: a TileState for each. */
    atomic_uchar *tiles, *prefiltered;
    float *nearest; /* NULL, or a lower bound on the depths in each drawn cell, from the light */
};

typedef enum { TILE_MISSING, TILE_CLAIMED, TILE_DRAWN } TileState;

/* The light as the filters without a map see it. */
typedef struct {
    bool is_sun;
    float place[3]; /* a lamp's position, or the unit vector toward a sun */
    float size;     /* a lamp's radius, or the tangent of a sun's */
} Emitter;

/* A few steps of a float, as a share of its value. */
#define FLOAT_ROUNDING 4e-7

/* How far off its surface a ray starts. */
typedef struct {
    float per_distance, least;
} SurfaceLift;

/* A pixel's position lies on the snapped triangle, up to 1/256 of a pixel off the true one, and is
 * rounded to floats. `more` is added to the least. */
SurfaceLift surface_lift(const Stage *stage, double more);

/* Counts the rays from one point that reach origin + `length` · direction. */
typedef struct {
    int (*count_clear)(void *scene, const float origin[3], const float *const directions[3],
                       int count, float length);
    void *scene;
} Tracer;

/* What the shadows of a frame share. */
struct ShadowContext {
    Arena *arena;
    const Stage *stage;
    int threads, isa;
    bool shortcuts;
    Observer *observer;
    Tracer tracer;
    const Casters *casters;
    bool shows_layers; /* so even a filter without a map needs to know its cascades */
    KeptPasses *kept;  /* may be NULL */
};

struct Shadow {
    bool automatic_bias, reads_normals;
    float strength, world_normal;
    ShadowMap *maps; /* a filter without a map uses the first one's `filter` alone */
    int map_count;
    bool is_cube;
    float camera_axis[3];
    Blend fade;
    Emitter emitter;
    float
        terminator; /* a face counts as turned away while the light is at most this high over it */
};

/* Sets up all but the maps' textures and passes. False if there is no memory. */
bool shadow_aim(Shadow *shadow, const Light *light, const ShadowContext *context);

/* The part of that which an engine calls, with the light in gnomon's terms and its own plans. The
 * light must last as long as the shadow. */
bool shadow_follow_plans(Shadow *shadow, const Light *light, const MapPlan *plans, int count,
                         const ShadowContext *context);

/* The share of the light that a full shadow removes. */
double shadow_strength(const ShadowSettings *settings);

/* For a map that comes with no scene. */
DepthModel depth_model_of_settings(const Light *light, int size);
