/* A light's settings as OpenGL's state. */
#pragma once

#include "gl/gl.h"
#include "scene/scene.h"

/* Packed depths are drawn as floats first. */
GLenum gl_depth_format(DepthFormat format);

/* A new sampler with the settings' wrap and border, and with their comparison if it `compares`. */
GLuint gl_map_sampler(const Gl *gl, const ShadowSettings *settings, bool compares, bool linear);
