#include "formats/model/polygons/polygons.h"

bool expect_polygons(Polygons *polygons, size_t vertices, size_t faces)
{
    polygons->welder.expected = vertices = MIN(vertices, MAX_TRIANGLES);
    faces = MIN(faces, MAX_TRIANGLES);
    return (RESERVE(polygons->geometry.positions, vertices) &&
            RESERVE(polygons->geometry.faces, faces)) ||
           fail_memory(polygons->loader->error);
}

int32_t weld_vertex(Polygons *polygons, Vec3 point, const VertexColor *color)
{
    Loader *loader = polygons->loader;
    if (!(fabs(point.x) + fabs(point.y) + fabs(point.z) <= MAX_COORDINATE))
        return (void)loader_fail(loader, "a vertex lies beyond 1e12, or is not a number"), -1;
    if (polygons->geometry.positions.count == 3 * MAX_TRIANGLES)
        return (void)loader_fail(loader, "more than %d vertices", 3 * MAX_TRIANGLES), -1;
    polygons->welder.geometry = &polygons->geometry;
    int32_t position = weld(&polygons->welder, point, color);
    return position >= 0 || fail_memory(loader->error) ? position : -1;
}

bool add_listed_vertex(Polygons *polygons, Vec3 point, const VertexColor *color, const Vec3 *normal)
{
    int32_t position = weld_vertex(polygons, point, color);
    Vec3 unit = normal ? vec_unit(*normal) : (Vec3){0};
    return position >= 0 &&
           ((PUSH(polygons->positions, position) &&
             (!normal ||
              PUSH(polygons->geometry.normals,
                   vec_largest(unit) < 2 && isfinite(unit.x + unit.y + unit.z) ? unit
                                                                               : (Vec3){0}))) ||
            fail_memory(polygons->loader->error));
}

bool corner_at(Polygons *polygons, double vertex, Corner *corner)
{
    if (!(vertex >= 0 && vertex < (double)polygons->positions.count))
        return loader_fail(polygons->loader, "a face names vertex %.0f, but there are only %zu",
                           vertex, polygons->positions.count);
    int32_t index = (int32_t)vertex;
    const Vec3 *normals = polygons->geometry.normals.items;
    *corner = (Corner){polygons->positions.items[index],
                       normals && vec_largest(normals[index]) > 0 ? index : NO_NORMAL, index};
    return true;
}

bool add_polygon(Polygons *polygons, Corner *corners, int count, const VertexColor *color)
{
    Geometry *geometry = &polygons->geometry;
    if (count < 3)
        return loader_ignore(polygons->loader, "points and lines");
    size_t first = geometry->faces.count;
    if (first + (size_t)count - 2 > MAX_TRIANGLES)
        return loader_fail(polygons->loader, "more than %d triangles", MAX_TRIANGLES);
    bool ok = geometry_add_polygon(geometry, corners, count);
    for (size_t i = polygons->face_colors.count; ok && color && i < geometry->faces.count; i++)
        ok = PUSH(polygons->face_colors, i < first ? (VertexColor){1, 1, 1, 1} : *color);
    return ok || fail_memory(polygons->loader->error);
}

/* Colours belong to positions, so faces of different colours get their own. */
static bool paint_faces(Polygons *polygons)
{
    Geometry *geometry = &polygons->geometry, painted = {0};
    Welder welder = {&painted};
    bool ok = true;
    for (size_t i = 0; ok && i < 3 * geometry->faces.count; i++) {
        int32_t *position = &geometry->faces.items[i / 3].corners[i % 3].position;
        *position = weld(&welder, geometry->positions.items[*position],
                         i / 3 < polygons->face_colors.count ? &polygons->face_colors.items[i / 3]
                                                             : &(VertexColor){1, 1, 1, 1});
        ok = *position >= 0;
    }
    free(welder.table);
    free(geometry->positions.items);
    geometry->positions = painted.positions;
    geometry->colors = painted.colors;
    return ok || fail_memory(polygons->loader->error);
}

/* Exporters write a layer of black where nothing was painted. */
static bool drop_unpainted(Polygons *polygons)
{
    Geometry *geometry = &polygons->geometry;
    for (size_t i = 0; i < geometry->colors.count; i++)
        if (geometry->colors.items[i].r + geometry->colors.items[i].g +
                geometry->colors.items[i].b >
            0)
            return true;
    bool had_any = geometry->colors.count;
    free(geometry->colors.items);
    geometry->colors = (Geometry){0}.colors;
    return !had_any || loader_ignore(polygons->loader, "vertex colours that are all black");
}

static bool add_material(Polygons *polygons)
{
    Loader *loader = polygons->loader;
    Geometry *geometry = &polygons->geometry;
    if (!polygons->texture && !geometry->colors.count)
        return true;
    Material *material = TAKE(loader->arena, Material, 1);
    if (!material || !PUSH(geometry->runs, (MaterialRun){0, material}))
        return fail_memory(loader->error);
    *material = plain_material(polygons->texture ? "texture" : "vertex colours");
    if (!polygons->texture)
        return true;
    material->cutoff = 0.5;
    return load_bitmap(loader, loader->path, polygons->texture, false, &material->color_map.bitmap);
}

bool finish_polygons(Polygons *polygons, bool ok)
{
    Loader *loader = polygons->loader;
    Geometry *geometry = &polygons->geometry;
    free(polygons->welder.table);
    free(polygons->positions.items);
    ok = ok && (geometry->faces.count || loader_fail(loader, "it has no triangles")) &&
         drop_unpainted(polygons) &&
         (!polygons->face_colors.count || geometry->colors.count || polygons->texture ||
          (paint_faces(polygons) && drop_unpainted(polygons))) &&
         add_material(polygons);
    free(polygons->face_colors.items);
    const Mesh *mesh = ok ? loader_mesh(loader, geometry) : NULL;
    geometry_free(geometry);
    return mesh && loader_place(loader, mesh, matrix_identity());
}
