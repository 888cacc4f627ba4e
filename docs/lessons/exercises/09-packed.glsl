// Task: this was written for another engine. Make it read a map that is packed into RGBA8 as
// `gnomon shader emit packing` does it, and that has reversed Z. There are two mistakes.

float unpack(vec4 rgba)
{
    return dot(rgba, 1.0 / vec4(1.0, 256.0, 256.0 * 256.0, 256.0 * 256.0 * 256.0));
}

float shadow(sampler2D depths, vec3 coord)
{
    float stored = unpack(texture(depths, coord.xy));
    return coord.z <= stored ? 1.0 : 0.0;
}
