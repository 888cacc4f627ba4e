/* The files of this folder, which are built into the program. */
#pragma once

#include "shaders/emit.h"

enum { MAX_SOURCES = 12 };

/* Adds what a variant is linked from, the first to count first, and then NULL. Returns the source
 * of its part; NULL for a filter. */
const char *list_sources(const Variant *variant, const char *sources[MAX_SOURCES]);

typedef enum { BASIC, BOX, TENT, GAUSS, DISK, PCSS, MOMENTS, NO_SHADER } Family;

/* `width` is that of a box, a tent or a gauss, in texels. */
typedef struct {
    Family family;
    int width;
    const float *kernel;
} Recipe;

Recipe recipe_of(const ShadowSettings *settings);
