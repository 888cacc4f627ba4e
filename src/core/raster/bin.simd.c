/* Finds where on the screen each cluster can draw, a vector of clusters at a time. */

#include "core/base/parallel.h"
#include "core/raster/clip.h"
#include "core/raster/raster.h"

typedef struct {
    Range x, y, depth; /* after the division by w */
    Ints shared_codes, any_codes;
} Extent;

/* A corner past the near plane has no picture. If it is outside the range that the others span,
 * the box runs off to that side. */
INLINE void open_range(Range *range, Floats coordinate, Floats w, Ints past_near)
{
    range->low = choose(past_near & ~(coordinate > range->low * w), splat(-INFINITY), range->low);
    range->high = choose(past_near & ~(coordinate < range->high * w), splat(INFINITY), range->high);
}

static Extent project_boxes(const RasterView *view, const FloatMatrix *to_clip, const Mesh *mesh,
                            int first, float slack)
{
    float *const *c = mesh->box_centre, *const *h = mesh->box_half;
    Vec3s centre = {load(c[0] + first), load(c[1] + first), load(c[2] + first)};
    Vec3s half = {load(h[0] + first), load(h[1] + first), load(h[2] + first)};
    half = add3(half, (Vec3s){splat(slack), splat(slack), splat(slack)});
    Vec3s low = sub3(centre, half), high = add3(centre, half);
    Extent extent = {range_empty(), range_empty(), range_empty(), splat_int(-1), splat_int(0)};
    Vec4s corners[8];
    Ints past_near[8];
    UNROLL
    for (int corner = 0; corner < 8; corner++) {
        Vec3s point = {corner & 1 ? high.x : low.x, corner & 2 ? high.y : low.y,
                       corner & 4 ? high.z : low.z};
        Vec4s clip = corners[corner] = times_point(to_clip, point);
        Ints code = outcode(view, sides_around(view, 0, 0, view->width, view->height), clip);
        extent.shared_codes &= code;
        extent.any_codes |= code;
        past_near[corner] = (code & PAST_NEAR) != 0;
        Floats shrink =
            (Floats)((Ints)(1 / clip.w) | past_near[corner]); /* NaN, which is left out */
        widen(&extent.x, clip.x * shrink);
        widen(&extent.y, clip.y * shrink);
        widen(&extent.depth, clip.z * shrink);
    }
    if (!any((extent.any_codes & PAST_NEAR) != 0))
        return extent;
    for (int corner = 0; corner < 8; corner++) {
        open_range(&extent.x, corners[corner].x, corners[corner].w, past_near[corner]);
        open_range(&extent.y, corners[corner].y, corners[corner].w, past_near[corner]);
    }
    return extent;
}

/* The pixel at a coordinate from -1 to 1, plus `margin`. */
static Ints pixel_at(Floats coordinate, int size, float margin)
{
    float half = (float)size / 2;
    return to_ints(clamp(coordinate * half + (half + margin), 0, (float)size - 1));
}

/* Returns the end of the placements that it adds at `next`. */
static Placement *place_clusters(const RasterPass *pass, int instance, int back_area, int first,
                                 Placement *next)
{
    const RasterView *view = &pass->view;
    const Mesh *mesh = pass->instances[instance].mesh;
    Extent extent = project_boxes(view, &pass->to_clip[instance], mesh, first,
                                  pass->shifts ? pass->shifts[instance].longest : 0);

    Ints left = pixel_at(extent.x.low, view->width, -0.25f),
         right = pixel_at(extent.x.high, view->width, 0.25f);
    Ints top = pixel_at(extent.y.low, view->height, -0.25f),
         bottom = pixel_at(extent.y.high, view->height, 0.25f);

    Ints unbounded = (extent.any_codes & PAST_NEAR) != 0;
    Floats rounding = (absolute(extent.depth.low) + absolute(extent.depth.high)) * 0x1p-20f;
    bool pulled_nearer = view->bias.slope < 0 || view->bias.constant < 0;
    Floats nearest =
        choose(unbounded | -pulled_nearer, splat(-INFINITY), extent.depth.low - rounding);

    Ints in_view = ((extent.shared_codes & PAST_ONE_SIDE) == 0) & (nearest < view->farthest);
    EACH_LANE_IN (lane, in_view & (lane_numbers() < mesh->cluster_count - first)) {
        const Cluster *cluster = &mesh->clusters[first + lane];
        Solidity solidity = view->role != ALL_INSTANCES
                                ? caster_solidity(&pass->instances[instance], cluster)
                            : mesh->has_cutoffs ? cluster_solidity(mesh, cluster)
                                                : SOLID;
        if (solidity == CUT_AWAY)
            continue;
        Faces faces = faces_drawn(view, &pass->instances[instance], cluster->material);
        *next++ = (Placement){.mesh = mesh,
                              .instance = instance,
                              .cluster = first + (int)lane,
                              .left = (int16_t)left[lane],
                              .top = (int16_t)top[lane],
                              .right = (int16_t)right[lane],
                              .bottom = (int16_t)bottom[lane],
                              .nearest = nearest[lane],
                              .needs_clipping = extent.any_codes[lane] & NEEDS_CLIPPING,
                              .has_holes = solidity == HOLED,
                              .dropped_area = (int8_t)(faces == FACES_FRONT  ? back_area
                                                       : faces == FACES_BACK ? -back_area
                                                                             : 0)};
    }
    return next;
}

typedef struct {
    const RasterPass *pass;
    SidePlanes sides;
    int *counts; /* of each instance's placements */
} Binning;

static void place_instance(void *job, int index)
{
    const Binning *binning = job;
    const RasterPass *pass = binning->pass;
    const Instance *instance = &pass->instances[index];
    bool culls = pass->view.shortcuts && !pass->shifts;
    Placement *start = pass->placements + pass->first_placement[index], *next = start;
    if (faces_drawn(&pass->view, instance, NULL) != FACES_NONE &&
        !(culls && is_out_of_view(instance, &binning->sides))) {
        int back_area = pass_take_instance(pass, index);
        for (int first = 0; first < instance->mesh->cluster_count; first += LANES)
            next = place_clusters(pass, index, back_area, first, next);
    }
    binning->counts[index] = (int)(next - start);
}

bool simd(bin_pass)(RasterPass *pass, Arena *arena, const Stage *stage, const RasterView *view)
{
    int *counts = TAKE(arena, int, stage->instance_count);
    if (!counts || !pass_begin(pass, arena, stage, view))
        return false;
    in_parallel(stage->threads, stage->instance_count, place_instance,
                &(Binning){pass, side_planes(&view->to_clip), counts});
    for (int i = 0; i < stage->instance_count; pass->placement_count += counts[i++])
        for (int k = 0; k < counts[i]; k++)
            pass->placements[pass->placement_count + k] =
                pass->placements[pass->first_placement[i] + k];
    return pass_fill_rows(pass, arena);
}
