#include "cli/setup.h"

#include "core/base/threads.h"
#include "host/system/file.h"

#include <stdio.h>
#include <string.h>
#include <strings.h>

const Flag filter_flag = {"--filter", "NAME",
                          "The filter of every light; see `gnomon help filters`.", 'f'};
const Flag set_flag = {"--set", "KEY=VALUE", "Changes one setting; see `gnomon help scene`.", 's'};
const Flag size_flag = {"--size", "WxH", "The image's size in pixels."};
const Flag view_flag = {"--view", "NAME",
                        "color (default), visibility, depth, shadow-map, facing, taps, penumbra, "
                        "blockers, cascades or error."};
const Flag threads_flag = {"--threads", "N", "How many threads work. The default is one a core.",
                           'j'};
const Flag isa_flag = {"--isa", "NAME",
                       "scalar, sse2, avx2, avx512 or neon. The default is the best."};
const Flag truth_flag = {"--truth", "NAME",
                         "What counts as the true shadow: soft (default), or reference for rays."};
const Flag json_flag = {"--json", NULL, "Prints the result as JSON."};

const Flag dialect_flag = {"--dialect", "NAME", "glsl, essl, vulkan, hlsl, unity or wgsl."};
const Flag asset_root_flag = {"--asset-root", "DIR",
                              "One more folder whose files a model may name."};

static void print_warning(void *user, const char *path, const char *message)
{
    (void)user;
    hide_progress();
    fprintf(stderr, "gnomon: warning: %s: %s\n", path, message);
}

bool open_context(Setup *setup, const Arguments *arguments, gn_error *error)
{
    gn_context_options options = gn_default_context_options();
    options.isa = flag_value(arguments, &isa_flag);
    options.asset_root = flag_value(arguments, &asset_root_flag);
    options.warn = print_warning;
    if (options.asset_root && !is_folder(options.asset_root))
        return fail_with(error, GN_BAD_INPUT, "--asset-root: %s is not a folder",
                         options.asset_root);
    if (!flag_int(arguments, &threads_flag, 1, MAX_THREADS, &options.threads, error) ||
        !(setup->context = gn_context_create(&options, error)))
        return false;
    setup->context->renderer.kept.is_on = true;
    static bool has_threads;
    if (!has_threads)
        system_start_threads(gn_context_threads(setup->context));
    has_threads = true;
    return true;
}

static bool apply_setting(gn_scene *scene, GivenFlag given, gn_error *error)
{
    if (given.flag == &filter_flag)
        return gn_scene_set(scene, "shadow.filter", given.value, error);
    if (given.flag != &set_flag && given.flag != &size_flag)
        return true;
    char first[128];
    size_t length = strcspn(given.value, given.flag == &set_flag ? "=" : "xX");
    if (!given.value[length] || length >= sizeof first)
        return fail_with(error, GN_BAD_INPUT, "%s: expected %s, not \"%s\"", given.flag->name,
                         given.flag->value, given.value);
    snprintf(first, sizeof first, "%.*s", (int)length, given.value);
    const char *second = given.value + length + 1;
    if (given.flag == &set_flag)
        return gn_scene_set(scene, first, second, error);
    return gn_scene_set(scene, "image.width", first, error) &&
           gn_scene_set(scene, "image.height", second, error);
}

bool chooses_filter(const char *setting)
{
    for (const char *c = setting; *c; c++)
        if ((strncasecmp(c, "filter", 6) == 0 || strncasecmp(c, "shader", 6) == 0) && c[6] &&
            strchr("=:.\"", c[6]))
            return true;
    return false;
}

const char *lasting_filter(const Arguments *arguments)
{
    for (size_t i = arguments->flags.count; i-- > 0;) {
        GivenFlag given = arguments->flags.items[i];
        if (given.flag == &filter_flag)
            return given.value;
        if (given.flag == &set_flag && chooses_filter(given.value))
            break;
    }
    return NULL;
}

bool apply_settings(gn_scene *scene, const Arguments *arguments, gn_error *error)
{
    for (size_t i = 0; i < arguments->flags.count; i++)
        if (!apply_setting(scene, arguments->flags.items[i], error))
            return false;
    const char *filter = lasting_filter(arguments), *truth = flag_value(arguments, &truth_flag);
    return (!filter || gn_scene_set(scene, "shadow.filter", filter, error)) &&
           (!truth || gn_scene_set(scene, "shadow.truth", truth, error));
}

static bool uses_gl(const Arguments *arguments)
{
    const char *backend = flag_value(arguments, &backend_flag);
    return backend && strcasecmp(backend, "gl") == 0;
}

bool load_setup(Setup *setup, const Arguments *arguments, const char *path, bool warns,
                gn_error *error)
{
    if (!setup->context && !open_context(setup, arguments, error))
        return false;
    setup->context->options.warn = warns ? print_warning : NULL;
    setup->scene =
        path ? gn_scene_load(setup->context, path, error) : gn_scene_create(setup->context, error);
    if (setup->scene && (!path || uses_gl(arguments)))
        scene_require_maps(setup->scene);
    return setup->scene;
}

bool open_setup(Setup *setup, const Arguments *arguments, const char *path, gn_error *error)
{
    return load_setup(setup, arguments, path, true, error) &&
           apply_settings(setup->scene, arguments, error);
}

void close_setup(Setup *setup)
{
    arena_free(&setup->memory);
    gl_close(setup->gl);
    gn_scene_destroy(setup->scene);
    gn_context_destroy(setup->context);
}

bool render_options(const Arguments *arguments, const char *output, gn_render_options *options,
                    gn_error *error)
{
    *options = gn_default_render_options();
    options->progress = show_slow_frame;
    options->progress_user = "rendering";
    if (output && ends_with(output, ".pfm"))
        options->type = GN_FLOAT;
    else if (output && !ends_with(output, ".png") && strncmp(output, "/dev/", 5) != 0)
        return fail_with(error, GN_BAD_INPUT,
                         "%s: expected an output whose name ends in .png or .pfm", output);
    const char *view = flag_value(arguments, &view_flag);
    return !view || gn_view_from_name(view, &options->view, error);
}

bool parse_pair(const char *text, double pair[2])
{
    const char *comma = scan_number(text, &pair[0]);
    return comma && *comma == ',' && parse_number(comma + 1 + (comma[1] == ' '), &pair[1]);
}

const char *const driver_names[] = {"any", "software", "gpu", NULL};
const Flag driver_flag = {
    "--driver", "NAME", "What runs OpenGL: any (default; a GPU if there is one), software or gpu."};

const Flag backend_flag = {
    "--backend", "NAME",
    "What draws: cpu (default), or gl for an OpenGL driver with gnomon's shaders."};

bool open_driver(Setup *setup, const Arguments *arguments, DriverChoice preset, gn_error *error)
{
    int choice = (int)preset;
    return flag_choice(arguments, &driver_flag, driver_names, &choice, error) &&
           (setup->gl = gl_open((DriverChoice)choice, error));
}

bool open_backend_driver(Setup *setup, const Arguments *arguments, gn_error *error)
{
    static const char *const names[] = {"cpu", "gl", NULL};
    if (!flag_choice(arguments, &backend_flag, names, &(int){0}, error))
        return false;
    if (uses_gl(arguments))
        return open_driver(setup, arguments, DRIVER_ANY, error);
    return !flag_value(arguments, &driver_flag) ||
           fail_with(error, GN_BAD_INPUT, "--driver needs --backend gl");
}
