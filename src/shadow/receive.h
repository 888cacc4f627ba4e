/* The visibility of a light from a block of points on surfaces. */
#pragma once

#include "base/lanes3.h"
#include "shadow/settle.h"

/* Arrays that may be the same throughout a block come with a mask for their index: VARYING, or
 * UNIFORM where only the first vector is filled. */
enum { UNIFORM = 0, VARYING = -1 };

/* Pixel (x, y) of a block is lane number BLOCK_LANE(x, y), counted through its vectors. */
#define BLOCK_LANE(x, y) \
    (((x) & -STRIP_WIDTH) * BLOCK + (y)*STRIP_WIDTH + ((x) & (STRIP_WIDTH - 1)))

struct Receivers {
    const Vec3s *positions;
    const Vec3s *faces; /* the triangles' unit normals, on the side that is seen */
    int face_mask;
    const Ints *wanted;
    int wanted_mask;
    const Floats *lifts; /* NULL, or how far to move each point along its face's normal */
    bool settle;         /* false if that has been tried, or costs as much as the filter */
    int x, y;            /* the first pixel, in the image */
    int sample;
};

/* Lanes that were not wanted hold anything from 0 to 1. */
struct Visibility {
    Floats at[BLOCK_VECTORS];
    int mask;
};

INLINE void set_uniform(Visibility *visibility, bool lit)
{
    visibility->at[0] = splat(lit);
    visibility->mask = UNIFORM;
}

INLINE Floats view_depth(const Shadow *shadow, Vec3s position)
{
    return dot3(position, splat3(shadow->camera_axis));
}

/* From 0 at the start of a blend to 1 at its end. */
INLINE Floats past(Blend blend, Floats depth)
{
    return blend.end < INFINITY
               ? clamp((depth - blend.start) / (blend.end - blend.start + FLT_MIN), 0, 1)
               : splat(0);
}

/* The number of the face or cascade; a fraction where two blend. */
Floats simd(layer_at)(const Shadow *shadow, Vec3s position);

void simd(receive_from_map)(const ShadowMap *map, const Receivers *receivers, Tile *scratch,
                            Visibility *visibility);
void simd(receive_shadow)(const Shadow *shadow, const Receivers *receivers, Tile *scratch,
                          Visibility *visibility);

/* A block that shows one triangle lies between its four corners: top left, top right, bottom
 * left and bottom right, in turn through the lanes. */
enum { OUTLINE_VECTORS = (4 + LANES - 1) / LANES };
typedef struct {
    Vec3s corners[OUTLINE_VECTORS], face;
    float error; /* how far rounding can move a pixel's position */
} Outline;

/* Settles such a block from its corners alone, if it can. */
Verdict simd(settle_outline)(const Shadow *shadow, const Outline *outline, Tile *scratch);
Verdict simd(settle_on_map)(const ShadowMap *map, const Outline *outline, Tile *scratch);

/* For a map with a link. A question is wanted where `lookups` has a u; `places` has them all, and
 * `w` their distances along a lamp's axis. */
void simd(ask_shader)(const ShadowMap *map, const Receivers *receivers, const Lookups *lookups,
                      const Lookups *places, const Floats *w);
void simd(read_answers)(const ShaderLink *link, const Receivers *receivers, const Lookups *lookups,
                        Visibility *visibility);
