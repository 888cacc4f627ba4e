/* Finds the pixels of set-up triangles and applies the depth test. Small triangles are drawn
 * side by side, one in each lane; the others one at a time, a patch of pixels in the lanes. */
#include "core/raster/setup.h"

enum {
    SMALL = 4,         /* pixels on each side of a small triangle's box */
    WALKED_AREA = 256, /* a box with more pixels is worth narrowing to each strip's span */
    QUEUE = 512
};

/* Small triangles' covered pixels, waiting for the depth test. */
typedef struct {
    int32_t pixel[QUEUE + (SMALL * SMALL + 1) * LANES], id[QUEUE + (SMALL * SMALL + 1) * LANES];
    _Alignas(64) float depth[QUEUE + (SMALL * SMALL + 1) * LANES];
    int count;
} Fragments;

static int64_t draw_order(const Tile *tile, int32_t id)
{
    if (id == NO_TRIANGLE)
        return -1;
    const Placement *placement = tile->drawn[id / CLUSTER_TRIANGLES];
    int triangle = placed_cluster(placement)->first_triangle + id % CLUSTER_TRIANGLES;
    return (int64_t)placement->instance << 32 | placement->mesh->order[triangle];
}

/* Of two equal depths, the triangle that comes first in the scene stays. */
__attribute__((cold, noinline)) static void break_ties(const Tile *tile, int first_pixel,
                                                       unsigned lanes, int32_t id)
{
    int64_t order = draw_order(tile, id);
    for (int32_t *held = tile->ids + first_pixel; lanes; lanes >>= 1, held++)
        if (lanes & 1 && order < draw_order(tile, *held))
            *held = id;
}

INLINE void test_fragments(const Tile *tile, Fragments *queue, bool with_ids, const Holes *holes)
{
    if (holes)
        simd(cut_pixels)(holes, queue->id, queue->pixel, queue->count, queue->depth);
    float *depths = tile->depth;
    int32_t *ids = tile->ids;
    for (int i = 0, count = queue->count; i < count; i++) {
        int pixel = queue->pixel[i];
        float depth = queue->depth[i], held = depths[pixel];
        depths[pixel] = MIN(depth, held);
        if (with_ids) {
            ids[pixel] ^= (ids[pixel] ^ queue->id[i]) & -(depth < held);
            if (depth == held)
                break_ties(tile, pixel, 1, queue->id[i]);
        }
    }
    queue->count = 0;
}

INLINE void queue_small(const Triangles *t, Ints small, Ints ids, Fragments *queue, bool with_ids)
{
    const Edges *e = t->edges;
    Ints row_0 = e[0].value, row_1 = e[1].value, row_2 = e[2].value;
    int count = queue->count;
    for (Ints y = t->top, in_rows = small; any(in_rows); y += 1, in_rows &= y <= t->bottom) {
        Ints e0 = row_0, e1 = row_1, e2 = row_2;
        for (Ints x = t->left, in_box = in_rows; any(in_box); x += 1, in_box &= x <= t->right) {
            unsigned covered = mask_bits(in_box & ~(e0 | e1 | e2));
            Floats depth = depth_at(t->depth, t->depth_per_1, t->depth_per_2, e1, e2);
            store_ints(queue->pixel + count, compress(covered, PIXEL_INDEX(x, y)));
            store(queue->depth + count, (Floats)compress(covered, (Ints)depth));
            if (with_ids)
                store_ints(queue->id + count, compress(covered, ids));
            count += __builtin_popcount(covered);
            e0 += e[0].across, e1 += e[1].across, e2 += e[2].across;
        }
        row_0 += e[0].down, row_1 += e[1].down, row_2 += e[2].down;
    }
    queue->count = count;
}

typedef struct {
    int32_t top[STRIPS + LANES], bottom[STRIPS + LANES];
} Spans;

/* For each strip, rows that hold all of the triangle's pixels and few others. */
INLINE void find_spans(const Triangles *t, unsigned i, Spans *spans)
{
    for (int strip = t->left[i] / STRIP_WIDTH; strip <= t->right[i] / STRIP_WIDTH; strip += LANES) {
        Ints x = min_int(strip + lane_numbers(), splat_int(STRIPS - 1)) * STRIP_WIDTH - t->left[i];
        Floats first = {0}, last = splat((float)(t->bottom[i] - t->top[i]));
        UNROLL
        for (int k = 0; k < 3; k++) {
            int across = t->edges[k].across[i], down = t->edges[k].down[i];
            Ints best = t->edges[k].value[i] + across * x + MAX(across, 0) * (STRIP_WIDTH - 1);
            Floats zero_at = to_floats(best) * (down ? -1 / (float)down : -2.0f * TILE);
            first = choose(splat_int(-(down >= 0)), maximum(zero_at - 0.01f, first), first);
            last = choose(splat_int(-(down < 0)), minimum(zero_at + 0.01f, last), last);
        }
        Ints top = t->top[i] - floor_to_ints(-minimum(first, splat(TILE)));
        Ints bottom = t->top[i] + floor_to_ints(maximum(last, splat(-1)));
        store_ints(spans->top + strip, top);
        store_ints(spans->bottom + strip, bottom | (bottom < top));
    }
}

INLINE void test_patch(const Tile *tile, float *depths, int32_t *ids, ptrdiff_t pixel, Floats depth,
                       int32_t id, bool with_ids)
{
    Floats held = load(depths + pixel);
    store(depths + pixel, minimum(depth, held));
    if (with_ids) {
        store_ints(ids + pixel, choose_int(depth < held, splat_int(id), load_ints(ids + pixel)));
        unsigned ties = equal_bits(depth, held);
        if (ties)
            break_ties(tile, (int)pixel, ties, id);
    }
}

static void test_holed_patches(const Tile *tile, const Holes *holes, Patches *patches, int32_t id)
{
    simd(cut_patches)(holes, id % CLUSTER_TRIANGLES, patches);
    for (int n = 0; n < patches->count; n++)
        test_patch(tile, tile->depth, tile->ids, patches->first_pixels[n], patches->depths[n], id,
                   tile->ids);
    patches->count = 0;
}

INLINE void draw_one(const Tile *tile, const Triangles *t, unsigned i, int32_t id, bool with_ids,
                     const Holes *holes)
{
    int left = t->left[i], right = t->right[i], box_top = t->top[i], box_bottom = t->bottom[i];
    Spans spans;
    bool spanned = (right - left + 1) * (box_bottom - box_top + 1) > WALKED_AREA;
    if (spanned)
        find_spans(t, i, &spans);

    Floats base = splat(t->depth[i]), per_1 = splat(t->depth_per_1[i]),
           per_2 = splat(t->depth_per_2[i]);
    Ints at_top[3], across[3], down[3];
    UNROLL
    for (int k = 0; k < 3; k++) {
        across[k] = splat_int(t->edges[k].across[i]);
        down[k] = splat_int(t->edges[k].down[i]);
        at_top[k] = t->edges[k].value[i] + across[k] * (patch_x() - left % STRIP_WIDTH) +
                    down[k] * (patch_y() - box_top);
    }
    float *depths = tile->depth;
    int32_t *ids = tile->ids;
    Patches patches;
    patches.count = 0;
    for (int strip = left / STRIP_WIDTH; strip <= right / STRIP_WIDTH; strip++) {
        int top = (spanned ? spans.top[strip] : box_top) & -PATCH_HEIGHT;
        int bottom = spanned ? spans.bottom[strip] : box_bottom;
        Ints e0 = at_top[0] + down[0] * top, e1 = at_top[1] + down[1] * top,
             e2 = at_top[2] + down[2] * top;
        ptrdiff_t pixel = strip * STRIP_PITCH + top * STRIP_WIDTH,
                  last = strip * STRIP_PITCH + bottom * STRIP_WIDTH;
        for (; pixel <= last; pixel += LANES) {
            /* An uncovered pixel's depth becomes a NaN, which loses every test. */
            Floats depth =
                (Floats)((Ints)depth_at(base, per_1, per_2, e1, e2) | (e0 | e1 | e2) >> 31);
            if (!holes) {
                test_patch(tile, depths, ids, pixel, depth, id, with_ids);
            } else {
                /* A patch that is hidden anyway is overwritten by the next. */
                patches.depths[patches.count] = depth;
                patches.first_pixels[patches.count] = (int)pixel;
                patches.count += at_most_bits(depth, load(depths + pixel)) != 0;
                if (patches.count == ALPHA_BATCH)
                    test_holed_patches(tile, holes, &patches, id);
            }
            e0 += down[0] * PATCH_HEIGHT, e1 += down[1] * PATCH_HEIGHT,
                e2 += down[2] * PATCH_HEIGHT;
        }
        UNROLL
        for (int k = 0; k < 3; k++)
            at_top[k] += across[k] * STRIP_WIDTH;
    }
    if (patches.count)
        test_holed_patches(tile, holes, &patches, id);
}

void simd(clear_blank)(const RasterPass *pass, Tile *tile)
{
    if (!tile->blank)
        return;
    tile->blank = false;
    Floats farthest = splat(pass->view.farthest), *depth = (Floats *)tile->depth;
    UNROLL
    for (int i = 0; i < TILE_VALUES / LANES; i++)
        depth[i] = farthest;
    if (tile->ids)
        memset(tile->ids, NO_TRIANGLE, TILE_VALUES * sizeof *tile->ids);
}

/* The lanes whose triangle covers the whole tile, at a depth that passes the test. */
INLINE Ints covers_tile(const RasterPass *pass, const Triangles *t)
{
    Ints covers = t->drawn & ((t->left | t->top) == 0);
    for (int corner = 0; corner < 4 && any(covers); corner++) {
        Ints e[3];
        for (int k = 0; k < 3; k++)
            e[k] = t->edges[k].value + (corner & 1) * (TILE - 1) * t->edges[k].across +
                   (corner >> 1) * (TILE - 1) * t->edges[k].down;
        Floats depth = depth_at(t->depth, t->depth_per_1, t->depth_per_2, e[1], e[2]);
        covers &= ((e[0] | e[1] | e[2]) >= 0) &
                  (depth + (absolute(depth) + absolute(t->depth)) * 0x1p-18f < pass->view.farthest);
    }
    return covers;
}

/* A floor or a wall often comes first and fills the tile, which then needs no clearing or test. */
INLINE void fill_tile(Tile *tile, const Triangles *t, int i, int32_t id)
{
    Floats base = splat(t->depth[i]), per_1 = splat(t->depth_per_1[i]),
           per_2 = splat(t->depth_per_2[i]);
    const Edges *e = t->edges;
    int down_1 = e[1].down[i], down_2 = e[2].down[i];
    for (int x = 0; x < TILE; x += STRIP_WIDTH) {
        Ints e1 = e[1].value[i] + e[1].across[i] * (patch_x() + x) + down_1 * patch_y();
        Ints e2 = e[2].value[i] + e[2].across[i] * (patch_x() + x) + down_2 * patch_y();
        Floats *depths = (Floats *)(tile->depth + PIXEL_INDEX(x, 0));
        UNROLL
        for (int n = 0; n < TILE / PATCH_HEIGHT;
             n++, e1 += down_1 * PATCH_HEIGHT, e2 += down_2 * PATCH_HEIGHT)
            depths[n] = depth_at(base, per_1, per_2, e1, e2);
    }
    Ints *ids = (Ints *)tile->ids;
    UNROLL
    for (int n = 0, count = ids ? TILE_VALUES / LANES : 0; n < count; n++)
        ids[n] = splat_int(id);
    tile->blank = false;
}

INLINE void draw_list(const RasterPass *pass, const TriangleList *list, Tile *tile, bool with_ids,
                      const Holes *holes)
{
    Fragments queue;
    queue.count = 0;
    for (int first = 0; first < list->count; first += LANES) {
        Triangles t;
        Vertices v[3];
        Ints codes = {0};
        UNROLL
        for (int c = 0; c < 3; c++) {
            Vec4s row = LOAD_ROWS(&list->vertices->x, list->corners[c] + first, 4);
            v[c] = (Vertices){(Ints)row.x, (Ints)row.y, row.z};
            codes |= (Ints)row.w;
        }
        t.drawn = (lane_numbers() < list->count - first) & ((codes & NEEDS_CLIPPING) == 0);
        if (list->dropped_area != 0)
            t.drawn &= twice_area(v, t.drawn) * list->dropped_area < 0;
        if (!set_up(&t, v, tile, &pass->view.bias))
            continue;
        Ints ids = list->first_id + (first + lane_numbers()) * list->id_step;
        if (tile->blank) {
            Ints covers = covers_tile(pass, &t);
            if (pass->view.shortcuts && !holes && any(covers)) {
                fill_tile(tile, &t, first_lane(covers), ids[first_lane(covers)]);
                t.drawn &= lane_numbers() != first_lane(covers);
            }
            simd(clear_blank)(pass, tile);
        }
        Ints small = ((t.right - t.left) | (t.bottom - t.top)) < SMALL;
        queue_small(&t, t.drawn & small, ids, &queue, with_ids || holes);
        if (queue.count > QUEUE)
            test_fragments(tile, &queue, with_ids, holes);
        EACH_LANE_IN (lane, t.drawn & ~small)
            draw_one(tile, &t, lane, ids[lane], with_ids, holes);
    }
    test_fragments(tile, &queue, with_ids, holes);
}

/* Apart, so that solid triangles' loops keep their registers. */
__attribute__((noinline)) static void draw_holed(const RasterPass *pass, const TriangleList *list,
                                                 Tile *tile)
{
    draw_list(pass, list, tile, tile->ids, list->holes);
}

void simd(draw_triangles)(const RasterPass *pass, const TriangleList *list, Tile *tile)
{
    if (list->holes)
        draw_holed(pass, list, tile);
    else if (tile->ids)
        draw_list(pass, list, tile, true, NULL);
    else
        draw_list(pass, list, tile, false, NULL);
}
