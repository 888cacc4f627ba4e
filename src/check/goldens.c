#include "check/goldens.h"

#include "check/paths.h"

#include <errno.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>
#include <unistd.h>

#define STAMP_START "pixel version "

const char *golden_path(Arena *arena, const char *folder, const char *name)
{
    return arena_print(arena, "%s/%s.png", folder, name);
}

/* What follows the version in a stamp. */
static const char *ownership(Arena *arena, const Suite *suite, const char *name, size_t length)
{

    return arena_print(arena, "\nsuite %s\ncase %.*s", last_step(suite->path), (int)length, name);
}

bool golden_write(const Suite *suite, const char *name, const gn_image *image, int threads,
                  gn_error *error)
{
    Arena arena = {0};
    const char *path = golden_path(&arena, suite->golden_folder, name),
               *owner = ownership(&arena, suite, name, strlen(name));
    const char *stamp =
        path && owner ? arena_print(&arena, STAMP_START "%d%s", GN_PIXEL_VERSION, owner) : NULL;
    Bytes file;
    bool ok = (stamp || fail_memory(error)) && folder_create(suite->golden_folder, error) &&
              png_encode(&arena, image, stamp, threads, &file, error) &&
              file_replace(path, &file, 1, error);
    arena_free(&arena);
    return ok;
}

int golden_pixel_version(Bytes file)
{
    Bytes stamp = png_stamp(file);
    if (stamp.size <= strlen(STAMP_START) ||
        memcmp(stamp.bytes, STAMP_START, strlen(STAMP_START)) != 0)
        return 0;
    return (int)strtol(stamp.bytes + strlen(STAMP_START), NULL, 10);
}

static bool is_ours(const Suite *suite, const char *path, const char *file_name)
{
    Arena arena = {0};
    Bytes file;
    gn_error unused;
    struct stat status;
    const char *owner = ownership(&arena, suite, file_name, strlen(file_name) - strlen(".png"));
    bool ours = owner && lstat(path, &status) == 0 && S_ISREG(status.st_mode) &&
                file_read(&arena, path, 1 << 30, &file, &unused);
    Bytes stamp = ours ? png_stamp(file) : (Bytes){0};
    ours = ours && stamp.size > strlen(owner) &&
           memcmp(stamp.bytes + stamp.size - strlen(owner), owner, strlen(owner)) == 0;
    arena_free(&arena);
    return ours;
}

static int compare_folded(const void *a, const void *b)
{
    return strcasecmp(*(const char *const *)a, *(const char *const *)b);
}

static const char **used_files(Arena *arena, const Suite *suite)
{
    const char **used = TAKE(arena, const char *, suite->cases.count);
    for (size_t i = 0; used && i < suite->cases.count; i++) {
        used[i] = arena_print(arena, "%s.png", suite->cases.items[i].name);
        used = used[i] ? used : NULL;
    }
    if (used)
        qsort(used, suite->cases.count, sizeof *used, compare_folded);
    return used;
}

bool goldens_find_unused(const Suite *suite, bool prune, json_t *report, gn_error *error)
{
    if (!is_folder(suite->golden_folder))
        return true;
    Arena arena = {0};
    Names files = {0};
    const char **used = used_files(&arena, suite);
    bool ok = (used || fail_memory(error)) &&
              folder_list(&arena, suite->golden_folder, (const char *const[]){".png", NULL}, &files,
                          error);
    if (prune)
        json_object_set_new(report, "pruned", json_array());
    for (size_t i = 0; ok && i < files.count; i++) {
        const char *name = files.items[i];
        if (strchr(name, '/') ||
            bsearch(&name, used, suite->cases.count, sizeof *used, compare_folded))
            continue;
        const char *path = arena_print(&arena, "%s/%s", suite->golden_folder, name);
        bool removes = path && prune && is_ours(suite, path, name);
        /* Another shard may have been quicker. */
        if (removes && unlink(path) != 0 && errno != ENOENT)
            ok =
                fail_with(error, GN_ENVIRONMENT, "%s: cannot remove it: %s", path, strerror(errno));
        json_array_append_new(json_object_get(report, removes ? "pruned" : "unused"),
                              json_text(name));
    }
    free(files.items);
    arena_free(&arena);
    return ok;
}
