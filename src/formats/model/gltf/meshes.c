#include "formats/model/gltf/primitives.h"

/* Primitives may share accessors, and nodes may pose one mesh in many ways, so a small file could
 * ask for any amount of work. It gets an allowance, and more for each byte of its buffers. */
#define FREE_TRIANGLES 4e6
#define TRIANGLES_PER_BYTE 4
#define READS_PER_TRIANGLE 16

/* What setting up a primitive or one of its morph targets costs, as so many triangles or reads. */
enum { OVERHEAD = 16 };

/* The smallest mesh takes the memory of about this many triangles. */
enum { MESH_OVERHEAD = 64 };

struct MeshPlan {
    const json_t *json;
    Primitive *primitives; /* those with triangles */
    size_t primitive_count;
    const json_t *weights; /* NULL if all are 0 */
    size_t morph_count;    /* of weights that are not */
    double triangles, glass_triangles, vertices, joint_reads;
    bool is_counted, is_built; /* in its own pose, which nodes share */
    const Mesh *mesh;
};

struct MeshUse {
    MeshPlan *plan;
    const GltfNode *node;
    const json_t *weights;
    const GltfSkin *skin;
    Instances instances;
    const Mesh *mesh; /* at rest; NULL if nothing of it is drawn */
};

/* NULL if all are 0. */
static const json_t *count_weights(Gltf *gltf, const json_t *weights, size_t *morph_count)
{
    *morph_count = 0;
    for (size_t i = 0; i < json_array_size(weights); i++) {
        const json_t *weight = json_array_get(weights, i);
        if (!json_is_real(weight))
            gltf_fail(gltf, weights, NULL, "expected a number as item %zu", i);
        *morph_count += json_real_value(weight) != 0;
    }
    return *morph_count ? weights : NULL;
}

static bool plan_mesh(Gltf *gltf, SceneMeshes *meshes, const json_t *json, MeshPlan *plan)
{
    const json_t *primitives = gltf_list(gltf, json, "primitives");
    plan->json = json;
    plan->weights = count_weights(gltf, gltf_list(gltf, json, "weights"), &plan->morph_count);
    plan->primitives = gltf_take(gltf, json_array_size(primitives), sizeof(Primitive));
    for (size_t i = 0; i < json_array_size(primitives) && !gltf->failed; i++) {
        Primitive *primitive = &plan->primitives[plan->primitive_count];
        if (!gltf_describe_primitive(gltf, gltf_object_at(gltf, primitives, i), primitive))
            continue;
        if (primitive->compressed) {
            primitive->next_compressed = meshes->compressed;
            meshes->compressed = primitive;
        }
        double triangles = (double)primitive->triangle_count;
        double vertices = MIN((double)primitive->vertex_count, 3 * triangles);
        plan->primitive_count++;
        plan->triangles += triangles;
        plan->glass_triangles += primitive->material->is_glass ? triangles : 0;
        plan->vertices += vertices;
        plan->joint_reads += 4 * primitive->joint_sets * (vertices + OVERHEAD);
    }
    return gltf_require(gltf, json, "primitives");
}

static bool has_own_pose(const MeshUse *use)
{
    return use->skin || use->weights != use->plan->weights;
}

static void count_build(SceneMeshes *meshes, const MeshUse *use, size_t morph_count)
{
    const MeshPlan *plan = use->plan;
    double overhead = OVERHEAD * (double)plan->primitive_count;
    meshes->built_triangles += plan->triangles + overhead + MESH_OVERHEAD;
    meshes->vertex_reads += plan->vertices * (double)morph_count +
                            overhead * (double)json_array_size(use->weights) +
                            (use->skin ? plan->joint_reads : 0);
}

bool gltf_use_mesh(Gltf *gltf, SceneMeshes *meshes, int index, const GltfNode *node)
{
    if (!meshes->plans &&
        !(meshes->plans = gltf_take(gltf, gltf_count(gltf, "meshes"), sizeof(MeshPlan))))
        return false;
    MeshPlan *plan = &meshes->plans[index];
    if (!plan->json && !plan_mesh(gltf, meshes, gltf_item(gltf, "meshes", index), plan))
        return false;
    MeshUse use = {plan, node, plan->weights, gltf_skin(gltf, node->json),
                   gltf_instances(gltf, node->json)};
    size_t morph_count = plan->morph_count;
    if (gltf_has(node->json, "weights")) {
        const json_t *weights =
            count_weights(gltf, gltf_list(gltf, node->json, "weights"), &morph_count);
        use.weights = json_equal(weights, plan->weights) ? plan->weights : weights;
    }
    if (gltf->failed || !plan->primitive_count)
        return !gltf->failed;
    if (has_own_pose(&use) || !plan->is_counted)
        count_build(meshes, &use, morph_count);
    plan->is_counted |= !has_own_pose(&use);

    double count = (double)use.instances.count;
    meshes->parts += count;
    meshes->triangles += count * plan->triangles;
    meshes->glass_triangles += count * plan->glass_triangles;
    if (meshes->parts > MAX_PARTS)
        return gltf_refuse(gltf, node->json, NULL, "more than %d instances of meshes", MAX_PARTS);
    if (meshes->triangles > MAX_TRIANGLES)
        return gltf_refuse(gltf, node->json, NULL, "more than %d triangles after instancing",
                           MAX_TRIANGLES);
    return gltf_allocated(gltf, PUSH(meshes->uses, use));
}

static bool check_work(Gltf *gltf, const SceneMeshes *meshes)
{
    double allowed = FREE_TRIANGLES + TRIANGLES_PER_BYTE * (double)gltf->buffer_bytes;
    if (meshes->built_triangles > allowed)
        return gltf_refuse(gltf, gltf->root, "meshes",
                           "they make %.0f triangles out of %lld bytes of buffers; the limit for "
                           "those is %.0f",
                           meshes->built_triangles, (long long)gltf->buffer_bytes, allowed);
    if (meshes->vertex_reads > READS_PER_TRIANGLE * allowed)
        return gltf_refuse(gltf, gltf->root, "meshes",
                           "morph targets and joints move vertices %.0f times; the limit for %lld "
                           "bytes of buffers is %.0f",
                           meshes->vertex_reads, (long long)gltf->buffer_bytes,
                           READS_PER_TRIANGLE * allowed);
    return true;
}

/* Windows and the covers of dials are best left out, so that light and sight pass. A model that is
 * mostly glass is best drawn. */
static bool is_drawn(Gltf *gltf, const SceneMeshes *meshes, const GltfMaterial *material)
{
    if (!material->is_glass)
        return true;
    if (2 * meshes->glass_triangles >= meshes->triangles)
        return gltf_ignore(gltf,
                           "the clearness of \"%s\"; a model that is mostly glass is drawn solid",
                           material->material->name);
    gltf_warn(gltf, "the glass \"%s\" is left out, so that light passes", material->material->name);
    return false;
}

/* NULL on failure, and if nothing of it is drawn. */
static const Mesh *build_mesh(Gltf *gltf, const SceneMeshes *meshes, const MeshUse *use)
{
    Deformation deformation = {use->weights, use->skin, use->node->to_model};
    Geometry geometry = {0};
    gltf_allocated(gltf, RESERVE(geometry.faces, (size_t)use->plan->triangles) &&
                             RESERVE(geometry.positions, (size_t)use->plan->vertices));
    for (size_t i = 0; i < use->plan->primitive_count && !gltf->failed; i++)
        if (is_drawn(gltf, meshes, use->plan->primitives[i].material))
            gltf_add_primitive(gltf, &use->plan->primitives[i], &deformation, &geometry);
    if (gltf->failed || !geometry.faces.count) {
        geometry_free(&geometry);
        return NULL;
    }
    const Mesh *mesh = loader_mesh(gltf->loader, &geometry);
    gltf_check(gltf, mesh);
    return mesh;
}

static bool place(Gltf *gltf, const MeshUse *use)
{
    for (size_t i = 0; use->mesh && i < use->instances.count && !gltf->failed; i++) {
        Matrix instance = gltf_instance_matrix(gltf, &use->instances, i);
        /* A skinned mesh follows its joints alone, and not its node. */
        Matrix to_model = use->skin ? instance : matrix_product(use->node->to_model, instance);
        gltf_check(gltf, !gltf->failed && loader_place(gltf->loader, use->mesh, to_model));
    }
    return !gltf->failed;
}

bool gltf_place_meshes(Gltf *gltf, SceneMeshes *meshes)
{
    bool ok = check_work(gltf, meshes) && gltf_decompress(gltf, meshes->compressed);
    for (size_t i = 0; ok && i < meshes->uses.count; i++) {
        MeshUse *use = &meshes->uses.items[i];
        MeshPlan *plan = use->plan;
        if (!has_own_pose(use) && !plan->is_built) {
            plan->mesh = build_mesh(gltf, meshes, use);
            plan->is_built = true;
        }
        use->mesh = has_own_pose(use) ? build_mesh(gltf, meshes, use) : plan->mesh;
        ok = place(gltf, use);
    }
    return ok;
}

bool gltf_read_morph_targets(Gltf *gltf, const SceneMeshes *meshes)
{
    for (size_t m = 0; meshes->plans && m < gltf_count(gltf, "meshes"); m++)
        for (size_t p = 0; p < meshes->plans[m].primitive_count; p++) {
            const json_t *targets = gltf_list(gltf, meshes->plans[m].primitives[p].json, "targets");
            for (size_t t = 0; t < json_array_size(targets); t++) {
                json_t *target = (json_t *)gltf_object_at(gltf, targets, t);
                for (void *member = json_object_iter(target); member;
                     member = json_object_iter_next(target, member))
                    gltf_accessor(gltf, target, json_object_iter_key(member), 1, 4);
            }
        }
    return !gltf->failed;
}

/* A hull stays one however it bends. */
static void keep_shells(const Mesh *posed, const Mesh *at_rest)
{
    const Material *last = NULL;
    for (const Cluster *old = at_rest->clusters; old < at_rest->clusters + at_rest->cluster_count;
         old++) {
        for (int i = 0; old->is_shell && old->material != last && i < posed->cluster_count; i++)
            posed->clusters[i].is_shell |= posed->clusters[i].material == old->material;
        last = old->is_shell ? old->material : last;
    }
}

bool gltf_place_again(Gltf *gltf, const SceneMeshes *meshes, const GltfNode *old_nodes)
{
    SceneMeshes work = {0};
    for (size_t i = 0; i < meshes->uses.count && !gltf->failed; i++) {
        MeshUse use = meshes->uses.items[i];
        const Mesh *at_rest = use.mesh;
        use.node = &gltf->nodes[use.node - old_nodes];
        if (at_rest && (use.skin || use.node->weights)) {
            size_t morph_count = 0;
            use.skin = gltf_skin(gltf, use.node->json);
            use.weights = count_weights(gltf, use.node->weights ? use.node->weights : use.weights,
                                        &morph_count);
            count_build(&work, &use, morph_count);
            use.mesh = check_work(gltf, &work) ? build_mesh(gltf, meshes, &use) : NULL;
            if (use.mesh)
                keep_shells(use.mesh, at_rest);
        }
        place(gltf, &use);
    }
    return !gltf->failed;
}
