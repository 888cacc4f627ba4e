/* What is to blame where a pixel's visibility is not the ray-traced one. */
#pragma once

#include "render/story.h"

/* The name is NULL where the pixel is within 0.05 of the truth, or has none. */
typedef struct {
    const char *name, *words;
} Cause;

Cause blame_pixel(const Story *story);
