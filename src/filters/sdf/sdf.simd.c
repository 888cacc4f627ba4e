/* Marches toward the light through the casters' distance field. A caster at distance d after a path
 * of length t is d / t from the ray in angle; the least of those, against the light's own angular
 * radius, is the visibility. That gives the outer half of the penumbra only. All lengths are in
 * cells. */
#include "core/shadow/receive.h"
#include "filters/sdf/field.h"

/* Between nodes an unsigned field is up to ½ on the surface itself, so this much counts as a hit.
 * Up to CLEAR the distance is eased in from there. */
#define HIT 0.65f
#define CLEAR 1.5f
/* A step is at least this long, and at least this share of the distance. */
#define LEAST_STEP 0.5f
#define STEP_SHARE 0.3f

INLINE Floats distance_at(const DistanceField *field, Vec3s point)
{
    const int *size = field->size;
    Vec3s inside = {clamp(point.x, 0, (float)size[0] - 1.01f),
                    clamp(point.y, 0, (float)size[1] - 1.01f),
                    clamp(point.z, 0, (float)size[2] - 1.01f)};
    Ints x = to_ints(inside.x), y = to_ints(inside.y), z = to_ints(inside.z);
    Indices first;
    to_indices(&first, (z * size[1] + y) * field->pitch + x);
    Floats edges[4];
    UNROLL
    for (int i = 0; i < 4; i++) {
        Vec4s pair =
            LOAD_ROWS(field->distances + (i / 2 * size[1] + i % 2) * field->pitch, first.at, 1);
        edges[i] = mix(pair.x, pair.y, inside.x - to_floats(x));
    }
    return blend_four(edges, (Uv){inside.y - to_floats(y), inside.z - to_floats(z)});
}

/* Narrows a ray's range to where it is between 0 and `size` along one axis. */
INLINE void keep_inside(Range *range, Floats start, Floats direction, int size)
{
    Floats per_step = 1 / (direction + 1e-20f), a = -start * per_step,
           b = ((float)size - 1 - start) * per_step;
    range->low = maximum(minimum(a, b), range->low);
    range->high = minimum(maximum(a, b), range->high);
}

typedef struct {
    Vec3s start, direction;
    Floats radius, t, end, visibility, steps;
    Ints active;
} Rays;

static Rays aim(const Shadow *shadow, Vec3s position, Vec3s face, Ints active)
{
    const DistanceField *field = field_of(shadow);
    const Emitter *light = &shadow->emitter;
    Vec3s direction = splat3(light->place);
    Floats radius = splat(light->size);
    Range path = {splat(1), splat(INFINITY)};
    if (!light->is_sun) {
        direction = sub3(direction, position);
        Floats length = square_root(dot3(direction, direction));
        direction = scale3(direction, 1 / length);
        radius /= length;
        path.high = length / field->cell;
    }
    /* A receiver that is a caster too must be left behind first. */
    Vec3s start = scale3(sub3(position, splat3(field->origin)), splat(1 / field->cell));
    Ints within = (start.x > 0) & (start.y > 0) & (start.z > 0);
    start = add3(start, scale3(face, where(within, clamp(2 * CLEAR - 2 * distance_at(field, start),
                                                         0, CLEAR))));
    keep_inside(&path, start.x, direction.x, field->size[0]);
    keep_inside(&path, start.y, direction.y, field->size[1]);
    keep_inside(&path, start.z, direction.z, field->size[2]);
    return (Rays){start, direction, radius, path.low, path.high, splat(1), .active = active};
}

/* One step. False once all rays have ended. */
INLINE bool march(const DistanceField *field, Rays *rays)
{
    Floats t = rays->t;
    if (!any(rays->active &= (t < rays->end) & (rays->visibility > 0)))
        return false;
    Floats distance = distance_at(field, add3(rays->start, scale3(rays->direction, t))),
           penumbra = t * rays->radius + 1e-6f;
    Floats eased = minimum(distance, (distance - HIT) * (CLEAR / (CLEAR - HIT)));
    rays->visibility = choose(
        rays->active, clamp(minimum(eased / penumbra, rays->visibility), 0, 1), rays->visibility);
    rays->steps += where(rays->active, splat(1));
    /* Inside the penumbra short steps find the closest approach. */
    rays->t += maximum(maximum(distance - penumbra - 1, STEP_SHARE * distance),
                       maximum(splat(LEAST_STEP), t * 0x1p-20f));
    return true;
}

static void trace(const Shadow *shadow, const Receivers *receivers, Visibility *visibility)
{
    const DistanceField *field = field_of(shadow);
    const FilterSetup *setup = &shadow->maps->filter;
    Rays rays[BLOCK_VECTORS];
    for (int n = 0; field->distances && n < BLOCK_VECTORS; n++)
        rays[n] = aim(shadow, receivers->positions[n], receivers->faces[n & receivers->face_mask],
                      receivers->wanted[n & receivers->wanted_mask]);
    /* A step waits for the one before it, so the vectors take turns. */
    for (bool goes_on = field->distances; goes_on;) {
        goes_on = false;
        for (int n = 0; n < BLOCK_VECTORS; n++)
            goes_on |= march(field, &rays[n]);
    }
    for (int n = 0; n < BLOCK_VECTORS; n++)
        visibility->at[n] = !field->distances                 ? splat(without_lookup(setup))
                            : shown_quantity(setup) == Q_TAPS ? rays[n].steps
                                                              : rays[n].visibility;
}

const FilterKernel simd(sdf) = {.trace = trace};
