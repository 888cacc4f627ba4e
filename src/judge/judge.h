/* Holds a shader's answers against a filter's, and says in words what is wrong. No I/O. */
#pragma once

#include "base/writer.h"
#include "judge/experiment.h"
#include "render/renderer.h"

typedef struct {
    const Light *light; /* its filter, with its settings and bias.constant, is the standard */
    bool cube;
    Tilt tilt;
    /* Of the bilinear weights that the shader's answers pass through; 0 if they are exact. */
    int weight_bits;
    bool diagnose; /* false leaves `findings` and `kernels` empty */
    /* OpenGL lets a driver make up the texel that a cube's corner lacks. This skips such lookups.
     */
    bool any_corners;
} Exam;

/* For a user's shader that should be the light's filter. `weight_bits` is left at 0. */
bool set_exam(const Renderer *renderer, const Light *light, bool cube, Exam *exam, gn_error *error);

enum { MAX_FINDINGS = 8, KERNEL_SIDE = 17 };

/* Where the kernels' lookup lies in their middle texel. */
#define KERNEL_PHASE_U 0.8f
#define KERNEL_PHASE_V 0.35f

typedef struct {
    bool passed;
    size_t lookups;          /* how many were judged */
    double worst, tolerance; /* of the difference that is largest for its tolerance */
    char where[160];         /* the experiment and the lookup of that difference */
    char findings[MAX_FINDINGS][200];
    int finding_count;
    /* The weight of each texel around one lookup: expected, and then measured. */
    float kernels[2][KERNEL_SIDE][KERNEL_SIDE];
} Judgement;

/* True means that it was judged: the verdict is judgement->passed. */
bool judge(Renderer *renderer, const Exam *exam, Subject subject, Judgement *judgement,
           gn_error *error);

/* The verdict, the findings, and for a failure the kernels. `shader` and `driver` are names. */
void tell_judgement(Writer *out, const Exam *exam, const Judgement *judgement, const char *shader,
                    const char *driver);
