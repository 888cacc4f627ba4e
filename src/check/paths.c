#include "check/paths.h"

#include <string.h>

const char *last_step(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

int folder_length(const char *path)
{
    return (int)(last_step(path) - path);
}

int length_without_ending(const char *path)
{
    const char *dot = strrchr(last_step(path), '.');
    return (int)(dot ? (size_t)(dot - path) : strlen(path));
}

bool create_folder_of(const char *path, gn_error *error)
{
    if (folder_length(path) <= 1) /* here, or in the root */
        return true;
    char *folder = strndup(path, (size_t)folder_length(path) - 1);
    bool ok = folder ? folder_create(folder, error) : fail_memory(error);
    free(folder);
    return ok;
}
