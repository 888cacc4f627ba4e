#include "formats/model/loader.h"
#include "host/scenes/context.h"
#include "host/scenes/text_files.h"
#include "host/system/platform.h"

#include <stdio.h>
#include <string.h>

enum { MOST_NUMBERS = 32, NUMBER_ROOM = 20 };

int gn_scene_light_count(const gn_scene *scene)
{
    return scene->scene.lights.count;
}

int gn_scene_object_count(const gn_scene *scene)
{
    return scene->scene.objects.count;
}

gn_scene *gn_scene_create(gn_context *context, gn_error *error)
{
    CallerState caller = enter_library();
    gn_scene *scene = scene_create(&context->loader, error);
    leave_library(&caller);
    return scene;
}

gn_scene *gn_scene_load(gn_context *context, const char *path, gn_error *error)
{
    CallerState caller = enter_library();
    gn_scene *scene = scene_create(&context->loader, error);
    Arena scratch = {0};
    const Node *root;
    char *copy = scene ? arena_print(&scene->memory, "%s", path) : NULL;
    path = copy ? with_slashes(copy) : NULL;
    bool ok = scene && (path || fail_memory(error)) &&
              (is_scene_file(path) ? (root = yaml_file_read(&scratch, path, error)) &&
                                         scene_read(scene, root, path, error)
                                   : scene_show_model(scene, path, error));
    arena_free(&scratch);
    if (!ok)
        gn_scene_destroy(scene);
    leave_library(&caller);
    return ok ? scene : NULL;
}

bool gn_scene_set(gn_scene *scene, const char *key, const char *value, gn_error *error)
{
    CallerState caller = enter_library();
    bool ok = scene_set(scene, key, value, error);
    leave_library(&caller);
    return ok;
}

bool gn_scene_set_numbers(gn_scene *scene, const char *key, const float *numbers, int count,
                          gn_error *error)
{
    if (count < 1 || count > MOST_NUMBERS)
        return fail_with(error, GN_BAD_INPUT, "%.100s: expected 1 to %d numbers, not %d", key,
                         MOST_NUMBERS, count);
    CallerState caller = enter_library();
    char text[MOST_NUMBERS * NUMBER_ROOM], *end = text;
    for (int i = 0; i < count; i++)
        end += snprintf(end, NUMBER_ROOM, "%s%.9g%s",
                        count == 1 ? ""
                        : i        ? ", "
                                   : "[",
                        numbers[i], i && i == count - 1 ? "]" : "");
    leave_library(&caller);
    return gn_scene_set(scene, key, text, error);
}

/* ---- A caller's arrays as an object of a scene ---- */

gn_mesh gn_default_mesh(void)
{
    return (gn_mesh){.stride = 3 * sizeof(float),
                     .index_size = sizeof(uint32_t),
                     .instance_count = 1,
                     .crease = 40};
}

static size_t corner_count(const gn_mesh *mesh)
{
    return mesh->indices ? mesh->index_count : mesh->vertex_count;
}

static const char *mesh_fault(const gn_mesh *mesh)
{
    if (!mesh->positions || !corner_count(mesh))
        return "it has no triangles";
    if (corner_count(mesh) % 3)
        return mesh->indices ? "index_count: expected a multiple of 3"
                             : "vertex_count: without indices, expected a multiple of 3";
    if (MAX(corner_count(mesh), mesh->vertex_count) / 3 > MAX_TRIANGLES)
        return "it has more than 200 million triangles, or three times as many vertices";
    if (mesh->stride < 3 * sizeof(float))
        return "stride: expected at least 12 bytes";
    if (mesh->indices && mesh->index_size != 2 && mesh->index_size != 4)
        return "index_size: expected 2 or 4";
    if (mesh->instance_count != 1 && (!mesh->transforms || !mesh->instance_count))
        return "instance_count: expected 1, or more with transforms";
    return mesh->crease >= 0 && mesh->crease <= 180 ? NULL : "crease: expected 0 to 180";
}

static Vec3 vector_at(const float *first, size_t stride, size_t vertex)
{
    float xyz[3];
    memcpy(xyz, (const char *)first + vertex * stride, sizeof xyz);
    return (Vec3){xyz[0], xyz[1], xyz[2]};
}

static bool read_vertices(Loader *loader, const gn_mesh *mesh, Geometry *geometry)
{
    for (size_t i = 0; i < mesh->vertex_count; i++) {
        Vec3 position = vector_at(mesh->positions, mesh->stride, i),
             normal = mesh->normals ? vector_at(mesh->normals, mesh->stride, i) : (Vec3){0};
        if (!(vec_length(position) <= MAX_COORDINATE) || !isfinite(vec_length(normal)))
            return loader_fail(loader, "vertex %zu is beyond 1e12, or not a number", i);
        if (!PUSH(geometry->positions, position) ||
            (mesh->normals && !PUSH(geometry->normals, normal)))
            return fail_memory(loader->error);
    }
    return true;
}

static bool read_faces(Loader *loader, const gn_mesh *mesh, Geometry *geometry)
{
    Face face;
    for (size_t i = 0; i < corner_count(mesh); i++) {
        size_t vertex = !mesh->indices          ? i
                        : mesh->index_size == 2 ? ((const uint16_t *)mesh->indices)[i]
                                                : ((const uint32_t *)mesh->indices)[i];
        if (vertex >= mesh->vertex_count)
            return loader_fail(loader, "indices[%zu] is %zu, but there are %zu vertices", i, vertex,
                               mesh->vertex_count);
        face.corners[i % 3] =
            (Corner){(int32_t)vertex, mesh->normals ? (int32_t)vertex : NO_NORMAL};
        if (i % 3 == 2 && !PUSH(geometry->faces, face))
            return fail_memory(loader->error);
    }
    return true;
}

static bool place_instances(Loader *loader, const gn_mesh *mesh, const Mesh *built)
{
    for (size_t i = 0; i < mesh->instance_count; i++) {
        Matrix transform = matrix_identity();
        for (size_t k = 0; mesh->transforms && k < 16; k++)
            transform.m[k % 4][k / 4] = mesh->transforms[16 * i + k];
        if (vec_length(matrix_row(&transform, 3)) != 0 || transform.m[3][3] != 1)
            return loader_fail(
                loader,
                "transform %zu: expected an affine matrix with the translation in the "
                "last four numbers",
                i);
        if (!loader_place(loader, built, transform))
            return false;
    }
    return true;
}

static const Model *build_model(gn_scene *scene, const gn_mesh *mesh, const char *name,
                                gn_error *error)
{
    const char *fault = mesh_fault(mesh);
    if (fault && !fail_in(error, name, "%s", fault))
        return NULL;
    const Renderer *renderer = &((const gn_context *)scene->loader->state)->renderer;
    Loader loader = {&scene->memory,    name,           mesh->crease,
                     renderer->threads, .error = error, .isa = renderer->isa};
    Geometry geometry = {0};
    const Mesh *built =
        read_vertices(&loader, mesh, &geometry) && read_faces(&loader, mesh, &geometry)
            ? loader_mesh(&loader, &geometry)
            : NULL;
    geometry_free(&geometry);
    return loader_finish(&loader, "arrays", built && place_instances(&loader, mesh, built));
}

bool gn_scene_add_mesh(gn_scene *scene, const gn_mesh *mesh, gn_error *error)
{
    CallerState caller = enter_library();
    int index = scene->scene.objects.count;
    char key[32];
    snprintf(key, sizeof key, "objects.%d", index);
    const Model *model = build_model(scene, mesh, key, error);
    leave_library(&caller);
    if (!model || !gn_scene_set(scene, key, "{}", error))
        return false;
    scene_object(&scene->scene, index)->model = model;
    scene_object(&scene->scene, index)->from_arrays = true;
    return true;
}
