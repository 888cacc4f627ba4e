#include "cli/backend_choice.h"

const Flag backend_flag = {
    "--backend", "NAME",
    "What draws: cpu (default), or gl for an OpenGL driver with gnomon's shaders.", 0};

bool open_backend_driver(const Arguments *arguments, Gl **gl, gn_error *error)
{
    static const char *const names[] = {"cpu", "gl", NULL};
    int uses_gl = false;
    DriverChoice driver;
    if (!flag_choice(arguments, &backend_flag, names, &uses_gl, error) ||
        !choose_driver(arguments, &driver, error))
        return false;
    if (!uses_gl)
        return !flag_value(arguments, &driver_flag) ||
               fail_with(error, GN_BAD_INPUT, "--driver needs --backend gl");
    *gl = gl_open(driver, error);
    return *gl;
}
