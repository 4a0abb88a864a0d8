/* The demo world's towns are blocks of houses on a street grid, with fields around them. */
#pragma once

#include "core/image/geometry.h"

enum {
    PAVING = 0xdccfae,
    FOUNTAIN = 0x58b0cc,
};

/* A paint is a colour as 0xRRGGBB, and steps of light (negative for shadow) to apply to it. */
struct paint {
    uint32_t color;
    float light;
};

/* A pixel of a roof lies some steps above the eaves of the house whose middle is at x, y. */
struct roof {
    bool is_there;
    int x, y, steps;
    enum side ridge;
};

/* Returns what is built on this pixel by that day. The colour is 0 where nothing is. It fills in
 * the roof if there is one. */
struct paint towns_paint(int x, int y, int day, struct roof *roof);
/* Gives a bit for each day on which something is built in the area. */
uint32_t towns_building_days(struct area area);
