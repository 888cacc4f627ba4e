/* Wavefront OBJ geometry, from memory. */
#pragma once

#include "scene/geometry.h"

/* `text` has `size` bytes and then a NUL. `name` is for messages. The caller frees the geometry,
 * on failure too. */
bool obj_parse(const char *text, size_t size, const char *name, Geometry *geometry,
               gn_error *error);
