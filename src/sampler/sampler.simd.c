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
static Floats fetch(const Texture *texture, Ints x, Ints y)
{
    Ints column = wrap_index(texture->wrap, x, texture->width);
    Ints row = wrap_index(texture->wrap, y, texture->height);
    Floats texel = gather(texture->texels, row * texture->pitch + column);
    if (texture->wrap != WRAP_BORDER)
        return texel;
    return choose((column == x) & (row == y), texel, splat(texture->sign * texture->full_code));
}

static Floats hardware_tap(const Texture *texture, const Site *site, Uv offset, Floats key,
                           TapKind kind)
{
    Floats u =
        bring_near(texture->wrap, offset_coordinate(site->uv.u, offset.u, texture->width), 4);
    Floats v =
        bring_near(texture->wrap, offset_coordinate(site->uv.v, offset.v, texture->height), 4);
    Ints place_u = hardware_place(texture, u, texture->width, kind), x = place_u >> 8;
    Ints place_v = hardware_place(texture, v, texture->height, kind), y = place_v >> 8;
    if (kind == POINT)
        return where(key <= fetch(texture, x, y), splat(256));
    Ints upper = passes_side_by_side(key, fetch(texture, x, y), fetch(texture, x + 1, y));
    Ints lower = passes_side_by_side(key, fetch(texture, x, y + 1), fetch(texture, x + 1, y + 1));
    return to_floats(hardware_blend(place_u, place_v, upper, lower));
}

static Floats passes(const Texture *texture, Floats key, Ints x, Ints y)
{
    return where(key <= fetch(texture, x, y), splat(256));
}

/* The textbook: texel centres lie at k + ½, and the weights are the exact fractions. */
static Floats ideal_tap(const Texture *texture, const Site *site, Uv offset, Floats key,
                        TapKind kind)
{
    float to_centres = kind == POINT ? 0 : 0.5f;
    Floats across = site->phase.u + (offset.u - to_centres),
           down = site->phase.v + (offset.v - to_centres);
    Ints x = floor_to_ints(across), y = floor_to_ints(down);
    Floats a = across - to_floats(x), b = down - to_floats(y);
    x += site->corner_x, y += site->corner_y;
    if (kind == POINT)
        return passes(texture, key, x, y);
    return mix(mix(passes(texture, key, x, y), passes(texture, key, x + 1, y), a),
               mix(passes(texture, key, x, y + 1), passes(texture, key, x + 1, y + 1), a), b);
}

Floats SIMD(tap_anywhere)(const Texture *texture, Site site, Uv offset, Floats key, TapKind kind)
{
    return (texture->model == SAMPLER_IDEAL ? ideal_tap : hardware_tap)(texture, &site, offset, key,
                                                                        kind);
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
