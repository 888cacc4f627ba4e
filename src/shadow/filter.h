/* What a filter is, and how a batch of lookups is run through one. */
#pragma once

#include "sampler/texture.h"

typedef struct Filter Filter;
typedef struct Batch Batch;

/* A filter made ready for one map. */
typedef struct {
    const Filter *filter;
    const ShadowSettings *settings;
    /* In texels along u or v: how far from the lookup the centre of a texel that counts can lie. */
    float reach;
    bool shortcuts;
} FilterSetup;

struct Filter {
    /* Sets the reach, and whatever else `run` needs. */
    void (*prepare)(FilterSetup *setup);
    /* Defined by DEFINE_RUN in taps.h. */
    void (*run)(const Batch *batch);
};
