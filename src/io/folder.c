#include "base/text.h"
#include "io/file.h"

#include <dirent.h>
#include <errno.h>
#include <string.h>
#include <sys/stat.h>

bool is_folder(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

bool folder_create(const char *path, gn_error *error)
{
    char *prefix = strdup(path);
    if (!prefix)
        return fail_memory(error);
    for (char *slash = strchr(prefix, '/'); slash; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        mkdir(prefix, 0777);
        *slash = '/';
    }
    free(prefix);
    int cause = mkdir(path, 0777) == 0 ? 0 : errno;
    return is_folder(path) || fail_with(error, GN_ENVIRONMENT, "%s: cannot create the folder: %s",
                                        path, strerror(cause));
}

int compare_names(const void *a, const void *b)
{
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

typedef struct {
    Arena *arena;
    size_t root_length;
    const char *const *endings;
    Names *names;
    gn_error *error;
} Listing;

static bool list_below(const Listing *listing, const char *folder);

static bool list_entry(const Listing *listing, const char *path)
{
    struct stat status;
    if (lstat(path, &status) == 0 && S_ISDIR(status.st_mode))
        return list_below(listing, path);
    /* Reading a pipe could wait for ever. A broken link is listed, so that it is reported. */
    if (stat(path, &status) == 0 && !S_ISREG(status.st_mode))
        return true;
    for (const char *const *ending = listing->endings; *ending; ending++)
        if (ends_with(path, *ending))
            return PUSH(*listing->names, path + listing->root_length + 1) ||
                   fail_memory(listing->error);
    return true;
}

static bool list_below(const Listing *listing, const char *folder)
{
    DIR *entries = opendir(folder);
    if (!entries)
        return fail_at(listing->error, ((Origin){folder, 0}), "cannot read the folder: %s",
                       strerror(errno));
    bool ok = true;
    for (const struct dirent *entry; ok && (entry = readdir(entries));)
        if (entry->d_name[0] != '.') {
            const char *path = arena_print(listing->arena, "%s/%s", folder, entry->d_name);
            ok = path ? list_entry(listing, path) : fail_memory(listing->error);
        }
    closedir(entries);
    return ok;
}

bool folder_list(Arena *arena, const char *folder, const char *const endings[], Names *names,
                 gn_error *error)
{
    if (!list_below(&(Listing){arena, strlen(folder), endings, names, error}, folder))
        return false;
    if (names->count)
        qsort(names->items, names->count, sizeof *names->items, compare_names);
    return true;
}
