#pragma once

#include "scene/scene.h"

/* What one unit of bias.raster_constant adds to a depth; in floats, to a depth from 1 to 2. */
static inline double raster_bias_unit(DepthFormat format)
{
    return format == FORMAT_D16 ? 0x1p-15 : format == FORMAT_D32F ? 0x1p-22 : 0x1p-23;
}
