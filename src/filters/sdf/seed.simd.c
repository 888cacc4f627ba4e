/* The exact nearest points of the nodes around a triangle, a node in each lane. */
#include "core/base/doubles.h"
#include "core/material/alpha.h"
#include "filters/sdf/grid.h"

/* Triangles are cut until they are this many cells across, so that their boxes fit tightly. */
enum {
    LARGEST_PIECE = 4,
    MOST_NODES = (LARGEST_PIECE + 2) * (LARGEST_PIECE + 2) * (LARGEST_PIECE + 2)
};

static bool is_in_hole(const Seed *seed, Vec3 point)
{
    const Vec3 *c = seed->corners;
    Vec3 edge_1 = vec_sub(c[1], c[0]), edge_2 = vec_sub(c[2], c[0]), way = vec_sub(point, c[0]);
    Vec3 normal = vec_cross(edge_1, edge_2);
    double area = vec_dot(normal, normal),
           weight_1 = vec_dot(vec_cross(way, edge_2), normal) / area,
           weight_2 = vec_dot(vec_cross(edge_1, way), normal) / area;
    return !is_solid_at(seed->holed, seed->cluster, seed->triangle, (float)CLAMP(weight_1, 0, 1),
                        (float)CLAMP(weight_2, 0, 1));
}

INLINE Vec3ds nearest_on_triangle(const Vec3 corners[3], Vec3ds normal, Vec3ds point)
{
    Vec3ds best = sub3d(point, scale3d(normal, dot3d(sub3d(point, splat3d(corners[0])), normal)));
    Doubles least = splat_double(INFINITY);
    UNROLL
    for (int c = 0; c < 3; c++) {
        Vec3ds start = splat3d(corners[c]), along = sub3d(splat3d(corners[(c + 1) % 3]), start),
               way = sub3d(point, start);
        Doubles share = dot3d(way, along) / dot3d(along, along);
        share = choose_double(share > 1, splat_double(1), where_double(share > 0, share));
        Vec3ds on_edge = add3d(start, scale3d(along, share)), apart = sub3d(on_edge, point);
        DoubleMask is_best =
            (dot3d(cross3d(along, way), normal) <= 0) & (dot3d(apart, apart) < least);
        least = choose_double(is_best, dot3d(apart, apart), least);
        best = choose3d(is_best, on_edge, best);
    }
    return best;
}

/* The nodes that a piece may be nearest to. */
typedef struct {
    double x[MOST_NODES + DOUBLE_LANES], y[MOST_NODES + DOUBLE_LANES], z[MOST_NODES + DOUBLE_LANES];
    int places[MOST_NODES + 1], count;
} Nodes;

/* Less a margin for rounding, how far a coordinate is outside a range, squared. */
INLINE double outside(int at, double low, double high)
{
    double gap = MAX(low - at, at - high) - 1e-3;
    return gap > 0 ? gap * gap : 0;
}

/* Leaves out those that have a point nearer than the box. */
INLINE void find_nodes(const Grid *grid, Box box, int first_z, int end_z, Nodes *nodes)
{
    int count = 0, left = (int)box.low.x, width = (int)box.high.x + 2 - left;
    float gaps[LARGEST_PIECE + 2];
    for (int i = 0; i < width; i++)
        gaps[i] = (float)outside(left + i, box.low.x, box.high.x);
    for (int z = first_z; z < end_z; z++)
        for (int y = (int)box.low.y; y <= (int)box.high.y + 1; y++) {
            float gap =
                (float)(outside(y, box.low.y, box.high.y) + outside(z, box.low.z, box.high.z));
            int first = (int)grid_row(grid, y, z) + left;
            for (int i = 0; i < width; i++) {
                nodes->x[count] = left + i, nodes->y[count] = y, nodes->z[count] = z;
                nodes->places[count] = first + i;
                count += gap + gaps[i] <= grid->planes[3][first + i];
            }
        }
    store_doubles(nodes->x + count, splat_double(0)),
        store_doubles(nodes->y + count, splat_double(0)),
        store_doubles(nodes->z + count, splat_double(0));
    nodes->count = count;
}

#define NARROWED(values) __builtin_convertvector(values, HalfFloats)

/* A node whose nearest point is in a hole is left to the sweeps. */
static void seed_piece(const Grid *grid, const Seed *seed, const Vec3 corners[3])
{
    Box box = box_with(box_with((Box){corners[0], corners[0]}, corners[1]), corners[2]);
    int first_z = MAX((int)box.low.z, seed->first_z), end_z = MIN((int)box.high.z + 2, seed->end_z);
    if (first_z >= end_z)
        return;
    if (vec_largest(box_size(box)) > LARGEST_PIECE) {
        int c = 0;
        while (c < 2 && vec_largest(vec_sub(corners[c], corners[c + 1])) <=
                            vec_largest(box_size(box)) * 0.99)
            c++;
        Vec3 a = corners[c], b = corners[(c + 1) % 3], middle = vec_scale(vec_add(a, b), 0.5);
        seed_piece(grid, seed, (Vec3[]){a, middle, corners[(c + 2) % 3]});
        seed_piece(grid, seed, (Vec3[]){middle, b, corners[(c + 2) % 3]});
        return;
    }
    Nodes nodes;
    find_nodes(grid, box, first_z, end_z, &nodes);
    Vec3ds normal = splat3d(
        vec_unit(vec_cross(vec_sub(corners[1], corners[0]), vec_sub(corners[2], corners[0]))));
    for (int first = 0; first < nodes.count; first += DOUBLE_LANES) {
        Vec3ds at = {load_doubles(nodes.x + first), load_doubles(nodes.y + first),
                     load_doubles(nodes.z + first)};
        Vec3ds point = nearest_on_triangle(corners, normal, at);
        HalfFloats found[4] = {NARROWED(point.x), NARROWED(point.y), NARROWED(point.z)};
        HalfFloats x = found[0] - NARROWED(at.x), y = found[1] - NARROWED(at.y),
                   z = found[2] - NARROWED(at.z);
        found[3] = x * x + y * y + z * z;
        const int *places = nodes.places + first;
        unsigned nearer = 0;
        for (int lane = 0; lane < MIN(nodes.count - first, DOUBLE_LANES); lane++)
            nearer |= (unsigned)(found[3][lane] < grid->planes[3][places[lane]]) << lane;
        EACH_BIT_IN (lane, nearer) {
            if (seed->holed &&
                is_in_hole(seed, (Vec3){point.x[lane], point.y[lane], point.z[lane]}))
                continue;
            UNROLL
            for (int plane = 0; plane < 4; plane++)
                grid->planes[plane][places[lane]] = found[plane][lane];
        }
    }
}

void simd(seed_triangle)(const Grid *grid, const Seed *seed)
{
    seed_piece(grid, seed, seed->corners);
}
