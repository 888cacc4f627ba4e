/* A judgement's kernels, side by side: expected, measured, and their difference. */
#pragma once

#include "judge/judge.h"

/* Lines of whole numbers, with a legend. NULL if there is no memory. */
const char *kernels_text(Arena *arena, const Judgement *judgement);

/* Allocates an 8-bit RGB image. */
bool kernels_picture(const Judgement *judgement, const char *filter, gn_image *picture,
                     gn_error *error);
