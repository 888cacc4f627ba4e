// Lesson 3. Four comparisons first, and then their blend.
float shadow(sampler2D depths, vec3 coord)
{
    vec2 size = vec2(textureSize(depths, 0));
    vec2 share = fract(coord.xy * size - 0.5); // the weight of the right and of the lower texels
    vec2 first = coord.xy - share / size;      // the centre of the upper left texel

    // Upper left, upper right, lower left, lower right.
    vec4 four = vec4(texture(depths, first).r,
                     texture(depths, first + vec2(1.0, 0.0) / size).r,
                     texture(depths, first + vec2(0.0, 1.0) / size).r,
                     texture(depths, first + vec2(1.0, 1.0) / size).r);

    vec4 lit = step(coord.z, four); // 1 where coord.z <= four
    return mix(mix(lit.x, lit.y, share.x), mix(lit.z, lit.w, share.x), share.y);
}
