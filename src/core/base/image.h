#pragma once

#include "core/base/error.h"

#include <stdint.h>

/* For images and shadow maps, on each side. */
enum { MAX_IMAGE_SIZE = 16384 };

/* For an image that a caller made. `name` is for the message. */
bool image_check(const gn_image *image, const char *name, gn_error *error);

/* Allocates the pixels of an image whose other fields are set. */
bool image_allocate(gn_image *image, gn_error *error);

static inline size_t image_row_bytes(const gn_image *image)
{
    size_t bytes = image->type == GN_UINT8 ? 1 : image->type == GN_UINT16 ? 2 : 4;
    return (size_t)image->width * (size_t)image->channels * bytes;
}

static inline void *image_row(const gn_image *image, int y)
{
    return (char *)image->pixels + (size_t)y * image_row_bytes(image);
}

/* One row's values as floats, integers scaled to 0..1. */
void image_row_to_floats(const gn_image *image, int y, float *values);

/* RGBA bytes as RGB. It writes one byte too many. Returns whether they are opaque. */
bool drop_alpha(const uint8_t *row, int width, uint8_t *packed);
