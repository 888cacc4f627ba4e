/* The mean of n × n comparisons. It has only n² + 1 grey levels, hence its bands. */
#include "shadow/taps.h"

INLINE void box(Lookup *at, int n)
{
    add_square(at, n, (float)at->setup->settings->spacing);
}

INLINE void box3(Lookup *at)
{
    box(at, 3);
}

INLINE void box5(Lookup *at)
{
    box(at, 5);
}

INLINE void box7(Lookup *at)
{
    box(at, 7);
}

static float box_reach(const FilterSetup *setup, int n)
{
    return (float)(n - 1) / 2 * (float)setup->settings->spacing + 0.5f + JUST_OVER;
}

DEFINE_FILTER(box3, box_reach(setup, 3));
DEFINE_FILTER(box5, box_reach(setup, 5));
DEFINE_FILTER(box7, box_reach(setup, 7));
