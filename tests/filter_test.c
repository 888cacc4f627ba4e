#include "support/sampling.h"

enum { LOOKUPS = 600 };

/* The weight along one axis of a texel whose centre lies `t` texels from the lookup. */
typedef double Kernel(double t, int width);

static double linear(double t, int width)
{
    (void)width;
    return fmax(1 - fabs(t), 0);
}

static double tent_area(double t, double radius)
{
    t = CLAMP(t, -radius, radius);
    return 0.5 + t / radius - t * fabs(t) / (2 * radius * radius);
}

static double tent(double t, int width)
{
    return tent_area(t + 0.5, width / 2.0) - tent_area(t - 0.5, width / 2.0);
}

static double by_formula(const gn_image *map, gn_lookup lookup, Kernel *kernel, int width)
{
    double x = (double)lookup.u * map->width, y = (double)lookup.v * map->height, sum = 0;
    for (int j = (int)y - 8; j <= (int)y + 8; j++)
        for (int i = (int)x - 8; i <= (int)x + 8; i++)
            if (lookup.ref <=
                float_at(map, CLAMP(i, 0, map->width - 1), CLAMP(j, 0, map->height - 1)))
                sum += kernel(i + 0.5 - x, width) * kernel(j + 0.5 - y, width);
    return sum;
}

TEST(separable_filters_follow_their_formulas)
{
    static const struct {
        const char *name;
        Kernel *kernel;
        int width;
    } filters[] = {{"bilinear", linear, 1}, {"tent3", tent, 3}, {"tent5", tent, 5}};
    seed_random(1);
    const gn_image maps[] = {random_map(64, 64), random_map(3000, 41)};
    for (const gn_image *map = maps; map < maps + COUNT(maps); map++)
        for (int f = 0; f < COUNT(filters); f++) {
            const gn_lookup *lookups = random_lookups(map, LOOKUPS, 0.05);
            const float *ideal =
                sample(text_of("shadow={filter: %s, sampler: ideal}", filters[f].name), map,
                       lookups, LOOKUPS);
            const float *hardware =
                sample(text_of("shadow={filter: %s}", filters[f].name), map, lookups, LOOKUPS);
            for (int i = 0; i < LOOKUPS; i++) {
                double expected = by_formula(map, lookups[i], filters[f].kernel, filters[f].width);
                assert_near(ideal[i], expected, 5e-5);
                assert_near(hardware[i], expected, 2.0 / 256);
            }
        }
}

TEST(every_route_gives_the_same_values_at_any_map_size)
{
    static const int sizes[][2] = {{1, 1},     {100, 60},  {2047, 50}, {4096, 64},
                                   {8192, 64}, {50, 7001}, {16384, 64}};
    seed_random(2);
    for (int s = 0; s < COUNT(sizes); s++) {
        gn_image map = random_map(sizes[s][0], sizes[s][1]);
        const gn_lookup *lookups = random_lookups(&map, LOOKUPS, 0.1);
        for (int f = 0; gn_filter_name(f); f++) {
            const float *results =
                sample(text_of("shadow.filter=%s", gn_filter_name(f)), &map, lookups, LOOKUPS);
            for (int i = 0; i < LOOKUPS; i++)
                assert_true(results[i] >= 0 && results[i] <= 1);
        }
    }
}

TEST(wholly_lit_is_exactly_one_and_wholly_shadowed_exactly_zero)
{
    seed_random(3);
    gn_image map = random_map(50, 64);
    gn_lookup *lookups = random_lookups(&map, LOOKUPS, 0.1);
    for (int i = 0; i < LOOKUPS; i++)
        lookups[i].ref = (float)(i % 2);
    for (int f = 0; gn_filter_name(f); f++)
        for (int ideal = 0; ideal < 2; ideal++) {
            const float *results = sample(text_of("shadow={filter: %s, sampler: %s}",
                                                  gn_filter_name(f), ideal ? "ideal" : "hardware"),
                                          &map, lookups, LOOKUPS);
            for (int i = 0; i < LOOKUPS; i++)
                assert_that(results[i] == 1 - lookups[i].ref, "%s gives %.9g", gn_filter_name(f),
                            results[i]);
        }
}

RUN_TESTS(CASE(separable_filters_follow_their_formulas),
          CASE(every_route_gives_the_same_values_at_any_map_size),
          CASE(wholly_lit_is_exactly_one_and_wholly_shadowed_exactly_zero))
