#include "core/base/image.h"

#include "core/base/arena.h"

#include <stdlib.h>
#include <string.h>

bool image_check(const gn_image *image, const char *name, gn_error *error)
{
    return (image->width >= 1 && image->width <= MAX_IMAGE_SIZE && image->height >= 1 &&
            image->height <= MAX_IMAGE_SIZE && image->channels >= 1 && image->channels <= 4 &&
            (unsigned)image->type <= GN_FLOAT && image->pixels) ||
           fail_at(error, ((Origin){name, 0}),
                   "expected 1 to %d pixels a side, 1 to 4 channels, a gn_pixel_type and pixels",
                   MAX_IMAGE_SIZE);
}

bool image_allocate(gn_image *image, gn_error *error)
{
    image->pixels = allocate_large(image_row_bytes(image) * (size_t)image->height);
    return image->pixels || fail_memory(error);
}

void gn_image_free(gn_image *image)
{
    free(image->pixels);
    *image = (gn_image){0};
}

void image_row_to_floats(const gn_image *image, int y, float *values)
{
    const void *row = image_row(image, y);
    int count = image->width * image->channels;
    if (image->type == GN_FLOAT)
        memcpy(values, row, image_row_bytes(image));
    else if (image->type == GN_UINT16)
        for (int i = 0; i < count; i++)
            values[i] = (float)((const uint16_t *)row)[i] / UINT16_MAX;
    else
        for (int i = 0; i < count; i++)
            values[i] = (float)((const uint8_t *)row)[i] / UINT8_MAX;
}

bool drop_alpha(const uint8_t *row, int width, uint8_t *packed)
{
    uint32_t shared = UINT32_MAX, pixel;
#pragma GCC unroll 8
    for (size_t x = 0; x < (size_t)width; x++) {
        memcpy(&pixel, row + 4 * x, sizeof pixel);
        memcpy(packed + 3 * x, &pixel, sizeof pixel);
        shared &= pixel;
    }
    return ((uint8_t *)&shared)[3] == 255;
}
