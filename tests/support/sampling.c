#include "sampling.h"

gn_image random_map(int width, int height)
{
    float *depths = TAKE(&test_memory, float, width *height);
    for (int i = 0; i < width * height; i++)
        depths[i] = (float)random_between(0, 1);
    return (gn_image){width, height, 1, GN_FLOAT, depths};
}

static float random_coordinate(int size, double margin)
{
    double coordinate = random_between(-margin, 1 + margin);
    return (float)(random_below(4) ? coordinate : round(coordinate * 2 * size) / (2 * size));
}

gn_lookup *random_lookups(const gn_image *map, int count, double margin)
{
    gn_lookup *lookups = TAKE(&test_memory, gn_lookup, count);
    for (int i = 0; i < count; i++) {
        /* Whole vectors must lie inside the map for the fast routes to be taken. */
        double here = i < count / 2 ? margin : -0.3;
        lookups[i].u = random_coordinate(map->width, here);
        lookups[i].v = random_coordinate(map->height, here);
        lookups[i].ref = (float)random_between(0, 1);
    }
    return lookups;
}

const float *sample(const char *settings, const gn_image *map, const gn_lookup *lookups, int count)
{
    float *first = NULL;
    for (const char *const *isa = usable_isas(); *isa; isa++)
        for (int shortcuts = 0; shortcuts < 2; shortcuts++) {
            gn_context *context =
                gn_context_create(&(gn_context_options){1, *isa, shortcuts}, &error);
            gn_scene *scene = load_scene(context, NULL, settings);
            float *results = TAKE(&test_memory, float, count);
            assert_ok(gn_sample(context, scene, map, lookups, (size_t)count, results, &error));
            first = first ? first : results;
            for (int i = 0; i < count; i++)
                assert_that(results[i] == first[i],
                            "%s, %s, shortcuts %d: lookup %d is %.9g, not %.9g", settings, *isa,
                            shortcuts, i, results[i], first[i]);
            gn_scene_destroy(scene);
            gn_context_destroy(context);
        }
    return first;
}
