#include "base/threads.h"
#include "io/formats.h"

#include <string.h>

/* The largest image, as floats. */
#define MAX_IMAGE_FILE ((size_t)3100 << 20)

bool gn_image_read(const char *path, gn_image *image, gn_error *error)
{
    Arena arena = {0};
    Bytes file;
    *image = (gn_image){0};
    bool ok = file_read(&arena, path, MAX_IMAGE_FILE, &file, error);
    if (ok && strncmp(file.bytes, "\x89PNG", 4) == 0)
        ok = png_decode(file, path, image, error);
    else if (ok && file.bytes[0] == 'P' && (file.bytes[1] == 'f' || file.bytes[1] == 'F'))
        ok = pfm_decode(file, path, image, error);
    else if (ok)
        ok = fail_at(error, ((Origin){path, 0}), "%s",
                     strncmp(file.bytes, "version https://git-lfs", 23) == 0
                         ? "a Git LFS pointer, not the image; run `git lfs pull`"
                         : "expected a PNG or a PFM image");
    arena_free(&arena);
    return ok;
}

bool gn_image_write(const char *path, const gn_image *image, int threads, gn_error *error)
{
    if (image->type == GN_UINT16 || image->channels < 1 || image->channels > 4 ||
        image->width < 1 || image->height < 1 || image->width > MAX_IMAGE_SIZE ||
        image->height > MAX_IMAGE_SIZE)
        return fail_at(error, ((Origin){path, 0}),
                       "expected an image of bytes or floats, 1 to %d pixels a side",
                       MAX_IMAGE_SIZE);
    return image->type == GN_FLOAT ? pfm_write(path, image, error)
                                   : png_write(path, image, thread_count(threads), error);
}
