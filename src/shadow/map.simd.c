#include "shadow/map.h"

#include "shadow/lookups.h"

#include <sched.h>

enum { PREFETCH_ROWS = 8 };

bool SIMD(begin_shadow)(Shadow *shadow, Arena *arena, const Light *light, const Stage *stage,
                        bool shortcuts)
{
    SIMD(prepare_filter)(&shadow->filter, &light->shadow, shortcuts);
    shadow_aim(shadow, light, stage);
    ShadowMap *map = &shadow->map;
    if (!texture_create(&map->texture, arena, map->view.width, map->view.height, &light->shadow) ||
        !SIMD(bin_pass)(&map->pass, arena, stage, &map->view))
        return false;
    map->tiles = TAKE_ZEROED(arena, atomic_uchar, map->pass.columns * map->pass.rows);
    return map->tiles;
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

/* Returns whether the tile is drawn, which it is not while another thread is at it. */
static bool draw_unless_claimed(const ShadowMap *map, int column, int row, Tile *scratch)
{
    atomic_uchar *tile = &map->tiles[row * map->pass.columns + column];
    unsigned char state = atomic_load_explicit(tile, memory_order_acquire);
    if (state != TILE_MISSING || !atomic_compare_exchange_strong(tile, &state, TILE_CLAIMED))
        return state == TILE_DRAWN;
    draw_into_map(map, column, row, scratch);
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

void SIMD(require_area)(const ShadowMap *map, Area area, Tile *scratch)
{
    const Texture *texture = &map->texture;
    Span columns = tiles_under(area.left, area.right, texture->width, texture->wrap);
    Span rows = tiles_under(area.top, area.bottom, texture->height, texture->wrap);
    for (;;) {
        bool drawn = true;
        for (int row = rows.first; row <= rows.last; row++)
            for (int column = columns.first; column <= columns.last; column++)
                drawn &= draw_unless_claimed(map, column, row, scratch);
        if (drawn)
            return;
        sched_yield();
    }
}
