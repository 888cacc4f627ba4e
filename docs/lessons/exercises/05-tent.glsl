// tent3, with one comparison for each of its 4 x 4 texels.
//
// Task: weight() takes the tent's height over a texel's centre. Make it the area over the texel.

const float R = 1.5; // half the tent's width, in texels

// The weight of a texel whose centre lies t texels from the lookup, along u and along v.
vec2 weight(vec2 t)
{
    return max(1.0 - abs(t) / R, 0.0) / R;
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
