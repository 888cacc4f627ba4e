/* What a light's map covers. */
#pragma once

#include "scene/stage.h"

/* From the stage to the light's clip space, with depth from 0 to 1. `reach` is the filter's. */
Matrix fit_light(const Light *light, const Stage *stage, double reach);
