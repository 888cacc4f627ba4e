// The mean of four bilinear taps, each half a texel from the lookup in u and in v.
float shadow(sampler2DShadow map, vec3 coord)
{
    vec2 texel = 1.0 / vec2(textureSize(map, 0));
    float lit = 0.0;
    for (int j = 0; j < 2; j++)
        for (int i = 0; i < 2; i++) {
            vec2 offset = (vec2(i, j) - 0.5) * texel;
            lit += texture(map, vec3(coord.xy + offset, coord.z));
        }
    return lit / 4.0;
}
