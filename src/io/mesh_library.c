#include "io/mesh_library.h"

#include "base/text.h"
#include "io/file.h"
#include "io/obj.h"

#include <errno.h>
#include <string.h>
#include <sys/stat.h>

#define MAX_MODEL_FILE ((size_t)4095 << 20)

#ifdef __APPLE__
#define st_mtim st_mtimespec
#endif

/* All that a mesh depends on. Two paths to one file have the same identity. */
typedef struct {
    int64_t device, inode, size, seconds, nanoseconds, shape, segments, crease;
} Identity;

struct LoadedMesh {
    LoadedMesh *next;
    Identity identity;
    const Mesh *mesh;
};

static bool identify(const Object *object, Identity *identity, gn_error *error)
{
    *identity = (Identity){.shape = object->shape, .segments = object->segments};
    if (!object->path)
        return true;
    Origin origin = {object->path, 0};
    struct stat file;
    if (stat(object->path, &file) != 0)
        return fail_at(error, origin, "cannot read it: %s", strerror(errno));
    if (!S_ISREG(file.st_mode))
        return fail_at(error, origin, "expected a regular file");
    if (!ends_with(object->path, ".obj"))
        return fail_at(error, origin,
                       "expected a model (.obj), or a scene file (.yaml) as the input");
    *identity = (Identity){(int64_t)file.st_dev,
                           (int64_t)file.st_ino,
                           file.st_size,
                           file.st_mtim.tv_sec,
                           file.st_mtim.tv_nsec,
                           ABSENT,
                           0,
                           (int64_t)(object->crease * 1e9)};
    return true;
}

static bool read_geometry(const Object *object, Geometry *geometry, gn_error *error)
{
    if (!object->path)
        return shape_geometry((Shape)object->shape, object->segments, geometry) ||
               fail_memory(error);
    Arena scratch = {0};
    Bytes file;
    bool ok = file_read(&scratch, object->path, MAX_MODEL_FILE, &file, error) &&
              obj_parse(file.bytes, file.size, object->path, geometry, error);
    arena_free(&scratch);
    return ok;
}

const Mesh *library_mesh(MeshLibrary *library, const Object *object, int threads, gn_error *error)
{
    Identity identity;
    if (!identify(object, &identity, error))
        return NULL;
    LoadedMesh **bucket =
        &library->buckets[(uint64_t)(identity.inode + identity.segments) % LIBRARY_BUCKETS];
    for (const LoadedMesh *loaded = *bucket; loaded; loaded = loaded->next)
        if (memcmp(&loaded->identity, &identity, sizeof identity) == 0)
            return loaded->mesh;

    Geometry geometry = {0};
    const Mesh *mesh = NULL;
    if (read_geometry(object, &geometry, error)) {
        LoadedMesh *loaded = TAKE(&library->memory, LoadedMesh, 1);
        mesh = loaded ? mesh_build(&library->memory, &geometry, object->crease, threads) : NULL;
        if (mesh || fail_memory(error)) {
            *loaded = (LoadedMesh){*bucket, identity, mesh};
            *bucket = loaded;
        }
    }
    geometry_free(&geometry);
    return mesh;
}
