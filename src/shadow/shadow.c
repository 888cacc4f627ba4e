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

static Projection lookup_projection(const Matrix *to_clip, const Bias *bias, int size)
{
    Vec3 axis = matrix_row(to_clip, 3);
    bool perspective = vec_length(axis) > 0;
    double offset = perspective ? vec_dot(matrix_row(to_clip, 2), axis) / vec_dot(axis, axis) : 0;
    Matrix to_lookup = {{{0.5, 0, 0, 0.5}, {0, 0.5, 0, 0.5}, {0, 0, 1, -offset}, {0, 0, 0, 1}}};
    double texel = 2 / (size * vec_length(matrix_row(to_clip, 0)));
    return (Projection){matrix_rounded(matrix_product(to_lookup, *to_clip)), (float)offset,
                        perspective, (float)(bias->normal * texel), (float)bias->constant};
}

void shadow_aim(Shadow *shadow, const Light *light, const Stage *stage)
{
    const ShadowSettings *settings = &light->shadow;
    shadow->automatic_bias = !settings->bias.origin.file;
    Bias bias = shadow->automatic_bias ? automatic_bias(shadow->filter.reach) : settings->bias;
    ShadowMap *map = &shadow->map;
    map->view = (RasterView){.to_clip = fit_light(light, stage, shadow->filter.reach),
                             .width = settings->size,
                             .height = settings->size,
                             .nearest = 0,
                             .farthest = 1,
                             .role = CASTERS,
                             .bias = raster_bias(&bias, settings->format),
                             .shortcuts = shadow->filter.shortcuts};
    map->projection = lookup_projection(&map->view.to_clip, &bias, settings->size);
}
