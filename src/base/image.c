#include "base/image.h"

#include "base/arena.h"

#include <stdlib.h>
#include <string.h>

bool image_allocate(gn_image *image, gn_error *error)
{
    image->pixels = allocate_aligned(image_row_bytes(image) * (size_t)image->height);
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
