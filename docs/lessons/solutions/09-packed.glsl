// A hard shadow from a map that is packed into RGBA8 and has reversed Z.

float unpack(vec4 rgba)
{
    return dot(rgba, 1.0 / vec4(1.0, 255.0, 255.0 * 255.0, 255.0 * 255.0 * 255.0));
}

float shadow(sampler2D depths, vec3 coord)
{
    float stored = unpack(texture(depths, coord.xy));
    return coord.z >= stored ? 1.0 : 0.0;
}
