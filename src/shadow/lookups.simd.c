#include "shadow/lookups.h"

#define DECLARE(id, name, help) extern const Filter SIMD(id##_filter);
#define ADDRESS(id, name, help) &SIMD(id##_filter),
EACH_FILTER(DECLARE)

void SIMD(prepare_filter)(FilterSetup *setup, const ShadowSettings *settings, bool shortcuts)
{
    static const Filter *const filters[] = {EACH_FILTER(ADDRESS)};
    *setup = (FilterSetup){
        .filter = filters[settings->filter], .settings = settings, .shortcuts = shortcuts};
    setup->filter->prepare(setup);
}

/* In other sizes, rounding can carry a tap on a texel's centre 1/256 past it. */
static bool taps_keep_to_centres(int size)
{
    return size <= 2048 || (size & (size - 1)) == 0;
}

static Route fast_route(const FilterSetup *setup, const Texture *texture)
{
    if (!setup->shortcuts || texture->model == SAMPLER_IDEAL)
        return ROUTE_ANYWHERE;
    bool exact = taps_keep_to_centres(texture->width) && taps_keep_to_centres(texture->height);
    float reach = exact ? setup->reach : setup->reach + 0.125f;
    if (setup->reach <= 1 || reach > 4)
        return ROUTE_INSIDE;
    return reach <= 2 ? ROUTE_WINDOW_4 : reach <= 3 ? ROUTE_WINDOW_6 : ROUTE_WINDOW_8;
}

/* Takes the vectors whose windows agree throughout off the batch, and gives them their result. */
INLINE void compare_windows(Batch *batch, Window *windows, int size)
{
    const Texture texture = *batch->texture;
    const Lookups *lookups = batch->lookups;
    int count = batch->count, kept = 0;
    Ints starts[BLOCK_VECTORS];
    for (int i = 0; i < count; i++) {
        int n = batch->vectors[i];
        Site site = site_inside(&texture, (Uv){lookups->u[n], lookups->v[n]});
        starts[n] = window_starts(&texture, &site, size);
    }
    for (int i = 0; i < count; i++) {
        int n = batch->vectors[i];
        compare_window(&texture, (const int32_t *)&starts[n], (const float *)&batch->keys[n], size,
                       &windows[n]);
    }
    for (int i = 0; i < count; i++) {
        int n = batch->vectors[i];
        Ints lit = window_equals(&windows[n], size, splat_int(-1));
        batch->results[n] = where(lit, splat(1));
        batch->vectors[kept] = (uint8_t)n;
        kept += !all(lit | window_equals(&windows[n], size, splat_int(0)));
    }
    batch->count = kept;
}

void SIMD(filter_lookups)(const FilterSetup *setup, const Texture *texture, Lookups *lookups,
                          Floats *results)
{
    const Texture state = *texture;
    Window windows[BLOCK_VECTORS];
    Ints wanted[BLOCK_VECTORS];
    Floats keys[BLOCK_VECTORS];
    Batch fast = {
        setup, texture, lookups, keys, windows, fast_route(setup, texture), .results = results};
    Batch slow = {setup, texture, lookups, keys, NULL, ROUTE_ANYWHERE, .results = results};
    float room_u = 0.5f - read_reach(setup) / (float)texture->width;
    float room_v = 0.5f - read_reach(setup) / (float)texture->height;
    int count = lookups->count, fast_count = 0;
    bool inside = lookups->inside, some_idle = false;
    for (int n = 0; n < count; n++) {
        wanted[n] = is_number(lookups->u[n]);
        if (!all(wanted[n])) {
            some_idle = true;
            if (!any(wanted[n]))
                continue;
            /* Idle lanes repeat a neighbour's lookup, so that they read nothing new. */
            int lane = first_lane(wanted[n]);
            lookups->u[n] = choose(wanted[n], lookups->u[n], splat(lookups->u[n][lane]));
            lookups->v[n] = choose(wanted[n], lookups->v[n], splat(lookups->v[n][lane]));
            lookups->ref[n] = choose(wanted[n], lookups->ref[n], splat(lookups->ref[n][lane]));
        }
        keys[n] = reference_to_key(&state, lookups->ref[n]);
        if (inside || all((absolute(lookups->u[n] - 0.5f) < room_u) &
                          (absolute(lookups->v[n] - 0.5f) < room_v)))
            fast.vectors[fast_count++] = (uint8_t)n;
        else
            slow.vectors[slow.count++] = (uint8_t)n;
    }
    fast.count = fast_count;
    if (fast.route == ROUTE_WINDOW_4)
        compare_windows(&fast, windows, 4);
    else if (fast.route == ROUTE_WINDOW_6)
        compare_windows(&fast, windows, 6);
    else if (fast.route == ROUTE_WINDOW_8)
        compare_windows(&fast, windows, 8);
    setup->filter->run(&fast);
    if (slow.count)
        setup->filter->run(&slow);
    for (int n = 0; some_idle && n < count; n++)
        results[n] = choose(wanted[n], results[n], splat(1));
}

void SIMD(filter_list)(const FilterSetup *setup, const Texture *texture, const gn_lookup *list,
                       size_t count, float *results)
{
    Lookups lookups = {0};
    Floats values[BLOCK_VECTORS] = {0};
    for (size_t first = 0; first < count; first += BLOCK_PIXELS) {
        int here = (int)MIN(count - first, BLOCK_PIXELS);
        lookups.count = divide_up(here, LANES);
        for (int i = 0; i < lookups.count * LANES; i++) {
            gn_lookup lookup = i < here ? list[first + (size_t)i] : (gn_lookup){NAN, 0, 0};
            lookups.u[i / LANES][i % LANES] = lookup.u;
            lookups.v[i / LANES][i % LANES] = lookup.v;
            lookups.ref[i / LANES][i % LANES] = lookup.ref;
        }
        SIMD(filter_lookups)(setup, texture, &lookups, values);
        memcpy(results + first, values, (size_t)here * sizeof(float));
    }
}
