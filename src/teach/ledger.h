/* A pixel's visibility as a sum. */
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

/* The steps from a map with a perfect bias to the real result. */
typedef enum { UNBIASED, MOVED_ASIDE, BIASED } BiasStep;

/* The sample's visibility, from its maps' results at that step. */
double visibility_after(const Story *story, const SampleStory *sample, BiasStep step);
bool has_contact_hit(const Story *story, const SampleStory *sample);

static inline bool is_moment_filter(FilterId filter)
{
    return filter == FILTER_vsm || filter == FILTER_evsm || filter == FILTER_msm;
}
