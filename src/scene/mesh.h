/* A mesh ready to draw: its triangles cut into small clusters of neighbours. */
#pragma once

#include "base/matrix.h"
#include "scene/normals.h"

enum { CLUSTER_TRIANGLES = 128, CLUSTER_VERTICES = 256 };

typedef struct {
    int first_vertex, vertex_count, first_triangle, triangle_count;
} Cluster;

/* Every array is padded with zeros, so that a kernel may read a whole vector past its end. */
typedef struct {
    int triangle_count, cluster_count;
    Box bounds;      /* of the stored vertices: within -1..1, where floats are dense */
    Matrix to_model; /* from stored vertices to the geometry's own coordinates */

    Cluster *clusters;
    float *box_centre[3], *box_half[3]; /* x, y and z of each cluster's bounds */

    float *vertices;          /* x, y, z, and the PackedNormal that all its corners average to */
    uint8_t *corners[3];      /* for each triangle, its vertices within its cluster */
    PackedNormal *normals[3]; /* and their normals */
    int32_t *order;           /* its place in the geometry, which settles ties in depth */
} Mesh;

/* The geometry must have a face. The mesh lives in the arena; NULL if there is no memory. */
Mesh *mesh_build(Arena *arena, const Geometry *geometry, double crease, int threads);

Box cluster_box(const Mesh *mesh, int cluster);
Vec3 cluster_vertex(const Mesh *mesh, const Cluster *cluster, int triangle, int corner);
