#include "analysis/sweep/steady.h"
#include "cli/frame_group.h"
#include "cli/ignored_keys.h"
#include "cli/outputs.h"
#include "cli/sequence.h"
#include "cli/setup.h"
#include "formats/image/webp_write.h"
#include "host/codecs/codecs.h"
#include "host/gl/backend/backend.h"
#include "host/scenes/image_file.h"
#include "host/system/guard.h"

#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>

/* The files that an input uses. */
typedef struct {
    FileLog log;      /* for watching */
    bool are_unknown; /* because it does not load */
} Sources;

typedef struct {
    const Arguments *arguments;
    Inputs inputs;
    Sequence sequence;
    OutputPattern picture, mask; /* the mask's text is NULL for none */
    gn_render_options options;
    Gl *gl; /* NULL for gnomon's own rasterizer */
    bool watches;
    double frames_a_second;
    Steady steady; /* of the input at hand */
    /* The scenes of its first frames, as they were tried. Posing a model is slow. */
    LIST(gn_scene *) tried;
    WebpMovie movie;
    Arena movie_memory;

    Sources *sources;
    /* While it watches: that of the input that was drawn last, with its models and passes. */
    gn_context *recent;
    int recent_input;
    LIST(FileState) written;
    bool cannot_write;
} RenderBatch;

enum { NO_LIGHT = -1, POLL_MILLISECONDS = 100, TRIED_BYTES = 128 << 20 };

/* Each input has a context of its own, so that its models go when it is done. Every frame is tried,
 * so that a bad value is refused before anything is drawn. */
static bool open_input(RenderBatch *batch, int input, bool warns, Setup *setup, gn_error *error)
{
    FileLog *log = &batch->sources[input].log;
    if (!setup->context)
        file_log_free(log);
    guard_log_inputs(batch->watches ? log : NULL);
    load_setup(setup, batch->arguments, batch->inputs.paths[input], warns, error);
    batch->sources[input].are_unknown =
        setup->context && !setup->scene && file_exists(batch->inputs.paths[input]);
    if (!setup->scene || !apply_settings(setup->scene, batch->arguments, error))
        return false;
    KeyUse use = {0};
    bool ok = true, holds = warns && batch->inputs.frames > 1 && !batch->sequence.sweeps_camera;
    batch->steady = (Steady){0};
    size_t bytes = warns ? 0 : TRIED_BYTES;
    for (int frame = 0; ok && frame < batch->inputs.frames; frame++) {
        gn_scene *scene = frame_scene(&batch->sequence, frame, setup->scene, error);
        ok = scene && (!holds || steady_add(&batch->steady, &scene->scene, error));
        if (ok)
            note_scene(&use, scene, batch->options.view);
        bytes += ok && bytes < TRIED_BYTES ? scene_bytes(scene) : 0;
        if (!ok || bytes >= TRIED_BYTES || !(ok = PUSH(batch->tried, scene) || fail_memory(error)))
            gn_scene_destroy(scene);
    }
    steady_finish(&batch->steady);
    if (!ok)
        return false;
    if (warns)
        warn_of_ignored_keys(&use);
    return !log->incomplete || fail_memory(error);
}

static bool some_output_exists(const RenderBatch *batch)
{
    const Inputs *inputs = &batch->inputs;
    for (int input = 0; input < inputs->count; input++)
        for (int frame = 0; frame < inputs->frames; frame++) {
            if (file_state(output_path(&batch->picture, inputs, input, frame, NO_LIGHT).text).inode)
                return true;
            for (int light = 0; batch->mask.text && light < MAX_LIGHTS; light++)
                if (file_state(output_path(&batch->mask, inputs, input, frame, light).text).inode)
                    return true;
        }
    return false;
}

/* A file that the first input would replace may be a texture of the last one. */
static void find_sources(RenderBatch *batch)
{
    for (int input = 1; input < batch->inputs.count; input++) {
        show_progress("checking", (size_t)input, (size_t)batch->inputs.count);
        Setup setup = {0};
        gn_error reported_later;
        open_input(batch, input, false, &setup, &reported_later);
        close_setup(&setup);
    }
}

static bool is_own_picture(const char *path)
{
    Arena arena = {0};
    Bytes stamp = file_stamp(&arena, path);
    bool own =
        stamp.size == strlen(PICTURE_STAMP) && !memcmp(stamp.bytes, PICTURE_STAMP, stamp.size);
    arena_free(&arena);
    return own;
}

static bool may_replace(const RenderBatch *batch, const char *path, gn_error *error)
{
    FileState file = file_state(path);
    if (!guard_allows(path, error))
        return false;
    int broken = 0;
    while (file.inode && broken < batch->inputs.count && !batch->sources[broken].are_unknown)
        broken++;
    if (file.inode && broken < batch->inputs.count && !is_own_picture(path))
        return fail_in(error, path,
                       "%s does not load and may use this file, so it is kept; fix that input, or "
                       "choose another output",
                       batch->inputs.paths[broken]);
    for (size_t i = 0; file.inode && i < batch->written.count; i++)
        if (is_same_file(batch->written.items[i], file))
            return fail_in(error, path, "two pictures would have this name; the first is kept");
    return true;
}

static bool write_image(const OutputPattern *pattern, const char *path, Drawn *drawn, int threads,
                        gn_error *error)
{
    const Bytes *file = &drawn->file;
    if (!file->bytes && !image_encode(&drawn->memory, &drawn->image, threads, &drawn->file, error))
        return false;
    if (strcmp(path, "-") == 0)
        return (fwrite(file->bytes, 1, file->size, stdout) == file->size && fflush(stdout) == 0) ||
               fail_with(error, GN_ENVIRONMENT, "cannot write to standard output: %s",
                         strerror(errno));
    return (pattern->is_literal || create_folder_of(path, error)) &&
           file_replace(path, file, 1, error);
}

/* A WebP file without a number gathers all frames, and is written at the last. */
static bool write_webp(RenderBatch *batch, const char *path, const gn_image *image, bool is_last,
                       gn_error *error)
{
    WebpMovie *movie = &batch->movie;
    if (!movie->count) {
        arena_rewind(&batch->movie_memory);
        *movie =
            (WebpMovie){.frames = {&batch->movie_memory}, is_last ? 0 : batch->frames_a_second};
    }
    Bytes file[2];
    bool ok = (installed_codecs.open_webp(&movie->codec, error) ||
               (prefix_error(error, (Origin){0}, path), false)) &&
              webp_add_frame(movie, image, error);
    if (!ok || !is_last)
        return ok;
    movie->count = 0;
    file[1] = (Bytes){movie->frames.bytes, movie->frames.length};
    return webp_header(movie, file, error) &&
           (batch->picture.is_literal || create_folder_of(path, error)) &&
           file_replace(path, file, 2, error);
}

/* For a light, it is that light's mask. The picture may be drawn already, and is freed. */
static bool render_picture(RenderBatch *batch, gn_context *context, gn_scene *scene, int input,
                           int frame, int light, Drawn *drawn, gn_error *error)
{
    gn_image *image = &drawn->image;
    const OutputPattern *pattern = light == NO_LIGHT ? &batch->picture : &batch->mask;
    OutputPath path = output_path(pattern, &batch->inputs, input, frame, light);
    gn_render_options options = batch->options;
    options.type = pattern->type;
    if (light != NO_LIGHT) {
        options.view = GN_VIEW_VISIBILITY;
        options.light = light;
    }
    bool ok =
        (pattern->is_stream || may_replace(batch, path.text, error)) &&
        (image->pixels || (batch->gl ? backend_render(batch->gl, &context->renderer, &scene->scene,
                                                      &(BackendOptions){options}, image, error)
                                     : gn_render(context, scene, &options, image, error)));
    bool is_webp = ends_with(path.text, ".webp"),
         is_last = !is_webp || pattern->number || frame == batch->inputs.frames - 1;
    batch->cannot_write = ok && !(is_webp ? write_webp(batch, path.text, image, is_last, error)
                                          : write_image(pattern, path.text, drawn,
                                                        gn_context_threads(context), error));
    drawn_free(drawn);
    if (!ok || batch->cannot_write)
        return false;
    if (!is_last)
        return true;
    if (!batch->picture.is_stream && light == NO_LIGHT &&
        (batch->watches || !pattern->is_literal)) {
        hide_progress();
        puts(path.text);
        fflush(stdout);
    }
    return PUSH(batch->written, file_state(path.text)) || fail_memory(error);
}

static gn_scene *take_scene(RenderBatch *batch, int frame, const gn_scene *original,
                            gn_error *error)
{
    if ((size_t)frame >= batch->tried.count)
        return frame_scene(&batch->sequence, frame, original, error);
    gn_scene *scene = batch->tried.items[frame];
    batch->tried.items[frame] = NULL;
    return scene;
}

static bool render_input(RenderBatch *batch, int input, gn_error *error)
{
    size_t frames = (size_t)batch->inputs.frames, total = frames * (size_t)batch->inputs.count;
    if (batch->recent_input != input || batch->sources[input].log.has_later_change)
        gn_context_destroy(batch->recent), batch->recent = NULL;
    Setup setup = {.context = batch->recent};
    batch->movie.count = 0;
    bool ok = open_input(batch, input, true, &setup, error);
    /* A model that is watched by itself is stale by the time it is drawn again. */
    bool keeps = batch->watches && is_scene_file(batch->inputs.paths[input]);
    if (ok)
        setup.context->renderer.kept.is_on = frames > 1 || batch->mask.text || keeps;
    FrameGroup group = {.encodes = !ends_with(batch->picture.text, ".webp")};
    int threads = ok && !batch->gl && is_small_frame(setup.scene, SMALL_FRAME)
                      ? gn_context_threads(setup.context)
                      : 1;
    int size = 2 * (int)frames > threads ? MIN(threads, (int)frames) : 1;
    batch->options.type = batch->picture.type;
    for (int first = 0; ok && first < (int)frames; first += size) {
        int count = MIN(size, (int)frames - first);
        for (int i = 0; ok && i < count; i++)
            if ((ok = (group.scenes[i] = take_scene(batch, first + i, setup.scene, error))))
                steady_apply(&batch->steady, &group.scenes[i]->scene);
        if (total > 1)
            show_progress("pictures", (size_t)input * frames + (size_t)first, total);
        frame_group_draw(&group, ok ? count : 0, setup.context, batch->options);
        for (int i = 0; ok && i < count; i++) {
            int masks = batch->mask.text ? gn_scene_light_count(group.scenes[i]) : 0;
            for (int light = NO_LIGHT; ok && light < masks; light++)
                ok = render_picture(batch, setup.context, group.scenes[i], input, first + i, light,
                                    &group.pictures[i], error);
        }
        frame_group_empty(&group);
    }
    frame_group_free(&group);
    while (batch->tried.count)
        gn_scene_destroy(batch->tried.items[--batch->tried.count]);
    if (keeps)
        batch->recent = setup.context, batch->recent_input = input, setup.context = NULL;
    close_setup(&setup);
    hide_progress();
    return ok;
}

static void print_error(const RenderBatch *batch, int input, const gn_error *error)
{
    const char *path = batch->inputs.paths[input];
    gn_error named = *error;
    if (batch->inputs.count > 1 && strncmp(error->message, path, strlen(path)) != 0)
        prefix_error(&named, (Origin){0}, path);
    fprintf(stderr, "gnomon: %s\n", named.message);
}

static void watch(RenderBatch *batch)
{
    fputs("gnomon: watching for changes; Ctrl-C ends it\n", stderr);
    for (; !ferror(stdout); sleep_milliseconds(POLL_MILLISECONDS))
        for (int input = 0; input < batch->inputs.count; input++) {
            if (!file_log_refresh(&batch->sources[input].log))
                continue;
            /* An exporter may still be writing. */
            do
                sleep_milliseconds(POLL_MILLISECONDS);
            while (file_log_refresh(&batch->sources[input].log));
            batch->written.count = 0;
            gn_error error;
            if (!render_input(batch, input, &error))
                print_error(batch, input, &error);
        }
}

/* Prints the error of each input that fails, and goes on to the next. If the batch `watches`, it
 * returns only when standard output is closed. */
static bool render_all(RenderBatch *batch, gn_error *error)
{
    int count = batch->inputs.count, failed = 0;
    if (count == 1 && !batch->watches)
        return render_input(batch, 0, error);
    if (some_output_exists(batch))
        find_sources(batch);
    gn_status worst = GN_OK;
    for (int input = 0; input < count; input++) {
        if (render_input(batch, input, error))
            continue;
        /* The next picture would meet the same full disk. */
        if (batch->cannot_write && !batch->watches)
            return false;
        print_error(batch, input, error);
        worst = MAX(worst, error->status);
        failed++;
    }
    if (batch->watches)
        watch(batch);
    return !failed || fail_with(error, worst, "%d of %d inputs failed", failed, count);
}

static const Flag output_flag = {"--output", "WHERE",
                                 "A .png, .pfm or .webp, a FOLDER/, a pattern with {name} or %04d, "
                                 "or - for standard output. The "
                                 "default is NAME.render.png here.",
                                 'o'};
static const Flag format_flag = {"--format", "NAME",
                                 "png (default) or pfm, where the output has no ending."};
static const Flag light_flag = {"--light", "N",
                                "The light that a view other than color shows, counted from 0."};
static const Flag mask_flag = {
    "--mask", "FILE",
    "Also writes each light's shadow mask: a.png becomes a.0.png, a.1.png and so on."};
static const Flag fps_flag = {"--fps", "N",
                              "Frames a second in an animated .webp. The default is 24."};
static const Flag watch_flag = {"--watch", NULL,
                                "Renders again whenever a file that the scene uses changes."};

static bool plan_outputs(RenderBatch *batch, Arena *arena, gn_error *error)
{
    static const char *const formats[] = {"png", "pfm", NULL};
    const Arguments *arguments = batch->arguments;
    const char *mask = flag_value(arguments, &mask_flag);
    Inputs *inputs = &batch->inputs;
    *inputs = (Inputs){arguments->operands.items, .count = (int)arguments->operands.count,
                       frame_count(&batch->sequence),
                       flag_value(arguments, &sequence_flag) || batch->sequence.turns};
    int format = -1;
    return flag_choice(arguments, &format_flag, formats, &format, error) &&
           name_inputs(arena, inputs, error) &&
           read_output_pattern(arena, flag_value(arguments, &output_flag),
                               format < 0 ? NULL : formats[format], inputs, &batch->picture,
                               error) &&
           (!mask || read_output_pattern(arena, mask, NULL, inputs, &batch->mask, error)) &&
           (!mask || !(batch->mask.is_stream || ends_with(mask, ".webp")) ||
            fail_with(error, GN_BAD_INPUT,
                      "--mask: expected a file, since each light has one; a .png or a .pfm"));
}

static bool run(Setup *setup, const Arguments *arguments, gn_error *error)
{
    /* A closed pipe is a failed write like any other. */
    system_ignore_closed_pipes();
    RenderBatch batch = {arguments, .watches = flag_value(arguments, &watch_flag), 24};
    Arena *memory = &batch.sequence.lists.memory;
    bool ok = read_sequence(arguments, &batch.sequence, error) &&
              plan_outputs(&batch, memory, error) &&
              flag_number(arguments, &fps_flag, 0.01, 100, &batch.frames_a_second, error) &&
              render_options(arguments, NULL, &batch.options, error) &&
              flag_int(arguments, &light_flag, 0, INT_MAX, &batch.options.light, error);
    /* A bad option is reported once here, and not for every input. */
    ok =
        ok && open_context(setup, arguments, error) && open_backend_driver(setup, arguments, error);
    batch.gl = setup->gl;
    batch.sources = TAKE_ZEROED(memory, Sources, batch.inputs.count);
    ok = ok && (batch.sources || fail_memory(error)) && render_all(&batch, error);
    guard_log_inputs(NULL);
    for (int input = 0; batch.sources && input < batch.inputs.count; input++)
        file_log_free(&batch.sources[input].log);
    gn_context_destroy(batch.recent);
    free(batch.tried.items);
    free(batch.written.items);
    arena_free(&batch.movie_memory);
    arena_free(memory);
    return ok;
}

const Command render_command = {
    "render",
    "SCENE|MODEL...",
    "Renders scene files, or models on the ground under a sun.",
    1,
    INT_MAX,
    FLAGS(&output_flag, &format_flag, &view_flag, &light_flag, &mask_flag, &size_flag, &filter_flag,
          &truth_flag, &set_flag, &sequence_flag, &frames_flag, &turntable_flag, &fps_flag,
          &watch_flag, &asset_root_flag, &threads_flag, &isa_flag, &backend_flag, &driver_flag),
    "  gnomon render model.obj\n"
    "  gnomon render model.obj --turntable 36 --size 320x180 -o spin.webp\n"
    "  gnomon render models/*.glb -o pictures/\n"
    "  gnomon render scenes/sundial.yaml -o sundial.png --size 1920x1080 --watch\n"
    "  gnomon render scenes/sundial.yaml -o day/ --sweep "
    "'lights.0.direction=[3,-1,1]..[0,-3,1]..[-3,-1,1]'\n"
    "  gnomon render scenes/sundial.yaml -o acne.png --filter hard --set 'shadow.bias={}'\n"
    "  gnomon render scenes/sundial.yaml -o map.pfm --view shadow-map\n"
    "  gnomon render scenes/sundial.yaml -o driver.png --backend gl\n",
    run};
