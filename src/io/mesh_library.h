/* Loads each mesh once, however many objects and scenes use it. */
#pragma once

#include "scene/scene.h"

typedef struct LoadedMesh LoadedMesh;

enum { LIBRARY_BUCKETS = 1024 };

/* A zeroed library is empty. Its meshes live in `memory`. */
typedef struct {
    Arena memory;
    LoadedMesh *buckets[LIBRARY_BUCKETS];
} MeshLibrary;

/* The mesh of the object's path, or else of its shape. A file that has changed is read again. */
const Mesh *library_mesh(MeshLibrary *library, const Object *object, int threads, gn_error *error);
