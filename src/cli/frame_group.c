#include "cli/frame_group.h"

#include "host/scenes/image_file.h"

void drawn_free(Drawn *drawn)
{
    gn_image_free(&drawn->image);
    arena_free(&drawn->memory);
    drawn->file = (Bytes){0};
}

void frame_group_draw(FrameGroup *group, int count, const gn_context *context,
                      gn_render_options options)
{
    if (count < 2)
        return;
    /* A sweep may make frames large. Those gain nothing here, and would take much memory. */
    for (int i = 0; i < count; i++)
        if (!is_small_frame(group->scenes[i], SMALL_FRAME))
            return;
    options.progress = NULL;
#pragma omp parallel for num_threads(gn_context_threads(context))
    for (int i = 0; i < count; i++) {
        gn_error told_at_its_turn;
        if (!group->contexts[i])
            group->contexts[i] = context_for_one_thread(context, &told_at_its_turn);
        Drawn *drawn = &group->pictures[i];
        if (group->contexts[i] &&
            gn_render(group->contexts[i], group->scenes[i], &options, &drawn->image,
                      &told_at_its_turn) &&
            group->encodes)
            image_encode(&drawn->memory, &drawn->image, 1, &drawn->file, &told_at_its_turn);
    }
}

void frame_group_empty(FrameGroup *group)
{
    for (int i = 0; i < MAX_THREADS && group->scenes[i]; i++) {
        gn_scene_destroy(group->scenes[i]);
        group->scenes[i] = NULL;
        drawn_free(&group->pictures[i]);
    }
}

void frame_group_free(FrameGroup *group)
{
    for (int i = 0; i < MAX_THREADS; i++)
        gn_context_destroy(group->contexts[i]);
}
