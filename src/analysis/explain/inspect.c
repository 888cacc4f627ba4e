#include "analysis/explain/inspect.h"

#include "core/shadow/bias.h"
#include "core/shadow/fit.h"

enum { LEAST_GRID_REACH = 4, MOST_GRID_REACH = 64 };

/* A frame that is set up, and of which only one block is ever shaded. */
typedef struct {
    Renderer renderer;
    Frame frame;
    Worker worker;
    Arena *arena;
    gn_error *error;
} Inspector;

static bool open_frame(Inspector *inspector, const Renderer *renderer, const Scene *scene,
                       const Light *light)
{
    Scene lit = scene_lit_by(scene, light);
    inspector->renderer = (Renderer){&kernels_scalar,       SCALAR_ISA,
                                     renderer->threads,     false,
                                     renderer->open_tracer, renderer->close_tracer};
    inspector->frame = (Frame){.view = GN_VIEW_VISIBILITY,
                               .grey_scale = 1,
                               .image = {scene->image.width, scene->image.height, 1, GN_FLOAT}};
    return begin_passes(&inspector->renderer, &inspector->frame, &lit, 0, inspector->error) &&
           (worker_create(&inspector->worker, &inspector->renderer.memory, &inspector->frame) ||
            fail_memory(inspector->error));
}

static void close_frame(Inspector *inspector)
{
    if (inspector->frame.tracer.scene)
        inspector->renderer.close_tracer(&inspector->frame.tracer);
    inspector->frame.tracer = (Tracer){0};
    renderer_free(&inspector->renderer);
}

static bool inspect(Inspector *inspector, const PixelTrace *trace, int sample, SampleTrace *result)
{
    const Shadow *shadow = &inspector->frame.lights->shadow;
    bool has_map = shadow->maps->filter.kernel.run;
    Recording *recordings =
        has_map ? TAKE_ZEROED(inspector->arena, Recording, shadow->map_count) : NULL;
    DiskRecording *disk = has_map ? NULL : TAKE(inspector->arena, DiskRecording, 1);
    if (!recordings && !disk)
        return fail_memory(inspector->error);
    inspect_sample(&inspector->frame, &inspector->worker, trace->x, trace->y, sample, recordings,
                   disk, result);
    return true;
}

static bool read_grid(Inspector *inspector, const ShadowMap *map, const Recording *lookup,
                      float reach, TexelGrid *grid)
{
    int half = (int)CLAMP(ceilf(reach) + 1, LEAST_GRID_REACH, MOST_GRID_REACH), side = 2 * half;
    *grid = (TexelGrid){(int)floorf(lookup->u * (float)map->texture.width + 0.5f) - half,
                        (int)floorf(lookup->v * (float)map->texture.height + 0.5f) - half, side,
                        TAKE(inspector->arena, float, side *side),
                        TAKE(inspector->arena, bool, side *side)};
    if (!grid->depths || !grid->passes)
        return fail_memory(inspector->error);
    read_texels(map, &inspector->worker, lookup->ref, grid);
    return true;
}

/* A few of the format's steps, at this depth. */
static float depth_tolerance(const ShadowMap *map, float depth)
{
    DepthFormat format = map->texture.format;
    bool is_relative = format == FORMAT_D32F && !map->texture.through_range;
    return 4 * (float)raster_bias_unit(format) * (is_relative ? fabsf(depth) : 1);
}

static bool describe_layer(Inspector *inspector, Vec3 position, MapTrace *layer)
{
    const ShadowMap *map = &inspector->frame.lights->shadow.maps[layer->number];
    const Recording *lookup = layer->lookup;
    for (int row = 0; row < 4; row++)
        layer->clip[row] =
            vec_dot(matrix_row(&map->view.to_clip, row), position) + map->view.to_clip.m[row][3];
    Vec3 gradient =
        vec_sub(matrix_row(&map->view.to_clip, 2),
                vec_scale(matrix_row(&map->view.to_clip, 3), layer->clip[2] / layer->clip[3]));
    layer->depth_step = depth_tolerance(map, lookup->ref) * layer->clip[3] / vec_length(gradient);
    layer->clip[2] *= away_sign(&map->texture);
    layer->width = map->texture.width, layer->height = map->texture.height;
    layer->texel = texel_size(&map->view.to_clip, layer->width) * layer->clip[3];
    layer->bias = map->bias;
    layer->tilt = map->filter.tilt;
    float reach = fmaxf(map->filter.reach, lookup->quantities[Q_PENUMBRA] + 1);
    for (int i = 0; i < lookup->read_count; i++)
        if (lookup->reads[i].blocks)
            reach = fmaxf(
                reach, fmaxf(fabsf(lookup->reads[i].offset[0]), fabsf(lookup->reads[i].offset[1])));
    return !lookup->inside || read_grid(inspector, map, lookup, reach, &layer->grid);
}

/* The maps are drawn again, with every face and no bias, and a plain tap finds the lookup. */
static void remove_bias(Shadow *shadow)
{
    for (ShadowMap *map = shadow->maps; map < shadow->maps + shadow->map_count; map++) {
        map->projection.normal_offset = map->projection.constant_bias = map->projection.slope_bias =
            0;
        map->pass.view.bias = (RasterBias){0};
        map->pass.shifts = NULL;
        for (int i = 0; i < map->pass.placement_count; i++)
            map->pass.placements[i].dropped_area = 0;
        map->filter.kernel = *default_filters.bilinear->kernels[SCALAR_ISA];
        map->filter.tilt = TILT;
        int tiles = map->pass.columns * divide_up(map->view.height, TILE);
        for (int i = 0; !map->layout->map && i < tiles; i++)
            atomic_init(&map->tiles[i], TILE_MISSING);
    }
}

/* Whether nothing but the receiver's own plane lies before it, `offset` texels from its lookup. */
static bool is_unblocked(Inspector *inspector, const ShadowMap *map, const Recording *plain,
                         float offset_u, float offset_v)
{
    float x = plain->u * (float)map->texture.width, y = plain->v * (float)map->texture.height,
          depth;
    bool passes;
    TexelGrid one = {(int)floorf(x + offset_u), (int)floorf(y + offset_v), 1, &depth, &passes};
    read_texels(map, &inspector->worker, plain->ref, &one);
    float plane = plain->ref + plain->slope[0] * ((float)one.left + 0.5f - x) +
                  plain->slope[1] * ((float)one.top + 0.5f - y);
    /* The plane is known up to the snapping of vertices and the rounding of depths. */
    float tolerance =
        (fabsf(plain->slope[0]) + fabsf(plain->slope[1])) / 16 + depth_tolerance(map, plain->ref);
    float away = away_sign(&map->texture);
    return away * depth >= fminf(away * plane, away * plain->ref) - tolerance;
}

/* A filter without taps stands for a box as wide as its reach. */
static float unblocked_share(Inspector *inspector, const ShadowMap *map, const MapTrace *layer,
                             const Recording *centre)
{
    const Recording *lookup = layer->lookup;
    if (!layer->plain->inside || !centre->inside)
        return 1;
    float u = (centre->u - layer->plain->u) * (float)layer->width,
          v = (centre->v - layer->plain->v) * (float)layer->height;
    float sum = 0, total = 0;
    for (const RecordedTap *tap = lookup->taps; tap < lookup->taps + lookup->tap_count; tap++)
        for (int i = 0; i < tap->texel_count; i++) {
            float half = tap->texel_count == 1 ? 0 : 0.5f, weight = tap->weight * tap->shares[i];
            sum += weight * (float)is_unblocked(inspector, map, layer->plain,
                                                u + tap->offset[0] + (i % 2 ? half : -half),
                                                v + tap->offset[1] + (i / 2 ? half : -half));
            total += weight;
        }
    int reach = (int)map->filter.reach - 1;
    for (int y = -reach; !lookup->tap_count && y <= reach; y++)
        for (int x = -reach; x <= reach; x++, total++)
            sum += (float)is_unblocked(inspector, map, layer->plain, u + (float)x, v + (float)y);
    return total > 0 ? sum / total : 1;
}

static bool inspect_without_bias(Inspector *inspector, PixelTrace *trace)
{
    Shadow *shadow = &inspector->frame.lights->shadow;
    if (!shadow->maps->filter.kernel.run)
        return true;
    remove_bias(shadow);
    for (int s = 0; s < trace->sample_count; s++) {
        SampleTrace plain, *sample = &trace->samples[s];
        if (!inspect(inspector, trace, s, &plain))
            return false;
        for (int i = 0; i < sample->layer_count; i++) {
            MapTrace *layer = &sample->layers[i];
            layer->plain = plain.layers[i].lookup;
            const ShadowMap *map = &shadow->maps[layer->number];
            layer->unblocked = unblocked_share(inspector, map, layer, layer->plain);
            layer->unblocked_aside = unblocked_share(inspector, map, layer, layer->lookup);
        }
    }
    return true;
}

/* Turns an instance's number, in `part`, into the object's and its part's. */
static void name_object(const Scene *scene, int *object, int *part)
{
    for (*object = 0; *object < scene->objects.count; ++*object) {
        int parts = scene_object(scene, *object)->model->part_count;
        if (*part < parts)
            return;
        *part -= parts;
    }
    *object = ABSENT;
}

static bool inspect_samples(Inspector *inspector, const Scene *scene, PixelTrace *trace)
{
    const Shadow *shadow = &inspector->frame.lights->shadow;
    trace->map_count = shadow->map_count;
    trace->automatic_bias = shadow->automatic_bias;
    for (int s = 0; s < trace->sample_count; s++) {
        SampleTrace *sample = &trace->samples[s];
        if (!inspect(inspector, trace, s, sample))
            return false;
        for (int i = 0; i < sample->layer_count; i++)
            if (!describe_layer(inspector, sample->position, &sample->layers[i]))
                return false;
        name_object(scene, &sample->object, &sample->part);
        for (int i = 0; sample->disk && i < sample->disk->blocker_count; i++)
            name_object(scene, &sample->disk->blockers[i].object, &sample->disk->blockers[i].part);
        sample->position = vec_add(sample->position, inspector->frame.stage.eye);
        trace->visibility += sample->visibility;
    }
    trace->visibility /= (float)trace->sample_count;
    return inspect_without_bias(inspector, trace);
}

static bool find_truth(Inspector *inspector, const Renderer *renderer, const Scene *scene,
                       PixelTrace *trace)
{
    Light light = traced_light(trace->light);
    trace->has_truth = open_frame(inspector, renderer, scene, &light);
    for (int s = 0; trace->has_truth && s < trace->sample_count; s++) {
        SampleTrace traced;
        if (!inspect(inspector, trace, s, &traced))
            return false;
        trace->truth += trace->samples[s].truth = traced.visibility;
    }
    trace->truth /= (float)trace->sample_count;
    return true;
}

bool inspect_pixel(Renderer *renderer, const Scene *scene, Arena *arena, PixelTrace *trace,
                   gn_error *error)
{
    if (!check_frame_request(scene, &(gn_render_options){.light = trace->light_number}, error))
        return false;
    if (trace->x < 0 || trace->x >= scene->image.width || trace->y < 0 ||
        trace->y >= scene->image.height)
        return fail_with(error, GN_BAD_INPUT, "no pixel %d,%d: the image runs from 0,0 to %d,%d",
                         trace->x, trace->y, scene->image.width - 1, scene->image.height - 1);
    *trace = (PixelTrace){trace->x,
                          trace->y,
                          trace->light_number,
                          scene_light(scene, trace->light_number),
                          .sample_count = scene->image.samples,
                          .light_count = scene->lights.count};
    if (trace->light->shadow.filtering.filter->needs & NEEDS_DRIVER)
        return fail_with(
            error, GN_BAD_INPUT,
            "a shader's taps cannot be followed; choose one of gnomon's with --filter");
    Inspector inspector = {.arena = arena, .error = error};
    bool ok = open_frame(&inspector, renderer, scene, trace->light) &&
              inspect_samples(&inspector, scene, trace);
    close_frame(&inspector);
    ok = ok && find_truth(&inspector, renderer, scene, trace);
    close_frame(&inspector);
    return ok;
}

bool choose_light(Renderer *renderer, const Scene *scene, Arena *arena, PixelTrace *trace,
                  gn_error *error)
{
    int chosen = 0;
    double most = -1;
    for (int i = 0; scene->lights.count > 1 && i < scene->lights.count; i++) {
        trace->light_number = i;
        if (!inspect_pixel(renderer, scene, arena, trace, error))
            return false;
        const SampleTrace *sample = &trace->samples[typical_sample(trace)];
        double lost = sample->situation == RECEIVING
                          ? (1 - trace->visibility) * sample->cosine * trace->light->intensity
                          : -1;
        if (lost > most)
            most = lost, chosen = i;
    }
    trace->light_number = chosen;
    return true;
}

/* Greyness counts most, then an edge between lit and shadowed neighbours, then the place. */
static double interest(const gn_image *visibility, const float *facing, int x, int y)
{
    const float *lit = visibility->pixels;
    int width = visibility->width, height = visibility->height;
    float low = 1, high = 0, own = lit[y * width + x];
    bool surrounded = true;
    for (int row = MAX(y - 1, 0); row <= MIN(y + 1, height - 1); row++)
        for (int column = MAX(x - 1, 0); column <= MIN(x + 1, width - 1); column++) {
            surrounded &= facing[row * width + column] == 1;
            low = fminf(low, lit[row * width + column]),
            high = fmaxf(high, lit[row * width + column]);
        }
    double across = (x + 0.5) / width - 0.5, down = (y + 0.5) / height - 0.5;
    return facing[y * width + x] +
           (surrounded ? 4 * fminf(own, 1 - own) + (high > low) + 0.25 * (own < 1) : 0) -
           sqrt(across * across + down * down);
}

bool choose_pixel(Renderer *renderer, const Scene *scene, PixelTrace *trace, gn_error *error)
{
    gn_image visibility = {0}, facing = {0};
    gn_render_options options = {GN_VIEW_VISIBILITY, GN_FLOAT, trace->light_number};
    bool ok = render_frame(renderer, scene, &options, &visibility, error);
    options.view = GN_VIEW_FACING;
    ok = ok && render_frame(renderer, scene, &options, &facing, error);
    double best = -INFINITY;
    for (int y = 0; ok && y < visibility.height; y++)
        for (int x = 0; x < visibility.width; x++) {
            double here = interest(&visibility, facing.pixels, x, y);
            if (here > best)
                best = here, trace->x = x, trace->y = y;
        }
    gn_image_free(&visibility);
    gn_image_free(&facing);
    return ok;
}
