/* Models from files. Each is read once, for as long as it is in use or was so lately. */
#include "host/assimp/assimp.h"
#include "host/codecs/codecs.h"
#include "host/scenes/assets.h"
#include "host/scenes/context.h"
#include "host/system/guard.h"

#include <errno.h>
#include <string.h>

#define MAX_MODEL_FILE ((size_t)4095 << 20)

/* Of models that no scene uses. */
#define IDLE_BYTES ((size_t)64 << 20)

/* So many models wait at most, to have their textures decoded side by side. */
enum { MOST_WAITING = 32 };

/* All that a mesh depends on. Two paths to one file have the same identity. */
typedef struct {
    FileState file;
    int64_t shape, segments, crease;
    uint64_t hidden;
} Identity;

static const ModelFormat *format_of(const char *path)
{
    const ModelFormat *own = find_format(own_formats, path);
    return own ? own : find_format(assimp_formats, path);
}

static bool identify(const Object *object, Identity *identity, gn_error *error)
{
    *identity = (Identity){.shape = object->shape,
                           .segments = object->segments,
                           .hidden = hash_node(0, object->hide.node)};
    if (!object->path)
        return true;
    guard_input(object->path);
    FileKind kind = system_examine(object->path, NULL);
    if (kind == NO_FILE)
        return fail_in(error, object->path, "cannot read it: %s", strerror(errno));
    if (kind != REGULAR_FILE)
        return fail_in(error, object->path, "expected a regular file");
    if (!format_of(object->path))
        return fail_in(error, object->path,
                       "expected a model (.obj, .gltf, .glb, .ply, .stl, .off, .fbx, .dae or "
                       ".3mf), or a scene "
                       "file (.yaml) as the input");
    *identity = (Identity){file_state(object->path), ABSENT, 0, (int64_t)(object->crease * 1e9),
                           identity->hidden};
    return true;
}

/* Models that are read but for their textures. */
typedef struct {
    gn_context *context;
    Loader loaders[MOST_WAITING];
    int objects[MOST_WAITING];
    int count, bitmap_count;
    bool has_trimmed;
} Waiting;

static bool finish_models(Waiting *waiting, bool ok, int *at)
{
    gn_context *context = waiting->context;
    int count = waiting->count;
    Loader *loaders[MOST_WAITING] = {0};
    for (int i = 0; i < count; i++)
        loaders[i] = &waiting->loaders[i];
    ok = ok && decode_bitmaps(loaders, count);
    for (int i = 0; i < count; i++) {
        Loader *loader = loaders[i];
        *at = ok ? waiting->objects[i] : *at;
        const Model *model =
            loader_finish(loader, loader->path ? format_of(loader->path)->name : "shape", ok);
        ok = model;
        for (size_t b = 0; !ok && b < loader->owner->needs.count; b++)
            cache_forget(&context->bitmaps, loader->owner->needs.items[b]);
        if (!ok)
            cache_forget(&context->models, loader->owner);
        for (int n = 0; ok && context->options.warn && n < model->note_count; n++)
            if (model->notes[n].is_warning)
                context->options.warn(context->options.warn_user, model->files[0],
                                      model->notes[n].text);
    }
    waiting->count = waiting->bitmap_count = 0;
    return ok;
}

static bool read_model(Loader *loader, const Object *object)
{
    if (!object->path)
        return loader_shape(loader, (Shape)object->shape, object->segments);
    Bytes file;
    const char *path = arena_print(loader->arena, "%s", object->path);
    if (!path || !PUSH(loader->files, path))
        return fail_memory(loader->error);
    loader->path = path;
    return file_read(&loader->scratch, path, MAX_MODEL_FILE, &file, loader->error) &&
           (!is_lfs_pointer(file.bytes) || fail_in(loader->error, path, LFS_POINTER_MESSAGE)) &&
           format_of(path)->read(loader, file);
}

static bool begin_model(Waiting *waiting, Object *object, int index, SharedList *held,
                        gn_error *error)
{
    gn_context *context = waiting->context;
    Identity identity;
    if (!identify(object, &identity, error))
        return false;
    Shared *owner = cache_find(&context->models, &identity, sizeof identity);
    if (owner)
        return object->model = owner->value, shared_hold(held, owner) || fail_memory(error);
    if (!waiting->has_trimmed) {
        cache_trim(&context->models, IDLE_BYTES);
        cache_trim(&context->bitmaps, 0);
        waiting->has_trimmed = true;
    }
    owner = shared_create(held, context->memory.allocator);
    if (!owner || !(owner->value = TAKE_ZEROED(&owner->memory, Model, 1)) ||
        !cache_add(&context->models, &identity, sizeof identity, owner))
        return fail_memory(error);
    object->model = owner->value;
    Loader *loader = &waiting->loaders[waiting->count];
    waiting->objects[waiting->count++] = index;
    *loader = (Loader){&owner->memory,
                       object->path,
                       object->crease,
                       context->renderer.threads,
                       read_asset_file,
                       context->options.asset_root,
                       error,
                       &installed_codecs,
                       owner,
                       &context->bitmaps,
                       owner->value,
                       object->hide.node,
                       context->renderer.isa};
    bool ok = read_model(loader, object);
    waiting->bitmap_count += loader->bitmap_count;
    return ok;
}

/* Long lists repeat one model, and need not ask the system about it each time. */
static bool has_same_source(const Object *a, const Object *b)
{
    return a->shape == b->shape && a->segments == b->segments && a->crease == b->crease &&
           a->hide.node == b->hide.node &&
           (a->path && b->path ? strcmp(a->path, b->path) == 0 : a->path == b->path);
}

bool load_model_files(void *state, Object *objects, int count, SharedList *held, int *at,
                      gn_error *error)
{
    Waiting waiting = {state};
    bool ok = true;
    for (int i = 0; ok && i < count; i++) {
        *at = i;
        bool has_source = objects[i].path || objects[i].shape != ABSENT;
        if (has_source && i && has_same_source(&objects[i], &objects[i - 1]))
            objects[i].model = objects[i - 1].model;
        else if (has_source)
            ok = begin_model(&waiting, &objects[i], i, held, error);
        if (waiting.count == MOST_WAITING || !waiting.bitmap_count ||
            waiting.bitmap_count >= 2 * waiting.context->renderer.threads)
            ok = finish_models(&waiting, ok, at);
    }
    return finish_models(&waiting, ok, at);
}
