/* The texture unit of a GPU, to the bit. docs/hardware.md gives the measurements behind it. */
#pragma once

#include "core/sampler/formats.h"

/* Something that has one value along u and one along v. */
typedef struct {
    Floats u, v;
} Uv;

typedef enum { POINT, BILINEAR } TapKind;

/* Where a tap falls along one axis, in 256ths of a texel. The texel is place >> 8; for a bilinear
 * tap that is the first of two, and place & 255 is the weight of the second.
 *
 * The GPU cuts the coordinate to 21 fractional bits (22 in the largest textures) and multiplies
 * by the size exactly. The product is taken in two parts, because it has more than 32 bits. */
INLINE Ints hardware_place(const Texture *texture, Floats coordinate, int size, TapKind kind)
{
    int extra = MAX(texture->width, texture->height) > 8192 ? 14 : 13;
    Ints fixed = floor_to_ints(coordinate * (float)(256 << extra));
    Ints high = (fixed >> extra) * size, low = (fixed & ((1 << extra) - 1)) * size;
    if (kind == POINT)
        return high + (low >> extra);
    return high + ((low + (1 << (extra - 1))) >> extra) - 128;
}

/* Two values from 0 to 256 in one lane: a texel's, and that of the one to its right. */
INLINE Ints side_by_side(Ints left, Ints right)
{
    return left | right << 16;
}

/* The bilinear blend of four comparisons, in 256ths. `upper` and `lower` hold 1 or 0, side by side.
 *
 * The GPU rounds the product of the two 8-bit fractions once and derives the other three weights
 * from it, so that they always sum to 256. */
INLINE Ints hardware_blend(Ints place_u, Ints place_v, Ints upper, Ints lower)
{
    Ints a = place_u & 255, b = place_v & 255, ab = (dot_halves(a, b) + 128) >> 8;
    Ints lower_weights = side_by_side(b - ab, ab);
    Ints upper_weights = side_by_side(256 - a, a) - lower_weights;
    return dot_halves(upper, upper_weights) + dot_halves(lower, lower_weights);
}

INLINE Ints passes_side_by_side(Floats key, Floats left, Floats right)
{
    return ((key <= left) & 1) | ((key <= right) & 1 << 16);
}

/* The texel that a tap reads, or the first of its four. */
INLINE Ints first_texel(const Texture *texture, Ints place_u, Ints place_v)
{
    return (place_v >> 8) * texture->pitch + (place_u >> 8);
}

INLINE Floats bilinear_inside(const Texture *texture, Indices *firsts, Ints place_u, Ints place_v,
                              Floats key)
{
    Vec4s upper = LOAD_ROWS(texture->texels, firsts->at, 1);
    forget_indices(firsts);
    Vec4s lower = LOAD_ROWS(texture->texels + texture->pitch, firsts->at, 1);
    return to_floats(hardware_blend(place_u, place_v, passes_side_by_side(key, upper.x, upper.y),
                                    passes_side_by_side(key, lower.x, lower.y)));
}

/* A tap whose texels all lie inside the texture, in 256ths. */
INLINE Floats hardware_tap_inside(const Texture *texture, Ints place_u, Ints place_v, Floats key,
                                  TapKind kind)
{
    Ints first = first_texel(texture, place_u, place_v);
    if (kind == POINT)
        return where(key <= gather(texture->texels, first), splat(256));
    Indices firsts;
    to_indices(&firsts, first);
    return bilinear_inside(texture, &firsts, place_u, place_v, key);
}

/* Where a lookup lies. Its taps are offsets from there, in texels. */
typedef struct {
    Uv uv;
    Ints corner_x, corner_y; /* the nearest corner between texels */
    Uv phase;                /* from that corner, in texels: -½ to ½ */
} Site;

/* For coordinates inside the texture, with the arithmetic of a shader. */
INLINE Site site_inside(const Texture *texture, Uv uv)
{
    Floats x = uv.u * (float)texture->width, y = uv.v * (float)texture->height;
    Ints corner_x = floor_to_ints(x + 0.5f), corner_y = floor_to_ints(y + 0.5f);
    return (Site){uv, corner_x, corner_y, {x - to_floats(corner_x), y - to_floats(corner_y)}};
}

/* The coordinate that a shader would hand to the sampler. */
INLINE Floats offset_coordinate(Floats coordinate, Floats offset, int size)
{
    return coordinate + offset * (1 / (float)size);
}

/* hardware_place() of such a coordinate inside the texture, counted from texel `first`. */
INLINE Ints place_inside(const Texture *texture, Floats coordinate, Floats offset, int size,
                         Ints first, TapKind kind)
{
    if (!texture->scales_exactly)
        return hardware_place(texture, offset_coordinate(coordinate, offset, size), size, kind) -
               first * 256;
    Floats origin = to_floats(first * 256) + (kind == POINT ? 0 : 127.5f);
    return to_ints((coordinate * (float)(256 * size) + offset * 256) - origin);
}

/* These two take any coordinate, wrap and sampler model. The tap's result is in 256ths. */
Site simd(site_anywhere)(const Texture *texture, Uv uv);
Floats simd(tap_anywhere)(const Texture *texture, Site site, Uv offset, Floats key, TapKind kind);

/* A lookup without comparison, on the texels' own scale. */
Floats simd(texel_anywhere)(const Texture *texture, Site site, Uv offset, TapKind kind);

/* The texel at whole coordinates, wrapped. */
Floats simd(fetch)(const Texture *texture, Ints x, Ints y);

/* The first of the texels that a tap reads, and the share of the next ones along u and v. */
typedef struct {
    Ints x, y;
    Uv share;
    Ints face; /* of a cube */
} Footprint;

INLINE Floats blend_four(const Floats values[4], Uv share)
{
    return mix(mix(values[0], values[1], share.u), mix(values[2], values[3], share.u), share.v);
}

Footprint simd(footprint)(const Texture *texture, const Site *site, Uv offset, TapKind kind);

/* The texels that a tap reads, 1 or 4, and the weight of each in 256ths. */
Footprint simd(read_footprint)(const Texture *texture, Site site, Uv offset, TapKind kind,
                               Floats texels[4], Floats weights[4]);

/* Fills the texture, or all faces of a cube, from a grey image. */
void simd(upload)(const Texture *texture, const gn_image *depths);
