// The mean of four bilinear taps, each half a texel from the lookup in u and in v.
//
// Task: find the three mistakes. The caller has already applied the bias to coord.z.
float shadow(sampler2DShadow map, vec3 coord)
{
    vec2 texel = vec2(1.0 / float(textureSize(map, 0).x));
    float lit = 0.0;
    for (int j = 0; j < 2; j++)
        for (int i = 0; i < 2; i++) {
            vec2 offset = vec2(i, j) * texel;
            lit += texture(map, vec3(coord.xy + offset, coord.z));
        }
    return lit / 5.0;
}
