#include "core/shadow/map.h"

#include "core/base/image.h"
#include "core/sampler/cube.h"

#include <sched.h>

enum { PREFETCH_ROWS = 8, TILE_CELLS = TILE / CELL };

static bool take_tiles(ShadowMap *map, Arena *arena, TileState state)
{
    map->pass.columns = divide_up(map->view.width, TILE);
    int count = map->pass.columns * divide_up(map->view.height, TILE);
    map->tiles = TAKE(arena, atomic_uchar, count);
    map->prefiltered = TAKE_ZEROED(arena, atomic_uchar, count);
    for (int i = 0; map->tiles && i < count; i++)
        atomic_init(&map->tiles[i], state);
    bool searched = map->filter.kernel.bound_reach;
    map->nearest = searched ? TAKE_ZEROED(arena, float, count *TILE_CELLS *TILE_CELLS) : NULL;
    return map->tiles && map->prefiltered && (map->nearest || !searched);
}

static void upload_captured(const ShadowMap *map)
{
    const Texture *texture = &map->texture;
    for (int y = 0; y < texture->height; y++) {
        Texture row = *texture;
        row.texels = texel_at(texture, 0, y);
        simd(upload)(&row, &(gn_image){texture->width, 1, 1, GN_FLOAT,
                                       (float *)image_row(&map->layout->captured, map->top + y) +
                                           map->left});
    }
}

bool simd(begin_shadow)(Shadow *shadow, const Light *light, const ShadowContext *context)
{
    if (!shadow_aim(shadow, light, context))
        return false;
    if (!(shadow->maps->filter.filter->needs & NEEDS_MAP))
        return shadow->maps->filter.filter->begin(shadow, context);
    Arena *arena = context->arena;
    bool captured = shadow->maps->layout->map;
    for (int i = 0; i < shadow->map_count; i++) {
        ShadowMap *map = &shadow->maps[i];
        if (shadow->is_cube && i > 0)
            map->texture = texture_face(shadow->maps->texture, i);
        else if (!texture_create(&map->texture, arena, map->view.width, map->view.height,
                                 shadow->is_cube, &map->filter.filtering->sampler))
            return false;
        if (!take_moments(&map->filter, &map->texture, arena) ||
            !(captured || simd(bin_pass)(&map->pass, arena, context->stage, &map->view)) ||
            !take_tiles(map, arena, captured ? TILE_DRAWN : TILE_MISSING))
            return false;
        if (captured)
            upload_captured(map);
        else
            keep_pass(context->kept, &map->pass, 1);
    }
    return true;
}

ShadowMap *simd(begin_depth_map)(const RasterPass *pass, Arena *arena)
{
    ShadowMap *map = TAKE(arena, ShadowMap, 1);
    if (!map)
        return NULL;
    *map = (ShadowMap){
        .view = pass->view, .pass = *pass, .projection.matrix = matrix_rounded(pass->view.to_clip)};
    map->pass.kept = NULL;
    return texture_create(&map->texture, arena, map->view.width, map->view.height, false,
                          &(SamplerState){FORMAT_D32F, .reversed_z = true}) &&
                   take_tiles(map, arena, TILE_MISSING)
               ? map
               : NULL;
}

INLINE float *cell_at(const ShadowMap *map, int x, int y)
{
    return map->nearest + (ptrdiff_t)(y / CELL) * map->pass.columns * TILE_CELLS + x / CELL;
}

static void find_nearest_in_cells(const ShadowMap *map, const Tile *tile)
{
    const Texture texture = map->texture;
    for (int top = 0; top < tile->height; top += CELL)
        for (int left = 0; left < tile->width; left += CELL) {
            Range texels = range_empty();
            for (int x = left; x < MIN(left + CELL, tile->width); x += LANES)
                for (int y = top; y < MIN(top + CELL, tile->height); y++)
                    widen(&texels,
                          (Floats)((Ints)load(texel_at(&texture, tile->x + x, tile->y + y)) |
                                   (lane_numbers() >= tile->width - x)));
            *cell_at(map, tile->x + left, tile->y + top) = nearest_of(&texture, texels);
        }
}

static void convert_depths(const ShadowMap *map, const Tile *tile)
{
    float across = 1 / (float)map->texture.width, down = 1 / (float)map->texture.height;
    for (int x = 0; x < tile->width; x += STRIP_WIDTH)
        for (int y = 0; y < tile->height; y += PATCH_HEIGHT) {
            float *depths = tile->depth + PIXEL_INDEX(x, y);
            MapPoints texels = {(to_floats(patch_x() + (tile->x + x)) + 0.5f) * across,
                                (to_floats(patch_y() + (tile->y + y)) + 0.5f) * down, load(depths)};
            map->filter.kernel.store(&map->filter, &texels);
            store(depths, texels.depth);
        }
}

static void draw_into_map(const void *owner, int column, int row, Tile *tile)
{
    const ShadowMap *map = owner;
    simd(draw_tile)(&map->pass, column, row, tile);
    if (map->filter.kernel.store)
        convert_depths(map, tile);
    const Texture texture = map->texture;
    const float *depths = tile->depth;
    Floats nearest = splat(texture.reversed ? -1 : 0);
    for (int y = 0, width = tile->width, height = tile->height; y < height; y += PATCH_HEIGHT) {
        float *texels = texel_at(&texture, tile->x, tile->y + y);
        /* The rows lie far apart, and no hardware prefetcher foresees the next. */
        for (int ahead = PREFETCH_ROWS; ahead < PREFETCH_ROWS + PATCH_HEIGHT && y + ahead < height;
             ahead++)
            for (int x = 0; x < width; x += 16)
                __builtin_prefetch(texels + ahead * texture.pitch + x, 1);
        for (int x = 0; x < width; x += STRIP_WIDTH) {
            Floats depth = maximum(load(depths + PIXEL_INDEX(x, y)), nearest) * away_sign(&texture);
            store_patch(texels + x, texture.pitch, depth_to_texel(&texture, depth));
        }
    }
    if (map->nearest)
        find_nearest_in_cells(map, tile);
}

static void prefilter_tile(const void *owner, int column, int row, Tile *scratch)
{
    const ShadowMap *map = owner;
    float left = (float)(column * TILE), top = (float)(row * TILE);
    simd(require_area)(
        map,
        area_grown((Area){left, top, left + TILE - 1, top + TILE - 1}, map->filter.reach + LANES),
        scratch);
    map->filter.kernel.prefilter(&map->filter, &map->texture, column * TILE, row * TILE);
}

/* Returns whether the tile is made, which it is not while another thread works on it. */
INLINE bool make_unless_claimed(atomic_uchar *tile, MakeTile *make, const void *owner, int column,
                                int row, Tile *scratch)
{
    unsigned char state = atomic_load_explicit(tile, memory_order_acquire);
    if (state != TILE_MISSING || !atomic_compare_exchange_strong(tile, &state, TILE_CLAIMED))
        return state == TILE_DRAWN;
    make(owner, column, row, scratch);
    atomic_store_explicit(tile, TILE_DRAWN, memory_order_release);
    return true;
}

typedef struct {
    int first, last;
} Span;

static Span texels_under(float from, float to, int size, Wrap wrap)
{
    float last = (float)size - 1;
    if ((wrap == WRAP_REPEAT || wrap == WRAP_MIRROR) && (from < 0 || to > last))
        return (Span){0, size - 1};
    return (Span){(int)CLAMP(from, 0, last), (int)CLAMP(to, 0, last)};
}

void simd(require_tiles)(const Texture *texture, atomic_uchar *states, MakeTile *make,
                         const void *owner, Area area, Tile *scratch)
{
    int pitch = divide_up(texture->width, TILE);
    Span columns = texels_under(area.left, area.right, texture->width, texture->wrap);
    Span rows = texels_under(area.top, area.bottom, texture->height, texture->wrap);
    for (;;) {
        bool drawn = true;
        for (int row = rows.first / TILE; row <= rows.last / TILE; row++)
            for (int column = columns.first / TILE; column <= columns.last / TILE; column++)
                drawn &= make_unless_claimed(&states[row * pitch + column], make, owner, column,
                                             row, scratch);
        if (drawn)
            return;
        sched_yield();
    }
}

float simd(nearest_in_cells)(const ShadowMap *map, Area area)
{
    const Texture *texture = &map->texture;
    if (texture->faces &&
        (MIN(area.left, area.top) <= 0 || MAX(area.right, area.bottom) >= (float)texture->width))
        return 0;
    Span columns = texels_under(area.left, area.right, texture->width, texture->wrap);
    Span rows = texels_under(area.top, area.bottom, texture->height, texture->wrap);
    Floats nearest = splat(1);
    for (int y = rows.first & -CELL; y <= rows.last; y += CELL) {
        const float *cell = cell_at(map, columns.first, y), *last = cell_at(map, columns.last, y);
        for (; last - cell >= LANES; cell += LANES)
            nearest = minimum(load(cell), nearest);
        for (; cell <= last; cell++)
            nearest = minimum(splat(*cell), nearest);
    }
    return least(nearest);
}

/* Draws what lies in line with a part of a cube's face's plane on each of the other faces. Such a
 * part is seen from the face beside it at a w of at least 1. */
static void require_neighbours(const ShadowMap *map, Area area, Tile *scratch)
{
    int own = map->texture.face;
    float half = (float)map->texture.width / 2, far = 1e6f;
    const float low[] = {MAX(area.left / half - 1, -far), MAX(area.top / half - 1, -far)};
    const float high[] = {MIN(area.right / half - 1, far), MIN(area.bottom / half - 1, far)};
    for (int side = 0; side < 4; side++) {
        int axis = side / 2;
        float sign = side % 2 ? -1 : 1, outermost = side % 2 ? -low[axis] : high[axis];
        if (outermost < 1)
            continue;
        int face = cube_face(scale3(splat3(cube_axes[own][axis]), splat(sign)))[0];
        Range x = range_empty(), y = range_empty();
        for (int corner = 0; corner < 4; corner++) {
            float out = corner % 2 ? outermost : 1,
                  along = corner / 2 ? low[1 - axis] : high[1 - axis];
            Vec3s direction = add3(splat3(cube_axes[own][2]),
                                   add3(scale3(splat3(cube_axes[own][axis]), splat(sign * out)),
                                        scale3(splat3(cube_axes[own][1 - axis]), splat(along))));
            widen(&x, (dot3(direction, splat3(cube_axes[face][0])) / out + 1) * half);
            widen(&y, (dot3(direction, splat3(cube_axes[face][1])) / out + 1) * half);
        }
        const ShadowMap *neighbour = map + (face - own);
        simd(require_tiles)(&neighbour->texture, neighbour->tiles, draw_into_map, neighbour,
                            area_grown((Area){x.low[0], y.low[0], x.high[0], y.high[0]}, 2),
                            scratch);
    }
}

void simd(require_area)(const ShadowMap *map, Area area, Tile *scratch)
{
    simd(require_tiles)(&map->texture, map->tiles, draw_into_map, map, area, scratch);
    if (map->texture.faces && (MIN(area.left, area.top) <= 0 ||
                               MAX(area.right, area.bottom) >= (float)map->texture.width))
        require_neighbours(map, area, scratch);
}

void simd(require_moments)(const ShadowMap *map, Area area, Tile *scratch)
{
    simd(require_tiles)(&map->texture, map->prefiltered, prefilter_tile, map, area, scratch);
}
