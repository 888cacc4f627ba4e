/* Smooths normals, a corner in each lane. */
#include "core/mesh/normals.h"

#include "core/base/doubles.h"

enum {
    /* The corners at one position are smoothed in fans of this many, which bounds the work. */
    LARGEST_FAN = 256,
    /* Small enough to stay in the first cache. */
    BATCH = 128,
    /* An odd number of cache lines, so that the arrays do not compete for the same sets. */
    ROOM = BATCH + LARGEST_FAN + 8
};

INLINE HalfInts pack(Vec3ds normal)
{
    normal =
        add3d(scale3d(unit3d(normal), splat_double(511)), splat3d((Vec3){1024.5, 1024.5, 1024.5}));
    return (__builtin_convertvector(normal.x, HalfInts) & 1023) |
           (__builtin_convertvector(normal.y, HalfInts) & 1023) << 10 |
           (__builtin_convertvector(normal.z, HalfInts) & 1023) << 20;
}

void simd(pack_normals)(const Vec3 *normals, int count, PackedNormal *packed)
{
    for (int first = 0; first < count; first += DOUBLE_LANES) {
        double x[DOUBLE_LANES], y[DOUBLE_LANES], z[DOUBLE_LANES];
        UNROLL
        for (int lane = 0; lane < DOUBLE_LANES; lane++) {
            Vec3 normal = normals[MIN(first + lane, count - 1)];
            x[lane] = normal.x, y[lane] = normal.y, z[lane] = normal.z;
        }
        HalfInts result = pack((Vec3ds){load_doubles(x), load_doubles(y), load_doubles(z)});
        for (int lane = 0; lane < MIN(count - first, DOUBLE_LANES); lane++)
            packed[first + lane] = result[lane];
    }
}

typedef struct {
    _Alignas(64) double x[ROOM], y[ROOM], z[ROOM];
} Vectors;

INLINE void put_vector(Vectors *vectors, int i, Vec3 v)
{
    vectors->x[i] = v.x, vectors->y[i] = v.y, vectors->z[i] = v.z;
}

INLINE Vec3ds splat_vector(const Vectors *vectors, int i)
{
    return splat3d((Vec3){vectors->x[i], vectors->y[i], vectors->z[i]});
}

INLINE Vec3ds load_vectors(const Vectors *vectors, int i)
{
    return (Vec3ds){load_doubles(vectors->x + i), load_doubles(vectors->y + i),
                    load_doubles(vectors->z + i)};
}

INLINE void store_vectors(Vectors *vectors, int i, Vec3ds v)
{
    store_doubles(vectors->x + i, v.x), store_doubles(vectors->y + i, v.y),
        store_doubles(vectors->z + i, v.z);
}

/* Corners that have no normal yet, fan by fan. */
typedef struct {
    /* The two edges that leave each; later the face's unit normal, and its weighted one. */
    Vectors first, second;
    /* The same for corners that may be smoothed together. Below 0, the crease angle decides. */
    double groups[ROOM];
    int places[ROOM]; /* in Normals.of_corners */
    int fans[ROOM];   /* where each one's fan starts */
    int count;
} Corners;

/* Within 0.005 of acos, and the same on every platform. */
INLINE Doubles angle_from_cosine(Doubles cosine)
{
    Doubles angle = double_root(absolute_double(1 - absolute_double(cosine))) *
                    (1.5708 - 0.1701 * absolute_double(cosine));
    return choose_double(cosine < 0, PI - angle, angle);
}

/* A face is weighted by area, so that a bevel does not bend a wall, and by the angle at the corner,
 * so that it does not matter how a polygon was cut up. */
static void weigh_faces(Corners *corners)
{
    for (int i = 0; i < corners->count; i += DOUBLE_LANES) {
        Vec3ds a = load_vectors(&corners->first, i), b = load_vectors(&corners->second, i),
               normal = cross3d(a, b);
        Doubles lengths = double_root(dot3d(a, a) * dot3d(b, b));
        Doubles angle = where_double(lengths > 0, angle_from_cosine(dot3d(a, b) / lengths));
        store_vectors(&corners->first, i, unit3d(normal));
        store_vectors(&corners->second, i, scale3d(normal, angle));
    }
}

/* Empties the batch. */
static void smooth_corners(const Smoothing *smoothing, Corners *corners)
{
    int count = corners->count;
    for (int i = count; i % DOUBLE_LANES; i++) {
        put_vector(&corners->first, i, (Vec3){0}), put_vector(&corners->second, i, (Vec3){0});
        corners->groups[i] = 0;
    }
    weigh_faces(corners);
    Vectors sums;
    for (int i = 0, end = 0; i < count; i += DOUBLE_LANES) {
        Vec3ds unit = load_vectors(&corners->first, i), sum = {0};
        Doubles group = load_doubles(corners->groups + i), own = double_lane_numbers() + i;
        Doubles least =
            choose_double(group < 0, splat_double(smoothing->least_cosine), splat_double(-2));
        while (end < count && corners->fans[end] < i + DOUBLE_LANES)
            end++;
        for (int k = corners->fans[i]; k < end; k++) {
            DoubleMask counts =
                (own == (double)k) | ((group == corners->groups[k]) &
                                      (dot3d(unit, splat_vector(&corners->first, k)) >= least));
            sum = choose3d(counts, add3d(sum, splat_vector(&corners->second, k)), sum);
        }
        store_vectors(&sums, i, sum);
    }
    HalfInts packed[ROOM / DOUBLE_LANES];
    for (int i = 0; i < count; i += DOUBLE_LANES)
        packed[i / DOUBLE_LANES] = pack(load_vectors(&sums, i));
    for (int i = 0; i < count; i++)
        smoothing->found.of_corners[corners->places[i]] =
            packed[i / DOUBLE_LANES][i % DOUBLE_LANES];
    corners->count = 0;
}

INLINE int place_of(uint32_t corner)
{
    return (int)(corner - corner / 4);
}

static void add_position(const Smoothing *smoothing, int position, Corners *corners)
{
    static const uint8_t after[] = {1, 2, 0, 1};
    const Geometry *geometry = smoothing->geometry;
    const Vec3 *positions = geometry->positions.items, at = positions[position];
    const Face *faces = geometry->faces.items;
    int count = corners->count, fan = count;
    for (int i = smoothing->start[position], end = smoothing->start[position + 1]; i < end; i++) {
        uint32_t corner = smoothing->corners[i], c = corner % 4;
        const Corner *face = faces[corner / 4].corners;
        int32_t normal = face[c].normal;
        if (normal >= 0 &&
            (smoothing->found.of_corners[place_of(corner)] = smoothing->given[normal]))
            continue;
        put_vector(&corners->first, count, vec_sub(positions[face[after[c]].position], at));
        put_vector(&corners->second, count, vec_sub(positions[face[after[c + 1]].position], at));
        corners->groups[count] = normal >= NO_NORMAL ? -1 - fan
                                 : normal == FLAT    ? count
                                                     : fan - (double)normal * ROOM;
        corners->places[count] = place_of(corner);
        corners->fans[count++] = fan;
        if (count - fan == LARGEST_FAN) {
            corners->count = count;
            smooth_corners(smoothing, corners);
            count = fan = 0;
        }
    }
    corners->count = count;
}

INLINE int component(PackedNormal normal, int axis)
{
    return normal << (22 - 10 * axis) >> 22;
}

static void find_means(const Smoothing *smoothing, int first, int end)
{
    Vec3 sums[BATCH];
    for (int p = first; p < end; p++) {
        int64_t x = 0, y = 0, z = 0;
        for (int i = smoothing->start[p]; i < smoothing->start[p + 1]; i++) {
            PackedNormal normal = smoothing->found.of_corners[place_of(smoothing->corners[i])];
            x += component(normal, 0), y += component(normal, 1), z += component(normal, 2);
        }
        sums[p - first] = (Vec3){(double)x, (double)y, (double)z};
    }
    simd(pack_normals)(sums, end - first, smoothing->found.of_positions + first);
}

void simd(smooth_positions)(const Smoothing *smoothing, int first, int end)
{
    Corners corners;
    corners.count = 0;
    for (int next = first; first < end; first = next) {
        for (; next < MIN(first + BATCH, end) && corners.count < BATCH; next++)
            add_position(smoothing, next, &corners);
        smooth_corners(smoothing, &corners);
        find_means(smoothing, first, next);
    }
}
