// Lesson 2. The bias moves the receiver toward the light.
const float BIAS = 0.006;

float shadow(sampler2D depths, vec3 coord)
{
    float stored = texture(depths, coord.xy).r;
    return coord.z - BIAS <= stored ? 1.0 : 0.0;
}
