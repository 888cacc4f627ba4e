/* PNG out. stb_image_write filters the rows, a strip at a time, so that threads share the work and
 * no copy of the whole picture is made. */
#include "core/base/maths.h"
#include "formats/image/deflate.h"
#include "formats/image/images.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

#define STB_IMAGE_WRITE_IMPLEMENTATION
#define STB_IMAGE_WRITE_STATIC
#define STBI_WRITE_NO_STDIO
#include <stb_image_write.h>

typedef struct {
    const gn_image *image;
    int channels;             /* in the file */
    int rows;                 /* of a strip */
    atomic_bool *needs_alpha; /* set if the file leaves it out, and a pixel is not opaque */
} Filtered;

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

/* Frames the data at `at`, which start with the chunk's type. Returns the chunk's end. */
static uint8_t *close_chunk(uint8_t *at, size_t size)
{
    put_word(at - 4, size - 4);
    return put_word(at + size, crc_of((Bytes){(const char *)at, size}));
}

/* `start` is the chunk's type, and perhaps the first of its data. */
static uint8_t *put_chunk(uint8_t *at, Bytes start, const void *data, size_t size)
{
    memcpy(at + 4, start.bytes, start.size);
    memcpy(at + 4 + start.size, data, size);
    return close_chunk(at + 4, start.size + size);
}

/* Most pictures are opaque, so they are first tried without alpha. */
bool png_encode(Arena *arena, const gn_image *image, const char *stamp, int threads, Bytes *file,
                gn_error *error)
{
    static const uint8_t color_types[] = {0, 0, 4, 2, 6};
    uint8_t header[13] = {[8] = 8}, *data;
    size_t row_room = image_row_bytes(image) + 1, size;
    size_t lead =
        8 + (12 + sizeof header) + (stamp ? 8 + sizeof STAMP_CHUNK + strlen(stamp) : 0) + 8;
    atomic_bool needs_alpha = false;
    Filtered filtered = {image, MIN(image->channels, 3), (int)(STRIP_BYTES / row_room) + 1,
                         &needs_alpha};
    Strips strips = {filter_strip, &filtered, (size_t)divide_up(image->height, filtered.rows),
                     row_room * ((size_t)filtered.rows + 2), lead};
    while ((data = zlib_compress_strips(arena, strips, threads, &size)) &&
           atomic_exchange(&needs_alpha, false))
        filtered.channels++;
    if (!data)
        return fail_memory(error);
    put_word(put_word(header, (size_t)image->width), (size_t)image->height);
    header[9] = color_types[filtered.channels];
    uint8_t *start = memcpy(data - lead, PNG_SIGNATURE, sizeof PNG_SIGNATURE);
    uint8_t *at = put_chunk(start + 8, (Bytes){"IHDR", 4}, header, sizeof header);
    if (stamp)
        put_chunk(at, (Bytes){STAMP_CHUNK, sizeof STAMP_CHUNK}, stamp, strlen(stamp));
    at = close_chunk(memcpy(data - 4, (const uint8_t[]){'I', 'D', 'A', 'T'}, 4), 4 + size);
    at = put_chunk(at, (Bytes){"IEND", 4}, "", 0);
    *file = (Bytes){(const char *)start, (size_t)(at - start)};
    return true;
}
