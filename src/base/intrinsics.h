/* What C's operators cannot say about vectors. The portable form of each function is its
 * definition; the x86 forms give the same bits faster. Include lanes.h, not this file. */
#pragma once

#if defined(__SSE2__) && LANES > 1
#include <immintrin.h>
#define X86_LANES LANES
#else
#define X86_LANES 0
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

typedef struct {
    Floats x, y, z, w;
} Vec4s;

/* Bit n is lane n's sign. */
INLINE unsigned mask_bits(Ints mask)
{
#if X86_LANES == 16
    return _mm512_movepi32_mask((Native)mask);
#elif X86_LANES
    return (unsigned)X86(movemask_ps)((Floats)mask);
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
#else
    return (Floats)((mask & (Ints)a) | (~mask & (Ints)b));
#endif
}

/* A NaN on either side gives b, here and in maximum(). */
INLINE Floats minimum(Floats a, Floats b)
{
#if X86_LANES
    return X86(min_ps)(a, b);
#else
    return choose(a < b, a, b);
#endif
}

INLINE Floats maximum(Floats a, Floats b)
{
#if X86_LANES
    return X86(max_ps)(a, b);
#else
    return choose(a > b, a, b);
#endif
}

INLINE Ints min_int(Ints a, Ints b)
{
#if X86_LANES >= 8
    return (Ints)X86(min_epi32)((Native)a, (Native)b);
#else
    return a ^ ((a ^ b) & (b < a));
#endif
}

INLINE Ints max_int(Ints a, Ints b)
{
#if X86_LANES >= 8
    return (Ints)X86(max_epi32)((Native)a, (Native)b);
#else
    return a ^ ((a ^ b) & (b > a));
#endif
}

/* The least lane. None may be NaN. */
INLINE float least(Floats values)
{
#if X86_LANES == 16
    return _mm512_reduce_min_ps(values);
#elif X86_LANES == 8
    values = minimum(values, _mm256_permute2f128_ps(values, values, 1));
    values = minimum(values, _mm256_permute_ps(values, 0x4E));
    return minimum(values, _mm256_permute_ps(values, 0xB1))[0];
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
#else
    for (int lane = 0; lane < LANES; lane++)
        values[lane] = sqrtf(values[lane]);
    return values;
#endif
}

INLINE Ints floor_to_ints(Floats values)
{
#if X86_LANES == 16
    return (Ints)_mm512_cvt_roundps_epi32(values, _MM_FROUND_TO_NEG_INF | _MM_FROUND_NO_EXC);
#elif X86_LANES == 8
    return to_ints(_mm256_floor_ps(values));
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
#else
    return (Ints)((Bits)values >> (Bits)(count & 31)) & ((count & ~31) == 0);
#endif
}

INLINE Ints shift_left(Ints values, Ints count)
{
#if X86_LANES >= 8
    return (Ints)X86(sllv_epi32)((Native)values, (Native)count);
#else
    return (Ints)((Bits)values << (Bits)(count & 31)) & ((count & ~31) == 0);
#endif
}

/* Each lane holds two numbers from 0 to 32767, in its low and high halves: their dot product. */
INLINE Ints dot_halves(Ints a, Ints b)
{
#if X86_LANES
    return (Ints)X86(madd_epi16)((Native)a, (Native)b);
#else
    return (a & 0xFFFF) * (b & 0xFFFF) + (a >> 16) * (b >> 16);
#endif
}

/* The lanes whose bits are set, moved to the front. The other lanes hold anything. */
INLINE Ints compress(unsigned bits, Ints values)
{
#if X86_LANES == 16
    return (Ints)_mm512_mask_compress_epi32((Native)values, (__mmask16)bits, (Native)values);
#elif X86_LANES == 8
    /* Three bits a lane, for each set of four lanes. */
    static const uint16_t order[] = {00, 00,  01,  010,  02,  020,  021,  0210,
                                     03, 030, 031, 0310, 032, 0320, 0321, 03210};
    int both = order[bits & 15] | (order[bits >> 4] | 04444) << 3 * __builtin_popcount(bits & 15);
    Ints from = splat_int(both) >> 3 * lane_numbers();
    return (Ints)_mm256_permutevar8x32_epi32((Native)values, (Native)from);
#else
    int32_t kept[LANES] = {0};
    for (int lane = 0, count = 0; lane < LANES; count += (int)(bits >> lane++ & 1))
        kept[count] = values[lane];
    return load_ints(kept);
#endif
}

#if X86_LANES
/* Four floats from each of from[0], from[step], ... */
INLINE Floats load_quads(const float *const from[], size_t step)
{
    __m128 first = _mm_loadu_ps(from[0]);
#if X86_LANES == 16
    __m512 quads = _mm512_insertf32x4(_mm512_castps128_ps512(first), _mm_loadu_ps(from[step]), 1);
    quads = _mm512_insertf32x4(quads, _mm_loadu_ps(from[2 * step]), 2);
    return _mm512_insertf32x4(quads, _mm_loadu_ps(from[3 * step]), 3);
#elif X86_LANES == 8
    return _mm256_insertf128_ps(_mm256_castps128_ps256(first), _mm_loadu_ps(from[step]), 1);
#else
    (void)step;
    return first;
#endif
}

INLINE void store_quads(float *const to[], size_t step, Floats values)
{
#if X86_LANES == 16
    _mm_storeu_ps(to[0], _mm512_castps512_ps128(values));
    _mm_storeu_ps(to[step], _mm512_extractf32x4_ps(values, 1));
    _mm_storeu_ps(to[2 * step], _mm512_extractf32x4_ps(values, 2));
    _mm_storeu_ps(to[3 * step], _mm512_extractf32x4_ps(values, 3));
#elif X86_LANES == 8
    _mm256_storeu2_m128(to[step], to[0], values);
#else
    (void)step;
    _mm_storeu_ps(to[0], values);
#endif
}

/* Transposes each group of 4 × 4. */
INLINE Vec4s transpose(Vec4s v)
{
    Floats xy_low = X86(unpacklo_ps)(v.x, v.y), xy_high = X86(unpackhi_ps)(v.x, v.y);
    Floats zw_low = X86(unpacklo_ps)(v.z, v.w), zw_high = X86(unpackhi_ps)(v.z, v.w);
    return (Vec4s){X86(shuffle_ps)(xy_low, zw_low, 0x44), X86(shuffle_ps)(xy_low, zw_low, 0xEE),
                   X86(shuffle_ps)(xy_high, zw_high, 0x44),
                   X86(shuffle_ps)(xy_high, zw_high, 0xEE)};
}
#endif

/* Four floats for each lane. */
INLINE Vec4s load_rows(const float *const rows[LANES])
{
#if X86_LANES
    return transpose((Vec4s){load_quads(rows, 4), load_quads(rows + 1, 4), load_quads(rows + 2, 4),
                             load_quads(rows + 3, 4)});
#else
    Vec4s v = {0};
    for (int lane = 0; lane < LANES; lane++) {
        v.x[lane] = rows[lane][0], v.y[lane] = rows[lane][1];
        v.z[lane] = rows[lane][2], v.w[lane] = rows[lane][3];
    }
    return v;
#endif
}

INLINE void store_rows(float *const rows[LANES], Vec4s v)
{
#if X86_LANES
    v = transpose(v);
    store_quads(rows, 4, v.x);
    store_quads(rows + 1, 4, v.y);
    store_quads(rows + 2, 4, v.z);
    store_quads(rows + 3, 4, v.w);
#else
    for (int lane = 0; lane < LANES; lane++) {
        rows[lane][0] = v.x[lane], rows[lane][1] = v.y[lane];
        rows[lane][2] = v.z[lane], rows[lane][3] = v.w[lane];
    }
#endif
}

/* Fills the lanes from rows that are `width` (4 or 8) floats long and `pitch` floats apart. */
INLINE Floats load_patch(const float *from, ptrdiff_t pitch, int width)
{
    if (LANES <= width)
        return load(from);
#if X86_LANES == 16
    if (width == 8)
        return _mm512_insertf32x8(_mm512_castps256_ps512(_mm256_loadu_ps(from)),
                                  _mm256_loadu_ps(from + pitch), 1);
#endif
#if X86_LANES
    return load_quads((const float *[]){from, from + pitch, from + 2 * pitch, from + 3 * pitch}, 1);
#else
    (void)pitch;
    __builtin_unreachable();
#endif
}

/* Writes the lanes as rows of four values, `pitch` values apart. */
INLINE void store_patch(void *first, ptrdiff_t pitch, Floats values)
{
#if X86_LANES
    float *to = first;
    store_quads((float *[]){to, to + pitch, to + 2 * pitch, to + 3 * pitch}, 1, values);
#else
    (void)pitch;
    memcpy(first, &values, sizeof values);
#endif
}

typedef union {
    Ints lanes;
    uint32_t at[LANES];
} Indices;

/* Non-negative lanes as an array. Compilers would extract them one by one, which is slower than
 * the way through memory. */
INLINE void to_indices(Indices *indices, Ints values)
{
    indices->lanes = values;
#if X86_LANES
    __asm__("" : "+m"(*indices));
#endif
}

/* The 32-bit values at non-negative indices. The CPUs' own gathers are no faster. */
INLINE Ints gather_ints(const void *base, Ints index)
{
    typedef int32_t Word __attribute__((may_alias));
    const Word *words = base;
    Indices indices;
    to_indices(&indices, index);
    const uint32_t *at = indices.at;
    /* Setting lane after lane would make one long chain of dependent merges. */
#define FOUR(i) words[at[i]], words[at[(i) + 1]], words[at[(i) + 2]], words[at[(i) + 3]]
#if LANES == 16
    return (Ints){FOUR(0), FOUR(4), FOUR(8), FOUR(12)};
#elif LANES == 8
    return (Ints){FOUR(0), FOUR(4)};
#elif LANES == 4
    return (Ints){FOUR(0)};
#else
    return (Ints){words[at[0]]};
#endif
#undef FOUR
}

INLINE Floats gather(const float *base, Ints index)
{
    return (Floats)gather_ints(base, index);
}

/* Bit (8 · row + column) tells whether key <= that float, for `rows` rows of 8, four at most. */
INLINE uint32_t at_most_8_wide(Floats key, const float *first, ptrdiff_t pitch, int rows)
{
#if X86_LANES == 8
    Native passes[4];
    UNROLL
    for (int row = 0; row < 4; row++)
        passes[row] = (Native)(row < rows ? key <= load(first + row * pitch) : splat_int(0));
    Native bytes = _mm256_packs_epi16(_mm256_packs_epi32(passes[0], passes[1]),
                                      _mm256_packs_epi32(passes[2], passes[3]));
    return (uint32_t)_mm256_movemask_epi8(
        _mm256_permutevar8x32_epi32(bytes, (Native)(Ints){0, 4, 1, 5, 2, 6, 3, 7}));
#else
    uint32_t bits = 0;
    UNROLL
    for (int i = 0; i < 8 * rows; i += LANES)
        bits |= at_most_bits(key, load_patch(first + i / 8 * pitch + i % 8, pitch, 8)) << i;
    return bits;
#endif
}
