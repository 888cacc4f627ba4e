/* A filter with known mistakes put in, which may explain a subject's answers. */
#pragma once

#include "judge/trial.h"

typedef enum { AS_GIVEN, AXES_SWAPPED, V_FLIPPED } Coordinates;
typedef enum { NO_SWAP, FRACTIONS_SWAPPED, TAP_WEIGHTS_SWAPPED, SWAP_COUNT } Swap;
typedef enum { NONE_SHORT, SECOND_SHORT, EACH_SHORT, SHORTFALL_COUNT } Shortfall;

/* Mistakes in a kernel that is a weight along u times a weight along v. */
typedef struct {
    Swap swap;
    Shortfall shortfall; /* of pairs of texels, which should lie two apart */
    float tap_shift;     /* of the merged taps, but not of their weights */
} Slips;

enum { PROFILE_REACH = MAX_WEIGHTS / 2 + 2, PROFILE_STEPS = 64 };

/* The standard's weight for a column of texels, by its distance from the lookup. */
typedef struct {
    int texels; /* along one axis; 0 if the standard is no such kernel */
    float weights[2 * PROFILE_REACH * PROFILE_STEPS + 1];
} Profile;

typedef struct {
    ShadowSettings settings;
    Coordinates coordinates;
    Slips slips;
    const Profile *profile; /* NULL if there are no slips */
    Move shift;
} Suspect;

bool measure_profile(Court *court, Profile *profile);

/* The trial's map is square, and has blockers and open texels alone. */
bool ask_suspect(const Court *court, const Suspect *suspect, const Trial *trial, Spot *scratch,
                 float *results);
