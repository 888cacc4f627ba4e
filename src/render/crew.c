#include "render/crew.h"

#include "base/threads.h"

/* A run of tiles, taken from its front. Each has a cache line to itself. */
typedef struct Share {
    _Alignas(64) atomic_int next;
    int end;
} Share;

typedef struct {
    int first_column, first_row, columns, tile_count, share_count;
    const gn_render_options *watched;
    atomic_int done;
    atomic_bool cancelled;
} Schedule;

static int count_tiles(Rectangle area)
{
    return divide_up(area.width, TILE) * divide_up(area.height, TILE);
}

bool crew_create(Crew *crew, Renderer *renderer, const Frame *frame)
{
    int threads = MIN(renderer->threads, count_tiles(whole_image(&frame->image)));
    *crew = (Crew){renderer, TAKE(&renderer->memory, Worker, threads), .threads = threads};
    crew->shares = TAKE(&renderer->memory, Share, threads);
    bool ok = crew->workers && crew->shares;
    for (int i = 0; ok && i < threads; i++)
        ok = worker_create(&crew->workers[i], &renderer->memory, frame);
    return ok;
}

bool may_go_on(const gn_render_options *watched, int done, int total)
{
    return !watched || watched->progress(watched->progress_user, (size_t)done, (size_t)total);
}

/* Each thread works through its own part of the image, and so keeps to its own part of the shadow
 * maps, before it helps with the others' parts. */
static void render_shares(const Crew *crew, const Frame *frame, Schedule *schedule, int own)
{
    for (int i = 0; i < schedule->share_count; i++) {
        Share *share = &crew->shares[(own + i) % schedule->share_count];
        for (int tile;
             !schedule->cancelled && (tile = atomic_fetch_add(&share->next, 1)) < share->end;) {
            crew->renderer->kernels->render_tile(frame, &crew->workers[own],
                                                 schedule->first_column + tile % schedule->columns,
                                                 schedule->first_row + tile / schedule->columns);
            const gn_render_options *watched = schedule->watched;
            int done = watched ? ++schedule->done : 0;
            if (own == 0 && done < schedule->tile_count &&
                !may_go_on(watched, done, schedule->tile_count))
                schedule->cancelled = true;
        }
    }
}

bool crew_render(const Crew *crew, const Frame *frame, Rectangle area,
                 const gn_render_options *watched)
{
    int count = count_tiles(area), threads = MIN(crew->threads, count);
    for (int i = 0; i < threads; i++) {
        atomic_init(&crew->shares[i].next, i * count / threads);
        crew->shares[i].end = (i + 1) * count / threads;
    }
    Schedule schedule = {area.x / TILE, area.y / TILE, divide_up(area.width, TILE),
                         count,         threads,       watched};
    if (threads == 1) {
        render_shares(crew, frame, &schedule, 0);
    } else {
#pragma omp parallel num_threads(threads)
        render_shares(crew, frame, &schedule, omp_get_thread_num());
    }
    return !schedule.cancelled && may_go_on(watched, count, count);
}
