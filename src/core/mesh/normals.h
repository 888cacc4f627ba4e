/* The normals of a geometry's corners, from its faces where it gives none. */
#pragma once

#include "core/base/isa.h"
#include "core/mesh/geometry.h"

/* x, y and z as signed numbers of ten bits each, from the lowest bit up. */
typedef int32_t PackedNormal;

typedef struct {
    PackedNormal *of_corners;   /* that of corner c of face f is at [3f + c] */
    PackedNormal *of_positions; /* the mean of the corners there */
} Normals;

/* A corner without a normal gets the mean of the faces at its position that are of its smoothing
 * group or, with none, lie within `crease` degrees of its own. Within a parallel region, idle
 * threads share the work. False if there is no memory. */
bool find_normals(Arena *arena, const Geometry *geometry, double crease, int threads, int isa,
                  Normals *normals);

PackedNormal pack_normal(Vec3 normal);

/* ---- For the kernels ---- */

typedef struct {
    const Geometry *geometry;
    double least_cosine;
    /* The corners at position p, each as 4 · face + its place there, from start[p] to start[p + 1].
     */
    const uint32_t *corners;
    const int *start;
    const PackedNormal *given; /* the geometry's normals */
    Normals found;
} Smoothing;

#define DECLARE_NORMALS(name, with) \
    void pack_normals_##name(const Vec3 *normals, int count, PackedNormal *packed); \
    void smooth_positions_##name(const Smoothing *smoothing, int first, int end);
EACH_ISA(DECLARE_NORMALS, )
