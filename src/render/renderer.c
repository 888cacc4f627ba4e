#include "render/renderer.h"

#include "base/image.h"
#include "base/isa.h"
#include "base/text.h"
#include "base/threads.h"

#define DECLARE(name, supported) extern const Kernels kernels_##name;
#define ADDRESS(name, supported) &kernels_##name,
EACH_ISA(DECLARE)

bool renderer_init(Renderer *renderer, const gn_context_options *options, gn_error *error)
{
    static const Kernels *const kernels[] = {EACH_ISA(ADDRESS)};
    *renderer =
        (Renderer){.threads = thread_count(options->threads), .shortcuts = options->shortcuts};
    if (options->threads < 0 || options->threads > MAX_THREADS)
        return fail_with(error, GN_BAD_INPUT, "threads: expected 0 to %d, not %d", MAX_THREADS,
                         options->threads);
    if (!isa_choose(options->isa, &renderer->isa, error))
        return false;
    renderer->kernels = kernels[renderer->isa];
    return true;
}

bool gn_view_from_name(const char *name, gn_view *view, gn_error *error)
{
    static const char *const names[] = {"color", "visibility", "depth", "shadow-map", NULL};
    int found = find_name(names, name);
    if (found < 0)
        return fail_with(error, GN_BAD_INPUT, "no view \"%s\"; %s", name,
                         suggest_name(names, name).text);
    *view = (gn_view)found;
    return true;
}

static bool ready_image(gn_image *image, const Scene *scene, const gn_render_options *options,
                        gn_error *error)
{
    if ((options->type != GN_UINT8 && options->type != GN_FLOAT) ||
        options->view > GN_VIEW_SHADOW_MAP)
        return fail_with(error, GN_BAD_INPUT, "expected a gn_view, and GN_UINT8 or GN_FLOAT");
    gn_image wanted = {scene->image.width, scene->image.height,
                       options->view == GN_VIEW_COLOR ? 4 : 1, options->type, NULL};
    if (options->view == GN_VIEW_SHADOW_MAP)
        wanted.width = wanted.height = scene_light(scene, 0)->shadow.size;
    if (!image->pixels) {
        *image = wanted;
        return image_allocate(image, error);
    }
    return (image->width == wanted.width && image->height == wanted.height &&
            image->channels == wanted.channels && image->type == wanted.type) ||
           fail_with(error, GN_BAD_INPUT,
                     "expected an image of %dx%d with %d channels of the options' type",
                     wanted.width, wanted.height, wanted.channels);
}

static bool begin_passes(Renderer *renderer, Frame *frame, const Scene *scene)
{
    Arena *memory = &renderer->memory;
    int light_count =
        frame->view == GN_VIEW_COLOR ? scene->lights.count : frame->view != GN_VIEW_DEPTH;
    if (!frame_begin(frame, memory, scene, light_count))
        return false;
    for (int i = 0; i < light_count; i++)
        if (!renderer->kernels->begin_shadow(&frame->lights[i].shadow, memory,
                                             scene_light(scene, i), &frame->stage,
                                             renderer->shortcuts))
            return false;
    RasterView view = frame_camera_view(frame);
    return frame->view == GN_VIEW_SHADOW_MAP ||
           renderer->kernels->bin_pass(&frame->camera, memory, &frame->stage, &view);
}

/* A run of tiles, taken from its front. Each has a cache line to itself. */
typedef struct {
    _Alignas(64) atomic_int next;
    int end;
} Share;

/* Each thread works through its own part of the image, and so keeps to its own part of the shadow
 * maps, before it helps with the others' parts. */
static void render_shares(const Renderer *renderer, const Frame *frame, const Worker *worker,
                          Share *shares, int share_count, int own)
{
    int columns = divide_up(frame->image.width, TILE);
    for (int i = 0; i < share_count; i++) {
        Share *share = &shares[(own + i) % share_count];
        for (int tile; (tile = atomic_fetch_add(&share->next, 1)) < share->end;)
            renderer->kernels->render_tile(frame, worker, tile % columns, tile / columns);
    }
}

static bool render_tiles(Renderer *renderer, const Frame *frame)
{
    int count = divide_up(frame->image.width, TILE) * divide_up(frame->image.height, TILE);
    int threads = MIN(renderer->threads, count);
    Worker *workers = TAKE(&renderer->memory, Worker, threads);
    Share *shares = TAKE(&renderer->memory, Share, threads);
    for (int i = 0; i < threads; i++) {
        if (!workers || !shares || !worker_create(&workers[i], &renderer->memory, frame))
            return false;
        atomic_init(&shares[i].next, i * count / threads);
        shares[i].end = (i + 1) * count / threads;
    }
#pragma omp parallel num_threads(threads)
    render_shares(renderer, frame, &workers[omp_get_thread_num()], shares, threads,
                  omp_get_thread_num());
    return true;
}

bool render_frame(Renderer *renderer, const Scene *scene, const gn_render_options *options,
                  gn_image *image, gn_error *error)
{
    bool allocates = !image->pixels;
    if (!scene_validate(scene, error) || !ready_image(image, scene, options, error))
        return false;
    arena_rewind(&renderer->memory);
    Frame frame = {.view = options->view, .shortcuts = renderer->shortcuts, .image = *image};
    if (begin_passes(renderer, &frame, scene) && render_tiles(renderer, &frame))
        return true;
    if (allocates)
        gn_image_free(image);
    return fail_memory(error);
}

bool sample_map(Renderer *renderer, const ShadowSettings *settings, const gn_image *map,
                const gn_lookup *lookups, size_t count, float *results, gn_error *error)
{
    if (map->channels != 1 || MIN(map->width, map->height) < 1 ||
        MAX(map->width, map->height) > MAX_IMAGE_SIZE)
        return fail_with(error, GN_BAD_INPUT, "expected a grey depth map of 1 to %d texels a side",
                         MAX_IMAGE_SIZE);
    const Kernels *kernels = renderer->kernels;
    Texture texture;
    arena_rewind(&renderer->memory);
    float *row = TAKE_ZEROED(&renderer->memory, float, map->width + MAX_LANES);
    if (!row || !texture_create(&texture, &renderer->memory, map->width, map->height, settings))
        return fail_memory(error);
    for (int y = 0; y < map->height; y++) {
        image_row_to_floats(map, y, row);
        kernels->upload_row(&texture, y, row);
    }
    FilterSetup setup;
    kernels->prepare_filter(&setup, settings, renderer->shortcuts);
    const size_t share = 1 << 14;
#pragma omp parallel for num_threads(renderer->threads) schedule(dynamic) if (count > share)
    for (size_t first = 0; first < count; first += share)
        kernels->filter_list(&setup, &texture, lookups + first, MIN(count - first, share),
                             results + first);
    return true;
}
