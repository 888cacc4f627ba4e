#include "core/mesh/weld.h"

#include <string.h>

/* The colour counts too, or a point with many colours would make a long search. */
static size_t hash_vertex(Vec3 point, const VertexColor *color)
{
    double numbers[4] = {point.x + 0.0, point.y + 0.0, point.z + 0.0, /* -0 becomes 0 */
                         color ? color->r + 1e3 * color->g + 1e6 * color->b : 0};
    uint64_t words[4], hash = 0;
    memcpy(words, numbers, sizeof words);
    for (int i = 0; i < 4; i++) {
        hash = (hash ^ words[i] ^ words[i] >> 32) * 0x9e3779b97f4a7c15;
        hash ^= hash >> 29;
    }
    return (size_t)hash;
}

static bool is_vertex(const Geometry *geometry, int32_t index, Vec3 point, const VertexColor *color)
{
    Vec3 known = geometry->positions.items[index];
    const VertexColor *own = color ? &geometry->colors.items[index] : NULL;
    return known.x == point.x && known.y == point.y && known.z == point.z &&
           (!own || (own->r == color->r && own->g == color->g && own->b == color->b));
}

static bool grow(Welder *welder)
{
    const Geometry *geometry = welder->geometry;
    size_t size = MAX(4 * welder->size, 1024);
    while (size <= 2 * welder->expected)
        size *= 2;
    int32_t *table = allocate_items(size, sizeof *table);
    if (!table)
        return false;
    memset(table, 0, size * sizeof *table);
    for (size_t i = 0; i < geometry->positions.count; i++) {
        size_t slot = hash_vertex(geometry->positions.items[i],
                                  geometry->colors.count ? &geometry->colors.items[i] : NULL);
        while (table[slot & (size - 1)])
            slot++;
        table[slot & (size - 1)] = (int32_t)i + 1;
    }
    free(welder->table);
    welder->table = table, welder->size = size;
    return true;
}

int32_t weld(Welder *welder, Vec3 point, const VertexColor *color)
{
    Geometry *geometry = welder->geometry;
    if (2 * geometry->positions.count >= welder->size && !grow(welder))
        return -1;
    size_t mask = welder->size - 1, slot = hash_vertex(point, color) & mask;
    for (; welder->table[slot]; slot = (slot + 1) & mask)
        if (is_vertex(geometry, welder->table[slot] - 1, point, color))
            return welder->table[slot] - 1;
    if (!PUSH(geometry->positions, point) || (color && !PUSH(geometry->colors, *color)))
        return -1;
    return (welder->table[slot] = (int32_t)geometry->positions.count) - 1;
}

static float linear_of(float encoded)
{
    float x = CLAMP(encoded, 0, 1);
    return x > SRGB_KNEE ? MIN(SRGB_CURVE(x), 1) : SRGB_LINE(x);
}

VertexColor vertex_color(float red, float green, float blue)
{
    return (VertexColor){linear_of(red), linear_of(green), linear_of(blue), 1};
}
