/* The readers. Each fills the loader from the file at loader->path. */
#pragma once

#include "model/loader.h"

/* `file` is followed by a NUL. */
bool read_obj(Loader *loader, Bytes file);
bool read_gltf(Loader *loader, Bytes file); /* JSON or GLB, told by its content */

/* These need Assimp. */
bool read_ply(Loader *loader, Bytes file);
bool read_stl(Loader *loader, Bytes file);
bool read_fbx(Loader *loader, Bytes file);
bool read_collada(Loader *loader, Bytes file);
