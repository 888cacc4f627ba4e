/* Vectors of LANES floats or integers. Each *.simd.c file is compiled once for every instruction
 * set, with ISA and LANES defined, and every lane gets the same bits on all of them.
 *
 * Arithmetic and comparisons are C's own operators. A comparison gives a mask: Ints that are -1
 * where it holds and 0 elsewhere. Integers wrap. */
#pragma once

#include "core/base/maths.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

/* The name of this instruction set's copy of a function or table. */
#define simd(name) SIMD_JOIN(name, ISA)
#define SIMD_JOIN(name, isa) SIMD_PASTE(name, isa)
#define SIMD_PASTE(name, isa) name##_##isa

/* Builds whose speed does not count leave it to the compiler, and take a fraction of the time. */
#if defined(GN_SMALL) || !defined(__OPTIMIZE__)
#define INLINE static inline
#else
#define INLINE static inline __attribute__((always_inline))
#endif
#define UNROLL _Pragma("GCC unroll 16")
#ifdef __wasm__ /* where size counts: only loops whose count is known */
#define UNROLL_SHORT _Pragma("clang loop unroll(full)")
#else
#define UNROLL_SHORT _Pragma("GCC unroll 8")
#endif

typedef float Floats __attribute__((vector_size(4 * LANES)));
typedef int32_t Ints __attribute__((vector_size(4 * LANES)));
typedef uint32_t Bits __attribute__((vector_size(4 * LANES)));

/* doubles.h has their functions. */
#define DOUBLE_LANES (LANES > 1 ? LANES / 2 : 1)
typedef double Doubles __attribute__((vector_size(8 * DOUBLE_LANES)));

/* Subtracting zero changes no value, not even -0, and spreads it over the lanes. */
INLINE Floats splat(float value)
{
    return value - (Floats){0};
}

INLINE Ints splat_int(int32_t value)
{
    return value - (Ints){0};
}

INLINE Floats load(const float *from)
{
    Floats values;
    memcpy(&values, from, sizeof values);
    return values;
}

INLINE Ints load_ints(const int32_t *from)
{
    Ints values;
    memcpy(&values, from, sizeof values);
    return values;
}

INLINE void store(float *to, Floats values)
{
    memcpy(to, &values, sizeof values);
}

INLINE void store_ints(int32_t *to, Ints values)
{
    memcpy(to, &values, sizeof values);
}

/* The low byte of each lane. */
INLINE void store_bytes(uint8_t *to, Ints values)
{
    typedef uint8_t LaneBytes __attribute__((vector_size(LANES)));
    LaneBytes bytes = __builtin_convertvector(values, LaneBytes);
    memcpy(to, &bytes, sizeof bytes);
}

INLINE Ints lane_numbers(void)
{
    static const int32_t numbers[] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
    return load_ints(numbers);
}

INLINE Floats to_floats(Ints values)
{
    return __builtin_convertvector(values, Floats);
}

/* Toward zero. The value must fit, as for every conversion to integers here. */
INLINE Ints to_ints(Floats values)
{
    return __builtin_convertvector(values, Ints);
}

#include "core/base/intrinsics.h"
#include "core/base/intrinsics_memory.h"

INLINE Ints choose_int(Ints mask, Ints a, Ints b)
{
    return (Ints)choose(mask, (Floats)a, (Floats)b);
}

/* The values where the mask holds, and 0 elsewhere. */
INLINE Floats where(Ints mask, Floats values)
{
    return (Floats)(mask & (Ints)values);
}

INLINE bool any(Ints mask)
{
    return mask_bits(mask) != 0;
}

INLINE bool all(Ints mask)
{
    return mask_bits(mask) == (1U << LANES) - 1;
}

/* The converse of mask_bits(). */
INLINE Ints mask_of(unsigned lanes)
{
    return ((int32_t)lanes & splat_int(1) << lane_numbers()) != 0;
}

INLINE int first_lane(Ints mask)
{
    return __builtin_ctz(mask_bits(mask));
}

#define EACH_BIT_IN(bit, bits) \
    for (unsigned left_##bit = (bits), bit; left_##bit && (bit = __builtin_ctz(left_##bit), true); \
         left_##bit &= left_##bit - 1)
#define EACH_LANE_IN(lane, mask) EACH_BIT_IN (lane, mask_bits(mask))

INLINE Ints is_number(Floats values)
{
    return values >= -INFINITY;
}

INLINE Floats absolute(Floats values)
{
    return (Floats)((Ints)values & INT32_MAX);
}

/* The values, negated where `sign` is negative. */
INLINE Floats times_sign(Floats values, Floats sign)
{
    return (Floats)((Ints)values ^ ((Ints)sign & INT32_MIN));
}

/* NaN gives `low`. */
INLINE Floats clamp(Floats values, float low, float high)
{
    return minimum(maximum(values, splat(low)), splat(high));
}

INLINE Ints clamp_int(Ints values, int low, int high)
{
    return min_int(max_int(values, splat_int(low)), splat_int(high));
}

INLINE Floats mix(Floats a, Floats b, Floats share)
{
    return a + (b - a) * share;
}

INLINE float greatest(Floats values)
{
    return -least(-values);
}

/* The bounds of all values seen so far, NaNs left out. */
typedef struct {
    Floats low, high;
} Range;

INLINE Range range_empty(void)
{
    return (Range){splat(INFINITY), splat(-INFINITY)};
}

INLINE void widen(Range *range, Floats values)
{
    range->low = minimum(values, range->low);
    range->high = maximum(values, range->high);
}

/* Rows of four floats, one row for each lane: row number `index[lane]`, counted in `stride`
 * floats. Macros, because the index may be an array of any type or a vector. */
#define LOAD_ROWS(base, index, stride) \
    __extension__({ \
        const float *rows_[LANES]; \
        UNROLL \
        for (int lane_ = 0; lane_ < LANES; lane_++) \
            rows_[lane_] = (base) + (size_t)(index)[lane_] * (stride); \
        load_rows(rows_); \
    })

#define STORE_ROWS(base, index, stride, values) \
    __extension__({ \
        float *rows_[LANES]; \
        UNROLL \
        for (int lane_ = 0; lane_ < LANES; lane_++) \
            rows_[lane_] = (base) + (size_t)(index)[lane_] * (stride); \
        store_rows(rows_, values); \
    })

INLINE Ints count_bits(Ints bits)
{
    bits -= bits >> 1 & 0x55555555;
    bits = (bits & 0x33333333) + (bits >> 2 & 0x33333333);
    return ((bits + (bits >> 4)) & 0x0F0F0F0F) * 0x01010101 >> 24;
}

/* For each lane, how many lanes before it the mask holds in. */
INLINE Ints count_before(Ints mask)
{
    return count_bits((int32_t)mask_bits(mask) & ((splat_int(1) << lane_numbers()) - 1));
}
