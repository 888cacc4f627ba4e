#include "scene/bitmap.h"

bool bitmap_allocate(Bitmap *bitmap, Arena *arena)
{
    bitmap->texels = TAKE(arena, uint8_t, 4 * (size_t)bitmap->width * (size_t)bitmap->height);
    return bitmap->texels;
}

void bitmap_fill(Bitmap *bitmap, const gn_image *image, bool grey_is_alpha)
{
    size_t count = (size_t)image->width * (size_t)image->height, channels = (size_t)image->channels;
    uint8_t *texels = bitmap->texels;
    bitmap->opaque = true;
    for (size_t i = 0; i < count; i++, texels += 4) {
        const uint8_t *from = (const uint8_t *)image->pixels + i * channels;
        for (int c = 0; c < 3; c++)
            texels[c] = from[channels > 2 ? c : 0];
        texels[3] = channels % 2 == 0 ? from[channels - 1] : grey_is_alpha ? from[0] : 255;
        bitmap->opaque &= texels[3] == 255;
    }
}
