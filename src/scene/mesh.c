#include "scene/mesh.h"

#include "base/isa.h"

#include <string.h>

enum { MORTON_BITS = 10, RADIX_BITS = 11 };

typedef struct {
    uint32_t key;
    int32_t face;
} SortedFace;

typedef struct {
    const Geometry *geometry;
    Mesh *mesh;
    Vec3 centre;
    double shrink;
    SortedFace *faces;
    LIST(Cluster) clusters;
    int *vertex_of;   /* for each position, its latest vertex */
    int *position_of; /* for each vertex */
    int vertex_count;
    int32_t (*normal_sums)[3]; /* of the corners at each position */
} Builder;

static Vec3 stored(const Builder *builder, int position)
{
    Vec3 point = builder->geometry->positions.items[position];
    return vec_scale(vec_sub(point, builder->centre), builder->shrink);
}

static void recentre(Builder *builder)
{
    const Geometry *geometry = builder->geometry;
    Box box = box_empty();
    for (size_t f = 0; f < geometry->faces.count; f++)
        for (int c = 0; c < 3; c++)
            box = box_with(box,
                           geometry->positions.items[geometry->faces.items[f].corners[c].position]);
    /* Near the origin, floats are fine enough, and the vertices keep the bits that a GPU would get.
     */
    if (vec_largest(box_centre(box)) > 2 * vec_largest(box_size(box)))
        builder->centre = box_centre(box);
    box = (Box){vec_sub(box.low, builder->centre), vec_sub(box.high, builder->centre)};
    int exponent;
    frexp(fmax(vec_largest(box.low), vec_largest(box.high)) + 1e-100, &exponent);
    double scale = ldexp(1, exponent);
    builder->shrink = 1 / scale;
    builder->mesh->bounds = (Box){vec_scale(box.low, 1 / scale), vec_scale(box.high, 1 / scale)};
    builder->mesh->to_model = matrix_product(matrix_translation(builder->centre),
                                             matrix_scaling((Vec3){scale, scale, scale}));
}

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
static uint32_t sort_key(const Builder *builder, const Face *face)
{
    Box box = box_empty();
    for (int c = 0; c < 3; c++)
        box = box_with(box, stored(builder, face->corners[c].position));
    Box bounds = builder->mesh->bounds;
    double shrink = 1 / (vec_largest(box_size(bounds)) + 1e-100),
           size = vec_largest(box_size(box)) * shrink;
    Vec3 centre = vec_scale(vec_sub(box_centre(box), bounds.low), shrink);
    uint32_t size_class = (uint32_t)(size > 1.0 / 32) + (size > 1.0 / 4);
    return size_class << 3 * MORTON_BITS | spread_bits(centre.x) << 2 | spread_bits(centre.z) << 1 |
           spread_bits(centre.y);
}

/* Returns whichever of the two arrays ends up sorted. */
static SortedFace *radix_sort(SortedFace *faces, SortedFace *spare, int count)
{
    const uint32_t digit = (1 << RADIX_BITS) - 1;
    for (int shift = 0; shift < 32; shift += RADIX_BITS) {
        int start[(1 << RADIX_BITS) + 1] = {0};
        for (int i = 0; i < count; i++)
            start[(faces[i].key >> shift & digit) + 1]++;
        for (uint32_t d = 0; d < digit; d++)
            start[d + 1] += start[d];
        for (int i = 0; i < count; i++)
            spare[start[faces[i].key >> shift & digit]++] = faces[i];
        SortedFace *sorted = spare;
        spare = faces;
        faces = sorted;
    }
    return faces;
}

/* Packs sorted faces into one cluster, or more if they do not fit. */
static bool add_clusters(Builder *builder, int first, int end)
{
    while (first < end) {
        Cluster cluster = {.first_vertex = builder->vertex_count, .first_triangle = first};
        for (; first < end && cluster.triangle_count < CLUSTER_TRIANGLES &&
               cluster.vertex_count + 3 <= CLUSTER_VERTICES;
             first++, cluster.triangle_count++)
            for (int c = 0; c < 3; c++) {
                int position =
                    builder->geometry->faces.items[builder->faces[first].face].corners[c].position;
                int *vertex = &builder->vertex_of[position];
                if (*vertex < cluster.first_vertex) {
                    *vertex = cluster.first_vertex + cluster.vertex_count++;
                    builder->position_of[*vertex] = position;
                }
                builder->mesh->corners[c][first] = (uint8_t)(*vertex - cluster.first_vertex);
            }
        builder->vertex_count += cluster.vertex_count;
        if (!PUSH(builder->clusters, cluster))
            return false;
    }
    return true;
}

/* Halves a run of faces where their keys first differ, which is along a wall of the Morton grid. */
static bool cut_into_clusters(Builder *builder, int first, int end)
{
    uint32_t differing = builder->faces[first].key ^ builder->faces[end - 1].key;
    if (!differing || end - first <= CLUSTER_TRIANGLES)
        return add_clusters(builder, first, end);
    uint32_t bit = 0x80000000U >> __builtin_clz(differing);
    int middle = first;
    while (!(builder->faces[middle].key & bit))
        middle++;
    return cut_into_clusters(builder, first, middle) && cut_into_clusters(builder, middle, end);
}

static void fill_cluster(const Builder *builder, const PackedNormal *normals, int index)
{
    Mesh *mesh = builder->mesh;
    Cluster cluster = mesh->clusters[index] = builder->clusters.items[index];
    Box box = box_empty();
    for (int v = cluster.first_vertex; v < cluster.first_vertex + cluster.vertex_count; v++) {
        Vec3 point = stored(builder, builder->position_of[v]);
        float row[4] = {(float)point.x, (float)point.y, (float)point.z, 0};
        const int32_t *sum = builder->normal_sums[builder->position_of[v]];
        memcpy(&row[3], &(PackedNormal){pack_normal((Vec3){sum[0], sum[1], sum[2]})},
               sizeof row[3]);
        memcpy(mesh->vertices + 4 * (size_t)v, row, sizeof row);
        box = box_with(box, point);
    }
    /* The slack covers the rounding of the vertices and of their transformation. */
    Vec3 c = box_centre(box), h = vec_scale(box_size(box), 0.5);
    const double centre[] = {c.x, c.y, c.z}, half[] = {h.x, h.y, h.z}, slack = 0x1p-19;
    for (int axis = 0; axis < 3; axis++) {
        mesh->box_centre[axis][index] = (float)centre[axis];
        mesh->box_half[axis][index] = (float)(half[axis] + slack);
    }
    for (int t = cluster.first_triangle; t < cluster.first_triangle + cluster.triangle_count; t++) {
        mesh->order[t] = builder->faces[t].face;
        for (int corner = 0; corner < 3; corner++)
            mesh->normals[corner][t] = normals[3 * mesh->order[t] + corner];
    }
}

static bool sort_faces(Builder *builder, Arena *scratch, int threads)
{
    int count = builder->mesh->triangle_count;
    SortedFace *faces = TAKE(scratch, SortedFace, 2 * count);
    if (!faces)
        return false;
#pragma omp parallel for num_threads(threads) if (count > 8192)
    for (int f = 0; f < count; f++)
        faces[f] = (SortedFace){sort_key(builder, &builder->geometry->faces.items[f]), f};
    builder->faces = radix_sort(faces, faces + count, count);
    return true;
}

static bool find_clusters(Builder *builder, Arena *arena, Arena *scratch)
{
    Mesh *mesh = builder->mesh;
    size_t position_count = builder->geometry->positions.count;
    builder->vertex_of = TAKE(scratch, int, position_count);
    builder->position_of = TAKE(scratch, int, 3 * mesh->triangle_count);
    builder->normal_sums = arena_take_zeroed(scratch, position_count, sizeof *builder->normal_sums);
    bool ok = builder->vertex_of && builder->position_of && builder->normal_sums;
    for (int c = 0; c < 3; c++) {
        mesh->corners[c] = TAKE_ZEROED(arena, uint8_t, mesh->triangle_count + MAX_LANES);
        ok = ok && mesh->corners[c];
    }
    if (!ok)
        return false;
    memset(builder->vertex_of, -1, position_count * sizeof(int));
    return cut_into_clusters(builder, 0, mesh->triangle_count);
}

static void sum_normals(const Builder *builder, const PackedNormal *normals)
{
    for (int f = 0; f < builder->mesh->triangle_count; f++)
        for (int c = 0; c < 3; c++) {
            int32_t *sum =
                builder->normal_sums[builder->geometry->faces.items[f].corners[c].position];
            for (int axis = 0; axis < 3; axis++)
                sum[axis] =
                    (int32_t)((uint32_t)sum[axis] +
                              (uint32_t)(((normals[3 * f + c] >> 10 * axis & 1023) ^ 512) - 512));
        }
}

static bool fill_mesh(Builder *builder, Arena *arena, const PackedNormal *normals, int threads)
{
    Mesh *mesh = builder->mesh;
    mesh->cluster_count = (int)builder->clusters.count;
    mesh->clusters = TAKE(arena, Cluster, mesh->cluster_count);
    mesh->vertices =
        TAKE_ZEROED(arena, float, 4 * (size_t)(builder->vertex_count + CLUSTER_VERTICES));
    mesh->order = TAKE(arena, int32_t, mesh->triangle_count);
    bool ok = normals && mesh->clusters && mesh->vertices && mesh->order;
    for (int i = 0; i < 3; i++) {
        mesh->box_centre[i] = TAKE_ZEROED(arena, float, mesh->cluster_count + MAX_LANES);
        mesh->box_half[i] = TAKE_ZEROED(arena, float, mesh->cluster_count + MAX_LANES);
        mesh->normals[i] = TAKE_ZEROED(arena, PackedNormal, mesh->triangle_count + MAX_LANES);
        ok = ok && mesh->box_centre[i] && mesh->box_half[i] && mesh->normals[i];
    }
    if (!ok)
        return false;
    sum_normals(builder, normals);
#pragma omp parallel for num_threads(threads) if (mesh->cluster_count > 64)
    for (int i = 0; i < mesh->cluster_count; i++)
        fill_cluster(builder, normals, i);
    return true;
}

Mesh *mesh_build(Arena *arena, const Geometry *geometry, double crease, int threads)
{
    Builder builder = {.geometry = geometry, .mesh = TAKE_ZEROED(arena, Mesh, 1)};
    if (!builder.mesh)
        return NULL;
    builder.mesh->triangle_count = (int)geometry->faces.count;
    recentre(&builder);
    Arena scratch = {0};
    bool ok =
        sort_faces(&builder, &scratch, threads) && find_clusters(&builder, arena, &scratch) &&
        fill_mesh(&builder, arena, corner_normals(&scratch, geometry, crease, threads), threads);
    free(builder.clusters.items);
    arena_free(&scratch);
    return ok ? builder.mesh : NULL;
}

Box cluster_box(const Mesh *mesh, int cluster)
{
    float *const *c = mesh->box_centre, *const *h = mesh->box_half;
    Vec3 centre = {c[0][cluster], c[1][cluster], c[2][cluster]};
    Vec3 half = {h[0][cluster], h[1][cluster], h[2][cluster]};
    return (Box){vec_sub(centre, half), vec_add(centre, half)};
}

Vec3 cluster_vertex(const Mesh *mesh, const Cluster *cluster, int triangle, int corner)
{
    int vertex = cluster->first_vertex + mesh->corners[corner][cluster->first_triangle + triangle];
    const float *row = mesh->vertices + 4 * (size_t)vertex;
    return (Vec3){row[0], row[1], row[2]};
}
