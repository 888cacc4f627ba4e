/* From points on a surface to the four texels around each. */
#pragma once

#include "base/lanes_maths.h"
#include "scene/material.h"

/* A row of a Mapping's transform. */
INLINE Floats map_point(const float row[3], Floats u, Floats v)
{
    return row[0] * u + row[1] * v + row[2];
}

/* Brings any coordinate, even a NaN, between 0 and 1. */
INLINE Floats fold(Floats coordinate, Wrap wrap)
{
    if (wrap == WRAP_EDGE)
        return clamp(coordinate, 0, 1);
    coordinate = clamp(coordinate, -0x1p24f, 0x1p24f);
    return wrap == WRAP_REPEAT ? fraction(coordinate)
                               : 1 - absolute(2 * fraction(coordinate * 0.5f) - 1);
}

/* Two neighbours along one axis, and the second's share. */
typedef struct {
    Ints first, second;
    Floats share;
} TexelPair;

/* `nearest` is a mask. At its edge a mirrored bitmap meets itself, just as a clamped one does. */
INLINE TexelPair pair_around(Floats folded, Ints size, Wrap wrap, Ints nearest)
{
    Floats place = folded * to_floats(size) - 0.5f;
    Ints first = floor_to_ints(place), second = first + 1;
    Floats share = place - to_floats(first);
    share = choose(nearest, where(share >= 0.5f, splat(1)), share);
    if (wrap == WRAP_REPEAT)
        return (TexelPair){first + (size & first >> 31), second & (second < size), share};
    return (TexelPair){first & ~(first >> 31), min_int(second, size - 1), share};
}

/* Texels have red in their lowest byte. */
typedef struct {
    Ints texels[4]; /* upper left, upper right, lower left, lower right */
    Floats across, down;
} TexelQuad;

/* From the level that begins at texel `start`. */
INLINE TexelQuad load_quad(const Bitmap *bitmap, Ints start, Ints width, TexelPair x, TexelPair y)
{
    const float *texels = (const float *)bitmap->texels;
    TexelQuad quad = {.across = x.share, .down = y.share};
    bool adjacent = all(x.second == x.first + 1);
    UNROLL
    for (int row = 0; row < 2; row++) {
        Ints row_start = start + (row ? y.second : y.first) * width;
        Indices left;
        to_indices(&left, row_start + x.first);
        Vec4s run = LOAD_ROWS(texels, left.at, 1);
        quad.texels[2 * row] = (Ints)run.x;
        quad.texels[2 * row + 1] = (Ints)(adjacent ? run.y : gather(texels, row_start + x.second));
    }
    return quad;
}

/* From 0 to 255. */
INLINE Floats texel_alpha(Ints texels)
{
    return to_floats((Ints)((Bits)texels >> 24));
}
