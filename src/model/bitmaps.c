#include "model/bitmaps.h"

#include "io/formats.h"

#include <string.h>

enum { MAX_BITMAPS = 16384 };

/* As many as 64 images of 4096 × 4096 have. */
#define MAX_TEXELS ((int64_t)1 << 30)

struct PendingBitmap {
    PendingBitmap *next;
    Bitmap *bitmap;
    Bytes file;
    const char *name;
    bool grey_is_alpha, failed, out_of_memory;
};

bool embed_bitmap(Loader *loader, Bytes file, const char *name, bool grey_is_alpha,
                  const Bitmap **bitmap)
{
    for (const PendingBitmap *pending = loader->bitmaps; pending; pending = pending->next)
        if (pending->file.bytes == file.bytes && pending->file.size == file.size &&
            pending->grey_is_alpha == grey_is_alpha) {
            *bitmap = pending->bitmap;
            return true;
        }
    *bitmap = NULL;
    Origin origin = {loader->path, 0};
    int width, height;
    const char *fault = image_measure(file, &width, &height);
    if (fault)
        return loader_warn(loader, "the texture %s is left out: %s", name, fault);
    if (MAX(width, height) > MAX_IMAGE_SIZE)
        return fail_at(loader->error, origin,
                       "the texture %.200s has %dx%d texels; the limit is %d a side", name, width,
                       height, MAX_IMAGE_SIZE);
    loader->texel_count += (int64_t)width * height;
    if (loader->texel_count > MAX_TEXELS || ++loader->bitmap_count > MAX_BITMAPS)
        return fail_at(loader->error, origin, "more than %d textures, or than %lld texels in all",
                       MAX_BITMAPS, (long long)MAX_TEXELS);
    PendingBitmap *pending = TAKE(&loader->scratch, PendingBitmap, 1);
    Bitmap *created = TAKE(loader->arena, Bitmap, 1);
    name = arena_print(&loader->scratch, "%s", name);
    if (!pending || !created || !name)
        return fail_memory(loader->error);
    *created = (Bitmap){width, height};
    *pending = (PendingBitmap){loader->bitmaps, created, file, name, grey_is_alpha};
    loader->bitmaps = pending;
    *bitmap = created;
    return true;
}

bool load_bitmap(Loader *loader, const char *from, const char *name, bool grey_is_alpha,
                 const Bitmap **bitmap)
{
    Asset asset;
    gn_error reason;
    *bitmap = NULL;
    if (loader->read_asset(loader, from, name, ASSET_IMAGE, &asset, &reason))
        return embed_bitmap(loader, asset.contents, name, grey_is_alpha, bitmap);
    return reason.status == GN_BAD_INPUT
               ? loader_warn(loader, "a texture is left out: %s", reason.message)
               : fail_memory(loader->error);
}

/* What cannot be decoded becomes one white texel. */
static void decode(PendingBitmap *pending)
{
    Bitmap *bitmap = pending->bitmap;
    gn_image image = {0};
    gn_error error = {0};
    pending->failed = !image_decode(pending->file, pending->name, &image, &error) ||
                      image.width != bitmap->width || image.height != bitmap->height;
    pending->out_of_memory = error.status == GN_ENVIRONMENT;
    if (pending->failed)
        bitmap->width = bitmap->height = 1;
    bitmap_fill(bitmap, pending->failed ? &(gn_image){1, 1, 1, GN_UINT8, &(uint8_t){255}} : &image,
                pending->grey_is_alpha);
    gn_image_free(&image);
}

bool decode_bitmaps(Loader *loader)
{
    PendingBitmap **all = TAKE(&loader->scratch, PendingBitmap *, loader->bitmap_count);
    int count = loader->bitmap_count, place = count;
    for (PendingBitmap *pending = loader->bitmaps; pending; pending = pending->next) {
        if (!all || !bitmap_allocate(pending->bitmap, loader->arena))
            return fail_memory(loader->error);
        all[--place] = pending;
    }
#pragma omp parallel for num_threads(loader->threads) schedule(dynamic) if (count > 1)
    for (int i = 0; i < count; i++)
        decode(all[i]);
    for (int i = 0; i < count; i++)
        if (all[i]->out_of_memory
                ? !fail_memory(loader->error)
                : all[i]->failed &&
                      !loader_warn(loader, "the texture %s is left out: it is broken or cut short",
                                   all[i]->name))
            return false;
    return true;
}
