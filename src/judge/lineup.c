#include "judge/lineup.h"

#include "judge/verdict.h"

enum { SIZE = 64, IMPULSE_SPOTS = 16384, CENTRE_SPOTS = 2048, SPECKLE_SPOTS = 1024 };

static void spread_spots(const Trial *trial, float span)
{
    for (size_t i = 0; i < trial->experiment.count; i++) {
        Spot at = even_spot((int)i);
        trial->spots[i] = (Spot){(IMPULSE + (at.u - 0.5f) * span) / SIZE,
                                 (IMPULSE + (at.v - 0.5f) * span) / SIZE, RECEIVER};
    }
}

bool gather_evidence(Court *court, Subject subject, Move move, Evidence *evidence)
{
    evidence->impulse_answers = TAKE(&court->memory, float, IMPULSE_SPOTS);
    evidence->speckle_answers = TAKE(&court->memory, float, SPECKLE_SPOTS);
    if (!evidence->impulse_answers || !evidence->speckle_answers)
        return fail_memory(court->error);
    if (!trial_create(court, &evidence->impulse, SIZE, SIZE, BLOCKER, IMPULSE_SPOTS) ||
        !trial_create(court, &evidence->speckle, SIZE, SIZE, BLOCKER, SPECKLE_SPOTS))
        return false;
    set_texel(&evidence->impulse, (int)IMPULSE, (int)IMPULSE, BEHIND);
    uint32_t state = 1;
    for (int i = 0; i < SIZE * SIZE; i++)
        if (next_random(&state) < 0.5f)
            set_texel(&evidence->speckle, i % SIZE, i / SIZE, BEHIND);
    spread_spots(&evidence->impulse, fminf(3 * court->reach + 8, SIZE - 8));
    /* In an even sequence, the places within a texel can fall into clusters. */
    for (Spot *at = evidence->speckle.spots; at < evidence->speckle.spots + SPECKLE_SPOTS; at++) {
        at->u = 0.35f + 0.3f * next_random(&state);
        at->v = 0.35f + 0.3f * next_random(&state);
        at->ref = RECEIVER;
    }
    return ask(court, subject, &evidence->impulse, move, evidence->impulse_answers) &&
           ask(court, subject, &evidence->speckle, move, evidence->speckle_answers);
}

Move kernel_centre(const Trial *impulse, const float *answers)
{
    float u = 0, v = 0, total = 0;
    for (size_t i = 0; i < impulse->experiment.count; i++) {
        u += answers[i] * (IMPULSE - impulse->spots[i].u * SIZE);
        v += answers[i] * (IMPULSE - impulse->spots[i].v * SIZE);
        total += answers[i];
    }
    return total > 0.5f ? (Move){CLAMP(u / total, -8, 8), CLAMP(v / total, -8, 8)} : (Move){0};
}

typedef struct {
    const Court *court;
    const Evidence *evidence;
    Suspect best;
    float best_error; /* INFINITY until a suspect fits */
    Spot scratch[CENTRE_SPOTS];
    float answers[CENTRE_SPOTS];
} Lineup;

/* How a suspect at some shift differs from the subject. */
typedef struct {
    Move shift;
    float error; /* the mean */
    int outliers;
} Likeness;

/* Takes the shift if its error is below `to_beat`. */
static bool try_shift(Lineup *lineup, Suspect *suspect, Move shift, float to_beat, Likeness *fit)
{
    const Evidence *evidence = lineup->evidence;
    suspect->shift = shift;
    if (!ask_suspect(lineup->court, suspect, &evidence->speckle, lineup->scratch, lineup->answers))
        return false;
    Likeness tried = {shift};
    for (int i = 0; i < SPECKLE_SPOTS; i++) {
        float difference = fabsf(lineup->answers[i] - evidence->speckle_answers[i]);
        tried.error += difference / SPECKLE_SPOTS;
        tried.outliers += difference > 1e-3f + weight_tolerance(lineup->court);
    }
    if (tried.error < to_beat)
        *fit = tried;
    return true;
}

/* Starts from no shift or from that between the kernels' centres, whichever is better. */
static bool guess_shift(Lineup *lineup, Suspect *suspect, Likeness *fit)
{
    Trial impulse = lineup->evidence->impulse;
    impulse.experiment.count = CENTRE_SPOTS;
    if (!ask_suspect(lineup->court, suspect, &impulse, lineup->scratch, lineup->answers))
        return false;
    Move own = kernel_centre(&impulse, lineup->answers);
    Move wanted = kernel_centre(&impulse, lineup->evidence->impulse_answers);
    return try_shift(lineup, suspect, (Move){0}, INFINITY, fit) &&
           try_shift(lineup, suspect, (Move){wanted.u - own.u, wanted.v - own.v}, fit->error, fit);
}

/* Steps along the axes, with ever shorter steps: a filter of points has no slope to follow. */
static bool fit_shift(Lineup *lineup, Suspect *suspect, Likeness *fit)
{
    static const Move ways[] = {{1, 0}, {-1, 0}, {0, 1}, {0, -1}};
    const float noise = weight_tolerance(lineup->court);
    if (!guess_shift(lineup, suspect, fit))
        return false;
    for (int level = 3, moves = 0; level <= 13 && moves < 64; moves++) {
        float step = ldexpf(1, -level), before = fit->error;
        for (int i = 0; i < COUNT(ways); i++) {
            Move shift = {fit->shift.u + step * ways[i].u, fit->shift.v + step * ways[i].v};
            if (!try_shift(lineup, suspect, shift, fit->error, fit))
                return false;
        }
        if (fit->error < before)
            continue;
        /* What is left of the shift cannot explain this much. */
        if (fit->error > step + noise)
            return true;
        level++;
    }
    /* A part of the shift is not there if it hardly helps, or if rounding can cause it. */
    float nearly = 1.1f * fit->error + 1e-5f;
    return try_shift(lineup, suspect, (Move){0, fit->shift.v},
                     fabsf(fit->shift.u) < noise / 2 ? INFINITY : nearly, fit) &&
           try_shift(lineup, suspect, (Move){fit->shift.u, 0},
                     fabsf(fit->shift.v) < noise / 2 ? INFINITY : nearly, fit);
}

static bool consider(Lineup *lineup, Suspect suspect)
{
    /* A fitted shift leaves a few lookups on the wrong side of a jump. */
    enum { MOST_OUTLIERS = SPECKLE_SPOTS / 128 };
    Likeness fit = {.error = INFINITY, .outliers = SPECKLE_SPOTS};
    if (lineup->best_error < FLOAT_TOLERANCE + weight_tolerance(lineup->court) / 8)
        return true;
    if (!fit_shift(lineup, &suspect, &fit))
        return false;
    /* Taps half a texel off and a lookup a whole texel back are just taps off the other way. */
    float taps = suspect.slips.tap_shift;
    bool roundabout = taps * fit.shift.u < -0.25f && taps * fit.shift.v < -0.25f;
    if (!roundabout && fit.outliers <= MOST_OUTLIERS && fit.error < lineup->best_error / 2) {
        lineup->best = suspect;
        lineup->best.shift = fit.shift;
        lineup->best_error = fit.error;
    }
    return true;
}

static bool consider_slips(Lineup *lineup, const Profile *profile, int how_many)
{
    static const float tap_shifts[] = {0, 0.5f, -0.5f};
    for (int i = 0; i < SWAP_COUNT * SHORTFALL_COUNT * COUNT(tap_shifts); i++) {
        Slips slips = {(Swap)(i % SWAP_COUNT), (Shortfall)(i / SWAP_COUNT % SHORTFALL_COUNT),
                       tap_shifts[i / (SWAP_COUNT * SHORTFALL_COUNT)]};
        if (!!slips.swap + !!slips.shortfall + (slips.tap_shift != 0) == how_many &&
            !consider(lineup, (Suspect){lineup->court->settings, .slips = slips, profile}))
            return false;
    }
    return true;
}

/* The standard first, then with its other noise, and then the rest of the table. */
static bool consider_filters(Lineup *lineup, Coordinates coordinates)
{
    const Suspect standard = {lineup->court->settings, coordinates};
    Suspect other_noise = standard;
    other_noise.settings.noise = standard.settings.noise == NOISE_IGN ? NOISE_NONE : NOISE_IGN;
    if (!consider(lineup, standard) || !consider(lineup, other_noise))
        return false;
    for (int id = 0; id < FILTER_COUNT; id++) {
        Suspect suspect = standard;
        suspect.settings.filter = (FilterId)id;
        suspect.settings.weights.count = 0;
        if (!lineup->court->renderer->kernels->filter_for(&suspect.settings)->trace &&
            !consider(lineup, suspect))
            return false;
    }
    return true;
}

bool find_culprit(Court *court, const Evidence *evidence, Suspect *culprit, bool *found)
{
    Lineup *lineup = TAKE(&court->memory, Lineup, 1);
    Profile *profile = TAKE(&court->memory, Profile, 1);
    if (!lineup || !profile)
        return fail_memory(court->error);
    *lineup = (Lineup){court, evidence, .best_error = INFINITY};
    bool ok = measure_profile(court, profile) && consider_filters(lineup, AS_GIVEN);
    for (int slips = 1; ok && profile->texels && slips <= 3; slips++)
        ok = consider_slips(lineup, profile, slips);
    ok = ok && consider_filters(lineup, AXES_SWAPPED) && consider_filters(lineup, V_FLIPPED);
    *culprit = lineup->best;
    *found = isfinite(lineup->best_error);
    return ok;
}
