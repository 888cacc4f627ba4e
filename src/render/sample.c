/* Lookups in a caller's own depth map. */
#include "base/image.h"
#include "base/isa.h"
#include "render/renderer.h"

static bool upload(Renderer *renderer, const gn_image *map, FilterSetup *setup, Texture *texture)
{
    Arena *memory = &renderer->memory;
    arena_rewind(memory);
    float *row = TAKE_ZEROED(memory, float, map->width + MAX_LANES);
    if (!row || !texture_create(texture, memory, map->width, map->height, setup->settings) ||
        !take_moments(setup, texture, memory))
        return false;
    for (int y = 0; y < map->height; y++) {
        image_row_to_floats(map, y, row);
        renderer->kernels->upload_row(texture, y, row);
    }
    for (int y = 0; setup->moments && y < map->height; y += TILE)
        for (int x = 0; x < map->width; x += TILE)
            setup->filter->prefilter(setup, texture, x, y);
    return true;
}

bool sample_map(Renderer *renderer, const Light *light, const gn_image *map,
                const gn_lookup *lookups, size_t count, float *results, gn_error *error)
{
    if (map->channels != 1 || MIN(map->width, map->height) < 1 ||
        MAX(map->width, map->height) > MAX_IMAGE_SIZE)
        return fail_with(error, GN_BAD_INPUT, "expected a grey depth map of 1 to %d texels a side",
                         MAX_IMAGE_SIZE);
    const Kernels *kernels = renderer->kernels;
    FilterSetup setup = {kernels->filter_for(&light->shadow), &light->shadow,
                         .depths = depth_model_of_settings(light, map->width),
                         .shortcuts = renderer->shortcuts};
    if (setup.filter->trace)
        return fail_with(error, GN_BAD_INPUT,
                         "the filter %s uses no shadow map, so it cannot sample one",
                         filter_names[light->shadow.filter]);
    if (!shadow_validate(&light->shadow, error))
        return false;
    setup.filter->prepare(&setup);
    Texture texture;
    if (!upload(renderer, map, &setup, &texture))
        return fail_memory(error);
    const size_t share = 1 << 14;
#pragma omp parallel for num_threads(renderer->threads) schedule(dynamic) if (count > share)
    for (size_t first = 0; first < count; first += share)
        kernels->filter_list(&setup, &texture, lookups + first, MIN(count - first, share),
                             results + first);
    return true;
}
