#include "core/raster/pass.h"

#include "core/base/isa.h"

enum { DEPTH_BUCKETS = 1024 };

static ShiftSpace shift_space(const Instance *instance, const Matrix *to_clip,
                              const VertexShift *shift)
{
    Matrix inverse = matrix_inverse(instance->to_stage);
    double stretch = vec_length(matrix_row(&inverse, 0)) + vec_length(matrix_row(&inverse, 1)) +
                     vec_length(matrix_row(&inverse, 2));
    double w = 2 * vec_length(matrix_row(to_clip, 3)) + fabs(to_clip->m[3][3]);
    return (ShiftSpace){matrix_rounded(instance->to_stage), matrix_rounded(inverse),
                        matrix_rounded(matrix_transpose(inverse)),
                        (float)(stretch * w * (fabsf(shift->away) + 2 * fabsf(shift->inward)) +
                                stretch * fabsf(shift->by_sine))};
}

bool pass_begin(RasterPass *pass, Arena *arena, const Stage *stage, const RasterView *view)
{
    int *firsts = TAKE(arena, int, stage->instance_count), clusters = 0;
    for (int i = 0; firsts && i < stage->instance_count; i++) {
        firsts[i] = clusters;
        clusters += stage->instances[i].mesh->cluster_count;
    }
    *pass = (RasterPass){.view = *view,
                         .instances = stage->instances,
                         .to_clip = TAKE(arena, FloatMatrix, stage->instance_count),
                         .first_placement = firsts,
                         .columns = divide_up(view->width, TILE),
                         .rows = divide_up(view->height, TILE)};
    pass->placements = TAKE(arena, Placement, clusters);
    bool shifted = view->shift.away != 0 || view->shift.inward != 0 || view->shift.by_sine != 0;
    pass->shifts = shifted ? TAKE(arena, ShiftSpace, stage->instance_count) : NULL;
    return firsts && pass->to_clip && pass->placements && (pass->shifts || !shifted);
}

int pass_take_instance(const RasterPass *pass, int i)
{
    const RasterView *view = &pass->view;
    Matrix to_clip = matrix_product(view->to_clip, pass->instances[i].to_stage);
    pass->to_clip[i] = matrix_rounded(to_clip);
    if (pass->shifts)
        pass->shifts[i] = shift_space(&pass->instances[i], &to_clip, &view->shift);
    /* With y down, a counter-clockwise triangle has a negative area, unless it is mirrored. */
    return matrix_determinant(&to_clip) > 0 ? 1 : -1;
}

/* A floor or a wall. Those are drawn first, because they fill and hide the most for the least. */
static bool is_backdrop(const Placement *placement)
{
    return placement->right - placement->left > 4 * TILE &&
           placement->bottom - placement->top > 4 * TILE &&
           placed_cluster(placement)->triangle_count <= 12;
}

/* Roughly: the order saves work, and never changes a pixel. */
static int *front_to_back(const RasterPass *pass, Arena *arena)
{
    int count = pass->placement_count, start[2 * DEPTH_BUCKETS + 1] = {0};
    int *order = TAKE(arena, int, count);
    uint16_t *buckets = TAKE(arena, uint16_t, count);
    if (!order || !buckets)
        return NULL;
    float low = pass->view.farthest, high = pass->view.nearest;
    for (int i = 0; i < count; i++) {
        float depth = pass->placements[i].nearest;
        low = depth > pass->view.nearest ? MIN(depth, low) : low;
        high = MAX(depth, high);
    }
    float scale = DEPTH_BUCKETS / (high - low);
    for (int i = 0; i < count; i++) {
        float bucket = (pass->placements[i].nearest - low) * scale;
        buckets[i] = (uint16_t)CLAMP(bucket, 0, DEPTH_BUCKETS - 1);
        buckets[i] += is_backdrop(&pass->placements[i]) ? 0 : DEPTH_BUCKETS;
        start[buckets[i] + 1]++;
    }
    for (int b = 0; b < 2 * DEPTH_BUCKETS; b++)
        start[b + 1] += start[b];
    for (int i = 0; i < count; i++)
        order[start[buckets[i]]++] = i;
    return order;
}

bool pass_fill_rows(RasterPass *pass, Arena *arena)
{
    const int *order = front_to_back(pass, arena);
    int *start = pass->row_start = TAKE_ZEROED(arena, int, pass->rows + 2);
    if (!order || !start)
        return false;
    for (int i = 0; i < pass->placement_count; i++)
        for (int row = pass->placements[i].top / TILE; row <= pass->placements[i].bottom / TILE;
             row++)
            start[row + 2]++;
    for (int row = 0; row < pass->rows; row++) {
        pass->longest_row = MAX(pass->longest_row, start[row + 2]);
        start[row + 2] += start[row + 1];
    }
    pass->listed = TAKE_ZEROED(arena, int32_t, start[pass->rows + 1] + MAX_LANES);
    pass->listed_columns = TAKE_ZEROED(arena, int32_t, start[pass->rows + 1] + MAX_LANES);
    if (!pass->listed || !pass->listed_columns)
        return false;
    for (int i = 0; i < pass->placement_count; i++) {
        const Placement *placement = &pass->placements[order[i]];
        for (int row = placement->top / TILE; row <= placement->bottom / TILE; row++) {
            int at = start[row + 1]++;
            pass->listed[at] = order[i];
            pass->listed_columns[at] = placement->left / TILE | placement->right / TILE << 16;
        }
    }
    return true;
}
