/* Shading normals. */
#pragma once

#include "base/arena.h"
#include "scene/geometry.h"

/* x, y and z as signed numbers of ten bits each, from the lowest bit up. */
typedef int32_t PackedNormal;

/* The normal of corner c of face f, at [3f + c]; NULL if there is no memory. A corner without one
 * gets the mean of the faces at its position that lie within `crease` degrees of its own. */
PackedNormal *corner_normals(Arena *arena, const Geometry *geometry, double crease, int threads);

PackedNormal pack_normal(Vec3 normal);
