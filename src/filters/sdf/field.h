/* The distance to the nearest caster, on a grid. It is unsigned, so meshes need not be closed. */
#pragma once

#include "core/shadow/shadow.h"

typedef struct DistanceField {
    float origin[3], cell; /* the first node on the stage, and the nodes' spacing */
    int size[3], pitch;    /* a row along x has room for `pitch` nodes */
    float *distances;      /* in cells; x runs fastest. NULL if nothing casts. */
} DistanceField;

/* The grid has about resolution³ nodes, and room for the light's penumbra. NULL if there is no
 * memory. */
DistanceField *field_bake(const ShadowContext *context, const Emitter *emitter, int resolution);

static inline const DistanceField *field_of(const Shadow *shadow)
{
    return *OWN(DistanceField *, &shadow->maps->filter);
}
