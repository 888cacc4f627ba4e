/* What the sampler does by itself. */
#include "shadow/taps.h"

INLINE void hard(Lookup *at)
{
    add_point(at, offset(0, 0), 1);
}

INLINE void bilinear(Lookup *at)
{
    add_tap(at, offset(0, 0), 1);
}

DEFINE_FILTER(hard, 0.5f);
DEFINE_FILTER(bilinear, 1);
