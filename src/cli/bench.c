#include "cli/setup.h"
#include "io/clock.h"

#include <stdio.h>

static const Flag frames_flag = {"--frames", "N", "How many frames to time. The default is 20.",
                                 'n'};
static const Flag output_flag = {"--output", "FILE", "Writes the last frame.", 'o'};

static int compare_times(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

/* The first frame takes its memory from the system, and is not counted. */
static bool time_frames(const Setup *setup, const gn_render_options *options, gn_image *image,
                        double *times, int frames, gn_error *error)
{
    for (int i = -1; i < frames; i++) {
        double start = milliseconds_now();
        if (!gn_render(setup->context, setup->scene, options, image, error))
            return false;
        times[i < 0 ? 0 : i] = milliseconds_now() - start;
    }
    qsort(times, (size_t)frames, sizeof *times, compare_times);
    return true;
}

static void report(const gn_context *context, const gn_image *image, const double *sorted,
                   int frames, bool json)
{
    printf(json ? "{\"frame_ms\": %.4f, \"min_ms\": %.4f, \"max_ms\": %.4f, \"frames\": %d, "
                  "\"width\": %d, \"height\": %d, \"isa\": \"%s\", \"threads\": %d}\n"
                : "%.2f ms a frame (median; %.2f to %.2f over %d frames), %dx%d, %s, %d threads\n",
           (sorted[(frames - 1) / 2] + sorted[frames / 2]) / 2, sorted[0], sorted[frames - 1],
           frames, image->width, image->height, gn_context_isa(context),
           gn_context_threads(context));
}

static bool run(const Arguments *arguments, gn_error *error)
{
    const char *output = flag_value(arguments, &output_flag);
    int frames = 20;
    gn_render_options options;
    if (!flag_int(arguments, &frames_flag, 1, 1000000, &frames, error) ||
        !render_options(arguments, output, &options, error))
        return false;
    Setup setup = {0};
    gn_image image = {0};
    double *times = malloc((size_t)frames * sizeof *times);
    bool ok = (times || fail_memory(error)) &&
              open_setup(&setup, arguments, arguments->operands.items[0], error) &&
              time_frames(&setup, &options, &image, times, frames, error) &&
              (!output || gn_image_write(output, &image, gn_context_threads(setup.context), error));
    if (ok)
        report(setup.context, &image, times, frames, flag_value(arguments, &json_flag));
    free(times);
    gn_image_free(&image);
    close_setup(&setup);
    return ok;
}

const Command bench_command = {
    "bench",
    "SCENE|MODEL",
    "Times whole frames in memory: transforms, shadow maps, camera and shading.",
    1,
    1,
    FLAGS(&frames_flag, &json_flag, &output_flag, &view_flag, &size_flag, &filter_flag, &set_flag,
          &threads_flag, &isa_flag),
    "  gnomon bench scenes/sundial.yaml --filter tent3 --isa avx2 --threads 1\n",
    run};
