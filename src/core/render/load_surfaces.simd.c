/* Spreads a tile's surfaces over the pixels of one block. */
#include "core/render/block.h"

/* Of any length. */
INLINE Vec3s normal_at(const Vec4s rows[4], Floats x, Floats y)
{
    return (Vec3s){rows[0].x * x + rows[0].z + rows[0].y * y,
                   rows[1].x * x + rows[1].z + rows[1].y * y,
                   rows[2].x * x + rows[2].z + rows[2].y * y};
}

INLINE bool are_flat(const Vec4s rows[4])
{
    Floats across = largest3((Vec3s){rows[0].x, rows[1].x, rows[2].x}),
           down = largest3((Vec3s){rows[0].y, rows[1].y, rows[2].y});
    return all(across + down == 0);
}

INLINE void keep_surface(Block *block, int n, const Vec4s rows[4], Ints ids)
{
    block->covered[n] = ids != NO_TRIANGLE;
    block->faces[n] = (Vec3s){rows[0].w, rows[1].w, rows[2].w};
    block->colors[n] = xyz(rows[3]);
    block->bulges[n] = rows[3].w;
}

INLINE void splat_surface(const Worker *worker, int32_t id, Vec4s rows[4])
{
    const float *surface = worker->surfaces + (ptrdiff_t)worker->surface_of[id] * SURFACE_FLOATS;
    UNROLL
    for (int r = 0; r < 4; r++)
        rows[r] = splat_row(surface + 4 * r);
}

INLINE void gather_surfaces(const Worker *worker, const int32_t *ids, Vec4s rows[4])
{
    uint32_t slots[LANES];
    UNROLL
    for (int lane = 0; lane < LANES; lane++)
        slots[lane] = (uint32_t)worker->surface_of[ids[lane]];
    UNROLL
    for (int r = 0; r < 4; r++)
        rows[r] = LOAD_ROWS(worker->surfaces + 4 * r, slots, SURFACE_FLOATS);
}

INLINE Floats pixel_x(const Block *block, int n)
{
    return to_floats(patch_x() + (block->x + vector_x(n)));
}

INLINE Floats pixel_y(const Block *block, int n)
{
    return to_floats(patch_y() + (block->y + vector_y(n)));
}

/* In a loop of their own, the roots and divisions overlap. */
static void make_normals_unit(Block *block)
{
    for (int n = 0; n < BLOCK_VECTORS; n++)
        block->normals[n] = unit3(block->normals[n]);
}

static void load_crowded(const TileJob *job, Block *block)
{
    const Worker worker = *job->worker;
    const int32_t *first = job->camera.ids + PIXEL_INDEX(block->x, block->y);
    for (int n = 0; n < BLOCK_VECTORS; n++) {
        const int32_t *ids = first + vector_offset(n);
        Vec4s rows[4];
        if (all(load_ints(ids) == ids[0]))
            splat_surface(&worker, ids[0], rows);
        else
            gather_surfaces(&worker, ids, rows);
        keep_surface(block, n, rows, load_ints(ids));
        block->normals[n] = normal_at(rows, pixel_x(block, n), pixel_y(block, n));
    }
    make_normals_unit(block);
}

/* The lane of the palette that holds each id, by halving. */
INLINE Ints place_in_palette(Ints palette, Ints ids)
{
    Ints place = {0};
    UNROLL
    for (int step = LANES / 2; step > 0; step /= 2)
        place += step & ((Ints)pick((Floats)palette, place + (step - 1)) < ids);
    return place;
}

INLINE Vec4s pick_row(Vec4s row, Ints place)
{
    return (Vec4s){pick(row.x, place), pick(row.y, place), pick(row.z, place), pick(row.w, place)};
}

static void load_few(const TileJob *job, Block *block, const Palette *palette)
{
    const int32_t *first = job->camera.ids + PIXEL_INDEX(block->x, block->y);
    Vec4s offered[4];
    gather_surfaces(job->worker, (const int32_t *)&palette->ids, offered);
    bool flat = are_flat(offered);
    Vec3s normals = unit3(normal_at(offered, splat(0), splat(0)));
    Ints places[BLOCK_VECTORS];
    UNROLL_SHORT
    for (int n = 0; n < BLOCK_VECTORS; n++)
        places[n] = place_in_palette(palette->ids, load_ints(first + vector_offset(n)));
    for (int n = 0; n < BLOCK_VECTORS; n++) {
        Ints ids = load_ints(first + vector_offset(n)), place = places[n];
        const Vec4s rows[] = {pick_row(offered[0], place), pick_row(offered[1], place),
                              pick_row(offered[2], place), pick_row(offered[3], place)};
        keep_surface(block, n, rows, ids);
        if (flat)
            block->normals[n] =
                (Vec3s){pick(normals.x, place), pick(normals.y, place), pick(normals.z, place)};
        else
            block->normals[n] = normal_at(rows, pixel_x(block, n), pixel_y(block, n));
    }
    if (!flat)
        make_normals_unit(block);
}

static void load_one(const TileJob *job, Block *block, int32_t id)
{
    Vec4s rows[4];
    splat_surface(job->worker, id, rows);
    keep_surface(block, 0, rows, splat_int(id));
    block->normal_mask = are_flat(rows) ? UNIFORM : VARYING;
    for (int n = 0, count = vector_count(block->normal_mask); n < count; n++)
        block->normals[n] = unit3(normal_at(rows, pixel_x(block, n), pixel_y(block, n)));
}

void simd(load_surfaces)(const TileJob *job, Block *block)
{
    const Palette *palette = &job->palettes[block->y / BLOCK][block->x / BLOCK];
    block->has_positions = false;
    block->one_triangle = palette->count == 1;
    block->surface_mask = block->one_triangle ? UNIFORM : VARYING;
    block->normal_mask = VARYING;
    if (block->one_triangle)
        load_one(job, block, palette->ids[0]);
    else if (palette->count == CROWDED)
        load_crowded(job, block);
    else
        load_few(job, block, palette);
    if (job->painted)
        simd(paint_block)(job, block);
}

/* ---- A pixel's position on the stage, from its depth alone ---- */

/* The camera is at the origin, so in a perspective a position is a ray's direction over w. */
INLINE Vec3s position_at(const FloatMatrix *from_screen, Floats x, Floats y, Floats depth)
{
    const float(*m)[4] = from_screen->m;
    Vec3s ray = {m[0][0] * x + m[0][3] + m[0][1] * y, m[1][0] * x + m[1][3] + m[1][1] * y,
                 m[2][0] * x + m[2][3] + m[2][1] * y};
    if (m[3][2] == 0)
        return add3(ray, scale3(splat3((float[]){m[0][2], m[1][2], m[2][2]}), depth));
    return scale3(ray, (1 / m[3][2]) / depth);
}

void simd(load_positions)(const TileJob *job, Block *block)
{
    if (block->has_positions)
        return;
    block->has_positions = true;
    const FloatMatrix from_screen = job->frame->from_screen;
    const float *depths = job->camera.depth + PIXEL_INDEX(block->x, block->y);
    Floats left = to_floats(patch_x() + block->x) + screen_left(job),
           top = to_floats(patch_y() + block->y) + screen_top(job);
    Vec3s *position = block->positions;
    for (int x = 0; x < BLOCK; x += STRIP_WIDTH) {
        UNROLL
        for (int y = 0; y < BLOCK; y += PATCH_HEIGHT)
            *position++ = position_at(&from_screen, left + (float)x, top + (float)y,
                                      load(depths + PIXEL_INDEX(x, y)));
    }
}

bool simd(find_outline)(const TileJob *job, const Block *block, int size, Outline *outline)
{
    int left = block->x & -size, top = block->y & -size;
    const int32_t *ids = job->camera.ids;
    int32_t id = ids[PIXEL_INDEX(block->x, block->y)];
    for (int corner = 0; size > BLOCK && corner < 4; corner++)
        if (ids[PIXEL_INDEX(left + corner % 2 * (size - 1), top + corner / 2 * (size - 1))] != id)
            return false;
    *outline = (Outline){.face = block->faces[0]};
    for (int n = 0; n < OUTLINE_VECTORS; n++) {
        Ints corner = lane_numbers() + n;
        Ints x = left + (corner & 1) * (size - 1), y = top + (corner >> 1 & 1) * (size - 1);
        outline->corners[n] = position_at(&job->frame->from_screen, to_floats(x) + screen_left(job),
                                          to_floats(y) + screen_top(job),
                                          gather(job->camera.depth, PIXEL_INDEX(x, y)));
        const Stage *stage = &job->frame->stage;
        float error = (greatest(largest3(outline->corners[n])) +
                       (stage->orthographic ? (float)stage->far : 0)) *
                      0x1p-20f;
        outline->error = MAX(error, outline->error);
    }
    return true;
}
