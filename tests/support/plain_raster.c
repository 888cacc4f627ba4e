#include "rasterize.h"

typedef struct {
    int64_t x, y;
    double z;
} Snapped;

static int64_t snap(double clip, int size)
{
    float half = (float)size / 2;
    return (int64_t)rintf(((float)clip * half + half) * 256);
}

static int64_t edge(Snapped a, Snapped b, Snapped p)
{
    return (b.x - a.x) * (p.y - a.y) - (b.y - a.y) * (p.x - a.x);
}

/* The triangle runs clockwise, so a top edge runs to the right and a left edge upward. */
static bool admits(Snapped a, Snapped b, Snapped p)
{
    bool top = a.y == b.y && b.x > a.x, left = b.y < a.y;
    return edge(a, b, p) > 0 || (edge(a, b, p) == 0 && (top || left));
}

void rasterize_plainly(const Vec3 *corners, int triangle_count, const RasterView *view,
                       double *depths, int *triangles, int *hits)
{
    for (int i = 0; i < view->width * view->height; i++)
        depths[i] = view->farthest, triangles[i] = hits[i] = 0;
    for (int t = 0; t < triangle_count; t++, corners += 3) {
        Snapped v[3];
        for (int c = 0; c < 3; c++)
            v[c] = (Snapped){snap(corners[c].x, view->width), snap(corners[c].y, view->height),
                             (float)corners[c].z};
        bool clockwise = edge(v[0], v[1], v[2]) > 0;
        Snapped a = v[0], b = v[clockwise ? 1 : 2], c = v[clockwise ? 2 : 1];
        double area = (double)edge(a, b, c);
        int64_t top = MIN(MIN(a.y, b.y), c.y) / 256, bottom = MAX(MAX(a.y, b.y), c.y) / 256;
        for (int64_t y = MAX(top, 0); area > 0 && y <= bottom && y < view->height; y++)
            for (int64_t x = 0, i = y * view->width; x < view->width; x++, i++) {
                Snapped p = {256 * x + 128, 256 * y + 128, 0};
                if (!admits(a, b, p) || !admits(b, c, p) || !admits(c, a, p))
                    continue;
                hits[i]++;
                double z = a.z + ((double)edge(c, a, p) * (b.z - a.z) +
                                  (double)edge(a, b, p) * (c.z - a.z)) /
                                     area;
                if (z < depths[i])
                    depths[i] = z, triangles[i] = t + 1;
            }
    }
}
