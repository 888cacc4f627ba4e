/* What the public header's opaque types hold. */
#pragma once

#include "io/mesh_library.h"
#include "render/renderer.h"

struct gn_context {
    Renderer renderer;
    MeshLibrary library;
};

struct gn_scene {
    gn_context *context;
    Arena memory;
    Scene scene;
};
