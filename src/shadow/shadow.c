#include "shadow/shadow.h"

#include "shadow/fit.h"
#include "shadow/raster_unit.h"

/* A texel `reach` away on the receiver's own plane is nearer the light by up to reach · slope.
 * The slope term cancels that along one axis, the normal offset covers the other axis and
 * curvature, and the constant covers the format's rounding. Across a cube's edge a surface has
 * another slope, so there the normal offset must do it all. */
static Bias automatic_bias(double reach, bool cube)
{
    return (Bias){.normal = cube ? 1.25 * reach + 0.25 : 0.75 * reach,
                  .raster_slope = reach,
                  .raster_constant = 2};
}

static RasterBias raster_bias(const Bias *bias, DepthFormat format)
{
    return (RasterBias){(float)bias->raster_slope,
                        (float)(bias->raster_constant * raster_bias_unit(format)),
                        format == FORMAT_D32F};
}

/* The stored depth at an infinite distance; 0 for an orthographic map. */
static double depth_at_infinity(const Matrix *to_clip)
{
    Vec3 axis = matrix_row(to_clip, 3);
    return vec_length(axis) > 0 ? vec_dot(matrix_row(to_clip, 2), axis) / vec_dot(axis, axis) : 0;
}

static Projection lookup_projection(const Matrix *to_clip, const Bias *bias, int width, int height)
{
    double offset = depth_at_infinity(to_clip);
    Matrix halving = {{{0.5, 0, 0, 0.5}, {0, 0.5, 0, 0.5}, {0, 0, 1, -offset}, {0, 0, 0, 1}}};
    Matrix to_lookup = matrix_product(halving, *to_clip);
    Matrix to_texels = matrix_product(matrix_scaling((Vec3){width, height, 1}), to_lookup);
    Vec3 across = vec_unit(matrix_row(to_clip, 0));
    double flatness =
        width * vec_length(matrix_row(to_clip, 0)) / (height * vec_length(matrix_row(to_clip, 1)));
    return (Projection){.squash = flatness < 0.999 ? (float)(1 - flatness * flatness) : 0,
                        .across = {(float)across.x, (float)across.y, (float)across.z},
                        .matrix = matrix_rounded(to_lookup),
                        .depth_offset = (float)offset,
                        .perspective = vec_length(matrix_row(to_clip, 3)) > 0,
                        .normal_offset = (float)(bias->normal * texel_size(to_clip, width)),
                        .constant_bias = (float)bias->constant,
                        .slope_bias = (float)bias->slope,
                        .most_slope_bias = bias->max > 0 ? (float)bias->max : 1,
                        .planes = matrix_rounded(matrix_transpose(matrix_inverse(to_texels)))};
}

/* A sun's penumbra is tan(angle / 2) · (r - b) wide. A lamp's is radius · (1/b - 1/r) at unit
 * distance, and its stored depth is linear in 1/d. Either way it follows the stored depths. */
static DepthModel depth_model(const Matrix *to_clip, double light_size, int size)
{
    double limit = depth_at_infinity(to_clip), texels_per_unit = 1 / texel_size(to_clip, size);
    double depth_per_unit = limit != 0 ? limit * to_clip->m[3][3] - to_clip->m[2][3]
                                       : vec_length(matrix_row(to_clip, 2));
    return (DepthModel){(float)(light_size * texels_per_unit / depth_per_unit),
                        limit != 0 ? (float)fmax(limit - 1, 1e-9) : 0};
}

static double light_size(const Light *light, const Stage *stage)
{
    if (light->type == LIGHT_DIRECTIONAL)
        return tan_degrees(light->angle / 2);
    return given(light->radius) ? light->radius : farthest_from(stage, light->position) / 100;
}

DepthModel depth_model_of_settings(const Light *light, int size)
{
    const Stage empty = {0};
    Light placed = *light;
    placed.position = (Vec3){0, 0, 0};
    const Frustum *frustum = &light->shadow.frustum;
    if (light->type == LIGHT_DIRECTIONAL ? !given(frustum->width + frustum->depth)
                                         : !(frustum->near < frustum->far))
        return (DepthModel){(float)(tan_degrees(light->angle / 2) * size), 0};
    MapPlan plans[MAX_CASCADES];
    placed.shadow.matrices.origin.file = NULL;
    plan_maps(&placed, &empty, 0, plans);
    return depth_model(&plans->to_clip, light_size(&placed, &empty), size);
}

/* Moments blur a caster's depth with what lies behind it, so that must be the receiver. */
static Role roles_drawn(const Shadow *shadow, const Stage *stage)
{
    const Instance *last = &stage->instances[stage->instance_count - 1];
    bool from_above =
        shadow->emitter.place[1] > (shadow->emitter.is_sun ? 0 : last->to_stage.m[1][3]);
    return shadow->maps->filter.filter->prefilter && from_above ? CASTERS_AND_GROUND : CASTERS;
}

/* In a cascade whose texels are larger, a kernel of fewer of them is as wide in the world. */
static void ready_filter(ShadowMap *map, const Light *light, double narrowing,
                         const ShadowContext *context, FindFilter *find_filter)
{
    ShadowSettings *settings = &map->settings;
    *settings = light->shadow;
    settings->radius *= narrowing;
    settings->spacing *= narrowing;
    settings->min_radius *= narrowing;
    settings->max_radius *= narrowing;
    settings->blur = (int)round(fmax((settings->blur + 0.5) * narrowing - 0.5, 0));
    map->filter = (FilterSetup){find_filter(settings), settings, .narrowing = (float)narrowing,
                                .shortcuts = context->shortcuts, .probe = context->probe};
    if (map->filter.filter->prepare)
        map->filter.filter->prepare(&map->filter);
}

static void aim_map(const Shadow *shadow, ShadowMap *map, Matrix to_clip, const Stage *stage)
{
    const ShadowSettings *settings = &map->settings;
    FilterSetup *setup = &map->filter;
    int width = settings->map ? settings->captured.width : settings->size;
    int height = settings->map && !shadow->is_cube ? settings->captured.height : width;
    Bias bias =
        shadow->automatic_bias ? automatic_bias(setup->reach, shadow->is_cube) : settings->bias;
    /* A captured map has whatever slope bias its engine gave it. */
    if (shadow->automatic_bias && settings->map)
        bias.normal = 1.5 * setup->reach + 0.5;
    /* A shader is always given the slopes, and does with them what it will. */
    setup->tilt = bias.receiver_plane || settings->filter == FILTER_shader ? TILT
                  : shadow->automatic_bias && setup->filter->bound_reach   ? TILT_TOWARD_LIGHT
                                                                           : NO_TILT;
    map->bias = bias;
    setup->depths = depth_model(&to_clip, shadow->emitter.size, width);

    /* The rasterizer's test is always `less`, so it draws a reversed depth negated. */
    bool reversed = settings->reversed_z;
    const float *place = shadow->emitter.place;
    double texel = texel_size(&to_clip, width);
    to_clip = reversed ? reverse_depth(to_clip) : to_clip;
    map->view = (RasterView){
        .to_clip = matrix_product(matrix_scaling((Vec3){1, 1, reversed ? -1 : 1}), to_clip),
        .width = width,
        .height = height,
        .nearest = reversed ? -1 : 0,
        .farthest = reversed ? 0 : 1,
        .role = roles_drawn(shadow, stage),
        .faces = settings->faces,
        .bias = raster_bias(&bias, settings->format),
        .shift = {(float)(bias.caster_depth * texel),
                  (float)(bias.caster_normal * texel),
                  {place[0], place[1], place[2], !shadow->emitter.is_sun}},
        .shortcuts = setup->shortcuts};
    map->projection = lookup_projection(&to_clip, &bias, width, height);
}

static Blend blend_before(double end, double share)
{
    return (Blend){(float)(end * (1 - share)), (float)end};
}

bool shadow_aim(Shadow *shadow, const Light *light, const ShadowContext *context,
                FindFilter *find_filter)
{
    const ShadowSettings *settings = &light->shadow;
    const Stage *stage = context->stage;
    bool is_sun = light->type == LIGHT_DIRECTIONAL;
    Vec3 place = is_sun ? vec_scale(vec_unit(light->direction), -1)
                        : vec_sub(light->position, stage->eye),
         axis = matrix_row(&stage->view, 2);
    *shadow = (Shadow){
        .automatic_bias = !settings->bias.origin.file,
        .is_cube = light->type == LIGHT_POINT,
        .camera_axis = {(float)axis.x, (float)axis.y, (float)axis.z},
        .fade = blend_before(given(settings->distance) ? settings->distance : INFINITY, 0.1),
        .emitter = {is_sun,
                    {(float)place.x, (float)place.y, (float)place.z},
                    (float)light_size(light, stage)}};
    ShadowMap first;
    MapPlan plans[MAX_CASCADES];
    ready_filter(&first, light, 1, context, find_filter);
    shadow->map_count = plan_maps(light, stage, first.filter.reach, plans);
    shadow->maps = TAKE_ZEROED(context->arena, ShadowMap, shadow->map_count);
    for (int i = 0; shadow->maps && i < shadow->map_count; i++) {
        ShadowMap *map = &shadow->maps[i];
        ready_filter(map, light,
                     fmin(texel_size(&plans[0].to_clip, 1) / texel_size(&plans[i].to_clip, 1), 1),
                     context, find_filter);
        aim_map(shadow, map, plans[i].to_clip, stage);
        map->blend = blend_before(i + 1 < shadow->map_count ? plans[i].end : INFINITY,
                                  settings->cascade_blend);
    }
    return shadow->maps;
}
