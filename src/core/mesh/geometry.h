/* Triangles as a reader or a shape delivers them, before they become a Mesh. */
#pragma once

#include "core/base/list.h"
#include "core/mesh/material.h"

enum { NO_NORMAL = -1, FLAT = -2, MAX_POLYGON_CORNERS = 8192, MAX_TRIANGLES = 200 * 1000 * 1000 };

/* Small enough that squared distances fit in floats. */
#define MAX_COORDINATE 1e12

/* Indices into the geometry's lists. In place of a normal there may be NO_NORMAL, for the mean of
 * the faces within the crease angle; FLAT; or SMOOTH_GROUP(n), for the mean of that group's faces.
 * The uv counts only where the geometry has some. */
typedef struct {
    int32_t position, normal, uv;
} Corner;

#define SMOOTH_GROUP(n) (FLAT - 1 - (n))

/* v grows downward in a picture, as in glTF. */
typedef struct {
    float u, v;
} TexturePoint;

/* Linear. */
typedef struct {
    float r, g, b, a;
} VertexColor;

/* The faces from `first` up to the next run's have this material; NULL for none. */
typedef struct {
    size_t first;
    const Material *material;
} MaterialRun;

typedef struct {
    Corner corners[3];
} Face;

/* A zeroed Geometry is empty. */
typedef struct {
    LIST(Vec3) positions, normals;
    LIST(TexturePoint) uvs;
    LIST(VertexColor) colors; /* none, or one for each position */
    LIST(Face) faces;
    LIST(MaterialRun) runs; /* faces before the first have no material */
} Geometry;

/* Cuts a polygon into count - 2 triangles: a fan from its first corner if it is convex. It may
 * reorder the corners. */
void cut_polygon(const Vec3 *positions, Corner *corners, int count, Face *faces);

/* Adds those triangles. False if there is no memory. */
bool geometry_add_polygon(Geometry *geometry, Corner *corners, int count);

void geometry_free(Geometry *geometry);

/* The built-in shapes. Each is centred on the origin and reaches 1 from it. */

typedef enum { SHAPE_PLANE, SHAPE_BOX, SHAPE_SPHERE, SHAPE_CYLINDER, SHAPE_TORUS } Shape;

/* Round shapes get `segments` faces around. False if there is no memory. */
bool shape_geometry(Shape shape, int segments, Geometry *geometry);
