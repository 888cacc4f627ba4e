/* The field while it is baked: for each node, the nearest point on a caster that is known so far.
 */
#pragma once

#include "core/base/isa.h"
#include "core/mesh/mesh.h"

/* x runs fastest, in rows of a whole number of vectors. All lengths are in cells. */
typedef struct {
    int size[3], pitch;
    float *planes[4]; /* the point's x, y and z, and the square of its distance */
} Grid;

static inline ptrdiff_t grid_row(const Grid *grid, int y, int z)
{
    return ((ptrdiff_t)z * grid->size[1] + y) * grid->pitch;
}

/* A triangle inside the grid, and the layers of nodes that it is offered to. */
typedef struct {
    Vec3 corners[3];
    int first_z, end_z;
    const Mesh *holed; /* NULL if it is solid */
    const Cluster *cluster;
    int triangle;
} Seed;

typedef struct {
    /* Gives the nodes around a triangle their exact nearest point on it. */
    void (*seed)(const Grid *grid, const Seed *seed);
    /* These hand the points on, forward and back: along x and then y in a layer, and along z in a
     * wall. They take a Grid. */
    void (*sweep_layer)(void *grid, int z);
    void (*sweep_wall)(void *grid, int y);
    /* Turns a layer's squares into distances, in place. */
    void (*finish_layer)(void *grid, int z);
} GridKernels;

#define DECLARE_GRID(name, with) \
    extern const GridKernels grid_kernels_##name; \
    void seed_triangle_##name(const Grid *grid, const Seed *seed);
EACH_ISA(DECLARE_GRID, )
