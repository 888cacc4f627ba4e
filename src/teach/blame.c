#include "teach/blame.h"

#include "teach/ledger.h"

#define AGREEMENT 0.05

static Cause cause_without_a_lookup(const Story *story, const SampleStory *sample, double error)
{
    if (has_contact_hit(story, sample) && error < 0)
        return (Cause){"contact shadow", "The march through the camera's depth hit a surface that "
                                         "hides less of the light than that."};
    if (sample->faded > 0 && error > 0)
        return (Cause){"distance", "Shadows fade out this far from the camera."};
    if (story->light->shadow.filter == FILTER_sdf)
        return (Cause){"resolution", "The distance field is too coarse here, and it knows only the "
                                     "outer half of a penumbra."};
    if (!sample->layer_count || !sample->layers->lookup->inside)
        return (Cause){"outside the map",
                       "The map does not cover this point, so it counts as lit."};
    return (Cause){0};
}

/* Three steps lead from the truth to the pixel: the map with a perfect bias, the normal offset, and
 * the comparisons. The one that goes farthest the wrong way is the cause. */
Cause blame_pixel(const Story *story)
{
    if (!story->has_truth || fabsf(story->visibility - story->truth) <= AGREEMENT)
        return (Cause){0};
    double sign = story->visibility > story->truth ? 1 : -1;
    const SampleStory *worst = story->samples;
    for (const SampleStory *sample = story->samples; sample < story->samples + story->sample_count;
         sample++)
        if (sign * (sample->visibility - sample->truth) > sign * (worst->visibility - worst->truth))
            worst = sample;
    Cause other = cause_without_a_lookup(story, worst, sign);
    if (other.name)
        return other;
    double unbiased = visibility_after(story, worst, UNBIASED),
           aside = visibility_after(story, worst, MOVED_ASIDE);
    double by_map = sign * (unbiased - worst->truth), by_offset = sign * (aside - unbiased),
           by_depths = sign * (worst->visibility - aside);
    if (by_offset > fmax(by_map, by_depths))
        return (Cause){"peter-panning",
                       "The normal offset moves the lookup aside, and with it the shadow's edge."};
    if (by_map >= by_depths && unbiased > 0.999 &&
        worst->layers->depth_grain > 4 * worst->layers->texel)
        return (Cause){"depth precision",
                       "The map's depths are too coarse here to tell the caster from this point. A "
                       "farther near plane or reversed Z helps."};
    if (by_map >= by_depths)
        return (Cause){"resolution",
                       "The map's texels and the filter's width put the shadow's edge elsewhere, "
                       "or make it wider or sharper than the light's size does."};
    if (sign < 0)
        return (Cause){"acne", "The surface shadows itself: texels that fail hold its own depth, "
                               "and the bias does not cover the difference."};
    if (is_moment_filter(story->light->shadow.filter))
        return (Cause){"light bleeding", "The texels lie in front of this point, but their moments "
                                         "only bound that share, and here the bound is loose."};
    return (Cause){
        "peter-panning",
        "A caster lies in front of this point, but the bias carries the lookup past it."};
}
