#include "raster/holes.h"

#include "material/alpha.h"
#include "material/planes.h"

/* As (x · w, y · w, w), with x and y in pixels from the tile's first sample. */
INLINE Vec3s in_tile(const RasterView *view, const Tile *tile, Vec3s clip)
{
    float half_width = (float)view->width / 2, half_height = (float)view->height / 2;
    float left = (float)tile->x + 0.5f + (float)tile->sample_x / SUBPIXELS - half_width,
          top = (float)tile->y + 0.5f + (float)tile->sample_y / SUBPIXELS - half_height;
    return (Vec3s){clip.x * half_width - left * clip.z, clip.y * half_height - top * clip.z,
                   clip.z};
}

void simd(find_holes)(Holes *holes, const RasterView *view, const Tile *tile, const Mesh *mesh,
                      const Cluster *cluster, const ClipPoint *points)
{
    holes->mesh = mesh;
    holes->material = cluster->material;
    for (int first = 0; first < cluster->triangle_count; first += LANES) {
        Vec3s corners[3];
        UNROLL
        for (int c = 0; c < 3; c++) {
            Vec4s clip =
                LOAD_ROWS(points->xyzw, mesh->corners[c] + cluster->first_triangle + first, 4);
            corners[c] = (Vec3s){clip.x, clip.y, clip.w};
        }
        Barycentrics weights = barycentrics(in_tile(view, tile, corners[0]),
                                            in_tile(view, tile, sub3(corners[1], corners[0])),
                                            in_tile(view, tile, sub3(corners[2], corners[0])));
        Attributes at = load_attributes(mesh, cluster, first);
        const Vec4s planes[] = {{weights.total.x, weights.total.y, weights.total.z},
                                plane_through(&weights, at.u),
                                plane_through(&weights, at.v),
                                plane_through(&weights, at.rgba[3])};
        for (int i = 0; i < 4; i++)
            STORE_ROWS((float *)holes->planes + 16 * first + 4 * i, lane_numbers(), 16, planes[i]);
    }
}

INLINE Ints solid_at(const Holes *holes, const Vec4s planes[4], Ints column, Ints row)
{
    Floats x = to_floats(column), y = to_floats(row), per_total = 1 / dot_pixel(planes[0], x, y);
    return simd(solid_lanes)(holes->mesh, holes->material,
                             planes[1].w + dot_pixel(planes[1], x, y) * per_total,
                             planes[2].w + dot_pixel(planes[2], x, y) * per_total,
                             planes[3].w + dot_pixel(planes[3], x, y) * per_total);
}

Ints simd(solid_patch)(const Holes *holes, int triangle, int x, int y)
{
    const float(*rows)[4] = holes->planes[triangle];
    const Vec4s planes[] = {splat_row(rows[0]), splat_row(rows[1]), splat_row(rows[2]),
                            splat_row(rows[3])};
    return solid_at(holes, planes, patch_x() + x, patch_y() + y);
}

Ints simd(solid_pixels)(const Holes *holes, Ints triangles, Ints pixel_indices)
{
    Indices rows;
    to_indices(&rows, triangles);
    Vec4s planes[4] = {0};
    for (int i = 0; i < (holes->mesh->colors ? 4 : 3); i++)
        planes[i] = LOAD_ROWS((const float *)holes->planes + 4 * i, rows.at, 16);
    Ints strip = pixel_indices / STRIP_PITCH, within = pixel_indices - strip * STRIP_PITCH;
    return solid_at(holes, planes, strip * STRIP_WIDTH + (within & (STRIP_WIDTH - 1)),
                    within / STRIP_WIDTH);
}
