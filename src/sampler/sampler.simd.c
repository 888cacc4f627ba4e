/* The sampler in full: wraps, and the ideal model beside the hardware's. */
#include "sampler/sampler.h"

/* Brings a coordinate within ±limit without changing what it reads. */
static Floats bring_near(Wrap wrap, Floats coordinate, float limit)
{
    if (wrap == WRAP_EDGE || wrap == WRAP_BORDER)
        return clamp(coordinate, -limit, limit);
    coordinate = clamp(coordinate, -0x1p25f, 0x1p25f);
    return coordinate - 2 * to_floats(to_ints(coordinate / 2));
}

static Ints modulo(Ints index, int period)
{
    Ints rest = index % period;
    return rest + ((rest < 0) & period);
}

static Ints wrap_index(Wrap wrap, Ints index, int size)
{
    if (wrap == WRAP_REPEAT)
        return modulo(index, size);
    if (wrap == WRAP_MIRROR) {
        Ints rest = modulo(index, 2 * size);
        return min_int(rest, 2 * size - 1 - rest);
    }
    return clamp_int(index, 0, size - 1);
}

/* Each index is wrapped by itself. The border's depth is 1. */
Floats SIMD(fetch)(const Texture *texture, Ints x, Ints y)
{
    Ints column = wrap_index(texture->wrap, x, texture->width);
    Ints row = wrap_index(texture->wrap, y, texture->height);
    Floats texel = gather(texture->texels, row * texture->pitch + column);
    if (texture->wrap != WRAP_BORDER)
        return texel;
    return choose((column == x) & (row == y), texel, splat(texture->sign * texture->full_code));
}

Footprint SIMD(footprint)(const Texture *texture, const Site *site, Uv offset, TapKind kind)
{
    if (texture->model == SAMPLER_IDEAL) {
        /* The textbook: texel centres lie at k + ½, and the shares are the exact fractions. */
        float to_centres = kind == POINT ? 0 : 0.5f;
        Floats across = site->phase.u + (offset.u - to_centres),
               down = site->phase.v + (offset.v - to_centres);
        Ints x = floor_to_ints(across), y = floor_to_ints(down);
        return (Footprint){
            site->corner_x + x, site->corner_y + y, {across - to_floats(x), down - to_floats(y)}};
    }
    Floats u =
        bring_near(texture->wrap, offset_coordinate(site->uv.u, offset.u, texture->width), 4);
    Floats v =
        bring_near(texture->wrap, offset_coordinate(site->uv.v, offset.v, texture->height), 4);
    Ints x = hardware_place(texture, u, texture->width, kind),
         y = hardware_place(texture, v, texture->height, kind);
    return (Footprint){x >> 8, y >> 8, {to_floats(x & 255) / 256, to_floats(y & 255) / 256}};
}

/* Top left, top right, bottom left, bottom right. */
static void fetch_four(const Texture *texture, const Footprint *at, Floats texels[4])
{
    for (int i = 0; i < 4; i++)
        texels[i] = SIMD(fetch)(texture, at->x + i % 2, at->y + i / 2);
}

Floats SIMD(tap_anywhere)(const Texture *texture, Site site, Uv offset, Floats key, TapKind kind)
{
    Footprint at = SIMD(footprint)(texture, &site, offset, kind);
    if (kind == POINT)
        return where(key <= SIMD(fetch)(texture, at.x, at.y), splat(256));
    Floats four[4];
    fetch_four(texture, &at, four);
    if (texture->model == SAMPLER_HARDWARE)
        return to_floats(hardware_blend(to_ints(at.share.u * 256), to_ints(at.share.v * 256),
                                        passes_side_by_side(key, four[0], four[1]),
                                        passes_side_by_side(key, four[2], four[3])));
    for (int i = 0; i < 4; i++)
        four[i] = where(key <= four[i], splat(256));
    return blend_four(four, at.share);
}

Floats SIMD(texel_anywhere)(const Texture *texture, Site site, Uv offset, TapKind kind)
{
    Footprint at = SIMD(footprint)(texture, &site, offset, kind);
    if (kind == POINT)
        return SIMD(fetch)(texture, at.x, at.y);
    Floats four[4];
    fetch_four(texture, &at, four);
    return blend_four(four, at.share);
}

Site SIMD(site_anywhere)(const Texture *texture, Uv uv)
{
    const float beyond_any_reach = 8192;
    uv = (Uv){bring_near(texture->wrap, uv.u, beyond_any_reach),
              bring_near(texture->wrap, uv.v, beyond_any_reach)};
    Site site = site_inside(texture, uv);
    for (int i = 0; texture->model == SAMPLER_IDEAL && i < LANES; i++) {
        site.phase.u[i] = (float)((double)uv.u[i] * texture->width - site.corner_x[i]);
        site.phase.v[i] = (float)((double)uv.v[i] * texture->height - site.corner_y[i]);
    }
    return site;
}

void SIMD(upload_row)(const Texture *texture, int y, const float *depths)
{
    for (int x = 0; x < texture->width; x += LANES)
        store(texel_at(texture, x, y), depth_to_texel(texture, load(depths + x)));
}
