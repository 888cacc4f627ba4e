#include "shadow/receive.h"

/* Fills the lookups from `count` vectors of receivers, and `w` with their distances along a lamp's
 * axis. Returns whether a wanted receiver lies outside the map, and so is lit. */
INLINE bool project(const ShadowMap *map, const Receivers *receivers, int count, Lookups *lookups,
                    Floats *w, Area *area)
{
    const Projection projection = map->projection;
    const float(*m)[4] = projection.matrix.m;
    const Receivers in = *receivers;
    Vec3s moved[BLOCK_VECTORS];
    const Vec3s *points = in.positions;
    if (projection.normal_offset != 0 || in.lifts) {
        for (int n = 0; n < count; n++) {
            Floats texels = projection.perspective ? row_times_point(m[3], points[n]) : splat(1);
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
    Range u = range_empty(), v = range_empty();
    Ints outside = {0};
    for (int n = 0; n < count; n++) {
        Ints inside =
            (maximum(absolute(lookups->u[n] - 0.5f), absolute(lookups->v[n] - 0.5f)) <= 0.5f) &
            (lookups->ref[n] <= 1);
        Ints wanted = in.wanted[n & in.wanted_mask], idle = ~(wanted & inside);
        outside |= wanted & idle;
        /* A mask's bits are those of a NaN. */
        widen(&u, lookups->u[n] = (Floats)((Ints)lookups->u[n] | idle));
        widen(&v, lookups->v[n] = (Floats)((Ints)lookups->v[n] | idle));
        lookups->ref[n] -= projection.constant_bias;
    }
    lookups->count = count;
    float width = (float)map->texture.width, height = (float)map->texture.height;
    *area = (Area){least(u.low) * width, least(v.low) * height, greatest(u.high) * width,
                   greatest(v.high) * height};
    return any(outside);
}

static void require_reach(const Shadow *shadow, Area area, Tile *scratch)
{
    SIMD(require_area)
    (&shadow->map, area_grown(area, read_reach(&shadow->filter) + SCAN_MARGIN), scratch);
}

void SIMD(receive_shadow)(const Shadow *shadow, const Receivers *receivers, Tile *scratch,
                          Visibility *visibility)
{
    static const int corners[] = {BLOCK_LANE(0, 0), BLOCK_LANE(BLOCK - 1, 0),
                                  BLOCK_LANE(0, BLOCK - 1)};
    const Texture *texture = &shadow->map.texture;
    Lookups lookups;
    Floats w[BLOCK_VECTORS];
    Area area;
    bool outside = project(&shadow->map, receivers, BLOCK_VECTORS, &lookups, w, &area);
    Verdict verdict = area.left > area.right ? ALL_LIT : UNSETTLED;
    if (verdict == UNSETTLED) {
        require_reach(shadow, area, scratch);
        if (receivers->settle) {
            Slab slab = SIMD(fit_slab)(texture, &lookups, area, corners);
            verdict = SIMD(settle)(texture, &slab, shadow->filter.reach);
        }
    }
    if (verdict == UNSETTLED || (verdict == ALL_DARK && outside)) {
        Area read = area_grown(area, read_reach(&shadow->filter));
        lookups.inside = MIN(read.left, read.top) > 0 && read.right < (float)texture->width &&
                         read.bottom < (float)texture->height;
        SIMD(filter_lookups)(&shadow->filter, texture, &lookups, visibility->at);
        visibility->mask = VARYING;
    } else {
        visibility->at[0] = splat(verdict == ALL_LIT);
        visibility->mask = UNIFORM;
    }
}

/* A bound on the error of row · point, from the point's own error and from rounding. */
INLINE Floats row_error(const float row[4], Vec3s point, float error)
{
    float size = fabsf(row[0]) + fabsf(row[1]) + fabsf(row[2]);
    return size * (error + largest3(point) * 0x1p-22f) + fabsf(row[3]) * 0x1p-22f;
}

Verdict SIMD(settle_outline)(const Shadow *shadow, const Outline *outline, Tile *scratch)
{
    const Projection *projection = &shadow->map.projection;
    const Texture *texture = &shadow->map.texture;
    const float(*m)[4] = projection->matrix.m;
    Lookups lookups;
    Floats w[OUTLINE_VECTORS] = {0}, uv_error = {0}, ref_error = {0};
    Area area;
    Receivers corners = {outline->corners, &outline->face, UNIFORM, (Ints[]){splat_int(-1)},
                         UNIFORM};
    if (project(&shadow->map, &corners, OUTLINE_VECTORS, &lookups, w, &area))
        return UNSETTLED;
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
        if (!all((ref + MAX(projection->constant_bias, 0) + 2 * ref_error < 1) &
                 (ref > 2 * ref_error)))
            return UNSETTLED;
    }

    /* The corners have these errors, and so has each pixel between them. */
    float texel_error = 2 * greatest(uv_error) * (float)MAX(texture->width, texture->height);
    require_reach(shadow, area_grown(area, texel_error), scratch);
    Slab slab = SIMD(fit_slab)(texture, &lookups, area, (const int[]){0, 1, 2});
    float key_error = 2 * greatest(ref_error) * texture->full_code;
    slab.low -= key_error;
    slab.high += key_error;
    return SIMD(settle)(texture, &slab, shadow->filter.reach + texel_error);
}
