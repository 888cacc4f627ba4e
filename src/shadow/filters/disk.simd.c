/* The mean of bilinear taps on a disk of fixed radius. */
#include "shadow/filters/disk.h"

INLINE void disk(Lookup *at)
{
    add_disk(at, scaled(pattern_axis(at), splat((float)at->setup->settings->radius)));
}

static void prepare_pattern(FilterSetup *setup, Pattern pattern)
{
    const ShadowSettings *settings = setup->settings;
    disk_fill(&setup->taps, &settings->points, pattern, settings->taps);
    setup->reach = (float)settings->radius * setup->taps.outermost + 1 + JUST_OVER;
}

static void prepare_disk(FilterSetup *setup)
{
    prepare_pattern(setup, setup->settings->pattern);
}

static void prepare_poisson(FilterSetup *setup)
{
    prepare_pattern(setup, PATTERN_POISSON);
}

DEFINE_RUN(disk)
const Filter simd(disk_filter) = {prepare_disk, disk_run};
const Filter simd(poisson_filter) = {prepare_poisson, disk_run};
