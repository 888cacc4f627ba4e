/* Prefiltered maps. Comparisons cannot be blurred beforehand, but moments of depth can, and they
 * bound the share of the texels that lie behind the receiver. Where the bound is loose, as under
 * stacked casters, light bleeds through. */
#include "base/lanes_maths.h"
#include "shadow/filters/prefilter.h"

INLINE Vec4s moments_here(Lookup *at)
{
    add_to_probe(at, PROBE_TAPS, splat(1));
    Vec4s m = simd(read_moments)(at->setup, at->batch->texture, at->site);
    if (recording_of(at))
        memcpy(recording_of(at)->blended, (float[]){m.x[0], m.y[0], m.z[0], m.w[0]},
               sizeof(float[4]));
    return m;
}

INLINE void set_bound(Lookup *at, Floats bound)
{
    float cut = (float)at->setup->settings->bleed_reduction;
    set_result(at, clamp((bound - cut) / (1 - cut), 0, 1));
}

/* Chebyshev's inequality: at most this share of a distribution lies at or beyond t. */
INLINE Floats chebyshev(Floats mean, Floats mean_square, Floats t, Floats least_variance)
{
    Floats variance = maximum(mean_square - mean * mean, least_variance),
           beyond = maximum(t - mean, splat(0));
    return variance / (variance + beyond * beyond);
}

/* ---- Variance (Donnelly and Lauritzen 2006) ---- */

static Vec4s vsm_moments(const FilterSetup *setup, Floats depth)
{
    (void)setup;
    return (Vec4s){depth, depth * depth};
}

INLINE void vsm(Lookup *at)
{
    Vec4s m = moments_here(at);
    float rounding = has_16_bits(at->setup) ? 2e-5f : 2e-7f;
    set_bound(at, chebyshev(m.x, m.y, linear_depth(at->setup, at->ref), splat(rounding)));
}

/* ---- Exponential variance: the better of two bounds, one that stretches the far depths and one
 * that stretches the near. The rates are as high as their squares can be stored. ---- */

static Vec4s evsm_moments(const FilterSetup *setup, Floats depth)
{
    Floats z = 2 * depth - 1, rising = exponential((has_16_bits(setup) ? 5.5f : 40) * z),
           falling = -exponential(-5.5f * z);
    return (Vec4s){rising, rising * rising, falling, falling * falling};
}

INLINE void evsm(Lookup *at)
{
    Vec4s m = moments_here(at), t = evsm_moments(at->setup, linear_depth(at->setup, at->ref));
    float rounding = has_16_bits(at->setup) ? 1e-4f : 1e-6f;
    set_bound(at, minimum(chebyshev(m.x, m.y, t.x, t.y * rounding),
                          chebyshev(m.z, m.w, t.z, t.w * rounding)));
}

/* ---- Four moments (Peters and Klein 2015) ---- */

#define ROOT_3 1.7320508f

/* z, z², z³ and z⁴ for z from -1 to 1, mixed so that each fills the range from 0 to 1. */
static Vec4s msm_moments(const FilterSetup *setup, Floats depth)
{
    (void)setup;
    Floats z = 2 * depth - 1, z2 = z * z;
    return (Vec4s){0.5f + z * (1.5f - 2 * z2), 4 * z2 * (1 - z2),
                   0.5f + z * ROOT_3 * (0.5f - 2.0f / 9 * z2), 0.5f * z2 * (1 + z2)};
}

/* Rounding can give moments that no distribution has, so they are pulled toward some that one has.
 */
INLINE Vec4s unmixed(Vec4s m, float pull)
{
    Floats b1 = ROOT_3 * (m.z - 0.5f) - (m.x - 0.5f) / 3, b3 = 0.75f * b1 - 0.5f * (m.x - 0.5f);
    return (Vec4s){b1 * (1 - pull), mix(m.w + m.y / 8, splat(0.628f), splat(pull)), b3 * (1 - pull),
                   mix(m.w - m.y / 8, splat(0.628f), splat(pull))};
}

/* The Hamburger bound. Of all distributions with these moments, the one that shades t least has
 * just three depths: t and the roots of c0 + c1·z + c2·z², where c solves
 * [1 b1 b2; b1 b2 b3; b2 b3 b4] · c = (1, t, t²). */
INLINE Floats hamburger(Vec4s b, Floats t)
{
    Floats variance = b.y - b.x * b.x, skew = (b.z - b.x * b.y) / variance;
    Floats rest = maximum((b.w - b.y * b.y) - skew * skew * variance, splat(1e-12f));
    Floats c2 = (t * t - b.y - skew * (t - b.x)) / rest, c1 = (t - b.x) / variance - skew * c2,
           c0 = 1 - c1 * b.x - c2 * b.y;
    Floats q = -0.5f * (c1 + times_sign(square_root(maximum(c1 * c1 - 4 * c2 * c0, splat(0))), c1));
    Floats near = minimum(q / c2, c0 / q), far = maximum(q / c2, c0 / q);

    /* A depth's share is the mean of the parabola that is 1 there and 0 at the other two. */
    Floats near_share = (b.y - b.x * (t + far) + t * far) / ((near - t) * (near - far));
    Floats own_share = (b.y - b.x * (near + far) + near * far) / ((t - near) * (t - far));
    return choose(far < t, own_share, 1 - where(near < t, near_share));
}

INLINE void msm(Lookup *at)
{
    Vec4s b = unmixed(moments_here(at), has_16_bits(at->setup) ? 6e-5f : 4e-6f);
    set_bound(at, hamburger(b, 2 * linear_depth(at->setup, at->ref) - 1));
}

#define DEFINE_MOMENT_FILTER(id, storage) \
    static void id##_prefilter(const FilterSetup *setup, const Texture *texture, int x, int y) \
    { \
        simd(blur_moments)(setup, texture, x, y, id##_moments, storage); \
    } \
    DEFINE_FILTER(id, (float)setup->settings->blur + 1, .prefilter = id##_prefilter)

DEFINE_MOMENT_FILTER(vsm, AS_UNORM);
DEFINE_MOMENT_FILTER(evsm, AS_HALF_FLOAT);
DEFINE_MOMENT_FILTER(msm, AS_UNORM);
