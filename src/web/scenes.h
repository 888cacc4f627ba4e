/* Scenes from the page's JSON, with models from the files that it has handed over. */
#pragma once

#include "web/host.h"

/* Keeps a copy. A file is known by the last part of its name, in any letter case. */
bool EXPORT(add_file)(const char *name, const char *bytes, size_t size);

/* These two give a valid scene that lives until the next request, or NULL. */
Scene *scene_from_node(const Node *root);
Scene *scene_from_json(const char *json);
