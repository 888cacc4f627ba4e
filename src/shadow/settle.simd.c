#include "shadow/settle.h"

enum {
    SCAN_WIDTH = LANES > 8 ? LANES / 2 : LANES,
    SCAN_HEIGHT = LANES / SCAN_WIDTH,
    /* Past this many texels for each texel of reach, scanning costs more than the taps. */
    AFFORDABLE_TEXELS = 2500
};

/* How far rounding can carry a tap past its reach, in texels. */
#define TAP_SLACK 0.03f

/* A bound on the relative error of a few float operations. */
#define ROUNDING 0x1p-22f

Slab SIMD(fit_slab)(const Texture *texture, const Lookups *lookups, Area area, const int corners[3])
{
    float width = (float)texture->width, height = (float)texture->height;
    float scale = texture->sign * texture->full_code;
    const float *u = (const float *)lookups->u, *v = (const float *)lookups->v,
                *ref = (const float *)lookups->ref;
    int a = corners[0], b = corners[1], c = corners[2];
    float x1 = (u[b] - u[a]) * width, y1 = (v[b] - v[a]) * height, z1 = (ref[b] - ref[a]) * scale;
    float x2 = (u[c] - u[a]) * width, y2 = (v[c] - v[a]) * height, z2 = (ref[c] - ref[a]) * scale;
    float per_area = 1 / (x1 * y2 - x2 * y1);
    Slab slab = {area, (z1 * y2 - z2 * y1) * per_area, (z2 * x1 - z1 * x2) * per_area, 0, 0};
    if (!(fabsf(slab.slope_x) + fabsf(slab.slope_y) < texture->full_code))
        slab.slope_x = slab.slope_y = 0;

    Range above = range_empty();
    for (int n = 0; n < lookups->count; n++) {
        Floats x = lookups->u[n] * width - area.left, y = lookups->v[n] * height - area.top;
        Floats depth =
            texture->format == FORMAT_D32F ? lookups->ref[n] : clamp(lookups->ref[n], 0, 1);
        widen(&above, depth * scale - (x * slab.slope_x + y * slab.slope_y));
    }
    /* A fixed-point code is within 1 of the scaled depth. */
    float step = texture->format == FORMAT_D32F ? FLT_MIN : 1;
    slab.low = least(above.low) - step;
    slab.high = greatest(above.high) + step;
    return slab;
}

Verdict SIMD(settle)(const Texture *texture, const Slab *slab, float reach)
{
    reach += TAP_SLACK;
    Area area = area_grown(slab->area, reach);
    float width = area.right - area.left, height = area.bottom - area.top;
    if (area.left < 0 || area.top < 0 || area.right + SCAN_WIDTH >= (float)texture->width ||
        area.bottom + SCAN_HEIGHT >= (float)texture->height ||
        width * height > AFFORDABLE_TEXELS * reach)
        return UNSETTLED;

    /* The texels whose centres lie in the area. The last patch overlaps the one before it. */
    int left = (int)(area.left + 0.5f), top = (int)(area.top + 0.5f);
    int last_x = MAX((int)(area.right + 0.5f) - SCAN_WIDTH, left);
    int last_y = MAX((int)(area.bottom + 0.5f) - SCAN_HEIGHT, top);
    Floats lane_x = to_floats(lane_numbers() % SCAN_WIDTH) + ((float)left + 0.5f - slab->area.left);
    Floats lane_y = to_floats(lane_numbers() / SCAN_WIDTH) + ((float)top + 0.5f - slab->area.top);
    Range above = range_empty();
    ptrdiff_t pitch = texture->pitch;
    for (int next_x = left; next_x < last_x + SCAN_WIDTH; next_x += SCAN_WIDTH) {
        int x = MIN(next_x, last_x);
        const float *column = texel_at(texture, x, 0);
        Range in_column = range_empty();
        Floats down = lane_y;
        for (int y = top; y < last_y; y += SCAN_HEIGHT, down += (float)SCAN_HEIGHT)
            widen(&in_column,
                  load_patch(column + y * pitch, pitch, SCAN_WIDTH) - down * slab->slope_y);
        down = lane_y + (float)(last_y - top);
        widen(&in_column,
              load_patch(column + last_y * pitch, pitch, SCAN_WIDTH) - down * slab->slope_y);
        Floats rise = (lane_x + (float)(x - left)) * slab->slope_x;
        above.low = minimum(in_column.low - rise, above.low);
        above.high = maximum(in_column.high - rise, above.high);
    }

    float steepness = fabsf(slab->slope_x) + fabsf(slab->slope_y);
    float magnitude =
        MAX(fabsf(slab->low), fabsf(slab->high)) + steepness * (width + height + SCAN_WIDTH);
    float margin = reach * steepness + ROUNDING * magnitude;
    if (all(above.low > slab->high + margin))
        return ALL_LIT;
    return all(above.high < slab->low - margin) ? ALL_DARK : UNSETTLED;
}
