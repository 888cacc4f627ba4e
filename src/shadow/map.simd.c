#include "shadow/map.h"

#include "shadow/lookups.h"

#include <sched.h>

enum { PREFETCH_ROWS = 8 };

bool SIMD(begin_shadow)(Shadow *shadow, const Light *light, const ShadowContext *context)
{
    ShadowMap *map = &shadow->map;
    const Filter *filter = SIMD(filter_for)(&light->shadow);
    map->filter = (FilterSetup){filter, &light->shadow, .shortcuts = context->shortcuts,
                                .probe = context->probe};
    if (filter->prepare)
        filter->prepare(&map->filter);
    shadow_aim(shadow, light, context->stage);
    if (filter->trace)
        return filter->begin_tracing(shadow, context);

    Arena *arena = context->arena;
    if (!texture_create(&map->texture, arena, map->view.width, map->view.height, &light->shadow) ||
        !take_moments(&map->filter, &map->texture, arena) ||
        !SIMD(bin_pass)(&map->pass, arena, context->stage, &map->view))
        return false;
    map->tiles = TAKE_ZEROED(arena, atomic_uchar, map->pass.columns * map->pass.rows);
    map->prefiltered = TAKE_ZEROED(arena, atomic_uchar, map->pass.columns * map->pass.rows);
    return map->tiles && map->prefiltered;
}

static void draw_into_map(const ShadowMap *map, int column, int row, Tile *tile)
{
    SIMD(draw_tile)(&map->pass, column, row, tile);
    const Texture texture = map->texture;
    const float *depths = tile->depth;
    for (int y = 0, width = tile->width, height = tile->height; y < height; y += PATCH_HEIGHT) {
        float *texels = texel_at(&texture, tile->x, tile->y + y);
        /* The rows lie far apart, and no hardware prefetcher foresees the next. */
        for (int ahead = PREFETCH_ROWS; ahead < PREFETCH_ROWS + PATCH_HEIGHT && y + ahead < height;
             ahead++)
            for (int x = 0; x < width; x += 16)
                __builtin_prefetch(texels + ahead * texture.pitch + x, 1);
        for (int x = 0; x < width; x += STRIP_WIDTH) {
            Floats depth = maximum(load(depths + PIXEL_INDEX(x, y)), splat(0));
            store_patch(texels + x, texture.pitch, depth_to_texel(&texture, depth));
        }
    }
}

static void prefilter_tile(const ShadowMap *map, int column, int row, Tile *scratch)
{
    float left = (float)(column * TILE), top = (float)(row * TILE);
    SIMD(require_area)
    (map, area_grown((Area){left, top, left + TILE - 1, top + TILE - 1}, map->filter.reach + LANES),
     scratch);
    map->filter.filter->prefilter(&map->filter, &map->texture, column * TILE, row * TILE);
}

typedef void MakeTile(const ShadowMap *map, int column, int row, Tile *scratch);

/* Returns whether the tile is made, which it is not while another thread is at it. */
INLINE bool make_unless_claimed(const ShadowMap *map, atomic_uchar *states, MakeTile *make,
                                int column, int row, Tile *scratch)
{
    atomic_uchar *tile = &states[row * map->pass.columns + column];
    unsigned char state = atomic_load_explicit(tile, memory_order_acquire);
    if (state != TILE_MISSING || !atomic_compare_exchange_strong(tile, &state, TILE_CLAIMED))
        return state == TILE_DRAWN;
    make(map, column, row, scratch);
    atomic_store_explicit(tile, TILE_DRAWN, memory_order_release);
    return true;
}

typedef struct {
    int first, last;
} Span;

static Span tiles_under(float from, float to, int size, Wrap wrap)
{
    float last = (float)size - 1;
    if ((wrap == WRAP_REPEAT || wrap == WRAP_MIRROR) && (from < 0 || to > last))
        return (Span){0, (size - 1) / TILE};
    return (Span){(int)CLAMP(from, 0, last) / TILE, (int)CLAMP(to, 0, last) / TILE};
}

INLINE void require(const ShadowMap *map, atomic_uchar *states, MakeTile *make, Area area,
                    Tile *scratch)
{
    const Texture *texture = &map->texture;
    Span columns = tiles_under(area.left, area.right, texture->width, texture->wrap);
    Span rows = tiles_under(area.top, area.bottom, texture->height, texture->wrap);
    for (;;) {
        bool drawn = true;
        for (int row = rows.first; row <= rows.last; row++)
            for (int column = columns.first; column <= columns.last; column++)
                drawn &= make_unless_claimed(map, states, make, column, row, scratch);
        if (drawn)
            return;
        sched_yield();
    }
}

void SIMD(require_area)(const ShadowMap *map, Area area, Tile *scratch)
{
    require(map, map->tiles, draw_into_map, area, scratch);
}

void SIMD(require_moments)(const ShadowMap *map, Area area, Tile *scratch)
{
    require(map, map->prefiltered, prefilter_tile, area, scratch);
}
