#include "judge/trial.h"

#include "base/image.h"

_Static_assert((int)EXPERIMENT_WIDTH == (int)LIST_WIDTH, "a filter gets a shader's pixels");

/* Penumbras and searches of up to about nine texels. */
static const DepthModel sun = {.spread = 12};

bool trial_create(Court *court, Trial *trial, int width, int height, float depth, int count)
{
    int rows = court->exam->cube ? 6 * height : height;
    *trial = (Trial){.width = width,
                     .height = height,
                     .spots = TAKE_ZEROED(&court->memory, Spot, count),
                     .lookups = TAKE(&court->memory, gn_lookup, count)};
    trial->experiment = (Experiment){.map = {.width = width,
                                             .height = rows,
                                             .channels = 1,
                                             .type = GN_FLOAT,
                                             .pixels = TAKE(&court->memory, float, width *rows)},
                                     .cube = court->exam->cube,
                                     .settings = &court->exam->light->shadow,
                                     .depths = sun,
                                     .lookups = trial->lookups,
                                     .count = (size_t)count};
    if (!trial->spots || !trial->lookups || !trial->experiment.map.pixels)
        return fail_memory(court->error);
    for (int y = 0; y < rows; y++)
        for (int x = 0; x < width; x++)
            set_texel(trial, x, y, depth);
    return true;
}

void set_texel(const Trial *trial, int x, int y, float depth)
{
    const ShadowSettings *settings = trial->experiment.settings;
    float stored = settings->reversed_z ? 1 - depth : depth;
    /* Drivers agree on the code of a depth only where it has one exactly. */
    if (settings->format == FORMAT_D16)
        stored = floorf(stored * 0xFFFF + 0.5f) / 0xFFFF;
    ((float *)image_row(&trial->experiment.map, y))[x] = stored;
}

/* Roberts's sequence, from the powers of the plastic number. */
Spot even_spot(int i)
{
    double u = 0.3 + 0.7548776662466927 * i, v = 0.6 + 0.5698402909980532 * i;
    return (Spot){(float)(u - floor(u)), (float)(v - floor(v))};
}

float next_random(uint32_t *state)
{
    *state = *state * 1664525 + 1013904223;
    return (float)(*state >> 8) * 0x1p-24f;
}

/* A shader must not count on a direction's length. */
static gn_lookup toward(int face, float u, float v, float length)
{
    const float(*axes)[3] = cube_axes[face];
    float d[3];
    for (int k = 0; k < 3; k++)
        d[k] = length * (axes[0][k] * (2 * u - 1) + axes[1][k] * (2 * v - 1) + axes[2][k]);
    return (gn_lookup){d[0], d[1], .w = d[2]};
}

bool ask(const Court *court, Subject subject, const Trial *trial, Move move, float *results)
{
    float du = move.u / (float)trial->width, dv = move.v / (float)trial->height;
    for (size_t i = 0; i < trial->experiment.count; i++) {
        Spot at = trial->spots[i];
        float ref = at.ref + court->bias + move.ref;
        trial->lookups[i] = trial->experiment.cube
                                ? toward(at.face, at.u + du, at.v + dv, 0.5f + (float)(i % 5))
                                : (gn_lookup){at.u + du, at.v + dv, .w = 1};
        trial->lookups[i].ref = court->settings.reversed_z ? 1 - ref : ref;
    }
    return subject.run(subject.shader, &trial->experiment, results, court->error);
}

static bool run_model(void *model, const Experiment *experiment, float *results, gn_error *error)
{
    const OwnFilter *own = model;
    const Court *court = own->court;
    Sampling sampling = {own->settings,
                         &experiment->map,
                         experiment->cube,
                         experiment->depths,
                         court->exam->tilt,
                         {experiment->lookups,
                          experiment->count,
                          true,
                          {experiment->slope[0], experiment->slope[1]}},
                         own->moment_error};
    return sample_with(court->renderer, &sampling, results, error);
}

bool ask_model(const OwnFilter *model, const Trial *trial, Move move, float *results)
{
    move.ref -= model->court->bias;
    return ask(model->court, (Subject){run_model, (void *)model}, trial, move, results);
}

bool ask_standard(const Court *court, const Trial *trial, Move move, float *results)
{
    return ask_model(&(OwnFilter){court, &court->settings}, trial, move, results);
}
