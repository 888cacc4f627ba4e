#include "scene/scene.h"

size_t shadow_bytes(const Light *light)
{
    const ShadowSettings *shadow = &light->shadow;
    FilterId filter = shadow->filter;
    size_t side = (size_t)(filter == FILTER_sdf ? shadow->field_size : shadow->size);
    if (filter == FILTER_sdf || filter == FILTER_reference)
        return filter == FILTER_sdf ? side * side * side * sizeof(float) : 0;
    size_t moments = filter == FILTER_vsm                            ? 2
                     : filter == FILTER_evsm || filter == FILTER_msm ? 4
                                                                     : 0;
    return side * side *
           ((shadow->format == FORMAT_D16 ? 2 : 4) +
            moments * (shadow->moment_bits == MOMENTS_16 ? 2 : 4));
}
