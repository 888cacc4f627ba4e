#include "check/run.h"

#include <string.h>

typedef struct {
    const char *expected, *actual;
    const Matchup *common;
    Names names;
} Folders;

static json_t *compare_pair(const void *context, size_t index, int threads, gn_error *error)
{
    const Folders *folders = context;
    Arena arena = {0};
    Matchup matchup = *folders->common;
    matchup.name = folders->names.items[index];
    matchup.threads = threads;
    const char *expected = arena_print(&arena, "%s/%s", folders->expected, matchup.name);
    const char *actual = arena_print(&arena, "%s/%s", folders->actual, matchup.name);
    json_t *result = NULL;
    if ((expected && actual) || fail_memory(error)) {
        picture_read(&matchup.expected, &arena, expected);
        picture_read(&matchup.actual, &arena, actual);
        result = matchup_result(&matchup, error);
    }
    matchup_free(&matchup);
    arena_free(&arena);
    return result;
}

/* Decoding takes most of the time, and uses one thread whatever the size. */
static bool always(const void *context, size_t index)
{
    (void)context, (void)index;
    return true;
}

bool compare_folders(const char *expected, const char *actual, const Matchup *matchup,
                     Listener listener, json_t *report, gn_error *error)
{
    static const char *const endings[] = {".png", ".pfm", NULL};
    Arena arena = {0};
    Folders folders = {expected, actual, matchup};
    Names *names = &folders.names;
    bool ok =
        folder_list(&arena, expected, endings, names, error) &&
        folder_list(&arena, actual, endings, names, error) &&
        (names->count || fail_with(error, GN_BAD_INPUT, "neither %s nor %s holds a PNG or a PFM",
                                   expected, actual));
    size_t distinct = 0;
    for (size_t i = 0; ok && i < names->count; i++)
        if (!distinct || strcmp(names->items[distinct - 1], names->items[i]) != 0)
            names->items[distinct++] = names->items[i];
    ok = ok && run_jobs(&(Jobs){distinct, compare_pair, always, &folders}, matchup->threads,
                        listener, report, error);
    free(names->items);
    arena_free(&arena);
    return ok;
}
