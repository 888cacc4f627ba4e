#include "raster/clip.h"

typedef struct {
    double xyzw[4];
} Point;

typedef struct {
    Point corners[MAX_CLIPPED_CORNERS];
    int count;
} Polygon;

static double height_above(const double plane[4], const Point *point)
{
    const double *p = point->xyzw;
    return plane[0] * p[0] + plane[1] * p[1] + plane[2] * p[2] + plane[3] * p[3];
}

/* Always from the inside out, so that two triangles cut their shared edge at the same point. */
static Point crossing(const double plane[4], const Point *inside, const Point *outside)
{
    double above = height_above(plane, inside),
           share = above / (above - height_above(plane, outside));
    Point point;
    for (int i = 0; i < 4; i++)
        point.xyzw[i] = inside->xyzw[i] + share * (outside->xyzw[i] - inside->xyzw[i]);
    return point;
}

static void keep_above(const double plane[4], const Polygon *polygon, Polygon *kept)
{
    kept->count = 0;
    for (int i = 0; i < polygon->count && kept->count + 2 <= MAX_CLIPPED_CORNERS; i++) {
        const Point *a = &polygon->corners[i],
                    *b = &polygon->corners[i + 1 < polygon->count ? i + 1 : 0];
        bool a_inside = height_above(plane, a) >= 0, b_inside = height_above(plane, b) >= 0;
        if (a_inside)
            kept->corners[kept->count++] = *a;
        if (a_inside != b_inside)
            kept->corners[kept->count++] = a_inside ? crossing(plane, a, b) : crossing(plane, b, a);
    }
}

int clip_triangle(const RasterView *view, ClipPoint corners[MAX_CLIPPED_CORNERS])
{
    double x = guard_band(view->width), y = guard_band(view->height);
    const double planes[][4] = {
        {0, 0, 1, -view->nearest}, {1, 0, 0, x}, {-1, 0, 0, x}, {0, 1, 0, y}, {0, -1, 0, y}};
    Polygon polygons[2];
    polygons[0].count = 3;
    for (int c = 0; c < 3; c++)
        for (int i = 0; i < 4; i++)
            polygons[0].corners[c].xyzw[i] = corners[c].xyzw[i];
    for (int p = 0; p < COUNT(planes); p++)
        keep_above(planes[p], &polygons[p % 2], &polygons[(p + 1) % 2]);
    const Polygon *result = &polygons[COUNT(planes) % 2];
    for (int c = 0; c < result->count; c++)
        for (int i = 0; i < 4; i++)
            corners[c].xyzw[i] = (float)result->corners[c].xyzw[i];
    return result->count;
}
