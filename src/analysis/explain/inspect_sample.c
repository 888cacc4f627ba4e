/* Shades the block around one pixel as a frame does, and looks into its maps. */
#include "core/base/scalar.h"

#include "analysis/explain/inspect.h"
#include "core/coverage/cones.h"
#include "core/render/block.h"

static Vec3 first_of(Vec3s v)
{
    return (Vec3){v.x[0], v.y[0], v.z[0]};
}

static void describe_surface(const TileJob *job, Block *block, int n, SampleTrace *trace)
{
    const StageLight *light = job->frame->lights;
    int32_t id = job->camera.ids[PIXEL_INDEX(block->x, block->y) + vector_offset(n)];
    trace->situation = BACKGROUND;
    if (id == NO_TRIANGLE)
        return;
    const Placement *placement = job->camera.drawn[id / CLUSTER_TRIANGLES];
    const Instance *instance = &job->frame->stage.instances[placement->instance];
    trace->part = placement->instance;
    trace->triangle =
        instance->mesh->order[placed_cluster(placement)->first_triangle + id % CLUSTER_TRIANGLES];
    trace->position = first_of(block->positions[n]);
    trace->normal = first_of(block->faces[n & block->surface_mask]);
    Vec3 to_light = light->type == LIGHT_DIRECTIONAL
                        ? first_of(splat3(light->backward))
                        : vec_unit(vec_sub(first_of(splat3(light->position)), trace->position));
    trace->cosine = vec_dot(trace->normal, to_light);
    trace->situation = !simd(light_reaches)(job, block, n)
                           ? trace->cosine > 1e-6 ? OUTSIDE_CONE : FACING_AWAY
                       : instance->receive ? RECEIVING
                                           : NOT_RECEIVING;
}

static void record_blocker(Observer *self, int vector, const BlockerEvent *event)
{
    DiskRecording *disk = (DiskRecording *)self;
    if (vector != disk->vector)
        return;
    if (event->instance < 0)
        disk->samples = *event->samples;
    RecordedBlocker found = {.part = event->instance, event->triangle};
    for (int i = 0; i < disk->samples.count; i++)
        if (!disk->covered_by[i] && event->covered[i / 32][0] >> i % 32 & 1) {
            disk->covered_by[i] = disk->blocker_count + 1;
            found.count++, found.x += disk->samples.x[i], found.y += disk->samples.y[i];
        }
    if (!found.count)
        return;
    found.x /= found.count, found.y /= found.count;
    disk->blockers[disk->blocker_count++] = found;
    disk->covered_count += found.count;
}

void inspect_sample(const Frame *frame, const Worker *worker, int x, int y, int sample,
                    Recording *recordings, DiskRecording *disk, SampleTrace *trace)
{
    const Shadow *shadow = &frame->lights->shadow;
    TileJob job = begin_job(frame, worker);
    Block block = {.x = x % TILE / BLOCK * BLOCK, .y = y % TILE / BLOCK * BLOCK};
    int n = BLOCK_LANE(x % BLOCK, y % BLOCK) / LANES;
    for (int i = 0; recordings && i < shadow->map_count; i++) {
        begin_recording(&recordings[i], x % BLOCK, y % BLOCK);
        shadow->maps[i].filter.observer = &recordings[i].observer;
    }
    if (disk) {
        *disk = (DiskRecording){{.on_blocker = record_blocker}, n};
        shadow->maps->filter.observer = &disk->observer;
    }
    Shaded shaded;
    simd(draw_sample)(&job, x / TILE, y / TILE, sample);
    simd(load_surfaces)(&job, &block);
    simd(load_positions)(&job, &block);
    simd(shade_visibility)(&job, &block, &shaded);
    *trace = (SampleTrace){.visibility = shaded.at[n & shaded.mask].x[0]};
    describe_surface(&job, &block, n, trace);
    trace->disk = disk && disk->samples.count && trace->situation == RECEIVING ? disk : NULL;

    Floats depth = view_depth(shadow, block.positions[n]);
    float rest = 1;
    trace->faded = past(shadow->fade, depth)[0];
    for (int i = 0; recordings && i < shadow->map_count; i++)
        if (recordings[i].wanted) {
            float onward = past(shadow->maps[i].blend, depth)[0];
            trace->layers[trace->layer_count++] =
                (MapTrace){i, rest * (1 - onward), .lookup = &recordings[i]};
            rest *= onward;
        }
}

void read_texels(const ShadowMap *map, const Worker *worker, float ref, TexelGrid *grid)
{
    const Texture *texture = &map->texture;
    Area area = {(float)grid->left, (float)grid->top, (float)(grid->left + grid->side),
                 (float)(grid->top + grid->side)};
    simd(require_area)(map, area, &(Tile){.depth = worker->map_depth});
    for (int i = 0; i < grid->side * grid->side; i++) {
        Floats texel = simd(fetch)(texture, splat_int(grid->left + i % grid->side),
                                   splat_int(grid->top + i / grid->side));
        grid->depths[i] = texel_to_depth(texture, texel)[0];
        grid->passes[i] = reference_to_key(texture, splat(ref))[0] <= texel[0];
    }
}

static bool record_lookup(Observer *self, const ShadowMap *map, const Receivers *receivers,
                          const Lookups *lookups, Visibility *visibility)
{
    (void)visibility;
    Recording *notes = (Recording *)self;
    int n = notes->vector;
    notes->wanted = receivers->wanted[n & receivers->wanted_mask][0];
    notes->inside = is_number(lookups->u[n])[0];
    notes->u = lookups->u[n][0], notes->v = lookups->v[n][0], notes->ref = lookups->ref[n][0];
    notes->quantities[Q_VISIBILITY] = 1;
    if (map->filter.tilt)
        notes->slope[0] = lookups->slopes[n].u[0], notes->slope[1] = lookups->slopes[n].v[0];
    if (map->projection.slope_bias != 0)
        notes->slope_bias = simd(slope_bias)(map, receivers->positions[n],
                                             receivers->faces[n & receivers->face_mask])[0];
    return false;
}

static void record_tap(Observer *self, int vector, const TapEvent *event)
{
    Recording *recording = (Recording *)self;
    if (vector != recording->vector)
        return;
    const Texture *texture = event->texture;
    Floats key = reference_to_key(texture, event->ref), texels[4], shares[4];
    Footprint at =
        simd(read_footprint)(texture, event->site, event->offset, event->kind, texels, shares);
    RecordedTap *tap = &recording->taps[recording->tap_count++];
    *tap = (RecordedTap){
        {event->offset.u[0], event->offset.v[0]},
        offset_coordinate(event->site.uv.u, event->offset.u, texture->width)[0],
        offset_coordinate(event->site.uv.v, event->offset.v, texture->height)[0],
        event->ref[0],
        event->weight[0],
        simd(tap_anywhere)(texture, event->site, event->offset, key, event->kind)[0] / 256,
        event->kind == POINT ? 1 : 4,
        at.face[0],
        at.x[0],
        at.y[0]};
    for (int i = 0; i < tap->texel_count; i++) {
        tap->shares[i] = shares[i][0];
        tap->passes[i] = key[0] <= texels[i][0];
    }
}

static void record_read(Observer *self, int vector, const ReadEvent *read)
{
    Recording *recording = (Recording *)self;
    if (vector == recording->vector)
        recording->reads[recording->read_count++] =
            (RecordedRead){{read->offset.u[0], read->offset.v[0]}, read->depth[0], read->blocks[0]};
}

static void record_result(Observer *self, int vector, const Quantities *quantities)
{
    Recording *recording = (Recording *)self;
    for (int i = 0; vector == recording->vector && i < QUANTITY_COUNT; i++)
        recording->quantities[i] = quantities->of[i][0];
}

void begin_recording(Recording *recording, int x, int y)
{
    recording->observer =
        (Observer){Q_VISIBILITY, record_lookup, record_tap, record_read, record_result};
    recording->vector = BLOCK_LANE(x, y);
}
