/* A judgement's kernels, side by side: expected, measured, and their difference. */
#pragma once

#include "judge/judge.h"

/* Allocates an 8-bit RGB image. */
bool kernel_picture(const Judgement *judgement, const char *filter, gn_image *picture,
                    gn_error *error);
