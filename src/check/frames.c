#include "check/frames.h"

#include "api/handles.h"
#include "base/maths.h"
#include "gl/backend.h"

/* Rasterizers round differently, which moves a few pixels along edges. */
#define LEVEL 6
#define ALLOWED 0.003

enum { MOST_SETTINGS = 4 };

typedef struct {
    const char *key, *value;
} Setting;

static const Setting yard[] = {
    {"image", "{width: 192, height: 128}"},
    {"camera", "{position: [2, 4.5, 6], target: [0, 0.3, 0], fov: 40}"},
    {"objects",
     "[{shape: plane, scale: 4},"
     " {shape: box, scale: [0.5, 0.8, 0.5], rotate: [0, 25, 0], translate: [-1.6, 0.8, 0.3]},"
     " {shape: sphere, segments: 10, scale: 0.8, translate: [0.9, 0.8, 1.2], color: [0.8, 0.4, "
     "0.2]},"
     " {shape: torus, segments: 16, scale: [-1, 1, 1], rotate: [30, 0, 20], translate: [0.2, 1.3, "
     "-1]}]"},
    {"lights.0.direction", "[1, -0.8, 0.35]"},
    {"shadow", "{filter: bilinear, size: 96}"},
    {NULL}};

#define SPOT \
    { \
        "lights.0", \
            "{type: spot, position: [-4, 5, -1], direction: [4, -5, 1], cone: 70, radius: 0.3}" \
    }
#define POINT \
    { \
        "lights.0", "{type: point, position: [-0.4, 1.9, 1.1]}" \
    }

/* Each bias is too small or too large, so that the picture shows any change in it. */
static const struct {
    const char *name;
    gn_view view;
    Setting settings[MOST_SETTINGS + 1];
} frames[] = {
    {"constant and slope bias",
     GN_VIEW_VISIBILITY,
     {SPOT,
      {"shadow",
       "{filter: bilinear, size: 48, bias: {constant: 0.003, slope: 0.003, max: 0.004}}"}}},
    {"normal offset",
     GN_VIEW_VISIBILITY,
     {SPOT, {"shadow", "{filter: bilinear, size: 64, bias: {normal: 2}}"}}},
    {"receiver plane",
     GN_VIEW_VISIBILITY,
     {SPOT,
      {"shadow",
       "{filter: box3, spacing: 3, size: 128, bias: {receiver_plane: true, normal: 0.7}}"}}},
    {"caster offsets",
     GN_VIEW_VISIBILITY,
     {{"shadow.bias", "{caster_depth: 0.5, caster_normal: 0.8}"}}},
    {"raster bias, back faces",
     GN_VIEW_VISIBILITY,
     {{"shadow.format", "d16"},
      {"shadow.faces", "back"},
      {"shadow.bias", "{raster_slope: 2, raster_constant: 500}"}}},
    {"automatic bias",
     GN_VIEW_VISIBILITY,
     {{"shadow.filter", "tent3"}, {"lights.0.direction", "[1, -0.3, 0.35]"}}},
    {"terminator",
     GN_VIEW_COLOR,
     {{"shadow.size", "1024"},
      {"camera", "{position: [1.2, 2, 3.4], target: [0.9, 0.8, 1.2]}"},
      {"lights.0.intensity", "2"}}},
    {"cascades",
     GN_VIEW_VISIBILITY,
     {{"shadow", "{filter: tent3, size: 64, splits: [5.5, 8], cascade_blend: 0.25, distance: 9}"}}},
    {"cube", GN_VIEW_VISIBILITY, {POINT, {"shadow", "{filter: four-tap, size: 48}"}}},
    {"contact shadows",
     GN_VIEW_VISIBILITY,
     {{"shadow.bias", "{constant: 0.5}"},
      {"shadow.contact", "{length: 1.5, thickness: 0.5, steps: 6}"}}},
    {"rgba8",
     GN_VIEW_VISIBILITY,
     {{"shadow.format", "rgba8"}, {"shadow.bias", "{raster_slope: 1, constant: -0.002}"}}},
    {"moments", GN_VIEW_VISIBILITY, {SPOT, {"shadow", "{filter: evsm, size: 96}"}}},
    {"reversed Z",
     GN_VIEW_VISIBILITY,
     {SPOT,
      {"shadow",
       "{filter: pcss, size: 128, reversed_z: true, search: classic, taps: 6, search_taps: 6}"}}},
    {"lights and samples",
     GN_VIEW_COLOR,
     {{"lights.1", "{type: spot, position: [3, 5, 2], direction: [-3, -5, -2], color: [0.3, 0.5, "
                   "1], shadow: {filter: bilinear, size: 96, strength: 0.6}}"},
      {"image.samples", "3"},
      {"objects.1.cast", "false"},
      {"objects.2.receive", "false"}}}};

const char *frame_check_name(int index)
{
    return index < COUNT(frames) ? frames[index].name : NULL;
}

static bool apply(gn_scene *scene, const Setting *settings, gn_error *error)
{
    for (; settings->key; settings++)
        if (!gn_scene_set(scene, settings->key, settings->value, error))
            return false;
    return true;
}

bool judge_frame(Gl *gl, SamplerModel sampler, int index, Judgement *judgement, gn_error *error)
{
    const gn_render_options options = {.view = frames[index].view, .type = GN_UINT8};
    gn_context_options one_thread = gn_default_context_options();
    one_thread.threads = 1;
    gn_tolerance tolerance = gn_default_tolerance();
    tolerance.level = LEVEL;
    tolerance.percent = 100 * ALLOWED;
    gn_context *context = gn_context_create(&one_thread, error);
    gn_scene *scene = context ? gn_scene_create(context, error) : NULL;
    gn_image expected = {0}, actual = {0};
    gn_comparison result;
    bool ok = scene && apply(scene, yard, error) && apply(scene, frames[index].settings, error) &&
              gn_scene_set(scene, "shadow.sampler", sampler == SAMPLER_IDEAL ? "ideal" : "hardware",
                           error) &&
              gn_render(context, scene, &options, &expected, error) &&
              backend_render(gl, &scene->context->renderer, &scene->scene,
                             &(BackendOptions){options}, &actual, error) &&
              gn_compare(&expected, &actual, &tolerance, 1, &result, NULL, error);
    if (ok)
        *judgement =
            (Judgement){result.passed, .worst = (double)result.past_level / (double)result.compared,
                        .tolerance = ALLOWED, .where = "the share of pixels that differ"};
    gn_image_free(&expected);
    gn_image_free(&actual);
    gn_scene_destroy(scene);
    gn_context_destroy(context);
    return ok;
}
