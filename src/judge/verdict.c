#include "judge/verdict.h"

#include <stdio.h>

/* Where rounding can change a result by more than this, it proves nothing. */
#define USELESS_TOLERANCE 0.05f

enum { ALONG_U, ALONG_V, ALONG_REF, AXES };

/* The standard's answers to a trial. */
typedef struct {
    float values[MAX_TRIAL_SPOTS];
    float tolerances[MAX_TRIAL_SPOTS];   /* 0 for a lookup that is left out */
    float slopes[AXES][MAX_TRIAL_SPOTS]; /* for a texel, or for a unit of depth */
} Expected;

static float weight_step(const Court *court)
{
    return court->exam->weight_bits ? ldexpf(1, -court->exam->weight_bits) : 0;
}

/* Each of the two fractions is off by up to half a step. So is their product, and two opposite
 * texels get its error with one sign. A cube's coordinates can fall one step farther. */
float weight_tolerance(const Court *court)
{
    return (court->exam->cube ? 3.0f : 2.0f) * weight_step(court);
}

/* Farther than a correct shader's rounding moves a tap or a reference. */
static float nudge_along(const Court *court, const Trial *trial, int axis)
{
    if (axis != ALONG_REF)
        return fmaxf(weight_step(court), 0x1p-11f);
    bool blends_depths = court->settings.filter == FILTER_lerp_depth && !trial->flat;
    return depth_step(court) + (blends_depths ? weight_tolerance(court) : 0);
}

/* Each sum of the blur's two passes rounds once, and a few more roundings come before and after.
 * A target of 16 bits adds up to a step for each pass. */
static MomentError moment_rounding(const ShadowSettings *settings)
{
    float sums = (float)(2 * (2 * settings->blur + 1) + 6) * 0x1p-24f;
    bool narrow = settings->moment_bits == MOMENTS_16;
    if (settings->filter == FILTER_evsm)
        return (MomentError){.relative = sums + (narrow ? 0x1p-9f : 0)};
    float stored = narrow ? 0x1p-15f : 0;
    return settings->filter == FILTER_msm ? (MomentError){.absolute = sums + stored}
                                          : (MomentError){.relative = sums, .absolute = stored};
}

/* A bound from moments divides by their differences, so each lookup has its own tolerance: the
 * change that the rounding of each moment makes in the standard. */
static bool allow_for_moments(const Court *court, const Trial *trial, Expected *expected)
{
    MomentError most = moment_rounding(&court->settings);
    for (int channel = 0; channel < (court->settings.filter == FILTER_vsm ? 2 : 4); channel++) {
        float up[MAX_TRIAL_SPOTS], down[MAX_TRIAL_SPOTS];
        OwnFilter more = {court, &court->settings, {channel, most.relative, most.absolute}};
        OwnFilter less = {court, &court->settings, {channel, -most.relative, -most.absolute}};
        if (!ask_model(&more, trial, (Move){0}, up) || !ask_model(&less, trial, (Move){0}, down))
            return false;
        for (size_t i = 0; i < trial->experiment.count; i++)
            expected->tolerances[i] +=
                fmaxf(fabsf(up[i] - expected->values[i]), fabsf(down[i] - expected->values[i]));
    }
    return true;
}

/* Moments pass the rounding of depths and weights on, steeply where their variance is small. */
static float passed_on(const Court *court, const Expected *expected, size_t i)
{
    float along_map = fabsf(expected->slopes[ALONG_U][i]) + fabsf(expected->slopes[ALONG_V][i]);
    return fabsf(expected->slopes[ALONG_REF][i]) * 0x1p-21f + along_map * weight_tolerance(court);
}

/* In texels. */
static float from_border(float place, int size)
{
    return (0.5f - fabsf(place - 0.5f)) * (float)size;
}

static bool is_at_border(const Court *court, const Trial *trial, Spot at)
{
    return fminf(from_border(at.u, trial->width), from_border(at.v, trial->height)) <
           court->reach + 1;
}

static bool is_undefined(const Court *court, const Trial *trial, Spot at)
{
    return court->exam->cube && court->exam->any_corners &&
           fmaxf(from_border(at.u, trial->width), from_border(at.v, trial->height)) < court->reach;
}

static bool expect(const Court *court, const Trial *trial, Expected *expected)
{
    const size_t count = trial->experiment.count;
    float bends[MAX_TRIAL_SPOTS] = {0}, up[MAX_TRIAL_SPOTS], down[MAX_TRIAL_SPOTS];
    if (!ask_standard(court, trial, (Move){0}, expected->values))
        return false;
    for (int axis = 0; axis < AXES; axis++) {
        float by = nudge_along(court, trial, axis), move[AXES] = {0};
        move[axis] = by;
        if (!ask_standard(court, trial, (Move){move[0], move[1], move[2]}, up) ||
            !ask_standard(court, trial, (Move){-move[0], -move[1], -move[2]}, down))
            return false;
        for (size_t i = 0; i < count; i++) {
            expected->slopes[axis][i] = (up[i] - down[i]) / (2 * by);
            bends[i] = fmaxf(bends[i], fabsf(up[i] + down[i] - 2 * expected->values[i]));
        }
    }
    for (size_t i = 0; i < count; i++)
        expected->tolerances[i] = FLOAT_TOLERANCE + (trial->flat ? 0 : weight_tolerance(court)) +
                                  (court->has_moments ? passed_on(court, expected, i) : 0);
    if (court->has_moments && !allow_for_moments(court, trial, expected))
        return false;
    /* The standard jumps within a nudge of a lookup whose neighbours are not in line with it. */
    for (size_t i = 0; i < count; i++)
        if (bends[i] > expected->tolerances[i] / 4 || expected->tolerances[i] > USELESS_TOLERANCE ||
            is_undefined(court, trial, trial->spots[i]))
            expected->tolerances[i] = 0;
    return true;
}

/* The sums of a least-squares fit: difference = shift · slope. */
typedef struct {
    double uu, uv, vv, u, v, squares, count;
} ShiftFit;

static void add_to_fit(ShiftFit *fit, const Expected *expected, size_t i, float answer)
{
    double scale = 1 / expected->tolerances[i], difference = (answer - expected->values[i]) * scale;
    double u = expected->slopes[ALONG_U][i] * scale, v = expected->slopes[ALONG_V][i] * scale;
    fit->uu += u * u, fit->uv += u * v, fit->vv += v * v;
    fit->u += u * difference, fit->v += v * difference;
    if (u != 0 || v != 0)
        fit->squares += difference * difference, fit->count++;
}

/* A small shift hides in the tolerance of rounded weights at each lookup, but not in all together:
 * rounding moves a tap by half a step at most, and either way. */
static void judge_shift(const Court *court, const ShiftFit *fit, Verdict *verdict)
{
    double determinant = fit->uu * fit->vv - fit->uv * fit->uv, limit = 2 * weight_step(court);
    /* The limit must be four standard errors. Without slopes, a shift shows as a jump instead. */
    if (!verdict->passed ||
        fmin(fit->uu, fit->vv) * limit * limit * fit->count <= 16 * fit->squares)
        return;
    double u = (fit->u * fit->vv - fit->v * fit->uv) / determinant;
    double v = (fit->v * fit->uu - fit->u * fit->uv) / determinant;
    if (fmax(fabs(u), fabs(v)) <= limit)
        return;
    verdict->passed = verdict->only_oblong = verdict->only_at_borders = false;
    verdict->worst = fmax(fabs(u), fabs(v));
    verdict->tolerance = limit;
    snprintf(verdict->where, sizeof verdict->where,
             "the shift that fits all lookups best, in texels: %.4f in u and %.4f in v", u, v);
}

static void describe(const Trial *trial, size_t i, float expected, float answer, Verdict *verdict)
{
    static const char *const faces[] = {"+X", "-X", "+Y", "-Y", "+Z", "-Z"};
    Spot at = trial->spots[i];
    snprintf(verdict->where, sizeof verdict->where,
             "%s, %dx%d, %s%s at texel (%.3f, %.3f), reference %.6f: %.6f, not %.6f", trial->name,
             trial->width, trial->height, trial->experiment.cube ? "face " : "lookup",
             trial->experiment.cube ? faces[at.face] : "", at.u * (float)trial->width,
             at.v * (float)trial->height, trial->lookups[i].ref, answer, expected);
}

static void compare(const Court *court, const Trial *trial, const Expected *expected,
                    const float *answers, ShiftFit *fit, Verdict *verdict)
{
    for (size_t i = 0; i < trial->experiment.count; i++) {
        bool is_number = isfinite(answers[i]);
        verdict->not_numbers += !is_number;
        verdict->lowest = fminf(verdict->lowest, answers[i]);
        verdict->highest = fmaxf(verdict->highest, answers[i]);
        if (expected->tolerances[i] == 0 && is_number)
            continue;
        verdict->judged++;
        double tolerance = fmaxf(expected->tolerances[i], FLOAT_TOLERANCE);
        double difference = is_number ? fabsf(answers[i] - expected->values[i]) : INFINITY;
        if (is_number)
            add_to_fit(fit, expected, i, answers[i]);
        if (difference > tolerance) {
            verdict->passed = false;
            verdict->only_oblong &= (trial->width & (trial->width - 1)) != 0;
            verdict->only_at_borders &= is_at_border(court, trial, trial->spots[i]);
        }
        if (verdict->judged == 1 || difference * verdict->tolerance > verdict->worst * tolerance) {
            verdict->worst = difference;
            verdict->tolerance = tolerance;
            describe(trial, i, expected->values[i], answers[i], verdict);
        }
    }
}

bool reach_verdict(Court *court, Subject subject, Move move, Verdict *verdict)
{
    *verdict = (Verdict){.passed = true,
                         .only_oblong = true,
                         .only_at_borders = true,
                         .lowest = INFINITY,
                         .highest = -INFINITY};
    Trial trials[TRIAL_COUNT];
    ShiftFit fit = {0};
    size_t asked = 0;
    if (!create_trials(court, trials))
        return false;
    for (const Trial *trial = trials; trial < trials + TRIAL_COUNT; trial++) {
        Expected expected;
        float answers[MAX_TRIAL_SPOTS];
        for (int i = 0; i < MAX_TRIAL_SPOTS; i++)
            answers[i] = NAN;
        if (!expect(court, trial, &expected) || !ask(court, subject, trial, move, answers))
            return false;
        compare(court, trial, &expected, answers, &fit, verdict);
        asked += trial->experiment.count;
    }
    judge_shift(court, &fit, verdict);
    return !verdict->passed || verdict->judged >= asked / 4 ||
           fail_with(court->error, GN_BAD_INPUT,
                     "with these settings, rounding decides the result of %s at all but %zu of %zu "
                     "lookups: too few to judge a shader by",
                     filter_names[court->settings.filter], verdict->judged, asked);
}
