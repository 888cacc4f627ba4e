/* The judge, with gnomon's own filters as its subjects. */
#include "api/handles.h"
#include "judge/judge.h"
#include "render/sample.h"
#include "support/testing.h"

/* A filter with faults put in. The shift is in texels. */
typedef struct {
    const char *settings;
    float shift_u, shift_v, bias, loss;
    bool inverted, one_nan;
    Tilt tilt;
    Renderer *renderer;
    const ShadowSettings *shadow;
} Fake;

static bool run_fake(void *shader, const Experiment *experiment, float *results, gn_error *failure)
{
    const Fake *fake = shader;
    gn_lookup *lookups = calloc(experiment->count, sizeof *lookups);
    assert_non_null(lookups);
    for (size_t i = 0; i < experiment->count; i++) {
        lookups[i] = experiment->lookups[i];
        lookups[i].u += fake->shift_u / (float)experiment->map.width;
        lookups[i].v += fake->shift_v / (float)experiment->map.height;
        lookups[i].ref -= fake->bias;
    }
    Sampling sampling = {
        fake->shadow,
        &experiment->map,
        experiment->cube,
        experiment->depths,
        fake->tilt,
        {lookups, experiment->count, true, {experiment->slope[0], experiment->slope[1]}}};
    bool ok = sample_with(fake->renderer, &sampling, results, failure);
    free(lookups);
    for (size_t i = 0; ok && i < experiment->count; i++)
        results[i] = (fake->inverted ? 1 - results[i] : results[i]) * (1 - fake->loss);
    if (fake->one_nan)
        results[experiment->count / 2] = NAN;
    return ok;
}

/* The fake has the standard's settings, and then its own. With weight bits it has the hardware's
 * sampler. */
static Judgement judged(const char *standard, Exam exam, Fake fake)
{
    gn_context_options options = gn_default_context_options();
    gn_context *context = gn_context_create(&options, &error);
    assert_ok(context);
    gn_scene *scene = load_scene(context, NULL, standard);
    gn_scene *own = load_scene(
        context, NULL,
        text_of("%s;shadow.sampler=%s%s%s", standard, exam.weight_bits ? "hardware" : "ideal",
                fake.settings ? ";" : "", fake.settings ? fake.settings : ""));
    exam.light = scene_light(&scene->scene, 0);
    fake.shadow = &scene_light(&own->scene, 0)->shadow;
    fake.renderer = &context->renderer;
    Judgement judgement;
    assert_ok(judge(&context->renderer, &exam, (Subject){run_fake, &fake}, &judgement, &error));
    gn_scene_destroy(own);
    gn_scene_destroy(scene);
    gn_context_destroy(context);
    return judgement;
}

static const char *filter_setting(int filter)
{
    return text_of("shadow.filter=%s", filter_names[filter]);
}

static void expect_pass(const char *standard, Exam exam)
{
    Judgement judgement = judged(standard, exam, (Fake){.tilt = exam.tilt});
    assert_that(judgement.passed, "%s, %d bits: %s", standard, exam.weight_bits, judgement.where);
    assert_that(judgement.lookups > 900, "%s: %zu lookups", standard, judgement.lookups);
}

static void expect_failure(const char *standard, Exam exam, Fake fake)
{
    assert_that(!judged(standard, exam, fake).passed,
                "%s passes with %d bits, shift %g %g, bias %g, loss %g and %s", standard,
                exam.weight_bits, fake.shift_u, fake.shift_v, fake.bias, fake.loss,
                fake.settings ? fake.settings : "its own settings");
}

TEST(every_filter_passes_through_the_hardware_sampler)
{
    for (int filter = 0; filter < FILTER_sdf; filter++) {
        const char *standard = filter_setting(filter);
        expect_pass(standard, (Exam){.weight_bits = 0});
        expect_pass(standard, (Exam){.weight_bits = 8});
        expect_pass(standard, (Exam){.weight_bits = 8, .cube = true});
        expect_pass(
            text_of("%s;shadow.reversed_z=true;shadow.format=d16;shadow.moment_bits=16", standard),
            (Exam){.weight_bits = 8, .tilt = TILT_TOWARD_LIGHT});
    }
}

TEST(small_faults_fail_with_either_sampler)
{
    const Fake faults[] = {{.shift_u = 0.02f},
                           {.shift_v = -0.02f},
                           {.bias = 0.001f},
                           {.bias = -0.0001f},
                           {.loss = 0.0002f}};
    for (int filter = 0; filter < FILTER_sdf; filter++)
        for (int bits = 0; bits <= 8; bits += 8)
            for (int i = 0; i < COUNT(faults); i++)
                expect_failure(filter_setting(filter), (Exam){.weight_bits = bits}, faults[i]);
}

RUN_TESTS(CASE(every_filter_passes_through_the_hardware_sampler),
          CASE(small_faults_fail_with_either_sampler))
