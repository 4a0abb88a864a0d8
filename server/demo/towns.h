/* The demo world's towns are blocks of houses on a street grid, with fields around them. */
#pragma once

#include "core/geo/geo.h"

enum {
    PAVING = 0xdccfae,
    FOUNTAIN = 0x58b0cc,
};

/* A paint is a colour as 0xRRGGBB, and steps of light (negative for shadow) to apply to it. */
struct paint {
    uint32_t color;
    float light;
};

/* Returns what is built on this pixel by that day. The colour is 0 where nothing is. */
struct paint towns_paint(int x, int y, int day);
/* Gives a bit for each day on which something is built in the area. */
uint32_t towns_building_days(struct area area);
