#include "core/mesh/material.h"

#include "core/base/image.h"
#include "core/base/isa.h"

#include <string.h>

_Static_assert(MAX_IMAGE_SIZE < 1 << MAX_LEVELS, "every level has a start");

/* Texels are read up to a whole vector at once. */
enum { PADDING = MAX_LANES };

void srgb_tabulate(SrgbTables *tables)
{
    for (int level = 0; level < 256; level++) {
        float x = (float)level / 255;
        tables->light[level] = x > SRGB_KNEE ? SRGB_CURVE(x) : SRGB_LINE(x);
    }
    for (int step = 0, level = 0; step <= LIGHT_STEPS; step++) {
        level += level < 255 && (float)step * (2.0f / LIGHT_STEPS) >
                                    tables->light[level] + tables->light[level + 1];
        tables->level[step] = (uint8_t)level;
    }
}

/* Returns the number of texels in all levels. */
static size_t lay_out_levels(Bitmap *bitmap)
{
    int32_t count = 0;
    bitmap->level_count = 0;
    for (int level = 0; (bitmap->width | bitmap->height) >> level; level++) {
        bitmap->level_starts[bitmap->level_count++] = count;
        count += level_size(bitmap->width, level) * level_size(bitmap->height, level);
    }
    return (size_t)count;
}

bool bitmap_allocate(Bitmap *bitmap, Arena *arena)
{
    bitmap->texels = TAKE(arena, uint8_t, 4 * (lay_out_levels(bitmap) + PADDING));
    return bitmap->texels;
}

/* The texels of a row or column that one of the next level covers, and their shares of it. */
typedef struct {
    int count;
    float shares[3];
} MipFootprint;

static inline MipFootprint footprint(int size, int place)
{
    if (size == 1 || size % 2 == 0)
        return (MipFootprint){MIN(size, 2), {1, 1}};
    int half = size / 2;
    return (MipFootprint){3, {(float)(half - place), (float)half, (float)(place + 1)}};
}

/* The colour of what is cut away must not tint what stays, so texels count by their alpha. */
static void average(const SrgbTables *srgb, const uint8_t *first, size_t pitch, MipFootprint across,
                    MipFootprint down, uint8_t *mean)
{
    float red = 0, green = 0, blue = 0, alpha = 0, weights = 0, area = 0;
    for (int y = 0; y < down.count; y++, first += pitch)
        for (int x = 0; x < across.count; x++) {
            const uint8_t *texel = first + 4 * (size_t)x;
            float share = across.shares[x] * down.shares[y],
                  weight = share * ((float)texel[3] + 0x1p-8f);
            red += weight * srgb->light[texel[0]], green += weight * srgb->light[texel[1]];
            blue += weight * srgb->light[texel[2]], alpha += share * (float)texel[3];
            weights += weight, area += share;
        }
    float shrink = 1 / weights;
    mean[0] = srgb_encode(srgb, red * shrink), mean[1] = srgb_encode(srgb, green * shrink);
    mean[2] = srgb_encode(srgb, blue * shrink);
    /* Rounded up, so that the thinnest detail still counts in the next level's colour. */
    mean[3] = (uint8_t)(alpha / area + 0.99f);
}

/* The usual case of average(): 2 × 2 texels of one alpha. */
static void average_alike(const SrgbTables *srgb, const uint8_t *above, const uint8_t *below,
                          uint8_t *mean)
{
    const float *light = srgb->light;
#pragma GCC unroll 3
    for (int c = 0; c < 3; c++)
        mean[c] = srgb_encode(srgb, ((light[above[c]] + light[above[c + 4]]) +
                                     (light[below[c]] + light[below[c + 4]])) /
                                        4);
    mean[3] = above[3];
}

static void make_level(const Bitmap *bitmap, const SrgbTables *srgb, int level)
{
    int width = level_size(bitmap->width, level - 1),
        height = level_size(bitmap->height, level - 1);
    size_t pitch = 4 * (size_t)width;
    const uint8_t *source = bitmap->texels + 4 * (size_t)bitmap->level_starts[level - 1];
    uint8_t *mean = bitmap->texels + 4 * (size_t)bitmap->level_starts[level];
    bool even = (width | height) % 2 == 0;
    for (int y = 0; y < level_size(height, 1); y++) {
        const uint8_t *first = source + 2 * (size_t)y * pitch;
        MipFootprint down = footprint(height, y);
        for (int x = 0; x < level_size(width, 1); x++, first += 8, mean += 4)
            if (even && first[3] == first[7] && first[3] == first[pitch + 3] &&
                first[3] == first[pitch + 7])
                average_alike(srgb, first, first + pitch, mean);
            else
                average(srgb, first, pitch, footprint(width, x), down, mean);
    }
}

/* Returns whether all are opaque. */
static bool copy_texels(uint8_t *to, const uint8_t *from, size_t count, int channels,
                        bool grey_is_alpha)
{
    int green = channels > 2, blue = 2 * green, alpha = channels % 2 ? 0 : channels - 1;
    uint8_t fill = channels % 2 && !grey_is_alpha ? 255 : 0, all_alphas = 255;
    for (size_t i = 0; i < count; i++, to += 4, from += channels) {
        const uint8_t texel[] = {from[0], from[green], from[blue], from[alpha] | fill};
        memcpy(to, texel, sizeof texel);
        all_alphas &= texel[3];
    }
    return all_alphas == 255;
}

void bitmap_fill(Bitmap *bitmap, const gn_image *image, bool grey_is_alpha)
{
    memset(bitmap->texels + 4 * lay_out_levels(bitmap), 0, 4 * (size_t)PADDING);
    bitmap->opaque =
        copy_texels(bitmap->texels, image->pixels, (size_t)image->width * (size_t)image->height,
                    image->channels, grey_is_alpha);
    SrgbTables srgb;
    srgb_tabulate(&srgb);
    for (int level = 1; level < bitmap->level_count; level++)
        make_level(bitmap, &srgb, level);
}
