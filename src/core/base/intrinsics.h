/* What C's operators cannot say about vectors. The portable form of each function is its
 * definition; the others give the same bits faster. A new instruction set needs only the forms
 * that pay. Include lanes.h, not this file. */
#pragma once

#if defined(__SSE2__) && LANES > 4
#include <immintrin.h>
#define X86_LANES LANES
#elif defined(__SSE2__) && LANES == 4
#include <emmintrin.h> /* a small part of the above, and much quicker to compile */
#define X86_LANES LANES
#else
#define X86_LANES 0
#endif

#if defined(__aarch64__) && LANES == 4
#include <arm_neon.h>
#define NEON 1
#else
#define NEON 0
#endif

#if defined(__wasm_simd128__) && LANES == 4
#include <wasm_simd128.h>
#define WASM 1
#else
#define WASM 0
#endif

#if X86_LANES == 16
#define X86(name) _mm512_##name
typedef __m512i Native;
#elif X86_LANES == 8
#define X86(name) _mm256_##name
typedef __m256i Native;
#elif X86_LANES == 4
#define X86(name) _mm_##name
typedef __m128i Native;
#endif

/* Bit n is lane n's sign. */
INLINE unsigned mask_bits(Ints mask)
{
#if X86_LANES == 16
    return _mm512_movepi32_mask((Native)mask);
#elif X86_LANES
    return (unsigned)X86(movemask_ps)((Floats)mask);
#elif NEON
    return (unsigned)vaddvq_s32((mask < 0) & (Ints){1, 2, 4, 8});
#elif WASM
    return wasm_i32x4_bitmask(mask);
#else
    unsigned bits = 0;
    for (int lane = 0; lane < LANES; lane++)
        bits |= (unsigned)(mask[lane] < 0) << lane;
    return bits;
#endif
}

/* mask_bits(a <= b) */
INLINE unsigned at_most_bits(Floats a, Floats b)
{
#if X86_LANES == 16
    return _mm512_cmp_ps_mask(a, b, _CMP_LE_OQ);
#else
    return mask_bits(a <= b);
#endif
}

/* mask_bits(a == b) */
INLINE unsigned equal_bits(Floats a, Floats b)
{
#if X86_LANES == 16
    return _mm512_cmp_ps_mask(a, b, _CMP_EQ_OQ);
#else
    return mask_bits(a == b);
#endif
}

INLINE Floats choose(Ints mask, Floats a, Floats b)
{
#if X86_LANES == 8
    return _mm256_blendv_ps(b, a, (Floats)mask);
#elif NEON
    return vbslq_f32((Bits)mask, a, b);
#else
    /* Of a sum GCC makes one masked move, and of an `or` three instructions. */
    return (Floats)((mask & (Ints)a) + (~mask & (Ints)b));
#endif
}

/* A NaN on either side gives b, here and in maximum(), and so do two zeros. NEON's own
 * instructions do neither. */
INLINE Floats minimum(Floats a, Floats b)
{
#if X86_LANES
    return X86(min_ps)(a, b);
#elif WASM
    return (Floats)wasm_f32x4_pmin((Ints)b, (Ints)a);
#else
    return choose(a < b, a, b);
#endif
}

INLINE Floats maximum(Floats a, Floats b)
{
#if X86_LANES
    return X86(max_ps)(a, b);
#elif WASM
    return (Floats)wasm_f32x4_pmax((Ints)b, (Ints)a);
#else
    return choose(a > b, a, b);
#endif
}

INLINE Ints min_int(Ints a, Ints b)
{
#if X86_LANES >= 8
    return (Ints)X86(min_epi32)((Native)a, (Native)b);
#elif NEON
    return vminq_s32(a, b);
#elif WASM
    return wasm_i32x4_min(a, b);
#else
    return a ^ ((a ^ b) & (b < a));
#endif
}

INLINE Ints max_int(Ints a, Ints b)
{
#if X86_LANES >= 8
    return (Ints)X86(max_epi32)((Native)a, (Native)b);
#elif NEON
    return vmaxq_s32(a, b);
#elif WASM
    return wasm_i32x4_max(a, b);
#else
    return a ^ ((a ^ b) & (b > a));
#endif
}

/* The least lane. None may be NaN. Of 0 and -0 it gives either. */
INLINE float least(Floats values)
{
#if X86_LANES == 16
    return _mm512_reduce_min_ps(values);
#elif X86_LANES == 8
    values = minimum(values, _mm256_permute2f128_ps(values, values, 1));
    values = minimum(values, _mm256_permute_ps(values, 0x4E));
    return minimum(values, _mm256_permute_ps(values, 0xB1))[0];
#elif NEON
    return vminvq_f32(values);
#else
    float result = values[0];
    for (int lane = 1; lane < LANES; lane++)
        result = MIN(values[lane], result);
    return result;
#endif
}

INLINE int32_t least_int(Ints values)
{
#if X86_LANES == 16
    return _mm512_reduce_min_epi32((Native)values);
#elif X86_LANES == 8
    values = min_int(values, (Ints)_mm256_permute2x128_si256((Native)values, (Native)values, 1));
    values = min_int(values, (Ints)_mm256_shuffle_epi32((Native)values, 0x4E));
    return min_int(values, (Ints)_mm256_shuffle_epi32((Native)values, 0xB1))[0];
#elif NEON
    return vminvq_s32(values);
#else
    int32_t result = values[0];
    for (int lane = 1; lane < LANES; lane++)
        result = MIN(values[lane], result);
    return result;
#endif
}

/* Lane n gets values[from[n]]. */
INLINE Floats pick(Floats values, Ints from)
{
#if X86_LANES == 16
    return _mm512_permutexvar_ps((Native)from, values);
#elif X86_LANES == 8
    return _mm256_permutevar8x32_ps(values, (Native)from);
#elif NEON
    return (Floats)vqtbl1q_u8((uint8x16_t)values, (uint8x16_t)(from * 0x04040404 + 0x03020100));
#elif WASM
    return (Floats)wasm_i8x16_swizzle((Ints)values, from * 0x04040404 + 0x03020100);
#else
    Floats picked = values;
    for (int lane = 0; lane < LANES; lane++)
        picked[lane] = values[from[lane]];
    return picked;
#endif
}

INLINE Floats square_root(Floats values)
{
#if X86_LANES
    return X86(sqrt_ps)(values);
#elif NEON
    return vsqrtq_f32(values);
#elif WASM
    return (Floats)wasm_f32x4_sqrt((Ints)values);
#else
    for (int lane = 0; lane < LANES; lane++)
        values[lane] = sqrtf(values[lane]);
    return values;
#endif
}

INLINE Doubles double_root(Doubles values)
{
#if X86_LANES
    return X86(sqrt_pd)(values);
#elif NEON
    return vsqrtq_f64(values);
#else
    for (int lane = 0; lane < DOUBLE_LANES; lane++)
        values[lane] = sqrt(values[lane]);
    return values;
#endif
}

INLINE Ints floor_to_ints(Floats values)
{
#if X86_LANES == 16
    return (Ints)_mm512_cvt_roundps_epi32(values, _MM_FROUND_TO_NEG_INF | _MM_FROUND_NO_EXC);
#elif X86_LANES == 8
    return to_ints(_mm256_floor_ps(values));
#elif NEON
    return vcvtmq_s32_f32(values);
#elif WASM
    return to_ints((Floats)wasm_f32x4_floor((Ints)values));
#else
    Ints whole = to_ints(values);
    return whole + (to_floats(whole) > values);
#endif
}

/* To nearest, ties to even. */
INLINE Ints round_to_ints(Floats values)
{
#if X86_LANES
    return (Ints)X86(cvtps_epi32)(values);
#elif NEON
    return vcvtnq_s32_f32(values);
#elif WASM
    return to_ints((Floats)wasm_f32x4_nearest((Ints)values));
#else
    for (int lane = 0; lane < LANES; lane++)
        values[lane] = rintf(values[lane]);
    return to_ints(values);
#endif
}

/* Logical shifts that give 0 for a count outside 0 to 31. */
INLINE Ints shift_right(Ints values, Ints count)
{
#if X86_LANES >= 8
    return (Ints)X86(srlv_epi32)((Native)values, (Native)count);
#elif NEON
    return (Ints)vshlq_u32((Bits)values, -(Ints)vminq_u32((Bits)count, vdupq_n_u32(32)));
#else
    return (Ints)((Bits)values >> (Bits)(count & 31)) & ((count & ~31) == 0);
#endif
}

INLINE Ints shift_left(Ints values, Ints count)
{
#if X86_LANES >= 8
    return (Ints)X86(sllv_epi32)((Native)values, (Native)count);
#elif NEON
    return (Ints)vshlq_u32((Bits)values, (Ints)vminq_u32((Bits)count, vdupq_n_u32(32)));
#else
    return (Ints)((Bits)values << (Bits)(count & 31)) & ((count & ~31) == 0);
#endif
}

/* Each lane holds two numbers from 0 to 32767, in its low and high halves: their dot product. */
INLINE Ints dot_halves(Ints a, Ints b)
{
#if X86_LANES
    return (Ints)X86(madd_epi16)((Native)a, (Native)b);
#elif NEON
    int16x8_t left = (int16x8_t)a, right = (int16x8_t)b;
    return vpaddq_s32(vmull_s16(vget_low_s16(left), vget_low_s16(right)),
                      vmull_high_s16(left, right));
#elif WASM
    return wasm_i32x4_dot_i16x8(a, b);
#else
    return (a & 0xFFFF) * (b & 0xFFFF) + (a >> 16) * (b >> 16);
#endif
}

/* The numbers of those of four lanes whose bits are set, as octal digits from the right. */
INLINE int set_lanes(unsigned bits)
{
    static const uint16_t order[] = {00, 00,  01,  010,  02,  020,  021,  0210,
                                     03, 030, 031, 0310, 032, 0320, 0321, 03210};
    return order[bits];
}

/* The lanes whose bits are set, moved to the front. The other lanes hold anything. */
INLINE Ints compress(unsigned bits, Ints values)
{
#if X86_LANES == 16
    return (Ints)_mm512_mask_compress_epi32((Native)values, (__mmask16)bits, (Native)values);
#elif X86_LANES == 8
    int both = set_lanes(bits & 15) | (set_lanes(bits >> 4) | 04444)
                                          << 3 * __builtin_popcount(bits & 15);
    Ints from = splat_int(both) >> 3 * lane_numbers();
    return (Ints)_mm256_permutevar8x32_epi32((Native)values, (Native)from);
#elif NEON || WASM
    return (Ints)pick((Floats)values, splat_int(set_lanes(bits)) >> 3 * lane_numbers() & 3);
#else
    int32_t kept[LANES] = {0};
    for (int lane = 0, count = 0; lane < LANES; count += (int)(bits >> lane++ & 1))
        kept[count] = values[lane];
    return load_ints(kept);
#endif
}
