// tent3, with one comparison for each of its 4 x 4 texels.
const float R = 1.5; // half the tent's width, in texels

// The tent's area to the left of t.
vec2 area_before(vec2 t)
{
    t = clamp(t, -R, R);
    return 0.5 + t / R - t * abs(t) / (2.0 * R * R);
}

// The weight of a texel whose centre lies t texels from the lookup, along u and along v.
vec2 weight(vec2 t)
{
    return area_before(t + 0.5) - area_before(t - 0.5);
}

float shadow(sampler2DShadow map, vec3 coord)
{
    vec2 size = vec2(textureSize(map, 0)), x = coord.xy * size;
    vec2 corner = floor(x + 0.5);
    float lit = 0.0;
    for (int j = 0; j < 4; j++)
        for (int i = 0; i < 4; i++) {
            vec2 centre = corner + vec2(i, j) - 1.5;
            vec2 w = weight(centre - x);
            // On a texel's centre the sampler reads that texel alone.
            lit += w.x * w.y * texture(map, vec3(centre / size, coord.z));
        }
    return lit;
}
