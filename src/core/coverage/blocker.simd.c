/* Rasterizes a triangle onto a light's samples. Each edge spans a plane with the receiver. That
 * plane meets the light's disk in a line, and the triangle covers the samples inside all three
 * lines. */
#include "core/coverage/blocker.h"

#include "core/material/alpha.h"
#include "core/material/planes.h"

/* A sample (x, y) is inside if a · x + b · y >= least. */
typedef struct {
    Floats a, b, least;
} Line;

/* Three edges, and where a triangle reaches past the light, the line along which it does. */
typedef struct {
    Line lines[4];
    bool reaches_past;
    unsigned crosses[4]; /* the lanes in which each may part the samples */
    unsigned lanes;      /* and those in which the triangle may cover some */
} Silhouette;

INLINE Vec3s in_cone_axes(const CoverageJob *job, const Cones *cones, Vec3s v)
{
    return job->is_parallel
               ? v
               : (Vec3s){dot3(cones->axes[0], v), dot3(cones->axes[1], v), dot3(cones->axes[2], v)};
}

/* The half space normal · ray >= 0, with the normal turned by the sign of `side`. */
INLINE void set_line(Silhouette *shape, int index, const Cones *cones, Vec3s normal, Floats side)
{
    Floats spread = times_sign(cones->spread, side);
    Floats a = normal.x * spread, b = normal.y * spread, least = times_sign(-normal.z, side);
    /* It misses the unit disk if its distance from the centre is at least 1. */
    unsigned misses = at_most_bits(a * a + b * b, least * least);
    shape->lanes &= ~misses | at_most_bits(least, splat(0));
    shape->crosses[index] = ~misses;
    shape->lines[index].a = a, shape->lines[index].b = b, shape->lines[index].least = least;
}

INLINE void project(const CoverageJob *job, const Blocker *blocker, const Cones *cones,
                    Silhouette *shape)
{
    Vec3s to_first = sub3(splat3(blocker->corners[0]), cones->apex);
    Floats volume = dot3(splat3(blocker->normal), to_first);
    shape->reaches_past = false;
    shape->lanes &= ~at_most_bits(absolute(volume), splat(blocker->edge_on));
    if (!shape->lanes)
        return;
    Vec3s a = in_cone_axes(job, cones, to_first),
          b = in_cone_axes(job, cones, sub3(splat3(blocker->corners[1]), cones->apex)),
          c = in_cone_axes(job, cones, sub3(splat3(blocker->corners[2]), cones->apex));
    set_line(shape, 0, cones, edge_plane(b, c), volume);
    set_line(shape, 1, cones, edge_plane(c, a), volume);
    set_line(shape, 2, cones, edge_plane(a, b), volume);

    /* A ray meets the triangle's plane at volume / (normal · ray), which must be before its end. */
    Ints reaches_past = maximum(maximum(a.z, b.z), c.z) > cones->length;
    if (job->is_parallel || !(shape->lanes & mask_bits(reaches_past)))
        return;
    Vec3s plane = in_cone_axes(job, cones, splat3(blocker->normal));
    plane.z -= volume / cones->length;
    shape->reaches_past = true;
    set_line(shape, 3, cones, choose3(reaches_past, plane, (Vec3s){0}), volume);
}

/* Negative where the sample is outside. */
INLINE Floats depth_inside(const Line *line, Floats x, Floats y)
{
    return line->a * x + line->b * y - line->least;
}

INLINE Ints covers_sample(const Silhouette *shape, Floats x, Floats y)
{
    const Line *lines = shape->lines;
    Floats inside = minimum(minimum(depth_inside(&lines[0], x, y), depth_inside(&lines[1], x, y)),
                            depth_inside(&lines[2], x, y));
    return (shape->reaches_past ? minimum(inside, depth_inside(&lines[3], x, y)) : inside) >= 0;
}

/* For few samples: each against all lanes at once. */
INLINE void cover_by_sample(const LightSamples *samples, const Silhouette *shape,
                            const Candidates *candidates, Cones *cones, Unblocked *left)
{
    Ints lanes = mask_of(shape->lanes);
    for (int w = candidates->first_word; w < candidates->end_word; w++) {
        Ints word = cones->covered[w];
        uint32_t closed = 0;
        EACH_BIT_IN (bit, candidates->set[w]) {
            int32_t mask = (int32_t)(1U << bit);
            word |= covers_sample(shape, splat(samples->x[32 * w + bit]),
                                  splat(samples->y[32 * w + bit])) &
                    lanes & mask;
            closed |= (uint32_t) !(mask_bits((word & mask) == 0) & left->lanes) << bit;
        }
        cones->covered[w] = word;
        left->open[w] &= ~closed;
    }
}

/* For many samples: each lane against a vector of them at once. The arithmetic is the same. */
static void cover_by_lane(const LightSamples *samples, const Silhouette *shape,
                          const Candidates *candidates, Cones *cones)
{
    enum { PER_WORD = 32 / LANES };
    for (int w = candidates->first_word; w < candidates->end_word; w += 4) {
        int first = MIN(w, SAMPLE_WORDS - 4);
        Indices inside[4];
        UNROLL
        for (int k = 0; k < 4; k++)
            inside[k].lanes = mask_of(shape->lanes);
        for (int i = 0; i < 3 + shape->reaches_past; i++)
            EACH_BIT_IN (lane, shape->crosses[i] & shape->lanes) {
                const Line *line = &shape->lines[i];
                Floats a = splat(line->a[lane]), b = splat(line->b[lane]),
                       least = splat(line->least[lane]);
                UNROLL
                for (int k = 0; k < 4; k++) {
                    uint32_t bits = 0;
                    UNROLL_SHORT
                    for (int v = 0, at = 32 * (first + k); v < PER_WORD; v++, at += LANES)
                        bits |= at_most_bits(least,
                                             a * load(samples->x + at) + b * load(samples->y + at))
                                << v * LANES;
                    inside[k].at[lane] &= bits;
                }
            }
        UNROLL
        for (int k = 0; k < 4; k++)
            cones->covered[first + k] |= inside[k].lanes;
    }
}

/* The depth inside an edge is the weight of the opposite corner. */
INLINE AlphaPoints point_at(const Silhouette *shape, const Attributes *corners, Floats x, Floats y)
{
    Floats weights[3];
    UNROLL
    for (int c = 0; c < 3; c++)
        weights[c] = depth_inside(&shape->lines[c], x, y);
    Floats shrink = 1 / (weights[0] + weights[1] + weights[2]);
    return alpha_point(corners, weights[1] * shrink, weights[2] * shrink);
}

/* `slack` bounds the error of a corner's weight. */
INLINE void grow_by_rounding(Floats *low, Floats *high, const Floats at_corners[3], Floats slack)
{
    Floats error = slack * (absolute(at_corners[1] - at_corners[0]) +
                            absolute(at_corners[2] - at_corners[0])) +
                   absolute(at_corners[0]) * 0x1p-20f;
    *low -= error, *high += error;
}

/* A cone mostly meets a leaf where all of it is solid, or all a hole. The rays to the corners of
 * the square around the light bound the points of all others, if they all meet the plane. */
static AlphaVerdict judge_cones(const Blocker *blocker, const Silhouette *shape,
                                const Attributes *corners)
{
    const Line *lines = shape->lines;
    Floats size = {0};
    for (int c = 0; c < 3; c++)
        size += absolute(lines[c].a) + absolute(lines[c].b) + absolute(lines[c].least);
    Floats least_total = -(lines[0].least + lines[1].least + lines[2].least) -
                         absolute(lines[0].a + lines[1].a + lines[2].a) -
                         absolute(lines[0].b + lines[1].b + lines[2].b);
    Range u = range_empty(), v = range_empty(), alpha = range_empty();
    for (int i = 0; i < 4; i++) {
        AlphaPoints point = point_at(shape, corners, splat(i & 1 ? 1 : -1), splat(i & 2 ? 1 : -1));
        widen(&u, point.u), widen(&v, point.v), widen(&alpha, point.alpha);
    }
    Floats cancelling = size / least_total, slack = cancelling * cancelling * 0x1p-17f;
    AlphaPoints low = {u.low, v.low, alpha.low}, high = {u.high, v.high, alpha.high};
    grow_by_rounding(&low.u, &high.u, corners->u, slack);
    grow_by_rounding(&low.v, &high.v, corners->v, slack);
    grow_by_rounding(&low.alpha, &high.alpha, corners->rgba[3], slack);
    return simd(judge_ranges)(blocker->mesh, blocker->cluster->material,
                              shape->lanes & mask_bits((least_total > 1e-30f) & (cancelling < 64)),
                              &low, &high);
}

/* The rays that wait for the alpha test. A tag is LIGHT_SAMPLES · lane + sample. */
typedef struct {
    const Blocker *blocker;
    Cones *cones;
    Attributes corners;
    AlphaQueue queue;
} HoledRays;

static void test_rays(HoledRays *rays)
{
    AlphaQueue *queue = &rays->queue;
    simd(keep_solid)(rays->blocker->mesh, rays->blocker->cluster->material, queue);
    for (int i = 0, count = queue->count; i < count;) {
        uint32_t word = (uint32_t)queue->tags[i] / 32, bits = 0;
        for (; i < count && (uint32_t)queue->tags[i] / 32 == word; i++)
            bits |= 1U << (queue->tags[i] & 31);
        rays->cones->covered[word % SAMPLE_WORDS][word / SAMPLE_WORDS] |= (int32_t)bits;
    }
    queue->count = 0;
}

INLINE void add_rays(HoledRays *rays, const Silhouette *shape, unsigned open, Floats x, Floats y,
                     Ints tags)
{
    unsigned hits = open ? open & mask_bits(covers_sample(shape, x, y)) : 0;
    if (!hits)
        return;
    queue_points(&rays->queue, hits, point_at(shape, &rays->corners, x, y), tags);
    if (rays->queue.count > (ALPHA_BATCH - 1) * LANES)
        test_rays(rays);
}

static void add_rays_by_sample(HoledRays *rays, const LightSamples *samples,
                               const Silhouette *shape, const Candidates *candidates,
                               unsigned lanes)
{
    for (int w = candidates->first_word; w < candidates->end_word; w++)
        EACH_BIT_IN (bit, candidates->set[w]) {
            int i = 32 * w + (int)bit;
            add_rays(rays, shape, lanes & ~mask_bits(rays->cones->covered[w] << (31 - bit)),
                     splat(samples->x[i]), splat(samples->y[i]),
                     lane_numbers() * LIGHT_SAMPLES + i);
        }
}

static void add_rays_of_lane(HoledRays *rays, const LightSamples *samples, const Silhouette *shape,
                             const Candidates *candidates, unsigned lane)
{
    Silhouette own;
    own.reaches_past = shape->reaches_past;
    for (int i = 0; i < 3 + shape->reaches_past; i++)
        own.lines[i] = (Line){splat(shape->lines[i].a[lane]), splat(shape->lines[i].b[lane]),
                              splat(shape->lines[i].least[lane])};
    for (int i = 32 * candidates->first_word; i < 32 * candidates->end_word; i += LANES) {
        uint32_t open = candidates->set[i / 32] & ~(uint32_t)rays->cones->covered[i / 32][lane];
        add_rays(rays, &own, open >> i % 32 & ((1U << LANES) - 1), load(samples->x + i),
                 load(samples->y + i), lane_numbers() + ((int)lane * LIGHT_SAMPLES + i));
    }
}

/* Each ray that meets the triangle, and is not blocked yet, takes the alpha test. Leaves the shape
 * those lanes in which none needs to, because the triangle is solid there. */
static void cover_with_holes(const CoverageJob *job, const Blocker *blocker, Silhouette *shape,
                             const Candidates *candidates, Cones *cones)
{
    HoledRays rays;
    rays.blocker = blocker, rays.cones = cones, rays.queue.count = 0;
    rays.corners = splat_attributes(blocker->mesh, blocker->cluster, blocker->triangle);
    int samples = count_samples(candidates->set);
    AlphaVerdict verdict = job->shortcuts && samples > 16
                               ? judge_cones(blocker, shape, &rays.corners)
                               : (AlphaVerdict){0};
    unsigned doubtful = shape->lanes & ~(verdict.solid | verdict.hollow);
    shape->lanes = verdict.solid;
    if (job->shortcuts &&
        __builtin_popcount(doubtful) * (candidates->end_word - candidates->first_word) * 32 <
            samples * LANES)
        EACH_BIT_IN (lane, doubtful)
            add_rays_of_lane(&rays, job->samples, shape, candidates, lane);
    else
        add_rays_by_sample(&rays, job->samples, shape, candidates, doubtful);
    if (rays.queue.count)
        test_rays(&rays);
}

INLINE unsigned lanes_that_see_nothing(const Cones *cones)
{
    Ints covered = cones->covered[0];
    UNROLL
    for (int w = 1; w < SAMPLE_WORDS; w++)
        covered &= cones->covered[w];
    return mask_bits(covered == -1);
}

/* Testing a sample in all lanes costs about as much as testing this many in one. */
enum { SAMPLE_COST = 4 * LANES };

INLINE bool is_quicker_by_lane(const Silhouette *shape, const Candidates *candidates)
{
    int samples = count_samples(candidates->set), lines = 0;
    if (samples < 8)
        return false;
    UNROLL
    for (int i = 0; i < 3; i++)
        lines += __builtin_popcount(shape->crosses[i] & shape->lanes);
    return lines * LIGHT_SAMPLES < SAMPLE_COST * samples;
}

bool simd(add_blocker)(const CoverageJob *job, const Blocker *blocker, const Candidates *candidates,
                       Cones *cones, Unblocked *left)
{
    Silhouette shape;
    shape.lanes = left->lanes;
    project(job, blocker, cones, &shape);
    if (!shape.lanes)
        return false;
    if (blocker->has_holes)
        cover_with_holes(job, blocker, &shape, candidates, cones);
    if (shape.lanes && job->shortcuts && is_quicker_by_lane(&shape, candidates))
        cover_by_lane(job->samples, &shape, candidates, cones);
    else if (shape.lanes)
        cover_by_sample(job->samples, &shape, candidates, cones, left);
    left->lanes &= ~lanes_that_see_nothing(cones);
    return true;
}
