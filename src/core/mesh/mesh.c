#include "core/mesh/mesh.h"

#include "core/mesh/clusters.h"

#include <string.h>

static uint16_t pack_channel(float value)
{
    return (uint16_t)(CLAMP(value, 0, 1) * FULL_COLOR + 0.5f);
}

static void fill_attributes(const Cutting *cut, Cluster *cluster, int gaps)
{
    const Mesh *mesh = cut->mesh;
    int first = cluster->first_vertex, end = first + cluster->vertex_count;
    for (int v = first; mesh->uvs && v < end; v++)
        mesh->uvs[v] = uv_at(cut->geometry, cut->uv_of[v + gaps]);
    int least = FULL_COLOR, greatest = mesh->colors ? 0 : FULL_COLOR;
    for (int v = first; mesh->colors && v < end; v++) {
        VertexColor c = cut->geometry->colors.items[cut->position_of[v + gaps]];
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

static void fill_cluster(const Cutting *cut, const Normals *normals, int index)
{
    Mesh *mesh = cut->mesh;
    Cluster cluster = mesh->clusters[index];
    int gaps = cut->clusters.items[index].first_vertex - cluster.first_vertex;
    Box box = box_empty();
    for (int v = cluster.first_vertex; v < cluster.first_vertex + cluster.vertex_count; v++) {
        Vec3 point = stored(cut, cut->geometry->positions.items[cut->position_of[v + gaps]]);
        float row[4] = {(float)point.x, (float)point.y, (float)point.z, 0};
        memcpy(&row[3], &normals->of_positions[cut->position_of[v + gaps]], sizeof row[3]);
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
        memcpy(mesh->normals[t], &normals->of_corners[3 * mesh->order[t]], sizeof *mesh->normals);
    fill_attributes(cut, &mesh->clusters[index], gaps);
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

static bool fill_clusters(const Cutting *cut, const Normals *normals, Arena *arena, Arena *scratch,
                          int threads)
{
    Mesh *mesh = cut->mesh;
    int vertices = 0, clusters = mesh->cluster_count = (int)cut->clusters.count;
    bool ok = true;
    mesh->clusters = take_padded(arena, clusters, 0, sizeof(Cluster), &ok);
    for (int i = 0; ok && i < clusters; vertices += mesh->clusters[i++].vertex_count) {
        mesh->clusters[i] = cut->clusters.items[i];
        mesh->clusters[i].first_vertex = vertices;
    }
    mesh->vertex_count = vertices;
    mesh->vertices = take_padded(arena, vertices, CLUSTER_VERTICES, 4 * sizeof(float), &ok);
    if (cut->has_uvs)
        mesh->uvs = take_padded(arena, vertices, CLUSTER_VERTICES, sizeof(TexturePoint), &ok);
    if (cut->geometry->colors.count)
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
        fill_cluster(cut, normals, i);
        items[i] = fill_leaves(mesh, i);
    }
    tree_build(mesh->tree, clusters, items, clusters);
    return true;
}

Mesh *mesh_build(Arena *arena, const Geometry *geometry, double crease, int threads, int isa)
{
    Cutting cut = {.geometry = geometry, .mesh = TAKE_ZEROED(arena, Mesh, 1)};
    if (!cut.mesh)
        return NULL;
    static _Atomic uint64_t built;
    cut.mesh->serial = ++built;
    cut.mesh->triangle_count = (int)geometry->faces.count;
    for (size_t i = 0; geometry->uvs.count && i < geometry->runs.count; i++)
        cut.has_uvs |= has_map(geometry->runs.items[i].material);
    Arena scratch = {0};
    cut.position_of = TAKE(&scratch, int, 3 * geometry->faces.count);
    cut.uv_of = TAKE(&scratch, int, cut.has_uvs ? 3 * geometry->faces.count : 0);
    Normals normals;
    bool has_clusters = false, has_normals = false;
    /* One thread leads the cutting, and one the normals. The others take their tasks. */
#pragma omp parallel num_threads(threads) if (geometry->faces.count > 4096)
    {
#pragma omp single nowait
        has_clusters = cut.position_of && cut.uv_of && cut_into_clusters(&cut, arena, threads);
#pragma omp single
        has_normals = find_normals(&scratch, geometry, crease, threads, isa, &normals);
    }
    bool ok =
        has_clusters && has_normals && fill_clusters(&cut, &normals, arena, &scratch, threads);
    free(cut.clusters.items);
    arena_free(&scratch);
    return ok ? cut.mesh : NULL;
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
