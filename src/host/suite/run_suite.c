#include "analysis/compare/pixels.h"
#include "core/base/threads.h"
#include "host/suite/run.h"
#include "host/system/guard.h"

#include <string.h>

/* With several cases for each thread, larger ones go side by side too, since reading a golden takes
 * one thread. */
enum { SMALL_AMONG_MANY = 1920 * 1200, MANY = 4 };

/* Every scene is tried before the first is drawn. Past this much memory, it is made anew at its
 * turn. */
enum { SCENE_BYTES = 64 << 20, LITTLE_BYTES = 256 << 10 };

typedef struct {
    const Case *test;
    gn_scene *scene; /* NULL until its turn, if it is large */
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
    size_t kept_bytes;
    uint64_t list_hash;              /* of the cases of all shards */
    gn_context *single[MAX_THREADS]; /* for small cases, one for each thread */
} Runner;

static bool matches(const char *pattern, const char *name)
{
    bool is_file_name =
        strncmp(pattern, name, strlen(name)) == 0 && strcmp(pattern + strlen(name), ".png") == 0;
    return is_file_name || strstr(name, pattern) || matches_glob(pattern, name);
}

/* Shards may run in other folders and with other line ends, so neither counts. */
static uint64_t hash_scene_file(uint64_t hash, const char *path)
{
    Arena arena = {0};
    Bytes file = is_scene_file(path) ? file_start(&arena, path, 1 << 16) : (Bytes){0};
    for (size_t i = 0; i < file.size; i++)
        hash = hash_bytes(hash, &file.bytes[i], file.bytes[i] != '\r');
    arena_free(&arena);
    return hash_text(hash, last_step(path));
}

/* `before` is the case that was hashed last, or NULL. */
static uint64_t hash_case(uint64_t hash, const Case *test, const Case *before)
{
    const ToleranceSettings *limits = test->tolerance;
    const double numbers[] = {limits->level, limits->count, limits->percent, limits->max};
    hash = hash_bytes(hash_text(hash, test->name), numbers, sizeof numbers);
    for (const Setting *setting = test->last_setting; setting; setting = setting->before)
        hash = hash_node(hash, &setting->node);
    return before && strcmp(before->scene_path, test->scene_path) == 0
               ? hash
               : hash_scene_file(hash, test->scene_path);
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
    for (const Case *test = cases, *before = NULL; test < end; test++) {
        bool wanted = !run->pattern_count;
        for (size_t p = 0; p < run->pattern_count; p++)
            wanted |= matches(run->patterns[p], test->name);
        if (wanted && run->shard_count) {
            runner->list_hash = hash_case(runner->list_hash, test, before);
            before = test;
        }
        if (wanted && (!run->shard_count || selected++ % run->shard_count == run->shard - 1) &&
            !PUSH(runner->chosen, (Chosen){test}))
            return fail_memory(error);
    }
    return true;
}

static const gn_scene *find_loaded(const Runner *runner, const Case *test)
{
    for (size_t i = runner->loaded.count; i-- > 0;)
        if (strcmp(runner->loaded.items[i].path, test->scene_path) == 0)
            return runner->loaded.items[i].scene;
    return NULL;
}

static gn_scene *open_original(const Runner *runner, const Case *test, gn_error *error)
{
    const gn_scene *loaded = find_loaded(runner, test);
    gn_scene *scene = loaded ? scene_derive(loaded, error)
                             : gn_scene_load(runner->run->context, test->scene_path, error);
    if (!scene)
        prefix_error(error, test->origin, "scene");
    return scene;
}

static gn_scene *open_case(const Runner *runner, const Case *test, gn_error *error)
{
    gn_scene *scene = open_original(runner, test, error);
    if (scene && apply_chain(scene, test->last_setting, runner->suite->path, error) &&
        scene_validate(&scene->scene, error))
        return scene;
    gn_scene_destroy(scene);
    return NULL;
}

static bool prepare_case(Runner *runner, Chosen *chosen, gn_error *error)
{
    const Case *test = chosen->test;
    if (runner->kept_bytes < SCENE_BYTES && !find_loaded(runner, test)) {
        gn_scene *original = open_original(runner, test, error);
        if (!original ||
            !(PUSH(runner->loaded, (Loaded){test->scene_path, original}) || fail_memory(error)))
            return gn_scene_destroy(original), false;
        runner->kept_bytes += scene_bytes(original);
    }
    chosen->scene = open_case(runner, test, error);
    if (!chosen->scene)
        return false;
    size_t bytes = scene_bytes(chosen->scene);
    if (runner->kept_bytes + bytes > SCENE_BYTES && bytes > LITTLE_BYTES)
        gn_scene_destroy(chosen->scene), chosen->scene = NULL;
    else
        runner->kept_bytes += bytes;
    return true;
}

static bool prepare_scenes(Runner *runner, gn_error *error)
{
    for (Chosen *chosen = runner->chosen.items;
         chosen && chosen < runner->chosen.items + runner->chosen.count; chosen++)
        if (!prepare_case(runner, chosen, error))
            return false;
    for (int i = 0; i < gn_context_threads(runner->run->context); i++)
        if (!(runner->single[i] = context_for_one_thread(runner->run->context, error)))
            return false;
    return true;
}

static bool read_mask(const ToleranceSettings *limits, gn_image *mask, gn_error *error)
{
    if (!limits->mask || gn_image_read(limits->mask, mask, error))
        return true;
    prefix_error(error, limits->origin, "tolerance.mask");
    return false;
}

/* Registers every input with the guard and finds bad input, before any image is written. */
static bool prepare(Runner *runner, json_t *report, gn_error *error)
{
    const SuiteRun *run = runner->run;
    Arena arena = {0};
    const char **names = TAKE(&arena, const char *, runner->chosen.count);
    bool ok =
        (names || fail_memory(error)) && (run->actual_folder || prepare_scenes(runner, error));
    for (size_t i = 0; ok && i < runner->chosen.count; i++) {
        const Case *test = runner->chosen.items[i].test;
        gn_image mask = {0};
        names[i] = test->name;
        if (!i || test->tolerance != runner->chosen.items[i - 1].test->tolerance)
            ok = read_mask(test->tolerance, &mask, error);
        gn_image_free(&mask);
        const char *actual =
            run->actual_folder ? golden_path(&arena, run->actual_folder, test->name) : NULL;
        if (actual)
            guard_input(actual);
    }
    ok = ok && report_reserve(report, run->report_folder, names, runner->chosen.count, error);
    arena_free(&arena);
    return ok;
}

/* Only one thread may load, so a case whose scene is yet to be made is never small. */
static bool is_small(const void *context, size_t index)
{
    const Runner *runner = context;
    const gn_scene *scene = runner->chosen.items[index].scene;
    bool are_many = runner->chosen.count >= MANY * (size_t)gn_context_threads(runner->run->context);
    return scene ? is_small_frame(scene, are_many ? SMALL_AMONG_MANY : SMALL_FRAME)
                 : runner->run->actual_folder != NULL;
}

static bool traces_rays(const Chosen *chosen)
{
    const Scene *scene = &chosen->scene->scene;
    bool traced = chosen->test->view == GN_VIEW_ERROR &&
                  scene_light(scene, 0)->shadow.truth->needs & NEEDS_RAY_TRACER;
    for (int i = 0; i < scene->lights.count; i++)
        traced |= scene_light(scene, i)->shadow.filtering.filter->needs & NEEDS_RAY_TRACER;
    return traced;
}

/* A golden of a model that did not load whole would record the wrong picture. */
static bool find_warning(const Scene *scene, Arena *arena, const char **warning, gn_error *error)
{
    for (int i = 0; i < scene->objects.count; i++) {
        const Model *model = scene_object(scene, i)->model;
        for (const Note *note = model->notes; note < model->notes + model->note_count; note++)
            if (note->is_warning)
                return (*warning = arena_print(arena, "%s: %s", model->files[0], note->text)) ||
                       fail_memory(error);
    }
    return true;
}

static bool gather(const Runner *runner, const Chosen *chosen, const char *golden, Arena *arena,
                   ImagePair *pair, gn_image *mask, gn_error *error)
{
    const SuiteRun *run = runner->run;
    const ToleranceSettings *limits = chosen->test->tolerance;
    pair->tolerance = (gn_tolerance){limits->level, limits->count, limits->percent, limits->max,
                                     limits->mask ? mask : NULL};
    if (!read_mask(limits, mask, error))
        return false;
    picture_read(&pair->expected, arena, golden);
    if (!file_exists(golden))
        set_error(&pair->expected.error, GN_CHECK_FAILED, (Origin){0},
                  run->update ? "new" : "no golden at %s; record it with --update", golden);
    if (run->actual_folder) {
        const char *actual = golden_path(arena, run->actual_folder, pair->name);
        if (actual)
            picture_read(&pair->actual, arena, actual);
        return actual || fail_memory(error);
    }
    /* Embree's arithmetic differs between CPUs, which can flip a ray that grazes an edge. */
    if (!limits->is_given && traces_rays(chosen))
        pair->tolerance.percent = 0.1;
    gn_render_options options = gn_default_render_options();
    options.view = chosen->test->view;
    gn_context *context = pair->threads > 1 ? run->context : runner->single[omp_get_thread_num()];
    pair->stamp = golden_stamp(arena, runner->suite, pair->name, error);
    return pair->stamp && find_warning(&chosen->scene->scene, arena, &pair->fault, error) &&
           gn_render(context, chosen->scene, &options, &pair->actual.image, error);
}

/* Updates the cases that the patterns select. */
static json_t *update_command(const Runner *runner, const char *const patterns[], size_t count)
{
    const char *root = runner->run->context->options.asset_root;
    bool has_dash = *runner->suite->path == '-';
    for (size_t i = 0; i < count; i++)
        has_dash |= *patterns[i] == '-';
    const char *start[] = {runner->run->program,         "test", "--update",
                           root ? "--asset-root" : NULL, root,   has_dash ? "--" : NULL,
                           runner->suite->path};
    const char **words = malloc(sizeof start + count * sizeof *words);
    if (!words)
        return NULL;
    memcpy(words, start, sizeof start);
    memcpy(words + COUNT(start), patterns, count * sizeof *words);
    json_t *command = shell_command(words, COUNT(start) + count);
    free(words);
    return command;
}

static bool follow_up_failure(const Runner *runner, const ImagePair *pair, const char *golden,
                              json_t *result, gn_error *error)
{
    int version = golden_pixel_version(pair->expected.file);
    char note[256];
    snprintf(note, sizeof note,
             "the golden has pixel version %d and this gnomon has %d: name `filter: %s` to keep "
             "the old default, or run --update; the changelog has the other changes",
             version, GN_PIXEL_VERSION, default_filters.with_a_map->name);
    if (version && version != GN_PIXEL_VERSION)
        append_message(result, note);
    if (runner->run->actual_folder || pair->fault)
        return true;
    gn_error refusal;
    if (!golden_may_replace(runner->suite, golden, &refusal)) {
        append_message(result, refusal.message);
        json_object_set_new(result, "kept", json_true());
        return true;
    }
    if (!runner->run->update) {
        json_object_set_new(result, "accept",
                            update_command(runner, (const char *[]){last_step(golden)}, 1));
        return true;
    }
    if (!pair->expected.image.pixels && is_blank(&pair->actual.image))
        append_message(result, "it is blank");
    json_object_set_new(result, "status", json_string("updated"));
    return picture_write(&pair->actual, golden, pair->stamp, pair->threads, error);
}

static json_t *run_case(const void *context, size_t index, int threads, gn_error *error)
{
    const Runner *runner = context;
    Chosen *chosen = &runner->chosen.items[index];
    if (!chosen->scene && !runner->run->actual_folder &&
        !(chosen->scene = open_case(runner, chosen->test, error)))
        return NULL;
    Arena arena = {0};
    gn_image mask = {0};
    ImagePair pair = {chosen->test->name, .refuse_blank = true, .threads = threads,
                      .report_folder = runner->run->report_folder};
    const char *golden = golden_path(&arena, runner->suite->golden_folder, pair.name);
    json_t *result = (golden || fail_memory(error)) &&
                             gather(runner, chosen, golden, &arena, &pair, &mask, error)
                         ? pair_result(&pair, error)
                         : NULL;
    if (result && has_failed(result) && !follow_up_failure(runner, &pair, golden, result, error)) {
        json_decref(result);
        result = NULL;
    }
    gn_scene_destroy(chosen->scene);
    chosen->scene = NULL;
    gn_image_free(&mask);
    pair_free(&pair);
    arena_free(&arena);
    return result;
}

static bool check_updates(const json_t *report, gn_error *error)
{
    size_t i;
    const json_t *result;
    json_array_foreach (json_object_get(report, "cases"), i, result)
        if (json_object_get(result, "kept"))
            return fail_with(error, GN_BAD_INPUT, "%s was not updated: %s", text_in(result, "name"),
                             text_in(result, "message"));
    return true;
}

bool run_suite(const Suite *suite, const SuiteRun *run, json_t *report, gn_error *error)
{
    Runner runner = {suite, run};
    bool ok = choose_cases(&runner, error);
    if (ok && run->shard_count)
        json_object_set_new(report, "list",
                            json_sprintf("%016llx", (unsigned long long)runner.list_hash));
    json_object_set_new(report, "accept",
                        update_command(&runner, run->patterns, run->pattern_count));
    ok = ok && prepare(&runner, report, error) &&
         run_jobs(&(Jobs){runner.chosen.count, run_case, is_small, &runner},
                  gn_context_threads(run->context), run->listener, report, error) &&
         (!run->update || check_updates(report, error)) &&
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
