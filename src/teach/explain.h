/* A pixel's story in three forms. */
#pragma once

#include "base/writer.h"
#include "teach/blame.h"
#include "teach/ledger.h"

void tell_in_words(Writer *out, const Story *story, const Ledger *ledger);
void tell_in_json(Writer *out, const Story *story, const Ledger *ledger);

/* The taps on the texel grid. */
void tell_in_svg(Writer *out, const Story *story, const Ledger *ledger);

/* A lookup's place in texels. */
static inline double texel_x(const LayerStory *layer, const Recording *lookup)
{
    return (double)lookup->u * layer->width;
}

static inline double texel_y(const LayerStory *layer, const Recording *lookup)
{
    return (double)lookup->v * layer->height;
}

static inline int grey_of(const Story *story)
{
    return (int)(CLAMP(story->visibility, 0, 1) * 255 + 0.5f);
}
