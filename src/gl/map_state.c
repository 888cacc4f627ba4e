#include "gl/map_state.h"

GLenum gl_depth_format(DepthFormat format)
{
    return format == FORMAT_D16   ? GL_DEPTH_COMPONENT16
           : format == FORMAT_D24 ? GL_DEPTH_COMPONENT24
                                  : GL_DEPTH_COMPONENT32F;
}

GLuint gl_map_sampler(const Gl *gl, const ShadowSettings *settings, bool compares, bool linear)
{
    static const GLint wraps[] = {GL_CLAMP_TO_EDGE, GL_CLAMP_TO_BORDER, GL_REPEAT,
                                  GL_MIRRORED_REPEAT};
    static const GLint tests[2][4] = {{GL_LEQUAL, GL_LESS, GL_GEQUAL, GL_GREATER},
                                      {GL_GEQUAL, GL_GREATER, GL_LEQUAL, GL_LESS}};
    float far = !settings->reversed_z;
    GLuint sampler;
    gl->CreateSamplers(1, &sampler);
    gl->SamplerParameteri(sampler, GL_TEXTURE_MIN_FILTER, linear ? GL_LINEAR : GL_NEAREST);
    gl->SamplerParameteri(sampler, GL_TEXTURE_MAG_FILTER, linear ? GL_LINEAR : GL_NEAREST);
    gl->SamplerParameteri(sampler, GL_TEXTURE_WRAP_S, wraps[settings->wrap]);
    gl->SamplerParameteri(sampler, GL_TEXTURE_WRAP_T, wraps[settings->wrap]);
    gl->SamplerParameterfv(sampler, GL_TEXTURE_BORDER_COLOR, (const float[]){far, far, far, far});
    gl->SamplerParameteri(sampler, GL_TEXTURE_COMPARE_MODE,
                          compares ? GL_COMPARE_REF_TO_TEXTURE : GL_NONE);
    gl->SamplerParameteri(sampler, GL_TEXTURE_COMPARE_FUNC,
                          tests[settings->reversed_z][settings->compare]);
    return sampler;
}
