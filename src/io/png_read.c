/* PNG in, by stb_image. */
#include "io/formats.h"

#include <limits.h>

#define STB_IMAGE_IMPLEMENTATION
#define STB_IMAGE_STATIC
#define STBI_ONLY_PNG
#define STBI_NO_STDIO
#define STBI_NO_LINEAR
#define STBI_FAILURE_USERMSG
#define STBI_MAX_DIMENSIONS MAX_IMAGE_SIZE
#include <stb_image.h>

bool png_decode(Bytes file, const char *name, gn_image *image, gn_error *error)
{
    const stbi_uc *bytes = (const stbi_uc *)file.bytes;
    int size = file.size < INT_MAX ? (int)file.size : INT_MAX;
    image->type = stbi_is_16_bit_from_memory(bytes, size) ? GN_UINT16 : GN_UINT8;
    if (image->type == GN_UINT16)
        image->pixels = stbi_load_16_from_memory(bytes, size, &image->width, &image->height,
                                                 &image->channels, 0);
    else
        image->pixels =
            stbi_load_from_memory(bytes, size, &image->width, &image->height, &image->channels, 0);
    return image->pixels ||
           fail_at(error, ((Origin){name, 0}), "cannot decode it: %s", stbi_failure_reason());
}

Bytes png_stamp(Bytes file)
{
    static const char start[] = "tEXtgnomon";
    for (size_t at = 8; at + 12 <= file.size;) {
        const uint8_t *chunk = (const uint8_t *)file.bytes + at;
        size_t length =
            (size_t)chunk[0] << 24 | (size_t)chunk[1] << 16 | (size_t)chunk[2] << 8 | chunk[3];
        if (length > file.size - at - 12)
            break;
        if (length + 4 >= sizeof start && memcmp(chunk + 4, start, sizeof start) == 0)
            return (Bytes){file.bytes + at + 4 + sizeof start, length + 4 - sizeof start};
        at += 12 + length;
    }
    return (Bytes){0};
}
