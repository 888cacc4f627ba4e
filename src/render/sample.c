/* Lookups in a caller's own depth map. */
#include "base/image.h"
#include "base/isa.h"
#include "render/renderer.h"

static bool ready_face(FilterSetup *setup, const Texture *texture, Arena *memory)
{
    if (!take_moments(setup, texture, memory))
        return false;
    for (int y = 0; setup->moments && y < texture->height; y += TILE)
        for (int x = 0; x < texture->width; x += TILE)
            setup->filter->prefilter(setup, texture, x, y);
    return true;
}

bool sample_map(Renderer *renderer, const Light *light, const gn_image *map, bool cube,
                const gn_lookup *lookups, size_t count, float *results, gn_error *error)
{
    if (cube && map->height != 6 * map->width)
        return fail_with(error, GN_BAD_INPUT,
                         "expected a cube's six square faces, one below the other, not %dx%d",
                         map->width, map->height);
    if (map->channels != 1 || MIN(map->width, map->height) < 1 ||
        MAX(map->width, map->height) > MAX_IMAGE_SIZE)
        return fail_with(error, GN_BAD_INPUT, "expected a grey depth map of 1 to %d texels a side",
                         MAX_IMAGE_SIZE);
    const Kernels *kernels = renderer->kernels;
    FilterSetup setup = {kernels->filter_for(&light->shadow), &light->shadow,
                         .depths = depth_model_of_settings(light, map->width), .narrowing = 1,
                         .shortcuts = renderer->shortcuts};
    if (setup.filter->trace)
        return fail_with(error, GN_BAD_INPUT,
                         "the filter %s uses no shadow map, so it cannot sample one",
                         filter_names[light->shadow.filter]);
    if (!shadow_validate(&light->shadow, error))
        return false;
    setup.filter->prepare(&setup);
    Texture texture;
    arena_rewind(&renderer->memory);
    if (!texture_create(&texture, &renderer->memory, map->width, cube ? map->width : map->height,
                        cube, &light->shadow))
        return fail_memory(error);
    kernels->upload(&texture, map);
    for (int face = 0; face < (cube ? 6 : 1); face++) {
        texture = cube ? texture_face(texture, face) : texture;
        if (!ready_face(&setup, &texture, &renderer->memory))
            return fail_memory(error);
        const size_t share = 1 << 14;
#pragma omp parallel for num_threads(renderer->threads) schedule(dynamic) if (count > share)
        for (size_t first = 0; first < count; first += share)
            kernels->filter_list(&setup, &texture, lookups + first, MIN(count - first, share),
                                 results + first);
    }
    return true;
}
