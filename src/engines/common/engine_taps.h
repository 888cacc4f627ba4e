/* What engines' filters share: taps that are given as directions, other measures of depth, and a
 * hash for noise. */
#pragma once

#include "filters/common/disk_taps.h"

/* The unit vector from a point light to a lookup on its cube. */
INLINE Vec3s lookup_direction(const Lookup *at)
{
    const float(*axes)[3] = cube_axes[at->texture.face];
    return unit3(add3(splat3(axes[2]), add3(scale3(splat3(axes[0]), 2 * at->site.uv.u - 1),
                                            scale3(splat3(axes[1]), 2 * at->site.uv.v - 1))));
}

/* No tap goes farther than its filter says. */
INLINE Uv within_reach(const Lookup *at, Uv offset)
{
    float most = at->setup->reach - 1;
    return (Uv){clamp(offset.u, -most, most), clamp(offset.v, -most, most)};
}

/* The offset of a tap in that direction, in the plane of the lookup's face. */
INLINE Uv offset_toward(const Lookup *at, Vec3s direction)
{
    const float(*axes)[3] = cube_axes[at->texture.face];
    Floats half = 0.5f / maximum(dot3(direction, splat3(axes[2])), splat(0.05f));
    float size = (float)at->texture.width;
    return within_reach(
        at, (Uv){(dot3(direction, splat3(axes[0])) * half + 0.5f - at->site.uv.u) * size,
                 (dot3(direction, splat3(axes[1])) * half + 0.5f - at->site.uv.v) * size});
}

/* From z / w - 1 to the distance along a lamp's axis. */
INLINE Floats axial_distance(Floats depth, float near, float far)
{
    return near * far / (near - depth * (far - near));
}

/* The same to the distance from the lamp. `half_width` is its map's at distance 1. */
INLINE Floats radial_distance(const MapPoints *points, float half_width, float near, float far)
{
    Floats x = (2 * points->u - 1) * half_width, y = (2 * points->v - 1) * half_width;
    return axial_distance(points->depth, near, far) * square_root(1 + x * x + y * y);
}

INLINE Floats smooth_step(float from, float to, Floats x)
{
    Floats t = clamp((x - from) / (to - from + FLT_MIN), 0, 1);
    return t * t * (3 - 2 * t);
}

/* A hash magnifies a sine's error 40,000 times, so this one is taken in doubles. */
INLINE Floats exact_sine(Floats radians)
{
    typedef double WideLanes __attribute__((vector_size(8 * LANES)));
    WideLanes turns = __builtin_convertvector(radians, WideLanes) * (1 / PI);
    Ints half_turns = round_to_ints(clamp(__builtin_convertvector(turns, Floats), -1e9f, 1e9f));
    WideLanes x = (turns - __builtin_convertvector(half_turns, WideLanes)) * PI, series = x * 0 + 1;
    for (int k = 14; k >= 2; k -= 2)
        series = 1 - x * x * (1.0 / (k * (k + 1))) * series;
    return (Floats)((Bits) __builtin_convertvector(x * series, Floats) ^ (Bits)half_turns << 31);
}

INLINE Floats hash_angle(Uv seed)
{
    return seed.u * 12.9898f + seed.v * 78.233f;
}

/* From 0 to 1. */
INLINE Floats sine_hash(Floats angle)
{
    return fraction(exact_sine(angle) * 43758.5453f);
}

/* gl_FragCoord of vector n in the block that starts at (x, y). */
INLINE Uv fragment_coordinate(const FilterSetup *setup, int x, int y, int n)
{
    return noise_pixel(setup, (Turning){.noise_origin = ORIGIN_BOTTOM, .noise_at_centers = true}, x,
                       y, n);
}

/* The mean of the depths that a search found before a receiver. */
typedef struct {
    Floats sum, count;
} Blockers;

INLINE void note_blocker(const Lookup *at, Blockers *blockers, Uv offset, Floats depth, Ints blocks)
{
    observe_read(at, offset, depth, blocks);
    if (observer_of(at))
        at->batch->quantities->of[Q_TAPS] += 1;
    blockers->sum += where(blocks, depth);
    blockers->count += where(blocks, splat(1));
}

INLINE Floats mean_blocker(Blockers blockers)
{
    return blockers.sum / maximum(blockers.count, splat(1));
}
