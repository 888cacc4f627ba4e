/* A depth texture with its comparison state. */
#pragma once

#include "core/scene/shadow_settings.h"

/* Texels hold their format's code as a float, times `sign`. A reference is turned into a `key` on
 * the same scale, in such a way that all four comparisons become key <= texel. */
typedef struct {
    float *texels; /* row 0 is v = 0 */
    int width, height, pitch;
    DepthFormat format;
    Wrap wrap;
    SamplerModel model;
    float sign;      /* -1 for gequal and greater */
    bool strict;     /* less and greater */
    float full_code; /* the code of depth 1 */
    /* Both sides are powers of two, small enough that cutting a coordinate changes no weight. */
    bool scales_exactly;
    bool reversed;      /* depth 1 is the nearest */
    bool through_range; /* depths pass through -1..1 on their way */
    float *faces;       /* NULL, or the texels of the cube of which this is face number `face` */
    int face;
} Texture;

enum { TEXTURE_PADDING = 4 };

/* For each face of a cube, where u, v and the depth grow. */
static const float cube_axes[6][3][3] = {
    {{0, 0, -1}, {0, -1, 0}, {1, 0, 0}}, {{0, 0, 1}, {0, -1, 0}, {-1, 0, 0}},
    {{1, 0, 0}, {0, 0, 1}, {0, 1, 0}},   {{1, 0, 0}, {0, 0, -1}, {0, -1, 0}},
    {{1, 0, 0}, {0, -1, 0}, {0, 0, 1}},  {{-1, 0, 0}, {0, -1, 0}, {0, 0, -1}}};

/* The texels are uninitialised. Rows and columns are padded, so that they can be written a whole
 * vector at a time. False if there is no memory. */
bool texture_create(Texture *texture, Arena *arena, int width, int height, bool cube,
                    const SamplerState *sampler);

static inline float *texel_at(const Texture *texture, int x, int y)
{
    return texture->texels + (ptrdiff_t)y * texture->pitch + x;
}

/* A cube is created as its face 0. */
static inline Texture texture_face(Texture cube, int face)
{
    cube.face = face;
    cube.texels = cube.faces + (ptrdiff_t)face * (cube.height + TEXTURE_PADDING) * cube.pitch;
    return cube;
}

/* The sign of a step away from the light. */
static inline float away_sign(const Texture *texture)
{
    return texture->reversed ? -1 : 1;
}

/* Four bytes for each depth, as a GPU holds a map in rgba8. NULL if there is no memory. */
uint8_t *pack_depths(Arena *arena, const float *depths, size_t count);
