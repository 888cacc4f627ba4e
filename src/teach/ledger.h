/* A pixel's visibility as a sum, and what is to blame where that is not the truth. */
#pragma once

#include "render/story.h"

/* The weights of a pixel's entries sum to 1, and its visibility is the sum of weight · value. What
 * is not a tap of the map, such as a fade or the background, is an entry too. */
typedef struct {
    const char *kind;
    int sample, layer;      /* the layer is ABSENT for what reads no map */
    const RecordedTap *tap; /* or NULL */
    double u, v, ref, weight, value;
} Entry;

typedef struct {
    Entry *entries;
    int count;
} Ledger;

/* False if there is no memory. */
bool draw_up_ledger(Arena *arena, const Story *story, Ledger *ledger);

/* The sample that is worth telling in full: one that reads a map, with a result near the pixel's.
 */
int telling_sample(const Story *story);

bool has_contact_hit(const Story *story, const SampleStory *sample);

/* The name is NULL where the pixel is within 0.05 of the truth, or has none. */
typedef struct {
    const char *name, *words;
} Cause;

Cause blame_pixel(const Story *story);

static inline bool is_moment_filter(FilterId filter)
{
    return filter == FILTER_vsm || filter == FILTER_evsm || filter == FILTER_msm;
}
