/* Which planes of a view a point in clip space lies beyond. */
#pragma once

#include "base/lanes.h"
#include "raster/clip.h"

enum {
    /* Nothing is drawn of a shape whose corners all share one of these bits. */
    PAST_LEFT = 1,
    PAST_RIGHT = 2,
    PAST_TOP = 4,
    PAST_BOTTOM = 8,
    PAST_NEAR = 16,
    PAST_ONE_SIDE = 31,
    /* A shape is clipped if any corner has one of these. */
    PAST_GUARD_BAND = 32,
    NEEDS_CLIPPING = PAST_NEAR | PAST_GUARD_BAND
};

/* The sides lie a pixel outside the image, because samples lie off their pixels' centres. */
INLINE Ints outcode(const RasterView *view, Vec4s clip)
{
    Floats right = clip.w * (1 + 2 / (float)view->width),
           bottom = clip.w * (1 + 2 / (float)view->height);
    Ints far_out = (absolute(clip.x) > clip.w * guard_band(view->width)) |
                   (absolute(clip.y) > clip.w * guard_band(view->height));
    return ((clip.x < -right) & PAST_LEFT) | ((clip.x > right) & PAST_RIGHT) |
           ((clip.y < -bottom) & PAST_TOP) | ((clip.y > bottom) & PAST_BOTTOM) |
           ((clip.z < clip.w * view->nearest) & PAST_NEAR) | (far_out & PAST_GUARD_BAND);
}
