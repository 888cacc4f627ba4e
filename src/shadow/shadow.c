#include "shadow/shadow.h"

#include "shadow/fit.h"

/* A texel `reach` away on the receiver's own plane is nearer the light by up to reach · slope.
 * The slope term cancels that along one axis, the normal offset covers the other axis and
 * curvature, and the constant covers the format's rounding. */
static Bias automatic_bias(double reach)
{
    return (Bias){.normal = 0.75 * reach, .raster_slope = reach, .raster_constant = 2};
}

static RasterBias raster_bias(const Bias *bias, DepthFormat format)
{
    static const double units[] = {
        [FORMAT_D16] = 0x1p-15, [FORMAT_D24] = 0x1p-23, [FORMAT_D32F] = 0x1p-22};
    return (RasterBias){(float)bias->raster_slope, (float)(bias->raster_constant * units[format]),
                        format == FORMAT_D32F};
}

/* The stored depth at an infinite distance; 0 for an orthographic map. */
static double depth_at_infinity(const Matrix *to_clip)
{
    Vec3 axis = matrix_row(to_clip, 3);
    return vec_length(axis) > 0 ? vec_dot(matrix_row(to_clip, 2), axis) / vec_dot(axis, axis) : 0;
}

static Projection lookup_projection(const Matrix *to_clip, const Bias *bias, int size)
{
    double offset = depth_at_infinity(to_clip),
           texel = 2 / (size * vec_length(matrix_row(to_clip, 0)));
    Matrix halving = {{{0.5, 0, 0, 0.5}, {0, 0.5, 0, 0.5}, {0, 0, 1, -offset}, {0, 0, 0, 1}}};
    Matrix to_lookup = matrix_product(halving, *to_clip);
    Matrix back = matrix_inverse(matrix_product(matrix_scaling((Vec3){size, size, 1}), to_lookup)),
           planes;
    for (int i = 0; i < 16; i++)
        planes.m[i / 4][i % 4] = back.m[i % 4][i / 4];
    return (Projection){matrix_rounded(to_lookup),
                        (float)offset,
                        vec_length(matrix_row(to_clip, 3)) > 0,
                        (float)(bias->normal * texel),
                        (float)bias->constant,
                        matrix_rounded(planes)};
}

/* A sun's penumbra is tan(angle / 2) · (r - b) wide. A lamp's is radius · (1/b - 1/r) at unit
 * distance, and its stored depth is linear in 1/d. Either way it follows the stored depths. */
static DepthModel depth_model(const Matrix *to_clip, double light_size, int size)
{
    double limit = depth_at_infinity(to_clip),
           texels_per_unit = size * vec_length(matrix_row(to_clip, 0)) / 2;
    double depth_per_unit =
        limit ? limit * to_clip->m[3][3] - to_clip->m[2][3] : vec_length(matrix_row(to_clip, 2));
    return (DepthModel){(float)(light_size * texels_per_unit / depth_per_unit),
                        limit ? (float)(limit - 1) : 0};
}

static double light_size(const Light *light, const Stage *stage)
{
    if (light->type == LIGHT_DIRECTIONAL)
        return tan_degrees(light->angle / 2);
    double farthest = 0;
    for (int corner = 0; corner < 8; corner++)
        farthest = fmax(farthest, vec_length(vec_sub(box_corner(stage->bounds, corner),
                                                     vec_sub(light->position, stage->eye))));
    return given(light->radius) ? light->radius : farthest / 100;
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
    Matrix to_clip = fit_light(&placed, &empty, 0);
    return depth_model(&to_clip, light_size(&placed, &empty), size);
}

/* Moments blur a caster's depth with what lies behind it, so that must be the receiver. */
static Role roles_drawn(const Shadow *shadow, const Stage *stage)
{
    const Instance *last = &stage->instances[stage->instance_count - 1];
    bool from_above =
        shadow->emitter.place[1] > (shadow->emitter.is_sun ? 0 : last->to_stage.m[1][3]);
    return shadow->map.filter.filter->prefilter && from_above ? CASTERS_AND_GROUND : CASTERS;
}

void shadow_aim(Shadow *shadow, const Light *light, const Stage *stage)
{
    const ShadowSettings *settings = &light->shadow;
    ShadowMap *map = &shadow->map;
    FilterSetup *setup = &map->filter;
    bool is_sun = light->type == LIGHT_DIRECTIONAL,
         automatic = shadow->automatic_bias = !settings->bias.origin.file;
    Vec3 place =
        is_sun ? vec_scale(vec_unit(light->direction), -1) : vec_sub(light->position, stage->eye);
    shadow->emitter = (Emitter){
        is_sun, {(float)place.x, (float)place.y, (float)place.z}, (float)light_size(light, stage)};

    Bias bias = automatic ? automatic_bias(setup->reach) : settings->bias;
    setup->tilt = bias.receiver_plane                       ? TILT
                  : automatic && setup->filter->bound_reach ? TILT_TOWARD_LIGHT
                                                            : NO_TILT;
    map->view = (RasterView){.to_clip = fit_light(light, stage, setup->reach),
                             .width = settings->size,
                             .height = settings->size,
                             .nearest = 0,
                             .farthest = 1,
                             .role = roles_drawn(shadow, stage),
                             .bias = raster_bias(&bias, settings->format),
                             .shortcuts = setup->shortcuts};
    map->projection = lookup_projection(&map->view.to_clip, &bias, settings->size);
    setup->depths = depth_model(&map->view.to_clip, shadow->emitter.size, settings->size);
}
