#include "sampler/texture.h"

#include "base/isa.h"

bool texture_create(Texture *texture, Arena *arena, int width, int height,
                    const ShadowSettings *settings)
{
    static const float full_codes[] = {
        [FORMAT_D16] = 0xFFFF, [FORMAT_D24] = 0xFFFFFF, [FORMAT_D32F] = 1};
    Compare compare = settings->compare;
    /* An odd number of cache lines keeps neighbouring rows in different cache sets. */
    int pitch = ((divide_up(width, MAX_LANES) + 1) | 1) * MAX_LANES;
    *texture = (Texture){.texels = TAKE(arena, float, (size_t)pitch *(size_t)(height + 4)),
                         .width = width,
                         .height = height,
                         .pitch = pitch,
                         .format = settings->format,
                         .wrap = settings->wrap,
                         .model = settings->sampler,
                         .sign = compare == COMPARE_GEQUAL || compare == COMPARE_GREATER ? -1 : 1,
                         .strict = compare == COMPARE_LESS || compare == COMPARE_GREATER,
                         .full_code = full_codes[settings->format],
                         .scales_exactly = 4096 % width == 0 && 4096 % height == 0};
    return texture->texels;
}
