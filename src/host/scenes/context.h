/* What a gn_context holds, and how its scenes get their files. */
#pragma once

#include "core/base/cache.h"
#include "core/settings/editing.h"
#include "host/gl/lookup/shader_filter.h"

struct gn_context {
    Renderer renderer;
    ShaderFilters shaders;
    gn_context_options options;
    Arena memory;
    Cache models, bitmaps;
    SceneLoader loader; /* its state is this context */
};

__typeof__(*(SceneLoader){0}.load_models) load_model_files;

SceneLoader loader_of_files(gn_context *context);

/* By its name. Any other file is taken for a model. */
bool is_scene_file(const char *path);

/* Up to so many pixels, a frame has too few tiles to share among threads, and frames go side by
 * side instead. */
enum { SMALL_FRAME = 640 * 480 };

static inline bool is_small_frame(const gn_scene *scene, int most_pixels)
{
    return (double)scene->scene.image.width * scene->scene.image.height <= most_pixels;
}

/* One that renders as `like` does, on the calling thread alone. */
gn_context *context_for_one_thread(const gn_context *like, gn_error *error);
