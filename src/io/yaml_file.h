#pragma once

#include "base/node.h"

/* Reads a YAML or JSON file of one document, with its aliases and merge keys resolved. The nodes
 * live in the arena, and their origins point at `path`. */
Node *yaml_file_read(Arena *arena, const char *path, gn_error *error);
