#include "web/scenes.h"

#include "core/base/text.h"
#include "formats/model/readers.h"
#include "web/scene_json.h"

#include <ctype.h>
#include <string.h>

/* The page starts the program anew when it has other files. */
static struct {
    Arena memory;
    Table files;  /* of Bytes, by their keys */
    Table models; /* by what they depend on */
    SharedList owners;
} shelf;

static const char *file_key(const char *name)
{
    const char *last = name + strlen(name);
    while (last > name && last[-1] != '/' && last[-1] != '\\')
        last--;
    char *key = arena_print(&host.request, "%s", last);
    for (char *c = key; c && *c; c++)
        *c = (char)tolower((unsigned char)*c);
    return key;
}

bool add_file(const char *name, const char *bytes, size_t size)
{
    const char *key = file_key(name);
    void **slot = key ? table_slot(&shelf.files, &shelf.memory, key, strlen(key)) : NULL;
    Bytes *file = TAKE(&shelf.memory, Bytes, 1);
    if (!slot || !file || !(file->bytes = arena_text(&shelf.memory, bytes, size)))
        return fail_memory(&host.error);
    file->size = size;
    *slot = file;
    return true;
}

static bool find_file(Loader *loader, const char *from, const char *name, AssetKind kind,
                      Asset *asset, gn_error *reason)
{
    (void)loader, (void)from, (void)kind;
    const char *key = file_key(name);
    if (!key)
        return fail_memory(reason);
    const Bytes *file = table_value(shelf.files, key, strlen(key));
    if (!file)
        return fail_with(reason, GN_BAD_INPUT,
                         "\"%.200s\" is missing; drop it together with the model", name);
    *asset = (Asset){key, *file};
    return !is_lfs_pointer(file->bytes) ||
           fail_at(reason, ((Origin){name, 0}), LFS_POINTER_MESSAGE);
}

static bool read_file(Loader *loader, const ModelFormat *format)
{
    Asset file;
    if (!format)
        return loader_fail(loader, "the page reads .obj, .gltf, .glb, .ply, .stl and .off");
    return (PUSH(loader->files, loader->path) || fail_memory(loader->error)) &&
           find_file(loader, NULL, loader->path, ASSET_DATA, &file, loader->error) &&
           format->read(loader, file.contents);
}

static const Model *read_model(const Object *object)
{
    Shared *owner = shared_create(&shelf.owners, NULL);
    const char *path =
        owner && object->path ? arena_print(&owner->memory, "%s", object->path) : NULL;
    if (!owner || !path != !object->path)
        return (void)fail_memory(&host.error), NULL;
    Loader loader = {&owner->memory,
                     path,
                     object->crease,
                     1,
                     find_file,
                     NULL,
                     &host.error,
                     NULL,
                     owner,
                     .hide = object->hide.node,
                     host.renderer.isa};
    if (!path)
        return loader_finish(&loader, "shape",
                             loader_shape(&loader, (Shape)object->shape, object->segments));
    const ModelFormat *format = find_format(own_formats, path);
    return loader_finish(&loader, format ? format->name : "", read_file(&loader, format));
}

static bool load_models(void *state, Object *objects, int count, SharedList *held, int *at,
                        gn_error *error)
{
    (void)state, (void)held;
    for (*at = 0; *at < count; ++*at) {
        Object *object = &objects[*at];
        if (!object->path && object->shape == ABSENT)
            continue;
        const char *key =
            arena_print(&host.request, "%d %d %llx %g %s", object->shape, object->segments,
                        (unsigned long long)hash_node(0, object->hide.node), object->crease,
                        object->path ? object->path : "");
        void **slot = key ? table_slot(&shelf.models, &shelf.memory, key, strlen(key)) : NULL;
        if (!slot)
            return fail_memory(error);
        if (!*slot && !(*slot = (void *)read_model(object)))
            return false;
        object->model = *slot;
    }
    return true;
}

static bool refuse_light_files(Light *light, SharedList *held, const gn_allocator *allocator,
                               gn_error *error)
{
    (void)held, (void)allocator;
    return !light->shadow.layout.map ||
           fail_with(error, GN_BAD_INPUT, "shadow.map: the page reads no captured maps");
}

/* It lasts until the next request. */
static gn_scene *new_scene(const SceneLoader *loader)
{
    gn_scene *scene = scene_create(loader, &host.error);
    if (!scene || PUSH(host.scenes, scene))
        return scene;
    gn_scene_destroy(scene);
    return (void)fail_memory(&host.error), NULL;
}

static const SceneLoader shelf_loader = {load_models, refuse_light_files};

bool show_model(const char *path)
{
    gn_scene *defaults = new_scene(&shelf_loader),
             *scene = defaults ? new_scene(&shelf_loader) : NULL;
    if (!scene || !scene_show_model(scene, path, &host.error))
        return false;
    give_changed_keys(&scene->scene, &defaults->scene);
    Writer out = {&host.request};
    write_scene_json(&out, &scene->scene);
    return answer_written(&out);
}

gn_scene *scene_from_node(const Node *root)
{
    gn_scene *scene = new_scene(&shelf_loader);
    bool ok = scene && scene_read(scene, root, NULL, &host.error) &&
              scene_validate(&scene->scene, &host.error);
    return ok ? scene : NULL;
}

static const Node *parse(const char *json)
{
    return node_parse(&host.request, json, (Origin){"scene", 0}, &host.error);
}

gn_scene *scene_from_json(const char *json)
{
    const Node *root = parse(json);
    return root ? scene_from_node(root) : NULL;
}

static bool skip_models(void *state, Object *objects, int count, SharedList *held, int *at,
                        gn_error *error)
{
    (void)state, (void)held, (void)error;
    static const Model empty;
    for (*at = 0; *at < count; ++*at)
        objects[*at].model = &empty;
    return true;
}

bool apply(const char *json, const char *settings)
{
    static const SceneLoader loader = {skip_models, refuse_light_files, NULL, NULL, true};
    const Node *root = parse(json), *pairs = root ? parse(settings) : NULL;
    gn_scene *scene = pairs ? new_scene(&loader) : NULL;
    if (!scene || !scene_read(scene, root, NULL, &host.error))
        return false;
    bool ok = true;
    for (const Node *pair = pairs->first; pair; pair = pair->next)
        ok &= scene_set_node(scene, pair->first->text, pair->last, NULL, &host.error);
    Writer out = {&host.request};
    write_scene_json(&out, &scene->scene);
    return answer_written(&out) && ok;
}
