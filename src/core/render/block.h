/* A drawn tile is shaded in blocks of 16 × 16 pixels, in a few short loops over each. */
#pragma once

#include "core/material/planes.h"
#include "core/render/frame.h"
#include "core/render/shader_link.h"
#include "core/shadow/receive.h"

enum { TILE_BLOCKS = TILE / BLOCK, CROWDED = 0, SQUARE = 2 * BLOCK };

/* The triangles that a block shows, if they fit in a vector: ascending, and the last repeated. */
typedef struct {
    Ints ids;
    int count; /* or CROWDED */
} Palette;

typedef struct {
    const Frame *frame;
    const Worker *worker;
    Tile camera, map;
    int sample;
    bool painted; /* its colours may come from maps or vertices */
    Palette palettes[TILE_BLOCKS][TILE_BLOCKS];
    /* For each light, the BlockClass plus 1 of the squares of several blocks that have been tried.
     */
    uint8_t squares[MAX_LIGHTS][TILE / SQUARE][TILE / SQUARE];
    int ground_cluster; /* its place in camera.drawn, in a transparent frame */
} TileJob;

typedef struct {
    int x, y; /* in the tile */
    bool one_triangle;

    int surface_mask;
    Ints covered[BLOCK_VECTORS];
    Vec3s faces[BLOCK_VECTORS], colors[BLOCK_VECTORS];
    /* How far the smooth surface rises above the flat triangle; negative if it takes no shadows. */
    Floats bulges[BLOCK_VECTORS];

    int normal_mask;
    Vec3s normals[BLOCK_VECTORS];

    bool has_positions;
    Vec3s positions[BLOCK_VECTORS];
} Block;

/* A block's result: a colour, or a grey value in x. */
typedef struct {
    Vec3s at[BLOCK_VECTORS];
    int mask;
    bool has_alpha; /* and then the colours are multiplied by it until they are written */
    Floats alpha[BLOCK_VECTORS];
} Shaded;

INLINE int vector_count(int mask)
{
    return mask == UNIFORM ? 1 : BLOCK_VECTORS;
}

/* From a block's first pixel to its vector n, in a Tile's arrays. */
INLINE int vector_offset(int n)
{
    return PIXEL_INDEX(vector_x(n), vector_y(n));
}

INLINE Ints grey_level(Floats value)
{
    return to_ints(clamp(value, 0, 1) * 255 + 0.5f);
}

/* The screen coordinates of a tile's pixel (0, 0). */
INLINE float screen_left(const TileJob *job)
{
    return (float)job->camera.x + 0.5f + (float)job->camera.sample_x / SUBPIXELS -
           (float)job->frame->image.width / 2;
}

INLINE float screen_top(const TileJob *job)
{
    return (float)job->camera.y + 0.5f + (float)job->camera.sample_y / SUBPIXELS -
           (float)job->frame->image.height / 2;
}

INLINE TileJob begin_job(const Frame *frame, const Worker *worker)
{
    return (TileJob){.frame = frame,
                     .worker = worker,
                     .camera = {.depth = worker->depth, .ids = worker->ids, .drawn = worker->drawn},
                     .map = {.depth = worker->map_depth}};
}

/* Draws the camera's tile for one of the pixels' samples, ready for its blocks to be shaded. */
void simd(draw_sample)(TileJob *job, int column, int row, int sample);

/* Finds the triangles that the tile shows, and sets up a surface for each. */
void simd(find_surfaces)(TileJob *job);

/* For the triangles of a cluster from `first` on. */
Barycentrics simd(weights_in_tile)(const TileJob *job, const Placement *placement, int first);

/* In a painted tile, these follow the surfaces. */
void simd(find_paints)(const TileJob *job);
void simd(paint_block)(const TileJob *job, Block *block);

/* Fills in the surfaces of the block at block->x, block->y. */
void simd(load_surfaces)(const TileJob *job, Block *block);
void simd(load_positions)(const TileJob *job, Block *block);
/* As a vertex shader hands them on: unit at the corners, whichever side is seen. */
void simd(load_vertex_normals)(const TileJob *job, const Block *block, Vec3s *normals);
/* Of the aligned square of `size` pixels around a block of one triangle. False unless that triangle
 * shows in all four corners. */
bool simd(find_outline)(const TileJob *job, const Block *block, int size, Outline *outline);

/* The share of the ambient light that reaches each pixel. The frame must have a `sky_light`. */
void simd(find_open_sky)(TileJob *job, Block *block, Floats shares[BLOCK_VECTORS]);

void simd(shade_color)(TileJob *job, Block *block, Shaded *shaded);
void simd(shade_visibility)(TileJob *job, Block *block, Shaded *shaded);
/* Whether the first light falls on the first lane of vector n, shadows aside. */
bool simd(light_reaches)(const TileJob *job, Block *block, int n);
/* Gives each of the first light's cascades or faces a colour. */
void simd(tint_layers)(TileJob *job, Block *block, Shaded *shaded);
void simd(add_contact_shadows)(TileJob *job, const StageLight *light, const Receivers *receivers,
                               Visibility *visibility);

void simd(find_ground)(TileJob *job);
/* `unshadowed` is the block as it would be without shadows. */
void simd(make_transparent)(const TileJob *job, const Block *block, const Shaded *unshadowed,
                            Shaded *shaded);
void simd(divide_by_alpha)(Shaded *shaded);
void simd(bend_highlights)(Shaded *shaded);

/* Writes the block whose first pixel is (x, y) of the image. */
void simd(write_block)(const gn_image *image, int x, int y, const Shaded *shaded);

/* Starts to fetch the memory that such a block will be written to, if there is one. */
void simd(prefetch_block)(const gn_image *image, int x, int y);

/* A ShaderLink's `on_lookups`. */
bool simd(link_lookups)(Observer *self, const ShadowMap *map, const Receivers *receivers,
                        const Lookups *lookups, Visibility *visibility);
