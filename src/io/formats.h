/* Image formats. `name` is for messages. */
#pragma once

#include "base/image.h"
#include "io/file.h"

bool png_decode(Bytes file, const char *name, gn_image *image, gn_error *error);
bool pfm_decode(Bytes file, const char *name, gn_image *image, gn_error *error);

/* `threads` is at least 1. */
bool png_write(const char *path, const gn_image *image, int threads, gn_error *error);
bool pfm_write(const char *path, const gn_image *image, gn_error *error);

/* A zlib stream, compressed in parallel strips; release it with free(). NULL if there is no memory.
 */
uint8_t *zlib_compress(const uint8_t *bytes, size_t size, int threads, size_t *compressed_size);
