#include "shadow/patterns.h"

enum { CANDIDATES = 24 };

static Vec3 vogel_point(int k, int count)
{
    double radius = sqrt((k + 0.5) / count), angle = 360 * GOLDEN_TURN * k;
    return (Vec3){radius * cos_degrees(angle), radius * sin_degrees(angle), 0};
}

static double next_coordinate(uint32_t *state)
{
    *state = *state * 1664525 + 1013904223;
    return *state * 0x1p-31 - 1;
}

/* Mitchell's best candidate: of some random points, the one with the most room. Its mirror image
 * in the rim counts as a neighbour, or the points would crowd there. */
static Vec3 poisson_point(const Disk *disk, int placed, uint32_t *state)
{
    Vec3 best = {0, 0, 0};
    double most_room = 0;
    for (int tried = 0; tried < CANDIDATES;) {
        Vec3 point = {next_coordinate(state), 0, 0};
        point.y = next_coordinate(state);
        double to_rim = 1 - vec_length(point), room = 9 * to_rim * to_rim;
        if (to_rim <= 0)
            continue;
        for (int k = 0; k < placed && room > most_room; k++) {
            Vec3 apart = vec_sub(point, (Vec3){disk->x[k], disk->y[k], 0});
            room = fmin(room, vec_dot(apart, apart));
        }
        if (room > most_room)
            most_room = room, best = point;
        tried++;
    }
    return best;
}

void disk_fill(Disk *disk, const Numbers *own, Pattern pattern, int count)
{
    uint32_t state = 2006;
    disk->count = own->count ? own->count : count;
    disk->innermost = INFINITY;
    disk->outermost = 0;
    for (int k = 0; k < disk->count; k++) {
        Vec3 point = own->count ? (Vec3){own->values[2 * k], own->values[2 * k + 1], 0}
                     : pattern == PATTERN_VOGEL ? vogel_point(k, count)
                                                : poisson_point(disk, k, &state);
        disk->x[k] = (float)point.x;
        disk->y[k] = (float)point.y;
        disk->innermost = fminf(disk->innermost, (float)vec_length(point));
        disk->outermost = fmaxf(disk->outermost, (float)vec_length(point));
    }
}
