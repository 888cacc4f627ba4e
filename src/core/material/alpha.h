/* The alpha test. It reads the bitmaps' first level from any distance. So foliage never thins out,
 * and the camera, the lights and the rays all find the same holes. */
#pragma once

#include "core/mesh/mesh.h"

/* For one point of a HOLED cluster's triangle, given by the weights of corners 1 and 2. */
bool is_solid_at(const Mesh *mesh, const Cluster *cluster, int triangle, float weight_1,
                 float weight_2);

#ifdef LANES
#include "core/base/lanes.h"

/* One test is a long chain of steps that wait for each other and for memory. In short loops over
 * a batch they overlap. */
enum { ALPHA_BATCH = 32 };

typedef struct {
    Floats u, v, alpha; /* the last is that of the vertex colours */
} AlphaPoints;

/* For up to ALPHA_BATCH vectors of points on a HOLED cluster: sets a value to NaN where its point
 * is in a hole. The points' alphas are used up. */
void simd(cut_out)(const Mesh *mesh, const Material *material, AlphaPoints *points, int count,
                   Floats *values);

/* Single points that wait for the test, packed so that no lane is idle. Each has a tag of its
 * caller's. It holds the lanes of ALPHA_BATCH vectors. */
typedef struct {
    float u[(ALPHA_BATCH + 1) * LANES], v[(ALPHA_BATCH + 1) * LANES],
        alpha[(ALPHA_BATCH + 1) * LANES];
    int32_t tags[(ALPHA_BATCH + 1) * LANES];
    int count;
} AlphaQueue;

INLINE void queue_points(AlphaQueue *queue, unsigned lanes, AlphaPoints points, Ints tags)
{
    int count = queue->count;
    store(queue->u + count, (Floats)compress(lanes, (Ints)points.u));
    store(queue->v + count, (Floats)compress(lanes, (Ints)points.v));
    store(queue->alpha + count, (Floats)compress(lanes, (Ints)points.alpha));
    store_ints(queue->tags + count, compress(lanes, tags));
    queue->count = count + __builtin_popcount(lanes);
}

/* Leaves the tags of the points that are in no hole. */
void simd(keep_solid)(const Mesh *mesh, const Material *material, AlphaQueue *queue);

/* Lanes whose points, anywhere within some ranges, are sure to be solid, or to be in a hole. */
typedef struct {
    unsigned solid, hollow;
} AlphaVerdict;

AlphaVerdict simd(judge_ranges)(const Mesh *mesh, const Material *material, unsigned lanes,
                                const AlphaPoints *low, const AlphaPoints *high);
#endif
