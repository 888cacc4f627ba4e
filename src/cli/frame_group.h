/* Frames of a sequence, drawn and encoded side by side before they are written in order. */
#pragma once

#include "core/base/threads.h"
#include "host/scenes/context.h"

typedef struct {
    gn_image image;
    Bytes file; /* its bytes are NULL until the image is encoded */
    Arena memory;
} Drawn;

void drawn_free(Drawn *drawn);

/* Set the first field, and zero the rest. */
typedef struct {
    bool encodes;
    gn_context *contexts[MAX_THREADS];
    gn_scene *scenes[MAX_THREADS];
    Drawn pictures[MAX_THREADS];
} FrameGroup;

/* Draws the first `count` scenes. A picture stays empty if it fails, or if these frames are better
 * shared among the threads. */
void frame_group_draw(FrameGroup *group, int count, const gn_context *context,
                      gn_render_options options);

/* Frees its scenes and pictures. */
void frame_group_empty(FrameGroup *group);
void frame_group_free(FrameGroup *group);
