/* Meshes in the driver's memory. */
#include "host/gl/backend/parts.h"

#include <string.h>

static Features features_of(const Mesh *mesh, const Cluster *cluster)
{
    Features features = (has_color_map(mesh, cluster) ? FEATURE_COLOR_MAP : 0) |
                        (mesh->colors ? FEATURE_VERTEX_COLORS : 0);
    if (cluster_solidity(mesh, cluster) != HOLED)
        return features;
    return features | FEATURE_HOLES |
           (mesh->uvs && has_alpha(&cluster->material->color_map) ? FEATURE_COLOR_ALPHA : 0) |
           (mesh->uvs && has_alpha(&cluster->material->alpha_map) ? FEATURE_ALPHA_MAP : 0);
}

static void premultiply(uint8_t *to, const uint8_t *from, size_t count)
{
    SrgbTables srgb;
    srgb_tabulate(&srgb);
    for (size_t i = 0; i < count; i++, to += 4, from += 4) {
        for (int c = 0; c < 3; c++)
            to[c] = srgb_encode(&srgb, srgb.light[from[c]] * (float)from[3] / 255);
        to[3] = from[3];
    }
}

/* The driver gets gnomon's own mipmaps. 0 if there is no memory. */
static GLuint upload_bitmap(Backend *backend, const Bitmap *bitmap, bool premultiplied)
{
    const Gl *gl = backend->gl;
    size_t count = (size_t)bitmap->level_starts[bitmap->level_count - 1] + 1;
    uint8_t *copy = premultiplied ? malloc(4 * count) : NULL;
    if (premultiplied && !copy)
        return 0;
    if (copy)
        premultiply(copy, bitmap->texels, count);
    GLuint texture;
    gl->CreateTextures(GL_TEXTURE_2D, 1, &texture);
    gl->TextureStorage2D(texture, bitmap->level_count, GL_SRGB8_ALPHA8, bitmap->width,
                         bitmap->height);
    for (int level = 0; level < bitmap->level_count; level++)
        gl->TextureSubImage2D(texture, level, 0, 0, level_size(bitmap->width, level),
                              level_size(bitmap->height, level), GL_RGBA, GL_UNSIGNED_BYTE,
                              (copy ? copy : bitmap->texels) +
                                  4 * (size_t)bitmap->level_starts[level]);
    free(copy);
    return own(backend, gl->DeleteTextures, texture);
}

static GLuint texture_for(Backend *backend, const Bitmap *bitmap, bool premultiplied)
{
    for (size_t i = backend->bitmaps.count; i-- > 0;) {
        const DriverBitmap *known = &backend->bitmaps.items[i];
        if (known->bitmap == bitmap && known->premultiplied == premultiplied)
            return known->texture;
    }
    DriverBitmap made = {bitmap, premultiplied, upload_bitmap(backend, bitmap, premultiplied)};
    backend->out_of_memory |= !made.texture || !PUSH(backend->bitmaps, made);
    return made.texture;
}

static DriverMapping upload_mapping(Backend *backend, const Mapping *map, bool premultiplied)
{
    const Gl *gl = backend->gl;
    GLuint *sampler = &backend->map_samplers[map->wrap[0]][map->wrap[1]][map->nearest];
    if (!*sampler) {
        *sampler = make_sampler(backend, map->nearest ? GL_NEAREST : GL_LINEAR, map->wrap[0],
                                (const float[4]){0});
        gl->SamplerParameteri(*sampler, GL_TEXTURE_WRAP_T, gl_wrap(map->wrap[1]));
        gl->SamplerParameteri(*sampler, GL_TEXTURE_MIN_FILTER, GL_LINEAR_MIPMAP_LINEAR);
    }
    return (DriverMapping){texture_for(backend, map->bitmap, premultiplied), *sampler};
}

/* One for each cluster; NULL if there is no memory. */
static const ClusterMaterial *upload_materials(Backend *backend, const Mesh *mesh)
{
    ClusterMaterial *materials = TAKE(&backend->memory, ClusterMaterial, mesh->cluster_count);
    for (int i = 0; materials && i < mesh->cluster_count; i++) {
        const Material *material = mesh->clusters[i].material;
        Features features = features_of(mesh, &mesh->clusters[i]);
        materials[i] = (ClusterMaterial){material, features};
        backend->feature_sets[features] = true;
        backend->has_materials |= material || mesh->colors;
        if (!material)
            continue;
        if (features & FEATURE_COLOR_MAP)
            materials[i].color_map =
                upload_mapping(backend, &material->color_map, features & FEATURE_COLOR_ALPHA);
        if (features & FEATURE_ALPHA_MAP)
            materials[i].alpha_map = upload_mapping(backend, &material->alpha_map, false);
    }
    return materials;
}

static void bind_mapping(const Gl *gl, GLuint unit, DriverMapping uploaded, GLint transform,
                         const Mapping *map)
{
    gl->BindTextureUnit(unit, uploaded.texture);
    gl->BindSampler(unit, uploaded.sampler);
    gl->Uniform3fv(transform, 2, map->transform[0]);
}

void set_material(const Gl *gl, GLuint program, const ClusterMaterial *surface)
{
    const Material *material = surface->material;
    if (surface->features & FEATURE_COLOR_MAP)
        bind_mapping(gl, COLOR_MAP_UNIT, surface->color_map,
                     gl->GetUniformLocation(program, "to_color_map"), &material->color_map);
    if (surface->features & FEATURE_ALPHA_MAP)
        bind_mapping(gl, ALPHA_MAP_UNIT, surface->alpha_map,
                     gl->GetUniformLocation(program, "to_alpha_map"), &material->alpha_map);
    if (surface->features & FEATURE_HOLES)
        gl->Uniform2f(gl->GetUniformLocation(program, "alpha_and_cutoff"), (float)material->alpha,
                      (float)material->cutoff);
}

enum { NO_VERTEX = -1 };

/* The inputs of vertex.glsl. The last two belong to the triangle that ends at the vertex. */
typedef struct {
    float position[3];
    PackedNormal normal; /* on the side from which the triangle is counter-clockwise */
    float face[3];
    float bulges[2]; /* seen from that side and from the other */
} SurfaceVertex;

typedef struct {
    LIST(SurfaceVertex) list;
    LIST(TexturePoint) uvs;
    LIST(PackedColor) colors;
} SurfaceVertices;

static Vec3 unpack_normal(PackedNormal packed)
{
    return (Vec3){((packed & 1023) ^ 512) - 512, ((packed >> 10 & 1023) ^ 512) - 512,
                  ((packed >> 20 & 1023) ^ 512) - 512};
}

/* OpenGL takes flat values from a triangle's last vertex, so corner 0 comes last. */
static size_t index_of(int triangle, int corner)
{
    return 3 * (size_t)triangle + (size_t)(corner + 2) % 3;
}

static void triangle_vertices(const Mesh *mesh, const Cluster *cluster, int triangle,
                              SurfaceVertex vertices[3])
{
    Vec3 points[3], normals[3];
    for (int c = 0; c < 3; c++) {
        points[c] = cluster_vertex(mesh, cluster, triangle, c);
        normals[c] = unpack_normal(mesh->normals[cluster->first_triangle + triangle][c]);
    }
    Vec3 face = vec_cross(vec_sub(points[1], points[0]), vec_sub(points[2], points[0]));
    face = vec_scale(face, 1 / fmax(vec_length(face), 1e-300));
    bool inward = vec_dot(face, vec_add(normals[0], vec_add(normals[1], normals[2]))) < 0;
    double outer = 0, inner = 0;
    for (int c = 0, next = 1; c < 3; c++, next = (c + 1) % 3) {
        double rise =
            vec_dot(vec_sub(points[next], points[c]), vec_sub(normals[next], normals[c])) /
            (inward ? -4 * 511 : 4 * 511);
        outer = fmax(outer, rise);
        inner = fmax(inner, -rise);
    }
    for (int c = 0; c < 3; c++)
        vertices[c] = (SurfaceVertex){{(float)points[c].x, (float)points[c].y, (float)points[c].z},
                                      inward ? pack_normal(vec_scale(normals[c], -1))
                                             : mesh->normals[cluster->first_triangle + triangle][c],
                                      {(float)face.x, (float)face.y, (float)face.z},
                                      {(float)outer, (float)inner}};
}

/* A corner shares the latest vertex at its position if their normals agree. With faces, each
 * triangle needs a last vertex of its own. */
static bool add_cluster(const Mesh *mesh, const Cluster *cluster, bool faces,
                        SurfaceVertices *vertices, GLuint *indices)
{
    ptrdiff_t latest[CLUSTER_VERTICES];
    PackedNormal normals[CLUSTER_VERTICES] = {0};
    memset(latest, NO_VERTEX, sizeof latest);
    for (int t = 0; t < cluster->triangle_count; t++) {
        SurfaceVertex corners[3];
        triangle_vertices(mesh, cluster, t, corners);
        for (int c = 0, triangle = cluster->first_triangle + t; c < 3; c++) {
            int place = mesh->corners[c][triangle];
            if (latest[place] == NO_VERTEX || (faces && c == 0) ||
                normals[place] != corners[c].normal) {
                latest[place] = (ptrdiff_t)vertices->list.count;
                normals[place] = corners[c].normal;
                int vertex = cluster->first_vertex + place;
                if (!PUSH(vertices->list, corners[c]) ||
                    (mesh->uvs && !PUSH(vertices->uvs, mesh->uvs[vertex])) ||
                    (mesh->colors && !PUSH(vertices->colors, mesh->colors[vertex])))
                    return false;
            }
            indices[index_of(triangle, c)] = (GLuint)latest[place];
        }
    }
    return true;
}

static void bind_buffer(Backend *backend, GLenum role, const void *data, size_t bytes)
{
    const Gl *gl = backend->gl;
    GLuint buffer;
    gl->CreateBuffers(1, &buffer);
    gl->NamedBufferData(buffer, (GLsizeiptr)bytes, data, GL_STATIC_DRAW);
    gl->BindBuffer(role, own(backend, gl->DeleteBuffers, buffer));
}

/* Both kinds of vertex start alike, and the short kind ends after its normal. */
static GLuint make_vertex_array(Backend *backend, const Mesh *mesh, const GLuint *indices,
                                const void *vertices, size_t count, size_t stride)
{
    static const struct {
        GLint size;
        GLenum type;
        size_t offset;
    } inputs[] = {{3, GL_FLOAT, offsetof(SurfaceVertex, position)},
                  {4, GL_INT_2_10_10_10_REV, offsetof(SurfaceVertex, normal)},
                  {3, GL_FLOAT, offsetof(SurfaceVertex, face)},
                  {2, GL_FLOAT, offsetof(SurfaceVertex, bulges)}};
    const Gl *gl = backend->gl;
    GLuint array;
    gl->CreateVertexArrays(1, &array);
    gl->BindVertexArray(array);
    bind_buffer(backend, GL_ELEMENT_ARRAY_BUFFER, indices,
                3 * (size_t)mesh->triangle_count * sizeof *indices);
    bind_buffer(backend, GL_ARRAY_BUFFER, vertices, count * stride);
    for (GLuint i = 0; i < 4 && inputs[i].offset < stride; i++) {
        gl->VertexAttribPointer(i, inputs[i].size, inputs[i].type, GL_TRUE, (GLsizei)stride,
                                buffer_offset(inputs[i].offset));
        gl->EnableVertexAttribArray(i);
    }
    return own(backend, gl->DeleteVertexArrays, array);
}

/* The inputs of material.glsl, for the latest vertex array. Either may be NULL. */
static void add_paint(Backend *backend, const TexturePoint *uvs, const PackedColor *colors,
                      size_t count)
{
    const Gl *gl = backend->gl;
    if (uvs) {
        bind_buffer(backend, GL_ARRAY_BUFFER, uvs, count * sizeof *uvs);
        gl->VertexAttribPointer(4, 2, GL_FLOAT, GL_FALSE, 0, NULL);
        gl->EnableVertexAttribArray(4);
    }
    if (colors) {
        bind_buffer(backend, GL_ARRAY_BUFFER, colors, count * sizeof *colors);
        gl->VertexAttribPointer(5, 4, GL_UNSIGNED_SHORT, GL_TRUE, 0, NULL);
        gl->EnableVertexAttribArray(5);
    }
}

static bool upload_mesh(Backend *backend, DriverMesh *uploaded)
{
    const Mesh *mesh = uploaded->mesh;
    const Cluster *last = &mesh->clusters[mesh->cluster_count - 1];
    GLuint *indices = calloc(3 * (size_t)mesh->triangle_count, sizeof *indices);
    SurfaceVertices vertices = {0};
    uploaded->materials = upload_materials(backend, mesh);
    bool ok = indices && uploaded->materials;
    for (const Cluster *cluster = mesh->clusters; ok && cluster <= last; cluster++)
        ok = add_cluster(mesh, cluster, backend->needs_faces, &vertices, indices);
    if (ok) {
        uploaded->surfaces = make_vertex_array(backend, mesh, indices, vertices.list.items,
                                               vertices.list.count, sizeof(SurfaceVertex));
        add_paint(backend, vertices.uvs.items, vertices.colors.items, vertices.list.count);
        for (const Cluster *cluster = mesh->clusters; cluster <= last; cluster++)
            for (int i = 0; i < 3 * cluster->triangle_count; i++) {
                int triangle = cluster->first_triangle + i / 3;
                indices[index_of(triangle, i % 3)] =
                    (GLuint)(cluster->first_vertex + mesh->corners[i % 3][triangle]);
            }
        uploaded->depths =
            make_vertex_array(backend, mesh, indices, mesh->vertices, (size_t)mesh->vertex_count,
                              offsetof(SurfaceVertex, face));
        add_paint(backend, mesh->uvs, mesh->colors, (size_t)mesh->vertex_count);
    }
    free(vertices.list.items);
    free(vertices.uvs.items);
    free(vertices.colors.items);
    free(indices);
    return ok;
}

bool upload_meshes(Backend *backend)
{
    const Stage *stage = &backend->frame.stage;
    DriverMesh *meshes = TAKE(&backend->memory, DriverMesh, stage->instance_count), *end = meshes;
    backend->meshes = TAKE(&backend->memory, const DriverMesh *, stage->instance_count);
    if (!meshes || !backend->meshes)
        return false;
    for (int i = 0; i < stage->instance_count; i++) {
        DriverMesh *found = meshes;
        while (found < end && found->mesh != stage->instances[i].mesh)
            found++;
        backend->meshes[i] = found;
        if (found == end) {
            (end++)->mesh = stage->instances[i].mesh;
            if (!upload_mesh(backend, found))
                return false;
        }
    }
    return true;
}
