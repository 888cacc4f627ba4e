/* The options that choose a context and change a scene. */
#pragma once

#include "cli/command.h"
#include "gl/driver.h"

extern const Flag filter_flag, set_flag, size_flag, view_flag, threads_flag, isa_flag, json_flag,
    driver_flag, dialect_flag, asset_root_flag;

typedef struct {
    gn_context *context;
    gn_scene *scene;
} Setup;

gn_context *open_context(const Arguments *arguments, gn_error *error);

/* The choice of --driver. */
bool choose_driver(const Arguments *arguments, DriverChoice *choice, gn_error *error);

/* Applies --filter, --size and --set in the order given. */
bool apply_settings(gn_scene *scene, const Arguments *arguments, gn_error *error);

/* Loads the scene at `path`, or makes an empty one for NULL, and applies the settings. Close the
 * setup on failure too. */
bool open_setup(Setup *setup, const Arguments *arguments, const char *path, gn_error *error);
void close_setup(Setup *setup);

/* The view of --view, and the pixel type that the output's name calls for. `output` may be NULL. */
bool render_options(const Arguments *arguments, const char *output, gn_render_options *options,
                    gn_error *error);
