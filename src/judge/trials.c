/* The maps and lookups that decide a verdict. A driver may compile a shader again for each state of
 * its sampler, so there are just two shapes of map, and one wrap: the standard's. */
#include "judge/trial.h"

typedef enum { SQUARE, OBLONG } Outline;

static const DepthModel lamp = {.spread = 7, .beyond_one = 0.25f};

static bool begin(Court *court, Trial *trial, const char *name, Outline outline, float depth,
                  int count)
{
    static const int sizes[2][2][2] = {{{32, 32}, {37, 23}}, {{16, 16}, {13, 13}}};
    const int *size = sizes[court->exam->cube][outline];
    if (!trial_create(court, trial, size[0], size[1], depth, count))
        return false;
    trial->name = name;
    if (outline == OBLONG)
        trial->experiment.depths = lamp;
    for (int i = 0; i < count; i++) {
        trial->spots[i] = even_spot(i);
        trial->spots[i].ref = RECEIVER;
        trial->spots[i].face = court->exam->cube ? i * 6 / count : 0;
    }
    return true;
}

/* References ever closer to the stored depth, on either side. */
static bool flat_map(Court *court, Trial *trial)
{
    if (!begin(court, trial, "a flat map", SQUARE, BLOCKER, 64))
        return false;
    trial->flat = true;
    /* A border is another depth, so the taps keep away from it. */
    float room = 1 - 2 * (court->reach + 1) / (float)trial->width;
    for (int i = 0; court->settings.wrap == WRAP_BORDER && !court->exam->cube && i < 64; i++) {
        trial->flat = room > 0;
        trial->spots[i].u = 0.5f + (trial->spots[i].u - 0.5f) * room;
        trial->spots[i].v = 0.5f + (trial->spots[i].v - 0.5f) * room;
    }
    for (int i = 0; i < 64; i++) {
        float gap = fmaxf(ldexpf(i % 4 < 2 ? 0.1875f : 0.125f, -(i / 4)), 3 * depth_step(court));
        trial->spots[i].ref = BLOCKER + (i % 2 ? gap : -gap);
    }
    return true;
}

static bool impulse(Court *court, Trial *trial, Outline outline, bool blocks)
{
    if (!begin(court, trial, blocks ? "one blocking texel" : "one open texel", outline,
               blocks ? BEHIND : BLOCKER, 256))
        return false;
    int x = trial->width / 2 + 1, y = trial->height / 2 - 1;
    for (int top = 0; top < trial->experiment.map.height; top += trial->height)
        set_texel(trial, x, top + y, blocks ? BLOCKER : BEHIND);
    float span = fminf(2 * court->reach + 1, (float)trial->height - 4);
    for (int i = 0; i < 256; i++) {
        Spot *at = &trial->spots[i];
        at->u = ((float)x + 0.5f + (at->u - 0.5f) * span) / (float)trial->width;
        at->v = ((float)y + 0.5f + (at->v - 0.5f) * span) / (float)trial->height;
    }
    return true;
}

/* Straight edges along both axes and a diagonal, between casters at several depths. */
static bool edges(Court *court, Trial *trial)
{
    if (!begin(court, trial, "edges", SQUARE, BEHIND, 512))
        return false;
    for (int y = 0; y < trial->experiment.map.height; y++)
        for (int x = 0; x < trial->width; x++)
            if ((x / 7 + y / 9) % 2)
                set_texel(trial, x, y, BLOCKER + 0.125f * (float)(x / 7 % 3));
            else if ((x + y) % 32 < 4)
                set_texel(trial, x, y, BLOCKER / 2);
    return true;
}

/* Texels take random depths, in squares of `grain` a side. */
static bool random_map(Court *court, Trial *trial, const char *name, Outline outline, int grain,
                       int count)
{
    if (!begin(court, trial, name, outline, 0, count))
        return false;
    uint32_t state = (uint32_t)(count + grain + trial->width);
    int rows = trial->experiment.map.height;
    for (int top = 0; top < rows; top += grain)
        for (int left = 0; left < trial->width; left += grain) {
            float depth = 0.1f + 0.8f * next_random(&state);
            for (int y = top; y < MIN(top + grain, rows); y++)
                for (int x = left; x < MIN(left + grain, trial->width); x++)
                    set_texel(trial, x, y, depth);
        }
    for (int i = 0; i < count; i++)
        trial->spots[i].ref = 0.3f + 0.55f * next_random(&state);
    if (court->exam->tilt) {
        trial->experiment.slope[0] = outline == SQUARE ? 0.011f : -0.017f;
        trial->experiment.slope[1] = outline == SQUARE ? -0.019f : -0.007f;
    }
    return true;
}

static float near_an_end(float coordinate, float band)
{
    return coordinate < 0.5f ? 2 * coordinate * band : 1 - 2 * (1 - coordinate) * band;
}

/* The lookups stay in the map, and their taps leave it: by a side, or every third by a corner. */
static bool borders(Court *court, Trial *trial, Outline outline)
{
    if (!random_map(court, trial, "the borders of a random map", outline, 1, 192))
        return false;
    float band = fminf(court->reach, 3);
    for (int i = 0; i < 192; i++) {
        Spot *at = &trial->spots[i];
        at->u = i % 3 == 0 ? at->u : near_an_end(at->u, band / (float)trial->width);
        at->v = i % 3 == 1 ? at->v : near_an_end(at->v, band / (float)trial->height);
    }
    return true;
}

bool create_trials(Court *court, Trial trials[TRIAL_COUNT])
{
    return flat_map(court, trials) && impulse(court, trials + 1, SQUARE, true) &&
           edges(court, trials + 2) && borders(court, trials + 3, SQUARE) &&
           impulse(court, trials + 4, OBLONG, false) &&
           random_map(court, trials + 5, "a random map", OBLONG, 2, 512) &&
           borders(court, trials + 6, OBLONG);
}
