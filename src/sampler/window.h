/* Compare first, tap later. A wide filter reads the same few texels many times over, so each lane
 * compares the 4 × 4 or 8 × 8 texels around its site once, and its taps then read single bits. */
#pragma once

#include "sampler/sampler.h"

/* Bit (size · row + column) tells whether that texel passes. `high` holds bits 32 to 63. */
typedef struct {
    Ints low, high;
} Window;

/* 32 texels at most, in rows of `size`. */
INLINE int32_t compare_rows(const float *first, ptrdiff_t pitch, int size, Floats key)
{
    uint32_t bits = 0;
    UNROLL
    for (int i = 0; i < 4 * size; i += LANES)
        bits |= at_most_bits(key, load_patch(first + i / size * pitch + i % size, pitch, size))
                << i;
    return (int32_t)bits;
}

/* Every window must lie inside the texture. */
INLINE void compare_window(const Texture *texture, const Site *site, Floats key, int size,
                           Window *window)
{
    ptrdiff_t pitch = texture->pitch;
    const float *texels = texture->texels;
    int32_t starts[LANES], *low = (int32_t *)&window->low, *high = (int32_t *)&window->high;
    float keys[LANES];
    store_ints(starts, (site->corner_y - size / 2) * texture->pitch + (site->corner_x - size / 2));
    store(keys, key);
    for (int lane = 0; lane < LANES; lane++) {
        const float *first = texels + starts[lane];
        low[lane] = compare_rows(first, pitch, size, splat(keys[lane]));
        if (size == 8)
            high[lane] = compare_rows(first + 4 * pitch, pitch, size, splat(keys[lane]));
    }
}

INLINE Ints all_pass(const Window *window, int size)
{
    return size == 8 ? (window->low & window->high) == -1 : window->low == 0xFFFF;
}

INLINE Ints all_fail(const Window *window, int size)
{
    return (size == 8 ? window->low | window->high : window->low) == 0;
}

/* The window's bits from the start of a row on. */
INLINE Ints window_from_row(const Window *window, int size, Ints row)
{
    if (size == 4)
        return shift_right(window->low, row * 4);
    Ints skipped = row * 8;
    return shift_right(window->low, skipped) | shift_left(window->high, 32 - skipped) |
           shift_right(window->high, skipped - 32);
}

/* The same value as hardware_tap_inside(). A texel just outside the window has no weight. */
INLINE Floats hardware_tap_in_window(const Window *window, int size, const Site *site, Ints place_u,
                                     Ints place_v, TapKind kind)
{
    Ints column = (place_u >> 8) - (site->corner_x - size / 2),
         row = (place_v >> 8) - (site->corner_y - size / 2);
    Ints bits = shift_right(window_from_row(window, size, row), column);
    if (kind == POINT)
        return to_floats((bits & 1) << 8);
    bits &= 3 | 3 << size;
    bits |= bits << 15;
    return to_floats(hardware_blend(place_u, place_v, bits & 0x10001, bits >> size & 0x10001));
}
