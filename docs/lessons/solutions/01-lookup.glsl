// Lesson 1. A point is lit if it is no farther from the light than the stored depth.
float shadow(sampler2D depths, mat4 light_matrix_vulkan, vec3 world)
{
    vec4 clip = light_matrix_vulkan * vec4(world, 1.0);
    vec3 point = clip.xyz / clip.w;
    vec2 uv = point.xy * 0.5 + 0.5;
    float stored = texture(depths, uv).r;
    return point.z <= stored ? 1.0 : 0.0;
}
