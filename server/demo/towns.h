/* The demo world's towns: blocks of houses on a street grid, with fields around them. */
#pragma once

#include <stdint.h>

enum {
    PAVING = 0xdccfae,
    FOUNTAIN = 0x58b0cc,
};

/* A colour as 0xRRGGBB, and steps of light (negative for shadow) to apply to it. */
struct paint {
    uint32_t colour;
    float light;
};

/* What people have put on this pixel. The colour is 0 where they have left it alone. */
struct paint towns_paint(int x, int y);
