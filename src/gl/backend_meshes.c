/* Meshes in the driver's memory, and the passes that draw them. */
#include "gl/backend_parts.h"

#include <string.h>

enum { NO_VERTEX = -1 };

/* The inputs of backend_vertex.glsl. The last two belong to the triangle that ends at the vertex.
 */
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
        normals[c] = unpack_normal(mesh->normals[c][cluster->first_triangle + triangle]);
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
                                             : mesh->normals[c][cluster->first_triangle + triangle],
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

/* OpenGL takes a place in a buffer as a pointer. */
static const void *buffer_offset(size_t bytes)
{
    return (const void *)bytes; /* NOLINT(performance-no-int-to-ptr) */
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

/* The inputs of backend_material.glsl, for the latest vertex array. Either may be NULL. */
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
    uploaded->coats = upload_coats(backend, mesh);
    bool ok = indices && uploaded->coats;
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

/* gnomon's rasterizer draws a reversed depth negated. */
static bool is_reversed(const RasterView *view)
{
    return view->nearest < 0;
}

Matrix driver_clip(const RasterView *view)
{
    return matrix_product(matrix_scaling((Vec3){1, 1, is_reversed(view) ? -1 : 1}), view->to_clip);
}

void begin_depths(const Gl *gl, const RasterView *view)
{
    gl->ClipControl(GL_LOWER_LEFT, GL_ZERO_TO_ONE);
    gl->Enable(GL_DEPTH_TEST);
    gl->DepthFunc(is_reversed(view) ? GL_GREATER : GL_LESS);
    gl->ClearDepth(fabsf(view->farthest));
    gl->Clear(GL_DEPTH_BUFFER_BIT);
}

/* The visible clusters of one instance that are coated alike. */
typedef struct {
    Placement *placements;
    const Coat *coat;
    int count;
    bool is_sheet;
} Run;

/* Such as a floor: it hides little, and much lies in front of it. */
static bool is_sheet(const Mesh *mesh)
{
    Vec3 size = box_size(mesh->bounds);
    return size.x * size.y * size.z == 0;
}

static int nearer_placement(const void *first, const void *second)
{
    const Placement *a = first, *b = second;
    if (a->nearest != b->nearest)
        return a->nearest < b->nearest ? -1 : 1;
    return a->instance != b->instance ? a->instance - b->instance : a->cluster - b->cluster;
}

static int nearer_run(const void *first, const void *second)
{
    const Run *a = first, *b = second;
    return a->is_sheet != b->is_sheet ? a->is_sheet - b->is_sheet
                                      : nearer_placement(a->placements, b->placements);
}

static void set_matrix(const Gl *gl, GLint location, FloatMatrix matrix)
{
    gl->UniformMatrix4fv(location, 1, GL_TRUE, matrix.m[0]);
}

/* The locations of those that change from instance to instance; -1 where a program has none. */
typedef struct {
    GLint to_clip, to_stage, normals, albedo, receives;
} Uniforms;

static Uniforms use_program(const Gl *gl, GLuint program, Matrix stage_to_clip)
{
    gl->UseProgram(program);
    set_matrix(gl, gl->GetUniformLocation(program, "stage_to_clip"), matrix_rounded(stage_to_clip));
    return (Uniforms){
        gl->GetUniformLocation(program, "to_clip"), gl->GetUniformLocation(program, "to_stage"),
        gl->GetUniformLocation(program, "normals"), gl->GetUniformLocation(program, "albedo"),
        gl->GetUniformLocation(program, "receives")};
}

static void set_instance(const Backend *backend, Uniforms at, const Placement *placement,
                         Matrix to_clip)
{
    const Gl *gl = backend->gl;
    int index = placement->instance;
    const Instance *instance = &backend->frame.stage.instances[index];
    Vec3 color = base_color(instance, &instance->mesh->clusters[placement->cluster]);
    set_matrix(gl, at.to_clip, matrix_rounded(matrix_product(to_clip, instance->to_stage)));
    set_matrix(gl, at.to_stage, matrix_rounded(instance->to_stage));
    set_matrix(gl, at.normals, backend->frame.transforms[index].normals);
    gl->Uniform3fv(at.albedo, 1, (const float[]){(float)color.x, (float)color.y, (float)color.z});
    gl->Uniform1i(at.receives, instance->receive);
}

/* Returns how many there are. */
static size_t find_runs(const Backend *backend, const RasterPass *pass, Run *runs)
{
    size_t count = 0;
    for (int i = 0; i < pass->placement_count; i++) {
        Placement *placement = &pass->placements[i];
        const DriverMesh *mesh = backend->meshes[placement->instance];
        const Coat *coat = &mesh->coats[placement->cluster];
        if (i == 0 || placement->instance != placement[-1].instance ||
            coat->material != runs[count - 1].coat->material ||
            coat->finish != runs[count - 1].coat->finish)
            runs[count++] = (Run){placement, coat, .is_sheet = is_sheet(mesh->mesh)};
        runs[count - 1].count++;
    }
    for (size_t r = 0; r < count; r++)
        qsort(runs[r].placements, (size_t)runs[r].count, sizeof(Placement), nearer_placement);
    qsort(runs, count, sizeof *runs, nearer_run);
    return count;
}

void draw_pass(Backend *backend, const RasterPass *pass, Matrix to_clip, const Programs *programs,
               Drawing drawing)
{
    const Gl *gl = backend->gl;
    Run *runs = TAKE(&backend->frame_memory, Run, pass->placement_count);
    GLsizei *counts = TAKE(&backend->frame_memory, GLsizei, pass->placement_count);
    const void **starts = TAKE(&backend->frame_memory, const void *, pass->placement_count);
    if (!runs || !counts || !starts) {
        backend->out_of_memory = true;
        return;
    }
    size_t run_count = find_runs(backend, pass, runs);
    GLuint program = 0;
    Uniforms uniforms = {0};
    for (const Run *run = runs;
         run < runs + run_count && !(run->is_sheet && drawing == DRAW_OCCLUDERS); run++) {
        int instance = run->placements->instance;
        const DriverMesh *mesh = backend->meshes[instance];
        for (int i = 0; i < run->count; i++) {
            const Cluster *cluster = &mesh->mesh->clusters[run->placements[i].cluster];
            counts[i] = 3 * cluster->triangle_count;
            starts[i] = buffer_offset(3 * (size_t)cluster->first_triangle * sizeof(GLuint));
        }
        /* Row 0 is the top, so a triangle that faces the eye runs clockwise unless it is mirrored.
         */
        Matrix whole = matrix_product(pass->view.to_clip, pass->instances[instance].to_stage);
        gl->FrontFace(matrix_determinant(&whole) > 0 ? GL_CW : GL_CCW);
        if (program != programs->of[run->coat->finish]) {
            program = programs->of[run->coat->finish];
            uniforms = use_program(gl, program, to_clip);
        }
        set_instance(backend, uniforms, run->placements, to_clip);
        if (drawing == DRAW_SURFACES || run->coat->finish & FINISH_HOLES)
            set_coat(gl, program, run->coat);
        gl->BindVertexArray(drawing == DRAW_SURFACES ? mesh->surfaces : mesh->depths);
        gl->MultiDrawElements(GL_TRIANGLES, counts, GL_UNSIGNED_INT, starts, run->count);
    }
}
