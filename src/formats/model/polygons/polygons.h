/* What PLY, STL and OFF share: one mesh, from a list of vertices and polygons that name them. */
#pragma once

#include "core/mesh/weld.h"
#include "formats/model/readers.h"

#define BLANKS " \t\r\n"

/* Set the loader, and zero the rest. */
typedef struct {
    Loader *loader;
    Geometry geometry; /* its normals and uvs are those of the file's vertices */
    Welder welder;
    LIST(int32_t) positions;       /* of each of the file's vertices */
    LIST(VertexColor) face_colors; /* none, or one for each triangle */
    const char *texture;           /* or NULL */
} Polygons;

/* Makes room at once, before anything is added. The counts may be wrong, but not more than the file
 * could hold. */
bool expect_polygons(Polygons *polygons, size_t vertices, size_t faces);

/* The index of its position, or -1 on failure. `color` is NULL for every vertex, or for none. */
int32_t weld_vertex(Polygons *polygons, Vec3 point, const VertexColor *color);

/* The same for a vertex that polygons will name. `normal` is NULL or not as `color` is. */
bool add_listed_vertex(Polygons *polygons, Vec3 point, const VertexColor *color,
                       const Vec3 *normal);

/* False for a vertex that is not listed. */
bool corner_at(Polygons *polygons, double vertex, Corner *corner);

/* `color` may be NULL. */
bool add_polygon(Polygons *polygons, Corner *corners, int count, const VertexColor *color);

/* Places the mesh, unless `ok` is false, and releases the rest. */
bool finish_polygons(Polygons *polygons, bool ok);
