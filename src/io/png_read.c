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
