#include "material/alpha.h"

#include "material/planes.h"
#include "material/texels.h"

INLINE Floats alpha_at(const Mapping *map, Floats u, Floats v)
{
    const Bitmap *bitmap = map->bitmap;
    Ints width = splat_int(bitmap->width), nearest = splat_int(-map->nearest);
    Floats x = fold(map_point(map->transform[0], u, v), map->wrap[0]),
           y = fold(map_point(map->transform[1], u, v), map->wrap[1]);
    TexelQuad quad =
        load_quad(bitmap, (Ints){0}, width, pair_around(x, width, map->wrap[0], nearest),
                  pair_around(y, splat_int(bitmap->height), map->wrap[1], nearest));
    const Ints *texels = quad.texels;
    return mix(mix(texel_alpha(texels[0]), texel_alpha(texels[1]), quad.across),
               mix(texel_alpha(texels[2]), texel_alpha(texels[3]), quad.across), quad.down) /
           255;
}

Ints simd(solid_lanes)(const Mesh *mesh, const Material *material, Floats u, Floats v, Floats alpha)
{
    alpha = (mesh->colors ? clamp(alpha, 0, 1) : splat(1)) * (float)material->alpha;
    const Mapping *maps[] = {&material->color_map, &material->alpha_map};
    for (int i = 0; mesh->uvs && i < COUNT(maps); i++)
        if (has_alpha(maps[i]))
            alpha *= alpha_at(maps[i], u, v);
    return alpha >= (float)material->cutoff;
}

/* The copy with one lane serves the code that has none. */
#if LANES == 1
static Floats between(const Floats corners[3], float weight_1, float weight_2)
{
    return corners[0] + (corners[1] - corners[0]) * weight_1 + (corners[2] - corners[0]) * weight_2;
}

bool is_solid_at(const Mesh *mesh, const Cluster *cluster, int triangle, float weight_1,
                 float weight_2)
{
    Attributes at = load_attributes(mesh, cluster, triangle);
    return any(simd(solid_lanes)(mesh, cluster->material, between(at.u, weight_1, weight_2),
                                 between(at.v, weight_1, weight_2),
                                 between(at.rgba[3], weight_1, weight_2)));
}
#endif
