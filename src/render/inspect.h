#pragma once

#include "render/renderer.h"

/* Fills a story whose x, y and light_number are set. It lives in the arena. Where there is no ray
 * tracer, it has no truth. */
bool inspect_pixel(Renderer *renderer, const Scene *scene, Arena *arena, Story *story,
                   gn_error *error);

/* A pixel in a penumbra or at a shadow's edge, near the middle of the picture. */
bool choose_pixel(Renderer *renderer, const Scene *scene, Story *story, gn_error *error);
