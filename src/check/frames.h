/* Whole frames of small built-in scenes, drawn by gnomon and by a driver with gnomon's shaders.
 * They prove what goes around a filter: bias, cascades, cubes, packing, moments and contact. */
#pragma once

#include "gl/driver.h"
#include "judge/judge.h"

/* NULL past the last one. */
const char *frame_check_name(int index);

/* `sampler` is the driver's kind. Returning true means that both frames were drawn. */
bool judge_frame(Gl *gl, SamplerModel sampler, int index, Judgement *judgement, gn_error *error);
