#include "scene/camera.h"

/* Each of these returns what is wrong, starting with the key, or NULL. */

static const char *matrices_fault(const EngineMatrices *matrices)
{
    if (!matrices->origin.file)
        return NULL;
    if (matrices->projection.count != 16 || matrices->view.count % 16)
        return "matrices: expected 16 numbers for the projection, and for the view if there is one";
    Matrix to_clip = engine_to_clip(matrices);
    if (!isnormal(matrix_determinant(&to_clip)))
        return "matrices: they flatten space, and have no inverse";
    const float *view = matrices->view.values;
    return matrices->view.count && (view[3] != 0 || view[7] != 0 || view[11] != 0)
               ? "matrices.view: expected the translation in the last four numbers; transpose both "
                 "matrices"
               : NULL;
}

static const char *shadow_fault(const ShadowSettings *shadow, LightType type)
{
    for (int i = 1; i < shadow->splits.count; i++)
        if (shadow->splits.values[i] <= shadow->splits.values[i - 1])
            return "splits: expected rising depths";
    if (shadow->splits.count && shadow->cascades && shadow->cascades != shadow->splits.count + 1)
        return "splits: expected one fewer than there are cascades";
    if (shadow->fit == FIT_SCENE && (shadow->cascades > 1 || shadow->splits.count))
        return "cascades: they follow the view, so they do not go with `fit: scene`";
    if (type == LIGHT_POINT && shadow->matrices.origin.file)
        return "matrices: a point light's cube takes a frustum instead";
    if (type == LIGHT_POINT && shadow->map && shadow->captured.height != 6 * shadow->captured.width)
        return "map: expected a cube's six square faces, one below the other";
    if (shadow->map && !shadow->frustum.origin.file && !shadow->matrices.origin.file)
        return "map: give the frustum or the matrices that it was drawn with";
    if (shadow->shader.origin.file && !shadow->shader.file)
        return "shader.file: a shader needs one";
    if (shadow->filter == FILTER_shader && !shadow->shader.file)
        return "filter: `shader` needs a section such as `shader: {file: mine.glsl}`";
    return matrices_fault(&shadow->matrices);
}

static const char *camera_fault(const Camera *camera)
{
    if (camera->matrices.origin.file)
        return matrices_fault(&camera->matrices);
    if (camera->near >= camera->far)
        return "near: expected less than far";
    if (vec_largest(camera->up) == 0)
        return "up: expected a direction, not [0, 0, 0]";
    if (vec_length(vec_sub(camera->target, camera->position)) == 0)
        return "target: expected a point other than the position";
    return NULL;
}

static const char *frustum_fault(const Frustum *frustum, LightType type)
{
    bool box = given(frustum->center.x) || given(frustum->width) || given(frustum->depth);
    bool range = given(frustum->near) || given(frustum->far);
    if (type == LIGHT_DIRECTIONAL)
        return range || !given(frustum->width) || !given(frustum->depth)
                   ? "a directional light's takes center, width and depth"
                   : NULL;
    if (box || !given(frustum->near) || !given(frustum->far))
        return "a lamp's takes near and far";
    return frustum->near >= frustum->far ? "expected near less than far" : NULL;
}

static const char *light_fault(const Light *light)
{
    if (vec_length(light->direction) == 0)
        return "direction: expected a direction, not [0, 0, 0]";
    if (light->type == LIGHT_DIRECTIONAL)
        return given(light->position.x) ? "position: a directional light has none; add `type: spot`"
                                        : NULL;
    return given(light->position.x) ? NULL : "position: a lamp needs one";
}

static const char *object_fault(const Object *object)
{
    if ((object->path != NULL) + (object->shape != ABSENT) + object->from_arrays != 1)
        return "mesh: expected either a mesh or a shape";
    if (fmin(fabs(object->scale.x), fmin(fabs(object->scale.y), fabs(object->scale.z))) < 1e-12)
        return "scale: expected factors other than 0";
    return NULL;
}

bool shadow_validate(const ShadowSettings *shadow, gn_error *error)
{
    float total = 0;
    for (int i = 0; i < shadow->weights.count; i++)
        total += shadow->weights.values[i];
    if (shadow->weights.count && total < 1e-9f)
        return fail_at(error, shadow->origin, "shadow.weights: expected one above 0");
    return !(shadow->min_radius > shadow->max_radius) ||
           fail_at(error, shadow->origin, "shadow.min_radius: expected at most max_radius");
}

bool scene_validate(const Scene *scene, gn_error *error)
{
    const char *fault = camera_fault(&scene->camera);
    if (fault)
        return fail_at(error, scene->camera.origin, "camera.%s", fault);
    for (int i = 0; i < scene->lights.count; i++) {
        const Light *light = scene_light(scene, i);
        const Frustum *frustum = &light->shadow.frustum;
        fault = light_fault(light);
        if (fault)
            return fail_at(error, light->origin, "lights[%d].%s", i, fault);
        fault = shadow_fault(&light->shadow, light->type);
        if (fault)
            return fail_at(error, light->shadow.origin, "lights[%d].shadow.%s", i, fault);
        if (!shadow_validate(&light->shadow, error))
            return false;
        fault = frustum->origin.file ? frustum_fault(frustum, light->type) : NULL;
        if (fault)
            return fail_at(error, frustum->origin, "lights[%d].shadow.frustum: %s", i, fault);
    }
    int64_t triangles = 0, parts = 0;
    for (int i = 0; i < scene->objects.count; i++) {
        const Object *object = scene_object(scene, i);
        fault = object_fault(object);
        if (fault)
            return fail_at(error, object->origin, "objects[%d].%s", i, fault);
        triangles += object->model->triangle_count;
        parts += object->model->part_count;
        if (parts > MAX_PARTS)
            return fail_at(error, object->origin,
                           "objects[%d]: the scene has more than %d instances of meshes", i,
                           MAX_PARTS);
        if (triangles > MAX_TRIANGLES)
            return fail_at(error, object->origin,
                           "objects[%d]: the scene has more than %d triangles", i, MAX_TRIANGLES);
    }
    int cameras = scene->objects.count ? scene_object(scene, 0)->model->camera_count : INT32_MAX;
    if (scene->camera.model > cameras)
        return fail_at(error, scene->camera.origin, "camera.model: the first object has %d cameras",
                       cameras);
    return scene->objects.count ||
           fail_at(error, scene->origin, "objects: expected at least one, such as {shape: box}");
}
