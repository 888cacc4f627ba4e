#include "shaders/sources.h"

#include "shadow/kernels.h"

static const char glsl[] = {
#include "shaders/dialects/glsl.glsl.bytes"
    0};
static const char essl[] = {
#include "shaders/dialects/essl.glsl.bytes"
    0};
static const char vulkan[] = {
#include "shaders/dialects/vulkan.glsl.bytes"
    0};
static const char hlsl[] = {
#include "shaders/dialects/hlsl.hlsl.bytes"
    0};
static const char unity[] = {
#include "shaders/dialects/unity.hlsl.bytes"
    0};
static const char taps[] = {
#include "shaders/taps.glsl.bytes"
    0};
static const char cube[] = {
#include "shaders/cube.glsl.bytes"
    0};
static const char packing[] = {
#include "shaders/packing.glsl.bytes"
    0};
static const char bias[] = {
#include "shaders/bias.glsl.bytes"
    0};
static const char cascades[] = {
#include "shaders/cascades.glsl.bytes"
    0};
static const char contact[] = {
#include "shaders/contact.glsl.bytes"
    0};
static const char basic[] = {
#include "shaders/filters/basic.glsl.bytes"
    0};
static const char box[] = {
#include "shaders/filters/box.glsl.bytes"
    0};
static const char separable[] = {
#include "shaders/filters/separable.glsl.bytes"
    0};
static const char tent[] = {
#include "shaders/filters/tent.glsl.bytes"
    0};
static const char gauss[] = {
#include "shaders/filters/gauss.glsl.bytes"
    0};
static const char disk[] = {
#include "shaders/filters/disk.glsl.bytes"
    0};
static const char pcss[] = {
#include "shaders/filters/pcss.glsl.bytes"
    0};
static const char moments[] = {
#include "shaders/filters/moments.glsl.bytes"
    0};
const char unity_stand_ins[] = {
#include "shaders/unity_stand_ins.hlsl.bytes"
    0};

Recipe recipe_of(const ShadowSettings *settings)
{
    static const Recipe recipes[FILTER_COUNT] = {[FILTER_box3] = {BOX, 3},
                                                 [FILTER_box5] = {BOX, 5},
                                                 [FILTER_box7] = {BOX, 7},
                                                 [FILTER_tent3] = {TENT, 3},
                                                 [FILTER_tent5] = {TENT, 5},
                                                 [FILTER_tent7] = {TENT, 7},
                                                 [FILTER_gauss3] = {GAUSS, 3, gauss3_kernel},
                                                 [FILTER_gauss5] = {GAUSS, 5, gauss5_kernel},
                                                 [FILTER_gauss7] = {GAUSS, 7, gauss7_kernel},
                                                 [FILTER_disk] = {DISK},
                                                 [FILTER_poisson] = {DISK},
                                                 [FILTER_pcss] = {PCSS},
                                                 [FILTER_vsm] = {MOMENTS},
                                                 [FILTER_evsm] = {MOMENTS},
                                                 [FILTER_msm] = {MOMENTS}};
    if (settings->filter > FILTER_msm)
        return (Recipe){NO_SHADER};
    Recipe recipe = recipes[settings->filter];
    return (recipe.family == TENT || recipe.family == GAUSS) && settings->weights.count
               ? (Recipe){GAUSS, settings->weights.count, settings->weights.values}
               : recipe;
}

const char *list_sources(const Variant *variant, const char *sources[MAX_SOURCES])
{
    static const char *const preludes[DIALECT_COUNT][2] = {
        {NULL}, {essl}, {vulkan}, {hlsl}, {unity, hlsl}};
    static const char *const families[NO_SHADER + 1][2] = {[BASIC] = {basic},
                                                           [BOX] = {box, separable},
                                                           [TENT] = {tent, separable},
                                                           [GAUSS] = {gauss, separable},
                                                           [DISK] = {disk},
                                                           [PCSS] = {pcss, disk},
                                                           [MOMENTS] = {moments}};
    static const char *const parts[PART_COUNT] = {NULL, bias, cascades, contact, packing};
    const char *const *prelude = preludes[variant->dialect], *part = parts[variant->part];
    const char *const *family = families[part ? NO_SHADER : recipe_of(variant->settings).family];
    const char *const all[] = {prelude[0], prelude[1], glsl,
                               part,       family[0],  family[1],
                               taps,       cube,       part == packing ? NULL : packing};
    for (int i = 0; i < COUNT(all); i++)
        if (all[i])
            *sources++ = all[i];
    *sources = NULL;
    return part;
}
