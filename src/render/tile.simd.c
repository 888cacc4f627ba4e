/* One tile of the image, from the rasterizer to its pixels. */
#include "render/block.h"
#include "render/kernels.h"

_Static_assert((int)TILE_VALUES <= (int)TILE_ROOM, "a tile fits in a worker's buffers");

static void shade_depth(const TileJob *job, const Block *block, Shaded *shaded)
{
    const float *depths = job->camera.depth + PIXEL_INDEX(block->x, block->y);
    float near = (float)job->frame->stage.near, far = (float)job->frame->stage.far;
    for (int n = 0; n < BLOCK_VECTORS; n++) {
        Floats depth = load(depths + vector_offset(n));
        shaded->at[n].x = choose(depth < job->frame->camera.view.farthest,
                                 clamp((-near / depth - near) / (far - near), 0, 1), splat(1));
    }
    shaded->mask = VARYING;
}

static void shade_block(TileJob *job, Block *block, Shaded *shaded)
{
    if (job->frame->view == GN_VIEW_DEPTH) {
        shade_depth(job, block, shaded);
        return;
    }
    SIMD(load_surfaces)(job, block);
    if (job->frame->view == GN_VIEW_COLOR)
        SIMD(shade_color)(job, block, shaded);
    else
        SIMD(shade_visibility)(job, block, shaded);
}

/* Adds one sample to the block's sums, and leaves the mean so far in its place. */
static void average_samples(const TileJob *job, const Block *block, int sample, Shaded *shaded)
{
    Vec3s *sums = (Vec3s *)job->worker->sums +
                  (block->y / BLOCK * TILE_BLOCKS + block->x / BLOCK) * BLOCK_VECTORS;
    bool grey = job->frame->image.channels == 1;
    Floats count = splat((float)sample + 1);
    for (int n = BLOCK_VECTORS - 1; n >= 0; n--) {
        const Vec3s *value = &shaded->at[n & shaded->mask];
        Vec3s sum = grey ? (Vec3s){.x = value->x} : *value;
        sums[n] = sum = sample ? add3(sums[n], sum) : sum;
        if (sample == job->frame->samples - 1)
            shaded->at[n] = (Vec3s){sum.x / count, sum.y / count, sum.z / count};
    }
    shaded->mask = VARYING;
}

static void render_camera_tile(TileJob *job, int column, int row)
{
    const Frame *frame = job->frame;
    Tile *tile = &job->camera;
    Block block;
    Shaded shaded;
    for (int sample = 0; sample < frame->samples; sample++) {
        tile->sample_x = frame->sample_offsets[sample][0];
        tile->sample_y = frame->sample_offsets[sample][1];
        SIMD(draw_tile)(&frame->camera, column, row, tile);
        if (frame->view != GN_VIEW_DEPTH)
            SIMD(find_surfaces)(job);
        for (block.y = 0; block.y < tile->height; block.y += BLOCK)
            for (block.x = 0; block.x < tile->width; block.x += BLOCK) {
                SIMD(prefetch_block)(&frame->image, tile->x + block.x + BLOCK, tile->y + block.y);
                shade_block(job, &block, &shaded);
                if (frame->samples > 1)
                    average_samples(job, &block, sample, &shaded);
                if (sample == frame->samples - 1)
                    SIMD(write_block)(&frame->image, tile->x + block.x, tile->y + block.y, &shaded);
            }
    }
}

static void render_map_tile(TileJob *job, int column, int row)
{
    const ShadowMap *map = &job->frame->lights->shadow.map;
    const Texture *texture = &map->texture;
    int left = column * TILE, top = row * TILE;
    SIMD(require_area)(map, (Area){(float)left, (float)top, (float)left, (float)top}, &job->map);
    Shaded shaded = {.mask = VARYING};
    for (int y = top; y < MIN(top + TILE, texture->height); y += BLOCK)
        for (int x = left; x < MIN(left + TILE, texture->width); x += BLOCK) {
            for (int n = 0; n < BLOCK_VECTORS; n++) {
                const float *patch =
                    texel_at(texture, x + vector_x(n), MIN(y + vector_y(n), texture->height - 1));
                shaded.at[n].x =
                    texel_to_depth(texture, load_patch(patch, texture->pitch, STRIP_WIDTH));
            }
            SIMD(write_block)(&job->frame->image, x, y, &shaded);
        }
}

static void render_tile(const Frame *frame, const Worker *worker, int column, int row)
{
    TileJob job = {.frame = frame,
                   .worker = worker,
                   .camera = {.depth = worker->depth, .ids = worker->ids, .drawn = worker->drawn},
                   .map = {.depth = worker->map_depth}};
    if (frame->view == GN_VIEW_SHADOW_MAP)
        render_map_tile(&job, column, row);
    else
        render_camera_tile(&job, column, row);
}

const Kernels SIMD(kernels) = {SIMD(bin_pass),   SIMD(begin_shadow), render_tile,
                               SIMD(filter_for), SIMD(upload_row),   SIMD(filter_list)};
