#include "core/mesh/normals.h"

enum { TASKS_PER_THREAD = 16, LEAST_TASK = 1024 };

PackedNormal pack_normal(Vec3 normal)
{
    PackedNormal packed;
    pack_normals_scalar(&normal, 1, &packed);
    return packed;
}

/* A counting sort. `start` is zeroed, and has two more items than there are positions. */
static void sort_by_position(const Geometry *geometry, uint32_t *corners, int *start)
{
    const Face *faces = geometry->faces.items;
    uint32_t face_count = (uint32_t)geometry->faces.count;
    for (uint32_t f = 0; f < face_count; f++)
        for (int c = 0; c < 3; c++)
            start[faces[f].corners[c].position + 2]++;
    for (size_t p = 0; p < geometry->positions.count; p++)
        start[p + 2] += start[p + 1];
    for (uint32_t f = 0; f < face_count; f++)
        for (uint32_t c = 0; c < 3; c++)
            corners[start[faces[f].corners[c].position + 1]++] = 4 * f + c;
}

#define KERNELS_OF(name, with) {pack_normals_##name, smooth_positions_##name},
static const struct {
    void (*pack)(const Vec3 *normals, int count, PackedNormal *packed);
    void (*smooth)(const Smoothing *smoothing, int first, int end);
} kernels[] = {EACH_ISA(KERNELS_OF, )};

bool find_normals(Arena *arena, const Geometry *geometry, double crease, int threads, int isa,
                  Normals *normals)
{
    int position_count = (int)geometry->positions.count, given_count = (int)geometry->normals.count;
    Arena scratch = {0};
    *normals = (Normals){TAKE(arena, PackedNormal, 3 * geometry->faces.count),
                         TAKE(arena, PackedNormal, position_count)};
    uint32_t *corners = TAKE(&scratch, uint32_t, 3 * geometry->faces.count);
    int *start = TAKE_ZEROED(&scratch, int, position_count + 2);
    PackedNormal *given = TAKE(&scratch, PackedNormal, given_count);
    bool ok = normals->of_corners && normals->of_positions && corners && start && given;
    if (ok) {
#pragma omp task
        kernels[isa].pack(geometry->normals.items, given_count, given);
        sort_by_position(geometry, corners, start);
#pragma omp taskwait
        Smoothing smoothing = {geometry, cos_degrees(crease), corners, start, given, *normals};
        int step = MAX(position_count / (TASKS_PER_THREAD * threads), LEAST_TASK);
#pragma omp taskloop grainsize(1)
        for (unsigned task = 0; task < (unsigned)divide_up(position_count, step); task++)
            kernels[isa].smooth(&smoothing, (int)task * step,
                                MIN((int)(task + 1) * step, position_count));
    }
    arena_free(&scratch);
    return ok;
}
