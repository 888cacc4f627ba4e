/* The flag that lets an OpenGL driver draw a scene. */
#pragma once

#include "cli/setup.h"

extern const Flag backend_flag;

/* Opens the driver of --driver if --backend is gl. Otherwise `gl` stays as it is. */
bool open_backend_driver(const Arguments *arguments, Gl **gl, gn_error *error);
