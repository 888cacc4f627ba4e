#include "cli/setup.h"

#include <stdio.h>
#include <string.h>

static const Flag output_flag = {
    "--output", "FILE", "A .png, or a .pfm for floats. The default is NAME.render.png here.", 'o'};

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

    gn_render_options options;
    Setup setup = {0};
    gn_image image = {0};
    bool ok = render_options(arguments, output, &options, error) &&
              open_setup(&setup, arguments, input, error) &&
              gn_render(setup.context, setup.scene, &options, &image, error) &&
              gn_image_write(output, &image, gn_context_threads(setup.context), error);
    if (ok && !given)
        puts(output);
    gn_image_free(&image);
    close_setup(&setup);
    return ok;
}

const Command render_command = {
    "render",
    "SCENE|MODEL",
    "Renders a scene file, or a model on the ground under a sun.",
    1,
    1,
    FLAGS(&output_flag, &view_flag, &size_flag, &filter_flag, &set_flag, &threads_flag, &isa_flag),
    "  gnomon render model.obj\n"
    "  gnomon render scenes/sundial.yaml -o sundial.png --size 1920x1080\n"
    "  gnomon render scenes/sundial.yaml -o acne.png --filter hard --set 'shadow.bias={}'\n"
    "  gnomon render scenes/sundial.yaml -o map.pfm --view shadow-map\n",
    run};
