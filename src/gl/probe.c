#include "gl/probe.h"

#include "gl/plain_lookups.h"
#include "judge/trial.h"

#include <stdio.h>

enum { LOOKUPS = MAX_PLAIN_LOOKUPS, WIDTH = 61, HEIGHT = 37, TEXELS = WIDTH * HEIGHT };

typedef struct {
    Gl *gl;
    Renderer *renderer;
    uint32_t random;
    float depths[TEXELS], codes[TEXELS];
    gn_lookup lookups[LOOKUPS];
    float measured[LOOKUPS], modelled[LOOKUPS];
} Bench;

_Static_assert((int)RAMP_LOOKUPS <= LOOKUPS, "the ramp is one job");

static bool run_plainly(void *gl, const Experiment *experiment, float *results, gn_error *error)
{
    PlainLookups job = {&experiment->map, experiment->settings, experiment->lookups,
                        (int)experiment->count};
    return run_plain_lookups(gl, &job, results, NULL, error);
}

bool measure_weight_bits(Gl *gl, int *bits, gn_error *error)
{
    Ramp ramp = {0};
    bool ok = measure_ramp((Subject){run_plainly, gl}, &ramp, error);
    *bits = ramp.weight_bits;
    return ok;
}

static Rule compared(const float *measured, const float *modelled, int count, double unit)
{
    Rule rule = {.tried = count};
    for (int i = 0; i < count; i++) {
        rule.differing += measured[i] != modelled[i];
        rule.worst = fmax(rule.worst, fabsf(measured[i] - modelled[i]) / unit);
    }
    return rule;
}

static void add_rule(SamplerReport *report, Rule rule, const char *what, const char *which)
{
    snprintf(rule.name, sizeof rule.name, "%s, %s", what, which);
    report->rules[report->rule_count++] = rule;
}

static bool run_model(Bench *bench, const ShadowSettings *settings, gn_error *error)
{
    return sample_map(bench->renderer, &(Light){.shadow = *settings},
                      &(gn_image){WIDTH, HEIGHT, 1, GN_FLOAT, bench->depths}, false, bench->lookups,
                      LOOKUPS, bench->modelled, error);
}

static bool run_both(Bench *bench, const ShadowSettings *settings, gn_error *error)
{
    PlainLookups job = {&(gn_image){WIDTH, HEIGHT, 1, GN_FLOAT, bench->depths}, settings,
                        bench->lookups, LOOKUPS};
    return run_plain_lookups(bench->gl, &job, bench->measured, bench->codes, error) &&
           run_model(bench, settings, error);
}

/* All bits are random, and small values are as likely as the formats' special cases need. */
static float random_depth(Bench *bench)
{
    float high = next_random(&bench->random), fine = high + next_random(&bench->random) * 0x1p-16f;
    return fminf(next_random(&bench->random) < 0.25f ? fine / 8 : fine, 1);
}

static bool probe_wrap(Bench *bench, Wrap wrap, SamplerReport *report, gn_error *error)
{
    static const char *const names[] = {"edge", "border", "repeat", "mirror"};
    for (int i = 0; i < LOOKUPS; i++) {
        gn_lookup *at = &bench->lookups[i];
        at->u = 1.5f * next_random(&bench->random) - 0.25f;
        at->v = 1.5f * next_random(&bench->random) - 0.25f;
        at->ref = next_random(&bench->random);
    }
    ShadowSettings settings = {.format = FORMAT_D32F, .wrap = wrap};
    for (settings.filter = FILTER_hard; settings.filter <= FILTER_bilinear; settings.filter++) {
        if (!run_both(bench, &settings, error))
            return false;
        add_rule(report, compared(bench->measured, bench->modelled, LOOKUPS, 1.0 / 256),
                 settings.filter == FILTER_hard ? "nearest texel" : "bilinear weights",
                 names[wrap]);
    }
    settings.filter = FILTER_bilinear;
    settings.sampler = SAMPLER_IDEAL;
    if (!run_model(bench, &settings, error))
        return false;
    report->from_ideal =
        fmax(report->from_ideal, compared(bench->measured, bench->modelled, LOOKUPS, 1).worst);
    return true;
}

/* References lie within two of the format's steps of the depth that was written. */
static bool probe_format(Bench *bench, DepthFormat format, SamplerReport *report, gn_error *error)
{

    for (int i = 0; i < LOOKUPS; i++) {
        int x = i % TEXELS % WIDTH, y = i % TEXELS / WIDTH;
        float depth = bench->depths[i % TEXELS];
        float step = format == FORMAT_D16   ? 0x1p-16f
                     : format == FORMAT_D24 ? 0x1p-24f
                                            : depth * 0x1p-23f;
        bench->lookups[i] = (gn_lookup){((float)x + 0.5f) / WIDTH, ((float)y + 0.5f) / HEIGHT,
                                        depth + step * (4 * next_random(&bench->random) - 2)};
    }
    ShadowSettings settings = {.filter = FILTER_hard, .format = format};
    if (!run_both(bench, &settings, error))
        return false;
    Rule references = compared(bench->measured, bench->modelled, LOOKUPS, 1.0 / 256);
    Texture texture;
    if (!texture_create(&texture, &bench->renderer->memory, TEXELS, 1, false, &settings))
        return fail_memory(error);
    bench->renderer->kernels->upload(&texture, &(gn_image){TEXELS, 1, 1, GN_FLOAT, bench->depths});
    add_rule(report,
             compared(bench->codes, texture.texels, TEXELS, format == FORMAT_D32F ? 0x1p-24 : 1),
             "written depths", format_names[format]);
    add_rule(report, references, "references", format_names[format]);
    return true;
}

bool probe_sampler(Gl *gl, Renderer *renderer, SamplerReport *report, gn_error *error)
{
    Bench *bench = calloc(1, sizeof *bench);
    if (!bench)
        return fail_memory(error);
    bench->gl = gl, bench->renderer = renderer, bench->random = 1;
    *report = (SamplerReport){0};
    for (int i = 0; i < TEXELS; i++)
        bench->depths[i] = random_depth(bench);
    bool ok = measure_ramp((Subject){run_plainly, gl}, &report->ramp, error);
    for (Wrap wrap = WRAP_EDGE; ok && wrap <= WRAP_MIRROR; wrap++)
        ok = probe_wrap(bench, wrap, report, error);
    for (DepthFormat format = FORMAT_D16; ok && format <= FORMAT_D32F; format++)
        ok = probe_format(bench, format, report, error);
    free(bench);
    return ok;
}
