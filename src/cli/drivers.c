#include "cli/drivers.h"

const char *const driver_names[] = {"any", "software", "gpu", NULL};
const Flag driver_flag = {
    "--driver", "NAME", "What runs OpenGL: any (default; a GPU if there is one), software or gpu.",
    0};

const Flag backend_flag = {
    "--backend", "NAME",
    "What draws: cpu (default), or gl for an OpenGL driver with gnomon's shaders.", 0};

bool choose_driver(const Arguments *arguments, DriverChoice *choice, gn_error *error)
{
    int found = DRIVER_ANY;
    bool ok = flag_choice(arguments, &driver_flag, driver_names, &found, error);
    *choice = (DriverChoice)found;
    return ok;
}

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
