// A triangle centred on the lookup.

// Half the triangle's width, in texels.
CONSTANT float SHADOW_RADIUS = TENT_RADIUS;

// The area to the left of t, for a triangle of area 1 that runs from -1 to 1.
vec2 shadow_area_before(vec2 t)
{
    t = clamp(t, -1.0, 1.0);
    return 0.5 + t - 0.5 * t * abs(t);
}

// A texel's weight is the triangle's area above it.
vec2 shadow_weight(int k, vec2 phase)
{
    float start = float(k - SHADOW_TEXELS / 2);
    return shadow_area_before((start + 1.0 - phase) / SHADOW_RADIUS) -
           shadow_area_before((start - phase) / SHADOW_RADIUS);
}
