/* Points that cover the unit disk evenly. */
#pragma once

#include "shadow/filter.h"

/* Point k of n lies at radius √((k + ½) / n), a golden angle on from the one before. Each has an
 * equal share of the area. */
#define GOLDEN_TURN 0.38196601125010515

/* The user's own points if there are any, or else `count` points of the pattern. */
void disk_fill(Disk *disk, const Numbers *own, Pattern pattern, int count);
