#include "core/shadow/receive.h"

/* The receiver's plane is a·u + b·v + c·ref + d = 0, so ref changes by -a / c along u. */
static void find_slopes(const Projection *projection, const Receivers *receivers,
                        const Vec3s *points, Lookups *lookups)
{
    const float(*m)[4] = projection->planes.m;
    for (int n = 0; n < lookups->count; n++) {
        Vec3s normal = receivers->faces[n & receivers->face_mask];
        Floats distance = dot3(normal, points[n]);
        Vec3s plane = sub3(times_direction(&projection->planes, normal),
                           scale3(splat3((float[]){m[0][3], m[1][3], m[2][3]}), distance));
        Floats scale = -1 / plane.z;
        lookups->slopes[n] = (Uv){clamp(plane.x * scale, -1, 1), clamp(plane.y * scale, -1, 1)};
    }
}

Floats simd(slope_bias)(const ShadowMap *map, Vec3s position, Vec3s normal)
{
    const float *source = map->view.shift.source;
    Vec3s to_light = sub3(splat3(source), scale3(position, splat(source[3]))),
          across = cross3(normal, to_light);
    Floats tangent = square_root(dot3(across, across)) / absolute(dot3(normal, to_light));
    return minimum(map->projection.slope_bias * tangent, splat(map->projection.most_slope_bias));
}

/* Fills u, v and ref from `count` vectors of receivers, and `w` with their distances along a lamp's
 * axis. Returns the points after the normal offset, which may be in `moved`. */
INLINE const Vec3s *place(const ShadowMap *map, const Receivers *receivers, int count,
                          Lookups *lookups, Floats *w, Vec3s *moved)
{
    const Projection projection = map->projection;
    const float(*m)[4] = projection.matrix.m;
    const Receivers in = *receivers;
    const Vec3s *points = in.positions;
    if (in.offsets) {
        for (int n = 0; n < count; n++)
            moved[n] = add3(points[n], in.offsets[n]);
        points = moved;
    }
    if (projection.normal_offset != 0 || in.lifts) {
        for (int n = 0; n < count; n++) {
            Floats texels = projection.perspective ? row_times_point(m[3], points[n]) : splat(1);
            if (projection.squash != 0) {
                /* A texel's size in the normal's direction. */
                Floats sideways = dot3(in.faces[n & in.face_mask], splat3(projection.across));
                texels *= square_root(1 - projection.squash * (1 - sideways * sideways));
            }
            Floats lift = texels * projection.normal_offset + (in.lifts ? in.lifts[n] : splat(0));
            moved[n] = add3(points[n], scale3(in.faces[n & in.face_mask], lift));
        }
        points = moved;
    }
    for (int n = 0; n < count; n++) {
        lookups->u[n] = row_times_point(m[0], points[n]);
        lookups->v[n] = row_times_point(m[1], points[n]);
        lookups->ref[n] = row_times_point(m[2], points[n]);
    }
    if (projection.perspective) {
        /* Behind the lamp, the quotients are infinite. */
        for (int n = 0; n < count; n++)
            w[n] = maximum(row_times_point(m[3], points[n]), splat(0));
        for (int n = 0; n < count; n++) {
            Floats shrink = 1 / w[n];
            lookups->u[n] *= shrink;
            lookups->v[n] *= shrink;
            lookups->ref[n] = lookups->ref[n] * shrink + projection.depth_offset;
        }
    }
    return points;
}

void simd(place_lookups)(const ShadowMap *map, const Receivers *receivers, Lookups *places,
                         Floats *w)
{
    Vec3s moved[BLOCK_VECTORS];
    place(map, receivers, BLOCK_VECTORS, places, w, moved);
}

/* Places and biases the lookups. Returns whether a wanted receiver lies outside the map, and so is
 * lit. */
INLINE bool project(const ShadowMap *map, const Receivers *receivers, int count, Lookups *lookups,
                    Floats *w, Area *area)
{
    const Projection projection = map->projection;
    const Receivers in = *receivers;
    Vec3s moved[BLOCK_VECTORS];
    const Vec3s *points = place(map, receivers, count, lookups, w, moved);
    for (int n = 0; map->filter.kernel.measure && n < count; n++) {
        MapPoints measured = {lookups->u[n], lookups->v[n], lookups->ref[n]};
        map->filter.kernel.measure(&map->filter, &measured);
        lookups->ref[n] = measured.depth;
    }
    float away = away_sign(&map->texture);
    /* The normal offset can carry a lookup past the edge of a cube's face. */
    float edge = map->texture.faces ? 2 : 0.5f, far = map->texture.reversed ? 0 : 1;
    /* A shader takes its taps outside the map too. */
    if (shown_quantity(&map->filter) == Q_TAPS || projection.is_endless)
        edge = far = 1e4f;
    Range u = range_empty(), v = range_empty();
    Ints outside = {0};
    for (int n = 0; n < count; n++) {
        Ints inside =
            (maximum(absolute(lookups->u[n] - 0.5f), absolute(lookups->v[n] - 0.5f)) <= edge) &
            (away * lookups->ref[n] <= far);
        Ints wanted = in.wanted[n & in.wanted_mask], idle = ~(wanted & inside);
        outside |= wanted & idle;
        /* A mask's bits are those of a NaN. */
        widen(&u, lookups->u[n] = (Floats)((Ints)lookups->u[n] | idle));
        widen(&v, lookups->v[n] = (Floats)((Ints)lookups->v[n] | idle));
    }
    for (int n = 0; projection.constant_bias != 0 && n < count; n++)
        lookups->ref[n] -= away * projection.constant_bias;
    for (int n = 0; projection.slope_bias != 0 && n < count; n++)
        lookups->ref[n] -=
            away * simd(slope_bias)(map, in.positions[n], in.faces[n & in.face_mask]);
    lookups->count = count;
    if (map->filter.tilt)
        find_slopes(&projection, &in, points, lookups);
    float width = (float)map->texture.width, height = (float)map->texture.height;
    *area = (Area){least(u.low) * width, least(v.low) * height, greatest(u.high) * width,
                   greatest(v.high) * height};
    return any(outside);
}

/* The nearest depth around the area bounds where blockers can lie. Within that smaller bound the
 * nearest depth is often farther still, and so on. */
static Reach narrowed(const ShadowMap *map, Area area, Reach reach, float deepest)
{
    const FilterSetup *setup = &map->filter;
    float nearest = 0;
    for (float before = INFINITY; reach.blockers < 0.7f * before && reach.taps > 1.5f;) {
        before = reach.blockers;
        nearest = fmaxf(before > 1.5f * CELL
                            ? simd(nearest_in_cells)(map, area_grown(area, before + 1))
                            : simd(nearest_depth)(&map->texture, area_grown(area, before)),
                        nearest);
        reach = setup->kernel.bound_reach(setup, deepest, nearest);
    }
    return reach;
}

/* Draws what the lookups can read, and finds how far that is. The errors are an outline's. */
static void require_reach(const ShadowMap *map, Lookups *lookups, Area area, float ref_error,
                          Tile *scratch)
{
    const FilterSetup *setup = &map->filter;
    lookups->reach = (Reach){setup->reach, setup->reach, 0};
    float deepest = 0;
    if (setup->kernel.bound_reach) {
        Range refs = range_empty();
        for (int n = 0; n < lookups->count; n++)
            widen(&refs,
                  where(is_number(lookups->u[n]), forward_depth(&map->texture, lookups->ref[n])));
        deepest = greatest(refs.high) + ref_error;
        lookups->reach = setup->kernel.bound_reach(setup, deepest, 0);
    }
    Area read = area_grown(area, read_reach(lookups->reach));
    lookups->inside = MIN(read.left, read.top) > 0 && read.right < (float)map->texture.width &&
                      read.bottom < (float)map->texture.height;
    if (setup->kernel.require)
        setup->kernel.require(map, &area, scratch);
    else if (setup->kernel.prefilter)
        simd(require_moments)(map, area_grown(area, 2), scratch);
    else
        simd(require_area)(map, area_grown(read, SCAN_MARGIN), scratch);
    if (setup->kernel.bound_reach && setup->shortcuts)
        lookups->reach = narrowed(map, area, lookups->reach, deepest);
}

static BlockClass classify_within(const ShadowMap *map, const Slab *slab, Reach reach, float error)
{
    BlockClass outcome = simd(classify)(&map->texture, slab, map->filter.tilt, reach.taps + error);
    if (outcome != ALL_DARK || reach.dark <= reach.taps)
        return outcome;
    return reach.dark < INFINITY && simd(classify)(&map->texture, slab, map->filter.tilt,
                                                   reach.dark + error) == ALL_DARK
               ? ALL_DARK
               : MIXED;
}

enum { WIDE_SEARCH = 16 };

/* How far the texels around the lookups are sure to pass. A search need not read those. */
static float clear_reach(const ShadowMap *map, const Slab *slab, float farthest)
{
    float clear = 0;
    for (float wider = 3; wider < farthest && map->texture.sign == away_sign(&map->texture) &&
                          simd(classify)(&map->texture, slab, map->filter.tilt, wider) == ALL_LIT;
         wider *= 2.5f)
        clear = wider;
    return clear;
}

static bool can_exit_early(const FilterSetup *setup)
{
    return setup->shortcuts && !setup->observer && !setup->kernel.prefilter &&
           !setup->filter->is_no_mean && setup->kernel.run;
}

void simd(receive_from_map)(const ShadowMap *map, const Receivers *receivers, Tile *scratch,
                            Visibility *visibility)
{
    static const int corners[] = {BLOCK_LANE(0, 0), BLOCK_LANE(BLOCK - 1, 0),
                                  BLOCK_LANE(0, BLOCK - 1)};
    Lookups lookups;
    Floats w[BLOCK_VECTORS];
    Area area;
    bool outside = project(map, receivers, BLOCK_VECTORS, &lookups, w, &area);
    Observer *observer = map->filter.observer;
    if (observer && observer->on_lookups &&
        observer->on_lookups(observer, map, receivers, &lookups, visibility))
        return;
    BlockClass outcome = area.left > area.right ? ALL_LIT : MIXED;
    if (outcome == MIXED) {
        require_reach(map, &lookups, area, 0, scratch);
        bool seeks_clearing = lookups.reach.blockers > WIDE_SEARCH;
        if ((receivers->may_exit_early || seeks_clearing) && can_exit_early(&map->filter)) {
            Slab slab = simd(fit_slab)(&map->texture, &lookups, map->filter.tilt, area, corners);
            if (receivers->may_exit_early)
                outcome = classify_within(map, &slab, lookups.reach, 0);
            if (outcome == MIXED && seeks_clearing)
                lookups.reach.clear = clear_reach(map, &slab, lookups.reach.blockers);
        }
    }
    if (outcome == MIXED || (outcome == ALL_DARK && outside)) {
        lookups.x = receivers->x, lookups.y = receivers->y;
        simd(filter_lookups)(&map->filter, &map->texture, &lookups, visibility->at);
        visibility->mask = VARYING;
    } else {
        set_uniform(visibility, outcome == ALL_LIT && without_lookup(&map->filter));
    }
    if (map->filter.kernel.finish && !shown_quantity(&map->filter))
        map->filter.kernel.finish(map, &lookups, visibility);
}

/* A bound on the error of row · point, from the point's own error and from rounding. */
INLINE Floats row_error(const float row[4], Vec3s point, float error)
{
    float size = fabsf(row[0]) + fabsf(row[1]) + fabsf(row[2]);
    return size * (error + largest3(point) * 0x1p-22f) + fabsf(row[3]) * 0x1p-22f;
}

BlockClass simd(classify_on_map)(const ShadowMap *map, const Outline *outline, Tile *scratch)
{
    const Projection *projection = &map->projection;
    const Texture *texture = &map->texture;
    const float(*m)[4] = projection->matrix.m;
    Lookups lookups;
    Floats w[OUTLINE_VECTORS] = {0}, uv_error = {0}, ref_error = {0};
    Area area;
    Receivers corners = {outline->corners, &outline->face, UNIFORM, (Ints[]){splat_int(-1)},
                         UNIFORM};
    if (!can_exit_early(&map->filter) || projection->slope_bias != 0 ||
        map->filter.kernel.measure || map->filter.kernel.finish ||
        project(map, &corners, OUTLINE_VECTORS, &lookups, w, &area))
        return MIXED;
    for (int n = 0; n < OUTLINE_VECTORS; n++) {
        Vec3s corner = outline->corners[n];
        Floats shrink = projection->perspective ? 1 / w[n] : splat(1), ref = lookups.ref[n];
        Floats w_error = row_error(m[3], corner, outline->error),
               unshifted = absolute(ref - projection->depth_offset);
        Floats xy_error = maximum(row_error(m[0], corner, outline->error),
                                  row_error(m[1], corner, outline->error));
        uv_error = maximum((xy_error + w_error) * shrink, uv_error);
        ref_error = maximum(
            (row_error(m[2], corner, outline->error) + unshifted * w_error) * shrink + 0x1p-23f,
            ref_error);
        /* Past either end of the depth range, a reference is not linear in the position. */
        if (!all(absolute(ref - 0.5f) + fabsf(projection->constant_bias) + 2 * ref_error < 0.5f))
            return MIXED;
    }

    /* The corners have these errors, and so has each pixel between them. */
    float texel_error = 2 * greatest(uv_error) * (float)MAX(texture->width, texture->height);
    /* Near a cube's edge, some pixels may belong to another face. */
    if (texture->faces &&
        !(MIN(area.left, area.top) >
              2 * fabsf(projection->normal_offset) * (float)texture->width + texel_error &&
          MAX(area.right, area.bottom) <
              (1 - 2 * fabsf(projection->normal_offset)) * (float)texture->width - texel_error))
        return MIXED;
    float depth_error = 2 * greatest(ref_error);
    require_reach(map, &lookups, area_grown(area, texel_error), depth_error, scratch);
    Slab slab = simd(fit_slab)(texture, &lookups, map->filter.tilt, area, (const int[]){0, 1, 2});
    slab.low -= depth_error * texture->full_code +
                texel_error * (fabsf(slab.slope_x) + fabsf(slab.slope_y));
    slab.high += depth_error * texture->full_code +
                 texel_error * (fabsf(slab.slope_x) + fabsf(slab.slope_y));
    return classify_within(map, &slab, lookups.reach, texel_error);
}
