/* Lambert light from each lamp and sun, through its shadow, and an ambient from sky and ground. */
#include "render/block.h"

/* The sky is brightest a little off the zenith, so that walls in shadow differ from each other. */
static const float sky_axis[3] = {0.30f, 0.93f, 0.21f};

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
    SIMD(load_positions)(job, block);
    in->mask = VARYING;
    float cone_cosine = light->cone_cosine, fade_scale = light->fade_scale;
    for (int n = 0; n < BLOCK_VECTORS; n++) {
        Vec3s to_lamp = sub3(lamp, block->positions[n]);
        Floats per_distance = 1 / square_root(dot3(to_lamp, to_lamp));
        Floats cosine = dot3(normals[n & normal_mask], to_lamp) * per_distance;
        Floats inside = dot3(to_lamp, backward) * per_distance - cone_cosine;
        Floats fade = minimum(inside * fade_scale, splat(1));
        in->reached[n] = (cosine > 0) & (inside >= 0);
        in->strength[n] = where(in->reached[n], cosine * fade * fade * (3 - 2 * fade));
    }
}

/* Near the terminator of a coarse mesh, a triangle can be turned from the light while its smooth
 * normal is not. It would shadow itself and show as a facet, so its lookups are lifted to the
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
        Ints turned = in->reached[n & in->mask] & (dot3(block->faces[s], to_light) <= 0);
        lifts[n] = where(turned, block->bulges[s]);
        lifted |= turned;
    }
    return any(lifted);
}

static void set_uniform(Visibility *visibility, bool lit)
{
    visibility->at[0] = splat(lit);
    visibility->mask = UNIFORM;
}

static void find_visibility(TileJob *job, Block *block, const StageLight *light,
                            const Incidence *in, bool smooth, Visibility *visibility)
{
    Ints wanted[BLOCK_VECTORS], some = {0}, exempt = {0};
    Receivers receivers = {block->positions, block->faces, block->surface_mask,
                           wanted,           in->mask,     .settle = job->frame->shortcuts};
    for (int n = 0, surface_mask = block->surface_mask; n < vector_count(in->mask); n++) {
        Ints receives = block->bulges[n & surface_mask] >= 0;
        some |= wanted[n] = in->reached[n] & receives;
        exempt |= ~receives;
    }
    if (!any(some)) {
        set_uniform(visibility, true);
        return;
    }

    Floats lifts[BLOCK_VECTORS];
    if (smooth && light->shadow.automatic_bias && block->normal_mask == VARYING &&
        lift_terminator(block, light, in, lifts))
        receivers.lifts = lifts;
    if (block->one_triangle && !receivers.lifts) {
        Outline outline = SIMD(block_outline)(job, block);
        Verdict verdict = SIMD(settle_outline)(&light->shadow, &outline, &job->map);
        if (verdict != UNSETTLED) {
            set_uniform(visibility, verdict == ALL_LIT);
            return;
        }
        receivers.settle = false;
    }
    SIMD(load_positions)(job, block);
    SIMD(receive_shadow)(&light->shadow, &receivers, &job->map, visibility);
    if (any(exempt)) {
        for (int n = BLOCK_VECTORS - 1; n >= 0; n--)
            visibility->at[n] =
                choose(wanted[n & in->mask], visibility->at[n & visibility->mask], splat(1));
        visibility->mask = VARYING;
    }
}

void SIMD(shade_visibility)(TileJob *job, Block *block, Shaded *shaded)
{
    Incidence in;
    Visibility visibility;
    find_incidence(job, block, job->frame->lights, false, &in);
    find_visibility(job, block, job->frame->lights, &in, false, &visibility);
    shaded->mask = in.mask | visibility.mask;
    for (int n = 0; n < vector_count(shaded->mask); n++)
        shaded->at[n].x =
            choose(block->covered[n & block->surface_mask],
                   where(in.reached[n & in.mask], visibility.at[n & visibility.mask]), splat(1));
}

INLINE Vec3s ambient_light(Vec3s ground, Vec3s sky_less_ground, Vec3s normal)
{
    return add3(ground, scale3(sky_less_ground, 0.5f + 0.5f * dot3(normal, splat3(sky_axis))));
}

void SIMD(shade_color)(TileJob *job, Block *block, Shaded *shaded)
{
    const Frame *frame = job->frame;
    Vec3s ground = splat3(frame->ground), sky_less_ground = sub3(splat3(frame->sky), ground),
          *light = shaded->at;
    int mask = block->normal_mask, surface_mask = block->surface_mask;
    for (int n = 0; n < vector_count(mask); n++)
        light[n] = ambient_light(ground, sky_less_ground, block->normals[n]);

    for (const StageLight *source = frame->lights; source < frame->lights + frame->light_count;
         source++) {
        Incidence in;
        Visibility visibility;
        find_incidence(job, block, source, true, &in);
        find_visibility(job, block, source, &in, true, &visibility);
        if (visibility.mask == UNIFORM && visibility.at[0][0] == 0)
            continue;
        Vec3s color = splat3(source->color);
        int before = mask, in_mask = in.mask, visibility_mask = visibility.mask;
        mask |= in_mask | visibility_mask;
        /* Backward, because a uniform value is in the first vector. */
        for (int n = vector_count(mask) - 1; n >= 0; n--)
            light[n] =
                add3(light[n & before],
                     scale3(color, in.strength[n & in_mask] * visibility.at[n & visibility_mask]));
    }

    Vec3s background = splat3(frame->background);
    for (int n = 0; n < vector_count(mask); n++) {
        Vec3s color = block->colors[n & surface_mask];
        light[n] = choose3(
            block->covered[n & surface_mask],
            (Vec3s){light[n].x * color.x, light[n].y * color.y, light[n].z * color.z}, background);
    }
    shaded->mask = mask;
}
