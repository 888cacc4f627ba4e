/* One light's shadow for one frame: its map's projection, its bias and its filter. */
#pragma once

#include "raster/pass.h"
#include "shadow/filter.h"

#include <stdatomic.h>

/* From the stage to a lookup: u = x / w and v = y / w, but ref = depth_offset + z / w. A lamp's
 * depth is a constant less a term in 1 / w, and keeping them apart keeps the precision. */
typedef struct {
    FloatMatrix matrix;
    float depth_offset;
    bool perspective;
    float normal_offset; /* the normal bias on the stage, for w = 1 */
    float constant_bias;
} Projection;

typedef struct {
    RasterView view;
    Projection projection;
    Texture texture;
    RasterPass pass;
    /* Tiles are drawn when a lookup first needs them: a TileState for each. */
    atomic_uchar *tiles;
} ShadowMap;

typedef enum { TILE_MISSING, TILE_CLAIMED, TILE_DRAWN } TileState;

typedef struct {
    FilterSetup filter;
    bool automatic_bias;
    ShadowMap map;
} Shadow;

/* Sets the map's view and projection. The filter must be prepared. */
void shadow_aim(Shadow *shadow, const Light *light, const Stage *stage);
