/* One of gnomon's own shaders as a Subject, with the passes that its map needs. */
#pragma once

#include "gl/lookup_shader.h"
#include "judge/judge.h"
#include "shaders/emit.h"

typedef struct {
    LookupShader *shader;
    int blur; /* ABSENT for a filter without moments */
    ShaderSettings settings;
    Arena memory;
} EmittedShader;

/* A part is called through its appendix, which gives four values. Macros come from the settings'
 * shader.defines. Close it on failure too. */
bool emitted_shader_open(EmittedShader *emitted, Gl *gl, const Variant *variant, gn_error *error);
bool emitted_shader_run(void *shader, const Experiment *experiment, float *results,
                        gn_error *error);
void emitted_shader_close(EmittedShader *emitted);

/* Holds a part's functions against the same in GLSL, which whole frames hold against the C. */
bool judge_part(Gl *gl, const Variant *variant, Judgement *judgement, gn_error *error);
