#include "formats/model/gltf/primitives.h"

#include <stdio.h>

typedef struct {
    const GltfAccessor *offsets;
    double weight;
} Morph;

typedef struct {
    const GltfAccessor *base; /* NULL if the primitive lacks the attribute */
    LIST(Morph) morphs;
} Attribute;

typedef struct {
    Attribute position, normal, uv, color;
    const Deformation *deformation;
    int joint_sets;
    const GltfAccessor *joints[MAX_JOINT_SETS], *weights[MAX_JOINT_SETS];
    bool is_mirrored;     /* by its skin, so its faces must be flipped */
    double largest_alpha; /* of those added */
} GltfVertices;

SetName set_name(const char *attribute, int set)
{
    SetName name;
    snprintf(name.text, sizeof name.text, "%s_%d", attribute, set);
    return name;
}

/* It stops at one more than MAX_JOINT_SETS. */
static int count_joint_sets(const json_t *attributes)
{
    int count = 0;
    while (count <= MAX_JOINT_SETS && gltf_has(attributes, set_name("JOINTS", count).text))
        count++;
    return count;
}

static const GltfAccessor *decoded_or(const Primitive *primitive, const GltfAccessor *accessor)
{
    for (int i = 0; accessor && i < primitive->decoded_count; i++)
        if (primitive->decoded[i].json == accessor->json)
            return &primitive->decoded[i];
    return accessor;
}

static void open_attribute(Gltf *gltf, const Primitive *primitive, const json_t *weights,
                           const char *name, int narrowest, int widest, Attribute *attribute)
{
    attribute->base =
        decoded_or(primitive, gltf_accessor(gltf, primitive->attributes, name, narrowest, widest));
    const json_t *targets = gltf_list(gltf, primitive->json, "targets");
    if (weights && json_array_size(targets) && json_array_size(targets) != json_array_size(weights))
        gltf_fail(gltf, weights, NULL, "expected one for each of %zu morph targets",
                  json_array_size(targets));
    for (size_t i = 0; attribute->base && weights && i < json_array_size(targets); i++) {
        Morph morph = {NULL, json_real_value(json_array_get(weights, i))};
        if (morph.weight != 0)
            morph.offsets =
                gltf_accessor(gltf, gltf_object_at(gltf, targets, i), name, narrowest, widest);
        if (morph.offsets)
            gltf_allocated(gltf, PUSH(attribute->morphs, morph));
    }
}

static bool open_skin(Gltf *gltf, const Primitive *primitive, GltfVertices *vertices)
{
    const Deformation *deformation = vertices->deformation;
    if (primitive->joint_sets > MAX_JOINT_SETS)
        return gltf_refuse(gltf, primitive->attributes, NULL, "more than %d sets of joints",
                           MAX_JOINT_SETS);
    vertices->joint_sets = primitive->joint_sets;
    for (int set = 0; set < primitive->joint_sets; set++) {
        SetName weights = set_name("WEIGHTS", set);
        gltf_require(gltf, primitive->attributes, weights.text);
        vertices->weights[set] =
            decoded_or(primitive, gltf_accessor(gltf, primitive->attributes, weights.text, 4, 4));
        vertices->joints[set] =
            decoded_or(primitive, gltf_integer_accessor(gltf, primitive->attributes,
                                                        set_name("JOINTS", set).text, 4));
    }
    vertices->is_mirrored = matrix_determinant(primitive->joint_sets ? deformation->skin->joints
                                                                     : &deformation->unbound) < 0;
    return !gltf->failed;
}

/* Close them on failure too. */
static bool open_vertices(Gltf *gltf, const Primitive *primitive, const Deformation *deformation,
                          GltfVertices *vertices)
{
    *vertices = (GltfVertices){.deformation = deformation};
    const json_t *weights = deformation->weights;
    open_attribute(gltf, primitive, weights, "POSITION", 3, 3, &vertices->position);
    open_attribute(gltf, primitive, weights, "NORMAL", 3, 3, &vertices->normal);
    open_attribute(gltf, primitive, weights, "COLOR_0", 3, 4, &vertices->color);
    if (primitive->material->uv_set != NO_UV_SET) {
        SetName name = set_name("TEXCOORD", primitive->material->uv_set);
        open_attribute(gltf, primitive, weights, name.text, 2, 2, &vertices->uv);
        if (!vertices->uv.base)
            gltf_warn(gltf, "a mesh lacks the %s that the texture of \"%s\" needs", name.text,
                      primitive->material->material->name);
    }
    return !gltf->failed && (!deformation->skin || open_skin(gltf, primitive, vertices));
}

static void close_vertices(GltfVertices *vertices)
{
    free(vertices->position.morphs.items);
    free(vertices->normal.morphs.items);
    free(vertices->uv.morphs.items);
    free(vertices->color.morphs.items);
}

/* The values stay as they are where the attribute has none. */
static bool read_attribute(Gltf *gltf, const Attribute *attribute, size_t index, double values[4])
{
    if (!attribute->base)
        return true;
    if (!gltf_element(gltf, attribute->base, index, values))
        return false;
    for (size_t m = 0; m < attribute->morphs.count; m++) {
        const Morph *morph = &attribute->morphs.items[m];
        double offset[4] = {0};
        if (!gltf_element(gltf, morph->offsets, index, offset))
            return false;
        for (int i = 0; i < 4; i++)
            values[i] += morph->weight * offset[i];
    }
    return fabs(values[0]) + fabs(values[1]) + fabs(values[2]) + fabs(values[3]) <=
               MAX_COORDINATE ||
           gltf_refuse(gltf, attribute->base->json, NULL, "element %zu is beyond 1e12", index);
}

/* The mean of the vertex's joints, by weight. One without weights follows the skin's first. */
static bool blend_joints(Gltf *gltf, const GltfVertices *vertices, size_t index, Matrix *blend)
{
    const GltfSkin *skin = vertices->deformation->skin;
    double total = 0;
    *blend = (Matrix){.m[3][3] = 1};
    for (int set = 0; set < vertices->joint_sets; set++) {
        double joints[4], weights[4];
        if (!gltf_element(gltf, vertices->joints[set], index, joints) ||
            !gltf_element(gltf, vertices->weights[set], index, weights))
            return false;
        for (int k = 0; k < 4; k++) {
            if (weights[k] == 0)
                continue;
            if (joints[k] < 0 || joints[k] >= (double)skin->joint_count)
                return gltf_refuse(gltf, vertices->joints[set]->json, NULL,
                                   "element %zu names joint %.0f, and the skin has %zu", index,
                                   joints[k], skin->joint_count);
            total += weights[k];
            for (int i = 0; i < 12; i++)
                blend->m[i / 4][i % 4] +=
                    weights[k] * skin->joints[(size_t)joints[k]].m[i / 4][i % 4];
        }
    }
    for (int i = 0; total > 0 && i < 12; i++)
        blend->m[i / 4][i % 4] /= total;
    if (total <= 0)
        *blend = vertices->joint_sets ? skin->joints[0] : vertices->deformation->unbound;
    return true;
}

static bool skin_vertex(Gltf *gltf, const GltfVertices *vertices, size_t index, Vec3 *position,
                        Vec3 *normal)
{
    Matrix blend;
    if (!blend_joints(gltf, vertices, index, &blend))
        return false;
    *position = transform_point(&blend, *position);
    *normal = transform_normal(&blend, vec_scale(*normal, vertices->is_mirrored ? -1 : 1));
    return (vec_length(*position) <= MAX_COORDINATE && isfinite(vec_length(*normal))) ||
           gltf_refuse(gltf, vertices->position.base->json, NULL,
                       "its skin puts element %zu beyond 1e12", index);
}

static float share(double value)
{
    return (float)CLAMP(value, 0, 1);
}

/* A geometry that has any UVs or colours gets them for all of its positions. */
static bool add_vertex(Gltf *gltf, GltfVertices *vertices, size_t index, Geometry *geometry)
{
    double p[4] = {0}, n[4] = {0}, uv[4] = {0}, c[4] = {1, 1, 1, 1};
    if (!read_attribute(gltf, &vertices->position, index, p) ||
        !read_attribute(gltf, &vertices->normal, index, n) ||
        !read_attribute(gltf, &vertices->uv, index, uv) ||
        !read_attribute(gltf, &vertices->color, index, c))
        return false;
    Vec3 position = {p[0], p[1], p[2]}, normal = {n[0], n[1], n[2]};
    if (vertices->deformation->skin && !skin_vertex(gltf, vertices, index, &position, &normal))
        return false;
    vertices->largest_alpha = MAX(vertices->largest_alpha, c[3]);

    size_t place = geometry->positions.count;
    bool ok = PUSH(geometry->positions, position) &&
              (!vertices->normal.base || PUSH(geometry->normals, normal));
    if (vertices->uv.base || geometry->uvs.count) {
        while (ok && geometry->uvs.count < place)
            ok = PUSH(geometry->uvs, (TexturePoint){0, 0});
        ok = ok && PUSH(geometry->uvs, (TexturePoint){(float)uv[0], (float)uv[1]});
    }
    if (vertices->color.base || geometry->colors.count) {
        while (ok && geometry->colors.count < place)
            ok = PUSH(geometry->colors, (VertexColor){1, 1, 1, 1});
        ok = ok && PUSH(geometry->colors,
                        (VertexColor){share(c[0]), share(c[1]), share(c[2]), share(c[3])});
    }
    return gltf_allocated(gltf, ok);
}

/* An accessor without data can claim any count, and a table is made of that length. */
enum { MAX_UNBACKED_VERTICES = 1 << 24 };

bool gltf_describe_primitive(Gltf *gltf, const json_t *json, Primitive *primitive)
{
    *primitive = (Primitive){json, gltf_object(gltf, json, "attributes")};
    int64_t mode = gltf_integer(gltf, json, "mode", 0, MODE_FAN, MODE_TRIANGLES);
    if (!gltf_require(gltf, json, "attributes"))
        return false;
    if (mode < MODE_TRIANGLES) {
        gltf_ignore(gltf, mode == 0 ? "points" : "lines");
        return false;
    }
    const GltfAccessor *positions = gltf_accessor(gltf, primitive->attributes, "POSITION", 3, 3);
    if (!positions) {
        gltf_ignore(gltf, "primitives without positions");
        return false;
    }
    if (!positions->dense.bytes && positions->count > MAX_UNBACKED_VERTICES)
        return gltf_refuse(gltf, positions->json, "count",
                           "more than %d vertices without a bufferView", MAX_UNBACKED_VERTICES);
    if (!positions->dense.bytes)
        primitive->compressed = gltf_extension(gltf, json, DRACO);
    primitive->mode = (PrimitiveMode)mode;
    primitive->indices = gltf_integer_accessor(gltf, json, "indices", 1);
    primitive->material = gltf_material(gltf, json);
    primitive->vertex_count = positions->count;
    primitive->joint_sets = count_joint_sets(primitive->attributes);
    const GltfAccessor *corners = primitive->indices ? primitive->indices : positions;
    primitive->triangle_count =
        mode == MODE_TRIANGLES ? corners->count / 3 : MAX(corners->count, 2) - 2;
    if (mode == MODE_TRIANGLES && corners->count % 3)
        gltf_warn(gltf, "accessors[%td].count is no multiple of 3; the last corners are left out",
                  corners - gltf->accessors);
    return !gltf->failed && !primitive->material->is_hidden && primitive->triangle_count;
}

/* A corner's place among the primitive's indices. */
static size_t corner_place(PrimitiveMode mode, size_t triangle, size_t corner)
{
    if (mode == MODE_TRIANGLES)
        return 3 * triangle + corner;
    if (mode == MODE_FAN)
        return corner == 2 ? 0 : triangle + 1 + corner;
    return triangle + (triangle % 2 && corner ? 3 - corner : corner);
}

static bool read_triangle(Gltf *gltf, const Primitive *primitive, size_t triangle,
                          uint32_t vertices[3])
{
    size_t step = primitive->mode == MODE_TRIANGLES ? 3 : 1;
    for (size_t c = 0; c < 3; c += step)
        if (primitive->indices &&
            !gltf_integers(gltf, primitive->indices, corner_place(primitive->mode, triangle, c),
                           step, vertices + c))
            return false;
    for (size_t c = 0; c < 3; c++) {
        size_t place = corner_place(primitive->mode, triangle, c);
        if (!primitive->indices)
            vertices[c] = (uint32_t)place;
        if (vertices[c] >= primitive->vertex_count)
            return gltf_refuse(gltf, primitive->json, "indices",
                               "index %zu is %zu, and there are %zu vertices", place,
                               (size_t)vertices[c], primitive->vertex_count);
    }
    return true;
}

/* Each vertex is added when a face first uses it. gltf->places holds its number within the
 * primitive, from 1, and `used` lists the entries to clear afterwards. */
static bool add_faces(Gltf *gltf, const Primitive *primitive, GltfVertices *vertices,
                      Geometry *geometry)
{
    LIST(uint32_t) used = {0};
    int32_t first_position = (int32_t)geometry->positions.count;
    int32_t first_normal = (int32_t)geometry->normals.count;
    uint32_t indices[3];
    for (size_t t = 0; t < primitive->triangle_count && !gltf->failed &&
                       read_triangle(gltf, primitive, t, indices) &&
                       gltf_allocated(gltf, PUSH(geometry->faces, (Face){0}));
         t++) {
        Corner *corners = geometry->faces.items[geometry->faces.count - 1].corners;
        for (size_t c = 0; c < 3; c++) {
            uint32_t vertex = indices[c];
            if (!gltf->places[vertex]) {
                if (!gltf_allocated(gltf, PUSH(used, vertex)) ||
                    !add_vertex(gltf, vertices, vertex, geometry))
                    break;
                gltf->places[vertex] = (int32_t)used.count;
            }
            int32_t place = gltf->places[vertex] - 1;
            corners[vertices->is_mirrored ? 2 - c : c] = (Corner){
                first_position + place, vertices->normal.base ? first_normal + place : FLAT,
                first_position + place};
        }
    }
    for (size_t i = 0; i < used.count; i++)
        gltf->places[used.items[i]] = 0;
    free(used.items);
    return !gltf->failed;
}

static bool make_places(Gltf *gltf, size_t count)
{
    if (count > gltf->place_count) {
        gltf->place_count = MAX(count, 2 * gltf->place_count);
        gltf->places = gltf_take(gltf, gltf->place_count, sizeof *gltf->places);
    }
    return !gltf->failed;
}

bool gltf_add_primitive(Gltf *gltf, const Primitive *primitive, const Deformation *deformation,
                        Geometry *geometry)
{
    const Material *material = primitive->material->material;
    GltfVertices vertices;
    bool ok = open_vertices(gltf, primitive, deformation, &vertices) &&
              make_places(gltf, primitive->vertex_count) &&
              gltf_allocated(
                  gltf, (!material && !geometry->runs.count) ||
                            PUSH(geometry->runs, (MaterialRun){geometry->faces.count, material})) &&
              add_faces(gltf, primitive, &vertices, geometry);
    close_vertices(&vertices);
    if (ok && material && material->alpha * vertices.largest_alpha < material->cutoff)
        return gltf_warn(gltf, "a mesh cannot be seen: the alpha of \"%s\" cuts all of it out",
                         material->name);
    return ok;
}
