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

/* For each candidate, the rays of all `lanes` that meet the triangle take the alpha test. */
static void test_by_sample(const LightSamples *samples, const Blocker *blocker,
                           const Silhouette *shape, const Attributes *corners,
                           const Candidates *candidates, Ints lanes, Cones *cones)
{
    _Static_assert(ALPHA_BATCH == 32, "a word of samples is one batch");
    for (int w = candidates->first_word; w < candidates->end_word; w++) {
        AlphaPoints points[ALPHA_BATCH];
        Floats solid[ALPHA_BATCH];
        Ints hits[ALPHA_BATCH];
        int count = 0;
        EACH_BIT_IN (bit, candidates->set[w]) {
            Floats x = splat(samples->x[32 * w + bit]), y = splat(samples->y[32 * w + bit]);
            hits[count] =
                covers_sample(shape, x, y) & lanes & ~cones->covered[w] & (int32_t)(1U << bit);
            if (all(hits[count] == 0))
                continue;
            solid[count] = splat(0);
            points[count++] = point_at(shape, corners, x, y);
        }
        simd(cut_out)(blocker->mesh, blocker->cluster->material, points, count, solid);
        for (int i = 0; i < count; i++)
            cones->covered[w] |= hits[i] & is_number(solid[i]);
    }
}

/* The same for one lane, with a vector of its samples at a time. */
static void test_lane(const LightSamples *samples, const Blocker *blocker, const Silhouette *shape,
                      const Attributes *corners, const Candidates *candidates, unsigned lane,
                      Cones *cones)
{
    Silhouette own;
    own.reaches_past = shape->reaches_past;
    for (int i = 0; i < 3 + shape->reaches_past; i++)
        own.lines[i] = (Line){splat(shape->lines[i].a[lane]), splat(shape->lines[i].b[lane]),
                              splat(shape->lines[i].least[lane])};
    for (int i = 32 * candidates->first_word, end = 32 * candidates->end_word; i < end;) {
        AlphaPoints points[ALPHA_BATCH];
        Floats solid[ALPHA_BATCH];
        uint32_t hits[ALPHA_BATCH];
        int firsts[ALPHA_BATCH], count = 0;
        for (; i < end && count < ALPHA_BATCH; i += LANES) {
            Floats x = load(samples->x + i), y = load(samples->y + i);
            hits[count] =
                mask_bits(covers_sample(&own, x, y)) &
                (candidates->set[i / 32] & ~(uint32_t)cones->covered[i / 32][lane]) >> i % 32;
            if (!hits[count])
                continue;
            solid[count] = splat(0), firsts[count] = i;
            points[count++] = point_at(&own, corners, x, y);
        }
        simd(cut_out)(blocker->mesh, blocker->cluster->material, points, count, solid);
        for (int n = 0; n < count; n++)
            cones->covered[firsts[n] / 32][lane] |=
                (int32_t)((hits[n] & mask_bits(is_number(solid[n]))) << firsts[n] % 32);
    }
}

/* Each ray that meets the triangle, and is not blocked yet, takes the alpha test. Leaves the shape
 * those lanes in which none needs to, because the triangle is solid there. */
static void cover_with_holes(const CoverageJob *job, const Blocker *blocker, Silhouette *shape,
                             const Candidates *candidates, Cones *cones)
{
    Attributes corners = splat_attributes(blocker->mesh, blocker->cluster, blocker->triangle);
    int samples = count_samples(candidates->set);
    AlphaVerdict verdict =
        job->shortcuts && samples > 16 ? judge_cones(blocker, shape, &corners) : (AlphaVerdict){0};
    unsigned doubtful = shape->lanes & ~(verdict.solid | verdict.hollow);
    shape->lanes = verdict.solid;
    if (job->shortcuts &&
        __builtin_popcount(doubtful) * (candidates->end_word - candidates->first_word) * 32 <
            samples * (LANES - 1))
        EACH_BIT_IN (lane, doubtful)
            test_lane(job->samples, blocker, shape, &corners, candidates, lane, cones);
    else
        test_by_sample(job->samples, blocker, shape, &corners, candidates, mask_of(doubtful),
                       cones);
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
