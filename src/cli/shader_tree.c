#include "cli/shader_tree.h"

bool check_tree(const Arguments *arguments, gn_error *error)
{
    (void)arguments;
    return fail_with(error, GN_ENVIRONMENT, "not built yet");
}
