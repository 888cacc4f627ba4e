/* Percentage-closer soft shadows: find the blockers' mean distance, and filter with a disk as wide
 * as the penumbra that they cast. Every radius follows from the light's size. */
#include "base/image.h"
#include "shadow/filters/disk.h"

/* Each ring of the robust search is this many times smaller than the one before. */
#define RING_RATIO 3.0f
#define SMALLEST_RING 1.5f

/* A linear function of the distance from the light, and back. Blockers are averaged as these. */
INLINE Floats to_distance(DepthModel model, Floats depth)
{
    return model.beyond_one > 0 ? 1 / (model.beyond_one + (1 - depth)) : depth;
}

INLINE Floats to_depth(DepthModel model, Floats distance)
{
    return model.beyond_one > 0 ? 1 - (1 / distance - model.beyond_one) : distance;
}

/* By similar triangles: the radius, in texels, of the penumbra of a blocker on a receiver. */
INLINE Floats spread(DepthModel model, Floats receiver, Floats blocker)
{
    return clamp(model.spread * (receiver - blocker), 0, MAX_IMAGE_SIZE);
}

/* How far aside a blocker can lie and still hide some of the light, with room to spare. */
INLINE Floats cone(DepthModel model, Floats receiver, Floats blocker)
{
    return 2 * spread(model, receiver, blocker) + 1;
}

typedef struct {
    Floats count, distances, reads;
} Blockers;

/* Reads the search pattern on one disk, in the `active` lanes. A `picky` search passes over
 * blockers that are too close to the receiver to hide any of the light from that far aside. */
INLINE void search(const Lookup *at, Uv axis, Floats radius, Ints active, bool picky, int taps,
                   Blockers *found)
{
    const DepthModel model = at->setup->depths;
    float bias = (float)at->setup->settings->search_bias, away = away_sign(&at->texture);
    Floats receiver = forward_depth(&at->texture, at->ref);
    float farthest = picky && at->setup->shortcuts ? at->batch->lookups->reach.blockers : INFINITY;
    axis = scaled(axis, radius);
    for (int k = 0; k < taps; k++) {
        Uv offset = disk_offset(&at->setup->search, k, axis);
        Floats aside = offset.u * offset.u + offset.v * offset.v;
        if (picky && !any(active & (aside <= farthest * farthest)))
            continue;
        Floats depth = read_depth(at, offset);
        Ints blocks = active & (away * depth < away * reference_at(at, offset) - bias);
        depth = forward_depth(&at->texture, depth);
        if (picky) {
            Floats limit = cone(model, receiver, depth);
            blocks &= aside <= limit * limit;
        }
        Recording *notes = recording_of(at);
        if (notes) {
            notes->reads[notes->read_count++] = (RecordedRead){
                {offset.u[0], offset.v[0]}, forward_depth(&at->texture, depth)[0], blocks[0]};
            notes->search_radius = MAX(radius[0], notes->search_radius);
        }
        found->count += where(blocks, splat(1));
        found->distances += where(blocks, to_distance(model, depth));
    }
    found->reads += where(active, splat((float)taps));
}

INLINE Blockers find_blockers(const Lookup *at, Uv axis)
{
    const Ints everywhere = splat_int(-1);
    int taps = at->setup->search.count;
    Blockers found = {0};
    /* A blocker at the near plane, depth 0, would cast the widest penumbra. */
    Floats radius = spread(at->setup->depths, forward_depth(&at->texture, at->ref), splat(0));
    if (at->setup->settings->search == SEARCH_CLASSIC) {
        search(at, axis, radius, everywhere, false, taps, &found);
        return found;
    }
    /* One wide disk steps over small casters. The centre and ever smaller rings do not. */
    search(at, axis, splat(0), everywhere, false, 1, &found);
    for (Ints active = everywhere; any(active);
         radius /= RING_RATIO, active = radius >= SMALLEST_RING)
        search(at, axis, radius, active, true, taps, &found);
    return found;
}

INLINE Floats limited(const FilterSetup *setup, Floats radius)
{
    const ShadowSettings *settings = setup->settings;
    return clamp(radius, (float)settings->min_radius,
                 given(settings->max_radius) ? (float)settings->max_radius : MAX_IMAGE_SIZE);
}

INLINE void pcss(Lookup *at)
{
    const DepthModel model = at->setup->depths;
    Uv axis = pattern_axis(at);
    Blockers blockers = find_blockers(at, axis);
    Ints blocked = blockers.count > 0;
    Floats blocker = to_depth(model, blockers.distances / blockers.count);
    Floats radius = where(
        blocked, limited(at->setup, spread(model, forward_depth(&at->texture, at->ref), blocker)));
    if (any(blocked))
        add_disk(at, scaled(axis, radius));
    set_result(at, choose(blocked, result_of(at), splat(1)));

    if (at->route == ROUTE_ANYWHERE)
        at->batch->probes[PROBE_TAPS] =
            blockers.reads + where(blocked, splat((float)at->setup->taps.count));
    if (recording_of(at)) {
        recording_of(at)->blocker_depth = forward_depth(&at->texture, blocker)[0];
        recording_of(at)->radius = radius[0];
    }
    add_to_probe(at, PROBE_PENUMBRA, radius);
    add_to_probe(at, PROBE_BLOCKERS, blockers.count / blockers.reads);
}

static void prepare(FilterSetup *setup)
{
    const ShadowSettings *settings = setup->settings;
    disk_fill(&setup->taps, &settings->points, settings->pattern, settings->taps);
    disk_fill(&setup->search, &settings->points, settings->pattern, settings->search_taps);
    setup->reach = 1;
}

static Reach bound_reach(const FilterSetup *setup, float deepest, float nearest)
{
    const float rounding = 0x1p-14f; /* of a mean of many depths */
    const ShadowSettings *settings = setup->settings;
    float search = spread(setup->depths, splat(deepest), splat(0))[0];
    float radius =
        limited(setup, spread(setup->depths, splat(deepest + rounding), splat(nearest)))[0];
    /* A failed comparison proves a blocker only where the two tests are the same. */
    bool same_test = settings->compare == COMPARE_LEQUAL && settings->search_bias == 0 &&
                     settings->depth_range == ZERO_TO_ONE;
    float first_read = settings->search == SEARCH_CLASSIC ? search * setup->search.innermost : 0;
    float read = search * setup->search.outermost, blockers = read;
    if (settings->search == SEARCH_ROBUST)
        blockers = fminf(cone(setup->depths, splat(deepest), splat(nearest))[0], read);
    return (Reach){radius * setup->taps.outermost + 1 + JUST_OVER,
                   same_test ? first_read + 0.5f + JUST_OVER : INFINITY, read + 0.5f + JUST_OVER,
                   blockers + 0.5f + JUST_OVER};
}

DEFINE_RUN(pcss)
const Filter simd(pcss_filter) = {prepare, pcss_run, .bound_reach = bound_reach};
