/* What each pixel shows. A surface is set up once for each triangle that is visible in a tile:
 *
 *     normal.x: per pixel across, per pixel down, at the tile's origin; face.x
 *     normal.y: the same; face.y
 *     normal.z: the same; face.z
 *     red, green, blue; bulge
 */
#include "render/block.h"

enum { BACKGROUND_SURFACE, UNUSED_SURFACE, FIRST_SURFACE };

static int32_t sole_triangle(const int32_t *ids)
{
    Ints first = splat_int(ids[0]), differences = {0};
    UNROLL
    for (int n = 0; n < BLOCK_VECTORS; n++)
        differences |= load_ints(ids + vector_offset(n)) ^ first;
    return all(differences == 0) ? ids[0] : SEVERAL_TRIANGLES;
}

static void mark_visible(TileJob *job)
{
    const Tile *tile = &job->camera;
    int32_t *marks = job->worker->surface_of;
    memset(marks, 0, (size_t)tile->drawn_count * CLUSTER_TRIANGLES * sizeof *marks);
    for (int y = 0; y < tile->height; y += BLOCK)
        for (int x = 0; x < tile->width; x += BLOCK) {
            const int32_t *ids = tile->ids + PIXEL_INDEX(x, y);
            int32_t id = job->frame->shortcuts ? sole_triangle(ids) : SEVERAL_TRIANGLES;
            job->block_ids[y / BLOCK][x / BLOCK] = id;
            marks[ids[0]] = 1;
            for (int strip = 0; id == SEVERAL_TRIANGLES && strip < BLOCK / STRIP_WIDTH;
                 strip++, ids += STRIP_PITCH) {
                UNROLL
                for (int i = 0; i < BLOCK * STRIP_WIDTH; i++)
                    marks[ids[i]] = 1;
            }
        }
    marks[NO_TRIANGLE] = BACKGROUND_SURFACE;
}

/* A point or a direction as (x · w, y · w, w), with x and y in pixels from the tile's origin. */
INLINE Vec3s on_screen(const float rows[3][4], Vec3s v)
{
    return (Vec3s){dot3(splat3(rows[0]), v), dot3(splat3(rows[1]), v), dot3(splat3(rows[2]), v)};
}

typedef struct {
    Vec3s origin, edge_1, edge_2; /* in the mesh's space */
    Vec3s normal, turn_1, turn_2; /* the first corner's normal, and the others' less that */
} Corners;

INLINE Corners load_corners(const Mesh *mesh, const Cluster *cluster, int first)
{
    const float *vertices = mesh->vertices + 4 * (size_t)cluster->first_vertex;
    Vec3s positions[3], normals[3];
    UNROLL
    for (int c = 0; c < 3; c++) {
        positions[c] =
            xyz(LOAD_ROWS(vertices, mesh->corners[c] + cluster->first_triangle + first, 4));
        normals[c] = unpack_normals(load_ints(mesh->normals[c] + cluster->first_triangle + first));
    }
    return (Corners){
        positions[0], sub3(positions[1], positions[0]), sub3(positions[2], positions[0]),
        normals[0],   sub3(normals[1], normals[0]),     sub3(normals[2], normals[0])};
}

/* An arc whose ends' normals differ by `turn` rises edge · turn / 8 above its chord. Twice that
 * covers the middle of the triangle too. The arguments are on the stage. */
INLINE Floats bulge(Vec3s edge_1, Vec3s edge_2, Vec3s turn_1, Vec3s turn_2)
{
    Floats across = dot3(sub3(edge_2, edge_1), sub3(turn_2, turn_1));
    return maximum(maximum(dot3(edge_1, turn_1), dot3(edge_2, turn_2)), maximum(across, splat(0))) /
           4;
}

INLINE void find_to_tile(const TileJob *job, const Placement *placement, float to_tile[3][4])
{
    const float(*m)[4] = job->frame->transforms[placement->instance].to_screen.m;
    float left = screen_left(job), top = screen_top(job);
    for (int k = 0; k < 4; k++) {
        to_tile[0][k] = m[0][k] - left * m[3][k];
        to_tile[1][k] = m[1][k] - top * m[3][k];
        to_tile[2][k] = m[3][k];
    }
}

INLINE Vec3s point_on_screen(const float rows[3][4], Vec3s point)
{
    return add3(on_screen(rows, point), splat3((float[]){rows[0][3], rows[1][3], rows[2][3]}));
}

INLINE Barycentrics weights_of(const Corners *c, const float to_tile[3][4])
{
    return barycentrics(point_on_screen(to_tile, c->origin), on_screen(to_tile, c->edge_1),
                        on_screen(to_tile, c->edge_2));
}

Barycentrics simd(weights_in_tile)(const TileJob *job, const Placement *placement, int first)
{
    const Mesh *mesh = job->frame->stage.instances[placement->instance].mesh;
    Corners corners = load_corners(mesh, &mesh->clusters[placement->cluster], first);
    float to_tile[3][4];
    find_to_tile(job, placement, to_tile);
    return weights_of(&corners, to_tile);
}

static void set_up_surfaces(const TileJob *job, const Placement *placement,
                            const float to_tile[3][4], int first, Ints slots)
{
    const Instance *instance = &job->frame->stage.instances[placement->instance];
    const SurfaceTransform *transform = &job->frame->transforms[placement->instance];
    const Cluster *cluster = &instance->mesh->clusters[placement->cluster];
    Corners c = load_corners(instance->mesh, cluster, first);

    /* A normal is made unit later, so the weights' division can be left out. */
    Barycentrics weights = weights_of(&c, to_tile);
    Vec3s total = weights.total, weight_1 = weights.weight_1, weight_2 = weights.weight_2;
    Floats winding = dot3(point_on_screen(to_tile, c.origin), total);

    Vec3s face = times_direction(&transform->normals, cross3(c.edge_1, c.edge_2));
    face =
        scale3(face, times_sign(1 / (largest3(face) + FLT_MIN), -winding * transform->handedness));
    face = unit3(face);

    Vec3s normal = times_direction(&transform->normals, c.normal);
    Vec3s turn_1 = times_direction(&transform->normals, c.turn_1),
          turn_2 = times_direction(&transform->normals, c.turn_2);
    Floats side = dot3(face, add3(scale3(normal, splat(3)), add3(turn_1, turn_2)));
    Floats to_unit = times_sign(1 / square_root(dot3(normal, normal) + FLT_MIN), side);
    normal = scale3(normal, to_unit), turn_1 = scale3(turn_1, to_unit),
    turn_2 = scale3(turn_2, to_unit);

    /* A flat triangle's normal is the same at every pixel, to the bit. */
    Ints flat = largest3(c.turn_1) + largest3(c.turn_2) == 0;
    Floats scale = times_sign(1 / (largest3(total) + FLT_MIN), winding);
    total = choose3(flat, splat3((float[]){0, 0, 1}), scale3(total, scale));
    weight_1 = scale3(weight_1, where(~flat, scale)),
    weight_2 = scale3(weight_2, where(~flat, scale));

    const Floats at_origin[] = {normal.x, normal.y, normal.z},
                 by_1[] = {turn_1.x, turn_1.y, turn_1.z}, by_2[] = {turn_2.x, turn_2.y, turn_2.z},
                 faces[] = {face.x, face.y, face.z};
    float *surfaces = job->worker->surfaces;
    Indices places;
    to_indices(&places, slots);
    UNROLL
    for (int axis = 0; axis < 3; axis++) {
        Vec3s plane = add3(scale3(total, at_origin[axis]),
                           add3(scale3(weight_1, by_1[axis]), scale3(weight_2, by_2[axis])));
        STORE_ROWS(surfaces + 4 * axis, places.at, SURFACE_FLOATS,
                   ((Vec4s){plane.x, plane.y, plane.z, faces[axis]}));
    }
    Floats rise = bulge(times_direction(&transform->sizes, c.edge_1),
                        times_direction(&transform->sizes, c.edge_2), turn_1, turn_2);
    Vec3 color = base_color(instance, cluster);
    Vec4s last = {splat((float)color.x), splat((float)color.y), splat((float)color.z),
                  instance->receive ? rise : splat(-1)};
    STORE_ROWS(surfaces + 12, places.at, SURFACE_FLOATS, last);
}

void simd(find_surfaces)(TileJob *job)
{
    mark_visible(job);
    memset(job->worker->surfaces, 0, SURFACE_FLOATS * sizeof(float));
    int next_slot = FIRST_SURFACE;
    job->painted = false;
    for (int i = 0; i < job->camera.drawn_count; i++) {
        const Placement *placement = job->camera.drawn[i];
        const Mesh *mesh = job->frame->stage.instances[placement->instance].mesh;
        job->painted |= mesh->uvs || mesh->colors;
        float to_tile[3][4];
        find_to_tile(job, placement, to_tile);
        int32_t *marks = job->worker->surface_of + (ptrdiff_t)i * CLUSTER_TRIANGLES;
        for (int first = 0; first < CLUSTER_TRIANGLES; first += LANES) {
            Ints visible = load_ints(marks + first) != 0;
            if (!any(visible))
                continue;
            Ints slots =
                choose_int(visible, next_slot + count_before(visible), splat_int(UNUSED_SURFACE));
            next_slot += __builtin_popcount(mask_bits(visible));
            store_ints(marks + first, slots);
            set_up_surfaces(job, placement, to_tile, first, slots);
        }
    }
    job->painted &= job->frame->image.channels == 4;
    if (job->painted)
        simd(find_paints)(job);
}

/* Of any length. */
INLINE Vec3s normal_at(const Vec4s rows[4], Floats x, Floats y)
{
    return (Vec3s){rows[0].x * x + rows[0].z + rows[0].y * y,
                   rows[1].x * x + rows[1].z + rows[1].y * y,
                   rows[2].x * x + rows[2].z + rows[2].y * y};
}

INLINE bool is_flat(const Vec4s rows[4])
{
    Floats across = largest3((Vec3s){rows[0].x, rows[1].x, rows[2].x}),
           down = largest3((Vec3s){rows[0].y, rows[1].y, rows[2].y});
    return (across + down)[0] == 0;
}

INLINE void keep_surface(Block *block, int n, const Vec4s rows[4], Ints ids)
{
    block->covered[n] = ids != NO_TRIANGLE;
    block->faces[n] = (Vec3s){rows[0].w, rows[1].w, rows[2].w};
    block->colors[n] = xyz(rows[3]);
    block->bulges[n] = rows[3].w;
}

INLINE void splat_surface(const Worker *worker, int32_t id, Vec4s rows[4])
{
    const float *surface = worker->surfaces + (ptrdiff_t)worker->surface_of[id] * SURFACE_FLOATS;
    UNROLL
    for (int r = 0; r < 4; r++)
        rows[r] = splat_row(surface + 4 * r);
}

INLINE void gather_surfaces(const Worker *worker, const int32_t *ids, Vec4s rows[4])
{
    uint32_t slots[LANES];
    UNROLL
    for (int lane = 0; lane < LANES; lane++)
        slots[lane] = (uint32_t)worker->surface_of[ids[lane]];
    UNROLL
    for (int r = 0; r < 4; r++)
        rows[r] = LOAD_ROWS(worker->surfaces + 4 * r, slots, SURFACE_FLOATS);
}

static void load_several(const TileJob *job, Block *block)
{
    const Worker worker = *job->worker;
    const int32_t *strip = job->camera.ids + PIXEL_INDEX(block->x, block->y);
    Floats x = to_floats(patch_x() + block->x), top = to_floats(patch_y() + block->y);
    int32_t flat_id = SEVERAL_TRIANGLES; /* the latest flat triangle, and a vector that it fills */
    int flat_vector = 0, pending[BLOCK_VECTORS], pending_count = 0;
    for (int n = 0; n < BLOCK_VECTORS; strip += STRIP_PITCH, x += (float)STRIP_WIDTH) {
        Floats y = top;
        for (const int32_t *ids = strip; ids < strip + BLOCK * STRIP_WIDTH;
             ids += LANES, n++, y += (float)PATCH_HEIGHT) {
            Vec4s rows[4];
            bool sole = all(load_ints(ids) == ids[0]);
            if (sole)
                splat_surface(&worker, ids[0], rows);
            else
                gather_surfaces(&worker, ids, rows);
            keep_surface(block, n, rows, load_ints(ids));
            if (sole && ids[0] == flat_id) {
                block->normals[n] = block->normals[flat_vector];
                continue;
            }
            block->normals[n] = normal_at(rows, x, y);
            if (sole && is_flat(rows)) {
                block->normals[n] = unit3(block->normals[n]);
                flat_id = ids[0], flat_vector = n;
            } else {
                pending[pending_count++] = n;
            }
        }
    }
    /* In a loop of their own, the roots and divisions overlap. */
    for (int i = 0; i < pending_count; i++)
        block->normals[pending[i]] = unit3(block->normals[pending[i]]);
}

static void load_one(const TileJob *job, Block *block, int32_t id)
{
    Vec4s rows[4];
    splat_surface(job->worker, id, rows);
    keep_surface(block, 0, rows, splat_int(id));
    block->normal_mask = is_flat(rows) ? UNIFORM : VARYING;
    for (int n = 0, count = vector_count(block->normal_mask); n < count; n++)
        block->normals[n] = unit3(normal_at(rows, to_floats(patch_x() + (block->x + vector_x(n))),
                                            to_floats(patch_y() + (block->y + vector_y(n)))));
}

void simd(load_surfaces)(const TileJob *job, Block *block)
{
    int32_t sole = job->block_ids[block->y / BLOCK][block->x / BLOCK];
    block->has_positions = false;
    block->one_triangle = sole != SEVERAL_TRIANGLES;
    block->surface_mask = block->one_triangle ? UNIFORM : VARYING;
    block->normal_mask = VARYING;
    if (block->one_triangle)
        load_one(job, block, sole);
    else
        load_several(job, block);
    if (job->painted)
        simd(paint_block)(job, block);
}
