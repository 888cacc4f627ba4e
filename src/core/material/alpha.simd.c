#include "core/material/alpha.h"

#include "core/material/planes.h"
#include "core/material/texels.h"

static void multiply_by_map(const Mapping *mapping, AlphaPoints *points, int count)
{
    const Mapping map = *mapping;
    Ints width = splat_int(map.bitmap->width), height = splat_int(map.bitmap->height),
         nearest = splat_int(-map.nearest);
    QuadPlaces places[ALPHA_BATCH];
    for (int n = 0; n < count; n++) {
        Floats x = fold(map_point(map.transform[0], points[n].u, points[n].v), map.wrap[0]),
               y = fold(map_point(map.transform[1], points[n].u, points[n].v), map.wrap[1]);
        place_quad(&places[n], (Ints){0}, width, pair_around(x, width, map.wrap[0], nearest),
                   pair_around(y, height, map.wrap[1], nearest));
    }
    for (int n = 0; n < count; n++) {
        Ints texels[4];
        load_quad(map.bitmap, &places[n], texels);
        Floats upper = mix(texel_alpha(texels[0]), texel_alpha(texels[1]), places[n].across),
               lower = mix(texel_alpha(texels[2]), texel_alpha(texels[3]), places[n].across);
        points[n].alpha *= mix(upper, lower, places[n].down) / 255;
    }
}

void simd(cut_out)(const Mesh *mesh, const Material *material, AlphaPoints *points, int count,
                   Floats *values)
{
    float alpha = (float)material->alpha, cutoff = (float)material->cutoff;
    for (int n = 0; n < count; n++)
        points[n].alpha = (mesh->colors ? clamp(points[n].alpha, 0, 1) : splat(1)) * alpha;
    const Mapping *maps[] = {&material->color_map, &material->alpha_map};
    for (int i = 0; mesh->uvs && i < COUNT(maps); i++)
        if (has_alpha(maps[i]))
            multiply_by_map(maps[i], points, count);
    for (int n = 0; n < count; n++)
        values[n] = (Floats)((Ints)values[n] | (points[n].alpha < cutoff));
}

void simd(keep_solid)(const Mesh *mesh, const Material *material, AlphaQueue *queue)
{
    AlphaPoints points[ALPHA_BATCH];
    Floats solid[ALPHA_BATCH];
    int count = queue->count, vectors = divide_up(count, LANES);
    queue_points(queue, 0, (AlphaPoints){0}, splat_int(0));
    for (int n = 0; n < vectors; n++) {
        points[n] = (AlphaPoints){load(queue->u + n * LANES), load(queue->v + n * LANES),
                                  load(queue->alpha + n * LANES)};
        solid[n] = splat(0);
    }
    simd(cut_out)(mesh, material, points, vectors, solid);
    int kept = 0;
    for (int n = 0; n < vectors; n++) {
        unsigned lanes = mask_bits(is_number(solid[n]) & (lane_numbers() < count - n * LANES));
        store_ints(queue->tags + kept, compress(lanes, load_ints(queue->tags + n * LANES)));
        kept += __builtin_popcount(lanes);
    }
    queue->count = kept;
}

/* More texels than this take longer to scan than their points take to test. */
enum { LARGEST_SCAN = 64 * 64 };

/* The texels along one axis that points within the ranges read. Returns the lanes in which those
 * lie side by side. */
INLINE Ints texels_read(const Mapping *map, int axis, const AlphaPoints *low,
                        const AlphaPoints *high, Ints *first, Ints *last)
{
    const float *row = map->transform[axis];
    Floats middle = map_point(row, (low->u + high->u) / 2, (low->v + high->v) / 2);
    Floats reach =
        fabsf(row[0]) *
            ((high->u - low->u) / 2 + (absolute(low->u) + absolute(high->u)) * 0x1p-20f) +
        fabsf(row[1]) *
            ((high->v - low->v) / 2 + (absolute(low->v) + absolute(high->v)) * 0x1p-20f) +
        fabsf(row[2]) * 0x1p-20f;
    Ints is_tame = absolute(middle) + reach < 0x1p20f;
    if (map->wrap[axis] == WRAP_REPEAT)
        middle = fraction(where(is_tame, middle));
    int size = axis ? map->bitmap->height : map->bitmap->width;
    Ints from = floor_to_ints(clamp(middle - reach, -1, 2) * (float)size - 0.51f),
         to = floor_to_ints(clamp(middle + reach, -1, 2) * (float)size + 0.51f);
    *first = clamp_int(from, 0, size - 1), *last = clamp_int(to, 0, size - 1);
    return map->wrap[axis] == WRAP_EDGE ? is_tame : is_tame & (*first == from) & (*last == to);
}

/* Multiplies bounds on the alpha by those of a map. */
static void bound_by_map(const Mapping *map, unsigned lanes, const AlphaPoints *low,
                         const AlphaPoints *high, Range *alpha)
{
    Ints left, right, top, bottom;
    Ints is_compact = texels_read(map, 0, low, high, &left, &right) &
                      texels_read(map, 1, low, high, &top, &bottom);
    Range bounds = {splat(0), splat(255)};
    EACH_BIT_IN (lane, lanes & mask_bits(is_compact & ((right - left + 1) * (bottom - top + 1) <=
                                                       LARGEST_SCAN))) {
        const int32_t *texels = (const int32_t *)map->bitmap->texels;
        Range seen = range_empty();
        for (int x = left[lane]; x <= right[lane]; x += LANES) {
            Ints is_past = lane_numbers() > right[lane] - x;
            for (int y = top[lane]; y <= bottom[lane]; y++)
                widen(&seen, (Floats)((Ints)texel_alpha(load_ints(
                                          texels + (ptrdiff_t)y * map->bitmap->width + x)) |
                                      is_past));
        }
        Ints is_own = lane_numbers() == (int)lane;
        bounds = (Range){choose(is_own, splat(least(seen.low)), bounds.low),
                         choose(is_own, splat(greatest(seen.high)), bounds.high)};
    }
    *alpha = (Range){alpha->low * bounds.low / 255, alpha->high * bounds.high / 255};
}

AlphaVerdict simd(judge_ranges)(const Mesh *mesh, const Material *material, unsigned lanes,
                                const AlphaPoints *low, const AlphaPoints *high)
{
    Range alpha = mesh->colors ? (Range){clamp(low->alpha, 0, 1), clamp(high->alpha, 0, 1)}
                               : (Range){splat(1), splat(1)};
    const Mapping *maps[] = {&material->color_map, &material->alpha_map};
    for (int i = 0; mesh->uvs && i < COUNT(maps); i++)
        if (has_alpha(maps[i]))
            bound_by_map(maps[i], lanes, low, high, &alpha);
    const float rounding = 1 + 0x1p-14f, factor = (float)material->alpha,
                cutoff = (float)material->cutoff;
    return (AlphaVerdict){lanes & mask_bits(alpha.low * factor > cutoff * rounding),
                          lanes & mask_bits(alpha.high * factor * rounding < cutoff)};
}

/* The copy with one lane serves the code that has none. */
#if LANES == 1
bool is_solid_at(const Mesh *mesh, const Cluster *cluster, int triangle, float weight_1,
                 float weight_2)
{
    Attributes at = load_attributes(mesh, cluster, triangle);
    AlphaPoints point = alpha_point(&at, splat(weight_1), splat(weight_2));
    Floats value = {0};
    simd(cut_out)(mesh, cluster->material, &point, 1, &value);
    return any(is_number(value));
}
#endif
