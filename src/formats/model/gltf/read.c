#include "formats/model/readers.h"

#include "formats/model/gltf/primitives.h"

#include <string.h>

#define LIGHTS "KHR_lights_punctual"

static Vec3 column_of(const GltfNode *node, int column)
{
    const Matrix *a = &node->to_model;
    return (Vec3){a->m[0][column], a->m[1][column], a->m[2][column]};
}

/* Both cameras and lights look along their node's -Z. */
static Vec3 forward_of(const GltfNode *node)
{
    return vec_unit(vec_scale(column_of(node, 2), -1));
}

static bool is_in_reach(Gltf *gltf, const GltfNode *node)
{
    double reach = 0;
    for (int column = 0; column < 4; column++)
        reach += vec_length(column_of(node, column));
    return reach <= MAX_COORDINATE ||
           gltf_refuse(gltf, node->json, NULL,
                       "its transform goes beyond 1e12, or is not a number");
}

static double bounded(Gltf *gltf, const json_t *object, const char *key, double high,
                      double fallback)
{
    double number = gltf_number(gltf, object, key, fallback);
    if (number < 0 || number > high)
        gltf_fail(gltf, object, key, "expected a number from 0 to %.3g, not %g", high, number);
    return number;
}

/* Exporters write 0, or the largest float, for a distance that they do not have. */
static double optional(Gltf *gltf, const json_t *lens, const char *key)
{
    double number = gltf_number(gltf, lens, key, NAN);
    return number > 0 && number <= MAX_COORDINATE ? number : NAN;
}

static bool add_camera(Gltf *gltf, const GltfNode *node, int index)
{
    static const char *const types[] = {"perspective", "orthographic", NULL};
    const json_t *json = gltf_item(gltf, "cameras", index);
    int type = gltf_choice(gltf, json, "type", types, 0);
    const json_t *lens = gltf_object(gltf, json, types[type]);
    const char *name = gltf_text(gltf, node->json, "name", gltf_text(gltf, json, "name", ""));
    if (!gltf_require(gltf, json, "type") || !gltf_require(gltf, json, types[type]) ||
        !gltf_require(gltf, lens, type == 0 ? "yfov" : "ymag") || !is_in_reach(gltf, node))
        return false;
    ModelCamera camera = {arena_print(gltf->loader->arena, "%.200s", name),
                          column_of(node, 3),
                          forward_of(node),
                          vec_unit(column_of(node, 1)),
                          .fov = type == 0 ? optional(gltf, lens, "yfov") * 180 / PI : NAN,
                          .orthographic = type == 0 ? NAN : 2 * optional(gltf, lens, "ymag"),
                          .near = optional(gltf, lens, "znear"),
                          .far = optional(gltf, lens, "zfar")};
    if (!(camera.fov < 180 || camera.orthographic > 0) || camera.far <= camera.near ||
        vec_length(camera.forward) == 0)
        return gltf_warn(gltf, "cameras[%d] is left out: it can see nothing", index);
    return !gltf->failed &&
           gltf_allocated(gltf, camera.name && PUSH(gltf->loader->cameras, camera));
}

static bool add_light(Gltf *gltf, const GltfNode *node, const json_t *use)
{
    static const char *const types[] = {
        [LIGHT_DIRECTIONAL] = "directional", [LIGHT_SPOT] = "spot", [LIGHT_POINT] = "point", NULL};
    const json_t *lights = gltf_list(gltf, gltf_extension(gltf, gltf->root, LIGHTS), "lights");
    if (!json_array_size(lights))
        return gltf_refuse(gltf, use, "light", "the file has no lights");
    int64_t index = gltf_integer(gltf, use, "light", 0, (int64_t)json_array_size(lights) - 1, 0);
    const json_t *json = gltf_object_at(gltf, lights, (size_t)index);
    const json_t *spot = gltf_object(gltf, json, "spot");
    Vec3 color = gltf_vector(gltf, json, "color", (Vec3){1, 1, 1});
    ModelLight light = {(LightType)gltf_choice(gltf, json, "type", types, LIGHT_POINT),
                        column_of(node, 3), forward_of(node), clamped_color(color)};
    light.intensity = bounded(gltf, json, "intensity", 1e30, 1);
    double cone = bounded(gltf, spot, "outerConeAngle", PI, PI / 4) * 360 / PI;
    double inner_cone = bounded(gltf, spot, "innerConeAngle", PI, 0) * 360 / PI;
    light.cone = MIN(cone, 180);
    light.inner_cone = MIN(inner_cone, light.cone);
    if (!gltf_require(gltf, use, "light") || !gltf_require(gltf, json, "type") ||
        !is_in_reach(gltf, node) ||
        (gltf_has(json, "range") && !gltf_ignore(gltf, "the ranges of lights")))
        return false;
    if (light.type != LIGHT_POINT && vec_length(light.direction) == 0)
        return gltf_ignore(gltf, "lights with a scale of 0");
    return gltf_allocated(gltf, PUSH(gltf->loader->lights, light));
}

/* Adds the node's camera and light to the model, if it has them. */
static bool gltf_add_fixtures(Gltf *gltf, const GltfNode *node)
{
    int camera = gltf_index(gltf, node->json, "camera", "cameras");
    const json_t *light = gltf_extension(gltf, node->json, LIGHTS);
    return !gltf->failed && (camera == ABSENT_INDEX || add_camera(gltf, node, camera)) &&
           (!light || node->is_hidden || add_light(gltf, node, light));
}

enum { MAX_EXTENSIONS = 1000 };

static bool check_version(Gltf *gltf)
{
    const json_t *asset = gltf_object(gltf, gltf->root, "asset");
    /* In glTF 1.0 the version was optional or a number, and items had names for indices. */
    const json_t *given = json_object_get(asset, "version");
    if (json_is_object(json_object_get(gltf->root, "meshes")) && !json_is_string(given))
        return gltf_refuse(gltf, NULL, NULL, "it is glTF 1.0; gnomon reads glTF 2.0");
    if (!gltf_require(gltf, gltf->root, "asset") || !gltf_require(gltf, asset, "version"))
        return false;
    const char *version = gltf_text(gltf, asset, "version", "2.0");
    const char *least = gltf_text(gltf, asset, "minVersion", "2.0");
    bool is_second = version[0] == '2' && (version[1] == '.' || !version[1]);
    if (!is_second || strcmp(least, "2.0") != 0)
        return gltf_refuse(gltf, NULL, NULL, "it is glTF %.20s; gnomon reads glTF 2.0",
                           is_second ? least : version);
    return !gltf->failed;
}

static bool check_extensions(Gltf *gltf, const char *key, bool are_required)
{
    static const char *const supported[] = {"EXT_mesh_gpu_instancing",
                                            "EXT_texture_webp",
                                            MESHOPT,
                                            MESHOPT_2,
                                            "KHR_node_visibility",
                                            "KHR_texture_basisu",
                                            DRACO,
                                            "KHR_lights_punctual",
                                            "KHR_materials_pbrSpecularGlossiness",
                                            "KHR_mesh_quantization",
                                            "KHR_texture_transform",
                                            NULL};
    /* Without these, shapes and base colours are still right. */
    static const char *const dispensable[] = {"EXT_lights_image_based",
                                              "KHR_animation_pointer",
                                              "KHR_materials_anisotropy",
                                              "KHR_materials_clearcoat",
                                              "KHR_materials_diffuse_transmission",
                                              "KHR_materials_dispersion",
                                              "KHR_materials_emissive_strength",
                                              "KHR_materials_ior",
                                              "KHR_materials_iridescence",
                                              "KHR_materials_sheen",
                                              "KHR_materials_specular",
                                              "KHR_materials_transmission",
                                              "KHR_materials_unlit",
                                              "KHR_materials_variants",
                                              "KHR_materials_volume",
                                              "KHR_xmp_json_ld",
                                              NULL};
    const json_t *names = gltf_list(gltf, gltf->root, key);
    if (json_array_size(names) > MAX_EXTENSIONS)
        return gltf_refuse(gltf, names, NULL, "there are more than %d", MAX_EXTENSIONS);
    for (size_t i = 0; i < json_array_size(names) && !gltf->failed; i++) {
        const char *name = json_string_value(json_array_get(names, i));
        if (!name)
            return gltf_refuse(gltf, names, NULL, "expected a string as item %zu", i);
        if (find_name(supported, name) >= 0)
            continue;
        if (are_required && find_name(dispensable, name) < 0)
            return gltf_refuse(gltf, names, NULL, "it needs %.100s, which gnomon lacks", name);
        gltf_ignore(gltf, "the extension %.100s", name);
    }
    return !gltf->failed;
}

/* Without `meshes`, it adds cameras and lights alone. */
static bool show_tree(Gltf *gltf, SceneMeshes *meshes, const GltfNode *top)
{
    for (const GltfNode *node = top; node; node = gltf_next_node(node, top)) {
        int mesh = meshes && !node->hides_mesh ? gltf_index(gltf, node->json, "mesh", "meshes")
                                               : ABSENT_INDEX;
        if (!gltf_add_fixtures(gltf, node) ||
            (mesh != ABSENT_INDEX && !gltf_use_mesh(gltf, meshes, mesh, node)))
            return false;
    }
    return true;
}

/* A node that is listed twice, or beside one above it, is drawn once. */
static bool show_scene(Gltf *gltf, SceneMeshes *meshes, int scene)
{
    const json_t *listed = gltf_list(gltf, gltf_item(gltf, "scenes", scene), "nodes");
    bool *is_shown = gltf_take(gltf, gltf_count(gltf, "nodes"), sizeof *is_shown);
    for (size_t i = 0; i < json_array_size(listed); i++) {
        int index = gltf_index_at(gltf, listed, i, "nodes");
        if (index == ABSENT_INDEX)
            return false;
        gltf->nodes[index].is_listed = true;
    }
    for (size_t i = 0; i < json_array_size(listed) && !gltf->failed; i++) {
        int index = gltf_index_at(gltf, listed, i, "nodes");
        const GltfNode *above = is_shown[index] ? &gltf->nodes[index] : gltf->nodes[index].parent;
        while (above && !above->is_listed)
            above = above->parent;
        is_shown[index] = true;
        if (!above)
            show_tree(gltf, meshes, &gltf->nodes[index]);
    }
    return gltf_count(gltf, "scenes") > 1 ? gltf_ignore(gltf, "every scene but scenes[%d]", scene)
                                          : !gltf->failed;
}

/* A file without scenes shows all of its nodes, and one without nodes all of its meshes. */
static bool show(Gltf *gltf, SceneMeshes *meshes)
{
    static const GltfNode origin = {.to_model = {{{1}, {0, 1}, {0, 0, 1}, {0, 0, 0, 1}}}};
    int scene = gltf_index(gltf, gltf->root, "scene", "scenes");
    if (gltf_count(gltf, "scenes"))
        return show_scene(gltf, meshes, MAX(scene, 0));
    size_t node_count = gltf_count(gltf, "nodes");
    for (size_t i = 0; i < node_count; i++)
        if (!gltf->nodes[i].parent && !show_tree(gltf, meshes, &gltf->nodes[i]))
            return false;
    for (size_t i = 0; !node_count && i < gltf_count(gltf, "meshes"); i++)
        if (!gltf_use_mesh(gltf, meshes, (int)i, &origin))
            return false;
    return !gltf->failed;
}

/* A file as it was read, kept for posing. */
typedef struct {
    Arena memory;
    Gltf gltf;
    SceneMeshes meshes;
    Loader settings; /* its first fields */
} Rig;

static void close_rig(void *attached)
{
    Rig *rig = attached;
    free(rig->meshes.uses.items);
    gltf_close(&rig->gltf);
    arena_free(&rig->memory);
}

/* The nodes are copied, so that the rig stays at rest. */
static bool copy_nodes(Gltf *gltf)
{
    const GltfNode *old = gltf->nodes;
    size_t count = gltf_count(gltf, "nodes");
    GltfNode *nodes = gltf->nodes = gltf_take(gltf, count, sizeof *nodes);
    for (size_t i = 0; nodes && i < count; i++) {
        nodes[i] = old[i];
        GltfNode **links[] = {&nodes[i].parent, &nodes[i].first_child, &nodes[i].next_sibling};
        for (int k = 0; k < COUNT(links); k++)
            *links[k] = *links[k] ? nodes + (*links[k] - old) : NULL;
    }
    return nodes;
}

static Model *pose(const Model *model, int animation, double time, Arena *arena, gn_error *error)
{
    const Rig *rig = model->rig;
    Loader loader = rig->settings;
    loader.arena = arena, loader.error = error;
    Gltf gltf = rig->gltf;
    gltf.loader = &loader;
    gltf.skins = NULL, gltf.places = NULL, gltf.place_count = 0;
    bool ok = copy_nodes(&gltf) && gltf_animate(&gltf, animation, time) &&
              gltf_place_nodes(&gltf) && show(&gltf, NULL) &&
              gltf_place_again(&gltf, &rig->meshes, rig->gltf.nodes);
    for (size_t i = 0; gltf.nodes && i < json_array_size(json_object_get(gltf.root, "nodes")); i++)
        json_decref(gltf.nodes[i].weights);
    loader.may_be_empty = true;
    Model *posed = (Model *)loader_finish(&loader, model->format, ok);
    if (posed) {
        posed->notes = model->notes, posed->note_count = model->note_count;
        posed->files = model->files, posed->file_count = model->file_count;
        posed->names = model->names, posed->name_count = model->name_count;
        posed->animations = model->animations, posed->animation_count = model->animation_count;
    }
    return posed;
}

/* Broken animations are no reason to refuse a model that stands still. */
static bool keep_rig(Gltf *gltf, const SceneMeshes *meshes)
{
    Loader *loader = gltf->loader;
    ModelAnimation *animations = gltf_list_animations(gltf);
    if (!animations || !gltf_read_morph_targets(gltf, meshes)) {
        gn_error fault = *loader->error;
        return fault.status == GN_BAD_INPUT &&
               loader_ignore(loader, "animations, which are broken: %s", fault.message);
    }
    Rig *rig = TAKE(loader->arena, Rig, 1);
    if (!rig)
        return fail_memory(loader->error);
    *rig = (Rig){.gltf = *gltf,
                 *meshes,
                 {NULL, loader->path, loader->crease, loader->threads, .isa = loader->isa}};
    loader->animated =
        (Model){.animations = animations, (int)gltf_count(gltf, "animations"), rig, pose};
    loader->owner->attached = rig;
    loader->owner->close = close_rig;
    return true;
}

bool read_gltf(Loader *loader, Bytes file)
{
    Gltf gltf;
    SceneMeshes meshes = {0};
    bool ok = gltf_open(&gltf, loader, file) && check_version(&gltf) &&
              check_extensions(&gltf, "extensionsRequired", true) &&
              check_extensions(&gltf, "extensionsUsed", false) && gltf_protect_images(&gltf) &&
              gltf_read_nodes(&gltf) && show(&gltf, &meshes) && gltf_place_meshes(&gltf, &meshes) &&
              (!loader->owner || !gltf_count(&gltf, "nodes") || !gltf_count(&gltf, "animations") ||
               keep_rig(&gltf, &meshes));
    if (!loader->animated.rig) {
        free(meshes.uses.items);
        gltf_close(&gltf);
    }
    return ok;
}
