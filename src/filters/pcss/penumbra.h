/* How wide a penumbra is. The filter and the bounds on its reach both use these. */
#pragma once

#include "core/base/image.h"
#include "filters/common/disk_taps.h"
#include "filters/pcss/pcss.h"

/* By similar triangles: the radius, in texels, of the penumbra of a blocker on a receiver. */
INLINE Floats spread(DepthModel model, Floats receiver, Floats blocker)
{
    return clamp(model.spread * (receiver - blocker), 0, MAX_IMAGE_SIZE);
}

/* The same, within the limits that the keys set. */
INLINE Floats penumbra(const FilterSetup *setup, Floats receiver, Floats blocker)
{
    const Pcss *own = OWN(Pcss, setup);
    return clamp(spread(setup->depths, receiver, blocker), own->min_radius, own->max_radius);
}

/* How far to the side a blocker can lie and still hide some of the light, with a margin. */
INLINE Floats cone(DepthModel model, Floats receiver, Floats blocker)
{
    return cone_margin(model) * spread(model, receiver, blocker) + 1;
}

INLINE Floats squared(Uv offset)
{
    return offset.u * offset.u + offset.v * offset.v;
}

/* The squared distances between which the block's lookups can find a blocker. */
INLINE Range blocker_range(const Lookup *at)
{
    Reach reach = at->batch->lookups->reach;
    float nearest = MAX(reach.clear - 0.5f - JUST_OVER, 0),
          farthest = at->setup->shortcuts ? reach.blockers : INFINITY;
    return (Range){splat(nearest * nearest), splat(farthest * farthest)};
}
