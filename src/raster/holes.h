/* Inside the rasterizer: which pixels of a HOLED cluster's triangles pass the alpha test. It does
 * not depend on how a triangle is clipped, or on which path draws it. */
#pragma once

#include "raster/clip.h"
#include "raster/raster.h"

typedef struct {
    const Mesh *mesh;
    const Material *material;
    /* For each triangle, in the form of material/planes.h: the total, u, v and the vertex alpha. */
    float planes[CLUSTER_TRIANGLES][4][4];
} Holes;

/* `points` are the cluster's vertices in clip space. */
void simd(find_holes)(Holes *holes, const RasterView *view, const Tile *tile, const Mesh *mesh,
                      const Cluster *cluster, const ClipPoint *points);

/* Masks of what is solid: of a patch whose first pixel is (x, y), or of any pixels. */
Ints simd(solid_patch)(const Holes *holes, int triangle, int x, int y);
Ints simd(solid_pixels)(const Holes *holes, Ints triangles, Ints pixel_indices);
