#include "shadow/receive.h"

typedef struct {
    Floats u, v, ref, w;
    Ints inside;
} Projected;

/* `offset` is the way along the normal, where `moved` says that there is one. */
INLINE Projected project(const Projection *projection, Vec3s position, Vec3s face, Floats lift,
                         bool moved, bool perspective)
{
    const float(*m)[4] = projection->matrix.m;
    if (moved) {
        Floats texels = perspective ? row_times_point(m[3], position) : splat(1);
        position = add3(position, scale3(face, texels * projection->normal_offset + lift));
    }
    Projected p = {row_times_point(m[0], position), row_times_point(m[1], position),
                   row_times_point(m[2], position), splat(1), splat_int(-1)};
    if (perspective) {
        p.w = row_times_point(m[3], position);
        Floats shrink = 1 / p.w;
        p.u *= shrink, p.v *= shrink;
        p.ref = p.ref * shrink + projection->depth_offset;
        p.inside = p.w > 0;
    }
    p.inside &= (maximum(absolute(p.u - 0.5f), absolute(p.v - 0.5f)) <= 0.5f) & (p.ref <= 1);
    p.ref -= projection->constant_bias;
    return p;
}

static Area area_of(const Texture *texture, Range u, Range v)
{
    float width = (float)texture->width, height = (float)texture->height;
    return (Area){least(u.low) * width, least(v.low) * height, greatest(u.high) * width,
                  greatest(v.high) * height};
}

static void require_reach(const Shadow *shadow, Area area, Tile *scratch)
{
    SIMD(require_area)
    (&shadow->map, area_grown(area, read_reach(&shadow->filter) + SCAN_MARGIN), scratch);
}

/* Returns whether a wanted receiver lies outside the map, and so is lit. */
INLINE bool project_block(const Shadow *shadow, const Receivers *receivers, Lookups *lookups,
                          Area *area, bool moved, bool perspective)
{
    const Projection projection = shadow->map.projection;
    const Receivers in = *receivers;
    Range u = range_empty(), v = range_empty();
    Ints outside = {0};
    for (int n = 0; n < BLOCK_VECTORS; n++) {
        Projected p = project(&projection, in.positions[n], in.faces[n & in.face_mask],
                              in.lifts ? in.lifts[n] : splat(0), moved, perspective);
        Ints wanted = in.wanted[n & in.wanted_mask], idle = ~(wanted & p.inside);
        outside |= wanted & idle;
        /* A mask's bits are those of a NaN. */
        widen(&u, lookups->u[n] = (Floats)((Ints)p.u | idle));
        widen(&v, lookups->v[n] = (Floats)((Ints)p.v | idle));
        lookups->ref[n] = p.ref;
    }
    lookups->count = BLOCK_VECTORS;
    *area = area_of(&shadow->map.texture, u, v);
    return any(outside);
}

void SIMD(receive_shadow)(const Shadow *shadow, const Receivers *receivers, Tile *scratch,
                          Visibility *visibility)
{
    static const int corners[] = {BLOCK_LANE(0, 0), BLOCK_LANE(BLOCK - 1, 0),
                                  BLOCK_LANE(0, BLOCK - 1)};
    const Projection *projection = &shadow->map.projection;
    const Texture *texture = &shadow->map.texture;
    Lookups lookups;
    Area area;
    bool moved = projection->normal_offset != 0 || receivers->lifts, outside;
    if (projection->perspective)
        outside = project_block(shadow, receivers, &lookups, &area, moved, true);
    else
        outside = project_block(shadow, receivers, &lookups, &area, moved, false);

    Verdict verdict = area.left > area.right ? ALL_LIT : UNSETTLED;
    if (verdict == UNSETTLED) {
        require_reach(shadow, area, scratch);
        if (receivers->settle) {
            Slab slab = SIMD(fit_slab)(texture, &lookups, area, corners);
            verdict = SIMD(settle)(texture, &slab, shadow->filter.reach);
        }
    }
    if (verdict == UNSETTLED || (verdict == ALL_DARK && outside)) {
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
    lookups.count = OUTLINE_VECTORS;
    Range u = range_empty(), v = range_empty();
    Floats uv_error = {0}, ref_error = {0};
    for (int n = 0; n < OUTLINE_VECTORS; n++) {
        Vec3s corner = outline->corners[n];
        Projected p =
            project(projection, corner, outline->face, splat(0), true, projection->perspective);
        widen(&u, lookups.u[n] = p.u);
        widen(&v, lookups.v[n] = p.v);
        lookups.ref[n] = p.ref;
        Floats w_error = row_error(m[3], corner, outline->error),
               unshifted = absolute(p.ref - projection->depth_offset);
        Floats xy_error = maximum(row_error(m[0], corner, outline->error),
                                  row_error(m[1], corner, outline->error));
        uv_error = maximum((xy_error + w_error) / p.w, uv_error);
        ref_error = maximum((row_error(m[2], corner, outline->error) + unshifted * w_error) / p.w +
                                0x1p-23f,
                            ref_error);
        if (!all(p.inside & (p.ref + projection->constant_bias + 2 * ref_error < 1) &
                 (p.ref > 2 * ref_error)))
            return UNSETTLED;
    }

    /* The corners have these errors, and so has each pixel between them. */
    float texel_error = 2 * greatest(uv_error) * (float)MAX(texture->width, texture->height);
    Area area = area_of(texture, u, v);
    require_reach(shadow, area_grown(area, texel_error), scratch);
    Slab slab = SIMD(fit_slab)(texture, &lookups, area, (const int[]){0, 1, 2});
    float key_error = 2 * greatest(ref_error) * texture->full_code;
    slab.low -= key_error;
    slab.high += key_error;
    return SIMD(settle)(texture, &slab, shadow->filter.reach + texel_error);
}
