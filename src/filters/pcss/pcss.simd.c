/* Percentage-closer soft shadows: find the blockers' mean distance, and filter with a disk as wide
 * as the penumbra that they cast. Every radius follows from the light's size. */
#include "filters/pcss/penumbra.h"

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

typedef struct {
    Floats count, distances, reads;
} Blockers;

/* The reads of a search, which wait so that they can be made together. */
typedef struct {
    Uv offsets[MAX_TAPS];
    Floats asides[MAX_TAPS]; /* squared; infinite in the lanes that leave this one out */
    int count;
} Reads;

/* The search pattern on one disk, in the `active` lanes. */
INLINE void add_reads(const Lookup *at, Uv axis, Ints active, int count, Reads *reads,
                      Blockers *found)
{
    const Disk *disk = &OWN(Pcss, at->setup)->reads;
    Range range = blocker_range(at);
    int end = reads->count;
    found->reads += where(active, splat((float)count));
    if (!any(active & (squared(axis) * (disk->outermost * disk->outermost) >= range.low)))
        return;
    for (int k = 0; k < count; k++) {
        reads->offsets[end] = disk_offset(disk, k, axis);
        Floats aside = reads->asides[end] =
            choose(active, squared(reads->offsets[end]), splat(INFINITY));
        end += (at_most_bits(range.low, aside) & at_most_bits(aside, range.high)) != 0;
    }
    reads->count = end;
}

/* A search `in_cone` skips blockers that are too close to the receiver to hide any of the light at
 * their offset. */
INLINE void search(const Lookup *at, Reads *reads, bool in_cone, Blockers *found)
{
    const DepthModel model = at->setup->depths;
    float bias = OWN(Pcss, at->setup)->search_bias, away = away_sign(&at->texture);
    Floats receiver = forward_depth(&at->texture, at->ref), depths[MAX_TAPS];
    read_depths(at, reads->offsets, reads->count, depths);
    for (int k = 0; k < reads->count; k++) {
        Uv offset = reads->offsets[k];
        Floats stored = depths[k], depth = forward_depth(&at->texture, stored);
        Ints blocks = away * stored < away * reference_at(at, offset) - bias;
        if (in_cone) {
            Floats limit = cone(model, receiver, depth);
            blocks &= reads->asides[k] <= limit * limit;
        }
        observe_read(at, offset, stored, blocks);
        found->count += where(blocks, splat(1));
        found->distances += where(blocks, to_distance(model, depth));
    }
    reads->count = 0;
}

INLINE Blockers find_blockers(const Lookup *at, Uv axis)
{
    const Pcss *own = OWN(Pcss, at->setup);
    Ints active = splat_int(-1);
    Blockers found = {0};
    Reads reads;
    reads.count = 0;
    /* A blocker at the near plane, depth 0, would cast the widest penumbra. */
    Floats radius = spread(at->setup->depths, forward_depth(&at->texture, at->ref), splat(0));
    observe(at, Q_SEARCH_RADIUS, radius);
    if (own->search == SEARCH_CLASSIC) {
        add_reads(at, scaled(axis, radius), active, own->reads.count, &reads, &found);
        search(at, &reads, false, &found);
        return found;
    }
    /* One wide disk steps over small casters. The centre and ever smaller rings do not. */
    add_reads(at, scaled(axis, splat(0)), active, 1, &reads, &found);
    do {
        for (; any(active) && reads.count + own->reads.count <= MAX_TAPS;
             radius /= RING_RATIO, active = radius >= SMALLEST_RING)
            add_reads(at, scaled(axis, radius), active, own->reads.count, &reads, &found);
        search(at, &reads, true, &found);
    } while (any(active));
    return found;
}

INLINE void pcss(Lookup *at)
{
    const Disk *taps = &OWN(Pcss, at->setup)->taps;
    Uv axis = pattern_axis(at, taps);
    Blockers blockers = find_blockers(at, axis);
    Ints blocked = blockers.count > 0;
    Floats blocker = to_depth(at->setup->depths, blockers.distances / blockers.count);
    Floats radius =
        where(blocked, penumbra(at->setup, forward_depth(&at->texture, at->ref), blocker));
    if (any(blocked))
        add_disk(at, taps, scaled(axis, radius));
    set_result(at, choose(blocked, result_of(at), splat(1)));

    observe(at, Q_TAPS, blockers.reads + where(blocked, splat((float)taps->count)));
    observe(at, Q_BLOCKER_SHARE, blockers.count / blockers.reads);
    observe(at, Q_BLOCKER_DEPTH, forward_depth(&at->texture, blocker));
    observe(at, Q_PENUMBRA, radius);
}

/* How far PCSS can read. A block uses this to draw less of the map, and to skip its taps. */
static Reach bound_reach(const FilterSetup *setup, float deepest, float nearest)
{
    const float rounding = 0x1p-14f; /* of a mean of many depths */
    const Pcss *own = OWN(Pcss, setup);
    const SamplerState *sampler = &setup->filtering->sampler;
    float search = spread(setup->depths, splat(deepest), splat(0))[0];
    float radius = penumbra(setup, splat(deepest + rounding), splat(nearest))[0];
    /* A failed comparison proves a blocker only where the two tests are the same. */
    bool same_test = sampler->compare == COMPARE_LEQUAL && own->search_bias == 0 &&
                     sampler->depth_range == ZERO_TO_ONE;
    float first_read = own->search == SEARCH_CLASSIC ? search * own->reads.innermost : 0;
    float read = search * own->reads.outermost, blockers = read;
    if (own->search == SEARCH_ROBUST)
        blockers = fminf(cone(setup->depths, splat(deepest), splat(nearest))[0], read);
    return (Reach){radius * own->taps.outermost + 1 + JUST_OVER,
                   same_test ? first_read + 0.5f + JUST_OVER : INFINITY, read + 0.5f + JUST_OVER,
                   blockers + 0.5f + JUST_OVER};
}

DEFINE_RUN(pcss)
const FilterKernel simd(pcss) = {pcss_run, bound_reach};
