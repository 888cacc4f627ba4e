#include "formats/model/loader.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

enum { MAX_NOTES = 100 };

const Mesh *loader_mesh(Loader *loader, Geometry *geometry)
{
    const Mesh *mesh =
        mesh_build(loader->arena, geometry, loader->crease, loader->threads, loader->isa);
    geometry_free(geometry);
    return mesh || fail_memory(loader->error) ? mesh : NULL;
}

bool loader_place(Loader *loader, const Mesh *mesh, Matrix to_model)
{
    Matrix from_stored = matrix_product(to_model, mesh->to_model);
    Box box = transform_box(&from_stored, mesh->bounds);
    if (!(vec_length(box.low) + vec_length(box.high) <= 4 * MAX_COORDINATE) ||
        isnan(matrix_determinant(&to_model)))
        return loader_fail(loader, "a transform puts a mesh beyond 1e12, or is not a number");
    if (!(fabs(matrix_determinant(&to_model)) > 1e-36))
        return loader_ignore(loader, "meshes with a scale of 0");
    loader->triangle_count += mesh->triangle_count;
    if (loader->triangle_count > MAX_TRIANGLES)
        return loader_fail(loader, "more than %d triangles after instancing", MAX_TRIANGLES);
    if (loader->parts.count == MAX_PARTS)
        return loader_fail(loader, "more than %d instances of meshes", MAX_PARTS);
    return PUSH(loader->parts, (ModelPart){mesh, to_model}) || fail_memory(loader->error);
}

bool loader_shape(Loader *loader, Shape shape, int segments)
{
    Geometry geometry = {0};
    const Mesh *mesh = shape_geometry(shape, segments, &geometry) || fail_memory(loader->error)
                           ? loader_mesh(loader, &geometry)
                           : NULL;
    geometry_free(&geometry);
    return mesh && loader_place(loader, mesh, matrix_identity());
}

bool fail_undecoded(const Loader *loader, const char *what, gn_error *error, const char *command)
{
    gn_error reason =
        loader->codecs ? *error : (gn_error){.message = "this gnomon has no decoder for it"};
    bool is_gltf = ends_with(loader->path, ".glb") || ends_with(loader->path, ".gltf");
    set_error(error, GN_ENVIRONMENT, (Origin){loader->path}, "it has %s: %s%s%s%s", what,
              reason.message, is_gltf ? "; or convert it with `" : "", is_gltf ? command : "",
              is_gltf ? "`" : "");
    return false;
}

void loader_protect_image(Loader *loader, const char *from, const char *name)
{
    loader->read_asset(loader, from, name, ASSET_UNUSED_IMAGE, &(Asset){0}, &(gn_error){0});
}

/* Names in an untrusted file could hold a terminal's control codes. */
bool loader_note(Loader *loader, bool is_warning, const char *format, ...)
{
    char text[512];
    va_list values;
    va_start(values, format);
    vsnprintf(text, sizeof text, format, values);
    va_end(values);
    for (char *c = text; *c; c++)
        if ((unsigned char)*c < ' ' || *c == 127)
            *c = '?';
    if (loader->notes.count >= MAX_NOTES)
        snprintf(text, sizeof text, "and more");
    for (size_t i = 0; i < loader->notes.count; i++)
        if (loader->notes.items[i].is_warning == is_warning &&
            strcmp(loader->notes.items[i].text, text) == 0)
            return true;
    Note note = {arena_print(loader->arena, "%s", text), is_warning};
    return (note.text && PUSH(loader->notes, note)) || fail_memory(loader->error);
}

/* Moves a list into the arena. `*ok` turns false if there is no memory. */
static void *keep(Loader *loader, void *items, size_t count, size_t size, bool *ok)
{
    void *kept = *ok ? arena_take(loader->arena, count, size) : NULL;
    *ok = *ok && (kept || fail_memory(loader->error));
    if (kept && count)
        memcpy(kept, items, count * size);
    free(items);
    return kept;
}

#define KEEP(list) \
    keep(loader, loader->list.items, loader->list.count, sizeof *loader->list.items, &ok)

const Model *loader_finish(Loader *loader, const char *format, bool ok)
{
    ok = ok && check_patterns(loader) &&
         (loader->parts.count || loader->may_be_empty ||
          loader_fail(loader,
                      loader->hide ? "hide: it leaves no triangles" : "it has no triangles")) &&
         decode_bitmaps(&loader, 1) && (!loader->has_one_sided || find_shells(loader));
    Model *model = !ok ? NULL : loader->model ? loader->model : TAKE(loader->arena, Model, 1);
    ok = ok && (model || fail_memory(loader->error));
    Model kept = {format,
                  .part_count = (int)loader->parts.count,
                  (int)loader->lights.count,
                  (int)loader->cameras.count,
                  (int)loader->notes.count,
                  (int)loader->files.count,
                  loader->triangle_count,
                  loader->owner,
                  NULL,
                  (int)loader->names.count,
                  loader->animated.animations,
                  loader->animated.animation_count,
                  loader->animated.rig,
                  loader->animated.pose};
    kept.parts = KEEP(parts);
    kept.lights = KEEP(lights);
    kept.cameras = KEEP(cameras);
    kept.notes = KEEP(notes);
    kept.files = KEEP(files);
    kept.names = KEEP(names);
    if (kept.rig)
        *(Arena *)kept.rig = loader->scratch;
    else
        arena_free(&loader->scratch);
    if (!ok)
        return NULL;
    *model = kept;
    return model;
}
