/* The text of a YAML file, in UTF-8 or UTF-16, before and after libyaml has tried it. */
#pragma once

#include "io/file.h"

#include <yaml.h>

/* libyaml refuses a tab that starts a line even where YAML gives it no meaning: on an empty line,
 * before a comment, and around JSON. Those become spaces, in place. */
void blank_idle_tabs(Bytes file);

/* libyaml's messages tell of its own state, so the usual slips are looked for first. Returns
 * false. */
bool explain_syntax_error(const yaml_parser_t *parser, Bytes file, const char *path,
                          gn_error *error);
