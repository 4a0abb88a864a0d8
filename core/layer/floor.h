/* Layers that have a range of heights are alternatives to each other. */
#pragma once

#include <stdbool.h>

struct floor {
    bool is_set;
    double low, high;
};

static inline bool floors_equal(struct floor a, struct floor b)
{
    return a.is_set == b.is_set && a.low == b.low && a.high == b.high;
}

static inline double floor_gap(struct floor floor, double height)
{
    return height < floor.low ? floor.low - height : height > floor.high ? height - floor.high : 0;
}

/* A height is on the floor that holds it, or else on the nearest. Where two meet, it is the upper.
 */
static inline bool floor_suits_better(struct floor a, struct floor b, double height)
{
    if (floor_gap(a, height) != floor_gap(b, height))
        return floor_gap(a, height) < floor_gap(b, height);
    return a.low != b.low ? a.low > b.low : a.high <= b.high;
}
