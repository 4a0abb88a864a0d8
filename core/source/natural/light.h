/* This module works out how much light each column gets from a sun in the north-west. The light
 * comes in a few steps, since tiles with few colours are small. */
#pragma once

#include "core/source/natural/terrain.h"

enum {
    LIGHT_DARKEST = -9,
    LIGHT_BRIGHTEST = 5,
    LIGHT_STEP = 64 /* The light is summed in these fractions of a step. */
};

/* Level ground in the open has 0 of each. */
struct light {
    int16_t relief[CHUNK_PIXELS]; /* from the slope of the ground, over several columns */
    int16_t detail[CHUNK_PIXELS]; /* from the edges and shadows of single blocks */
};

/* A column's light depends on those up to 7 away, and not on where the chunks' edges lie. */
void light_find(struct light *light, const struct neighbourhood *around);
