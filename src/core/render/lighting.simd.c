/* Lambert light from each lamp and sun, through its shadow, and an ambient from sky and ground. */
#include "core/render/block.h"

static const float sky_axis[3] = {SKY_AXIS};

/* How a light falls on a block, shadows aside. */
typedef struct {
    Ints reached[BLOCK_VECTORS];
    Floats strength[BLOCK_VECTORS]; /* Lambert's cosine, times the cone's fade */
    int mask;
} Incidence;

/* By the smooth normal or, for the visibility view, by the triangle's own. */
INLINE void find_incidence(const TileJob *job, Block *block, const StageLight *light, bool smooth,
                           Incidence *in)
{
    const Vec3s *normals = smooth ? block->normals : block->faces;
    int normal_mask = smooth ? block->normal_mask : block->surface_mask;
    Vec3s backward = splat3(light->backward), lamp = splat3(light->position);
    if (light->type == LIGHT_DIRECTIONAL) {
        in->mask = normal_mask;
        for (int n = 0; n < vector_count(normal_mask); n++) {
            Floats cosine = dot3(normals[n], backward);
            in->reached[n] = cosine > 0;
            in->strength[n] = maximum(cosine, splat(0));
        }
        return;
    }
    simd(load_positions)(job, block);
    in->mask = VARYING;
    Floats distances[BLOCK_VECTORS], axial[BLOCK_VECTORS], *strength = in->strength;
    for (int n = 0; n < BLOCK_VECTORS; n++) {
        Vec3s to_lamp = sub3(lamp, block->positions[n]);
        distances[n] = square_root(dot3(to_lamp, to_lamp));
        axial[n] = dot3(to_lamp, backward);
        strength[n] = dot3(normals[n & normal_mask], to_lamp);
    }

    float falloff = light->falloff, cone_cosine = light->cone_cosine,
          inner_cosine = light->inner_cosine;
    Ints fading = {0};
    for (int n = 0; n < BLOCK_VECTORS; n++) {
        fading |= axial[n] < distances[n] * inner_cosine;
        in->reached[n] = strength[n] > 0;
        strength[n] = maximum(
            strength[n] / (distances[n] * (1 + falloff * distances[n] * distances[n])), splat(0));
    }
    if (!any(fading))
        return;
    float fade_scale = 1 / MAX(inner_cosine - cone_cosine, FLT_EPSILON);
    for (int n = 0; n < BLOCK_VECTORS; n++) {
        Floats fade = clamp((axial[n] / distances[n] - cone_cosine) * fade_scale, 0, 1);
        in->reached[n] &= axial[n] >= distances[n] * cone_cosine;
        strength[n] *= choose(axial[n] < distances[n] * inner_cosine,
                              fade * fade * ((1 + light->ease) - light->ease * fade), splat(1));
    }
}

/* Near the terminator of a coarse mesh, a triangle can face away from the light while its smooth
 * normal does not. It would shadow itself and show as a facet, so its lookups are lifted to the
 * curved surface that it stands for. Returns whether any is. */
static bool lift_terminator(const Block *block, const StageLight *light, const Incidence *in,
                            Floats *lifts)
{
    Ints lifted = {0};
    for (int n = 0; n < BLOCK_VECTORS; n++) {
        int s = n & block->surface_mask;
        Vec3s to_light = light->type == LIGHT_DIRECTIONAL
                             ? splat3(light->backward)
                             : sub3(splat3(light->position), block->positions[n]);
        Ints faces_away = in->reached[n & in->mask] &
                          (dot3(block->faces[s], to_light) <= light->shadow.terminator);
        lifts[n] = where(faces_away, block->bulges[s]);
        lifted |= faces_away;
    }
    return any(lifted);
}

/* A floor is mostly lit or dark over more than a block, so a larger square is tried first. */
static BlockClass classify_flat_block(TileJob *job, const Block *block, const StageLight *light)
{
    const int32_t *ids = job->camera.ids;
    Outline outline;
    if (ids[PIXEL_INDEX(block->x, block->y)] ==
        ids[PIXEL_INDEX(block->x & -SQUARE, block->y & -SQUARE)]) {
        uint8_t *known =
            &job->squares[light - job->frame->lights][block->y / SQUARE][block->x / SQUARE];
        if (!*known)
            *known = 1 + (simd(find_outline)(job, block, SQUARE, &outline)
                              ? simd(classify_outline)(&light->shadow, &outline, &job->map)
                              : MIXED);
        if (*known - 1 != MIXED)
            return (BlockClass)(*known - 1);
    }
    simd(find_outline)(job, block, BLOCK, &outline);
    return simd(classify_outline)(&light->shadow, &outline, &job->map);
}

static void find_shadows(TileJob *job, Block *block, const StageLight *light, const Incidence *in,
                         bool smooth, Visibility *visibility)
{
    bool unshadowed = without_lookup(&light->shadow.maps->filter);
    Ints wanted[BLOCK_VECTORS], some = {0}, exempt = {0};
    Receivers receivers = {block->positions,
                           block->faces,
                           block->surface_mask,
                           wanted,
                           in->mask,
                           .may_exit_early = light->shadow.maps->filter.reach > 0.5f,
                           job->camera.x + block->x,
                           job->camera.y + block->y,
                           job->sample};
    if (block->one_triangle && block->bulges[0][0] >= 0) {
        receivers.wanted = in->reached;
        for (int n = 0; n < vector_count(in->mask) && !any(some); n++)
            some = in->reached[n];
    } else {
        for (int n = 0, surface_mask = block->surface_mask; n < vector_count(in->mask); n++) {
            Ints receives = block->bulges[n & surface_mask] >= 0;
            some |= wanted[n] = in->reached[n] & receives;
            exempt |= ~receives;
        }
    }
    if (!any(some)) {
        set_uniform(visibility, any(exempt) && unshadowed);
        return;
    }

    Floats lifts[BLOCK_VECTORS];
    if (smooth && light->shadow.automatic_bias && block->normal_mask == VARYING &&
        lift_terminator(block, light, in, lifts))
        receivers.lifts = lifts;
    bool contact = light->contact_steps;
    Vec3s normals[BLOCK_VECTORS];
    if (light->shadow.reads_normals) {
        simd(load_vertex_normals)(job, block, normals);
        receivers.vertex_normals = normals;
    }
    if (block->one_triangle && !receivers.lifts && !receivers.vertex_normals && !contact) {
        BlockClass outcome = classify_flat_block(job, block, light);
        if (outcome != MIXED) {
            set_uniform(visibility, outcome == ALL_LIT);
            return;
        }
        receivers.may_exit_early = false;
    }
    simd(load_positions)(job, block);
    simd(receive_shadow)(&light->shadow, &receivers, &job->map, visibility);
    if (contact)
        simd(add_contact_shadows)(job, light, &receivers, visibility);
    if (any(exempt)) {
        for (int n = BLOCK_VECTORS - 1; n >= 0; n--)
            visibility->at[n] = choose(wanted[n & in->mask], visibility->at[n & visibility->mask],
                                       splat(unshadowed));
        visibility->mask = VARYING;
    }
}

static void find_visibility(TileJob *job, Block *block, const StageLight *light,
                            const Incidence *in, bool smooth, Visibility *visibility)
{
    find_shadows(job, block, light, in, smooth, visibility);
    for (int n = 0; light->shadow.strength != 1 && n < vector_count(visibility->mask); n++)
        visibility->at[n] = 1 - light->shadow.strength * (1 - visibility->at[n]);
}

void simd(tint_layers)(TileJob *job, Block *block, Shaded *shaded)
{
    static const float tints[MAX_CASCADES + 1][4] = {
        {1, 0.35f, 0.2f},     {0.25f, 0.55f, 1}, {1, 0.85f, 0.2f},   {0.2f, 0.85f, 0.5f},
        {0.85f, 0.35f, 0.9f}, {0.3f, 0.9f, 1},   {0.6f, 0.4f, 0.2f}, {1, 0.7f, 0.75f}};
    simd(load_positions)(job, block);
    for (int n = BLOCK_VECTORS - 1; n >= 0; n--) {
        Floats layer = clamp(simd(layer_at)(&job->frame->lights->shadow, block->positions[n]), 0,
                             MAX_CASCADES - 1);
        Ints first = to_ints(layer);
        Vec3s own = xyz(LOAD_ROWS(tints[0], first, 4)),
              next = xyz(LOAD_ROWS(tints[0] + 4, first, 4)), color = shaded->at[n & shaded->mask];
        Vec3s tint = add3(own, scale3(sub3(next, own), layer - to_floats(first)));
        shaded->at[n] =
            choose3(block->covered[n & block->surface_mask], multiply3(color, tint), color);
    }
    shaded->mask = VARYING;
}

bool simd(light_reaches)(const TileJob *job, Block *block, int n)
{
    Incidence in;
    find_incidence(job, block, job->frame->lights, false, &in);
    return in.reached[n & in.mask][0];
}

static void shadow_ambient(TileJob *job, Block *block, Shaded *shaded)
{
    Floats shares[BLOCK_VECTORS];
    simd(find_open_sky)(job, block, shares);
    for (int n = BLOCK_VECTORS - 1; n >= 0; n--)
        shaded->at[n] = scale3(shaded->at[n & shaded->mask], shares[n]);
    shaded->mask = VARYING;
}

void simd(shade_visibility)(TileJob *job, Block *block, Shaded *shaded)
{
    Incidence in;
    Visibility visibility;
    gn_view view = job->frame->view;
    if (view == GN_VIEW_SKY) {
        shaded->at[0] = splat3((float[]){1, 1, 1}), shaded->mask = UNIFORM;
        shadow_ambient(job, block, shaded);
        return;
    }
    if (view == GN_VIEW_MASK) {
        in.mask = block->surface_mask;
        memcpy(in.reached, block->covered, (size_t)vector_count(in.mask) * sizeof *in.reached);
    } else {
        find_incidence(job, block, job->frame->lights, false, &in);
    }
    if (view == GN_VIEW_FACING)
        set_uniform(&visibility, true);
    else
        find_visibility(job, block, job->frame->lights, &in, false, &visibility);
    shaded->mask = in.mask | visibility.mask;
    Floats background = splat(view == GN_VIEW_VISIBILITY || view == GN_VIEW_MASK);
    for (int n = 0; n < vector_count(shaded->mask); n++)
        shaded->at[n].x = choose(block->covered[n & block->surface_mask],
                                 where(in.reached[n & in.mask],
                                       visibility.at[n & visibility.mask] * job->frame->grey_scale),
                                 background);
}

static void add_light(const Block *block, const StageLight *light, const Incidence *in,
                      const Visibility *visibility, Shaded *shaded)
{
    Vec3s color = splat3(light->color), *sum = shaded->at;
    int before = shaded->mask, in_mask = in->mask, visibility_mask = visibility->mask;
    shaded->mask |= in_mask | visibility_mask;
    if (before == UNIFORM) {
        Vec3s base = sum[0], reflected = multiply3(color, block->colors[0]);
        for (int n = 0, count = vector_count(shaded->mask); n < count; n++)
            sum[n] = add3(base, scale3(reflected, in->strength[n & in_mask] *
                                                      visibility->at[n & visibility_mask]));
        return;
    }
    for (int n = 0, surface_mask = block->surface_mask; n < BLOCK_VECTORS; n++)
        sum[n] =
            add3(sum[n], scale3(multiply3(color, block->colors[n & surface_mask]),
                                in->strength[n & in_mask] * visibility->at[n & visibility_mask]));
}

static void shade_ambient(const Frame *frame, const Block *block, Shaded *shaded)
{
    Vec3s ground = splat3(frame->ground), sky = splat3(frame->sky),
          background = splat3(frame->background);
    Vec3s horizon = scale3(add3(sky, ground), splat(0.5f)), rise = sub3(sky, horizon);
    shaded->mask = block->normal_mask;
    for (int n = 0, count = vector_count(shaded->mask), mask = block->surface_mask; n < count;
         n++) {
        Vec3s ambient = add3(horizon, scale3(rise, dot3(block->normals[n], splat3(sky_axis))));
        shaded->at[n] = choose3(block->covered[n & mask],
                                multiply3(ambient, block->colors[n & mask]), background);
    }
}

static Vec3s *carried_colors(const TileJob *job, const Block *block)
{
    const Frame *frame = job->frame;
    size_t column = (size_t)(job->camera.x + block->x) / BLOCK,
           row = (size_t)(job->camera.y + block->y) / BLOCK;
    size_t place = row * (size_t)divide_up(frame->image.width, BLOCK) + column;
    return (Vec3s *)frame->carried +
           (place * (size_t)frame->samples + (size_t)job->sample) * BLOCK_VECTORS;
}

void simd(shade_color)(TileJob *job, Block *block, Shaded *shaded)
{
    const Frame *frame = job->frame;
    bool is_last = frame->end_light == frame->light_count,
         transparent = frame->transparent && is_last;
    Shaded unshadowed;
    if (frame->first_light) {
        memcpy(shaded->at, carried_colors(job, block), sizeof shaded->at);
        shaded->mask = VARYING;
    } else {
        shade_ambient(frame, block, shaded);
        if (frame->sky_light)
            shadow_ambient(job, block, shaded);
    }
    if (transparent)
        shade_ambient(frame, block, &unshadowed);
    int end = block->one_triangle && !any(block->covered[0]) ? 0 : frame->end_light;
    for (int i = transparent ? 0 : frame->first_light; i < end; i++) {
        const StageLight *light = &frame->lights[i];
        Incidence in;
        Visibility visibility;
        find_incidence(job, block, light, true, &in);
        if (i >= frame->first_light) {
            find_visibility(job, block, light, &in, true, &visibility);
            if (visibility.mask == VARYING || visibility.at[0][0] > 0)
                add_light(block, light, &in, &visibility, shaded);
        }
        if (transparent) {
            set_uniform(&visibility, true);
            add_light(block, light, &in, &visibility, &unshadowed);
        }
    }
    if (transparent)
        simd(make_transparent)(job, block, &unshadowed, shaded);
    for (int n = 0; !is_last && n < BLOCK_VECTORS; n++)
        carried_colors(job, block)[n] = shaded->at[n & shaded->mask];
}
