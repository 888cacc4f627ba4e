/* All coordinates here have the point at their origin. */
#include "core/coverage/sky.h"

#include "core/base/lanes3.h"
#include "core/material/alpha.h"
#include "core/material/planes.h"

typedef struct {
    const SkyLight *sky;
    Vec3 point;
    float face[3], distance;
    SampleSet open;
    float closeness[LIGHT_SAMPLES]; /* 1 over the distance to a blocker */
} SkySearch;

typedef struct {
    const TreeNode *nodes;
    const Instance *instance; /* NULL for the tree of instances */
    FloatMatrix to_point;
} SkySpace;

/* In steps. */
INLINE Floats turn_of(Floats a, Floats b)
{
    Floats quarter = a / (absolute(a) + absolute(b) + 1e-30f);
    return choose(b < 0, 3 + quarter, 1 - quarter) * (TURN_STEPS / 4.0f);
}

/* The steps between a rectangle's first corner and its last, counter-clockwise. */
INLINE void find_arc(Range a, Range b, int32_t *first, int32_t *end)
{
    Ints right = a.low > 0, left = a.high<0, above = b.low> 0, below = b.high < 0;
    Floats from = turn_of(choose(above | (left & ~below), a.high, a.low),
                          choose(left | (below & ~right), b.high, b.low)),
           to = turn_of(choose(below | (left & ~above), a.high, a.low),
                        choose(right | (below & ~left), b.high, b.low));
    Ints start = to_ints(clamp(from, 0, TURN_STEPS - 1)),
         stop = to_ints(clamp(to, 0, TURN_STEPS - 1));
    stop += 1 + ((stop < start) & TURN_STEPS);
    store_ints(first, start);
    store_ints(end, choose_int(right | left | above | below, stop, start + TURN_STEPS));
}

/* A direction meets a box if it does so as seen along each axis. */
typedef struct {
    _Alignas(64) int32_t first[3][TREE_WIDTH], end[3][TREE_WIDTH];
} Arcs;

/* Returns a bit for each child that is near enough, and rises above the face. */
static unsigned load_arcs(const SkySearch *search, const SkySpace *space, const TreeNode *node,
                          Arcs *arcs)
{
    unsigned near = 0;
    for (int first = 0; first < node->count; first += LANES) {
        Vec3s centre = {load(node->centre[0] + first), load(node->centre[1] + first),
                        load(node->centre[2] + first)},
              half = {load(node->half[0] + first), load(node->half[1] + first),
                      load(node->half[2] + first)};
        Range box[3];
        Floats squared = {0}, height = {0};
        UNROLL
        for (int axis = 0; axis < 3; axis++) {
            const float *row = space->to_point.m[axis];
            Floats middle = row_times_point(row, centre),
                   reach = fabsf(row[0]) * half.x + fabsf(row[1]) * half.y + fabsf(row[2]) * half.z,
                   gap = maximum(absolute(middle) - reach, splat(0));
            box[axis] = (Range){middle - reach, middle + reach};
            squared += gap * gap;
            height += search->face[axis] * middle + fabsf(search->face[axis]) * reach;
        }
        unsigned kept = at_most_bits(squared, splat(search->distance * search->distance)) &
                        at_most_bits(splat(0), height);
        UNROLL
        for (int axis = 0; axis < 3; axis++)
            find_arc(box[(axis + 1) % 3], box[(axis + 2) % 3], arcs->first[axis] + first,
                     arcs->end[axis] + first);
        near |= kept << first;
    }
    return near & ((1U << node->count) - 1);
}

/* A vector of triangles. A direction meets one if its product with each edge's plane is positive,
 * and then at the distance `volume` over the sum of those. */
typedef struct {
    Vec3s edges[3];
    Floats volume, least_sum; /* which is that of a hit at the farthest that counts */
} Wedges;

/* False if none of them rises above the face, as is usual around the point itself. */
INLINE bool load_wedges(const SkySearch *search, const SkySpace *space, const Cluster *cluster,
                        int first, Wedges *wedges)
{
    const Mesh *mesh = space->instance->mesh;
    Vec3s corners[3];
    UNROLL
    for (int c = 0; c < 3; c++) {
        Vec3s stored = xyz(LOAD_ROWS(mesh->vertices + 4 * (size_t)cluster->first_vertex,
                                     mesh->corners[c] + cluster->first_triangle + first, 4));
        const float(*m)[4] = space->to_point.m;
        corners[c] = (Vec3s){row_times_point(m[0], stored), row_times_point(m[1], stored),
                             row_times_point(m[2], stored)};
    }
    Vec3s face = splat3(search->face);
    Ints rises = (lane_numbers() < cluster->triangle_count - first) &
                 (maximum(maximum(dot3(corners[0], face), dot3(corners[1], face)),
                          dot3(corners[2], face)) > 0);
    if (!any(rises))
        return false;
    Floats volume =
        2 * dot3(cross3(sub3(corners[1], corners[0]), sub3(corners[2], corners[0])), corners[0]);
    wedges->volume = where(rises, absolute(volume));
    wedges->least_sum =
        choose(wedges->volume > 0, wedges->volume / search->distance, splat(INFINITY));
    UNROLL
    for (int c = 0; c < 3; c++)
        wedges->edges[c] = scale3(edge_plane(corners[(c + 1) % 3], corners[(c + 2) % 3]),
                                  times_sign(splat(1), volume));
    return true;
}

/* Where one direction meets a vector of triangles. */
typedef struct {
    unsigned lanes;
    Floats second, third, sum; /* the corners' weights, over their sum */
} Hits;

INLINE Hits find_hits(const SkySearch *search, const Wedges *wedges, int sample)
{
    const float(*directions)[LIGHT_SAMPLES] = search->sky->directions;
    Vec3s direction = {splat(directions[0][sample]), splat(directions[1][sample]),
                       splat(directions[2][sample])};
    Floats a = dot3(wedges->edges[0], direction), b = dot3(wedges->edges[1], direction),
           c = dot3(wedges->edges[2], direction), sum = a + b + c;
    return (Hits){
        at_most_bits(splat(0), minimum(minimum(a, b), minimum(c, sum - wedges->least_sum))), b, c,
        sum};
}

static void block_solid(SkySearch *search, const Wedges *wedges, SampleSet candidates)
{
    for (unsigned word = 0; word < SAMPLE_WORDS; word++) {
        uint32_t blocked = 0;
        EACH_BIT_IN (bit, candidates[word]) {
            int i = (int)(32 * word + bit);
            Hits hits = find_hits(search, wedges, i);
            if (!hits.lanes)
                continue;
            blocked |= 1U << bit;
            float closeness = greatest(where(mask_of(hits.lanes), hits.sum / wedges->volume));
            search->closeness[i] = MAX(closeness, search->closeness[i]);
        }
        search->open[word] &= ~blocked;
    }
}

/* The same for triangles with holes, from `first` on. Their hits take the alpha test together. */
static void block_holed(SkySearch *search, const Wedges *wedges, SampleSet candidates,
                        const Mesh *mesh, const Cluster *cluster, int first)
{
    int samples[LIGHT_SAMPLES], count = 0;
    for (unsigned word = 0; word < SAMPLE_WORDS; word++)
        EACH_BIT_IN (bit, candidates[word]) {
            samples[count] = (int)(32 * word + bit);
            count += find_hits(search, wedges, samples[count]).lanes != 0;
        }
    if (!count)
        return;
    Attributes corners = load_attributes(mesh, cluster, first);
    for (int start = 0; start < count; start += ALPHA_BATCH) {
        AlphaQueue queue;
        Floats closeness[ALPHA_BATCH];
        queue.count = 0;
        for (int n = 0; n < MIN(count - start, ALPHA_BATCH); n++) {
            Hits hits = find_hits(search, wedges, samples[start + n]);
            closeness[n] = hits.sum / wedges->volume;
            queue_points(&queue, hits.lanes,
                         alpha_point(&corners, hits.second / hits.sum, hits.third / hits.sum),
                         n * LANES + lane_numbers());
        }
        simd(keep_solid)(mesh, cluster->material, &queue);
        for (const int32_t *tag = queue.tags; tag < queue.tags + queue.count; tag++) {
            int i = samples[start + *tag / LANES];
            search->closeness[i] = MAX(closeness[*tag / LANES][*tag % LANES], search->closeness[i]);
            search->open[i / 32] &= ~(1U << i % 32);
        }
    }
}

static void visit_leaf(SkySearch *search, const SkySpace *space, int leaf, SampleSet candidates)
{
    const Mesh *mesh = space->instance->mesh;
    const Cluster *cluster = &mesh->clusters[leaf / CLUSTER_TRIANGLES];
    Solidity solidity = caster_solidity(space->instance, cluster);
    int start = leaf % CLUSTER_TRIANGLES,
        end = solidity == CUT_AWAY ? 0 : MIN(start + LEAF_TRIANGLES, cluster->triangle_count);
    for (int first = start; first < end; first += LANES) {
        Wedges wedges;
        if (!load_wedges(search, space, cluster, first, &wedges))
            continue;
        if (solidity == HOLED)
            block_holed(search, &wedges, candidates, mesh, cluster, first);
        else
            block_solid(search, &wedges, candidates);
    }
}

static SkySpace space_of(const SkySearch *search, const TreeNode *nodes, const Instance *instance)
{
    SkySpace space = {nodes, instance};
    const double point[] = {search->point.x, search->point.y, search->point.z};
    for (int i = 0; i < 12; i++) {
        int row = i / 4, column = i % 4;
        double entry = instance ? instance->to_stage.m[row][column] : row == column;
        space.to_point.m[row][column] =
            (float)((entry - (column == 3 ? point[row] : 0)) * search->sky->scale);
    }
    return space;
}

static void visit(SkySearch *search, const SkySpace *space, int node, SampleSet within)
{
    Arcs arcs;
    const SkyLight *sky = search->sky;
    EACH_BIT_IN (i, load_arcs(search, space, &space->nodes[node], &arcs)) {
        SampleSet candidates = within & search->open;
        UNROLL
        for (int axis = 0; axis < 3; axis++)
            candidates &=
                sky->before[axis][arcs.first[axis][i]] ^ sky->before[axis][arcs.end[axis][i]];
        if (is_empty(candidates))
            continue;
        int32_t child = space->nodes[node].children[i];
        if (child >= 0) {
            visit(search, space, child, candidates);
        } else if (space->instance) {
            visit_leaf(search, space, ~child, candidates);
        } else {
            const Instance *instance = &sky->casters->stage->instances[~child];
            SkySpace inner = space_of(search, instance->mesh->tree, instance);
            visit(search, &inner, mesh_root(instance->mesh), candidates);
        }
    }
}

INLINE Vec3s directions_at(const SkyLight *sky, int first)
{
    return (Vec3s){load(sky->directions[0] + first), load(sky->directions[1] + first),
                   load(sky->directions[2] + first)};
}

/* It is taken in integers, whose sum is the same in any order. */
static Vec3 sum_directions(const SkyLight *sky, SampleSet set)
{
    Ints sums[3] = {0};
    for (int i = 0; i < LIGHT_SAMPLES; i += LANES) {
        Ints is_in = mask_of(set[i / 32] >> i % 32);
        UNROLL
        for (int axis = 0; axis < 3; axis++)
            sums[axis] += to_ints(load(sky->directions[axis] + i) * 65536) & is_in;
    }
    int32_t x = 0, y = 0, z = 0;
    for (int lane = 0; lane < LANES; lane++)
        x += sums[0][lane], y += sums[1][lane], z += sums[2][lane];
    return (Vec3){x, y, z};
}

OpenSky simd(open_sky)(const SkyLight *sky, const float point[3], const float face[3],
                       const float normal[3])
{
    SkySearch search = {sky,
                        {point[0], point[1], point[2]},
                        {face[0], face[1], face[2]},
                        sky->distance * sky->scale};
    for (int i = 0; i < LIGHT_SAMPLES; i += LANES) {
        Vec3s directions = directions_at(sky, i);
        search.open[i / 32] |=
            mask_bits(minimum(dot3(directions, splat3(face)), dot3(directions, splat3(normal))) > 0)
            << i % 32;
    }
    SampleSet above = search.open;
    SkySpace space = space_of(&search, sky->casters->tree, NULL);
    visit(&search, &space, 0, above);
    if (is_empty(above & ~search.open))
        return (OpenSky){1};

    /* A sum of cosines is the normal's product with the sum of the directions. */
    Vec3 up = {normal[0], normal[1], normal[2]}, all = sum_directions(sky, above),
         seen = sum_directions(sky, search.open);
    double total = fmax(vec_dot(all, up), 1), share = vec_dot(seen, up) / total;
    Vec3 gradient = vec_scale(vec_sub(seen, vec_scale(all, share)), 1 / total);
    float closeness = 0;
    for (int word = 0; word < SAMPLE_WORDS; word++)
        EACH_BIT_IN (bit, above[word] & ~search.open[word])
            closeness += search.closeness[32 * word + (int)bit];
    return (OpenSky){(float)share,
                     {(float)gradient.x, (float)gradient.y, (float)gradient.z},
                     closeness * sky->scale / (float)count_samples(above)};
}
