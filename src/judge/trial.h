/* An experiment as the judge lays it out. Its depths run from 0 at the light to 1, and are turned
 * around for reversed Z only on their way to a subject. */
#pragma once

#include "judge/judge.h"
#include "render/sample.h"

/* What all steps of a judgement share. */
typedef struct {
    Renderer *renderer;
    const Exam *exam;
    ShadowSettings settings; /* the standard's: the light's, with the ideal sampler */
    float bias;              /* that the shader is said to apply */
    float reach;             /* of the standard, in texels */
    bool has_moments;
    Arena memory;
    gn_error *error;
} Court;

typedef struct {
    float u, v, ref;
    int face;
} Spot;

typedef struct {
    const char *name;
    Experiment experiment;
    int width, height; /* of one face */
    bool flat;         /* all texels are alike, so that rounded weights change nothing */
    Spot *spots;
    gn_lookup *lookups; /* room for the spots, as a subject takes them */
} Trial;

/* Added to every spot of a trial. u and v are in texels. */
typedef struct {
    float u, v, ref;
} Move;

/* The depths of a map that only blocks or does not, and of the lookups in it. */
#define BLOCKER 0.25f
#define RECEIVER 0.625f
#define BEHIND 0.875f

/* A trial whose texels all hold `depth`, and whose spots are still to be set. */
bool trial_create(Court *court, Trial *trial, int width, int height, float depth, int count);

/* A cube's faces stand one below the other. */
void set_texel(const Trial *trial, int x, int y, float depth);

/* Point i of a sequence that covers the unit square evenly, however early it is cut. */
Spot even_spot(int i);

/* From 0 to 1. */
float next_random(uint32_t *state);

bool ask(const Court *court, Subject subject, const Trial *trial, Move move, float *results);

/* One of gnomon's filters. It applies the stated bias. */
typedef struct {
    const Court *court;
    const ShadowSettings *settings;
    MomentError moment_error;
} OwnFilter;

bool ask_model(const OwnFilter *model, const Trial *trial, Move move, float *results);
bool ask_standard(const Court *court, const Trial *trial, Move move, float *results);

/* The trials that decide a verdict. */
enum { TRIAL_COUNT = 7, MAX_TRIAL_SPOTS = 512 };
bool create_trials(Court *court, Trial trials[TRIAL_COUNT]);

/* The least change of depth that every implementation of the format must notice. */
static inline float depth_step(const Court *court)
{
    return court->settings.format == FORMAT_D16 ? 0x1p-15f : 0x1p-20f;
}
