/* What each pixel shows. A surface is set up once for each triangle that is visible in a tile:
 *
 *     normal.x: per pixel across, per pixel down, at the tile's origin; face.x
 *     normal.y: the same; face.y
 *     normal.z: the same; face.z
 *     red, green, blue; bulge
 */
#include "core/render/block.h"

enum { BACKGROUND_SURFACE };

static bool shows_one_triangle(const int32_t *ids)
{
    Ints first = splat_int(ids[0]), differences = {0};
    UNROLL
    for (int n = 0; n < BLOCK_VECTORS; n++)
        differences |= load_ints(ids + vector_offset(n)) ^ first;
    return all(differences == 0);
}

/* A block's least id from `lowest` up. If it has none, the result is below `lowest`. */
static int32_t next_triangle(const int32_t *ids, int32_t lowest)
{
    /* Lower ids wrap around, and so come last. Four chains hide the latency. */
    Ints shift = splat_int(lowest) + INT32_MIN, least[4];
    UNROLL
    for (int n = 0; n < 4; n++)
        least[n] = load_ints(ids + vector_offset(n)) - shift;
    _Pragma("GCC unroll 32") for (int n = 4; n < BLOCK_VECTORS; n++) least[n % 4] =
        min_int(load_ints(ids + vector_offset(n)) - shift, least[n % 4]);
    return least_int(min_int(min_int(least[0], least[1]), min_int(least[2], least[3]))) + shift[0];
}

static Palette find_palette(const int32_t *ids, bool beside_crowd)
{
    if (shows_one_triangle(ids))
        return (Palette){splat_int(ids[0]), 1};
    Palette palette = {splat_int(ids[0]), CROWDED};
    for (int32_t lowest = NO_TRIANGLE, id;
         !beside_crowd && (id = next_triangle(ids, lowest)) >= lowest; lowest = id + 1) {
        if (palette.count == LANES)
            return (Palette){palette.ids, CROWDED};
        palette.ids = choose_int(lane_numbers() >= palette.count++, splat_int(id), palette.ids);
    }
    return palette;
}

static void mark_visible(TileJob *job)
{
    const Tile *tile = &job->camera;
    int32_t *marks = job->worker->surface_of;
    memset(marks, 0, (size_t)tile->drawn_count * CLUSTER_TRIANGLES * sizeof *marks);
    for (int y = 0; y < tile->height; y += BLOCK)
        for (int x = 0; x < tile->width; x += BLOCK) {
            const int32_t *ids = tile->ids + PIXEL_INDEX(x, y);
            Palette *palette = &job->palettes[y / BLOCK][x / BLOCK];
            if (job->frame->shortcuts)
                *palette =
                    find_palette(ids, x > 0 && y > 0 && palette[-1].count == CROWDED &&
                                          job->palettes[y / BLOCK - 1][x / BLOCK].count == CROWDED);
            else
                *palette = (Palette){splat_int(NO_TRIANGLE), CROWDED};
            UNROLL
            for (int lane = 0; lane < LANES; lane++)
                marks[palette->ids[lane]] = 1;
            for (int strip = 0; palette->count == CROWDED && strip < BLOCK / STRIP_WIDTH;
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

/* For each lane, a triangle of the mesh and its cluster's first vertex. */
INLINE Corners load_corners(const Mesh *mesh, const uint32_t *triangles,
                            const uint32_t *first_vertices)
{
    Vec4s packed = LOAD_ROWS((const float *)mesh->normals, triangles, 3);
    Vec3s positions[3], normals[] = {unpack_normals((Ints)packed.x), unpack_normals((Ints)packed.y),
                                     unpack_normals((Ints)packed.z)};
    UNROLL
    for (int c = 0; c < 3; c++) {
        uint32_t corners[LANES];
        UNROLL
        for (int lane = 0; lane < LANES; lane++)
            corners[lane] = first_vertices[lane] + mesh->corners[c][triangles[lane]];
        positions[c] = xyz(LOAD_ROWS(mesh->vertices, corners, 4));
    }
    return (Corners){
        positions[0], sub3(positions[1], positions[0]), sub3(positions[2], positions[0]),
        normals[0],   sub3(normals[1], normals[0]),     sub3(normals[2], normals[0])};
}

/* `places` are in the cluster. */
static Corners load_cluster_corners(const Placement *placement, Ints places)
{
    const Cluster *cluster = placed_cluster(placement);
    Indices triangles = {cluster->first_triangle + places},
            first_vertices = {splat_int(cluster->first_vertex)};
    return load_corners(placement->mesh, triangles.at, first_vertices.at);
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
    Corners corners = load_cluster_corners(placement, first + lane_numbers());
    float to_tile[3][4];
    find_to_tile(job, placement, to_tile);
    return weights_of(&corners, to_tile);
}

/* For the pixels at x and y, all of which show this placement. */
static Vec3s vertex_normals_at(const TileJob *job, const Placement *placement, Ints triangles,
                               Floats x, Floats y)
{
    const Instance *instance = &job->frame->stage.instances[placement->instance];
    if (!instance->has_normals)
        return (Vec3s){0};
    const FloatMatrix *to_stage = &job->frame->transforms[placement->instance].normals;
    Corners c = load_cluster_corners(placement, triangles);
    float to_tile[3][4];
    find_to_tile(job, placement, to_tile);
    Barycentrics weights = weights_of(&c, to_tile);
    Vec3s pixel = {x, y, splat(1)}, first = unit3(times_direction(to_stage, c.normal)),
          second = unit3(times_direction(to_stage, add3(c.normal, c.turn_1))),
          third = unit3(times_direction(to_stage, add3(c.normal, c.turn_2)));
    Floats total = dot3(weights.total, pixel);
    return add3(
        first,
        add3(scale3(sub3(second, first), clamp(dot3(weights.weight_1, pixel) / total, 0, 1)),
             scale3(sub3(third, first), clamp(dot3(weights.weight_2, pixel) / total, 0, 1))));
}

void simd(load_vertex_normals)(const TileJob *job, const Block *block, Vec3s *normals)
{
    for (int n = 0; n < BLOCK_VECTORS; n++) {
        Ints ids = load_ints(job->camera.ids + PIXEL_INDEX(block->x, block->y) + vector_offset(n));
        Floats x = to_floats(patch_x() + (block->x + vector_x(n))),
               y = to_floats(patch_y() + (block->y + vector_y(n)));
        normals[n] = (Vec3s){0};
        for (Ints left = ids != NO_TRIANGLE, same; any(left); left &= ~same) {
            int drawn = ids[first_lane(left)] / CLUSTER_TRIANGLES;
            same = left & (ids / CLUSTER_TRIANGLES == drawn);
            normals[n] = choose3(same,
                                 vertex_normals_at(job, job->camera.drawn[drawn],
                                                   same & (ids % CLUSTER_TRIANGLES), x, y),
                                 normals[n]);
        }
    }
}

/* Visible triangles that have their slots, and wait to fill whole vectors. They are of one instance
 * and one material. */
typedef struct {
    const Placement *placement; /* one of theirs */
    uint32_t triangles[2 * CLUSTER_TRIANGLES + LANES],
        first_vertices[2 * CLUSTER_TRIANGLES + LANES];
    int count, first_slot;
} Visible;

static void set_up_surfaces(const TileJob *job, const Visible *visible, const float to_tile[3][4],
                            int first)
{
    const Placement *placement = visible->placement;
    const Instance *instance = &job->frame->stage.instances[placement->instance];
    const SurfaceTransform *transform = &job->frame->transforms[placement->instance];
    Corners c =
        load_corners(placement->mesh, visible->triangles + first, visible->first_vertices + first);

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
    float *surfaces =
        job->worker->surfaces + (ptrdiff_t)(visible->first_slot + first) * SURFACE_FLOATS;
    UNROLL
    for (int axis = 0; axis < 3; axis++) {
        Vec3s plane = add3(scale3(total, at_origin[axis]),
                           add3(scale3(weight_1, by_1[axis]), scale3(weight_2, by_2[axis])));
        STORE_ROWS(surfaces + 4 * axis, lane_numbers(), SURFACE_FLOATS,
                   ((Vec4s){plane.x, plane.y, plane.z, faces[axis]}));
    }
    Floats rise = bulge(times_direction(&transform->sizes, c.edge_1),
                        times_direction(&transform->sizes, c.edge_2), turn_1, turn_2);
    Vec3 color = base_color(instance, placed_cluster(placement));
    Vec4s last = {splat((float)color.x), splat((float)color.y), splat((float)color.z),
                  instance->receive ? rise : splat(-1)};
    STORE_ROWS(surfaces + 12, lane_numbers(), SURFACE_FLOATS, last);
}

static void set_up_visible(const TileJob *job, Visible *visible)
{
    if (!visible->count)
        return;
    float to_tile[3][4];
    find_to_tile(job, visible->placement, to_tile);
    for (int first = 0; first < visible->count; first += LANES)
        set_up_surfaces(job, visible, to_tile, first);
    visible->first_slot += visible->count;
    visible->count = 0;
}

/* Turns a cluster's marks into slots, and adds the marked triangles. Returns whether there are any.
 */
static bool hand_out_slots(int32_t *marks, const Placement *placement, Visible *visible)
{
    const Cluster cluster = *placed_cluster(placement);
    int32_t *triangles = (int32_t *)visible->triangles,
            *first_vertices = (int32_t *)visible->first_vertices;
    int before = visible->count, count = before;
    for (int first = 0; first < cluster.triangle_count; first += LANES) {
        Ints marked = load_ints(marks + first) != 0;
        store_ints(triangles + count,
                   compress(mask_bits(marked), cluster.first_triangle + first + lane_numbers()));
        store_ints(first_vertices + count, splat_int(cluster.first_vertex));
        store_ints(marks + first, marked & (visible->first_slot + count + count_before(marked)));
        count += __builtin_popcount(mask_bits(marked));
    }
    store_ints(triangles + count, splat_int(0));
    store_ints(first_vertices + count, splat_int(0));
    if (count == before)
        return false;
    visible->placement = placement, visible->count = count;
    prefetch(placement->mesh->normals[triangles[before]],
             (size_t)(triangles[count - 1] - triangles[before] + 1) *
                 sizeof *placement->mesh->normals);
    return true;
}

void simd(find_surfaces)(TileJob *job)
{
    mark_visible(job);
    memset(job->worker->surfaces, 0, SURFACE_FLOATS * sizeof(float));
    Visible visible;
    visible.count = 0, visible.first_slot = BACKGROUND_SURFACE + 1;
    job->painted = false;
    for (int i = 0; i < job->camera.drawn_count; i++) {
        const Placement *placement = job->camera.drawn[i];
        int ahead = job->camera.drawn[MIN(i + 2, job->camera.drawn_count - 1)]->instance;
        prefetch(&job->frame->transforms[ahead], sizeof(SurfaceTransform));
        prefetch(&job->frame->stage.instances[ahead], sizeof(Instance));
        if (visible.count &&
            (visible.count > CLUSTER_TRIANGLES ||
             visible.placement->instance != placement->instance ||
             placed_cluster(visible.placement)->material != placed_cluster(placement)->material))
            set_up_visible(job, &visible);
        if (hand_out_slots(job->worker->surface_of + (ptrdiff_t)i * CLUSTER_TRIANGLES, placement,
                           &visible))
            job->painted |= placement->mesh->uvs || placement->mesh->colors;
    }
    set_up_visible(job, &visible);
    job->painted &= job->frame->image.channels == 4;
    if (job->painted)
        simd(find_paints)(job);
}
