/* The commands that start with `shader`. */
#pragma once

#include "cli/command.h"

extern const Command shader_list_command, shader_emit_command, shader_check_command;

/* `shader check` without a file: runs gnomon's own shaders. */
bool check_variants(const Arguments *arguments, gn_error *error);
