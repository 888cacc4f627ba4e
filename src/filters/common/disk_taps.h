/* Taps on a disk, rotated by a different angle at each pixel. */
#pragma once

#include "core/base/lanes_maths.h"
#include "core/shadow/taps.h"
#include "filters/common/pattern.h"

/* Jimenez's interleaved gradient noise, from 0 to 1: neighbouring pixels get values far apart. */
INLINE Floats gradient_noise(Uv pixel)
{
    return fraction(52.9829189f * fraction(0.06711056f * pixel.u + 0.00583715f * pixel.v));
}

/* Of vector n in the block that starts at (x, y). */
INLINE Uv noise_pixel(const FilterSetup *setup, Turning turning, int x, int y, int n)
{
    Ints row = patch_y() + (y + vector_y(n));
    float centre = turning.noise_at_centers ? 0.5f : 0;
    bool counts_up = turning.noise_origin == ORIGIN_BOTTOM && setup->image_height;
    return (Uv){to_floats(patch_x() + (x + vector_x(n))) + centre,
                to_floats(counts_up ? setup->image_height - 1 - row : row) + centre};
}

INLINE Uv turned_axis(Floats turns)
{
    return (Uv){cos_turns(turns), sin_turns(turns)};
}

/* Where the pattern's x axis points. */
INLINE Uv pattern_axis(const Lookup *at, const Disk *disk)
{
    const Lookups *block = at->batch->lookups;
    if (disk->turning.noise == NOISE_NONE || block->x < 0)
        return offset(1, 0);
    Uv axis = turned_axis(
        gradient_noise(noise_pixel(at->setup, disk->turning, block->x, block->y, at->vector)));
    return (Uv){axis.u, disk->turning.rotation == ROTATION_U_TO_V ? axis.v : -axis.v};
}

INLINE Uv scaled(Uv axis, Floats radius)
{
    return (Uv){axis.u * radius, axis.v * radius};
}

/* Point k, where `axis` is as long as the disk's radius. */
INLINE Uv disk_offset(const Disk *disk, int k, Uv axis)
{
    return (Uv){axis.u * disk->x[k] - axis.v * disk->y[k],
                axis.v * disk->x[k] + axis.u * disk->y[k]};
}

INLINE void add_disk(Lookup *at, const Disk *disk, Uv axis)
{
    int k = 0;
    for (; at->route == ROUTE_INSIDE && k + TAPS_AT_ONCE <= disk->count; k += TAPS_AT_ONCE) {
        Uv offsets[TAPS_AT_ONCE];
        for (int i = 0; i < TAPS_AT_ONCE; i++)
            offsets[i] = disk_offset(disk, k + i, axis);
        add_taps(at, offsets);
    }
    for (int count = disk->count; k < count; k++)
        add_tap(at, disk_offset(disk, k, axis), 1);
}
