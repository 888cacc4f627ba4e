/* The entry points of one instruction set's kernels. */
#pragma once

#include "render/frame.h"
#include "render/story.h"
#include "shadow/list.h"

typedef struct {
    bool (*bin_pass)(RasterPass *pass, Arena *arena, const Stage *stage, const RasterView *view);
    bool (*begin_shadow)(Shadow *shadow, const Light *light, const ShadowContext *context);
    ShadowMap *(*begin_depth_map)(const RasterPass *pass, Arena *arena);
    /* Draws, shades and writes one tile of the frame's image. */
    void (*render_tile)(const Frame *frame, const Worker *worker, int column, int row);
    const Filter *(*filter_for)(const ShadowSettings *settings);
    void (*upload)(const Texture *texture, const gn_image *depths);
    RunList *run_list;
    /* These two are for the scalar kernels. The first shades one sample of a pixel for the frame's
     * one light, with a recording for each map or none. It leaves the position on the stage, and
     * the instance's number in `part`. */
    void (*inspect_sample)(const Frame *frame, const Worker *worker, int x, int y, int sample,
                           Recording *recordings, SampleStory *story);
    /* Fills a grid whose place, size and arrays are set. */
    void (*read_texels)(const ShadowMap *map, const Worker *worker, float ref, TexelGrid *grid);
} Kernels;
