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
