/* Loads and stores of lanes that do not lie side by side. As in intrinsics.h, the portable form is
 * the definition. Include lanes.h, not this file. */
#pragma once

typedef struct {
    Floats x, y, z, w;
} Vec4s;

/* Starts to load memory that will soon be read. */
INLINE void prefetch(const void *start, size_t size)
{
    for (size_t at = 0; at < size; at += 64)
        __builtin_prefetch((const char *)start + at);
    __builtin_prefetch((const char *)start + size - 1);
}

#if LANES >= 4
/* Four floats from each of from[0], from[step], ... */
INLINE Floats load_quads(const float *const from[], size_t step)
{
#if X86_LANES == 16
    __m512 quads = _mm512_castps128_ps512(_mm_loadu_ps(from[0]));
    quads = _mm512_insertf32x4(quads, _mm_loadu_ps(from[step]), 1);
    quads = _mm512_insertf32x4(quads, _mm_loadu_ps(from[2 * step]), 2);
    return _mm512_insertf32x4(quads, _mm_loadu_ps(from[3 * step]), 3);
#elif X86_LANES == 8
    __m256 quads = _mm256_castps128_ps256(_mm_loadu_ps(from[0]));
    return _mm256_insertf128_ps(quads, _mm_loadu_ps(from[step]), 1);
#else
    (void)step;
    return load(from[0]);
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
    store(to[0], values);
#endif
}

/* Transposes each group of 4 × 4. */
INLINE Vec4s transpose(Vec4s v)
{
#if X86_LANES
    Floats xy_low = X86(unpacklo_ps)(v.x, v.y), xy_high = X86(unpackhi_ps)(v.x, v.y);
    Floats zw_low = X86(unpacklo_ps)(v.z, v.w), zw_high = X86(unpackhi_ps)(v.z, v.w);
    return (Vec4s){X86(shuffle_ps)(xy_low, zw_low, 0x44), X86(shuffle_ps)(xy_low, zw_low, 0xEE),
                   X86(shuffle_ps)(xy_high, zw_high, 0x44),
                   X86(shuffle_ps)(xy_high, zw_high, 0xEE)};
#elif NEON
    float32x4x2_t xz = vzipq_f32(v.x, v.z), yw = vzipq_f32(v.y, v.w);
    float32x4x2_t low = vzipq_f32(xz.val[0], yw.val[0]), high = vzipq_f32(xz.val[1], yw.val[1]);
    return (Vec4s){low.val[0], low.val[1], high.val[0], high.val[1]};
#else
    return (Vec4s){{v.x[0], v.y[0], v.z[0], v.w[0]},
                   {v.x[1], v.y[1], v.z[1], v.w[1]},
                   {v.x[2], v.y[2], v.z[2], v.w[2]},
                   {v.x[3], v.y[3], v.z[3], v.w[3]}};
#endif
}
#endif

/* Four floats for each lane. */
INLINE Vec4s load_rows(const float *const rows[LANES])
{
#if LANES >= 4
    return transpose((Vec4s){load_quads(rows, 4), load_quads(rows + 1, 4), load_quads(rows + 2, 4),
                             load_quads(rows + 3, 4)});
#else
    return (Vec4s){{rows[0][0]}, {rows[0][1]}, {rows[0][2]}, {rows[0][3]}};
#endif
}

INLINE void store_rows(float *const rows[LANES], Vec4s v)
{
#if LANES >= 4
    v = transpose(v);
    store_quads(rows, 4, v.x);
    store_quads(rows + 1, 4, v.y);
    store_quads(rows + 2, 4, v.z);
    store_quads(rows + 3, 4, v.w);
#else
    rows[0][0] = v.x[0], rows[0][1] = v.y[0], rows[0][2] = v.z[0], rows[0][3] = v.w[0];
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
#if LANES > 4
    return load_quads((const float *[]){from, from + pitch, from + 2 * pitch, from + 3 * pitch}, 1);
#else
    (void)pitch;
    __builtin_unreachable();
#endif
}

/* Writes the lanes as rows of four values, `pitch` values apart. */
INLINE void store_patch(void *first, ptrdiff_t pitch, Floats values)
{
#if LANES > 4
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

/* Makes the compiler load them when they are next used. It would extract them one by one, or keep
 * more of them than there are registers. */
INLINE void forget_indices(Indices *indices)
{
#if X86_LANES
    __asm__("" : "+m"(*indices));
#else
    (void)indices;
#endif
}

/* Non-negative lanes as an array. */
INLINE void to_indices(Indices *indices, Ints values)
{
    indices->lanes = values;
    forget_indices(indices);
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

/* The same for indices in memory, which make way for the values. It is faster in a loop of its own.
 */
INLINE void gather_in_place(const float *base, Floats *vector)
{
    typedef uint32_t Word __attribute__((may_alias));
    Word *lanes = (Word *)vector;
    UNROLL
    for (int lane = 0; lane < LANES; lane++)
        lanes[lane] = ((const Word *)base)[lanes[lane]];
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
