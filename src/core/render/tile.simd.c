/* One tile of the image, from the rasterizer to its pixels. */
#include "core/base/image.h"
#include "core/render/block.h"
#include "core/render/renderer.h"

_Static_assert((int)TILE_VALUES <= (int)TILE_ROOM, "a tile fits in a worker's buffers");

static void shade_depth(const TileJob *job, const Block *block, Shaded *shaded)
{
    const float *depths = job->camera.depth + PIXEL_INDEX(block->x, block->y);
    float near = (float)job->frame->stage.near, far = (float)job->frame->stage.far;
    for (int n = 0; n < BLOCK_VECTORS; n++) {
        Floats depth = load(depths + vector_offset(n));
        shaded->at[n].x =
            choose(depth < job->frame->camera.view.farthest,
                   clamp(job->frame->stage.orthographic ? depth + 1
                                                        : (-near / depth - near) / (far - near),
                         0, 1),
                   splat(1));
    }
    shaded->mask = VARYING;
}

static void shade_block(TileJob *job, Block *block, Shaded *shaded)
{
    if (job->frame->view == GN_VIEW_DEPTH) {
        shade_depth(job, block, shaded);
        return;
    }
    simd(load_surfaces)(job, block);
    if (job->frame->image.channels == 4)
        simd(shade_color)(job, block, shaded);
    else
        simd(shade_visibility)(job, block, shaded);
    if (job->frame->view == GN_VIEW_CASCADES)
        simd(tint_layers)(job, block, shaded);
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
    Floats *alphas = (Floats *)(job->worker->sums + 3 * TILE * TILE) +
                     (block->y / BLOCK * TILE_BLOCKS + block->x / BLOCK) * BLOCK_VECTORS;
    for (int n = 0; shaded->has_alpha && n < BLOCK_VECTORS; n++) {
        alphas[n] = sample ? alphas[n] + shaded->alpha[n] : shaded->alpha[n];
        shaded->alpha[n] = alphas[n] / count;
    }
}

void simd(draw_sample)(TileJob *job, int column, int row, int sample)
{
    const Frame *frame = job->frame;
    Tile *tile = &job->camera;
    job->sample = sample;
    memset(job->squares, 0, (size_t)frame->light_count * sizeof *job->squares);
    tile->sample_x = frame->sample_offsets[sample][0];
    tile->sample_y = frame->sample_offsets[sample][1];
    simd(draw_tile)(&frame->camera, column, row, tile);
    if (frame->view != GN_VIEW_DEPTH)
        simd(find_surfaces)(job);
    if (frame->transparent)
        simd(find_ground)(job);
}

static void render_camera_tile(TileJob *job, int column, int row)
{
    const Frame *frame = job->frame;
    Tile *tile = &job->camera;
    Block block;
    Shaded shaded;
    shaded.has_alpha = frame->transparent;
    for (int sample = 0; sample < frame->samples; sample++) {
        simd(draw_sample)(job, column, row, sample);
        for (block.y = 0; block.y < tile->height; block.y += BLOCK)
            for (block.x = 0; block.x < tile->width; block.x += BLOCK) {
                simd(prefetch_block)(&frame->image, tile->x + block.x + BLOCK, tile->y + block.y);
                shade_block(job, &block, &shaded);
                if (frame->end_light < frame->light_count)
                    continue;
                if (frame->samples > 1)
                    average_samples(job, &block, sample, &shaded);
                if (sample < frame->samples - 1)
                    continue;
                if (shaded.has_alpha)
                    simd(divide_by_alpha)(&shaded);
                if (frame->has_shoulder)
                    simd(bend_highlights)(&shaded);
                simd(write_block)(&frame->image, tile->x + block.x, tile->y + block.y, &shaded);
            }
    }
}

/* Puts what a map has of a tile's row into `depths`. */
static void read_map_row(TileJob *job, const ShadowMap *map, int left, int y, float *depths)
{
    int first = MAX(left - map->left, 0), end = MIN(left + TILE - map->left, map->texture.width);
    y -= map->top;
    if (first >= end || y < 0 || y >= map->texture.height)
        return;
    simd(require_area)(map, (Area){(float)first, (float)y, (float)end - 1, (float)y}, &job->map);
    for (int x = first; x < end; x += LANES) {
        float *to = depths + (map->left + x - left);
        store(to,
              choose(lane_numbers() < end - x,
                     texel_to_depth(&map->texture, load(texel_at(&map->texture, x, y))), load(to)));
    }
}

static void render_map_tile(TileJob *job, int column, int row)
{
    const gn_image *image = &job->frame->image;
    const Shadow *shadow = &job->frame->lights->shadow;
    int left = column * TILE, width = MIN(image->width - left, TILE);
    for (int y = row * TILE; y < MIN((row + 1) * TILE, image->height); y++) {
        float depths[TILE + LANES] = {0};
        uint8_t levels[TILE];
        for (int i = 0; i < shadow->map_count; i++)
            read_map_row(job, &shadow->maps[i], left, y, depths);
        for (int x = 0; x < width; x += LANES)
            store_bytes(levels + x, grey_level(load(depths + x)));
        if (image->type == GN_FLOAT)
            memcpy((float *)image_row(image, y) + left, depths, (size_t)width * sizeof(float));
        else
            memcpy((uint8_t *)image_row(image, y) + left, levels, (size_t)width);
    }
}

static void render_tile(const Frame *frame, const Worker *worker, int column, int row)
{
    TileJob job = begin_job(frame, worker);
    if (frame->view == GN_VIEW_SHADOW_MAP)
        render_map_tile(&job, column, row);
    else
        render_camera_tile(&job, column, row);
}

const Kernels simd(kernels) = {simd(bin_pass),    simd(begin_shadow), simd(begin_depth_map),
                               render_tile,       simd(upload),       simd(run_list),
                               simd(link_lookups)};
