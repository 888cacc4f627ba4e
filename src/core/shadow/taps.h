/* The tap interface. A filter is a function that adds weighted taps to a Lookup, and the result is
 * their weighted mean. It works on a vector of pixels, and is compiled once for each Route. */
#pragma once

#include "core/shadow/lookups.h"

typedef struct {
    const Batch *batch;
    const FilterSetup *setup;
    Texture texture; /* a copy whose address stays here, so that it can live in registers */
    Route route;
    Site site;
    int vector; /* of the batch's block */
    Floats ref, key;
    Tilt tilt;
    Uv slope;
    const Window *window;
    int window_size;
    bool may_go_inside; /* on ROUTE_ANYWHERE: taps that lie in the map may go that way */
    Floats sum, total_weight;
} Lookup;

/* NULL unless the lookup is observed. On the other routes that is known at compile time. */
INLINE Observer *observer_of(const Lookup *at)
{
    return at->route == ROUTE_ANYWHERE ? at->setup->observer : NULL;
}

INLINE void observe(const Lookup *at, Quantity quantity, Floats value)
{
    if (observer_of(at))
        at->batch->quantities->of[quantity] = value;
}

INLINE void observe_read(const Lookup *at, Uv offset, Floats depth, Ints blocks)
{
    Observer *observer = observer_of(at);
    if (observer && observer->on_read)
        observer->on_read(observer, at->vector, &(ReadEvent){offset, depth, blocks});
}

/* The reference for a tap at an offset. */
INLINE Floats reference_at(const Lookup *at, Uv offset)
{
    if (at->tilt == NO_TILT)
        return at->ref;
    Floats change = at->slope.u * offset.u + at->slope.v * offset.v;
    return at->ref +
           (at->tilt == TILT ? change : where(change * away_sign(&at->texture) < 0, change));
}

INLINE Floats key_at(const Lookup *at, Uv offset)
{
    return at->tilt ? reference_to_key(&at->texture, reference_at(at, offset)) : at->key;
}

/* In texels from the lookup. */
INLINE Uv offset(float u, float v)
{
    return (Uv){splat(u), splat(v)};
}

/* A tap's offset, and where the hardware places it. The two axes are independent. */
typedef struct {
    Floats offset;
    Ints place;
} TapAxis;

INLINE TapAxis tap_axis(const Lookup *at, Floats coordinate, Ints corner, int size, Floats offset,
                        TapKind kind)
{
    if (at->route == ROUTE_ANYWHERE)
        return (TapAxis){.offset = offset};
    Ints first = at->route == ROUTE_INSIDE ? splat_int(0) : corner - at->window_size / 2;
    return (TapAxis){offset, place_inside(&at->texture, coordinate, offset, size, first, kind)};
}

INLINE TapAxis tap_u(const Lookup *at, Floats offset, TapKind kind)
{
    return tap_axis(at, at->site.uv.u, at->site.corner_x, at->texture.width, offset, kind);
}

INLINE TapAxis tap_v(const Lookup *at, Floats offset, TapKind kind)
{
    return tap_axis(at, at->site.uv.v, at->site.corner_y, at->texture.height, offset, kind);
}

INLINE void add_sample(Lookup *at, TapAxis u, TapAxis v, Floats weight, TapKind kind)
{
    Uv offset = {u.offset, v.offset};
    Floats value, key = key_at(at, offset);
    if (at->route == ROUTE_ANYWHERE)
        value = simd(tap_anywhere)(at->batch->texture, at->site, offset, key, kind);
    else if (at->route == ROUTE_INSIDE)
        value = hardware_tap_inside(&at->texture, u.place, v.place, key, kind);
    else
        value = hardware_tap_in_window(at->window, (int)at->route, u.place, v.place, kind);
    Observer *observer = observer_of(at);
    if (observer)
        at->batch->quantities->of[Q_TAPS] += 1;
    if (observer && observer->on_tap)
        observer->on_tap(observer, at->vector,
                         &(TapEvent){at->batch->texture, at->site, offset, reference_at(at, offset),
                                     weight, kind});
    at->sum += weight * value;
    at->total_weight += weight;
}

/* One comparison with the nearest texel. */
INLINE void add_point(Lookup *at, Uv offset, float weight)
{
    add_sample(at, tap_u(at, offset.u, POINT), tap_v(at, offset.v, POINT), splat(weight), POINT);
}

/* A wide filter can reach past the map's edge, where few of its taps do. */
INLINE bool is_inside(const Lookup *at, Uv offset)
{
    if (at->route != ROUTE_ANYWHERE)
        return true;
    float width = (float)at->texture.width, height = (float)at->texture.height;
    return at->may_go_inside &&
           all((absolute((at->site.uv.u - 0.5f) * width + offset.u) < width / 2 - 2) &
               (absolute((at->site.uv.v - 0.5f) * height + offset.v) < height / 2 - 2));
}

/* Four comparisons, blended by the sampler. */
INLINE void add_tap(Lookup *at, Uv offset, float weight)
{
    if (at->route == ROUTE_ANYWHERE && is_inside(at, offset)) {
        at->route = ROUTE_INSIDE;
        add_sample(at, tap_u(at, offset.u, BILINEAR), tap_v(at, offset.v, BILINEAR), splat(weight),
                   BILINEAR);
        at->route = ROUTE_ANYWHERE;
        return;
    }
    add_sample(at, tap_u(at, offset.u, BILINEAR), tap_v(at, offset.v, BILINEAR), splat(weight),
               BILINEAR);
}

enum { TAPS_AT_ONCE = 16 };

/* On ROUTE_INSIDE, that many taps of weight 1. It is faster to place them all before any is read.
 */
INLINE void add_taps(Lookup *at, const Uv offsets[])
{
    Ints u[TAPS_AT_ONCE], v[TAPS_AT_ONCE];
    Indices firsts[TAPS_AT_ONCE];
    for (int i = 0; i < TAPS_AT_ONCE; i++) {
        u[i] = tap_u(at, offsets[i].u, BILINEAR).place;
        v[i] = tap_v(at, offsets[i].v, BILINEAR).place;
        firsts[i].lanes = first_texel(&at->texture, u[i], v[i]);
    }
    for (int i = 0; i < TAPS_AT_ONCE; i++) {
        at->sum += bilinear_inside(&at->texture, &firsts[i], u[i], v[i], key_at(at, offsets[i]));
        at->total_weight += 1;
    }
}

/* The index of the texel at an offset, which must lie in the map. */
INLINE Ints texel_index(const Lookup *at, Uv offset)
{
    const Texture *texture = &at->texture;
    return first_texel(
        texture,
        place_inside(texture, at->site.uv.u, offset.u, texture->width, splat_int(0), POINT),
        place_inside(texture, at->site.uv.v, offset.v, texture->height, splat_int(0), POINT));
}

/* Stored depths, without comparison. They may lie beyond the window. Many are read much faster
 * together than one by one, because their cache misses overlap. */
INLINE void read_depths(const Lookup *at, const Uv offsets[], int count, Floats depths[])
{
    /* No index is negative, so that marks a read that needs the full sampler. */
    for (int i = 0; i < count; i++)
        depths[i] =
            (Floats)(is_inside(at, offsets[i]) ? texel_index(at, offsets[i]) : splat_int(-1));
    for (int i = 0; i < count; i++)
        if (at->route == ROUTE_ANYWHERE && ((Ints)depths[i])[0] < 0)
            depths[i] = simd(texel_anywhere)(at->batch->texture, at->site, offsets[i], POINT);
        else
            gather_in_place(at->texture.texels, &depths[i]);
    for (int i = 0; i < count; i++)
        depths[i] = texel_to_depth(&at->texture, depths[i]);
}

INLINE Floats read_depth(const Lookup *at, Uv offset)
{
    Floats depth;
    read_depths(at, &offset, 1, &depth);
    return depth;
}

/* For a filter whose result is not a mean of taps. */
INLINE void set_result(Lookup *at, Floats visibility)
{
    at->sum = 256 * visibility;
    at->total_weight = splat(1);
}

INLINE Floats result_of(const Lookup *at)
{
    /* Dividing by the weights as they were summed makes a wholly lit result exactly 1. */
    return at->sum / (256 * at->total_weight);
}

enum { MAX_GRID = 32 };

/* count × count taps: tap (i, j) lies at (offsets[i].u, offsets[j].v), and its weight is
 * weights[i].u · weights[j].v. */
INLINE void add_grid(Lookup *at, const Uv offsets[], const Uv weights[], int count, TapKind kind)
{
    TapAxis columns[MAX_GRID];
    UNROLL_SHORT
    for (int i = 0; i < count; i++)
        columns[i] = tap_u(at, offsets[i].u, kind);
    for (int j = 0; j < count; j++) {
        TapAxis row = tap_v(at, offsets[j].v, kind);
        UNROLL_SHORT
        for (int i = 0; i < count; i++)
            add_sample(at, columns[i], row, weights[i].u * weights[j].v, kind);
    }
}

/* The sum of a square of single comparisons, as a count of a window's bits. False, and nothing is
 * added, unless they fall on neighbouring texels in a window. */
INLINE bool add_window_bits(Lookup *at, const Uv offsets[], int side)
{
    if (at->route < ROUTE_WINDOW_4)
        return false;
    Ints left = tap_u(at, offsets[0].u, POINT).place >> 8,
         top = tap_v(at, offsets[0].v, POINT).place >> 8, strays = {0};
    UNROLL
    for (int k = 1; k < side; k++)
        strays |= ((tap_u(at, offsets[k].u, POINT).place >> 8) ^ (left + k)) |
                  ((tap_v(at, offsets[k].v, POINT).place >> 8) ^ (top + k));
    if (!all(strays == 0))
        return false;
    at->sum += to_floats(count_in_square(at->window, (int)at->route, left, top, side) << 8);
    at->total_weight += (float)(side * side);
    return true;
}

INLINE void run_route(const Batch *batch, void (*filter)(Lookup *), Route route)
{
    const Lookups *lookups = batch->lookups;
    Lookup at;
    at.batch = batch;
    at.setup = batch->setup;
    at.texture = *batch->texture;
    at.route = route;
    at.tilt = route >= ROUTE_WINDOW_4 ? NO_TILT : batch->setup->tilt;
    at.window_size = (int)batch->route;
    for (int i = 0, count = batch->count; i < count; i++) {
        int n = batch->vectors[i];
        Uv uv = {lookups->u[n], lookups->v[n]};
        at.site = route == ROUTE_ANYWHERE ? simd(site_anywhere)(batch->texture, uv)
                                          : site_inside(&at.texture, uv);
        at.may_go_inside = batch->setup->shortcuts && !batch->setup->observer &&
                           at.texture.model != SAMPLER_IDEAL &&
                           all((at.site.uv.u == uv.u) & (at.site.uv.v == uv.v) &
                               (maximum(absolute(uv.u - 0.5f), absolute(uv.v - 0.5f)) < 0.5f));
        at.vector = n;
        at.ref = lookups->ref[n];
        at.key = batch->keys[n];
        at.slope = at.tilt ? lookups->slopes[n] : offset(0, 0);
        at.window = &batch->windows[n];
        at.sum = at.total_weight = splat(0);
        if (route == ROUTE_ANYWHERE && batch->setup->observer)
            *batch->quantities = (Quantities){0};
        filter(&at);
        Observer *observer = observer_of(&at);
        observe(&at, Q_VISIBILITY, result_of(&at));
        if (observer && observer->on_result)
            observer->on_result(observer, n, batch->quantities);
        batch->results[n] = observer ? batch->quantities->of[observer->shown] : result_of(&at);
    }
}

/* Defines FILTER_run, for a FilterKernel's `run`, from a function that adds taps. Windows of 6 and
 * 8 have one layout, and share their code. */
#define DEFINE_RUN(filter) \
    static void filter##_run(const Batch *batch) \
    { \
        if (batch->route > ROUTE_WINDOW_4) \
            run_route(batch, filter, ROUTE_WINDOW_8); \
        else if (batch->route == ROUTE_WINDOW_4) \
            run_route(batch, filter, ROUTE_WINDOW_4); \
        else if (batch->route == ROUTE_INSIDE) \
            run_route(batch, filter, ROUTE_INSIDE); \
        else \
            run_route(batch, filter, ROUTE_ANYWHERE); \
    }

/* The whole FilterKernel of a filter that only adds taps. */
#define DEFINE_KERNEL(filter) \
    DEFINE_RUN(filter) \
    const FilterKernel simd(filter) = {filter##_run}

/* The same for one size of a family: DEFINE_SIZE(tent3, tent, 3) calls tent(at, 3). */
#define DEFINE_SIZE(filter, family, ...) \
    INLINE void filter(Lookup *at) \
    { \
        family(at, __VA_ARGS__); \
    } \
    DEFINE_KERNEL(filter)
