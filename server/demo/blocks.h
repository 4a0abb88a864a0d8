/* The demo's land is made of plots, which this module turns into heights and a shell. */
#pragma once

#include "core/image/geometry.h"

enum {
    SEA_LEVEL = 0,
    PLOTS = CHUNK_SIDE + 2 /* a chunk's, and one more on every side */
};

/* A plot is what stands on one pixel. Heights are those of blocks, and colours 0xRRGGBB, or 0 where
 * there is no such thing. */
struct plot {
    int ground; /* Water covers it if it is below sea level. */
    uint32_t ground_color;
    bool is_turf, has_bridge, has_trunk, has_window;
    int roof, eaves;
    uint32_t roof_color;
    enum side ridge; /* The roof rises to this side. */
    int crown_top, crown_bottom;
    uint32_t leaves_color;
};

/* The plots come in rows from the south-west. */
void plots_build(const struct plot *plots, struct geometry *geometry);
