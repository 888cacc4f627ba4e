#include "scene/normals.h"

/* The corners at one position are smoothed in groups of this many, which bounds the work. */
enum { LARGEST_FAN = 256 };

PackedNormal pack_normal(Vec3 normal)
{
    normal = vec_scale(vec_unit(normal), 511);
    int x = (int)(normal.x + 1024.5), y = (int)(normal.y + 1024.5), z = (int)(normal.z + 1024.5);
    return (x & 1023) | (y & 1023) << 10 | (z & 1023) << 20;
}

static Corner corner_of(const Geometry *geometry, int corner)
{
    return geometry->faces.items[corner / 3].corners[corner % 3];
}

/* Within 0.005 of acos, and the same on every platform. */
static double angle_from_cosine(double cosine)
{
    double angle = sqrt(fabs(1 - fabs(cosine))) * (1.5708 - 0.1701 * fabs(cosine));
    return cosine < 0 ? PI - angle : angle;
}

typedef struct {
    Vec3 unit, weighted;
    int32_t smoothing;
} FaceNormal;

/* Weighted by area, so that a bevel does not bend a wall, and by the angle at the corner, so
 * that it does not matter how a polygon was cut up. */
static FaceNormal face_normal_at(const Geometry *geometry, int corner)
{
    const Corner *corners = geometry->faces.items[corner / 3].corners;
    const Vec3 *positions = geometry->positions.items, at = positions[corners[corner % 3].position];
    Vec3 a = vec_sub(positions[corners[(corner + 1) % 3].position], at);
    Vec3 b = vec_sub(positions[corners[(corner + 2) % 3].position], at);
    Vec3 normal = vec_cross(a, b);
    double lengths = sqrt(vec_dot(a, a) * vec_dot(b, b));
    double angle = lengths > 0 ? angle_from_cosine(vec_dot(a, b) / lengths) : 0;
    return (FaceNormal){vec_unit(normal), vec_scale(normal, angle),
                        MIN(corners[corner % 3].normal, NO_NORMAL)};
}

static bool are_smooth(const FaceNormal *a, const FaceNormal *b, double least_cosine)
{
    return a->smoothing == b->smoothing &&
           (a->smoothing == NO_NORMAL ? vec_dot(a->unit, b->unit) >= least_cosine
                                      : a->smoothing != FLAT);
}

static void smooth_fan(const Geometry *geometry, const int *corners, int count, double least_cosine,
                       PackedNormal *normals)
{
    FaceNormal faces[LARGEST_FAN];
    for (int i = 0; i < count; i++)
        faces[i] = face_normal_at(geometry, corners[i]);
    for (int i = 0; i < count; i++) {
        Vec3 sum = faces[i].weighted;
        for (int k = 0; k < count; k++)
            if (k != i && are_smooth(&faces[i], &faces[k], least_cosine))
                sum = vec_add(sum, faces[k].weighted);
        normals[corners[i]] = pack_normal(sum);
    }
}

PackedNormal *corner_normals(Arena *arena, const Geometry *geometry, double crease, int threads)
{
    int corner_count = 3 * (int)geometry->faces.count,
        position_count = (int)geometry->positions.count;
    PackedNormal *normals = TAKE(arena, PackedNormal, corner_count);
    int *fans = TAKE(arena, int, corner_count);
    int *start = TAKE_ZEROED(arena, int, position_count + 2);
    if (!normals || !fans || !start)
        return NULL;

    /* A counting sort by position: fan p ends up between start[p] and start[p + 1]. */
    for (int i = 0; i < corner_count; i++) {
        Corner corner = corner_of(geometry, i);
        normals[i] = corner.normal < 0 ? 0 : pack_normal(geometry->normals.items[corner.normal]);
        start[corner.position + 2] += !normals[i];
    }
    for (int p = 0; p < position_count; p++)
        start[p + 2] += start[p + 1];
    for (int i = 0; i < corner_count; i++)
        if (!normals[i])
            fans[start[corner_of(geometry, i).position + 1]++] = i;

    double least_cosine = cos_degrees(crease);
#pragma omp parallel for num_threads(threads) schedule(dynamic, 2048) if (position_count > 4096)
    for (int p = 0; p < position_count; p++)
        for (int first = start[p]; first < start[p + 1]; first += LARGEST_FAN)
            smooth_fan(geometry, fans + first, MIN(start[p + 1] - first, LARGEST_FAN), least_cosine,
                       normals);
    return normals;
}
