#include "core/sampler/texture.h"

#include "core/base/isa.h"

#include <float.h>

bool texture_create(Texture *texture, Arena *arena, int width, int height, bool cube,
                    const SamplerState *settings)
{
    static const float full_codes[] = {
        [FORMAT_D16] = 0xFFFF, [FORMAT_D24] = 0xFFFFFF, [FORMAT_D32F] = 1, [FORMAT_RGBA8] = 1};
    Compare compare = settings->compare;
    /* An odd number of cache lines keeps neighbouring rows in different cache sets. */
    int pitch = ((divide_up(width, MAX_LANES) + 1) | 1) * MAX_LANES;
    *texture = (Texture){
        .texels =
            TAKE(arena, float, (size_t)pitch *(size_t)(height + TEXTURE_PADDING) * (cube ? 6 : 1)),
        .width = width,
        .height = height,
        .pitch = pitch,
        .format = settings->format,
        .wrap = cube ? WRAP_EDGE : settings->wrap,
        .model = settings->format == FORMAT_RGBA8 ? SAMPLER_IDEAL : settings->model,
        .reversed = settings->reversed_z,
        .through_range = settings->depth_range == MINUS_ONE_TO_ONE,
        .sign = (compare == COMPARE_GEQUAL || compare == COMPARE_GREATER) != settings->reversed_z
                    ? -1
                    : 1,
        .strict = compare == COMPARE_LESS || compare == COMPARE_GREATER,
        .full_code = full_codes[settings->format],
        .scales_exactly = 4096 % width == 0 && 4096 % height == 0};
    texture->faces = cube ? texture->texels : NULL;
    return texture->texels;
}

/* As rgba8_depth() in formats.h. */
uint8_t *pack_depths(Arena *arena, const float *depths, size_t count)
{
    uint8_t *digits = TAKE(arena, uint8_t, 4 * count);
    for (size_t i = 0; digits && i < count; i++) {
        double depth = depths[i] > 0 ? MIN(depths[i], 1 - FLT_EPSILON / 2) : 0;
        uint32_t steps = (uint32_t)(depth * (255.0 * 255 * 255 * 255));
        for (size_t digit = 4; digit--; steps /= 255)
            digits[4 * i + digit] = (uint8_t)(steps % 255);
    }
    return digits;
}
