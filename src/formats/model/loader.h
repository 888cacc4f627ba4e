/* What the readers of model files share: the model that they fill, its limits, and the way to the
 * files that it names. The readers themselves work on memory. */
#pragma once

#include "core/base/cache.h"
#include "core/base/node.h"
#include "core/base/table.h"
#include "core/base/text.h"
#include "core/mesh/model.h"
#include "formats/model/codecs.h"

enum { MAX_MODEL_NESTING = 4096 };

typedef struct Loader Loader;

/* An unused image, such as a normal map, is not read. It is only kept from being overwritten. */
typedef enum { ASSET_DATA, ASSET_IMAGE, ASSET_UNUSED_IMAGE } AssetKind;

typedef struct {
    const char *path;
    Bytes contents;      /* in the loader's scratch */
    int64_t identity[5]; /* the same for as long as the file is; all 0 if that is not known */
} Asset;

/* Reads what a model names, as its file spells it. `from` is the path of the file that names it. On
 * failure `reason` says why, and is GN_BAD_INPUT unless there is no memory. */
typedef bool ReadAsset(Loader *loader, const char *from, const char *name, AssetKind kind,
                       Asset *asset, gn_error *reason);

typedef struct AssetCache AssetCache;
typedef struct PendingBitmap PendingBitmap;

/* Set the first fields, and zero the rest. */
struct Loader {
    Arena *arena; /* keeps the model */
    const char *path;
    double crease;
    int threads;
    ReadAsset *read_asset;
    const char *asset_root; /* NULL, or a further folder that paths may reach */
    gn_error *error;
    const Codecs *codecs; /* NULL for none */
    Shared *owner;        /* NULL, or that of the arena. Without one, a model has no animations. */
    Cache *bitmap_cache;  /* NULL, or shares image files among models that have owners */
    Model *model;         /* NULL, or where loader_finish() is to put it */
    const Node *hide;     /* NULL, or one pattern or a list */
    int isa;

    Arena scratch; /* lives until loader_finish(), or as long as a rig */
    LIST(ModelPart) parts;
    LIST(ModelLight) lights;
    LIST(ModelCamera) cameras;
    LIST(Note) notes;
    LIST(const char *) files;
    LIST(ModelName) names;
    Table known_names[2]; /* by whether they are hidden */
    bool *patterns_used;
    AssetCache *assets;
    Table bitmap_files;
    PendingBitmap *bitmaps;
    int bitmap_count;
    int64_t triangle_count, texel_count;
    Model animated; /* its fields about animation */
    bool has_one_sided, may_be_empty;
};

#define loader_fail(loader, ...) \
    fail_at((loader)->error, ((Origin){(loader)->path, 0}), __VA_ARGS__)

#define GLTF_TRANSFORM "npx @gltf-transform/cli "

/* Turns the error of a codec's `open` into one that says how to convert the model. */
bool fail_undecoded(const Loader *loader, const char *what, gn_error *error, const char *command);

/* All that return false or NULL have filled the loader's error. */

/* Frees the geometry, on failure too. It must have a face, and its materials must live in the
 * loader's arena. */
const Mesh *loader_mesh(Loader *loader, Geometry *geometry);

/* Refuses a model that grows past the limits. A part that is flattened to nothing is left out. */
bool loader_place(Loader *loader, const Mesh *mesh, Matrix to_model);

/* Builds and places one of the shapes. */
bool loader_shape(Loader *loader, Shape shape, int segments);

/* Takes the name of a node, group or material. `*is_hidden` comes in as that of what lies above it,
 * and turns true if a pattern matches. */
bool loader_name(Loader *loader, const char *name, bool *is_hidden);

/* Refuses a pattern that has matched nothing. */
bool check_patterns(Loader *loader);

/* For every image that a model names, whether it is drawn or not. */
void loader_protect_image(Loader *loader, const char *from, const char *name);

/* A note is kept once, however often it is made. */
PRINTF_LIKE(3) bool loader_note(Loader *loader, bool is_warning, const char *format, ...);
#define loader_warn(loader, ...) loader_note(loader, true, __VA_ARGS__)
#define loader_ignore(loader, ...) loader_note(loader, false, __VA_ARGS__)

/* Releases the loader. NULL if `ok` is false, or if the model has no triangles. */
const Model *loader_finish(Loader *loader, const char *format, bool ok);

/* A model's images. They are measured as they are named, and decoded side by side at the end, so a
 * bitmap has no texels before then. One that is missing or broken is a warning. False is for no
 * memory, or for passing a limit. */

/* `from` is the path of the file that names it. The bitmap is NULL if it cannot be read. */
bool load_bitmap(Loader *loader, const char *from, const char *name, bool grey_is_alpha,
                 const Bitmap **bitmap);

/* The same for an embedded image, which must last as long as the loader's scratch. */
bool embed_bitmap(Loader *loader, Bytes file, const char *name, bool grey_is_alpha,
                  const Bitmap **bitmap);

/* Decodes those of several models together. loader_finish() does it for one that has any left. */
bool decode_bitmaps(Loader *const *loaders, int count);

/* Marks the clusters of inside-out hulls, such as toon outlines. */
bool find_shells(Loader *loader);
