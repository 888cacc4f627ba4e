/* The nodes around each triangle get their exact nearest point on it. Sweeps along each axis then
 * propagate those points to the rest of the grid. */
#include "filters/sdf/field.h"

#include "core/base/parallel.h"
#include "core/scene/extent.h"
#include "filters/sdf/grid.h"

#include <string.h>

/* A floor would use up most of the grid. */
static bool is_in_field(const Stage *stage, const Instance *instance, const Emitter *emitter)
{
    return can_shade(stage, instance,
                     (Vec3){emitter->place[0], emitter->place[1], emitter->place[2]},
                     emitter->is_sun);
}

static void lay_out(DistanceField *field, Box casters, const Stage *stage, const Emitter *emitter,
                    int resolution)
{
    double extent = vec_length(box_size(casters)) + 1e-12, tangent = emitter->size;
    if (!emitter->is_sun)
        tangent /=
            box_distance(casters, (Vec3){emitter->place[0], emitter->place[1], emitter->place[2]}) +
            extent / 4;
    double margin =
        fmin(tangent * vec_length(box_size(stage->bounds)), extent) + 2 * extent / resolution;
    Vec3 size = vec_add(box_size(casters), (Vec3){2 * margin, 2 * margin, 2 * margin});
    double cell = vec_largest(size) / resolution,
           budget = (double)resolution * resolution * resolution;
    while (size.x * size.y * size.z < 0.86 * budget * cell * cell * cell)
        cell *= 0.95;
    const double lows[] = {casters.low.x, casters.low.y, casters.low.z},
                 sizes[] = {size.x, size.y, size.z};
    field->cell = (float)cell;
    for (int axis = 0; axis < 3; axis++) {
        field->origin[axis] = (float)(lows[axis] - margin - cell);
        field->size[axis] = (int)(sizes[axis] / cell) + 4;
    }
}

typedef struct {
    Grid grid;
    const GridKernels *kernels;
    const ShadowContext *context;
    const Emitter *emitter;
    const DistanceField *field;
} Baking;

static void add_instance(const Baking *baking, const Instance *instance, Seed seed)
{
    const DistanceField *field = baking->field;
    const Mesh *mesh = instance->mesh;
    Vec3 origin = {field->origin[0], field->origin[1], field->origin[2]},
         last = {field->size[0] - 2, field->size[1] - 2, field->size[2] - 2};
    for (seed.cluster = mesh->clusters; seed.cluster < mesh->clusters + mesh->cluster_count;
         seed.cluster++) {
        Solidity solidity = caster_solidity(instance, seed.cluster);
        Box box = transform_box(&instance->to_stage,
                                cluster_box(mesh, (int)(seed.cluster - mesh->clusters)));
        if (solidity == CUT_AWAY || (box.high.z - origin.z) / field->cell < seed.first_z - 2 ||
            (box.low.z - origin.z) / field->cell > seed.end_z + 2)
            continue;
        seed.holed = solidity == HOLED ? mesh : NULL;
        for (seed.triangle = 0; seed.triangle < seed.cluster->triangle_count; seed.triangle++) {
            stage_triangle(instance, seed.cluster, seed.triangle, seed.corners);
            for (Vec3 *corner = seed.corners; corner < seed.corners + 3; corner++)
                *corner = vec_min(
                    vec_max(vec_scale(vec_sub(*corner, origin), 1 / field->cell), (Vec3){0, 0, 0}),
                    last);
            baking->kernels->seed(&baking->grid, &seed);
        }
    }
}

/* Two for each thread, because the casters are not spread evenly. */
static int slab_count(const Baking *baking)
{
    return MIN(2 * baking->context->threads, baking->grid.size[2]);
}

/* Adds all triangles to a slab of layers, and sweeps each. */
static void begin_slab(void *job, int slab)
{
    Baking *baking = job;
    const Stage *stage = baking->context->stage;
    Grid *grid = &baking->grid;
    Seed seed = {.first_z = grid->size[2] * slab / slab_count(baking),
                 grid->size[2] * (slab + 1) / slab_count(baking)};
    for (int plane = 0; plane < 4; plane++) {
        float *first = grid->planes[plane] + grid_row(grid, 0, seed.first_z);
        for (int x = 0; x < grid->pitch; x++)
            first[x] = plane == 3 ? 1e18f : 1e9f;
        for (int row = 1; row < (seed.end_z - seed.first_z) * grid->size[1]; row++)
            memcpy(first + grid_row(grid, row, 0), first, (size_t)grid->pitch * sizeof(float));
    }
    for (int i = 0; i < stage->instance_count; i++)
        if (is_in_field(stage, &stage->instances[i], baking->emitter))
            add_instance(baking, &stage->instances[i], seed);
    for (int z = seed.first_z; z < seed.end_z; z++)
        baking->kernels->sweep_layer(grid, z);
}

DistanceField *field_bake(const ShadowContext *context, const Emitter *emitter, int resolution)
{
    const Stage *stage = context->stage;
    DistanceField *field = TAKE_ZEROED(context->arena, DistanceField, 1);
    Box casters = box_empty();
    for (const Instance *instance = stage->instances;
         instance < stage->instances + stage->instance_count; instance++)
        if (is_in_field(stage, instance, emitter))
            casters =
                box_union(casters, transform_box(&instance->to_stage, instance->mesh->bounds));
    if (!field || box_is_empty(casters))
        return field;
    lay_out(field, casters, stage, emitter, resolution);
#define ADDRESS(name, with) &grid_kernels_##name,
    static const GridKernels *const kernels[] = {EACH_ISA(ADDRESS, )};
    const int *size = field->size;
    field->pitch = divide_up(size[0], MAX_LANES) * MAX_LANES;
    Baking baking = {{{size[0], size[1], size[2]}, field->pitch},
                     kernels[context->isa],
                     context,
                     emitter,
                     field};
    Grid *grid = &baking.grid;
    /* The planes must not lie a multiple of a page apart, or they would share their cache sets. */
    ptrdiff_t count = (grid_row(grid, 0, size[2]) / 1024 + 1) * 1024 + 256;
    grid->planes[3] = field->distances = TAKE(context->arena, float, count);
    Arena before = *context->arena;
    float *points = TAKE(context->arena, float, 3 * count + 256);
    if (!points || !field->distances)
        return NULL;
    for (int plane = 0; plane < 3; plane++)
        grid->planes[plane] = points + 256 + plane * count;
    in_parallel(context->threads, slab_count(&baking), begin_slab, &baking);
    in_parallel(context->threads, size[1], baking.kernels->sweep_wall, grid);
    in_parallel(context->threads, size[2], baking.kernels->sweep_layer, grid);
    in_parallel(context->threads, size[1], baking.kernels->sweep_wall, grid);
    in_parallel(context->threads, size[2], baking.kernels->finish_layer, grid);
    /* What comes next takes the points' place. */
    *context->arena = before;
    return field;
}
