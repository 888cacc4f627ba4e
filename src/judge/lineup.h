/* Looks for the suspect whose answers are a subject's. */
#pragma once

#include "judge/suspect.h"

/* A subject's answers in the middle of two square maps. */
typedef struct {
    Trial impulse; /* one open texel, at IMPULSE along both axes */
    Trial speckle; /* texels that block at random */
    float *impulse_answers, *speckle_answers;
} Evidence;

#define IMPULSE 32.5f

bool gather_evidence(Court *court, Subject subject, Move move, Evidence *evidence);

/* In texels: how far the mean of a kernel's taps lies from the lookup. */
Move kernel_centre(const Trial *impulse, const float *answers);

/* Of several that fit, it takes the simplest. */
bool find_culprit(Court *court, const Evidence *evidence, Suspect *culprit, bool *found);
