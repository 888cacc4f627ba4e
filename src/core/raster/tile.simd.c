/* Draws a tile: takes its clusters front to back, transforms their vertices and clips. */
#include "core/raster/kept.h"
#include "core/raster/triangles.h"

enum { LOOK_AHEAD = 32 };

/* Cuts down the triangle in the first three corners, and returns how many the polygon has. */
static int clip_triangle(const RasterView *view, ClipPoint corners[MAX_CLIPPED_CORNERS])
{
    double x = guard_band(view->width), y = guard_band(view->height);
    const Vec4 planes[] = {{{0, 0, 1, -view->nearest}},
                           {{1, 0, 0, x}},
                           {{-1, 0, 0, x}},
                           {{0, 1, 0, y}},
                           {{0, -1, 0, y}}};
    ConvexPolygon polygon;
    polygon.count = 3;
    for (int c = 0; c < 3; c++)
        for (int i = 0; i < 4; i++)
            polygon.corners[c].xyzw[i] = corners[c].xyzw[i];
    polygon_clip(&polygon, planes, COUNT(planes));
    for (int c = 0; c < polygon.count; c++)
        for (int i = 0; i < 4; i++)
            corners[c].xyzw[i] = (float)polygon.corners[c].xyzw[i];
    return polygon.count;
}

/* The GPU's order of operations, then its snapping. */
INLINE Floats snap(Floats coordinate, int size, int tile_start, int sample)
{
    float half = (float)size / 2;
    Floats window = clamp(coordinate * half + half, half - GUARD_BAND - 1, half + GUARD_BAND + 1);
    return (Floats)(round_to_ints(window * SUBPIXELS) -
                    (tile_start * SUBPIXELS + SUBPIXELS / 2 + sample));
}

INLINE void store_window_vertices(const RasterView *view, const Tile *tile, Vec3s divided,
                                  Ints codes, WindowVertex *vertices)
{
    Vec4s window = {snap(divided.x, view->width, tile->x, tile->sample_x),
                    snap(divided.y, view->height, tile->y, tile->sample_y), divided.z,
                    (Floats)codes};
    STORE_ROWS(&vertices->x, lane_numbers(), 4, window);
}

INLINE Vec3s divide(Vec4s clip)
{
    return (Vec3s){clip.x / clip.w, clip.y / clip.w, clip.z / clip.w};
}

static void draw_clipped(const RasterPass *pass, ClipPoint corners[MAX_CLIPPED_CORNERS],
                         const TriangleList *list, int triangle, Tile *tile)
{
    static const uint8_t hub[2 * MAX_CLIPPED_CORNERS] = {0};
    static const uint8_t rim[2 * MAX_CLIPPED_CORNERS + 2] = {1, 2,  3,  4,  5,  6,  7, 8,
                                                             9, 10, 11, 12, 13, 14, 15};
    WindowVertex vertices[MAX_CLIPPED_CORNERS] = {0};
    int count = clip_triangle(&pass->view, corners);
    for (int v = 0; v < count; v += LANES) {
        Vec4s clip = LOAD_ROWS((const float *)(corners + v), lane_numbers(), 4);
        store_window_vertices(&pass->view, tile, divide(clip), splat_int(0), vertices + v);
    }
    TriangleList fan = {vertices,
                        {hub, rim, rim + 1},
                        count - 2,
                        .first_id = list->first_id + triangle,
                        .dropped_area = list->dropped_area,
                        .holes = list->holes};
    simd(draw_triangles)(pass, &fan, tile);
}

static void clip_triangles(const RasterPass *pass, const TriangleList *list,
                           const ClipPoint *points, Tile *tile)
{
    for (int first = 0; first < list->count; first += LANES) {
        Ints any_codes = {0}, shared_codes = splat_int(-1);
        for (int c = 0; c < 3; c++) {
            Ints code = (Ints)LOAD_ROWS(&list->vertices->x, list->corners[c] + first, 4).w;
            any_codes |= code;
            shared_codes &= code;
        }
        Ints cut = ((any_codes & NEEDS_CLIPPING) != 0) & ((shared_codes & PAST_ONE_SIDE) == 0);
        EACH_LANE_IN (lane, cut & (lane_numbers() < list->count - first)) {
            ClipPoint corners[MAX_CLIPPED_CORNERS] = {0};
            for (int c = 0; c < 3; c++)
                corners[c] = points[list->corners[c][first + lane]];
            draw_clipped(pass, corners, list, first + (int)lane, tile);
        }
    }
}

static Vec3s shifted(const RasterPass *pass, int instance, Vec4s vertex)
{
    const VertexShift *shift = &pass->view.shift;
    const ShiftSpace *space = &pass->shifts[instance];
    Vec3s position = xyz(times_point(&space->to_stage, xyz(vertex)));
    Vec3s toward = unit3(sub3(splat3(shift->source), scale3(position, splat(shift->source[3]))));
    Vec3s normal = unit3(times_direction(&space->normals, unpack_normals((Ints)vertex.w)));
    Floats w = row_times_point(pass->to_clip[instance].m[3], xyz(vertex)),
           cosine = dot3(normal, toward);
    Floats inward = w * (1 - clamp(cosine, 0, 1)) * shift->inward +
                    square_root(clamp(1 - cosine * cosine, 0, 1)) * shift->by_sine;
    Vec3s back = add3(scale3(toward, w * shift->away),
                      scale3(normal, pass->instances[instance].has_normals ? inward : splat(0)));
    return sub3(xyz(vertex), times_direction(&space->from_stage, back));
}

static void draw_cluster(const RasterPass *pass, const Placement *placement, Tile *tile)
{
    const RasterView view = pass->view;
    const Tile place = *tile;
    const FloatMatrix to_clip = pass->to_clip[placement->instance];
    const Mesh *mesh = placement->mesh;
    const Cluster cluster = mesh->clusters[placement->cluster];
    const float *positions = mesh->vertices + 4 * (size_t)cluster.first_vertex, *w = to_clip.m[3];
    bool affine = w[0] == 0 && w[1] == 0 && w[2] == 0 && w[3] == 1,
         clipping = placement->needs_clipping, keeps_points = clipping || placement->has_holes;

    _Alignas(64) WindowVertex vertices[CLUSTER_VERTICES];
    _Alignas(64) ClipPoint points[CLUSTER_VERTICES];
    for (int v = 0; v < cluster.vertex_count; v += LANES, positions += 4 * LANES) {
        Vec4s vertex = LOAD_ROWS(positions, lane_numbers(), 4);
        Vec4s clip = times_point(&to_clip, pass->shifts ? shifted(pass, placement->instance, vertex)
                                                        : xyz(vertex));
        Ints codes = {0};
        if (clipping)
            codes = outcode(&view, sides_around(&view, place.x, place.y, place.width, place.height),
                            clip);
        if (keeps_points)
            STORE_ROWS((float *)(points + v), lane_numbers(), 4, clip);
        store_window_vertices(&view, &place, affine ? xyz(clip) : divide(clip), codes,
                              vertices + v);
    }

    TriangleList list = {vertices, .count = cluster.triangle_count, .id_step = 1,
                         .dropped_area = placement->dropped_area};
    for (int c = 0; c < 3; c++)
        list.corners[c] = mesh->corners[c] + cluster.first_triangle;
    Holes holes;
    if (placement->has_holes) {
        simd(find_holes)(&holes, &pass->view, tile, mesh, &mesh->clusters[placement->cluster],
                         points);
        list.holes = &holes;
    }
    if (tile->ids) {
        list.first_id = tile->drawn_count * CLUSTER_TRIANGLES;
        tile->drawn[tile->drawn_count++] = placement;
    }
    simd(draw_triangles)(pass, &list, tile);
    if (clipping)
        clip_triangles(pass, &list, points, tile);
}

/* GCC would drop a call to it, since it seems to do nothing. */
INLINE void prefetch_cluster(const RasterPass *pass, const Placement *placement)
{
    const Cluster *cluster = placed_cluster(placement);
    prefetch(&pass->to_clip[placement->instance], sizeof(FloatMatrix));
    prefetch(placement->mesh->vertices + 4 * (size_t)cluster->first_vertex,
             (size_t)cluster->vertex_count * 4 * sizeof(float));
    for (int c = 0; c < 3; c++)
        prefetch(placement->mesh->corners[c] + cluster->first_triangle,
                 (size_t)cluster->triangle_count);
}

/* Whether everything under the cluster's rectangle is nearer than the cluster can be. */
static bool is_hidden(const RasterPass *pass, const Placement *placement, const Tile *tile)
{
    if (tile->blank || !pass->view.shortcuts)
        return false;
    int left = MAX(placement->left - tile->x, 0) & -STRIP_WIDTH,
        right = MIN(placement->right - tile->x, TILE - 1);
    int top = MAX(placement->top - tile->y, 0) & -PATCH_HEIGHT,
        bottom = MIN(placement->bottom - tile->y, TILE - 1);
    for (int x = left; x <= right; x += STRIP_WIDTH) {
        Floats farthest = splat(-INFINITY);
        for (int y = top; y <= bottom; y += PATCH_HEIGHT)
            farthest = maximum(load(tile->depth + PIXEL_INDEX(x, y)), farthest);
        if (at_most_bits(splat(placement->nearest), farthest))
            return false;
    }
    return true;
}

static void keep_tile(const RasterPass *pass, int index, const Tile *tile)
{
    KeptTile *kept = add_kept_tile(
        pass, index, (KeptTile){NULL, tile->sample_x, tile->sample_y, tile->drawn_count},
        tile->ids ? 2 * TILE_VALUES + (size_t)tile->drawn_count : TILE_VALUES);
    if (!kept)
        return;
    memcpy(kept->values, tile->depth, TILE_VALUES * sizeof(float));
    if (!tile->ids)
        return;
    int32_t *ids = memcpy(kept->values + TILE_VALUES, tile->ids, TILE_VALUES * sizeof *ids);
    for (int i = 0; i < tile->drawn_count; i++)
        ids[TILE_VALUES + i] = (int32_t)(tile->drawn[i] - pass->placements);
}

static bool restore_tile(const RasterPass *pass, int index, Tile *tile)
{
    const KeptTile *kept = find_kept_tile(pass, index, tile->sample_x, tile->sample_y);
    if (!kept)
        return false;
    memcpy(tile->depth, kept->values, TILE_VALUES * sizeof(float));
    const int32_t *ids = (const int32_t *)kept->values + TILE_VALUES;
    if (tile->ids)
        memcpy(tile->ids, ids, TILE_VALUES * sizeof *ids);
    for (; tile->drawn_count < kept->drawn_count; tile->drawn_count++)
        tile->drawn[tile->drawn_count] = &pass->placements[ids[TILE_VALUES + tile->drawn_count]];
    tile->blank = false;
    return true;
}

void simd(draw_tile)(const RasterPass *pass, int column, int row, Tile *tile)
{
    tile->x = column * TILE;
    tile->y = row * TILE;
    tile->width = MIN(pass->view.width - tile->x, TILE);
    tile->height = MIN(pass->view.height - tile->y, TILE);
    tile->drawn_count = 0;
    tile->blank = true;
    int index = row * pass->columns + column, work = 0;
    if (pass->kept && restore_tile(pass, index, tile))
        return;

    /* A cluster waits for the next one to be found, while its data are on their way. */
    const Placement *waiting = NULL;
    for (int first = pass->row_start[row], end = pass->row_start[row + 1]; first < end;) {
        int32_t here[LOOK_AHEAD + LANES];
        int count = 0;
        for (; first < end && count < LOOK_AHEAD; first += LANES) {
            Ints columns = load_ints(pass->listed_columns + first);
            unsigned lanes =
                mask_bits(((columns & 0xFFFF) <= column) & ((columns >> 16) >= column) &
                          (lane_numbers() < end - first));
            store_ints(here + count, compress(lanes, load_ints(pass->listed + first)));
            count += __builtin_popcount(lanes);
        }
        for (int i = 0; i < count; i++)
            __builtin_prefetch(&pass->placements[here[i]]);
        for (int i = 0; i < count; i++) {
            const Placement *placement = &pass->placements[here[i]];
            __builtin_prefetch(placed_cluster(&pass->placements[here[MIN(i + 2, count - 1)]]));
            work += pass->kept ? placement_work(placement) : 0;
            if (is_hidden(pass, placement, tile))
                continue;
            prefetch_cluster(pass, placement);
            if (waiting && !is_hidden(pass, waiting, tile))
                draw_cluster(pass, waiting, tile);
            waiting = placement;
        }
    }
    if (waiting && !is_hidden(pass, waiting, tile))
        draw_cluster(pass, waiting, tile);
    simd(clear_blank)(pass, tile);
    if (work >= WORTH_KEEPING)
        keep_tile(pass, index, tile);
}
