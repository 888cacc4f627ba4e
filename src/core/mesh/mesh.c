#include "core/mesh/mesh.h"

#include "core/base/isa.h"

#include <string.h>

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

enum { MORTON_BITS = 10, RADIX_BITS = 11, NO_UV = -1 };

typedef struct {
    uint32_t key;
    int32_t face;
} SortedFace;

/* Far past any texture's detail, and small enough to multiply. */
#define MAX_UV 1e9f

typedef struct {
    const Geometry *geometry;
    Mesh *mesh;
    Vec3 centre;
    double shrink;
    bool has_uvs;
    LIST(Cluster) clusters;
    int *position_of, *uv_of; /* for each vertex; NO_UV where its material has no map */
    Normals normals;

    /* While the clusters are cut: */
    SortedFace *faces;
    int sorted_count;
    const Material *material;
    int *vertex_of;                     /* for each position, its latest vertex */
    int earlier_twin[CLUSTER_VERTICES]; /* each vertex's predecessor at the same position */
} Builder;

static Vec3 stored(const Builder *builder, Vec3 position)
{
    return vec_scale(vec_sub(position, builder->centre), builder->shrink);
}

static void recentre(Builder *builder)
{
    const Geometry *geometry = builder->geometry;
    Box box = box_empty();
    for (size_t f = 0; f < geometry->faces.count; f++)
        for (int c = 0; c < 3; c++)
            box = box_with(box,
                           geometry->positions.items[geometry->faces.items[f].corners[c].position]);
    /* Near the origin floats are precise, and vertices keep the bits that a GPU would get. */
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
static void find_keys(const Builder *builder, SortedFace *faces, int count)
{
    const Vec3 *positions = builder->geometry->positions.items;
    const Face *all = builder->geometry->faces.items;
    const Box bounds = builder->mesh->bounds;
    const double shrink = 1 / (vec_largest(box_size(bounds)) + 1e-100);
#pragma omp taskloop grainsize(8192)
    for (size_t i = 0; i < (size_t)count; i++) {
        const Corner *corners = all[faces[i].face].corners;
        Box box = {positions[corners[0].position], positions[corners[0].position]};
        box =
            box_with(box_with(box, positions[corners[1].position]), positions[corners[2].position]);
        box = (Box){stored(builder, box.low), stored(builder, box.high)};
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

static bool has_map(const Material *material)
{
    return material && (material->color_map.bitmap || material->alpha_map.bitmap);
}

static TexturePoint uv_at(const Geometry *geometry, int uv)
{
    if (uv < 0)
        return (TexturePoint){0, 0};
    TexturePoint point = geometry->uvs.items[uv];
    return (TexturePoint){CLAMP(point.u, -MAX_UV, MAX_UV), CLAMP(point.v, -MAX_UV, MAX_UV)};
}

static bool same_uv(const Geometry *geometry, int first, int second)
{
    if (first == second)
        return true;
    TexturePoint a = uv_at(geometry, first), b = uv_at(geometry, second);
    return a.u == b.u && a.v == b.v;
}

/* The corners of a cluster share a vertex if they have the same position and uv. Returns this
 * corner's, or one below `first_vertex`. */
static int twin_with_uv(const Builder *builder, int latest, int first_vertex, int uv)
{
    while (latest >= first_vertex && !same_uv(builder->geometry, builder->uv_of[latest], uv))
        latest = builder->earlier_twin[latest - first_vertex];
    return latest;
}

/* Packs sorted faces into one cluster, as many as fit. Whether a corner adds a vertex is a toss-up,
 * so each is written as if it did. */
static Cluster pack_cluster(Builder *builder, int first, int end)
{
    const Face *faces = builder->geometry->faces.items;
    const Mesh mesh = *builder->mesh;
    int *vertex_of = builder->vertex_of, *position_of = builder->position_of;
    int start = mesh.vertex_count, next = start, t = first;
    bool has_uvs = builder->has_uvs, mapped = has_map(builder->material);
    for (; t < MIN(end, first + CLUSTER_TRIANGLES) && next - start + 3 <= CLUSTER_VERTICES; t++) {
        __builtin_prefetch(&faces[builder->faces[MIN(t + 16, builder->sorted_count - 1)].face]);
        const Corner *corners = faces[mesh.order[t] = builder->faces[t].face].corners;
#pragma GCC unroll 3
        for (int c = 0; c < 3; c++) {
            int position = position_of[next] = corners[c].position, latest = vertex_of[position],
                twin = latest;
            if (has_uvs) {
                builder->uv_of[next] = mapped ? corners[c].uv : NO_UV;
                builder->earlier_twin[next - start] = latest;
                twin = twin_with_uv(builder, latest, start, builder->uv_of[next]);
            }
            int is_new = -(twin < start);
            vertex_of[position] = latest + ((next - latest) & is_new);
            mesh.corners[c][t] = (uint8_t)(twin + ((next - twin) & is_new) - start);
            next -= is_new;
        }
    }
    builder->mesh->vertex_count = next;
    return (Cluster){start, next - start, first, t - first, builder->material};
}

static bool add_clusters(Builder *builder, int first, int end)
{
    for (Cluster cluster; first < end; first += cluster.triangle_count) {
        cluster = pack_cluster(builder, first, end);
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
    int middle = end - 1;
    for (int before = first; middle - before > 1;) {
        int probe = before + (middle - before) / 2;
        *(builder->faces[probe].key & bit ? &middle : &before) = probe;
    }
    return cut_into_clusters(builder, first, middle) && cut_into_clusters(builder, middle, end);
}

static uint16_t pack_channel(float value)
{
    return (uint16_t)(CLAMP(value, 0, 1) * FULL_COLOR + 0.5f);
}

static void fill_attributes(const Builder *builder, Cluster *cluster)
{
    const Mesh *mesh = builder->mesh;
    int first = cluster->first_vertex, end = first + cluster->vertex_count;
    for (int v = first; mesh->uvs && v < end; v++)
        mesh->uvs[v] = uv_at(builder->geometry, builder->uv_of[v]);
    int least = FULL_COLOR, greatest = mesh->colors ? 0 : FULL_COLOR;
    for (int v = first; mesh->colors && v < end; v++) {
        VertexColor c = builder->geometry->colors.items[builder->position_of[v]];
        mesh->colors[v] = (PackedColor){
            {pack_channel(c.r), pack_channel(c.g), pack_channel(c.b), pack_channel(c.a)}};
        least = MIN(least, mesh->colors[v].rgba[3]);
        greatest = MAX(greatest, mesh->colors[v].rgba[3]);
    }
    cluster->least_alpha = (float)least / FULL_COLOR;
    cluster->greatest_alpha = (float)greatest / FULL_COLOR;
}

static TreeItem fill_leaves(const Mesh *mesh, int index)
{
    const Cluster *cluster = &mesh->clusters[index];
    TreeItem leaves[CLUSTER_TRIANGLES / LEAF_TRIANGLES];
    int count = 0;
    for (int first = 0; first < cluster->triangle_count; first += LEAF_TRIANGLES) {
        Box box = box_empty();
        for (int t = first; t < MIN(first + LEAF_TRIANGLES, cluster->triangle_count); t++)
            for (int corner = 0; corner < 3; corner++)
                box = box_with(box, cluster_vertex(mesh, cluster, t, corner));
        leaves[count++] = tree_item(box, ~(index * CLUSTER_TRIANGLES + first));
    }
    return tree_fill_node(mesh->tree, index, leaves, count);
}

static void fill_cluster(const Builder *builder, int index)
{
    Mesh *mesh = builder->mesh;
    Cluster cluster = mesh->clusters[index] = builder->clusters.items[index];
    Box box = box_empty();
    for (int v = cluster.first_vertex; v < cluster.first_vertex + cluster.vertex_count; v++) {
        Vec3 point = stored(builder, builder->geometry->positions.items[builder->position_of[v]]);
        float row[4] = {(float)point.x, (float)point.y, (float)point.z, 0};
        memcpy(&row[3], &builder->normals.of_positions[builder->position_of[v]], sizeof row[3]);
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
    for (int t = cluster.first_triangle; t < cluster.first_triangle + cluster.triangle_count; t++)
        memcpy(mesh->normals[t], &builder->normals.of_corners[3 * mesh->order[t]],
               sizeof *mesh->normals);
    fill_attributes(builder, &mesh->clusters[index]);
}

/* Sorts and cuts the faces of each material by themselves. */
static bool cut_groups(Builder *builder, const FaceRun *runs, SortedFace *unsorted)
{
    Mesh *mesh = builder->mesh;
    for (int first = 0, end = 0; first < mesh->triangle_count; first = end) {
        builder->material = runs->material;
        mesh->has_cutoffs |= runs->material && runs->material->cutoff > 0;
        for (; end < mesh->triangle_count && runs->material == builder->material; runs++)
            for (int f = runs->first; f < runs->end; f++)
                unsorted[end++].face = f;

        find_keys(builder, unsorted + first, end - first);
        radix_sort(unsorted + first, builder->faces + first, end - first);
        builder->sorted_count = end;
        if (!cut_into_clusters(builder, first, end))
            return false;
    }
    return true;
}

/* It frees its own scratch, which keeps the peak low. */
static bool find_clusters(Builder *builder, Arena *arena)
{
    Mesh *mesh = builder->mesh;
    size_t position_count = builder->geometry->positions.count;
    Arena scratch = {0};
    const FaceRun *runs = group_by_material(&scratch, builder->geometry);
    SortedFace *unsorted = TAKE(&scratch, SortedFace, mesh->triangle_count);
    builder->faces = TAKE(&scratch, SortedFace, mesh->triangle_count);
    builder->vertex_of = TAKE(&scratch, int, position_count);
    mesh->order = TAKE(arena, int32_t, mesh->triangle_count);
    bool ok = runs && unsorted && builder->faces && builder->vertex_of && mesh->order;
    for (int c = 0; c < 3; c++) {
        mesh->corners[c] = TAKE_ZEROED(arena, uint8_t, mesh->triangle_count + MAX_LANES);
        ok = ok && mesh->corners[c];
    }
    if (ok)
        memset(builder->vertex_of, -1, position_count * sizeof(int));
    ok = ok && cut_groups(builder, runs, unsorted);
    arena_free(&scratch);
    return ok;
}

/* Only the padding is zeroed, so the rest is first touched by the thread that fills it. */
static void *take_padded(Arena *arena, int count, int padding, size_t size, bool *ok)
{
    char *items = arena_take(arena, (size_t)count + (size_t)padding, size);
    if (items)
        memset(items + (size_t)count * size, 0, (size_t)padding * size);
    *ok = *ok && items;
    return items;
}

static bool fill_clusters(const Builder *builder, Arena *arena, Arena *scratch, int threads)
{
    Mesh *mesh = builder->mesh;
    int vertices = mesh->vertex_count,
        clusters = mesh->cluster_count = (int)builder->clusters.count;
    bool ok = true;
    mesh->clusters = take_padded(arena, clusters, 0, sizeof(Cluster), &ok);
    mesh->vertices = take_padded(arena, vertices, CLUSTER_VERTICES, 4 * sizeof(float), &ok);
    if (builder->has_uvs)
        mesh->uvs = take_padded(arena, vertices, CLUSTER_VERTICES, sizeof(TexturePoint), &ok);
    if (builder->geometry->colors.count)
        mesh->colors = take_padded(arena, vertices, CLUSTER_VERTICES, sizeof(PackedColor), &ok);
    for (int i = 0; i < 3; i++) {
        mesh->box_centre[i] = take_padded(arena, clusters, MAX_LANES, sizeof(float), &ok);
        mesh->box_half[i] = take_padded(arena, clusters, MAX_LANES, sizeof(float), &ok);
    }
    mesh->normals =
        take_padded(arena, mesh->triangle_count, MAX_LANES + 1, sizeof *mesh->normals, &ok);
    mesh->tree = TAKE(arena, TreeNode, clusters + tree_room(clusters));
    TreeItem *items = TAKE(scratch, TreeItem, clusters);
    if (!ok || !mesh->tree || !items)
        return false;
#pragma omp parallel for num_threads(threads) if (clusters > 64)
    for (int i = 0; i < clusters; i++) {
        fill_cluster(builder, i);
        items[i] = fill_leaves(mesh, i);
    }
    tree_build(mesh->tree, clusters, items, clusters);
    return true;
}

Mesh *mesh_build(Arena *arena, const Geometry *geometry, double crease, int threads, int isa)
{
    Builder builder = {.geometry = geometry, .mesh = TAKE_ZEROED(arena, Mesh, 1)};
    if (!builder.mesh)
        return NULL;
    static _Atomic uint64_t built;
    builder.mesh->serial = ++built;
    builder.mesh->triangle_count = (int)geometry->faces.count;
    for (size_t i = 0; geometry->uvs.count && i < geometry->runs.count; i++)
        builder.has_uvs |= has_map(geometry->runs.items[i].material);
    Arena scratch = {0};
    builder.position_of = TAKE(&scratch, int, 3 * geometry->faces.count);
    builder.uv_of = TAKE(&scratch, int, builder.has_uvs ? 3 * geometry->faces.count : 0);
    bool has_clusters = false, has_normals = false;
    /* One thread cuts the clusters, and then joins those that find the normals. */
#pragma omp parallel num_threads(threads) if (geometry->faces.count > 4096)
    {
#pragma omp single nowait
        {
            recentre(&builder);
            has_clusters = builder.position_of && builder.uv_of && find_clusters(&builder, arena);
        }
#pragma omp single
        has_normals = find_normals(&scratch, geometry, crease, threads, isa, &builder.normals);
    }
    bool ok = has_clusters && has_normals && fill_clusters(&builder, arena, &scratch, threads);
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

Vec3 mesh_vertex_at(const Mesh *mesh, int vertex)
{
    const float *row = mesh->vertices + 4 * (size_t)vertex;
    return (Vec3){row[0], row[1], row[2]};
}

Vec3 cluster_vertex(const Mesh *mesh, const Cluster *cluster, int triangle, int corner)
{
    return mesh_vertex_at(mesh, cluster->first_vertex +
                                    mesh->corners[corner][cluster->first_triangle + triangle]);
}

Solidity cluster_solidity(const Mesh *mesh, const Cluster *cluster)
{
    const Material *material = cluster->material;
    if (!material || !(material->cutoff > 0))
        return SOLID;
    float alpha = (float)material->alpha, cutoff = (float)material->cutoff;
    if (alpha * cluster->greatest_alpha < cutoff)
        return CUT_AWAY;
    bool mapped = mesh->uvs && (has_alpha(&material->color_map) || has_alpha(&material->alpha_map));
    return mapped || alpha * cluster->least_alpha < cutoff ? HOLED : SOLID;
}
