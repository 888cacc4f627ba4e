#include "shadow/fit.h"

static const Vec3 up = {0, 1, 0};

static Matrix given_box(const Light *light, const Stage *stage)
{
    const Frustum *box = &light->shadow.frustum;
    Vec3 centre = vec_sub(given(box->center.x) ? box->center : (Vec3){0, 0, 0}, stage->eye);
    return matrix_product(
        matrix_orthographic(box->width / 2, box->width / 2, -box->depth / 2, box->depth / 2),
        matrix_view(centre, light->direction, up));
}

/* A shadow can only lie where casters and receivers overlap, as the light sees them. */
static Matrix fitted_box(const Light *light, const Stage *stage, double reach)
{
    Matrix view = matrix_view((Vec3){0, 0, 0}, light->direction, up);
    Box casters = stage_bounds(stage, CASTERS, &view),
        receivers = stage_bounds(stage, RECEIVERS, &view);
    Box box = {vec_max(casters.low, receivers.low), vec_min(casters.high, receivers.high)};
    if (box.low.x > box.high.x || box.low.y > box.high.y)
        box = casters = receivers = stage_bounds(stage, ALL_INSTANCES, &view);
    box.low.z = casters.low.z;
    box.high.z = fmax(receivers.high.z, casters.low.z);

    /* The rim leaves room for the filter and for the bias. */
    Vec3 size = box_size(box);
    double side = fmax(fmax(size.x, size.y), 1e-12);
    double rim = side * fmin((2 * reach + 2) / light->shadow.size, 0.25);
    if (light->shadow.filter == FILTER_pcss)
        rim += fmin(tan_degrees(light->angle / 2) * size.z, side);
    double half_width = side / 2 + rim, half_depth = 0.51 * size.z + side / 16;
    return matrix_product(matrix_orthographic(half_width, half_width, -half_depth, half_depth),
                          matrix_product(matrix_translation(vec_scale(box_centre(box), -1)), view));
}

static Matrix spot_frustum(const Light *light, const Stage *stage)
{
    Vec3 position = vec_sub(light->position, stage->eye);
    Matrix view = matrix_view(position, light->direction, up);
    double half = tan_degrees(light->cone / 2), near = light->shadow.frustum.near,
           far = light->shadow.frustum.far;
    if (!given(far)) {
        far = fmax(1.05 * stage_bounds(stage, ALL_INSTANCES, &view).high.z, 1e-12);
        near = 0.9 * stage_clearance(stage, CASTERS, position) / vec_length((Vec3){half, half, 1});
        near = CLAMP(near, far * 1e-5, far / 2);
    }
    return matrix_product(matrix_perspective(half, half, near, far), view);
}

Matrix fit_light(const Light *light, const Stage *stage, double reach)
{
    if (light->type == LIGHT_SPOT)
        return spot_frustum(light, stage);
    return light->shadow.frustum.origin.file ? given_box(light, stage)
                                             : fitted_box(light, stage, reach);
}
