// Soft shadows of a sun as an engine might have them, with its own points, clamps and uniforms.
#version 450

uniform sampler2DShadow shadowMap;
uniform sampler2D shadowDepths;
uniform float softness;   // texels of penumbra for each unit of depth behind the blocker
uniform vec2 radiusRange; // in texels

const int TAPS = 12;
const vec2 POINTS[TAPS] = vec2[](
    vec2(0.11, -0.17), vec2(-0.33, 0.12), vec2(0.24, 0.37), vec2(0.62, -0.09),
    vec2(-0.27, -0.48), vec2(-0.22, 0.66), vec2(0.31, -0.69), vec2(-0.79, -0.21),
    vec2(0.76, 0.48), vec2(-0.73, 0.47), vec2(0.24, 0.93), vec2(-0.29, -0.94));

// `slope` is the receiver's change in depth for one texel.
float softShadow(vec3 p, vec2 slope)
{
    vec2 texel = 1.0 / vec2(textureSize(shadowDepths, 0));
    float sum = 0.0, count = 0.0;
    for (int i = 0; i < TAPS; i++) {
        vec2 offset = POINTS[i] * radiusRange.y;
        float depth = textureLod(shadowDepths, p.xy + offset * texel, 0.0).r;
        if (depth < p.z + min(dot(offset, slope), 0.0)) {
            sum += depth;
            count += 1.0;
        }
    }
    float blocker = count > 0.0 ? sum / count : p.z;
    float radius = clamp(softness * (p.z - blocker), radiusRange.x, radiusRange.y);

    float lit = 0.0;
    for (int i = 0; i < TAPS; i++) {
        vec2 offset = POINTS[i] * radius;
        float reference = p.z + min(dot(offset, slope), 0.0);
        lit += textureLod(shadowMap, vec3(p.xy + offset * texel, reference), 0.0);
    }
    return lit / float(TAPS);
}
