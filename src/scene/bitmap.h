/* A material's image, with its mipmaps. */
#pragma once

#include "base/arena.h"

#include <stdint.h>

typedef struct {
    int width, height;
    bool opaque;     /* its alpha is 255 everywhere */
    uint8_t *texels; /* sRGB and alpha, row 0 at v = 0 */
} Bitmap;

/* Takes the memory for a bitmap whose size is set. False if there is none. */
bool bitmap_allocate(Bitmap *bitmap, Arena *arena);

/* From an 8-bit image of that size: grey, grey and alpha, RGB or RGBA. With `grey_is_alpha`, one
 * that has no alpha of its own gets its red as alpha. It allocates nothing, so any thread may call
 * it. */
void bitmap_fill(Bitmap *bitmap, const gn_image *image, bool grey_is_alpha);
