#include "base/threads.h"
#include "check/pixels.h"
#include "check/run.h"

#include <fnmatch.h>
#include <string.h>
#include <unistd.h>

/* Up to this many samples, a frame has too few tiles to share among threads. */
enum { SMALL_CASE = 640 * 480 };

typedef struct {
    const Case *test;
    gn_scene *scene;
} Chosen;

typedef struct {
    const char *path;
    gn_scene *scene;
} Loaded;

typedef struct {
    const Suite *suite;
    const SuiteRun *run;
    LIST(Chosen) chosen;
    LIST(Loaded) loaded;
    gn_context *single[MAX_THREADS]; /* for small cases, one for each thread */
} Runner;

static bool matches(const char *pattern, const char *name)
{
    return strstr(name, pattern) || fnmatch(pattern, name, 0) == 0;
}

static bool choose_cases(Runner *runner, gn_error *error)
{
    const SuiteRun *run = runner->run;
    const Case *cases = runner->suite->cases.items, *end = cases + runner->suite->cases.count;
    for (size_t p = 0; p < run->pattern_count; p++) {
        const Case *test = cases;
        while (test < end && !matches(run->patterns[p], test->name))
            test++;
        if (test == end)
            return fail_with(error, GN_BAD_INPUT, "%s: no case matches \"%s\"; the first is %s",
                             runner->suite->path, run->patterns[p], cases->name);
    }
    int selected = 0;
    for (const Case *test = cases; test < end; test++) {
        bool wanted = !run->pattern_count;
        for (size_t p = 0; p < run->pattern_count; p++)
            wanted |= matches(run->patterns[p], test->name);
        if (wanted && (!run->shard_count || selected++ % run->shard_count == run->shard - 1) &&
            !PUSH(runner->chosen, (Chosen){test}))
            return fail_memory(error);
    }
    return true;
}

static const gn_scene *load_once(Runner *runner, const Case *test, gn_error *error)
{
    for (size_t i = runner->loaded.count; i-- > 0;)
        if (strcmp(runner->loaded.items[i].path, test->scene_path) == 0)
            return runner->loaded.items[i].scene;
    gn_scene *scene = gn_scene_load(runner->run->context, test->scene_path, error);
    if (!scene)
        prefix_error(error, test->origin, "scene");
    else if (PUSH(runner->loaded, (Loaded){test->scene_path, scene}) || fail_memory(error))
        return scene;
    gn_scene_destroy(scene);
    return NULL;
}

/* All bad input is found before the first golden is touched. */
static bool prepare_scenes(Runner *runner, gn_error *error)
{
    for (Chosen *chosen = runner->chosen.items;
         chosen && chosen < runner->chosen.items + runner->chosen.count; chosen++) {
        const gn_scene *original = load_once(runner, chosen->test, error);
        chosen->scene = original ? scene_derive(original, error) : NULL;
        if (!chosen->scene ||
            !apply_chain(chosen->scene, chosen->test->last_setting, runner->suite->path, error) ||
            !scene_validate(&chosen->scene->scene, error))
            return false;
    }
    gn_context_options options = gn_default_context_options();
    options.threads = 1;
    options.isa = gn_context_isa(runner->run->context);
    for (int i = 0; i < MIN(gn_context_threads(runner->run->context), MAX_THREADS); i++) {
        runner->single[i] = gn_context_create(&options, error);
        if (!runner->single[i])
            return false;
    }
    return true;
}

static bool is_small(const void *context, size_t index)
{
    const gn_scene *scene = ((const Runner *)context)->chosen.items[index].scene;
    const ImageSettings *image = scene ? &scene->scene.image : NULL;
    return !image || (double)image->width * image->height <= SMALL_CASE;
}

static bool traces_rays(const Chosen *chosen)
{
    const Scene *scene = &chosen->scene->scene;
    bool traced = chosen->test->view == GN_VIEW_ERROR;
    for (int i = 0; i < scene->lights.count; i++)
        traced |= scene_light(scene, i)->shadow.filter == FILTER_reference;
    return traced;
}

static bool gather(const Runner *runner, const Chosen *chosen, Arena *arena, Matchup *matchup,
                   gn_image *mask, gn_error *error)
{
    const SuiteRun *run = runner->run;
    const ToleranceSettings *limits = chosen->test->tolerance;
    matchup->tolerance = (gn_tolerance){limits->level, limits->count, limits->percent, limits->max,
                                        limits->mask ? mask : NULL};
    if (limits->mask && !gn_image_read(limits->mask, mask, error)) {
        prefix_error(error, limits->origin, "tolerance.mask");
        return false;
    }
    const char *golden = golden_path(arena, runner->suite->golden_folder, matchup->name);
    const char *actual =
        golden_path(arena, run->actual_folder ? run->actual_folder : "", matchup->name);
    if (!golden || !actual)
        return fail_memory(error);
    picture_read(&matchup->expected, arena, golden);
    if (access(golden, F_OK) != 0)
        set_error(&matchup->expected.trouble, GN_CHECK_FAILED, (Origin){0},
                  run->update ? "new" : "no golden at %s; record it with --update", golden);
    if (run->actual_folder) {
        picture_read(&matchup->actual, arena, actual);
        return true;
    }
    /* Embree's arithmetic differs between CPUs, which can flip a ray that grazes an edge. */
    if (!limits->origin.file && traces_rays(chosen))
        matchup->tolerance = (gn_tolerance){.level = 4, .percent = 0.05, .max = 255};
    gn_render_options options = gn_default_render_options();
    options.view = chosen->test->view;
    gn_context *context =
        matchup->threads > 1 ? run->context : runner->single[omp_get_thread_num()];
    return gn_render(context, chosen->scene, &options, &matchup->actual.image, error);
}

static bool follow_up_failure(const Runner *runner, const Matchup *matchup, json_t *result,
                              gn_error *error)
{
    int version = golden_pixel_version(matchup->expected.file);
    char note[160];
    snprintf(note, sizeof note,
             "the golden has pixel version %d and this gnomon has %d: see the changelog", version,
             GN_PIXEL_VERSION);
    if (version && version != GN_PIXEL_VERSION)
        append_message(result, note);
    if (!runner->run->update)
        return true;
    if (!matchup->expected.image.pixels && is_blank(&matchup->actual.image))
        append_message(result, "it is blank");
    json_object_set_new(result, "status", json_string("updated"));
    return golden_write(runner->suite, matchup->name, &matchup->actual.image, matchup->threads,
                        error);
}

static json_t *run_case(const void *context, size_t index, int threads, gn_error *error)
{
    const Runner *runner = context;
    const Chosen *chosen = &runner->chosen.items[index];
    Arena arena = {0};
    gn_image mask = {0};
    Matchup matchup = {chosen->test->name, .refuse_blank = true, .threads = threads,
                       .report_folder = runner->run->report_folder};
    json_t *result = gather(runner, chosen, &arena, &matchup, &mask, error)
                         ? matchup_result(&matchup, error)
                         : NULL;
    if (result && has_failed(result) && !follow_up_failure(runner, &matchup, result, error)) {
        json_decref(result);
        result = NULL;
    }
    gn_image_free(&mask);
    matchup_free(&matchup);
    arena_free(&arena);
    return result;
}

bool run_suite(const Suite *suite, const SuiteRun *run, json_t *report, gn_error *error)
{
    Runner runner = {suite, run};
    if (run->shard_count)
        json_object_update_new(
            report, json_pack("{si si}", "shard", run->shard, "shards", run->shard_count));
    bool ok = choose_cases(&runner, error) &&
              (run->actual_folder || prepare_scenes(&runner, error)) &&
              run_jobs(&(Jobs){runner.chosen.count, run_case, is_small, &runner},
                       MIN(gn_context_threads(run->context), MAX_THREADS), run->listener, report,
                       error) &&
              goldens_find_unused(suite, run->prune, report, error);
    for (size_t i = 0; i < runner.chosen.count; i++)
        gn_scene_destroy(runner.chosen.items[i].scene);
    for (size_t i = 0; i < runner.loaded.count; i++)
        gn_scene_destroy(runner.loaded.items[i].scene);
    for (int i = 0; i < MAX_THREADS; i++)
        gn_context_destroy(runner.single[i]);
    free(runner.chosen.items);
    free(runner.loaded.items);
    return ok;
}
