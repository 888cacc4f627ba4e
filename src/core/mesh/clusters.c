#include "core/mesh/clusters.h"

#include <string.h>

enum { MORTON_BITS = 10, RADIX_BITS = 11, NO_UV = -1, MOST_TASKS = 32, LEAST_TASK = 16384 };

typedef struct {
    const Material *material;
    int first, end;
    int first_use; /* the first face that has this material */
} FaceRun;

static int by_material(const void *first, const void *second)
{
    const FaceRun *a = first, *b = second;
    if (a->material != b->material)
        return (uintptr_t)a->material < (uintptr_t)b->material ? -1 : 1;
    return a->first - b->first;
}

static int by_first_use(const void *first, const void *second)
{
    const FaceRun *a = first, *b = second;
    return a->first_use != b->first_use ? a->first_use - b->first_use : a->first - b->first;
}

/* Runs that hold each face once, and none of which is empty. Those of one material come together,
 * in the order in which the materials appear. NULL if there is no memory. */
static const FaceRun *group_by_material(Arena *arena, const Geometry *geometry)
{
    const MaterialRun *given = geometry->runs.items;
    FaceRun *runs = TAKE(arena, FaceRun, geometry->runs.count + 1);
    if (!runs)
        return NULL;
    size_t count = 0, faces = geometry->faces.count;
    for (size_t i = 0, first = 0; i <= geometry->runs.count; i++) {
        size_t end = i < geometry->runs.count ? MIN(given[i].first, faces) : faces;
        if (end > first) {
            runs[count++] = (FaceRun){i ? given[i - 1].material : NULL, (int)first, (int)end};
            first = end;
        }
    }
    /* Addresses differ from one load to the next, so they must not decide the final order. */
    qsort(runs, count, sizeof *runs, by_material);
    for (size_t i = 0; i < count; i++)
        runs[i].first_use =
            i && runs[i].material == runs[i - 1].material ? runs[i - 1].first_use : runs[i].first;
    qsort(runs, count, sizeof *runs, by_first_use);
    return runs;
}

static Box bounds_of_faces(const Geometry *geometry, size_t first, size_t end)
{
    Box box = box_empty();
    for (size_t f = first; f < end; f++)
        for (int c = 0; c < 3; c++)
            box = box_with(box,
                           geometry->positions.items[geometry->faces.items[f].corners[c].position]);
    return box;
}

static void recentre(Cutting *cut, unsigned tasks)
{
    uint64_t count = cut->geometry->faces.count;
    Box parts[MOST_TASKS], box = box_empty();
#pragma omp taskloop shared(parts) if (tasks > 1)
    for (unsigned i = 0; i < tasks; i++)
        parts[i] = bounds_of_faces(cut->geometry, (size_t)(count * i / tasks),
                                   (size_t)(count * (i + 1) / tasks));
    for (unsigned i = 0; i < tasks; i++)
        box = box_union(box, parts[i]);
    /* Near the origin floats are precise, and vertices keep the bits that a GPU would get. */
    if (vec_largest(box_centre(box)) > 2 * vec_largest(box_size(box)))
        cut->centre = box_centre(box);
    box = (Box){vec_sub(box.low, cut->centre), vec_sub(box.high, cut->centre)};
    int exponent;
    frexp(fmax(vec_largest(box.low), vec_largest(box.high)) + 1e-100, &exponent);
    double scale = ldexp(1, exponent);
    cut->shrink = 1 / scale;
    cut->mesh->bounds = (Box){vec_scale(box.low, 1 / scale), vec_scale(box.high, 1 / scale)};
    cut->mesh->to_model = matrix_product(matrix_translation(cut->centre),
                                         matrix_scaling((Vec3){scale, scale, scale}));
}

typedef struct {
    uint32_t key;
    int32_t face;
} SortedFace;

/* A coordinate from 0 to 1 as ten bits, with two zeros after each. */
static uint32_t spread_bits(double coordinate)
{
    uint32_t bits = (uint32_t)(coordinate * ((1 << MORTON_BITS) - 1));
    bits = (bits | bits << 16) & 0x030000FF;
    bits = (bits | bits << 8) & 0x0300F00F;
    bits = (bits | bits << 4) & 0x030C30C3;
    return (bits | bits << 2) & 0x09249249;
}

/* A Morton code, under two bits that keep large triangles from widening small ones' clusters. */
static void find_keys(const Cutting *cut, SortedFace *faces, int count)
{
    const Vec3 *positions = cut->geometry->positions.items;
    const Face *all = cut->geometry->faces.items;
    const Box bounds = cut->mesh->bounds;
    const double shrink = 1 / (vec_largest(box_size(bounds)) + 1e-100);
#pragma omp taskloop grainsize(8192)
    for (size_t i = 0; i < (size_t)count; i++) {
        const Corner *corners = all[faces[i].face].corners;
        Box box = {positions[corners[0].position], positions[corners[0].position]};
        box =
            box_with(box_with(box, positions[corners[1].position]), positions[corners[2].position]);
        box = (Box){stored(cut, box.low), stored(cut, box.high)};
        double size = vec_largest(box_size(box)) * shrink;
        Vec3 centre = vec_scale(vec_sub(box_centre(box), bounds.low), shrink);
        uint32_t size_class = (uint32_t)(size > 1.0 / 32) + (size > 1.0 / 4);
        faces[i].key = size_class << 3 * MORTON_BITS | spread_bits(centre.x) << 2 |
                       spread_bits(centre.z) << 1 | spread_bits(centre.y);
    }
}

/* Its three rounds leave the sorted faces in `spare`. */
static void radix_sort(SortedFace *faces, SortedFace *spare, int count)
{
    enum { DIGIT = (1 << RADIX_BITS) - 1 };
    int starts[3][DIGIT + 2] = {0};
    for (int i = 0; i < count; i++) {
        uint32_t key = faces[i].key;
        starts[0][(key & DIGIT) + 1]++;
        starts[1][(key >> RADIX_BITS & DIGIT) + 1]++;
        starts[2][(key >> 2 * RADIX_BITS) + 1]++;
    }
    for (int round = 0; round < 3; round++) {
        int *start = starts[round];
        for (int d = 0; d < DIGIT; d++)
            start[d + 1] += start[d];
        for (int i = 0; i < count; i++)
            spare[start[faces[i].key >> round * RADIX_BITS & DIGIT]++] = faces[i];
        SortedFace *sorted = spare;
        spare = faces;
        faces = sorted;
    }
}

/* Sorted faces of one material that belong together. They become one cluster, or more if they do
 * not fit. */
typedef struct {
    const Material *material;
    int first, end;
} Piece;

typedef LIST(Piece) Pieces;

/* Halves a run of faces where their keys first differ, which is along a wall of the Morton grid. */
static bool cut_into_pieces(const SortedFace *faces, Piece run, Pieces *pieces)
{
    uint32_t differing = faces[run.first].key ^ faces[run.end - 1].key;
    if (!differing || run.end - run.first <= CLUSTER_TRIANGLES)
        return PUSH(*pieces, run);
    uint32_t bit = 0x80000000U >> __builtin_clz(differing);
    int middle = run.end - 1;
    for (int before = run.first; middle - before > 1;) {
        int probe = before + (middle - before) / 2;
        *(faces[probe].key & bit ? &middle : &before) = probe;
    }
    return cut_into_pieces(faces, (Piece){run.material, run.first, middle}, pieces) &&
           cut_into_pieces(faces, (Piece){run.material, middle, run.end}, pieces);
}

/* The faces of each material are sorted by themselves. */
static bool sort_faces(const Cutting *cut, const FaceRun *runs, SortedFace *unsorted,
                       SortedFace *faces, Pieces *pieces)
{
    Mesh *mesh = cut->mesh;
    for (int first = 0, end = 0; first < mesh->triangle_count; first = end) {
        const Material *material = runs->material;
        mesh->has_cutoffs |= material && material->cutoff > 0;
        for (; end < mesh->triangle_count && runs->material == material; runs++)
            for (int f = runs->first; f < runs->end; f++)
                unsorted[end++].face = f;
        find_keys(cut, unsorted + first, end - first);
        radix_sort(unsorted + first, faces + first, end - first);
        if (!cut_into_pieces(faces, (Piece){material, first, end}, pieces))
            return false;
    }
    return true;
}

static bool same_uv(const Geometry *geometry, int first, int second)
{
    if (first == second)
        return true;
    TexturePoint a = uv_at(geometry, first), b = uv_at(geometry, second);
    return a.u == b.u && a.v == b.v;
}

/* A hash table of the latest vertex at each position. A vertex of an earlier cluster counts as an
 * empty slot, so it is never cleared. */
enum { SLOT_BITS = 11, SLOTS = 1 << SLOT_BITS };
typedef struct {
    int position, vertex;
} Slot;

static inline Slot *slot_of(Slot *slots, int position, int first_vertex)
{
    uint32_t at = (uint32_t)position * 0x9E3779B1U >> (32 - SLOT_BITS);
    while ((slots[at].position ^ position) & (first_vertex - 1 - slots[at].vertex) >> 31)
        at = (at + 1) % SLOTS;
    return &slots[at];
}

/* Packs as many of a piece's faces as fit. Corners share a vertex if they have the same position
 * and uv. Whether one adds a vertex is a toss-up, so each is written as if it did. */
static Cluster pack_cluster(const Cutting *cut, const SortedFace *sorted, Piece piece, int start,
                            Slot *slots)
{
    const Face *faces = cut->geometry->faces.items;
    const Mesh mesh = *cut->mesh;
    int *position_of = cut->position_of, *uv_of = cut->uv_of, next = start, t = piece.first;
    int earlier_twins[CLUSTER_VERTICES]; /* each vertex's predecessor at the same position */
    bool has_uvs = cut->has_uvs, mapped = has_map(piece.material);
    for (; t < MIN(piece.end, piece.first + CLUSTER_TRIANGLES) &&
           next - start + 3 <= CLUSTER_VERTICES;
         t++) {
        __builtin_prefetch(&faces[sorted[MIN(t + 16, mesh.triangle_count - 1)].face]);
        const Corner *corners = faces[mesh.order[t] = sorted[t].face].corners;
#pragma GCC unroll 3
        for (int c = 0; c < 3; c++) {
            int position = position_of[next] = corners[c].position;
            Slot *slot = slot_of(slots, position, start);
            int latest = slot->vertex, twin = latest;
            if (has_uvs) {
                uv_of[next] = mapped ? corners[c].uv : NO_UV;
                earlier_twins[next - start] = latest;
                while (twin >= start && !same_uv(cut->geometry, uv_of[twin], uv_of[next]))
                    twin = earlier_twins[twin - start];
            }
            int is_new = -(twin < start);
            slot->position = position, slot->vertex = latest + ((next - latest) & is_new);
            mesh.corners[c][t] = (uint8_t)(twin + ((next - twin) & is_new) - start);
            next -= is_new;
        }
    }
    return (Cluster){start, next - start, piece.first, t - piece.first, piece.material};
}

typedef struct {
    LIST(Cluster) clusters;
    bool failed;
} Packed;

static Packed pack_pieces(const Cutting *cut, const SortedFace *sorted, const Piece *first,
                          const Piece *end)
{
    Slot slots[SLOTS];
    memset(slots, -1, sizeof slots);
    Packed packed = {0};
    for (int vertex = first < end ? 3 * first->first : 0; first < end; first++)
        for (Piece left = *first; left.first < left.end;) {
            Cluster cluster = pack_cluster(cut, sorted, left, vertex, slots);
            packed.failed |= !PUSH(packed.clusters, cluster);
            left.first += cluster.triangle_count, vertex += cluster.vertex_count;
        }
    return packed;
}

static bool pack_all(Cutting *cut, const SortedFace *sorted, const Pieces *pieces, unsigned tasks)
{
    Packed packed[MOST_TASKS];
#pragma omp taskloop shared(packed) if (tasks > 1)
    for (unsigned i = 0; i < tasks; i++)
        packed[i] = pack_pieces(cut, sorted, pieces->items + pieces->count * i / tasks,
                                pieces->items + pieces->count * (i + 1) / tasks);
    bool ok = true;
    for (unsigned i = 0; i < tasks; i++) {
        ok = ok && !packed[i].failed;
        for (size_t k = 0; ok && k < packed[i].clusters.count; k++)
            ok = PUSH(cut->clusters, packed[i].clusters.items[k]);
        free(packed[i].clusters.items);
    }
    return ok;
}

/* It frees its own scratch, which keeps the peak low. */
bool cut_into_clusters(Cutting *cut, Arena *arena, int threads)
{
    Mesh *mesh = cut->mesh;
    unsigned tasks =
        (unsigned)CLAMP(mesh->triangle_count / LEAST_TASK, 1, MIN(threads, MOST_TASKS));
    recentre(cut, tasks);
    Arena scratch = {0};
    const FaceRun *runs = group_by_material(&scratch, cut->geometry);
    SortedFace *unsorted = TAKE(&scratch, SortedFace, mesh->triangle_count),
               *sorted = TAKE(&scratch, SortedFace, mesh->triangle_count);
    mesh->order = TAKE(arena, int32_t, mesh->triangle_count);
    bool ok = runs && unsorted && sorted && mesh->order;
    for (int c = 0; c < 3; c++) {
        mesh->corners[c] = TAKE_ZEROED(arena, uint8_t, mesh->triangle_count + MAX_LANES);
        ok = ok && mesh->corners[c];
    }
    Pieces pieces = {0};
    ok = ok && sort_faces(cut, runs, unsorted, sorted, &pieces) &&
         pack_all(cut, sorted, &pieces, tasks);
    free(pieces.items);
    arena_free(&scratch);
    return ok;
}
