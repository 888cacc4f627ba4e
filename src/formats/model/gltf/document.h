/* A glTF file's JSON, and typed access to it.
 *
 * The first failure is kept. After it the getters return their fallbacks, so a caller may read
 * several values and look at `failed` once, before it relies on them. A member that is null counts
 * as absent, and a NULL object has no members. */
#pragma once

#include "formats/model/loader.h"

#include <jansson.h>

/* What is known of each item of the top-level lists. They are read when they are first used. */
typedef struct GltfAccessor GltfAccessor;
typedef struct GltfMaterial GltfMaterial;
typedef struct GltfImage GltfImage;
typedef struct GltfNode GltfNode;
typedef struct GltfSkin GltfSkin;

typedef struct {
    Loader *loader;
    bool failed;
    json_t *root;
    Bytes binary;          /* a GLB's second chunk */
    LIST(Bytes) data_uris; /* those that were kept from the parser */

    Bytes *buffers, *unpacked_views;
    GltfAccessor *accessors;
    GltfMaterial *materials;
    GltfImage *images;
    GltfNode *nodes;
    GltfSkin *skins;

    LIST(const char *) buffer_files; /* the contents of each, once */
    int64_t buffer_bytes;            /* of all that were read */
    int64_t unpacked_bytes;
    int64_t sparse_count; /* of all accessors that were read */
    int32_t *places;      /* zeros, for numbering a primitive's vertices */
    size_t place_count;
} Gltf;

/* Reads JSON or GLB. Close it on failure too. */
bool gltf_open(Gltf *gltf, Loader *loader, Bytes file);
void gltf_close(Gltf *gltf);

/* The text of an object's "uri"; no bytes if it has none. */
Bytes gltf_uri(Gltf *gltf, const json_t *object);

/* Fails with a message that starts with the place, such as `accessors[3].count`. `at` is an object
 * or a list, and `key` one of its members or NULL. */
PRINTF_LIKE(4)
void gltf_fail(Gltf *gltf, const json_t *at, const char *key, const char *format, ...);
#define gltf_refuse(...) (gltf_fail(__VA_ARGS__), false)

/* Records the failure of one of the loader's functions. */
static inline bool gltf_check(Gltf *gltf, bool ok)
{
    gltf->failed |= !ok;
    return ok && !gltf->failed;
}

#define gltf_allocated(gltf, ok) gltf_check(gltf, (ok) || fail_memory((gltf)->loader->error))
#define gltf_ignore(gltf, ...) \
    gltf_check(gltf, !(gltf)->failed && loader_ignore((gltf)->loader, __VA_ARGS__))
#define gltf_warn(gltf, ...) \
    gltf_check(gltf, !(gltf)->failed && loader_warn((gltf)->loader, __VA_ARGS__))

/* Zeroed scratch memory. */
void *gltf_take(Gltf *gltf, size_t count, size_t size);

/* Makes `*table` on the first call, with a zeroed entry for each item of a top-level list. */
#define gltf_table(gltf, table, list) \
    ((gltf)->table || \
     ((gltf)->table = gltf_take(gltf, gltf_count(gltf, list), sizeof *(gltf)->table)))

bool gltf_has(const json_t *object, const char *key);
bool gltf_require(Gltf *gltf, const json_t *object, const char *key);

const json_t *gltf_object(Gltf *gltf, const json_t *object, const char *key);
const json_t *gltf_extension(Gltf *gltf, const json_t *object, const char *name);
const json_t *gltf_list(Gltf *gltf, const json_t *object, const char *key);
const json_t *gltf_object_at(Gltf *gltf, const json_t *list, size_t index);
const char *gltf_text(Gltf *gltf, const json_t *object, const char *key, const char *fallback);
bool gltf_flag(Gltf *gltf, const json_t *object, const char *key);
double gltf_number(Gltf *gltf, const json_t *object, const char *key, double fallback);
int64_t gltf_integer(Gltf *gltf, const json_t *object, const char *key, int64_t low, int64_t high,
                     int64_t fallback);
Vec3 gltf_vector(Gltf *gltf, const json_t *object, const char *key, Vec3 fallback);

/* Leaves the values as they are if the member is absent. */
void gltf_numbers(Gltf *gltf, const json_t *object, const char *key, int count, double *values);

/* The place of a text in a list of names that ends with NULL. */
int gltf_choice(Gltf *gltf, const json_t *object, const char *key, const char *const names[],
                int fallback);

/* The length of a top-level list, and an object in it. */
size_t gltf_count(Gltf *gltf, const char *list);
const json_t *gltf_item(Gltf *gltf, const char *list, int index);

/* An index into a top-level list, from a member or from an item of a list. ABSENT_INDEX if there is
 * none, for which gltf_item() gives NULL. */
enum { ABSENT_INDEX = -1 };
int gltf_index(Gltf *gltf, const json_t *object, const char *key, const char *list);
int gltf_index_at(Gltf *gltf, const json_t *indices, size_t place, const char *list);

/* ---- Bytes: buffers, their views, and what URIs name ---- */

#define MAX_BUFFER_BYTES ((int64_t)UINT32_MAX)

/* One of the two is set. */
typedef struct {
    Bytes embedded;
    const char *path;
} UriTarget;

/* Decodes the "uri" that the object must have. */
bool gltf_follow_uri(Gltf *gltf, const json_t *object, UriTarget *target);

typedef struct {
    Bytes data;    /* not followed by a NUL */
    size_t stride; /* 0 where elements are packed */
} GltfView;

/* The "bufferView" that the object must have. */
bool gltf_view(Gltf *gltf, const json_t *object, GltfView *view);

/* A part of a buffer, from an object's "buffer", "byteOffset" and "byteLength". */
bool gltf_buffer_part(Gltf *gltf, const json_t *object, Bytes *part);

#define MESHOPT "EXT_meshopt_compression"
#define MESHOPT_2 "KHR_meshopt_compression"

/* Decodes a view that has one of those and no plain copy. Else `contents` stays empty. */
bool gltf_unpack_view(Gltf *gltf, int index, Bytes *contents);

/* Records the failure of a codec's `open`. */
#define gltf_undecoded(gltf, what, command) \
    gltf_check(gltf, fail_undecoded((gltf)->loader, what, (gltf)->loader->error, command))

/* NULL unless the item names a file. It finds no fault, since the item may be unused. */
const char *gltf_uri_path(Gltf *gltf, const json_t *object);

/* Typed arrays in a glTF's buffers. They are read in place, an element at a time, so one that many
 * primitives share costs each of them only what it uses. */

typedef enum {
    COMPONENT_INT8 = 5120,
    COMPONENT_UINT8,
    COMPONENT_INT16,
    COMPONENT_UINT16,
    COMPONENT_UINT32 = 5125,
    COMPONENT_FLOAT
} Component;

/* What stands for 1 in a normalized accessor; 0 for the types that are never normalized. */
int component_unit(Component component);

typedef struct {
    const char *bytes; /* NULL for zeros */
    size_t stride;
    Component component;
} Elements;

struct GltfAccessor {
    const json_t *json;
    size_t count;
    int width; /* components in an element */
    bool normalized;
    Elements dense;
    size_t sparse_count;
    Elements sparse_indices, sparse_values;
};

/* The accessor that a member names, whose width must be within the two given. NULL if there is
 * none, and on failure. */
const GltfAccessor *gltf_accessor(Gltf *gltf, const json_t *object, const char *key, int narrowest,
                                  int widest);

/* The same for one that must hold unsigned integers. */
const GltfAccessor *gltf_integer_accessor(Gltf *gltf, const json_t *object, const char *key,
                                          int width);

/* Fills as many values as the accessor is wide. It refuses an element that the accessor lacks, and
 * one that is not finite. */
bool gltf_element(Gltf *gltf, const GltfAccessor *accessor, size_t index, double *values);

/* The same for `count` elements of an accessor of single unsigned integers. */
bool gltf_integers(Gltf *gltf, const GltfAccessor *accessor, size_t first, size_t count,
                   uint32_t *values);
