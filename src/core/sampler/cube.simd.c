#include "core/sampler/cube.h"

/* The table's column fits in an integer, with two bits for each face. */
INLINE Floats axis_component(Ints face, int which, int component)
{
    int32_t column = 0;
    UNROLL
    for (int f = 0; f < 6; f++)
        column |= ((int)cube_axes[f][which][component] + 1) << 2 * f;
    return to_floats((shift_right(splat_int(column), 2 * face) & 3) - 1);
}

INLINE Vec3s axis_of(Ints face, int which)
{
    return (Vec3s){axis_component(face, which, 0), axis_component(face, which, 1),
                   axis_component(face, which, 2)};
}

CubePlace simd(cube_place)(Vec3s direction)
{
    Ints face = cube_face(direction);
    Floats major = largest3(direction);
    return (CubePlace){face,
                       {0.5f * (dot3(direction, axis_of(face, 0)) / major) + 0.5f,
                        0.5f * (dot3(direction, axis_of(face, 1)) / major) + 0.5f}};
}

CubePlace simd(cube_continue)(Ints face, Uv uv)
{
    Ints past = maximum(absolute(uv.u - 0.5f), absolute(uv.v - 0.5f)) > 0.5f;
    if (!any(past))
        return (CubePlace){face, uv};
    Vec3s aside =
        add3(scale3(axis_of(face, 0), 2 * uv.u - 1), scale3(axis_of(face, 1), 2 * uv.v - 1));
    CubePlace beyond = simd(cube_place)(add3(axis_of(face, 2), aside));
    return (CubePlace){choose_int(past, beyond.face, face),
                       {choose(past, beyond.uv.u, uv.u), choose(past, beyond.uv.v, uv.v)}};
}

Floats simd(cube_fetch)(const Texture *texture, Ints face, Ints x, Ints y)
{
    float size = (float)texture->width;
    if (any(((Bits)x >= (uint32_t)texture->width) | ((Bits)y >= (uint32_t)texture->width))) {
        CubePlace at = simd(cube_continue)(
            face, (Uv){(to_floats(x) + 0.5f) / size, (to_floats(y) + 0.5f) / size});
        x = to_ints(clamp(at.uv.u * size, 0, size - 1));
        y = to_ints(clamp(at.uv.v * size, 0, size - 1));
        face = at.face;
    }
    return gather(texture->faces,
                  (face * (texture->height + TEXTURE_PADDING) + y) * texture->pitch + x);
}
