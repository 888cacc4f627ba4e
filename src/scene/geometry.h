/* Triangles as a reader or a shape delivers them, before they become a Mesh. */
#pragma once

#include "base/error.h"
#include "base/list.h"
#include "base/vec.h"

#include <stdint.h>

enum { NO_NORMAL = -1, MAX_POLYGON_CORNERS = 8192, MAX_TRIANGLES = 200 * 1000 * 1000 };

/* Small enough that squared distances fit in floats. */
#define MAX_COORDINATE 1e12

/* Indices into the geometry's lists. */
typedef struct {
    int32_t position, normal;
} Corner;

typedef struct {
    Corner corners[3];
} Face;

/* A zeroed Geometry is empty. */
typedef struct {
    LIST(Vec3) positions, normals;
    LIST(Face) faces;
} Geometry;

/* Cuts a polygon into triangles: a fan from its first corner if it is convex. It may reorder
 * the corners. False if there is no memory. */
bool geometry_add_polygon(Geometry *geometry, Corner *corners, int count);

void geometry_free(Geometry *geometry);
