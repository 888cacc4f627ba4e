/* PNG out. stb_image_write filters the rows, a strip at a time, so that threads share the work and
 * no copy of the whole picture is made. */
#include "core/base/maths.h"
#include "formats/image/deflate.h"
#include "formats/image/images.h"

#include <stdlib.h>
#include <string.h>

#define STB_IMAGE_WRITE_IMPLEMENTATION
#define STB_IMAGE_WRITE_STATIC
#define STBI_WRITE_NO_STDIO
#include <stb_image_write.h>
#include <stdatomic.h>

typedef struct {
    const gn_image *image;
    int channels;             /* in the file */
    int rows;                 /* of a strip */
    atomic_bool *needs_alpha; /* set if the file leaves it out, and a pixel is not opaque */
} Filtered;

/* Writes a byte past the row's end. Returns whether it is opaque. */
static bool drop_alpha(const uint8_t *row, int width, uint8_t *packed)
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

/* The room holds the strip, and then two rows without their alpha. */
static Bytes filter_strip(const void *source, size_t strip, uint8_t *room)
{
    const Filtered *filtered = source;
    const gn_image *image = filtered->image;
    int first = (int)strip * filtered->rows, end = MIN(first + filtered->rows, image->height);
    size_t size = (size_t)image->width * (size_t)filtered->channels;
    uint8_t *at = room, *spare = room + (size + 1) * (size_t)filtered->rows, *above = NULL, *row;
    for (int y = MAX(first - 1, 0); y < end && !*filtered->needs_alpha; y++, above = row) {
        row = image_row(image, y);
        if (filtered->channels < image->channels) {
            uint8_t *packed = spare + (size + 1) * (size_t)(y % 2);
            if (!drop_alpha(row, image->width, packed))
                *filtered->needs_alpha = true;
            row = packed;
        }
        if (y < first)
            continue;
        *at++ = PNG_UP_FILTER;
        /* It is given two rows, because it counts bytes in an int. */
        stbiw__encode_png_line(y ? above : row, y ? (int)(row - above) : 0, image->width, 2, y > 0,
                               filtered->channels, PNG_UP_FILTER, (signed char *)at);
        at += size;
    }
    return (Bytes){(const char *)room, (size_t)(at - room)};
}

/* Most pictures are opaque, so they are first tried without alpha. */
static uint8_t *compress_rows(const gn_image *image, int threads, int *channels, size_t *size)
{
    atomic_bool needs_alpha = false;
    size_t row_room = image_row_bytes(image) + 1;
    Filtered filtered = {image, *channels, (int)(STRIP_BYTES / row_room) + 1, &needs_alpha};
    uint8_t *data = zlib_compress_strips((Strips){filter_strip, &filtered,
                                                  (size_t)divide_up(image->height, filtered.rows),
                                                  row_room * ((size_t)filtered.rows + 2)},
                                         threads, size);
    if (!needs_alpha)
        return data;
    free(data);
    ++*channels;
    return compress_rows(image, threads, channels, size);
}

/* `start` is the chunk's type, and perhaps the first of its data. */
static uint8_t *put_chunk(uint8_t *at, Bytes start, const void *data, size_t size)
{
    at = memcpy(put_word(at, start.size - 4 + size), start.bytes, start.size);
    memcpy(at + start.size, data, size);
    size += start.size;
    return put_word(at + size, crc_of((Bytes){(const char *)at, size}));
}

bool png_encode(Arena *arena, const gn_image *image, const char *stamp, int threads, Bytes *file,
                gn_error *error)
{
    static const uint8_t color_types[] = {0, 0, 4, 2, 6};
    int channels = MIN(image->channels, 3);
    size_t size;
    uint8_t *data = compress_rows(image, threads, &channels, &size);
    uint8_t *start = data ? TAKE(arena, uint8_t, size + (stamp ? strlen(stamp) : 0) + 80) : NULL;
    if (start) {
        uint8_t header[13] = {[8] = 8, color_types[channels]};
        put_word(put_word(header, (size_t)image->width), (size_t)image->height);
        memcpy(start, PNG_SIGNATURE, sizeof PNG_SIGNATURE);
        uint8_t *at = put_chunk(start + 8, (Bytes){"IHDR", 4}, header, sizeof header);
        if (stamp)
            at = put_chunk(at, (Bytes){STAMP_CHUNK, sizeof STAMP_CHUNK}, stamp, strlen(stamp));
        at = put_chunk(put_chunk(at, (Bytes){"IDAT", 4}, data, size), (Bytes){"IEND", 4}, "", 0);
        *file = (Bytes){(const char *)start, (size_t)(at - start)};
    }
    free(data);
    return start || fail_memory(error);
}
