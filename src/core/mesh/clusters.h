/* The first step from a geometry to a mesh: its triangles are sorted, and cut into clusters. */
#pragma once

#include "core/mesh/mesh.h"

typedef struct {
    const Geometry *geometry;
    Mesh *mesh;
    bool has_uvs;
    /* For each vertex, with room for three a face and gaps between the clusters. The uv is negative
     * where the material has no map. */
    int *position_of, *uv_of;

    /* cut_into_clusters() finds these. */
    Vec3 centre;
    double shrink;
    LIST(Cluster) clusters; /* their first vertices are places in `position_of` */
} Cutting;

/* Fills in the mesh's bounds, order and corners. Within a parallel region, idle threads share the
 * work. False if there is no memory. */
bool cut_into_clusters(Cutting *cut, Arena *arena, int threads);

static inline Vec3 stored(const Cutting *cut, Vec3 position)
{
    return vec_scale(vec_sub(position, cut->centre), cut->shrink);
}

static inline bool has_map(const Material *material)
{
    return material && (material->color_map.bitmap || material->alpha_map.bitmap);
}

static inline TexturePoint uv_at(const Geometry *geometry, int uv)
{
    /* Far past any texture's detail, and small enough to multiply. */
    const float most = 1e9f;
    if (uv < 0)
        return (TexturePoint){0, 0};
    TexturePoint point = geometry->uvs.items[uv];
    return (TexturePoint){CLAMP(point.u, -most, most), CLAMP(point.v, -most, most)};
}
