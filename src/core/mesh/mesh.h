/* A mesh ready to draw: its triangles cut into small clusters of neighbours. */
#pragma once

#include "core/base/matrix.h"
#include "core/mesh/box_tree.h"
#include "core/mesh/normals.h"

enum { CLUSTER_TRIANGLES = 128, CLUSTER_VERTICES = 256, LEAF_TRIANGLES = 16 };

typedef struct {
    int first_vertex, vertex_count, first_triangle, triangle_count;
    const Material *material;          /* of all its triangles; NULL for none */
    float least_alpha, greatest_alpha; /* of its vertex colours; 1 without them */
    bool is_shell;                     /* part of an inside-out hull, which casts no shadow */
} Cluster;

/* Linear red, green, blue and alpha, from 0 to FULL_COLOR. */
enum { FULL_COLOR = UINT16_MAX };
typedef struct {
    uint16_t rgba[4];
} PackedColor;

/* Every array is padded with zeros, so that a kernel may read a whole vector past its end. */
typedef struct {
    uint64_t serial; /* no other mesh has it, as one may have its address later */
    int triangle_count, cluster_count, vertex_count;
    Box bounds;      /* of the stored vertices: within -1..1, where floats are dense */
    Matrix to_model; /* from stored vertices to the geometry's own coordinates */

    Cluster *clusters;
    float *box_centre[3], *box_half[3]; /* x, y and z of each cluster's bounds */
    /* Node n is cluster n, and the root follows those. A leaf is LEAF_TRIANGLES triangles in a row,
     * from number cluster · CLUSTER_TRIANGLES + place in the cluster. */
    TreeNode *tree;

    float *vertices;            /* x, y, z, and the PackedNormal that all its corners average to */
    uint8_t *corners[3];        /* for each triangle, its vertices within its cluster */
    PackedNormal (*normals)[3]; /* and their normals */
    int32_t *order;             /* its place in the geometry, which breaks ties in depth */

    TexturePoint *uvs;   /* for each vertex; NULL if the geometry has none, or no material a map */
    PackedColor *colors; /* for each vertex, or NULL */
    bool has_cutoffs;    /* some material has one */
} Mesh;

/* The geometry must have a face. The mesh lives in the arena; NULL if there is no memory. */
Mesh *mesh_build(Arena *arena, const Geometry *geometry, double crease, int threads, int isa);

static inline int mesh_root(const Mesh *mesh)
{
    return mesh->cluster_count > 1 ? mesh->cluster_count : 0;
}

Box cluster_box(const Mesh *mesh, int cluster);
Vec3 mesh_vertex_at(const Mesh *mesh, int vertex);
Vec3 cluster_vertex(const Mesh *mesh, const Cluster *cluster, int triangle, int corner);

/* A map counts only where the mesh has uvs. */
static inline bool has_color_map(const Mesh *mesh, const Cluster *cluster)
{
    return mesh->uvs && cluster->material && cluster->material->color_map.bitmap;
}

/* What the alpha test leaves of a cluster. Its bitmaps must be filled. */
typedef enum { SOLID, HOLED, CUT_AWAY } Solidity;
Solidity cluster_solidity(const Mesh *mesh, const Cluster *cluster);
