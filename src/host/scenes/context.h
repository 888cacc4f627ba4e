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

/* Whether one of `count` frames is better left to one thread. A small frame has too few tiles to
 * share. With several frames for each thread, larger ones go side by side too, since each has
 * steps that take one thread. */
static inline bool goes_side_by_side(const gn_scene *scene, size_t count, int threads)
{
    return (double)scene->scene.image.width * scene->scene.image.height <=
           (count >= 4 * (size_t)threads ? 1920 * 1200 : 640 * 480);
}

/* One that renders as `like` does, on the calling thread alone. */
gn_context *context_for_one_thread(const gn_context *like, gn_error *error);
