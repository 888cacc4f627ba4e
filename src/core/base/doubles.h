/* Vectors of doubles, for what is set up in them. They are as wide as Floats, and so have half the
 * lanes. Each function gives the bits of its namesake in vec.h. */
#pragma once

#include "core/base/lanes.h"
#include "core/base/vec.h"

typedef int32_t HalfInts __attribute__((vector_size(4 * DOUBLE_LANES)));
typedef float HalfFloats __attribute__((vector_size(4 * DOUBLE_LANES)));
/* What comparing Doubles gives. */
typedef __typeof__((Doubles){0} < 0) DoubleMask;

typedef struct {
    Doubles x, y, z;
} Vec3ds;

INLINE Doubles splat_double(double value)
{
    return value - (Doubles){0};
}

INLINE Doubles load_doubles(const double *from)
{
    Doubles values;
    memcpy(&values, from, sizeof values);
    return values;
}

INLINE void store_doubles(double *to, Doubles values)
{
    memcpy(to, &values, sizeof values);
}

INLINE Doubles double_lane_numbers(void)
{
    static const double numbers[] = {0, 1, 2, 3, 4, 5, 6, 7};
    return load_doubles(numbers);
}

INLINE Doubles where_double(DoubleMask mask, Doubles values)
{
    return (Doubles)(mask & (DoubleMask)values);
}

INLINE Doubles choose_double(DoubleMask mask, Doubles a, Doubles b)
{
    return (Doubles)((mask & (DoubleMask)a) + (~mask & (DoubleMask)b));
}

INLINE bool any_double(DoubleMask mask)
{
#if LANES > 1
    return any((Ints)mask);
#else
    return mask[0];
#endif
}

INLINE Doubles absolute_double(Doubles values)
{
    return (Doubles)((DoubleMask)values & INT64_MAX);
}

INLINE Vec3ds splat3d(Vec3 v)
{
    return (Vec3ds){splat_double(v.x), splat_double(v.y), splat_double(v.z)};
}

INLINE Vec3ds add3d(Vec3ds a, Vec3ds b)
{
    return (Vec3ds){a.x + b.x, a.y + b.y, a.z + b.z};
}

INLINE Vec3ds sub3d(Vec3ds a, Vec3ds b)
{
    return (Vec3ds){a.x - b.x, a.y - b.y, a.z - b.z};
}

INLINE Vec3ds scale3d(Vec3ds a, Doubles factor)
{
    return (Vec3ds){a.x * factor, a.y * factor, a.z * factor};
}

INLINE Vec3ds choose3d(DoubleMask mask, Vec3ds a, Vec3ds b)
{
    return (Vec3ds){choose_double(mask, a.x, b.x), choose_double(mask, a.y, b.y),
                    choose_double(mask, a.z, b.z)};
}

INLINE Doubles dot3d(Vec3ds a, Vec3ds b)
{
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

INLINE Vec3ds cross3d(Vec3ds a, Vec3ds b)
{
    return (Vec3ds){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

INLINE Vec3ds unit3d(Vec3ds a)
{
    Doubles length = double_root(dot3d(a, a));
    return scale3d(a, choose_double(length > 0, 1 / length, splat_double(1)));
}
