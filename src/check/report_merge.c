#include "base/maths.h"
#include "check/paths.h"
#include "check/report.h"

#include <string.h>

typedef struct {
    Arena arena;
    const char *folder;
    json_t *merged, *seen; /* `seen` has a key for each shard and case so far */
    int shard_count;
    gn_error *error;
} Merger;

/* A report may come from anywhere, so its paths must stay below its own folder. */
static bool copy_image(Merger *merger, const char *report_path, const char *image)
{
    if (strncmp(image, "images/", 7) != 0 || strstr(image, "/../"))
        return fail_at(merger->error, ((Origin){report_path, 0}),
                       "expected an image below images/, not \"%s\"", image);

    Arena scratch = {0};
    const char *from =
        arena_print(&scratch, "%.*s%s", folder_length(report_path), report_path, image);
    const char *to = arena_print(&scratch, "%s/%s", merger->folder, image);

    Picture picture = {0};
    bool ok = (from && to) || fail_memory(merger->error);
    if (ok)
        picture_read(&picture, &scratch, from);
    if (picture.image.pixels)
        ok = create_folder_of(to, merger->error) &&
             file_replace(to, &picture.file, 1, merger->error);
    gn_image_free(&picture.image);
    arena_free(&scratch);
    return ok;
}

static bool add_cases(Merger *merger, const char *path, const json_t *report)
{
    static const char *const roles[] = {"expected", "actual", "diff"};
    size_t i;
    json_t *result;
    json_array_foreach (json_object_get(report, "cases"), i, result) {
        const char *name = text_in(result, "name");
        if (json_object_get(merger->seen, name))
            return fail_at(merger->error, ((Origin){path, 0}),
                           "another report has the case \"%s\" too", name);
        if (json_object_set(merger->seen, name, json_true()) ||
            json_array_append(json_object_get(merger->merged, "cases"), result))
            return fail_memory(merger->error);
        for (int r = 0; r < COUNT(roles); r++)
            if (*text_in(result, roles[r]) && !copy_image(merger, path, text_in(result, roles[r])))
                return false;
    }
    return true;
}

static bool add_report(Merger *merger, const char *path, const json_t *report)
{
    Origin origin = {path, 0};
    if (!json_is_array(json_object_get(report, "cases")) || !*text_in(report, "gnomon"))
        return fail_at(merger->error, origin, "expected a report.json that gnomon wrote");
    int shards = count_in(report, "shards");
    if (!merger->merged) {
        merger->merged = report_new(text_in(report, "title"));
        merger->shard_count = CLAMP(shards, 0, 100000);
        json_array_extend(json_object_get(merger->merged, "unused"),
                          json_object_get(report, "unused"));
    }
    if (shards != merger->shard_count)
        return fail_at(merger->error, origin,
                       "one of %d shards, where another report is one of %d; remove the older ones",
                       shards, merger->shard_count);
    char key[32];
    snprintf(key, sizeof key, "/%d", count_in(report, "shard"));
    json_object_set(merger->seen, key, json_true());
    return add_cases(merger, path, report);
}

/* A search passes over whole reports, such as the one that an earlier merge wrote. */
static bool add_file(Merger *merger, const char *path, bool shards_only)
{
    Bytes file;
    if (!file_read(&merger->arena, path, 1 << 30, &file, merger->error))
        return false;
    json_error_t syntax;
    json_t *report = json_loadb(file.bytes, file.size, 0, &syntax);
    bool ok = report
                  ? (shards_only && !count_in(report, "shards")) || add_report(merger, path, report)
                  : fail_at(merger->error, ((Origin){path, syntax.line}), "%s", syntax.text);
    json_decref(report);
    return ok;
}

static bool add_folder(Merger *merger, const char *folder)
{
    Names names = {0};
    bool ok = folder_list(&merger->arena, folder, (const char *const[]){"/report.json", NULL},
                          &names, merger->error);
    for (size_t i = 0; ok && i < names.count; i++) {
        const char *path = arena_print(&merger->arena, "%s/%s", folder, names.items[i]);
        ok = path ? add_file(merger, path, names.count > 1) : fail_memory(merger->error);
    }
    free(names.items);
    return ok;
}

json_t *reports_merge(const char *const paths[], size_t count, const char *folder, gn_error *error)
{
    Merger merger = {.folder = folder, .seen = json_object(), .error = error};
    bool ok = true;
    for (size_t i = 0; ok && i < count; i++)
        ok = is_folder(paths[i]) ? add_folder(&merger, paths[i])
                                 : add_file(&merger, paths[i], false);
    ok = ok && (merger.merged ||
                fail_with(error, GN_BAD_INPUT, "%s: found no shard's report.json", paths[0]));
    for (int shard = 1; ok && shard <= merger.shard_count; shard++) {
        char key[32];
        snprintf(key, sizeof key, "/%d", shard);
        if (!json_object_get(merger.seen, key))
            ok = !json_array_append_new(
                     json_object_get(merger.merged, "cases"),
                     json_pack("{so ss ss}", "name",
                               json_sprintf("shard %d/%d", shard, merger.shard_count), "status",
                               "failed", "message", "its report is missing")) ||
                 fail_memory(error);
    }
    json_decref(merger.seen);
    arena_free(&merger.arena);
    if (!ok)
        json_decref(merger.merged);
    return ok ? merger.merged : NULL;
}
