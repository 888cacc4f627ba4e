/* The alpha test. It reads the bitmaps' first level from any distance. So foliage never thins out,
 * and the camera, the lights and the rays all find the same holes. */
#pragma once

#include "scene/mesh.h"

/* For one point of a HOLED cluster's triangle, given by the weights of corners 1 and 2. */
bool is_solid_at(const Mesh *mesh, const Cluster *cluster, int triangle, float weight_1,
                 float weight_2);

#ifdef LANES
#include "base/lanes.h"

/* The lanes that are not holes, in a HOLED cluster. `alpha` is that of the vertex colours. */
Ints simd(solid_lanes)(const Mesh *mesh, const Material *material, Floats u, Floats v,
                       Floats alpha);
#endif
