#include "scene/stage.h"

#include "scene/camera.h"

/* The floor of `ground: true`, in multiples of the objects' size. */
#define GROUND_REACH 20
#define GROUND_COLOR 0.6

static Matrix placement(const Object *object, Vec3 origin)
{
    Matrix turned = matrix_product(matrix_rotation(object->rotate), matrix_scaling(object->scale));
    Matrix moved = matrix_product(matrix_translation(vec_sub(object->translate, origin)), turned);
    return matrix_product(moved, object->mesh->to_model);
}

void stage_triangle(const Instance *instance, const Cluster *cluster, int triangle, Vec3 corners[3])
{
    for (int c = 0; c < 3; c++)
        corners[c] = transform_point(&instance->to_stage,
                                     cluster_vertex(instance->mesh, cluster, triangle, c));
}

double farthest_from(const Stage *stage, Vec3 point)
{
    double farthest = 0;
    for (int corner = 0; corner < 8; corner++)
        farthest = fmax(farthest, vec_length(vec_sub(box_corner(stage->bounds, corner),
                                                     vec_sub(point, stage->eye))));
    return farthest;
}

/* It hangs a hair below the objects, so that it never fights with a floor of their own. */
static Instance ground_under(const Scene *scene, Box bounds, Vec3 origin)
{
    double size = vec_length(box_size(bounds)), reach = GROUND_REACH * size;
    Vec3 centre = box_centre(bounds);
    Object floor = {.mesh = scene->ground_mesh,
                    .scale = {reach, reach, reach},
                    .translate = {centre.x, bounds.low.y - 2e-4 * size, centre.z}};
    return (Instance){floor.mesh,
                      placement(&floor, origin),
                      {GROUND_COLOR, GROUND_COLOR, GROUND_COLOR},
                      .receive = true,
                      .is_ground = true};
}

bool stage_build(Stage *stage, Arena *arena, const Scene *scene)
{
    int count = scene->objects.count;
    *stage = (Stage){.instances = TAKE(arena, Instance, count + 1), .instance_count = count};
    if (!stage->instances)
        return false;
    Box bounds = box_empty();
    for (int i = 0; i < count; i++) {
        const Object *object = scene_object(scene, i);
        Instance *instance = &stage->instances[i];
        *instance = (Instance){object->mesh, placement(object, (Vec3){0, 0, 0}), object->color,
                               object->cast, object->receive};
        bounds = box_union(bounds, transform_box(&instance->to_stage, object->mesh->bounds));
    }
    camera_aim(stage, scene, bounds);
    Matrix from_world = matrix_translation(vec_scale(stage->eye, -1));
    for (int i = 0; i < count; i++)
        stage->instances[i].to_stage = matrix_product(from_world, stage->instances[i].to_stage);
    stage->bounds = transform_box(&from_world, bounds);
    if (scene->ground)
        stage->instances[stage->instance_count++] = ground_under(scene, bounds, stage->eye);
    camera_fit_depths(stage);
    return true;
}
