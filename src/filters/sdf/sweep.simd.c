/* Hands each node's nearest point on to its neighbours. */
#include "core/base/lanes3.h"
#include "filters/sdf/grid.h"

/* The node at `at`, after it is offered a point. */
INLINE Vec4s nearer_of(Vec4s own, Vec3s offered, Vec3s at)
{
    Vec3s apart = sub3(offered, at);
    Floats squared = dot3(apart, apart);
    Vec3s point = choose3(squared < own.w, offered, xyz(own));
    return (Vec4s){point.x, point.y, point.z, minimum(squared, own.w)};
}

INLINE Vec4s load_nodes(const Grid *grid, ptrdiff_t place)
{
    float *const *planes = grid->planes;
    return (Vec4s){load(planes[0] + place), load(planes[1] + place), load(planes[2] + place),
                   load(planes[3] + place)};
}

/* Offers the row at y and z the points of the one that lies `away` nodes from it. */
static void offer_row(const Grid *shared, int y, int z, ptrdiff_t away)
{
    const Grid grid = *shared;
    Vec3s at = {to_floats(lane_numbers()), splat((float)y), splat((float)z)};
    for (ptrdiff_t place = grid_row(&grid, y, z), end = place + grid.size[0]; place < end;
         place += LANES, at.x += (float)LANES) {
        Vec4s nodes = nearer_of(load_nodes(&grid, place), xyz(load_nodes(&grid, place + away)), at);
        store(grid.planes[0] + place, nodes.x), store(grid.planes[1] + place, nodes.y);
        store(grid.planes[2] + place, nodes.z), store(grid.planes[3] + place, nodes.w);
    }
}

/* One way along x, with a row in each lane. Four nodes are loaded at a time. */
INLINE void sweep_rows(const Grid *grid, int first_y, int z, int step)
{
    /* Spare lanes repeat the last row. */
    Ints rows = min_int(first_y + lane_numbers(), splat_int(grid->size[1] - 1));
    Indices starts;
    to_indices(&starts, rows * grid->pitch);
    Vec3s offered = splat3((float[]){INFINITY, 0, 0}), at = {.y = to_floats(rows), splat((float)z)};
    int width = grid->size[0];
    for (int left = step > 0 ? 0 : (width - 1) & -4; left >= 0 && left < width; left += 4 * step) {
        Floats fours[4][4];
        UNROLL
        for (int plane = 0; plane < 4; plane++) {
            Vec4s four = LOAD_ROWS(grid->planes[plane] + grid_row(grid, 0, z) + left, starts.at, 1);
            memcpy(fours[plane], &four, sizeof four);
        }
        UNROLL
        for (int i = 0; i < 4; i++) {
            int k = step > 0 ? i : 3 - i;
            if (left + k >= width)
                continue;
            at.x = splat((float)(left + k));
            Vec4s node =
                nearer_of((Vec4s){fours[0][k], fours[1][k], fours[2][k], fours[3][k]}, offered, at);
            fours[0][k] = node.x, fours[1][k] = node.y, fours[2][k] = node.z, fours[3][k] = node.w;
            offered = xyz(node);
        }
        UNROLL
        for (int plane = 0; plane < 4; plane++)
            STORE_ROWS(
                grid->planes[plane] + grid_row(grid, 0, z) + left, starts.at, 1,
                ((Vec4s){fours[plane][0], fours[plane][1], fours[plane][2], fours[plane][3]}));
    }
}

static void sweep_layer(void *job, int z)
{
    const Grid grid = *(const Grid *)job;
    for (int y = 0; y < grid.size[1]; y += LANES) {
        sweep_rows(&grid, y, z, 1);
        sweep_rows(&grid, y, z, -1);
    }
    for (int y = 1; y < grid.size[1]; y++)
        offer_row(job, y, z, -grid.pitch);
    for (int y = grid.size[1] - 2; y >= 0; y--)
        offer_row(job, y, z, grid.pitch);
}

static void sweep_wall(void *job, int y)
{
    const Grid *grid = job;
    for (int z = 1; z < grid->size[2]; z++)
        offer_row(grid, y, z, -grid_row(grid, 0, 1));
    for (int z = grid->size[2] - 2; z >= 0; z--)
        offer_row(grid, y, z, grid_row(grid, 0, 1));
}

static void finish_layer(void *job, int z)
{
    const Grid *grid = job;
    float *distances = grid->planes[3];
    for (ptrdiff_t place = grid_row(grid, 0, z); place < grid_row(grid, 0, z + 1); place += LANES)
        store(distances + place, square_root(load(distances + place)));
}

const GridKernels simd(grid_kernels) = {simd(seed_triangle), sweep_layer, sweep_wall, finish_layer};
