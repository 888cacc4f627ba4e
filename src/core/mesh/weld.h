/* Many files give each corner a vertex of its own, but faces must share their positions to be
 * shaded smoothly. */
#pragma once

#include "core/mesh/geometry.h"

/* Set the first fields, and zero the rest. free(table) releases it. */
typedef struct {
    Geometry *geometry;
    size_t expected; /* 0, or about how many positions will come */
    int32_t *table;  /* of positions, counted from 1 */
    size_t size;
} Welder;

/* The index of a position with this colour, which is added if it is new; -1 if there is no memory.
 * `color` is NULL for every point, or for none. */
int32_t weld(Welder *welder, Vec3 point, const VertexColor *color);

/* From sRGB between 0 and 1. */
VertexColor vertex_color(float red, float green, float blue);
