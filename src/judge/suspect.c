#include "judge/suspect.h"

#include "base/image.h"

enum { MOST_TEXELS = MAX_WEIGHTS + 1, MARGIN = 1 };

bool measure_profile(Court *court, Profile *profile)
{
    enum { SIZE = 64, COLUMN = SIZE / 2 };
    FilterId id = court->settings.filter;
    bool separable = id == FILTER_bilinear || (id >= FILTER_tent3 && id <= FILTER_gauss7);
    profile->texels = separable ? (int)(2 * court->reach) : 0;
    Trial trial;
    if (!trial_create(court, &trial, SIZE, SIZE, BLOCKER, COUNT(profile->weights)))
        return false;
    for (int y = 0; y < SIZE; y++)
        set_texel(&trial, COLUMN, y, BEHIND);
    for (int i = 0; i < COUNT(profile->weights); i++)
        trial.spots[i] = (Spot){(COLUMN + 0.5f + PROFILE_REACH - (float)i / PROFILE_STEPS) / SIZE,
                                0.5f, RECEIVER};
    return !separable || ask_standard(court, &trial, (Move){0}, profile->weights);
}

/* `phase` is the lookup's distance from the nearest corner between texels. */
static void texel_weights(const Profile *profile, float phase, float *weights)
{
    for (int k = 0; k < profile->texels; k++) {
        float distance = (float)k + 0.5f - (float)profile->texels / 2 - phase;
        float place = (distance + PROFILE_REACH) * PROFILE_STEPS;
        const float *pair = profile->weights + (int)place;
        weights[k] = pair[0] + (pair[1] - pair[0]) * (place - floorf(place));
    }
}

/* Merges the weights of one axis into taps, misplaces those, and spreads them over texels again. */
static void slipped_weights(const Suspect *suspect, const float *own, const float *other,
                            float *weights)
{
    Slips slips = suspect->slips;
    const float *places = slips.swap == FRACTIONS_SWAPPED ? other : own;
    const float *shares = slips.swap == NO_SWAP ? own : other;
    for (int k = 0; k < suspect->profile->texels; k += 2) {
        int missing = slips.shortfall == EACH_SHORT ? k / 2 : slips.shortfall && k == 2;
        float place = (float)(MARGIN + k - missing) + slips.tap_shift +
                      CLAMP(places[k + 1] / (places[k] + places[k + 1]), 0, 1);
        float weight = shares[k] + shares[k + 1], share = place - floorf(place);
        weights[(int)place] += weight * (1 - share);
        weights[(int)place + 1] += weight * share;
    }
}

static float slipped_result(const Suspect *suspect, const Trial *trial, Spot at)
{
    const int size = trial->width, texels = suspect->profile->texels;
    float x = at.u * (float)size, y = at.v * (float)size;
    float corner_x = floorf(x + 0.5f), corner_y = floorf(y + 0.5f);
    float true_u[MOST_TEXELS] = {0}, true_v[MOST_TEXELS] = {0}, sum = 0;
    float along_u[MOST_TEXELS + 2 * MARGIN] = {0}, along_v[MOST_TEXELS + 2 * MARGIN] = {0};
    texel_weights(suspect->profile, x - corner_x, true_u);
    texel_weights(suspect->profile, y - corner_y, true_v);
    slipped_weights(suspect, true_u, true_v, along_u);
    slipped_weights(suspect, true_v, true_u, along_v);
    int left = (int)corner_x - texels / 2 - MARGIN, top = (int)corner_y - texels / 2 - MARGIN;
    for (int j = 0; j < texels + 2 * MARGIN; j++) {
        const float *row = image_row(&trial->experiment.map, CLAMP(top + j, 0, size - 1));
        for (int i = 0; i < texels + 2 * MARGIN; i++) {
            bool open = (row[CLAMP(left + i, 0, size - 1)] > 0.5f) != suspect->settings.reversed_z;
            sum += (float)open * along_u[i] * along_v[j];
        }
    }
    return sum;
}

bool ask_suspect(const Court *court, const Suspect *suspect, const Trial *trial, Spot *scratch,
                 float *results)
{
    for (size_t i = 0; i < trial->experiment.count; i++) {
        Spot at = trial->spots[i];
        float u = at.u + suspect->shift.u / (float)trial->width;
        float v = at.v + suspect->shift.v / (float)trial->height;
        at.u = suspect->coordinates == AXES_SWAPPED ? v : u;
        at.v = suspect->coordinates == AXES_SWAPPED ? u
               : suspect->coordinates == V_FLIPPED  ? 1 - v
                                                    : v;
        scratch[i] = at;
        if (suspect->profile)
            results[i] = slipped_result(suspect, trial, at);
    }
    Trial moved = *trial;
    moved.spots = scratch;
    return suspect->profile ||
           ask_model(&(OwnFilter){court, &suspect->settings}, &moved, (Move){0}, results);
}
