/* Shadow maps, drawn a tile at a time by whichever thread first needs it. A camera usually needs
 * a fraction of the map, and no thread has to wait at a barrier between the two passes. */
#pragma once

#include "core/shadow/lookups.h"
#include "core/shadow/shadow.h"

/* In texels, with centres at k + ½. */
struct Area {
    float left, top, right, bottom;
};

INLINE Area area_grown(Area area, float by)
{
    return (Area){area.left - by, area.top - by, area.right + by, area.bottom + by};
}

/* Readies a light's shadow, with none of its tiles drawn. False if there is no memory. */
bool simd(begin_shadow)(Shadow *shadow, const Light *light, const ShadowContext *context);

/* The camera's depths as a map, reversed, for contact shadows. NULL if there is no memory. */
ShadowMap *simd(begin_depth_map)(const RasterPass *pass, Arena *arena);

/* Returns when every texel that a lookup in the area can read is drawn. `scratch` is this
 * thread's tile for depth alone. */
void simd(require_area)(const ShadowMap *map, Area area, Tile *scratch);

/* The same for any texture whose tiles are made on demand. `states` has a TileState for each. */
typedef void MakeTile(const void *owner, int column, int row, Tile *scratch);
void simd(require_tiles)(const Texture *texture, atomic_uchar *states, MakeTile *make,
                         const void *owner, Area area, Tile *scratch);

/* The same for the moments of a prefiltered map. */
void simd(require_moments)(const ShadowMap *map, Area area, Tile *scratch);

/* A lower bound on the depths, counted from the light, in an area that has been required. It knows
 * the nearest in each square of CELL texels a side. */
enum { CELL = 16 };
float simd(nearest_in_cells)(const ShadowMap *map, Area area);

/* ---- Proving that a whole block of lookups is lit, or in shadow, without a tap ---- */

typedef enum { ALL_DARK, ALL_LIT, MIXED } BlockClass;

/* Where a block's lookups lie, and a slab that holds their keys: at (x, y) texels from the area's
 * top left, a key is between low and high, plus slope_x · x + slope_y · y. */
typedef struct {
    Area area;
    float slope_x, slope_y, low, high;
    float tilt_error; /* with a tilt: how far the receivers' slopes stray from these */
} Slab;

/* Tilts the slab through three of the lookups, given by their lane numbers. Any tilt would be
 * correct; this one makes the slab thin where the receiver is flat. */
Slab simd(fit_slab)(const Texture *texture, const Lookups *lookups, Tilt tilt, Area area,
                    const int corners[3]);

/* Compares the slab with every texel within `reach` of its area, which must have been drawn
 * SCAN_MARGIN texels beyond that. */
enum { SCAN_MARGIN = 10 };
BlockClass simd(classify)(const Texture *texture, const Slab *slab, Tilt tilt, float reach);

/* A lower bound on the area's depths, under the same condition; 0 if that costs too much. */
float simd(nearest_depth)(const Texture *texture, Area area);
