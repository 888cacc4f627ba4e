/* What the sampler does by itself, or nearly so. */
#include "shadow/taps.h"

INLINE void hard(Lookup *at)
{
    add_point(at, offset(0, 0), 1);
}

INLINE void bilinear(Lookup *at)
{
    add_tap(at, offset(0, 0), 1);
}

/* The wrong order: a blend of depths is just another depth, so the edge moves but stays hard. */
INLINE void lerp_depth(Lookup *at)
{
    Floats blended = simd(texel_anywhere)(at->batch->texture, at->site, offset(0, 0), BILINEAR);
    add_to_probe(at, PROBE_TAPS, splat(1));
    if (recording_of(at))
        recording_of(at)->blended[0] = texel_to_depth(&at->texture, blended)[0];
    set_result(at, where(at->key <= blended, splat(1)));
}

/* The mean of four bilinear taps, half a texel toward each corner. */
INLINE void four_tap(Lookup *at)
{
    add_tap(at, offset(-0.5f, -0.5f), 0.25f);
    add_tap(at, offset(+0.5f, -0.5f), 0.25f);
    add_tap(at, offset(-0.5f, +0.5f), 0.25f);
    add_tap(at, offset(+0.5f, +0.5f), 0.25f);
}

DEFINE_FILTER(hard, 0.5f);
DEFINE_FILTER(bilinear, 1);
DEFINE_FILTER(lerp_depth, 1);
DEFINE_FILTER(four_tap, 1.5f);
