#include "cli/setup.h"

#include "base/maths.h"
#include "cli/backend_choice.h"
#include "gl/backend.h"

#include <limits.h>
#include <stdio.h>
#include <string.h>

static const Flag output_flag = {
    "--output", "FILE", "A .png, or a .pfm for floats. The default is NAME.render.png here.", 'o'};

static const Flag light_flag = {"--light", "N",
                                "The light that a view other than color shows, counted from 0.", 0};
static const Flag mask_flag = {
    "--mask", "FILE",
    "Also writes each light's shadow mask: a.png becomes a.0.png, a.1.png and so on.", 0};

/* `gl` is NULL for gnomon's own rasterizer. */
static bool render_to(const Setup *setup, Gl *gl, const gn_render_options *options,
                      const char *output, gn_error *error)
{
    gn_image image = {0};
    bool ok = (gl ? backend_render(gl, setup->scene, &(BackendOptions){*options}, &image, error)
                  : gn_render(setup->context, setup->scene, options, &image, error)) &&
              gn_image_write(output, &image, gn_context_threads(setup->context), error);
    gn_image_free(&image);
    return ok;
}

static bool write_masks(const Setup *setup, Gl *gl, gn_render_options options, const char *name,
                        gn_error *error)
{
    int stem = MAX((int)strlen(name) - 4, 0);
    bool ok = true;
    options.view = GN_VIEW_VISIBILITY;
    for (options.light = 0; ok && options.light < gn_scene_light_count(setup->scene);
         options.light++) {
        char output[4200];
        snprintf(output, sizeof output, "%.*s.%d%s", stem, name, options.light, name + stem);
        ok = render_to(setup, gl, &options, output, error);
    }
    return ok;
}

/* Not NAME.png, which is often the model's texture. */
static void default_output(const char *input, char *output, size_t size)
{
    const char *slash = strrchr(input, '/'), *name = slash ? slash + 1 : input,
               *dot = strrchr(name, '.');
    snprintf(output, size, "%.*s.render.png", (int)(dot ? (size_t)(dot - name) : strlen(name)),
             name);
}

static bool run(const Arguments *arguments, gn_error *error)
{
    const char *input = arguments->operands.items[0], *given = flag_value(arguments, &output_flag);
    char derived[512];
    default_output(input, derived, sizeof derived);
    const char *output = given ? given : derived;

    const char *mask = flag_value(arguments, &mask_flag);
    gn_render_options options, mask_options;
    Setup setup = {0};
    Gl *gl = NULL;
    bool ok = render_options(arguments, output, &options, error) &&
              render_options(arguments, mask, &mask_options, error) &&
              flag_int(arguments, &light_flag, 0, INT_MAX, &options.light, error) &&
              open_setup(&setup, arguments, input, error) &&
              open_backend_driver(arguments, &gl, error) &&
              render_to(&setup, gl, &options, output, error) &&
              (!mask || write_masks(&setup, gl, mask_options, mask, error));
    if (ok && !given)
        puts(output);
    gl_close(gl);
    close_setup(&setup);
    return ok;
}

const Command render_command = {
    "render",
    "SCENE|MODEL",
    "Renders a scene file, or a model on the ground under a sun.",
    1,
    1,
    FLAGS(&output_flag, &view_flag, &light_flag, &mask_flag, &size_flag, &filter_flag, &set_flag,
          &asset_root_flag, &threads_flag, &isa_flag, &backend_flag, &driver_flag),
    "  gnomon render model.obj\n"
    "  gnomon render scenes/sundial.yaml -o sundial.png --size 1920x1080\n"
    "  gnomon render scenes/sundial.yaml -o acne.png --filter hard --set 'shadow.bias={}'\n"
    "  gnomon render scenes/sundial.yaml -o map.pfm --view shadow-map\n"
    "  gnomon render scenes/sundial.yaml -o driver.png --backend gl\n",
    run};
