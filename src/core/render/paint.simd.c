/* Colour maps and vertex colours, which multiply a surface's own colour. In a tile that shows any,
 * each surface has a paint: the rows below, in the form of material/planes.h. */
#include "core/material/texels.h"
#include "core/render/block.h"

enum { ROW_TOTAL, ROW_U, ROW_V, ROW_RED, ROW_GREEN, ROW_BLUE, PAINT_ROWS };
_Static_assert(4 * PAINT_ROWS == PAINT_FLOATS, "the rows fill a paint");

/* The w of the first row is a key: these bits, plus KEY_CLUSTER times the place in `drawn` of a
 * cluster that has the material. Pixels of one key are looked up together. */
enum { KEY_COLORS = 1, KEY_MAP = 2, KEY_CLUSTER = 4, RECENT_MATERIALS = 64 };

static int key_of(const TileJob *job, int drawn, int recent[RECENT_MATERIALS])
{
    const Placement *placement = job->camera.drawn[drawn];
    const Mesh *mesh = placement->mesh;
    const Cluster *cluster = placed_cluster(placement);
    int key = mesh->colors ? KEY_COLORS : 0;
    if (!has_color_map(mesh, cluster))
        return key;
    int *same = &recent[(uintptr_t)cluster->material / sizeof(Material) % RECENT_MATERIALS];
    if (placed_cluster(job->camera.drawn[*same])->material != cluster->material)
        *same = drawn;
    return key + KEY_MAP + KEY_CLUSTER * *same;
}

static void set_up_paints(const TileJob *job, const Placement *placement, int first, int key,
                          Ints slots)
{
    float *paints = job->worker->paints;
    Indices places;
    to_indices(&places, slots);
    if (!key) {
        STORE_ROWS(paints, places.at, PAINT_FLOATS, (Vec4s){0});
        return;
    }
    const Mesh *mesh = placement->mesh;
    Barycentrics weights = simd(weights_in_tile)(job, placement, first);
    Attributes at = load_attributes(mesh, placed_cluster(placement), first);
    Vec4s rows[PAINT_ROWS] = {
        {weights.total.x, weights.total.y, weights.total.z, (Floats)splat_int(key)},
        plane_through(&weights, at.u),
        plane_through(&weights, at.v)};
    int count = key & KEY_COLORS ? PAINT_ROWS : ROW_RED;
    for (int row = ROW_RED; row < count; row++)
        rows[row] = plane_through(&weights, at.rgba[row - ROW_RED]);
    for (int row = 0; row < count; row++)
        STORE_ROWS(paints + 4 * row, places.at, PAINT_FLOATS, rows[row]);
}

void simd(find_paints)(const TileJob *job)
{
    int recent[RECENT_MATERIALS] = {0};
    for (int i = 0; i < job->camera.drawn_count; i++) {
        const int32_t *slots = job->worker->surface_of + (ptrdiff_t)i * CLUSTER_TRIANGLES;
        int key = key_of(job, i, recent);
        for (int first = 0; first < CLUSTER_TRIANGLES; first += LANES)
            if (any(load_ints(slots + first) != 0))
                set_up_paints(job, job->camera.drawn[i], first, key, load_ints(slots + first));
    }
    /* The background's slot has taken the paints of the triangles that are not shown. */
    memset(job->worker->paints, 0, PAINT_FLOATS * sizeof(float));
}

/* The paints of a vector's pixels. */
typedef struct {
    const float *paints;
    bool sole; /* all are that of the first lane */
    uint32_t slots[LANES];
} Paints;

INLINE Vec4s load_row(const Paints *from, int row)
{
    const float *first = from->paints + 4 * row;
    return from->sole ? splat_row(first + (size_t)from->slots[0] * PAINT_FLOATS)
                      : LOAD_ROWS(first, from->slots, PAINT_FLOATS);
}

/* The quotient rule gives the changes. Samples lie `spacing` pixels apart. */
INLINE Coordinate coordinate_at(Vec4s plane, Vec4s total, Floats x, Floats y, Floats per_total,
                                float spacing)
{
    Floats rise = dot_pixel(plane, x, y) * per_total, scale = per_total * spacing;
    return (Coordinate){plane.w + rise, (plane.x - rise * total.x) * scale,
                        (plane.y - rise * total.y) * scale};
}

INLINE Vec3s painted(const TileJob *job, const Paints *from, Floats x, Floats y, float spacing,
                     Vec3s color)
{
    Vec4s total = load_row(from, ROW_TOTAL);
    Ints keys = (Ints)total.w, colored = (keys & KEY_COLORS) != 0, mapped = (keys & KEY_MAP) != 0;
    Floats per_total = 1 / dot_pixel(total, x, y);
    if (any(colored)) {
        Floats rgb[3];
        UNROLL
        for (int c = 0; c < 3; c++) {
            Vec4s plane = load_row(from, ROW_RED + c);
            rgb[c] = clamp(plane.w + dot_pixel(plane, x, y) * per_total, 0, 1);
        }
        color = choose3(colored, multiply3(color, (Vec3s){rgb[0], rgb[1], rgb[2]}), color);
    }
    if (!any(mapped))
        return color;
    Coordinate u = coordinate_at(load_row(from, ROW_U), total, x, y, per_total, spacing),
               v = coordinate_at(load_row(from, ROW_V), total, x, y, per_total, spacing);
    for (Ints alike; any(mapped); mapped &= ~alike) {
        int key = keys[first_lane(mapped)];
        alike = keys == key;
        Vec3s texture = simd(color_at)(
            placed_cluster(job->camera.drawn[key / KEY_CLUSTER])->material, &u, &v, alike);
        color = choose3(alike, multiply3(color, texture), color);
    }
    return color;
}

/* Shading takes a block's colours for uniform if its surface or its normal is. */
static void spread_surface(Block *block)
{
    for (int n = 1; n < BLOCK_VECTORS; n++) {
        block->covered[n] = block->covered[0], block->faces[n] = block->faces[0];
        block->colors[n] = block->colors[0], block->bulges[n] = block->bulges[0];
        block->normals[n] = block->normals[n & block->normal_mask];
    }
    block->surface_mask = block->normal_mask = VARYING;
}

void simd(paint_block)(const TileJob *job, Block *block)
{
    const int32_t *first = job->camera.ids + PIXEL_INDEX(block->x, block->y),
                  *surface_of = job->worker->surface_of;
    Paints from = {job->worker->paints, true, {(uint32_t)surface_of[first[0]]}};
    if (block->one_triangle) {
        if (all((Ints)load_row(&from, ROW_TOTAL).w == 0))
            return;
        spread_surface(block);
    }
    float spacing = 1 / sqrtf((float)job->frame->samples);
    for (int n = 0; n < BLOCK_VECTORS; n++) {
        const int32_t *ids = first + vector_offset(n);
        from.sole = all(load_ints(ids) == ids[0]);
        for (int lane = 0; lane < (from.sole ? 1 : LANES); lane++)
            from.slots[lane] = (uint32_t)surface_of[ids[lane]];
        block->colors[n] =
            painted(job, &from, to_floats(patch_x() + (block->x + vector_x(n))),
                    to_floats(patch_y() + (block->y + vector_y(n))), spacing, block->colors[n]);
    }
}
