#include "scene/stage.h"

/* The floor of `ground: true`, in multiples of the objects' size. */
#define GROUND_REACH 20
#define GROUND_COLOR 0.6

/* A framed view has this much room around the objects. */
#define FRAMING_MARGIN 1.12

static Matrix placement(const Object *object, Vec3 origin)
{
    Matrix turned = matrix_product(matrix_rotation(object->rotate), matrix_scaling(object->scale));
    Matrix moved = matrix_product(matrix_translation(vec_sub(object->translate, origin)), turned);
    return matrix_product(moved, object->mesh->to_model);
}

Box stage_bounds(const Stage *stage, Role role, const Matrix *space)
{
    Box bounds = box_empty();
    for (int i = 0; i < stage->instance_count; i++) {
        const Instance *instance = &stage->instances[i];
        if (has_role(instance, role)) {
            Matrix to_space = matrix_product(*space, instance->to_stage);
            bounds = box_union(bounds, transform_box(&to_space, instance->mesh->bounds));
        }
    }
    return bounds;
}

void stage_triangle(const Instance *instance, const Cluster *cluster, int triangle, Vec3 corners[3])
{
    for (int c = 0; c < 3; c++)
        corners[c] = transform_point(&instance->to_stage,
                                     cluster_vertex(instance->mesh, cluster, triangle, c));
}

/* No point of a triangle is nearer than its plane, or than its bounds. */
static double triangle_clearance(const Vec3 corners[3], Vec3 point)
{
    Box box = box_with(box_with((Box){corners[0], corners[0]}, corners[1]), corners[2]);
    Vec3 normal = vec_cross(vec_sub(corners[1], corners[0]), vec_sub(corners[2], corners[0]));
    return fmax(box_distance(box, point),
                fabs(vec_dot(vec_unit(normal), vec_sub(point, corners[0]))));
}

static double cluster_clearance(const Instance *instance, const Cluster *cluster, Vec3 point)
{
    double nearest = INFINITY;
    for (int t = 0; t < cluster->triangle_count; t++) {
        Vec3 corners[3];
        stage_triangle(instance, cluster, t, corners);
        nearest = fmin(nearest, triangle_clearance(corners, point));
    }
    return nearest;
}

/* A box that is far away for its size is a good enough stand-in for what it holds. */
static bool stands_in(Box box, double distance)
{
    return distance > vec_largest(box_size(box)) / 4;
}

static double instance_clearance(const Instance *instance, Vec3 point, double nearest)
{
    const Mesh *mesh = instance->mesh;
    Box box = transform_box(&instance->to_stage, mesh->bounds);
    double distance = box_distance(box, point);
    if (distance >= nearest || stands_in(box, distance))
        return fmin(nearest, distance);
    for (int c = 0; c < mesh->cluster_count; c++) {
        box = transform_box(&instance->to_stage, cluster_box(mesh, c));
        distance = box_distance(box, point);
        if (distance < nearest && !stands_in(box, distance))
            distance = cluster_clearance(instance, &mesh->clusters[c], point);
        nearest = MIN(distance, nearest);
    }
    return nearest;
}

double stage_clearance(const Stage *stage, Role role, Vec3 point)
{
    double nearest = INFINITY;
    for (int i = 0; i < stage->instance_count; i++)
        if (has_role(&stage->instances[i], role))
            nearest = instance_clearance(&stage->instances[i], point, nearest);
    return nearest;
}

/* How far behind the view's origin the camera must stand to see the whole box. */
static double framing_distance(const Stage *stage, const Matrix *view, Box bounds)
{
    double distance = 0;
    for (int corner = 0; corner < 8; corner++) {
        Vec3 p = transform_point(view, box_corner(bounds, corner));
        double needed = fmax(fabs(p.x) / stage->half_width, fabs(p.y) / stage->half_height);
        distance = fmax(distance, FRAMING_MARGIN * needed - p.z);
    }
    return distance;
}

static void aim_camera(Stage *stage, const Scene *scene, Box bounds)
{
    const Camera *camera = &scene->camera;
    stage->half_height = tan_degrees(camera->fov / 2);
    stage->half_width = stage->half_height * scene->image.width / scene->image.height;
    Vec3 target = given(camera->target.x) ? camera->target : box_centre(bounds);
    Vec3 forward = vec_sub(target, camera->position);
    if (!(vec_length(forward) > 0))
        forward = vec_unit((Vec3){-0.52, -0.47, -0.72});
    Matrix from_target = matrix_view(target, forward, camera->up);
    stage->eye =
        given(camera->position.x)
            ? camera->position
            : vec_sub(target, vec_scale(forward, framing_distance(stage, &from_target, bounds)));
    stage->view = matrix_view((Vec3){0, 0, 0}, forward, camera->up);
}

static void fit_depth_range(Stage *stage, const Camera *camera)
{
    double far = 1.01 * stage_bounds(stage, ALL_INSTANCES, &stage->view).high.z;
    stage->far = given(camera->far) ? camera->far : fmax(far, fmax(2 * camera->near, 1e-12));
    stage->near = camera->near;
    if (!given(camera->near)) {
        double to_corner = vec_length((Vec3){stage->half_width, stage->half_height, 1});
        double near = 0.9 * stage_clearance(stage, ALL_INSTANCES, (Vec3){0, 0, 0}) / to_corner;
        stage->near = CLAMP(near, stage->far * 1e-7, stage->far / 2);
    }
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
    aim_camera(stage, scene, bounds);
    Matrix from_world = matrix_translation(vec_scale(stage->eye, -1));
    for (int i = 0; i < count; i++)
        stage->instances[i].to_stage = matrix_product(from_world, stage->instances[i].to_stage);
    stage->bounds = transform_box(&from_world, bounds);
    if (scene->ground)
        stage->instances[stage->instance_count++] = ground_under(scene, bounds, stage->eye);
    fit_depth_range(stage, &scene->camera);
    return true;
}
