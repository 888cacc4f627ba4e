#include "core/raster/kept.h"

#include <string.h>

/* After this many passes that never came back, as under a moving sun, one is kept only from its
 * second frame on. */
enum { PATIENCE = 4 };

struct KeptPass {
    KeptTile **tiles; /* NULL until it is kept */
    char *room;
    size_t size;
    atomic_size_t used;
    uint64_t frame; /* the latest that uses it */
};

/* Eight bytes a step, since a stage may have a million instances. */
static uint64_t hash_numbers(uint64_t hash, const double *numbers, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        uint64_t bits;
        memcpy(&bits, &numbers[i], sizeof bits);
        hash = (hash ^ bits ^ bits >> 32) * 0x9E3779B97F4A7C15;
        hash ^= hash >> 29;
    }
    return hash;
}

static uint64_t hash_instance(uint64_t hash, const Instance *instance)
{
    const double numbers[] = {(double)instance->mesh->serial,
                              instance->cast,
                              instance->receive,
                              instance->has_normals,
                              instance->faces,
                              instance->cast_faces,
                              instance->is_ground};
    for (int row = 0; row < 4; row++)
        hash = hash_numbers(hash, instance->to_stage.m[row], 4);
    return hash_numbers(hash, numbers, COUNT(numbers));
}

static uint64_t hash_view(uint64_t hash, const RasterView *view)
{
    const VertexShift *shift = &view->shift;
    const double numbers[] = {view->width,      view->height,        view->nearest,
                              view->farthest,   view->role,          view->faces,
                              view->bias.slope, view->bias.constant, view->shortcuts,
                              shift->away,      shift->inward,       shift->by_sine,
                              shift->source[0], shift->source[1],    shift->source[2],
                              shift->source[3], view->bias.floating};
    for (int row = 0; row < 4; row++)
        hash = hash_numbers(hash, view->to_clip.m[row], 4);
    return hash_numbers(hash, numbers, COUNT(numbers));
}

void kept_begin_frame(KeptPasses *kept, const Stage *stage)
{
    if (!kept->is_on)
        return;
    cache_trim(&kept->cache, KEPT_BYTES);
    kept->frame++;
    kept->added_bytes = 0;
    kept->stage_hash = 1;
    for (int i = 0; i < stage->instance_count; i++)
        kept->stage_hash = hash_instance(kept->stage_hash, &stage->instances[i]);
}

static bool is_worth_keeping(const RasterPass *pass)
{
    int triangles = 0;
    for (int i = 0; i < pass->placement_count && triangles < 16 * WORTH_KEEPING; i++)
        triangles += placement_work(&pass->placements[i]);
    return triangles >= 16 * WORTH_KEEPING;
}

static Shared *add_pass(KeptPasses *kept, uint64_t key)
{
    SharedList own = {0};
    Shared *shared = shared_create(&own, NULL);
    bool ok = shared && (shared->value = TAKE_ZEROED(&shared->memory, KeptPass, 1)) &&
              cache_add(&kept->cache, &key, sizeof key, shared);
    shared_release_all(&own);
    return ok ? shared : NULL;
}

/* The system hands out the pages only as tiles fill them. */
static void make_room(KeptPasses *kept, Shared *shared, const RasterPass *pass, int samples)
{
    KeptPass *own = shared->value;
    size_t tiles = (size_t)pass->columns * (size_t)pass->rows;
    size_t planes = pass->view.role == ALL_INSTANCES ? 2 : 1;
    size_t size = MIN(tiles * (size_t)samples * planes * TILE * (TILE + 8) * sizeof(float),
                      (size_t)KEPT_BYTES / 2);
    if (kept->added_bytes + size > KEPT_BYTES || !(own->room = TAKE(&shared->memory, char, size)))
        return;
    kept->added_bytes += own->size = size;
    own->tiles = TAKE_ZEROED(&shared->memory, KeptTile *, tiles);
}

void keep_pass(KeptPasses *kept, RasterPass *pass, int samples)
{
    if (!kept || !kept->is_on || !is_worth_keeping(pass))
        return;
    uint64_t key = hash_view(kept->stage_hash, &pass->view);
    Shared *shared = cache_find(&kept->cache, &key, sizeof key);
    int *unused = &kept->unused[pass->view.role == ALL_INSTANCES];
    *unused = shared ? 0 : MIN(*unused + 1, PATIENCE + 1);
    if (!shared && !(shared = add_pass(kept, key)))
        return;
    KeptPass *own = shared->value;
    /* Two lights may be the same, and their tiles are drawn at the same time. */
    if (own->frame == kept->frame)
        return;
    own->frame = kept->frame;
    if (!own->tiles && *unused <= PATIENCE)
        make_room(kept, shared, pass, samples);
    pass->kept = own->tiles ? own : NULL;
}

const KeptTile *find_kept_tile(const RasterPass *pass, int index, int sample_x, int sample_y)
{
    const KeptTile *tile = pass->kept->tiles[index];
    while (tile && (tile->sample_x != sample_x || tile->sample_y != sample_y))
        tile = tile->next;
    return tile;
}

KeptTile *add_kept_tile(const RasterPass *pass, int index, KeptTile head, size_t values)
{
    KeptPass *kept = pass->kept;
    size_t size = sizeof head + (values + 15) / 16 * 16 * sizeof(float);
    if (kept->used >= kept->size)
        return NULL;
    size_t start = atomic_fetch_add(&kept->used, size);
    if (start + size > kept->size)
        return NULL;
    KeptTile *tile = (KeptTile *)(kept->room + start);
    *tile = head;
    tile->next = kept->tiles[index];
    return kept->tiles[index] = tile;
}
